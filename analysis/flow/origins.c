/* Forwards through the code: what each value is computed from. */
#include <string.h>

#include "analysis/flow/flow.h"

enum {
    LONGEST_CHAIN = 8 /* of copies and sums between a parameter's name and its load */
};

typedef struct tracer {
    lf_arena *arena;
    lf_flow *flow;
    bool changed;
} tracer;

/* The parameter and the offset in it that an element of a load reads, if those are constant. */
static bool locate_parameter(const lf_flow *flow, int32_t index, int32_t element, int64_t place[2])
{
    const lf_ptx_instruction *at = lf_instruction(flow, index);
    if (at->op != LF_OP_LOAD || at->input_count == 0)
        return false;
    uint64_t offset = (uint64_t)at->inputs[0].value + (uint64_t)(element * at->type.bits / 8);
    for (int step = 0; step < LONGEST_CHAIN && at->inputs[0].kind == LF_OPERAND_REGISTER; step++) {
        index = flow->definitions[lf_input_value(flow, index, 0)];
        if (index == LF_PTX_NONE)
            return false;
        at = lf_instruction(flow, index);
        const bool adds = at->op == LF_OP_ADD && at->input_count == 2 && at->inputs[1].kind == LF_OPERAND_CONSTANT;
        if (!adds && ((at->op != LF_OP_MOV && at->op != LF_OP_CVTA) || at->input_count != 1))
            return false;
        offset += (uint64_t)at->inputs[0].value + (adds ? (uint64_t)at->inputs[1].value : 0);
    }
    if (at->inputs[0].kind != LF_OPERAND_VARIABLE)
        return false;
    const lf_ptx_variable *parameter = &flow->program.variables[at->inputs[0].index]->declared;
    place[0] = parameter->parameter;
    place[1] = (int64_t)offset;
    return lf_known(parameter->parameter) && offset < (uint64_t)parameter->bytes;
}

static const size_t *slot_number(const lf_flow *flow, int32_t index, int32_t element)
{
    int64_t place[2];
    return locate_parameter(flow, index, element, place) ? lf_map_get(&flow->slot_numbers, place, sizeof place) : NULL;
}

lf_slot *lf_slot_read(const lf_flow *flow, int32_t instruction, int32_t element)
{
    const size_t *number = slot_number(flow, instruction, element);
    return number ? flow->slots.items[*number] : NULL;
}

static void list_slots(tracer *t, int32_t index)
{
    lf_flow *flow = t->flow;
    const lf_ptx_instruction *load = lf_instruction(flow, index);
    int64_t place[2];
    for (int32_t i = 0; i < load->result_count && locate_parameter(flow, index, i, place); i++) {
        lf_slot *known = lf_slot_read(flow, index, i);
        const lf_slot slot = {.parameter = place[0], .offset = place[1], .bits = load->type.bits};
        const size_t number = flow->slots.count;
        if (known)
            known->bits = (int32_t)lf_max(known->bits, slot.bits);
        else if (lf_list_add(t->arena, &flow->slots, &slot, sizeof slot) && flow->slots.count > number)
            lf_map_put(t->arena, &flow->slot_numbers, place, sizeof place,
                       lf_arena_copy(t->arena, &number, sizeof number));
    }
}

static void inherit(lf_provenance *origin, const lf_provenance *input)
{
    origin->inputs |= input->inputs;
    origin->sources |= input->sources;
    for (int axis = 0; axis < 3; axis++)
        origin->stride_inputs[axis] |= input->stride_inputs[axis];
}

static void inherit_base(lf_provenance *origin, const lf_provenance *input)
{
    origin->bases |= input->bases;
    origin->variable = origin->variable ? origin->variable : input->variable;
}

static void merge(tracer *t, int32_t value, const lf_provenance *more)
{
    lf_provenance *origin = &t->flow->origins[value];
    const lf_provenance before = *origin;
    inherit(origin, more);
    inherit_base(origin, more);
    t->changed |= memcmp(&before, origin, sizeof before) != 0;
    if (t->flow->merges[value])
        merge(t, t->flow->merges[value], origin);
}

/* A term moves all threads alike, where a factor changes the distance between them. */
static bool is_sum(lf_ptx_op op)
{
    /* Compilers add with `or` where no bits overlap, and a clamp leaves the inner threads alone. */
    return op == LF_OP_ADD || op == LF_OP_SUB || op == LF_OP_OR || op == LF_OP_MIN || op == LF_OP_MAX ||
           op == LF_OP_SELP || op == LF_OP_MOV;
}

