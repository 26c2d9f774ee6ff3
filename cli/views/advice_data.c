/* `launchfit advise` for scripts: JSON and CSV. */
#include "cli/args.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "cli/views/advice.h"
#include "support/json_writer.h"

static void write_accesses(lf_json *json, const char *key, const lf_access *accesses, int64_t count)
{
    if (!lf_known(count)) {
        lf_json_null(json, key);
        return;
    }
    lf_json_array(json, key);
    for (int64_t i = 0; i < count; i++) {
        lf_json_object(json, NULL);
        write_access_members(json, &accesses[i]);
        lf_json_end_object(json);
    }
    lf_json_end_array(json);
}

static void write_traits(lf_json *json, const lf_traits *traits)
{
    lf_json_object(json, "traits");
    write_accesses(json, "loads", traits->loads, traits->load_count);
    write_accesses(json, "stores", traits->stores, traits->store_count);
    lf_json_real(json, "bytes_moved", traits->bytes_moved);
    lf_json_real(json, "flops", traits->flops);
    lf_json_real(json, "flops_fp64", traits->flops_fp64);
    lf_json_real(json, "instructions", traits->instructions);
    lf_json_real(json, "shared_reads", traits->shared_reads);
    lf_json_real(json, "syncs", traits->syncs);
    lf_json_real(json, "atomics_per_item", traits->atomics_per_item);
    lf_json_real(json, "atomics_per_block", traits->atomics_per_block);
    lf_json_real(json, "atomic_addresses", traits->atomic_addresses);
    lf_json_integer(json, "grid_stride", traits->grid_stride);
    lf_json_end_object(json);
}

/* Against the fastest candidate. */
static double relative_time(const lf_advice *advice, const lf_choice *choice)
{
    return choice->found && advice->candidate_count > 0 ? choice->score / advice->candidates[0]->score : LF_UNKNOWN;
}

static void write_choice(lf_json *json, const lf_advice *advice, const lf_choice *choice)
{
    lf_json_shape(json, "block", choice->block);
    lf_json_shape(json, "grid", choice->grid);
    lf_json_integer(json, "dynamic_smem", choice->dynamic_smem);
    lf_json_real(json, "predicted_us", choice->predicted_us);
    lf_json_real(json, "relative_time", relative_time(advice, choice));
    lf_json_real(json, "occupancy", choice->occupancy);
    lf_json_integer(json, "blocks_per_sm", choice->blocks_per_sm);
    lf_json_real(json, "waves", choice->waves);
    lf_json_string(json, "bottleneck", choice->found ? lf_bottleneck_name(choice->bottleneck) : NULL);
}

static void write_rival(lf_json *json, const char *key, const lf_advice *advice, const lf_choice *rival)
{
    if (!rival || !rival->found) {
        lf_json_null(json, key);
        return;
    }
    lf_json_object(json, key);
    write_choice(json, advice, rival);
    lf_json_end_object(json);
}

static void write_rejection(lf_json *json, const char *key, const lf_advice *advice, const lf_rejection *rejection)
{
    lf_json_object(json, key);
    write_choice(json, advice, rejection->choice);
    lf_json_string(json, "reason", rejection->reason);
    lf_json_end_object(json);
}

static void write_trials(lf_json *json, const lf_advice *advice)
{
    lf_json_string(json, "safety", lf_safety_name(advice->safety));
    write_rival(json, "present", advice, advice->present);
    lf_json_real(json, "speedup", advice->speedup);
    lf_json_array(json, "rejected");
    for (size_t i = 0; i < advice->rejected_count; i++)
        write_rejection(json, NULL, advice, advice->rejected[i]);
    lf_json_end_array(json);
    if (advice->with_host_change)
        write_rejection(json, "with_host_change", advice, advice->with_host_change);
    else
        lf_json_null(json, "with_host_change");
}

static void write_details(lf_json *json, const lf_advice *advice)
{
    lf_json_object(json, "costs_us");
    for (lf_bottleneck cost = 0; cost < LF_BOTTLENECK_COUNT; cost++)
        lf_json_real(json, lf_bottleneck_name(cost), advice->duration ? advice->duration->cost_us[cost] : LF_UNKNOWN);
    lf_json_end_object(json);
    write_rival(json, "occupancy_api", advice, advice->vendor);
    write_rival(json, "always_256", advice, advice->usual);
    lf_json_array(json, "excluded");
    if (advice->vendor_excluded)
        lf_json_string(json, NULL, "occupancy_api");
    if (advice->usual_excluded)
        lf_json_string(json, NULL, "always_256");
    lf_json_end_array(json);
    if (!advice->register_cap) {
        lf_json_null(json, "register_cap");
        return;
    }
    lf_json_object(json, "register_cap");
    lf_json_integer(json, "regs", advice->register_cap->regs);
    lf_json_real(json, "speedup", advice->register_cap->speedup);
    write_choice(json, advice, advice->register_cap->choice);
    lf_json_end_object(json);
}

