/* Findings as tables: one for each id, with a row for each launch. What several rows would say is said once. */
#include "cli/views/findings.h"

#include <inttypes.h>
#include <string.h>

#include "cli/html/audit.h"
#include "cli/html/sentences.h"
#include "cli/views/short_names.h"
#include "cli/views/time_use.h"
#include "support/format.h"

enum {
    ROWS_IN_SIGHT = 5, /* the page's script shows the others on demand */
    ROWS_KEPT = 200,
    MOST_FIGURES = 4, /* that a shared sentence leaves to columns */
    WORTH_COLUMNS = 3 /* rows */
};

typedef struct shared_remedy {
    const char *text;
    size_t rows;
    size_t number; /* by which they refer to it; 0 if only one has it */
} shared_remedy;

typedef struct finding_table {
    cli *run;
    const findings_view *view;
    const lf_finding_group *const *rows;
    size_t count;
    lf_map remedies;              /* of shared_remedy, by text */
    bool shares_words;            /* a lone row keeps its own, unless it is about the whole run and needs no table */
    split_sentence *messages;     /* of each row */
    const split_sentence *shared; /* the first of those, if it is said once for all that are like it; or NULL */
    size_t varying[MOST_FIGURES], varying_count; /* its figures that differ between rows */
    bool any_words, any_kernel, any_launch, any_stake;
} finding_table;

static shared_remedy *remedy_of(const finding_table *t, const lf_finding *f)
{
    return f->remedy ? lf_map_get(&t->remedies, f->remedy, strlen(f->remedy)) : NULL;
}

static bool is_for_all(const finding_table *t, const shared_remedy *remedy)
{
    return remedy->rows == t->count && t->shares_words;
}

static bool has_shared_message(const finding_table *t, size_t row)
{
    return t->shared && have_same_words(t->shared, &t->messages[row]);
}

static void share_message(finding_table *t)
{
    if (!t->shares_words || !(t->messages = lf_arena_alloc(t->run->arena, t->count, sizeof *t->messages)))
        return;
    size_t alike = 0, varying = 0;
    t->shared = t->messages;
    for (size_t i = 0; i < t->count; i++) {
        t->messages[i] = split_figures(t->run->arena, t->rows[i]->first->message);
        alike += has_shared_message(t, i);
    }
    for (size_t k = 0; k < t->shared->figures.count; k++) {
        bool varies = false;
        for (size_t i = 1; i < t->count; i++)
            varies |=
                has_shared_message(t, i) && strcmp(t->messages[i].figures.items[k], t->shared->figures.items[k]) != 0;
        if (varies && varying < MOST_FIGURES)
            t->varying[varying] = k;
        varying += varies;
    }
    const bool same = alike == t->count && varying == 0;
    if (same || (alike >= WORTH_COLUMNS && 4 * alike >= 3 * t->count && varying <= MOST_FIGURES))
        t->varying_count = varying;
    else
        t->shared = NULL;
}

static void survey(finding_table *t)
{
    t->shares_words = t->count > 1 || !t->rows[0]->first->kernel;
    for (size_t i = 0; i < t->count; i++) {
        const lf_finding *f = t->rows[i]->first;
        shared_remedy *remedy = remedy_of(t, f);
        if (f->remedy && !remedy &&
            (remedy = lf_arena_copy(t->run->arena, &(shared_remedy){.text = f->remedy}, sizeof *remedy)))
            lf_map_put(t->run->arena, &t->remedies, f->remedy, strlen(f->remedy), remedy);
        if (remedy)
            remedy->rows++;
        t->any_launch |= f->launch && lf_known(lf_volume(f->launch->block));
        t->any_kernel |= f->kernel != NULL;
        t->any_stake |= stake_words(t->run, t->rows[i], t->view) != NULL;
    }
    share_message(t);
    for (size_t i = 0; i < t->count; i++) {
        const lf_finding *f = t->rows[i]->first;
        t->any_words |= !has_shared_message(t, i) || f->better || (remedy_of(t, f) && !is_for_all(t, remedy_of(t, f)));
    }
}

static void put_labelled(cli *run, const char *tag, const char *label, const char *text)
{
    html_markup(run, "<%s><span class=\"bold\">%s</span> ", tag, label);
    html_text(run, text);
    html_markup(run, "</%s>", tag);
}

static const char *column_letter(const finding_table *t, size_t column)
{
    return cli_string(t->run, "%c", (char)('A' + column));
}

