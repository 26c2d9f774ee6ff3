/* Findings taken together: a group has those of one id, and each of its cases those of one message. */
#ifndef ADVISOR_AUDIT_FINDING_GROUPS_H
#define ADVISOR_AUDIT_FINDING_GROUPS_H

#include "launchfit/finding.h"
#include "support/map.h"

typedef struct lf_finding_group {
    const lf_finding *first;
    int64_t calls;
    double stake_ns, weight;
    size_t position;
    lf_map index;  /* a group's cases by message; a case's kernels by name */
    lf_list cases; /* of lf_finding_group */
} lf_finding_group;

/* Of lf_finding_group. Groups and their cases have the gravest first. */
lf_list lf_group_findings(lf_arena *arena, const lf_finding *const *findings, size_t count);

#endif
