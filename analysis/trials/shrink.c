/* Smaller problems. A bound keeps its remainder, so that the last trip and the last block are as full as they were. */
#include "analysis/trials/comparison.h"
#include "model/duration_math.h"

enum {
    TRIPS = 3,
    FEWEST_BLOCKS = 16,    /* that a grid shrinks to */
    WIDEST_VECTOR = 16,    /* elements that a thread may take in one trip */
    USUAL_TILE = 64,       /* by which a loop may step that does not read blockDim */
    LARGEST_GRID = 1 << 19 /* in threads, of a reference that keeps its grid */
};

static int64_t value_of(const lf_trial_launch *launch, const lf_slot *slot)
{
    const lf_argument *argument =
        slot->pointer || slot->content >= LF_CONTENT_HALF ? NULL : lf_argument_of(&launch->arguments, slot);
    return argument && argument->value >= 1 && argument->value < 0x1p62 ? (int64_t)argument->value : 0;
}

/* The least from `floor` up that has the remainder of `value`. */
static int64_t congruent(int64_t value, int64_t modulus, int64_t floor)
{
    return value <= floor ? value : value - (value - floor) / modulus * modulus;
}

static void set_bound(const lf_reference *reference, lf_pairing *pairing, const lf_slot *slot, int64_t value)
{
    lf_arena *arena = reference->arena;
    pairing->reference.launch.arguments = lf_with_argument(arena, &pairing->reference.launch.arguments, slot, value);
    pairing->candidate.launch.arguments = lf_with_argument(arena, &pairing->candidate.launch.arguments, slot, value);
    lf_list_printf(arena, &pairing->shrunk, "%s = %lld", lf_slot_name(arena, reference->kernel, slot),
                   (long long)value);
}

/* Whether a thread would find work where its second trip begins. */
static bool loops_again(const lf_reference *reference, lf_trial_launch launch, int axis)
{
    lf_dim3 position = {0, 0, 0};
    *lf_axis_of(&position, axis) = (*lf_axis_of(&launch.geometry.grid, axis))++;
    return lf_block_has_work(reference->kernel, &launch, position, axis, reference->budget);
}

static bool makes_trips(const lf_reference *reference, const lf_trial_launch *launch, int axis)
{
    return lf_strides_grid(reference->kernel, axis) && loops_again(reference, *launch, axis);
}

static int64_t items_along(const lf_reference *reference, const lf_trial_launch *launch, int axis)
{
    return lf_extent_along(lf_launch_span(reference->kernel, launch->geometry), axis);
}

bool lf_parts_correspond(const lf_reference *reference, const lf_pairing *pairing)
{
    const lf_trial_launch *ours = &pairing->reference.launch, *theirs = &pairing->candidate.launch;
    if (reference->kernel->flow.communicates)
        return false;
    for (int axis = 0; axis < 3; axis++) {
        const bool alike = items_along(reference, ours, axis) == items_along(reference, theirs, axis) &&
                           (!reference->kernel->flow.chunked ||
                            lf_extent_along(ours->geometry.grid, axis) == lf_extent_along(theirs->geometry.grid, axis));
        if (!alike && (makes_trips(reference, ours, axis) || makes_trips(reference, theirs, axis)))
            return false;
    }
    return true;
}

/* The value of a bound that gives the whole grid one trip; LF_UNKNOWN if it has no more than that as it is. */
static int64_t one_trip(const lf_reference *reference, const lf_trial_launch *launch, const lf_slot *slot, int axis)
{
    if (!makes_trips(reference, launch, axis))
        return LF_UNKNOWN;
    lf_trial_launch tried = *launch;
    int64_t once = 0, again = value_of(launch, slot);
    for (int64_t guess = items_along(reference, launch, axis), turn = 0; once + 1 < again; guess++, turn++) {
        const int64_t value = turn < 2 && guess > once && guess < again ? guess : once + (again - once) / 2;
        tried.arguments = lf_with_argument(reference->arena, &launch->arguments, slot, value);
        *(loops_again(reference, tried, axis) ? &again : &once) = value;
    }
    return lf_max(once, 1);
}

static void scale_grid(lf_trial_launch *launch, int axis, double factor)
{
    int64_t *blocks = lf_axis_of(&launch->geometry.grid, axis);
    *blocks = lf_min(*blocks, (int64_t)((double)*blocks * factor) + 1);
}

