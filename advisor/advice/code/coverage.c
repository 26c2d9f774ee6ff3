/* What the work means for this kernel. docs/trials.md has the table. Where it could mean two things, none is chosen. */
#include "advisor/advice/code/planner.h"
#include "support/format.h"

enum {
    PROBE_STEPS = 1000000,
    FARTHEST_GUARD = 4096 /* times the work, beyond which the kernel is taken to have no bounds check */
};

#define note(p, ...) lf_list_printf((p)->arena, (p)->notes, __VA_ARGS__)

static int dimensions_of(lf_dim3 work)
{
    return work.z > 1 ? 3 : work.y > 1 ? 2 : 1;
}

static int grid_dimensions(const lf_flow *flow)
{
    return flow->reads_block[2] ? 3 : flow->reads_block[1] ? 2 : flow->reads_block[0];
}

static bool loops_along(const lf_flow *flow, int axis)
{
    for (int32_t b = 0; b < flow->graph.block_count; b++)
        if (flow->loops[b].exits.sources & (uint32_t)LF_FROM_THREAD << axis)
            return true;
    return false;
}

static lf_coverage in_doubt(lf_coverage coverage, const char *doubt)
{
    coverage.doubt = doubt;
    return coverage;
}

/* One block has the whole of an axis: in a loop, or with a thread for each item. */
static void span_axis(const lf_flow *flow, lf_coverage *coverage, int axis, int64_t extent)
{
    const bool loops = loops_along(flow, axis);
    *lf_axis_of(&coverage->row, axis) = loops ? 0 : extent;
    *lf_axis_of(&coverage->least_block, axis) = !loops ? extent : axis == 0 ? lf_min(extent, LF_WARP_SIZE) : 1;
}

static bool stores_one_each(lf_trial_series *series, lf_dim3 work, lf_dim3 block)
{
    const lf_geometry launch = {lf_covering_grid(work, block), block, 0};
    const lf_reach reach = lf_find_reach(series->arena, series->kernel, &series->kernel->arguments, launch,
                                         (lf_dim3){0, 0, 0}, PROBE_STEPS);
    series->budget -= reach.steps;
    return reach.one_store_each || !reach.complete;
}

/* Each block has a tile whose size is in the code. Work in threads and in elements are the same only if each has one.
 */
static lf_coverage read_tiles(lf_planner *p, lf_coverage coverage, lf_dim3 work)
{
    const lf_prepared *kernel = p->series->kernel;
    const bool fixed = lf_known(p->fixed_block.x);
    const lf_dim3 block = fixed ? p->fixed_block : lf_usual_block(kernel);
    coverage.threads = work;
    coverage.items = lf_items_of(kernel, work, block);
    if (fixed || stores_one_each(p->series, work, block))
        return coverage;
    return in_doubt(coverage, "The kernel does not multiply blockIdx by blockDim, so the work could count its threads, "
                              "its elements or its blocks.");
}

/* 1-D blocks, of which each takes a row or a tile. */
static lf_coverage read_rows(lf_planner *p, lf_coverage coverage, lf_dim3 work)
{
    const lf_flow *flow = &p->series->kernel->flow;
    const int given = dimensions_of(work), has = grid_dimensions(flow);
    if (given > has) {
        coverage.items = has == 1 ? lf_shape_1d(lf_saturating_multiply(work.y, work.z)) : (lf_dim3){work.y, work.z, 1};
        span_axis(flow, &coverage, 0, work.x);
    } else if (!flow->pitched[0] || !flow->strides_block) {
        return read_tiles(p, coverage, work);
    } else if (given > 1) {
        return in_doubt(
            coverage,
            lf_arena_printf(
                p->arena,
                "Each block takes a row and the grid has %d dimensions, so %s could be columns and rows, or the grid.",
                has, lf_format_shape(p->arena, work)));
    }
    note(p, "Each block takes a row, so the grid is taken as %s.", lf_format_shape(p->arena, coverage.items));
    return coverage;
}

