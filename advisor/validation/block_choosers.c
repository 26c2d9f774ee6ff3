/* The ways of choosing a launch that are raced against each other, and the run that measures their picks. */
#include <inttypes.h>

#include "advisor/validation/judge.h"
#include "launchfit/advice.h"
#include "launchfit/heuristic.h"
#include "probes/run.h"
#include "probes/workloads.h"
#include "support/error.h"
#include "support/growable.h"

enum {
    USUAL_BLOCK = 256,
    USUAL_WIDTH = 32
};

/* The advisor cannot be told that the grid is one block for each row, so there the sweep's predictions decide. */
static lf_status ask_advisor(const lf_device *device, const lf_probe_workload *workload, const lf_trial *sample,
                             lf_launch *pick, lf_error *error)
{
    if (workload->mapping == LF_BLOCK_PER_ROW)
        return LF_OK;
    lf_launch typical = lf_workload_launch(workload, sample->work, USUAL_BLOCK, USUAL_WIDTH);
    const lf_fit fit = lf_fit_kernel(device, &sample->kernel);
    typical.grid.x = lf_min(typical.grid.x, lf_fit_capacity(&fit, &typical));
    lf_workload_traits described;
    lf_workload_describe(workload, &sample->kernel, sample->work, &typical, &described);

    lf_problem problem = LF_PROBLEM_INIT;
    problem.work = described.work;
    problem.dynamic_smem_per_thread = typical.dynamic_smem / USUAL_BLOCK;
    lf_choice choice = LF_CHOICE_INIT;
    LF_TRY(lf_choose_launch(device, &described.kernel, &problem, &choice, error));
    if (choice.found) {
        pick->grid = choice.grid;
        pick->block = choice.block;
        pick->dynamic_smem = lf_or(choice.dynamic_smem, 0);
    }
    return LF_OK;
}

static lf_status ask_nd4j(lf_arena *arena, const lf_device *device, const lf_probe_workload *workload, lf_dim3 work,
                          lf_launch *pick, lf_error *error)
{
    if (!workload->nd4j_rule || device->vendor != LF_VENDOR_NVIDIA)
        return LF_OK;
    const lf_setting reduce_rows[] = {{"tad-length", lf_arena_printf(arena, "%" PRId64, work.x)},
                                      {"scratch-per-thread", "1"}};
    const lf_heuristic_request request = {sizeof request, lf_shape_volume(work), NULL, reduce_rows,
                                          workload->mapping == LF_BLOCK_PER_ROW ? LF_COUNT(reduce_rows) : 0};
    const lf_heuristic *rule;
    const lf_decision *decision;
    LF_TRY(lf_heuristic_find(workload->nd4j_rule, &rule, error));
    LF_TRY(lf_heuristic_run(rule, device, &request, &decision, error));
    /* Its shared memory is for its own kernels' bookkeeping, so only the shape is taken. */
    *pick = lf_workload_launch(workload, work, decision->launch->block.x, USUAL_WIDTH);
    pick->grid = decision->launch->grid;
    lf_free(decision);
    return LF_OK;
}

lf_status lf_pick_launches(lf_arena *arena, const lf_device *device, const lf_trial *sample,
                           lf_launch picks[LF_CHOOSER_COUNT], lf_error *error)
{
    const lf_probe_workload *workload = lf_probe_workload_named(sample->name);
    for (size_t i = 0; i < LF_CHOOSER_COUNT; i++)
        picks[i] = (lf_launch)LF_LAUNCH_INIT;
    picks[LF_CHOOSER_ALWAYS_256] = lf_workload_launch(workload, sample->work, USUAL_BLOCK, USUAL_WIDTH);
    if (sample->api_block > 0) {
        lf_launch *pick = &picks[LF_CHOOSER_OCCUPANCY_API];
        *pick = lf_workload_launch(workload, sample->work, sample->api_block, USUAL_WIDTH);
        if (workload->mapping == LF_GRID_STRIDE && sample->api_grid > 0)
            pick->grid.x = lf_min(pick->grid.x, sample->api_grid);
    }
    LF_TRY(ask_advisor(device, workload, sample, &picks[LF_CHOOSER_LAUNCHFIT], error));
    return ask_nd4j(arena, device, workload, sample->work, &picks[LF_CHOOSER_ND4J], error);
}

static lf_status plan(lf_arena *arena, const lf_device *device, const lf_trial *sample, lf_list *launches,
                      lf_error *error)
{
    lf_launch picks[LF_CHOOSER_COUNT];
    LF_TRY(lf_pick_launches(arena, device, sample, picks, error));
    for (size_t i = 0; i < LF_CHOOSER_COUNT; i++)
        if (lf_shape_volume(picks[i].block) > 0 && lf_shape_volume(picks[i].grid) > 0)
            lf_list_add(arena, launches, &picks[i], sizeof picks[i]);
    return LF_OK;
}

lf_status lf_measure_gpu(const lf_catalog *catalog, const lf_measure_options *options, const lf_record **record,
                         lf_error *error)
{
    lf_measure_options own = LF_MEASURE_OPTIONS_INIT;
    LF_TRY(lf_adopt_struct(&own, options, "lf_measure_options", error));
    return lf_run_probes(catalog, &own, &(lf_workload_planner){plan}, record, error);
}
