/* Preparing a kernel, and how its blocks share out the items of a problem. */
#include "analysis/kernel.h"

#include "support/demangle.h"
#include "support/error.h"

enum {
    USUAL_THREADS = 256
};

static int divided_axis(const lf_flow *flow, int axis)
{
    for (int i = 0; i < 3; i++)
        if (flow->reads_block[(axis + i) % 3] && flow->scales[(axis + i) % 3] >> axis & 1)
            return (axis + i) % 3;
    return LF_PTX_NONE;
}

lf_status lf_prepare_kernel(lf_arena *arena, const lf_ptx *ptx, size_t index, const lf_code_options *options,
                            const lf_prepared **kernel, lf_error *error)
{
    const lf_ptx_kernel *declared = ptx->kernels.items[index];
    const lf_dim3 block = lf_known(declared->required_block.x) ? declared->required_block : options->block;
    lf_prepared *made = lf_arena_alloc(arena, 1, sizeof *made);
    if (!made)
        return lf_fail_memory(error);
    made->name = lf_demangle(arena, declared->symbol);
    LF_TRY(lf_read_arguments(arena, declared, options, made, error));
    LF_TRY(lf_trace_flow(arena, ptx, declared, block.y <= 1 && block.z <= 1, &made->flow, error));
    LF_TRY(lf_prepare_executable(arena, &made->flow, options->allocations, &made->executable, error));
    for (int axis = 0; axis < 3; axis++)
        made->divides[axis] = made->flow.reads_thread[axis] ? divided_axis(&made->flow, axis) : LF_PTX_NONE;
    *kernel = made;
    return LF_OK;
}

int lf_block_dimensions(const lf_flow *flow)
{
    return flow->reads_thread[2] ? 3 : flow->reads_thread[1] ? 2 : flow->reads_thread[0];
}

lf_dim3 lf_block_span(const lf_prepared *kernel, lf_dim3 block)
{
    lf_dim3 span = {1, 1, 1};
    for (int axis = 0; axis < 3; axis++)
        if (kernel->divides[axis] != LF_PTX_NONE)
            *lf_axis_of(&span, kernel->divides[axis]) *= lf_extent_along(block, axis);
    return span;
}

lf_dim3 lf_launch_span(const lf_prepared *kernel, lf_geometry launch)
{
    const lf_dim3 span = lf_block_span(kernel, launch.block);
    return (lf_dim3){lf_saturating_multiply(span.x, launch.grid.x), lf_saturating_multiply(span.y, launch.grid.y),
                     lf_saturating_multiply(span.z, launch.grid.z)};
}

lf_dim3 lf_grid_for(const lf_prepared *kernel, lf_dim3 items, lf_dim3 block)
{
    const lf_dim3 span = lf_block_span(kernel, block);
    return (lf_dim3){lf_ceil_div(items.x, span.x), lf_ceil_div(items.y, span.y), lf_ceil_div(items.z, span.z)};
}

/* The first axis of the block that divides this one of the grid, or LF_PTX_NONE. */
static int divider_of(const lf_prepared *kernel, int grid_axis)
{
    for (int axis = 0; axis < 3; axis++)
        if (kernel->divides[axis] == grid_axis)
            return axis;
    return LF_PTX_NONE;
}

bool lf_is_divided(const lf_prepared *kernel, int grid_axis)
{
    return divider_of(kernel, grid_axis) != LF_PTX_NONE;
}

lf_dim3 lf_work_of(const lf_prepared *kernel, lf_dim3 items, lf_dim3 block)
{
    const lf_dim3 span = lf_block_span(kernel, block);
    lf_dim3 work = block;
    for (int axis = 0; axis < 3; axis++)
        if (divider_of(kernel, axis) != LF_PTX_NONE)
            *lf_axis_of(&work, divider_of(kernel, axis)) =
                lf_ceil_div(lf_extent_along(items, axis),
                            lf_extent_along(span, axis) / lf_extent_along(block, divider_of(kernel, axis)));
    for (int axis = 0; axis < 3; axis++)
        if (divider_of(kernel, axis) == LF_PTX_NONE)
            *lf_axis_of(&work, axis) =
                lf_saturating_multiply(lf_extent_along(work, axis), lf_extent_along(items, axis));
    return work;
}

lf_dim3 lf_items_of(const lf_prepared *kernel, lf_dim3 work, lf_dim3 block)
{
    const bool *reads = kernel->flow.reads_block;
    lf_dim3 items = {1, 1, 1};
    for (int axis = 0; axis < 3; axis++) {
        const bool own = kernel->divides[axis] == LF_PTX_NONE && reads[axis] && divider_of(kernel, axis) == LF_PTX_NONE;
        const bool folded = !kernel->flow.reads_thread[axis] && !own && kernel->divides[0] != LF_PTX_NONE;
        if (own)
            *lf_axis_of(&items, axis) = lf_ceil_div(lf_extent_along(work, axis), lf_extent_along(block, axis));
        if (kernel->divides[axis] == LF_PTX_NONE && !folded)
            continue;
        int64_t *along = lf_axis_of(&items, kernel->divides[folded ? 0 : axis]);
        *along = lf_saturating_multiply(*along, lf_extent_along(work, axis));
    }
    return items;
}

lf_dim3 lf_item_of(const lf_prepared *kernel, lf_dim3 block, lf_dim3 position, int64_t rank)
{
    const lf_dim3 thread = {rank % block.x, rank / block.x % block.y, rank / block.x / block.y};
    lf_dim3 item = position;
    for (int axis = 2; axis >= 0; axis--) {
        if (kernel->divides[axis] == LF_PTX_NONE)
            continue;
        int64_t *along = lf_axis_of(&item, kernel->divides[axis]);
        *along = lf_saturating_add(lf_saturating_multiply(*along, lf_extent_along(block, axis)),
                                   lf_extent_along(thread, axis));
    }
    return item;
}

lf_dim3 lf_usual_block(const lf_prepared *kernel)
{
    const lf_ptx_kernel *declared = kernel->flow.program.kernel;
    const int64_t required = lf_shape_volume(declared->required_block);
    const int64_t most = lf_min(USUAL_THREADS, lf_or(lf_shape_volume(declared->largest_block), USUAL_THREADS));
    lf_dim3 block = {1, 1, 1};
    if (lf_known(required) && required <= LF_MAX_THREADS)
        return declared->required_block;
    for (int turn = 0; turn < 30 && 2 * lf_shape_volume(block) <= most; turn++)
        if (kernel->flow.reads_thread[turn % 3] || (turn % 3 == 0 && lf_block_dimensions(&kernel->flow) == 0))
            *lf_axis_of(&block, turn % 3) *= 2;
    return block;
}
