/* Where a problem ends, by asking single blocks whether they have work. */
#include "analysis/trials/comparison.h"

enum {
    PROBE_STEPS = 1000000,
    PROBE_MEMORY = 32 << 20,
    SMEM_ROOM = 64 << 10,
    SMALL_INTEGERS = 16
};

typedef struct watcher {
    lf_observer observer;
    const lf_flow *flow;
    bool in_loop;
    uint32_t first_warp; /* that counts */
    int64_t fuel;        /* that was left when one had work, or LF_UNKNOWN */
} watcher;

static void watch(lf_observer *observer, lf_warp *warp, const lf_warp_step *step, uint32_t lanes)
{
    watcher *w = (watcher *)observer;
    const lf_site *site = lf_global_site(w->flow, step->index);
    if (!site || lf_known(w->fuel) || warp->number < w->first_warp || !lf_guarded_lanes(warp, step, lanes))
        return;
    if (w->in_loop ? lf_in_grid_stride(w->flow, step->index) : site->address.sources & LF_FROM_ANY_BLOCK) {
        w->fuel = lf_max(warp->worker->fuel, 0);
        warp->worker->fuel = -1;
    }
}

static bool warps_have_work(const lf_prepared *kernel, const lf_trial_launch *launch, lf_dim3 position, watcher w,
                            int64_t *budget)
{
    lf_arena *scratch = lf_arena_new();
    if (!scratch)
        return true;
    const lf_generated memory = lf_generated_memory(kernel, 0, SMALL_INTEGERS, false);
    const lf_run_request request = {.executable = &kernel->executable,
                                    .grid = launch->geometry.grid,
                                    .block = launch->geometry.block,
                                    .boxes = &(lf_box){position, {1, 1, 1}},
                                    .box_count = 1,
                                    .smem_room = SMEM_ROOM,
                                    .parameters = lf_pack_arguments(scratch, kernel, &launch->arguments),
                                    .source = &memory.source,
                                    .backwards = w.first_warp > 0,
                                    .lenient = true,
                                    .budget = lf_min(PROBE_STEPS, lf_max(*budget, 0)),
                                    .memory = PROBE_MEMORY,
                                    .observer = &w.observer};
    const lf_execution *run = lf_arena_failed(scratch) ? NULL : lf_execute(&request);
    const bool busy = !run || lf_known(w.fuel) || (run->fault.stop != LF_STOP_NONE && !kernel->flow.communicates);
    *budget -= lf_known(w.fuel) ? request.budget - w.fuel : run ? run->steps : 0;
    lf_free(run);
    lf_arena_free(scratch);
    return busy;
}

bool lf_strides_grid(const lf_prepared *kernel, int axis)
{
    const lf_flow *flow = &kernel->flow;
    for (int32_t b = 0; flow->program.reads[LF_SPECIAL_GRID_SIZE + axis] && b < flow->graph.block_count; b++)
        if (flow->loops[b].grid_stride && flow->loops[b].exits.sources & (uint32_t)LF_FROM_BLOCK << axis)
            return true;
    return false;
}

/* Where each block loops over a chunk, any block has work, and only its last warp shows how long the chunks are. */
bool lf_block_has_work(const lf_prepared *kernel, const lf_trial_launch *launch, lf_dim3 position, int axis,
                       int64_t *budget)
{
    const bool strides = lf_strides_grid(kernel, axis);
    const int64_t last_warp = (lf_shape_volume(launch->geometry.block) - 1) / LF_WARP_SIZE;
    const watcher w = {
        {watch}, &kernel->flow, strides, strides && kernel->flow.chunked ? (uint32_t)last_warp : 0, LF_UNKNOWN};
    return warps_have_work(kernel, launch, position, w, budget);
}

/* A triangle has work only towards one end of the other axes, and a stencil none at either. */
static bool layer_has_work(const lf_prepared *kernel, const lf_trial_launch *launch, int axis, int64_t layer,
                           int64_t *budget)
{
    lf_trial_launch longer = *launch;
    int64_t *length = lf_axis_of(&longer.geometry.grid, axis);
    *length = lf_strides_grid(kernel, axis) ? layer + 1 : lf_max(*length, layer + 1);
    const lf_dim3 grid = longer.geometry.grid;
    lf_dim3 places[] = {{0, 0, 0}, {grid.x / 2, grid.y / 2, grid.z / 2}, {grid.x - 1, grid.y - 1, grid.z - 1}};
    for (size_t i = 0; i < LF_COUNT(places); i++) {
        *lf_axis_of(&places[i], axis) = layer;
        if ((i == 0 || !lf_shape_equal(places[i], places[i - 1])) &&
            lf_block_has_work(kernel, &longer, places[i], axis, budget))
            return true;
    }
    return false;
}

