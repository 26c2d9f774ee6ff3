/* The page of an audit: the main figures, where the time goes, the findings, tails of waves, and every kernel. */
#include "cli/html/audit.h"

#include <inttypes.h>
#include <string.h>

#include "cli/table.h"
#include "cli/views/audit.h"
#include "cli/views/short_names.h"
#include "commands/shared/findings.h"
#include "support/format.h"

enum {
    TAILS = 6,
    WAVES_DRAWN = 8
};

static void draw_tile(cli *run, const char *style, const char *figure, const char *label)
{
    html_markup(run, "<div class=\"tile\">");
    html_styled(run, "strong", style, figure, NULL);
    html_styled(run, "span", "dim", label, NULL);
    html_markup(run, "</div>\n");
}

/* Over the inputs that have a timeline. */
static void draw_idle_tile(cli *run, const lf_audit *audit)
{
    double span_ns = 0, idle_ns = 0;
    bool lacks_copies = false;
    for (size_t i = 0; i < audit->input_count; i++) {
        const lf_time_use *time = lf_time_use_of(audit->inputs[i]);
        span_ns += time->strip ? (double)time->span_ns : 0;
        idle_ns += time->strip ? (double)time->idle_ns : 0;
        lacks_copies |= time->strip && !lf_known(time->copy_ns);
    }
    if (span_ns > 0)
        draw_tile(run, "", lf_format_percent(run->arena, idle_ns / span_ns),
                  cli_string(run, "idle%s, of %s%s", lacks_copies ? " or copying" : "",
                             lf_format_duration(run->arena, span_ns), audit->input_count > 1 ? " in all" : ""));
}

static void draw_gravest_tile(cli *run, const lf_audit *audit)
{
    const lf_list groups =
        lf_group_findings(run->arena, audit->findings, audit->finding_count, NULL, LF_CASE_PER_MESSAGE);
    const lf_finding_group *gravest = groups.count > 0 ? groups.items[0] : NULL;
    if (!gravest || gravest->first->severity == LF_SEVERITY_INFO)
        return;
    draw_tile(run, severity_style(gravest->first->severity), gravest->first->id,
              gravest->stake_ns >= 1
                  ? cli_string(run, "comes first, with up to %s", lf_format_duration(run->arena, gravest->stake_ns))
                  : "comes first");
}

static void draw_tiles(cli *run, const lf_audit_report *report)
{
    const lf_audit *audit = report->audit;
    const lf_list totals = lf_total_kernels(run->arena, audit, NULL);
    const char *launches =
        cli_string(run, "%" PRId64 " launch%s", audit->launch_count, audit->launch_count == 1 ? "" : "es");
    int64_t warned = 0;
    for (size_t i = 0; i < totals.count; i++)
        warned += lf_is_warned(totals.items[i]);
    const bool errors = audit->finding_count > 0 && audit->findings[0]->severity == LF_SEVERITY_ERROR;
    html_markup(run, "<div class=\"tiles\">\n");
    if (lf_known(audit->total_ns))
        draw_tile(run, "", lf_format_duration(run->arena, (double)audit->total_ns),
                  cli_string(run, "in kernels, over %s", launches));
    else
        draw_tile(run, "", launches, "without times");
    draw_idle_tile(run, audit);
    draw_tile(run,
              errors       ? "bad"
              : warned > 0 ? "warning"
                           : "",
              cli_string(run, "%" PRId64 " of %zu", warned, totals.count),
              errors ? "kernels have an error or a warning" : "kernels have a warning");
    draw_gravest_tile(run, audit);
    html_markup(run, "</div>\n");
}

static void tabulate_outliers(cli *run, const lf_audit_report *report, const lf_map *names)
{
    const bool ranks = report->peers.kind == LF_PEERS_RANKS;
    if (report->outliers.count == 0)
        return;
    html_heading(run, ranks ? "Ranks that stand out" : "Files that stand out");
    cli_table table = cli_table_begin(run, "on|~kernel|~what differs");
    for (size_t i = 0; i < report->outliers.count; i++) {
        const lf_outlier *odd = report->outliers.items[i];
        cli_cell_styled(&table, odd->total_ns > odd->usual_ns ? CLI_WARNING : CLI_PLAIN, odd->where);
        cli_cell_name(&table, short_name_of(names, odd->kernel), odd->kernel);
        cli_cell(&table, odd->message);
    }
    html_markup(run, "<div id=\"outliers\" class=\"stacked\">");
    cli_table_print(&table);
    html_markup(run, "</div>\n");
}

