/* What a gate was asked to judge, and its refusal to pass when it cannot judge all of that. */
#ifndef ADVISOR_BUILDS_DIFF_SCOPE_H
#define ADVISOR_BUILDS_DIFF_SCOPE_H

#include "advisor/builds/diff/diff.h"
#include "advisor/builds/diff/policy_index.h"

typedef struct lf_diff_scope {
    lf_arena *arena;
    const lf_inspection *before, *after;
    const lf_diff_options *options;
    lf_list *notes;

    lf_list devices;
    bool devices_named; /* by the options, or when the old build was saved */
    lf_list names;      /* of lf_wanted_name */
    bool *names_met;
} lf_diff_scope;

/* For --kernel alone: the first fills in `names`, the second notes those that it meets, and the third fails for
 * another. */
lf_status lf_want_kernels(lf_diff_scope *scope, lf_error *error);
bool lf_meets_names(lf_diff_scope *s, const lf_kernel_pair *pair);
lf_status lf_check_names_met(const lf_diff_scope *scope, lf_error *error);

/* Fills in the members after `notes`. Fails if a build is damaged, or is filtered so that it cannot be judged. */
lf_status lf_open_scope(lf_diff_scope *scope, const lf_catalog *catalog, lf_error *error);

/* Whether the options ask about the pair. Fails if they do, and a build's filter has hidden one side of it. */
lf_status lf_pair_in_scope(lf_diff_scope *scope, const lf_kernel_pair *pair, const lf_device *device, bool *asked,
                           lf_error *error);

/* Fails if a named device, or every device, had nothing judged, or if a name met no kernel. */
lf_status lf_check_all_judged(const lf_diff_scope *scope, const lf_build_diff *diff, lf_error *error);

/* Notes the entries that were not `used`, and fails for a launch or a budget that names no kernel of either build. */
lf_status lf_check_policy_used(const lf_diff_scope *scope, const lf_policy_index *index, const bool *used,
                               lf_error *error);

#endif
