/* CUB's device-wide reduce (dispatch_reduce.cuh) and scan. */
#include <string.h>

#include "model/heuristics/best_block.h"
#include "model/heuristics/libraries/pytorch/operators.h"

enum {
    SCAN_BLOCK = 128,
    SCAN_PER_THREAD = 15
};

static lf_status decide_reduce(lf_rule_run *run)
{
    int64_t length, resident;
    LF_TRY(lf_rule_vendor(run, LF_VENDOR_NVIDIA));
    LF_TRY(lf_rule_positive_length(run, &length));
    LF_TRY(lf_rule_element_bytes(run));
    const int64_t bytes = run->sketch.element_bytes, capability = lf_capability(run->device);
    const int64_t nominal = capability >= 60 ? 16 : 20;
    const int64_t per_thread = lf_min(lf_max(4 * nominal / bytes, 1), 2 * nominal);
    const int64_t block = lf_min(256, lf_round_up(49152 / (bytes * per_thread), 32));
    lf_rule_step(run, "items_per_thread", per_thread, LF_N " of four bytes, scaled to elements of " LF_N, nominal,
                 bytes);
    lf_rule_step(run, "block", block, "256, unless a tile would pass 48 KiB%s",
                 capability / 10 == 10 ? "; on this GPU some sums use 512 or 640, which is not modelled" : "");
    run->sketch.job = LF_JOB_REDUCE;
    lf_rule_cover(run, length, block, per_thread);
    if (run->launch.grid.x == 1)
        return LF_OK;
    LF_TRY(lf_rule_resident_blocks(run, block, &resident));
    lf_rule_cap_grid(run, 5 * resident, "five waves");
    lf_rule_step(run, "second_grid", 1, "DeviceReduceSingleTileKernel then combines the partial results");
    return LF_OK;
}

static lf_status decide_scan(lf_rule_run *run)
{
    int64_t length, block = SCAN_BLOCK, per_thread = SCAN_PER_THREAD;
    LF_TRY(lf_rule_vendor(run, LF_VENDOR_NVIDIA));
    LF_TRY(lf_rule_positive_length(run, &length));
    LF_TRY(lf_rule_optional_count(run, &lf_given_block, 1, LF_MAX_FACTOR, &block));
    LF_TRY(lf_rule_optional_count(run, &lf_per_thread, 1, LF_MAX_FACTOR, &per_thread));
    const bool policy_given = lf_rule_text(run, &lf_given_block) && lf_rule_text(run, &lf_per_thread);
    if (!policy_given && run->device && lf_capability(run->device) < 60)
        return lf_fail(run->error, LF_ERROR_ARGUMENT,
                       "below compute capability 6.0 cub-scan needs {setting:block} and {setting:per-thread}: they are "
                       "the first two "
                       "arguments of AgentScanPolicy in the kernel's name");
    lf_rule_step(run, "block", block, "from the policy, with " LF_N " elements for each thread", per_thread);
    lf_rule_cover(run, length, block, per_thread);
    return LF_OK;
}

/* The policy is stated for four-byte elements, and scaled for others. */
static void try_scan(lf_operator_replay *t)
{
    const char *policy = strstr(t->kernel.name->arguments, "AgentScanPolicy<");
    if (!policy || !lf_after_prefix(t->operator_name, "aten::cum") || t->operands.tensors[0].element_bytes != 4)
        return;
    lf_operator_set_count(t, &lf_given_block, lf_template_number(strchr(policy, '<'), 0));
    lf_operator_set_count(t, &lf_per_thread, lf_template_number(strchr(policy, '<'), 1));
    lf_operator_try(t, t->operands.tensors[0].elements);
}

const lf_library_rule lf_cub_rules[] = {
    {
        {"cub-reduce", "CUB", "DeviceReduce, and thrust::reduce from CUDA 10", "1.17.2, CCCL 3.0.1", LF_SOURCE_ONLY,
         LF_INPUTS(&lf_element_bytes), "elements"},
        .decide = decide_reduce,
        .kernels = "*DeviceReduceKernel *DeviceReduceSingleTileKernel",
    },
    {
        {"cub-scan", "CUB", "DeviceScan of four-byte elements", "1.17.2", "source and real traces",
         LF_INPUTS(&lf_given_block, &lf_per_thread), "elements"},
        .decide = decide_scan,
        .replay = lf_replay_operators,
        .try_operands = try_scan,
        .kernels = "*DeviceScanKernel",
    },
    {.decide = NULL},
};
