/* The interpreter's floats and doubles against those of the CPU and libm. */
#include <fenv.h>
#include <math.h>

#include "tests/support/instructions.h"

static const struct {
    const char *name;
    int mode;
    long double (*whole)(long double);
} roundings[] = {
    {"rn", FE_TONEAREST, rintl}, {"rz", FE_TOWARDZERO, truncl}, {"rm", FE_DOWNWARD, floorl}, {"rp", FE_UPWARD, ceill}};

#define FA lf_float_from((uint32_t)A)
#define FB lf_float_from((uint32_t)B)
#define FC lf_float_from((uint32_t)C)
#define DA lf_double_from(A)
#define DB lf_double_from(B)
#define DC lf_double_from(C)
#define CHECK_FLOAT(code, reference) CHECK_CODE(code, REAL(TEST_FLOAT, 32), lf_float_bits(reference))
#define CHECK_DOUBLE(code, reference) CHECK_CODE(code, REAL(TEST_DOUBLE, 64), lf_double_bits(reference))
#define CHECK_ROUGHLY(code, reference) CHECK_CODE(code, ((test_result){TEST_FLOAT, 32, 1}), lf_float_bits(reference))
#define ROUNDED(code) lf_arena_printf(test_arena(), code, roundings[i].name)

typedef enum operation {
    ADD,
    MULTIPLY,
    DIVIDE,
    FUSE,
    ROOT
} operation;

/* Volatile keeps the arithmetic between the two changes of mode. */
#define IN_MODE(name, Real, fuse, root)                                                                                \
    static Real name(size_t rounding, operation what, volatile Real a, volatile Real b, volatile Real c)               \
    {                                                                                                                  \
        fesetround(roundings[rounding].mode);                                                                          \
        volatile Real d = what == ADD        ? a + b                                                                   \
                          : what == MULTIPLY ? a * b                                                                   \
                          : what == DIVIDE   ? a / b                                                                   \
                          : what == FUSE     ? fuse(a, b, c)                                                           \
                                             : root(a);                                                                    \
        fesetround(FE_TONEAREST);                                                                                      \
        return d;                                                                                                      \
    }
IN_MODE(single, float, fmaf, sqrtf)
IN_MODE(twofold, double, fma, sqrt)

static double narrowed(size_t rounding, volatile long double exact, bool to_float)
{
    fesetround(roundings[rounding].mode);
    volatile double result = to_float ? (float)exact : (double)exact;
    fesetround(FE_TONEAREST);
    return result;
}

static float flushed(float real)
{
    return fpclassify(real) == FP_SUBNORMAL ? copysignf(0, real) : real;
}

static float saturated(float real)
{
    return isnan(real) || real <= 0 ? 0 : fminf(real, 1);
}

static void floats_in_each_rounding(void)
{
    const test_operands operands = test_some_operands(TEST_FLOAT);
    for (size_t i = 0; i < LF_COUNT(roundings); i++) {
#define FLUSHED(what, a, b) flushed(single(i, what, flushed(a), flushed(b), flushed(FC)))
        CHECK_FLOAT(ROUNDED("add.%s.f32 %%d, %%a, %%b"), single(i, ADD, FA, FB, 0));
        CHECK_FLOAT(ROUNDED("sub.%s.f32 %%d, %%a, %%b"), single(i, ADD, FA, -FB, 0));
        CHECK_FLOAT(ROUNDED("mul.%s.f32 %%d, %%a, %%b"), single(i, MULTIPLY, FA, FB, 0));
        CHECK_FLOAT(ROUNDED("div.%s.f32 %%d, %%a, %%b"), single(i, DIVIDE, FA, FB, 0));
        CHECK_FLOAT(ROUNDED("rcp.%s.f32 %%d, %%a"), single(i, DIVIDE, 1, FA, 0));
        CHECK_FLOAT(ROUNDED("fma.%s.f32 %%d, %%a, %%b, %%c"), single(i, FUSE, FA, FB, FC));
        CHECK_FLOAT(ROUNDED("sqrt.%s.f32 %%d, %%a"), single(i, ROOT, FA, 0, 0));
        CHECK_FLOAT(ROUNDED("add.%s.ftz.f32 %%d, %%a, %%b"), FLUSHED(ADD, FA, FB));
        CHECK_FLOAT(ROUNDED("sub.%s.ftz.f32 %%d, %%a, %%b"), FLUSHED(ADD, FA, -FB));
        CHECK_FLOAT(ROUNDED("mul.%s.ftz.f32 %%d, %%a, %%b"), FLUSHED(MULTIPLY, FA, FB));
        CHECK_FLOAT(ROUNDED("div.%s.ftz.f32 %%d, %%a, %%b"), FLUSHED(DIVIDE, FA, FB));
        CHECK_FLOAT(ROUNDED("fma.%s.ftz.f32 %%d, %%a, %%b, %%c"), FLUSHED(FUSE, FA, FB));
        CHECK_FLOAT(ROUNDED("sqrt.%s.ftz.f32 %%d, %%a"), FLUSHED(ROOT, FA, 0));
        CHECK_FLOAT(ROUNDED("fma.%s.sat.f32 %%d, %%a, %%b, %%c"), saturated(single(i, FUSE, FA, FB, FC)));
        CHECK_FLOAT(ROUNDED("cvt.%si.f32.f32 %%d, %%a"), (float)roundings[i].whole(FA));
    }
    CHECK_INT(fegetround(), FE_TONEAREST);
}

