#include "cli/kernel_flags.h"

#include <inttypes.h>
#include <string.h>

#include "cli/args.h"
#include "cli/build_input.h"
#include "cli/terminal.h"
#include "support/number.h"

#define CACHE_PREFERENCES "none|shared|l1|equal"

const cli_flag_group cli_kernel_flags = {
    "Kernel",
    (const cli_flag[]){
        {"kernel", "NAME", "take it from FILE: source, a binary or a build log; the flags below override that", 'k',
         false},
        {.name = "regs", "N", "registers per thread; VGPRs on AMD"},
        {.name = "smem", "SIZE", "static shared memory (LDS) per block"},
        {.name = "launch-bounds",
         "N[,BLOCKS]",
         "the largest block that it was compiled for; BLOCKS only steers the compiler"},
        {.name = "barriers", "N", "named barriers used, 0 to 16"},
        {.name = "opt-in", NULL, "it opts in to more than 48 KiB of shared memory"},
        {.name = "carveout", "PERCENT|SIZE", "preferred shared memory per SM: 0 to 100, or a size such as 64K"},
        {.name = "cache", CACHE_PREFERENCES, "cache preference"},
        {.name = "arch-specific", NULL, "it is built for a target such as sm_90a"},
        {.name = "agprs", "N", "AMD: accumulation registers"},
        {.name = "sgprs", "N", "AMD: scalar registers, as the compiler prints them"},
        {.name = "wave", "32|64", "AMD: wave size"},
        {.name = "cu-mode", NULL, "AMD RDNA: it is built with -mcumode"},
        {0},
    },
};

const cli_flag_group cli_smem_flags = {
    "Dynamic shared memory",
    (const cli_flag[]){
        {.name = "dyn-smem", "SIZE", "per block"},
        {.name = "dyn-smem-per-thread", "SIZE", "a further amount for each thread"},
        {0},
    },
};

const cli_flag_group cli_shape_flags = {
    "Launch",
    (const cli_flag[]){
        {.name = "block", "SHAPE", "threads per block: 256 or 32x8x1"},
        {.name = "grid", "SHAPE", "blocks in the grid"},
        {.name = "cluster", "SHAPE", "blocks per cluster"},
        {.name = "nonportable-cluster", NULL, "clusters above 8 blocks are allowed"},
        {.name = "cooperative", NULL, "a cooperative launch"},
        {0},
    },
};

static lf_status read_carveout(cli *run, lf_kernel *kernel)
{
    const char *text = cli_value(run, "carveout");
    if (!text)
        return LF_OK;
    const char *number = lf_arena_substring(run->arena, text, strlen(text) - lf_ends_with(text, "%"));
    int64_t value;
    if (lf_parse_count(number, &value) && value <= 100)
        kernel->carveout_percent = value;
    else if (lf_parse_size(text, &value) && (value == 0 || value >= 1024))
        kernel->carveout_bytes = value;
    else
        return cli_fail(run, "--carveout is '%s', and must be a percentage from 0 to 100 or a size such as 64K", text);
    return LF_OK;
}

/* The second number steers the compiler alone: what it does to the kernel is in the register count. */
static lf_status read_launch_bounds(cli *run, lf_kernel *kernel)
{
    const char *text = cli_value(run, "launch-bounds");
    if (!text)
        return LF_OK;
    const char *comma = strchr(text, ',');
    const char *threads = comma ? lf_arena_substring(run->arena, text, (size_t)(comma - text)) : text;
    const char *blocks = comma ? lf_skip_spaces(comma + 1) : "1";
    int64_t unused;
    /* No SM holds 100 blocks, and "1,024" must not pass for one thread. */
    if (!lf_parse_count(threads, &kernel->launch_bounds) || !lf_parse_count(blocks, &unused) || strlen(blocks) > 2)
        return cli_fail(
            run, "--launch-bounds is '%s', and must be threads, or threads and blocks, such as 256 or 256,2", text);
    return LF_OK;
}