/* A box for each wave, filled as far as its blocks fill the device. */
static void draw_waves(cli *run, const lf_map *names, const lf_audit_kernel *k)
{
    const lf_waves *w = k->occupancy->waves;
    html_markup(run, "<div class=\"row\"><div class=\"label\">");
    html_styled(run, "span", "name", short_name_of(names, k->name), k->name);
    html_styled(run, "small", "dim",
                cli_string(run, "grid %s, block %s", lf_format_shape(run->arena, k->launch->grid),
                           lf_format_shape(run->arena, k->launch->block)),
                NULL);
    html_markup(run, "</div><div class=\"waves\">");
    for (int64_t i = 0; i < w->full_waves; i++)
        html_markup(run, "<span class=\"wave full\"></span>");
    html_markup(run, "<span class=\"wave\"><span class=\"tail\" style=\"height:%.1f%%\"></span></span>",
                100 * (double)w->tail_blocks / (double)w->capacity);
    html_styled(run, "span", "figures",
                cli_string(run, "%" PRId64 " of %" PRId64 " %ss in the %s wave", w->tail_blocks, w->capacity,
                           k->occupancy->terms->block, w->full_waves > 0 ? "last" : "only"),
                NULL);
    html_markup(run, "</div></div>\n");
}

/* The costliest launches with a finding about their last wave. */
static lf_list choose_tails(cli *run, const lf_audit *audit)
{
    lf_map with_tail = {0};
    for (size_t i = 0; i < audit->finding_count; i++) {
        const lf_finding *f = audit->findings[i];
        if (!f->kernel || !f->launch || (strcmp(f->id, "tail_wave") != 0 && strcmp(f->id, "too_few_blocks") != 0))
            continue;
        const char *key = lf_finding_launch_key(run->arena, f->kernel, f->launch);
        lf_map_put(run->arena, &with_tail, key, strlen(key), f);
    }
    lf_list chosen = {0};
    lf_map drawn = {0};
    for (size_t i = 0; i < audit->kernel_count && chosen.count < TAILS; i++) {
        const lf_audit_kernel *k = audit->kernels[i];
        const lf_waves *w = k->occupancy ? k->occupancy->waves : NULL;
        if (!w || w->tail_blocks == 0 || w->full_waves >= WAVES_DRAWN)
            continue;
        const char *key = lf_finding_launch_key(run->arena, k->name, k->launch);
        if (!lf_map_get(&with_tail, key, strlen(key)))
            continue;
        const int64_t shape[] = {w->blocks, w->capacity};
        if (!lf_map_get(&drawn, shape, sizeof shape))
            lf_list_push(run->arena, &chosen, k);
        lf_map_put(run->arena, &drawn, shape, sizeof shape, k);
    }
    return chosen;
}

static void draw_tails(cli *run, const lf_audit *audit, const lf_map *names)
{
    const lf_list tails = choose_tails(run, audit);
    if (tails.count == 0)
        return;
    html_heading(run, "Waves and their tails");
    html_styled(run, "p", "caption", "Time runs to the right, and each box is as many blocks as the GPU holds.", NULL);
    html_markup(run, "<div class=\"rows\">\n");
    for (size_t i = 0; i < tails.count; i++)
        draw_waves(run, names, tails.items[i]);
    html_markup(run, "</div>\n");
}

void print_audit_html(cli *run, const lf_audit_report *report)
{
    const lf_audit *audit = report->audit;
    const lf_map names = shorten_kernel_names(run, audit);
    const char *path = audit->input_count > 0 ? audit->inputs[0]->path : "";
    html_begin(run, cli_string(run, "Launch audit of %s",
                               report->peers.kind == LF_PEERS_RANKS || report->peers.kind == LF_PEERS_FILES
                                   ? cli_string(run, "%zu %s", report->peers.all.count, lf_peers_noun(&report->peers))
                               : strrchr(path, '/') ? strrchr(path, '/') + 1
                                                    : path));
    html_markup(run, "<main class=\"prose\">\n");
    if (report->peers.kind != LF_PEERS_DEVICES)
        draw_tiles(run, report);
    const bool folded = audit->input_count > 1 && !report->totals.any_unread && !audit->target &&
                        audit->kernels_filtered_out + audit->findings_filtered_out == 0 && audit->note_count == 0;
    html_markup(run, folded ? "<details class=\"card\"><summary>What was read</summary>\n" : "<div class=\"card\">\n");
    print_audit_overview(run, report, SIZE_MAX);
    html_markup(run, folded ? "</details>\n" : "</div>\n");
    draw_timelines(run, report);
    tabulate_outliers(run, report, &names);
    draw_kernel_bars(run, report, &names);
    html_heading(run, "Findings, the gravest first");
    tabulate_findings(run, report, &names);
    if (audit->finding_count == 0)
        print_nothing_found(run, report);
    draw_tails(run, audit, &names);
    html_heading(run, "Every kernel and shape");
    html_markup(run, "<div id=\"kernels\">");
    print_audit_kernels(run, report, &names, lf_share_rows(run->arena, audit, &report->peers, SIZE_MAX), SIZE_MAX,
                        true);
    html_markup(run, "</div></main>\n");
    html_end(run);
}
