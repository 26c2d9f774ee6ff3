/* Holds the model against NVIDIA's cuda_occupancy.h. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/basics.h"
#include "tests/reference/cuda_cases.h"
#include "tests/support/random.h"

enum {
    CASES = 2000000,
    MISMATCHES_SHOWN = 20
};

static int64_t mismatches, overstated, smem_queries;
static int smem_per_thread; /* for the header's callback, which takes no context */

static void compare(const cuda_case *c, const char *what, int64_t ours, int64_t theirs)
{
    if (ours == theirs || ++mismatches > MISMATCHES_SHOWN)
        return;
    const cudaOccFuncAttributes *a = &c->attributes;
    printf("%s: %s is %" PRId64 ", not %" PRId64
           " (block %d, regs %d, smem %zu + %d, opt-in %d, carve-out %d, cache %d, "
           "barriers %d, bounds %d)\n",
           c->architecture->name, what, ours, theirs, c->threads, a->numRegs, a->sharedSizeBytes, c->dynamic_smem,
           c->kernel.opt_in, c->state.carveoutConfig, (int)c->state.cacheConfig, a->numBlockBarriers,
           a->maxThreadsPerBlock);
}

static cudaOccResult their_residency(const cuda_case *c, int64_t dynamic_smem)
{
    cudaOccResult result = {0};
    compare(c, "the header's status",
            cudaOccMaxActiveBlocksPerMultiprocessor(&result, &c->architecture->properties, &c->attributes, &c->state,
                                                    c->threads, (size_t)dynamic_smem),
            CUDA_OCC_SUCCESS);
    return result;
}

static void check_residency(const cuda_case *c)
{
    const cudaOccResult theirs = their_residency(c, c->dynamic_smem);
    lf_residency ours = LF_RESIDENCY_INIT;
    compare(c, "status",
            lf_resident_blocks(c->architecture->device, &c->kernel, c->threads, c->dynamic_smem, &ours, NULL), LF_OK);
    compare(c, "blocks", ours.blocks_per_sm, theirs.activeBlocksPerMultiprocessor);
    compare(c, "allocated shared memory", ours.allocated_smem, (int64_t)theirs.allocatedSharedMemPerBlock);
    const int limits[LF_LIMIT_COUNT] = {
        [LF_LIMIT_WARPS] = theirs.blockLimitWarps,
        [LF_LIMIT_REGISTERS] = theirs.blockLimitRegs,
        [LF_LIMIT_SHARED_MEMORY] = theirs.blockLimitSharedMem,
        [LF_LIMIT_BLOCKS] = theirs.blockLimitBlocks,
        [LF_LIMIT_BARRIERS] = theirs.blockLimitBarriers,
        [LF_LIMIT_TENSOR_MEMORY] = theirs.blockLimitVirtual,
    };
    /* Not its limitingFactors: where barriers alone bind, those also name whichever limit comes second. */
    for (lf_limit i = 0; i < LF_LIMIT_COUNT; i++) {
        compare(c, lf_limit_name(i), lf_or(ours.limits[i], INT_MAX), limits[i]);
        compare(c, "a limiter", (int64_t)(ours.limiters >> i & 1), limits[i] == theirs.activeBlocksPerMultiprocessor);
    }
}

static size_t growing_smem(int threads)
{
    return (size_t)smem_per_thread * (size_t)threads;
}

static void check_best_block(const cuda_case *c)
{
    const bool grows = smem_per_thread > 0;
    int grid = 0, block = 0;
    compare(c, "the header's status",
            cudaOccMaxPotentialOccupancyBlockSize(&grid, &block, &c->architecture->properties, &c->attributes,
                                                  &c->state, grows ? growing_smem : NULL, (size_t)c->dynamic_smem),
            CUDA_OCC_SUCCESS);
    lf_launch launch = LF_LAUNCH_INIT;
    launch.dynamic_smem = grows ? 0 : c->dynamic_smem;
    launch.dynamic_smem_per_thread = smem_per_thread;
    compare(c, "status", lf_fullest_block(c->architecture->device, &c->kernel, &launch, NULL), LF_OK);
    compare(c, "best block", launch.block.x, block);
    compare(c, "its grid", launch.grid.x, grid);
}

static void check_available_smem(const cuda_case *c, int blocks)
{
    const lf_device *device = c->architecture->device;
    size_t theirs;
    const bool answered = cudaOccAvailableDynamicSMemPerBlock(&theirs, &c->architecture->properties, &c->attributes,
                                                              &c->state, blocks, c->threads) == CUDA_OCC_SUCCESS;
    int64_t as_cuda = 0, most = 0;
    lf_cuda_available_smem(device, &c->kernel, c->threads, blocks, &as_cuda, NULL);
    compare(c, "available shared memory", as_cuda, answered ? (int64_t)theirs : LF_UNKNOWN);

    /* Our own answer must be the very edge, by the header's count of blocks. */
    lf_available_smem(device, &c->kernel, c->threads, blocks, &most, NULL);
    compare(c, "whether any amount will do", lf_known(most), answered);
    if (!answered || !lf_known(most))
        return;
    compare(c, "blocks kept at our most", their_residency(c, most).activeBlocksPerMultiprocessor >= blocks, true);
    compare(c, "blocks kept a byte above", their_residency(c, most + 1).activeBlocksPerMultiprocessor >= blocks, false);
    smem_queries++;
    overstated += their_residency(c, (int64_t)theirs).activeBlocksPerMultiprocessor < blocks;
}

int main(void)
{
    cuda_architecture architectures[CUDA_ARCHITECTURES];
    load_cuda_architectures(architectures);
    uint64_t seed = 2017;
    int failed = 0;
    for (int i = 0; i < CASES; i++) {
        const cuda_case c = random_cuda_case(&seed, &architectures[i % CUDA_ARCHITECTURES], i % 8 != 0);
        const int64_t before = mismatches;
        smem_per_thread = i % 3 == 0 ? (int)random_between(&seed, 1, 300) : 0;
        check_residency(&c);
        check_best_block(&c);
        check_available_smem(&c, (int)random_between(&seed, 1, i % 2 ? 4 : 33));
        failed += mismatches > before;
    }
    free_cuda_architectures(architectures);
    printf("cuda_occupancy.h, %d architectures: %d passed, %d failed\n", CUDA_ARCHITECTURES, CASES - failed, failed);
    printf("(by its own count, the header's available shared memory loses a block in %" PRId64 " of %" PRId64
           " cases)\n",
           overstated, smem_queries);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
