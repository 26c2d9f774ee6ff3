/* A library's decision, with our judgement of it and our own choice beside it. */
#include <math.h>
#include <strings.h>

#include "advisor/advice/marks.h"
#include "advisor/audit/checks.h"
#include "model/heuristics/rule.h"
#include "model/occupancy.h"
#include "support/growable.h"

lf_status lf_heuristic_find(const char *name, const lf_heuristic **heuristic, lf_error *error)
{
    lf_spelling spelling = {.typed = name};
    for (size_t i = 0; (*heuristic = lf_heuristic_at(i)); i++) {
        if (strcasecmp((*heuristic)->name, name) == 0)
            return LF_OK;
        lf_spelling_offer(&spelling, (*heuristic)->name);
    }
    if (spelling.best)
        return lf_fail(error, LF_ERROR_NOT_FOUND, "unknown rule '%s'; did you mean %s?", name, spelling.best);
    return lf_fail(error, LF_ERROR_NOT_FOUND, "unknown rule '%s'; `launchfit heuristic` lists them", name);
}

static lf_status judge(const lf_rule_run *run, lf_decision *decision)
{
    lf_arena *arena = run->arena;
    const lf_device *device = run->device;
    lf_occupancy *occupancy = lf_arena_alloc(arena, 1, sizeof *occupancy);
    if (!occupancy)
        return lf_fail_memory(run->error);
    lf_judge_launch(arena, device, &run->kernel, &run->launch, occupancy);

    const lf_audited_launch audited = {
        .name = run->heuristic->name,
        .device = device,
        .kernel = &run->kernel,
        .launch = &run->launch,
        .occupancy = occupancy,
        .work = run->work,
        .calls = 1,
        .total_ns = LF_UNKNOWN,
        .grid_variable = run->grid_variable,
        .total_items = (double)lf_or(run->work.items, 0),
    };
    lf_list findings = {0};
    lf_check_launch(arena, &audited, &findings);
    lf_rank_findings(&findings);
    *decision = (lf_decision){
        .length = run->length,
        .launch = lf_arena_copy(arena, &run->launch, sizeof run->launch),
        .steps = LF_ITEMS(lf_step, run->steps),
        .step_count = run->steps.count,
        .occupancy = occupancy,
        .findings = LF_ITEMS(lf_finding, findings),
        .finding_count = findings.count,
    };
    return LF_OK;
}

static lf_status decide(lf_arena *arena, const lf_heuristic *heuristic, const lf_device *device,
                        const lf_heuristic_request *request, lf_rule_run *run, lf_decision *decision, lf_error *error)
{
    if (!heuristic || !device)
        return lf_fail(error, LF_ERROR_ARGUMENT, "a rule and a device are both needed");
    LF_TRY(lf_spell_error(lf_rule_decide(arena, heuristic, device, request, true, run, error), error));
    for (size_t i = 0; i < run->steps.count; i++) {
        lf_step *step = run->steps.items[i];
        step->text = lf_spell_marks(arena, step->text);
    }
    return judge(run, decision);
}

lf_status lf_heuristic_run(const lf_heuristic *heuristic, const lf_device *device, const lf_heuristic_request *request,
                           const lf_decision **decision, lf_error *error)
{
    lf_rule_run run;
    lf_decision *result = lf_arena_new_root(sizeof *result);
    if (!result)
        return lf_fail_memory(error);
    const lf_status status = decide(lf_arena_of(result), heuristic, device, request, &run, result, error);
    LF_TRY(lf_arena_finish(result, status, error));
    *decision = result;
    return LF_OK;
}

/* A streaming kernel with the library's resources, whose item is all that a thread takes at once. */
typedef struct stand_in {
    lf_kernel kernel;
    lf_traits traits;
    lf_access load, store;
    int64_t items;
} stand_in;

static void sketch_kernel(const lf_rule_run *run, stand_in *s)
{
    const lf_kernel_sketch *sketch = &run->sketch;
    const int64_t width = lf_min(sketch->element_bytes * sketch->per_thread, 4096);
    const double loads = sketch->job == LF_JOB_MAP ? 2 : sketch->job == LF_JOB_REDUCE ? 1 : 0;
    const double stores = sketch->job == LF_JOB_REDUCE ? 0 : 1;
    const int64_t row = lf_or(run->work.row_length, 0);
    *s = (stand_in){run->kernel,
                    LF_TRAITS_INIT,
                    {loads, width, 1, row, 0},
                    {stores, width, 1, row, 0},
                    lf_ceil_div(run->work.items, sketch->per_thread)};
    s->kernel.traits = &s->traits;
    s->traits.loads = &s->load;
    s->traits.stores = &s->store;
    s->traits.load_count = s->traits.store_count = 1;
    s->traits.bytes_moved = (loads + stores) * (double)sketch->element_bytes * (double)run->work.items;
    s->traits.flops = (double)run->work.items;
    s->traits.syncs = sketch->job == LF_JOB_REDUCE ? 2 : 0;
    s->traits.grid_stride = run->work.grid_stride;
}

