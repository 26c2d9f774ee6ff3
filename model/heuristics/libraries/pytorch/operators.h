/* Replaying a rule on the inputs of the PyTorch operators that launched its kernel, as a trace records them. */
#ifndef MODEL_HEURISTICS_LIBRARIES_PYTORCH_OPERATORS_H
#define MODEL_HEURISTICS_LIBRARIES_PYTORCH_OPERATORS_H

#include "model/heuristics/reading.h"

/* The `replay` of a rule that has `try_operands`. */
void lf_replay_operators(const lf_kernel_replay *replay);

#endif
