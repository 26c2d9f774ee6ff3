/* Predicted time over the candidates: a curve for 1-D blocks, and a heat map for the others. */
#include <inttypes.h>
#include <math.h>

#include "cli/html/chart.h"
#include "cli/terminal.h"
#include "cli/views/advice.h"
#include "support/format.h"

enum {
    MOST_EXTENTS = 24,
    CELL_WIDTH = 44,
    CELL_HEIGHT = 22,
    MARGIN = 56
};

static double slowdown(const lf_advice *advice, const lf_choice *choice)
{
    return choice->score / advice->candidates[0]->score;
}

static const char *describe(cli *run, const lf_advice *advice, const lf_choice *choice)
{
    const char *time = lf_format_duration(run->arena, 1e3 * choice->predicted_us);
    return cli_string(run, "%s: %s%s%.2f times the least, at %s occupancy", lf_format_shape(run->arena, choice->block),
                      time ? time : "", time ? ", " : "", slowdown(advice, choice),
                      lf_format_percent(run->arena, choice->occupancy));
}

static int by_threads(const void *a, const void *b)
{
    const int64_t first = lf_volume(((const lf_choice *)a)->block), second = lf_volume(((const lf_choice *)b)->block);
    return (first > second) - (first < second);
}

static void draw_curve(cli *run, const lf_advice *advice, const char *title)
{
    lf_list sorted = {0};
    chart_axis x =
        chart_axis_of(cli_string(run, "%ss per %s", advice->terms->thread, advice->terms->block), CHART_LOG2);
    chart_axis y = chart_axis_of("predicted time, over the least", CHART_LINEAR);
    for (size_t i = 0; i < advice->candidate_count; i++) {
        lf_list_push(run->arena, &sorted, advice->candidates[i]);
        chart_include(&x, (double)lf_volume(advice->candidates[i]->block));
        chart_include(&y, 1.1 * slowdown(advice, advice->candidates[i]));
    }
    lf_list_sort(&sorted, by_threads);
    chart c = chart_begin(run, title, x, y);
    chart_guide(&c, c.x.least, 1 + advice->tie_margin, c.x.most, 1 + advice->tie_margin);
    const lf_choice *const *choices = LF_ITEMS(lf_choice, sorted);
    for (size_t i = 0; i < sorted.count; i++)
        chart_curve_to(&c, (double)choices[i]->block.x, slowdown(advice, choices[i]));
    chart_end_curve(&c, 0);
    for (size_t i = 0; i < sorted.count; i++)
        chart_dot(&c, 0, (double)choices[i]->block.x, slowdown(advice, choices[i]), describe(run, advice, choices[i]));
    const lf_choice *best = advice->choice;
    chart_mark(&c, 1, (double)best->block.x, slowdown(advice, best), describe(run, advice, best));
    chart_label(&c, (double)best->block.x, slowdown(advice, best), lf_format_shape(run->arena, best->block));
    figure_end(run);
}

/* The distinct extents along one side of the map, in order. */
typedef struct map_side {
    int64_t values[MOST_EXTENTS];
    size_t count;
} map_side;

static size_t place_of(const map_side *side, int64_t value)
{
    size_t place = 0;
    while (place < side->count && side->values[place] < value)
        place++;
    return place;
}

static bool has_extent(const map_side *side, int64_t value)
{
    const size_t place = place_of(side, value);
    return place < side->count && side->values[place] == value;
}

static void add_extent(map_side *side, int64_t value)
{
    if (has_extent(side, value) || side->count == MOST_EXTENTS)
        return;
    const size_t place = place_of(side, value);
    for (size_t i = side->count++; i > place; i--)
        side->values[i] = side->values[i - 1];
    side->values[place] = value;
}

