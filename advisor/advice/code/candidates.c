/* The launches that are worth a trial, in the order of their predicted times. */
#include "advisor/advice/code/planner.h"
#include "model/inputs.h"
#include "support/error.h"

enum {
    MOST_BLOCK_DEPTH = 64,
    SMEM_PROBE_STEPS = 200000
};

/* For each axis, whether the block may have each extent. */
typedef struct allowed_extents {
    bool usual[3][LF_MAX_THREADS + 1];
    bool divisors; /* are among them, so whole warps may be out of reach */
} allowed_extents;

static bool has_bound(const lf_prepared *kernel, int grid_axis)
{
    for (size_t i = 0; i < kernel->flow.slots.count; i++)
        if (LF_ITEMS(lf_slot, kernel->flow.slots)[i]->bounds >> grid_axis & 1)
            return true;
    return false;
}

static void offer(allowed_extents *e, int axis, int64_t extent)
{
    if (extent >= 1 && extent <= (axis == 2 ? MOST_BLOCK_DEPTH : LF_MAX_THREADS))
        e->usual[axis][extent] = true;
}

/* Powers of two, and one and a half times those where advice from traits alone has them too. */
static void offer_extents(const lf_planner *p, allowed_extents *e, int axis, bool odd)
{
    const lf_trial_series *series = p->series;
    const lf_prepared *kernel = series->kernel;
    const int divided = kernel->divides[axis];
    const int64_t items = divided == LF_PTX_NONE ? LF_MAX_THREADS : lf_extent_along(series->coverage.items, divided);
    const bool halves = odd || axis > 0 || (lf_block_dimensions(&kernel->flow) == 1 && !kernel->flow.grid_stride);
    for (int64_t extent = 1; extent <= LF_MAX_THREADS && (extent / 2 < items || (axis == 0 && extent <= LF_WARP_SIZE));
         extent *= 2) {
        offer(e, axis, extent);
        offer(e, axis, halves && extent / 2 * 3 < 2 * items ? extent / 2 * 3 : 0);
    }
    offer(e, axis,
          p->present ? lf_extent_along(p->present->block, axis) : lf_extent_along(series->coverage.least_block, axis));
    offer(e, axis, axis == 0 ? lf_round_up(lf_min(series->coverage.row.x, LF_MAX_THREADS), LF_WARP_SIZE) : 0);
    if (divided == LF_PTX_NONE || has_bound(kernel, divided) || items % LF_WARP_SIZE == 0)
        return;
    for (int64_t extent = 1; extent <= lf_min(items, LF_MAX_THREADS); extent++)
        offer(e, axis, items % extent == 0 ? extent : 0);
    e->divisors |= axis == 0;
}

bool lf_is_block_allowed(const lf_planner *p, lf_dim3 block)
{
    const lf_dim3 least = p->series->coverage.least_block;
    lf_problem problem = p->problem;
    problem.work = lf_work_of(p->series->kernel, p->series->coverage.items, block);
    return lf_shape_volume(block) <= lf_min(lf_or(p->kernel.launch_bounds, INT64_MAX), LF_MAX_THREADS) &&
           lf_block_allowed(&problem, block) && block.x >= least.x && block.y >= least.y && block.z >= least.z;
}

