#include "cli/args.h"
#include "cli/build_input.h"
#include "cli/html/pages.h"
#include "cli/kernel_flags.h"
#include "cli/problem_flags.h"
#include "cli/views/advice.h"

enum {
    ALL_ALTERNATIVES = 64 /* that --all puts to a trial */
};

static lf_status read_kernels(cli *run, const lf_device_list *devices, advice_report *report)
{
    LF_TRY(cli_read_code(run, devices, cli_has(run, "all") ? ALL_ALTERNATIVES : LF_UNKNOWN, &report->code));
    report->count = devices->count;
    if (report->code.plan) {
        report->kernels = report->code.plan->kernels;
        report->problem = *report->code.plan->problem;
        return LF_OK;
    }
    lf_list kernels = {0};
    for (size_t i = 0; i < devices->count; i++) {
        lf_kernel kernel;
        LF_TRY(cli_read_problem(run, devices->devices[i], &kernel, &report->problem));
        if (!lf_list_add(run->arena, &kernels, &kernel, sizeof kernel))
            return lf_fail_memory(&run->error);
    }
    report->kernels = LF_ITEMS(lf_kernel, kernels);
    return lf_arena_failed(run->arena) ? lf_fail_memory(&run->error) : LF_OK;
}

static lf_status advise(cli *run, const lf_device_list *devices, advice_report *report)
{
    if (report->count > 1) {
        LF_TRY(lf_advise_portable(devices->devices, report->kernels, report->count, &report->problem, &report->portable,
                                  &run->error));
        LF_TRY(cli_keep(run, report->portable));
        report->results = report->portable->results;
        if (cli_has(run, "portable"))
            return LF_OK;
    }
    lf_list results = {0};
    for (size_t i = 0; i < report->count; i++) {
        const lf_advice *advice;
        LF_TRY(lf_advise(devices->devices[i], report->kernels[i], &report->problem, &advice, &run->error));
        LF_TRY(cli_keep(run, advice));
        lf_list_push(run->arena, &results, advice);
    }
    report->results = LF_ITEMS(lf_advice, results);
    return lf_arena_failed(run->arena) ? lf_fail_memory(&run->error) : LF_OK;
}

static lf_status run_advise(cli *run)
{
    const lf_device_list *devices;
    advice_report report = {0};
    LF_TRY(cli_expect_operands(run, 0, 1, "a file"));
    if (cli_has(run, "try-regs") && run->operands.count == 0)
        return cli_fail(run, "--try-regs needs a file with the kernel's code");
    if (cli_has(run, "try-regs") && cli_format_is(run, "csv"))
        return cli_fail(run, "CSV has no place for the table of --try-regs; use --format json");
    LF_TRY(cli_devices(run, &devices));
    LF_TRY(read_kernels(run, devices, &report));
    LF_TRY(advise(run, devices, &report));
    LF_TRY(cli_try_registers(run, report.results, &report.code));
    for (size_t i = 0; i < report.count; i++)
        run->answer_is_no |= !report.results[i]->choice->found;

    if (cli_format_is(run, "json"))
        print_advice_json(run, &report);
    else if (cli_format_is(run, "csv"))
        print_advice_csv(run, &report);
    else if (cli_format_is(run, "html"))
        print_advice_html(run, &report);
    else
        print_advice_text(run, &report);
    return LF_OK;
}

static const cli_flag_group advice_flags = {
    "Advice",
    (const cli_flag[]){
        {.name = "try-regs", NULL, "recompile FILE at each register cap that would gain a block"},
        {.name = "portable", NULL, "give every device the one block that is best on all of them"},
        {.name = "all", NULL, "list every candidate in text and CSV, as JSON always does"},
        {0},
    },
};

const cli_command advise_command = {
    .name = "advise",
    .summary = "Which block, grid and shared memory should I use?",
    .usage = "FILE [--kernel NAME] -d DEVICES --from GRID,BLOCK[,SMEM] [--arg NAME=VALUE]... [FLAGS]\n"
             "FILE [--kernel NAME] -d DEVICES --work SHAPE [--arg NAME=VALUE]... [FLAGS]\n"
             "-d DEVICES --work SHAPE [FLAGS]",
    .about =
        "Advises the launch with the least predicted time. Every trait is optional, and the advice says which "
        "would sharpen it. The exit status is 1 when there is no launch to advise on some device.\n"
        "FILE is CUDA or HIP source, PTX, a binary, a Triton cache or a build log. The kernel is run on the CPU, and "
        "a launch is advised only if it leaves the same results as yours. Flags override the traits of its code.",
    .groups =
        (const cli_flag_group *const[]){&cli_device_flags, &cli_problem_flags, &cli_code_flags, &cli_source_flags,
                                        &cli_kernel_flags, &cli_smem_flags, &cli_trait_flags, &advice_flags, NULL},
    .formats = "text|json|csv|html",
    .examples = "advise blur.cu --from 240x135,16x16 --arg w=3840 --arg h=2160 -d h100\n"
                "advise transpose.cu --kernel transpose --work 4096x4096 --arg 2=4096 -d a100,rtx4090\n"
                "advise -d a100 --work 4096x4096 --regs 32 --preset transpose\n"
                "advise -d h100,mi300x --work 1e9 --preset reduction --grid-stride --dyn-smem-per-thread 4 --pow2\n"
                "advise -d rtx4090 --work 8192x8192 --loads '1x4@1:8192 1x4@8192:1' --stores 1x4@1:8192",
    .run = run_advise,
};
