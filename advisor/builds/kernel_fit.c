#include "advisor/builds/kernel_fit.h"

#include <string.h>

#include "model/inputs.h"
#include "model/occupancy.h"
#include "model/targets.h"
#include "model/violations.h"
#include "support/error.h"

lf_limit lf_main_limiter(const lf_residency *residency, bool padded)
{
    static const lf_limit order[] = {LF_LIMIT_TENSOR_MEMORY, LF_LIMIT_REGISTERS, LF_LIMIT_SHARED_MEMORY,
                                     LF_LIMIT_BARRIERS, LF_LIMIT_BLOCKS};
    /* LLVM pads the registers of a kernel that LDS limits, so there they are the effect and not the cause. */
    if (padded && residency->occupancy < 1 && residency->limiters >> LF_LIMIT_SHARED_MEMORY & 1)
        return LF_LIMIT_SHARED_MEMORY;
    for (size_t i = 0; i < LF_COUNT(order) && residency->occupancy < 1; i++)
        if (residency->limiters >> order[i] & 1)
            return order[i];
    return LF_LIMIT_WARPS;
}

void lf_launch_of_build(const lf_built_kernel *built, lf_kernel *kernel, lf_launch *launch)
{
    *kernel = *built->kernel;
    *launch = (lf_launch)LF_LAUNCH_INIT;
    launch->dynamic_smem = built->dynamic_smem;
    if (lf_volume(built->required_cluster) > 1)
        launch->cluster = built->required_cluster;
}

lf_kernel_fit lf_fit_built_kernel(lf_arena *arena, const lf_built_kernel *kernel, const lf_device *device,
                                  lf_dim3 block, int64_t dynamic_smem)
{
    lf_kernel_fit result = {.kernel = kernel,
                            .device = device,
                            .max_block = LF_UNKNOWN,
                            .block = LF_DIM3_UNKNOWN,
                            .dynamic_smem = lf_or(kernel->dynamic_smem, dynamic_smem),
                            .blocks_per_sm = LF_UNKNOWN,
                            .occupancy = LF_UNKNOWN,
                            .limiter = LF_LIMIT_WARPS};
    if (!device)
        return result;
    lf_kernel resources;
    lf_launch launch;
    lf_launch_of_build(kernel, &resources, &launch);
    /* These are set at run time, by any program that needs them. */
    resources.opt_in = resources.nonportable_clusters = true;
    resources.needs_cluster = false;
    const lf_fit fit = lf_fit_kernel(device, &resources);

    launch.dynamic_smem = lf_or(result.dynamic_smem, 0);
    const bool chosen = lf_known(lf_volume(block)) && !lf_known(lf_volume(resources.required_block));
    launch.block = chosen ? block : lf_default_block(&fit, &resources, &launch);
    const bool runs = lf_launch_runs(&fit, &resources, &launch);
    if (runs && !lf_known(kernel->regs))
        return result;
    result.block = launch.block;
    result.max_block = lf_known(kernel->regs) ? lf_max_block(&fit, &resources, &launch) : LF_UNKNOWN;

    const lf_residency residency = lf_fit_residency(&fit, lf_volume(launch.block), launch.dynamic_smem);
    result.blocks_per_sm = runs ? residency.blocks_per_sm : 0;
    result.occupancy = runs ? residency.occupancy : 0;
    result.limiters = residency.limiters;
    result.limiter = lf_main_limiter(&residency, kernel->padded);
    if (!runs) {
        lf_list violations = {0};
        lf_list_violations(arena, &fit, &resources, &launch, &violations);
        result.violation = violations.count > 0 ? violations.items[0] : NULL;
    }
    return result;
}

const char *lf_unchecked_limits(const lf_built_kernel *built)
{
    switch (lf_record_of(built)->limits_from) {
    case LF_LIMITS_FROM_LOG:
        return "a build log has no launch bounds, nor a kernel's other limits, so they are not checked; the binary has "
               "them";
    case LF_LIMITS_UNKNOWN:
        return "the input does not record all of a kernel's own limits, so some are not checked; read the binary for "
               "this device";
    default:
        return NULL;
    }
}

const lf_built_kernel *lf_with_limits_of(lf_arena *arena, const lf_built_kernel *built, const lf_built_kernel *other)
{
    lf_kernel_record *copy =
        lf_unchecked_limits(built) ? lf_arena_copy(arena, lf_record_of(built), sizeof *copy) : NULL;
    if (!copy)
        return built;
    copy->built.kernel = &copy->kernel;
    (built->target->code == LF_CODE_PTX ? lf_take_declarations : lf_take_limits)(&copy->kernel, other->kernel);
    copy->built.required_cluster = copy->kernel.required_cluster;
    return &copy->built;
}

lf_status lf_check_assumed_launch(lf_dim3 block, int64_t dynamic_smem, lf_error *error)
{
    LF_TRY(lf_check_range("the threads of a block", lf_or(lf_volume(block), 1), 1, INT32_MAX, error));
    return lf_check_range("dynamic shared memory", lf_or(dynamic_smem, 0), 0, INT32_MAX, error);
}

size_t lf_base_arch_length(const char *arch)
{
    const size_t prefix = strcspn(arch, "0123456789");
    return lf_known(lf_sm_number(arch)) ? prefix + strspn(arch + prefix, "0123456789") : strcspn(arch, ":");
}

const lf_device *lf_device_of_target(lf_arena *arena, const lf_catalog *catalog, const char *arch)
{
    const char *name = lf_arena_substring(arena, arch, lf_base_arch_length(arch));
    lf_device *device = NULL;
    if (!catalog || lf_catalog_find(catalog, name, &device, NULL) != LF_OK || !lf_arena_own(arena, device))
        return NULL;
    return strcmp(lf_device_arch(device), name) == 0 ? device : NULL;
}
