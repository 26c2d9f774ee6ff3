/* Checks the options of an analysis, and puts its result together. */
#include "analysis/traits/counts.h"
#include "support/error.h"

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

static lf_status analyse(lf_analyser *a, const lf_list *given, lf_dim3 block, lf_error *error)
{
    lf_take_sample(a, given, block);
    if (!a->run || lf_arena_failed(a->scratch))
        return lf_fail_memory(error);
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
    const lf_status status =
        a.scratch ? analyse(&a, arguments, runs ? block : lf_usual_block(kernel), error) : lf_fail_memory(error);
    *steps = a.steps;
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
    if (kernel >= ptx->kernels.count)
        return lf_fail(error, LF_ERROR_NOT_FOUND, "%s has no kernel %zu", ptx->name, kernel);
    lf_code_options options = given ? *given : (lf_code_options)LF_CODE_OPTIONS_INIT;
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
