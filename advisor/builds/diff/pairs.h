/* Which kernel of the old build became which of the new. */
#ifndef ADVISOR_BUILDS_DIFF_PAIRS_H
#define ADVISOR_BUILDS_DIFF_PAIRS_H

#include "launchfit/inspect.h"
#include "support/arena.h"

typedef struct lf_kernel_pair {
    const lf_built_kernel *before, *after; /* one may be NULL */
    const lf_built_kernel *first, *last;   /* the same, but each stands in for the other where that is NULL */
    bool built_for_others;                 /* `after` is NULL, but the new build has the kernel for other devices */
    const char *renaming;                  /* "it was gemm<64>" where its name has changed, or NULL */
} lf_kernel_pair;

/* Without the hash of its file's path, by which nvcc makes a static kernel's name unique. NULL gives "". */
const char *lf_stable_name(lf_arena *arena, const char *name);
/* For `renaming`, from two names that differ. */
const char *lf_renaming(lf_arena *arena, const char *was, const char *is);

/* The pairs of the kernels that the device loads. A kernel that was renamed can be in several. */
lf_list lf_pair_kernels(lf_arena *arena, const lf_inspection *before, const lf_inspection *after,
                        const lf_device *device);

#endif
