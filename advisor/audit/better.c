#include "advisor/audit/better.h"

#include <inttypes.h>

#include "advisor/advice/candidates.h"
#include "model/duration_math.h"
#include "model/inputs.h"
#include "support/format.h"

/* Where the work is only inferred from the launch, a smaller gain than this is no reason to touch the kernel. */
static const double LEAST_INFERRED_GAIN = 1.05;

/* Where nothing was measured: a few microseconds for a launch, and some hundreds of GB/s for its items. */
static const double NS_PER_LAUNCH = 3000, NS_PER_ITEM = 0.04;

double lf_cost_of_calls(const lf_audited_launch *audited)
{
    if (lf_known(audited->total_ns))
        return (double)audited->total_ns;
    return NS_PER_LAUNCH * (double)lf_or(audited->calls, 0) + NS_PER_ITEM * audited->total_items;
}

/* The task that a launch does, so that other launches can be tried on it. */
typedef struct launch_task {
    const lf_audited_launch *audited;
    lf_launch launch; /* as it is now */
    lf_problem problem;
    lf_kernel kernel;
    lf_traits traits;
    lf_access load, store;
    bool inferred; /* nothing says how much work there is, so it is taken to be the launch's threads */
    bool assumed;  /* nothing says what the kernel does, so it is taken to stream */
} launch_task;

static bool describe_work(launch_task *the)
{
    const lf_workload *work = &the->audited->work;
    const lf_dim3 grid = the->launch.grid, block = the->launch.block;
    const int64_t threads = lf_saturating_multiply(lf_shape_volume(grid), lf_shape_volume(block));
    the->inferred = work->items <= 0;
    if (the->inferred) {
        the->problem.work = (lf_dim3){lf_saturating_multiply(grid.x, block.x), lf_saturating_multiply(grid.y, block.y),
                                      lf_saturating_multiply(grid.z, block.z)};
        return lf_shape_volume(grid) > 0 && threads > 0;
    }
    /* A kernel without a loop keeps its number of elements to a thread. */
    const int64_t per_thread = work->grid_stride || threads <= 0 ? 1 : lf_ceil_div(work->items, threads);
    the->problem.work = lf_shape_1d(lf_ceil_div(work->items, per_thread));
    the->launch.block = lf_shape_1d(lf_shape_volume(block));
    return true;
}

static void assume_loads(launch_task *the, double loads)
{
    const lf_dim3 work = the->problem.work;
    the->load = (lf_access){loads, 4, 1, work.x, lf_saturating_multiply(work.x, work.y)};
    the->store = the->load;
    the->store.count = 1;
    the->traits.loads = &the->load;
    the->traits.stores = &the->store;
    the->traits.load_count = the->traits.store_count = 1;
    the->traits.bytes_moved = (loads + 1) * 4 * (double)work.x * (double)work.y * (double)work.z;
    the->traits.instructions = 4 * loads;
}

static bool describe_task(const lf_audited_launch *audited, launch_task *the)
{
    *the = (launch_task){.audited = audited, .launch = *audited->occupancy->launch, .problem = LF_PROBLEM_INIT};
    if (lf_adopt_kernel(audited->kernel, &the->kernel, NULL) != LF_OK ||
        lf_adopt_traits(the->kernel.traits, &the->traits, NULL) != LF_OK || !describe_work(the))
        return false;
    the->kernel.traits = &the->traits;
    the->kernel.carveout_bytes = LF_UNKNOWN; /* the driver sets it anew for each launch */
    the->traits.grid_stride = audited->work.grid_stride && !the->inferred;
    the->assumed =
        !lf_known(the->traits.load_count) && !lf_known(the->traits.store_count) && the->traits.bytes_moved < 0;
    if (the->assumed)
        assume_loads(the, 2);
    the->problem.dynamic_smem = the->launch.dynamic_smem;
    the->problem.cluster = the->launch.cluster;
    the->problem.cooperative = the->launch.cooperative;
    the->problem.power_of_two = lf_is_power_of_two(lf_shape_volume(the->launch.block));
    return true;
}

/* Of the launch as it is, or LF_UNKNOWN. A block that takes a row at a time has no work for threads beyond the row. */
static double present_us(const launch_task *the)
{
    const lf_workload *work = &the->audited->work;
    const bool rows = !the->inferred && work->grid_stride && work->row_length > 0;
    const lf_dim3 shape =
        rows ? (lf_dim3){work->row_length, lf_ceil_div(work->items, work->row_length), 1} : the->problem.work;
    lf_duration duration = LF_DURATION_INIT;
    lf_predict(the->audited->device, &the->kernel, &the->launch, shape, &duration, NULL);
    return duration.us;
}

