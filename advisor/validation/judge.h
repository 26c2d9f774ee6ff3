/* Judging a record: what the judges of the several probes share. */
#ifndef ADVISOR_VALIDATION_JUDGE_H
#define ADVISOR_VALIDATION_JUDGE_H

#include "advisor/validation/validation.h"
#include "model/device.h"

typedef struct lf_judge {
    lf_arena *arena; /* the result's */
    const lf_record *record;
    const lf_device *model;
    const lf_terms *terms;
    lf_validation *result;
    lf_list notes;
    lf_error *error;

    /* Of the section in hand. */
    const lf_list *trials;
    bool disturbed; /* other work ran on the GPU during its probe */
    lf_list checks;
} lf_judge;

#define LF_TRIAL(judge, index) (LF_ITEMS(lf_trial, *(judge)->trials)[index])
#define lf_judge_text(judge, ...) lf_arena_printf((judge)->arena, __VA_ARGS__)

/* A check with no figures yet. With a trial it has that one's name, kernel, launch and timing. */
lf_check lf_check_start(lf_judge *judge, const lf_trial *trial, const char *unit);
void lf_check_add(lf_judge *judge, const lf_check *check);
/* A disagreement in something that other work on the GPU would upset. */
lf_verdict lf_unless_disturbed(const lf_judge *judge);
/* NULL if the trial was not timed. */
const lf_timing *lf_trial_timing(lf_judge *judge, const lf_trial *trial);

/* `reported` is of lf_reported. */
void lf_judge_properties(lf_judge *judge, const lf_list *reported);
lf_status lf_judge_residency(lf_judge *judge);
lf_status lf_judge_clusters(lf_judge *judge);
lf_status lf_judge_limits(lf_judge *judge);
lf_status lf_judge_waves(lf_judge *judge);
lf_status lf_judge_calibration(lf_judge *judge);
lf_status lf_judge_workloads(lf_judge *judge);

/* The launch that each chooser picks for the workload of `sample`. The block is unknown where it has none. */
lf_status lf_pick_launches(lf_arena *arena, const lf_device *device, const lf_trial *sample,
                           lf_launch picks[LF_CHOOSER_COUNT], lf_error *error);

#endif
