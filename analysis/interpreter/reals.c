/*
 * Floating-point numbers. A double has over twice the digits of the narrower formats, so computing in it and rounding
 * again is exact for all but a fused multiply-add. What the GPU only approximates is computed in full.
 */
#include <math.h>
#include <stdlib.h>

#include "analysis/interpreter/arithmetic.h"

/* One that is narrower than a float. */
typedef struct format {
    int bits, fraction_bits, bias;
    int padding; /* zeros below it */
    double largest;
} format;

static format format_of(lf_ptx_type type)
{
    switch (type.kind) {
    case 'h':
        return (format){16, 10, 15, 0, 65504};
    case 't':
        return (format){19, 10, 127, 13, 0x1.ffcp127};
    case '4':
        return (format){8, 3, 7, 0, 448};
    case '5':
        return (format){8, 2, 15, 0, 57344};
    default:
        return (format){16, 7, 127, 0, 0x1.fep127};
    }
}

static double power_of_two(int exponent)
{
    return lf_double_from((uint64_t)(exponent + 1023) << 52);
}

double lf_decode_real(uint64_t bits, lf_ptx_type type)
{
    if (type.kind == 'f')
        return type.bits == 64 ? lf_double_from(bits) : lf_float_from((uint32_t)bits);
    const format f = format_of(type);
    const uint64_t unsigned_bits = lf_low_bits(bits >> f.padding, f.bits - 1);
    const int exponent = (int)(unsigned_bits >> f.fraction_bits),
              fraction = (int)lf_low_bits(unsigned_bits, f.fraction_bits);
    double size = (fraction | (exponent > 0) << f.fraction_bits) *
                  power_of_two((int)lf_max(exponent, 1) - f.bias - f.fraction_bits);
    if (size > f.largest)
        size = fraction ? NAN : INFINITY;
    return bits >> (f.padding + f.bits - 1) & 1 ? -size : size;
}

static uint64_t encode_narrow(double real, format f)
{
    const uint64_t top = UINT64_C(1) << (f.bits - 1), sign = signbit(real) ? top : 0;
    if (!isfinite(real))
        return isnan(real) ? top - 1 : sign | (uint64_t)(2 * f.bias + 1) << f.fraction_bits;
    /* A number that is too large rounds as one just short of the next power of two does. */
    const double limit = lf_double_from(lf_double_bits(f.largest) | UINT64_C(0xfffff) << 32);
    const double bounded = fabs(real) < limit ? real : copysign(limit, real);
    const int exponent = (int)lf_max((int)(lf_double_bits(bounded) >> 52 & 0x7ff) - 1023, 1 - f.bias);
    /* GCC's own rint is right only when rounding to nearest. */
    const uint64_t digits = (uint64_t)llabs(llrint(bounded * power_of_two(f.fraction_bits - exponent)));
    return sign | (((uint64_t)(exponent + f.bias - 1) << f.fraction_bits) + digits);
}

uint64_t lf_encode_real(double real, lf_ptx_type type)
{
    if (type.kind == 'f')
        return type.bits == 64 ? lf_double_bits(real) : lf_float_bits((float)real);
    const format f = format_of(type);
    return encode_narrow(real, f) << f.padding;
}

static bool is_subnormal(double real, lf_ptx_type type)
{
    return real != 0 && fabs(real) < (type.kind == 'h' ? 0x1p-14 : type.bits == 64 ? 0x1p-1022 : 0x1p-126);
}

static bool flushes(const lf_ptx_instruction *instruction, double real, lf_ptx_type type)
{
    const bool applies = instruction->op != LF_OP_CVT || (type.kind == 'f' && type.bits == 32);
    return instruction->suffixes & LF_PTX_FLUSH && applies && is_subnormal(real, type);
}

static double input_of(const lf_ptx_instruction *instruction, uint64_t bits)
{
    const double real = lf_decode_real(bits, instruction->source_type);
    return flushes(instruction, real, instruction->source_type) ? copysign(0, real) : real;
}

