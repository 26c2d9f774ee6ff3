/* Whether a new build is worse than an old one, in the ways that matter on a device. docs/diff.md has the rules. */
#ifndef LAUNCHFIT_DIFF_H
#define LAUNCHFIT_DIFF_H

#include "launchfit/finding.h"
#include "launchfit/survey.h"

LF_BEGIN_DECLS

/* Block sizes and waivers, from a YAML file. */
typedef struct lf_diff_policy lf_diff_policy;

LF_API lf_status lf_diff_policy_load(const lf_catalog *catalog, const char *path, const lf_diff_policy **policy,
                                     lf_error *error);

typedef struct lf_diff_check {
    const char *id;       /* stable; waivers name it */
    lf_severity severity; /* an error fails the gate */
    const char *meaning;
} lf_diff_check;

/* Each check in turn, then NULL. Static: not to be freed. */
LF_API const lf_diff_check *lf_diff_check_at(size_t index);

typedef struct lf_kernel_change {
    const lf_diff_check *check;
    const lf_device *device;
    const lf_built_kernel *kernel;       /* the new one, or else the old */
    const lf_kernel_fit *before, *after; /* NULL on the side that lacks the kernel */
    const char *block_source;            /* "required", "policy", "option", "launch_bounds" or "fullest" */
    const char *message;
    const char *waiver; /* its reason, or NULL */
    bool fails;
} lf_kernel_change;

typedef struct lf_device_diff {
    const lf_device *device;
    int64_t compared, added, removed; /* kernels */
    int64_t failures;                 /* changes */
} lf_device_diff;

typedef struct lf_build_diff {
    bool passed;
    int64_t failures, warnings, waived;
    const lf_device_diff *const *devices;
    size_t device_count;
    const lf_kernel_change *const *changes; /* failures, then warnings, then the waived, then the rest */
    size_t change_count;
    const char *const *notes;
    size_t note_count;
} lf_build_diff;

typedef struct lf_diff_options {
    size_t size;
    const lf_device *const *devices; /* with none, those that the old build was read for, or else its architectures */
    size_t device_count;
    lf_dim3 block; /* for kernels that neither require a block nor have one in the policy */
    int64_t dynamic_smem;
    const lf_diff_policy *policy;
    bool strict;              /* warnings fail too */
    const char *const *names; /* as in lf_usage_options */
    size_t name_count;
} lf_diff_options;

#define LF_DIFF_OPTIONS_INIT                                                                                           \
    {                                                                                                                  \
        sizeof(lf_diff_options), NULL, 0, LF_DIM3_UNKNOWN, LF_UNKNOWN, NULL, false, NULL, 0                            \
    }

/*
 * Read the new build with `every_target`, so that a kernel that lost its code for a device is not taken for one that
 * was removed. Both builds and the devices must outlive the result. It is an LF_ERROR_INPUT if a build has problems, if
 * its filters could hide a regression, or if there is nothing at all to compare. The options and the old build's
 * filters by device, target and name say what is compared; the new build's filters must keep all of that.
 */
LF_API lf_status lf_diff_builds(const lf_catalog *catalog, const lf_inspection *before, const lf_inspection *after,
                                const lf_diff_options *options, const lf_build_diff **diff, lf_error *error);

LF_END_DECLS

#endif
