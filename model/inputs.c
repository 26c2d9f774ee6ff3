#include "model/inputs.h"

#include <inttypes.h>

#include "launchfit/duration.h"
#include "support/error.h"
#include "support/growable.h"

lf_status lf_adopt_kernel(const lf_kernel *given, lf_kernel *kernel, lf_error *error)
{
    *kernel = (lf_kernel)LF_KERNEL_INIT;
    LF_TRY(lf_adopt_struct(kernel, given, "lf_kernel", error));
    if (lf_kernel_is_current(kernel))
        return LF_OK;
    LF_TRY(lf_check_range("the number of barriers", lf_or(kernel->barriers, 0), 0, LF_MAX_NAMED_BARRIERS, error));
    LF_TRY(lf_check_range("the carve-out in percent", lf_or(kernel->carveout_percent, 0), 0, 100, error));
    LF_TRY(lf_check_range("the launch bound", lf_or(kernel->launch_bounds, 1), 1, INT64_MAX, error));
    return lf_fail(error, LF_ERROR_ARGUMENT, "the wave size is %" PRId64 ", and must be 32 or 64", kernel->wave_size);
}

lf_status lf_adopt_launch(const lf_launch *given, lf_launch *launch, lf_error *error)
{
    *launch = (lf_launch)LF_LAUNCH_INIT;
    return lf_adopt_struct(launch, given, "lf_launch", error);
}

void lf_take_limits(lf_kernel *kernel, const lf_kernel *other)
{
    kernel->required_cluster = lf_cluster_of(other, kernel->required_cluster);
    kernel->max_cluster_size = lf_or(kernel->max_cluster_size, other->max_cluster_size);
    kernel->needs_cluster |= other->needs_cluster;
    kernel->grid_counts_clusters |= other->grid_counts_clusters;
    kernel->uses_tensor_memory |= other->uses_tensor_memory;
    kernel->stub = kernel->stub != LF_STUB_NONE ? kernel->stub : other->stub;
    kernel->tensor_memory = lf_or(kernel->tensor_memory, other->tensor_memory);
    kernel->local_memory = lf_or(kernel->local_memory, other->local_memory);
}

void lf_take_declarations(lf_kernel *kernel, const lf_kernel *other)
{
    kernel->static_smem = lf_or(kernel->static_smem, other->static_smem);
    kernel->launch_bounds = lf_or(kernel->launch_bounds, other->launch_bounds);
    if (!lf_known(kernel->required_block.x))
        kernel->required_block = other->required_block;
    lf_take_limits(kernel, other);
}

static bool counts_clusters(const lf_kernel *kernel, lf_dim3 grid)
{
    return kernel->grid_counts_clusters && lf_shape_volume(kernel->required_cluster) > 0 &&
           lf_known(lf_shape_volume(grid));
}

lf_launch lf_as_dispatched(const lf_kernel *kernel, const lf_launch *launch)
{
    lf_launch sent = *launch;
    sent.cluster = lf_cluster_of(kernel, launch->cluster);
    if (kernel->grid_counts_clusters && lf_shape_volume(launch->block) == 1 && kernel->required_block.x > 0)
        sent.block = kernel->required_block;
    const lf_dim3 grid = launch->grid, cluster = kernel->required_cluster;
    if (counts_clusters(kernel, grid))
        sent.grid = (lf_dim3){lf_saturating_multiply(grid.x, cluster.x),
                              lf_saturating_multiply(lf_extent_along(grid, 1), lf_extent_along(cluster, 1)),
                              lf_saturating_multiply(lf_extent_along(grid, 2), lf_extent_along(cluster, 2))};
    return sent;
}

lf_dim3 lf_grid_to_launch(const lf_kernel *kernel, lf_dim3 blocks)
{
    return counts_clusters(kernel, blocks) ? lf_covering_grid(blocks, kernel->required_cluster) : blocks;
}

int64_t lf_dynamic_smem_for(const lf_launch *launch, int64_t threads)
{
    const int64_t growing = lf_saturating_multiply(lf_or(launch->dynamic_smem_per_thread, 0), lf_or(threads, 0));
    return lf_saturating_add(lf_or(launch->dynamic_smem, 0), growing);
}
