#include "tests/stand_in/gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define KIB 1024

/* The tests expect calibration to find these. The launch is slow, so that the model's finer points do not matter. */
static const double launch_ns = 40000, blocks_per_ns = 2, latency_ns = 300, bytes_per_ns = 200;
static const double cycles_per_ns = 1.5; /* below the clock that the drivers state */

/* clang-format off */
static const gpu gpus[] = {
    {"h100", "NVIDIA H100 80GB HBM3", "sm_90", 132, 32, 64, 32, 64, 512, 8, 228 * KIB, 128, KIB, 48 * KIB, 227 * KIB,
     50 << 20, 2619000, 5120, {18, 18, 16, 16, 16, 16, 16, 16}, 1},
    {"mig", "NVIDIA A100-SXM4-40GB MIG 1g.5gb", "sm_80", 14, 32, 64, 32, 0, 512, 8, 164 * KIB, 128, KIB, 48 * KIB,
     163 * KIB, 5 << 20, 1215000, 640, {0}, 1},
    {"small", "Small Ampere", "sm_86", 20, 32, 48, 16, 0, 512, 8, 100 * KIB, 128, KIB, 48 * KIB, 99 * KIB, 64 * KIB,
     7000000, 128, {0}, 1},
    {"future", "Future GPU", "sm_135", 200, 32, 48, 24, 24, 512, 8, 80 * KIB, 128, KIB, 48 * KIB, 79 * KIB, 96 << 20,
     4000000, 8192, {0}, 1},
    {"mi210", "AMD Instinct MI210", "gfx90a:sramecc+:xnack-", 104, 64, 32, 0, 16, 512, 8, 64 * KIB, 512, 0, 64 * KIB,
     64 * KIB, 0, 0, 0, {0}, 40},
    {"mi300x", "AMD Instinct MI300X", "gfx942:sramecc+:xnack-", 304, 64, 32, 0, 16, 512, 8, 64 * KIB, 512, 0, 64 * KIB,
     64 * KIB, 4 << 20, 1300000, 8192, {0}, 10},
    {"nameless", "", "gfx942:sramecc+:xnack-", 38, 64, 32, 0, 16, 512, 8, 64 * KIB, 512, 0, 64 * KIB, 64 * KIB, 0, 0, 0,
     {0}, 10},
    {"7900xtx", "Radeon RX 7900 XTX", "gfx1100", 48, 32, 64, 0, 32, 1536, 24, 128 * KIB, KIB, 0, 64 * KIB, 64 * KIB, 0,
     0, 0, {0}, 10},
};
/* clang-format on */

enum {
    MAX_FUNCTIONS = 32
};

typedef struct module {
    char options[512];
    function functions[MAX_FUNCTIONS];
    int function_count;
} module;

static struct {
    const gpu *gpu;
    pid_t starter; /* the process that initialised the driver */
    int fault;
    int held, calls, counts;
    bool filled; /* since the last kernel that ran on the host */
    double clock_ns;
} state;

/* What marks every record made through this library as simulated. */
const int launchfit_stand_in = 1;

static int setting(const char *name, int fallback)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : fallback;
}

static bool names(const char *variable, const function *f)
{
    const char *text = getenv(variable);
    return text && strcmp(text, f->name) == 0;
}

static bool is_amd(const gpu *g)
{
    return g->arch[0] == 'g';
}

const gpu *gpu_at(bool amd, int index)
{
    for (const char *id = getenv("STAND_IN_GPUS"); id && *id;) {
        const size_t length = strcspn(id, ",");
        for (size_t i = 0; i < sizeof gpus / sizeof gpus[0]; i++)
            if (strlen(gpus[i].id) == length && strncmp(id, gpus[i].id, length) == 0 && is_amd(&gpus[i]) == amd &&
                index-- == 0)
                return &gpus[i];
        id += length + (id[length] == ',');
    }
    return NULL;
}

void gpu_enter(const gpu *chosen)
{
    state.gpu = chosen;
}

int gpu_injected(const char *name)
{
    const char *plan = getenv("STAND_IN_FAIL");
    const size_t length = strlen(name);
    if (!plan || strncmp(plan, name, length) != 0 || plan[length] != ':')
        return 0;
    char *rest;
    if (strtol(plan + length + 1, &rest, 10) != ++state.calls)
        return 0;
    while (strcmp(rest, ":hang") == 0)
        pause();
    if (strcmp(rest, ":exit") == 0) {
        fputs("LLVM ERROR: giving up\n", stderr);
        exit(1);
    }
    fprintf(stderr, "stand-in: warning from %s\n", name);
    return (int)strtol(rest + 1, NULL, 10);
}

int gpu_start(const char *name)
{
    if (state.starter == 0)
        state.starter = getpid();
    return state.starter == getpid() ? gpu_injected(name) : NOT_INITIALIZED;
}

int gpu_faulted(const char *name)
{
    return state.fault ? state.fault : gpu_injected(name);
}

