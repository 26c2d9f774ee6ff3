/* Findings on the launches of a dry run. */
#ifndef ADVISOR_AUDIT_LOGGED_H
#define ADVISOR_AUDIT_LOGGED_H

#include "advisor/audit/launch.h"
#include "readers/launch_log.h"
#include "readers/profiles/profile.h"

/* In place of lf_check_launch. */
void lf_check_logged_launch(lf_arena *arena, const lf_audited_launch *audited, const lf_logged_launch *logged,
                            lf_list *findings);

/* Whether a device that the user names means the one with this name and architecture. */
bool lf_names_device(const lf_device *named, const char *name, const char *arch);

/* For a profile that is a launch log. Keeps the runs on `device`, or all if that is NULL, and notes how they went. */
lf_status lf_choose_runs(lf_profile *profile, const lf_device *device, lf_error *error);

#endif
