/* Runs the passes, and reads off them what concerns accesses, loops and the kernel as a whole. */
#include "analysis/flow/flow.h"

#include <string.h>

#include "support/error.h"

static const int32_t *find_blocks(lf_arena *arena, const lf_flow *flow)
{
    int32_t *block_of = lf_arena_alloc(arena, (size_t)flow->program.instruction_count, sizeof *block_of);
    for (int32_t i = 0; block_of && i < flow->program.instruction_count; i++)
        block_of[i] = LF_PTX_NONE;
    for (int32_t b = 0; block_of && b < flow->graph.block_count; b++)
        for (int32_t i = flow->graph.blocks[b].first; i < flow->graph.blocks[b].end; i++)
            block_of[i] = b;
    return block_of;
}

/* The coefficients of sin and its like are declared global, and behave as constants: tiny, and always in cache. */
static bool is_math_table(const lf_ptx_variable *variable)
{
    static const char prefix[] = "__cudart_";
    return variable->name.length >= sizeof prefix && memcmp(variable->name.text, prefix, sizeof prefix - 1) == 0;
}

static lf_site *describe_site(lf_arena *arena, const lf_flow *flow, int32_t index)
{
    const lf_ptx_instruction *instruction = lf_instruction(flow, index);
    const bool copy = instruction->op == LF_OP_COPY;
    if (!lf_ptx_is_access(instruction->op) || instruction->input_count < (copy ? 3 : 1) ||
        flow->block_of[index] == LF_PTX_NONE)
        return NULL;
    const int64_t bytes = copy ? instruction->inputs[2].value : instruction->vector * instruction->type.bits / 8;
    lf_site site = {.space = instruction->space,
                    .address = flow->origins[lf_input_value(flow, index, copy)],
                    .bytes = (int32_t)lf_min(lf_max(bytes, 1), 64)};
    const lf_ptx_variable *variable =
        site.address.variable ? &flow->program.variables[site.address.variable - 1]->declared : NULL;
    if (site.space == LF_SPACE_GENERIC)
        site.space = variable ? variable->space : LF_SPACE_GLOBAL;
    if ((variable && is_math_table(variable) && site.space == LF_SPACE_GLOBAL) ||
        site.address.sources == LF_FROM_WORKSPACE)
        site.space = LF_SPACE_CONSTANT;
    return lf_arena_copy(arena, &site, sizeof site);
}

static void find_loop_exits(lf_flow *flow, int32_t b)
{
    const lf_ptx_block *blocks = flow->graph.blocks;
    const int32_t guard = lf_guard_value(flow, blocks[b].end - 1);
    const lf_ptx_op op = lf_instruction(flow, blocks[b].end - 1)->op;
    if (guard == lf_no_value(flow) || (op != LF_OP_BRANCH && op != LF_OP_RETURN))
        return;
    const lf_provenance *condition = &flow->origins[guard];
    for (int32_t header = blocks[b].loop; header != LF_PTX_NONE; header = blocks[header].outer_loop) {
        lf_loop *loop = &flow->loops[header];
        if (lf_in_loop(&flow->graph, header, blocks[b].taken) && lf_in_loop(&flow->graph, header, blocks[b].next))
            break;
        flow->uses[guard] |= LF_USE_LOOP;
        loop->exits.inputs |= condition->inputs;
        loop->exits.sources |= condition->sources;
        loop->grid_stride |= header == blocks[b].loop && condition->sources & LF_FROM_GRID_SIZE &&
                             condition->sources & LF_FROM_ANY_BLOCK && !(condition->sources & LF_FROM_POLL) &&
                             !(condition->stride_inputs[0] & LF_INPUT_DATA);
        flow->grid_stride |= loop->grid_stride;
        flow->loops_on_data |= (condition->inputs & LF_INPUT_DATA) != 0;
        flow->strides_block |= condition->sources & LF_FROM_ANY_BLOCK_SIZE && condition->sources & LF_FROM_ANY_THREAD;
    }
}

