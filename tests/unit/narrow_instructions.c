/* The interpreter's halves, bfloat16s and narrower numbers. The reference searches all values of a format. */
#include <math.h>

#include "tests/support/instructions.h"

typedef struct format {
    const char *name;
    test_format operands;
    int bits, fraction_bits, bias;
    uint64_t beyond; /* the first code that is not finite */
} format;

static const format formats[] = {{"f16", TEST_HALF, 16, 10, 15, 0x7c00}, {"bf16", TEST_BFLOAT, 16, 7, 127, 0x7f80}};
static const format bytes[] = {{"e4m3", TEST_INTEGER, 8, 3, 7, 0x7f}, {"e5m2", TEST_INTEGER, 8, 2, 15, 0x7c}};
static const format tf32 = {"tf32", TEST_INTEGER, 19, 10, 127, 0x3fc00};

/* As if the exponent had no end. */
static double size_of(format f, uint64_t code)
{
    const uint64_t one = UINT64_C(1) << f.fraction_bits, exponent = code / one;
    const double unit = lf_double_from(((exponent ? exponent : 1) + (uint64_t)(1023 - f.bias - f.fraction_bits)) << 52);
    return (double)(code % one + (exponent ? one : 0)) * unit;
}

static double value(format f, uint64_t bits)
{
    const uint64_t code = lf_low_bits(bits, f.bits - 1);
    const double size = code < f.beyond ? size_of(f, code) : lf_low_bits(code, f.fraction_bits) ? NAN : INFINITY;
    return bits >> (f.bits - 1) & 1 ? -size : size;
}

/* The code for the exact sum of two numbers. `rounding` is the second letter of rn, rz, rm or rp, or 'a' for rna. */
static uint64_t code_of_sum(format f, char rounding, long double first, long double second)
{
    const long double sum = first + second, sign = signbit(sum) ? -1 : 1;
    if (isnan(sum))
        return lf_low_bits(UINT64_MAX, f.bits - 1);
    uint64_t code = 0;
    for (uint64_t bit = UINT64_C(1) << (f.bits - 2); bit; bit /= 2)
        code += code + bit < f.beyond && size_of(f, code + bit) <= sign * sum ? bit : 0;
    const long double past_middle = sign * first - (size_of(f, code) + size_of(f, code + 1)) / 2 + sign * second;
    if (rounding == 'n' || rounding == 'a' || isinf(sum))
        code += past_middle > 0 || (past_middle == 0 && (rounding == 'a' || code % 2));
    else
        code += rounding == (sign < 0 ? 'm' : 'p') && size_of(f, code) < sign * sum;
    return code | (uint64_t)(sign < 0) << (f.bits - 1);
}

static uint64_t code_of(format f, char rounding, long double real)
{
    return code_of_sum(f, rounding, real, -0.0L);
}

static double finite_part(format f, double real)
{
    return isnan(real) ? real : copysign(fmin(fabs(real), size_of(f, f.beyond - 1)), real);
}

static double smaller(double a, double b)
{
    return isnan(b) || a < b || (a == b && signbit(a)) ? a : b;
}

static double flushed(double half)
{
    return fabs(half) < 0x1p-14 ? copysign(0, half) : half;
}

#define TYPED(code) lf_arena_printf(test_arena(), code, f.name)
#define NEAREST(real) code_of(f, 'n', real)
#define X value(f, A)
#define Y value(f, B)
#define Z value(f, C)
#define UPPER(bits) value(f, (bits) >> 16)
#define FA lf_float_from((uint32_t)A)
#define FB lf_float_from((uint32_t)B)

static void every_value_converts_and_computes(void)
{
    for (size_t i = 0; i < LF_COUNT(formats); i++) {
        const format f = formats[i];
        const test_operands operands = test_all_operands(f.operands);
        const test_result r = REAL(f.operands, 16);
        CHECK_CODE(TYPED("cvt.f32.%s %%d, %%a"), REAL(TEST_FLOAT, 32), lf_float_bits((float)X));
        CHECK_CODE(TYPED("add.%s %%d, %%a, %%b"), r, code_of_sum(f, 'n', X, Y));
        CHECK_CODE(TYPED("mul.%s %%d, %%a, %%b"), r, NEAREST(X * Y));
        CHECK_CODE(TYPED("fma.rn.%s %%d, %%a, %%b, %%c"), r, code_of_sum(f, 'n', X * Y, Z));
    }
}

static void floats_round_rightly_about_every_tie(void)
{
    for (size_t i = 0; i < LF_COUNT(formats); i++) {
        const format f = formats[i];
        const test_operands operands = test_all_operands(TEST_FLOAT);
        for (size_t row = 0; row < operands.count; row++) {
            const uint64_t code = row % f.beyond;
            const uint32_t tie = lf_float_bits((float)((size_of(f, code) + size_of(f, code + 1)) / 2));
            A = (row < f.beyond ? tie : tie + B % 3 - 1) | (C & 0x80000000);
        }
        CHECK_CODE(TYPED("cvt.rn.%s.f32 %%d, %%a"), REAL(f.operands, 16), NEAREST(FA));
    }
}

