/* The public entry: picks the blocks to count, and puts the result together. */
#include "analysis/traits/counts.h"
#include "support/error.h"
#include "support/growable.h"

/* Without the work, a problem large enough to have an inside, and small enough for 32-bit indices. */
enum {
    NOMINAL_LENGTH = 1 << 20,
    NOMINAL_SIDE = 4096,
    SMALLEST_STAND_IN = 128
};

/* The very middle of a flattened array is the start of a row, and so on its border. */
static const double near_the_middle = 0.50503;

static bool uses_axis(const lf_flow *flow, int axis)
{
    return flow->reads_thread[axis] || flow->reads_block[axis];
}

static lf_dim3 nominal_work(const lf_flow *flow)
{
    if (!uses_axis(flow, 1) && !uses_axis(flow, 2))
        return lf_shape_1d(NOMINAL_LENGTH);
    return (lf_dim3){NOMINAL_SIDE, uses_axis(flow, 1) ? NOMINAL_SIDE : 1, uses_axis(flow, 2) ? NOMINAL_SIDE / 16 : 1};
}

/* A missing integer is taken to be the length of the shortest side. */
static lf_list with_stand_ins(const lf_analyser *a, lf_list arguments, lf_dim3 work)
{
    int64_t side = lf_min(work.x, INT32_MAX);
    for (int axis = 1; axis < 3; axis++)
        side = lf_extent_along(work, axis) > 1 ? lf_min(side, lf_extent_along(work, axis)) : side;
    lf_list all = {0};
    for (size_t i = 0; i < a->flow->slots.count; i++) {
        const lf_slot *slot = a->flow->slots.items[i];
        const bool flag = slot->bits <= 16 || slot->content >= LF_CONTENT_HALF;
        const lf_argument stand_in = {slot->parameter, slot->offset,
                                      flag ? 1 : (double)lf_max(side, lf_min(work.x, SMALLEST_STAND_IN)), ""};
        if (!slot->pointer && !lf_argument_of(&arguments, slot))
            lf_list_add(a->scratch, &all, &stand_in, sizeof stand_in);
    }
    for (size_t i = 0; i < arguments.count; i++)
        lf_list_push(a->scratch, &all, arguments.items[i]);
    return all;
}

/* The block at this fraction of the way through the grid, on every axis. */
static const lf_counts *count_at(lf_analyser *a, const lf_list *arguments, lf_geometry launch, double fraction,
                                 int64_t *steps)
{
    lf_dim3 position;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t last = lf_extent_along(launch.grid, axis) - 1;
        *lf_axis_of(&position, axis) = fraction < 0 ? last > 1 : lf_min((int64_t)(fraction * (double)last), last);
    }
    const lf_counts *counts =
        lf_count_block(a->kernel, arguments, a->unknown, launch, position, a->run && a->run->leapt);
    if (!counts)
        lf_arena_set_failed(a->scratch);
    *steps += counts ? counts->steps : 0;
    return counts ? lf_arena_own(a->scratch, counts) : NULL;
}

/* Where the work per thread grows across the grid, the middle block has the average. One that writes nothing has none.
 */
static void count_blocks(lf_analyser *a, const lf_list *arguments, lf_geometry launch, int64_t *steps)
{
    const double fractions[] = {near_the_middle, -1, 0};
    for (size_t i = lf_known(a->work.x) ? 0 : 1; i < LF_COUNT(fractions) && !(a->run && a->run->writes); i++) {
        const lf_counts *counts = count_at(a, arguments, launch, fractions[i], steps);
        a->run = counts && (!a->run || counts->writes) ? counts : a->run;
    }
    for (int corner = 0; a->run && lf_known(a->work.x) && corner < 2; corner++)
        lf_list_push(a->scratch, &a->corners, count_at(a, arguments, launch, corner, steps));
}

/* Without the work, the kernel's own bounds say which threads take part. */
static double count_items(const lf_analyser *a, lf_dim3 items)
{
    const lf_dim3 block = a->run->launch.block;
    int64_t within = 0, busy = 0;
    for (int64_t rank = 0; rank < lf_shape_volume(block); rank++) {
        const lf_dim3 item = lf_item_of(a->kernel, block, a->run->position, rank);
        within += item.x < items.x && item.y < items.y && item.z < items.z;
    }
    for (int32_t i = 0; i < a->flow->program.instruction_count; i++)
        busy = lf_max(busy, a->run->accesses[i] ? a->run->accesses[i]->threads : 0);
    const bool first = a->run->position.x + a->run->position.y + a->run->position.z == 0;
    return (double)(!lf_known(a->work.x) && first && busy > 0 ? busy : lf_max(within, 1));
}

