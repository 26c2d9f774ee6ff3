/* Where the time goes, the findings, the waves of the launches with a tail, and every kernel. */
#include "cli/views/audit.h"

#include <inttypes.h>
#include <string.h>

#include "cli/html/chart.h"
#include "cli/html/page.h"
#include "cli/terminal.h"
#include "cli/views/findings.h"
#include "cli/views/short_names.h"
#include "support/format.h"

enum {
    CASES = 5, /* of each finding, unless the settings say */
    BARS = 12,
    TAILS = 6,
    WAVES_DRAWN = 8,
    /* Each figure has a row for each kernel: its name, a drawing and a caption. */
    FIGURE_WIDTH = 1160,
    NAME_COLUMNS = 56, /* of the fixed-width font of "name" in page.css, which must fit left of the drawing */
    DRAWING_LEFT = 400,
    DRAWING_WIDTH = 440,
    BAR_ROW = 22,
    WAVE_ROW = 44
};

static void draw_name(cli *run, const lf_map *names, const char *name, double y)
{
    figure_text(run, DRAWING_LEFT - 10, y, "end", "ink name",
                cli_shorten(run, short_name_of(names, name), NAME_COLUMNS));
}

static void draw_box(cli *run, const char *style, double x, double y, double width, double height, const char *tooltip)
{
    html_markup(run, "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"", style, x, y, width,
                height);
    figure_end_shape(run, "rect", tooltip);
}

void draw_time_by_kernel(cli *run, const lf_audit *audit, const lf_map *names)
{
    const bool timed = audit->total_ns > 0;
    const lf_list list = lf_total_kernels(run->arena, audit);
    const lf_kernel_total *const *totals = LF_ITEMS(lf_kernel_total, list);
    if (list.count == 0 || totals[0]->amount <= 0)
        return;
    const size_t shown = list.count < BARS ? list.count : BARS;
    html_heading(run, timed ? "Time by kernel" : "Launches by kernel");
    figure_begin(run, shown < list.count ? cli_string(run, "The first %zu of %zu", shown, list.count) : "",
                 FIGURE_WIDTH, BAR_ROW * (double)shown + 4);
    for (size_t i = 0; i < shown; i++) {
        const double amount = totals[i]->amount, y = BAR_ROW * (double)i + 4;
        const double width = DRAWING_WIDTH * amount / totals[0]->amount;
        draw_name(run, names, totals[i]->name, y + 12);
        draw_box(run, "bar s0", DRAWING_LEFT, y, width, BAR_ROW - 6, totals[i]->name);
        figure_text(run, DRAWING_LEFT + width + 8, y + 12, "start", "",
                    cli_string(run, "%s, %s",
                               timed ? lf_format_duration(run->arena, amount) : cli_string(run, "%.0f", amount),
                               lf_format_percent(run->arena, totals[i]->share)));
    }
    figure_end(run);
}

/* A box for each wave, filled as far as its blocks fill the device. */
static void draw_waves(cli *run, const lf_map *names, const lf_audit_kernel *k, double y)
{
    const lf_waves *w = k->occupancy->waves;
    const double pitch = (double)DRAWING_WIDTH / WAVES_DRAWN, height = WAVE_ROW - 10;
    const double filled = (double)w->tail_blocks / (double)w->capacity;
    const double tail_x = DRAWING_LEFT + pitch * (double)w->full_waves;
    const char *tail =
        cli_string(run, "%" PRId64 " of %" PRId64 " %ss", w->tail_blocks, w->capacity, k->occupancy->terms->block);
    draw_name(run, names, k->name, y + 13);
    figure_text(run, DRAWING_LEFT - 10, y + 29, "end", "",
                cli_string(run, "grid %s, block %s", lf_format_shape(run->arena, k->launch->grid),
                           lf_format_shape(run->arena, k->launch->block)));
    for (int64_t i = 0; i < w->full_waves; i++)
        draw_box(run, "bar s0", DRAWING_LEFT + pitch * (double)i, y, pitch - 4, height, "a full wave");
    draw_box(run, "slot", tail_x, y, pitch - 4, height, tail);
    draw_box(run, "bar s1 tail", tail_x, y + height * (1 - filled), pitch - 4, height * filled, tail);
    figure_text(run, tail_x + pitch + 6, y + 21, "start", "", cli_string(run, "%s in the last wave", tail));
}

static const char *launch_key(cli *run, const char *kernel, const lf_launch *launch)
{
    return cli_string(run, "%" PRId64 " %" PRId64 " %s", lf_volume(launch->grid), lf_volume(launch->block), kernel);
}

/* The costliest launches with a finding about their last wave. */
static lf_list choose_tails(cli *run, const lf_audit *audit)
{
    lf_map with_tail = {0};
    for (size_t i = 0; i < audit->finding_count; i++) {
        const lf_finding *f = audit->findings[i];
        if (!f->kernel || !f->launch || (strcmp(f->id, "tail_wave") != 0 && strcmp(f->id, "too_few_blocks") != 0))
            continue;
        const char *key = launch_key(run, f->kernel, f->launch);
        lf_map_put(run->arena, &with_tail, key, strlen(key), f);
    }
    lf_list chosen = {0};
    lf_map drawn = {0};
    for (size_t i = 0; i < audit->kernel_count && chosen.count < TAILS; i++) {
        const lf_audit_kernel *k = audit->kernels[i];
        const lf_waves *w = k->occupancy ? k->occupancy->waves : NULL;
        if (!w || w->tail_blocks == 0 || w->full_waves >= WAVES_DRAWN)
            continue;
        const char *key = launch_key(run, k->name, k->launch);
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
    figure_begin(run, "Time runs to the right, and each box is as many blocks as the GPU holds", FIGURE_WIDTH,
                 WAVE_ROW * (double)tails.count + 6);
    for (size_t i = 0; i < tails.count; i++)
        draw_waves(run, names, tails.items[i], WAVE_ROW * (double)i + 6);
    figure_end(run);
}

void print_audit_html(cli *run, const lf_audit_report *report)
{
    const lf_audit *audit = report->audit;
    const size_t cases = report->all ? SIZE_MAX : (size_t)lf_or(report->top, CASES);
    const lf_map names = shorten_kernel_names(run, audit);
    html_begin(run, "Launch audit");
    print_audit_overview(run, report, SIZE_MAX - 1);
    draw_time_by_kernel(run, audit, &names);
    html_heading(run, "Findings, the gravest first");
    print_audit_verdict(run, report, &(findings_view){cases, cases, &names, report->totals.whole_ns});
    draw_tails(run, audit, &names);
    html_heading(run, "Every kernel and shape");
    print_audit_kernels(run, report, &names, SIZE_MAX, true);
    html_end(run);
}
