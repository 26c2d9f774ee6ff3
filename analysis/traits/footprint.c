/*
 * The bytes that must cross to or from DRAM: each element that is read, once, and each that is written, once.
 * An array reaches from the lowest address that the sampled blocks touch to the highest, and no more of it is counted
 * than the accesses could cover.
 */
#include <math.h>

#include "analysis/traits/counts.h"

typedef struct extent {
    double lowest, highest;
    double traffic;
    bool bounded; /* by the addresses that were seen */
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
        const extent fresh = {INFINITY, -INFINITY, 0, true};
        found = lf_list_add(a->scratch, &known->all, &fresh, sizeof fresh);
        lf_map_put(a->scratch, &known->by_key, key, sizeof key, found);
    }
    return found;
}

/* Trips that were skipped would have gone on as those that were made. */
static void widen(const lf_analyser *a, extent *array, const lf_counts *run, const lf_global_access *access)
{
    const lf_access_counts *seen = run->accesses[access->instruction];
    const lf_ptx_block *blocks = a->flow->graph.blocks;
    const int32_t block = a->flow->block_of[access->instruction];
    if (!seen || seen->space != LF_SPACE_GLOBAL)
        return;
    double factor = 1;
    for (int32_t loop = blocks[block].loop; loop != LF_PTX_NONE; loop = blocks[loop].outer_loop)
        factor = fmax(factor, lf_leap_factor(&run->loops[loop], block));
    const double first = (double)seen->firsts[seen->leader], step = seen->second ? (double)seen->second - first : 0;
    const double further = ((double)seen->last - first + step) * (factor - 1);
    array->lowest = fmin(array->lowest, (double)seen->lowest + fmin(further, 0));
    array->highest = fmax(array->highest, (double)seen->highest + fmax(further, 0) + access->site->bytes);
}

static void add(const lf_analyser *a, extent *array, const lf_global_access *access)
{
    const lf_origin *address = &access->site->address;
    array->traffic += access->pattern.count * (double)access->site->bytes * (double)lf_volume(a->work);
    array->bounded &= !(address->inputs & a->unknown) || !(address->sources & (LF_FROM_ANY_THREAD | LF_FROM_ANY_BLOCK));
    widen(a, array, a->run, access);
    for (size_t i = 0; i < a->corners.count; i++)
        widen(a, array, a->corners.items[i], access);
}

/* False if the last block has nothing to do, because the work was overstated. Then the arrays' ends were not seen. */
static bool saw_the_end(const lf_analyser *a)
{
    for (size_t i = 0; i < a->accesses.count; i++)
        if (LF_ITEMS(lf_counts, a->corners)[1]->accesses[LF_ITEMS(lf_global_access, a->accesses)[i]->instruction])
            return true;
    return false;
}

double lf_bytes_moved(const lf_analyser *a)
{
    if (a->corners.count < 2)
        return LF_UNKNOWN;
    arrays known = {0};
    for (size_t i = 0; i < a->accesses.count; i++) {
        const lf_global_access *access = a->accesses.items[i];
        if (access->pattern.count < 0 || access->stride_inputs & ~LF_INPUT_DATA)
            return LF_UNKNOWN;
        extent *array = extent_of(a, &known, access);
        if (array)
            add(a, array, access);
    }
    const bool whole = saw_the_end(a);
    double bytes = 0;
    for (size_t i = 0; i < known.all.count; i++) {
        const extent *array = known.all.items[i];
        bytes += array->bounded && whole ? fmin(array->traffic, array->highest - array->lowest) : array->traffic;
    }
    return bytes;
}