static void put_shared_message(const finding_table *t)
{
    html_markup(t->run, "<p>");
    for (size_t k = 0, column = 0; k < t->shared->words.count; k++) {
        html_text(t->run, t->shared->words.items[k]);
        if (column < t->varying_count && t->varying[column] == k)
            html_styled(t->run, "var", "letter", column_letter(t, column++), NULL);
        else if (k < t->shared->figures.count)
            html_text(t->run, t->shared->figures.items[k]);
    }
    html_markup(t->run, "</p>\n");
}

/* Owners' remedies often only add to the general one. */
static const char *remedy_words(const finding_table *t, const shared_remedy *remedy, const shared_remedy *first)
{
    const char *rest = lf_after_prefix(remedy->text, first->text);
    return rest && *rest == ';' ? cli_string(t->run, "as 1%s", rest) : remedy->text;
}

static void put_shared_words(finding_table *t)
{
    const shared_remedy *first = NULL;
    if (t->shared)
        put_shared_message(t);
    for (size_t i = 0, numbered = 0; i < t->count; i++) {
        shared_remedy *remedy = remedy_of(t, t->rows[i]->first);
        if (!remedy || (remedy->rows < 2 && !is_for_all(t, remedy)) || remedy->number > 0)
            continue;
        remedy->number = ++numbered;
        first = first ? first : remedy;
        put_labelled(t->run, "p", is_for_all(t, remedy) ? "Try:" : cli_string(t->run, "Remedy %zu:", remedy->number),
                     remedy_words(t, remedy, first));
    }
}

static void put_kernel(const finding_table *t, const lf_finding *f)
{
    cli *run = t->run;
    lf_list owners = {0};
    const char *const known[] = {f->severity != t->rows[0]->first->severity ? lf_severity_name(f->severity) : NULL,
                                 f->library, caller_words(run, f)};
    for (size_t i = 0; i < LF_COUNT(known); i++)
        if (known[i])
            lf_list_push(run->arena, &owners, known[i]);
    html_markup(run, "<td class=\"kernel\">");
    html_styled(run, "span", "name", f->kernel ? short_name_of(t->view->names, f->kernel) : "-", f->kernel);
    if (owners.count > 0)
        html_styled(run, "small", "dim", lf_list_join(run->arena, &owners, " \u00b7 ", " \u00b7 "), NULL);
    html_markup(run, "</td>");
}

static void put_figure(cli *run, const char *text, const char *detail)
{
    html_markup(run, "<td class=\"right\">");
    html_text(run, text ? text : "-");
    if (detail)
        html_styled(run, "small", "dim", detail, NULL);
    html_markup(run, "</td>");
}

static void put_words(const finding_table *t, size_t row)
{
    const lf_finding *f = t->rows[row]->first;
    cli *run = t->run;
    const shared_remedy *remedy = remedy_of(t, f);
    html_markup(run, "<td class=\"long\">");
    html_text(run, has_shared_message(t, row) ? "" : f->message);
    if (remedy && remedy->number > 0 && !is_for_all(t, remedy))
        html_markup(run, " <span class=\"tag dim\">remedy %zu</span>", remedy->number);
    if (f->better)
        put_labelled(run, "small", "Better:", better_words(run, f->better));
    if (remedy && remedy->number == 0)
        put_labelled(run, "small", "Try:", remedy->text);
    html_markup(run, "</td>");
}

static void put_row(const finding_table *t, size_t index)
{
    cli *run = t->run;
    const lf_finding_group *row = t->rows[index];
    const lf_finding *f = row->first;
    const char *share = stake_share(run, row, t->view);
    html_markup(run, index < t->view->warning_cases ? "<tr>" : "<tr hidden>");
    if (t->any_kernel)
        put_kernel(t, f);
    if (row->peers.count > 0)
        put_figure(run, lf_list_peers(run->arena, t->view->peers, &row->peers), NULL);
    if (t->any_launch) {
        put_figure(run, f->launch ? lf_format_shape(run->arena, f->launch->grid) : NULL, NULL);
        put_figure(run, f->launch ? lf_format_shape(run->arena, f->launch->block) : NULL, NULL);
    }
    if (t->any_kernel)
        put_figure(run, row->calls > 0 ? cli_string(run, "%" PRId64, row->calls) : NULL, NULL);
    if (t->any_stake)
        put_figure(run, stake_words(run, row, t->view) ? lf_format_duration(run->arena, row->stake_ns) : NULL, share);
    for (size_t k = 0; k < t->varying_count; k++)
        put_figure(run, has_shared_message(t, index) ? t->messages[index].figures.items[t->varying[k]] : NULL, NULL);
    if (t->any_words)
        put_words(t, index);
    html_markup(run, "</tr>\n");
}