/* A block's chunk is found by dividing by the size of the grid, where a stride multiplies by it. */
static bool shares_out_chunks(const lf_flow *flow)
{
    for (int32_t i = 0; flow->grid_stride && i < flow->program.instruction_count; i++) {
        const lf_provenance *divisor = &flow->origins[lf_input_value(flow, i, 1)];
        const lf_provenance *dividend = &flow->origins[lf_input_value(flow, i, 0)];
        if (lf_instruction(flow, i)->op == LF_OP_DIV && divisor->sources & LF_FROM_GRID_SIZE &&
            !(dividend->sources & LF_FROM_ANY_BLOCK))
            return true;
    }
    return false;
}

bool lf_in_grid_stride(const lf_flow *flow, int32_t instruction)
{
    const lf_ptx_block *blocks = flow->graph.blocks;
    for (int32_t loop = blocks[flow->block_of[instruction]].loop; loop != LF_PTX_NONE; loop = blocks[loop].outer_loop)
        if (flow->loops[loop].grid_stride)
            return true;
    return false;
}

/* An inner loop that starts from the index of a grid-stride loop is not one itself. */
static void keep_outer_grid_strides(const lf_flow *flow)
{
    const lf_ptx_block *blocks = flow->graph.blocks;
    for (int32_t b = flow->graph.block_count - 1; b >= 0; b--)
        for (int32_t outer = blocks[b].outer_loop; flow->loops[b].grid_stride && outer != LF_PTX_NONE;
             outer = blocks[outer].outer_loop)
            if (flow->loops[outer].grid_stride &&
                !(flow->loops[b].exits.sources & ~flow->loops[outer].exits.sources & LF_FROM_ANY_BLOCK) &&
                !(flow->loops[outer].exits.sources & ~flow->loops[b].exits.sources & LF_FROM_ANY_BLOCK))
                flow->loops[b].grid_stride = false;
}

/* In the graph's order, what a branch may skip lies between it and the later of its targets. */
static void place_sites(const lf_flow *flow)
{
    const lf_ptx_block *blocks = flow->graph.blocks;
    int32_t skippable[64] = {0}; /* by input: the first block that no branch on it can skip */
    for (int32_t b = 0; b < flow->graph.block_count; b++) {
        uint64_t branches = 0, loops = 0;
        for (int bit = 0; bit < 64; bit++)
            branches |= (uint64_t)(b < skippable[bit]) << bit;
        for (int32_t header = blocks[b].loop; header != LF_PTX_NONE; header = blocks[header].outer_loop)
            loops |= flow->loops[header].grid_stride ? 0 : flow->loops[header].exits.inputs;
        for (int32_t i = blocks[b].first; i < blocks[b].end; i++) {
            if (flow->sites[i]) {
                flow->sites[i]->branch_inputs = branches | flow->origins[lf_guard_value(flow, i)].inputs;
                flow->sites[i]->loop_inputs = loops;
            }
        }
        const lf_ptx_op op = lf_instruction(flow, blocks[b].end - 1)->op;
        const int32_t end = op == LF_OP_RETURN ? INT32_MAX : (int32_t)lf_max(blocks[b].taken, blocks[b].next);
        const uint64_t inputs = flow->origins[lf_guard_value(flow, blocks[b].end - 1)].inputs;
        for (int bit = 0; (op == LF_OP_BRANCH || op == LF_OP_RETURN) && bit < 64; bit++)
            if (inputs >> bit & 1)
                skippable[bit] = (int32_t)lf_max(skippable[bit], end);
    }
}

