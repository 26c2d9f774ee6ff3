/* From instructions to steps. */
#include "analysis/interpreter/executable.h"

#include "support/error.h"

enum {
    MOST_INSTRUCTIONS = 1 << 20, /* what an lf_touch can name */
    SPARE_OPERANDS = 10,
    MANY_BLOCKS = -2,
    SINK = 0 /* the slot of results that go nowhere */
};

/* Compilers never use a register twice, and most live for a few instructions. Sharing slots keeps a warp in cache. */
typedef struct live_range {
    int32_t block; /* the one that has all its uses, from 1; or MANY_BLOCKS */
    int32_t last;  /* the instruction with its last use */
    int32_t slot;
} live_range;

typedef struct builder {
    lf_arena *arena;
    lf_executable *executable;
    const lf_flow *flow;
    lf_warp_step *steps;
    int32_t *starts, *latches; /* by block, the step at which it starts; by header, that which repeats its loop */
    live_range *registers;
    int32_t *free_slots, free_count;
    lf_map constant_slots, vector_ops;
    lf_list constants; /* of uint64_t */
} builder;

static void note_use(const builder *b, const lf_ptx_operand *operand, int32_t index, bool overwrites)
{
    if (operand->kind != LF_OPERAND_REGISTER)
        return;
    live_range *reg = &b->registers[operand->index];
    const int32_t block = b->flow->block_of[index] + 1;
    const bool local = reg->block == block || (reg->block == 0 && overwrites && operand->index >= LF_SPECIAL_COUNT);
    *reg = (live_range){local ? block : MANY_BLOCKS, index, SINK};
}

static void find_lives(builder *b)
{
    const lf_ptx_program *program = &b->flow->program;
    for (int32_t i = 0; i < program->instruction_count; i++) {
        const lf_ptx_instruction *instruction = program->instructions[i];
        if (b->flow->block_of[i] == LF_PTX_NONE)
            continue;
        note_use(b, &instruction->guard, i, false);
        for (int32_t k = instruction->result_count + instruction->input_count - 1; k >= 0; k--)
            note_use(b, &instruction->results[k], i, k < instruction->result_count && !instruction->guarded);
    }
    b->registers[LF_SPECIAL_CARRY].block = MANY_BLOCKS;
    b->executable->slot_count = SINK + 1;
    for (int32_t i = 0; i < program->register_count; i++)
        if (b->registers[i].block == MANY_BLOCKS)
            b->registers[i].slot = b->executable->slot_count++;
    b->executable->lasting_slots = b->executable->slot_count;
    for (int i = 0; i < LF_SPECIAL_COUNT; i++)
        b->executable->specials[i] = b->registers[i].slot;
}

static int32_t constant_slot(builder *b, uint64_t value)
{
    const int32_t *known = lf_map_get(&b->constant_slots, &value, sizeof value);
    const int32_t slot = known ? *known : -1 - (int32_t)b->constants.count;
    if (!known) {
        lf_list_add(b->arena, &b->constants, &value, sizeof value);
        lf_map_put(b->arena, &b->constant_slots, &value, sizeof value, lf_arena_copy(b->arena, &slot, sizeof slot));
    }
    return slot;
}

static int32_t input_slot(builder *b, const lf_ptx_operand *operand, bool predicate)
{
    if (operand->kind == LF_OPERAND_REGISTER)
        return b->registers[operand->index].slot;
    const uint64_t value = lf_constant_value(b->executable, operand);
    return constant_slot(b, predicate ? value != 0 : value);
}

static int32_t result_slot(builder *b, const lf_ptx_operand *operand)
{
    if (operand->kind != LF_OPERAND_REGISTER || operand->index < LF_SPECIAL_COUNT)
        return SINK;
    live_range *reg = &b->registers[operand->index];
    if (reg->slot == SINK)
        reg->slot = b->free_count > 0 ? b->free_slots[--b->free_count] : b->executable->slot_count++;
    return reg->slot;
}

static void release(builder *b, const lf_ptx_operand *operand, int32_t index)
{
    live_range *reg = operand->kind == LF_OPERAND_REGISTER ? &b->registers[operand->index] : NULL;
    if (reg && reg->block != MANY_BLOCKS && reg->last == index && reg->slot != SINK) {
        b->free_slots[b->free_count++] = reg->slot;
        reg->slot = SINK;
    }
}