lf_list lf_list_blocks(const lf_planner *p, bool odd)
{
    lf_arena *arena = p->series->arena;
    lf_list blocks = {0}, partial = {0};
    if (lf_known(lf_volume(p->fixed_block))) {
        lf_list_add(arena, &blocks, &p->fixed_block, sizeof(lf_dim3));
        return blocks;
    }
    allowed_extents e = {0};
    for (int axis = 0; axis < 3; axis++) {
        if (p->series->kernel->flow.reads_thread[axis])
            offer_extents(p, &e, axis, odd);
        else
            offer(&e, axis, 1);
    }
    for (int64_t z = 1; z <= MOST_BLOCK_DEPTH; z++) {
        for (int64_t y = 1; e.usual[2][z] && y * z <= LF_MAX_THREADS; y++) {
            for (int64_t x = 1; e.usual[1][y] && x * y * z <= LF_MAX_THREADS; x++) {
                const lf_dim3 block = {x, y, z};
                const bool whole =
                    odd || x * y * z % p->model.model.fit.warp_size == 0 || (e.divisors && x * y * z > LF_WARP_SIZE);
                if (e.usual[0][x] && lf_is_block_allowed(p, block))
                    lf_list_add(arena, whole ? &blocks : &partial, &block, sizeof block);
            }
        }
    }
    /* Tiles are square, and rows whole warps, whatever their size. */
    const bool *reads = p->series->kernel->flow.reads_thread;
    for (int64_t side = 1; odd && reads[0] && side <= LF_WARP_SIZE; side++) {
        const lf_dim3 block = reads[1] ? (lf_dim3){side, side, 1} : lf_shape_1d(side * LF_WARP_SIZE);
        if (lf_is_block_allowed(p, block))
            lf_list_add(arena, &blocks, &block, sizeof block);
    }
    return blocks.count > 0 ? blocks : partial;
}

static lf_dim3 in_whole_clusters(const lf_planner *p, lf_dim3 grid)
{
    for (int axis = 0; lf_volume(p->problem.cluster) > 1 && axis < 3; axis++)
        *lf_axis_of(&grid, axis) = lf_round_up(lf_extent_along(grid, axis), lf_extent_along(p->problem.cluster, axis));
    return grid;
}

static void add_grid(const lf_planner *p, lf_list *grids, lf_dim3 grid)
{
    grid = in_whole_clusters(p, grid);
    for (size_t i = 0; i < grids->count; i++)
        if (lf_shape_equal(*LF_ITEMS(lf_dim3, *grids)[i], grid))
            return;
    if (lf_shape_volume(grid) <= lf_or(p->problem.max_grid, INT64_MAX))
        lf_list_add(p->series->arena, grids, &grid, sizeof grid);
}

/* A grid may be cut short only along axes on which the threads stride by it. */
static lf_dim3 cut_grid(const lf_prepared *kernel, lf_dim3 grid, int64_t blocks)
{
    for (int axis = 0; axis < 3; axis++)
        blocks /= lf_strides_grid(kernel, axis) ? 1 : lf_extent_along(grid, axis);
    for (int axis = 0; axis < 3; axis++) {
        int64_t *extent = lf_axis_of(&grid, axis);
        if (lf_strides_grid(kernel, axis))
            blocks /= *extent = lf_max(1, lf_min(*extent, blocks));
    }
    return grid;
}

lf_dim3 lf_cut_grid(const lf_planner *p, lf_dim3 block, int64_t blocks)
{
    return in_whole_clusters(p, cut_grid(p->series->kernel, lf_covering_grid_of(p->series, block), blocks));
}

/*
 * A grid-stride loop gets whole waves, a thread for each item, a block or two for each SM, and the present launch's
 * blocks or threads, on which its results may depend.
 */
static lf_list list_grids(const lf_planner *p, lf_dim3 block, int64_t resident_blocks)
{
    const lf_prepared *kernel = p->series->kernel;
    const lf_dim3 cover = lf_covering_grid_of(p->series, block);
    const int64_t sms = (int64_t)p->model.model.machine.sms;
    const int64_t counts[] = {resident_blocks * sms, 4 * resident_blocks * sms, INT64_MAX, 2 * sms, sms};
    lf_list grids = {0};
    for (size_t i = 0; i < LF_COUNT(counts); i++)
        add_grid(p, &grids, cut_grid(kernel, cover, lf_min(counts[i], lf_or(p->problem.max_grid, INT64_MAX))));
    if (!p->present || !kernel->flow.grid_stride)
        return grids;
    const lf_dim3 threads = lf_launch_span(kernel, (lf_geometry){p->present->grid, p->present->block, 0});
    lf_dim3 same_blocks = cover, same_threads = cover;
    for (int axis = 0; axis < 3; axis++) {
        if (lf_strides_grid(kernel, axis)) {
            *lf_axis_of(&same_blocks, axis) = lf_extent_along(p->present->grid, axis);
            *lf_axis_of(&same_threads, axis) = lf_extent_along(lf_grid_for(kernel, threads, block), axis);
        }
    }
    add_grid(p, &grids, same_blocks);
    add_grid(p, &grids, same_threads);
    return grids;
}

