/* The events of a PyTorch (Kineto) trace, and the joining of each kernel with its launch call and operator. */
#ifndef READERS_PROFILES_TRACES_KINETO_H
#define READERS_PROFILES_TRACES_KINETO_H

#include "readers/profiles/profile.h"
#include "readers/profiles/traces/ranges.h"
#include "support/json_reader.h"

typedef enum lf_kineto_kind {
    LF_KINETO_OTHER,
    LF_KINETO_KERNEL,
    LF_KINETO_CALL, /* of the CUDA or HIP API */
    LF_KINETO_OPERATOR,
    LF_KINETO_COPY,
    LF_KINETO_ANNOTATION,
    LF_KINETO_FUNCTION /* of Python */
} lf_kineto_kind;

/* What tells one launch of a kernel from another. It is compared as bytes, so all members are 64 bits wide. */
typedef struct lf_kineto_sizes {
    lf_dim3 grid, block;
    int64_t device, regs, smem, occupancy_percent;
} lf_kineto_sizes;

typedef struct lf_kineto_place {
    int64_t line, start_ns, duration_ns;
    int64_t thread, stream;
    int64_t correlation; /* shared by a kernel and its launch call */
    int64_t external_id; /* shared by a kernel and its operator */
} lf_kineto_place;

/* Starts zeroed, and can be used for event after event. Text that the event lacks is empty. */
typedef struct lf_kineto_event {
    lf_kineto_kind kind;
    lf_kineto_place place;
    lf_kineto_sizes sizes;
    lf_text category, name, dims, types, strides;
} lf_kineto_event;

void lf_kineto_read_event(lf_json_reader *json, lf_kineto_event *event);
/* Returns false if memory ever ran out. */
bool lf_kineto_event_free(lf_kineto_event *event);

/* The host's side: operators, annotations and Python functions. */
typedef struct lf_kineto_operators {
    lf_arena *arena;
    lf_map distinct;
    size_t distinct_bytes;
    bool too_many;
    lf_text key;
    lf_spill by_id;
    lf_ranges ranges; /* an operator's label is its lf_profile_operation, and any other's is text */
} lf_kineto_operators;

lf_kineto_operators lf_kineto_operators_start(lf_arena *arena);
void lf_kineto_operators_add(lf_kineto_operators *operators, const lf_kineto_event *event);
/* NULL if there is none. */
const lf_profile_operation *lf_kineto_operator_by_id(lf_kineto_operators *operators, int64_t external_id);
lf_status lf_kineto_operators_finish(lf_kineto_operators *operators, lf_status status, lf_profile *profile,
                                     lf_error *error);

/* Events come in any order, so kernels wait here until the trace has ended. */
typedef struct lf_kineto_trace {
    lf_profile *profile;
    lf_arena *scratch;
    bool hip;
    bool has_operator_ids; /* some releases repeat a kernel's correlation in place of its operator's id */
    int64_t kernel_count;
    lf_map shapes;
    lf_text key;
    lf_spill kernels, calls;
    lf_kineto_operators operators;
} lf_kineto_trace;

lf_kineto_trace lf_kineto_start(lf_profile *profile, lf_arena *scratch);
lf_status lf_kineto_add(lf_kineto_trace *trace, const lf_kineto_event *event, lf_error *error);
/* Adds the kernels to the profile if `status` is LF_OK, and frees the trace. */
lf_status lf_kineto_finish(lf_kineto_trace *trace, lf_status status, lf_error *error);

#endif
