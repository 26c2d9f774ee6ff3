#include "cli/args.h"
#include "cli/build_input.h"
#include "cli/views/build_diff.h"

#include <string.h>

static lf_status read_diff_options(cli *run, const lf_catalog *catalog, lf_diff_options *options)
{
    const lf_list names = cli_values(run, "kernel");
    options->names = LF_ITEMS(char, names);
    options->name_count = names.count;
    options->strict = cli_has(run, "strict");
    LF_TRY(cli_shape(run, "block", &options->block));
    LF_TRY(cli_size(run, "dyn-smem", &options->dynamic_smem));
    if (!cli_has(run, "policy"))
        return LF_OK;
    LF_TRY(lf_diff_policy_load(catalog, cli_value(run, "policy"), &options->policy, &run->error));
    return cli_keep(run, options->policy);
}

static void print_diff(cli *run, const lf_build_diff *diff)
{
    if (cli_format_is(run, "json"))
        print_build_diff_json(run, diff);
    else if (cli_format_is(run, "csv"))
        print_build_diff_csv(run, diff);
    else if (cli_format_is(run, "sarif"))
        print_build_diff_sarif(run, diff);
    else if (cli_format_is(run, "text"))
        print_build_diff_text(run, diff);
    else
        print_build_diff_markdown(run, diff);
}

static lf_status run_diff(cli *run)
{
    lf_inspect_options reading;
    lf_diff_options options = LF_DIFF_OPTIONS_INIT;
    const lf_catalog *catalog;
    const lf_inspection *before, *after;
    const lf_build_diff *diff;
    LF_TRY(cli_expect_operands(run, 2, 2, "an old and a new build"));
    if (strcmp(run->operands.items[0], "-") == 0 && strcmp(run->operands.items[1], "-") == 0)
        return cli_fail(run, "only one of the builds can come from standard input");
    LF_TRY(cli_catalog(run, &catalog));
    LF_TRY(read_diff_options(run, catalog, &options));
    LF_TRY(cli_inspect_options(run, &reading));
    options.devices = reading.devices;
    options.device_count = reading.device_count;
    LF_TRY(cli_inspect(run, 0, 1, &reading, &before));
    reading.every_target = true;
    LF_TRY(cli_inspect(run, 1, 1, &reading, &after));
    LF_TRY(lf_diff_builds(catalog, before, after, &options, &diff, &run->error));
    LF_TRY(cli_keep(run, diff));
    print_diff(run, diff);
    run->answer_is_no = !diff->passed;
    return LF_OK;
}

static const cli_flag_group gate_flags = {
    "The gate",
    (const cli_flag[]){
        {.name = "block", "SHAPE", "the block of kernels whose launch bounds allow it, unless the policy has theirs"},
        {.name = "dyn-smem", "SIZE", "dynamic shared memory per block, unless the build or the policy says"},
        {.name = "policy", "FILE", "YAML with the block of each kernel, and waivers with their reasons"},
        {"kernel", "NAME", "only these: a name, a part of one, or a pattern with * and ?", 'k', true},
        {.name = "strict", NULL, "warnings fail too"},
        {0},
    },
};

const cli_command diff_command = {
    .name = "diff",
    .summary = "Did this build lose occupancy?",
    .usage = "OLD NEW [-d DEVICES] [FLAGS]",
    .about = "OLD and NEW are anything that `launchfit inspect` reads, or the JSON that it printed. The exit status is "
             "1 when, on some device, an SM holds fewer blocks of a kernel, a launch no longer works, or a kernel has "
             "begun to spill or lost its machine code. Registers that grow without costing a block are not reported. "
             "Without -d, it judges the devices that OLD was saved for, or else each of its architectures.",
    .groups =
        (const cli_flag_group *const[]){&cli_device_flags, &gate_flags, &cli_build_flags, &cli_source_flags, NULL},
    .formats = "text|json|csv|markdown|md|sarif",
    .examples = "diff old/libfoo.so new/libfoo.so -d a100,h100 --block 256\n"
                "diff baseline.json build.log -d mi300x --policy launches.yaml --format markdown",
    .run = run_diff,
};
