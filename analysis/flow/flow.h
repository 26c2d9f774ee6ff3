/*
 * What can be told about a kernel without running it: where each value comes from, and what it goes into. That decides
 * which data to generate, which arguments to ask for, and which launches are worth a trial. It approves none of them.
 */
#ifndef ANALYSIS_FLOW_FLOW_H
#define ANALYSIS_FLOW_FLOW_H

#include "analysis/flow/graph.h"

/* The first three have a bit for each axis. */
enum {
    LF_FROM_THREAD = 1,
    LF_FROM_BLOCK = 8,
    LF_FROM_BLOCK_SIZE = 64,
    LF_FROM_GRID_SIZE = 512,
    LF_FROM_ATOMIC = 1024,    /* what an atomic returned, which depends on who came first */
    LF_FROM_POLL = 2048,      /* what another thread may change at any time */
    LF_FROM_WORKSPACE = 4096, /* of a cooperative launch */
    LF_FROM_ANY_THREAD = 7 * LF_FROM_THREAD,
    LF_FROM_ANY_BLOCK = 7 * LF_FROM_BLOCK,
    LF_FROM_ANY_BLOCK_SIZE = 7 * LF_FROM_BLOCK_SIZE
};

/* A set of inputs has a bit for each slot, of which the last ones share one, and this for the contents of memory. */
#define LF_INPUT_DATA (UINT64_C(1) << 63)

static inline uint64_t lf_slot_bit(size_t slot)
{
    return UINT64_C(1) << (slot < 62 ? slot : 62);
}

typedef struct lf_provenance {
    uint64_t inputs;
    uint64_t stride_inputs[3]; /* those that decide its difference between neighbouring threads */
    uint64_t bases;            /* the slots of which it is the sum with something else, as a pointer is */
    uint32_t sources;
    int32_t variable; /* likewise: 1 more than its index, or 0 */
} lf_provenance;

enum {
    LF_USE_ADDRESS = 1, /* of global or shared memory */
    LF_USE_BASE = 2,    /* of such an address */
    LF_USE_COMPARED = 4,
    LF_USE_LOOP = 8, /* decides when one ends */
    LF_USE_STORED = 16,
    LF_USE_AS_REAL = 32 /* its bits are taken as floating-point numbers */
};

/* What memory holds, as far as the code shows. Among the integers, a later one is the more demanding. */
typedef enum lf_content {
    LF_CONTENT_BITS,   /* copied, or computed with */
    LF_CONTENT_PACKED, /* floating-point numbers of some kind, taken apart with shifts and masks */
    LF_CONTENT_KEY,    /* compared */
    LF_CONTENT_INDEX,
    LF_CONTENT_COUNT,
    LF_CONTENT_POINTER,
    LF_CONTENT_HALF,
    LF_CONTENT_BFLOAT,
    LF_CONTENT_FLOAT,
    LF_CONTENT_DOUBLE
} lf_content;

/* Without a kind unless it is a floating-point number. */
static inline lf_ptx_type lf_content_type(lf_content content)
{
    static const lf_ptx_type types[] = {[LF_CONTENT_HALF] = {'h', false, 16},
                                        [LF_CONTENT_BFLOAT] = {'g', false, 16},
                                        [LF_CONTENT_FLOAT] = {'f', false, 32},
                                        [LF_CONTENT_DOUBLE] = {'f', false, 64}};
    return types[content];
}

/* A scalar among the kernel's parameters. */
typedef struct lf_slot {
    int64_t parameter, offset;
    int32_t bits;
    lf_content content;
    uint32_t uses;
    unsigned bounds; /* the axes of the grid whose index it is compared with */
    bool pointer;
} lf_slot;

/* Whether it decides where the kernel goes or what it touches, so that no value can be made up for it. */
static inline bool lf_steers(const lf_slot *slot)
{
    return slot->uses & (LF_USE_ADDRESS | LF_USE_LOOP) ||
           (slot->uses & LF_USE_COMPARED && slot->content < LF_CONTENT_HALF);
}

static inline bool lf_is_only_bound(const lf_slot *slot)
{
    return !slot->pointer && !(slot->uses & (LF_USE_ADDRESS | LF_USE_STORED)) && slot->content < LF_CONTENT_HALF;
}

/* An instruction that accesses memory. Of a copy, its global side. */
typedef struct lf_site {
    lf_ptx_space space; /* for a generic access, the likeliest */
    lf_provenance address;
    int32_t bytes;          /* of all its elements */
    lf_content contents[8]; /* by element */
    bool written;           /* the kernel may write to the same array */
    bool only_atomics;      /* nothing else reads the array */
    bool unordered;         /* where it writes, or what, depends on the order of atomics */
    uint64_t branch_inputs; /* of the branches that it lies behind */
    uint64_t loop_inputs;   /* of the loops around it, but for a grid-stride loop */
} lf_site;

