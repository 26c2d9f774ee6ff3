/* Backwards through the code: what each value goes into. */
#include "analysis/flow/flow.h"

static bool add_uses(lf_flow *flow, int32_t value, uint32_t uses)
{
    const bool more = (uses & ~flow->uses[value]) != 0 && value != lf_no_value(flow);
    flow->uses[value] |= more ? uses : 0;
    return more;
}

static uint32_t uses_of_results(lf_flow *flow, int32_t index)
{
    uint32_t uses = 0;
    for (int32_t i = 0; i < lf_instruction(flow, index)->result_count; i++) {
        const int32_t value = flow->values[index][i];
        if (flow->merges[value])
            add_uses(flow, value, flow->uses[flow->merges[value]]);
        uses |= flow->uses[value];
    }
    return uses;
}

static bool moves_bits(const lf_ptx_instruction *instruction)
{
    const lf_ptx_op op = instruction->op;
    return op == LF_OP_MOV || op == LF_OP_SELP || op == LF_OP_SHUFFLE || op == LF_OP_AND || op == LF_OP_OR ||
           op == LF_OP_SHL || op == LF_OP_SHR || op == LF_OP_PRMT || op == LF_OP_BFE || op == LF_OP_BFI ||
           (op == LF_OP_CVT && !lf_ptx_is_real(instruction->type));
}

/* Of a sum, the base is the term that is not itself computed. */
static bool passes_base(const lf_ptx_instruction *instruction, int32_t input)
{
    const lf_ptx_op op = instruction->op;
    const bool copy = op == LF_OP_MOV || op == LF_OP_CVTA || op == LF_OP_SELP || op == LF_OP_ADD;
    return op == LF_OP_MAD ? input == 2 : copy && instruction->type.bits == 64;
}

static uint32_t uses_of_input(const lf_ptx_instruction *instruction, int32_t input, uint32_t uses)
{
    const lf_ptx_op op = instruction->op;
    const uint32_t as_real = lf_ptx_is_real(instruction->source_type) ? LF_USE_AS_REAL : 0;
    if (op == LF_OP_SETP || op == LF_OP_SET)
        return LF_USE_COMPARED | (uses & LF_USE_LOOP) | as_real;
    if (!passes_base(instruction, input))
        uses &= ~(uint32_t)LF_USE_BASE;
    if (!moves_bits(instruction) || (input > 0 && (op == LF_OP_SHL || op == LF_OP_SHR || op == LF_OP_SHUFFLE)))
        uses &= ~(uint32_t)LF_USE_AS_REAL;
    if (op == LF_OP_BARRIER || op == LF_OP_SHUFFLE)
        uses |= input > 0 || op == LF_OP_BARRIER ? LF_USE_COMPARED : 0;
    return uses | as_real;
}

/* What a thread or a block keeps for itself is followed through memory. */
static bool trace_access(lf_flow *flow, int32_t index, uint32_t result_uses)
{
    const lf_ptx_instruction *instruction = lf_instruction(flow, index);
    const lf_site *site = flow->sites[index];
    const bool kept = site->space == LF_SPACE_SHARED || site->space == LF_SPACE_LOCAL;
    const int32_t held =
        kept && site->address.variable ? lf_held_value(flow, site->address.variable - 1) : lf_no_value(flow);
    const uint32_t address = site->space == LF_SPACE_GLOBAL   ? LF_USE_ADDRESS | LF_USE_BASE
                             : site->space == LF_SPACE_SHARED ? LF_USE_ADDRESS
                                                              : LF_USE_COMPARED;
    bool changed = add_uses(flow, held, result_uses);
    for (int32_t i = 0; i < instruction->input_count; i++) {
        const uint32_t stored = held != lf_no_value(flow) ? flow->uses[held] : LF_USE_STORED;
        changed |=
            add_uses(flow, lf_input_value(flow, index, i), i == 0 || instruction->op == LF_OP_COPY ? address : stored);
    }
    return changed;
}

static bool trace(lf_flow *flow, int32_t index)
{
    const lf_ptx_instruction *instruction = lf_instruction(flow, index);
    const uint32_t uses = uses_of_results(flow, index);
    if (flow->sites[index])
        return trace_access(flow, index, uses);
    bool changed = false;
    for (int32_t i = 0; i < instruction->input_count; i++)
        changed |= add_uses(flow, lf_input_value(flow, index, i), uses_of_input(instruction, i, uses));
    return changed;
}

void lf_trace_uses(lf_flow *flow)
{
    bool changed = true;
    for (int pass = 0; changed && pass < LF_MOST_PASSES; pass++) {
        changed = false;
        for (int32_t b = flow->graph.block_count - 1; b >= 0; b--)
            for (int32_t i = flow->graph.blocks[b].end - 1; i >= flow->graph.blocks[b].first; i--)
                changed |= trace(flow, i);
    }
}
