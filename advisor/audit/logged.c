#include "advisor/audit/logged.h"

#include "advisor/audit/checks.h"
#include "model/device.h"
#include "support/error.h"

static void report_failure(lf_arena *arena, const lf_audited_launch *audited, const lf_logged_launch *logged,
                           const lf_launch_failure *failure, lf_list *findings)
{
    static const char *const garbage[] = {"what the host read after a skipped launch did not lead to it"};
    const char *error = failure->error ? lf_arena_printf(arena, " (%s)", failure->error) : "";
    const char *place = failure->place.file     ? lf_arena_printf(arena, "%s: ", lf_place_text(arena, failure->place))
                        : logged->sources.count ? lf_arena_printf(arena, "%s: ", (const char *)logged->sources.items[0])
                                                : "";
    const bool without_lines = failure->place.file && lf_after_prefix(failure->place.file, "the PTX");
    const char *hint = without_lines ? "-lineinfo would give the source's line" : NULL;
    const lf_finding finding = {
        .id = failure->rule ? "failed_launch" : "kernel_fault",
        .severity = LF_SEVERITY_ERROR,
        .message = failure->rule ? lf_arena_printf(arena, "%scannot launch on %s: %s%s", place,
                                                   lf_device_name(audited->device), failure->message, error)
                                 : lf_arena_printf(arena, "%s%s%s", place, failure->message, error),
        .assumptions = garbage,
        .assumption_count = failure->after_garbage,
        .kernel = audited->name,
        .launch = audited->launch,
        .library = audited->evidence->library,
        .calls = failure->rule ? audited->calls : 1,
        .stake_ns = LF_UNKNOWN,
        .weight = 1,
        .remedy = failure->fix && hint ? lf_arena_printf(arena, "%s; %s", failure->fix, hint)
                  : failure->fix       ? failure->fix
                                       : hint,
        .device = audited->device};
    lf_list_add(arena, findings, &finding, sizeof finding);
}

/*
 * Another shape is for the trials to offer, and only a measurement can show that the host holds the GPU up. On another
 * device than its own, a launch is judged like any other.
 */
void lf_check_logged_launch(lf_arena *arena, const lf_audited_launch *audited, const lf_logged_launch *logged,
                            lf_list *findings)
{
    const bool moved = audited->evidence->moved;
    lf_list general = {0};
    for (size_t i = 0; audited->device && i < logged->failures.count; i++)
        if (!moved || !LF_ITEMS(lf_launch_failure, logged->failures)[i]->rule)
            report_failure(arena, audited, logged, logged->failures.items[i], findings);
    if (!logged->refused || (moved && audited->occupancy && !audited->occupancy->launchable))
        lf_check_launch(arena, audited, &general);
    for (size_t i = 0; i < general.count; i++) {
        lf_finding *finding = general.items[i];
        finding->better = NULL;
        finding->device = audited->device;
        if (!lf_same_text(finding->id, "launch_bound") && !lf_same_text(finding->id, "narrow_block"))
            lf_list_push(arena, findings, finding);
    }
}

bool lf_names_device(const lf_device *named, const char *name, const char *arch)
{
    return lf_same_text(named->name, name) || (!lf_known(named->sm_count) && lf_same_text(named->arch, arch));
}

lf_status lf_choose_runs(const lf_profile *log, const lf_device *device, lf_list *runs, lf_error *error)
{
    lf_list others = {0};
    for (size_t i = 0; i < log->launch_log->runs.count; i++) {
        const lf_logged_run *run = log->launch_log->runs.items[i];
        if (!device || lf_names_device(device, run->device, run->arch))
            lf_list_push(log->arena, runs, run);
        else
            lf_list_push(log->arena, &others, run->device);
    }
    if (device && runs->count == 0)
        return lf_fail_at(error, log->path, LF_UNKNOWN, "the launch log has no run on %s, only on %s", device->name,
                          lf_list_join(log->arena, &others, ", ", " and "));
    return LF_OK;
}

void lf_describe_run(lf_profile *profile)
{
    const lf_logged_run *run = profile->logged_run;
    const lf_device_hint hint = lf_hint_of_run(run);
    const lf_list gaps = lf_run_gaps(profile->arena, run);
    lf_profile_add_device(profile, LF_UNKNOWN, &hint);
    for (size_t i = 0; i < gaps.count; i++)
        lf_profile_leave_unread(profile, "on %s %s", run->device, (const char *)gaps.items[i]);
    for (size_t i = 0; i < run->failed_calls.count; i++) {
        const lf_failed_call *failed = run->failed_calls.items[i];
        lf_profile_note(profile, "%s failed: %s", failed->call, failed->reason);
    }
    lf_profile_note(profile, "its times are predicted, and none was measured");
    for (size_t i = 0; i < run->launches.count; i++) {
        const char *reason = LF_ITEMS(lf_logged_launch, run->launches)[i]->skip_reason;
        if (reason)
            lf_profile_note(profile, "launches were skipped: %s", reason);
    }
    for (size_t i = 0; i < run->notes.count; i++)
        lf_profile_note(profile, "%s", (const char *)run->notes.items[i]);
}
