/* What can be said of one launch site in two profiles. */
#ifndef ADVISOR_AUDIT_DIFF_SITE_CHECKS_H
#define ADVISOR_AUDIT_DIFF_SITE_CHECKS_H

#include "advisor/audit/diff/totals.h"
#include "advisor/builds/diff/checks.h"

/* How the two runs on one device are compared. Index 0 is the old one. */
typedef struct lf_yardstick {
    const lf_device *device;
    const char *paths[2];
    bool whole[2]; /* it has all the program's launches */
    bool predicted;
    double tolerance;     /* a share of the old time */
    double least_ns;      /* that a site must lose to count */
    double jitter_ns;     /* of one measured launch */
    double costly_new_ns; /* a new site that takes this long makes the run slower; infinite if none does */
    double gone_ns;       /* of all the sites that are gone */
} lf_yardstick;

bool lf_is_slower(const lf_yardstick *by, double before_ns, double after_ns, double calls);

/* A change about the site that lacks only its check and message, with these rows of it, either of which may be NULL. */
lf_kernel_change lf_site_subject(lf_arena *arena, const lf_yardstick *by, const lf_site_totals *const sites[2],
                                 const lf_audit_kernel *before, const lf_audit_kernel *after);

/* Appends lf_kernel_change. One of the sites may have no rows. */
void lf_check_site(lf_arena *arena, const lf_yardstick *by, const lf_site_totals *const sites[2], lf_list *changes);

#endif
