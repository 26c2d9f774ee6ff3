/* launchfit diff */
#ifndef COMMANDS_DIFF_H
#define COMMANDS_DIFF_H

#include "advisor/audit/diff/totals.h"
#include "advisor/builds/diff/diff.h"
#include "support/fields.h"

typedef struct lf_diff_report {
    lf_inspect_options reading;
    lf_diff_options options;
    const char *policy_path;

    lf_diff_policy policy;
    lf_build_diff diff;
} lf_diff_report;

/* diff/sarif.c. `build` is the path of the new build. */
void lf_write_sarif(lf_output *output, const lf_build_diff *diff, const char *build);

#endif
