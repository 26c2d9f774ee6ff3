#include "advisor/audit/diff/site_checks.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "advisor/builds/diff/pairs.h"
#include "support/format.h"

static const double NOTABLE_FILL = 0.05; /* of the GPU */

typedef struct site_judge {
    lf_arena *arena;
    const lf_yardstick *by;
    const lf_site_totals *const *sites, *before, *after;
    lf_list *changes;
    lf_kernel_change subject;

    const lf_shape_totals *own[2]; /* the costliest of the shapes that the other side lacks, or NULL */
    size_t own_count[2];
    double common_ns[2], common_calls; /* the new calls of the other shapes, at the old times and at the new */
    bool timed, improved;
} site_judge;

#define REPORT(j, check, ...) lf_add_change((j)->arena, &(j)->subject, (j)->changes, check, __VA_ARGS__)

bool lf_is_slower(const lf_yardstick *by, double before_ns, double after_ns, double calls)
{
    return after_ns - before_ns > fmax(by->tolerance * before_ns, fmax(by->least_ns, by->jitter_ns * sqrt(calls)));
}

lf_kernel_change lf_site_subject(lf_arena *arena, const lf_yardstick *by, const lf_site_totals *const sites[2],
                                 const lf_audit_kernel *before, const lf_audit_kernel *after)
{
    lf_kernel_change subject = {.device = by->device,
                                .before = before ? lf_fit_of_row(arena, by->paths[0], before, sites[0]) : NULL,
                                .after = after ? lf_fit_of_row(arena, by->paths[1], after, sites[1]) : NULL,
                                .block_source = "launch"};
    subject.kernel = subject.after ? subject.after->kernel : subject.before ? subject.before->kernel : NULL;
    if (before && after && strcmp(lf_kernel_key(arena, before), lf_kernel_key(arena, after)) != 0)
        subject.renaming = lf_renaming(arena, before->name, after->name);
    if (before && after && sites[0]->total_ns > 0 && sites[1]->total_ns > 0 && !sites[0]->doubt && !sites[1]->doubt)
        subject.time_ratio = (double)sites[1]->total_ns / (double)sites[0]->total_ns;
    return subject;
}

static const char *launch_words(lf_arena *arena, const lf_audit_kernel *row)
{
    const lf_shape_key key = lf_shape_key_of(row);
    return lf_arena_printf(arena, "%s,%s%s", lf_format_shape(arena, key.grid), lf_format_shape(arena, key.block),
                           lf_volume(key.cluster) > 1
                               ? lf_arena_printf(arena, " in clusters of %s", lf_format_shape(arena, key.cluster))
                               : "");
}

static const char *own_shapes(const site_judge *j, size_t side)
{
    const char *first = launch_words(j->arena, j->own[side]->row);
    return j->own_count[side] > 1 ? lf_arena_printf(j->arena, "%s and %zu more", first, j->own_count[side] - 1) : first;
}

static const char *shape_words(const site_judge *j)
{
    if (j->own[0] && j->own[1])
        return lf_arena_printf(j->arena, "launch %s -> %s", own_shapes(j, 0), own_shapes(j, 1));
    return lf_arena_printf(j->arena, "%s launched as %s", j->own[1] ? "also" : "no longer", own_shapes(j, !j->own[0]));
}

static const char *call_words(const site_judge *j)
{
    return lf_arena_printf(j->arena, "calls %" PRId64 " -> %" PRId64, j->before->calls, j->after->calls);
}

/* All that differs. */
static const char *summary(const site_judge *j)
{
    const lf_kernel_fit *a = j->subject.before, *b = j->subject.after;
    const char *resources = lf_resource_words(j->arena, &j->subject);
    lf_list parts = {0};
    if (j->timed)
        lf_list_printf(j->arena, &parts, "%stime %s", j->by->predicted ? "predicted " : "",
                       lf_format_growth(j->arena, (double)j->before->total_ns, (double)j->after->total_ns));
    if (j->before->calls != j->after->calls)
        lf_list_push(j->arena, &parts, call_words(j));
    if (j->own[0] || j->own[1])
        lf_list_push(j->arena, &parts, shape_words(j));
    if (a && b && a->occupancy >= 0 && b->occupancy >= 0 && a->occupancy != b->occupancy)
        lf_list_printf(j->arena, &parts, "occupancy %s -> %s", lf_format_percent(j->arena, a->occupancy),
                       lf_format_percent(j->arena, b->occupancy));
    if (*resources)
        lf_list_push(j->arena, &parts, resources + strlen("; "));
    if (j->timed && lf_same_text(j->after->costliest->by_design, "communication"))
        lf_list_push(j->arena, &parts, "a collective's time includes its wait for other ranks");
    return parts.count > 0 ? lf_list_join(j->arena, &parts, "; ", "; ") : "has the same launches";
}

