/* The source lines that waste sectors, conflict in the banks or leave lanes idle. Generated data blame none. */
#include "analysis/traits/counts.h"
#include "support/format.h"

enum {
    WIDEST_RECORD = 32, /* bytes: a warp's records then stay in the L1 cache from one member to the next */
    MOST_OF_A_KIND = 3
};

/* Of sectors or passes, over the fewest that would do. */
static const double harmful_excess = 1.95;
/* Wasted sectors among all sectors, or wasted passes among the instructions of warps. */
static const double harmful_waste = 0.1;
static const double harmful_idle_share = 0.3;
/* Of all that is wasted, what a line must waste to be named. */
static const double blamed_share = 0.1;

/* What the instructions of one line cost. Unrolling makes many of one. */
typedef struct culprit {
    int32_t instruction;            /* the first */
    const lf_global_access *access; /* its own, if it has one */
    double requests, cost, least_cost;
} culprit;

typedef struct suspects {
    lf_list lines;
    lf_map by_line;
    double waste;
} suspects;

static double waste_of(const culprit *line)
{
    return line->cost - line->least_cost;
}

/* In PTX without lines, the accesses of one kind to one array count as one line. */
static void blame(const lf_analyser *a, suspects *all, culprit one)
{
    const lf_ptx_instruction *instruction = lf_instruction(a->flow, one.instruction);
    const lf_site *site = a->flow->sites[one.instruction];
    const bool by_array = !lf_known(instruction->line) && site;
    const int64_t key[] = {instruction->file,
                           by_array ? site->address.variable : lf_or(instruction->line, instruction->ptx_line),
                           by_array ? (int64_t)site->address.bases : 0, by_array || one.access ? instruction->op : 0};
    culprit *line = lf_map_get(&all->by_line, key, sizeof key);
    all->waste += waste_of(&one);
    if (!line) {
        lf_map_put(a->scratch, &all->by_line, key, sizeof key, lf_list_add(a->scratch, &all->lines, &one, sizeof one));
        return;
    }
    line->requests += one.requests;
    line->cost += one.cost;
    line->least_cost += one.least_cost;
}