static void put_table(const finding_table *t)
{
    cli *run = t->run;
    html_markup(run, "<div class=\"table\"><table data-page=\"%zu\"><thead><tr>%s",
                t->view->warning_cases < t->count ? t->view->warning_cases : t->count,
                t->any_kernel ? "<th>kernel</th>" : "");
    if (t->rows[0]->peers.count > 0)
        html_styled(run, "th", "right", lf_peers_noun(t->view->peers), NULL);
    html_markup(run, "%s%s%s", t->any_launch ? "<th class=\"right\">grid</th><th class=\"right\">block</th>" : "",
                t->any_kernel ? "<th class=\"right\">calls</th>" : "",
                t->any_stake ? "<th class=\"right\">at stake</th>" : "");
    for (size_t k = 0; k < t->varying_count; k++)
        html_markup(run, "<th class=\"right\"><var class=\"letter\">%s</var></th>", column_letter(t, k));
    html_markup(run, "%s</tr></thead><tbody>\n", t->any_words ? "<th>details</th>" : "");
    for (size_t i = 0; i < t->count; i++)
        put_row(t, i);
    html_markup(run, "</tbody></table></div>\n");
}

static void put_summary(cli *run, const lf_finding_group *group, const findings_view *view)
{
    const lf_finding *f = group->first;
    const char *stake = stake_words(run, group, view);
    lf_list parts = {0};
    if (stake)
        lf_list_push(run->arena, &parts, stake);
    if (group->calls > 0 && group->kernels.count > 0)
        lf_list_printf(run->arena, &parts, "%" PRId64 " launch%s of %zu kernel%s", group->calls,
                       group->calls == 1 ? "" : "es", group->kernels.count, lf_plural((int64_t)group->kernels.count));
    if (group->peers.count > 0)
        lf_list_printf(run->arena, &parts, "on %s", lf_name_peers(run->arena, view->peers, &group->peers));
    html_markup(run, "<summary>");
    html_styled(run, "span", cli_string(run, "tag %s", severity_style(f->severity)), lf_severity_name(f->severity),
                NULL);
    html_styled(run, "span", "bold", f->id, NULL);
    html_styled(run, "span", "extent dim", lf_list_join(run->arena, &parts, ", ", ", "), NULL);
    html_markup(run, "</summary>\n");
}

static void put_group(cli *run, const lf_finding_group *group, const findings_view *view, size_t limit, bool open)
{
    finding_table t = {run, view, LF_ITEMS(lf_finding_group, group->cases),
                       .count = group->cases.count < limit ? group->cases.count : limit};
    lf_list assumptions = {0};
    lf_map seen = {0};
    if (t.count == 0)
        return;
    survey(&t);
    html_markup(run, "<details class=\"finding stacked of-%s\" id=\"%s\"%s>", lf_severity_name(group->first->severity),
                group->first->id, open ? " open" : "");
    put_summary(run, group, view);
    put_shared_words(&t);
    if (t.any_kernel || t.count > 1)
        put_table(&t);
    if (t.count < group->cases.count)
        html_styled(run, "p", "caption", cli_string(run, "--all lists %zu more.", group->cases.count - t.count), NULL);
    for (size_t i = 0; i < t.count; i++)
        collect_assumptions(run, t.rows[i]->first, &seen, &assumptions);
    if (assumptions.count > 0)
        html_styled(run, "p", "caption",
                    cli_string(run, "Assumed: %s.", lf_list_join(run->arena, &assumptions, "; ", "; ")), NULL);
    html_markup(run, "</details>\n");
}

/* Information starts folded, unless it comes first. */
void tabulate_findings(cli *run, const lf_audit_report *report, const lf_map *names)
{
    const lf_audit *audit = report->audit;
    const size_t in_sight = report->all ? SIZE_MAX : (size_t)lf_or(report->top, ROWS_IN_SIGHT);
    const findings_view view = {in_sight, in_sight, names, lf_total_audit(audit).whole_ns, &report->peers};
    const lf_list groups =
        lf_group_findings(run->arena, audit->findings, audit->finding_count, &report->peers, LF_CASE_PER_LAUNCH);
    for (size_t i = 0; i < groups.count; i++) {
        const lf_finding_group *group = groups.items[i];
        put_group(run, group, &view, in_sight > ROWS_KEPT ? in_sight : ROWS_KEPT,
                  i == 0 || report->all || group->first->severity > LF_SEVERITY_INFO);
    }
}
