/* The launch at which a kernel's two builds are compared. docs/diff.md has the order of its sources. */
#ifndef ADVISOR_BUILDS_DIFF_LAUNCHES_H
#define ADVISOR_BUILDS_DIFF_LAUNCHES_H

#include "advisor/builds/diff/checks.h"
#include "advisor/builds/diff/pairs.h"

/* What the user says of a kernel's launch. Each may be unknown. */
typedef struct lf_stated_launch {
    lf_dim3 block;         /* for this kernel */
    lf_dim3 general_block; /* for all that can take it */
    int64_t dynamic_smem;
    int64_t opt_in; /* 1 if the program opts in to more shared memory, and 0 if it does not */
} lf_stated_launch;

/* A change that lacks only its check and message: both builds, fitted to the device at that launch. */
lf_kernel_change lf_fit_pair(lf_arena *arena, const lf_kernel_pair *pair, const lf_device *device,
                             const lf_stated_launch *stated);

#endif
