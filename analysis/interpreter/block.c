/* Starting a block, and taking its warps through their barriers. */
#include "analysis/interpreter/warp.h"

enum {
    IDLE_ROUNDS = 16, /* of polling, after which a block makes way for others */
    CACHE_LINE = 64
};

static lf_lanes *special(const lf_warp *warp, int index)
{
    const lf_executable *executable = warp->worker->executable;
    return executable->flow->program.reads[index] ? &warp->registers[executable->specials[index]] : NULL;
}

static void set_uniform(const lf_warp *warp, int index, int64_t value)
{
    lf_lanes *lanes = special(warp, index);
    if (lanes)
        lf_broadcast(lanes, (uint32_t)value);
}

static void number_threads(const lf_warp *warp)
{
    const lf_dim3 size = warp->worker->request->block;
    const uint32_t width = (uint32_t)size.x, height = (uint32_t)size.y, first = warp->number * LF_WARP_SIZE;
    uint32_t indices[3][LF_WARP_SIZE], x = first % width, y = first / width % height, z = first / width / height;
    FOR_ALL_LANES(lane) {
        indices[0][lane] = x;
        indices[1][lane] = y;
        indices[2][lane] = z;
        x = x + 1 == width ? 0 : x + 1;
        y = x > 0 ? y : y + 1 == height ? 0 : y + 1;
        z += x == 0 && y == 0;
    }
    for (int axis = 0; axis < 3; axis++)
        if (special(warp, LF_SPECIAL_THREAD + axis))
            memcpy(special(warp, LF_SPECIAL_THREAD + axis)->low, indices[axis], sizeof indices[axis]);
}

static void set_specials(const lf_warp *warp)
{
    const lf_run_request *request = warp->worker->request;
    number_threads(warp);
    for (int axis = 0; axis < 3; axis++) {
        set_uniform(warp, LF_SPECIAL_BLOCK_SIZE + axis, lf_extent_along(request->block, axis));
        set_uniform(warp, LF_SPECIAL_GRID_SIZE + axis, lf_extent_along(request->grid, axis));
    }
    set_uniform(warp, LF_SPECIAL_WARP, warp->number);
    if (request->cooperative || !request->direct)
        set_uniform(warp, LF_SPECIAL_WORKSPACE, (int64_t)(lf_region_start(LF_WORKSPACE_REGION) >> 32));
    set_uniform(warp, LF_SPECIAL_DYNAMIC_SMEM, request->dynamic_smem);
    for (uint32_t lane = 0; special(warp, LF_SPECIAL_LANE) && lane < LF_WARP_SIZE; lane++)
        special(warp, LF_SPECIAL_LANE)->low[lane] = lane;
    for (int kind = 0; kind < 5; kind++) {
        lf_lanes *masks = special(warp, LF_SPECIAL_LANE_MASK + kind);
        for (uint32_t lane = 0, own = 1; masks && lane < LF_WARP_SIZE; lane++, own <<= 1)
            masks->low[lane] = (const uint32_t[]){own, own - 1, 2 * own - 1, 0 - 2 * own, 0 - own}[kind];
    }
}

static lf_block *new_block(lf_worker *worker)
{
    const lf_executable *executable = worker->executable;
    const size_t warps = (size_t)lf_ceil_div(lf_shape_volume(worker->request->block), LF_WARP_SIZE);
    const size_t slots = (size_t)executable->slot_count,
                 grains = worker->request->direct ? 1 : (worker->shared_room >> executable->shared_grain) + 1;
    lf_arena *arena = worker->scratch;
    const lf_block block = {.warps = lf_worker_alloc(worker, arena, warps, sizeof(lf_warp)),
                            .warp_count = (int32_t)warps,
                            .shared = lf_worker_alloc(worker, arena, worker->shared_room, 1),
                            .local = lf_worker_alloc(worker, arena, warps * LF_WARP_SIZE, executable->local_bytes),
                            .writers = lf_worker_alloc(worker, arena, grains, sizeof(lf_touch)),
                            .readers = lf_worker_alloc(worker, arena, grains, sizeof(lf_touch))};
    char *room = lf_worker_alloc(worker, arena, warps * slots + 1, sizeof(lf_lanes));
    lf_block *made = lf_worker_alloc(worker, arena, 1, sizeof *made);
    if (!room || !made || !block.warps || lf_stopped(worker))
        return NULL;
    *made = block;
    lf_lanes *registers = (lf_lanes *)(room + (0 - (uintptr_t)room) % CACHE_LINE);
    for (size_t i = 0; i < warps; i++) {
        made->warps[i] = (lf_warp){.block = made,
                                   .worker = worker,
                                   .registers = registers + i * slots,
                                   .constants = executable->constants,
                                   .number = (uint32_t)i};
        set_specials(&made->warps[i]);
    }
    return made;
}

