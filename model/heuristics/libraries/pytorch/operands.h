/* The tensors that a PyTorch operator was given, from the lists that a trace records. */
#ifndef MODEL_HEURISTICS_LIBRARIES_PYTORCH_OPERANDS_H
#define MODEL_HEURISTICS_LIBRARIES_PYTORCH_OPERANDS_H

#include "model/profile_rows.h"

enum {
    LF_MAX_RANK = 8,
    LF_MAX_OPERANDS = 16,
    LF_MAX_LISTED = 30 /* tensors in a list that a trace spells out */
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
    int listed;                /* the tensors in a first input that is a list, and their elements: */
    int64_t lengths[LF_MAX_LISTED];
} lf_operands;

/* False if the shapes are not recorded, hold lists of tensors, or pass the limits above. */
bool lf_read_operands(const lf_profile_operation *operation, lf_operands *operands);
/* Fills only `listed` and `lengths`. False unless the first input is a list of tensors within the limits above. */
bool lf_read_tensor_list(const lf_profile_operation *operation, lf_operands *operands);
/* Of a C++ type such as "c10::BFloat16" or "OpaqueType<2u>"; or LF_UNKNOWN. */
int64_t lf_bytes_of_type(const char *type);
/* The elements of the shape that all the tensors broadcast to; LF_UNKNOWN if there is none. */
int64_t lf_broadcast_elements(const lf_operands *operands);

#endif