/* The worst few, worst first. None unless all together waste more than is `harmless`. */
static lf_list worst_lines(const lf_analyser *a, suspects *all, double harmless)
{
    lf_list found = {0};
    for (int round = 0; round < MOST_OF_A_KIND && all->waste > harmless; round++) {
        culprit *worst = NULL;
        for (size_t i = 0; i < all->lines.count; i++)
            worst = !worst || waste_of(all->lines.items[i]) > waste_of(worst) ? all->lines.items[i] : worst;
        if (!worst || (round > 0 && waste_of(worst) < blamed_share * all->waste))
            break;
        lf_list_add(a->scratch, &found, worst, sizeof *worst);
        worst->cost = worst->least_cost;
    }
    return found;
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

/* All but those that together take whole records, such as a float3 or an RGB pixel. */
static lf_list without_whole_records(const lf_analyser *a)
{
    lf_map records = {0};
    for (size_t i = 0; i < a->accesses.count; i++) {
        uint32_t *bits = coverage_of(a, &records, a->accesses.items[i]);
        if (bits)
            cover(bits, a->accesses.items[i]);
    }
    lf_list found = {0};
    for (size_t i = 0; i < a->accesses.count; i++) {
        const lf_global_access *access = a->accesses.items[i];
        const uint32_t *bits = coverage_of(a, &records, access);
        if (!bits || __builtin_popcount(*bits) != access->stride_x)
            lf_list_push(a->scratch, &found, access);
    }
    return found;
}

static bool is_wasteful(const lf_access_counts *counts)
{
    return counts->cost >= harmful_excess * counts->least_cost;
}

/* A warp can be laid along any axis of the block, but along only one for all accesses, the rare ones aside. */
static bool another_shape_mends(const lf_analyser *a, const lf_list *accesses)
{
    for (int axis = 1; axis < 3; axis++) {
        double all = 0, strided = 0;
        for (size_t i = 0; i < accesses->count; i++) {
            const lf_global_access *access = accesses->items[i];
            all += access->counts->requests;
            strided += stride_along(&access->pattern, axis) > 1 ? access->counts->requests : 0;
        }
        if (lf_extent_along(a->launch.block, axis) > 1 && strided < harmful_waste / 2 * all)
            return true;
    }
    return false;
}

static void warn_of_sectors(lf_analyser *a, lf_list *warnings)
{
    const lf_list accesses = without_whole_records(a);
    suspects all = {0};
    double sectors = 0;
    if (another_shape_mends(a, &accesses))
        return;
    for (size_t i = 0; i < a->accesses.count; i++)
        sectors += LF_ITEMS(lf_global_access, a->accesses)[i]->counts->cost;
    for (size_t i = 0; i < accesses.count; i++) {
        const lf_global_access *access = accesses.items[i];
        const lf_access_counts *counts = access->counts;
        if (access->pattern.stride_x > 1 && is_wasteful(counts))
            blame(a, &all, (culprit){access->instruction, access, counts->requests, counts->cost, counts->least_cost});
    }
    const lf_list lines = worst_lines(a, &all, harmful_waste * sectors);
    for (size_t i = 0; i < lines.count; i++) {
        const culprit *line = lines.items[i];
        const lf_global_access *access = line->access;
        const char *kind = access->kind == LF_OP_LOAD    ? "A load"
                           : access->kind == LF_OP_STORE ? "A store"
                                                         : "An atomic";
        const bool crosswise = a->launch.block.y > 1 && access->pattern.stride_y == 1;
        lf_add_remark(a, warnings, "uncoalesced", line->instruction, NULL,
                      lf_arena_printf(
                          a->arena,
                          "%s is uncoalesced: neighbouring threads are %lld elements apart, so a warp "
                          "takes %.3g sectors where %.3g would do. %s.",
                          kind, (long long)access->pattern.stride_x, line->cost / line->requests,
                          line->least_cost / line->requests,
                          crosswise ? "Another shape would spoil another access, so pass the data through a shared tile"
                                    : "Change the layout, or give neighbouring threads neighbouring elements"));
    }
}

static void warn_of_conflicts(lf_analyser *a, lf_list *warnings)
{
    suspects all = {0};
    for (int32_t i = 0; i < a->flow->program.instruction_count; i++) {
        const lf_access_counts *counts = a->run->accesses[i];
        if (counts && counts->space == LF_SPACE_SHARED && !(a->flow->sites[i]->address.inputs & a->unknown) &&
            is_wasteful(counts))
            blame(a, &all, (culprit){i, NULL, counts->requests, counts->cost, counts->least_cost});
    }
    const lf_list lines = worst_lines(a, &all, harmful_waste * a->run->issued / LF_WARP_SIZE);
    for (size_t i = 0; i < lines.count; i++) {
        const culprit *line = lines.items[i];
        lf_add_remark(a, warnings, "bank-conflict", line->instruction, NULL,
                      lf_arena_printf(a->arena,
                                      "Shared memory has %.3g-way bank conflicts here at a block of %s. Pad the rows, "
                                      "or change the index.",
                                      line->cost / line->least_cost, lf_format_shape(a->scratch, a->launch.block)));
    }
}

/* The lanes past the end of the work are idle through no fault of the code. */
static void warn_of_divergence(lf_analyser *a, lf_list *warnings)
{
    suspects all = {0};
    if (a->items < (double)lf_shape_volume(a->launch.block))
        return;
    for (int32_t i = 0; i < a->flow->program.instruction_count; i++)
        if (a->run->idle[i] > 0 && !(a->flow->origins[lf_guard_value(a->flow, i)].inputs & a->unknown))
            blame(a, &all, (culprit){.instruction = i, .cost = a->run->idle[i]});
    const lf_list lines = worst_lines(a, &all, 0);
    for (size_t i = 0; i < lines.count; i++) {
        const culprit *line = lines.items[i];
        if (line->cost > harmful_idle_share * a->run->issued)
            lf_add_remark(a, warnings, "divergence", line->instruction, NULL,
                          lf_arena_printf(a->arena,
                                          "A branch divides its warps at a block of %s, and so wastes %.0f%% of their "
                                          "lanes' time. Let the threads of a warp go the same way.",
                                          lf_format_shape(a->scratch, a->launch.block),
                                          100 * line->cost / a->run->issued));
    }
}

void lf_list_warnings(lf_analyser *a)
{
    lf_list warnings = {0};
    warn_of_sectors(a, &warnings);
    warn_of_conflicts(a, &warnings);
    warn_of_divergence(a, &warnings);
    if (a->flow->cooperative)
        lf_add_remark(a, &warnings, "grid-sync", LF_PTX_NONE, NULL,
                      "It synchronises the grid, so it needs a cooperative launch, with all its blocks resident.");
    a->result->warnings = LF_ITEMS(lf_code_remark, warnings);
    a->result->warning_count = warnings.count;
}