static void pairs_and_modifiers(void)
{
    for (size_t i = 0; i < LF_COUNT(formats); i++) {
        const format f = formats[i];
        const test_operands operands = test_some_operands(f.operands);
        const test_result one = REAL(f.operands, 16), two = REAL(f.operands, 32);
        CHECK_CODE(TYPED("sub.%sx2 %%d, %%a, %%b"), two,
                   code_of_sum(f, 'n', UPPER(A), -UPPER(B)) << 16 | code_of_sum(f, 'n', X, -Y));
        CHECK_CODE(TYPED("mul.%sx2 %%d, %%a, %%b"), two, NEAREST(UPPER(A) * UPPER(B)) << 16 | NEAREST(X * Y));
        CHECK_CODE(TYPED("fma.rn.%sx2 %%d, %%a, %%b, %%c"), two,
                   code_of_sum(f, 'n', UPPER(A) * UPPER(B), UPPER(C)) << 16 | code_of_sum(f, 'n', X * Y, Z));
        CHECK_CODE(TYPED("min.%sx2 %%d, %%a, %%b"), two,
                   NEAREST(smaller(UPPER(A), UPPER(B))) << 16 | NEAREST(smaller(X, Y)));
        CHECK_CODE(TYPED("neg.%sx2 %%d, %%a"), two, A ^ 0x80008000);
        CHECK_CODE(TYPED("abs.%s %%d, %%a"), one, A & 0x7fff);
        CHECK_CODE(TYPED("fma.rn.relu.%s %%d, %%a, %%b, %%c"), one, X * Y + Z < 0 ? 0 : code_of_sum(f, 'n', X * Y, Z));
        CHECK_CODE(TYPED("ex2.approx.%s %%d, %%a"), one, NEAREST(exp2l(X)));
        CHECK_CODE(TYPED("setp.lt.%s %%p, %%a, %%b"), BITS(1), X < Y);
        CHECK_CODE(TYPED("setp.geu.%sx2 _|%%p, %%a, %%b"), BITS(1), !(UPPER(A) < UPPER(B)));
        CHECK_CODE(TYPED("set.gt.u32.%sx2 %%d, %%a, %%b"), BITS(32),
                   (UPPER(A) > UPPER(B) ? 0xffff0000 : 0) | (X > Y ? 0xffff : 0));
        CHECK_CODE(TYPED("cvt.rzi.s16.%s %%d, %%a"), BITS(16),
                   isnan(X) ? 0 : (int64_t)fmax(INT16_MIN, fmin(X, INT16_MAX)));
    }
    const format f = formats[0];
    const test_operands operands = test_some_operands(TEST_HALF);
    CHECK_CODE(BINARY("add.sat.f16"), BITS(16), X + Y > 0 ? NEAREST(fmin(X + Y, 1)) : 0);
    CHECK_CODE(BINARY("add.ftz.f16"), REAL(TEST_HALF, 16), NEAREST(flushed(flushed(X) + flushed(Y))));
}

static void conversions_in_each_rounding(void)
{
    for (size_t i = 0; i < 4 * LF_COUNT(formats); i++) {
        const format f = formats[i / 4];
        const char rounding = "nzmp"[i % 4];
        const test_result r = REAL(f.operands, 16);
#define FROM(type) lf_arena_printf(test_arena(), "cvt.r%c.%s." type " %%d, %%a", rounding, f.name)
        test_operands operands = test_some_operands(TEST_FLOAT);
        CHECK_CODE(FROM("f32"), r, code_of(f, rounding, FA));
        operands = test_some_operands(TEST_DOUBLE);
        CHECK_CODE(FROM("f64"), r, code_of(f, rounding, lf_double_from(A)));
        operands = test_some_operands(TEST_INTEGER);
        CHECK_CODE(FROM("s32"), r, code_of(f, rounding, (int32_t)A));
        /* With a double in between, the last bit would be lost and the rest be a tie. */
        operands.values[0][0] = UINT64_C(0x101) << 54 | 1;
        CHECK_CODE(FROM("u64"), r, code_of(f, rounding, A));
    }
}

static void packing_conversions(void)
{
    const test_operands operands = test_some_operands(TEST_FLOAT);
    for (size_t i = 0; i < LF_COUNT(formats); i++) {
        const format f = formats[i];
        CHECK_CODE(TYPED("cvt.rn.%sx2.f32 %%d, %%a, %%b"), REAL(f.operands, 32), NEAREST(FA) << 16 | NEAREST(FB));
        CHECK_CODE(TYPED("cvt.rn.satfinite.%s.f32 %%d, %%a"), REAL(f.operands, 16), NEAREST(finite_part(f, FA)));
    }
    for (size_t i = 0; i < LF_COUNT(bytes); i++) {
        const format f = bytes[i], half = formats[0];
        CHECK_CODE(TYPED("cvt.rn.satfinite.%sx2.f32 %%d, %%a, %%b"), BITS(16),
                   NEAREST(finite_part(f, FA)) << 8 | NEAREST(finite_part(f, FB)));
        CHECK_CODE(TYPED("cvt.rn.f16x2.%sx2 %%d, %%a"), REAL(TEST_HALF, 32),
                   code_of(half, 'n', value(f, A >> 8)) << 16 | code_of(half, 'n', X));
    }
    CHECK_CODE(UNARY("cvt.rna.tf32.f32"), REAL(TEST_FLOAT, 32), code_of(tf32, 'a', FA) << 13);
    CHECK_CODE(UNARY("cvt.rz.tf32.f32"), REAL(TEST_FLOAT, 32), code_of(tf32, 'z', FA) << 13);
}

TEST_SUITE(narrow_instructions, TEST(every_value_converts_and_computes), TEST(floats_round_rightly_about_every_tie),
           TEST(pairs_and_modifiers), TEST(conversions_in_each_rounding), TEST(packing_conversions))
