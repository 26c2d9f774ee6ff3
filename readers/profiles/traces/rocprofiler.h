/* What rocprofv3's database and its JSON share: dispatches that name their kernel and GPU by number. */
#ifndef READERS_PROFILES_TRACES_ROCPROFILER_H
#define READERS_PROFILES_TRACES_ROCPROFILER_H

#include "readers/profiles/profile.h"
#include "support/json_reader.h"

typedef struct lf_rocprof_agent {
    int64_t id;
    int64_t node; /* the machine's number for it, which all processes share */
    const char *arch, *product;
    int64_t cus;
} lf_rocprof_agent;

typedef struct lf_rocprof_symbol {
    int64_t id;
    const char *name;
    int64_t static_lds, sgprs, arch_vgprs, accum_vgprs;
} lf_rocprof_symbol;

typedef struct lf_rocprof_dispatch {
    int64_t line, agent_id, kernel_id, queue;
    int64_t start_ns, duration_ns;
    int64_t lds; /* static and dynamic */
    lf_dim3 work_items, group;
} lf_rocprof_dispatch;

typedef struct lf_rocprof_copy {
    int64_t from_agent, to_agent;
    int64_t start_ns, duration_ns;
} lf_rocprof_copy;

/* The numbers hold for one process. Starts zeroed but for the first two members. */
typedef struct lf_rocprof_process {
    lf_profile *profile;
    lf_arena *scratch;
    lf_map agents, symbols;
} lf_rocprof_process;

/* The object that is an element of the JSON's "agents", and the database's `extdata`. */
lf_rocprof_agent lf_rocprof_read_agent(lf_json_reader *json, lf_arena *arena);

/* Text is not copied, and must last as long as the process. */
void lf_rocprof_add_agent(lf_rocprof_process *process, const lf_rocprof_agent *agent);
void lf_rocprof_add_symbol(lf_rocprof_process *process, const lf_rocprof_symbol *symbol);
/* After its agent and symbol. */
lf_status lf_rocprof_add_dispatch(lf_rocprof_process *process, const lf_rocprof_dispatch *dispatch, lf_error *error);
/* After the agents. */
lf_status lf_rocprof_add_copy(lf_rocprof_process *process, const lf_rocprof_copy *copy, lf_error *error);

/* The number in {"handle": 7}. */
int64_t lf_rocprof_read_handle(lf_json_reader *json);

#endif
