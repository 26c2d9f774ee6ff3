/* Judging waves, and turning the calibration's timings into a device's figures. */
#include <math.h>
#include <string.h>

#include "advisor/validation/judge.h"
#include "devices/edit.h"
#include "probes/bench.h"
#include "support/error.h"

static const double wave_margin = 0.25;
/* AMD deals work-groups to its shader engines in turn, so the smallest engine sets the size of a wave. */
static const double amd_least_share = 0.8;
static const double peak_margin = 1.1;

/* The first timed trial of that name, with that many blocks unless that is unknown; or NULL. */
static const lf_trial *find_timed(const lf_judge *judge, const char *name, int64_t blocks)
{
    for (size_t i = 0; i < judge->trials->count; i++) {
        const lf_trial *trial = LF_TRIAL(judge, i);
        if (trial->samples.count > 0 && strcmp(trial->name, name) == 0 &&
            (!lf_known(blocks) || lf_shape_volume(trial->launch.grid) == blocks))
            return trial;
    }
    return NULL;
}

static void judge_grid(lf_judge *judge, const lf_trial *trial, lf_check *check)
{
    const lf_fit fit = lf_fit_kernel(judge->model, &trial->kernel);
    const int64_t threads = lf_shape_volume(trial->launch.block);
    const double capacity = threads > 0 ? (double)lf_fit_capacity(&fit, &trial->launch) : 0;
    check->verdict = lf_unless_disturbed(judge);
    if (capacity <= 0) {
        check->remark = "the model has no room for this block";
        return;
    }
    const double blocks = (double)lf_shape_volume(trial->launch.grid);
    const double slots = (double)(lf_fit_sm_count(&fit) * lf_fit_blocks(&fit, threads, trial->launch.dynamic_smem));
    const double least = judge->model->vendor == LF_VENDOR_AMD ? amd_least_share * capacity : capacity;
    check->model = ceil(blocks / capacity);
    if (fabs(check->hardware - check->model) <= wave_margin) {
        check->verdict = LF_VERDICT_AGREES;
    } else if (check->hardware >= ceil(blocks / slots) - wave_margin &&
               check->hardware <= ceil(blocks / least) + wave_margin) {
        check->verdict = LF_VERDICT_TOLERATED;
        check->remark =
            check->hardware > check->model ? "the step came early" : "the driver used more slots than usual";
    }
}

lf_status lf_judge_waves(lf_judge *judge)
{
    const lf_timing *one_wave = NULL;
    const char *series = "";
    for (size_t i = 0; i < judge->trials->count; i++) {
        const lf_trial *trial = LF_TRIAL(judge, i);
        lf_check check = lf_check_start(judge, trial, "waves");
        /* Each series starts with a single block, which gives the time of one wave with its launch. */
        if (strcmp(trial->name, series) != 0) {
            series = trial->name;
            one_wave = lf_shape_volume(trial->launch.grid) == 1 ? check.timing : NULL;
        } else if (one_wave && check.timing && trial->hold_us > 0) {
            const double further = (check.timing->median_us - one_wave->median_us) / (double)trial->hold_us;
            check.hardware = round(100 * fmax(0, 1 + further)) / 100;
            judge_grid(judge, trial, &check);
            lf_check_add(judge, &check);
        }
    }
    return LF_OK;
}

static double three_digits(double value)
{
    const double scale = pow(10, 2 - floor(log10(value)));
    return round(value * scale) / scale;
}

typedef struct calibrator {
    lf_judge *judge;
    lf_device *device;
    const char *source;
    int figures; /* that the device has taken */
} calibrator;

static void take_figure(calibrator *c, const char *key, double value, const char *doubt, lf_check check)
{
    lf_judge *judge = c->judge;
    check.subject = key;
    check.setup = NULL;
    check.model = lf_device_number(judge->model, key);
    if (value > 0 && isfinite(value))
        check.hardware = three_digits(value);
    else
        doubt = "the timings contradict each other";
    if (!doubt && !judge->disturbed) {
        if (lf_device_set(c->device, key, lf_judge_text(judge, "%.15g", check.hardware), c->source,
                          !judge->record->gpu.simulated, NULL) == LF_OK)
            c->figures++;
        else
            doubt = "no GPU has such a figure";
    }
    if (doubt)
        check.remark = lf_judge_text(judge, "not taken: %s", doubt);
    lf_check_add(judge, &check);
}

static double gigabytes_per_second(const lf_trial *trial, const lf_timing *timing)
{
    return (double)lf_shape_volume(trial->work) / timing->median_us / 1000;
}

