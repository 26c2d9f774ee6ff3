/* The public questions that the vendors' occupancy calls answer too. */
#include "model/amd_tools.h"
#include "model/headroom.h"
#include "model/inputs.h"
#include "model/occupancy.h"
#include "support/error.h"
#include "support/growable.h"

const char *lf_limit_name(lf_limit limit)
{
    static const char *const names[LF_LIMIT_COUNT] = {"warps",  "registers", "shared_memory",
                                                      "blocks", "barriers",  "tensor_memory"};
    return (unsigned)limit < LF_LIMIT_COUNT ? names[limit] : NULL;
}

static lf_status choose_block(const lf_device *device, const lf_kernel *given, bool as_hip, lf_launch *result,
                              lf_error *error)
{
    lf_kernel kernel;
    lf_launch launch;
    LF_TRY(lf_adopt_kernel(given, &kernel, error));
    LF_TRY(lf_adopt_launch(result, &launch, error));
    const lf_fit fit = lf_fit_kernel(device, &kernel);
    const int64_t bound = lf_block_bound(device, &kernel);
    const int64_t threads = as_hip ? lf_hip_block(&fit, &kernel, bound) : lf_fit_fullest_block(&fit, &launch, bound);
    const int64_t dynamic_smem = lf_dynamic_smem_for(&launch, threads);
    const int64_t blocks = threads == 0 ? 0
                           : as_hip     ? lf_hip_blocks(&fit, &kernel, threads, dynamic_smem)
                                        : lf_fit_blocks(&fit, threads, dynamic_smem);
    const int64_t sms = lf_fit_sm_count(&fit);
    launch.block = lf_shape_1d(threads);
    launch.grid = lf_shape_1d(lf_known(sms) ? sms * blocks : LF_UNKNOWN);
    return lf_return_struct(result, &launch, "lf_launch", error);
}

lf_status lf_fullest_block(const lf_device *device, const lf_kernel *kernel, lf_launch *launch, lf_error *error)
{
    return choose_block(device, kernel, false, launch, error);
}

lf_status lf_vendor_block(const lf_device *device, const lf_kernel *kernel, lf_launch *launch, lf_error *error)
{
    return choose_block(device, kernel, device->vendor == LF_VENDOR_AMD, launch, error);
}

static lf_status prepare_smem_query(const lf_device *device, const lf_kernel *given, int64_t threads, int64_t blocks,
                                    lf_fit *fit, lf_error *error)
{
    lf_kernel kernel;
    LF_TRY(lf_adopt_kernel(given, &kernel, error));
    LF_TRY(lf_check_range("the number of threads in a block", threads, 1, INT64_MAX, error));
    LF_TRY(lf_check_range("the number of blocks", blocks, 1, INT64_MAX, error));
    *fit = lf_fit_kernel(device, &kernel);
    return LF_OK;
}

lf_status lf_available_smem(const lf_device *device, const lf_kernel *kernel, int64_t block_threads, int64_t blocks,
                            int64_t *bytes, lf_error *error)
{
    lf_fit fit;
    LF_TRY(prepare_smem_query(device, kernel, block_threads, blocks, &fit, error));
    *bytes = lf_most_dynamic_smem(&fit, block_threads, 0, blocks);
    return LF_OK;
}

static int64_t smallest_usable_carveout(const lf_device *device)
{
    for (int64_t i = 0; i < device->carveouts.count; i++)
        if (device->carveouts.sizes[i] > 0)
            return device->carveouts.sizes[i];
    return device->smem_per_sm;
}

lf_status lf_cuda_available_smem(const lf_device *device, const lf_kernel *kernel, int64_t block_threads,
                                 int64_t blocks, int64_t *bytes, lf_error *error)
{
    lf_fit fit;
    LF_TRY(prepare_smem_query(device, kernel, block_threads, blocks, &fit, error));
    *bytes = LF_UNKNOWN;
    if (lf_fit_blocks(&fit, block_threads, 0) < blocks)
        return LF_OK;
    const int64_t pool = fit.preferred_smem > 0 ? fit.preferred_smem : smallest_usable_carveout(device);
    const int64_t share = blocks == 1 ? fit.smem_limit : lf_round_down(pool / blocks, device->smem_granule);
    const int64_t most = fit.smem_limit - fit.fixed_smem;
    /* The static and reserved memory can exceed the share, and CUDA then offers all that a block may have. */
    *bytes = share < fit.fixed_smem ? most : lf_min(share - fit.fixed_smem, most);
    return LF_OK;
}
