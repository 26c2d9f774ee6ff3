/* PyTorch's kernels for rows and lists of tensors: MultiTensorApply.cuh, layer_norm_kernel.cu, Shape.cu,
 * IndexKernelUtils.cu and IndexKernel.cu. */
#include <string.h>

#include "model/heuristics/libraries/pytorch/operators.h"
#include "support/text.h"

#define UNDATED "sources of unknown release"
#define TRACED "source and real traces"

static const lf_heuristic_input TENSORS = {"tensors", "N", "tensors in the list, which share the length equally", "1"};
static const lf_heuristic_input LISTS = {"lists", "N", "lists that the operator reads or writes, from 1 to 5", "1"};
static const lf_heuristic_input CUDA_13 = {"cuda-13", NULL, "PyTorch 2.13 or later, built with CUDA 13", NULL};
static const lf_heuristic_input DROPS_WARPS = {"drops-warps", NULL, "the variant that gives a short row fewer warps",
                                               NULL};
static const lf_heuristic_input LOAD_BYTES = {
    "load-bytes", "N", "bytes that a thread copies at once on CUDA: 16 or 8 if aligned and contiguous, or else 0",
    "16"};

static lf_status read_tensors(lf_rule_run *run, int64_t *tensors, int64_t *each)
{
    int64_t length;
    LF_TRY(lf_rule_positive_length(run, &length));
    LF_TRY(lf_rule_count(run, &TENSORS, 1, length, tensors));
    *each = lf_ceil_div(length, *tensors);
    return LF_OK;
}

/* Lists of tensors */

enum {
    CHUNK = 65536,
    MOST_CHUNKS = 320,
    CUDA_13_FACTOR = 7
};

static lf_status decide_multi_tensor(lf_rule_run *run)
{
    static const int64_t most_tensors[] = {110, 64, 48, 36, 30};
    int64_t tensors, each, lists;
    LF_TRY(read_tensors(run, &tensors, &each));
    LF_TRY(lf_rule_count(run, &LISTS, 1, LF_COUNT(most_tensors), &lists));
    const int64_t factor = lf_rule_text(run, &CUDA_13) && !lf_rule_on_amd(run) ? CUDA_13_FACTOR : 1;
    const int64_t chunks = lf_ceil_div(each, CHUNK), taken = lf_min(tensors, factor * most_tensors[lists - 1]);
    const int64_t grid = lf_min(taken * chunks, factor * MOST_CHUNKS);
    lf_rule_step(run, "block", 512, "fixed, for a chunk of %d elements", CHUNK);
    lf_rule_step(run, "chunks", tensors * chunks, LF_N " for each tensor of " LF_N " elements", chunks, each);
    lf_rule_step(run, "grid", grid, "of the first launch, which ends at " LF_N " chunks or " LF_N " tensors",
                 factor * MOST_CHUNKS, factor * most_tensors[lists - 1]);
    lf_rule_loop(run, lf_min(taken * each, grid * CHUNK), grid, 512);
    run->work.grid_stride = false;
    run->sketch.per_thread = lf_ceil_div(lf_min(each, CHUNK), 512);
    return LF_OK;
}

/* A longer list takes several launches, and nothing says which one this is. */
static void try_multi_tensor(lf_reading *t)
{
    int64_t chunks = 0, elements = 0;
    for (int i = 0; i < t->operands.listed; i++) {
        chunks += lf_ceil_div(t->operands.lengths[i], CHUNK);
        elements += t->operands.lengths[i];
    }
    if (chunks <= MOST_CHUNKS && lf_after_prefix(t->operator_name, "aten::_foreach_"))
        lf_reading_try(t, chunks * CHUNK);
    t->work.items = elements;
}

static void try_multi_tensor_launch(lf_reading *t)
{
    lf_reading_set(t, &CUDA_13, "");
    lf_reading_try(t, t->grid.x * CHUNK);
}

static lf_status decide_cat(lf_rule_run *run)
{
    int64_t tensors, each, load_bytes, sm_count;
    LF_TRY(read_tensors(run, &tensors, &each));
    LF_TRY(lf_rule_element_bytes(run));
    LF_TRY(lf_rule_count(run, &LOAD_BYTES, 0, 16, &load_bytes));
    LF_TRY(lf_rule_sm_count(run, &sm_count));
    const bool rocm = lf_rule_on_amd(run);
    if (rocm && lf_same_text(run->device->arch, "gfx1250"))
        return lf_fail(run->error, LF_ERROR_ARGUMENT, "on gfx1250, cat has kernels that are not modelled");
    if (rocm || load_bytes > 0) {
        const int64_t block = rocm ? 256 : 128;
        lf_rule_step(run, "block", block, "256 on ROCm, and 128 for aligned and contiguous tensors on CUDA");
        lf_rule_cover(run, each, block, rocm ? 8 : lf_max(load_bytes / run->sketch.element_bytes, 1));
        lf_rule_cap_grid(run, 32 * sm_count, "32 blocks for each SM");
    } else {
        lf_rule_step(run, "block", 512, "for strided or misaligned tensors");
        lf_rule_step(run, "grid", 2 * sm_count, "2 blocks for each SM, whatever the length");
        lf_rule_loop(run, each, 2 * sm_count, 512);
    }
    run->launch.grid.y = lf_min(tensors, 128);
    run->work.items = each * run->launch.grid.y;
    lf_rule_step(run, "grid_y", run->launch.grid.y, "the tensors, up to 128 in a launch; 64 if any is strided");
    return LF_OK;
}

