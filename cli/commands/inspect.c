#include "cli/views/inspect.h"
#include "cli/args.h"
#include "cli/build_input.h"
#include "support/number.h"

#include <string.h>

#define ORDERS "file|name|regs|smem|stack|occupancy"
#define LIMITERS "warps|registers|shared_memory|blocks|barriers"

static lf_status read_threshold(cli *run, double *fraction)
{
    const char *text = cli_value(run, "below");
    double percent = 0;
    if (!text)
        return LF_OK;
    const char *rest = lf_scan_real(text, &percent);
    if (!rest || (*rest && strcmp(rest, "%") != 0) || percent > 100 || (percent <= 1 && !*rest))
        return cli_fail(run, "--below is '%s', and must be a percentage such as 50%%", text);
    *fraction = percent / 100;
    return LF_OK;
}

static lf_status read_usage_options(cli *run, lf_usage_options *options)
{
    int order = LF_ORDER_FILE, limiter = LF_UNKNOWN;
    const lf_list names = cli_values(run, "kernel");
    LF_TRY(cli_choice(run, "sort", ORDERS, &order));
    LF_TRY(cli_choice(run, "limiter", LIMITERS, &limiter));
    options->order = (lf_kernel_order)order;
    options->limiter = limiter;
    options->names = LF_ITEMS(char, names);
    options->name_count = names.count;
    options->spilling = cli_has(run, "spills");
    LF_TRY(cli_shape(run, "block", &options->block));
    LF_TRY(cli_size(run, "dyn-smem", &options->dynamic_smem));
    LF_TRY(cli_count(run, "min-regs", &options->min_regs));
    return read_threshold(run, &options->below_occupancy);
}

static lf_status read_row_limit(cli *run, int64_t *rows)
{
    if ((cli_format_is(run, "json") || cli_format_is(run, "csv")) && (cli_has(run, "top") || cli_has(run, "summary")))
        return cli_fail(
            run, "--top and --summary are for text and HTML; JSON and CSV list every kernel that passes the filters");
    *rows = cli_has(run, "summary") ? 0 : cli_has(run, "all") ? INT64_MAX : LF_UNKNOWN;
    return cli_count(run, "top", rows);
}

static void append_output(void *out, const char *text, size_t length)
{
    lf_text_append(out, text, length);
}

static lf_status run_inspect(cli *run)
{
    lf_inspect_options reading;
    lf_usage_options options = LF_USAGE_OPTIONS_INIT;
    const lf_catalog *catalog;
    const lf_inspection *inspection;
    const lf_resource_usage *usage;
    int64_t rows;
    LF_TRY(
        cli_expect_operands(run, 1, SIZE_MAX, "a binary, folder, build log or source file, or - for standard input"));
    LF_TRY(read_usage_options(run, &options));
    LF_TRY(read_row_limit(run, &rows));
    LF_TRY(cli_catalog(run, &catalog));
    LF_TRY(cli_inspect_options(run, &reading));
    LF_TRY(cli_inspect(run, 0, run->operands.count, &reading, &inspection));
    options.devices = reading.devices;
    options.device_count = reading.device_count;
    LF_TRY(lf_find_resource_usage(catalog, inspection, &options, &usage, &run->error));
    LF_TRY(cli_keep(run, usage));

    if (cli_format_is(run, "json"))
        LF_TRY(lf_write_baseline(usage, append_output, &run->out, &run->error));
    else if (cli_format_is(run, "csv"))
        print_inspect_csv(run, usage);
    else if (cli_format_is(run, "html"))
        print_inspect_html(run, usage, rows);
    else
        print_inspect_text(run, usage, rows);
    run->input_damaged = run->output_is_poor = inspection->problem_count > 0;
    return LF_OK;
}

static const cli_flag_group launch_flags = {
    "Launch",
    (const cli_flag[]){
        {.name = "block", "SHAPE", "judge kernels at this block instead of their fullest, unless they require one"},
        {.name = "dyn-smem", "SIZE", "dynamic shared memory per block, where the input does not say"},
        {0},
    },
};

static const cli_flag_group filter_flags = {
    "Filters and order",
    (const cli_flag[]){
        {"kernel", "NAME", "a name, a part of one, or a pattern with * and ?", 'k', true},
        {.name = "min-regs", "N", "kernels with at least this many registers"},
        {.name = "below", "PERCENT", "kernels with less occupancy than this"},
        {.name = "limiter", LIMITERS, "kernels that this holds back"},
        {.name = "spills", NULL, "kernels that spill, or have a stack that may be spills"},
        {.name = "sort", ORDERS, "the worst come first"},
        {.name = "top", "N", "list only so many kernels for each device"},
        {.name = "summary", NULL, "list none, and print only the totals"},
        {.name = "all", NULL, "list them all, even on a terminal"},
        {0},
    },
};

const cli_command inspect_command = {
    .name = "inspect",
    .summary = "Which kernels are in this binary, build log or source, and how do they fit?",
    .usage = "FILE... [-d DEVICES] [FLAGS]",
    .about =
        "Reads libraries, programs, objects, archives, cubins, fat binaries, AMD code objects and bundles, folders "
        "such as a Triton cache, and the reports of ptxas, nvlink, cuobjdump and clang. Each device gets the code "
        "that its driver would load; without -d, each kernel is judged on its own architecture. CUDA and HIP source is "
        "compiled for each device.\n"
        "The JSON is a baseline for `launchfit diff`. A damaged file is read as far as it can be, and the exit "
        "status is then 2.",
    .groups = (const cli_flag_group *const[]){&cli_device_flags, &launch_flags, &filter_flags, &cli_build_flags,
                                              &cli_source_flags, NULL},
    .formats = "text|json|csv|html",
    .examples = "inspect libfoo.so -d h100,rtx5090\n"
                "inspect ~/.triton/cache --sort occupancy --top 10\n"
                "inspect build.log -d a100 --block 256 --spills",
    .run = run_inspect,
};