/* From deep blue for the fastest to near white at three times as long. */
static void draw_cell(cli *run, const lf_advice *advice, const lf_choice *choice, double x, double y)
{
    const double ratio = slowdown(advice, choice);
    const double paleness = sqrt(fmin(log(fmax(ratio, 1)) / log(3), 1));
    html_markup(run, "<rect class=\"cell\" x=\"%g\" y=\"%g\" width=\"%d\" height=\"%d\" fill=\"hsl(214 65%% %.0f%%)\"",
                x + 1, y + 1, CELL_WIDTH - 2, CELL_HEIGHT - 2, 28 + 66 * paleness);
    figure_end_shape(run, "rect", describe(run, advice, choice));
    figure_text(run, x + CELL_WIDTH / 2.0, y + 15, "middle", paleness < 0.45 ? "on-dark" : "on-light",
                cli_string(run, "%.*f", ratio < 10 ? 2 : 0, ratio));
    if (lf_shape_equal(choice->block, advice->choice->block))
        html_markup(run, "<rect class=\"ring\" x=\"%g\" y=\"%g\" width=\"%d\" height=\"%d\"/>", x + 1, y + 1,
                    CELL_WIDTH - 2, CELL_HEIGHT - 2);
}

/* A 3-D block is shown in the plane of the advice. */
static void draw_heat_map(cli *run, const lf_advice *advice, const char *title)
{
    const lf_dim3 best = advice->choice->block;
    map_side across = {{best.x}, 1}, down = {{best.y}, 1};
    for (size_t i = 0; i < advice->candidate_count; i++) {
        if (advice->candidates[i]->block.z == best.z) {
            add_extent(&across, advice->candidates[i]->block.x);
            add_extent(&down, advice->candidates[i]->block.y);
        }
    }
    const double width = CELL_WIDTH * (double)across.count, height = CELL_HEIGHT * (double)down.count;
    figure_begin(run, best.z > 1 ? cli_string(run, "%s, with %" PRId64 " in z", title, best.z) : title,
                 fmax(MARGIN + width, 440), MARGIN + height);
    figure_text(run, MARGIN + width / 2, 24, "middle", "", "x");
    figure_text(run, 8, MARGIN + height / 2, "middle", "", "y");
    for (size_t i = 0; i < across.count; i++)
        figure_text(run, MARGIN + CELL_WIDTH * ((double)i + 0.5), MARGIN - 8, "middle", "",
                    cli_string(run, "%" PRId64, across.values[i]));
    for (size_t i = 0; i < down.count; i++)
        figure_text(run, MARGIN - 8, MARGIN + CELL_HEIGHT * (double)i + 15, "end", "",
                    cli_string(run, "%" PRId64, down.values[i]));
    for (size_t i = 0; i < advice->candidate_count; i++) {
        const lf_dim3 block = advice->candidates[i]->block;
        if (block.z == best.z && has_extent(&across, block.x) && has_extent(&down, block.y))
            draw_cell(run, advice, advice->candidates[i], MARGIN + CELL_WIDTH * (double)place_of(&across, block.x),
                      MARGIN + CELL_HEIGHT * (double)place_of(&down, block.y));
    }
    figure_end(run);
}

static bool is_one_dimensional(const lf_advice *advice)
{
    for (size_t i = 0; i < advice->candidate_count; i++)
        if (lf_volume(advice->candidates[i]->block) != advice->candidates[i]->block.x)
            return false;
    return true;
}

void print_advice_html(cli *run, const lf_advise_report *report)
{
    html_begin(run, "Which launch to use");
    print_advice_text(run, report);
    html_heading(run, "Predicted time of each block, over the least");
    charts_begin(run);
    for (size_t i = 0; i < report->results.count; i++) {
        const lf_advice *advice = &LF_ITEMS(lf_advise_result, report->results)[i]->checked.advice;
        if (advice->choice->found && advice->candidate_count > 0)
            (is_one_dimensional(advice) ? draw_curve : draw_heat_map)(run, advice,
                                                                      cli_device_title(run, advice->device));
    }
    charts_end(run);
    cli_paragraph(run, CLI_DIM, "The advice is in orange. On a curve, what lies under the dashed line ties with it.");
    html_end(run);
}