static uint64_t result_of(const lf_ptx_instruction *instruction, double real)
{
    const lf_ptx_type type = instruction->type;
    if (instruction->suffixes & LF_PTX_SATURATE)
        real = real > 1 ? 1 : real > 0 ? real : 0;
    if (instruction->suffixes & LF_PTX_RELU && real < 0)
        real = 0;
    if (instruction->suffixes & LF_PTX_FINITE && fabs(real) > format_of(type).largest)
        real = copysign(format_of(type).largest, real);
    if (instruction->suffixes & LF_PTX_TIES_AWAY)
        real *= 1 + 0x1p-40;
    const uint64_t bits = lf_encode_real(real, type);
    if (!(instruction->suffixes & LF_PTX_FLUSH))
        return bits;
    return flushes(instruction, lf_decode_real(bits, type), type) ? lf_encode_real(copysign(0, real), type) : bits;
}

static double extreme(const lf_ptx_instruction *instruction, double a, double b)
{
    if (isnan(a) || isnan(b))
        return instruction->suffixes & LF_PTX_KEEP_NAN ? NAN : isnan(a) ? b : a;
    const bool less = a < b || (a == b && signbit(a));
    return less == (instruction->op == LF_OP_MIN) ? a : b;
}

static double extreme_of_all(const lf_ptx_instruction *instruction, double a, double b, double c)
{
    const bool absolute = instruction->suffixes & LF_PTX_ABSOLUTE;
    double found = extreme(instruction, absolute ? fabs(a) : a, absolute ? fabs(b) : b);
    if (instruction->input_count > 2)
        found = extreme(instruction, found, absolute ? fabs(c) : c);
    return instruction->suffixes & LF_PTX_XOR_SIGN ? copysign(found, copysign(1, a) * copysign(1, b)) : found;
}

/* For a 16-bit result, an inexact sum gets an odd last digit, so that it is never taken for a tie. */
static double fused(lf_ptx_type type, double a, double b, double c)
{
    if (type.kind == 'f')
        return type.bits == 64 ? fma(a, b, c) : fmaf((float)a, (float)b, (float)c);
    const double product = a * b, sum = product + c;
    const double lost = fabs(product) > fabs(c) ? c - (sum - product) : product - (sum - c);
    return isfinite(sum) && lost != 0 && !(lf_double_bits(sum) & 1) ? nextafter(sum, lost * INFINITY) : sum;
}

static double evaluate(const lf_ptx_instruction *instruction, double a, double b, double c)
{
    switch (instruction->op) {
    case LF_OP_ADD:
        return a + b;
    case LF_OP_SUB:
        return a - b;
    case LF_OP_NEG:
        return -a;
    case LF_OP_MUL:
        return a * b;
    case LF_OP_MAD:
        return fused(instruction->type, a, b, c);
    case LF_OP_DIV:
        return a / b;
    case LF_OP_ABS:
        return fabs(a);
    case LF_OP_MIN:
    case LF_OP_MAX:
        return extreme_of_all(instruction, a, b, c);
    case LF_OP_COPYSIGN:
        return copysign(b, a);
    case LF_OP_SQRT:
        return sqrt(a);
    case LF_OP_RCP:
        return 1 / a;
    case LF_OP_RSQRT:
        return 1 / sqrt(a);
    case LF_OP_EX2:
        return exp2(a);
    case LF_OP_LG2:
        return log2(a);
    case LF_OP_SIN:
        return sin(a);
    case LF_OP_COS:
        return cos(a);
    case LF_OP_TANH:
        return tanh(a);
    default:
        return a;
    }
}