static void match_shapes(site_judge *j)
{
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < j->sites[side]->shapes.count; i++) {
            const lf_shape_totals *shape = j->sites[side]->shapes.items[i];
            const lf_shape_totals *other = lf_map_get(&j->sites[!side]->by_shape, &shape->key, sizeof shape->key);
            if (!other) {
                j->own[side] = !j->own[side] || shape->ns > j->own[side]->ns ? shape : j->own[side];
                j->own_count[side]++;
            } else if (side == 1) {
                j->common_ns[0] += other->ns / other->calls * shape->calls;
                j->common_ns[1] += shape->ns;
                j->common_calls += shape->calls;
            }
        }
    }
}

static void report_gap(const site_judge *j, const char *message)
{
    lf_kernel_change gap = j->subject;
    gap.is_gap = true;
    lf_add_change(j->arena, &gap, j->changes, LF_CHECK_UNJUDGED, "%s", message);
}

/* What tells one failure from another, in words that do not move with the source: its rule, or its error. */
static const char *kind_of(const lf_launch_failure *failure)
{
    return failure->rule ? failure->rule : failure->error ? failure->error : "";
}

/* Of a refusal, only the first rule that it breaks. */
static lf_list failures_of(const lf_audit_kernel *row)
{
    static const lf_launch_failure unexplained = {.rule = "", .message = "the file says that it failed"};
    static const lf_launch_failure *const only = &unexplained;
    const lf_logged_launch *logged = lf_logged_launch_of(row);
    if (lf_is_refused(row))
        return (lf_list){logged ? logged->failures.items : (void **)&only, 1, 1};
    return logged ? logged->failures : (lf_list){0};
}

/* By kind: how many launches were refused, or how many lines fault. */
static lf_map count_failures(lf_arena *arena, const lf_site_totals *site)
{
    lf_map counts = {0};
    for (size_t i = 0; i < site->rows.count; i++) {
        const lf_audit_kernel *row = site->rows.items[i];
        const lf_list failures = failures_of(row);
        for (size_t k = 0; k < failures.count; k++) {
            const char *kind = kind_of(failures.items[k]);
            double *count = lf_map_get(&counts, kind, strlen(kind));
            if (!count && !(count = lf_arena_alloc(arena, 1, sizeof *count)))
                return counts;
            *count += lf_is_refused(row) ? (double)row->calls : 1;
            lf_map_put(arena, &counts, kind, strlen(kind), count);
        }
    }
    return counts;
}

static void report_failure(site_judge j, const lf_audit_kernel *row, const lf_launch_failure *failure, bool is_new)
{
    j.subject = lf_site_subject(j.arena, j.by, j.sites, j.before->costliest, row);
    j.subject.time_ratio = 0;
    if (lf_arena_failed(j.arena))
        return;
    const char *what = lf_arena_printf(
        j.arena, "%s%s%s%s",
        failure->place.file ? lf_arena_printf(j.arena, "at %s, ", lf_place_text(j.arena, failure->place)) : "",
        failure->message, failure->error ? lf_arena_printf(j.arena, " (%s)", failure->error) : "",
        failure->fix && is_new ? lf_arena_printf(j.arena, "; try: %s", failure->fix) : "");
    const char *fails = failure->rule ? "is refused" : "faults", *now = failure->rule ? "is now refused" : "now faults";
    if (!is_new)
        REPORT(&j, LF_CHECK_UNJUDGED, "%s in both runs: %s", fails, what);
    else if (failure->after_garbage)
        report_gap(&j, lf_arena_printf(j.arena, "%s, perhaps only since a launch was skipped: %s", fails, what));
    else
        REPORT(&j, failure->rule ? LF_CHECK_LAUNCH : LF_CHECK_FAULT, "%s as %s: %s",
               j.before->costliest ? now : lf_arena_printf(j.arena, "is new, and %s", fails),
               launch_words(j.arena, row), what);
}

/* The first of each kind. */
static void check_failures(const site_judge *j)
{
    const lf_map counts[] = {count_failures(j->arena, j->before), count_failures(j->arena, j->after)};
    for (size_t i = 0; i < j->after->rows.count; i++) {
        const lf_list failures = failures_of(j->after->rows.items[i]);
        for (size_t k = 0; k < failures.count; k++) {
            const char *kind = kind_of(failures.items[k]);
            const double *before = lf_map_get(&counts[0], kind, strlen(kind));
            double *after = lf_map_get(&counts[1], kind, strlen(kind));
            if (!after || *after < 0)
                continue;
            report_failure(*j, j->after->rows.items[i], failures.items[k], !before || *after > *before);
            *after = LF_UNKNOWN;
        }
    }
}