/* The special registers have the first slots, and only blockIdx and the carry differ from block to block. */
LF_VECTORISED static void reset_registers(const lf_warp *warp)
{
    const lf_executable *executable = warp->worker->executable;
    const int32_t first = executable->specials[LF_SPECIAL_CARRY];
    memset(warp->registers + first, 0, (size_t)(executable->lasting_slots - first) * sizeof(lf_lanes));
    for (int axis = 0; axis < 3; axis++)
        if (executable->flow->program.reads[LF_SPECIAL_BLOCK + axis])
            lf_broadcast(&warp->registers[executable->specials[LF_SPECIAL_BLOCK + axis]],
                         (uint32_t)lf_extent_along(warp->block->position, axis));
}

/* What a thread reads before writing it must not depend on the block that had this memory before. */
lf_block *lf_start_block(lf_worker *worker, lf_dim3 position)
{
    const lf_executable *executable = worker->executable;
    lf_block *block = worker->spare_blocks ? worker->spare_blocks : new_block(worker);
    if (!block)
        return NULL;
    const int64_t threads = lf_shape_volume(worker->request->block);
    worker->spare_blocks = block->next;
    block->next = NULL;
    block->position = position;
    block->start = ++worker->clock;
    block->running = (uint32_t)lf_low_bits(UINT64_MAX, block->warp_count) & ~worker->request->absent_warps;
    block->dynamic_smem = (uint32_t)worker->request->dynamic_smem;
    memset(block->barriers, 0, sizeof block->barriers);
    memset(block->local, 0, (size_t)threads * executable->local_bytes);
    worker->fuel -=
        threads * executable->local_bytes / 128 + block->warp_count * (8 + (int64_t)executable->lasting_slots);
    for (lf_warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        warp->alive = (uint32_t)lf_low_bits(UINT64_MAX, (int32_t)(threads - (int64_t)warp->number * LF_WARP_SIZE));
        warp->paths[0] = (lf_path){0, warp->alive, LF_READY};
        warp->path_count = (int32_t)(block->running >> warp->number & 1);
        warp->arrived = warp->gives_way = false;
        warp->at_cluster_barrier = 0;
        warp->settled = block->start;
        reset_registers(warp);
    }
    return block;
}

static void pass(lf_warp *warp, const lf_barrier *barrier)
{
    for (lf_path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        const lf_warp_step *step = &warp->worker->executable->steps[path->step];
        const lf_ptx_op reduction = step->instruction->combine;
        FOR_EACH_LANE(lane, step->instruction->result_count > 0 ? path->lanes : 0)
            warp->registers[step->results[0]].low[lane] = reduction == LF_OP_POPC  ? barrier->ayes
                                                          : reduction == LF_OP_AND ? barrier->ayes == barrier->votes
                                                                                   : barrier->ayes > 0;
        *path = (lf_path){path->step + 1, path->lanes, LF_READY};
    }
    warp->arrived = false;
    warp->gives_way = warp->worker->request->direct;
}

static void release(lf_worker *worker, lf_block *block, lf_barrier *barrier)
{
    if (!barrier->expected && !(block->running & ~barrier->waiting))
        lf_forget_reads(worker);
    else
        lf_record_reads(worker);
    const uint32_t now = ++worker->clock;
    for (int i = 0; !barrier->expected && i < LF_MAX_WARPS; i++) /* those that have ended too */
        barrier->seen[i] = now;
    FOR_EACH_LANE(number, barrier->waiting) {
        lf_warp *warp = &block->warps[number];
        for (int i = 0; i < LF_MAX_WARPS; i++)
            warp->seen[i] = warp->seen[i] > barrier->seen[i] ? warp->seen[i] : barrier->seen[i];
        warp->settled = barrier->expected ? warp->settled : now;
        pass(warp, barrier);
    }
    *barrier = (lf_barrier){0};
}

