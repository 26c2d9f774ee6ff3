/*
 * Executing blocks of a launch on the CPU.
 *
 * Unless it is direct, a run never changes the memory that it is given. It asks a source what an address held before
 * the launch, and keeps what it writes in an image. No PTX can make it reach outside its own memory or outlast its
 * budget.
 */
#ifndef ANALYSIS_INTERPRETER_RUN_H
#define ANALYSIS_INTERPRETER_RUN_H

#include "analysis/interpreter/executable.h"

/* Global memory as it is before the launch. Several threads may read it at once. */
typedef struct lf_memory_source {
    /* For each of `lanes`, the `bytes` at an address that is aligned to them, of which the code expects `content`. */
    void (*read)(const struct lf_memory_source *source, const lf_lanes *addresses, uint32_t lanes, int32_t bytes,
                 lf_content content, lf_lanes *values);
    bool generates; /* nobody supplied it, so what only atomics touch starts empty, as a caller would have left it */
} lf_memory_source;

/* The parameters, each at its lf_window.start. Bytes that are not `given` come from the source of memory. */
typedef struct lf_parameters {
    uint8_t *bytes;
    bool *given;
} lf_parameters;

typedef struct lf_box {
    lf_dim3 first, count; /* in blocks */
} lf_box;

typedef struct lf_warp lf_warp;

typedef struct lf_observer {
    /* Called before `lanes` come to an instruction, whatever its guard. It may change their registers. */
    void (*see)(struct lf_observer *observer, lf_warp *warp, const lf_warp_step *step, uint32_t lanes);
} lf_observer;

enum {
    LF_MAX_THREADS = 1024,
    LF_MAX_BUDGET = 1000000000,
    LF_MAX_DYNAMIC_SMEM = 512 << 10
};

typedef struct lf_run_request {
    const lf_executable *executable;
    lf_dim3 grid, block;
    const lf_box *boxes; /* the blocks to run, none of them twice */
    size_t box_count;
    int64_t dynamic_smem;
    int64_t smem_room; /* up to which that grows as the code reaches further, unless data led it there */
    lf_parameters parameters;
    const lf_memory_source *source;
    uint8_t undefined; /* each byte of unwritten shared memory, and of what a shuffle takes from an absent lane */
    bool backwards;    /* the last warp of a block runs first */
    bool lenient;      /* it goes on past faults and unknown instructions, to count and not to compute */
    int64_t budget;    /* in steps: about an instruction of a warp, or one lane's part in an access */
    int64_t memory;    /* bytes */
    int32_t workers;   /* threads of the CPU; 0 for one on each core */
    lf_observer *observer;
    uint32_t absent_warps; /* those of each block that are not started; for a lenient run */

    /* A direct run works on the executable's allocations in place, as a GPU would. It has no source, and seeks no
     * races. */
    bool direct, cooperative;
    lf_dim3 cluster;
    bool (*has_time)(const void *context); /* asked each time that its budget is spent, which is then renewed */
    /* If set, it gives %smid and the clocks. */
    uint64_t (*read_special)(const void *context, lf_token name, lf_dim3 block);
    const void *context;
} lf_run_request;

/* Then its boxes count clusters. The blocks of a cooperative launch all run together, and may not use theirs. */
static inline bool lf_runs_in_clusters(const lf_run_request *request)
{
    return request->cluster.x > 0 && !request->cooperative;
}

typedef enum lf_stop {
    LF_STOP_NONE,
    LF_STOP_UNSUPPORTED,
    LF_STOP_BUDGET,
    LF_STOP_MEMORY,
    LF_STOP_UNKNOWN_DATA, /* a direct run came to an allocation that is `unknown` */
    /* These are faults of the launch. */
    LF_STOP_OVERRUN,
    LF_STOP_MISALIGNED,
    LF_STOP_DEADLOCK,
    LF_STOP_TRAP
} lf_stop;

typedef struct lf_fault {
    lf_stop stop;
    int32_t instruction;
    lf_dim3 block;
    int32_t thread;        /* its rank in the block */
    int32_t variable;      /* that was overrun, or LF_PTX_NONE */
    int64_t offset, bytes; /* of the access in it, and of the variable or allocation */
    bool global;           /* it overran an allocation, or found none */
    uint64_t address;      /* there */
} lf_fault;

/* The smallest group that holds two threads. */
typedef enum lf_scope {
    LF_SCOPE_THREAD,
    LF_SCOPE_WARP,
    LF_SCOPE_BLOCK,
    LF_SCOPE_GRID
} lf_scope;

/* Accesses to one array, of which one changes it, with nothing to order them. */
typedef struct lf_race {
    uint32_t region; /* lf_region_of the array; 0 for a warp's instruction that waits for lanes that do not come */
    lf_scope scope;
    int32_t instructions[2];
} lf_race;

enum {
    LF_MAX_RACES = 32
};

typedef struct lf_execution {
    lf_fault fault;
    /* The first near overrun of a direct run. A GPU goes on past one, so it does too: it reads zeros and writes
     * nothing. */
    lf_fault overrun;
    int64_t steps, memory;
    struct lf_memory_image *image;
    lf_race races[LF_MAX_RACES]; /* the widest of each region */
    int32_t race_count;
    int32_t undefined_read; /* the first instruction to get `undefined`, or LF_PTX_NONE */
    bool repeats;           /* two blocks wrote the same to one place */
    int64_t dynamic_smem;   /* how much of it was touched */
} lf_execution;

/* The result is an arena's root, or NULL when memory ran out. */
const lf_execution *lf_execute(const lf_run_request *given);

/* Room for the parameters, none of them given. */
lf_parameters lf_new_parameters(lf_arena *arena, const lf_executable *executable);
/* All given, each from one of `values`. */
lf_parameters lf_real_parameters(lf_arena *arena, const lf_executable *executable, void *const *values);
/* The low `bytes` of `value`, as far as the parameter has room. */
void lf_set_parameter(const lf_executable *executable, lf_parameters parameters, int64_t index, int64_t offset,
                      int32_t bytes, uint64_t value);

#endif
