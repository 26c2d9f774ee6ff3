/* Where a command's output goes, and in which format. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/cli.h"

/* From --format and -o; `-o report.json` alone means JSON. Refuses a file that is an input, or cannot be written. */
lf_status cli_choose_output(cli *run);
/* Whether writing to `output` would destroy `input`, which may be "-". Either may be NULL. */
bool cli_would_replace(const char *output, const char *input);
/* Refuses an -o that is one of these files. */
lf_status cli_protect_inputs(cli *run, const lf_list *paths);
/* In the run's format: to `out`, or if it could be long, straight to standard output. */
lf_status cli_print_report(cli *run);

/* From now on, passing the limit on a file's size is an error to report, and no signal. */
void cli_survive_full_files(void);
/* Writes `out`, whole or not at all where it goes to a file. */
lf_status cli_write_output(cli *run);

#endif
