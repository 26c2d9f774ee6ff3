/* The blocks of a cluster, in a direct run: their places, their barrier, and the addresses of each other's memory. */
#include "analysis/interpreter/warp.h"
#include "model/inputs.h"

static lf_dim3 cluster_shape(const lf_worker *worker)
{
    return worker->cluster_size > 0 ? worker->request->cluster : lf_shape_1d(1);
}

void lf_run_cluster(lf_worker *worker, lf_dim3 position)
{
    const lf_dim3 shape = worker->request->cluster;
    const int32_t size = worker->cluster_size = (int32_t)lf_shape_volume(shape);
    for (int32_t rank = 0; rank < size; rank++) {
        const lf_dim3 place = {position.x * shape.x + rank % shape.x, position.y * shape.y + rank / shape.x % shape.y,
                               position.z * shape.z + rank / shape.x / shape.y};
        if (!(worker->cluster[rank] = lf_start_block(worker, place)))
            return;
    }
    for (bool ended = false; !ended && !lf_stopped(worker);) {
        ended = true;
        for (int32_t rank = 0; rank < size; rank++)
            ended &= lf_run_block(worker, worker->cluster[rank]);
    }
    for (int32_t rank = 0; rank < size; rank++) {
        worker->cluster[rank]->next = worker->spare_blocks;
        worker->spare_blocks = worker->cluster[rank];
    }
}

static int64_t rank_of(const lf_warp *warp)
{
    const lf_dim3 shape = cluster_shape(warp->worker), at = warp->block->position;
    return at.x % shape.x + shape.x * (at.y % shape.y + shape.y * (at.z % shape.z));
}

/* Unknown for a register of another kind. */
static int64_t read_register(const lf_warp *warp, lf_token name)
{
    const lf_dim3 shape = cluster_shape(warp->worker);
    const lf_token stem = lf_token_next_part(&name), part = lf_token_next_part(&name);
    const int axis = lf_token_is(part, "z") ? 2 : lf_token_is(part, "y");
    const int64_t extent = lf_extent_along(shape, axis), at = lf_extent_along(warp->block->position, axis);
    const struct {
        const char *name;
        int64_t value;
    } registers[] = {{"%cluster_ctarank", rank_of(warp)},
                     {"%cluster_nctarank", lf_shape_volume(shape)},
                     {"%cluster_ctaid", at % extent},
                     {"%cluster_nctaid", extent},
                     {"%clusterid", at / extent},
                     {"%nclusterid", lf_extent_along(warp->worker->request->grid, axis) / extent},
                     {"%is_explicit_cluster", warp->worker->cluster_size > 0}};
    for (size_t i = 0; i < LF_COUNT(registers); i++)
        if (lf_token_is(stem, registers[i].name))
            return registers[i].value;
    return LF_UNKNOWN;
}

/* If every thread that has not ended has arrived, the barrier starts afresh. */
static void complete_barrier(const lf_warp *warp)
{
    lf_block *const *blocks = warp->worker->cluster_size > 0 ? warp->worker->cluster : &warp->block;
    const int64_t size = lf_max(warp->worker->cluster_size, 1);
    for (int64_t rank = 0; rank < size; rank++)
        for (int32_t i = 0; i < blocks[rank]->warp_count; i++)
            if (blocks[rank]->warps[i].alive & ~blocks[rank]->warps[i].at_cluster_barrier)
                return;
    for (int64_t rank = 0; rank < size; rank++)
        for (int32_t i = 0; i < blocks[rank]->warp_count; i++)
            blocks[rank]->warps[i].at_cluster_barrier = 0;
}

static lf_progress_made use_barrier(lf_warp *warp, const lf_ptx_instruction *instruction, uint32_t lanes)
{
    if (instruction->suffixes & LF_PTX_ARRIVE) {
        warp->at_cluster_barrier |= lanes;
        warp->worker->changes++;
        return LF_STEP_DONE;
    }
    if (warp->at_cluster_barrier & lanes)
        complete_barrier(warp);
    return warp->at_cluster_barrier & lanes ? LF_STEP_BLOCKED : LF_STEP_DONE;
}

static void map_addresses(lf_warp *warp, const lf_warp_step *step, uint32_t lanes)
{
    lf_lanes addresses;
    lf_find_addresses(warp, step, 0, lanes, &addresses);
    FOR_EACH_LANE(lane, warp->worker->cluster_size > 0 ? lanes : 0) {
        const uint32_t rank = (uint32_t)lf_min(lf_input(warp, step->inputs[1])->low[lane], LF_LARGEST_CLUSTER);
        addresses.low[lane] = (uint32_t)lf_low_bits(addresses.low[lane], LF_RANK_SHIFT) | (rank + 1) << LF_RANK_SHIFT;
    }
    lf_blend(&warp->registers[step->results[0]], &addresses, lanes);
}

lf_progress_made lf_run_cluster_step(lf_warp *warp, const lf_warp_step *step, uint32_t lanes)
{
    const lf_ptx_instruction *instruction = step->instruction;
    const bool apart = lf_shape_volume(warp->worker->request->cluster) > 1 && warp->worker->cluster_size == 0;
    const int64_t value = read_register(warp, instruction->name);
    if (apart || warp->worker->executable->window_count > 1 << (LF_RANK_SHIFT - LF_WINDOW_BITS))
        return LF_STEP_UNKNOWN;
    if (lf_token_starts(instruction->name, "barrier.cluster."))
        return use_barrier(warp, instruction, lanes);
    if (lf_token_starts(instruction->name, "mapa.") && instruction->input_count == 2) {
        map_addresses(warp, step, lanes);
        return LF_STEP_DONE;
    }
    if (!lf_known(value) || instruction->result_count != 1 || instruction->input_count != 1)
        return LF_STEP_UNKNOWN;
    lf_lanes values;
    lf_broadcast(&values, (uint64_t)value);
    lf_blend(&warp->registers[step->results[0]], &values, lanes);
    return LF_STEP_DONE;
}
