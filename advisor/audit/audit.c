/* An audit: read each file, settle its device, replay what can be replayed, and check every launch. */
#include "advisor/audit/audit.h"

#include "advisor/audit/better.h"
#include "advisor/audit/checks.h"
#include "advisor/audit/files.h"
#include "advisor/audit/gpus.h"
#include "advisor/audit/logged.h"
#include "advisor/audit/recorded.h"
#include "advisor/audit/selection.h"
#include "advisor/audit/siblings.h"
#include "advisor/audit/time_findings.h"
#include "model/device.h"
#include "readers/profiles/amd_registers.h"
#include "readers/profiles/logged_run.h"
#include "support/error.h"
#include "support/growable.h"

enum {
    MOST_REGISTERS = 512,     /* of a thread on any GPU */
    BYTES_PER_GROUP = 8 << 10 /* for its occupancy and findings */
};

/* A kernel, with what orders it among the others. */
typedef struct ranked_kernel {
    lf_audit_kernel kernel;
    double cost;
    size_t position;
} ranked_kernel;

/* The findings of kernels that only one of a file's runs has. */
typedef struct run_findings {
    int64_t total_ns;
    lf_list findings;
} run_findings;

typedef struct auditor {
    lf_arena *arena;
    const lf_catalog *catalog;
    lf_buffers buffers;
    lf_audit_options options;
    lf_error *error;
    lf_device *target;
    int64_t launch_count, total_ns;
    size_t kernels_filtered_out, findings_filtered_out;
    lf_list inputs, kernels, findings;
    lf_replay_tally replay;
    lf_map build_indexes;
} auditor;

static void list_kernel(auditor *a, const lf_profile_group *group, lf_audit_kernel kernel)
{
    if (!lf_kernel_wanted(&a->options, kernel.name, kernel.library)) {
        a->kernels_filtered_out++;
        return;
    }
    const lf_audited_launch costs = {
        .calls = kernel.calls, .total_ns = kernel.total_ns, .total_items = group->total_items};
    kernel.input = a->inputs.count;
    const ranked_kernel ranked = {kernel, lf_cost_of_calls(&costs), a->kernels.count};
    lf_list_add(a->arena, &a->kernels, &ranked, sizeof ranked);
}

/* Where a group's findings go: with those that are weighed against the same time. */
static lf_list *findings_for(auditor *a, const lf_profile_group *group, lf_list *runs, lf_map *by_run, lf_list *of_file)
{
    const uintptr_t key = (uintptr_t)group->run_ns;
    run_findings *run = lf_map_get(by_run, &key, sizeof key);
    if (!run && group->run_ns && *group->run_ns > 0) {
        run = lf_list_add(a->arena, runs, &(run_findings){.total_ns = *group->run_ns}, sizeof *run);
        lf_map_put(a->arena, by_run, &key, sizeof key, run);
    }
    return run ? &run->findings : of_file;
}

static void check_groups(auditor *a, lf_profile *profile, lf_audit_input *input, lf_file_replay *replay, lf_list *runs)
{
    if (input->device_count == 0)
        lf_correct_amd_registers(profile, LF_UNKNOWN, NULL);
    for (size_t i = 0; i < input->device_count; i++)
        lf_correct_amd_registers(profile, (int64_t)i, input->devices[i]);
    input->total_ns = LF_UNKNOWN;
    lf_recording recording = {
        .profile = profile,
        .input = input,
        .target = a->target,
        .builds = a->options.kernels,
        .regs = a->options.regs,
        .replay = replay,
        .build_indexes = &a->build_indexes,
    };
    lf_map by_run = {0}, siblings = {0};
    input->launch_call_ns = lf_typical_launch_call(&recording);
    for (size_t i = 0; i < profile->groups.count && !lf_arena_failed(a->arena); i++) {
        lf_audit_kernel kernel = {0};
        lf_profile_group *group = profile->groups.items[i];
        lf_list *findings =
            profile->runs > 1 ? findings_for(a, group, runs, &by_run, &replay->findings) : &replay->findings;
        size_t added = findings->count;
        lf_check_group(&recording, group, &kernel, findings);
        for (; added < findings->count; added++) {
            lf_finding *finding = findings->items[added];
            finding->device = kernel.device;
            finding->caller = group->caller;
        }
        input->total_ns = lf_add_known(input->total_ns, kernel.total_ns);
        if (input->device_count == 1)
            lf_note_sibling(a->arena, &siblings, &kernel);
        list_kernel(a, group, kernel);
    }
    lf_drop_refuted_tails(&siblings, &replay->findings);
    lf_note_recording(&recording);
}

