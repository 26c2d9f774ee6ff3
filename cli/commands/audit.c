#include <string.h>

#include "cli/args.h"
#include "cli/build_input.h"
#include "cli/html/pages.h"
#include "cli/output.h"
#include "cli/terminal.h"
#include "cli/views/audit.h"

#define SEVERITIES "info|warning|error"

enum {
    CASES_ON_A_PAGE = 5,
    WORTH_A_PROGRESS_BAR = 16 << 20
};

static void show_progress(void *context, int64_t done, int64_t total)
{
    (void)context;
    if (done >= WORTH_A_PROGRESS_BAR)
        cli_progress("reading", total > 0 ? (double)done / (double)total : LF_UNKNOWN);
}

static lf_status read_devices(cli *run, lf_audit_options *options)
{
    const lf_device_list *devices;
    if (cli_has(run, "device")) {
        LF_TRY(cli_devices(run, &devices));
        if (devices->count != 1)
            return cli_fail(run, "-d gives %zu devices, and an audit takes the one that the launches ran on",
                            devices->count);
        options->device = devices->devices[0];
    }
    if (cli_has(run, "on")) {
        LF_TRY(cli_resolve(run, cli_value(run, "on"), &devices));
        if (devices->count != 1)
            return cli_fail(run, "--on gives %zu devices, and takes one at a time", devices->count);
        options->target = devices->devices[0];
    }
    return LF_OK;
}

/* Every value of the flag, split at any of `separators`, and ended by NULL; NULL without the flag. */
static const char *const *read_list(cli *run, const char *flag, const char *separators)
{
    const lf_list values = cli_values(run, flag);
    lf_list items = {0};
    for (size_t i = 0; i < values.count; i++) {
        char *rest = lf_arena_copy(run->arena, values.items[i], strlen(values.items[i]) + 1);
        for (char *item; (item = strsep(&rest, separators));)
            lf_list_push(run->arena, &items, lf_trim(item));
    }
    const char **list = items.count ? lf_arena_alloc(run->arena, items.count + 1, sizeof *list) : NULL;
    for (size_t i = 0; list && i < items.count; i++)
        list[i] = items.items[i];
    return list;
}

static lf_status read_options(cli *run, lf_audit_options *options)
{
    int severity = LF_SEVERITY_INFO;
    LF_TRY(cli_choice(run, "severity", SEVERITIES, &severity));
    options->least_severity = (lf_severity)severity;
    options->kernel_patterns = read_list(run, "kernel", "");
    options->libraries = read_list(run, "library", ",");
    options->only_findings = read_list(run, "only", ",");
    options->ignored_findings = read_list(run, "ignore", ",");
    options->progress = show_progress;
    LF_TRY(cli_count(run, "regs", &options->regs));
    LF_TRY(read_devices(run, options));

    const lf_list builds = cli_values(run, "kernels");
    if (builds.count == 0)
        return LF_OK;
    lf_inspect_options how = LF_INSPECT_OPTIONS_INIT;
    how.compile = cli_compile_options(run);
    how.devices = &options->device;
    how.device_count = options->device != NULL;
    LF_TRY(lf_inspect(LF_ITEMS(char, builds), builds.count, &how, &options->kernels, &run->error));
    for (size_t i = 0; i < options->kernels->problem_count; i++)
        cli_report("warning", options->kernels->problems[i]);
    for (size_t i = 0; i < options->kernels->note_count; i++)
        cli_report("warning", options->kernels->notes[i]);
    return cli_keep(run, options->kernels);
}

