/* Choosing the block to count, and values for the missing arguments that leave it something to do. */
#include "analysis/traits/counts.h"

enum {
    /* Without the work, a problem large enough to have an inside, and small enough for 32-bit indices. */
    NOMINAL_LENGTH = 1 << 20,
    NOMINAL_SIDE = 4096,
    WIDEST_GRID = 1 << 30, /* in threads */
    SMALLEST_STAND_IN = 128,
    MOST_TRIES = 8,
    SEARCH_BUDGET = 1000000
};

static bool uses_axis(const lf_flow *flow, int axis)
{
    return flow->reads_thread[axis] || flow->reads_block[axis];
}

static lf_dim3 nominal_work(const lf_flow *flow)
{
    if (!uses_axis(flow, 1) && !uses_axis(flow, 2))
        return lf_shape_1d(NOMINAL_LENGTH);
    return (lf_dim3){NOMINAL_SIDE, uses_axis(flow, 1) ? NOMINAL_SIDE : 1, uses_axis(flow, 2) ? NOMINAL_SIDE / 16 : 1};
}

static bool is_flag(const lf_slot *slot)
{
    return slot->bits <= 16 || slot->content >= LF_CONTENT_HALF;
}

/* A missing integer is first taken to be the length of the shortest side. */
static int64_t first_stand_in(lf_dim3 work)
{
    int64_t side = lf_min(work.x, INT32_MAX);
    for (int axis = 1; axis < 3; axis++)
        side = lf_extent_along(work, axis) > 1 ? lf_min(side, lf_extent_along(work, axis)) : side;
    return lf_max(side, lf_min(work.x, SMALLEST_STAND_IN));
}

static lf_list with_stand_ins(const lf_analyser *a, const lf_list *arguments, int64_t value)
{
    lf_list all = {0};
    for (size_t i = 0; i < a->flow->slots.count; i++) {
        const lf_slot *slot = a->flow->slots.items[i];
        const lf_argument stand_in = {slot->parameter, slot->offset, is_flag(slot) ? 1 : (double)value, ""};
        if (!slot->pointer && !lf_argument_of(arguments, slot))
            lf_list_add(a->scratch, &all, &stand_in, sizeof stand_in);
    }
    for (size_t i = 0; i < arguments->count; i++)
        lf_list_push(a->scratch, &all, arguments->items[i]);
    return all;
}

/* Without the work, a grid-stride loop gets so many blocks that a thread has one item, whatever the arguments. */
static lf_dim3 grid_to_count(const lf_analyser *a, lf_dim3 block)
{
    const bool widens = !lf_known(a->work.x) && a->flow->grid_stride && !a->flow->chunked;
    const int64_t widest = uses_axis(a->flow, 1) || uses_axis(a->flow, 2) ? NOMINAL_LENGTH : WIDEST_GRID;
    lf_dim3 grid = lf_grid_for(a->kernel, a->extent, block);
    for (int axis = 0; axis < 3; axis++) {
        int64_t *blocks = lf_axis_of(&grid, axis);
        if (widens && a->flow->program.reads[LF_SPECIAL_GRID_SIZE + axis] && a->flow->reads_block[axis])
            *blocks = lf_max(*blocks, widest / lf_shape_volume(block));
        *blocks = lf_min(*blocks, INT32_MAX);
    }
    return grid;
}

static bool may_write(const lf_flow *flow)
{
    for (int32_t i = 0; i < flow->program.instruction_count; i++)
        if (lf_global_site(flow, i) && lf_writes(lf_instruction(flow, i)->op))
            return true;
    return false;
}

/*
 * Where the work per thread grows across the grid, the middle block has the average. One that writes nothing has none,
 * so others are tried. The very middle of a flattened array is the start of a row, and so on its border.
 */
static const lf_counts *count_a_busy_block(lf_analyser *a, const lf_list *arguments)
{
    static const double second = -1;
    const double fractions[] = {0.50503, second, 0, 0.2718, 0.7853};
    const size_t first = lf_known(a->work.x) ? 0 : 1, end = lf_known(a->work.x) ? LF_COUNT(fractions) : 3;
    const int64_t limit = a->steps + SEARCH_BUDGET;
    const lf_counts *chosen = NULL;
    for (size_t i = first; i < end && !(chosen && (chosen->writes || a->steps > limit || !may_write(a->flow))); i++) {
        lf_dim3 position;
        for (int axis = 0; axis < 3; axis++) {
            const int64_t last = lf_extent_along(a->launch.grid, axis) - 1;
            *lf_axis_of(&position, axis) = fractions[i] < 0 ? last > 1 : (int64_t)(fractions[i] * (double)last);
        }
        const lf_counts *counts = lf_count_block(a, arguments, position, 0);
        chosen = counts && (!chosen || counts->writes) ? counts : chosen;
    }
    return chosen;
}

