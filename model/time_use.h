/* Where a profile's time went. What the file does not tell is LF_UNKNOWN. */
#ifndef MODEL_TIME_USE_H
#define MODEL_TIME_USE_H

#include "launchfit/base.h"

enum {
    LF_STRIP_BINS = 200,
    /* No launch takes so long: the host was doing something else. */
    LF_PAUSE_NS = 1000000,
    /* Kernels that are already queued follow each other within this. */
    LF_BACK_TO_BACK_NS = 3000
};

/* Shares of an equal part of the span. What they leave is idle. */
typedef struct lf_strip_bin {
    float kernel, copy; /* `copy` only while no kernel runs */
} lf_strip_bin;

typedef enum lf_copy_kind {
    LF_COPY_OTHER, /* memsets too */
    LF_COPY_TO_DEVICE,
    LF_COPY_TO_HOST,
    LF_COPY_ON_DEVICES,
    LF_COPY_KINDS
} lf_copy_kind;

/* Gaps of one cause, with their total length. */
typedef struct lf_gap_sum {
    int64_t count, ns;
} lf_gap_sum;

typedef struct lf_time_use {
    /* From a timeline. Streams and GPUs that work at once count once. */
    int64_t span_ns; /* from the start of the first kernel or copy to the end of the last */
    int64_t busy_ns; /* with a kernel running */
    int64_t idle_ns; /* with neither a kernel nor a copy; the rest of the span has copies alone */

    /* Plain sums, which a summary can give too. */
    int64_t copy_ns, copies; /* memsets included */
    int64_t sync_ns, syncs;  /* the host's calls that wait for the GPU */

    const lf_strip_bin *strip; /* LF_STRIP_BINS of them; NULL without a span */

    /* These start at 0. */
    int64_t ns_by_copy_kind[LF_COPY_KINDS];
    lf_gap_sum pauses; /* the idle stretches of LF_PAUSE_NS or more */
    int64_t longest_pause_ns;
    bool has_gaps;      /* the timeline is fine enough to tell why each shorter one came about */
    bool has_calls;     /* and says when kernels were launched */
    lf_gap_sum drained; /* after the host waited for the queue to empty, summed over the GPUs */
    lf_gap_sum starved; /* before a kernel that was not yet launched, likewise */
} lf_time_use;

#define LF_TIME_USE_UNKNOWN                                                                                            \
    {                                                                                                                  \
        .span_ns = LF_UNKNOWN, .busy_ns = LF_UNKNOWN, .idle_ns = LF_UNKNOWN, .copy_ns = LF_UNKNOWN,                    \
        .copies = LF_UNKNOWN, .sync_ns = LF_UNKNOWN, .syncs = LF_UNKNOWN                                               \
    }

/* What a timeline shows of some launches of a kernel. */
typedef struct lf_queue_history {
    int64_t overlapped_ns;  /* of their time, spent beside another kernel on the same GPU */
    int64_t launched;       /* one by one: not replayed from a graph, nor queued before the trace began */
    lf_gap_sum starved;     /* those of them that their GPU had to wait for, and the wait */
    int64_t starved_run_ns; /* for which those then ran */
} lf_queue_history;

#endif
