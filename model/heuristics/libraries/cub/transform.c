/* DeviceTransform (dispatch_transform.cuh), which gives each thread enough elements to keep the memory busy. */
#include "model/fit.h"
#include "model/heuristics/best_block.h"
#include "model/heuristics/libraries/cub/algorithms.h"

enum {
    MOST_ITEMS = 32,
    COPY_ALIGNMENT = 128
};

const lf_heuristic_input lf_cub_input_arrays = {"input-arrays", "N", "arrays that the operator reads", "1"};
const lf_heuristic_input lf_cub_copyable = {
    "copyable", NULL, "the operator may get copies: thrust::plus<T> and the like, or any in cub::DeviceTransform",
    NULL};

typedef struct transform {
    int64_t length, block, arrays;
    int64_t loaded;    /* bytes for each element */
    int64_t in_flight; /* the bytes that an SM is to be loading at once */
} transform;

/* With a barrier, and room to align each array. */
static int64_t smem_for(const transform *t, int64_t items)
{
    return COPY_ALIGNMENT * (1 + t->arrays) + t->block * items * t->loaded;
}

static lf_status prefetch(lf_rule_run *run, const transform *t)
{
    int64_t sm_count, resident;
    LF_TRY(lf_rule_sm_count(run, &sm_count));
    LF_TRY(lf_rule_resident_blocks(run, t->block, &resident));
    const int64_t wanted = lf_ceil_div(t->in_flight, resident / sm_count * t->block * t->loaded);
    const int64_t items = lf_max(lf_min(lf_min(wanted, MOST_ITEMS), t->length / (resident * t->block)), 1);
    lf_rule_step(run, "items_per_thread", items,
                 LF_N " would have each SM load " LF_N " KiB at once; at most %d, and fewer to fill one wave", wanted,
                 t->in_flight / 1024, MOST_ITEMS);
    lf_rule_cover(run, t->length, t->block, items);
    return LF_OK;
}

static void copy_in_bulk(lf_rule_run *run, const transform *t)
{
    const lf_fit fit = lf_fit_kernel(run->device, &run->kernel);
    int64_t items = 1;
    while (items + 1 < MOST_ITEMS && smem_for(t, items + 1) <= run->device->smem_per_block &&
           t->block * items < t->length &&
           lf_fit_blocks(&fit, t->block, smem_for(t, items)) * t->block * items * t->loaded < t->in_flight)
        items++;
    lf_rule_step(run, "items_per_thread", items,
                 "the fewest that have each SM load " LF_N " KiB at once, or that cover the length%s. A process keeps "
                 "the figure of its first call with these types",
                 t->in_flight / 1024, lf_known(run->kernel.regs) ? "" : ", if registers set no limit");
    run->launch.dynamic_smem = smem_for(t, items);
    lf_rule_step(run, "dynamic_smem", run->launch.dynamic_smem, "a tile of each input, and %d x " LF_N " bytes",
                 COPY_ALIGNMENT, 1 + t->arrays);
    lf_rule_cover(run, t->length, t->block, items);
}

lf_status lf_cub_transform(lf_rule_run *run)
{
    transform t;
    int64_t target;
    LF_TRY(lf_cub_target(run, &target));
    LF_TRY(lf_rule_positive_length(run, &t.length));
    LF_TRY(lf_rule_element_bytes(run));
    LF_TRY(lf_rule_count(run, &lf_cub_input_arrays, 1, 64, &t.arrays));
    t.block = target >= 100 ? 128 : 256;
    t.loaded = t.arrays * run->sketch.element_bytes;
    t.in_flight = (target >= 90 ? 48 : 12) * INT64_C(1024);
    lf_rule_step(run, "block", t.block, "256, and 128 from sm_100");
    if (target < 90 || !lf_rule_text(run, &lf_cub_copyable) || smem_for(&t, 1) > LF_CUB_MAX_TILE_BYTES)
        return prefetch(run, &t);
    copy_in_bulk(run, &t);
    return LF_OK;
}
