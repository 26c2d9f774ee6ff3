/* Where an input's time went, and who launched a kernel, in words. */
#ifndef CLI_VIEWS_TIME_USE_H
#define CLI_VIEWS_TIME_USE_H

#include "cli/cli.h"
#include "commands/audit.h"

/* "83.0 ms: kernels 12%, copies 1%, idle 87%", or as much as a summary tells; NULL if it tells nothing. */
const char *time_use_words(cli *run, const lf_audit_input *input);
/* "aten::topk, in moe_router, at model.py(42): route"; NULL if none of that is known. */
const char *caller_words(cli *run, const lf_finding *finding);

#endif
