/* Where a profile's time went. What the file does not tell is LF_UNKNOWN. */
#ifndef MODEL_TIME_USE_H
#define MODEL_TIME_USE_H

#include "launchfit/base.h"

enum {
    LF_STRIP_BINS = 200
};

/* Shares of an equal part of the span. What they leave is idle. */
typedef struct lf_strip_bin {
    float kernel, copy; /* `copy` only while no kernel runs */
} lf_strip_bin;

typedef struct lf_time_use {
    /* From a timeline. Streams and GPUs that work at once count once. */
    int64_t span_ns; /* from the start of the first kernel or copy to the end of the last */
    int64_t busy_ns; /* with a kernel running */
    int64_t idle_ns; /* with neither a kernel nor a copy; the rest of the span has copies alone */

    /* Plain sums, which a summary can give too. */
    int64_t copy_ns, copies; /* memsets included */
    int64_t sync_ns, syncs;  /* the host's calls that wait for the GPU */

    const lf_strip_bin *strip; /* LF_STRIP_BINS of them; NULL without a span */
} lf_time_use;

#define LF_TIME_USE_UNKNOWN {LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, NULL}

#endif
