/* `launchfit validate` for people. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cli/table.h"
#include "cli/views/validate.h"
#include "support/format.h"

enum {
    MOST_ROWS = 12 /* of one section, without --all */
};

static const char *const verdict_words[] = {NULL, "agrees", "tolerated", "inconclusive", "disagrees"};

static cli_style style_of(lf_verdict verdict)
{
    static const cli_style styles[] = {CLI_DIM, CLI_GOOD, CLI_WARNING, CLI_WARNING, CLI_BAD};
    return styles[verdict];
}

static void verdict_cell(cli_table *table, lf_verdict verdict)
{
    cli_cell_styled(table, style_of(verdict), verdict_words[verdict]);
}

static void figure_cell(cli_table *table, const lf_check *check, double value)
{
    if (value >= 0 && check->unit && strcmp(check->unit, "runs") == 0)
        cli_cell(table, value > 0 ? "runs" : "fails");
    else
        cli_cell_real(table, value, value == floor(value) ? 0 : value >= 100 ? 1 : 2);
}

static void spread_cell(cli_table *table, const lf_timing *timing)
{
    cli_cell(table, timing ? cli_string(table->run, "%.1f%%", 100 * timing->spread) : NULL);
}

/* The columns in which some check has something to say. */
typedef struct check_columns {
    bool setup, api, hardware, unit, spread, remark;
} check_columns;

static check_columns used_columns(const lf_check *const *checks, size_t count)
{
    check_columns used = {0};
    for (size_t i = 0; i < count; i++) {
        used.setup |= checks[i]->setup != NULL;
        used.api |= checks[i]->api >= 0;
        used.hardware |= checks[i]->hardware >= 0;
        used.unit |= checks[i]->unit && checks[0]->unit && strcmp(checks[i]->unit, checks[0]->unit) != 0;
        used.spread |= checks[i]->timing != NULL;
        used.remark |= checks[i]->remark != NULL;
    }
    return used;
}

static void print_checks(cli *run, const lf_check *const *checks, size_t count)
{
    const check_columns used = used_columns(checks, count);
    cli_table table = cli_table_begin(run, cli_string(run, "case%s|>model%s%s%s%s|verdict%s",
                                                      used.setup ? "|~launch" : "", used.api ? "|>API" : "",
                                                      used.hardware ? "|>hardware" : "", used.unit ? "|unit" : "",
                                                      used.spread ? "|>spread" : "", used.remark ? "|~remark" : ""));
    for (size_t i = 0; i < count; i++) {
        const lf_check *check = checks[i];
        cli_cell(&table, check->subject);
        if (used.setup)
            cli_cell(&table, check->setup);
        figure_cell(&table, check, check->model);
        if (used.api)
            figure_cell(&table, check, check->api);
        if (used.hardware)
            figure_cell(&table, check, check->hardware);
        if (used.unit)
            cli_cell(&table, check->unit);
        if (used.spread)
            spread_cell(&table, check->timing);
        verdict_cell(&table, check->verdict);
        if (used.remark)
            cli_cell(&table, check->remark ? check->remark : "");
    }
    cli_gap(run);
    cli_table_print(&table);
}

/* A row for each run of checks with one subject. */
static void print_subjects(cli *run, const lf_validation_section *section)
{
    const bool has_api = used_columns(section->checks, section->check_count).api;
    cli_table table =
        cli_table_begin(run, has_api ? "case|>tried|>model right|>API right" : "case|>tried|>model right");
    for (size_t i = 0; i < section->check_count;) {
        const char *subject = section->checks[i]->subject;
        int64_t tried = 0, model = 0, api = 0;
        for (; i < section->check_count && strcmp(section->checks[i]->subject, subject) == 0; i++, tried++) {
            model += section->checks[i]->verdict == LF_VERDICT_AGREES;
            api += section->checks[i]->api == section->checks[i]->hardware;
        }
        cli_cell(&table, subject);
        cli_cell_integer(&table, tried);
        cli_cell_integer(&table, model);
        if (has_api)
            cli_cell_integer(&table, api);
    }
    cli_gap(run);
    cli_table_print(&table);
}

static void print_exceptions(cli *run, const lf_validation_section *section)
{
    lf_list shown = {0};
    size_t count = 0;
    for (lf_verdict verdict = LF_VERDICT_DISAGREES; verdict > LF_VERDICT_AGREES; verdict--)
        for (size_t i = 0; i < section->check_count; i++)
            if (section->checks[i]->verdict == verdict && count++ < MOST_ROWS)
                lf_list_push(run->arena, &shown, section->checks[i]);
    if (shown.count > 0)
        print_checks(run, LF_ITEMS(lf_check, shown), shown.count);
    if (count > MOST_ROWS)
        cli_paragraph(run, CLI_DIM, "And %zu more, which --all shows.", count - MOST_ROWS);
}

static void print_bandwidth(cli *run, const lf_validation *v)
{
    const lf_terms *terms = lf_device_terms(v->model, NULL);
    cli_table table =
        cli_table_begin(run, cli_string(run, ">%ss per %s|>occupancy|>GB/s|>spread", terms->warp, terms->sm));
    for (size_t i = 0; i < v->bandwidth_count; i++) {
        cli_cell_integer(&table, v->bandwidth[i]->warps_per_sm);
        cli_cell_fraction(&table, v->bandwidth[i]->occupancy);
        cli_cell_real(&table, v->bandwidth[i]->gbs, 0);
        spread_cell(&table, v->bandwidth[i]->timing);
    }
    cli_gap(run);
    cli_table_print(&table);
}

