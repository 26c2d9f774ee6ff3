/* How CUB picks the threads of a block and the elements of each, from the target and the types of a call. */
#ifndef MODEL_HEURISTICS_LIBRARIES_CUB_TUNINGS_H
#define MODEL_HEURISTICS_LIBRARIES_CUB_TUNINGS_H

#include "model/heuristics/rule.h"

#define LF_CCCL "CCCL 3.0.1"
#define LF_CCCL_EVIDENCE "source, and dry runs of the library"

/* Of shared memory, which is what a kernel may have without asking. */
#define LF_CUB_MAX_TILE_BYTES 49152
#define LF_CUB_MAX_VALUE_BYTES 128

extern const lf_heuristic_input lf_cub_built_for, lf_cub_element_type, lf_cub_operator, lf_cub_count_bytes,
    lf_cub_value_bytes;
#define LF_CUB_FOLD_INPUTS                                                                                             \
    &lf_element_bytes, &lf_cub_element_type, &lf_cub_operator, &lf_cub_count_bytes, &lf_cub_built_for

typedef enum lf_cub_algorithm {
    LF_CUB_REDUCE,
    LF_CUB_SCAN,
    LF_CUB_SELECT,
    LF_CUB_SORT
} lf_cub_algorithm;

typedef struct lf_cub_tile {
    int64_t threads, items;
} lf_cub_tile;

/* The compute capability that the code was built for, as 86. The tunings follow it, and not the device. */
lf_status lf_cub_target(lf_rule_run *run, int64_t *target);
/* Reads the inputs above and lf_element_bytes, and adds the steps. */
lf_status lf_cub_tune(lf_rule_run *run, lf_cub_algorithm algorithm, lf_cub_tile *tile);
/* CUB's RegBoundScaling, of a tile that is stated for elements of four bytes. */
lf_cub_tile lf_cub_scale_by_registers(lf_cub_tile tile, int64_t bytes);

#endif