/* That which keeps the most of what either launch could depend on, and is no more than `most`. */
static int64_t modulus_for(const lf_reference *reference, const lf_pairing *pairing, int64_t trip, int axis,
                           int64_t most)
{
    const int64_t ours =
        lf_extent_along(lf_block_span(reference->kernel, pairing->reference.launch.geometry.block), axis);
    const int64_t theirs =
        lf_extent_along(lf_block_span(reference->kernel, pairing->candidate.launch.geometry.block), axis);
    const int64_t blocks = lf_common_multiple(ours, theirs);
    const int64_t choices[] = {lf_common_multiple(WIDEST_VECTOR * blocks, lf_or(trip, 1)),
                               lf_common_multiple(blocks, lf_or(trip, 1)), WIDEST_VECTOR * blocks};
    for (size_t i = 0; i < LF_COUNT(choices); i++)
        if (choices[i] <= most)
            return choices[i];
    return blocks;
}

/* 0 if an int holds it, 1 if an unsigned one does, and otherwise 2. */
static int index_range(int64_t end)
{
    return (end - 1 > INT32_MAX) + (end - 1 > UINT32_MAX);
}

/*
 * A launch with a thread for each item shrinks with the problem. So does a reference of very many threads, but a
 * candidate that loops always runs with the very grid that is to be advised.
 */
static void shrink_bound(const lf_reference *reference, lf_pairing *pairing, const lf_slot *slot, int axis, bool glance)
{
    lf_trial_launch *ours = &pairing->reference.launch, *theirs = &pairing->candidate.launch;
    const int64_t value = value_of(ours, slot), blocks = lf_extent_along(ours->geometry.grid, axis);
    const int64_t own = one_trip(reference, ours, slot, axis), other = one_trip(reference, theirs, slot, axis);
    const int64_t threads = lf_saturating_multiply(blocks, lf_shape_volume(ours->geometry.block));
    const bool vast = lf_known(own) && threads > LARGEST_GRID &&
                      items_along(reference, ours, axis) != items_along(reference, theirs, axis);
    const int64_t kept = vast ? LF_UNKNOWN : own,
                  coarsest = lf_min(blocks, lf_extent_along(theirs->geometry.grid, axis));
    const int64_t trip = glance && lf_known(kept) && lf_known(other) ? lf_min(kept, other) : lf_max(kept, other);
    int64_t floor = lf_saturating_multiply(TRIPS, lf_max(trip, vast ? own / blocks * FEWEST_BLOCKS : 0)) + 1;
    if (!lf_known(trip) && !vast)
        floor = value / coarsest * FEWEST_BLOCKS;
    const int64_t modulus = modulus_for(reference, pairing, kept, axis, floor);
    int64_t shrunk = congruent(value, modulus, lf_max(floor, 1));
    if (lf_known(other) && shrunk % other == 0 && value % other != 0)
        shrunk += modulus;
    pairing->wraps |= slot->bits == 32 && lf_strides_grid(reference->kernel, axis) &&
                      index_range(value + lf_or(other, value)) > index_range(value + lf_or(own, value));
    if (shrunk >= value)
        return;
    set_bound(reference, pairing, slot, shrunk);
    const double factor = (double)shrunk / (double)value;
    pairing->share *= factor;
    if (!lf_known(kept))
        scale_grid(ours, axis,
                   vast ? lf_greater(factor, (double)(shrunk - 1) / TRIPS / (double)own - 1 / (double)blocks) : factor);
    if (!lf_known(other))
        scale_grid(theirs, axis, factor);
    /* Equal numbers of threads would hide a result that depends on them. */
    if (vast && items_along(reference, ours, axis) == items_along(reference, theirs, axis))
        *lf_axis_of(&ours->geometry.grid, axis) -= lf_extent_along(ours->geometry.grid, axis) > 1;
}

static uint64_t loop_inputs(const lf_flow *flow, bool grid_stride)
{
    uint64_t inputs = 0;
    for (int32_t b = 0; b < flow->graph.block_count; b++)
        inputs |= flow->loops[b].grid_stride == grid_stride ? flow->loops[b].exits.inputs : 0;
    return inputs;
}

/* An argument that is only a bound is the first choice, and then the largest. */
static const lf_slot *bound_of(const lf_reference *reference, const lf_pairing *pairing, int axis, uint64_t taken,
                               size_t *number)
{
    const lf_flow *flow = &reference->kernel->flow;
    const uint64_t inputs = lf_strides_grid(reference->kernel, axis) ? loop_inputs(flow, true) : UINT64_MAX;
    const lf_slot *best = NULL;
    for (size_t i = 0; i < flow->slots.count; i++) {
        const lf_slot *slot = flow->slots.items[i];
        const int64_t value = value_of(&pairing->reference.launch, slot);
        if (value == 0 || !(slot->bounds >> axis & 1) || !(inputs & ~taken & lf_slot_bit(i)))
            continue;
        if (!best ||
            (lf_is_only_bound(slot) != lf_is_only_bound(best) ? lf_is_only_bound(slot)
                                                              : value > value_of(&pairing->reference.launch, best))) {
            best = slot;
            *number = i;
        }
    }
    return best;
}

