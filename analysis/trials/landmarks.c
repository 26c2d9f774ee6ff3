/*
 * Places inside a problem at which the code does something else, as at a point source or around an obstacle. Where a
 * comparison's two sides draw nearer from one block to the next, that says in which block they meet.
 */
#include "analysis/interpreter/arithmetic.h"
#include "analysis/trials/comparison.h"

enum {
    PROBE_STEPS = 200000,
    PROBE_MEMORY = 32 << 20,
    SMEM_ROOM = 64 << 10,
    MOST_PLACES = 8 /* from which to look further, since one comparison may lie behind another */
};

/* What the first thread to come found at each comparison of its position. */
typedef struct gap_watcher {
    lf_observer observer;
    const lf_flow *flow;
    int64_t (
        *gaps)[2]; /* by instruction: between its sides, and of an unsigned first side from 0, where a range starts */
    bool *seen;
} gap_watcher;

static bool compares_position(const lf_flow *flow, int32_t index)
{
    const lf_ptx_instruction *instruction = lf_instruction(flow, index);
    if (instruction->op != LF_OP_SETP || flow->block_of[index] == LF_PTX_NONE ||
        lf_ptx_is_real(instruction->source_type))
        return false;
    const lf_provenance *result = &flow->origins[flow->values[index][0]];
    return result->sources & LF_FROM_ANY_BLOCK && !(result->inputs & LF_INPUT_DATA) &&
           !(flow->uses[flow->values[index][0]] & LF_USE_LOOP);
}

static void watch(lf_observer *observer, lf_warp *warp, const lf_warp_step *step, uint32_t lanes)
{
    gap_watcher *w = (gap_watcher *)observer;
    if (step->op != LF_OP_SETP || w->seen[step->index] || !compares_position(w->flow, step->index))
        return;
    const lf_ptx_type type = {'s', false, step->instruction->source_type.bits};
    const uint32_t lane = lf_first_lane(lanes);
    w->seen[step->index] = true;
    const uint64_t first = lf_lane(lf_input(warp, step->inputs[0]), lane);
    w->gaps[step->index][0] = (int64_t)lf_extend(first - lf_lane(lf_input(warp, step->inputs[1]), lane), type);
    w->gaps[step->index][1] = step->instruction->source_type.kind == 'u' ? (int64_t)lf_extend(first, type) : 0;
}

static gap_watcher watch_block(const lf_reference *reference, lf_arena *scratch, lf_dim3 position)
{
    const lf_prepared *kernel = reference->kernel;
    const size_t count = (size_t)kernel->flow.program.instruction_count;
    gap_watcher w = {{watch},
                     &kernel->flow,
                     lf_arena_alloc(scratch, count, sizeof *w.gaps),
                     lf_arena_alloc(scratch, count, sizeof(bool))};
    const lf_run_request request = {.executable = &kernel->executable,
                                    .grid = reference->launch.geometry.grid,
                                    .block = reference->launch.geometry.block,
                                    .boxes = &(lf_box){position, {1, 1, 1}},
                                    .box_count = 1,
                                    .smem_room = SMEM_ROOM,
                                    .parameters = lf_pack_arguments(scratch, kernel, &reference->launch.arguments),
                                    .source = &reference->data[0].source,
                                    .lenient = true,
                                    .budget = PROBE_STEPS,
                                    .memory = PROBE_MEMORY,
                                    .observer = &w.observer};
    const lf_execution *run = lf_arena_failed(scratch) ? NULL : lf_execute(&request);
    *reference->budget -= run ? run->steps : 0;
    lf_free(run);
    return w;
}

static void add_landmark(lf_reference *reference, int axis, int64_t block)
{
    lf_landmarks *found = &reference->landmarks[axis];
    for (size_t i = 0; i < found->count; i++)
        if (found->blocks[i] == block)
            return;
    if (block > 0 && block < lf_extent_along(reference->launch.geometry.grid, axis) - 1 &&
        found->count < LF_MOST_LANDMARKS)
        found->blocks[found->count++] = block;
}

static void look_from(lf_reference *reference, lf_arena *scratch, lf_dim3 position)
{
    const gap_watcher here = watch_block(reference, scratch, position);
    for (int axis = 0; axis < 3; axis++) {
        lf_dim3 next = position;
        if (++*lf_axis_of(&next, axis) >= lf_extent_along(reference->launch.geometry.grid, axis))
            continue;
        const gap_watcher there = watch_block(reference, scratch, next);
        for (int32_t i = 0; !lf_arena_failed(scratch) && i < here.flow->program.instruction_count; i++) {
            for (int side = 0; here.seen[i] && there.seen[i] && side < 2; side++) {
                const double gap = (double)here.gaps[i][side], slope = (double)there.gaps[i][side] - gap;
                const double meeting = slope != 0 ? (double)lf_extent_along(position, axis) - gap / slope : 0;
                if (meeting > 0 && meeting < INT32_MAX)
                    add_landmark(reference, axis, (int64_t)meeting);
            }
        }
    }
}

size_t lf_count_landmarks(const lf_reference *reference)
{
    size_t places = 1;
    for (int axis = 0; axis < 3; axis++)
        places *= reference->landmarks[axis].count > 0 ? reference->landmarks[axis].count : 1;
    return reference->landmarks[0].count + reference->landmarks[1].count + reference->landmarks[2].count > 0 ? places
                                                                                                             : 0;
}

lf_dim3 lf_landmark(const lf_reference *reference, size_t number)
{
    lf_dim3 position = {0, 0, 0};
    for (int axis = 0; axis < 3; axis++) {
        const lf_landmarks *along = &reference->landmarks[axis];
        *lf_axis_of(&position, axis) = along->count > 0
                                           ? along->blocks[number % along->count]
                                           : (lf_extent_along(reference->launch.geometry.grid, axis) - 1) / 2;
        number /= along->count > 0 ? along->count : 1;
    }
    return position;
}

void lf_find_landmarks(lf_reference *reference)
{
    const lf_flow *flow = &reference->kernel->flow;
    const lf_dim3 grid = reference->launch.geometry.grid;
    bool any = false;
    for (int32_t i = 0; i < flow->program.instruction_count; i++)
        any |= compares_position(flow, i);
    lf_arena *scratch = any ? lf_arena_new() : NULL;
    if (!scratch)
        return;
    look_from(reference, scratch, (lf_dim3){(grid.x - 1) / 2, (grid.y - 1) / 2, (grid.z - 1) / 2});
    for (size_t i = 0; i < MOST_PLACES && i < lf_count_landmarks(reference); i++)
        look_from(reference, scratch, lf_landmark(reference, lf_count_landmarks(reference) - 1 - i));
    lf_arena_free(scratch);
}
