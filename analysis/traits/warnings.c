/* The source lines that waste sectors, conflict in the banks or leave lanes idle. Generated data blame none. */
#include <math.h>

#include "analysis/traits/counts.h"
#include "support/format.h"

enum {
    WIDEST_RECORD = 32, /* bytes: a warp's records then stay in the L1 cache from one member to the next */
    MOST_OF_A_KIND = 4
};

/* An access that is so rare among a kernel's does no harm. */
static const double least_harmful_share = 0.05;
/* Of sectors or passes, over the fewest that would do. */
static const double harmful_excess = 1.95;
static const double harmful_idle_share = 0.3;

typedef struct warner {
    lf_analyser *a;
    lf_list warnings;
    lf_map lines;
    size_t kind_count;
} warner;

/* Once for each line, and only for the first few. */
static void warn(warner *w, const char *id, int32_t index, const char *message)
{
    const lf_ptx_instruction *instruction = lf_instruction(w->a->flow, index);
    const int64_t key[] = {*id, instruction->op, instruction->file, lf_or(instruction->line, instruction->ptx_line)};
    if (w->kind_count == MOST_OF_A_KIND || lf_map_get(&w->lines, key, sizeof key))
        return;
    w->kind_count++;
    lf_map_put(w->a->scratch, &w->lines, key, sizeof key, id);
    lf_add_remark(w->a, &w->warnings, id, index, NULL, lf_arena_string(w->a->arena, message));
}

static int64_t stride_along(const lf_access *pattern, int axis)
{
    return axis == 0 ? pattern->stride_x : axis == 1 ? pattern->stride_y : pattern->stride_z;
}

/* A bit for each byte of a record that the loads of an array touch, or its stores. NULL if it has no small records. */
static uint32_t *coverage_of(const lf_analyser *a, lf_map *records, const lf_global_access *access)
{
    if (access->pattern.stride_x <= 1 || access->stride_x > WIDEST_RECORD)
        return NULL;
    const uint64_t key[] = {access->site->address.bases, access->kind, (uint64_t)access->stride_x};
    if (!lf_map_get(records, key, sizeof key))
        lf_map_put(a->scratch, records, key, sizeof key, lf_arena_alloc(a->scratch, 1, sizeof(uint32_t)));
    return lf_map_get(records, key, sizeof key);
}

static void cover(uint32_t *bits, const lf_global_access *access)
{
    const uint64_t size = (uint64_t)access->stride_x, first = access->counts->firsts[access->counts->leader] % size;
    const uint64_t step = access->counts->second ? access->counts->second % size + size - first : 0;
    for (uint64_t trip = 0; trip < size && (access->pattern.count < 0 || (double)trip < access->pattern.count); trip++)
        for (uint64_t byte = 0; byte < (uint64_t)access->site->bytes; byte++)
            *bits |= UINT32_C(1) << (first + trip * step + byte) % size;
}

/* All but the rare ones, and those that together take whole records, such as a float3 or an RGB pixel. */
static lf_list accesses_that_matter(const lf_analyser *a)
{
    lf_map records = {0};
    double total = 0;
    for (size_t i = 0; i < a->accesses.count; i++) {
        const lf_global_access *access = a->accesses.items[i];
        uint32_t *bits = coverage_of(a, &records, access);
        if (bits)
            cover(bits, access);
        total += fmax(0, access->pattern.count);
    }
    lf_list found = {0};
    for (size_t i = 0; i < a->accesses.count; i++) {
        const lf_global_access *access = a->accesses.items[i];
        const uint32_t *bits = coverage_of(a, &records, access);
        const bool whole = bits && __builtin_popcount(*bits) == access->stride_x;
        if (!whole && (access->pattern.count < 0 || access->pattern.count >= least_harmful_share * total))
            lf_list_push(a->scratch, &found, access);
    }
    return found;
}

static bool is_wasteful(const lf_access_counts *counts)
{
    return (double)counts->cost >= harmful_excess * (double)counts->least_cost;
}

