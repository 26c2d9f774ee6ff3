/* From the blocks that each resource allows to the blocks that are resident. */
#ifndef MODEL_LIMITS_H
#define MODEL_LIMITS_H

#include "launchfit/occupancy.h"

enum {
    LF_MAX_NAMED_BARRIERS = 16
};

/* Counts per SM are 32 bits wide because a division of that width is faster. As int32_t, this is LF_UNKNOWN. */
#define LF_NO_LIMIT UINT32_MAX

typedef struct lf_limits {
    uint32_t warps, registers, smem, slots, barriers, tensor_memory;
} lf_limits;

static inline uint32_t lf_least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static inline uint32_t lf_tightest(lf_limits limits)
{
    return lf_least(lf_least(lf_least(limits.warps, limits.slots), lf_least(limits.smem, limits.barriers)),
                    lf_least(limits.registers, limits.tensor_memory));
}

static inline unsigned lf_record_limit(lf_residency *residency, lf_limit which, uint32_t allowed, uint32_t blocks)
{
    residency->limits[which] = (int32_t)allowed;
    return (unsigned)(allowed == blocks) << which;
}

/* Fills all of `residency` but the sizes of shared memory. `warps` is those of one block. */
static inline void lf_apply_limits(lf_limits limits, uint32_t warps, double warp_slots, lf_residency *residency)
{
    const uint32_t blocks = lf_tightest(limits);
    residency->blocks_per_sm = blocks;
    residency->warps_per_sm = (int64_t)blocks * warps;
    residency->occupancy = (double)residency->warps_per_sm / warp_slots;
    residency->limiters = lf_record_limit(residency, LF_LIMIT_WARPS, limits.warps, blocks) +
                          lf_record_limit(residency, LF_LIMIT_REGISTERS, limits.registers, blocks) +
                          lf_record_limit(residency, LF_LIMIT_SHARED_MEMORY, limits.smem, blocks) +
                          lf_record_limit(residency, LF_LIMIT_BLOCKS, limits.slots, blocks) +
                          lf_record_limit(residency, LF_LIMIT_BARRIERS, limits.barriers, blocks) +
                          lf_record_limit(residency, LF_LIMIT_TENSOR_MEMORY, limits.tensor_memory, blocks);
}

#endif
