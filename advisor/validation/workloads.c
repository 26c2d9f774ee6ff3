/* Judging the sweeps: results, predicted against measured time, and how fast each chooser's pick was. */
#include "probes/workloads.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "advisor/validation/judge.h"
#include "probes/bench.h"
#include "support/error.h"
#include "support/format.h"
#include "support/statistics.h"

static const double largest_factor = 2, least_speed = 0.8;

typedef struct workload_tally {
    lf_judge *judge;
    lf_table_row *rows;
    lf_list sweeps;
    double *factors; /* by which each prediction is off, so never below 1 */
    size_t factor_count;
    int64_t shapes, correct, substitutes;
    const char *first_wrong;
} workload_tally;

static lf_status predict(const lf_device *device, const lf_workload_traits *described, const lf_launch *launch,
                         double *us, lf_error *error)
{
    lf_duration duration = LF_DURATION_INIT;
    if (device)
        LF_TRY(lf_predict(device, &described->kernel, launch, described->work, &duration, error));
    *us = duration.us;
    return LF_OK;
}

static void add_row(const workload_tally *t, const char *group, const lf_workload_traits *described,
                    const lf_timed_shape *shape)
{
    const lf_device *model = t->judge->model;
    lf_table_row row = LF_TABLE_ROW_INIT;
    row.group = t->judge->record->gpu.simulated ? lf_judge_text(t->judge, "simulated %s", group) : group;
    row.device = model->name;
    row.arch = model->arch;
    row.sm_count = model->sm_count;
    row.kernel = &described->kernel;
    row.launch = shape->launch;
    row.work = described->work;
    row.duration_us = shape->timing->median_us;
    t->rows[t->judge->result->row_count++] = row;
}

static lf_status add_shape(workload_tally *t, const lf_probe_workload *workload, const lf_trial *trial, lf_list *shapes)
{
    lf_judge *judge = t->judge;
    lf_timed_shape shape = {
        .launch = &trial->launch, .timing = lf_trial_timing(judge, trial), .correct = trial->correct == 1};
    lf_workload_traits *described = lf_arena_alloc(judge->arena, 1, sizeof *described);
    if (!shape.timing || !described)
        return LF_OK;
    const char *group = lf_judge_text(judge, "%s %s", workload->name, lf_format_shape(judge->arena, trial->work));
    lf_workload_describe(workload, &trial->kernel, trial->work, &trial->launch, described);
    LF_TRY(predict(judge->model, described, shape.launch, &shape.predicted_us, judge->error));
    LF_TRY(predict(judge->result->calibrated, described, shape.launch, &shape.calibrated_us, judge->error));
    lf_list_add(judge->arena, shapes, &shape, sizeof shape);

    t->shapes++;
    if (!shape.correct) {
        if (!t->first_wrong)
            t->first_wrong =
                lf_judge_text(judge, "first in %s, at %s", group, lf_check_start(judge, trial, NULL).setup);
        return LF_OK;
    }
    t->correct++;
    const double ratio =
        (judge->result->calibrated ? shape.calibrated_us : shape.predicted_us) / shape.timing->median_us;
    if (ratio > 0)
        t->factors[t->factor_count++] = fmax(ratio, 1 / ratio);
    add_row(t, group, described, &shape);
    return LF_OK;
}

static void compare_shapes(lf_workload_sweep *sweep, const lf_list *shapes, const lf_launch *picks)
{
    for (size_t i = 0; i < shapes->count; i++) {
        const lf_timed_shape *shape = shapes->items[i];
        if (shape->correct && (!sweep->best || shape->timing->median_us < sweep->best->timing->median_us))
            sweep->best = shape;
        for (size_t c = 0; c < LF_CHOOSER_COUNT; c++)
            if (shape->correct && lf_same_launch(shape->launch, &picks[c]))
                sweep->picks[c] = shape;
    }
    for (size_t i = 0; i < shapes->count; i++) {
        lf_timed_shape *shape = shapes->items[i];
        shape->speed =
            shape->correct && sweep->best ? sweep->best->timing->median_us / shape->timing->median_us : LF_UNKNOWN;
    }
}

/* Of the shapes that were timed, the one that the model expects to be fastest. */
static const lf_timed_shape *best_predicted(const lf_workload_sweep *sweep)
{
    const lf_timed_shape *best = NULL;
    for (size_t i = 0; i < sweep->shape_count; i++) {
        const lf_timed_shape *shape = sweep->shapes[i];
        if (shape->correct && shape->predicted_us > 0 && (!best || shape->predicted_us < best->predicted_us))
            best = shape;
    }
    return best;
}

