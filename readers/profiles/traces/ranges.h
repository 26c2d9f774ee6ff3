/*
 * What a host thread was inside when it launched a kernel: an operator, an annotation, a Python function. Ranges and
 * questions come in any order, and all the questions are answered in one sweep.
 */
#ifndef READERS_PROFILES_TRACES_RANGES_H
#define READERS_PROFILES_TRACES_RANGES_H

#include "readers/profiles/profile.h"
#include "readers/profiles/traces/sorter.h"

typedef struct lf_ranges {
    lf_arena *scratch;
    lf_sorter of_part[LF_CALLER_PARTS], questions;
    lf_spill answers;
    lf_map names;
    size_t name_bytes;
    bool too_many_names;
} lf_ranges;

/* The label of the innermost range of each kind, or NULL. */
typedef struct lf_range_labels {
    const void *parts[LF_CALLER_PARTS];
} lf_range_labels;

lf_ranges lf_ranges_start(lf_arena *scratch);
/* A lasting copy of the text, as a label. NULL once there are too many. */
const char *lf_ranges_name(lf_ranges *ranges, const char *text, size_t length);
/* A range without a start or a duration is ignored. */
void lf_ranges_add(lf_ranges *ranges, lf_caller_part part, int64_t thread, int64_t start_ns, int64_t duration_ns,
                   const void *label);
/* Drops the ranges of one kind. */
void lf_ranges_forget(lf_ranges *ranges, lf_caller_part part);
bool lf_ranges_any(const lf_ranges *ranges);

/* After the last range. `key` is as for a spill. */
void lf_ranges_ask(lf_ranges *ranges, int64_t key, int64_t thread, int64_t time_ns);
/* After the last question. */
void lf_ranges_sweep(lf_ranges *ranges);
lf_range_labels lf_ranges_answer(lf_ranges *ranges, int64_t key);

/* Frees them, and returns `status` unless that is LF_OK and they have failed. */
lf_status lf_ranges_finish(lf_ranges *ranges, lf_status status, lf_profile *profile, lf_error *error);

#endif
