#include "cli/views/time_use.h"

#include <inttypes.h>

#include "support/format.h"

static void add_part(cli *run, lf_list *parts, const char *label, int64_t ns, int64_t span_ns)
{
    const double percent = 100 * (double)ns / (double)span_ns;
    if (ns > 0)
        lf_list_printf(run->arena, parts, "%s %s", label,
                       percent < 0.5                     ? "<1%"
                       : percent >= 99.5 && ns < span_ns ? ">99%"
                                                         : cli_string(run, "%.0f%%", percent));
}

const char *time_use_words(cli *run, const lf_audit_input *input)
{
    const lf_time_use *use = lf_time_use_of(input);
    lf_list clauses = {0}, parts = {0};
    if (use->span_ns > 0) {
        add_part(run, &parts, "kernels", use->busy_ns, use->span_ns);
        add_part(run, &parts, "copies", use->span_ns - use->busy_ns - use->idle_ns, use->span_ns);
        add_part(run, &parts, lf_known(use->copy_ns) ? "idle" : "idle or copying", use->idle_ns, use->span_ns);
        lf_list_printf(run->arena, &clauses, "%s: %s", lf_format_duration(run->arena, (double)use->span_ns),
                       lf_list_join(run->arena, &parts, ", ", ", "));
    } else if (use->copy_ns > 0) {
        lf_list_printf(run->arena, &clauses, "%s in copies", lf_format_duration(run->arena, (double)use->copy_ns));
    }
    if (use->sync_ns > 0)
        lf_list_printf(run->arena, &clauses, "the host synchronises for %s",
                       lf_format_duration(run->arena, (double)use->sync_ns));
    return clauses.count ? lf_list_join(run->arena, &clauses, "; ", "; ") : NULL;
}

const char *caller_words(cli *run, const lf_finding *finding)
{
    static const char *const PREPOSITIONS[LF_CALLER_PARTS] = {"", "in ", "at "};
    const lf_caller *caller = finding->caller;
    lf_list parts = {0};
    bool among_others = false;
    for (size_t i = 0; caller && i < LF_CALLER_PARTS; i++) {
        if (caller->parts[i])
            lf_list_printf(run->arena, &parts, "%s%s", parts.count ? PREPOSITIONS[i] : "", caller->parts[i]);
        among_others |= caller->among_others[i];
    }
    if (among_others)
        lf_list_push(run->arena, &parts, "and elsewhere");
    return parts.count ? lf_list_join(run->arena, &parts, ", ", ", ") : NULL;
}
