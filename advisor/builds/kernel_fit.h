/* Judging a built kernel on a device. */
#ifndef ADVISOR_BUILDS_KERNEL_FIT_H
#define ADVISOR_BUILDS_KERNEL_FIT_H

#include "readers/builds/build.h"

/* One kernel on one device. The figures are unknown without a device, and for PTX unless it cannot launch. */
typedef struct lf_kernel_fit {
    const lf_built_kernel *kernel;
    const lf_device *device; /* NULL for an architecture that the catalogue lacks */
    int64_t max_block;
    lf_dim3 block;        /* the one that the kernel requires, else the one asked for, else the fullest */
    int64_t dynamic_smem; /* its own, else that asked for; unknown is judged as 0 */
    int64_t blocks_per_sm;
    double occupancy;
    uint64_t limiters;                 /* as in lf_residency */
    lf_limit limiter;                  /* the one to work on; LF_LIMIT_WARPS where no resource is in the way */
    const lf_violation *violation;     /* why it cannot launch, or NULL */
    const struct lf_site_totals *site; /* for a launch of a profile, all those of its site; or NULL */
} lf_kernel_fit;

/* For `limiter`. */
lf_limit lf_main_limiter(const lf_residency *residency, bool padded);

/* Its resources, and what the build fixes of its launch. */
void lf_launch_of_build(const lf_built_kernel *built, lf_kernel *kernel, lf_launch *launch);

/* `device` may be NULL, and `block` and `dynamic_smem` unknown. The kernel's own values beat both. */
lf_kernel_fit lf_fit_built_kernel(lf_arena *arena, const lf_built_kernel *kernel, const lf_device *device,
                                  lf_dim3 block, int64_t dynamic_smem);

/* A note that its input does not have all its limits, or NULL. */
const char *lf_unchecked_limits(const lf_built_kernel *built);
/* For comparing: `built`, with the limits that its input does not record taken to be those of `other`. */
const lf_built_kernel *lf_with_limits_of(lf_arena *arena, const lf_built_kernel *built, const lf_built_kernel *other);

/* Refuses a block or shared memory that is a slip rather than a launch. Either may be unknown. */
lf_status lf_check_assumed_launch(lf_dim3 block, int64_t dynamic_smem, lf_error *error);

/* "sm_90" for "sm_90a", "gfx90a" for "gfx90a:xnack-". */
size_t lf_base_arch_length(const char *arch);
/* The catalogue's device for a target, owned by `arena`; NULL if it has none. */
const lf_device *lf_device_of_target(lf_arena *arena, const lf_catalog *catalog, const char *arch);

#endif
