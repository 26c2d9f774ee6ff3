/* One lane's arithmetic for vectors.c. A branch or a call would keep a loop over the lanes from the vector units. */
#ifndef ANALYSIS_INTERPRETER_BRANCHLESS_H
#define ANALYSIS_INTERPRETER_BRANCHLESS_H

#include <math.h>

#include "analysis/interpreter/lanes.h"
#include "readers/ptx/program.h"

LF_INLINE uint32_t widen_half(uint32_t half)
{
    const uint32_t size = half & 0x7fff, subnormal = lf_float_bits((float)(int32_t)size * 0x1p-24F);
    const uint32_t normal = (size << 13) + lf_pick(size >= 0x7c00, 224U << 23, 112U << 23);
    return (half & 0x8000) << 16 | lf_pick(size < 0x400, subnormal, normal);
}

LF_INLINE uint32_t narrow_to_half(float real)
{
    const uint32_t bits = lf_float_bits(real), size = bits & 0x7fffffff;
    /* The last digit of 0.5 as a float is that of a subnormal half. */
    const uint32_t subnormal = lf_float_bits(lf_float_from(size) + 0.5F) - lf_float_bits(0.5F);
    const uint32_t normal = (size - (112U << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    const uint32_t rounded = lf_pick(size < 113U << 23, subnormal, lf_pick(normal < 0x7c00, normal, 0x7c00));
    return lf_pick(size > 0x7f800000, 0x7fff, (bits >> 16 & 0x8000) | rounded);
}

LF_INLINE uint32_t narrow_to_bfloat(float real)
{
    const uint32_t bits = lf_float_bits(real);
    return lf_pick((bits & 0x7fffffff) > 0x7f800000, 0x7fff, (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

LF_INLINE uint32_t flush(uint32_t bits)
{
    return lf_pick((bits & 0x7f800000) == 0, bits & 0x80000000U, bits);
}

LF_INLINE bool holds(unsigned comparison, uint32_t less, uint32_t equal, uint32_t greater)
{
    return (comparison & (less * LF_LESS | equal * LF_EQUAL | greater * LF_GREATER |
                          ((less | equal | greater) ^ 1) * LF_UNORDERED)) != 0;
}

LF_INLINE uint32_t least(uint32_t a, uint32_t b)
{
    const float x = lf_float_from(a), y = lf_float_from(b);
    return lf_pick(x == y, a | b, lf_pick((x < y) | (isnan(y) != 0), a, b));
}

LF_INLINE uint32_t greatest(uint32_t a, uint32_t b)
{
    const float x = lf_float_from(a), y = lf_float_from(b);
    return lf_pick(x == y, a & b, lf_pick((x > y) | (isnan(y) != 0), a, b));
}

LF_INLINE uint32_t signed_of(float real)
{
    const float inside = lf_float_from(lf_pick(fabsf(real) < 0x1p31F, lf_float_bits(real), 0));
    return lf_pick(real >= 0x1p31F, INT32_MAX, lf_pick(real <= -0x1p31F, 0x80000000U, (uint32_t)(int32_t)inside));
}

LF_INLINE uint32_t unsigned_of(float real)
{
    return lf_pick(real >= 0x1p31F, signed_of(real - 0x1p31F) | 0x80000000U, lf_pick(real > 0, signed_of(real), 0));
}

/* No vector unit divides integers. A quotient of words in doubles never rounds up to the next whole number. */
LF_INLINE uint32_t quotient(uint32_t a, uint32_t b)
{
    return lf_pick(b < 2, a, (uint32_t)(int32_t)((double)a / (double)lf_pick(b < 2, 2, b)));
}

LF_INLINE uint32_t signed_quotient(uint32_t a, uint32_t b)
{
    const bool trivial = b + 1 < 3;
    return lf_pick(trivial, a * b, (uint32_t)(int32_t)((double)(int32_t)a / (double)(int32_t)lf_pick(trivial, 2, b)));
}

/* A fused multiply-add to the nearest float or next to it, and what that falls short by: NaN if it is not finite. */
LF_INLINE uint32_t fused(float a, float b, float c, double *shortfall)
{
    const double product = (double)a * b, sum = product + c, part = sum - product;
    const float rounded = (float)sum;
    *shortfall = (sum - rounded) + ((product - (sum - part)) + (c - part));
    return lf_float_bits(rounded);
}

/* The sign and exponent of a double. Comparing words keeps the lanes of the outcome as narrow as those of floats. */
LF_INLINE uint32_t top_of(double real)
{
    return (uint32_t)(lf_double_bits(real) >> 52);
}

LF_INLINE uint32_t fused_down(float a, float b, float c)
{
    double shortfall;
    const uint32_t bits = fused(a, b, c, &shortfall), top = top_of(shortfall);
    const uint32_t zero = ((lf_float_bits(a) ^ lf_float_bits(b)) | lf_float_bits(c)) & 0x80000000U;
    const bool finite = (fabsf(a) < INFINITY) & (fabsf(b) < INFINITY) & (fabsf(c) < INFINITY);
    const uint32_t lower = lf_pick(bits >> 31, bits + 1, bits - 1);
    return lf_pick(finite & (top > 0x800) & (bits != 0xff800000U), lower,
                   lf_pick((bits | (top & 0x7ff)) == 0, zero, bits));
}

/* An inexact result gets an odd last digit, so that narrowing it never takes it for a tie. */
LF_INLINE float fused_to_odd(float a, float b, float c)
{
    double shortfall;
    const uint32_t bits = fused(a, b, c, &shortfall), top = top_of(shortfall);
    const bool inexact = (top & 0x7ff) - 1 < 0x7fe;
    return lf_float_from(lf_pick(inexact, (bits - (top >> 11 ^ bits >> 31)) | 1, bits));
}

/* By Taylor's series, to 12 digits. */
LF_INLINE float two_to(float power)
{
    const float x =
        lf_float_from(lf_pick(fabsf(power) > 200, lf_float_bits(copysignf(200, power)), lf_float_bits(power)));
    /* Adding this leaves the nearest whole number in the last bits. */
    const double shifted = x + 0x1.8p52, t = (x - (shifted - 0x1.8p52)) * M_LN2;
    const double tail = 1 / 720. + t * (1 / 5040. + t * (1 / 40320. + t * (1 / 362880. + t * (1 / 3628800.))));
    const double series = 1 + t * (1 + t * (1 / 2. + t * (1 / 6. + t * (1 / 24. + t * (1 / 120. + t * tail)))));
    return (float)(series * lf_double_from((lf_double_bits(shifted) + 1023) << 52));
}

/* To base 2, by the series of atanh, to 12 digits. */
LF_INLINE uint32_t logarithm(float real)
{
    const int32_t exponent = (int32_t)(top_of(real * M_SQRT2) & 0x7ff) - 1023;
    const double near_one = lf_double_from(lf_double_bits(real) - ((uint64_t)(int64_t)exponent << 52));
    const double s = (near_one - 1) / (near_one + 1), q = s * s;
    const double series = 1 + q * (1 / 3. + q * (1 / 5. + q * (1 / 7. + q * (1 / 9. + q * (1 / 11. + q * (1 / 13.))))));
    const uint32_t usual = lf_float_bits((float)(exponent + 2 * M_LOG2E * s * series));
    return lf_pick(real > 0, lf_pick(real < INFINITY, usual, 0x7f800000), lf_pick(real == 0, 0xff800000U, 0x7fffffff));
}

#endif
