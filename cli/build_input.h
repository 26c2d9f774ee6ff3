/* Binaries, build logs, baselines and source as the operands of a command. */
#ifndef CLI_BUILD_INPUT_H
#define CLI_BUILD_INPUT_H

#include "cli/cli.h"
#include "launchfit/inspect.h"

/* The flags --arch and --jobs. */
extern const cli_flag_group cli_build_flags;
/* The flags -I, -D, --compiler-flag and --compile-commands. */
extern const cli_flag_group cli_source_flags;

/* From those flags, --kernel and --arch-specific, as far as the command has them. NULL when memory ran out. */
const lf_compile_options *cli_compile_options(cli *run);
/* Options for lf_inspect, from those flags and from -d, which may be absent. */
lf_status cli_inspect_options(cli *run, lf_inspect_options *options);
/* Reads `count` operands from `first` on, and reports each damaged part on standard error. */
lf_status cli_inspect(cli *run, size_t first, size_t count, const lf_inspect_options *options,
                      const lf_inspection **inspection);

#endif
