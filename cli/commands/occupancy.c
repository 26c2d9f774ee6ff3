#include "cli/views/occupancy.h"
#include "cli/args.h"
#include "cli/build_input.h"
#include "cli/html/pages.h"
#include "cli/kernel_flags.h"

static lf_status cover_work(cli *run, const lf_kernel *kernel, lf_launch *launch)
{
    lf_dim3 work = LF_DIM3_UNKNOWN;
    LF_TRY(cli_shape(run, "work", &work));
    if (!lf_known(lf_volume(work)))
        return LF_OK;
    const lf_dim3 block = cli_has(run, "block") ? launch->block : kernel->required_block;
    if (cli_has(run, "grid") || lf_volume(block) <= 0)
        return cli_fail(run, "--work takes the place of --grid, and needs --block; `launchfit advise` chooses one");
    launch->grid = lf_covering_grid(work, block);
    return LF_OK;
}

static lf_status judge(cli *run, const lf_device *device, occupancy_result *result)
{
    lf_launch launch;
    int axis = LF_UNKNOWN;
    result->device = device;
    LF_TRY(cli_choice(run, "sweep", OCCUPANCY_AXES, &axis));
    LF_TRY(cli_read_launch(run, device, &result->kernel, &launch));
    LF_TRY(cover_work(run, &result->kernel, &launch));
    LF_TRY(lf_occupancy_check(device, &result->kernel, &launch, &result->occupancy, &run->error));
    LF_TRY(cli_keep(run, result->occupancy));
    run->answer_is_no |= !result->occupancy->launchable;
    const bool draw_all = cli_format_is(run, "html") && lf_volume(result->occupancy->launch->block) > 0;
    for (lf_axis each = LF_AXIS_BLOCK; each <= LF_AXIS_SHARED_MEMORY; each++) {
        if (!draw_all && (int)each != axis)
            continue;
        LF_TRY(lf_occupancy_sweep(device, &result->kernel, &launch, each, &result->sweeps[each], &run->error));
        LF_TRY(cli_keep(run, result->sweeps[each]));
    }
    return LF_OK;
}

static lf_status run_occupancy(cli *run)
{
    const lf_device_list *devices;
    LF_TRY(cli_expect_operands(run, 0, 1, "a file"));
    LF_TRY(cli_devices(run, &devices));
    LF_TRY(cli_open_kernel_file(run, 0));
    occupancy_result *results = lf_arena_alloc(run->arena, devices->count, sizeof *results);
    if (!results)
        return lf_fail_memory(&run->error);
    for (size_t i = 0; i < devices->count; i++)
        LF_TRY(judge(run, devices->devices[i], &results[i]));

    if (cli_format_is(run, "json"))
        print_occupancy_json(run, results, devices->count);
    else if (cli_format_is(run, "csv"))
        print_occupancy_csv(run, results, devices->count);
    else if (cli_format_is(run, "html"))
        print_occupancy_html(run, results, devices->count);
    else
        print_occupancy_text(run, results, devices->count);
    return LF_OK;
}

static const cli_flag_group occupancy_flags = {
    "Occupancy",
    (const cli_flag[]){
        {.name = "work", "SHAPE", "threads needed, in place of --grid"},
        {.name = "sweep", OCCUPANCY_AXES, "draw occupancy over the whole range of one quantity"},
        {0},
    },
};

const cli_command occupancy_command = {
    .name = "occupancy",
    .summary = "Does this launch work on these GPUs, how full are they, and what would change that?",
    .usage = "[FILE] -d DEVICES [FLAGS]",
    .about = "A launch that cannot run gets each rule that it breaks, the error that the runtime would give, and the "
             "nearest fix; the exit status is then 1. Omitted shared memory and AGPRs are 0, and other omitted "
             "resources impose no limit.\n"
             "FILE supplies the kernel, as CUDA or HIP source, a binary or a build log; --kernel chooses one if it has "
             "several.",
    .groups = (const cli_flag_group *const[]){&cli_device_flags, &cli_kernel_flags, &cli_smem_flags, &cli_shape_flags,
                                              &occupancy_flags, &cli_source_flags, NULL},
    .formats = "text|json|csv|html",
    .examples = "occupancy -d h100,rtx4090,sm_62 --regs 162 --block 512\n"
                "occupancy -d h100,mi300x,rx7900xtx --regs 96 --block 256 --dyn-smem 32K --grid 1000\n"
                "occupancy libfoo.so --kernel scale -d a100 --block 256\n"
                "occupancy -d a100 --regs 72 --block 256 --sweep regs",
    .run = run_occupancy,
};
