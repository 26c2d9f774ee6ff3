/* The changes that a comparison finds, with the policy applied to them. */
#ifndef ADVISOR_BUILDS_DIFF_LEDGER_H
#define ADVISOR_BUILDS_DIFF_LEDGER_H

#include "advisor/builds/diff/diff.h"
#include "advisor/builds/diff/policy_index.h"
#include "support/map.h"

typedef struct lf_ledger {
    lf_arena *arena;
    lf_diff_options options; /* with a policy, if only an empty one */
    lf_policy_index index;
    bool *used; /* for each rule of the policy */
    lf_list devices, changes, notes;
    lf_map reported; /* changes, by device, kernel and message */
} lf_ledger;

/* False if memory ran out. */
bool lf_open_ledger(lf_arena *arena, const lf_diff_options *options, lf_ledger *ledger);
/* The verdict, without the notes. */
lf_build_diff lf_close_ledger(const lf_ledger *ledger);

lf_list lf_rules_for(lf_ledger *ledger, const lf_kernel_pair *pair, const lf_device *device);
/* Appends to `found` the budgets among the rules that the new kernel breaks. */
void lf_check_budgets(lf_ledger *ledger, const lf_list *rules, const lf_kernel_change *subject, lf_list *found);
void lf_keep_changes(lf_ledger *ledger, const lf_list *rules, const lf_list *found, lf_device_diff *tally);

#endif
