/* HIP's best-block call, as in hip_platform.cpp. */
#include "model/amd_tools.h"
#include "model/heuristics/best_block.h"

/* The kernel's launch bounds play no part, so the answer can be a block that does not launch. */
static lf_status decide(lf_rule_run *run)
{
    int64_t limit, sm_count;
    LF_TRY(lf_rule_vendor(run, LF_VENDOR_AMD));
    LF_TRY(lf_rule_sm_count(run, &sm_count));
    LF_TRY(lf_rule_dynamic_smem(run));
    LF_TRY(lf_rule_count(run, &lf_block_limit, 0, INT32_MAX, &limit));
    if (limit == 0 || limit > run->device->max_threads_per_block)
        limit = run->device->max_threads_per_block;
    const lf_fit fit = lf_fit_kernel(run->device, &run->kernel);
    const int64_t resident = lf_hip_block(&fit, &run->kernel, INT32_MAX);
    const int64_t block = lf_hip_block(&fit, &run->kernel, limit);
    const int64_t groups = block > 0 ? lf_hip_blocks(&fit, &run->kernel, block, run->launch.dynamic_smem) : 0;
    if (groups == 0)
        return lf_rule_nothing_fits(run);
    lf_rule_step(run, "resident_threads", resident, "by HIP's count of wave slots%s",
                 lf_known(run->kernel.regs) ? " and registers" : "; {setting:regs} would add the registers");
    lf_rule_step(run, "best_block", block, "as many of those as the limit of " LF_N " allows, with no search", limit);
    lf_rule_step(run, "grid", sm_count * groups, LF_N " on each of " LF_N " units, by those threads and the LDS",
                 groups, sm_count);
    lf_rule_loop(run, run->length, sm_count * groups, block);
    return LF_OK;
}

const lf_library_rule lf_hip_rules[] = {
    {
        {"hip-best-block", "HIP", "hipOccupancyMaxPotentialBlockSize, with the grid that it returns",
         "October 2024 (f9f995c6)", LF_SOURCE_ONLY, LF_INPUTS(&lf_block_limit, &lf_dynamic_smem), "elements"},
        .decide = decide,
    },
    {.decide = NULL},
};
