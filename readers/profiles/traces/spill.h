/*
 * Fixed-size records by integer key, in bounded memory: what does not fit goes to a temporary file. Traces need it
 * because a kernel's launch call and operator can be gigabytes away from it. Runs of nearby keys are the fast case.
 */
#ifndef READERS_PROFILES_TRACES_SPILL_H
#define READERS_PROFILES_TRACES_SPILL_H

#include "support/basics.h"

enum {
    LF_SPILL_PAGE_RECORDS = 64
};

/* Starts zeroed but for `record_size`. A failure is remembered: records then read as zeros. */
typedef struct lf_spill {
    size_t record_size;
    struct lf_spill_store *store;
    const char *problem; /* static text */
} lf_spill;

/* An unknown key is ignored. */
void lf_spill_put(lf_spill *spill, int64_t key, const void *record);
/* Gives zeros for a key that was never put. */
void lf_spill_get(lf_spill *spill, int64_t key, void *record);
/* Frees it, and returns `status` unless that is LF_OK and the spill has failed. `path` is the file being read. */
lf_status lf_spill_finish(lf_spill *spill, lf_status status, const char *path, lf_error *error);

#endif
