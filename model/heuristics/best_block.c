#include "model/heuristics/best_block.h"

#include "model/fit.h"
#include "model/inputs.h"

const lf_heuristic_input lf_dynamic_smem = {"dyn-smem", "SIZE", "dynamic shared memory for each block", "0"};
const lf_heuristic_input lf_block_limit = {"block-limit", "N", "the blockSizeLimit argument; 0 is none", "0"};

lf_status lf_rule_dynamic_smem(lf_rule_run *run)
{
    return lf_rule_count(run, &lf_dynamic_smem, 0, INT32_MAX, &run->launch.dynamic_smem);
}

lf_status lf_rule_nothing_fits(const lf_rule_run *run)
{
    return lf_fail(run->error, LF_ERROR_ARGUMENT,
                   "%s finds no block of this kernel that fits on %s; {command:occupancy} says why",
                   run->heuristic->name, run->device->name);
}

lf_status lf_rule_resident_blocks(lf_rule_run *run, int64_t block, int64_t *blocks)
{
    int64_t sm_count;
    LF_TRY(lf_rule_sm_count(run, &sm_count));
    const lf_fit fit = lf_fit_kernel(run->device, &run->kernel);
    const int64_t per_sm = lf_fit_blocks(&fit, block, lf_dynamic_smem_for(&run->launch, block));
    if (per_sm == 0)
        return lf_rule_nothing_fits(run);
    *blocks = sm_count * per_sm;
    lf_rule_step(run, "resident_blocks", *blocks, LF_N " on each of " LF_N " SMs%s", per_sm, sm_count,
                 lf_known(run->kernel.regs) ? "" : ", if registers set no limit; {setting:regs} would tell");
    return LF_OK;
}

lf_status lf_rule_best_block(lf_rule_run *run, int64_t limit, int64_t *grid, int64_t *block)
{
    LF_TRY(lf_rule_vendor(run, LF_VENDOR_NVIDIA));
    const lf_fit fit = lf_fit_kernel(run->device, &run->kernel);
    limit = lf_min(limit, lf_block_bound(run->device, &run->kernel));
    if ((*block = lf_fit_fullest_block(&fit, &run->launch, limit)) == 0)
        return lf_rule_nothing_fits(run);
    lf_rule_step(run, "best_block", *block, "the most resident threads with at most " LF_N "; ties go to the larger",
                 limit);
    return lf_rule_resident_blocks(run, *block, grid);
}
