/* launchfit inspect */
#ifndef COMMANDS_INSPECT_H
#define COMMANDS_INSPECT_H

#include "advisor/builds/resource_usage.h"

typedef struct lf_inspect_report {
    lf_inspect_options reading;
    lf_usage_options options;
    bool summary, all;
    int64_t top; /* kernels to show for each device; unknown if none of these three was given */

    lf_resource_usage usage;
} lf_inspect_report;

#endif
