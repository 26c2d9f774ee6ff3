/* Findings on the launches of a dry run. */
#ifndef ADVISOR_AUDIT_LOGGED_H
#define ADVISOR_AUDIT_LOGGED_H

#include "advisor/audit/launch.h"
#include "readers/launch_log.h"

/* In place of lf_check_launch. */
void lf_check_logged_launch(lf_arena *arena, const lf_audited_launch *audited, const lf_logged_launch *logged,
                            lf_list *findings);

#endif
