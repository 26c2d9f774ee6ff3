/* Launches on the interpreter, a wave at a time, with this GPU's SM numbers and clocks. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/names.h"
#include "tests/stand_in/ptx/kernel.h"

enum {
    FINE_STEP = 1000, /* of the timer, as on older GPUs */
    COARSE_STEPS = 8, /* in a wait of many blocks: so few that they need no further turn */
    TIME_SLICE = 1000000
};

/* The two that a kernel can be given. Each has a region of its own, so that an overrun of one misses the other. */
static lf_allocation buffers[2];

static struct {
    uint64_t now, step;
    int first, last; /* blocks of the wave */
} timer;

static lf_allocation *find_buffer(const lf_allocations *all, uint64_t address)
{
    (void)all;
    const uint32_t index = lf_region_of(address) - LF_FIRST_LOADED_REGION;
    return index < LF_COUNT(buffers) && buffers[index].bytes ? &buffers[index] : NULL;
}

static void *place_buffer(uint32_t index, const void *held)
{
    buffers[index] = (lf_allocation){.bytes = (uint8_t *)held,
                                     .size = held ? (int64_t)gpu_size_of(held) : 0,
                                     .address = held ? lf_region_start(LF_FIRST_LOADED_REGION + index) : 0};
    return (void *)(uintptr_t)buffers[index].address; /* NOLINT(performance-no-int-to-ptr): an address on the GPU */
}

/* The interpreter runs a block to its end unless it polls. So the loops of `reside` are marked, and its blocks overlap.
 */
static bool make_loops_poll(lf_arena *arena, lf_executable *executable)
{
    lf_warp_step *steps = lf_arena_copy(arena, executable->steps, (size_t)executable->step_count * sizeof *steps);
    for (int32_t i = 0; steps && i < executable->step_count; i++)
        steps[i].polls |= steps[i].op == LF_OP_BRANCH && steps[i].target <= i;
    executable->steps = steps;
    executable->serial = true;
    return steps != NULL;
}

const lf_prepared *prepare_kernel(lf_arena *arena, const lf_ptx *ptx, size_t index)
{
    static const lf_allocations allocations = {.find = find_buffer};
    const lf_code_options options = {.work = LF_DIM3_UNKNOWN, .block = {2, 2, 2}, .allocations = &allocations};
    const lf_prepared *kernel;
    if (lf_prepare_kernel(arena, ptx, index, &options, &kernel, NULL) != LF_OK)
        return NULL;
    if (strcmp(kernel->name, "reside") != 0)
        return kernel;
    lf_prepared *own = lf_arena_copy(arena, kernel, sizeof *kernel);
    return own && make_loops_poll(arena, &own->executable) ? own : NULL;
}

/* Time passes as the last block of the wave reads it, so it stands still until all have started. */
static uint64_t read_special(const void *context, lf_token name, lf_dim3 block)
{
    const job *j = context;
    const int64_t number = block.x + block.y * j->s->grid[0];
    if (lf_token_is(name, "%smid"))
        return (uint64_t)sm_id((int)(number - timer.first) % j->gpu->sms);
    if (lf_token_is(name, "%clock"))
        return (uint32_t)(uint64_t)((double)timer.now * CYCLES_PER_NS);
    const uint32_t ticks = (uint32_t)(timer.now += number == timer.last ? timer.step : 0);
    if (timer.now / TIME_SLICE % 2 && strcmp(j->f->name, "watch") == 0 && getenv("STAND_IN_BUSY"))
        timer.now += TIME_SLICE;
    return ticks;
}

static bool has_time(const void *context)
{
    (void)context;
    return true;
}

static void log_execution(const function *f)
{
    const char *path = getenv("STAND_IN_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%s\n", f->name);
        fclose(log);
    }
}

/* An overrun that a GPU might let pass is a fault here. */
static void report_fault(lf_arena *arena, const job *j, const lf_execution *run)
{
    const lf_fault *fault = run->fault.stop ? &run->fault : &run->overrun;
    if (!fault->stop)
        return;
    const char *words = lf_fault_words(arena, j->f->code, fault);
    fprintf(stderr, "stand-in: in %s, %s\n", j->f->name, words ? words : "the interpreter stopped");
    *j->fault = ILLEGAL_ADDRESS;
}

static void run_blocks(const job *j, int first, int count)
{
    const lf_executable *executable = &((const lf_prepared *)j->f->code)->executable;
    const shape *s = j->s;
    lf_arena *arena = lf_arena_new();
    lf_box *boxes = arena ? lf_arena_alloc(arena, (size_t)count, sizeof *boxes) : NULL;
    if (!boxes)
        abort();
    size_t rows = 0;
    for (int64_t b = first, end = first + count, width = s->grid[0]; b < end; b += boxes[rows++].count.x)
        boxes[rows] = (lf_box){{b % width, b / width, 0}, {lf_min(width - b % width, end - b), 1, 1}};
    lf_probe_args args = j->args;
    args.in = place_buffer(0, args.in);
    args.out = place_buffer(1, args.out);
    const lf_run_request request = {.executable = executable,
                                    .grid = {s->grid[0], s->grid[1], s->grid[2]},
                                    .block = {s->block[0], s->block[1], s->block[2]},
                                    .boxes = boxes,
                                    .box_count = rows,
                                    .dynamic_smem = s->dynamic_smem,
                                    .parameters = lf_real_parameters(arena, executable, (void *[]){&args}),
                                    .backwards = j->f->runs % 2, /* a missing barrier may show in only one order */
                                    .budget = LF_MAX_BUDGET,
                                    .memory = INT64_C(4) << 30,
                                    .workers = 1,
                                    .direct = true,
                                    .has_time = has_time,
                                    .read_special = read_special,
                                    .context = j};
    const lf_execution *run = lf_execute(&request);
    if (!run)
        abort();
    report_fault(arena, j, run);
    lf_free(run);
    lf_arena_free(arena);
}

void code_run(const job *j)
{
    log_execution(j->f);
    run_blocks(j, 0, j->blocks);
}

double code_wait(const job *j)
{
    /* The low half of the timer wraps during the first wait. */
    const uint64_t start = (UINT64_C(1) << 32) - j->args.ticks / 2;
    double ticks = 0;
    log_execution(j->f);
    timer.now = start;
    timer.step = j->blocks > 1 ? j->args.ticks / COARSE_STEPS + 1 : FINE_STEP;
    for (timer.first = 0; timer.first < j->blocks && !*j->fault; timer.first += j->capacity) {
        const uint64_t first_reading = timer.now + timer.step;
        timer.last = (int)lf_min(timer.first + j->capacity, j->blocks) - 1;
        run_blocks(j, timer.first, timer.last + 1 - timer.first);
        ticks += timer.now > first_reading ? (double)(timer.now - first_reading) : 0;
    }
    return ticks;
}
