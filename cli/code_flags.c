#include "cli/code_flags.h"

#include "cli/args.h"
#include "cli/build_input.h"
#include "cli/problem_flags.h"
#include "cli/terminal.h"

const cli_flag_group cli_code_flags = {
    "The kernel's code",
    (const cli_flag[]){
        {.name = "from",
         "GRID,BLOCK[,SMEM]",
         "the launch that you have, whose results the advice must keep: 128x128,16x16"},
        {"arg", "INDEX=VALUE", "the value of a kernel parameter, counted from 0 or, in source, named", 0, true},
        {0},
    },
};

static lf_status read_flags(cli *run, const lf_device *device, lf_kernel *kernel, lf_problem *problem)
{
    const lf_status status = cli_read_problem(run, device, kernel, problem);
    if (!cli_has(run, "dyn-smem"))
        problem->dynamic_smem = LF_UNKNOWN;
    return status;
}

static lf_status read_file(cli *run, const lf_device_list *devices, const lf_kernel *flagged, lf_dim3 work,
                           int64_t alternatives, const lf_code **code)
{
    const lf_list texts = cli_values(run, "arg"), folders = cli_values(run, "include");
    const lf_list defines = cli_values(run, "define"), flags = cli_values(run, "compiler-flag");
    lf_argument *arguments = lf_arena_alloc(run->arena, texts.count + 1, sizeof *arguments);
    if (!arguments)
        return lf_fail_memory(&run->error);
    for (size_t i = 0; i < texts.count; i++)
        LF_TRY(lf_argument_parse(texts.items[i], &arguments[i], &run->error));
    lf_launch present = LF_LAUNCH_INIT;
    if (cli_has(run, "from"))
        LF_TRY(lf_launch_parse(cli_value(run, "from"), &present, &run->error));
    const lf_code_options options = {.size = sizeof options,
                                     .work = work,
                                     .block = flagged->required_block,
                                     .arguments = arguments,
                                     .argument_count = texts.count,
                                     .present = cli_has(run, "from") ? &present : NULL,
                                     .alternatives = alternatives};
    const lf_code_request request = {.size = sizeof request,
                                     .path = run->operands.items[0],
                                     .kernel = cli_value(run, "kernel"),
                                     .include_folders = LF_ITEMS(char, folders),
                                     .include_folder_count = folders.count,
                                     .defines = LF_ITEMS(char, defines),
                                     .define_count = defines.count,
                                     .compiler_flags = LF_ITEMS(char, flags),
                                     .compiler_flag_count = flags.count,
                                     .arch_specific = flagged->arch_specific,
                                     .options = &options,
                                     .compile_commands = cli_value(run, "compile-commands")};
    cli_progress("reading the kernel", LF_UNKNOWN);
    const lf_status status = lf_code_read(&request, devices->devices, devices->count, code, &run->error);
    cli_progress_end();
    LF_TRY(status);
    return cli_keep(run, *code);
}

static void fill_amount(double *amount, double derived)
{
    *amount = *amount >= 0 ? *amount : derived;
}

/* A preset replaces all that was derived, and a flag one trait. */
static const lf_traits *merge_traits(cli *run, const lf_traits *flagged, const lf_traits *derived)
{
    lf_traits traits = *flagged;
    if (!derived || cli_has(run, "preset"))
        return flagged;
    if (!cli_has(run, "loads") && !cli_has(run, "stores"))
        fill_amount(&traits.bytes_moved, derived->bytes_moved);
    if (!cli_has(run, "loads")) {
        traits.loads = derived->loads;
        traits.load_count = derived->load_count;
    }
    if (!cli_has(run, "stores")) {
        traits.stores = derived->stores;
        traits.store_count = derived->store_count;
    }
    fill_amount(&traits.flops, derived->flops);
    fill_amount(&traits.flops_fp64, derived->flops_fp64);
    fill_amount(&traits.instructions, derived->instructions);
    fill_amount(&traits.shared_reads, derived->shared_reads);
    fill_amount(&traits.syncs, derived->syncs);
    fill_amount(&traits.atomics_per_item, derived->atomics_per_item);
    fill_amount(&traits.atomics_per_block, derived->atomics_per_block);
    fill_amount(&traits.atomic_addresses, derived->atomic_addresses);
    traits.incomplete = derived->incomplete;
    traits.grid_stride = lf_or(traits.grid_stride, derived->grid_stride);
    return lf_arena_copy(run->arena, &traits, sizeof traits);
}