static lf_status read_kernel(cli *run, lf_kernel *kernel)
{
    int cache = (int)kernel->cache_preference;
    LF_TRY(cli_count(run, "regs", &kernel->regs));
    LF_TRY(cli_count(run, "agprs", &kernel->agprs));
    LF_TRY(cli_count(run, "sgprs", &kernel->sgprs));
    LF_TRY(cli_count(run, "wave", &kernel->wave_size));
    LF_TRY(cli_size(run, "smem", &kernel->static_smem));
    LF_TRY(cli_count(run, "barriers", &kernel->barriers));
    LF_TRY(read_launch_bounds(run, kernel));
    LF_TRY(cli_choice(run, "cache", CACHE_PREFERENCES, &cache));
    kernel->cache_preference = (lf_cache_preference)cache;
    kernel->opt_in |= cli_has(run, "opt-in");
    kernel->cu_mode |= cli_has(run, "cu-mode");
    kernel->arch_specific |= cli_has(run, "arch-specific");
    kernel->nonportable_clusters |= cli_has(run, "nonportable-cluster");
    return read_carveout(run, kernel);
}

static lf_status read_shapes(cli *run, lf_launch *launch)
{
    launch->cooperative |= cli_has(run, "cooperative");
    LF_TRY(cli_size(run, "dyn-smem", &launch->dynamic_smem));
    LF_TRY(cli_size(run, "dyn-smem-per-thread", &launch->dynamic_smem_per_thread));
    LF_TRY(cli_shape(run, "block", &launch->block));
    LF_TRY(cli_shape(run, "grid", &launch->grid));
    return cli_shape(run, "cluster", &launch->cluster);
}

lf_status cli_open_kernel_file(cli *run, size_t operand)
{
    lf_inspect_options options;
    if (operand >= run->operands.count) {
        for (const cli_flag *flag = cli_source_flags.flags; flag->name; flag++)
            if (cli_has(run, flag->name))
                return cli_fail(run, "--%s needs a file with the kernel's source", flag->name);
        return cli_has(run, "kernel")
                   ? cli_fail(run, "--kernel needs a binary, build log or source file to take it from")
                   : LF_OK;
    }
    LF_TRY(cli_inspect_options(run, &options));
    LF_TRY(cli_inspect(run, operand, 1, &options, &run->kernel_file));
    for (size_t i = 0; i < run->kernel_file->note_count; i++)
        cli_warn("%s", run->kernel_file->notes[i]);
    return LF_OK;
}

static void start_from(cli *run, const lf_device *device, const lf_built_kernel *built, lf_kernel *kernel,
                       lf_launch *launch)
{
    *kernel = *built->kernel;
    kernel->agprs = lf_or(kernel->agprs, 0);
    launch->dynamic_smem = lf_or(built->dynamic_smem, 0);
    if (lf_volume(built->required_cluster) > 1)
        launch->cluster = built->required_cluster;
    if (built->target->code == LF_CODE_PTX && !cli_has(run, "regs"))
        cli_warn("%s has only PTX for %s, so its registers are not known; --regs gives them", built->module->path,
                 lf_device_name(device));
    if (built->unlinked)
        cli_warn("%s is not linked yet, so its registers leave out the functions that it calls", built->module->path);
    if (built->padded)
        cli_warn("on %s it is given more registers than the %" PRId64 " that it uses, to cap its waves",
                 lf_device_name(device), built->regs);
}

lf_status cli_read_launch(cli *run, const lf_device *device, lf_kernel *kernel, lf_launch *launch)
{
    const lf_built_kernel *built = NULL;
    if (run->kernel_file)
        LF_TRY(lf_inspection_find(run->kernel_file, device, cli_value(run, "kernel"), &built, &run->error));
    *kernel = (lf_kernel)LF_KERNEL_INIT;
    *launch = (lf_launch)LF_LAUNCH_INIT;
    kernel->static_smem = kernel->agprs = launch->dynamic_smem = 0;
    if (built)
        start_from(run, device, built, kernel, launch);
    LF_TRY(read_kernel(run, kernel));
    return read_shapes(run, launch);
}
