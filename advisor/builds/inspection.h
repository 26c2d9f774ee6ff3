/* What finding, listing and comparing the kernels of a build share. */
#ifndef ADVISOR_BUILDS_INSPECTION_H
#define ADVISOR_BUILDS_INSPECTION_H

#include "launchfit/inspect.h"
#include "support/arena.h"

/*
 * A baseline, or a build that was read for no device, lists no PTX beside machine code. Where the device would load
 * such PTX, the module's other kernels are taken to be in it, and are appended to this list of lf_built_kernel.
 */
void lf_infer_ptx(lf_arena *arena, lf_list *kernels, const lf_device *device);

/* 0 if the device would not load it. Of two builds of a kernel in different modules, the higher is the one meant. */
int64_t lf_build_preference(const lf_built_kernel *kernel, const lf_device *device);

/* All that decides how a kernel fits and spills. Equal bytes mean equal resources. */
typedef struct lf_fingerprint {
    int64_t figures[18];
} lf_fingerprint;

lf_fingerprint lf_fingerprint_of(const lf_built_kernel *kernel);

/* "sm_80, sm_90 and compute_90": every target of the inspection. */
const char *lf_inspection_targets(lf_arena *arena, const lf_inspection *inspection);

#endif
