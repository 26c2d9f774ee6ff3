/* What one launch of a kernel shows about another. */
#ifndef ADVISOR_AUDIT_SIBLINGS_H
#define ADVISOR_AUDIT_SIBLINGS_H

#include "launchfit/audit.h"
#include "support/arena.h"
#include "support/map.h"

/* `siblings` starts zeroed for each profile. */
void lf_note_sibling(lf_arena *arena, lf_map *siblings, const lf_audit_kernel *kernel);
/* A tail did not cost what it seems to, if the same blocks in a single wave did not save as much. */
void lf_drop_refuted_tails(const lf_map *siblings, lf_list *findings);

#endif
