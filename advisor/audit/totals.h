/* Sums over the kernels of an audit. */
#ifndef ADVISOR_AUDIT_TOTALS_H
#define ADVISOR_AUDIT_TOTALS_H

#include "launchfit/audit.h"
#include "support/arena.h"

typedef struct lf_audit_totals {
    int64_t whole_ns; /* what shares are of: the kernels' time, with any that the files count and do not list */
    int64_t judged_launches, failing_launches;
    bool any_judged; /* some kernel has an occupancy */
    bool any_block;  /* some kernel's block is known */
    bool any_unread; /* some file is cut off, or has rows or parts that are not read */
    bool several_devices;
} lf_audit_totals;

lf_audit_totals lf_total_audit(const lf_audit *audit);

/* The time of the kernels with this `by_design`, where their block is known. */
double lf_ns_by_design(const lf_audit *audit, const char *design);

/* All the shapes of one kernel. */
typedef struct lf_kernel_total {
    const char *name;
    double amount; /* nanoseconds, or launches where the audit has no time */
    double share;  /* of the whole audit's */
    size_t position;
    double stake_ns;  /* of its own time: each launch's largest warning or error, since those do not add up */
    lf_list findings; /* the gravest of each id, but for information with nothing at stake */
} lf_kernel_total;

static inline bool lf_is_warned(const lf_kernel_total *sum)
{
    return sum->findings.count > 0 && LF_ITEMS(lf_finding, sum->findings)[0]->severity > LF_SEVERITY_INFO;
}

/* Of lf_kernel_total, the largest first. `input` is the only one to count, or NULL for all. */
lf_list lf_total_kernels(lf_arena *arena, const lf_audit *audit, const lf_audit_input *input);

#endif
