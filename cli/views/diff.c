/* `launchfit diff` for people: on a terminal, and in a pull request. */
#include <inttypes.h>
#include <string.h>

#include "cli/table_cells.h"
#include "cli/views/diff_sites.h"
#include "cli/views/short_names.h"
#include "commands/diff.h"
#include "support/format.h"
#include "support/short_name.h"

enum {
    NAME_WIDTH = 70,
    MOST_INFOS = 20,
    MOST_NOTES = 20,
    MOST_MARKDOWN = 60000 /* GitHub refuses a comment of over 65,536 characters */
};

/* As an audit has them, and the same in the table of sites as in the changes. */
static lf_map site_names(cli *run, const lf_build_diff *diff)
{
    lf_list all = {0};
    for (size_t i = 0; i < diff->sites.count; i++)
        lf_list_push(run->arena, &all, LF_ITEMS(lf_kernel_change, diff->sites)[i]->kernel->name);
    return shorten_names(run, &all);
}

static const char *const *short_names(cli *run, const lf_build_diff *diff, const lf_map *of_sites)
{
    lf_list names = {0};
    for (size_t i = 0; i < diff->changes.count; i++) {
        const char *name = LF_ITEMS(lf_kernel_change, diff->changes)[i]->kernel->name;
        lf_list_push(run->arena, &names, name ? short_name_of(of_sites, name) : "(no name)");
    }
    if (diff->times)
        return lf_arena_failed(run->arena) ? NULL : LF_ITEMS(char, names);
    return lf_short_names(run->arena, LF_ITEMS(char, names), names.count, NAME_WIDTH);
}

/* Every failure, warning and waiver, but only the first of the rest: a new library would add thousands. */
static size_t listed_count(const lf_build_diff *diff)
{
    return (size_t)lf_min((int64_t)diff->changes.count,
                          diff->failures + diff->unjudged + diff->warnings + diff->waived + MOST_INFOS);
}

static const char *label_of(const lf_kernel_change *change)
{
    return change->fails ? "FAIL" : change->waiver ? "waived" : lf_severity_name(change->check->severity);
}

static const char *verdict(cli *run, const lf_build_diff *diff)
{
    lf_list parts = {0};
    lf_list_printf(run->arena, &parts, "%" PRId64 " regression%s", diff->failures, lf_plural(diff->failures));
    if (diff->unjudged > 0)
        lf_list_printf(run->arena, &parts, "%" PRId64 " unjudged", diff->unjudged);
    if (diff->warnings > 0)
        lf_list_printf(run->arena, &parts, "%" PRId64 " warning%s", diff->warnings, lf_plural(diff->warnings));
    if (diff->waived > 0)
        lf_list_printf(run->arena, &parts, "%" PRId64 " waived", diff->waived);
    return cli_string(run, "%s: %s",
                      diff->passed         ? "Passed"
                      : diff->failures > 0 ? "Failed"
                                           : "Not judged",
                      lf_list_join(run->arena, &parts, ", ", ", "));
}

static const char *device_totals(cli *run, const lf_build_diff *diff, const lf_device_diff *totals)
{
    const int64_t *ns = totals->total_ns;
    return cli_string(
        run, "%s: %" PRId64 " %s%s compared, %" PRId64 " added, %" PRId64 " removed%s",
        cli_device_title(run, totals->device), totals->compared, diff->times ? "launch site" : "kernel",
        lf_plural(totals->compared), totals->added, totals->removed,
        lf_known(ns[0]) && lf_known(ns[1])
            ? cli_string(run, "; %s %s", diff->times, lf_format_growth(run->arena, (double)ns[0], (double)ns[1]))
            : "");
}

static void print_text(cli *run, const lf_build_diff *diff)
{
    const lf_map of_sites = site_names(run, diff);
    const char *const *names = short_names(run, diff, &of_sites);
    const size_t listed = listed_count(diff);
    for (size_t i = 0; names && i < listed; i++) {
        const lf_kernel_change *change = diff->changes.items[i];
        const bool warns = !change->waiver && change->check->severity == LF_SEVERITY_WARNING;
        const size_t indent = sizeof "warning";
        cli_put(run, change->fails ? CLI_BAD : warns ? CLI_WARNING : CLI_DIM, label_of(change));
        cli_spaces(run, indent - strlen(label_of(change)));
        cli_flow(run, CLI_BOLD, indent,
                 cli_string(run, "%s on %s [%s]", names[i], lf_device_name(change->device), change->check->id));
        cli_spaces(run, indent);
        cli_flow(run, CLI_PLAIN, indent, change->message);
        if (change->waiver) {
            cli_spaces(run, indent);
            cli_flow(run, CLI_DIM, indent, cli_string(run, "reason: %s", change->waiver));
        }
    }
    if (listed < diff->changes.count)
        cli_paragraph(run, CLI_DIM, "and %zu more, which --format json lists", diff->changes.count - listed);
    const site_table sites = tabulate_sites(run, diff, &of_sites);
    cli_gap(run);
    cli_table_print(&sites.table);
    if (sites.rest)
        cli_paragraph(run, CLI_DIM, "%s", sites.rest);
    cli_gap(run);
    for (size_t i = 0; i < diff->devices.count; i++)
        cli_paragraph(run, CLI_PLAIN, "%s", device_totals(run, diff, diff->devices.items[i]));
    for (size_t i = 0; i < diff->notes.count; i++)
        cli_paragraph(run, CLI_DIM, "note: %s", LF_ITEMS(char, diff->notes)[i]);
    cli_paragraph(run, diff->passed ? CLI_GOOD : CLI_BAD, "%s", verdict(run, diff));
}