int64_t lf_fixed_smem(const lf_planner *p, lf_dim3 block)
{
    lf_launch launch = LF_LAUNCH_INIT;
    launch.dynamic_smem = p->problem.dynamic_smem;
    launch.dynamic_smem_per_thread = p->problem.dynamic_smem_per_thread;
    const bool fixed = lf_known(launch.dynamic_smem) || lf_known(launch.dynamic_smem_per_thread);
    return fixed ? lf_dynamic_smem_for(&launch, lf_shape_volume(block)) : LF_UNKNOWN;
}

lf_status lf_make_candidate(lf_planner *p, lf_geometry launch, lf_candidate **candidate)
{
    lf_candidate made = {.launch = {.grid = launch.grid, .block = launch.block, .dynamic_smem = launch.dynamic_smem}};
    LF_TRY(lf_count_candidate(p, &made));
    made.choice = lf_price_launch(&p->model, &made.launch);
    *candidate = lf_arena_copy(p->series->arena, &made, sizeof made);
    return *candidate ? LF_OK : lf_fail_memory(p->error);
}

/* What one block of this shape reaches, which its trial then settles. */
static int64_t likely_smem(const lf_planner *p, lf_dim3 block)
{
    lf_trial_series *series = p->series;
    if (lf_known(lf_fixed_smem(p, block)) || !series->kernel->executable.has_dynamic_smem)
        return lf_or(lf_fixed_smem(p, block), 0);
    const lf_geometry launch = {lf_covering_grid_of(series, block), block, 0};
    const lf_reach reach =
        lf_find_reach(series->arena, series->kernel, &series->arguments, launch, (lf_dim3){0, 0, 0}, SMEM_PROBE_STEPS);
    series->budget -= reach.steps;
    return reach.dynamic_smem;
}

static int by_time(const void *left, const void *right)
{
    return lf_compare_choices(&((const lf_candidate *)left)->choice, &((const lf_candidate *)right)->choice);
}

static lf_status add_block(lf_planner *p, lf_dim3 block)
{
    lf_candidate *first;

    LF_TRY(lf_make_candidate(p, (lf_geometry){lf_cut_grid(p, block, 1), block, likely_smem(p, block)}, &first));
    const lf_list grids = list_grids(p, block, lf_or(first->choice.blocks_per_sm, 1));
    for (size_t i = 0; i < grids.count; i++) {
        lf_candidate other = *first;
        other.launch.grid = *LF_ITEMS(lf_dim3, grids)[i];
        other.choice = lf_price_launch(&p->model, &other.launch);
        if (other.choice.found)
            lf_list_add(p->series->arena, &p->candidates, &other, sizeof other);
    }
    return LF_OK;
}

lf_status lf_add_candidates(lf_planner *p, lf_dim3 block)
{
    for (size_t i = 0; i < p->candidates.count; i++)
        if (lf_shape_equal(LF_ITEMS(lf_candidate, p->candidates)[i]->launch.block, block))
            return LF_OK;
    LF_TRY(add_block(p, block));
    lf_list_sort(&p->candidates, by_time);
    return LF_OK;
}

lf_status lf_list_trial_candidates(lf_planner *p)
{
    const lf_list blocks = lf_list_blocks(p, false);
    for (size_t i = 0; i < blocks.count; i++)
        LF_TRY(add_block(p, *LF_ITEMS(lf_dim3, blocks)[i]));
    lf_list_sort(&p->candidates, by_time);
    /* Registers can make an odd size the only one that fills an SM. */
    const lf_choice fullest = lf_best_choice(&p->model);
    const bool flat = lf_block_dimensions(&p->series->kernel->flow) == 1 && fullest.block.y * fullest.block.z == 1;
    return fullest.found && flat && !lf_known(p->fixed_block.x) && lf_is_block_allowed(p, fullest.block)
               ? lf_add_candidates(p, fullest.block)
               : LF_OK;
}