/* Findings are weighed against the whole file or run before any filter, so that a filter changes no severity. */
static void list_findings(auditor *a, int64_t total_ns, lf_list *findings)
{
    lf_temper_findings(a->arena, findings, total_ns);
    for (size_t i = 0; i < findings->count; i++) {
        lf_finding *finding = findings->items[i];
        finding->input = a->inputs.count;
        if (lf_finding_wanted(&a->options, finding) && lf_kernel_wanted(&a->options, finding->kernel, finding->library))
            lf_list_push(a->arena, &a->findings, finding);
        else
            a->findings_filtered_out++;
    }
}

static lf_status audit_file(auditor *a, lf_profile_file *file, const lf_device *given)
{
    lf_profile *profile = &file->profile;
    lf_file_replay replay = lf_start_replay(profile, &a->replay);
    lf_audit_input input = {.path = file->path};
    if (profile->log)
        lf_replay_log(profile, &replay, a->catalog);
    LF_TRY(lf_settle_gpus(a->catalog, given, profile, &input, a->error));
    if (profile->log)
        profile->log->review(profile->log, &replay, input.device);
    lf_list runs = {0};
    check_groups(a, profile, &input, &replay, &runs);
    const int64_t kernel_ns =
        lf_known(input.total_ns) ? lf_saturating_add(input.total_ns, profile->unlisted_ns) : LF_UNKNOWN;
    list_findings(a, lf_check_time_use(profile, &input, kernel_ns, &replay.findings), &replay.findings);
    for (size_t i = 0; i < runs.count; i++) {
        run_findings *run = runs.items[i];
        list_findings(a, run->total_ns, &run->findings);
    }

    input.format = profile->format;
    input.launch_count = profile->launch_count;
    input.skipped_rows = profile->skipped_rows;
    input.cut_off = profile->cut_off;
    input.inferences = LF_ITEMS(lf_inference, replay.inferences);
    input.inference_count = replay.inferences.count;
    input.notes = LF_ITEMS(char, profile->notes);
    input.note_count = profile->notes.count;
    input.unread = LF_ITEMS(char, profile->unread);
    input.unread_count = profile->unread.count;
    input.unread_columns = LF_ITEMS(char, profile->unread_columns);
    input.unread_column_count = profile->unread_columns.count;
    input.unlisted_ns = profile->unlisted_ns;
    input.rank = profile->rank;
    const lf_audited_file audited = {input, profile->logged_run, profile->time};
    lf_list_add(a->arena, &a->inputs, &audited, sizeof audited);
    a->launch_count = lf_saturating_add(a->launch_count, profile->launch_count);
    a->total_ns = lf_add_known(a->total_ns, input.total_ns);
    return LF_OK;
}

static lf_status audit_run(auditor *a, const char *path, const lf_logged_run *run, const lf_device *given, bool saved)
{
    lf_profile_file *file = lf_arena_copy(a->arena, &(lf_profile_file){.path = path}, sizeof *file);
    if (!file)
        return lf_fail_memory(a->error);
    LF_TRY(lf_profile_of_run(a->arena, path, run, &file->profile, a->error));
    if (saved)
        lf_describe_run(&file->profile);
    return audit_file(a, file, given);
}

/* The given device chooses among the runs, and an architecture says less than they do. */
static lf_status audit_saved_runs(auditor *a, const lf_profile_file *file)
{
    const lf_device *given = a->options.device;
    lf_list runs = {0};
    LF_TRY(lf_choose_runs(&file->profile, given, &runs, a->error));
    for (size_t i = 0; i < runs.count; i++) {
        const lf_logged_run *run = runs.items[i];
        lf_arena_extend_ration(a->arena, run->launches.count * BYTES_PER_GROUP);
        LF_TRY(audit_run(a, file->path, run, given && lf_known(given->sm_count) ? given : NULL, true));
    }
    return LF_OK;
}

