/* Which kernels and findings an audit reports, and how loudly. */
#ifndef ADVISOR_AUDIT_SELECTION_H
#define ADVISOR_AUDIT_SELECTION_H

#include "launchfit/audit.h"
#include "support/arena.h"

/* Refuses an id that no finding has, and a library that no kernel can have. */
lf_status lf_check_filters(lf_arena *arena, const lf_audit_options *options, lf_error *error);
/* `name` and `library` may be NULL. */
bool lf_kernel_wanted(const lf_audit_options *options, const char *name, const char *library);
bool lf_finding_wanted(const lf_audit_options *options, const lf_finding *finding);

/* Lowers to information the warnings of one file or run that are about too little of its time, which may be LF_UNKNOWN.
 */
void lf_temper_findings(lf_arena *arena, lf_list *findings, int64_t total_ns);

#endif