/* A barrier counts whole warps. One that is given no count waits for all that have not ended. */
static bool is_complete(const lf_block *block, const lf_barrier *barrier)
{
    return barrier->arrived &&
           (barrier->expected ? __builtin_popcount(barrier->arrived) * LF_WARP_SIZE >= barrier->expected
                              : !(block->running & ~barrier->arrived));
}

static bool waits_whole(const lf_warp *warp)
{
    for (const lf_path *path = warp->paths; path < warp->paths + warp->path_count; path++)
        if (path->wait != LF_AT_BARRIER)
            return false;
    return warp->path_count > 0;
}

static void arrive(lf_worker *worker, lf_warp *warp)
{
    const lf_warp_step *const steps = worker->executable->steps, *step = &steps[warp->paths[0].step];
    const uint32_t lane = lf_first_lane(warp->paths[0].lanes), number = lf_input(warp, step->inputs[0])->low[lane];
    const bool reduces = step->instruction->result_count > 0, waits = !(step->instruction->suffixes & LF_PTX_ARRIVE);
    lf_barrier *barrier = &warp->block->barriers[number % LF_BARRIER_COUNT];
    if (step->instruction->input_count > 1 + reduces)
        barrier->expected = (int32_t)lf_min(lf_input(warp, step->inputs[1])->low[lane], INT32_MAX);
    for (const lf_path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        const lf_warp_step *own = &steps[path->step];
        if (lf_input(warp, own->inputs[0])->low[lf_first_lane(path->lanes)] != number)
            lf_raise(warp, own, lf_first_lane(path->lanes), LF_STOP_DEADLOCK);
        const int32_t last = (int32_t)lf_max(own->instruction->input_count - 1, 0);
        barrier->ayes += reduces ? (uint32_t)__builtin_popcount(lf_predicate_input(warp, own, last) & path->lanes) : 0;
    }
    barrier->votes += (uint32_t)__builtin_popcount(warp->alive);
    for (int i = 0; barrier->expected && i < LF_MAX_WARPS; i++)
        barrier->seen[i] = warp->seen[i] > barrier->seen[i] ? warp->seen[i] : barrier->seen[i];
    barrier->seen[warp->number] = ++worker->clock;
    barrier->arrived |= 1U << warp->number;
    barrier->waiting |= (uint32_t)waits << warp->number;
    worker->fuel -= 8;
    warp->arrived = true;
    if (!waits)
        pass(warp, barrier);
    if (is_complete(warp->block, barrier))
        release(worker, warp->block, barrier);
}

/* False if every warp was waiting at a barrier. */
static bool run_round(lf_worker *worker, lf_block *block)
{
    bool ran = false;
    for (int32_t i = 0; i < block->warp_count && !lf_stopped(worker); i++) {
        lf_warp *warp = &block->warps[worker->request->backwards ? block->warp_count - 1 - i : i];
        if (warp->arrived || warp->path_count == 0)
            continue;
        ran = true;
        lf_run_warp(warp);
        block->running &= ~((uint32_t)(warp->path_count == 0) << warp->number);
        if (waits_whole(warp)) {
            worker->changes++;
            arrive(worker, warp);
        }
    }
    return ran;
}

/* Warps that ended may have completed a barrier. If not, none can complete. */
static void settle_barriers(lf_worker *worker, lf_block *block)
{
    for (lf_barrier *barrier = block->barriers; barrier < block->barriers + LF_BARRIER_COUNT; barrier++) {
        if (barrier->waiting && (is_complete(block, barrier) || worker->request->lenient)) {
            release(worker, block, barrier);
            return;
        }
    }
    const lf_warp *warp = &block->warps[lf_first_lane(block->running)];
    lf_raise(warp, &worker->executable->steps[warp->paths[0].step], lf_first_lane(warp->paths[0].lanes),
             LF_STOP_DEADLOCK);
}

bool lf_run_block(lf_worker *worker, lf_block *block)
{
    for (int idle = 0; block->running && idle < IDLE_ROUNDS && !lf_stopped(worker);) {
        const uint64_t changes = worker->changes;
        if (!run_round(worker, block))
            settle_barriers(worker, block);
        idle = worker->changes == changes ? idle + 1 : 0;
    }
    if (block->running)
        lf_record_reads(worker);
    lf_forget_reads(worker);
    return !block->running;
}
