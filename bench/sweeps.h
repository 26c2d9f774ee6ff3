/* Measured sweeps of launch shapes: a launch table with durations and a column `set`. */
#ifndef BENCH_SWEEPS_H
#define BENCH_SWEEPS_H

#include "advisor/advice/prediction.h"

enum {
    MOST_SETS = 32,
    MOST_FAMILIES = 256,
    MOST_GROUP_ROWS = 256
};

/* Rows that are alternatives to each other, which the table must keep together. */
typedef struct sweep_group {
    size_t first, count;
    size_t set;
    size_t family; /* kernels whose names differ only by a last digit are one, in whichever set */
    double best_us;
} sweep_group;

typedef struct sweeps {
    const lf_table *table;
    lf_predictions predictions;
    sweep_group *groups;
    size_t group_count;
    const char *sets[MOST_SETS];
    size_t set_sizes[MOST_SETS], set_count;
    size_t family_count;
} sweeps;

/* Exits if the file cannot be used. Free the result with lf_free. */
const sweeps *load_sweeps(const char *path);
/* The set whose block size is compiled in, which counts in no overall figure. */
bool scored_apart(const sweeps *all, size_t set);

#endif
