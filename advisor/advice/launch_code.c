/* A launch as code to paste. */
#include <inttypes.h>

#include "advisor/advice/advice.h"
#include "model/inputs.h"

static const char *shape_code(lf_arena *arena, lf_dim3 shape, bool as_dim3)
{
    if (shape.z != 1)
        return lf_arena_printf(arena, "dim3(%" PRId64 ", %" PRId64 ", %" PRId64 ")", shape.x, shape.y, shape.z);
    if (shape.y != 1)
        return lf_arena_printf(arena, "dim3(%" PRId64 ", %" PRId64 ")", shape.x, shape.y);
    return lf_arena_printf(arena, as_dim3 ? "dim3(%" PRId64 ")" : "%" PRId64, shape.x);
}

static const char *grid_code(lf_arena *arena, const lf_plan *plan, const lf_choice *choice, bool loops)
{
    const lf_problem *problem = &plan->problem;
    const int64_t threads = lf_volume(choice->block), cluster = lf_or(lf_volume(problem->cluster), 1);
    if (lf_known(lf_volume(choice->grid)))
        return shape_code(arena, lf_grid_to_launch(&plan->kernel, choice->grid), problem->cooperative);
    if (problem->cooperative && loops)
        return cluster > 1 ? lf_arena_printf(arena, "%" PRId64 " * max_active_clusters", cluster)
                           : lf_arena_printf(arena, "%" PRId64 " * sm_count", choice->blocks_per_sm);
    const char *units =
        lf_arena_printf(arena, "(n + %" PRId64 ") / %" PRId64, threads * cluster - 1, threads * cluster);
    return cluster > 1 && !plan->kernel.grid_counts_clusters ? lf_arena_printf(arena, "%s * %" PRId64, units, cluster)
                                                             : units;
}

lf_list lf_launch_code(lf_arena *arena, const char *name, const lf_plan *plan, const lf_choice *choice)
{
    const lf_device *device = plan->model.fit.device;
    const lf_problem *problem = &plan->problem;
    const char *api = lf_device_vendor(device) == LF_VENDOR_AMD ? "hip" : "cuda";
    const bool loops = plan->traits.grid_stride > 0;
    const char *grid = grid_code(arena, plan, choice, loops),
               *block = shape_code(arena, plan->kernel.grid_counts_clusters ? lf_shape_1d(1) : choice->block,
                                   problem->cooperative);
    const int64_t smem = choice->dynamic_smem;
    lf_list lines = {0};
    if (smem > 0 && smem + lf_or(plan->kernel.static_smem, 0) > device->smem_per_block)
        lf_list_printf(arena, &lines, "%sFuncSetAttribute(%s, %sFuncAttributeMaxDynamicSharedMemorySize, %" PRId64 ");",
                       api, name, api, smem);
    if (lf_volume(problem->cluster) > 1 && lf_volume(problem->cluster) > device->max_cluster_size)
        lf_list_printf(arena, &lines, "cudaFuncSetAttribute(%s, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);",
                       name);
    if (plan->kernel.grid_counts_clusters)
        lf_list_push(arena, &lines, "/* __block_size__ fixes the block, and the grid counts clusters */");
    else if (lf_volume(problem->cluster) > 1)
        lf_list_printf(arena, &lines, "/* declared with __cluster_dims__(%" PRId64 ", %" PRId64 ", %" PRId64 ") */",
                       problem->cluster.x, problem->cluster.y, problem->cluster.z);
    if (problem->cooperative)
        lf_list_printf(arena, &lines, "%sLaunchCooperativeKernel((void *)%s, %s, %s, args, %" PRId64 ", 0);", api, name,
                       grid, block, smem);
    else if (smem > 0)
        lf_list_printf(arena, &lines, "%s<<<%s, %s, %" PRId64 ">>>(...);", name, grid, block, smem);
    else
        lf_list_printf(arena, &lines, "%s<<<%s, %s>>>(...);", name, grid, block);
    return lines;
}
