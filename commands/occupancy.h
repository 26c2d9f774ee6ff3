/* launchfit occupancy */
#ifndef COMMANDS_OCCUPANCY_H
#define COMMANDS_OCCUPANCY_H

#include "advisor/advice/marks.h"
#include "commands/shared/kernel.h"
#include "launchfit/occupancy.h"
#include "model/sweep.h"

enum {
    LF_AXIS_COUNT = 3
};

typedef struct lf_occupancy_result {
    const lf_device *device;
    lf_kernel kernel;
    const lf_occupancy *occupancy;
    const lf_sweep *sweeps[LF_AXIS_COUNT]; /* by lf_axis: the one that was asked for, or for a page all */
} lf_occupancy_result;

typedef struct lf_occupancy_report {
    lf_kernel kernel;
    lf_launch launch;
    lf_dim3 work;
    int axis; /* to sweep, or LF_UNKNOWN */

    lf_list results; /* of lf_occupancy_result, for each device */
} lf_occupancy_report;

#endif