static void doubles_in_each_rounding(void)
{
    const test_operands operands = test_some_operands(TEST_DOUBLE);
    for (size_t i = 0; i < LF_COUNT(roundings); i++) {
        CHECK_DOUBLE(ROUNDED("add.%s.f64 %%d, %%a, %%b"), twofold(i, ADD, DA, DB, 0));
        CHECK_DOUBLE(ROUNDED("sub.%s.f64 %%d, %%a, %%b"), twofold(i, ADD, DA, -DB, 0));
        CHECK_DOUBLE(ROUNDED("mul.%s.f64 %%d, %%a, %%b"), twofold(i, MULTIPLY, DA, DB, 0));
        CHECK_DOUBLE(ROUNDED("div.%s.f64 %%d, %%a, %%b"), twofold(i, DIVIDE, DA, DB, 0));
        CHECK_DOUBLE(ROUNDED("rcp.%s.f64 %%d, %%a"), twofold(i, DIVIDE, 1, DA, 0));
        CHECK_DOUBLE(ROUNDED("fma.%s.f64 %%d, %%a, %%b, %%c"), twofold(i, FUSE, DA, DB, DC));
        CHECK_DOUBLE(ROUNDED("sqrt.%s.f64 %%d, %%a"), twofold(i, ROOT, DA, 0, 0));
        CHECK_DOUBLE(ROUNDED("cvt.%si.f64.f64 %%d, %%a"), (double)roundings[i].whole(DA));
        CHECK_FLOAT(ROUNDED("cvt.%s.f32.f64 %%d, %%a"), (float)narrowed(i, DA, true));
    }
}

static uint64_t integer(long double whole, int bits, bool is_signed, bool from_double)
{
    const long double least = is_signed ? -ldexpl(1, bits - 1) : 0, most = least + (ldexpl(1, bits) - 1);
    const long double inside = fminl(fmaxl(whole, least), most);
    if (isnan(whole))
        return bits == 64 || from_double ? UINT64_C(1) << (bits - 1) : 0;
    return inside < 0 ? (uint64_t)(int64_t)inside : (uint64_t)inside;
}

static void reals_become_integers(void)
{
    for (int wide = 0; wide < 2; wide++) {
        const test_operands operands = test_some_operands(wide ? TEST_DOUBLE : TEST_FLOAT);
        for (size_t i = 0; i < LF_COUNT(roundings); i++)
            for (int bits = 8; bits <= 64; bits *= 2)
                for (int is_signed = 0; is_signed < 2; is_signed++)
                    CHECK_CODE(lf_arena_printf(test_arena(), "cvt.%si.%c%d.f%d %%d, %%a", roundings[i].name,
                                               "us"[is_signed], bits, 32 << wide),
                               BITS(bits), integer(roundings[i].whole(wide ? DA : FA), bits, is_signed, wide));
    }
}

static void integers_become_reals(void)
{
    const test_operands operands = test_some_operands(TEST_INTEGER);
    for (size_t i = 0; i < LF_COUNT(roundings); i++) {
        CHECK_FLOAT(ROUNDED("cvt.%s.f32.s16 %%d, %%a"), (int16_t)A);
        CHECK_FLOAT(ROUNDED("cvt.%s.f32.s32 %%d, %%a"), (float)narrowed(i, (int32_t)A, true));
        CHECK_FLOAT(ROUNDED("cvt.%s.f32.u32 %%d, %%a"), (float)narrowed(i, (uint32_t)A, true));
        CHECK_FLOAT(ROUNDED("cvt.%s.f32.s64 %%d, %%a"), (float)narrowed(i, (int64_t)A, true));
        CHECK_FLOAT(ROUNDED("cvt.%s.f32.u64 %%d, %%a"), (float)narrowed(i, A, true));
        CHECK_DOUBLE(ROUNDED("cvt.%s.f64.s32 %%d, %%a"), (int32_t)A);
        CHECK_DOUBLE(ROUNDED("cvt.%s.f64.s64 %%d, %%a"), narrowed(i, (int64_t)A, false));
        CHECK_DOUBLE(ROUNDED("cvt.%s.f64.u64 %%d, %%a"), narrowed(i, A, false));
    }
}

/* -0 counts as less than 0. */
static float smaller(float a, float b)
{
    return isnan(b) || a < b || (a == b && signbit(a)) ? a : b;
}

