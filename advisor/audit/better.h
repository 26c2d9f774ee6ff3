/* The launch to use in place of one that has a fault, and what a launch costs. */
#ifndef ADVISOR_AUDIT_BETTER_H
#define ADVISOR_AUDIT_BETTER_H

#include "advisor/audit/launch.h"
#include "support/arena.h"

/* NULL if there is none, or too little is known to name one. */
const lf_better_launch *lf_find_better_launch(lf_arena *arena, const lf_audited_launch *audited);

/* What all the calls cost, on one scale for all the launches of an audit: nanoseconds, measured or else estimated. */
double lf_cost_of_calls(const lf_audited_launch *audited);

#endif