/*
 * A profile may cover more steps than the other, and launches may be split or fused. So a site is slower if the shapes
 * that it kept are, or if both its total and its mean are. Returns whether each launch takes longer.
 */
static bool check_time(site_judge *j)
{
    const double before = (double)j->before->total_ns, after = (double)j->after->total_ns;
    const double calls = (double)lf_max(j->after->calls, 1), growth = calls / (double)lf_max(j->before->calls, 1);
    /* Launches that the old run did not come to, or that it was refused, are none too many. */
    const bool comparable = growth <= 1 || (j->by->whole[0] && j->before->refused == 0);
    const bool costs_more = comparable && (!j->timed || lf_is_slower(j->by, before, after, calls));
    const bool each_slower = j->timed && lf_is_slower(j->by, before * growth, after, calls);
    const size_t earlier = j->changes->count;
    if (each_slower && costs_more) {
        REPORT(j, LF_CHECK_TIME, "%s", summary(j));
    } else if (j->timed && lf_is_slower(j->by, j->common_ns[0], j->common_ns[1], j->common_calls)) {
        j->subject.time_ratio = j->common_ns[0] > 0 ? j->common_ns[1] / j->common_ns[0] : 0;
        REPORT(j, LF_CHECK_TIME, "a launch of the same shape %s; %s",
               lf_format_growth(j->arena, j->common_ns[0] / j->common_calls, j->common_ns[1] / j->common_calls),
               summary(j));
    } else {
        j->improved = j->timed && j->after->refused == 0 && (growth >= 1 || j->by->whole[1]) &&
                      lf_is_slower(j->by, after, before, calls);
    }
    if (growth > 1 && costs_more)
        REPORT(j, LF_CHECK_CALLS, "is launched more often: %s",
               j->changes->count > earlier ? call_words(j) : summary(j));
    return each_slower;
}

static void check_shape(const site_judge *j, bool each_slower)
{
    if (!j->own[0] || !j->own[1] || !j->subject.before || !j->subject.after)
        return;
    const double before = ((const lf_row_fit *)j->subject.before)->fill;
    const double after = ((const lf_row_fit *)j->subject.after)->fill;
    if (!j->improved && after >= 0 && after < before - NOTABLE_FILL)
        REPORT(j, LF_CHECK_SHAPE, "%s, which fills %s of the GPU in place of %s", shape_words(j),
               lf_format_percent(j->arena, after), lf_format_percent(j->arena, before));
    else if (each_slower || !j->timed)
        REPORT(j, LF_CHECK_SHAPE, "%s, %s", shape_words(j), j->timed ? "and each takes longer" : "at an unknown cost");
}

static double occupancy_of(const lf_audit_kernel *row)
{
    return row->occupancy->residency->occupancy;
}

/* By the threads of a block, the row with the least occupancy. */
static lf_map emptiest_rows(lf_arena *arena, const lf_site_totals *site)
{
    lf_map emptiest = {0};
    for (size_t i = 0; i < site->rows.count; i++) {
        const lf_audit_kernel *row = site->rows.items[i];
        const int64_t threads = lf_volume(row->launch->block);
        const lf_audit_kernel *least = lf_map_get(&emptiest, &threads, sizeof threads);
        if (row->occupancy && !lf_is_refused(row) && (!least || occupancy_of(row) < occupancy_of(least)))
            lf_map_put(arena, &emptiest, &threads, sizeof threads, row);
    }
    return emptiest;
}

static void check_resources(const site_judge *j)
{
    const lf_built_kernel *a = j->subject.before->kernel, *b = j->subject.after->kernel;
    if (lf_known(a->regs) != lf_known(b->regs)) {
        report_gap(j, lf_arena_printf(j->arena, "the %s run lacks its registers, so its occupancy is not judged",
                                      lf_known(a->regs) ? "new" : "old"));
        return;
    }
    if (j->improved)
        return;
    const lf_map emptiest[] = {emptiest_rows(j->arena, j->before), emptiest_rows(j->arena, j->after)};
    for (size_t i = 0; i < j->after->rows.count; i++) {
        const lf_audit_kernel *row = j->after->rows.items[i];
        const int64_t threads = lf_volume(row->launch->block);
        const lf_audit_kernel *old = lf_map_get(&emptiest[0], &threads, sizeof threads);
        if (!old || row != lf_map_get(&emptiest[1], &threads, sizeof threads) || occupancy_of(row) >= occupancy_of(old))
            continue;
        const lf_kernel_change subject = lf_site_subject(j->arena, j->by, j->sites, old, row);
        if (!lf_arena_failed(j->arena))
            lf_check_residency(j->arena, &subject, j->changes);
    }
    lf_check_spills(j->arena, &j->subject, j->changes);
}