static lf_coverage read_one_block(lf_planner *p, lf_coverage coverage, lf_dim3 work)
{
    const lf_flow *flow = &p->series->kernel->flow;
    note(p, "The kernel never reads blockIdx, so one block does all the work.");
    work = lf_block_dimensions(flow) > 1 ? work : lf_shape_1d(lf_volume(work));
    for (int axis = 0; axis < 3; axis++)
        if (flow->reads_thread[axis])
            span_axis(flow, &coverage, axis, lf_extent_along(work, axis));
    coverage.items = (lf_dim3){1, 1, 1};
    return coverage;
}

lf_coverage lf_read_work(lf_planner *p)
{
    const lf_prepared *kernel = p->series->kernel;
    const lf_flow *flow = &kernel->flow;
    const lf_dim3 work = p->problem.work;
    const int blocks = lf_block_dimensions(flow), given = dimensions_of(work),
              has = (int)lf_max(blocks, grid_dimensions(flow));
    lf_coverage coverage = {work, LF_DIM3_UNKNOWN, {0, 0, 0}, {1, 1, 1}, NULL};
    if (grid_dimensions(flow) == 0)
        return read_one_block(p, coverage, work);
    if (blocks == 0)
        return coverage;
    if (blocks == 1 && kernel->divides[0] == LF_PTX_NONE)
        return read_rows(p, coverage, work);
    coverage.items = lf_items_of(kernel, work, lf_usual_block(kernel));
    if (given == 1 && blocks > 1 && p->fixed_block.y != 1)
        return in_doubt(coverage, lf_arena_printf(p->arena,
                                                  "The kernel has %d-D blocks and the work has one dimension; give it "
                                                  "as %s, or for a single row give a 1-D --block too.",
                                                  blocks,
                                                  blocks == 3 ? "XxYxZ"
                                                  : kernel->divides[0] == LF_PTX_NONE && kernel->divides[1] == 0
                                                      ? "THREADSxROWS"
                                                      : "WIDTHxHEIGHT"));
    if (given > has && has > 1)
        return in_doubt(
            coverage, "The kernel indexes 2 dimensions and the work has 3; count threads, not the trips of its loops.");
    if (given > has)
        note(p, "The kernel has a 1-D index, so the work is taken as %lld threads in a row.",
             (long long)lf_volume(work));
    if (given < has)
        note(p, "The kernel indexes %d dimensions and the work has %d, so the last is taken as 1.", has, given);
    for (int axis = 0; axis < 3; axis++) {
        if (flow->reads_block[axis] && !lf_is_divided(kernel, axis) && kernel->divides[axis] != LF_PTX_NONE)
            return in_doubt(
                coverage,
                lf_arena_printf(p->arena, "The work does not say how many blocks the grid has along %c.", "xyz"[axis]));
        if (!flow->reads_thread[axis] || kernel->divides[axis] != LF_PTX_NONE)
            continue;
        if (flow->reads_block[axis] && !lf_is_divided(kernel, axis))
            return read_tiles(p, coverage, work);
        span_axis(flow, &coverage, axis, lf_extent_along(work, axis));
    }
    return coverage;
}

lf_dim3 lf_covering_grid_of(const lf_trial_series *series, lf_dim3 block)
{
    const lf_coverage *coverage = &series->coverage;
    return lf_grid_for(
        series->kernel,
        lf_known(coverage->threads.x) ? lf_items_of(series->kernel, coverage->threads, block) : coverage->items, block);
}

