/*
 * Records in order of time, in bounded memory, whatever order they come in. Each full window is sorted and put aside
 * in a temporary file, and the windows are merged as they are read.
 */
#ifndef READERS_PROFILES_TRACES_SORTER_H
#define READERS_PROFILES_TRACES_SORTER_H

#include "readers/profiles/traces/spill.h"
#include "support/text.h"

enum {
    LF_SORTER_WINDOW = 1 << 14
};

/* The first member of each record. Of two that start together the longer comes first, and then the first added. */
typedef struct lf_interval {
    int64_t start, end;
    int64_t position; /* which the sorter sets */
} lf_interval;

/* Starts zeroed but for `aside.record_size`. */
typedef struct lf_sorter {
    lf_spill aside;
    lf_text window;
    int64_t count, taken;
    bool reading;
    struct lf_sorted_run *runs; /* a heap */
    size_t run_count;
} lf_sorter;

void lf_sorter_add(lf_sorter *sorter, lf_interval *record);
/* The earliest record that is left, or NULL. Nothing may be added from now on. It lasts until it is taken. */
const void *lf_sorter_peek(lf_sorter *sorter);
void lf_sorter_take(lf_sorter *sorter);
/* As lf_spill_finish. The sorter can then be used again. */
lf_status lf_sorter_finish(lf_sorter *sorter, lf_status status, const char *path, lf_error *error);

#endif
