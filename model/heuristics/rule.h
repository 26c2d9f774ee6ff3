/*
 * What a library's rule works with. Each file libraries/NAME.c defines `lf_NAME_rules`, an array of lf_library_rule
 * that ends in a zeroed entry. A library that outgrows its file has the folder libraries/NAME/ too.
 * Text that means an input has a mark for it, such as {setting:row-length}, which the layers above spell.
 */
#ifndef MODEL_HEURISTICS_RULE_H
#define MODEL_HEURISTICS_RULE_H

#include <inttypes.h>

#include "launchfit/heuristic.h"
#include "model/heuristics/signatures.h"
#include "model/workload.h"
#include "support/arena.h"
#include "support/error.h"

/* Lengths and counts stay below this, so that a rule can multiply one by a block size. */
#define LF_MAX_LENGTH (INT64_C(1) << 48)
/* Of threads in a block or elements for a thread. Above any GPU's, so that a launch that fails can be shown to. */
#define LF_MAX_FACTOR 4096

/* For the wording of steps. */
#define LF_N "%" PRId64
#define LF_INPUTS(...) ((const lf_heuristic_input *const[]){__VA_ARGS__, NULL})
#define LF_NO_INPUTS LF_INPUTS(NULL)

#define LF_SOURCE_ONLY "source only"

typedef enum lf_kernel_job {
    LF_JOB_MAP, /* reads two arrays and writes one */
    LF_JOB_REDUCE,
    LF_JOB_FILL
} lf_kernel_job;

/* Enough about the library's kernel to predict its time in other shapes. */
typedef struct lf_kernel_sketch {
    lf_kernel_job job;
    int64_t element_bytes;
    int64_t per_thread; /* the elements that a thread takes at once, which its code fixes */
} lf_kernel_sketch;

typedef struct lf_rule_run {
    lf_arena *arena;
    const lf_heuristic *heuristic;
    const lf_device *device; /* NULL when a profile that names no GPU is replayed */
    lf_kernel kernel;
    int64_t length; /* may be LF_UNKNOWN; see lf_rule_length */
    const lf_setting *settings;
    size_t setting_count;
    bool explain;
    lf_error *error;

    /* The rule fills these. */
    lf_launch launch;
    lf_workload work;
    lf_kernel_sketch sketch;
    const char *grid_variable; /* of the environment, if one sets the grid and can safely be raised */
    lf_list steps;
} lf_rule_run;

struct lf_kernel_replay;
struct lf_reading;

typedef struct lf_library_rule {
    lf_heuristic about; /* first, so that a pointer to it is one to the rule */
    lf_status (*decide)(lf_rule_run *run);

    /* For audits; all optional. */
    const char *kernels;     /* the names of its kernels, as patterns: see signatures.h */
    lf_dim3 block;           /* the block, if the rule knows no other */
    const char *smem_design; /* why its dynamic shared memory is nothing to fix */
    /* As in lf_rule_run, for a recorded launch. */
    const char *(*grid_variable)(const lf_kernel_name *name, const lf_launch *launch);
    /* Holds recorded launches against the rule: see replay.h. */
    void (*replay)(const struct lf_kernel_replay *replay);
    /* For lf_replay_operators: turns the inputs of a PyTorch operator into the rule's. */
    void (*try_operands)(struct lf_reading *t);
    const char *operators; /* how their names start, unless with "aten::" */
    bool takes_list;       /* their first input is a list of tensors */
    /* For the launches that no replay checks: turns the name, grid and block back into inputs. See reading.h. */
    void (*try_launch)(struct lf_reading *t);
} lf_library_rule;

/* The first rule whose patterns match, or NULL. */
const lf_library_rule *lf_rule_of_kernel(const lf_kernel_name *name);

/* Whether the rule has an input of that name. */
bool lf_heuristic_takes(const lf_heuristic *heuristic, const char *name);

/* Inputs that mean the same to every rule. */
extern const lf_heuristic_input lf_element_bytes, lf_row_length, lf_given_block, lf_per_thread;

/* Checks the request against the rule's inputs, and runs the rule. Only with `explain` are there steps. */
lf_status lf_rule_decide(lf_arena *arena, const lf_heuristic *heuristic, const lf_device *device,
                         const lf_heuristic_request *request, bool explain, lf_rule_run *run, lf_error *error);

/* These fail, and say what to give, when the value is missing. */
lf_status lf_rule_length(const lf_rule_run *run, int64_t *length);
/* For a library that launches nothing when there is no work. */
lf_status lf_rule_positive_length(const lf_rule_run *run, int64_t *length);
/* The length as whole rows of lf_row_length, which is one row if that is not given. */
lf_status lf_rule_rows(lf_rule_run *run, int64_t *length, int64_t *row_length, int64_t *rows);
lf_status lf_rule_sm_count(const lf_rule_run *run, int64_t *sm_count);
lf_status lf_rule_count(const lf_rule_run *run, const lf_heuristic_input *input, int64_t least, int64_t most,
                        int64_t *value);
/* Leaves `value` alone when the input is missing. */
lf_status lf_rule_optional_count(const lf_rule_run *run, const lf_heuristic_input *input, int64_t least, int64_t most,
                                 int64_t *value);
/* Reads lf_element_bytes into the sketch. */
lf_status lf_rule_element_bytes(lf_rule_run *run);
/* The index of the setting among the words of the input's `kind`. */
lf_status lf_rule_choice(const lf_rule_run *run, const lf_heuristic_input *input, int *choice);
/* "2.7" or "2.7.1+cu126" as LF_RELEASE(2, 7). It must lie within the releases that the rule is known for. */
#define LF_RELEASE(major, minor) (INT64_C(1000) * (major) + (minor))
lf_status lf_rule_release(const lf_rule_run *run, const lf_heuristic_input *input, int64_t first, int64_t last,
                          int64_t *release);
/* Fails on a device of the other vendor. */
lf_status lf_rule_vendor(const lf_rule_run *run, lf_vendor vendor);
bool lf_rule_on_amd(const lf_rule_run *run);
/* The device's usual one, or 32 without a device. */
int64_t lf_rule_warp_size(const lf_rule_run *run);
/* The blocks of this size that the whole device has thread slots for, whatever else the kernel needs. */
lf_status lf_rule_thread_slots(const lf_rule_run *run, int64_t block, int64_t *blocks);
/* The setting, or else the input's fallback. */
const char *lf_rule_text(const lf_rule_run *run, const lf_heuristic_input *input);

LF_PRINTF(4) void lf_rule_step(lf_rule_run *run, const char *name, int64_t value, const char *format, ...);

/* A 1-D launch of a kernel that loops over its items. */
void lf_rule_loop(lf_rule_run *run, int64_t items, int64_t grid, int64_t block);
/* A 1-D launch of as many blocks as cover the items, and the step that says so. */
void lf_rule_cover(lf_rule_run *run, int64_t items, int64_t block, int64_t per_thread);
/* A block for each row, which loops along it. */
void lf_rule_by_rows(lf_rule_run *run, int64_t rows, int64_t row_length, lf_dim3 block);
/* Lowers the grid to `cap`, with a step. The kernel is taken to loop over what is left. */
void lf_rule_cap_grid(lf_rule_run *run, int64_t cap, const char *why);

/* As 61 for compute capability 6.1; LF_UNKNOWN on AMD. */
int64_t lf_capability(const lf_device *device);

/* Both are 1 for less than 1. */
int64_t lf_power_of_two_below(int64_t value);
int64_t lf_power_of_two_above(int64_t value);

#endif
