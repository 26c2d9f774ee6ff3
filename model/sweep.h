/* Occupancy as one quantity varies over its whole range and the others stay. */
#ifndef MODEL_SWEEP_H
#define MODEL_SWEEP_H

#include "launchfit/device.h"
#include "support/arena.h"

typedef enum lf_axis {
    LF_AXIS_BLOCK,
    LF_AXIS_REGISTERS,
    LF_AXIS_SHARED_MEMORY /* static plus dynamic */
} lf_axis;

/* A run of values that all give the same result. */
typedef struct lf_sweep_step {
    int64_t from, to;
    int64_t blocks_per_sm; /* 0 where the block cannot run */
    int64_t warps_per_sm;
    double occupancy;
    uint64_t limiters;
    bool current; /* the launch that was given is in this run */
} lf_sweep_step;

typedef struct lf_sweep {
    const lf_sweep_step *const *steps;
    size_t step_count;
} lf_sweep;

lf_status lf_occupancy_sweep(lf_arena *arena, const lf_device *device, const lf_kernel *kernel, const lf_launch *launch,
                             lf_axis axis, const lf_sweep **sweep, lf_error *error);

#endif
