/* Any arithmetic instruction, a lane at a time. */
#include <fenv.h>

#include "analysis/interpreter/arithmetic.h"
#include "analysis/interpreter/warp.h"

static bool is_windowed(lf_ptx_space space)
{
    return space == LF_SPACE_SHARED || space == LF_SPACE_LOCAL || space == LF_SPACE_PARAMETER;
}

static uint64_t convert_address(const lf_ptx_instruction *instruction, uint64_t address)
{
    const uint64_t tag = instruction->suffixes & LF_PTX_TO_SPACE ? 0 : LF_WINDOW_TAG + (uint64_t)instruction->space;
    return is_windowed(instruction->space) ? tag << 32 | (uint32_t)address : address;
}

static bool is_in_space(lf_ptx_space space, uint64_t address)
{
    return is_windowed(space) ? address >> 32 == LF_WINDOW_TAG + (uint64_t)space
                              : space == LF_SPACE_GLOBAL && address >> 32 < LF_WINDOW_TAG;
}

static bool joined(lf_ptx_op combine, bool a, bool b)
{
    return combine == LF_OP_AND ? a && b : combine == LF_OP_OR ? a || b : combine == LF_OP_XOR ? a != b : a;
}

/* Bit 0 is the outcome, and bit 1 that of the opposite comparison. */
static uint64_t compare(const lf_ptx_instruction *instruction, const uint64_t inputs[LF_MAX_INPUTS])
{
    const bool holds = instruction->comparison & lf_order(instruction, inputs[0], inputs[1]),
               other = (uint32_t)inputs[2];
    return (uint64_t)joined(instruction->combine, holds, other) | (uint64_t)joined(instruction->combine, !holds, other)
                                                                      << 1;
}

static uint64_t compute_halves(const lf_ptx_instruction *instruction, const uint64_t inputs[LF_MAX_INPUTS],
                               uint32_t *carry)
{
    const lf_ptx_op op = instruction->op;
    const bool compares = op == LF_OP_SETP || op == LF_OP_SET, split = instruction->source_type.paired;
    lf_ptx_instruction half = *instruction;
    half.type = (lf_ptx_type){half.type.kind, false, half.type.bits / 2};
    half.source_type = (lf_ptx_type){half.source_type.kind, false, half.source_type.bits / (split ? 2 : 1)};
    const int32_t width = op == LF_OP_SETP ? 1 : half.type.bits, shift = half.source_type.bits & 63;
    /* A conversion packs two inputs, the first into the upper half. */
    const uint64_t lower[LF_MAX_INPUTS] = {inputs[split ? 0 : 1], inputs[1], inputs[2]};
    const uint64_t upper[LF_MAX_INPUTS] = {inputs[0] >> (split ? shift : 0), inputs[1] >> shift,
                                           inputs[2] >> (compares ? 0 : shift)};
    return lf_low_bits(lf_compute(&half, lower, carry), width) | lf_compute(&half, upper, carry) << width;
}

uint64_t lf_compute(const lf_ptx_instruction *instruction, const uint64_t inputs[LF_MAX_INPUTS], uint32_t *carry)
{
    const lf_ptx_type type = instruction->type;
    if (type.paired || instruction->source_type.paired)
        return compute_halves(instruction, inputs, carry);
    switch (instruction->op) {
    case LF_OP_MOV:
        return inputs[0];
    case LF_OP_CVT:
        return lf_convert(instruction, inputs[0]);
    case LF_OP_CVTA:
        return convert_address(instruction, inputs[0]);
    case LF_OP_ISSPACE:
        return is_in_space(instruction->space, inputs[0]);
    case LF_OP_SETP:
        return compare(instruction, inputs);
    case LF_OP_SET:
        return !(compare(instruction, inputs) & 1) ? 0 : lf_ptx_is_real(type) ? lf_encode_real(1, type) : UINT64_MAX;
    case LF_OP_SELP:
        return inputs[(uint32_t)inputs[2] ? 0 : 1];
    case LF_OP_SLCT:
        return inputs[lf_order(instruction, inputs[2], 0) & (LF_GREATER | LF_EQUAL) ? 0 : 1];
    default:
        return lf_ptx_is_real(type) ? lf_compute_real(instruction, inputs)
                                    : lf_compute_integer(instruction, inputs, carry);
    }
}

