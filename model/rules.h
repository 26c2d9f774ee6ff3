/* The rules that a launch must keep. Checking allocates nothing; violations.h puts a breach into words. */
#ifndef MODEL_RULES_H
#define MODEL_RULES_H

#include "model/fit.h"

typedef enum lf_rule {
    LF_RULE_NO_CODE,
    LF_RULE_EMPTY_BLOCK,
    LF_RULE_BLOCK_SIZE,
    LF_RULE_BLOCK_DIMENSION,
    LF_RULE_LAUNCH_BOUNDS,
    LF_RULE_REQUIRED_BLOCK,
    LF_RULE_EMPTY_GRID,
    LF_RULE_GRID_DIMENSION,
    LF_RULE_WAVE_SIZE,
    LF_RULE_THREAD_REGISTERS,
    LF_RULE_THREAD_AGPRS,
    LF_RULE_WAVE_SGPRS,
    LF_RULE_BLOCK_REGISTERS,
    LF_RULE_STATIC_SMEM,
    LF_RULE_SMEM,
    LF_RULE_SMEM_OPT_IN,
    LF_RULE_TENSOR_MEMORY,
    LF_RULE_LOCAL_MEMORY,
    LF_RULE_COOPERATIVE_SUPPORT,
    LF_RULE_COOPERATIVE_GRID,
    LF_RULE_CLUSTER_SUPPORT,
    LF_RULE_CLUSTER_MISSING,
    LF_RULE_REQUIRED_CLUSTER,
    LF_RULE_CLUSTER_BOUNDS,
    LF_RULE_CLUSTER_SIZE,
    LF_RULE_CLUSTER_GRID,
    LF_RULE_COUNT
} lf_rule;

typedef struct lf_breach {
    lf_rule rule;
    int64_t value, limit;
    char axis; /* 'x', 'y' or 'z' for a rule about one dimension */
} lf_breach;

/* A rule about dimensions can be broken once for each. */
typedef struct lf_breaches {
    size_t count;
    lf_breach items[LF_RULE_COUNT + 4];
} lf_breaches;

/* What is unknown breaks no rule. `fit` is that of `kernel`. */
void lf_find_breaches(const lf_fit *fit, const lf_kernel *kernel, const lf_launch *launch, lf_breaches *breaches);
bool lf_launch_runs(const lf_fit *fit, const lf_kernel *kernel, const lf_launch *launch);

/* The largest block that runs, given the registers, the launch bounds and shared memory that grows with the block. */
int64_t lf_max_block(const lf_fit *fit, const lf_kernel *kernel, const lf_launch *launch);
/* The most dynamic shared memory of one block, with the opt-in where there is one. */
int64_t lf_max_dynamic_smem(const lf_device *device, const lf_kernel *kernel);
/* The largest cooperative grid of such blocks; LF_UNKNOWN without an SM count. */
int64_t lf_max_cooperative_blocks(const lf_fit *fit, int64_t threads, int64_t dynamic_smem);
/* The device's SMs, or for a bare architecture the most that any GPU of it has; or LF_UNKNOWN. */
int64_t lf_most_sms(const lf_fit *fit);

#endif
