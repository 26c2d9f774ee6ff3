/* The limits that a policy sets on the new build, whatever the old one was like. */
#ifndef ADVISOR_BUILDS_DIFF_BUDGETS_H
#define ADVISOR_BUILDS_DIFF_BUDGETS_H

#include "advisor/builds/diff/policy.h"

/* Appends a change for each limit that `subject->after` breaks, or cannot be shown to keep. */
void lf_check_budget(lf_arena *arena, const lf_kernel_change *subject, const lf_budget *budget, lf_list *changes);

#endif