uint64_t lf_combine(const lf_ptx_instruction *instruction, uint64_t old, uint64_t operand, uint64_t second)
{
    const lf_ptx_type type = instruction->type;
    const uint64_t a = lf_low_bits(old, type.bits), b = lf_low_bits(operand, type.bits);
    if (instruction->combine == LF_OP_ADD && !lf_ptx_is_real(type))
        return a + b;
    switch (instruction->combine) {
    case LF_OP_EXCH:
        return b;
    case LF_OP_CAS:
        return a == b ? second : a;
    case LF_OP_INC:
        return a >= b ? 0 : a + 1;
    case LF_OP_DEC:
        return a == 0 || a > b ? b : a - 1;
    default:
        break;
    }
    uint32_t carry = 0;
    const lf_ptx_instruction plain = {
        .op = instruction->combine, .type = type, .source_type = type, .suffixes = instruction->suffixes};
    return lf_compute(&plain, (const uint64_t[LF_MAX_INPUTS]){a, b}, &carry);
}

/* mov.b64 whole, {low, high} and the reverse, with two or four parts. */
static void move_parts(lf_warp *warp, const lf_warp_step *step, uint32_t lanes)
{
    const lf_ptx_instruction *instruction = step->instruction;
    const int32_t inputs = instruction->input_count, results = instruction->result_count;
    const int32_t width = instruction->type.bits / (int32_t)lf_max(inputs, results);
    FOR_EACH_LANE(lane, lanes) {
        uint64_t whole = 0;
        for (int32_t i = 0; i < inputs; i++)
            whole |= lf_low_bits(lf_lane(lf_input(warp, step->inputs[i]), lane), inputs > 1 ? width : 64) << i * width;
        for (int32_t i = 0; i < results; i++)
            lf_set_lane(&warp->registers[step->results[i]], lane, whole >> i * width);
    }
}

static void compute_lanes(lf_warp *warp, const lf_warp_step *step, uint32_t lanes)
{
    const lf_ptx_instruction *instruction = step->instruction;
    uint32_t *carries = warp->registers[warp->worker->executable->specials[LF_SPECIAL_CARRY]].low;
    const int32_t count = (int32_t)lf_min(instruction->input_count, LF_MAX_INPUTS);
    FOR_EACH_LANE(lane, lanes) {
        uint64_t inputs[LF_MAX_INPUTS] = {0};
        for (int32_t i = 0; i < count; i++) {
            const uint64_t bits = lf_lane(lf_input(warp, step->inputs[i]), lane);
            inputs[i] = instruction->inputs[i].negated ? !(uint32_t)bits : bits;
        }
        const uint64_t result = lf_compute(instruction, inputs, &carries[lane]);
        lf_set_lane(&warp->registers[step->results[0]], lane, step->op == LF_OP_SETP ? result & 1 : result);
        if (step->op == LF_OP_SETP)
            lf_set_lane(&warp->registers[step->results[1]], lane, result >> 1 & 1);
    }
}

/* In steps of about 5 ns. */
static int64_t cost_of_lane(const lf_ptx_instruction *instruction)
{
    const lf_ptx_op op = instruction->op;
    const lf_ptx_type type = instruction->type, source = instruction->source_type;
    if (op == LF_OP_MOV)
        return instruction->input_count + instruction->result_count;
    const bool real = lf_ptx_is_real(type) || lf_ptx_is_real(source);
    const bool lengthy = (op >= LF_OP_EX2 && op <= LF_OP_TANH) || op == LF_OP_FNS || op == LF_OP_LOP3;
    return ((real ? 8 : 5) + (lengthy ? 5 : 0)) * (int64_t)(type.paired || source.paired ? 3 : 1);
}

void lf_run_scalars(lf_warp *warp, const lf_warp_step *step, uint32_t lanes)
{
    static const int modes[] = {
        [LF_ROUND_TO_ZERO] = FE_TOWARDZERO, [LF_ROUND_DOWN] = FE_DOWNWARD, [LF_ROUND_UP] = FE_UPWARD};
    const lf_ptx_instruction *instruction = step->instruction;
    const int32_t operands = instruction->input_count + instruction->result_count;
    warp->worker->fuel -= __builtin_popcount(lanes) * cost_of_lane(instruction);
    if (step->op == LF_OP_MOV && operands > 2) {
        move_parts(warp, step, lanes);
    } else if (instruction->rounding == LF_ROUND_NEAREST || instruction->suffixes & LF_PTX_TO_INTEGER) {
        compute_lanes(warp, step, lanes);
    } else {
        const int usual = fegetround();
        fesetround(modes[instruction->rounding]);
        compute_lanes(warp, step, lanes);
        fesetround(usual);
    }
}