int gpu_status(const char *name)
{
    return state.gpu ? gpu_faulted(name) : INVALID_CONTEXT;
}

void *gpu_hold(size_t size)
{
    void *held = calloc(1, size);
    if (!held)
        abort();
    state.held++;
    return held;
}

void gpu_release(void *held)
{
    state.held--;
    free(held);
}

__attribute__((destructor)) static void report_leaks(void)
{
    if (state.held != 0)
        fprintf(stderr, "stand-in: %d objects were never released\n", state.held);
}

size_t gpu_free_memory(void)
{
    return (size_t)setting("STAND_IN_MIB", 2) << 20;
}

void gpu_note_fill(void)
{
    state.filled = true;
}

double gpu_clock_us(void)
{
    return state.clock_ns / 1000;
}

/* The stand-in compiler's "machine code" is its options. */
int gpu_load(void **loaded, const char *image)
{
    if (!strstr(image, state.gpu->arch) && !strstr(image, "=compute_"))
        return NO_BINARY_FOR_GPU;
    module *m = *loaded = gpu_hold(sizeof *m);
    snprintf(m->options, sizeof m->options, "%s", image);
    return 0;
}

static int option(const module *m, const char *prefix, int fallback)
{
    const char *found = strstr(m->options, prefix);
    return found ? (int)strtol(found + strlen(prefix), NULL, 10) : fallback;
}

