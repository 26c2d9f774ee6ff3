/* Runs the real text of probes/kernels.cu on the host, with a coroutine for each thread of a block. */
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "tests/stand_in/host/threads.h"

enum {
    MAX_THREADS = 1024,
    STACK_SIZE = 16384 + 192 /* the odd part spreads the stacks over the cache */
};

/* NOLINTBEGIN: CUDA's names, and the kernels' own text */
static struct {
    unsigned x, y, z;
} threadIdx, blockIdx, blockDim, gridDim;
typedef struct {
    float x, y, z, w;
} float4;
static void __syncthreads(void);

#define KERNEL static void
#define __shared__
#define __launch_bounds__(threads)
#define atomicAdd(address, value) (*(address) += (value))
#define ticks_now() 0U
#define cycles_now() 0U
#define polls_for(ticks) (ticks)
#include "probes/kernels.cu"
unsigned partial_sums[MAX_THREADS];
/* NOLINTEND */

typedef struct host_kernel {
    const char *name;
    void (*kernel)(lf_probe_args);
} host_kernel;

typedef void *jump_buffer[5];

/* The compiler's own jumps need no system call, unlike swapcontext, and millions are made. */
static struct {
    jump_buffer scheduler, threads[MAX_THREADS];
    bool running[MAX_THREADS];
    unsigned current, started;
    void (*kernel)(lf_probe_args);
    lf_probe_args args;
} block;

__attribute__((noinline, noreturn)) static void jump(jump_buffer to)
{
    __builtin_longjmp(to, 1);
}

static void save_and_jump(jump_buffer from, jump_buffer to)
{
    if (!__builtin_setjmp(from))
        jump(to);
}

/* Hidden from the optimiser, which would see a call that changes no register and no variable. */
static void (*const volatile switch_over)(jump_buffer from, jump_buffer to) = save_and_jump;

static void __syncthreads(void)
{
    switch_over(block.threads[block.current], block.scheduler);
}

static void thread_main(void)
{
    for (;;) {
        __syncthreads();
        block.kernel(block.args);
        block.running[block.current] = false;
    }
}

static void enter(jump_buffer from, const ucontext_t *context)
{
    if (!__builtin_setjmp(from)) {
        setcontext(context);
        abort(); /* this also rules out a tail call, which would give up the frame that the thread jumps back to */
    }
}

static void start_thread(void)
{
    static char stacks[MAX_THREADS][STACK_SIZE];
    static ucontext_t context;
    void (*const volatile hidden_enter)(jump_buffer, const ucontext_t *) = enter;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stacks[block.started], .ss_size = STACK_SIZE};
    makecontext(&context, thread_main, 0);
    block.current = block.started++;
    hidden_enter(block.scheduler, &context);
}

/* Every thread runs up to its next barrier before any goes past it. */
static void run_block(unsigned threads)
{
    memset(partial_sums, 0xa5, sizeof partial_sums);
    memset(block.running, true, threads);
    for (bool any = true; any;) {
        any = false;
        for (unsigned t = 0; t < threads; t++) {
            if (!block.running[t])
                continue;
            block.current = t;
            threadIdx.x = t % blockDim.x;
            threadIdx.y = t / blockDim.x;
            switch_over(block.scheduler, block.threads[t]);
            any |= block.running[t];
        }
    }
}

const void *host_kernel_named(const char *name)
{
    /* clang-format off */
#define ENTRY(kernel) {#kernel, kernel}
    /* clang-format on */
    static const host_kernel kernels[] = {
        ENTRY(idle),      ENTRY(delay),       ENTRY(watch),         ENTRY(make_input),    ENTRY(checksum),
        ENTRY(chase),     ENTRY(stream_copy), ENTRY(elementwise),   ENTRY(grid_stride),   ENTRY(reduction),
        ENTRY(transpose), ENTRY(stencil),     ENTRY(row_reduction), ENTRY(register_heavy)};
    for (size_t i = 0; i < sizeof kernels / sizeof kernels[0]; i++)
        if (strcmp(kernels[i].name, name) == 0)
            return &kernels[i];
    return NULL;
}

void code_run(const job *j)
{
    block.kernel = ((const host_kernel *)j->f->code)->kernel;
    block.args = j->args;
    memcpy(&gridDim, j->s->grid, sizeof gridDim);
    memcpy(&blockDim, j->s->block, sizeof blockDim);
    while (block.started < blockDim.x * blockDim.y)
        start_thread();
    for (unsigned b = 0; b < (unsigned)j->blocks; b++) {
        blockIdx.x = b % gridDim.x;
        blockIdx.y = b / gridDim.x;
        run_block(blockDim.x * blockDim.y);
    }
}
