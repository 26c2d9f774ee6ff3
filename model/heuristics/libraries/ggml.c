/* ggml, which llama.cpp runs on: mmvq.cu, norm.cu, quantize.cu and rope.cu. */
#include <string.h>

#include "model/heuristics/reading.h"
#include "support/text.h"

#define VERSIONS "0.21.0"
#define TRACED "source and a real profile"

static const lf_heuristic_input COLUMNS = {"columns", "N", "vectors multiplied at once, up to 8", "1"};
static const lf_heuristic_input TYPE = {"weight-type", "TYPE", "the matrix's type, as ggml names it", "q4_0"};
static const lf_heuristic_input VARIANT = {"variant", "plain|small-k|halve-iters",
                                           "as the fourth and fifth arguments in the kernel's name say", "plain"};
static const lf_heuristic_input MMQ = {"mmq", NULL, "the form that feeds a matrix product", NULL};

enum {
    PLAIN,
    SMALL_K,
    HALVE_ITERS
};

/* The warps for one column, on the GPUs where they depend on the type. */
typedef struct weight_type {
    const char *name;
    int64_t number; /* in enum ggml_type */
    int64_t rdna3, rdna4, turing, gb10_halved;
} weight_type;

static const weight_type TYPES[] = {
    {"q4_0", 2, 8, 8, 4, 8},           {"q4_1", 3, 8, 8, 4, 8},  {"q5_0", 6, 8, 8, 4, 8},    {"q5_1", 7, 8, 8, 4, 8},
    {"q8_0", 8, 8, 8, 4, 8},           {"q2_k", 10, 1, 8, 2, 4}, {"q3_k", 11, 1, 1, 2, 4},   {"q4_k", 12, 1, 8, 2, 8},
    {"q5_k", 13, 1, 8, 2, 8},          {"q6_k", 14, 2, 8, 2, 8}, {"iq4_nl", 20, 8, 8, 4, 8}, {"iq4_xs", 23, 1, 8, 4, 4},
    {"other", LF_UNKNOWN, 1, 1, 4, 4},
};

static lf_status read_type(const lf_rule_run *run, const weight_type **type)
{
    lf_list names = {0};
    for (size_t i = 0; i < LF_COUNT(TYPES); i++)
        lf_list_push(run->arena, &names, TYPES[i].name);
    lf_heuristic_input choice = TYPE;
    choice.kind = lf_list_join(run->arena, &names, "|", "|");
    int index;
    LF_TRY(lf_rule_choice(run, &choice, &index));
    *type = &TYPES[index];
    return LF_OK;
}

/* RDNA 1 has no table of its own, and takes NVIDIA's. */
static bool on_rdna(const lf_rule_run *run)
{
    return run->device && lf_after_prefix(run->device->arch, "gfx1") && !lf_after_prefix(run->device->arch, "gfx101");
}

static int64_t warps_for(const lf_rule_run *run, const weight_type *type, int64_t columns, int variant)
{
    const int64_t usual = columns <= 4 ? 4 : 2, capability = run->device ? lf_capability(run->device) : LF_UNKNOWN;
    if (on_rdna(run))
        return columns > 1                                    ? 1
               : lf_after_prefix(run->device->arch, "gfx12")  ? type->rdna4
               : lf_after_prefix(run->device->arch, "gfx110") ? type->rdna3
                                                              : 1;
    if (lf_rule_warp_size(run) == 64)
        return usual / 2;
    if (columns == 1 && capability == 75)
        return type->turing;
    return columns == 1 && capability == 121 && variant == HALVE_ITERS ? type->gb10_halved : usual;
}

static lf_status decide_product(lf_rule_run *run)
{
    int64_t rows, columns;
    int variant;
    const weight_type *type;
    LF_TRY(lf_rule_positive_length(run, &rows));
    LF_TRY(lf_rule_count(run, &COLUMNS, 1, 8, &columns));
    LF_TRY(lf_rule_choice(run, &VARIANT, &variant));
    LF_TRY(read_type(run, &type));
    const int64_t warps = warps_for(run, type, columns, variant);
    const int64_t per_block = on_rdna(run) ? 1 : columns > 1 ? 2 : variant == SMALL_K ? warps : 1;
    const int64_t grid = lf_ceil_div(rows, per_block), warp = lf_rule_warp_size(run);
    lf_rule_step(run, "nwarps", warps, "from a table by GPU, type and columns, which is compiled in");
    lf_rule_step(run, "grid", grid, LF_N " / " LF_N " for each block, rounded up", rows, per_block);
    lf_rule_loop(run, grid * warp * warps, grid, warp);
    run->launch.block.y = warps;
    run->work.grid_stride = false;
    run->sketch.job = LF_JOB_REDUCE;
    return LF_OK;
}

static bool is_set(lf_reading *t, int index)
{
    const char *flag = lf_template_argument(t->scratch, t->kernel.name->arguments, index);
    return lf_same_text(flag, "true") || lf_template_number(t->kernel.name->arguments, index) == 1;
}

