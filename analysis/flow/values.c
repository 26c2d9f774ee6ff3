/* Telling apart the lives of a register that is assigned several times, as far as one basic block shows them. */
#include "analysis/flow/flow.h"

typedef struct life {
    int32_t assignments;
    int32_t block, value; /* its latest value, and the block in which it got that */
} life;

typedef struct numbering {
    lf_flow *flow;
    life *registers;
    int32_t *definitions, *merges;
} numbering;

static int32_t value_of(const numbering *n, const lf_ptx_operand *operand, int32_t block)
{
    if (operand->kind == LF_OPERAND_CONSTANT)
        return lf_no_value(n->flow);
    if (operand->kind == LF_OPERAND_VARIABLE)
        return lf_address_value(n->flow, operand->index);
    const life *reg = &n->registers[operand->index];
    return reg->value && reg->block == block ? reg->value : operand->index;
}

static int32_t assign(numbering *n, const lf_ptx_operand *to, int32_t index, int32_t block)
{
    if (to->kind != LF_OPERAND_REGISTER || to->index < LF_SPECIAL_COUNT)
        return n->flow->value_count++;
    life *reg = &n->registers[to->index];
    const int32_t former = value_of(n, to, block);
    if (lf_instruction(n->flow, index)->guarded && reg->assignments > 1) {
        n->definitions[former] = LF_PTX_NONE;
        return former;
    }
    if (reg->assignments > 1) {
        n->merges[former] = 0;
        *reg = (life){reg->assignments, block, n->flow->value_count++};
        n->merges[reg->value] = to->index;
    }
    const int32_t value = value_of(n, to, block);
    n->definitions[value] = index;
    return value;
}

static const int32_t *number_operands(lf_arena *arena, numbering *n, int32_t index)
{
    const lf_ptx_instruction *instruction = lf_instruction(n->flow, index);
    const int32_t results = instruction->result_count, count = results + instruction->input_count;
    const int32_t block = n->flow->block_of[index];
    int32_t *values = lf_arena_alloc(arena, (size_t)count + 1, sizeof *values);
    if (!values)
        return NULL;
    for (int32_t i = results; i < count; i++)
        values[i] = value_of(n, &instruction->results[i], block);
    values[count] = instruction->guarded ? value_of(n, &instruction->guard, block) : lf_no_value(n->flow);
    for (int32_t i = 0; i < results; i++)
        values[i] = assign(n, &instruction->results[i], index, block);
    return values;
}

void lf_number_values(lf_arena *arena, lf_flow *flow)
{
    const lf_ptx_program *program = &flow->program;
    numbering n = {.flow = flow, .registers = lf_arena_alloc(arena, (size_t)program->register_count, sizeof(life))};
    flow->value_count = lf_held_value(flow, program->variable_count);
    size_t most = (size_t)flow->value_count;
    for (int32_t i = 0; n.registers && i < program->instruction_count; i++) {
        for (const lf_ptx_operand *to = program->instructions[i]->results; to < program->instructions[i]->inputs;
             to++) {
            if (to->kind == LF_OPERAND_REGISTER)
                n.registers[to->index].assignments++;
            most++;
        }
    }
    const int32_t **values = lf_arena_alloc(arena, (size_t)program->instruction_count, sizeof *values);
    flow->values = values;
    flow->definitions = n.definitions = lf_arena_alloc(arena, most, sizeof *n.definitions);
    flow->merges = n.merges = lf_arena_alloc(arena, most, sizeof *n.merges);
    if (!n.registers || !values || !n.definitions || !n.merges)
        return;
    for (size_t i = 0; i < most; i++)
        n.definitions[i] = LF_PTX_NONE;
    for (int32_t i = 0; i < program->instruction_count; i++)
        values[i] = number_operands(arena, &n, i);
    flow->origins = lf_arena_alloc(arena, (size_t)flow->value_count, sizeof *flow->origins);
    flow->uses = lf_arena_alloc(arena, (size_t)flow->value_count, sizeof *flow->uses);
}
