/* vLLM's RMS norms: layernorm_kernels.cu. */
#include <string.h>

#include "model/heuristics/libraries/pytorch/operators.h"

static const lf_heuristic_input FUSED = {"fused-add", NULL, "the kernel that adds the residual too", NULL};
static const lf_heuristic_input INVARIANT = {"batch-invariant", NULL, "the mode whose sums do not depend on the batch",
                                             NULL};

static lf_status decide(lf_rule_run *run)
{
    int64_t length, hidden, tokens;
    LF_TRY(lf_rule_count(run, &lf_row_length, 1, LF_MAX_LENGTH, &hidden));
    LF_TRY(lf_rule_rows(run, &length, &hidden, &tokens));
    LF_TRY(lf_rule_element_bytes(run));
    int64_t vector = lf_rule_text(run, &FUSED) ? 1 : lf_power_of_two_below(16 / run->sketch.element_bytes);
    while (hidden % vector != 0)
        vector /= 2;
    const int64_t cap = tokens < 256 || lf_rule_text(run, &INVARIANT) ? 1024 : 256;
    const int64_t block = lf_min(hidden / vector, cap);
    lf_rule_step(run, "max_block_size", cap, "1024 below 256 tokens or with {setting:batch-invariant}, and else 256");
    lf_rule_step(run, "block", block, LF_N " / " LF_N " for each thread, up to that", hidden, vector);
    lf_rule_by_rows(run, tokens, hidden, lf_shape_1d(block));
    return LF_OK;
}

/* The plain kernel's name has the width of its vectors, unless it is from before it had any. */
static int64_t vector_of(const lf_reading *t)
{
    const int64_t width = lf_template_number(t->kernel.name->arguments, 1);
    return strstr(t->kernel.name->qualified, "fused_add") || width < 1 || width > 16 ? 1 : width;
}

static void try_rows(lf_reading *t, int64_t tokens, int64_t hidden)
{
    for (int invariant = 0; invariant < 2; invariant++) {
        lf_reading_set_count(t, &lf_element_bytes, 16 / vector_of(t));
        if (invariant)
            lf_reading_set(t, &INVARIANT, "");
        lf_reading_try_rows(t, tokens, hidden);
    }
}

static void try_operands(lf_reading *t)
{
    const lf_tensor *input = &t->operands.tensors[0];
    if (input->rank > 0 && input->elements > 0 && strstr(t->operator_name, "rms_norm"))
        try_rows(t, input->elements / input->extents[input->rank - 1], input->extents[input->rank - 1]);
}

static void try_launch(lf_reading *t)
{
    try_rows(t, t->grid.x, t->block.x * vector_of(t));
}

const lf_library_rule lf_vllm_rules[] = {
    {
        {"vllm-rms-norm", "vLLM", "RMS norm, alone or with the residual", "commit 0f25e050", "source and a real trace",
         LF_INPUTS(&lf_row_length, &lf_element_bytes, &FUSED, &INVARIANT), "elements"},
        .decide = decide,
        .replay = lf_replay_operators,
        .try_operands = try_operands,
        .operators = "_C::",
        .try_launch = try_launch,
        .kernels = "vllm::rms_norm_kernel vllm::fused_add_rms_norm_kernel",
    },
    {.decide = NULL},
};
