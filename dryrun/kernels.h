/* The program's modules and kernels, and its launches of them. */
#ifndef DRYRUN_KERNELS_H
#define DRYRUN_KERNELS_H

#include "analysis/kernel.h"
#include "dryrun/memory.h"
#include "dryrun/streams.h"
#include "launchfit/inspect.h"

/* One fat binary or bundle. It is read when it is first used. */
typedef struct lf_code_module {
    lf_allocations allocations; /* first, so that one is the other */
    const void *image;
    const void *const *units; /* the images that it was linked from, with -rdc, and then NULL; or NULL */
    bool loaded;
    const char *targets;     /* all that it has, in words */
    const lf_target *target; /* what the device would load, or NULL */
    const char *resources_from;
    lf_map built;       /* lf_built_kernel by symbol */
    const lf_ptx *ptx;  /* of that very target, or NULL */
    const char *no_ptx; /* why not, or why it lacks that of some objects */
    lf_map entries;     /* the index of each kernel in it, by symbol */
    lf_map variables;   /* lf_buffer_object by name */
    lf_list placed;     /* the same */
    lf_list symbols;    /* those that the host has registered */
} lf_code_module;

/* What was last counted of a kernel, for shapes that there is no time to count. */
typedef struct lf_last_count {
    lf_logged_shape shape;
    int64_t advising_ns, largest_advised_ns;
} lf_last_count;

typedef struct lf_registered_kernel {
    lf_code_module *module;
    const char *symbol, *name;
    bool loaded;
    const lf_built_kernel *built;   /* NULL if the device has no code for it */
    const lf_ptx_kernel *entry;     /* or NULL */
    lf_kernel kernel;               /* with the attributes that the program has set */
    int64_t max_dynamic_smem;       /* likewise, or unknown */
    const lf_prepared *prepared[2]; /* for blocks of several dimensions, and of one */
    const char *obstacle;           /* why it cannot be executed at all, or NULL */
    lf_last_count estimate;
    struct lf_launch_group *last_group;
} lf_registered_kernel;

/* modules.c */
/* By the host's stub or by its handle, and loaded. NULL if it is neither. */
lf_registered_kernel *lf_function_of(const void *handle);
lf_buffer_object *lf_variable_of(const void *symbol);
/* NULL, with the function's obstacle set, if it cannot be executed. */
const lf_prepared *lf_prepare_function(lf_registered_kernel *function, lf_dim3 block);

/* module_code.c */
void lf_load_module(lf_code_module *module);

/* function_calls.c. Refuses a call about a function that the device has no code for. */
api_error lf_check_function(const char *call, const lf_registered_kernel *function);
/* Why it has none, and what would mend that. */
lf_launch_failure lf_explain_no_code(const lf_registered_kernel *function);

/* launch_calls.c */
lf_launch lf_launch_from(api_dim3 grid, api_dim3 block, size_t dynamic_smem);
/* With the attributes that bear on the shape. */
lf_launch lf_launch_of_config(const cuda_launch_config *config);

/* launches.c */
/* Refuses it; or else adds it to `graph` if that is given, and otherwise submits it. */
api_error lf_start_launch(const void *handle, lf_launch launch, void **arguments, void *stream, lf_graph *graph);
/* Where this thread's next launch is made. */
extern _Thread_local const void *lf_launch_site;

/* All the launches of one kernel in one shape. */
typedef struct lf_launch_group {
    lf_logged_launch logged;
    lf_registered_kernel *function;
    lf_tally *tally;
    api_error refusal;
    lf_list sites;
    lf_map predictions;   /* nanoseconds, by the arguments that steer the kernel */
    int64_t predicted_ns; /* the latest */
    bool times_differ;
    /* Of the last one that was executed and changed nothing: its parameters, and lf_rt.changes at the time. */
    lf_text idle_parameters;
    int64_t idle_since;
} lf_launch_group;

/* execution.c. Executes it or skips it, and counts which. */
void lf_execute_launch(lf_launch_group *group, const lf_launch *launch, void *const *arguments);

/* advice.c. Predicts it, and tries other launches if it is its group's first. */
void lf_predict_launch(lf_launch_group *group, const lf_launch *launch, void *const *arguments);

#endif
