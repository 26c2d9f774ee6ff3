/* Whether a new build is worse than an old one, in the ways that matter on a device. docs/diff.md has the rules. */
#ifndef ADVISOR_BUILDS_DIFF_DIFF_H
#define ADVISOR_BUILDS_DIFF_DIFF_H

#include "advisor/builds/diff/policy.h"

typedef struct lf_device_diff {
    const lf_device *device;
    int64_t compared, added, removed; /* kernels, or launch sites */
    int64_t failures;                 /* changes */
    bool regressed;      /* some change is an error, which is a verdict even if nothing could be compared */
    int64_t total_ns[2]; /* of the old profile and the new */
} lf_device_diff;

typedef struct lf_build_diff {
    bool passed;
    int64_t failures, warnings, waived;
    int64_t unjudged;  /* changes that are gaps and not waived, which keep it from passing too */
    const char *times; /* "predicted" or "measured"; NULL for builds */
    lf_list devices;   /* of lf_device_diff */
    lf_list changes;   /* of lf_kernel_change: failures, then gaps, then warnings, then the waived, then the rest */
    lf_list notes;
    lf_list sites; /* of lf_kernel_change without a check: every launch site, the most time lost first */
} lf_build_diff;

typedef struct lf_diff_options {
    const lf_device *const *devices; /* with none, those that the old build was read for, or else all architectures */
    size_t device_count;
    lf_dim3 block; /* for kernels that neither require a block nor have one in the policy */
    int64_t dynamic_smem;
    const lf_diff_policy *policy; /* or NULL */
    bool strict;                  /* warnings fail too */
    lf_list names;                /* as in lf_usage_options */
    const char *arch;             /* the only target that the old build was read for, or NULL */
    bool opt_in;                  /* the program opts in to more shared memory, unless the policy says otherwise */
    double tolerance;             /* for profiles: the share by which a time may grow; negative if not given */
} lf_diff_options;

/*
 * Read the new build with `every_target`, so that a kernel that lost its code for a device is not taken for one that
 * was removed. Both builds and the devices must outlive the result. It is an LF_ERROR_INPUT if some of what the options
 * ask about cannot be judged: a build has problems or a filter that hides it, or a device, a name or an entry of the
 * policy finds nothing.
 */
lf_status lf_diff_builds(lf_arena *arena, const lf_catalog *catalog, const lf_inspection *before,
                         const lf_inspection *after, const lf_diff_options *options, lf_build_diff *diff,
                         lf_error *error);

#endif