typedef struct lf_loop {
    lf_provenance exits; /* of the conditions that end it */
    bool grid_stride;    /* they depend on blockIdx and gridDim */
} lf_loop;

typedef struct lf_flow {
    lf_ptx_program program;
    lf_ptx_graph graph;
    const int32_t *block_of; /* by instruction; LF_PTX_NONE where it cannot be reached */

    /* A value is a register between two assignments, a variable's address, or all that a variable holds. */
    int32_t value_count;
    const int32_t *const *values; /* by instruction: those of its results, inputs and guard */
    const int32_t *definitions;   /* by value: the one instruction that assigns it, or LF_PTX_NONE */
    const int32_t *merges;        /* by value: the one that carries it into other blocks, or 0 */
    lf_provenance *origins;
    uint32_t *uses;

    lf_list slots;
    lf_map slot_numbers;
    lf_site **sites; /* by instruction, or NULL */
    lf_loop *loops;  /* by header */

    bool reads_thread[3], reads_block[3]; /* other than for a rank, as cooperative groups take one */
    unsigned scales[3];                   /* the axes of blockDim by which each of blockIdx is multiplied */
    bool pitched[3];                      /* each is multiplied by an argument or by data, as a row's number is */
    bool grid_stride;
    bool chunked;                 /* its grid-stride loop gives each block or thread a chunk of the problem */
    bool strides_block;           /* a loop's end depends on blockDim */
    bool loops_on_data;           /* one's end depends on data */
    bool data_reach_dynamic_smem; /* they decide an address in it, or the end of a loop over it */
    bool selects;                 /* data are compared, so a result may not show that one of them was left out */
    bool uses_warps;              /* it could behave differently with warps of another width */
    bool has_atomics;             /* in global memory */
    bool communicates;            /* its blocks wait for each other, or pass data behind fences */
    bool cooperative;
} lf_flow;

/* With `flat`, the block is known to be 1-D or is free to be. The result lives in `arena`. */
lf_status lf_trace_flow(lf_arena *arena, const lf_ptx *module, const lf_ptx_kernel *kernel, bool flat, lf_flow *flow,
                        lf_error *error);

/* The steps of that, in order. When memory runs out they mark the arena. */
void lf_number_values(lf_arena *arena, lf_flow *flow);      /* values.c */
void lf_trace_origins(lf_arena *arena, lf_flow *flow);      /* origins.c */
void lf_trace_uses(lf_flow *flow);                          /* uses.c */
void lf_infer_contents(lf_arena *arena, lf_flow *flow);     /* contents.c */
void lf_ignore_ranked_axes(lf_arena *arena, lf_flow *flow); /* ranks.c */

/* The slot that an element of a load reads, or NULL. */
lf_slot *lf_slot_read(const lf_flow *flow, int32_t instruction, int32_t element);

bool lf_in_grid_stride(const lf_flow *flow, int32_t instruction);

enum {
    LF_MOST_PASSES = 40 /* over the code, to carry facts round its loops */
};

static inline const lf_ptx_instruction *lf_instruction(const lf_flow *flow, int32_t index)
{
    return flow->program.instructions[index];
}

/* The value of constants, and of operands that are not there. */
static inline int32_t lf_no_value(const lf_flow *flow)
{
    return flow->program.register_count;
}

static inline int32_t lf_address_value(const lf_flow *flow, int32_t variable)
{
    return flow->program.register_count + 1 + variable;
}

static inline int32_t lf_held_value(const lf_flow *flow, int32_t variable)
{
    return lf_address_value(flow, flow->program.variable_count + variable);
}

static inline int32_t lf_input_value(const lf_flow *flow, int32_t index, int32_t input)
{
    const lf_ptx_instruction *instruction = lf_instruction(flow, index);
    return input < instruction->input_count ? flow->values[index][instruction->result_count + input]
                                            : lf_no_value(flow);
}

static inline int32_t lf_guard_value(const lf_flow *flow, int32_t index)
{
    const lf_ptx_instruction *instruction = lf_instruction(flow, index);
    return flow->values[index][instruction->result_count + instruction->input_count];
}

/* Whether a load or store is of global memory, or could be. */
static inline const lf_site *lf_global_site(const lf_flow *flow, int32_t index)
{
    return flow->sites[index] && flow->sites[index]->space == LF_SPACE_GLOBAL ? flow->sites[index] : NULL;
}

static inline bool lf_writes(lf_ptx_op op)
{
    return op == LF_OP_STORE || op == LF_OP_ATOMIC;
}

static inline bool lf_in_loop(const lf_ptx_graph *graph, int32_t header, int32_t block)
{
    return block >= header && block < graph->blocks[header].loop_end;
}

#endif