static void write_result(cli *run, lf_json *json, const advice_report *report, size_t index)
{
    const lf_advice *advice = report->results[index];
    const lf_list code = advised_code(run, report, index);
    lf_json_object(json, NULL);
    lf_json_string(json, "device", lf_device_name(advice->device));
    lf_json_string(json, "arch", lf_device_arch(advice->device));
    lf_json_string(json, "device_note", lf_device_note(advice->device));
    lf_json_bool(json, "launchable", advice->choice->found);
    write_choice(json, advice, advice->choice);
    lf_json_string(json, "code", code.count ? lf_list_join(run->arena, &code, "\n", "\n") : NULL);
    lf_json_strings(json, "reasons", advice->reasons, advice->reason_count);
    lf_json_string(json, "confidence", confidence_name(advice->confidence));
    lf_json_strings(json, "missing", advice->missing, advice->missing_count);
    write_trials(json, advice);
    write_details(json, advice);
    write_traits(json, report->code.stated ? report->code.stated[index]->traits : advice->traits);
    write_code_json(json, &report->code, index);
    lf_json_real(json, "tie_margin", advice->tie_margin);
    lf_json_array(json, "candidates");
    for (size_t i = 0; i < advice->candidate_count; i++) {
        lf_json_object(json, NULL);
        write_choice(json, advice, advice->candidates[i]);
        lf_json_bool(json, "tie", i < advice->tie_count);
        lf_json_end_object(json);
    }
    lf_json_end_array(json);
    lf_json_end_object(json);
}

void print_advice_json(cli *run, const advice_report *report)
{
    lf_json json = lf_json_begin(&run->out);
    lf_json_shape(&json, "work", report->problem.work);
    lf_json_array(&json, "results");
    for (size_t i = 0; i < report->count; i++)
        write_result(run, &json, report, i);
    lf_json_end_array(&json);
    if (report->portable) {
        lf_json_object(&json, "portable");
        lf_json_shape(&json, "block", report->portable->block);
        lf_json_real(&json, "worst_slowdown", report->portable->worst_slowdown);
        lf_json_end_object(&json);
    } else {
        lf_json_null(&json, "portable");
    }
    lf_json_end(&json);
}

static void add_row(cli_table *table, const lf_advice *advice, const lf_choice *choice, int64_t rank)
{
    const int64_t counts[] = {choice->block.x, choice->block.y, choice->block.z,     choice->grid.x,
                              choice->grid.y,  choice->grid.z,  choice->dynamic_smem};
    cli_cell(table, lf_device_name(advice->device));
    cli_cell_integer(table, rank);
    for (size_t i = 0; i < LF_COUNT(counts); i++)
        cli_cell_integer(table, counts[i]);
    cli_cell_fraction(table, choice->occupancy);
    cli_cell_real(table, choice->predicted_us, 0);
    cli_cell_real(table, relative_time(advice, choice), 0);
    cli_cell(table, choice->found ? lf_bottleneck_name(choice->bottleneck) : NULL);
    cli_cell(table, lf_safety_name(advice->safety));
    cli_cell_real(table,
                  advice->present && advice->present->found && choice->found ? advice->present->score / choice->score
                                                                             : LF_UNKNOWN,
                  0);
}

/* A row for each device's advice, or with --all for each candidate. */
void print_advice_csv(cli *run, const advice_report *report)
{
    cli_table table = cli_table_begin(run, "device|rank|block_x|block_y|block_z|grid_x|grid_y|grid_z|dynamic_smem|"
                                           "occupancy|predicted_us|relative_time|bottleneck|safety|speedup");
    for (size_t i = 0; i < report->count; i++) {
        const lf_advice *advice = report->results[i];
        size_t rows = 0;
        for (size_t k = 0; k < advice->candidate_count; k++) {
            const bool chosen = lf_shape_equal(advice->candidates[k]->block, advice->choice->block);
            if (cli_has(run, "all") || chosen) {
                add_row(&table, advice, chosen ? advice->choice : advice->candidates[k], (int64_t)k + 1);
                rows++;
            }
        }
        if (rows == 0)
            add_row(&table, advice, advice->choice, LF_UNKNOWN);
    }
    cli_table_print(&table);
    report_code_remarks(run, &report->code);
    for (size_t i = 0; i < report->count; i++)
        for (size_t k = 0;
             report->results[i]->safety >= LF_SAFETY_DEPENDS_ON_LAUNCH && k < report->results[i]->safety_reason_count;
             k++)
            cli_warn("%s: %s", lf_device_name(report->results[i]->device), report->results[i]->reasons[k]);
}
