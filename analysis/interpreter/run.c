/* Dealing blocks out to the CPU's threads. */
#include <pthread.h>
#include <sched.h>

#include "analysis/interpreter/image.h"

enum {
    MOST_WORKERS = 64,
    STEPS_PER_WORKER = 1000000, /* less is not worth a thread */
    BYTES_PER_STEP = 16         /* that the CPU's kernel hands out and clears */
};

void *lf_worker_alloc(lf_worker *worker, lf_arena *arena, size_t count, size_t size)
{
    const int64_t bytes = lf_saturating_multiply((int64_t)count, (int64_t)size);
    void *memory = NULL;
    if (!lf_stopped(worker) && bytes <= worker->request->memory && atomic_fetch_sub(worker->memory, bytes) >= bytes)
        memory = lf_arena_alloc(arena, count, size);
    if (memory && arena != worker->scratch)
        worker->fuel -= bytes / BYTES_PER_STEP;
    if (!memory && !lf_stopped(worker))
        worker->run->fault = (lf_fault){.stop = LF_STOP_MEMORY, .instruction = LF_PTX_NONE, .variable = LF_PTX_NONE};
    return memory;
}

bool lf_refuel(lf_worker *worker)
{
    const lf_run_request *request = worker->request;
    if (!request->direct || !request->has_time(request->context))
        return false;
    worker->fuel = request->budget / 2; /* so that count_workers sees that much was spent */
    return true;
}

static lf_dim3 position_of(const lf_run_request *request, int64_t number)
{
    const lf_box *box = request->boxes;
    for (; number >= lf_shape_volume(box->count); box++)
        number -= lf_shape_volume(box->count);
    return (lf_dim3){box->first.x + number % box->count.x, box->first.y + number / box->count.x % box->count.y,
                     box->first.z + number / box->count.x / box->count.y};
}

/* Runs a block, and returns it if it has to wait for others. */
static lf_block *resume(lf_worker *worker, lf_block *block)
{
    if (!block || !lf_run_block(worker, block))
        return block;
    block->next = worker->spare_blocks;
    worker->spare_blocks = block;
    return NULL;
}

/* Each worker has the whole budget, so that the outcome does not depend on their number. */
static void share_spending(lf_worker *worker)
{
    const int64_t spent = worker->told_fuel - worker->fuel;
    if (!worker->spent || worker->request->direct || spent < STEPS_PER_WORKER)
        return;
    worker->told_fuel = worker->fuel;
    if (atomic_fetch_add(worker->spent, spent) + spent > worker->request->budget)
        worker->fuel = -1;
}

/* Blocks run one after another, and only those that wait stay in memory. */
static void *work(void *context)
{
    lf_worker *worker = context;
    lf_block *waiting = NULL, **last = &waiting;
    while (lf_runs_in_clusters(worker->request) && worker->next < worker->end && !lf_stopped(worker))
        lf_run_cluster(worker, position_of(worker->request, worker->next++));
    while ((worker->next < worker->end || waiting) && !lf_stopped(worker)) {
        lf_block *block = waiting;
        share_spending(worker);
        if (worker->next < worker->end) {
            block = lf_start_block(worker, position_of(worker->request, worker->next++));
        } else {
            waiting = block->next;
            last = waiting ? last : &waiting;
        }
        if ((block = resume(worker, block))) {
            block->next = NULL;
            *last = block;
            last = &block->next;
        }
    }
    return NULL;
}

static bool hire(lf_worker *worker, const lf_run_request *request, atomic_llong *memory)
{
    const lf_executable *executable = request->executable;
    const int64_t room = !executable->has_dynamic_smem
                             ? 0
                             : lf_min(lf_max(request->dynamic_smem, request->smem_room), LF_MAX_DYNAMIC_SMEM);
    *worker = (lf_worker){.request = request,
                          .executable = executable,
                          .run = lf_arena_new_root(sizeof(lf_execution)),
                          .scratch = lf_arena_new(),
                          .memory = memory,
                          .fuel = request->budget,
                          .told_fuel = request->budget,
                          .shared_room = executable->shared_bytes + (uint32_t)room};
    const lf_memory_image image = {.grain = executable->global_grain};
    if (worker->run) {
        worker->run->undefined_read = LF_PTX_NONE;
        worker->run->image = lf_arena_copy(lf_arena_of(worker->run), &image, sizeof image);
    }
    if (worker->run && worker->run->image && worker->scratch)
        return true;
    lf_free(worker->run);
    lf_arena_free(worker->scratch);
    return false;
}

