/* What an audit was asked about and did not judge. A gate passes only if there is nothing. */
#ifndef ADVISOR_AUDIT_GAPS_H
#define ADVISOR_AUDIT_GAPS_H

#include "launchfit/audit.h"
#include "support/arena.h"

/* A sentence for each gap that could hide a finding of this severity or graver. */
lf_list lf_audit_gaps(lf_arena *arena, const lf_audit *audit, const lf_audit_options *options, lf_severity severity);

/* Those of them that are launches missing from a file, and files of a folder that could not be read. */
void lf_add_input_gaps(lf_arena *arena, const lf_audit_input *input, lf_list *gaps);
void lf_add_folder_gaps(lf_arena *arena, const lf_audit *audit, lf_list *gaps);

#endif