static lf_status compare_with_advice(const lf_rule_run *run, lf_comparison *comparison)
{
    stand_in s;
    sketch_kernel(run, &s);
    lf_problem problem = LF_PROBLEM_INIT;
    problem.work = lf_shape_1d(s.items);
    problem.dynamic_smem = run->launch.dynamic_smem;
    lf_choice advice = LF_CHOICE_INIT;
    LF_TRY(lf_choose_launch(run->device, &s.kernel, &problem, &advice, run->error));

    /* The libraries' kernels number their threads in a line. One that takes a row has no work for those beyond it. */
    lf_launch launch = run->launch;
    launch.block = lf_shape_1d(lf_volume(launch.block));
    const int64_t row = run->work.row_length;
    const lf_dim3 work = row > 0 ? (lf_dim3){row, lf_ceil_div(s.items, row), 1} : problem.work;
    lf_duration duration = LF_DURATION_INIT;
    LF_TRY(lf_predict(run->device, &s.kernel, &launch, work, &duration, run->error));
    comparison->predicted_us = duration.us;
    comparison->advice = lf_arena_copy(run->arena, &advice, sizeof advice);
    comparison->slowdown = duration.launchable && advice.found ? duration.us / advice.predicted_us : LF_UNKNOWN;
    return LF_OK;
}

static double badness(const lf_comparison *comparison)
{
    return comparison->predicted_us < 0 ? INFINITY : comparison->slowdown;
}

static lf_status compare_lengths(const lf_device *device, const lf_heuristic_request *given, const int64_t *lengths,
                                 size_t length_count, lf_heuristic_survey *compared, lf_error *error)
{
    lf_arena *arena = lf_arena_of(compared);
    lf_heuristic_request request = LF_HEURISTIC_REQUEST_INIT;
    LF_TRY(lf_adopt_struct(&request, given, "lf_heuristic_request", error));
    lf_list comparisons = {0};
    double log_sum = 0, known = 0;
    for (size_t i = 0; i < length_count; i++) {
        lf_rule_run run;
        int64_t sm_count;
        lf_decision *decision = lf_arena_alloc(arena, 1, sizeof *decision);
        lf_comparison *comparison =
            lf_list_add(arena, &comparisons, &(lf_comparison){.decision = decision}, sizeof *comparison);
        if (!decision || !comparison)
            return lf_fail_memory(error);
        LF_TRY(lf_check_range("a length to compare at", request.length = lengths[i], 1, LF_MAX_LENGTH, error));
        LF_TRY(decide(arena, compared->heuristic, device, &request, &run, decision, error));
        LF_TRY(lf_spell_error(lf_rule_sm_count(&run, &sm_count), error));
        LF_TRY(compare_with_advice(&run, comparison));
        if (!compared->worst || badness(comparison) > badness(compared->worst))
            compared->worst = comparison;
        if (comparison->slowdown > 0) {
            log_sum += log(comparison->slowdown);
            known++;
        }
    }
    compared->comparisons = LF_ITEMS(lf_comparison, comparisons);
    compared->comparison_count = comparisons.count;
    compared->mean_slowdown = known > 0 ? exp(log_sum / known) : LF_UNKNOWN;
    return LF_OK;
}

lf_status lf_heuristic_compare(const lf_heuristic *heuristic, const lf_device *device,
                               const lf_heuristic_request *request, const int64_t *lengths, size_t length_count,
                               const lf_heuristic_survey **compared, lf_error *error)
{
    if (!lengths || length_count == 0)
        return lf_fail(error, LF_ERROR_ARGUMENT, "a comparison needs at least one length");
    if (!lf_known(device->sm_count))
        return lf_fail(
            error, LF_ERROR_ARGUMENT,
            "comparing with our advice needs an SM count, and %s has none: name a product, or add --sm-count",
            device->name);
    lf_heuristic_survey *result = lf_arena_new_root(sizeof *result);
    if (!result)
        return lf_fail_memory(error);
    result->heuristic = heuristic;
    LF_TRY(lf_arena_finish(result, compare_lengths(device, request, lengths, length_count, result, error), error));
    *compared = result;
    return LF_OK;
}
