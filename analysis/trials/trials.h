/*
 * Trials: whether a launch runs clean, and leaves the same memory as another. They are tests on generated data and on
 * parts of the problem, and no proof.
 */
#ifndef ANALYSIS_TRIALS_TRIALS_H
#define ANALYSIS_TRIALS_TRIALS_H

#include "analysis/kernel.h"

typedef enum lf_outcome {
    LF_PASSED,
    LF_DIFFERS,
    LF_DIFFERS_IN_PARTIALS, /* only in what it leaves for each block, which comes to the same total */
    LF_UNCLEAN,
    LF_OVERRUNS, /* unclean whatever the data are */
    LF_UNDECIDED /* it could not be executed, or not within the budget */
} lf_outcome;

typedef struct lf_trial_verdict {
    lf_outcome outcome;
    const char *reason;   /* a clause about the launch: what is wrong, or after a pass what was run */
    lf_place place;       /* of what is wrong, or unknown; `reason` has it too */
    int64_t dynamic_smem; /* after a pass, the least that it needs */
    bool too_large;       /* it is undecided for want of steps or memory */
    bool within_work;     /* it differs where no thread beyond the work could be the cause */
} lf_trial_verdict;

#define LF_BUDGET_IS_SPENT "the trials have used up their budget"

/* A launch to try. Unknown dynamic shared memory is as much as the code reaches. */
typedef struct lf_trial_launch {
    lf_geometry geometry;
    lf_list arguments;
} lf_trial_launch;

typedef enum lf_depth {
    LF_GLANCE,  /* the borders, and a second set of data only if that is cheap: enough to tell that launches disagree */
    LF_THOROUGH /* all parts, on both */
} lf_depth;

/* A clean launch, with which others are compared. */
typedef struct lf_reference lf_reference;

/*
 * `result` is set only after a pass. It lives in `arena`, and its trials take their steps from `budget`.
 * The races of a `present` launch are set aside, in it and in the others.
 */
lf_trial_verdict lf_check_reference(lf_arena *arena, const lf_prepared *kernel, lf_trial_launch launch, bool present,
                                    int64_t *budget, lf_reference **result);
/* If a block soon comes to what cannot be executed, a clause that says so; otherwise NULL. */
const char *lf_find_unsupported(lf_arena *arena, const lf_prepared *kernel, lf_trial_launch launch, int64_t *budget);
lf_trial_verdict lf_try_launch(lf_reference *reference, lf_trial_launch candidate, lf_depth depth);
/* Sentences on the races that were set aside, and on code that no trial reached. */
lf_list lf_reference_caveats(const lf_reference *reference);

/* borders.c */
/* Whether its threads step along this axis of the grid by the grid's size. */
bool lf_strides_grid(const lf_prepared *kernel, int axis);
/*
 * How many of the first `most` blocks along an axis have work, in a grid that is made as long as that takes. Sooner
 * found if it is about the launch's own number.
 */
int64_t lf_count_busy_blocks(const lf_prepared *kernel, const lf_trial_launch *launch, int axis, int64_t most,
                             int64_t *budget);
/* The items that a launch is for: those of its grid, or of its grid-stride loop, less any that an argument cuts off. */
lf_dim3 lf_items_of_launch(const lf_prepared *kernel, const lf_trial_launch *launch, int64_t *budget);

#endif
