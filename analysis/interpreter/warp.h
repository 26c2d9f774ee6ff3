/* The state of a run. */
#ifndef ANALYSIS_INTERPRETER_WARP_H
#define ANALYSIS_INTERPRETER_WARP_H

#include <stdatomic.h>

#include "analysis/interpreter/run.h"

enum {
    LF_MAX_WARPS = LF_MAX_THREADS / LF_WARP_SIZE,
    LF_BARRIER_COUNT = 16,
    LF_LARGEST_CLUSTER = 16,
    LF_RANK_SHIFT = 27 /* from there up, an address in another block's shared memory has that block's rank plus 1 */
};

/* The last read or write of a piece of memory. */
typedef struct lf_touch {
    uint32_t clock : 30; /* 0 if there was none */
    uint32_t spread : 2; /* the lf_scope of earlier ones that this is not ordered after */
    uint32_t thread : 10;
    uint32_t instruction : 20;
    uint32_t silent : 1;    /* a write of what was there already */
    uint32_t contested : 1; /* racing writes differ, so either may be the last */
} lf_touch;

typedef enum lf_wait {
    LF_READY,
    LF_AT_WARP_SYNC,
    LF_AT_BARRIER
} lf_wait;

/* Lanes that are at one step. */
typedef struct lf_path {
    int32_t step;
    uint32_t lanes;
    lf_wait wait;
} lf_path;

struct lf_warp {
    struct lf_block *block;
    struct lf_worker *worker;
    lf_lanes *registers;
    const lf_lanes *constants;
    uint32_t number;                    /* in its block */
    uint32_t alive, at_cluster_barrier; /* lanes */
    lf_path paths[LF_WARP_SIZE];
    int32_t path_count;
    bool arrived;   /* all its paths wait at a barrier, which has counted it */
    bool gives_way; /* to the other warps, before it next stores to shared memory */

    /* The clock below which accesses are ordered before its own. */
    uint32_t settled;              /* those of the whole block */
    uint32_t seen[LF_MAX_WARPS];   /* those of each warp, by barriers */
    uint32_t synced[LF_WARP_SIZE]; /* those of its own lanes, if both took part */
};

typedef struct lf_barrier {
    uint32_t arrived, waiting; /* warps */
    int32_t expected;          /* threads, or 0 for all */
    uint32_t votes, ayes;
    uint32_t seen[LF_MAX_WARPS];
} lf_barrier;

typedef struct lf_block {
    struct lf_block *next;
    lf_dim3 position;
    uint32_t start; /* of the clock */
    lf_warp *warps;
    int32_t warp_count;
    uint32_t running; /* warps */
    lf_barrier barriers[LF_BARRIER_COUNT];
    uint8_t *shared, *local;
    lf_touch *writers, *readers; /* of shared memory */
    uint32_t dynamic_smem;
} lf_block;

/* A warp's load from shared memory that its block's `readers` do not show yet. */
typedef struct lf_pending_read {
    uint32_t places[LF_WARP_SIZE];
    uint32_t lanes;
    int32_t bytes;
    lf_touch touch; /* by the first lane */
    const lf_warp *warp;
} lf_pending_read;

/* One thread of the CPU, with an image of its own. */
typedef struct lf_worker {
    const lf_run_request *request;
    const lf_executable *executable;
    lf_execution *run; /* the root of the arena that the image is in */
    lf_arena *scratch;
    atomic_llong *memory; /* what all workers have left */
    int64_t next, end;    /* the blocks that it has yet to start, counted through the boxes */
    int64_t fuel;
    atomic_llong *spent; /* by all workers, up to their latest blocks; or NULL */
    int64_t told_fuel;   /* what it had when it last added to that */
    uint32_t clock;      /* ticks when a block starts, and when threads synchronise */
    uint32_t shared_room;
    uint64_t cycles;  /* what clock() says, in a direct run */
    uint64_t changes; /* to memory, by which a wait is told from progress */
    lf_block *spare_blocks;
    lf_block *cluster[LF_LARGEST_CLUSTER]; /* by rank */
    int32_t cluster_size;                  /* 0 if blocks run singly */
    lf_pending_read *pending_reads;        /* of the block that is running */
    size_t pending_count, pending_room;
    uint64_t pending_windows; /* that they are of, by their numbers modulo 64 */
} lf_worker;

