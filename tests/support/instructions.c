#include "tests/support/instructions.h"

#include <inttypes.h>
#include <math.h>

#include "tests/support/interpret.h"

enum {
    EDGES = 32,
    SOME = 2 * EDGES * EDGES,
    THREADS = 256
};

/* clang-format off */
static const uint64_t integer_edges[EDGES / 2] = {
    0, 1, 2, 16, 31, 32, 33, 64, 0x80, 0xff, 0x8000, 0xffff, 0x800000, 0x80000000, 0xffffffff, 0x8000000000000000};
static const double real_edges[EDGES / 2] = {
    0, 0.5, 1, 1.5, 2.5, 65520, 0x1p31, 0x1p32, 0x1p63, 0x1p64, 0x1p-149, 0x1p-126, 0x1.fffffep127, 0x1p-25, INFINITY, NAN};
static const uint16_t narrow_edges[EDGES / 2] = {
    0, 1, 0x7f, 0x80, 0x3ff, 0x400, 0x3800, 0x3c00, 0x3c01, 0x3f80, 0x3f81, 0x7bff, 0x7c00, 0x7f7f, 0x7f80, 0x7fff};
/* clang-format on */

static uint64_t random_bits(uint64_t *seed)
{
    const uint64_t high = (uint64_t)random_between(seed, 0, UINT32_MAX);
    return high << 32 | (uint64_t)random_between(seed, 0, UINT32_MAX);
}

static uint64_t encoded(uint64_t *seed, test_format format, double real)
{
    return format == TEST_DOUBLE ? lf_double_bits(real) : random_bits(seed) << 32 | lf_float_bits((float)real);
}

static uint64_t edge_value(uint64_t *seed, test_format format, size_t index)
{
    const size_t size = index % EDGES / 2;
    if (format == TEST_INTEGER)
        return index % 2 ? ~integer_edges[size] : integer_edges[size];
    if (format == TEST_HALF || format == TEST_BFLOAT)
        return random_bits(seed) << 16 | index % 2 << 15 | narrow_edges[size];
    return encoded(seed, format, index % 2 ? -real_edges[size] : real_edges[size]);
}

/* Numbers of like size cancel, and those with few digits make ties. */
static uint64_t random_value(uint64_t *seed, test_format format, size_t row)
{
    const uint64_t bits = random_bits(seed);
    if (row % 4 == 0)
        return bits;
    if (format == TEST_INTEGER)
        return (uint64_t)((int64_t)bits >> random_between(seed, 0, 63));
    if (format == TEST_HALF || format == TEST_BFLOAT)
        return row % 4 == 1 ? bits : (bits & ~UINT64_C(0x70007000)) | 0x30003000;
    const int digits = row % 4 == 1 ? 53 : (int)random_between(seed, 2, 14);
    const int64_t whole = (int64_t)bits >> (64 - digits);
    return encoded(seed, format, ldexp((double)whole, (int)random_between(seed, -6, 10) - digits));
}

static test_operands new_operands(test_format format, size_t count)
{
    const test_operands operands = {count, lf_arena_alloc(test_arena(), count, sizeof *operands.values),
                                    lf_arena_alloc(test_arena(), count, sizeof *operands.expected)};
    REQUIRE(operands.values && operands.expected);
    uint64_t seed = format;
    for (size_t row = 0; row < count; row++)
        for (size_t i = 0; i < 4; i++)
            operands.values[row][i] = random_value(&seed, format, row);
    return operands;
}

test_operands test_some_operands(test_format format)
{
    const test_operands operands = new_operands(format, SOME);
    uint64_t seed = 13;
    for (size_t row = 0; row < (size_t)EDGES * EDGES; row++) {
        A = edge_value(&seed, format, row);
        B = edge_value(&seed, format, row / EDGES);
        C = edge_value(&seed, format, random_bits(&seed));
        E = edge_value(&seed, format, random_bits(&seed));
    }
    return operands;
}

test_operands test_all_operands(test_format format)
{
    const test_operands operands = new_operands(format, 1 << 16);
    for (size_t row = 0; row < operands.count; row++)
        A = A << 16 | row;
    return operands;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes the results */
int32_t test_run_code(const char *code, test_operands operands, bool scalar, uint64_t *results)
{
    const char *ptx = lf_arena_printf(
        test_arena(),
        ".entry k(.param .u64 k_in, .param .u64 k_out) {\n"
        "ld.param.u64 %%in, [k_in]; ld.param.u64 %%out, [k_out]; mad.lo.s32 %%i, %%ctaid.x, %%ntid.x, %%tid.x;\n"
        "mad.wide.u32 %%in, %%i, 32, %%in; ld.global.v2.u64 {%%a, %%b}, [%%in]; ld.global.v2.u64 {%%c, %%e}, "
        "[%%in+16];\n"
        "and.b32 %%r, %%a, 1; setp.ne.u32 %%qa, %%r, 0; and.b32 %%r, %%b, 1; setp.ne.u32 %%qb, %%r, 0;\n"
        "and.b32 %%r, %%c, 1; setp.ne.u32 %%qc, %%r, 0; mov.u64 %%d, 0; mov.pred %%p, 0;\n"
        "%s;\n"
        "@%%p mov.u64 %%d, 1; mad.wide.u32 %%out, %%i, 8, %%out; st.global.u64 [%%out], %%d;\n}",
        code);
    const test_buffer buffers[] = {{operands.values, operands.count * sizeof *operands.values, NULL},
                                   {results, operands.count * sizeof *results, NULL}};
    const test_outcome *outcome =
        test_interpret(&(test_launch){.ptx = ptx,
                                      .grid = {(int64_t)operands.count / THREADS, 1, 1},
                                      .block = {THREADS, 1, 1},
                                      .arguments = (const void *[]){&operands.values, &results},
                                      .buffers = buffers,
                                      .buffer_count = LF_COUNT(buffers),
                                      .scalar = scalar});
    const int32_t vector_steps = outcome->vector_steps;
    CHECK_TEXT(outcome->trouble, "");
    lf_free(outcome);
    return vector_steps;
}

static bool agree(test_result result, uint64_t found, uint64_t expected)
{
    static const uint64_t infinities[] = {UINT64_MAX, 0x7f800000, 0x7ff0000000000000, 0x7c00, 0x7f80};
    const int32_t width = result.format >= TEST_HALF ? 16 : result.bits;
    for (int32_t shift = 0; shift < result.bits; shift += width) {
        const uint64_t x = lf_low_bits(found >> shift, width), y = lf_low_bits(expected >> shift, width);
        const uint64_t infinity = infinities[result.format];
        if ((x > y ? x - y : y - x) > result.slack &&
            !(lf_low_bits(x, width - 1) > infinity && lf_low_bits(y, width - 1) > infinity))
            return false;
    }
    return true;
}

void test_check_code(const char *code, test_operands operands, test_result result, const char *file, int line)
{
    uint64_t *results = lf_arena_alloc(test_arena(), operands.count, sizeof *results);
    REQUIRE(results);
    for (int scalar = 0; scalar < 2; scalar++) {
        size_t row = 0;
        test_run_code(code, operands, scalar, results);
        while (row < operands.count && agree(result, results[row], operands.expected[row]))
            row++;
        const char *wrong =
            row == operands.count
                ? ""
                : lf_arena_printf(test_arena(),
                                  "%s form of %" PRIx64 ", %" PRIx64 ", %" PRIx64 " gives %" PRIx64 ", not %" PRIx64,
                                  scalar ? "scalar" : "vector", A, B, C, results[row], operands.expected[row]);
        check_text(wrong, "", true, code, file, line);
    }
}
