#include "advisor/validation/judge.h"

#include <inttypes.h>

#include "probes/live.h"
#include "support/error.h"
#include "support/format.h"
#include "support/statistics.h"

/* A desktop's compositor takes less than this. */
static const double busy_share = 0.05;

static const struct {
    lf_status (*judge)(lf_judge *judge);
    const char *tolerance;
} judges[LF_PROBE_COUNT] = {
    [LF_PROBE_RESIDENCY] = {lf_judge_residency,
                            "The fullest SM must hold exactly the predicted blocks. A carve-out is a preference, so "
                            "more is tolerated there; so is less where ROCm is known to leave slots unused."},
    [LF_PROBE_CLUSTERS] = {lf_judge_clusters,
                           "Resident clusters must lie in the estimated range. As GPCs differ from "
                           "card to card, an eighth or one cluster outside it is tolerated, "
                           "and beyond the portable size any shortfall that the occupancy API confirms."},
    [LF_PROBE_WAVES] = {lf_judge_waves, "A grid must last the predicted number of waves, to a quarter of one. On AMD, "
                                        "whose shader engines can be uneven, a step up to a fifth early is tolerated."},
    [LF_PROBE_CALIBRATION] = {lf_judge_calibration,
                              "Bandwidth must not exceed the stated peak by more than 10%. The rest is only reported."},
    [LF_PROBE_WORKLOADS] = {lf_judge_workloads,
                            "Every result must be right, the median prediction within a factor of 2, and our picks "
                            "at 80% of the best speed or more, as a geometric mean."},
    [LF_PROBE_LIMITS] = {lf_judge_limits, "A launch must run if the model says so, and be refused if not."},
};

const lf_timing *lf_trial_timing(lf_judge *judge, const lf_trial *trial)
{
    lf_samples sorted = trial->samples;
    if (sorted.count == 0)
        return NULL;
    const double median = lf_median(sorted.us, sorted.count), least = sorted.us[0], most = sorted.us[sorted.count - 1];
    return lf_arena_copy(judge->arena, &(lf_timing){median, least, most, (most - least) / median}, sizeof(lf_timing));
}

static const char *describe_setup(lf_judge *judge, const lf_trial *trial)
{
    lf_arena *arena = judge->arena;
    const lf_kernel *kernel = &trial->kernel;
    const lf_launch *launch = &trial->launch;
    const int64_t smem = lf_or(kernel->static_smem, 0) + lf_or(launch->dynamic_smem, 0);
    lf_list parts = {0};
    lf_list_printf(arena, &parts, "%s x %s", lf_format_shape(arena, launch->grid),
                   lf_format_shape(arena, launch->block));
    if (lf_known(kernel->regs))
        lf_list_printf(arena, &parts, "%" PRId64 " %ss", kernel->regs, judge->terms->reg);
    if (smem > 0)
        lf_list_printf(arena, &parts, "%s%s", lf_format_size(arena, smem), kernel->opt_in ? " opted in" : "");
    if (lf_known(kernel->carveout_percent))
        lf_list_printf(arena, &parts, "carve-out %" PRId64 "%%", kernel->carveout_percent);
    if (kernel->barriers > 1)
        lf_list_printf(arena, &parts, "%" PRId64 " barriers", kernel->barriers);
    if (lf_known(kernel->launch_bounds))
        lf_list_printf(arena, &parts, "bound %" PRId64, kernel->launch_bounds);
    if (lf_shape_volume(launch->cluster) > 1)
        lf_list_printf(arena, &parts, "clusters of %s", lf_format_shape(arena, launch->cluster));
    return lf_list_join(arena, &parts, ", ", ", ");
}

lf_check lf_check_start(lf_judge *judge, const lf_trial *trial, const char *unit)
{
    lf_check check = {.unit = unit, .model = LF_UNKNOWN, .api = LF_UNKNOWN, .hardware = LF_UNKNOWN};
    if (trial) {
        check.subject = trial->name;
        check.setup = describe_setup(judge, trial);
        check.kernel = &trial->kernel;
        check.launch = &trial->launch;
        check.timing = lf_trial_timing(judge, trial);
    }
    return check;
}

void lf_check_add(lf_judge *judge, const lf_check *check)
{
    lf_list_add(judge->arena, &judge->checks, check, sizeof *check);
}

lf_verdict lf_unless_disturbed(const lf_judge *judge)
{
    return judge->disturbed ? LF_VERDICT_INCONCLUSIVE : LF_VERDICT_DISAGREES;
}

static lf_verdict worse(lf_verdict a, lf_verdict b)
{
    return a > b ? a : b;
}

