/* What the text and the CSV files of Nsight Compute have in common. */
#ifndef READERS_PROFILES_NCU_METRICS_H
#define READERS_PROFILES_NCU_METRICS_H

#include "readers/profiles/tables/entry.h"

/* The details page's labels, the raw page's metric names, and the columns that say which launch is meant. */
extern const lf_dialect lf_ncu_dialect;

/* Launches whose metrics come one to a line. */
typedef struct lf_ncu_launches {
    lf_entry entry;
    bool open;
    int64_t metrics, fewest_metrics; /* lines of this launch, and of the shortest one before it */
} lf_ncu_launches;

/* Adds the launch before, and starts one at the latest line. */
void lf_ncu_begin_launch(lf_ncu_launches *launches);
/* Adds the last launch, frees the entry and returns its status. */
lf_status lf_ncu_finish(lf_ncu_launches *launches);

#endif
