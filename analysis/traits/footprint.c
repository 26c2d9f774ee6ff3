/*
 * The bytes that must cross to or from DRAM: each element that is read, once, and each that is written, once.
 * An array reaches from the lowest address that the sampled blocks touch to the highest, and no more of it is counted
 * than the accesses could cover.
 */
#include <math.h>

#include "analysis/traits/counts.h"

enum {
    CHEAP_BLOCK = 60000 /* steps */
};

typedef struct extent {
    double lowest, highest;
    double traffic;
    bool bounded; /* by the addresses that were seen */
    bool at_ends; /* the first or the last block touches it */
} extent;

typedef struct arrays {
    lf_map by_key;
    lf_list all;
} arrays;

static extent *extent_of(const lf_analyser *a, arrays *known, const lf_global_access *access)
{
    const uint64_t key[] = {access->site->address.bases, (uint64_t)access->site->address.variable,
                            access->kind != LF_OP_LOAD};
    extent *found = lf_map_get(&known->by_key, key, sizeof key);
    if (!found) {
        const extent fresh = {INFINITY, -INFINITY, 0, true, false};
        found = lf_list_add(a->scratch, &known->all, &fresh, sizeof fresh);
        lf_map_put(a->scratch, &known->by_key, key, sizeof key, found);
    }
    return found;
}

/* False if this block did not make the access. */
static bool widen(extent *array, const lf_counts *run, const lf_global_access *access)
{
    const lf_access_counts *seen = run->accesses[access->instruction];
    if (!seen || seen->space != LF_SPACE_GLOBAL)
        return false;
    array->lowest = fmin(array->lowest, (double)seen->lowest);
    array->highest = fmax(array->highest, (double)seen->highest + access->site->bytes);
    return true;
}

static void add(const lf_analyser *a, extent *array, const lf_global_access *access, const lf_counts *const ends[2])
{
    const lf_provenance *address = &access->site->address;
    array->traffic += access->pattern.count * (double)access->site->bytes * (double)lf_volume(a->work);
    array->bounded &= !(address->inputs & a->unknown) || !(address->sources & (LF_FROM_ANY_THREAD | LF_FROM_ANY_BLOCK));
    array->at_ends |= !(address->sources & LF_FROM_ANY_BLOCK);
    widen(array, a->run, access);
    for (int i = 0; i < 2; i++)
        array->at_ends |= widen(array, ends[i], access);
}

static uint32_t warp_of(int64_t rank)
{
    return 1U << ((uint32_t)rank % LF_MAX_THREADS / LF_WARP_SIZE);
}

/* Of a costly block only the first and last warps are run, and the last that is within the work. */
static const lf_counts *count_end(lf_analyser *a, lf_dim3 position)
{
    if (lf_shape_equal(position, a->run->position))
        return a->run;
    if (a->run->steps <= CHEAP_BLOCK)
        return lf_count_block(a, &a->arguments, position, 0);
    const int64_t last = lf_shape_volume(a->launch.block) - 1;
    int64_t within = last;
    while (within > 0 && !lf_is_within_work(a, position, within))
        within--;
    return lf_count_block(a, &a->arguments, position, ~(warp_of(0) | warp_of(last) | warp_of(within)));
}

static bool is_busy(const lf_analyser *a, const lf_counts *run)
{
    for (size_t i = 0; run && i < a->accesses.count; i++)
        if (run->accesses[LF_ITEMS(lf_global_access, a->accesses)[i]->instruction])
            return true;
    return false;
}

/* The last block may hold only a border. If the one before has nothing to do either, the work was overstated. */
static const lf_counts *count_last(lf_analyser *a)
{
    const lf_dim3 grid = a->launch.grid;
    const lf_counts *last = count_end(a, (lf_dim3){grid.x - 1, grid.y - 1, grid.z - 1});
    if (is_busy(a, last))
        return last;
    return count_end(a, (lf_dim3){lf_max(grid.x - 2, 0), lf_max(grid.y - 2, 0), lf_max(grid.z - 2, 0)});
}

static bool can_be_known(const lf_analyser *a)
{
    for (size_t i = 0; i < a->accesses.count; i++) {
        const lf_global_access *access = a->accesses.items[i];
        if (access->pattern.count < 0 || access->stride_inputs & ~LF_INPUT_DATA)
            return false;
    }
    return lf_known(a->work.x) && !a->run->unfinished;
}

double lf_bytes_moved(lf_analyser *a)
{
    if (!can_be_known(a))
        return LF_UNKNOWN;
    const lf_counts *const first = count_end(a, (lf_dim3){0, 0, 0}), *const ends[] = {first, count_last(a)};
    if (!ends[0] || !ends[1])
        return LF_UNKNOWN;
    arrays known = {0};
    for (size_t i = 0; i < a->accesses.count; i++) {
        extent *array = extent_of(a, &known, a->accesses.items[i]);
        if (array)
            add(a, array, a->accesses.items[i], ends);
    }
    const bool whole = is_busy(a, ends[1]);
    double bytes = 0;
    for (size_t i = 0; i < known.all.count; i++) {
        const extent *array = known.all.items[i];
        const bool seen = array->bounded && array->at_ends && whole;
        bytes += seen ? fmin(array->traffic, array->highest - array->lowest) : array->traffic;
    }
    return bytes;
}
