/* What each of two audits holds on each device, and what can be said of those runs as a whole. */
#ifndef ADVISOR_AUDIT_DIFF_RUNS_H
#define ADVISOR_AUDIT_DIFF_RUNS_H

#include "advisor/audit/diff/site_checks.h"
#include "advisor/builds/diff/diff.h"

typedef struct lf_device_run {
    bool present;
    lf_list rows;         /* of lf_audit_kernel */
    lf_list gaps;         /* why it may lack launches */
    lf_list failed_calls; /* of lf_failed_call */
    int64_t exit_status;  /* unknown for a profile, and where a skip excuses a failure */
} lf_device_run;

typedef struct lf_run_pair {
    const lf_device *device;
    lf_device_run runs[2]; /* the old and the new */
} lf_run_pair;

/* A list of lf_run_pair, for the devices of the options or else all. Fails if none has both, or a named one lacks one.
 */
lf_status lf_pair_runs(lf_arena *arena, const lf_audit *const audits[2], const lf_diff_options *options, lf_list *pairs,
                       lf_error *error);

/* Appends lf_kernel_change, whose kernel is a call of the runtime, or the program itself. */
void lf_check_runs(lf_arena *arena, const lf_yardstick *by, const lf_run_pair *pair, lf_list *changes);
/* The gap that some ranks or files are only in the run of this side. */
void lf_report_one_sided(lf_arena *arena, const lf_yardstick *by, size_t side, const char *peers, lf_list *changes);

#endif
