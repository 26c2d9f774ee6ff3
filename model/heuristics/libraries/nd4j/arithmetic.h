/*
 * How libnd4j 0.7.0 to 1.0.0-beta sized its launches (blas/cuda/NativeOps.cu). No property of the kernel enters.
 * Every intermediate value is kept, since the library's logs print them.
 */
#ifndef MODEL_HEURISTICS_LIBRARIES_ND4J_ARITHMETIC_H
#define MODEL_HEURISTICS_LIBRARIES_ND4J_ARITHMETIC_H

#include "launchfit/device.h"

enum {
    LF_ND4J_BASE_SMEM = 344,
    LF_ND4J_ASSUMED_THREADS_PER_SM = 2048,
    LF_ND4J_DEFAULT_TAD_LENGTH = 768,
    /* What the Java configuration accepts. */
    LF_ND4J_LEAST_GRID_LIMIT = 8,
    LF_ND4J_MOST_GRID_LIMIT = 8192,
    LF_ND4J_LEAST_BLOCK = 32,
    LF_ND4J_MOST_BLOCK = 768
};

typedef struct lf_nd4j_settings {
    int64_t sm_count;
    int64_t blocks_per_sm; /* as ND4J believes, from the compute capability */
    int64_t smem_threshold;
    int64_t grid_limit, max_block, min_block;
} lf_nd4j_settings;

/* As 61 for 6.1. HIP would report 9.0 or above for any AMD device. */
int64_t lf_nd4j_capability(const lf_device *device);
int64_t lf_nd4j_blocks_per_sm(int64_t capability);
int64_t lf_nd4j_smem_threshold(int64_t capability, bool before_0_8);

typedef enum lf_nd4j_value {
    LF_ND4J_LENGTH,
    LF_ND4J_TAD_LENGTH,
    LF_ND4J_TADS,
    LF_ND4J_ELEMENT_SIZE,
    LF_ND4J_SM_COUNT,
    LF_ND4J_BLOCK_LIMIT, /* SMs x blocks per SM */
    LF_ND4J_THRESHOLD,
    LF_ND4J_SMEM_FLOOR,
    LF_ND4J_FIRST_BLOCK,
    LF_ND4J_FIRST_GRID,
    LF_ND4J_DESIRED_SMEM,
    LF_ND4J_SECOND_BLOCK, /* after the cut for shared memory, as are the next three */
    LF_ND4J_SECOND_SCRATCH,
    LF_ND4J_SECOND_SMEM,
    LF_ND4J_MAX_ACTIVE_BLOCKS,
    LF_ND4J_BLOCKS_PER_MP,
    LF_ND4J_SCRATCH,
    LF_ND4J_GRID,
    LF_ND4J_BLOCK,
    LF_ND4J_SMEM,
    LF_ND4J_VALUE_COUNT
} lf_nd4j_value;

/* Values that a rule does not have are 0. */
typedef struct lf_nd4j_outcome {
    int64_t values[LF_ND4J_VALUE_COUNT];
} lf_nd4j_outcome;

lf_nd4j_outcome lf_nd4j_flat(const lf_nd4j_settings *settings, int64_t length);
/* A TAD is one sub-array along the chosen dimensions. `scratch` is in elements per thread. */
lf_nd4j_outcome lf_nd4j_tad(const lf_nd4j_settings *settings, int64_t length, int64_t tad_length, int64_t element_size,
                            int64_t scratch);
lf_nd4j_outcome lf_nd4j_basic(const lf_nd4j_settings *settings, int64_t length, int64_t smem_per_thread);

#endif