int64_t lf_count_busy_blocks(const lf_prepared *kernel, const lf_trial_launch *launch, int axis, int64_t most,
                             int64_t *budget)
{
    int64_t busy = 0, idle = most + 1; /* counts of which the last block is the one, and the other */
    for (int64_t count = lf_min(lf_extent_along(launch->geometry.grid, axis), most), step = 1; busy + 1 < idle;) {
        *(layer_has_work(kernel, launch, axis, count - 1, budget) ? &busy : &idle) = count;
        count = idle <= most ? busy + (idle - busy) / 2 : lf_min(busy + step, most);
        step = lf_min(lf_saturating_multiply(step, 4), most);
    }
    return busy;
}

/* The largest argument that is compared with the index, and lies within these limits; or LF_UNKNOWN. */
static int64_t bound_within(const lf_prepared *kernel, const lf_list *arguments, int axis, int64_t least, int64_t most)
{
    int64_t found = LF_UNKNOWN;
    for (size_t i = 0; i < kernel->flow.slots.count; i++) {
        const lf_slot *slot = kernel->flow.slots.items[i];
        const lf_argument *argument = slot->bounds >> axis & 1 ? lf_argument_of(arguments, slot) : NULL;
        if (argument && argument->value >= (double)least && argument->value <= (double)most)
            found = lf_max(found, (int64_t)argument->value);
    }
    return found;
}

/* A bound may be inclusive, or of another index. */
static bool ends_at(const lf_prepared *kernel, const lf_trial_launch *launch, int axis, int64_t items, int64_t *budget)
{
    lf_arena *scratch = lf_arena_new();
    if (!scratch)
        return false;
    lf_geometry longer = launch->geometry;
    lf_dim3 position = {longer.grid.x / 2, longer.grid.y / 2, longer.grid.z / 2};
    const int64_t layer = *lf_axis_of(&position, axis) =
        items / lf_extent_along(lf_block_span(kernel, longer.block), axis);
    *lf_axis_of(&longer.grid, axis) = lf_max(lf_extent_along(longer.grid, axis), layer + 1);
    const lf_reach reach = lf_find_reach(scratch, kernel, &launch->arguments, longer, position, PROBE_STEPS);
    *budget -= reach.steps;
    lf_arena_free(scratch);
    for (int64_t rank = 0; rank < lf_shape_volume(longer.block); rank++)
        if (lf_has_thread(reach.indexed, rank) &&
            lf_extent_along(lf_item_of(kernel, longer.block, position, rank), axis) >= items)
            return false;
    return true;
}

lf_dim3 lf_items_of_launch(const lf_prepared *kernel, const lf_trial_launch *launch, int64_t *budget)
{
    const lf_dim3 spans = lf_block_span(kernel, launch->geometry.block);
    lf_dim3 items = lf_launch_span(kernel, launch->geometry);
    for (int axis = 0; axis < 3; axis++) {
        const int64_t span = lf_extent_along(spans, axis), blocks = lf_extent_along(launch->geometry.grid, axis);
        const bool strides = lf_strides_grid(kernel, axis);
        if (!strides && span == 1 && !lf_is_divided(kernel, axis))
            continue;
        const int64_t busy = lf_count_busy_blocks(kernel, launch, axis, strides ? INT32_MAX / span : blocks, budget);
        const int64_t bound = bound_within(kernel, &launch->arguments, axis, (busy - 1) * span + 1,
                                           (strides ? busy + 1 : lf_min(busy + 1, blocks)) * span);
        if (busy > 0 && lf_known(bound) && (strides || ends_at(kernel, launch, axis, bound, budget)))
            *lf_axis_of(&items, axis) = bound;
        else if (busy > 0 && strides)
            *lf_axis_of(&items, axis) = busy * span;
    }
    return items;
}