static bool is_supported(const builder *b, int32_t index)
{
    const lf_ptx_instruction *instruction = lf_instruction(b->flow, index);
    const lf_ptx_op op = instruction->op;
    const int32_t bits = instruction->type.bits;
    if (instruction->suffixes & LF_PTX_UNKNOWN || op == LF_OP_UNCOUNTED || op == LF_OP_CALL)
        return false;
    if (lf_ptx_is_arithmetic(op))
        return instruction->result_count > 0 && instruction->input_count > 0 && instruction->vector == 1;
    if (!lf_ptx_is_access(op))
        return true;
    const lf_site *site = b->flow->sites[index];
    return site && (op == LF_OP_COPY ? site->bytes == 4 || site->bytes == 8 || site->bytes == 16 : bits >= 8);
}

static uint16_t vector_op_of(const builder *b, const lf_ptx_instruction *instruction)
{
    for (int32_t i = 0; i < instruction->input_count; i++)
        if (instruction->inputs[i].negated)
            return 0;
    const lf_ptx_op op = instruction->op;
    if (op == LF_OP_MOV && instruction->result_count + instruction->input_count == 3)
        return lf_parts_vector_op(instruction);
    const int32_t inputs = op == LF_OP_MOV ? 1 : op == LF_OP_MIN || op == LF_OP_MAX ? 2 : 3;
    const uint16_t *number = lf_map_get(&b->vector_ops, instruction->name.text, instruction->name.length);
    return number && instruction->result_count == 1 && instruction->input_count <= inputs ? *number : 0;
}

static lf_warp_step translate(builder *b, int32_t index)
{
    const lf_ptx_instruction *instruction = lf_instruction(b->flow, index);
    const int32_t results = instruction->result_count, inputs = instruction->input_count;
    lf_warp_step step = {.op = is_supported(b, index) ? instruction->op : LF_OP_OTHER,
                         .guarded = instruction->guarded,
                         .negated = instruction->guard.negated,
                         .guard = input_slot(b, &instruction->guard, true),
                         .index = index,
                         .instruction = instruction};
    int32_t *slots =
        lf_arena_alloc(b->arena, (size_t)results + (size_t)inputs + 2 * (size_t)SPARE_OPERANDS, sizeof *slots);
    if (!slots)
        return step;
    int32_t *sources = slots + results + SPARE_OPERANDS;
    const int32_t zero = constant_slot(b, 0);
    /* Votes and barriers give predicates too, but their constants are masks and counts. */
    const bool logical = instruction->type.kind == 'p' && lf_ptx_is_arithmetic(instruction->op);
    for (int32_t i = 0; i < inputs + SPARE_OPERANDS; i++)
        sources[i] = i < inputs ? input_slot(b, &instruction->inputs[i], logical) : zero;
    for (int32_t i = 0; i < results; i++)
        slots[i] = result_slot(b, &instruction->results[i]);
    release(b, &instruction->guard, index);
    for (int32_t i = 0; i < results + inputs; i++)
        release(b, &instruction->results[i], index);
    step.results = slots;
    step.inputs = sources;
    memcpy(step.near, (const int32_t[]){slots[0], sources[0], sources[1], sources[2]}, sizeof step.near);
    step.vector_op = lf_ptx_is_arithmetic(step.op) ? vector_op_of(b, instruction) : 0;
    return step;
}

/* Until resolve_targets, a target is twice a block, plus 1 for the latch of the loop that it heads. */
static int32_t way_to(const builder *b, int32_t from, int32_t to)
{
    return 2 * to + lf_in_loop(&b->flow->graph, to, from);
}

static void add_jump(builder *b, int32_t index, int32_t way, bool polls)
{
    b->steps[b->executable->step_count++] =
        (lf_warp_step){.op = LF_OP_BRANCH, .polls = polls, .target = way, .index = index};
}