/* Text that stays text: no markup, HTML, mention or end of a cell. */
static void put_markdown(cli *run, const char *before, const char *text, const char *after)
{
    lf_text *out = &run->out;
    lf_text_add(out, before);
    for (const char *at = text; *at;) {
        uint32_t character = 0;
        const size_t length = lf_utf8_decode(at, &character);
        if (length == 0 || lf_is_unsafe_character(character))
            lf_text_add(out, " ");
        else if (*at == '@' || *at == '#')
            lf_text_printf(out, "%c&#8203;", *at);
        else if (*at == '<')
            lf_text_add(out, "&lt;");
        else if (strchr("\\`*_[]|~&$", *at))
            lf_text_printf(out, "\\%c", *at);
        else
            lf_text_append(out, at, length);
        at += length ? length : 1;
    }
    lf_text_add(out, after);
}

static void put_markdown_sites(cli *run, const site_table *sites)
{
    const cli_table *table = &sites->table;
    for (size_t row = 0; row < row_count(table); row++) {
        for (size_t column = 0; column < table->headings.count; column++)
            put_markdown(run, "| ", cell_at(table, row, column).text, " ");
        for (size_t column = 0; row == 0 && column < table->headings.count; column++)
            lf_text_printf(&run->out, "%s|---%s", column == 0 ? "|\n" : "",
                           heading_at(table, column)->right ? ":" : "");
        lf_text_add(&run->out, row + 1 < row_count(table) ? "|\n" : "|\n\n");
    }
    if (sites->rest)
        put_markdown(run, "", sites->rest, "\n\n");
}

static void print_markdown(cli *run, const lf_build_diff *diff)
{
    const lf_map of_sites = site_names(run, diff);
    const char *const *names = short_names(run, diff, &of_sites);
    put_markdown(run, diff->times ? "### Launches\n\n**" : "### Kernel resources\n\n**", verdict(run, diff), "**\n\n");
    const site_table sites = tabulate_sites(run, diff, &of_sites);
    put_markdown_sites(run, &sites);
    if (diff->changes.count > 0)
        lf_text_add(&run->out, "| | Kernel | Device | Check | Change |\n|---|---|---|---|---|\n");
    size_t row = 0;
    for (; names && row < listed_count(diff) && run->out.length < MOST_MARKDOWN; row++) {
        const lf_kernel_change *change = diff->changes.items[row];
        lf_text_printf(&run->out, change->fails ? "| **%s** " : "| %s ", label_of(change));
        put_markdown(run, "| ", names[row], " ");
        put_markdown(run, "| ", lf_device_name(change->device), " ");
        lf_text_printf(&run->out, "| `%s` ", change->check->id);
        put_markdown(run, "| ", change->message, "");
        if (change->waiver)
            put_markdown(run, "<br>Reason: ", change->waiver, "");
        lf_text_add(&run->out, " |\n");
    }
    if (row < diff->changes.count)
        lf_text_printf(&run->out, "\n%zu more are not shown.\n", diff->changes.count - row);
    lf_text_add(&run->out, diff->changes.count > 0 ? "\n" : "");
    for (size_t i = 0; i < diff->devices.count; i++)
        put_markdown(run, "- ", device_totals(run, diff, diff->devices.items[i]), "\n");
    for (size_t i = 0; i < diff->notes.count && i < MOST_NOTES; i++)
        put_markdown(run, "- Note: ", LF_ITEMS(char, diff->notes)[i], "\n");
}

static void print_report(cli *run, const void *report)
{
    (cli_format_is(run, "text") ? print_text : print_markdown)(run, &((const lf_diff_report *)report)->diff);
}

const cli_view cli_diff_view = {.print = print_report};
