/*
 * What the GPUs did when. Kernels, copies and the host's waits come in any order, and are swept in order of time when
 * their run ends: for the busy and idle time, for each launch's overlap with others, and for the cause of each gap.
 */
#ifndef READERS_PROFILES_TIMELINE_H
#define READERS_PROFILES_TIMELINE_H

#include "model/time_use.h"
#include "readers/profiles/traces/sorter.h"
#include "support/arena.h"

typedef enum lf_activity_kind {
    LF_ACTIVITY_KERNEL,
    LF_ACTIVITY_GRAPH, /* a kernel that was replayed from one, or a whole one */
    LF_ACTIVITY_COPY,
    LF_ACTIVITY_SYNC
} lf_activity_kind;

typedef struct lf_activity {
    lf_interval time;
    int64_t device, stream;
    int64_t queued_ns;         /* when a kernel's launch call returned, or LF_UNKNOWN */
    lf_queue_history *history; /* a kernel's, which the sweep adds to; or NULL */
    lf_activity_kind kind;
    int32_t start_step_ns; /* to which the file rounds the start */
} lf_activity;

/* Starts zeroed. */
typedef struct lf_timeline {
    lf_sorter activities;
    int64_t first_ns, last_ns; /* of the present run, if `last_ns` is not 0 */
    bool has_calls, coarse;

    /* Over all runs, which are laid end to end. */
    bool distorted;                /* the profiler ran one kernel at a time, so the gaps are its own */
    double placed_ns, unplaced_ns; /* kernels' time with a start, and without */
    int64_t span_ns, busy_ns, active_ns;
    lf_strip_bin *strip;
} lf_timeline;

void lf_timeline_add(lf_timeline *timeline, lf_activity activity);
/* Ends a run, and brings up to date what `use` has from a timeline. `path` is the file being read. */
lf_status lf_timeline_finish(lf_timeline *timeline, lf_arena *arena, lf_time_use *use, const char *path,
                             lf_error *error);

#endif