static void lay_out_block(builder *b, int32_t position)
{
    const lf_ptx_block *blocks = b->flow->graph.blocks, *block = &blocks[position];
    b->starts[position] = b->executable->step_count;
    for (int32_t i = block->first; i < block->end; i++) {
        lf_warp_step *step = &b->steps[b->executable->step_count++];
        *step = translate(b, i);
        if (step->op == LF_OP_BRANCH)
            step->target = way_to(b, position, block->taken);
    }
    const bool ends_loop = block->loop != LF_PTX_NONE && blocks[block->loop].loop_end == position + 1;
    if (block->next != LF_PTX_NONE && (block->next != position + 1 || ends_loop))
        add_jump(b, block->end - 1, way_to(b, position, block->next), false);
    for (int32_t header = block->loop; header != LF_PTX_NONE && blocks[header].loop_end == position + 1;
         header = blocks[header].outer_loop) {
        b->latches[header] = b->executable->step_count;
        add_jump(b, block->end - 1, 2 * header, b->flow->loops[header].exits.sources & LF_FROM_POLL);
    }
}

static void resolve_targets(const builder *b)
{
    for (lf_warp_step *step = b->steps; step < b->steps + b->executable->step_count; step++)
        if (step->op == LF_OP_BRANCH)
            step->target = (step->target % 2 ? b->latches : b->starts)[step->target / 2];
}

static void find_grains(lf_executable *executable)
{
    const lf_flow *flow = executable->flow;
    executable->shared_grain = executable->global_grain = 3;
    executable->serial = flow->communicates;
    for (int32_t i = 0; i < flow->program.instruction_count; i++) {
        const lf_ptx_instruction *instruction = lf_instruction(flow, i);
        executable->serial |= executable->allocations && instruction->call_operands && instruction->op != LF_OP_TRAP;
        if (!flow->sites[i])
            continue;
        const bool copy = instruction->op == LF_OP_COPY, generic = instruction->space == LF_SPACE_GENERIC;
        const bool shared = copy || generic || instruction->space == LF_SPACE_SHARED;
        const bool global = !copy && (generic || instruction->space == LF_SPACE_GLOBAL);
        const int32_t grain = copy ? 2 : __builtin_ctz((unsigned)lf_max(instruction->type.bits / 8, 1));
        executable->serial |= flow->sites[i]->space == LF_SPACE_GLOBAL && instruction->suffixes & LF_PTX_STRONG;
        if (shared && instruction->op != LF_OP_LOAD)
            executable->shared_grain = (int32_t)lf_min(executable->shared_grain, grain);
        if (global && instruction->op != LF_OP_LOAD)
            executable->global_grain = (int32_t)lf_min(executable->global_grain, grain);
    }
}

static void fill_constants(const builder *b)
{
    lf_lanes *constants = lf_arena_alloc(b->arena, b->constants.count, sizeof *constants);
    for (size_t i = 0; constants && i < b->constants.count; i++)
        lf_broadcast(&constants[i], *LF_ITEMS(uint64_t, b->constants)[i]);
    b->executable->constants = constants;
}

lf_status lf_prepare_executable(lf_arena *arena, const lf_flow *flow, const lf_allocations *allocations,
                                lf_executable *executable, lf_error *error)
{
    const lf_ptx_program *program = &flow->program;
    const size_t blocks = (size_t)flow->graph.block_count, registers = (size_t)program->register_count;
    *executable = (lf_executable){.flow = flow, .allocations = allocations};
    if (program->instruction_count > MOST_INSTRUCTIONS)
        return lf_fail_at(error, program->module->name, program->kernel->body.token.line,
                          "a kernel may have at most %d instructions", MOST_INSTRUCTIONS);
    LF_TRY(lf_place_variables(arena, executable, error));
    builder b = {.arena = arena,
                 .executable = executable,
                 .flow = flow,
                 .steps = lf_arena_alloc(arena, (size_t)program->instruction_count + 2 * blocks, sizeof(lf_warp_step)),
                 .starts = lf_arena_alloc(arena, blocks, sizeof(int32_t)),
                 .latches = lf_arena_alloc(arena, blocks, sizeof(int32_t)),
                 .registers = lf_arena_alloc(arena, registers, sizeof(live_range)),
                 .free_slots = lf_arena_alloc(arena, registers, sizeof(int32_t)),
                 .vector_ops = lf_list_vector_ops(arena)};
    if (!b.steps || !b.starts || !b.latches || !b.registers || !b.free_slots)
        return lf_fail_memory(error);
    executable->steps = b.steps;
    find_lives(&b);
    for (int32_t i = 0; i < flow->graph.block_count; i++)
        lay_out_block(&b, i);
    resolve_targets(&b);
    fill_constants(&b);
    find_grains(executable);
    return lf_arena_failed(arena) ? lf_fail_memory(error) : LF_OK;
}