static void signs_and_extremes(void)
{
    const test_operands operands = test_some_operands(TEST_FLOAT);
    CHECK_FLOAT(UNARY("neg.f32"), -FA);
    CHECK_FLOAT(UNARY("abs.ftz.f32"), fabsf(flushed(FA)));
    CHECK_FLOAT(BINARY("copysign.f32"), copysignf(FB, FA));
    CHECK_FLOAT(BINARY("min.f32"), smaller(FA, FB));
    CHECK_FLOAT(BINARY("max.ftz.f32"), -smaller(-flushed(FA), -flushed(FB)));
    CHECK_FLOAT(TERNARY("max.f32"), -smaller(smaller(-FA, -FB), -FC));
    CHECK_FLOAT(BINARY("min.NaN.f32"), isunordered(FA, FB) ? NAN : smaller(FA, FB));
    CHECK_FLOAT(BINARY("min.xorsign.abs.f32"), smaller(fabsf(FA), fabsf(FB)) * ((A ^ B) >> 31 & 1 ? -1.0F : 1.0F));
    CHECK_FLOAT(UNARY("cvt.sat.f32.f32"), saturated(FA));
    CHECK_FLOAT(TERNARY("slct.f32.f32"), FC >= 0 ? FA : FB);
    CHECK_FLOAT("add.f32 %d, %a, -1.5e-1", FA - 0.15F);
    CHECK_FLOAT("mul.f32 %d, %a, 0d4008000000000000", FA * 3);
    CHECK_DOUBLE(UNARY("cvt.ftz.f64.f32"), flushed(FA));
    CHECK_CODE("testp.finite.f32 %p, %a", BITS(1), isfinite(FA) != 0);
    CHECK_CODE("testp.infinite.f32 %p, %a", BITS(1), isinf(FA) != 0);
    CHECK_CODE("testp.notanumber.f32 %p, %a", BITS(1), isnan(FA) != 0);
    CHECK_CODE("testp.normal.f32 %p, %a", BITS(1), isnormal(FA) || FA == 0);
    CHECK_CODE("testp.subnormal.f32 %p, %a", BITS(1), fpclassify(FA) == FP_SUBNORMAL);
}

static void comparisons(void)
{
    static const char *const types[] = {"f32", "ftz.f32", "f64"};
    for (size_t i = 0; i < LF_COUNT(types); i++) {
        const test_operands operands = test_some_operands(i == 2 ? TEST_DOUBLE : TEST_FLOAT);
#define X (i == 2 ? DA : i == 1 ? flushed(FA) : FA)
#define Y (i == 2 ? DB : i == 1 ? flushed(FB) : FB)
#define CHECK_TEST(name, reference)                                                                                    \
    CHECK_CODE(lf_arena_printf(test_arena(), "setp." name ".%s %%p, %%a, %%b", types[i]), BITS(1), reference)
        CHECK_TEST("eq", X == Y);
        CHECK_TEST("ne", X < Y || X > Y);
        CHECK_TEST("lt", X < Y);
        CHECK_TEST("le", X <= Y);
        CHECK_TEST("gt", X > Y);
        CHECK_TEST("ge", X >= Y);
        CHECK_TEST("equ", !(X < Y || X > Y));
        CHECK_TEST("neu", X != Y);
        CHECK_TEST("ltu", !(X >= Y));
        CHECK_TEST("leu", !(X > Y));
        CHECK_TEST("gtu", !(X <= Y));
        CHECK_TEST("geu", !(X < Y));
        CHECK_TEST("nan", isunordered(X, Y));
        CHECK_TEST("num", !isunordered(X, Y));
    }
}

static void approximations_are_within_a_unit(void)
{
    const test_operands operands = test_some_operands(TEST_FLOAT);
    CHECK_ROUGHLY(UNARY("ex2.approx.f32"), (float)exp2l(FA));
    CHECK_ROUGHLY(UNARY("ex2.approx.ftz.f32"), flushed((float)exp2l(FA)));
    CHECK_ROUGHLY(UNARY("lg2.approx.f32"), (float)log2l(FA));
    CHECK_ROUGHLY(UNARY("lg2.approx.ftz.f32"), (float)log2l(flushed(FA)));
    CHECK_ROUGHLY(UNARY("rsqrt.approx.f32"), (float)(1 / sqrtl(FA)));
    CHECK_ROUGHLY(UNARY("rcp.approx.ftz.f32"), flushed(1 / flushed(FA)));
    CHECK_ROUGHLY(UNARY("sin.approx.f32"), (float)sinl(FA));
    CHECK_ROUGHLY(UNARY("cos.approx.f32"), (float)cosl(FA));
    CHECK_ROUGHLY(UNARY("tanh.approx.f32"), (float)tanhl(FA));
}

TEST_SUITE(real_instructions, TEST(floats_in_each_rounding), TEST(doubles_in_each_rounding),
           TEST(reals_become_integers), TEST(integers_become_reals), TEST(signs_and_extremes), TEST(comparisons),
           TEST(approximations_are_within_a_unit))