/* Compilers pass pointers through cvta. Where a sum has no term that went that way, any of them may be the pointer. */
static void find_pointers(const lf_flow *flow)
{
    uint64_t converted = 0, pointers = 0;
    for (int32_t i = 0; i < flow->program.instruction_count; i++)
        if (lf_instruction(flow, i)->op == LF_OP_CVTA)
            converted |= flow->origins[lf_input_value(flow, i, 0)].bases;
    for (int32_t i = 0; i < flow->program.instruction_count; i++) {
        lf_site *site = flow->sites[i];
        if (!site)
            continue;
        site->address.bases &= site->address.variable ? 0 : site->address.bases & converted ? converted : UINT64_MAX;
        pointers |= site->address.bases;
    }
    for (size_t i = 0; i < flow->slots.count; i++) {
        lf_slot *slot = flow->slots.items[i];
        const bool shares_bit = lf_slot_bit(i) == lf_slot_bit(SIZE_MAX);
        slot->pointer = shares_bit ? slot->content == LF_CONTENT_POINTER : (pointers | converted) & lf_slot_bit(i);
    }
}

/* Arrays without a slot, such as variables and those behind loaded pointers, count as one. */
static uint64_t arrays_of(const lf_site *site)
{
    return site->address.bases ? site->address.bases : LF_INPUT_DATA;
}

static void compare_arrays(lf_flow *flow)
{
    uint64_t written = 0, loaded = 0;
    for (int32_t i = 0; i < flow->program.instruction_count; i++)
        if (lf_global_site(flow, i))
            *(lf_writes(lf_instruction(flow, i)->op) ? &written : &loaded) |= arrays_of(flow->sites[i]);
    for (int32_t i = 0; i < flow->program.instruction_count; i++) {
        const lf_ptx_instruction *instruction = lf_instruction(flow, i);
        lf_site *site = flow->sites[i];
        if (!site)
            continue;
        site->written = (written & arrays_of(site)) != 0;
        site->only_atomics = !(loaded & arrays_of(site));
        for (int32_t k = 0; instruction->op == LF_OP_STORE && k < instruction->input_count; k++)
            site->unordered |= (flow->origins[lf_input_value(flow, i, k)].sources & LF_FROM_ATOMIC) != 0;
        flow->has_atomics |= instruction->op == LF_OP_ATOMIC && site->space == LF_SPACE_GLOBAL;
        flow->cooperative |= instruction->op == LF_OP_ATOMIC && site->address.sources == LF_FROM_WORKSPACE;
    }
}

static void note_scale(lf_flow *flow, const lf_provenance *index, const lf_provenance *factor)
{
    /* (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x flattens a block. */
    const bool flattens =
        factor->sources == LF_FROM_BLOCK_SIZE && !factor->inputs && !(index->sources & LF_FROM_THREAD);
    if ((index->sources & LF_FROM_ANY_THREAD && !flattens) ||
        factor->sources & (LF_FROM_ANY_THREAD | LF_FROM_ANY_BLOCK))
        return;
    for (int axis = 0; axis < 3; axis++) {
        if (index->sources & (uint32_t)LF_FROM_BLOCK << axis) {
            flow->scales[axis] |= factor->sources / LF_FROM_BLOCK_SIZE & 7;
            flow->pitched[axis] |= factor->inputs != 0;
        }
    }
}

static void note_comparison(const lf_flow *flow, const lf_provenance *a, const lf_provenance *b)
{
    const bool one_block = !flow->reads_block[0] && !flow->reads_block[1] && !flow->reads_block[2];
    const unsigned axes = (a->sources | b->sources) / (one_block ? LF_FROM_THREAD : LF_FROM_BLOCK) & 7;
    const uint64_t inputs = a->inputs | b->inputs;
    for (size_t i = 0; axes && !(inputs & LF_INPUT_DATA) && i < flow->slots.count && i < 62; i++)
        if (inputs & lf_slot_bit(i))
            ((lf_slot *)flow->slots.items[i])->bounds |= axes;
}

static bool is_in_dynamic_smem(const lf_flow *flow, const lf_provenance *address)
{
    const lf_ptx_variable *variable =
        address->variable ? &flow->program.variables[address->variable - 1]->declared : NULL;
    return variable && variable->space == LF_SPACE_SHARED && variable->bytes == 0;
}