/* Returns the fastest of the copies, or NULL. */
static const lf_trial *trace_bandwidth(lf_judge *judge)
{
    const lf_fit fit = lf_fit_kernel(judge->model, &(lf_kernel)LF_KERNEL_INIT);
    const lf_trial *fastest = NULL;
    double most = 0;
    lf_list points = {0};
    for (size_t i = 0; i < judge->trials->count; i++) {
        const lf_trial *trial = LF_TRIAL(judge, i);
        const bool on_curve = strcmp(trial->name, "occupancy") == 0;
        const lf_timing *timing = lf_trial_timing(judge, trial);
        if (!timing || lf_shape_volume(trial->work) <= 0 || (!on_curve && strcmp(trial->name, "bandwidth") != 0))
            continue;
        const double gbs = gigabytes_per_second(trial, timing);
        if (gbs > most) {
            most = gbs;
            fastest = trial;
        }
        const int64_t threads =
            lf_saturating_multiply(lf_shape_volume(trial->launch.grid), lf_shape_volume(trial->launch.block));
        const int64_t warps = lf_min(threads / fit.warp_size / lf_fit_sm_count(&fit), fit.warp_slots);
        if (on_curve)
            lf_list_add(judge->arena, &points,
                        &(lf_bandwidth_point){warps, (double)warps / fit.warp_slots, gbs, timing},
                        sizeof(lf_bandwidth_point));
    }
    judge->result->bandwidth = LF_ITEMS(lf_bandwidth_point, points);
    judge->result->bandwidth_count = points.count;
    return fastest;
}

static void take_memory_figures(calibrator *c, double launch_us)
{
    lf_judge *judge = c->judge;
    const lf_performance *nominal = &judge->model->performance;
    const lf_trial *copy = trace_bandwidth(judge), *chase = find_timed(judge, "latency", LF_UNKNOWN);
    if (!copy)
        return;
    const bool cached = lf_shape_volume(copy->work) < 4 * lf_max(nominal->l2_cache, nominal->l3_cache);
    const char *doubt = cached ? "too little memory was free to get past the caches" : NULL;

    lf_check check = lf_check_start(judge, copy, "GB/s");
    const double gbs = check.timing ? gigabytes_per_second(copy, check.timing) : 0;
    if (!cached && nominal->memory_bandwidth_gbs > 0) {
        check.verdict = gbs <= peak_margin * nominal->memory_bandwidth_gbs ? LF_VERDICT_AGREES : LF_VERDICT_DISAGREES;
        check.remark = lf_judge_text(judge, "%.0f%% of the peak of %.0f", 100 * gbs / nominal->memory_bandwidth_gbs,
                                     nominal->memory_bandwidth_gbs);
    }
    take_figure(c, "sustained_bandwidth_gbs", gbs, doubt, check);

    check = lf_check_start(judge, chase, "ns");
    if (check.timing && chase)
        take_figure(c, "dram_latency_ns", 1000 * (check.timing->median_us - launch_us) / (double)chase->work.x, doubt,
                    check);
}

lf_status lf_judge_calibration(lf_judge *judge)
{
    const lf_record *record = judge->record;
    calibrator c = {.judge = judge};
    c.source = lf_judge_text(judge, "launchfit validate on %s%s, %s, %s", record->gpu.simulated ? "a simulated " : "",
                             record->gpu.name, record->gpu.driver, record->date);
    LF_TRY(lf_device_derive(judge->model, NULL, &c.device, judge->error));
    if (!lf_arena_own(judge->arena, c.device))
        return lf_fail_memory(judge->error);

    lf_check check = lf_check_start(judge, find_timed(judge, "launch", 1), "us");
    if (!check.timing)
        return LF_OK;
    const double launch_us = check.timing->median_us;
    take_figure(&c, "launch_us", launch_us, NULL, check);

    const lf_trial *dispatch = find_timed(judge, "dispatch", LF_UNKNOWN);
    check = lf_check_start(judge, dispatch, lf_judge_text(judge, "%ss/ns", judge->terms->block));
    if (check.timing && dispatch)
        take_figure(&c, "dispatch_blocks_per_ns",
                    (double)lf_shape_volume(dispatch->launch.grid) / (1000 * (check.timing->median_us - launch_us)),
                    NULL, check);
    take_memory_figures(&c, launch_us);
    judge->result->calibrated = c.figures > 0 ? c.device : NULL;
    return LF_OK;
}
