/* A library's choices over problem size, beside ours. */
#include <inttypes.h>

#include "cli/html/chart.h"
#include "cli/html/page.h"
#include "cli/terminal.h"
#include "cli/views/heuristic.h"
#include "support/format.h"

enum {
    THEIRS,
    OURS,
    SIDES,
    RULES_DRAWN = 6
};

typedef enum quantity {
    BLOCK,
    GRID,
    SLOWDOWN
} quantity;

static double value_of(const lf_comparison *c, quantity what, size_t side)
{
    if (what == SLOWDOWN)
        return side == THEIRS ? c->slowdown : c->advice->found ? 1 : LF_UNKNOWN;
    const lf_launch *theirs = c->decision->launch;
    if (what == BLOCK)
        return (double)lf_volume(side == THEIRS ? theirs->block : c->advice->block);
    return (double)lf_volume(side == THEIRS ? theirs->grid : c->advice->grid);
}

static const char *describe(cli *run, const lf_heuristic *rule, const lf_comparison *c)
{
    const lf_launch *theirs = c->decision->launch;
    lf_arena *arena = run->arena;
    return cli_string(run, "%" PRId64 " %s: grid %s, block %s, against our grid %s, block %s", c->decision->length,
                      rule->unit, lf_format_shape(arena, theirs->grid), lf_format_shape(arena, theirs->block),
                      lf_format_shape(arena, c->advice->grid), lf_format_shape(arena, c->advice->block));
}

static void draw(cli *run, const lf_heuristic_survey *compared, int64_t marked, quantity what, const char *title)
{
    static const char *const labels[] = {"threads per block", "blocks", "predicted time, over ours"};
    static const chart_scale scales[] = {CHART_LOG2, CHART_LOG10, CHART_LINEAR};
    const lf_comparison *const *points = compared->comparisons;
    chart_axis x = chart_axis_of(compared->heuristic->unit, CHART_LOG10), y = chart_axis_of(labels[what], scales[what]);
    for (size_t i = 0; i < compared->comparison_count; i++) {
        chart_include(&x, (double)points[i]->decision->length);
        for (size_t side = 0; side < SIDES; side++)
            chart_include(&y, value_of(points[i], what, side));
    }
    chart c = chart_begin(run, title, x, y);
    if (lf_known(marked)) {
        chart_guide(&c, (double)marked, c.y.least, (double)marked, c.y.most);
        chart_label(&c, (double)marked, c.y.most, cli_string(run, "%" PRId64, marked));
    }
    for (size_t side = SIDES; side-- > 0;) {
        for (size_t i = 0; i < compared->comparison_count; i++)
            chart_curve_to(&c, (double)points[i]->decision->length, value_of(points[i], what, side));
        chart_end_curve(&c, side);
        for (size_t i = 0; i < compared->comparison_count; i++)
            (side == THEIRS && points[i] == compared->worst ? chart_mark : chart_dot)(
                &c, side, (double)points[i]->decision->length, value_of(points[i], what, side),
                describe(run, compared->heuristic, points[i]));
    }
    figure_end(run);
}

static void draw_sweep(cli *run, const lf_length_sweep *sweep, int64_t marked)
{
    lf_list names = {0};
    lf_list_push(run->arena, &names, sweep->heuristic->name);
    lf_list_push(run->arena, &names, "launchfit");
    html_heading(run, cli_string(run, "%s on %s", sweep->heuristic->name, cli_device_title(run, sweep->device)));
    chart_legend(run, &names);
    charts_begin(run);
    draw(run, sweep->compared, marked, BLOCK, "Block");
    draw(run, sweep->compared, marked, GRID, "Grid");
    draw(run, sweep->compared, marked, SLOWDOWN, "Cost");
    charts_end(run);
}

void print_heuristic_html(cli *run, const lf_heuristic_report *report)
{
    const lf_heuristic *heuristic = report->heuristic;
    const lf_heuristic_result *asked = report->task == LF_RUN_RULE ? report->results.items[0] : NULL;
    lf_list drawn = {0};
    html_begin(run, cli_string(run, "%s launches against our advice",
                               heuristic ? cli_string(run, "%s's", heuristic->library) : "Libraries'"));
    if (asked)
        print_heuristic_steps(run, report);
    else if (!heuristic)
        print_heuristic_ranking(run, report);
    for (size_t i = 0; i < report->sweeps.count && (heuristic || i < RULES_DRAWN); i++) {
        const lf_length_sweep *sweep = report->sweeps.items[i];
        if (sweep->compared) {
            draw_sweep(run, sweep, asked ? asked->decision->length : LF_UNKNOWN);
            lf_list_push(run->arena, &drawn, sweep);
        } else if (heuristic) {
            cli_gap(run);
            cli_paragraph(run, CLI_DIM, "No charts: %s.", sweep->refusal);
        }
    }
    if (drawn.count > 0)
        cli_paragraph(run, CLI_DIM, "The large dot is where the rule does worst%s.",
                      asked ? ", and the dashed line is the length above" : "");
    if (heuristic && drawn.count > 0) {
        html_heading(run, "Each length");
        print_heuristic_sweeps(run, &drawn);
    }
    html_end(run);
}