static void absorb(lf_worker *first, const lf_worker *other)
{
    lf_execution *run = first->run;
    const lf_execution *theirs = other->run;
    first->fuel -= first->request->budget - other->fuel;
    run->fault = run->fault.stop ? run->fault : theirs->fault;
    run->overrun = run->overrun.stop ? run->overrun : theirs->overrun;
    run->undefined_read = run->undefined_read == LF_PTX_NONE ? theirs->undefined_read : run->undefined_read;
    run->repeats |= theirs->repeats;
    run->dynamic_smem = lf_max(run->dynamic_smem, theirs->dynamic_smem);
    for (int32_t i = 0; i < theirs->race_count; i++)
        lf_note_race(run, theirs->races[i]);
    lf_arena_free(other->scratch);
    if (lf_arena_own(lf_arena_of(run), theirs))
        lf_merge_images(first, theirs->image);
}

static int64_t count_workers(const lf_worker *first, int64_t blocks)
{
    cpu_set_t cores;
    const lf_run_request *request = first->request;
    const int64_t steps = lf_saturating_multiply(request->budget - first->fuel, blocks);
    if (request->workers > 0)
        return lf_min(lf_min(request->workers, MOST_WORKERS), blocks);
    if (steps < 2 * (int64_t)STEPS_PER_WORKER || sched_getaffinity(0, sizeof cores, &cores) != 0)
        return 1;
    return lf_min(lf_min(CPU_COUNT(&cores), MOST_WORKERS), lf_min(blocks, steps / STEPS_PER_WORKER));
}

/* The first block shows whether the rest are worth sharing. New threads inherit the rounding mode. */
static void share_work(lf_worker *first, int64_t blocks)
{
    lf_worker workers[MOST_WORKERS];
    pthread_t threads[MOST_WORKERS];
    first->end = 1;
    work(first);
    const int64_t count = lf_stopped(first) ? 1 : count_workers(first, blocks - 1), share = (blocks - 1) / count;
    int64_t hired = 0;
    atomic_llong spent = 0;
    first->spent = &spent;
    for (first->end = blocks; hired + 1 < count && hire(&workers[hired], first->request, first->memory); hired++) {
        workers[hired].spent = &spent;
        workers[hired].end = first->end;
        workers[hired].next = first->end - share;
        if (pthread_create(&threads[hired], NULL, work, &workers[hired]) != 0) {
            absorb(first, &workers[hired]);
            break;
        }
        first->end -= share;
    }
    work(first);
    while (hired-- > 0) {
        pthread_join(threads[hired], NULL);
        absorb(first, &workers[hired]);
    }
    first->spent = NULL;
}

const lf_execution *lf_execute(const lf_run_request *given)
{
    lf_run_request request = *given;
    request.budget = lf_min(request.budget, LF_MAX_BUDGET);
    request.dynamic_smem = lf_max(0, lf_min(request.dynamic_smem, LF_MAX_DYNAMIC_SMEM));
    atomic_llong memory = request.memory;
    lf_worker worker;
    if (!hire(&worker, &request, &memory))
        return NULL;
    const int64_t threads = lf_shape_volume(request.block);
    for (size_t i = 0; i < request.box_count; i++)
        worker.end = lf_saturating_add(worker.end, lf_shape_volume(request.boxes[i].count));
    lf_execution *run = worker.run;
    if (threads < 1 || threads > LF_MAX_THREADS ||
        (lf_runs_in_clusters(&request) && lf_shape_volume(request.cluster) > LF_LARGEST_CLUSTER))
        run->fault = (lf_fault){.stop = LF_STOP_MEMORY, .instruction = LF_PTX_NONE, .variable = LF_PTX_NONE};
    if (worker.end > 1 && !request.executable->serial && !request.observer)
        share_work(&worker, worker.end);
    else
        work(&worker);
    if (worker.fuel < 0 && !run->fault.stop && !request.direct)
        run->fault = (lf_fault){.stop = LF_STOP_BUDGET, .instruction = LF_PTX_NONE, .variable = LF_PTX_NONE};
    run->steps = request.budget - lf_max(worker.fuel, 0);
    run->memory = request.memory - memory;
    const lf_status status = lf_arena_failed(worker.scratch) ? LF_ERROR_MEMORY : LF_OK;
    lf_arena_free(worker.scratch);
    return lf_arena_finish(run, status, NULL) == LF_OK ? run : NULL;
}
