/* launchfit audit */
#ifndef COMMANDS_AUDIT_H
#define COMMANDS_AUDIT_H

#include "advisor/audit/audit.h"
#include "advisor/audit/shared_rows.h"
#include "advisor/audit/totals.h"
#include "commands/command.h"

typedef struct lf_audit_report {
    const char *on;
    lf_list builds; /* their paths */
    int64_t regs;
    int fail_on, severity; /* each an lf_severity, or LF_UNKNOWN */
    int64_t top;
    bool all;
    lf_list kernels, libraries, only, ignore; /* the filters, as they were given */

    const lf_audit *audit;
    lf_audit_totals totals;
    lf_peers peers;
    lf_list outliers; /* of lf_outlier */
    lf_list gaps;     /* with a gate: what it was asked about and did not judge */
} lf_audit_report;

/* They are written within a record that starts with an lf_audit_report. */
extern const lf_field lf_audit_input_fields[], lf_audit_kernel_fields[], lf_replay_fields[], lf_outlier_fields[];

#endif
