/* The output of `launchfit inspect`. Its JSON is a stored format, and is the library's. */
#ifndef CLI_VIEWS_INSPECT_H
#define CLI_VIEWS_INSPECT_H

#include "cli/cli.h"
#include "launchfit/survey.h"

/* At most `rows` kernels of each part. If that is unknown: all of them, unless they would flood a terminal. */
void print_inspect_text(cli *run, const lf_resource_usage *usage, int64_t rows);
void print_inspect_html(cli *run, const lf_resource_usage *usage, int64_t rows);
void print_inspect_csv(cli *run, const lf_resource_usage *usage);

#endif