int gpu_function(void **found, void *loaded, const char *name)
{
    module *m = loaded;
    const bool reside = strcmp(name, "reside") == 0, heavy = strcmp(name, "register_heavy") == 0;
    if (reside != option(m, "-DLF_RESIDE=", 0) || (!reside && !run_on_host(name, &(shape){0}, (lf_probe_args){0}, 0)))
        return NOT_FOUND;
    for (int i = 0; i < m->function_count; i++)
        if (strcmp((*found = &m->functions[i], m->functions[i].name), name) == 0)
            return 0;
    function *f = *found = &m->functions[m->function_count++];
    *f = (function){.regs = option(m, "-DLF_REGS=", heavy ? 85 : 16),
                    .static_smem = option(m, "-DLF_STATIC_SMEM=", 0),
                    .barriers = option(m, "-DLF_BARRIERS=", 1),
                    .bound = option(m, "-DLF_BOUND=", heavy ? LF_HEAVY_BOUND : 1024),
                    .carveout = -1};
    f->max_dynamic_smem = state.gpu->block_smem - f->static_smem;
    snprintf(f->name, sizeof f->name, "%s", name);
    return 0;
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

static int in_units(int value, int unit)
{
    return (value + unit - 1) / unit;
}

static int register_warps(const function *f)
{
    const gpu *g = state.gpu;
    return 4 * (g->file_registers / g->register_granule / in_units(f->regs, g->register_granule));
}

int gpu_max_threads(const function *f)
{
    return least(f->bound, register_warps(f) * state.gpu->warp);
}

int gpu_function_attribute(int *value, int attribute, const function *f)
{
    const int values[] = {
        [0] = gpu_max_threads(f), [1] = f->static_smem, [3] = 0, [4] = f->regs, [8] = f->max_dynamic_smem};
    if (attribute > 4 && attribute != 8)
        return INVALID_VALUE;
    *value = values[attribute];
    return 0;
}

int gpu_set_function_attribute(function *f, int attribute, int value)
{
    if (attribute == 8 && value >= 0 && value + f->static_smem <= state.gpu->opt_in_smem)
        f->max_dynamic_smem = value;
    else if (attribute == 9 && value >= -1 && value <= 100)
        f->carveout = value;
    else if (attribute == 14 && state.gpu->gpcs[0] > 0)
        f->large_clusters = value;
    else
        return INVALID_VALUE;
    return 0;
}

static int smem_pool(const function *f, int block_bytes)
{
    static const int sizes[] = {0, 8, 16, 32, 64, 100, 132, 164, 196};
    const int whole = state.gpu->smem;
    for (size_t i = 0; f->carveout >= 0 && i < sizeof sizes / sizeof sizes[0]; i++)
        if (sizes[i] * KIB >= block_bytes && sizes[i] * KIB >= whole * f->carveout / 100)
            return least(sizes[i] * KIB, whole);
    return whole;
}

int gpu_blocks(const function *f, int threads, size_t dynamic_smem)
{
    const gpu *g = state.gpu;
    const int warps = in_units(threads, g->warp);
    const int bytes =
        g->smem_granule * in_units(f->static_smem + (int)dynamic_smem + g->reserved_smem, g->smem_granule);
    int blocks = least(g->warp_slots, register_warps(f)) / warps;
    if (bytes > 0)
        blocks = least(blocks, smem_pool(f, bytes) / bytes);
    if (g->block_slots > 0)
        blocks = least(blocks, g->block_slots);
    if (g->barrier_slots > 0 && (warps > 1 || !is_amd(g)))
        blocks = least(blocks, g->barrier_slots / f->barriers);
    return blocks;
}

static int threads_of(const shape *s)
{
    return (int)(s->block[0] * s->block[1] * s->block[2]);
}

int gpu_clusters(const function *f, const shape *s)
{
    int clusters = 0;
    for (size_t i = 0; i < 8; i++)
        clusters += state.gpu->gpcs[i] * gpu_blocks(f, threads_of(s), s->dynamic_smem) / (int)s->cluster;
    return clusters;
}

int gpu_suggest(int *grid, int *block, const function *f)
{
    *block = gpu_max_threads(f);
    *grid = state.gpu->sms * gpu_blocks(f, *block, 0);
    return 0;
}

static int refusal(const function *f, const shape *s)
{
    const int threads = threads_of(s);
    const bool too_tall = !is_amd(state.gpu) && (s->block[2] > 64 || s->grid[1] > 65535);
    if (threads == 0 || threads > f->bound || s->grid[0] == 0 || too_tall || (int)s->dynamic_smem > f->max_dynamic_smem)
        return INVALID_VALUE;
    if (threads > gpu_max_threads(f))
        return OUT_OF_RESOURCES;
    if (s->cooperative && (int)s->grid[0] > state.gpu->sms * gpu_blocks(f, threads, s->dynamic_smem))
        return COOPERATIVE_TOO_LARGE;
    if (s->cluster > 1 && (s->cluster > (f->large_clusters ? 16U : 8U) || s->grid[0] % s->cluster != 0))
        return INVALID_CLUSTER_SIZE;
    return 0;
}

static void upset(lf_census *census)
{
    const char *plan = getenv("STAND_IN_UPSET");
    char *rest;
    if (!plan || strtol(plan, &rest, 10) != state.counts++ % 3 + 1)
        return;
    if (strcmp(rest, ":high") == 0)
        census->peak[1]++;
    else
        census->first_wave /= 2;
}

/* Returns the waves. The SMs are numbered with gaps, as some GPUs' are. */
static int reside(const function *f, const shape *s, int blocks, lf_census *census)
{
    const int sms = state.gpu->sms;
    const int each = least(gpu_blocks(f, threads_of(s), s->dynamic_smem), setting("STAND_IN_SLOTS", 1000));
    const int capacity = s->cluster > 1 ? gpu_clusters(f, s) * (int)s->cluster : sms * each;
    if (census) {
        census->finished += (unsigned)blocks;
        census->first_wave += (unsigned)least(blocks, capacity);
        for (int sm = 0; sm < sms; sm++)
            census->peak[3 * sm + 1] = (unsigned)least(each, blocks / sms + (sm < blocks % sms));
        upset(census);
    }
    return in_units(blocks, capacity);
}

/* Returns the time beyond that of launch and dispatch. */
static double run(const function *f, const shape *s, int blocks, lf_probe_args args)
{
    const double wait_ns = args.ticks * state.gpu->tick_ns;
    if (strcmp(f->name, "reside") == 0)
        return reside(f, s, blocks, args.out) * wait_ns;
    if (strcmp(f->name, "watch") == 0)
        *(lf_watch *)args.out =
            (lf_watch){args.ticks, getenv("STAND_IN_BUSY") ? args.ticks / 2 : 0, (unsigned)(wait_ns * cycles_per_ns)};
    if (args.ticks > 0 || !args.out)
        return wait_ns;
    /* Launches that only repeat another for the clock are not run again. */
    const bool tool = strcmp(f->name, "checksum") == 0 || strcmp(f->name, "make_input") == 0;
    if (state.filled || tool)
        run_on_host(f->name, s, args, names("STAND_IN_WRONG", f));
    state.filled = false;
    if (strcmp(f->name, "chase") == 0)
        return args.steps * latency_ns;
    if (strcmp(f->name, "stream_copy") == 0) /* with the launch, it reaches the bandwidth exactly */
        return 32.0 * args.width / bytes_per_ns - launch_ns - blocks / blocks_per_ns;
    return 8.0 * args.width * (args.height > 0 ? args.height : 1) / bytes_per_ns;
}

int gpu_launch(const function *f, const shape *s, void **arguments)
{
    UNLESS_FAILED(refusal(f, s));
    while (names("STAND_IN_HANG", f))
        pause();
    if (names("STAND_IN_FAULT", f)) {
        if (is_amd(state.gpu)) {
            fputs("Memory access fault by GPU node-1\n", stderr);
            abort();
        }
        state.fault = ILLEGAL_ADDRESS; /* the launch itself succeeds, as it would on a GPU */
        return 0;
    }
    const int blocks = (int)(s->grid[0] * s->grid[1] * s->grid[2]);
    state.clock_ns += launch_ns + blocks / blocks_per_ns + run(f, s, blocks, *(const lf_probe_args *)arguments[0]);
    return 0;
}