/* A warp can be laid along any axis of the block, but along only one for all accesses. */
static void warn_of_sectors(warner *w)
{
    const lf_analyser *a = w->a;
    const lf_list accesses = accesses_that_matter(a);
    for (int axis = 1; axis < 3; axis++) {
        bool mendable = lf_extent_along(a->run->launch.block, axis) > 1;
        for (size_t i = 0; i < accesses.count; i++)
            mendable &= stride_along(&LF_ITEMS(lf_global_access, accesses)[i]->pattern, axis) <= 1;
        if (mendable)
            return;
    }
    for (size_t i = 0; i < accesses.count; i++) {
        const lf_global_access *access = accesses.items[i];
        const double requests = (double)access->counts->requests;
        const bool crosswise = a->result->block_dimensions > 1 && access->pattern.stride_y <= 1;
        if (access->pattern.stride_x > 1 && is_wasteful(access->counts))
            warn(w, "uncoalesced", access->instruction,
                 lf_arena_printf(
                     a->scratch,
                     "%s is uncoalesced: neighbouring threads are %lld elements apart, so a warp takes %.3g "
                     "sectors where %.3g would do. %s.",
                     access->kind == LF_OP_LOAD    ? "A load"
                     : access->kind == LF_OP_STORE ? "A store"
                                                   : "An atomic",
                     (long long)access->pattern.stride_x, (double)access->counts->cost / requests,
                     (double)access->counts->least_cost / requests,
                     crosswise ? "Another shape would spoil another access, so pass the data through a shared tile"
                               : "Change the layout, or give neighbouring threads neighbouring elements"));
    }
}

static void warn_of_conflicts(warner *w)
{
    const lf_analyser *a = w->a;
    double total = 0;
    for (int32_t i = 0; i < a->flow->program.instruction_count; i++)
        total += a->run->accesses[i] && a->run->accesses[i]->space == LF_SPACE_SHARED
                     ? (double)a->run->accesses[i]->cost
                     : 0;
    for (int32_t i = 0; i < a->flow->program.instruction_count; i++) {
        const lf_access_counts *counts = a->run->accesses[i];
        if (counts && counts->space == LF_SPACE_SHARED && !(a->flow->sites[i]->address.inputs & a->unknown) &&
            is_wasteful(counts) && (double)counts->cost >= least_harmful_share / 4 * total)
            warn(w, "bank-conflict", i,
                 lf_arena_printf(
                     a->scratch,
                     "A shared %s has %.3g-way bank conflicts at a block of %s. Pad the rows, or change the index.",
                     lf_instruction(a->flow, i)->op == LF_OP_LOAD ? "load" : "store",
                     (double)counts->cost / (double)counts->least_cost,
                     lf_format_shape(a->scratch, a->run->launch.block)));
    }
}

static void warn_of_divergence(warner *w)
{
    const lf_analyser *a = w->a;
    for (int32_t i = 0;
         a->items == (double)lf_shape_volume(a->run->launch.block) && i < a->flow->program.instruction_count; i++)
        if (a->run->idle[i] > harmful_idle_share * a->run->issued &&
            !(a->flow->origins[lf_guard_value(a->flow, i)].inputs & a->unknown))
            warn(w, "divergence", i,
                 lf_arena_printf(a->scratch,
                                 "A branch divides its warps at a block of %s, and leaves their lanes idle for %.0f%% "
                                 "of the instructions.",
                                 lf_format_shape(a->scratch, a->run->launch.block),
                                 100 * a->run->idle[i] / a->run->issued));
}

void lf_list_warnings(lf_analyser *a)
{
    warner w = {.a = a};
    warn_of_sectors(&w);
    w.kind_count = 0;
    warn_of_conflicts(&w);
    w.kind_count = 0;
    warn_of_divergence(&w);
    if (a->flow->cooperative)
        lf_add_remark(a, &w.warnings, "grid-sync", LF_PTX_NONE, NULL,
                      "It synchronises the grid, so it needs a cooperative launch, with all its blocks resident.");
    a->result->warnings = LF_ITEMS(lf_code_remark, w.warnings);
    a->result->warning_count = w.warnings.count;
}
