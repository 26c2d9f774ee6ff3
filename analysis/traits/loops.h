/* Getting a warp through long loops without making all their trips. */
#ifndef ANALYSIS_TRAITS_LOOPS_H
#define ANALYSIS_TRAITS_LOOPS_H

#include "analysis/interpreter/warp.h"

typedef struct lf_loop_watch {
    const lf_flow *flow;
    uint64_t unknown;              /* a loop whose length depends on these inputs is left after two trips */
    bool leaps;                    /* over trips in which the counters only move on */
    bool misled;                   /* a leap did not land where it should have, so the counts are wrong */
    bool *uncounted;               /* by header: it was cut short for want of time */
    int64_t efforts[LF_MAX_WARPS]; /* the steps that each warp has taken, which the caller keeps up */

    struct lf_loop_state **states; /* by header */
    struct lf_trend **trends;      /* by comparison, then by warp */
    int32_t *marks;                /* by slot, for listing each of a loop's registers once */
} lf_loop_watch;

enum {
    LF_PATIENCE = 4000000 /* steps, after which loops that cannot be leapt are cut short */
};

/* When memory runs out it marks the arena. */
lf_loop_watch lf_watch_loops(lf_arena *arena, const lf_executable *executable, uint64_t unknown, bool leaps);
/* As lanes come to a block from another, or from LF_PTX_NONE. Returns how many visits this one stands for. */
double lf_enter_block(lf_loop_watch *watch, lf_warp *warp, const lf_warp_step *step, uint32_t lanes, int32_t from);
/* Before a setp. */
void lf_follow_comparison(lf_loop_watch *watch, const lf_warp *warp, const lf_warp_step *step, uint32_t lanes);
/* Before a branch or a return. It may change the guard, so that the lanes leave their loop. */
void lf_pass_branch(lf_loop_watch *watch, lf_warp *warp, const lf_warp_step *step, uint32_t lanes);

#endif
