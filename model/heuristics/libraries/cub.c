/* CUB's device-wide algorithms (cub/device/dispatch/), on which Thrust's are built. */
#include "model/heuristics/best_block.h"
#include "model/heuristics/libraries/cub/algorithms.h"

enum {
    INIT_BLOCK = 128,
    LARGEST_SELECTED = 128, /* in bytes. Far above, CUB falls back on a tile that is not modelled. */
    SORT_PORTION = (1 << 28) - 1
};

static const lf_cub_tile SMALL_SORT = {256, 19};

lf_status lf_cub_reduce(lf_rule_run *run)
{
    int64_t length, resident;
    lf_cub_tile tile;
    LF_TRY(lf_rule_positive_length(run, &length));
    LF_TRY(lf_cub_tune(run, LF_CUB_REDUCE, &tile));
    run->sketch.job = LF_JOB_REDUCE;
    lf_rule_cover(run, length, tile.threads, tile.items);
    if (run->launch.grid.x == 1)
        return LF_OK;
    LF_TRY(lf_rule_resident_blocks(run, tile.threads, &resident));
    lf_rule_cap_grid(run, 5 * resident, "five waves");
    lf_rule_step(run, "second_grid", 1, "DeviceReduceSingleTileKernel then combines the partial results");
    return LF_OK;
}

static void name_init_kernel(lf_rule_run *run, const char *kernel)
{
    lf_rule_step(run, "first_grid", lf_ceil_div(run->launch.grid.x, INIT_BLOCK),
                 "%s first clears the state of each tile", kernel);
}

static lf_status decide_scan(lf_rule_run *run)
{
    const bool block_given = lf_rule_text(run, &lf_given_block), items_given = lf_rule_text(run, &lf_per_thread);
    int64_t length;
    lf_cub_tile tile = {0, 0};
    LF_TRY(lf_rule_vendor(run, LF_VENDOR_NVIDIA));
    LF_TRY(lf_rule_positive_length(run, &length));
    LF_TRY(block_given && items_given ? lf_rule_element_bytes(run) : lf_cub_tune(run, LF_CUB_SCAN, &tile));
    LF_TRY(lf_rule_optional_count(run, &lf_given_block, 1, LF_MAX_FACTOR, &tile.threads));
    LF_TRY(lf_rule_optional_count(run, &lf_per_thread, 1, LF_MAX_FACTOR, &tile.items));
    if (items_given)
        lf_rule_step(run, "items_per_thread", tile.items, "as given");
    if (block_given)
        lf_rule_step(run, "block", tile.threads, "as given");
    lf_rule_cover(run, length, tile.threads, tile.items);
    name_init_kernel(run, "DeviceScanInitKernel");
    return LF_OK;
}

/* The first launch of a kernel that takes at most `portion` elements at a time. */
static void cover_portion(lf_rule_run *run, int64_t length, int64_t portion, lf_cub_tile tile)
{
    if (length > portion)
        lf_rule_step(run, "portions", lf_ceil_div(length, portion), "a launch takes at most " LF_N " elements",
                     portion);
    lf_rule_cover(run, lf_min(length, portion), tile.threads, tile.items);
}

static lf_status decide_select(lf_rule_run *run)
{
    int64_t length, bytes;
    lf_cub_tile tile;
    LF_TRY(lf_rule_positive_length(run, &length));
    LF_TRY(lf_rule_count(run, &lf_element_bytes, 1, LARGEST_SELECTED, &bytes));
    LF_TRY(lf_cub_tune(run, LF_CUB_SELECT, &tile));
    cover_portion(run, length, INT32_MAX, tile);
    name_init_kernel(run, "DeviceCompactInitKernel");
    return LF_OK;
}

static lf_status decide_sort(lf_rule_run *run)
{
    int64_t length, value_bytes;
    lf_cub_tile tile;
    LF_TRY(lf_rule_positive_length(run, &length));
    LF_TRY(lf_cub_tune(run, LF_CUB_SORT, &tile));
    LF_TRY(lf_rule_count(run, &lf_cub_value_bytes, 0, LF_CUB_MAX_VALUE_BYTES, &value_bytes));
    const int64_t key_bytes = run->sketch.element_bytes;
    if (key_bytes != 4 && key_bytes != 8)
        return lf_fail(run->error, LF_ERROR_ARGUMENT,
                       "{setting:element-bytes} is " LF_N ", and cub-sort is known for keys of 4 and 8 bytes",
                       key_bytes);
    const lf_cub_tile small = lf_cub_scale_by_registers(SMALL_SORT, lf_max(key_bytes, value_bytes));
    if (length <= small.threads * small.items) {
        lf_rule_step(run, "single_tile", small.threads * small.items,
                     "up to this length, DeviceRadixSortSingleTileKernel does all with a tile of its own");
        lf_rule_cover(run, length, small.threads, small.items);
        return LF_OK;
    }
    cover_portion(run, length, lf_round_down(SORT_PORTION, tile.threads * tile.items), tile);
    lf_rule_step(run, "passes", key_bytes,
                 "of DeviceRadixSortOnesweepKernel, one for each byte of a key, after a histogram and its sum");
    return LF_OK;
}

const lf_library_rule lf_cub_rules[] = {
    {
        {"cub-reduce", "CUB", "DeviceReduce, and thrust::reduce from CUDA 10", LF_CCCL, LF_CCCL_EVIDENCE,
         LF_INPUTS(LF_CUB_FOLD_INPUTS), "elements"},
        .decide = lf_cub_reduce,
        .kernels = "*DeviceReduceKernel *DeviceReduceSingleTileKernel",
    },
    {
        {"cub-scan", "CUB", "DeviceScan, and Thrust's scans", LF_CCCL,
         "source, dry runs of the library, and real traces",
         LF_INPUTS(LF_CUB_FOLD_INPUTS, &lf_given_block, &lf_per_thread), "elements"},
        .decide = decide_scan,
        .replay = lf_replay_operators,
        .try_operands = lf_cub_try_scan,
        .kernels = "*DeviceScanKernel",
    },
    {
        {"cub-select", "CUB", "DeviceSelect::If, and thrust::copy_if", LF_CCCL, LF_CCCL_EVIDENCE,
         LF_INPUTS(&lf_element_bytes, &lf_cub_element_type, &lf_cub_built_for), "elements"},
        .decide = decide_select,
        .kernels = "*DeviceSelectSweepKernel<select::policy_hub",
    },
    {
        {"cub-sort", "CUB", "DeviceRadixSort, and thrust::sort of numbers", LF_CCCL, LF_CCCL_EVIDENCE,
         LF_INPUTS(&lf_element_bytes, &lf_cub_element_type, &lf_cub_value_bytes, &lf_cub_count_bytes,
                   &lf_cub_built_for),
         "keys"},
        .decide = decide_sort,
        .kernels =
            "*DeviceRadixSortOnesweepKernel<radix::policy_hub *DeviceRadixSortSingleTileKernel<radix::policy_hub",
    },
    {
        {"cub-transform", "CUB", "DeviceTransform, and thrust::transform", LF_CCCL, LF_CCCL_EVIDENCE,
         LF_INPUTS(&lf_element_bytes, &lf_cub_input_arrays, &lf_cub_copyable, &lf_cub_built_for), "elements"},
        .decide = lf_cub_transform,
        .kernels = "*detail::transform::transform_kernel",
    },
    {.decide = NULL},
};