static void check_both(site_judge *j)
{
    const size_t found = j->changes->count;
    j->timed = !j->before->doubt && !j->after->doubt;
    if (!j->timed)
        report_gap(j, lf_arena_printf(j->arena, "in %s %s",
                                      lf_same_text(j->before->doubt, j->after->doubt) ? "both runs"
                                      : j->after->doubt                               ? "the new run"
                                                                                      : "the old run",
                                      j->after->doubt ? j->after->doubt : j->before->doubt));
    const size_t gaps = j->changes->count - found;
    check_shape(j, check_time(j));
    check_resources(j);
    const bool differs = j->own[0] || j->own[1] || j->before->calls != j->after->calls || j->subject.renaming ||
                         *lf_resource_words(j->arena, &j->subject);
    const bool recovered = j->before->refused > 0 && j->after->refused == 0;
    if (j->improved || recovered)
        REPORT(j, LF_CHECK_IMPROVED, "%s%s", recovered ? "is no longer refused; " : "", summary(j));
    else if (differs && j->changes->count == found + gaps)
        REPORT(j, LF_CHECK_CHANGED, "%s", summary(j));
}

/* "4 launches as 98,256, 12.5 us" */
static const char *site_words(const site_judge *j, const lf_site_totals *site)
{
    const lf_audit_kernel *row = site->costliest;
    const int64_t calls = lf_saturating_add(site->calls, site->refused);
    const char *shape = site->shapes.count > 1 ? lf_arena_printf(j->arena, " in %zu shapes", site->shapes.count)
                        : lf_known(row->launch->block.x)
                            ? lf_arena_printf(j->arena, " as %s", launch_words(j->arena, row))
                            : "";
    return lf_arena_printf(
        j->arena, "%" PRId64 " launch%s%s%s", calls, calls == 1 ? "" : "es", shape,
        site->doubt || site->calls == 0
            ? ""
            : lf_arena_printf(j->arena, ", taking %s", lf_format_duration(j->arena, (double)site->total_ns)));
}

static void check_added(const site_judge *j)
{
    const double ns = (double)j->after->total_ns;
    const char *words = site_words(j, j->after);
    if (j->after->doubt)
        report_gap(j, lf_arena_printf(j->arena, "is new, with %s, and %s", words, j->after->doubt));
    else if (j->before->refused > 0)
        REPORT(j, LF_CHECK_IMPROVED, "is no longer refused, and has %s", words);
    else if (!j->by->whole[0])
        REPORT(j, LF_CHECK_ADDED, "is new, or the old run did not come to it: %s", words);
    else if (ns >= j->by->costly_new_ns)
        REPORT(j, LF_CHECK_TIME, "is new, and makes the run slower: %s%s", words,
               j->by->gone_ns > 0 ? lf_arena_printf(j->arena, "; all that is gone took %s",
                                                    lf_format_duration(j->arena, j->by->gone_ns))
                                  : "");
    else
        REPORT(j, LF_CHECK_ADDED, "is new: %s", words);
}

void lf_check_site(lf_arena *arena, const lf_yardstick *by, const lf_site_totals *const sites[2], lf_list *changes)
{
    site_judge j = {
        .arena = arena, .by = by, .sites = sites, .before = sites[0], .after = sites[1], .changes = changes};
    match_shapes(&j);
    const bool reshaped = j.own[0] && j.own[1];
    j.subject = lf_site_subject(arena, by, sites, reshaped ? j.own[0]->row : j.before->costliest,
                                reshaped ? j.own[1]->row : j.after->costliest);
    if (lf_arena_failed(arena))
        return;
    check_failures(&j);
    if (!j.after->costliest)
        REPORT(&j, LF_CHECK_REMOVED, "is gone%s: it had %s", by->whole[1] ? "" : ", or the new run did not come to it",
               site_words(&j, j.before));
    else if (j.after->shapes.count > 0 && j.subject.before && j.subject.after && j.before->shapes.count > 0)
        check_both(&j);
    else if (j.after->shapes.count > 0)
        check_added(&j);
}
