/* launchfit heuristic */
#ifndef COMMANDS_HEURISTIC_H
#define COMMANDS_HEURISTIC_H

#include "commands/command.h"
#include "launchfit/heuristic.h"

/* A rule's launch on one device, at one length. */
typedef struct lf_heuristic_result {
    const lf_device *device;
    const lf_decision *decision;
    const lf_comparison *comparison; /* or NULL */
} lf_heuristic_result;

/* A rule against our advice on one device, over the lengths. */
typedef struct lf_length_sweep {
    const lf_device *device;
    const lf_heuristic *heuristic;
    const lf_heuristic_survey *compared; /* NULL if the rule does not apply */
    const char *refusal;                 /* and then why */
    bool noticeably_slower;              /* at its worst */
} lf_length_sweep;

typedef enum lf_heuristic_task {
    LF_LIST_RULES,
    LF_RUN_RULE, /* for a page it is compared too, at lengths around the one that was asked for */
    LF_COMPARE_RULE,
    LF_RANK_RULES
} lf_heuristic_task;

typedef struct lf_heuristic_report {
    lf_list lengths; /* of int64_t */
    bool steps, compare;
    lf_kernel kernel;

    lf_heuristic_task task;
    const lf_heuristic *heuristic; /* the one that was named, or NULL */
    lf_list rules;                 /* of lf_heuristic: that one, or else all */
    lf_list results;               /* of lf_heuristic_result, unless rules are ranked */
    lf_list sweeps;                /* of lf_length_sweep: for each device every one of `rules`, the worst first */
} lf_heuristic_report;

/* Its help, with the default. */
const char *lf_describe_rule_input(lf_arena *arena, const lf_heuristic_input *input);

#endif
