/* Replaying a rule on the inputs of the PyTorch operators that launched its kernel, as a trace records them. */
#ifndef MODEL_HEURISTICS_LIBRARIES_PYTORCH_OPERATORS_H
#define MODEL_HEURISTICS_LIBRARIES_PYTORCH_OPERATORS_H

#include "model/heuristics/libraries/pytorch/operands.h"
#include "model/heuristics/replay.h"

enum {
    LF_MAX_OPERATOR_SETTINGS = 6 /* with the version */
};

/* One operator's launch, and the readings of its inputs that have been tried on it. */
typedef struct lf_operator_replay {
    lf_kernel_replay kernel;
    const char *operator_name;
    lf_operands operands;

    lf_arena *scratch;
    const char *version;
    lf_setting settings[LF_MAX_OPERATOR_SETTINGS];
    size_t setting_count;
    bool tried, matched, refused;
    lf_launch expected; /* by the reading that matched, or else by the first */
    lf_workload work;
} lf_operator_replay;

/* The `replay` of a rule that has `try_operands`, which makes the calls below for each reading that it can think of. */
void lf_replay_operators(const lf_kernel_replay *replay);

void lf_operator_set(lf_operator_replay *t, const lf_heuristic_input *input, const char *value);
/* Ignores a value below 1. */
void lf_operator_set_count(lf_operator_replay *t, const lf_heuristic_input *input, int64_t value);
/* Runs the rule with what has been set, and clears that. */
void lf_operator_try(lf_operator_replay *t, int64_t length);

#endif