static void mix(lf_provenance *result, const lf_provenance *a, const lf_provenance *b)
{
    for (int axis = 0; axis < 3; axis++)
        if (a->sources & (uint32_t)LF_FROM_THREAD << axis)
            result->stride_inputs[axis] |= b->inputs;
}

static bool keeps_base(lf_ptx_op op, int32_t input)
{
    const bool any = op == LF_OP_MOV || op == LF_OP_ADD || op == LF_OP_SELP || op == LF_OP_OR;
    const bool first = op == LF_OP_SUB || op == LF_OP_CVT || op == LF_OP_CVTA || op == LF_OP_AND || op == LF_OP_SHUFFLE;
    return any || (first && input == 0) || (op == LF_OP_MAD && input == 2);
}

/* Whether a value is, or is a copy of, a product. */
static bool is_product(const lf_flow *flow, int32_t value)
{
    for (int step = 0; step < LONGEST_CHAIN && flow->definitions[value] != LF_PTX_NONE; step++) {
        const lf_ptx_op op = lf_instruction(flow, flow->definitions[value])->op;
        if (op != LF_OP_MOV)
            return op == LF_OP_MUL || op == LF_OP_MAD || op == LF_OP_SHL;
        value = lf_input_value(flow, flow->definitions[value], 0);
    }
    return false;
}

/* The arguments of a condition that is the same for all threads. */
static lf_provenance switch_of(const lf_provenance *condition)
{
    const bool uniform = !(condition->sources & (LF_FROM_ANY_THREAD | LF_FROM_ANY_BLOCK));
    return (lf_provenance){.inputs = uniform ? condition->inputs & ~LF_INPUT_DATA : 0};
}

/* An argument that chooses between a product and something else chooses a stride. */
static void choose(const lf_flow *flow, lf_provenance *result, int32_t value, const lf_provenance *condition)
{
    const lf_provenance arguments = switch_of(condition);
    if (arguments.inputs && is_product(flow, value))
        mix(result, &flow->origins[value], &arguments);
}

static lf_provenance computed(const lf_flow *flow, int32_t index)
{
    const lf_ptx_instruction *instruction = lf_instruction(flow, index);
    const lf_provenance *a = &flow->origins[lf_input_value(flow, index, 0)];
    const lf_provenance *b = &flow->origins[lf_input_value(flow, index, 1)];
    lf_provenance result = {0};
    for (int32_t i = 0; i < instruction->input_count; i++) {
        const lf_provenance *input = &flow->origins[lf_input_value(flow, index, i)];
        inherit(&result, input);
        if (keeps_base(instruction->op, i))
            inherit_base(&result, input);
    }
    if (!is_sum(instruction->op)) {
        mix(&result, a, b);
        mix(&result, b, a);
    }
    for (int32_t i = 0; instruction->op == LF_OP_SELP && i < 2; i++)
        choose(flow, &result, lf_input_value(flow, index, i), &flow->origins[lf_input_value(flow, index, 2)]);
    if (instruction->op == LF_OP_SHUFFLE && instruction->mode == LF_MODE_INDEX && !(b->sources & LF_FROM_ANY_THREAD))
        result.stride_inputs[0] = 0; /* a warp shares the start of its row, or the result of an atomic */
    if (instruction->op == LF_OP_CVT && instruction->type.bits < 64)
        result.bases = 0;
    return result;
}

/* Something unknown that depends on `on`. */
static lf_provenance data(const lf_provenance *on)
{
    lf_provenance result = {.inputs = LF_INPUT_DATA, .sources = on->sources & ~(uint32_t)LF_FROM_POLL};
    mix(&result, on, &result);
    return result;
}

static lf_provenance loaded(const lf_flow *flow, int32_t index, int32_t element)
{
    const lf_ptx_instruction *instruction = lf_instruction(flow, index);
    const lf_provenance *address = &flow->origins[lf_input_value(flow, index, 0)];
    const size_t *slot = address->variable ? slot_number(flow, index, element) : NULL;
    if (slot)
        return (lf_provenance){.inputs = lf_slot_bit(*slot),
                               .bases = instruction->type.bits == 64 ? lf_slot_bit(*slot) : 0};
    const lf_ptx_storage *variable = address->variable ? flow->program.variables[address->variable - 1] : NULL;
    const bool table = variable && variable->elements && variable->declared.array;
    lf_provenance result = {0};
    if (table || (variable && variable->declared.space == LF_SPACE_LOCAL)) {
        result = flow->origins[lf_held_value(flow, address->variable - 1)];
        inherit(&result, address);
    } else {
        result = data(address);
    }
    if (instruction->op == LF_OP_ATOMIC)
        inherit(&result,
                &(lf_provenance){LF_INPUT_DATA, {LF_INPUT_DATA, LF_INPUT_DATA, LF_INPUT_DATA}, 0, LF_FROM_ATOMIC, 0});
    if (variable && variable->declared.space == LF_SPACE_SHARED)
        result.sources |= flow->origins[lf_held_value(flow, address->variable - 1)].sources & LF_FROM_ATOMIC;
    if (instruction->suffixes & LF_PTX_STRONG)
        result.sources |= LF_FROM_POLL;
    return result;
}

