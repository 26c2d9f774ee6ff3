/* The parts of CUB's rules that are not in cub.c, or that Thrust's share. */
#ifndef MODEL_HEURISTICS_LIBRARIES_CUB_ALGORITHMS_H
#define MODEL_HEURISTICS_LIBRARIES_CUB_ALGORITHMS_H

#include "model/heuristics/libraries/cub/tunings.h"
#include "model/heuristics/libraries/pytorch/operators.h"

extern const lf_heuristic_input lf_cub_input_arrays, lf_cub_copyable;

lf_status lf_cub_reduce(lf_rule_run *run);
lf_status lf_cub_transform(lf_rule_run *run);
void lf_cub_try_scan(lf_reading *t);

#endif
