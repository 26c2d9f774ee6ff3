#include "cli/views/findings.h"

#include <inttypes.h>
#include <string.h>

#include "cli/terminal.h"
#include "cli/views/short_names.h"
#include "support/format.h"

/* Findings taken together: a group has those of one id, and its cases those of one message. */
typedef struct bundle {
    const lf_finding *first;
    int64_t calls;
    double stake_ns, weight;
    size_t position;
    lf_map index; /* a group's cases by message; a case's kernels by name */
    lf_list members;
} bundle;

/* The item under `key`, which is added as a copy of `fresh` if there is none. */
static void *find_or_add(cli *run, lf_map *index, lf_list *list, const char *key, const void *fresh, size_t size)
{
    void *item = lf_map_get(index, key, strlen(key));
    if (!item && (item = lf_list_add(run->arena, list, fresh, size)))
        lf_map_put(run->arena, index, key, strlen(key), item);
    return item;
}

static bundle *join(cli *run, bundle *parent, const char *key, const lf_finding *f)
{
    const bundle fresh = {.first = f, .position = parent->members.count};
    bundle *b = find_or_add(run, &parent->index, &parent->members, key, &fresh, sizeof fresh);
    if (b) {
        b->calls = lf_saturating_add(b->calls, lf_or(f->calls, 0));
        b->stake_ns += f->stake_ns > 0 ? f->stake_ns : 0;
        b->weight += f->weight;
    }
    return b;
}