static lf_status run_audit(cli *run)
{
    const lf_catalog *catalog;
    lf_audit_options options = LF_AUDIT_OPTIONS_INIT;
    int fail_on = LF_SEVERITY_ERROR + 1;
    int64_t top = LF_UNKNOWN;
    LF_TRY(cli_expect_operands(run, 1, SIZE_MAX, "a log or profile, a folder of them, or - for standard input"));
    LF_TRY(cli_choice(run, "fail-on", SEVERITIES, &fail_on));
    LF_TRY(cli_count(run, "top", &top));
    LF_TRY(cli_catalog(run, &catalog));
    LF_TRY(read_options(run, &options));

    const lf_audit *audit;
    LF_TRY(lf_audit_files(catalog, LF_ITEMS(char, run->operands), run->operands.count, &options, &audit, &run->error));
    LF_TRY(cli_keep(run, audit));
    for (size_t i = 0; i < audit->path_count; i++)
        LF_TRY(cli_protect_input(run, audit->paths[i]));
    run->answer_is_no = audit->finding_count > 0 && (int)audit->findings[0]->severity >= fail_on;
    if (cli_format_is(run, "json"))
        print_audit_json(run, audit);
    else if (cli_format_is(run, "csv"))
        print_audit_csv(run, audit);
    else if (cli_format_is(run, "html"))
        print_audit_html(run, audit, cli_has(run, "all") ? SIZE_MAX : (size_t)lf_or(top, CASES_ON_A_PAGE));
    else
        print_audit_text(run, audit, cli_has(run, "all") ? INT64_MAX : top);
    return LF_OK;
}

static const cli_flag_group audit_flags = {
    "Audit",
    (const cli_flag[]){
        {.name = "on", "DEVICE", "judge the launches as if they ran on this GPU"},
        {.name = "kernels",
         "FILE",
         "a binary, build log or source, for the resources that the profile lacks",
         .repeatable = true},
        {.name = "regs", "N", "registers per thread, for kernels that still have no count"},
        {.name = "fail-on", SEVERITIES, "exit with 1 if a finding that passes the filters is this grave or more"},
        {.name = "top", "N", "show this many kernels, and cases of each finding, with every column"},
        {.name = "all", NULL, "show every finding and kernel, as JSON and CSV always do"},
        {0},
    },
};

static const cli_flag_group filter_flags = {
    "Filters",
    (const cli_flag[]){
        {.name = "kernel", "TEXT", "kernels with this in their name, in any case; * is any text", .repeatable = true},
        {.name = "library", "NAMES", "kernels of these libraries; none is for your own", .repeatable = true},
        {.name = "only", "IDS", "only these findings", .repeatable = true},
        {.name = "ignore", "IDS", "not these findings", .repeatable = true},
        {.name = "severity", SEVERITIES, "only findings that are this grave or more"},
        {0},
    },
};

const cli_command audit_command = {
    .name = "audit",
    .summary = "What is wrong with the launches in this log or profile?",
    .usage = "FILE|FOLDER... [FLAGS]",
    .about =
        "Says which launches waste time, who chose them and what to do. The device comes from the file, from a "
        "companion file beside it, or from -d.\n"
        "Formats, known by their content, plain or packed: nvprof (summary, GPU trace, metrics, .nvvp), the Visual "
        "Profiler's summary, Nsight Compute (text, CSV, .ncu-rep), Nsight Systems (stats, SQLite), PyTorch traces and "
        "tables, rocprof v1, v2 and v3, rocpd, rocprofiler-compute, Markdown kernel tables, launch tables and ND4J "
        "logs.\n"
        "Findings: failed_launch, wrong_device, too_few_blocks, tail_wave, partial_warp, block_caps_occupancy, "
        "register_near_miss, shared_memory_near_miss, launch_bound, low_achieved_occupancy, "
        "wrong_profiler_figure, replay_mismatch, misleading_figure and more_work_fewer_threads.",
    .groups = (const cli_flag_group *const[]){&cli_device_flags, &audit_flags, &filter_flags, &cli_source_flags, NULL},
    .formats = "text|json|csv|html",
    .examples = "audit examples/gpu-trace.csv\n"
                "audit examples/gpu-trace.csv --on t4 --severity warning\n"
                "audit examples/gpu-trace.csv --kernel 'stencil*float' --all\n"
                "audit examples/nd4j.log --fail-on error --format json",
    .run = run_audit,
};
