/* Findings about the time outside kernels: idling, copying and synchronising. */
#ifndef ADVISOR_AUDIT_TIME_FINDINGS_H
#define ADVISOR_AUDIT_TIME_FINDINGS_H

#include "launchfit/audit.h"
#include "readers/profiles/profile.h"

/*
 * After the profile's launches have been checked, with their `findings`. Returns the time against which those are to
 * be weighed: the kernels', unless the run is spent elsewhere. Both may be LF_UNKNOWN.
 */
int64_t lf_check_time_use(const lf_profile *profile, const lf_audit_input *input, int64_t kernel_ns, lf_list *findings);

/* Whether the finding's stake is no part of the kernels' time. */
bool lf_stake_is_between_kernels(const lf_finding *finding);

#endif