/* Releases have launched the kernels that do not vectorize in either way. */
static void try_cat_of(lf_reading *t, int64_t tensors, int64_t longest)
{
    const lf_kernel_name *name = t->kernel.name;
    const char *type = lf_template_argument(t->scratch, name->arguments, 0);
    const int64_t bytes = type ? lf_bytes_of_type(type) : LF_UNKNOWN;
    const int64_t load_bytes = strstr(name->qualified, "alignedK") ? lf_template_number(name->arguments, 5) : 16;
    const bool vectorizes = lf_kernel_name_matches(name, "*_aligned* *_vectorized");
    if (bytes < 1 || bytes > 16 || load_bytes < 1 || load_bytes > 16)
        return;
    if (!lf_known(longest))
        longest = t->grid.x * t->block.x * (t->on_amd ? 8 : lf_max(load_bytes / bytes, 1));
    for (int by_vectors = vectorizes; by_vectors < 2; by_vectors++) {
        lf_reading_set_count(t, &TENSORS, tensors);
        lf_reading_set_count(t, &lf_element_bytes, bytes);
        lf_reading_set(t, &LOAD_BYTES, by_vectors ? lf_arena_printf(t->scratch, LF_N, load_bytes) : "0");
        lf_reading_try(t, lf_saturating_multiply(tensors, longest));
    }
}

static void try_cat(lf_reading *t)
{
    int64_t longest = 0, elements = 0;
    for (int i = 0; i < t->operands.listed; i++) {
        longest = lf_max(longest, t->operands.lengths[i]);
        elements += t->operands.lengths[i];
    }
    if (strcmp(t->operator_name, "aten::cat") == 0)
        try_cat_of(t, t->operands.listed, longest);
    t->work.items = elements;
}

static void try_cat_launch(lf_reading *t)
{
    try_cat_of(t, t->grid.y, LF_UNKNOWN);
}

/* Rows */

static lf_status decide_layer_norm(lf_rule_run *run)
{
    int64_t length, row, rows;
    LF_TRY(lf_rule_count(run, &lf_row_length, 1, LF_MAX_LENGTH, &row));
    LF_TRY(lf_rule_rows(run, &length, &row, &rows));
    if (row % 4 != 0)
        return lf_fail(run->error, LF_ERROR_ARGUMENT,
                       "{setting:row-length} is no multiple of 4, and the kernels for such rows are not modelled");
    const int64_t warp = lf_rule_warp_size(run);
    int64_t warps = (lf_rule_on_amd(run) ? 256 : 128) / warp;
    while (lf_rule_text(run, &DROPS_WARPS) && warps > 1 && warps / 2 * warp >= row / 4)
        warps /= 2;
    lf_rule_step(run, "warps", warps, "%s",
                 lf_rule_text(run, &DROPS_WARPS) ? "halved while half of them cover the row's vectors of 4"
                                                 : "128 threads, or 256 on ROCm");
    lf_rule_by_rows(run, rows, row, (lf_dim3){warp, warps, 1});
    run->launch.dynamic_smem = warps > 1 ? warps * 3 / 2 * 4 : 0;
    lf_rule_step(run, "dynamic_smem", run->launch.dynamic_smem, "1.5 floats for each warp, if there are several");
    return LF_OK;
}

static void try_layer_norm_rows(lf_reading *t, int64_t rows, int64_t row)
{
    lf_reading_try_rows(t, rows, row);
    lf_reading_set(t, &DROPS_WARPS, "");
    lf_reading_try_rows(t, rows, row);
}

/* The row is some number of the last axes. */
static void try_layer_norm(lf_reading *t)
{
    const lf_tensor *input = &t->operands.tensors[0];
    int64_t row = 1;
    for (int axis = input->rank - 1; axis >= 0 && input->elements > 0; axis--)
        if ((row *= input->extents[axis]) % 4 == 0)
            try_layer_norm_rows(t, input->elements / row, row);
}

static void try_layer_norm_launch(lf_reading *t)
{
    try_layer_norm_rows(t, t->grid.x, 4 * lf_volume(t->block));
}

