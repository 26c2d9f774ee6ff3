/* RAJA's forall: policy/cuda/policy.hpp and MemUtils_CUDA.hpp. */
#include <string.h>

#include "model/heuristics/best_block.h"
#include "model/heuristics/reading.h"

static const lf_heuristic_input BLOCK = {"block", "N", "the policy's template argument", "256"};
static const lf_heuristic_input POLICY = {"policy", "exec|occ-max",
                                          "cuda_exec; or cuda_exec_occ_max, _occ_calc or _with_reduce", "exec"};

static lf_status decide(lf_rule_run *run)
{
    int64_t length, block, resident;
    int loops;
    LF_TRY(lf_rule_vendor(run, LF_VENDOR_NVIDIA));
    LF_TRY(lf_rule_positive_length(run, &length));
    LF_TRY(lf_rule_count(run, &BLOCK, 1, LF_MAX_FACTOR, &block));
    LF_TRY(lf_rule_choice(run, &POLICY, &loops));
    lf_rule_step(run, "block", block, "as the policy says");
    lf_rule_cover(run, length, block, 1);
    if (loops) {
        LF_TRY(lf_rule_resident_blocks(run, block, &resident));
        lf_rule_cap_grid(run, resident, "one full wave");
    }
    return LF_OK;
}

/* The policy is in the name. A loop's grid may be the caller's, so only the block is tested. */
static void try_launch(lf_reading *t)
{
    const char *indexer = strstr(t->kernel.name->arguments, "IndexGlobal<");
    const int64_t block = indexer ? lf_template_number(strchr(indexer, '<'), 1) : LF_UNKNOWN;
    if (block < 1)
        return;
    lf_reading_set_count(t, &BLOCK, block);
    lf_reading_try(t, t->grid.x * t->block.x);
}

const lf_library_rule lf_raja_rules[] = {
    {
        {"raja-forall", "RAJA", "forall, on CUDA", "2025.09.1", "source, and three launches in a dry run",
         LF_INPUTS(&BLOCK, &POLICY), "iterations"},
        .decide = decide,
        .try_launch = try_launch,
        .kernels = "*forall_cuda_kernel *forallp_cuda_kernel",
    },
    {.decide = NULL},
};