static void try_product(lf_reading *t)
{
    const int64_t number = lf_template_number(t->kernel.name->arguments, 0);
    const int64_t columns = lf_template_number(t->kernel.name->arguments, 1);
    const weight_type *type = TYPES;
    while (lf_known(type->number) && type->number != number)
        type++;
    /* The tables go by the GPU. */
    if (!t->kernel.device || !lf_known(number) || columns < 1)
        return;
    t->batched = true;
    for (int64_t per_block = 1; per_block <= 8; per_block *= 2) {
        lf_reading_set(t, &TYPE, type->name);
        lf_reading_set_count(t, &COLUMNS, columns);
        lf_reading_set(t, &VARIANT, is_set(t, 3) ? "small-k" : is_set(t, 4) ? "halve-iters" : "plain");
        lf_reading_try(t, t->grid.x * per_block);
    }
}

static lf_status read_rows(lf_rule_run *run, int64_t *row, int64_t *rows)
{
    int64_t length;
    LF_TRY(lf_rule_count(run, &lf_row_length, 1, LF_MAX_LENGTH, row));
    return lf_rule_rows(run, &length, row, rows);
}

static lf_status decide_norm(lf_rule_run *run)
{
    int64_t row, rows;
    LF_TRY(read_rows(run, &row, &rows));
    const int64_t block = row < 1024 ? 256 : 1024;
    lf_rule_step(run, "block", block, "256 below 1024 columns, and otherwise 1024");
    lf_rule_by_rows(run, rows, row, lf_shape_1d(block));
    run->launch.dynamic_smem = 128;
    return LF_OK;
}

/* The name has the block. */
static void try_norm(lf_reading *t)
{
    const int64_t named = lf_template_number(t->kernel.name->arguments, 0);
    t->batched = true;
    if (named > 0)
        lf_reading_try_rows(t, t->grid.x, named);
}

/* Grid x has the rows, and y the blocks along each. */
static void cover_rows(lf_rule_run *run, int64_t rows, int64_t row, lf_dim3 block, int64_t per_thread)
{
    const int64_t along = lf_ceil_div(row, lf_volume(block) * per_thread);
    lf_rule_step(run, "block", lf_volume(block), "fixed, with " LF_N " element%s for each thread", per_thread,
                 lf_plural(per_thread));
    lf_rule_step(run, "blocks_per_row", along, "rounded up");
    run->launch.grid = (lf_dim3){rows, along, 1};
    run->launch.block = block;
    run->work = (lf_workload){rows * row, LF_UNKNOWN, false};
    run->sketch.per_thread = per_thread;
}

static lf_status decide_quantize(lf_rule_run *run)
{
    int64_t length, row, rows;
    LF_TRY(lf_rule_rows(run, &length, &row, &rows));
    const bool mmq = lf_rule_text(run, &MMQ);
    cover_rows(run, rows, row, lf_shape_1d(mmq ? 128 : 256), mmq ? 4 : 1);
    if (!mmq)
        run->launch.grid = (lf_dim3){run->launch.grid.y, rows, 1};
    return LF_OK;
}

static void try_quantize(lf_reading *t)
{
    t->batched = true;
    if (strstr(t->kernel.name->qualified, "mmq")) {
        lf_reading_set(t, &MMQ, "");
        lf_reading_try_rows(t, t->grid.x, t->grid.y * t->block.x * 4);
    } else {
        lf_reading_try_rows(t, t->grid.y, t->grid.x * t->block.x);
    }
}

static lf_status decide_rope(lf_rule_run *run)
{
    int64_t row, rows;
    LF_TRY(read_rows(run, &row, &rows));
    cover_rows(run, rows, row, (lf_dim3){1, 256, 1}, 2);
    return LF_OK;
}

static void try_rope(lf_reading *t)
{
    lf_reading_try_rows(t, t->grid.x, t->grid.y * lf_volume(t->block) * 2);
}

const lf_library_rule lf_ggml_rules[] = {
    {
        {"ggml-mat-vec", "ggml", "a quantized matrix times a few vectors", VERSIONS, TRACED,
         LF_INPUTS(&COLUMNS, &TYPE, &VARIANT), "rows"},
        .decide = decide_product,
        .try_launch = try_product,
        .kernels = "mul_mat_vec_q<ggml_type",
    },
    {
        {"ggml-rms-norm", "ggml", "RMS norm", VERSIONS, TRACED, LF_INPUTS(&lf_row_length), "elements"},
        .decide = decide_norm,
        .try_launch = try_norm,
        .kernels = "rms_norm_f32",
    },
    {
        {"ggml-quantize", "ggml", "quantizing activations to q8_1", VERSIONS, TRACED, LF_INPUTS(&lf_row_length, &MMQ),
         "elements"},
        .decide = decide_quantize,
        .try_launch = try_quantize,
        .kernels = "quantize_q8_1 quantize_mmq_q8_1",
    },
    {
        {"ggml-rope", "ggml", "rotary position embedding", VERSIONS, TRACED, LF_INPUTS(&lf_row_length), "elements"},
        .decide = decide_rope,
        .try_launch = try_rope,
        .kernels = "rope_norm rope_neox rope_multi rope_vision",
    },
    {.decide = NULL},
};