static void end_section(lf_judge *judge, lf_validation_section section, lf_list *sections)
{
    section.checks = LF_ITEMS(lf_check, judge->checks);
    section.check_count = judge->checks.count;
    section.verdict = section.problem ? LF_VERDICT_INCONCLUSIVE : LF_VERDICT_NONE;
    for (size_t i = 0; i < section.check_count; i++) {
        section.counts[section.checks[i]->verdict]++;
        section.verdict = worse(section.verdict, section.checks[i]->verdict);
    }
    judge->result->verdict = worse(judge->result->verdict, section.verdict);
    judge->checks = (lf_list){0};
    lf_list_add(judge->arena, sections, &section, sizeof section);
}

static lf_status judge_probe(lf_judge *judge, lf_probe probe, lf_list *sections)
{
    const lf_probe_log *log = &judge->record->probes[probe];
    lf_validation_section section = {.name = lf_probe_name(probe), .tolerance = judges[probe].tolerance};
    judge->trials = &log->trials;
    judge->disturbed = log->lost_share > busy_share;
    judge->result->busy |= judge->disturbed;
    LF_TRY(judges[probe].judge(judge));
    section.problem =
        log->problem && log->stage ? lf_judge_text(judge, "at \"%s\", %s", log->stage, log->problem) : log->problem;
    if (!section.problem && judge->checks.count == 0 && probe != LF_PROBE_CLUSTERS)
        section.problem = "nothing was measured";
    if (log->out_of_time)
        lf_list_printf(judge->arena, &judge->notes, "The %s probe used up its time, and left out its last cases.",
                       section.name);
    end_section(judge, section, sections);
    return LF_OK;
}

static void note_conditions(lf_judge *judge)
{
    const lf_record *record = judge->record;
    double lost = 0;
    for (size_t i = 0; i < LF_PROBE_COUNT; i++)
        if (record->probes[i].lost_share > lost)
            lost = record->probes[i].lost_share;
    if (judge->result->busy)
        lf_list_printf(judge->arena, &judge->notes,
                       "The GPU was busy: other work took up to %.0f%% of its time. Run again when it is idle.",
                       100 * lost);
    /* Our own context and the driver's reserve take up to a gigabyte or so. */
    const int64_t used = record->total_memory - record->free_memory;
    if (lf_known(record->free_memory) && used > INT64_C(2) << 30 && used > record->total_memory / 10)
        lf_list_printf(judge->arena, &judge->notes,
                       "%.1f GiB of the GPU's memory was in use, so another process may have shared the GPU.",
                       (double)used / (1 << 30));
    if (lf_device_note(judge->model))
        lf_list_printf(judge->arena, &judge->notes, "On the device: %s.", lf_device_note(judge->model));
}

static lf_status choose_model(lf_judge *judge, const lf_catalog *catalog, const lf_device *given, lf_list *reported)
{
    const lf_gpu_facts *facts = &judge->record->gpu;
    if (given) {
        LF_TRY(lf_check_model(given, facts, judge->error));
        lf_list_reported(facts, given, judge->arena, reported);
        judge->model = given;
    } else {
        lf_device *device;
        LF_TRY(lf_device_from_facts(catalog, facts, &device, judge->arena, reported, judge->error));
        if (!(judge->model = lf_arena_own(judge->arena, device)))
            return lf_fail_memory(judge->error);
    }
    judge->terms = lf_device_terms(judge->model, NULL);
    return LF_OK;
}

static lf_status judge_record(lf_judge *judge, const lf_catalog *catalog, const lf_device *given)
{
    const lf_record *record = judge->record;
    lf_validation *result = judge->result;
    lf_list reported = {0}, sections = {0};
    LF_TRY(choose_model(judge, catalog, given, &reported));
    *result = (lf_validation){.simulated = record->gpu.simulated, .record = record, .model = judge->model};
    lf_judge_properties(judge, &reported);
    end_section(judge,
                (lf_validation_section){.name = "properties",
                                        .tolerance =
                                            "The driver must report the architecture's limits as the model has them. "
                                            "Clocks, caches and counts of SMs may differ between boards."},
                &sections);
    for (lf_probe probe = 0; probe < LF_PROBE_COUNT; probe++)
        LF_TRY(judge_probe(judge, probe, &sections));
    note_conditions(judge);
    result->passed = result->verdict <= LF_VERDICT_TOLERATED;
    result->sections = LF_ITEMS(lf_validation_section, sections);
    result->section_count = sections.count;
    result->notes = LF_ITEMS(char, judge->notes);
    result->note_count = judge->notes.count;
    return LF_OK;
}

lf_status lf_validate(lf_arena *arena, const lf_catalog *catalog, const lf_record *record, const lf_device *model,
                      const lf_validation **validation, lf_error *error)
{
    lf_judge judge = {
        .arena = arena, .record = record, .result = lf_arena_alloc(arena, 1, sizeof(lf_validation)), .error = error};
    LF_TRY(judge.result ? judge_record(&judge, catalog, model) : lf_fail_memory(error));
    if (lf_arena_failed(arena))
        return lf_fail_memory(error);
    *validation = judge.result;
    return LF_OK;
}