static int by_gravity(const void *first, const void *second)
{
    const bundle *a = first, *b = second;
    if (a->first->severity != b->first->severity)
        return a->first->severity > b->first->severity ? -1 : 1;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

static lf_list group_findings(cli *run, const lf_finding *const *findings, size_t count)
{
    bundle all = {0};
    for (size_t i = 0; i < count; i++) {
        const lf_finding *f = findings[i];
        bundle *group = join(run, &all, f->id, f);
        bundle *one = group ? join(run, group, f->message, f) : NULL;
        if (one && f->kernel)
            lf_map_put(run->arena, &one->index, f->kernel, strlen(f->kernel), f);
    }
    lf_list_sort(&all.members, by_gravity);
    for (size_t i = 0; i < all.members.count; i++)
        lf_list_sort(&((bundle *)all.members.items[i])->members, by_gravity);
    return all.members;
}

/* "52 launches, up to 3.10 ms (12%)", or as much of that as is known. */
static const char *extent(cli *run, const bundle *b, const findings_view *view)
{
    lf_list parts = {0};
    if (b->calls > 0)
        lf_list_printf(run->arena, &parts, "%" PRId64 " launch%s", b->calls, b->calls == 1 ? "" : "es");
    if (b->stake_ns >= 1 && view->total_ns > 0) {
        const double percent = 100 * b->stake_ns / (double)view->total_ns;
        lf_list_printf(run->arena, &parts, "up to %s (%s)", lf_format_duration(run->arena, b->stake_ns),
                       percent < 0.1 ? "<0.1%" : cli_string(run, "%.*f%%", percent < 9.95, percent));
    }
    return lf_list_join(run->arena, &parts, ", ", ", ");
}

static void print_detail(cli *run, const char *label, const char *text)
{
    cli_put(run, CLI_DIM, cli_string(run, "      %s: ", label));
    cli_flow(run, CLI_PLAIN, 8, text);
}

static void print_place(cli *run, const bundle *one, const findings_view *view)
{
    const lf_finding *f = one->first;
    const char *size = extent(run, one, view);
    print_detail(run, "in",
                 cli_string(run, "%s%s%s%s%s", short_name_of(view->names, f->kernel),
                            f->library ? cli_string(run, " [%s]", f->library) : "",
                            one->index.count > 1 ? cli_string(run, " and %zu more", one->index.count - 1) : "",
                            *size ? ", " : "", size));
}

/* A remedy that the next case repeats is left to it. */
static void print_case(cli *run, const bundle *one, const bundle *next, const findings_view *view)
{
    const lf_finding *f = one->first;
    cli_put(run, CLI_PLAIN, "  - ");
    cli_flow(run, CLI_PLAIN, 4, f->message);
    if (view->names && f->kernel)
        print_place(run, one, view);
    if (f->better)
        print_detail(run, "better",
                     f->better->predicted_speedup > 0 ? cli_string(run, "%s; predicted %.2f times as fast",
                                                                   f->better->text, f->better->predicted_speedup)
                                                      : f->better->text);
    if (f->remedy && !(next && next->first->remedy && strcmp(next->first->remedy, f->remedy) == 0))
        print_detail(run, "try", f->remedy);
}

static void print_heading(cli *run, const bundle *group, size_t shown, const findings_view *view)
{
    static const cli_style styles[] = {CLI_BOLD, CLI_WARNING, CLI_BAD};
    const lf_finding *f = group->first;
    const size_t cases = group->members.count;
    const char *size = view->names && (cases > 1 || shown == 0) ? extent(run, group, view) : "";
    cli_put(run, styles[f->severity], cli_string(run, "%s: %s", lf_severity_name(f->severity), f->id));
    cli_flow(run, CLI_DIM, 4,
             cli_string(run, "%s%s%s", *size ? "  " : "", size,
                        shown > 0 && shown < cases ? cli_string(run, "; the top %zu of %zu cases", shown, cases) : ""));
}

static void collect_assumptions(cli *run, const lf_finding *f, lf_map *seen, lf_list *assumptions)
{
    for (size_t i = 0; i < f->assumption_count; i++)
        find_or_add(run, seen, assumptions, f->assumptions[i], f->assumptions[i], strlen(f->assumptions[i]) + 1);
}

/* Under a warning, cases that are mere information wait until every case is asked for. */
static size_t cases_to_show(const bundle *group, const findings_view *view)
{
    const lf_severity severity = group->first->severity;
    const size_t limit = severity == LF_SEVERITY_INFO ? view->info_cases : view->warning_cases;
    size_t shown = 0;
    while (shown < limit && shown < group->members.count &&
           (limit >= group->members.count || LF_ITEMS(bundle, group->members)[shown]->first->severity == severity))
        shown++;
    return shown;
}

void print_audit_findings(cli *run, const lf_finding *const *findings, size_t count, const findings_view *view)
{
    const lf_list groups = group_findings(run, findings, count);
    lf_list assumptions = {0};
    lf_map seen = {0};
    size_t shown = 1;
    for (size_t i = 0; i < groups.count; i++) {
        const bundle *group = groups.items[i];
        const bundle *const *cases = LF_ITEMS(bundle, group->members);
        if (shown > 0)
            cli_gap(run);
        shown = cases_to_show(group, view);
        print_heading(run, group, shown, view);
        for (size_t j = 0; j < shown; j++) {
            print_case(run, cases[j], j + 1 < shown ? cases[j + 1] : NULL, view);
            collect_assumptions(run, cases[j]->first, &seen, &assumptions);
        }
    }
    if (assumptions.count > 0) {
        cli_gap(run);
        cli_paragraph(run, CLI_DIM, "Assumed: %s.", lf_list_join(run->arena, &assumptions, "; ", "; "));
    }
}

void print_findings(cli *run, const lf_finding *const *findings, size_t count, size_t limit)
{
    const size_t cases = limit > 0 ? limit : SIZE_MAX;
    print_audit_findings(run, findings, count, &(findings_view){cases, cases, NULL, LF_UNKNOWN});
}

static void write_better(lf_json *json, const lf_better_launch *better)
{
    if (!better) {
        lf_json_null(json, "better");
        return;
    }
    lf_json_object(json, "better");
    lf_json_shape(json, "grid", better->launch->grid);
    lf_json_shape(json, "block", better->launch->block);
    lf_json_integer(json, "dynamic_smem", better->launch->dynamic_smem);
    lf_json_real(json, "occupancy", better->occupancy);
    lf_json_real(json, "predicted_speedup", better->predicted_speedup);
    lf_json_string(json, "text", better->text);
    lf_json_end_object(json);
}

void write_findings(lf_json *json, const lf_finding *const *findings, size_t count)
{
    lf_json_array(json, "findings");
    for (size_t i = 0; i < count; i++) {
        const lf_finding *f = findings[i];
        lf_json_object(json, NULL);
        lf_json_string(json, "id", f->id);
        lf_json_string(json, "severity", lf_severity_name(f->severity));
        lf_json_string(json, "kernel", f->kernel);
        lf_json_shape(json, "grid", f->launch ? f->launch->grid : (lf_dim3)LF_DIM3_UNKNOWN);
        lf_json_shape(json, "block", f->launch ? f->launch->block : (lf_dim3)LF_DIM3_UNKNOWN);
        lf_json_string(json, "library", f->library);
        lf_json_string(json, "message", f->message);
        lf_json_integer(json, "calls", f->calls);
        lf_json_real(json, "stake_ns", f->stake_ns);
        lf_json_strings(json, "assumptions", f->assumptions, f->assumption_count);
        write_better(json, f->better);
        lf_json_string(json, "remedy", f->remedy);
        lf_json_end_object(json);
    }
    lf_json_end_array(json);
}
