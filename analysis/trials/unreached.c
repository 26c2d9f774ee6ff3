/*
 * Code that generated data never lead to. That is harmless where it knows only a thread's item, and otherwise the
 * trials cannot tell what another launch would do to it.
 */
#include "analysis/trials/comparison.h"

enum {
    HELD = 1,
    FAILED = 2,
    REACHED = 4,
    NEAREST_LOOP = 4 /* blocks of code between a count of its trips and a loop */
};

static void watch(lf_observer *observer, lf_warp *warp, const lf_warp_step *step, uint32_t lanes)
{
    uint8_t *outcomes = &((lf_branch_watcher *)observer)->outcomes[step->index];
    const uint32_t held =
        step->op == LF_OP_SELP ? lf_predicate_input(warp, step, 2) & lanes : lf_guarded_lanes(warp, step, lanes);
    *outcomes |= (uint8_t)(REACHED | (held ? HELD : 0) | (held != lanes ? FAILED : 0));
}

/* Half of an item's index, which another block would change. */
static bool is_half_index(const lf_prepared *kernel, int32_t value)
{
    const uint32_t sources = kernel->flow.origins[value].sources;
    for (int axis = 0; axis < 3; axis++)
        if (kernel->divides[axis] != LF_PTX_NONE && !(sources & (uint32_t)LF_FROM_THREAD << axis) !=
                                                        !(sources & (uint32_t)LF_FROM_BLOCK << kernel->divides[axis]))
            return true;
    return false;
}

static bool knows_block(const lf_prepared *kernel, int32_t index)
{
    const lf_flow *flow = &kernel->flow;
    const lf_ptx_instruction *instruction = lf_instruction(flow, index);
    if (instruction->op == LF_OP_BARRIER || lf_ptx_is_collective(instruction->op) ||
        (flow->sites[index] && flow->sites[index]->space == LF_SPACE_SHARED))
        return true;
    for (int32_t i = 0; i < instruction->input_count; i++)
        if (is_half_index(kernel, lf_input_value(flow, index, i)))
            return true;
    return false;
}

static bool is_decided_by_data(const lf_flow *flow, int32_t index)
{
    const bool selects = lf_instruction(flow, index)->op == LF_OP_SELP;
    return flow->block_of[index] != LF_PTX_NONE &&
           flow->origins[selects ? lf_input_value(flow, index, 2) : lf_guard_value(flow, index)].inputs & LF_INPUT_DATA;
}

lf_branch_watcher *lf_watch_branches(lf_arena *arena, const lf_prepared *kernel)
{
    const lf_flow *flow = &kernel->flow;
    bool branches = false;
    for (int32_t i = 0; i < flow->program.instruction_count; i++)
        branches |= is_decided_by_data(flow, i);
    const lf_branch_watcher watcher = {
        {watch}, branches ? lf_arena_alloc(arena, (size_t)flow->program.instruction_count, 1) : NULL};
    return watcher.outcomes ? lf_arena_copy(arena, &watcher, sizeof watcher) : NULL;
}

/* A choice or a guarded instruction that data never let take effect. */
static bool was_passed_over(const lf_prepared *kernel, const uint8_t *outcomes, int32_t index)
{
    const lf_flow *flow = &kernel->flow;
    const uint8_t seen = outcomes[index];
    if (!(seen & REACHED) || (seen & HELD && seen & FAILED) || !is_decided_by_data(flow, index))
        return false;
    if (lf_instruction(flow, index)->op == LF_OP_SELP)
        return is_half_index(kernel, lf_input_value(flow, index, seen & HELD ? 1 : 0));
    return !(seen & HELD) && knows_block(kernel, index);
}

static bool counts_trips(const lf_flow *flow, int32_t branch)
{
    const int32_t comparison = flow->definitions[lf_guard_value(flow, branch)];
    const bool ends_loop = flow->uses[lf_guard_value(flow, branch)] & LF_USE_LOOP;
    if (ends_loop || comparison == LF_PTX_NONE)
        return ends_loop;
    const int32_t block = flow->block_of[branch];
    const lf_ptx_block *blocks = flow->graph.blocks;
    for (int32_t later = block + 1; later < lf_min(block + NEAREST_LOOP, flow->graph.block_count); later++)
        if (blocks[later].loop == later && flow->loops[later].exits.inputs & LF_INPUT_DATA)
            return !lf_ptx_is_real(lf_instruction(flow, comparison)->source_type);
    return false;
}

int32_t lf_find_unreached(lf_arena *arena, const lf_prepared *kernel, const lf_branch_watcher *watcher)
{
    const lf_flow *flow = &kernel->flow;
    const lf_ptx_block *blocks = flow->graph.blocks;
    bool *behind_data = watcher ? lf_arena_alloc(arena, (size_t)flow->graph.block_count, sizeof(bool)) : NULL;
    for (int32_t b = 0; behind_data && b < flow->graph.block_count; b++) {
        const bool reached = watcher->outcomes[blocks[b].first] & REACHED;
        const int32_t last = blocks[b].end - 1;
        for (int32_t i = blocks[b].first; i <= last; i++)
            if (reached ? was_passed_over(kernel, watcher->outcomes, i) : behind_data[b] && knows_block(kernel, i))
                return i;
        /* The remainder of an unrolled loop is the same code as the rest of it. */
        const bool leads = reached ? is_decided_by_data(flow, last) && !counts_trips(flow, last) : behind_data[b];
        if (leads && blocks[b].taken != LF_PTX_NONE)
            behind_data[blocks[b].taken] = true;
        if (leads && blocks[b].next != LF_PTX_NONE)
            behind_data[blocks[b].next] = true;
    }
    return LF_PTX_NONE;
}
