/* Who chose a launch: a kernel's library by its name, and that library's rule run again on what the file records. */
#ifndef ADVISOR_AUDIT_LIBRARIES_H
#define ADVISOR_AUDIT_LIBRARIES_H

#include "advisor/audit/launch.h"
#include "model/heuristics/replay.h"
#include "readers/profiles/profile.h"

typedef struct lf_kernel_origin {
    const char *library;       /* static: "PyTorch", "cuBLAS"; or NULL */
    const char *heuristic;     /* static: its rule, by the name that lf_heuristic_find takes; or NULL */
    lf_design design;          /* as far as the name tells */
    bool block_from_rule;      /* the file has no block, and the row has the rule's now */
    bool smem_fills_room;      /* as in lf_evidence */
    const char *grid_variable; /* as in lf_audited_launch */
} lf_kernel_origin;

/* `tally` may serve several files. */
lf_file_replay lf_start_replay(const lf_profile *profile, lf_replay_tally *tally);

/* For a library's own log, before the devices are settled: replays it, and adds the GPU that its figures point to. */
void lf_replay_log(lf_profile *profile, lf_file_replay *replay, const lf_catalog *catalog);

/*
 * Call it once for each group, before the launch is judged. It sets `library` in the group's row, and the block where
 * the file has none and the rule fixes it, and the work where a replay matches. Remarks go to the profile's notes.
 * `device` is the one that the group ran on, or NULL.
 */
/* `by_name` starts zeroed for each profile. */
lf_kernel_origin lf_find_origin(lf_profile *profile, lf_file_replay *replay, const lf_device *device,
                                lf_profile_group *group, lf_map *by_name);

/* Each library that an origin can name. */
lf_list lf_library_names(lf_arena *arena);

#endif
