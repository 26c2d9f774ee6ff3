/*
 * Which blocks to run of two launches. The problem is cut into cells that are whole numbers of blocks in both, so that
 * a cell has the same items in the one as in the other.
 */
#include "analysis/trials/comparison.h"

typedef struct cutter {
    lf_pairing *pairing;
    lf_dim3 blocks[2]; /* in a cell, of the reference and of the candidate */
    lf_dim3 cells[LF_MOST_PARTS];
    size_t count;
} cutter;

lf_pairing lf_pair_launches(const lf_trial_launch *reference, const lf_trial_launch *candidate)
{
    return (lf_pairing){.reference.launch = *reference, .candidate.launch = *candidate, .share = 1};
}

static void take_box(lf_pairing *pairing, bool whole)
{
    lf_side *const sides[] = {&pairing->reference, &pairing->candidate};
    for (size_t i = 0; i < LF_COUNT(sides); i++) {
        sides[i]->boxes[0] = (lf_box){{0, 0, 0}, whole ? sides[i]->launch.geometry.grid : (lf_dim3){1, 1, 1}};
        sides[i]->box_count = 1;
    }
    pairing->whole = whole;
}

void lf_take_whole(lf_pairing *pairing)
{
    take_box(pairing, true);
}

void lf_take_first_blocks(lf_pairing *pairing)
{
    take_box(pairing, false);
}

int64_t lf_side_blocks(const lf_side *side)
{
    int64_t blocks = 0;
    for (size_t i = 0; i < side->box_count; i++)
        blocks = lf_saturating_add(blocks, lf_shape_volume(side->boxes[i].count));
    return blocks;
}

static void add_box(lf_side *side, lf_dim3 cell, lf_dim3 blocks)
{
    lf_box box;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t first = *lf_axis_of(&box.first, axis) =
            lf_extent_along(cell, axis) * lf_extent_along(blocks, axis);
        const int64_t left = lf_extent_along(side->launch.geometry.grid, axis) - first;
        if (left <= 0)
            return;
        *lf_axis_of(&box.count, axis) = lf_min(lf_extent_along(blocks, axis), left);
    }
    side->boxes[side->box_count++] = box;
}

static void add_cell(cutter *c, lf_dim3 cell)
{
    for (size_t i = 0; i < c->count; i++)
        if (lf_shape_equal(c->cells[i], cell))
            return;
    if (c->count == LF_MOST_PARTS)
        return;
    c->cells[c->count++] = cell;
    add_box(&c->pairing->reference, cell, c->blocks[0]);
    add_box(&c->pairing->candidate, cell, c->blocks[1]);
}

/* Those that have items in `ends[0]` and that have blocks in `ends[1]`. */
static void find_last_cells(const lf_reference *reference, cutter *c, lf_dim3 ends[2])
{
    const lf_trial_launch *ours = &c->pairing->reference.launch, *theirs = &c->pairing->candidate.launch;
    const lf_dim3 spans[] = {lf_block_span(reference->kernel, ours->geometry.block),
                             lf_block_span(reference->kernel, theirs->geometry.block)};
    for (int axis = 0; axis < 3; axis++) {
        const int64_t cell = lf_common_multiple(lf_extent_along(spans[0], axis), lf_extent_along(spans[1], axis));
        const int64_t own = *lf_axis_of(&c->blocks[0], axis) =
            lf_max(1, cell / lf_max(1, lf_extent_along(spans[0], axis)));
        const int64_t other = *lf_axis_of(&c->blocks[1], axis) =
            lf_max(1, cell / lf_max(1, lf_extent_along(spans[1], axis)));
        const int64_t blocks = lf_extent_along(ours->geometry.grid, axis);
        const int64_t busy =
            blocks > own ? lf_count_busy_blocks(reference->kernel, ours, axis, blocks, reference->budget) : blocks;
        *lf_axis_of(&ends[0], axis) = ((busy > 0 ? busy : blocks) - 1) / own;
        *lf_axis_of(&ends[1], axis) =
            lf_max((blocks - 1) / own, (lf_extent_along(theirs->geometry.grid, axis) - 1) / other);
    }
}

static int64_t scattered(uint64_t *state, int64_t last)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int64_t)(*state >> 33) % (last + 1);
}

/* Whether one more cell stays within so many blocks of the reference. */
static bool has_room(const cutter *c, int64_t blocks)
{
    return lf_side_blocks(&c->pairing->reference) + lf_shape_volume(c->blocks[0]) <= blocks;
}

void lf_take_parts(const lf_reference *reference, lf_pairing *pairing, lf_depth depth, int64_t block_steps)
{
    cutter c = {.pairing = pairing};
    lf_dim3 ends[2];
    find_last_cells(reference, &c, ends);
    const lf_dim3 last = ends[0], middle = {last.x / 2, last.y / 2, last.z / 2};
    const int64_t few = LF_CHEAP_RUN / block_steps, many = depth == LF_THOROUGH ? LF_FAIR_RUN / 2 / block_steps : few;
    pairing->reference.box_count = pairing->candidate.box_count = 0;
    pairing->whole = false;
    add_cell(&c, (lf_dim3){0, 0, 0});
    add_cell(&c, last);
    for (int axis = 0; axis < 3; axis++) {
        lf_dim3 beyond = last;
        *lf_axis_of(&beyond, axis) = lf_extent_along(ends[1], axis);
        add_cell(&c, beyond);
    }
    /* A problem that has shrunk has them elsewhere. */
    for (size_t i = 0; pairing->shrunk.count == 0 && i < lf_count_landmarks(reference) && i < LF_MOST_PARTS / 2; i++) {
        const lf_dim3 block = lf_landmark(reference, i);
        add_cell(&c, (lf_dim3){block.x / c.blocks[0].x, block.y / c.blocks[0].y, block.z / c.blocks[0].z});
    }
    if (has_room(&c, many))
        add_cell(&c, middle);
    /* Neighbours show races between blocks. */
    for (int axis = 0; axis < 3 && has_room(&c, many); axis++) {
        lf_dim3 next = middle;
        *lf_axis_of(&next, axis) = lf_min(lf_extent_along(middle, axis) + 1, lf_extent_along(last, axis));
        add_cell(&c, next);
    }
    for (int corner = 1; depth == LF_THOROUGH && corner < 7 && has_room(&c, many); corner++)
        add_cell(&c, (lf_dim3){corner & 1 ? last.x : 0, corner & 2 ? last.y : 0, corner & 4 ? last.z : 0});
    uint64_t state = 0;
    for (int i = 0; depth == LF_THOROUGH && i < LF_MOST_PARTS && has_room(&c, few); i++)
        add_cell(&c, (lf_dim3){scattered(&state, last.x), scattered(&state, last.y), scattered(&state, last.z)});
}