static void trace(tracer *t, int32_t index)
{
    const lf_flow *flow = t->flow;
    const lf_ptx_instruction *instruction = lf_instruction(flow, index);
    const lf_ptx_op op = instruction->op;
    const int32_t variable = flow->origins[lf_input_value(flow, index, 0)].variable;
    for (int32_t i = 1; op == LF_OP_STORE && variable && i < instruction->input_count; i++)
        merge(t, lf_held_value(flow, variable - 1), &flow->origins[lf_input_value(flow, index, i)]);
    for (int32_t i = 0; i < instruction->result_count; i++) {
        lf_provenance result = lf_ptx_is_access(op) ? loaded(flow, index, i) : computed(flow, index);
        if (!lf_ptx_is_access(op) && !lf_ptx_is_arithmetic(op) && !lf_ptx_is_collective(op))
            result = data(&result);
        if (instruction->guarded)
            inherit(&result, &flow->origins[lf_guard_value(flow, index)]);
        merge(t, flow->values[index][i], &result);
    }
}

/* The same choice by a branch: one of its arms assigns a register that has another value elsewhere. */
static void trace_choice(tracer *t, const lf_ptx_block *branch, int32_t arm)
{
    const lf_flow *flow = t->flow;
    const lf_ptx_block *blocks = flow->graph.blocks;
    const lf_provenance *condition = &flow->origins[lf_guard_value(flow, branch->end - 1)];
    if (arm == LF_PTX_NONE || !switch_of(condition).inputs || blocks[arm].loop != LF_PTX_NONE)
        return;
    /* What leads into a loop, or to a further test, only prepares it. */
    const int32_t after = (int32_t)lf_max(blocks[arm].taken, blocks[arm].next);
    if (after == LF_PTX_NONE || blocks[after].loop != LF_PTX_NONE || lf_instruction(flow, blocks[arm].end - 1)->guarded)
        return;
    for (int32_t i = blocks[arm].first; i < blocks[arm].end; i++) {
        const int32_t value = flow->values[i][0];
        lf_provenance more = {0};
        if (lf_instruction(flow, i)->result_count == 0 || !flow->merges[value])
            continue;
        choose(flow, &more, value, condition);
        merge(t, flow->merges[value], &more);
    }
}

static void start(lf_flow *flow)
{
    lf_provenance *origins = flow->origins;
    for (int axis = 0; axis < 3; axis++) {
        origins[LF_SPECIAL_THREAD + axis].sources = flow->reads_thread[axis] ? (uint32_t)LF_FROM_THREAD << axis : 0;
        origins[LF_SPECIAL_BLOCK + axis].sources = flow->reads_block[axis] ? (uint32_t)LF_FROM_BLOCK << axis : 0;
        origins[LF_SPECIAL_BLOCK_SIZE + axis].sources = (uint32_t)LF_FROM_BLOCK_SIZE << axis;
        origins[LF_SPECIAL_GRID_SIZE + axis].sources = LF_FROM_GRID_SIZE;
    }
    for (int special = LF_SPECIAL_LANE; special < LF_SPECIAL_WORKSPACE; special++)
        origins[special].sources = LF_FROM_ANY_THREAD;
    origins[LF_SPECIAL_WORKSPACE].sources = origins[LF_SPECIAL_WORKSPACE + 1].sources = LF_FROM_WORKSPACE;
    for (int32_t i = 0; i < flow->program.variable_count; i++)
        origins[lf_address_value(flow, i)].variable = i + 1;
}

void lf_trace_origins(lf_arena *arena, lf_flow *flow)
{
    tracer t = {arena, flow, true};
    start(flow);
    for (int32_t i = 0; i < flow->program.instruction_count; i++)
        list_slots(&t, i);
    for (int pass = 0; t.changed && pass < LF_MOST_PASSES; pass++) {
        t.changed = false;
        for (const lf_ptx_block *block = flow->graph.blocks; block < flow->graph.blocks + flow->graph.block_count;
             block++) {
            for (int32_t i = block->first; i < block->end; i++)
                trace(&t, i);
            trace_choice(&t, block, block->taken);
            trace_choice(&t, block, block->next);
        }
    }
}
