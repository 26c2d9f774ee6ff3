#include "analysis/interpreter/warp.h"
#include "analysis/kernel.h"

enum {
    MEMORY = 64 << 20,
    SMALL_INTEGERS = 16,
    SMEM_ROOM = 256 << 10
};

typedef struct reach_watcher {
    lf_observer observer;
    const lf_flow *flow;
    lf_reach reach;
    int64_t *stores; /* by instruction */
} reach_watcher;

static void watch(lf_observer *observer, lf_warp *warp, const lf_warp_step *step, uint32_t lanes)
{
    reach_watcher *w = (reach_watcher *)observer;
    const lf_site *site = lf_global_site(w->flow, step->index);
    if (!site || !(lanes = lf_guarded_lanes(warp, step, lanes)))
        return;
    const bool by_thread = site->address.sources & LF_FROM_ANY_THREAD,
               by_block = site->address.sources & LF_FROM_ANY_BLOCK;
    w->reach.threaded[warp->number] |= by_thread ? lanes : 0;
    w->reach.indexed[warp->number] |= by_thread && by_block ? lanes : 0;
    w->reach.works |= by_block;
    w->stores[step->index] += step->op == LF_OP_STORE ? __builtin_popcount(lanes) : 0;
}

/* Unrolled stores to one array count together. */
static bool stores_once(lf_arena *arena, const reach_watcher *w, int64_t threads)
{
    lf_map arrays = {0};
    for (int32_t i = 0; i < w->flow->program.instruction_count; i++) {
        const uint64_t *array = w->stores[i] ? &w->flow->sites[i]->address.bases : NULL;
        if (array && (w->stores[i] != threads || lf_map_get(&arrays, array, sizeof *array)))
            return false;
        if (array)
            lf_map_put(arena, &arrays, array, sizeof *array, array);
    }
    return arrays.count > 0;
}

lf_reach lf_find_reach(lf_arena *arena, const lf_prepared *kernel, const lf_list *arguments, lf_geometry launch,
                       lf_dim3 position, int64_t budget)
{
    lf_arena *scratch = lf_arena_new();
    reach_watcher w = {.observer = {watch}, .flow = &kernel->flow};
    const lf_execution *run = NULL;
    if (scratch) {
        const lf_generated memory = lf_generated_memory(kernel, 0, SMALL_INTEGERS, false);
        const lf_run_request request = {.executable = &kernel->executable,
                                        .grid = launch.grid,
                                        .block = launch.block,
                                        .boxes = &(lf_box){position, {1, 1, 1}},
                                        .box_count = 1,
                                        .dynamic_smem = launch.dynamic_smem,
                                        .smem_room = SMEM_ROOM,
                                        .parameters = lf_pack_arguments(scratch, kernel, arguments),
                                        .source = &memory.source,
                                        .lenient = true,
                                        .budget = budget,
                                        .memory = MEMORY,
                                        .observer = &w.observer};
        w.stores = lf_arena_alloc(scratch, (size_t)kernel->flow.program.instruction_count, sizeof *w.stores);
        run = lf_arena_failed(scratch) ? NULL : lf_execute(&request);
    }
    if (run) {
        w.reach.one_store_each = stores_once(scratch, &w, lf_shape_volume(launch.block));
        w.reach.complete = run->fault.stop == LF_STOP_NONE;
        w.reach.steps = run->steps;
        w.reach.dynamic_smem = run->dynamic_smem;
    } else {
        lf_arena_set_failed(arena);
    }
    lf_free(run);
    lf_arena_free(scratch);
    return w.reach;
}
