/* Values for the arguments that only say where a problem ends. */
#include "analysis/kernel.h"

enum {
    BUDGET = 300000,
    MOST_THREADS_PER_ELEMENT = 32,
    MOST_ELEMENTS_PER_THREAD = 16
};

/* The axis of the grid that it bounds, or LF_PTX_NONE if it does more than that. */
static int bounded_axis(const lf_slot *slot, lf_dim3 items)
{
    if (!slot->bounds || !lf_is_only_bound(slot))
        return LF_PTX_NONE;
    int found = __builtin_ctz(slot->bounds);
    for (int axis = found + 1; axis < 3; axis++) {
        const int64_t extent = slot->bounds >> axis & 1 ? lf_extent_along(items, axis) : 1;
        if (extent > 1 && lf_extent_along(items, found) > 1 && extent != lf_extent_along(items, found))
            return LF_PTX_NONE;
        found = lf_extent_along(items, found) == 1 && extent > 1 ? axis : found;
    }
    return found;
}

/* Whether the thread three quarters of the way along the axis has work. */
static bool is_far_thread_busy(lf_arena *arena, const lf_prepared *kernel, const lf_list *arguments, lf_dim3 items,
                               lf_dim3 block, int axis)
{
    const lf_geometry launch = {lf_grid_for(kernel, items, block), block, 0};
    const int64_t item = lf_extent_along(items, axis) / 4 * 3,
                  span = lf_extent_along(lf_block_span(kernel, block), axis);
    lf_dim3 position = {launch.grid.x / 2, launch.grid.y / 2, launch.grid.z / 2};
    *lf_axis_of(&position, axis) = item / span;
    const lf_reach reach = lf_find_reach(arena, kernel, arguments, launch, position, BUDGET);
    for (int64_t rank = 0; rank < lf_shape_volume(block); rank++)
        if (lf_has_thread(reach.indexed, rank) &&
            lf_extent_along(lf_item_of(kernel, block, position, rank), axis) >= item)
            return true;
    return reach.works && (span == 1 || !reach.complete);
}

/* Several threads may share an element, or one thread take several. */
static int64_t scaled_bound(lf_arena *arena, const lf_prepared *kernel, const lf_list *arguments, const lf_slot *slot,
                            lf_dim3 items, lf_dim3 block, int axis)
{
    const int64_t extent = lf_extent_along(items, axis);
    /* Where the items are blocks, each has the elements of all its threads. */
    const int64_t threads = lf_is_divided(kernel, axis) ? 1 : lf_shape_volume(block);
    const int64_t most = threads * MOST_THREADS_PER_ELEMENT * MOST_ELEMENTS_PER_THREAD;
    for (int64_t share = 1; share <= most && extent < INT32_MAX; share *= 2) {
        const int64_t bound = lf_ceil_div(extent * share, MOST_THREADS_PER_ELEMENT);
        const lf_list tried = lf_with_argument(arena, arguments, slot, bound);
        if (bound <= INT32_MAX && extent >= 4 && is_far_thread_busy(arena, kernel, &tried, items, block, axis))
            return bound;
    }
    return extent;
}

lf_list lf_fill_bounds(lf_arena *arena, const lf_prepared *kernel, const lf_list *arguments, lf_dim3 items,
                       lf_dim3 block)
{
    const lf_flow *flow = &kernel->flow;
    const bool one_block = !flow->reads_block[0] && !flow->reads_block[1] && !flow->reads_block[2];
    const lf_slot *missing[3] = {0};
    int counts[3] = {0};
    for (size_t i = 0; i < flow->slots.count; i++) {
        const int axis = bounded_axis(flow->slots.items[i], items);
        if (axis != LF_PTX_NONE && !lf_argument_of(arguments, flow->slots.items[i])) {
            missing[axis] = flow->slots.items[i];
            counts[axis]++;
        }
    }
    /* Two on one axis may be its start and its end. */
    lf_list filled = *arguments;
    for (int axis = 0; axis < 3; axis++)
        if (counts[axis] == 1)
            filled = lf_with_argument(arena, &filled, missing[axis], lf_extent_along(items, axis));
    for (int axis = 0; axis < 3 && !one_block && !flow->cooperative; axis++)
        if (counts[axis] == 1)
            filled = lf_with_argument(arena, &filled, missing[axis],
                                      scaled_bound(arena, kernel, &filled, missing[axis], items, block, axis));
    return filled;
}
