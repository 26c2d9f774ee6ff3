/* Memory that a real program has allocated, as the interpreter sees it. */
#ifndef ANALYSIS_INTERPRETER_ALLOCATIONS_H
#define ANALYSIS_INTERPRETER_ALLOCATIONS_H

#include "readers/ptx/program.h"

typedef struct lf_allocation {
    uint8_t *bytes;
    int64_t size;
    uint64_t address; /* the start of a region of its own. What the host can see is also at the address of `bytes`. */
    bool unknown;     /* its content may be garbage, so no kernel may touch it */
    bool initialised; /* of a module's variable */
    bool host_sees;   /* and so may change at any time */
    bool written;     /* since its owner last cleared this */
} lf_allocation;

struct lf_warp;

/* One thread's call of printf, malloc, free or a failed assertion. */
typedef struct lf_device_call {
    lf_token name;
    uint64_t arguments[5];
    const struct lf_warp *warp;
    uint32_t lane;
} lf_device_call;

typedef struct lf_allocations {
    /* That which the address lies in or near, or NULL. Several threads may ask at once. */
    lf_allocation *(*find)(const struct lf_allocations *all, uint64_t address);
    /* That of a module's global or constant variable, made on first use. NULL if memory ran out. */
    lf_allocation *(*variable)(const struct lf_allocations *all, const lf_ptx_variable *declared);
    /* False for a function that it does not have. */
    bool (*call)(const struct lf_allocations *all, const lf_device_call *call, uint64_t *result);
} lf_allocations;

/* direct.c: the bytes at a generic address of the calling thread, or NULL if they are not all there. */
const uint8_t *lf_bytes_of_caller(const lf_device_call *call, uint64_t address, int64_t size);

#endif
