/* Running the benchmark of `tune` with each launch that the search asks for. */
#ifndef CLI_TUNE_MEASURING_H
#define CLI_TUNE_MEASURING_H

#include "cli/cli.h"

/* The `prepare` and `finish` of its view. */
lf_status check_benchmark(cli *run);
lf_status measure_launches(cli *run, void *report);

#endif
