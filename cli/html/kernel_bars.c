/* A bar for the time of each large kernel, marked with its findings and with the part that they put at stake. */
#include <math.h>

#include "cli/html/audit.h"
#include "cli/views/short_names.h"
#include "support/format.h"

enum {
    LARGEST = 12,
    SMALLER_WITH_WARNINGS = 6
};

static void draw_bar(cli *run, const lf_kernel_total *sum, double longest, bool timed, const lf_map *names)
{
    html_markup(run, "<div class=\"row\"><div class=\"label\">");
    html_styled(run, "span", "name", short_name_of(names, sum->name), sum->name);
    html_markup(run, "</div><div><div class=\"time\" style=\"width:%.2f%%\">", 100 * sum->amount / longest);
    if (timed && sum->stake_ns > 0 && sum->amount > 0)
        html_markup(run, "<span class=\"stake\" style=\"width:%.2f%%\" title=\"up to %s at stake\"></span>",
                    100 * fmin(1, sum->stake_ns / sum->amount), lf_format_duration(run->arena, sum->stake_ns));
    html_markup(run, "</div></div><div class=\"figures\">");
    const char *amount = timed ? lf_format_duration(run->arena, sum->amount) : cli_string(run, "%.0f", sum->amount);
    html_styled(run, "span", "amount", sum->amount > 0 ? amount : "-", NULL);
    html_styled(run, "span", "share dim",
                sum->amount <= 0      ? ""
                : sum->share < 0.0005 ? "<0.1%"
                                      : cli_string(run, "%.1f%%", 100 * sum->share),
                NULL);
    for (size_t i = 0; i < sum->findings.count; i++) {
        const lf_finding *f = sum->findings.items[i];
        html_markup(run, "<a class=\"tag %s\" href=\"#%s\">%s</a>", severity_style(f->severity), f->id, f->id);
    }
    html_markup(run, "</div></div>\n");
}

/* Says whether any of them has time at stake. */
static bool draw_bars(cli *run, const lf_list *totals, double longest, bool timed, const lf_map *names)
{
    size_t shown = 0;
    double rest = 0;
    bool any_stake = false;
    for (size_t i = 0; i < totals->count; i++) {
        const lf_kernel_total *sum = totals->items[i];
        if (i >= LARGEST && (shown == LARGEST + SMALLER_WITH_WARNINGS || !lf_is_warned(sum))) {
            rest += sum->share;
            continue;
        }
        draw_bar(run, sum, longest, timed, names);
        any_stake |= timed && sum->stake_ns > 0;
        shown++;
    }
    if (shown < totals->count)
        html_markup(run, "<div class=\"row dim\"><div class=\"label\">and %zu more, with %.1f%% together</div></div>\n",
                    totals->count - shown, 100 * rest);
    return any_stake;
}

/* The devices of a dry run are alternatives, whose times do not add up. They share a scale. */
void draw_kernel_bars(cli *run, const lf_audit_report *report, const lf_map *names)
{
    const lf_audit *audit = report->audit;
    const bool timed = audit->total_ns > 0, by_device = report->peers.kind == LF_PEERS_DEVICES;
    const size_t count = by_device ? audit->input_count : 1;
    lf_list *totals = lf_arena_alloc(run->arena, count, sizeof *totals);
    if (!totals)
        return;
    double longest = 0;
    for (size_t i = 0; i < count; i++) {
        totals[i] = lf_total_kernels(run->arena, audit, by_device ? audit->inputs[i] : NULL);
        longest = fmax(longest, totals[i].count > 0 ? LF_ITEMS(lf_kernel_total, totals[i])[0]->amount : 0);
    }
    if (longest <= 0)
        return;
    html_heading(run, !timed                        ? "Launches by kernel"
                      : lf_run_of(audit->inputs[0]) ? "Predicted time by kernel"
                                                    : "Time by kernel");
    bool any_stake = false;
    html_markup(run, "<div class=\"rows\">\n");
    for (size_t i = 0; i < count; i++) {
        if (by_device && totals[i].count > 0)
            html_element(run, "h3", lf_device_name(audit->inputs[i]->device));
        any_stake |= draw_bars(run, &totals[i], longest, timed, names);
    }
    html_markup(run, "</div>\n");
    if (any_stake)
        html_styled(run, "p", "caption", "Orange is the part of a kernel's time that its warnings put at stake.", NULL);
}
