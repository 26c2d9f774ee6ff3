#include "commands/shared/findings.h"

#include "launchfit/occupancy.h"

const lf_field lf_grid_and_block_fields[] = {
    {LF_FIELD(lf_launch, grid)},
    {LF_FIELD(lf_launch, block)},
    {0},
};
const lf_field lf_dynamic_smem_field[] = {
    {LF_FIELD(lf_launch, dynamic_smem)},
    {0},
};

static const lf_field occupancy_field[] = {
    {LF_FIELD(lf_residency, occupancy)},
    {0},
};
static const lf_field waves_field[] = {
    {LF_FIELD(lf_waves, waves)},
    {0},
};

const lf_field lf_occupancy_and_waves_fields[] = {
    {LF_RECORD(lf_occupancy, residency, occupancy_field)},
    {LF_RECORD(lf_occupancy, waves, waves_field)},
    {0},
};

static const lf_field better_fields[] = {
    {LF_RECORD(lf_better_launch, launch, lf_grid_and_block_fields)},
    {LF_RECORD(lf_better_launch, launch, lf_dynamic_smem_field)},
    {LF_FIELD(lf_better_launch, occupancy)},
    {LF_FIELD(lf_better_launch, predicted_speedup)},
    {LF_FIELD(lf_better_launch, text)},
    {0},
};

const lf_field lf_finding_fields[] = {
    {LF_FIELD(lf_finding, id)},
    {"severity", LF_CHOICE(lf_finding, severity, LF_SEVERITIES)},
    {LF_FIELD(lf_finding, kernel)},
    {LF_RECORD(lf_finding, launch, lf_grid_and_block_fields)},
    {LF_FIELD(lf_finding, library)},
    {LF_FIELD(lf_finding, message)},
    {LF_FIELD(lf_finding, calls)},
    {LF_FIELD(lf_finding, stake_ns)},
    {"assumptions", LF_TEXTS(lf_finding, assumptions, assumption_count)},
    {"better", LF_RECORD(lf_finding, better, better_fields)},
    {LF_FIELD(lf_finding, remedy)},
    {0},
};

lf_value lf_ranks_value(lf_arena *arena, const lf_list *peers)
{
    double *ranks = lf_arena_alloc(arena, peers->count + 1, sizeof *ranks);
    size_t count = 0;
    for (size_t i = 0; ranks && i < peers->count; i++)
        if (lf_known(LF_ITEMS(lf_peer, *peers)[i]->rank))
            ranks[count++] = (double)LF_ITEMS(lf_peer, *peers)[i]->rank;
    return lf_numbers_value(ranks, count);
}
