/* One side of a launch site, summed up, and its rows as the checks and the policy of `diff` know kernels. */
#ifndef ADVISOR_AUDIT_DIFF_TOTALS_H
#define ADVISOR_AUDIT_DIFF_TOTALS_H

#include "advisor/audit/diff/sites.h"
#include "advisor/builds/kernel_fit.h"

typedef struct lf_shape_totals {
    lf_shape_key key;
    const lf_audit_kernel *row; /* its costliest */
    double calls, ns;
} lf_shape_totals;

/* Refused launches are only in `refused` and `rows`. */
typedef struct lf_site_totals {
    lf_list rows, sources;
    const lf_audit_kernel *costliest; /* NULL without rows */
    int64_t calls, refused;
    int64_t total_ns;  /* unknown if that of a row is */
    const char *doubt; /* why its time or its faults cannot be judged, or NULL */
    lf_list shapes;    /* of lf_shape_totals */
    lf_map by_shape;
} lf_site_totals;

static inline double lf_judged_ns(const lf_site_totals *site)
{
    return site->doubt ? 0 : (double)site->total_ns;
}

/* A launch of a profile. */
typedef struct lf_row_fit {
    lf_kernel_fit fit; /* first, so that one is the other */
    lf_dim3 grid;
    double fill; /* the share of the GPU's threads that it can keep busy, or LF_UNKNOWN */
} lf_row_fit;

bool lf_is_refused(const lf_audit_kernel *row);

/* Without `by_shape` all the rows count as one shape. NULL if memory ran out. */
const lf_site_totals *lf_total_site(lf_arena *arena, const lf_site_pair *pair, size_t side, bool by_shape);

/* A kernel with only a name. `symbol` may be NULL, and then only the pattern * matches it. NULL if memory ran out. */
lf_kernel_record *lf_named_record(lf_arena *arena, const char *path, const lf_device *device, const char *symbol,
                                  const char *name);
/* `path` is the profile's. NULL if memory ran out. */
const lf_kernel_fit *lf_fit_of_row(lf_arena *arena, const char *path, const lf_audit_kernel *row,
                                   const lf_site_totals *site);

#endif
