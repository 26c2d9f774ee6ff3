/* The rules by which libraries choose their launches. */
#ifndef LAUNCHFIT_HEURISTIC_H
#define LAUNCHFIT_HEURISTIC_H

#include "launchfit/advice.h"
#include "launchfit/finding.h"

LF_BEGIN_DECLS

/* Something that a rule needs to know, besides the length, the kernel and the device. */
typedef struct lf_heuristic_input {
    const char *name;
    const char *kind;     /* "N", "SIZE", "a|b" for a choice, a word for other text, or NULL for a switch */
    const char *help;     /* "{setting:NAME}" in it stands for another input */
    const char *fallback; /* used when it is not given; NULL if the rule then does without, or fails */
} lf_heuristic_input;

/* Static: not to be freed. */
typedef struct lf_heuristic {
    const char *name;
    const char *library;
    const char *summary;
    const char *versions;
    const char *evidence;                    /* what the rule rests on */
    const lf_heuristic_input *const *inputs; /* ended by NULL */
    const char *unit;                        /* what the length counts, in the plural */
} lf_heuristic;

/* Each rule in turn, then NULL. */
LF_API const lf_heuristic *lf_heuristic_at(size_t index);
LF_API lf_status lf_heuristic_find(const char *name, const lf_heuristic **heuristic, lf_error *error);

typedef struct lf_heuristic_request {
    size_t size;
    int64_t length;             /* elements of work */
    const lf_kernel *kernel;    /* or NULL */
    const lf_setting *settings; /* a switch is on when it has one, whatever the value */
    size_t setting_count;
} lf_heuristic_request;

#define LF_HEURISTIC_REQUEST_INIT                                                                                      \
    {                                                                                                                  \
        sizeof(lf_heuristic_request), LF_UNKNOWN, NULL, NULL, 0                                                        \
    }

typedef struct lf_step {
    const char *name; /* the library's own word for the value, where it prints one */
    int64_t value;
    const char *text; /* how it comes about */
} lf_step;

typedef struct lf_decision {
    int64_t length;
    const lf_launch *launch;
    const lf_step *const *steps;
    size_t step_count;
    const lf_occupancy *occupancy;
    const lf_finding *const *findings; /* the gravest first */
    size_t finding_count;
} lf_decision;

/* What the library would launch, why, and what is wrong with that. */
LF_API lf_status lf_heuristic_run(const lf_heuristic *heuristic, const lf_device *device,
                                  const lf_heuristic_request *request, const lf_decision **decision, lf_error *error);

/* The library's launch and ours at one length. Both times are predictions, for one stand-in for the kernel. */
typedef struct lf_comparison {
    const lf_decision *decision;
    double predicted_us; /* of the library's launch; LF_UNKNOWN if it cannot run */
    const lf_choice *advice;
    double slowdown; /* the library's time over ours; LF_UNKNOWN if either has no launch that runs */
} lf_comparison;

typedef struct lf_heuristic_survey {
    const lf_heuristic *heuristic;
    const lf_comparison *const *comparisons; /* in the order of the lengths */
    size_t comparison_count;
    const lf_comparison *worst; /* the first that cannot launch, or else the greatest slowdown */
    double mean_slowdown;       /* geometric, over those that are known; or LF_UNKNOWN */
} lf_heuristic_survey;

/* The rule against our advice at each of `lengths`, which replace the request's own. It needs an SM count. */
LF_API lf_status lf_heuristic_compare(const lf_heuristic *heuristic, const lf_device *device,
                                      const lf_heuristic_request *request, const int64_t *lengths, size_t length_count,
                                      const lf_heuristic_survey **compared, lf_error *error);

LF_END_DECLS

#endif
