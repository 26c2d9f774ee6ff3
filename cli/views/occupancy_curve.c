/* A sweep drawn in the terminal, as a bar for each run of values. */
#include <inttypes.h>
#include <math.h>

#include "cli/table.h"
#include "cli/views/occupancy.h"

static const char *draw_bar(cli *run, const lf_sweep_step *step)
{
    static const char full[] = "################################";
    const int longest = run->width == 0 || run->width >= 100 ? 32 : 16;
    return cli_string(run, "%-*.*s %s", longest, (int)ceil(step->occupancy * longest), full, step->current ? "<" : "");
}

void print_sweep_text(cli *run, const lf_occupancy_result *result, lf_axis axis)
{
    const lf_occupancy *o = result->occupancy;
    const lf_sweep *sweep = result->sweeps[axis];
    const lf_terms *terms = o->terms;
    const char *quantity = axis == LF_AXIS_SHARED_MEMORY
                               ? "bytes"
                               : cli_string(run, "%ss", axis == LF_AXIS_BLOCK ? terms->thread : terms->reg);
    cli_table table =
        cli_table_begin(run, cli_string(run, ">%s|>%ss|>occupancy| |~limited by", quantity, terms->block));
    for (size_t i = 0; i < sweep->step_count; i++) {
        const lf_sweep_step *step = sweep->steps[i];
        if (step->from == step->to)
            cli_cell_integer(&table, step->to);
        else
            cli_cell_printf(&table, "%" PRId64 "-%" PRId64, step->from, step->to);
        cli_cell_integer(&table, step->blocks_per_sm);
        cli_cell_fraction(&table, step->occupancy);
        cli_cell_styled(&table, step->current ? CLI_GOOD : CLI_PLAIN, draw_bar(run, step));
        cli_cell(&table, step->blocks_per_sm > 0 ? limiter_words(run, o, step->limiters) : "cannot launch");
    }
    cli_gap(run);
    cli_table_print(&table);
    if (axis == LF_AXIS_SHARED_MEMORY && sweep->step_count > 0 &&
        lf_device_number(result->device, "smem_per_block_opt_in") > (double)sweep->steps[sweep->step_count - 1]->to)
        cli_paragraph(run, CLI_DIM, "With --opt-in the curve goes further.");
}
