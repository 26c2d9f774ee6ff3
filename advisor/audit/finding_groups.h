/* Findings taken together: a group has those of one id, and each of its cases those that say the same. */
#ifndef ADVISOR_AUDIT_FINDING_GROUPS_H
#define ADVISOR_AUDIT_FINDING_GROUPS_H

#include "advisor/audit/peers.h"
#include "support/map.h"

typedef struct lf_finding_group {
    const lf_finding *first;
    int64_t calls;
    double stake_ns, weight;
    size_t position;
    lf_map index;   /* its cases */
    lf_map kernels; /* by name */
    lf_list peers;  /* of lf_peer, one for each finding */
    lf_list cases;  /* of lf_finding_group */
} lf_finding_group;

typedef enum lf_case_scope {
    LF_CASE_PER_MESSAGE,
    LF_CASE_PER_LAUNCH /* one kernel in one shape */
} lf_case_scope;

/*
 * Of lf_finding_group. Groups and their cases have the gravest first. Ranks share a case for the same fault of the same
 * launch, if its stakes agree, whatever figures their messages have. `peers` may be NULL.
 */
lf_list lf_group_findings(lf_arena *arena, const lf_finding *const *findings, size_t count, const lf_peers *peers,
                          lf_case_scope scope);

/* Equal for the findings about one kernel in one shape. */
const char *lf_finding_launch_key(lf_arena *arena, const char *kernel, const lf_launch *launch);

#endif
