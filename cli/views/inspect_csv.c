#include "cli/table.h"
#include "cli/views/inspect.h"

static void add_resources(cli_table *table, const lf_kernel_fit *fit)
{
    const lf_built_kernel *built = fit->kernel;
    const lf_kernel *kernel = built->kernel;
    const int64_t figures[] = {built->regs,           built->agprs,         built->sgprs,
                               kernel->static_smem,   fit->dynamic_smem,    built->stack,
                               built->spill_stores,   built->spill_loads,   built->spill_instructions,
                               built->spilled_vgprs,  built->spilled_sgprs, kernel->barriers,
                               kernel->launch_bounds, kernel->wave_size};
    for (size_t i = 0; i < LF_COUNT(figures); i++)
        cli_cell_integer(table, figures[i]);
    cli_cell(table, kernel->wave_size < 0 ? NULL : kernel->cu_mode ? "1" : "0");
    cli_cell_shape(table, kernel->required_block);
    cli_cell_shape(table, built->required_cluster);
}

void print_inspect_csv(cli *run, const lf_resource_usage *usage)
{
    cli_table table = cli_table_begin(
        run, "symbol|name|arch|path|regs|agprs|sgprs|static_smem|dynamic_smem|stack|spill_stores|spill_loads|"
             "spill_instructions|spilled_vgprs|spilled_sgprs|barriers|launch_bounds|wave_size|cu_mode|required_block|"
             "required_cluster|device|max_block|block|blocks_per_sm|occupancy|limiter|violation");
    for (size_t i = 0; i < usage->kernel_count; i++) {
        const lf_built_kernel *built = usage->kernels[i]->kernel;
        for (size_t f = 0; f < usage->kernels[i]->fit_count; f++) {
            const lf_kernel_fit *fit = usage->kernels[i]->fits[f];
            cli_cell(&table, built->symbol);
            cli_cell(&table, built->name);
            cli_cell(&table, built->target->arch);
            cli_cell(&table, built->module->path);
            add_resources(&table, fit);
            cli_cell(&table, fit->device ? lf_device_name(fit->device) : NULL);
            cli_cell_integer(&table, fit->max_block);
            cli_cell_shape(&table, fit->block);
            cli_cell_integer(&table, fit->blocks_per_sm);
            cli_cell_fraction(&table, fit->occupancy);
            cli_cell(&table, fit->blocks_per_sm > 0 ? lf_limit_name(fit->limiter) : NULL);
            cli_cell(&table, fit->violation ? fit->violation->message : NULL);
        }
    }
    cli_table_print(&table);
    for (size_t i = 0; i < usage->note_count; i++)
        cli_report("note", usage->notes[i]);
}
