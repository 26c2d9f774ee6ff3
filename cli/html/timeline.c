/* A strip for each input with a timeline, which shows when kernels ran, when copies did, and when nothing did. */
#include <math.h>

#include "cli/html/audit.h"
#include "support/format.h"

enum {
    MOST_STRIPS = 16,
    TALL_STRIPS = 3,
    AXIS_STEPS = 4,
    HEIGHT = 100
};

static void draw_key(cli *run, const char *style, const char *label, int64_t ns, int64_t span_ns)
{
    const double share = (double)ns / (double)span_ns;
    html_styled(run, "span", cli_string(run, "key %s", style),
                cli_string(run, "%s %s (%s)", label, lf_format_duration(run->arena, (double)ns),
                           ns > 0 && share < 0.001 ? "<0.1%" : lf_format_percent(run->arena, share)),
                NULL);
}

/* Copies are drawn first, as high as both together, and the kernels in front of them. */
static void draw_area(cli *run, const lf_strip_bin *strip, bool with_copies)
{
    html_markup(run, "<path class=\"%s\" d=\"M0 %d", with_copies ? "copies" : "kernels", HEIGHT);
    for (size_t i = 0; i < LF_STRIP_BINS; i++)
        html_markup(run, "V%.1fh1", HEIGHT * (1 - fmin(1, strip[i].kernel + (with_copies ? strip[i].copy : 0))));
    html_markup(run, "V%dz\"/>\n", HEIGHT);
}

static void draw_bins(cli *run, const lf_time_use *time)
{
    for (size_t i = 0; i < LF_STRIP_BINS; i++)
        html_markup(
            run,
            "<rect x=\"%zu\" width=\"1\" height=\"%d\"><title>from %s: kernels %.0f%%, copies %.0f%%</title></rect>", i,
            HEIGHT, lf_format_duration(run->arena, (double)time->span_ns * (double)i / LF_STRIP_BINS),
            100.0 * time->strip[i].kernel, 100.0 * time->strip[i].copy);
}

static void draw_axis(cli *run, double span_ns)
{
    html_markup(run, "<div class=\"axis\"><span>0</span>");
    for (int step = 1; step <= AXIS_STEPS; step++)
        html_element(run, "span", lf_format_duration(run->arena, span_ns * step / AXIS_STEPS));
    html_markup(run, "</div>\n");
}

/* `axis_ns` is the time that the page's whole width stands for. */
static void draw_strip(cli *run, const char *title, const lf_time_use *time, double axis_ns, bool low)
{
    const int64_t copies_ns = time->span_ns - time->busy_ns - time->idle_ns;
    html_markup(run, "<div class=\"strip%s\"><div>", low ? " low" : "");
    if (title)
        html_styled(run, "span", "bold", title, NULL);
    draw_key(run, "kernels", "kernels", time->busy_ns, time->span_ns);
    if (copies_ns > 0)
        draw_key(run, "copies", "only copies", copies_ns, time->span_ns);
    draw_key(run, "idle", lf_known(time->copy_ns) ? "idle" : "idle or copying", time->idle_ns, time->span_ns);
    html_markup(run,
                "</div><svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\" style=\"width:%.2f%%\" role=\"img\" "
                "aria-label=\"The GPU's work over time\">\n",
                LF_STRIP_BINS, HEIGHT, 100 * (double)time->span_ns / axis_ns);
    draw_area(run, time->strip, true);
    draw_area(run, time->strip, false);
    draw_bins(run, time);
    html_markup(run, "</svg>\n");
    draw_axis(run, axis_ns);
    html_markup(run, "</div>\n");
}

static const lf_time_use *typical_time(const lf_agreement *alike)
{
    return lf_time_use_of(alike->typical->item);
}

void draw_timelines(cli *run, const lf_audit_report *report)
{
    const lf_peers *peers = &report->peers;
    const lf_list alike = lf_share_inputs(run->arena, report->audit, peers, &report->outliers);
    lf_list drawn = {0};
    double longest_ns = 0;
    for (size_t i = 0; i < alike.count; i++) {
        const lf_time_use *time = typical_time(alike.items[i]);
        if (!time->strip || time->span_ns <= 0)
            continue;
        lf_list_push(run->arena, &drawn, alike.items[i]);
        longest_ns = fmax(longest_ns, (double)time->span_ns);
    }
    if (drawn.count == 0)
        return;
    const size_t shown = report->all || drawn.count < MOST_STRIPS ? drawn.count : MOST_STRIPS;
    html_heading(run, "Timeline");
    for (size_t i = 0; i < shown; i++) {
        const lf_agreement *each = drawn.items[i];
        const char *title = lf_name_peers(run->arena, peers, &each->peers);
        if (title && each->peers.count > 1)
            title = cli_string(run, "%s (%s%s is drawn)", title, peers->kind == LF_PEERS_RANKS ? "rank " : "",
                               each->typical->peer->name);
        draw_strip(run, title, typical_time(each),
                   peers->kind == LF_PEERS_RANKS ? longest_ns : (double)typical_time(each)->span_ns,
                   shown > TALL_STRIPS);
    }
    html_styled(run, "p", "caption",
                cli_string(run,
                           "From the first kernel or copy to the last. The height is the busy share of each moment.%s",
                           shown < drawn.count ? cli_string(run, " --all draws %zu more.", drawn.count - shown) : ""),
                NULL);
}