static int by_cost(const void *first, const void *second)
{
    const ranked_kernel *a = first, *b = second;
    if (a->cost != b->cost)
        return a->cost > b->cost ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

static void conclude(auditor *a, const lf_profile_files *read, lf_audit *result)
{
    lf_list_sort(&a->kernels, by_cost);
    lf_rank_findings(&a->findings);
    const lf_replay replay = {a->replay.checked,          a->replay.matched,
                              a->replay.fields_checked,   LF_ITEMS(lf_mismatch, a->replay.mismatches),
                              a->replay.mismatches.count, a->replay.without_inputs};
    *result = (lf_audit){
        .launch_count = a->launch_count,
        .inputs = LF_ITEMS(lf_audit_input, a->inputs),
        .input_count = a->inputs.count,
        .paths = LF_ITEMS(char, read->paths),
        .path_count = read->paths.count,
        .notes = LF_ITEMS(char, read->notes),
        .note_count = read->notes.count,
        .kernels = LF_ITEMS(lf_audit_kernel, a->kernels),
        .kernel_count = a->kernels.count,
        .findings = LF_ITEMS(lf_finding, a->findings),
        .finding_count = a->findings.count,
        .replay = lf_arena_copy(a->arena, &replay, sizeof replay),
        .target = a->target,
        .total_ns = a->total_ns,
        .kernels_filtered_out = a->kernels_filtered_out,
        .findings_filtered_out = a->findings_filtered_out,
        .unread_paths = LF_ITEMS(char, read->unread),
        .unread_path_count = read->unread.count,
    };
}

static lf_status audit_files(auditor *a, const char *const *paths, size_t path_count, lf_audit *result)
{
    LF_TRY(lf_check_filters(a->arena, &a->options, a->error));
    if (a->options.target)
        LF_TRY(lf_keep_device(a->arena, a->options.target, &a->target, a->error));
    lf_profile_files read = {.arena = a->arena, .options = &a->options, .buffers = a->buffers, .error = a->error};
    LF_TRY(lf_read_profile_files(&read, paths, path_count));
    for (size_t i = 0; i < read.files.count; i++) {
        lf_profile_file *file = read.files.items[i];
        lf_arena_start_ration(a->arena);
        lf_arena_extend_ration(a->arena, file->profile.groups.count * BYTES_PER_GROUP);
        const lf_status status =
            file->profile.launch_log ? audit_saved_runs(a, file) : audit_file(a, file, a->options.device);
        LF_TRY(lf_arena_end_ration(a->arena, status, file->path, a->error));
    }
    conclude(a, &read, result);
    return LF_OK;
}

lf_status lf_audit_inputs(const lf_catalog *catalog, lf_buffers buffers, const char *const *paths, size_t path_count,
                          const lf_audit_options *options, const lf_audit **audit, lf_error *error)
{
    auditor a = {.catalog = catalog,
                 .buffers = buffers,
                 .options = LF_AUDIT_OPTIONS_INIT,
                 .error = error,
                 .total_ns = LF_UNKNOWN};
    LF_TRY(lf_adopt_struct(&a.options, options, "lf_audit_options", error));
    if (a.options.regs != LF_UNKNOWN)
        LF_TRY(lf_check_range("the register count", a.options.regs, 1, MOST_REGISTERS, error));
    lf_audit *result = lf_arena_new_root(sizeof *result);
    if (!result)
        return lf_fail_memory(error);
    a.arena = lf_arena_of(result);
    LF_TRY(lf_arena_finish(result, audit_files(&a, paths, path_count, result), error));
    *audit = result;
    return LF_OK;
}

static lf_status audit_runs(auditor *a, const lf_launch_log *log, const lf_device *const *devices, lf_audit *result)
{
    for (size_t i = 0; i < log->runs.count; i++)
        LF_TRY(audit_run(a, log->command.items[0], log->runs.items[i], devices[i], false));
    conclude(a, &(lf_profile_files){0}, result);
    return LF_OK;
}

lf_status lf_audit_log(const lf_catalog *catalog, const lf_launch_log *log, const lf_device *const *devices,
                       const lf_audit **audit, lf_error *error)
{
    auditor a = {.catalog = catalog, .options = LF_AUDIT_OPTIONS_INIT, .error = error, .total_ns = LF_UNKNOWN};
    lf_audit *result = lf_arena_new_root(sizeof *result);
    if (!result)
        return lf_fail_memory(error);
    a.arena = lf_arena_of(result);
    LF_TRY(lf_arena_finish(result, audit_runs(&a, log, devices, result), error));
    *audit = result;
    return LF_OK;
}

lf_status lf_audit_files(const lf_catalog *catalog, const char *const *paths, size_t path_count,
                         const lf_audit_options *options, const lf_audit **audit, lf_error *error)
{
    return lf_audit_inputs(catalog, LF_NO_BUFFERS, paths, path_count, options, audit, error);
}