static lf_status merge_kernel(cli *run, const lf_kernel *built, lf_kernel *kernel)
{
    if (lf_known(lf_volume(built->required_block))) {
        if (cli_has(run, "block") && !lf_shape_equal(kernel->required_block, built->required_block))
            return cli_fail(run, "--block is not the block that the kernel was compiled to require");
        kernel->required_block = built->required_block;
    }
    kernel->static_smem = cli_has(run, "smem") ? kernel->static_smem : built->static_smem;
    kernel->agprs = cli_has(run, "agprs") ? kernel->agprs : lf_or(built->agprs, 0);
    kernel->regs = lf_or(kernel->regs, built->regs);
    kernel->sgprs = lf_or(kernel->sgprs, built->sgprs);
    kernel->barriers = lf_or(kernel->barriers, built->barriers);
    kernel->launch_bounds = lf_or(kernel->launch_bounds, built->launch_bounds);
    kernel->wave_size = lf_or(kernel->wave_size, built->wave_size);
    kernel->opt_in |= built->opt_in;
    kernel->cu_mode |= built->cu_mode;
    kernel->arch_specific |= built->arch_specific;
    kernel->traits = merge_traits(run, kernel->traits, built->traits);
    return LF_OK;
}

static lf_status refuse_flags(cli *run, const cli_flag_group *group)
{
    for (const cli_flag *flag = group->flags; flag->name; flag++)
        if (cli_has(run, flag->name))
            return cli_fail(run, "--%s needs a file with the kernel's code", flag->name);
    return LF_OK;
}

lf_status cli_read_code(cli *run, const lf_device_list *devices, int64_t alternatives, cli_code *code)
{
    if (run->operands.count == 0) {
        LF_TRY(refuse_flags(run, &cli_code_flags));
        return refuse_flags(run, &cli_source_flags);
    }
    lf_kernel flagged;
    lf_problem problem;
    lf_list kernels = {0};
    LF_TRY(read_flags(run, devices->devices[0], &flagged, &problem));
    LF_TRY(read_file(run, devices, &flagged, problem.work, alternatives, &code->code));
    for (size_t i = 0; i < devices->count; i++) {
        lf_kernel kernel = flagged;
        LF_TRY(merge_kernel(run, code->code->builds[i]->kernel, &kernel));
        lf_list_add(run->arena, &kernels, &kernel, sizeof kernel);
    }
    if (lf_arena_failed(run->arena))
        return lf_fail_memory(&run->error);
    code->stated = LF_ITEMS(lf_kernel, kernels);
    cli_progress("running the kernel", LF_UNKNOWN);
    const lf_status status = lf_code_plan_launch(code->code, code->stated, &problem, &code->plan, &run->error);
    cli_progress_end();
    LF_TRY(status);
    for (size_t i = 0; code->plan->analysis && i < kernels.count; i++)
        ((lf_kernel *)kernels.items[i])->traits = merge_traits(run, flagged.traits, code->plan->analysis->traits);
    return cli_keep(run, code->plan);
}

const lf_code_analysis *cli_analysis(const cli_code *code, size_t index)
{
    if (!code->code)
        return NULL;
    return code->plan->analysis ? code->plan->analysis : code->code->builds[index]->analysis;
}

lf_status cli_try_registers(cli *run, const lf_advice *const *results, cli_code *code)
{
    lf_list all = {0};
    for (size_t i = 0; cli_has(run, "try-regs") && i < code->code->build_count; i++) {
        const lf_cap_trials *trials;
        cli_progress("trying register caps", (double)i / (double)code->code->build_count);
        const lf_status status = lf_code_try_registers(code->code, i, code->plan->kernels[i], code->plan->problem,
                                                       results[i]->choice, &trials, &run->error);
        cli_progress_end();
        LF_TRY(status);
        LF_TRY(cli_keep(run, trials));
        lf_list_push(run->arena, &all, trials);
    }
    code->trials = LF_ITEMS(lf_cap_trials, all);
    return lf_arena_failed(run->arena) ? lf_fail_memory(&run->error) : LF_OK;
}