static lf_status add_sweep(workload_tally *t, size_t first, size_t end)
{
    lf_judge *judge = t->judge;
    const lf_trial *sample = LF_TRIAL(judge, first);
    const lf_probe_workload *workload = lf_probe_workload_named(sample->name);
    if (!workload || lf_shape_volume(sample->work) <= 0) {
        lf_list_printf(judge->arena, &judge->notes,
                       "The record's workload '%s' is unknown or has no size, and is left out.", sample->name);
        return LF_OK;
    }
    lf_list shapes = {0};
    lf_launch picks[LF_CHOOSER_COUNT];
    for (size_t i = first; i < end; i++)
        LF_TRY(add_shape(t, workload, LF_TRIAL(judge, i), &shapes));
    LF_TRY(lf_pick_launches(judge->arena, judge->model, sample, picks, judge->error));

    lf_workload_sweep sweep = {workload->name, sample->work, LF_ITEMS(lf_timed_shape, shapes), shapes.count, NULL, {0}};
    compare_shapes(&sweep, &shapes, picks);
    if (!sweep.picks[LF_CHOOSER_LAUNCHFIT]) {
        sweep.picks[LF_CHOOSER_LAUNCHFIT] = best_predicted(&sweep);
        t->substitutes += sweep.best && lf_shape_volume(picks[LF_CHOOSER_LAUNCHFIT].block) > 0;
    }
    lf_list_add(judge->arena, &t->sweeps, &sweep, sizeof sweep);
    return LF_OK;
}

static double mean_speed(const lf_list *sweeps, size_t chooser)
{
    double logarithms = 0, count = 0;
    for (size_t i = 0; i < sweeps->count; i++) {
        const lf_timed_shape *pick = LF_ITEMS(lf_workload_sweep, *sweeps)[i]->picks[chooser];
        if (pick) {
            logarithms += log(pick->speed);
            count++;
        }
    }
    return count > 0 ? exp(logarithms / count) : LF_UNKNOWN;
}

static void add_checks(const workload_tally *t)
{
    lf_judge *judge = t->judge;
    lf_check check = lf_check_start(judge, NULL, "launches");
    check.subject = "right results";
    check.model = (double)t->shapes;
    check.hardware = (double)t->correct;
    check.verdict = t->correct == t->shapes ? LF_VERDICT_AGREES : LF_VERDICT_DISAGREES;
    check.remark = t->first_wrong;
    lf_check_add(judge, &check);
    if (t->factor_count == 0)
        return;

    check = lf_check_start(judge, NULL, "factor");
    check.subject = "median error of predicted time";
    check.hardware = round(100 * lf_median(t->factors, t->factor_count)) / 100;
    /* Most of these launches are short, so a host's own launch cost can put nominal figures far out. */
    check.verdict = check.hardware <= largest_factor ? LF_VERDICT_AGREES
                    : judge->result->calibrated      ? lf_unless_disturbed(judge)
                                                     : LF_VERDICT_INCONCLUSIVE;
    check.remark = judge->result->calibrated ? "with this run's calibration" : "without calibration";
    lf_check_add(judge, &check);

    check = lf_check_start(judge, NULL, "of the best");
    check.subject = "speed of our picks";
    check.hardware = judge->result->speeds[LF_CHOOSER_LAUNCHFIT];
    check.api = judge->result->speeds[LF_CHOOSER_OCCUPANCY_API];
    check.verdict = check.hardware >= least_speed ? LF_VERDICT_AGREES : lf_unless_disturbed(judge);
    lf_check_add(judge, &check);
}

static bool same_sweep(const lf_trial *a, const lf_trial *b)
{
    return strcmp(a->name, b->name) == 0 && lf_shape_equal(a->work, b->work);
}

static int compare_sweeps(const void *a, const void *b)
{
    const lf_workload_sweep *left = a, *right = b;
    const lf_probe_workload *first = lf_probe_workload_named(left->name),
                            *second = lf_probe_workload_named(right->name);
    const int64_t difference =
        first != second ? first - second : lf_shape_volume(left->work) - lf_shape_volume(right->work);
    return (difference > 0) - (difference < 0);
}

lf_status lf_judge_workloads(lf_judge *judge)
{
    const size_t count = judge->trials->count;
    workload_tally t = {.judge = judge, .factors = lf_arena_alloc(judge->arena, count + 1, sizeof(double))};
    judge->result->rows = t.rows = lf_arena_alloc(judge->arena, count + 1, sizeof *t.rows);
    if (!t.rows || !t.factors)
        return lf_fail_memory(judge->error);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && same_sweep(LF_TRIAL(judge, first), LF_TRIAL(judge, end)))
            end++;
        LF_TRY(add_sweep(&t, first, end));
    }
    lf_list_sort(&t.sweeps, compare_sweeps);
    judge->result->sweeps = LF_ITEMS(lf_workload_sweep, t.sweeps);
    judge->result->sweep_count = t.sweeps.count;
    for (size_t c = 0; c < LF_CHOOSER_COUNT; c++)
        judge->result->speeds[c] = mean_speed(&t.sweeps, c);
    if (t.shapes > 0)
        add_checks(&t);
    if (t.substitutes > 0)
        lf_list_printf(judge->arena, &judge->notes,
                       "In %" PRId64 " sweep%s today's pick was not timed, so the timed shape that the model ranks "
                       "first stands in for it.",
                       t.substitutes, lf_plural(t.substitutes));
    return LF_OK;
}
