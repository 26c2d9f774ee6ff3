/* One value for each thread of a warp. */
#ifndef ANALYSIS_INTERPRETER_LANES_H
#define ANALYSIS_INTERPRETER_LANES_H

#include <stdalign.h>
#include <string.h>

#include "support/basics.h"

enum {
    LF_WARP_SIZE = 32
};

/* The halves lie apart, so that 32-bit work fills the vector units and a register needs no declared width. */
typedef struct lf_lanes {
    uint32_t low[LF_WARP_SIZE], high[LF_WARP_SIZE];
} lf_lanes;

/* A function that is compiled for each width of vector unit. The loader picks one. */
#if defined(__x86_64__) && __GNUC__ >= 12 && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__) &&                  \
    !defined(__SANITIZE_THREAD__)
#define LF_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define LF_VECTORISED
#endif
#define LF_INLINE static inline __attribute__((always_inline))

#define FOR_ALL_LANES(lane) for (int lane = 0; (lane) < LF_WARP_SIZE; (lane)++) /* NOLINT(bugprone-macro-parentheses)  \
                                                                                 */
#define FOR_EACH_LANE(lane, lanes) /* NOLINTNEXTLINE(bugprone-macro-parentheses) */                                    \
    for (uint32_t rest_of_##lane = (lanes), lane; rest_of_##lane && ((lane) = lf_first_lane(rest_of_##lane), true);    \
         rest_of_##lane &= rest_of_##lane - 1)

LF_INLINE uint32_t lf_first_lane(uint32_t lanes)
{
    return (uint32_t)__builtin_ctz(lanes);
}

LF_INLINE uint64_t lf_lane(const lf_lanes *value, uint32_t lane)
{
    return (uint64_t)value->high[lane] << 32 | value->low[lane];
}

LF_INLINE void lf_set_lane(lf_lanes *value, uint32_t lane, uint64_t bits)
{
    value->low[lane] = (uint32_t)bits;
    value->high[lane] = (uint32_t)(bits >> 32);
}

LF_INLINE void lf_broadcast(lf_lanes *value, uint64_t bits)
{
    FOR_ALL_LANES(lane)
        lf_set_lane(value, (uint32_t)lane, bits);
}

LF_INLINE uint64_t lf_low_bits(uint64_t bits, int32_t count)
{
    return count >= 64 ? bits : bits & ((UINT64_C(1) << count) - 1);
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define LF_REINTERPRET(name, To, From)                                                                                 \
    LF_INLINE To name(From from)                                                                                       \
    {                                                                                                                  \
        To to;                                                                                                         \
        memcpy(&to, &from, sizeof to);                                                                                 \
        return to;                                                                                                     \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
LF_REINTERPRET(lf_float_from, float, uint32_t)
LF_REINTERPRET(lf_float_bits, uint32_t, float)
LF_REINTERPRET(lf_double_from, double, uint64_t)
LF_REINTERPRET(lf_double_bits, uint64_t, double)

/* Copies the given lanes. */
void lf_blend(lf_lanes *to, const lf_lanes *from, uint32_t lanes);
/* The lanes in which a predicate holds. */
uint32_t lf_true_lanes(const lf_lanes *predicate);

#endif
