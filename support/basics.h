/* Arithmetic on non-negative quantities, and two macros that C lacks. */
#ifndef SUPPORT_BASICS_H
#define SUPPORT_BASICS_H

#include "launchfit/base.h"

#define LF_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define LF_PRINTF(format_index) __attribute__((format(printf, (format_index), (format_index) + 1)))

static inline bool lf_known(int64_t value)
{
    return value >= 0;
}

static inline int64_t lf_or(int64_t value, int64_t fallback)
{
    return lf_known(value) ? value : fallback;
}

static inline int64_t lf_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t lf_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t lf_ceil_div(int64_t value, int64_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

/* Granules such as 24 and 1280 exist, so these never use a bit mask. */
static inline int64_t lf_round_up(int64_t value, int64_t granule)
{
    return lf_ceil_div(value, granule) * granule;
}

static inline int64_t lf_round_down(int64_t value, int64_t granule)
{
    return value / granule * granule;
}

static inline int64_t lf_saturating_multiply(int64_t a, int64_t b)
{
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

static inline int64_t lf_saturating_add(int64_t a, int64_t b)
{
    int64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

/* The least, of two positive numbers. */
static inline int64_t lf_common_multiple(int64_t a, int64_t b)
{
    int64_t divisor = a;
    for (int64_t rest = b, next; rest != 0; divisor = rest, rest = next)
        next = divisor % rest;
    return lf_saturating_multiply(a / divisor, b);
}

/* lf_volume, for callers that count nanoseconds. */
static inline int64_t lf_shape_volume(lf_dim3 shape)
{
    if ((shape.x | shape.y | shape.z) < 0)
        return LF_UNKNOWN;
    return lf_saturating_multiply(lf_saturating_multiply(shape.x, shape.y), shape.z);
}

static inline lf_dim3 lf_shape_1d(int64_t x)
{
    return lf_known(x) ? (lf_dim3){x, 1, 1} : (lf_dim3)LF_DIM3_UNKNOWN;
}

/* x is axis 0. */
static inline int64_t lf_extent_along(lf_dim3 shape, int axis)
{
    return axis == 0 ? shape.x : axis == 1 ? shape.y : shape.z;
}

static inline bool lf_shape_equal(lf_dim3 a, lf_dim3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline const char *lf_plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
