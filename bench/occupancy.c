/* The time of an occupancy query and of a best-block search, beside cuda_occupancy.h on the same cases. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "support/basics.h"
#include "support/statistics.h"
#include "tests/reference/cuda_cases.h"

enum {
    CASES = 2048,
    ROUNDS = 101
};

/* Each returns a sum of its answers, so that no work can be left out, and so that the two sides can be compared. */
typedef int64_t chooser(const cuda_case *c);

__attribute__((noinline)) static int64_t our_query(const cuda_case *c)
{
    lf_residency r;
    r.size = sizeof r;
    lf_resident_blocks(c->architecture->device, &c->kernel, c->threads, c->dynamic_smem, &r, NULL);
    return r.blocks_per_sm + r.limits[LF_LIMIT_WARPS] + r.limits[LF_LIMIT_REGISTERS] + r.allocated_smem;
}

__attribute__((noinline)) static int64_t their_query(const cuda_case *c)
{
    cudaOccResult r;
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&r, &c->architecture->properties, &c->attributes, &c->state, c->threads,
                                                (size_t)c->dynamic_smem) != CUDA_OCC_SUCCESS)
        return 0;
    return r.activeBlocksPerMultiprocessor + r.blockLimitWarps + r.blockLimitRegs +
           (int64_t)r.allocatedSharedMemPerBlock;
}

__attribute__((noinline)) static int64_t our_search(const cuda_case *c)
{
    lf_launch launch = LF_LAUNCH_INIT;
    launch.dynamic_smem = c->dynamic_smem;
    lf_fullest_block(c->architecture->device, &c->kernel, &launch, NULL);
    return launch.block.x + launch.grid.x;
}

__attribute__((noinline)) static int64_t their_search(const cuda_case *c)
{
    int grid = 0, block = 0;
    cudaOccMaxPotentialOccupancyBlockSize(&grid, &block, &c->architecture->properties, &c->attributes, &c->state, NULL,
                                          (size_t)c->dynamic_smem);
    return block + grid;
}

static double now_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e9 * (double)time.tv_sec + (double)time.tv_nsec;
}

static double time_round(chooser *answer, const cuda_case *cases, int64_t *sum)
{
    const double start = now_ns();
    for (size_t i = 0; i < CASES; i++)
        *sum += answer(&cases[i]);
    return (now_ns() - start) / CASES;
}

/* The sides take turns, so that they share whatever else the machine is doing. */
static bool race(const char *what, chooser *ours, chooser *theirs, const cuda_case *cases, const char *target)
{
    double times[2][ROUNDS];
    int64_t sums[2] = {0, 0};
    for (size_t round = 0; round < ROUNDS; round++) {
        times[0][round] = time_round(ours, cases, &sums[0]);
        times[1][round] = time_round(theirs, cases, &sums[1]);
    }
    const double our_ns = lf_median(times[0], ROUNDS), their_ns = lf_median(times[1], ROUNDS);
    printf("%-18s launchfit %6.1f ns   cuda_occupancy.h %6.1f ns   ratio %.2f %s%s\n", what, our_ns, their_ns,
           our_ns / their_ns, target, sums[0] == sums[1] ? "" : "   THE ANSWERS DIFFER");
    return sums[0] == sums[1];
}

int main(void)
{
    static cuda_case cases[CASES];
    cuda_architecture architectures[CUDA_ARCHITECTURES];
    load_cuda_architectures(architectures);
    uint64_t seed = 1;
    for (size_t i = 0; i < CASES; i++)
        cases[i] = random_cuda_case(&seed, &architectures[i * CUDA_ARCHITECTURES / CASES], false);
    bool agree = race("occupancy query", our_query, their_query, cases, "(target 0.50)");
    agree &= race("best-block search", our_search, their_search, cases, "(target 0.33)");
    for (size_t i = 0; i < CASES; i++)
        cases[i].kernel.carveout_percent = cases[i].state.carveoutConfig = 50;
    agree &= race("query, carve-out", our_query, their_query, cases, "");
    /* Naming a wave size takes the path that AMD's settings take, past the tables of everyday answers. */
    for (size_t i = 0; i < CASES; i++)
        cases[i].kernel.wave_size = 32;
    agree &= race("query, untabulated", our_query, their_query, cases, "");
    free_cuda_architectures(architectures);
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
