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

/* A function that is compiled for each width of vector unit. The loader picks one. It must be static, or gcc exports
 * it. */
#if defined(__x86_64__) && __GNUC__ >= 12 && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__) &&                  \
    !defined(__SANITIZE_THREAD__)
#define LF_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define LF_VECTORISED
#endif
#define LF_INLINE static inline __attribute__((always_inline))

#define FOR_ALL_LANES(lane)                                                                                            \
    for (int lane = 0; (lane) < LF_WARP_SIZE; (lane)++) /* NOLINT(bugprone-macro-parentheses)                          \
                                                         */
#define FOR_EACH_LANE(lane, lanes)                      /* NOLINTNEXTLINE(bugprone-macro-parentheses) */               \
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

/* Without a branch, which would keep a loop from the vector units. */
LF_INLINE uint32_t lf_pick(bool condition, uint32_t yes, uint32_t no)
{
    return no ^ ((yes ^ no) & -(uint32_t)condition);
}

#define LF_FOUR_BITS(first) 1U << (first), 2U << (first), 4U << (first), 8U << (first)
static const uint32_t lf_lane_bits[LF_WARP_SIZE] = {LF_FOUR_BITS(0),  LF_FOUR_BITS(4),  LF_FOUR_BITS(8),
                                                    LF_FOUR_BITS(12), LF_FOUR_BITS(16), LF_FOUR_BITS(20),
                                                    LF_FOUR_BITS(24), LF_FOUR_BITS(28)};

/* The bit of a lane if a condition holds, to be joined over all lanes. */
LF_INLINE uint32_t lf_lane_if(int lane, bool condition)
{
    return lf_lane_bits[lane] & -(uint32_t)condition;
}

/* These two copy the given lanes. */
LF_INLINE void lf_blend_words(uint32_t *restrict to, const uint32_t *restrict from, uint32_t lanes)
{
    FOR_ALL_LANES(i)
        to[i] = lf_pick(lanes & lf_lane_bits[i], from[i], to[i]);
}

LF_INLINE void lf_blend(lf_lanes *to, const lf_lanes *from, uint32_t lanes)
{
    lf_blend_words(to->low, from->low, lanes);
    lf_blend_words(to->high, from->high, lanes);
}

/* The lanes in which a predicate holds. */
LF_INLINE uint32_t lf_true_lanes(const lf_lanes *predicate)
{
    uint32_t lanes = 0;
    FOR_ALL_LANES(i)
        lanes |= lf_lane_if(i, predicate->low[i] != 0);
    return lanes;
}

#endif
