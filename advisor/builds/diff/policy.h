/* The YAML file of block sizes and waivers. */
#ifndef ADVISOR_BUILDS_DIFF_POLICY_H
#define ADVISOR_BUILDS_DIFF_POLICY_H

#include "advisor/builds/diff/checks.h"
#include "advisor/builds/name_matching.h"

enum {
    LF_POLICY_FORMAT = 1
};

/* An entry under `kernels` or `waivers`. */
typedef struct lf_policy_rule {
    int64_t line;
    lf_wanted_name kernel;
    lf_list devices; /* empty for all */

    lf_dim3 block;
    int64_t dynamic_smem;

    const char *reason; /* NULL unless it is a waiver */
    lf_list checks;     /* of lf_diff_check; empty for all */
    int64_t min_blocks; /* the waiver holds while an SM keeps this many */
} lf_policy_rule;

typedef struct lf_diff_policy {
    const char *path;
    lf_dim3 block;
    lf_list rules;
} lf_diff_policy;

/* `path` may name a buffer. */
lf_status lf_read_diff_policy(lf_arena *arena, const lf_catalog *catalog, lf_buffers buffers, const char *path,
                              lf_diff_policy *policy, lf_error *error);

bool lf_rule_covers(const lf_policy_rule *rule, const lf_built_kernel *kernel, const lf_device *device);
bool lf_rule_waives(const lf_policy_rule *rule, const lf_kernel_change *change);

#endif
