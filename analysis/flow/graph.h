/* A kernel's basic blocks and loops, in an order in which one sweep visits each block after all that lead to it. */
#ifndef ANALYSIS_FLOW_GRAPH_H
#define ANALYSIS_FLOW_GRAPH_H

#include "readers/ptx/program.h"

enum {
    LF_PTX_MAX_LOOP_DEPTH = 64
};

typedef struct lf_ptx_block {
    int32_t first, end;  /* instructions */
    int32_t taken, next; /* the blocks after it, or LF_PTX_NONE; a return that is taken leads nowhere */
    int32_t loop;        /* the header of the innermost loop that holds it, perhaps itself; or LF_PTX_NONE */
    int32_t outer_loop;  /* for a header: that of the loop around its own */
    int32_t loop_end;    /* for a header: its loop is the blocks from here to just before there; otherwise 0 */
} lf_ptx_block;

typedef struct lf_ptx_graph {
    const lf_ptx_block *blocks; /* those that can be reached, the entry first */
    int32_t block_count;
} lf_ptx_graph;

lf_status lf_ptx_build_graph(lf_arena *arena, const lf_ptx_program *program, lf_ptx_graph *graph, lf_error *error);

#endif
