/* Who chose a launch: a kernel's library by its name, and that library's rule run again on what the file records. */
#ifndef ADVISOR_AUDIT_LIBRARIES_H
#define ADVISOR_AUDIT_LIBRARIES_H

#include "advisor/audit/launch.h"
#include "advisor/audit/replay.h"
#include "readers/profiles/profile.h"

typedef struct lf_origin {
    const char *library;   /* static: "PyTorch", "cuBLAS"; or NULL */
    const char *heuristic; /* static: its rule, by the name that lf_heuristic_find takes; or NULL */
    lf_design design;      /* as far as the name tells */
    bool block_from_rule;  /* the file has no block, and the row has the rule's now */
    bool smem_fills_room;  /* as in lf_evidence */
} lf_origin;

/* One for each profile. Set the first two, and leave the rest zero. */
typedef struct lf_library_pass {
    lf_profile *profile;
    lf_replay_tally *tally;
    const char *pytorch_version; /* settled at the first launch that is replayed */
    int64_t mismatches;
} lf_library_pass;

/*
 * Call it once for each group, before the launch is judged. It sets `library` in the group's row, and the block where
 * the file has none and the rule fixes it, and the work where a replay matches. Replayed launches go to the tally, and
 * remarks to the profile's notes. `device` is the one that the group ran on, or NULL.
 */
lf_origin lf_find_origin(lf_library_pass *pass, const lf_device *device, lf_profile_group *group);

/* Each library that an origin can name. */
lf_list lf_library_names(lf_arena *arena);

#endif
