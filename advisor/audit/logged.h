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

/* Of lf_logged_run: those on `device`, or all if that is NULL. Fails if there is none. */
lf_status lf_choose_runs(const lf_profile *log, const lf_device *device, lf_list *runs, lf_error *error);
/* Gives the profile of a saved run its device, and notes on how the run went. */
void lf_describe_run(lf_profile *profile);

#endif
