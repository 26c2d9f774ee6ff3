/* A profile's launches as the checks need them: completed, reconciled with the fact that they ran, and judged. */
#ifndef ADVISOR_AUDIT_RECORDED_H
#define ADVISOR_AUDIT_RECORDED_H

#include "advisor/audit/launch.h"
#include "advisor/audit/libraries.h"

/* One for each profile. */
typedef struct lf_recording {
    lf_profile *profile;
    const lf_audit_input *input; /* with its devices settled */
    const lf_device *target;     /* or NULL */
    const lf_inspection *builds; /* or NULL */
    int64_t regs;                /* for kernels that still have no count; or LF_UNKNOWN */
    lf_file_replay *replay;
    lf_map *build_indexes; /* by device, for all the files */
    lf_map readable_names, origins;
    bool times_calls;             /* the file gives launch calls kernel by kernel */
    int64_t completed, not_built; /* groups that `builds` added to, and could not */
    bool lacks_registers;         /* one of the latter does */
    int64_t assumed;              /* groups that got `regs` */
    int64_t uncounted;            /* groups with time but no calls */
    int64_t sized_by_rule;        /* groups that got their block from a library's rule */
    lf_list sizing_rules;         /* those rules with their sizes, in words */
} lf_recording;

/* Before the first group: what a launch usually costs the host, or LF_UNKNOWN. */
int64_t lf_typical_launch_call(lf_recording *recording);

/* Fills all of `kernel` but `input`, and appends the findings. */
void lf_check_group(lf_recording *recording, lf_profile_group *group, lf_audit_kernel *kernel, lf_list *findings);

/* After the last group: tells the user what was filled in. */
void lf_note_recording(const lf_recording *recording);

#endif