void lf_shrink_grid_loops(const lf_reference *reference, lf_pairing *pairing, bool glance)
{
    uint64_t taken = 0;
    for (int axis = 2; axis >= 0; axis--) {
        const size_t before = pairing->shrunk.count;
        size_t number = 0;
        for (const lf_slot *slot;
             pairing->shrunk.count == before && (slot = bound_of(reference, pairing, axis, taken, &number));) {
            taken |= lf_slot_bit(number);
            shrink_bound(reference, pairing, slot, axis, glance);
        }
    }
}

void lf_shrink_grids(const lf_reference *reference, lf_pairing *pairing)
{
    lf_trial_launch *ours = &pairing->reference.launch, *theirs = &pairing->candidate.launch;
    uint64_t taken = 0;
    for (int axis = 2; axis >= 0; axis--) {
        size_t number = 0;
        const lf_slot *slot =
            lf_strides_grid(reference->kernel, axis) ? bound_of(reference, pairing, axis, taken, &number) : NULL;
        const int64_t blocks = lf_extent_along(theirs->geometry.grid, axis);
        if (!slot || blocks <= 2)
            continue;
        const int64_t value = value_of(ours, slot), floor = lf_ceil_div(value, blocks) * 2;
        const int64_t shrunk = congruent(value, modulus_for(reference, pairing, LF_UNKNOWN, axis, floor / 8), floor);
        taken |= lf_slot_bit(number);
        set_bound(reference, pairing, slot, shrunk);
        pairing->share *= (double)shrunk / (double)value;
        scale_grid(ours, axis, (double)shrunk / (double)value);
        *lf_axis_of(&theirs->geometry.grid, axis) = 2;
    }
    lf_take_whole(pairing);
}

/* Where the bound is that of the grid too, the grid loses as many items, so that its last block stays as it was. */
static void shorten_grid(const lf_reference *reference, lf_trial_launch *launch, const lf_slot *slot, int64_t from,
                         int64_t to)
{
    for (int axis = 0; axis < 3; axis++) {
        const int64_t span = lf_extent_along(lf_block_span(reference->kernel, launch->geometry.block), axis);
        const int64_t items = items_along(reference, launch, axis);
        if (slot->bounds >> axis & 1 && !lf_strides_grid(reference->kernel, axis) && items >= from &&
            items - from < LF_MAX_THREADS)
            *lf_axis_of(&launch->geometry.grid, axis) -= (from - to) / span;
    }
}

static int64_t multiple_of_extents(int64_t number, lf_dim3 block)
{
    return lf_common_multiple(lf_common_multiple(number, block.x), lf_common_multiple(block.y, block.z));
}

void lf_shrink_inner_loops(const lf_reference *reference, lf_pairing *pairing)
{
    const lf_flow *flow = &reference->kernel->flow;
    const lf_dim3 ours = pairing->reference.launch.geometry.block, theirs = pairing->candidate.launch.geometry.block;
    const int64_t modulus = multiple_of_extents(multiple_of_extents(2 * (int64_t)USUAL_TILE, ours), theirs);
    const int64_t step =
        flow->strides_block ? lf_max(lf_shape_volume(ours), lf_shape_volume(theirs)) : lf_max(ours.x, theirs.x);
    const uint64_t inputs = loop_inputs(flow, false) & ~loop_inputs(flow, true);
    for (size_t i = 0; i < flow->slots.count; i++) {
        const lf_slot *slot = flow->slots.items[i];
        const int64_t value = value_of(&pairing->reference.launch, slot);
        const int64_t shrunk = congruent(value, modulus, TRIPS * lf_max(step, USUAL_TILE) + 1);
        if (!(inputs & lf_slot_bit(i)) || shrunk == value || value != value_of(&pairing->candidate.launch, slot))
            continue;
        set_bound(reference, pairing, slot, shrunk);
        shorten_grid(reference, &pairing->reference.launch, slot, value, shrunk);
        shorten_grid(reference, &pairing->candidate.launch, slot, value, shrunk);
        pairing->shrunk_slots |= lf_slot_bit(i);
    }
}
