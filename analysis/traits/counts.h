/* The traits of a kernel, from what one block of it does. */
#ifndef ANALYSIS_TRAITS_COUNTS_H
#define ANALYSIS_TRAITS_COUNTS_H

#include "analysis/kernel.h"

/* What an instruction that accesses global or shared memory was seen to do. */
typedef struct lf_access_counts {
    lf_ptx_space space;
    uint64_t *firsts; /* by thread, the first address; 0 for none */
    int32_t threads;  /* that have one */
    uint64_t lowest, highest;
    int32_t leader;           /* the first thread to come, and its addresses: */
    uint64_t second, last;    /* the second and the last */
    int64_t requests;         /* by warps */
    int64_t cost, least_cost; /* of those, in sectors or in passes through the banks; and were they laid out well */
} lf_access_counts;

typedef struct lf_loop_counts {
    double visits, stays; /* threads at the branch that ends it, and those that went on */
    double skipped;       /* the trips that were counted and not made */
    int32_t exit_block;   /* with that branch */
    bool uncounted;
} lf_loop_counts;

typedef struct lf_counts {
    lf_geometry launch;
    lf_dim3 position;
    double *executions; /* by instruction, summed over threads */
    double *idle;       /* by branch: the lanes that waited while it divided their warp, for each instruction */
    double issued;      /* all lanes, for each instruction */
    lf_access_counts **accesses; /* by instruction, or NULL */
    lf_loop_counts *loops;       /* by header */
    bool writes, leapt;
    int64_t steps;
} lf_counts;

/*
 * observer.c. A loop whose length depends on `unknown` inputs is left after two trips. With `leaps`, or if the block is
 * too long otherwise, so is one whose counter moves evenly, after a few more. The result is an arena's root, or NULL.
 */
const lf_counts *lf_count_block(const lf_prepared *kernel, const lf_list *arguments, uint64_t unknown,
                                lf_geometry launch, lf_dim3 position, bool leaps);
/* How many trips each one that was made stands for, of one loop around a block. */
double lf_leap_factor(const lf_loop_counts *loop, int32_t block);

/* requests.c */
/* Adds what a warp's access costs. */
void lf_count_request(lf_access_counts *counts, const lf_lanes *addresses, uint32_t lanes, int32_t bytes);
/* The usual distance in bytes between neighbouring threads along an axis, or LF_UNKNOWN for data that has none. */
int64_t lf_usual_stride(const lf_access_counts *counts, lf_dim3 block, int axis, bool from_data);

/* One instruction's accesses to global memory. */
typedef struct lf_global_access {
    int32_t instruction;
    lf_ptx_op kind; /* LF_OP_LOAD, LF_OP_STORE or LF_OP_ATOMIC */
    const lf_site *site;
    const lf_access_counts *counts;
    lf_access pattern;
    int64_t stride_x;       /* in bytes */
    uint64_t stride_inputs; /* the unknown ones that decide a stride */
    bool in_grid_stride;
} lf_global_access;

typedef struct lf_analyser {
    lf_arena *arena; /* of the result */
    lf_arena *scratch;
    const lf_prepared *kernel;
    const lf_flow *flow;
    lf_dim3 work;
    uint64_t unknown;     /* data, and the arguments that have stand-ins */
    const lf_counts *run; /* the block that is counted */
    double items;         /* its threads that are within the work */
    lf_list corners;      /* counts of the first and last blocks, which bound the arrays */
    lf_list accesses;     /* of lf_global_access */
    lf_code_analysis *result;
} lf_analyser;

/* analysis.c. At this block, for `work` as lf_work_of gives it. Either may be unknown. `steps` gets what it took. */
lf_status lf_analyse_kernel(const lf_prepared *kernel, const lf_list *arguments, lf_dim3 work, lf_dim3 block,
                            const lf_code_analysis **analysis, int64_t *steps, lf_error *error);
/* traits.c */
void lf_derive_traits(lf_analyser *a);
/* footprint.c */
double lf_bytes_moved(const lf_analyser *a);
/* unknowns.c */
void lf_list_unknowns(lf_analyser *a);
void lf_add_remark(lf_analyser *a, lf_list *list, const char *id, int32_t instruction, const char *argument,
                   const char *message);
/* warnings.c */
void lf_list_warnings(lf_analyser *a);

#endif
