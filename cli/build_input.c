#include "cli/build_input.h"

#include <string.h>

#include "cli/args.h"
#include "cli/output.h"
#include "cli/terminal.h"

const cli_flag_group cli_build_flags = {
    "Reading",
    (const cli_flag[]){
        {.name = "arch", "TARGET", "only code for this target, such as sm_90a; also that of a log that names none"},
        {"jobs", "N", "threads that decompress; by default one per core, up to 8", 'j', false},
        {0},
    },
};

const cli_flag_group cli_source_flags = {
    "Compiling source",
    (const cli_flag[]){
        {"include", "FOLDER", "where to look for headers", 'I', true},
        {"define", "NAME[=VALUE]", "a macro", 'D', true},
        {"compiler-flag", "FLAG", "any other flag, as in --compiler-flag=-std=c++20", 0, true},
        {.name = "compile-commands",
         "FILE",
         "the compile_commands.json to take flags from, if not the nearest; or none"},
        {0},
    },
};

const lf_compile_options *cli_compile_options(cli *run)
{
    const lf_list folders = cli_values(run, "include"), defines = cli_values(run, "define");
    const lf_list flags = cli_values(run, "compiler-flag"), kernels = cli_values(run, "kernel");
    const lf_compile_options options = {.size = sizeof options,
                                        .include_folders = LF_ITEMS(char, folders),
                                        .include_folder_count = folders.count,
                                        .defines = LF_ITEMS(char, defines),
                                        .define_count = defines.count,
                                        .compiler_flags = LF_ITEMS(char, flags),
                                        .compiler_flag_count = flags.count,
                                        .arch_specific = cli_has(run, "arch-specific"),
                                        .compile_commands = cli_value(run, "compile-commands"),
                                        .kernels = LF_ITEMS(char, kernels),
                                        .kernel_count = kernels.count};
    return lf_arena_copy(run->arena, &options, sizeof options);
}

lf_status cli_inspect_options(cli *run, lf_inspect_options *options)
{
    *options = (lf_inspect_options)LF_INSPECT_OPTIONS_INIT;
    options->arch = cli_value(run, "arch");
    options->compile = cli_compile_options(run);
    if (cli_has(run, "device")) {
        const lf_device_list *devices;
        LF_TRY(cli_devices(run, &devices));
        options->devices = devices->devices;
        options->device_count = devices->count;
    }
    return cli_count(run, "jobs", &options->threads);
}

/* A member of an archive is named as in "libfoo.a(bar.o)". */
static lf_status protect_module(cli *run, const char *path)
{
    const char *member = lf_ends_with(path, ")") ? strrchr(path, '(') : NULL;
    LF_TRY(cli_protect_input(run, path));
    return member ? cli_protect_input(run, lf_arena_substring(run->arena, path, (size_t)(member - path))) : LF_OK;
}

lf_status cli_inspect(cli *run, size_t first, size_t count, const lf_inspect_options *options,
                      const lf_inspection **inspection)
{
    LF_TRY(lf_inspect(LF_ITEMS(char, run->operands) + first, count, options, inspection, &run->error));
    LF_TRY(cli_keep(run, *inspection));
    for (size_t i = 0; run->output_path && i < (*inspection)->module_count; i++)
        LF_TRY(protect_module(run, (*inspection)->modules[i]->path));
    for (size_t i = 0; i < (*inspection)->problem_count; i++)
        cli_report("error", (*inspection)->problems[i]);
    return LF_OK;
}
