/* launchfit dry-run */
#ifndef COMMANDS_DRY_RUN_H
#define COMMANDS_DRY_RUN_H

#include "advisor/audit/audit.h"
#include "advisor/audit/dry_run.h"
#include "commands/advise.h"
#include "commands/audit.h"

typedef struct lf_dry_input {
    lf_audited_file audited;
    const lf_logged_run *run;
    lf_run_totals totals;
} lf_dry_input;

typedef struct lf_dry_kernel {
    const lf_audit_kernel *audited;
    const lf_logged_launch *logged;
    const lf_advise_result *advice; /* NULL for a launch that is refused, or that has no one grid */
    double stake_ns;                /* what the advice would save over all its calls */
    size_t position;
} lf_dry_kernel;

typedef struct lf_dry_run_report {
    lf_audit_report audit; /* first, for its fields and its view */
    double budget_s;
    bool keep_going;
    const char *save;

    lf_launch_log log;
    lf_list inputs;  /* of lf_dry_input, for each device */
    lf_list kernels; /* of lf_dry_kernel, the most at stake first */
} lf_dry_run_report;

#endif