static void speed_cell(cli_table *table, double speed)
{
    cli_cell(table, speed >= 0 ? cli_string(table->run, "%.0f%%", 100 * speed) : NULL);
}

static void print_sweeps(cli *run, const lf_validation *v)
{
    cli_gap(run);
    cli_paragraph(run, CLI_PLAIN,
                  "Our pick with its times in microseconds, then each rule's speed against the best shape:");
    cli_table table =
        cli_table_begin(run, "workload|>size|>our pick|>predicted|>measured|>spread|>ours|>API|>256|>ND4J");
    for (size_t i = 0; i < v->sweep_count; i++) {
        const lf_workload_sweep *sweep = v->sweeps[i];
        const lf_timed_shape *ours = sweep->picks[LF_CHOOSER_LAUNCHFIT];
        cli_cell(&table, sweep->name);
        cli_cell_shape(&table, sweep->work);
        cli_cell(&table, ours ? cli_string(run, "%s x %s", lf_format_shape(run->arena, ours->launch->grid),
                                           lf_format_shape(run->arena, ours->launch->block))
                              : NULL);
        cli_cell_real(&table, !ours ? LF_UNKNOWN : v->calibrated ? ours->calibrated_us : ours->predicted_us, 1);
        cli_cell_real(&table, ours ? ours->timing->median_us : LF_UNKNOWN, 1);
        spread_cell(&table, ours ? ours->timing : NULL);
        for (size_t c = 0; c < LF_CHOOSER_COUNT; c++)
            speed_cell(&table, sweep->picks[c] ? sweep->picks[c]->speed : LF_UNKNOWN);
    }
    cli_cell_styled(&table, CLI_BOLD, "geometric mean");
    for (int i = 0; i < 5; i++)
        cli_cell(&table, "");
    for (size_t c = 0; c < LF_CHOOSER_COUNT; c++)
        speed_cell(&table, v->speeds[c]);
    cli_gap(run);
    cli_table_print(&table);
}

static const char *count_verdicts(cli *run, const lf_validation_section *section)
{
    static const char *const words[] = {"reported", "agree", "tolerated", "inconclusive", "disagree"};
    lf_list parts = {0};
    for (size_t i = 1; i <= LF_VERDICT_COUNT; i++) {
        const size_t verdict = i % LF_VERDICT_COUNT;
        const int64_t count = section->counts[verdict];
        if (count > 0)
            lf_list_printf(run->arena, &parts, "%" PRId64 " %s", count,
                           count == 1 && verdict != LF_VERDICT_NONE ? verdict_words[verdict] : words[verdict]);
    }
    return parts.count > 0 ? lf_list_join(run->arena, &parts, ", ", ", ") : "no checks";
}

static void print_section(cli *run, const lf_validation *v, const lf_validation_section *section, bool all)
{
    const bool calibration = strcmp(section->name, "calibration") == 0;
    const bool workloads = strcmp(section->name, "workloads") == 0;
    if (section->check_count == 0 && !section->problem)
        return;
    cli_gap(run);
    cli_lead_in(run, section->name);
    cli_flow(run, style_of(section->verdict), 2, count_verdicts(run, section));
    if (section->problem)
        cli_paragraph(run, CLI_BAD, "The probe stopped: %s", section->problem);
    if (section->check_count == 0)
        return;
    if (all || section->verdict > LF_VERDICT_AGREES)
        cli_paragraph(run, CLI_DIM, "%s", section->tolerance);
    if (all || calibration || workloads || strcmp(section->name, "clusters") == 0) {
        print_checks(run, section->checks, section->check_count);
    } else {
        if (section->checks[0]->launch)
            print_subjects(run, section);
        print_exceptions(run, section);
    }
    if (calibration && v->bandwidth_count > 0)
        print_bandwidth(run, v);
    if (workloads)
        print_sweeps(run, v);
}

void print_validation_text(cli *run, const lf_validation *v, bool all)
{
    const lf_record *record = v->record;
    cli_paragraph(run, CLI_BOLD, "%s (%s), against the model of %s", record->gpu.name, record->gpu.arch,
                  lf_device_name(v->model));
    cli_paragraph(run, CLI_PLAIN, "%s, %s, %s, a %s run of %.0f s", record->gpu.driver, record->compiler, record->date,
                  record->quick ? "quick" : "full", fmax(record->seconds, 0));
    if (v->simulated)
        cli_paragraph(run, CLI_WARNING, "SIMULATED: the driver was a stand-in, and nothing below was measured.");
    for (size_t i = 0; i < v->section_count; i++)
        print_section(run, v, v->sections[i], all);
    cli_gap(run);
    for (size_t i = 0; i < v->note_count; i++)
        cli_paragraph(run, CLI_PLAIN, "%s", v->notes[i]);
    cli_gap(run);
    const char *subject = v->simulated ? "the simulation" : "the hardware";
    if (v->passed)
        cli_paragraph(run, CLI_GOOD, "Passed: %s and the model agree within the tolerances.", subject);
    else if (v->verdict == LF_VERDICT_DISAGREES)
        cli_paragraph(run, CLI_BAD, "Failed: %s and the model disagree.", subject);
    else
        cli_paragraph(run, CLI_WARNING, "Inconclusive: a probe failed or was disturbed.");
}
