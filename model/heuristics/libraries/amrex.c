/* AMReX's loops over a box: AMReX_GpuLaunch.H, AMReX_Reduce.H and AMReX_GpuDevice.cpp. */
#include "model/heuristics/reading.h"

static const lf_heuristic_input BLOCK = {"block", "N", "AMREX_GPU_MAX_THREADS, or ParallelFor's template argument",
                                         "256"};

static lf_status cover_cells(lf_rule_run *run, int64_t per_thread)
{
    int64_t cells, block;
    LF_TRY(lf_rule_positive_length(run, &cells));
    LF_TRY(lf_rule_count(run, &BLOCK, 1, LF_MAX_FACTOR, &block));
    lf_rule_step(run, "block", block, "256, unless the build or the call sets another");
    lf_rule_cover(run, cells, block, per_thread);
    return LF_OK;
}

static lf_status decide_for(lf_rule_run *run)
{
    LF_TRY(cover_cells(run, 1));
    if (run->launch.grid.x > lf_min(UINT32_MAX / run->launch.block.x, INT32_MAX))
        lf_rule_cap_grid(run, lf_min(UINT32_MAX / run->launch.block.x, INT32_MAX),
                         "the threads are counted in 32 bits");
    return LF_OK;
}

static lf_status decide_reduce(lf_rule_run *run)
{
    int64_t slots;
    LF_TRY(cover_cells(run, 4));
    LF_TRY(lf_rule_thread_slots(run, run->launch.block.x, &slots));
    lf_rule_cap_grid(run, 4 * slots, "4 times the blocks that the thread slots hold");
    run->sketch = (lf_kernel_sketch){LF_JOB_REDUCE, 8, 1};
    return LF_OK;
}

/* The name has the block. */
static void try_for(lf_reading *t)
{
    const int64_t block = lf_template_number(t->kernel.name->arguments, 0);
    if (block < 1)
        return;
    t->batched = true;
    lf_reading_set_count(t, &BLOCK, block);
    lf_reading_try(t, t->grid.x * t->block.x);
}

const lf_library_rule lf_amrex_rules[] = {
    {
        {"amrex-for", "AMReX", "ParallelFor over a box", "24.10", LF_SOURCE_ONLY, LF_INPUTS(&BLOCK), "cells"},
        .decide = decide_for,
        .try_launch = try_for,
        .kernels = "*launch_global<ParallelFor",
    },
    {
        {"amrex-reduce", "AMReX", "ReduceOps over a box", "24.10", LF_SOURCE_ONLY, LF_INPUTS(&BLOCK), "cells"},
        .decide = decide_reduce,
    },
    {.decide = NULL},
};
