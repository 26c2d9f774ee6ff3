/* The entries of a policy that name a kernel, found without trying each in turn. */
#ifndef ADVISOR_BUILDS_DIFF_POLICY_INDEX_H
#define ADVISOR_BUILDS_DIFF_POLICY_INDEX_H

#include "advisor/builds/diff/pairs.h"
#include "advisor/builds/diff/policy.h"

/* A trie of texts. An entry hangs at one that every name that it matches must contain. */
typedef struct lf_policy_index {
    struct lf_policy_index *child, *sibling;
    char letter;
    lf_list rules;
} lf_policy_index;

lf_policy_index lf_index_policy(lf_arena *arena, const lf_diff_policy *policy);

/* Of lf_policy_rule, in the order of the file: those that name either kernel of the pair, on whatever device. */
lf_list lf_rules_naming(lf_arena *arena, const lf_policy_index *index, const lf_kernel_pair *pair);

#endif