void lf_hold_work_to_arguments(lf_planner *p)
{
    lf_trial_series *series = p->series;
    const lf_prepared *kernel = series->kernel;
    const lf_dim3 block = lf_known(p->fixed_block.x) ? p->fixed_block : lf_usual_block(kernel);
    lf_trial_launch launch = {{lf_covering_grid_of(series, block), block, 0}, series->arguments};
    for (int axis = 0; axis < 3 && !series->coverage.doubt && !lf_known(series->coverage.threads.x); axis++) {
        if (!kernel->flow.reads_block[axis] || lf_strides_grid(kernel, axis))
            continue;
        const int64_t span = lf_extent_along(lf_block_span(kernel, block), axis),
                      blocks = lf_extent_along(launch.geometry.grid, axis);
        const int64_t most =
            lf_max(blocks, lf_min(lf_saturating_multiply(blocks, FARTHEST_GUARD), (INT32_MAX / 16) / span));
        const int64_t busy = lf_count_busy_blocks(kernel, &launch, axis, most, &series->budget);
        const int64_t given = lf_extent_along(series->coverage.items, axis);
        if (busy == most || busy == 0)
            continue;
        lf_trial_launch longer = launch;
        *lf_axis_of(&longer.geometry.grid, axis) = busy + 1;
        const int64_t bound = lf_extent_along(lf_items_of_launch(kernel, &longer, &series->budget), axis);
        const bool exact = bound <= busy * span;
        if (busy > blocks || busy < blocks - 1 - blocks / 4 || (exact && bound > given))
            series->coverage.doubt =
                lf_arena_printf(p->arena, "With these arguments %s%lld %s along %c have work, and the work has %lld.",
                                exact || span == 1 ? "" : "about ", (long long)(exact ? bound : busy * span),
                                lf_is_divided(kernel, axis) ? "threads" : "blocks", "xyz"[axis], (long long)given);
    }
}

static bool is_past_work(const lf_trial_series *series, lf_geometry launch, lf_dim3 position, int64_t rank,
                         const lf_reach *reach)
{
    const lf_coverage *coverage = &series->coverage;
    const lf_dim3 thread = {rank % launch.block.x, rank / launch.block.x % launch.block.y,
                            rank / launch.block.x / launch.block.y};
    const lf_dim3 item = lf_item_of(series->kernel, launch.block, position, rank);
    const bool tiles = lf_known(coverage->threads.x);
    for (int axis = 0; axis < 3; axis++) {
        const int64_t own = lf_extent_along(thread, axis), row = lf_extent_along(coverage->row, axis);
        const bool beyond = tiles ? lf_extent_along(position, axis) * lf_extent_along(launch.block, axis) + own >=
                                        lf_extent_along(coverage->threads, axis)
                                  : lf_extent_along(item, axis) >= lf_extent_along(coverage->items, axis);
        if ((beyond && lf_has_thread(reach->indexed, rank)) ||
            (row > 0 && own >= row && lf_has_thread(reach->threaded, rank)))
            return true;
    }
    return false;
}

bool lf_reaches_past_work(lf_trial_series *series, lf_geometry launch)
{
    const lf_dim3 grid = launch.grid, last = {grid.x - 1, grid.y - 1, grid.z - 1};
    const lf_dim3 places[] = {
        {last.x, grid.y / 2, grid.z / 2}, {grid.x / 2, last.y, grid.z / 2}, {grid.x / 2, grid.y / 2, last.z}};
    lf_reach all;
    memset(&all, 0xff, sizeof all.indexed + sizeof all.threaded);
    for (size_t i = 0; i < LF_COUNT(places); i++) {
        if (!is_past_work(series, launch, places[i], lf_shape_volume(launch.block) - 1, &all) ||
            (i > 0 && lf_shape_equal(places[i], places[i - 1])))
            continue;
        const lf_reach reach = lf_find_reach(series->arena, series->kernel, &series->arguments, launch, places[i],
                                             8 * (int64_t)PROBE_STEPS);
        series->budget -= reach.steps;
        for (int64_t rank = 0; rank < lf_shape_volume(launch.block); rank++)
            if (!reach.complete || is_past_work(series, launch, places[i], rank, &reach))
                return true;
    }
    return false;
}
