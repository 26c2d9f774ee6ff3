#include "advisor/audit/logged.h"

#include "advisor/audit/checks.h"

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
        if (!lf_same_text(finding->id, "launch_bound"))
            lf_list_push(arena, findings, finding);
    }
}