static lf_status decide_gather(lf_rule_run *run)
{
    int64_t length, row, rows;
    LF_TRY(lf_rule_count(run, &lf_row_length, 1, LF_MAX_LENGTH, &row));
    LF_TRY(lf_rule_rows(run, &length, &row, &rows));
    LF_TRY(lf_rule_element_bytes(run));
    const int64_t vectors = lf_ceil_div(row * run->sketch.element_bytes, 16);
    const int64_t block = lf_min(lf_round_up(vectors, lf_rule_warp_size(run)), 256);
    lf_rule_step(run, "block", block, "the row's " LF_N " loads of 16 bytes in whole warps, up to 256", vectors);
    lf_rule_by_rows(run, rows, row, lf_shape_1d(block));
    run->launch.grid.y = lf_min(lf_ceil_div(vectors, 256), 65535);
    lf_rule_step(run, "grid_y", run->launch.grid.y, "the blocks that cover a row");
    run->work = (lf_workload){length, LF_UNKNOWN, false};
    run->sketch.per_thread = lf_max(16 / run->sketch.element_bytes, 1);
    return LF_OK;
}

/* A trace leaves out the indices of aten::index, so their count is the grid's. The row is an operand's last axes. */
static void try_gather(lf_reading *t)
{
    const lf_operands *operands = &t->operands;
    const int64_t bytes = operands->tensors[0].element_bytes;
    for (int i = -1; i < operands->count && lf_known(bytes); i++) {
        const lf_tensor *tensor = i < 0 ? &operands->in_memory_order : &operands->tensors[i];
        int64_t row = 1;
        for (int axis = tensor->rank - 1; axis >= 0 && tensor->elements > 0; axis--) {
            if ((row *= tensor->extents[axis]) > LF_MAX_LENGTH / t->grid.x)
                break;
            lf_reading_set_count(t, &lf_element_bytes, bytes);
            lf_reading_try_rows(t, t->grid.x, row);
        }
    }
}

static void try_gather_launch(lf_reading *t)
{
    lf_reading_set_count(t, &lf_element_bytes, 16);
    lf_reading_try_rows(t, t->grid.x, t->grid.y * t->block.x);
}

static lf_status decide_index(lf_rule_run *run)
{
    int64_t length;
    LF_TRY(lf_rule_positive_length(run, &length));
    lf_rule_step(run, "block", 128, "fixed, with 4 elements for each thread");
    lf_rule_cover(run, length, 128, 4);
    return LF_OK;
}

static void try_index_launch(lf_reading *t)
{
    lf_reading_try(t, t->grid.x * t->block.x * 4);
}

const lf_library_rule lf_pytorch_tensors_rules[] = {
    {
        {"pytorch-multi-tensor", "PyTorch", "foreach operators and fused optimizers", "2.16", TRACED,
         LF_INPUTS(&TENSORS, &LISTS, &CUDA_13), "elements"},
        .decide = decide_multi_tensor,
        .replay = lf_replay_operators,
        .try_operands = try_multi_tensor,
        .takes_list = true,
        .try_launch = try_multi_tensor_launch,
        .kernels = "at::*multi_tensor_apply_kernel native::multi_tensor_apply_kernel",
        .block = {512, 1, 1},
    },
    {
        {"pytorch-cat", "PyTorch", "cat and stack", UNDATED, TRACED,
         LF_INPUTS(&TENSORS, &lf_element_bytes, &LOAD_BYTES), "elements"},
        .decide = decide_cat,
        .replay = lf_replay_operators,
        .try_operands = try_cat,
        .takes_list = true,
        .try_launch = try_cat_launch,
        .kernels = "*::CatArrayBatchedCopy* CatArrayBatchedCopy*",
    },
    {
        {"pytorch-layer-norm", "PyTorch", "layer norm and RMS norm, forwards", UNDATED, TRACED,
         LF_INPUTS(&lf_row_length, &DROPS_WARPS), "elements"},
        .decide = decide_layer_norm,
        .replay = lf_replay_operators,
        .try_operands = try_layer_norm,
        .try_launch = try_layer_norm_launch,
        .kernels = "*vectorized_layer_norm_kernel",
    },
    {
        {"pytorch-gather", "PyTorch", "gather, index and embedding of whole rows", UNDATED, TRACED,
         LF_INPUTS(&lf_row_length, &lf_element_bytes), "elements"},
        .decide = decide_gather,
        .replay = lf_replay_operators,
        .try_operands = try_gather,
        .try_launch = try_gather_launch,
        .kernels = "*vectorized_gather_kernel",
    },
    {
        {"pytorch-index", "PyTorch", "other indexing by tensors", UNDATED, TRACED, LF_NO_INPUTS, "elements"},
        .decide = decide_index,
        .try_launch = try_index_launch,
        .kernels = "*::index_elementwise_kernel index_elementwise_kernel",
        .block = {128, 1, 1},
    },
    {.decide = NULL},
};
