/* Running a library's rule again on what a profile records of a launch's inputs. */
#ifndef ADVISOR_AUDIT_LIBRARY_REPLAY_H
#define ADVISOR_AUDIT_LIBRARY_REPLAY_H

#include "advisor/audit/libraries.h"
#include "model/heuristics/rule.h"

/* `rule` is the one that `name` belongs to. It does nothing where the inputs are not known. */
void lf_replay_group(lf_library_pass *pass, const lf_device *device, lf_profile_group *group,
                     const lf_library_rule *rule, const lf_kernel_name *name);

#endif
