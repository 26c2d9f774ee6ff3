/* What a profiler's hardware counters say of a launch. */
#ifndef MODEL_COUNTERS_H
#define MODEL_COUNTERS_H

#include "support/basics.h"

typedef enum lf_counter {
    /* Shares of the peak, 0 to 1, over the whole GPU and the whole launch. */
    LF_COUNTER_DRAM,
    LF_COUNTER_MEMORY, /* the busiest of DRAM, the caches and shared memory */
    LF_COUNTER_COMPUTE,
    /* To and from DRAM, in one launch. */
    LF_COUNTER_BYTES_READ,
    LF_COUNTER_BYTES_WRITTEN,
    LF_COUNTER_COUNT
} lf_counter;

/* Zeroed, it has no readings. */
typedef struct lf_counters {
    double sums[LF_COUNTER_COUNT], weights[LF_COUNTER_COUNT];
} lf_counters;

/* A negative value is no reading. A share counts by the launch's time, which may be unknown. */
static inline void lf_count(lf_counters *counters, lf_counter which, double value, int64_t duration_ns)
{
    const double weight = which < LF_COUNTER_BYTES_READ ? (double)lf_max(duration_ns, 1) : 1;
    if (value >= 0) {
        counters->sums[which] += weight * value;
        counters->weights[which] += weight;
    }
}

static inline void lf_add_counters(lf_counters *counters, const lf_counters *more)
{
    for (int i = 0; i < LF_COUNTER_COUNT; i++) {
        counters->sums[i] += more->sums[i];
        counters->weights[i] += more->weights[i];
    }
}

/* The mean, or LF_UNKNOWN. `counters` may be NULL. */
static inline double lf_counted(const lf_counters *counters, lf_counter which)
{
    return counters && counters->weights[which] > 0 ? counters->sums[which] / counters->weights[which] : LF_UNKNOWN;
}

#endif
