/* A kernel laid out for execution: its steps, its registers and the addresses of its variables. */
#ifndef ANALYSIS_INTERPRETER_EXECUTABLE_H
#define ANALYSIS_INTERPRETER_EXECUTABLE_H

#include "analysis/flow/flow.h"
#include "analysis/interpreter/allocations.h"
#include "analysis/interpreter/lanes.h"

/*
 * A global array lies in the middle of a region of 2^40 bytes, and a shared or local variable or a parameter in a
 * window of 2^20, since their addresses may have only 32 bits. So an overrun never lands in a neighbour.
 */
enum {
    LF_REGION_BITS = 40,
    LF_FIRST_SLOT_REGION = 1,
    LF_FIRST_VARIABLE_REGION = 1 << 16,
    LF_FIRST_LOADED_REGION = 1 << 20, /* those of generated pointers, or of a real program's allocations */
    LF_WORKSPACE_REGION = LF_FIRST_LOADED_REGION - 1,
    LF_PARAMETER_REGION = LF_FIRST_LOADED_REGION - 2, /* where the source is asked for parameters that are not given */
    LF_FIRST_WINDOW_REGION = 1 << 24,                 /* no address has these: they name windows in a race */
    LF_WINDOW_BITS = 20,
    LF_WINDOW_MARGIN = 1 << 18,
    LF_WINDOW_TAG = 0x70000000 /* plus the space, the high half of a generic address in a window */
};

static inline uint64_t lf_region_start(uint32_t region)
{
    return (uint64_t)region << LF_REGION_BITS | UINT64_C(1) << (LF_REGION_BITS - 1);
}

static inline uint32_t lf_region_of(uint64_t address)
{
    return (uint32_t)(address >> LF_REGION_BITS);
}

/* From its start, by either of its addresses. */
static inline int64_t lf_offset_in(const lf_allocation *allocation, uint64_t address)
{
    const bool own = lf_region_of(address) == lf_region_of(allocation->address);
    return (int64_t)(address - (own ? allocation->address : (uintptr_t)allocation->bytes));
}

typedef struct lf_window {
    lf_ptx_space space;
    int32_t variable;
    uint32_t start, bytes; /* in the storage of its space */
    bool dynamic;          /* all extern __shared__ arrays are this one */
} lf_window;

/* Operands are slots: a register from 0 up, or a constant from -1 down. */
typedef struct lf_warp_step {
    uint16_t vector_op; /* of vectors.c, or 0 */
    lf_ptx_op op;       /* LF_OP_OTHER for all that cannot be executed */
    bool guarded, negated;
    bool polls;                      /* it repeats a loop that waits for another thread */
    int32_t guard;                   /* slot */
    int32_t target;                  /* the step that a branch goes to */
    int32_t index;                   /* of the instruction; a branch that the layout needs has that of the one before */
    int32_t near[4];                 /* the first result and the first three inputs */
    const int32_t *results, *inputs; /* with spare ones behind them, so that malformed code reads zeros */
    const lf_ptx_instruction *instruction; /* NULL for a branch that the layout needs */
} lf_warp_step;

typedef struct lf_executable {
    const lf_flow *flow;
    const lf_allocations *allocations; /* of a real program, which has its variables; or NULL */
    /* A loop's steps lie together and end in its one way back, so lanes meet again if the first in the code go first.
     */
    const lf_warp_step *steps;
    int32_t step_count;
    const lf_lanes *constants;
    int32_t slot_count, lasting_slots; /* the first are those that outlive a basic block */
    int32_t specials[LF_SPECIAL_COUNT];

    const lf_window *windows; /* the first is empty */
    uint32_t window_count;
    uint32_t shared_bytes, local_bytes, parameter_bytes; /* dynamic shared memory follows the first */
    bool has_dynamic_smem;
    const uint64_t *addresses;           /* by variable */
    const uint8_t *const *initial_bytes; /* likewise, or NULL */
    int32_t shared_grain, global_grain;  /* races are sought in pieces of 2^grain bytes, which no store divides */
    bool serial;                         /* its blocks see each other's writes, so one thread must run them all */
} lf_executable;

/* The result lives in `arena`. Fails if the kernel is past the limits of the interpreter. */
lf_status lf_prepare_executable(lf_arena *arena, const lf_flow *flow, const lf_allocations *allocations,
                                lf_executable *executable, lf_error *error);

/* variables.c */
lf_status lf_place_variables(lf_arena *arena, lf_executable *executable, lf_error *error);
/* A constant, or the address of a variable. */
uint64_t lf_constant_value(const lf_executable *executable, const lf_ptx_operand *operand);

/* vectors.c */
/* Those of each vector form in turn, with spaces between them, and then NULL. */
const char *lf_vector_mnemonics(size_t index);
/* By mnemonic, the number of each instruction that has a vector form, as a uint16_t. */
lf_map lf_list_vector_ops(lf_arena *arena);
/* That of a mov that joins two halves or splits into them, or 0. */
uint16_t lf_parts_vector_op(const lf_ptx_instruction *instruction);

#endif