LF_INLINE const lf_lanes *lf_input(const lf_warp *warp, int32_t slot)
{
    return slot < 0 ? &warp->constants[~slot] : &warp->registers[slot];
}

LF_INLINE bool lf_stopped(const lf_worker *worker)
{
    return worker->run->fault.stop != LF_STOP_NONE;
}

LF_INLINE uint32_t lf_guarded_lanes(const lf_warp *warp, const lf_warp_step *step, uint32_t lanes)
{
    return step->guarded ? lanes & (lf_true_lanes(lf_input(warp, step->guard)) ^ (step->negated ? UINT32_MAX : 0))
                         : lanes;
}

/* The lanes in which an input that is a predicate holds. */
LF_INLINE uint32_t lf_predicate_input(const lf_warp *warp, const lf_warp_step *step, int32_t input)
{
    const bool negated = input < step->instruction->input_count && step->instruction->inputs[input].negated;
    return lf_true_lanes(lf_input(warp, step->inputs[input])) ^ (negated ? UINT32_MAX : 0);
}

/* run.c */
/* Zeroed memory that counts against the run's limit, or NULL after stopping the run. */
void *lf_worker_alloc(lf_worker *worker, lf_arena *arena, size_t count, size_t size);
/* When its fuel has run out. False unless it gets more. */
bool lf_refuel(lf_worker *worker);

/* block.c */
/* NULL after stopping the run. */
lf_block *lf_start_block(lf_worker *worker, lf_dim3 position);
/* Until it ends, or waits for another block. True if it ended. */
bool lf_run_block(lf_worker *worker, lf_block *block);

/* warp.c */
/* Until it ends, comes to a barrier, or has polled. */
void lf_run_warp(lf_warp *warp);
/* Stops the run, unless it is lenient or has stopped already. Then it returns NULL, and otherwise the fault. */
lf_fault *lf_raise(const lf_warp *warp, const lf_warp_step *step, uint32_t lane, lf_stop stop);
void lf_note_race(lf_execution *run, lf_race race);
uint64_t lf_undefined_value(const lf_warp *warp, const lf_warp_step *step);

/* vectors.c. Runs steps from `first` that have a vector form, and stops at the first other one or at `end`. */
int32_t lf_run_vectors(lf_warp *warp, int32_t first, int32_t end, uint32_t lanes);

/* scalars.c. Any arithmetic, a lane at a time. */
void lf_run_scalars(lf_warp *warp, const lf_warp_step *step, uint32_t lanes);

/* collectives.c */
/* The lanes that the step names, which must all come to it. */
uint32_t lf_members(const lf_warp *warp, const lf_warp_step *step, uint32_t lanes);
void lf_run_collective(lf_warp *warp, const lf_warp_step *step, uint32_t lanes);
void lf_sync_lanes(lf_warp *warp, uint32_t lanes);

/* shared.c */
/* Brings the block's `readers` up to date; or, after a barrier of all its threads, has no need to. */
void lf_record_reads(lf_worker *worker);
void lf_forget_reads(lf_worker *worker);

typedef enum lf_progress_made {
    LF_STEP_UNKNOWN,
    LF_STEP_DONE,
    LF_STEP_POLLED, /* done, but others should get a turn */
    LF_STEP_BLOCKED /* to be tried again after them */
} lf_progress_made;

/* direct.c. The steps that only a direct run has: calls of the runtime, clocks, and those of the next two files. */
lf_progress_made lf_run_direct_step(lf_warp *warp, const lf_warp_step *step, uint32_t lanes);

/* clusters.c */
/* `position` counts clusters. */
void lf_run_cluster(lf_worker *worker, lf_dim3 position);
lf_progress_made lf_run_cluster_step(lf_warp *warp, const lf_warp_step *step, uint32_t lanes);

/* mbarriers.c */
lf_progress_made lf_run_mbarrier_step(lf_warp *warp, const lf_warp_step *step, uint32_t lanes);

/* access.c */
void lf_run_access(lf_warp *warp, const lf_warp_step *step, uint32_t lanes);
/* The addresses in an input. Returns those of `lanes` that have one in a window. */
uint32_t lf_find_addresses(const lf_warp *warp, const lf_warp_step *step, int32_t input, uint32_t lanes,
                           lf_lanes *addresses);

#endif