static void note_instruction(lf_flow *flow, int32_t index)
{
    const lf_ptx_instruction *instruction = lf_instruction(flow, index);
    const lf_ptx_op op = instruction->op;
    const lf_provenance *a = &flow->origins[lf_input_value(flow, index, 0)];
    const lf_provenance *b = &flow->origins[lf_input_value(flow, index, 1)];
    if ((op == LF_OP_MUL || op == LF_OP_MAD || op == LF_OP_SHL) && !lf_ptx_is_real(instruction->type)) {
        note_scale(flow, a, b);
        note_scale(flow, b, a);
    }
    if (flow->sites[index] && is_in_dynamic_smem(flow, a))
        flow->data_reach_dynamic_smem |= ((a->inputs | flow->sites[index]->loop_inputs) & LF_INPUT_DATA) != 0;
    if (op == LF_OP_SETP)
        note_comparison(flow, a, b);
    const lf_ptx_op does = op == LF_OP_ATOMIC || op == LF_OP_REDUX ? instruction->combine : op;
    if (does == LF_OP_SETP || does == LF_OP_MIN || does == LF_OP_MAX || (does == LF_OP_OR && op != does))
        flow->selects |= ((a->inputs | b->inputs) & LF_INPUT_DATA) != 0;
    flow->uses_warps |= lf_ptx_is_collective(op) || (op == LF_OP_BARRIER && instruction->input_count > 1);
    flow->communicates |= instruction->suffixes & LF_PTX_ORDERS && !(instruction->suffixes & LF_PTX_BLOCK_SCOPE);
}

static void describe(lf_arena *arena, lf_flow *flow)
{
    const lf_ptx_program *program = &flow->program;
    for (int32_t i = 0; i < program->instruction_count; i++)
        flow->sites[i] = describe_site(arena, flow, i);
    for (int32_t b = 0; b < flow->graph.block_count; b++)
        find_loop_exits(flow, b);
    keep_outer_grid_strides(flow);
    flow->chunked = shares_out_chunks(flow);
    place_sites(flow);
    lf_trace_uses(flow);
    lf_infer_contents(arena, flow);
    find_pointers(flow);
    compare_arrays(flow);
    for (int32_t i = 0; i < program->instruction_count; i++)
        if (flow->block_of[i] != LF_PTX_NONE)
            note_instruction(flow, i);
    flow->communicates |= flow->cooperative;
    flow->uses_warps |= program->reads_warp_size || program->reads[LF_SPECIAL_LANE] || program->reads[LF_SPECIAL_WARP];
}

lf_status lf_trace_flow(lf_arena *arena, const lf_ptx *module, const lf_ptx_kernel *kernel, bool flat, lf_flow *flow,
                        lf_error *error)
{
    *flow = (lf_flow){0};
    LF_TRY(lf_ptx_read_program(arena, module, kernel, &flow->program, error));
    LF_TRY(lf_ptx_build_graph(arena, &flow->program, &flow->graph, error));
    for (int axis = 0; axis < 3; axis++) {
        flow->reads_thread[axis] = flow->program.reads[LF_SPECIAL_THREAD + axis];
        flow->reads_block[axis] = flow->program.reads[LF_SPECIAL_BLOCK + axis];
    }
    if (flat)
        lf_ignore_ranked_axes(arena, flow);
    flow->reads_thread[0] |= flow->program.reads[LF_SPECIAL_LANE] || flow->program.reads[LF_SPECIAL_WARP];
    flow->block_of = find_blocks(arena, flow);
    flow->sites = lf_arena_alloc(arena, (size_t)flow->program.instruction_count, sizeof(lf_site *));
    flow->loops = lf_arena_alloc(arena, (size_t)flow->graph.block_count, sizeof *flow->loops);
    if (!lf_arena_failed(arena))
        lf_number_values(arena, flow);
    if (!lf_arena_failed(arena))
        lf_trace_origins(arena, flow);
    if (!lf_arena_failed(arena))
        describe(arena, flow);
    return lf_arena_failed(arena) ? lf_fail_memory(error) : LF_OK;
}