static void describe_kernel(const lf_analyser *a)
{
    const lf_ptx_program *program = &a->flow->program;
    lf_code_analysis *result = a->result;
    const char **names = lf_arena_alloc(a->arena, a->kernel->parameter_count + 1, sizeof *names);
    for (size_t i = 0; names && i < a->kernel->parameter_count; i++)
        names[i] = lf_arena_string(a->arena, a->kernel->parameter_names[i]);
    *result = (lf_code_analysis){.symbol = lf_arena_string(a->arena, program->kernel->symbol),
                                 .name = lf_arena_string(a->arena, a->kernel->name),
                                 .parameter_names = names,
                                 .parameter_count = a->kernel->parameter_count,
                                 .sample_block = a->run->launch.block,
                                 .required_block = program->kernel->required_block,
                                 .launch_bounds = lf_volume(program->kernel->largest_block),
                                 .required_cluster = program->kernel->required_cluster,
                                 .block_dimensions = lf_block_dimensions(a->flow),
                                 .cooperative = a->flow->cooperative};
    for (int axis = 0; axis < 3; axis++) {
        result->reads_thread[axis] = a->flow->reads_thread[axis];
        result->reads_block[axis] = a->flow->reads_block[axis];
        result->reads_grid[axis] = program->reads[LF_SPECIAL_GRID_SIZE + axis];
    }
    for (int32_t i = 0; i < program->variable_count; i++)
        if (program->variables[i]->declared.space == LF_SPACE_SHARED)
            result->static_smem += program->variables[i]->declared.bytes;
}

static lf_status analyse(lf_analyser *a, const lf_list *given, lf_dim3 block, int64_t *steps, lf_error *error)
{
    const lf_dim3 work = lf_known(a->work.x) ? a->work : nominal_work(a->flow);
    const lf_dim3 items = lf_items_of(a->kernel, work, block), grid = lf_grid_for(a->kernel, items, block);
    const bool one_block = lf_shape_volume(items) == 1;
    const lf_list bounded = lf_fill_bounds(a->scratch, a->kernel, given, one_block ? work : items, block);
    const lf_list arguments = with_stand_ins(a, bounded, work);
    a->unknown = LF_INPUT_DATA | lf_missing_inputs(a->flow, &bounded);
    count_blocks(
        a, &arguments,
        (lf_geometry){{lf_min(grid.x, INT32_MAX), lf_min(grid.y, INT32_MAX), lf_min(grid.z, INT32_MAX)}, block, 0},
        steps);
    if (!a->run || lf_arena_failed(a->scratch))
        return lf_fail_memory(error);
    a->items = count_items(a, items);
    describe_kernel(a);
    lf_derive_traits(a);
    if (lf_arena_failed(a->arena))
        return lf_fail_memory(error);
    lf_list_unknowns(a);
    lf_list_warnings(a);
    return lf_arena_failed(a->scratch) ? lf_fail_memory(error) : LF_OK;
}

lf_status lf_analyse_kernel(const lf_prepared *kernel, const lf_list *arguments, lf_dim3 work, lf_dim3 block,
                            const lf_code_analysis **analysis, int64_t *steps, lf_error *error)
{
    lf_analyser a = {
        .kernel = kernel, .flow = &kernel->flow, .work = work, .result = lf_arena_new_root(sizeof *a.result)};
    if (!a.result)
        return lf_fail_memory(error);
    const bool runs = lf_shape_volume(block) >= 1 && lf_shape_volume(block) <= LF_MAX_THREADS;
    a.arena = lf_arena_of(a.result);
    a.scratch = lf_arena_new();
    *steps = 0;
    const lf_status status =
        a.scratch ? analyse(&a, arguments, runs ? block : lf_usual_block(kernel), steps, error) : lf_fail_memory(error);
    lf_arena_free(a.scratch);
    LF_TRY(lf_arena_finish(a.result, status, error));
    *analysis = a.result;
    return LF_OK;
}

static lf_status check_shape(const char *what, lf_dim3 *shape, int64_t most, lf_error *error)
{
    if (!lf_known(lf_volume(*shape))) {
        *shape = (lf_dim3)LF_DIM3_UNKNOWN;
        return LF_OK;
    }
    return lf_check_range(what, lf_volume(*shape), 1, most, error);
}

lf_status lf_ptx_analyse(const lf_ptx *ptx, size_t kernel, const lf_code_options *given,
                         const lf_code_analysis **analysis, lf_error *error)
{
    if (!ptx || !analysis || kernel >= ptx->kernels.count)
        return lf_fail(error, LF_ERROR_ARGUMENT,
                       "lf_ptx_analyse needs one of a module's kernels, and a place for the result");
    lf_code_options options = LF_CODE_OPTIONS_INIT;
    LF_TRY(lf_adopt_struct(&options, given, "lf_code_options", error));
    LF_TRY(check_shape("the work", &options.work, INT64_C(1) << 60, error));
    LF_TRY(check_shape("the block", &options.block, INT64_MAX, error));
    lf_arena *scratch = lf_arena_new();
    if (!scratch)
        return lf_fail_memory(error);
    const lf_prepared *prepared;
    int64_t steps;
    lf_status status = lf_prepare_kernel(scratch, ptx, kernel, &options, &prepared, error);
    if (status == LF_OK) {
        const bool fixed = lf_known(prepared->flow.program.kernel->required_block.x);
        status = lf_analyse_kernel(prepared, &prepared->arguments, options.work,
                                   fixed ? lf_usual_block(prepared) : options.block, analysis, &steps, error);
    }
    lf_arena_free(scratch);
    return status;
}