/* A kernel that ran longer than predicted does more for each item, and the launch's fixed cost matters less. */
static void match_measurement(launch_task *the)
{
    const lf_audited_launch *audited = the->audited;
    if (!the->assumed || audited->mean_ns <= 0)
        return;
    const double measured_us = audited->mean_ns / 1000;
    double fewest = 2, most = 1e9;
    while (most > 1.02 * fewest) {
        const double loads = sqrt(fewest * most);
        assume_loads(the, loads);
        *(present_us(the) < measured_us ? &fewest : &most) = loads;
    }
    assume_loads(the, fewest);
}

/*
 * Of a kernel known only by its launch, assume as little as possible: a flat block stays flat and within the grid's
 * row, and shared memory is a tile that grows with the block.
 */
static lf_choice choose_alike(const launch_task *the)
{
    const lf_dim3 block = the->launch.block, grid = the->launch.grid;
    const int64_t threads = lf_shape_volume(block), dynamic_smem = lf_or(the->launch.dynamic_smem, 0);
    lf_kernel kernel = the->kernel;
    lf_problem problem = the->problem;
    problem.dynamic_smem_per_thread =
        lf_ceil_div(lf_saturating_add(lf_or(kernel.static_smem, 0), dynamic_smem), threads);
    problem.dynamic_smem = kernel.static_smem = 0;
    const bool flat = threads == block.x;
    if (flat) {
        problem.max_block = problem.work.x;
        problem.work = lf_shape_1d(lf_shape_volume(problem.work));
    }
    lf_choice choice = LF_CHOICE_INIT;
    if (lf_choose_launch(the->audited->device, &kernel, &problem, &choice, NULL) != LF_OK || !choice.found)
        return choice;
    choice.dynamic_smem = lf_ceil_div(lf_saturating_multiply(dynamic_smem, lf_shape_volume(choice.block)), threads);
    if (flat && (grid.y > 1 || grid.z > 1))
        choice.grid = lf_covering_grid(the->problem.work, choice.block);
    return choice;
}

static const char *describe(lf_arena *arena, const launch_task *the, const lf_choice *choice)
{
    const lf_terms *terms = the->audited->occupancy->terms;
    const int64_t row = the->audited->work.row_length;
    const char *condition = "";
    if (the->inferred)
        condition = lf_arena_printf(arena, ", if the kernel works with any %s size", terms->block);
    else if (row > 0 && row < choice->block.x)
        condition = ", if the kernel is changed to take several rows at a time";
    return lf_arena_printf(arena, "%s %s%s of %s %ss, at %s occupancy%s", lf_format_shape(arena, choice->grid),
                           terms->block, lf_plural(lf_shape_volume(choice->grid)),
                           lf_format_shape(arena, choice->block), terms->thread,
                           lf_format_percent(arena, choice->occupancy), condition);
}

const lf_better_launch *lf_find_better_launch(lf_arena *arena, const lf_audited_launch *audited)
{
    launch_task the;
    lf_choice choice = LF_CHOICE_INIT;
    if (!audited->occupancy || !lf_known(audited->occupancy->sm_count) || !describe_task(audited, &the))
        return NULL;
    const bool runs = present_us(&the) > 0;
    if (runs)
        match_measurement(&the);
    if (the.inferred)
        choice = choose_alike(&the);
    else
        lf_choose_launch(audited->device, &the.kernel, &the.problem, &choice, NULL);
    if (!choice.found)
        return NULL;
    const double speedup = runs ? present_us(&the) / choice.predicted_us : LF_UNKNOWN;
    const bool same = lf_shape_equal(choice.block, the.launch.block) && lf_shape_equal(choice.grid, the.launch.grid);
    if (same || (runs && speedup < (the.inferred ? LEAST_INFERRED_GAIN : 1)))
        return NULL;

    lf_launch launch = the.launch;
    launch.block = choice.block;
    launch.grid = choice.grid;
    launch.dynamic_smem = choice.dynamic_smem;
    const lf_better_launch better = {lf_arena_copy(arena, &launch, sizeof launch), choice.occupancy, speedup,
                                     describe(arena, &the, &choice)};
    return lf_arena_copy(arena, &better, sizeof better);
}