/* A bit if an access is made, and one for each axis along which it moves. Without a run, those that it could have. */
static unsigned signs_of_life(lf_analyser *a, const lf_counts *run, int32_t index)
{
    const lf_access_counts *seen = run ? run->accesses[index] : NULL;
    if (run && (!seen || seen->space != LF_SPACE_GLOBAL))
        return 0;
    unsigned signs = 1;
    for (int axis = 0; axis < 3; axis++)
        if (a->flow->sites[index]->address.sources & (uint32_t)LF_FROM_THREAD << axis &&
            lf_extent_along(a->launch.block, axis) > 1 &&
            (!seen || lf_usual_stride(seen, a->launch.block, axis, false) != 0))
            signs |= 2U << axis;
    a->steps += seen ? lf_shape_volume(a->launch.block) : 0;
    return signs;
}

/* How much of the kernel a run shows: the signs of life among the reads of each array, and among its writes. */
static int liveliness(lf_analyser *a, const lf_counts *run)
{
    unsigned signs[2][64] = {0};
    int sum = 0;
    for (int32_t i = 0; i < a->flow->program.instruction_count; i++) {
        const lf_site *site = lf_global_site(a->flow, i);
        if (!site)
            continue;
        unsigned *known =
            &signs[lf_writes(lf_instruction(a->flow, i)->op)][__builtin_ctzll(site->address.bases | LF_INPUT_DATA)];
        const unsigned fresh = signs_of_life(a, NULL, i) & ~*known ? signs_of_life(a, run, i) & ~*known : 0;
        sum += __builtin_popcount(fresh);
        *known |= fresh;
    }
    return sum;
}

/* The side of a flattened square is shorter than the work, and a radius or a lag is far shorter. */
static void try_smaller_stand_ins(lf_analyser *a, int64_t first)
{
    static const int64_t values[] = {1024, 4};
    const int ideal = liveliness(a, NULL);
    const int64_t limit = a->steps + SEARCH_BUDGET - a->run->steps;
    int best = liveliness(a, a->run), tries = 0;
    for (size_t k = 0; k < LF_COUNT(values); k++) {
        for (size_t i = 0; i < a->flow->slots.count && best < ideal && tries < MOST_TRIES && a->steps < limit; i++) {
            const lf_slot *slot = a->flow->slots.items[i];
            if (!(a->unknown & lf_slot_bit(i)) || slot->pointer || is_flag(slot) || !lf_steers(slot) ||
                values[k] >= first)
                continue;
            const lf_list tried = lf_with_argument(a->scratch, &a->arguments, slot, values[k]);
            const lf_counts *counts = count_a_busy_block(a, &tried);
            const int found = counts ? liveliness(a, counts) : 0;
            tries++;
            if (found > best) {
                best = found;
                a->run = counts;
                a->arguments = tried;
            }
        }
    }
}

bool lf_is_within_work(const lf_analyser *a, lf_dim3 position, int64_t rank)
{
    const lf_dim3 item = lf_item_of(a->kernel, a->launch.block, position, rank);
    return item.x < a->extent.x && item.y < a->extent.y && item.z < a->extent.z;
}

/* Without the work, the kernel's own bounds say which threads take part. */
static double count_items(const lf_analyser *a)
{
    const lf_dim3 position = a->run->position;
    int64_t within = 0, busy = 0;
    for (int64_t rank = 0; rank < lf_shape_volume(a->launch.block); rank++)
        within += lf_is_within_work(a, position, rank);
    for (int32_t i = 0; i < a->flow->program.instruction_count; i++)
        busy = lf_max(busy, a->run->accesses[i] ? a->run->accesses[i]->threads : 0);
    const bool first = position.x + position.y + position.z == 0;
    return (double)(!lf_known(a->work.x) && first && busy > 0 ? busy : lf_max(within, 1));
}

void lf_take_sample(lf_analyser *a, const lf_list *given, lf_dim3 block)
{
    const lf_dim3 work = lf_known(a->work.x) ? a->work : nominal_work(a->flow);
    a->extent = lf_items_of(a->kernel, work, block);
    a->launch = (lf_geometry){grid_to_count(a, block), block, 0};
    const bool one_block = lf_shape_volume(a->extent) == 1;
    const lf_list bounded = lf_fill_bounds(a->scratch, a->kernel, given, one_block ? work : a->extent, block);
    a->unknown = LF_INPUT_DATA | lf_missing_inputs(a->flow, &bounded);
    a->arguments = with_stand_ins(a, &bounded, first_stand_in(work));
    a->run = count_a_busy_block(a, &a->arguments);
    if (!a->run)
        return;
    if (a->unknown != LF_INPUT_DATA)
        try_smaller_stand_ins(a, first_stand_in(work));
    a->items = count_items(a);
}
