/* The entries of today's ND4J's table of launches. */
#ifndef MODEL_HEURISTICS_LIBRARIES_ND4J_TABLE_H
#define MODEL_HEURISTICS_LIBRARIES_ND4J_TABLE_H

#include "model/heuristics/signatures.h"

typedef struct lf_nd4j_entry {
    const char *kernels;
    const char *grid_variable; /* of the environment */
    int64_t block, smem;
    bool grid_can_grow; /* each of its kernels runs with any grid */
} lf_nd4j_entry;

/* Or NULL. */
const lf_nd4j_entry *lf_nd4j_entry_of(const lf_kernel_name *name);

#endif
