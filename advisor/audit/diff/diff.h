/* Whether the launches of a new profile or launch log are worse than those of an old one. */
#ifndef ADVISOR_AUDIT_DIFF_DIFF_H
#define ADVISOR_AUDIT_DIFF_DIFF_H

#include "advisor/builds/diff/diff.h"
#include "launchfit/audit.h"

/*
 * The old audit and the new, which must outlive the result. If the options have one device, make both with it. It is an
 * LF_ERROR_INPUT if they have nothing to compare, or if a device, a name or a budget finds nothing.
 */
lf_status lf_diff_audits(lf_arena *arena, const lf_audit *const audits[2], const lf_diff_options *options,
                         lf_build_diff *diff, lf_error *error);

#endif