uint64_t lf_compute_real(const lf_ptx_instruction *instruction, const uint64_t inputs[LF_MAX_INPUTS])
{
    const double a = input_of(instruction, inputs[0]);
    if (instruction->op == LF_OP_TESTP)
        return (instruction->comparison & (isnan(a)                             ? LF_REAL_NAN
                                           : isinf(a)                           ? LF_REAL_INFINITE
                                           : is_subnormal(a, instruction->type) ? LF_REAL_SUBNORMAL
                                                                                : LF_REAL_NORMAL)) != 0;
    return result_of(instruction,
                     evaluate(instruction, a, input_of(instruction, inputs[1]), input_of(instruction, inputs[2])));
}

unsigned lf_order(const lf_ptx_instruction *instruction, uint64_t a, uint64_t b)
{
    const lf_ptx_type type = instruction->source_type;
    if (lf_ptx_is_real(type)) {
        const double x = input_of(instruction, a), y = input_of(instruction, b);
        return x < y ? LF_LESS : x > y ? LF_GREATER : x == y ? LF_EQUAL : LF_UNORDERED;
    }
    const uint64_t bias = type.kind == 's' ? UINT64_C(1) << 63 : 0;
    const uint64_t x = lf_extend(a, type) ^ bias, y = lf_extend(b, type) ^ bias;
    return x < y ? LF_LESS : x > y ? LF_GREATER : LF_EQUAL;
}

static double whole(double real, lf_ptx_rounding rounding)
{
    if (rounding != LF_ROUND_NEAREST)
        return rounding == LF_ROUND_TO_ZERO ? trunc(real) : rounding == LF_ROUND_DOWN ? floor(real) : ceil(real);
    return fabs(round(real) - real) == 0.5 ? 2 * round(real / 2) : round(real);
}

static uint64_t largest_integer(lf_ptx_type type)
{
    return lf_low_bits(UINT64_MAX, (int32_t)lf_max(type.bits - (type.kind == 's'), 1));
}

static uint64_t saturated(uint64_t value, bool negative, lf_ptx_type type)
{
    const uint64_t most = largest_integer(type), least = type.kind == 's' ? ~most : 0;
    return negative ? (uint64_t)lf_max((int64_t)value, (int64_t)least) : value < most ? value : most;
}

static uint64_t integer_of(double real, lf_ptx_type from, lf_ptx_type to)
{
    if (isnan(real))
        return from.bits == 64 || to.bits == 64 ? lf_extend(UINT64_C(1) << ((to.bits - 1) & 63), to) : 0;
    if (real <= -1)
        return saturated((uint64_t)(real > -0x1p63 ? (int64_t)real : INT64_MIN), true, to);
    return saturated(real < 0x1p64 ? (uint64_t)real : UINT64_MAX, false, to);
}

/* Digits that a double would lose leave an odd one above them, so that only the later rounding counts. */
static double real_of(uint64_t value, bool negative, lf_ptx_type to)
{
    if (to.bits < 64 && (negative ? 0 - value : value) >> 53 && value & 0x7ff)
        value = (value & ~UINT64_C(0x7ff)) | 0x800;
    return value >> 63 && !negative ? (double)value : (double)(int64_t)value;
}

uint64_t lf_convert(const lf_ptx_instruction *instruction, uint64_t input)
{
    const lf_ptx_type from = instruction->source_type, to = instruction->type;
    if (lf_ptx_is_real(from)) {
        const double exact = input_of(instruction, input);
        const double real = instruction->suffixes & LF_PTX_TO_INTEGER ? whole(exact, instruction->rounding) : exact;
        return lf_ptx_is_real(to) ? result_of(instruction, real) : integer_of(real, from, to);
    }
    const uint64_t value = lf_extend(input, from);
    const bool negative = from.kind == 's' && (int64_t)value < 0;
    if (lf_ptx_is_real(to))
        return result_of(instruction, real_of(value, negative, to));
    return instruction->suffixes & LF_PTX_SATURATE ? saturated(value, negative, to) : lf_extend(value, to);
}
