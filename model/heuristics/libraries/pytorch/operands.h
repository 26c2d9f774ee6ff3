/* The tensors that a PyTorch operator was given, from the lists that a trace records. */
#ifndef MODEL_HEURISTICS_LIBRARIES_PYTORCH_OPERANDS_H
#define MODEL_HEURISTICS_LIBRARIES_PYTORCH_OPERANDS_H

#include "model/profile_rows.h"

enum {
    LF_MAX_RANK = 8,
    LF_MAX_OPERANDS = 16
};

typedef struct lf_tensor {
    int rank;
    int64_t extents[LF_MAX_RANK];
    int64_t elements;
    int64_t element_bytes; /* or LF_UNKNOWN */
} lf_tensor;

/* A trace gives scalars, options and tensors of one element alike a rank of 0. */
typedef struct lf_operands {
    int count;
    lf_tensor tensors[LF_MAX_OPERANDS];
    lf_tensor in_memory_order; /* the first with a shape: slowest axis first, and without axes of length 1 */
} lf_operands;

/* False if the shapes are not recorded, hold lists of tensors, or pass the limits above. */
bool lf_read_operands(const lf_profile_operation *operation, lf_operands *operands);
/* The elements of the shape that all the tensors broadcast to; LF_UNKNOWN if there is none. */
int64_t lf_broadcast_elements(const lf_operands *operands);

#endif
