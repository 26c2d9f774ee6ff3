/* Where a command's output goes, and in which format. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/cli.h"

/* From --format and -o; `-o report.json` alone means JSON. Refuses a file that is an input, or cannot be written. */
lf_status cli_choose_output(cli *run);
/* Refuses an `output`, which may be NULL, that is one of these files by any name. */
lf_status cli_protect_inputs(cli *run, const char *flag, const char *output, const lf_list *paths);
/* In the run's format: to `out`, or if it could be long, straight to standard output. */
lf_status cli_print_report(cli *run);

/* From now on, passing the limit on a file's size is an error to report, and no signal. */
void cli_survive_full_files(void);
/* Writes `out`, whole or not at all where it goes to a file. */
lf_status cli_write_output(cli *run);

#endif
