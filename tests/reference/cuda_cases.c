#include "tests/reference/cuda_cases.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/basics.h"
#include "tests/support/random.h"

/*
 * What a driver would report. These are not read from our device files, so that a wrong figure there shows.
 * From ncu_occupancy 2026.1 and deviceQuery output, and from the programming guide before 5.0; 10.7 is XLA's.
 */
static const struct {
    const char *name;
    int major, minor, warps, sm_registers_k, block_registers_k, smem_kib;
} DRIVER_FIGURES[CUDA_ARCHITECTURES] = {
    {"sm_30", 3, 0, 64, 64, 64, 48},    {"sm_32", 3, 2, 64, 64, 32, 48},    {"sm_35", 3, 5, 64, 64, 64, 48},
    {"sm_37", 3, 7, 64, 128, 64, 112},  {"sm_50", 5, 0, 64, 64, 64, 64},    {"sm_52", 5, 2, 64, 64, 64, 96},
    {"sm_53", 5, 3, 64, 64, 32, 64},    {"sm_60", 6, 0, 64, 64, 64, 64},    {"sm_61", 6, 1, 64, 64, 64, 96},
    {"sm_62", 6, 2, 64, 64, 32, 64},    {"sm_70", 7, 0, 64, 64, 64, 96},    {"sm_72", 7, 2, 64, 64, 64, 96},
    {"sm_75", 7, 5, 32, 64, 64, 64},    {"sm_80", 8, 0, 64, 64, 64, 164},   {"sm_86", 8, 6, 48, 64, 64, 100},
    {"sm_87", 8, 7, 48, 64, 64, 164},   {"sm_88", 8, 8, 48, 64, 64, 100},   {"sm_89", 8, 9, 48, 64, 64, 100},
    {"sm_90", 9, 0, 64, 64, 64, 228},   {"sm_100", 10, 0, 64, 64, 64, 228}, {"sm_101", 10, 1, 48, 64, 64, 228},
    {"sm_103", 10, 3, 64, 64, 64, 228}, {"sm_107", 10, 7, 32, 64, 64, 228}, {"sm_110", 11, 0, 48, 64, 64, 228},
    {"sm_120", 12, 0, 48, 64, 64, 100}, {"sm_121", 12, 1, 48, 64, 64, 100},
};

enum {
    KIB = 1024,
    PLAIN_SMEM = 48 * KIB,
    SM_COUNT = 7
};

static cudaOccDeviceProp driver_properties(size_t index)
{
    const int major = DRIVER_FIGURES[index].major;
    const size_t smem = (size_t)DRIVER_FIGURES[index].smem_kib * KIB;
    const size_t reserved = major >= 8 ? KIB : 0;
    return (cudaOccDeviceProp){
        .computeMajor = major,
        .computeMinor = DRIVER_FIGURES[index].minor,
        .maxThreadsPerBlock = 1024,
        .maxThreadsPerMultiprocessor = 32 * DRIVER_FIGURES[index].warps,
        .regsPerBlock = DRIVER_FIGURES[index].block_registers_k * KIB,
        .regsPerMultiprocessor = DRIVER_FIGURES[index].sm_registers_k * KIB,
        .warpSize = 32,
        .sharedMemPerBlock = PLAIN_SMEM,
        .sharedMemPerMultiprocessor = smem,
        .numSms = SM_COUNT,
        .sharedMemPerBlockOptin = major >= 7 ? smem - reserved : PLAIN_SMEM,
        .reservedSharedMemPerBlock = reserved,
    };
}

void load_cuda_architectures(cuda_architecture architectures[CUDA_ARCHITECTURES])
{
    lf_error error;
    lf_catalog *catalog = NULL;
    lf_status status = lf_catalog_open(NULL, &catalog, &error);
    for (size_t i = 0; status == LF_OK && i < CUDA_ARCHITECTURES; i++) {
        const lf_device_hint hint = {sizeof hint, NULL, DRIVER_FIGURES[i].name, SM_COUNT, NULL};
        lf_device *device = NULL;
        status = lf_catalog_identify(catalog, &hint, &device, &error);
        architectures[i] = (cuda_architecture){DRIVER_FIGURES[i].name, device, driver_properties(i)};
    }
    lf_free(catalog);
    if (status != LF_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

void free_cuda_architectures(cuda_architecture architectures[CUDA_ARCHITECTURES])
{
    for (size_t i = 0; i < CUDA_ARCHITECTURES; i++)
        lf_free(architectures[i].device);
}

static int between(uint64_t *seed, int least, int most)
{
    return (int)random_between(seed, least, most);
}

/* Half the time, on or next to a multiple of `step`. */
static int around_steps(uint64_t *seed, int least, int most, int step)
{
    const int value = between(seed, least, most);
    return between(seed, 0, 1) ? value : (int)lf_max(least, value / step * step + between(seed, -1, 1));
}

static int edge_dynamic_smem(uint64_t *seed, const cudaOccDeviceProp *p, int static_smem)
{
    const int whole = (int)p->sharedMemPerMultiprocessor;
    const int fixed = static_smem + (int)p->reservedSharedMemPerBlock;
    const int edges[] = {
        0,
        PLAIN_SMEM - static_smem,
        (int)p->sharedMemPerBlockOptin - static_smem,
        whole / between(seed, 1, 32) / 128 * 128 - fixed,
        (8 * KIB << between(seed, 0, 3)) / between(seed, 1, 4) - fixed,
        between(seed, 0, 8 * KIB),
        between(seed, 0, whole + KIB),
    };
    const int edge = edges[between(seed, 0, (int)LF_COUNT(edges) - 1)];
    return (int)lf_max(0, edge + between(seed, -1, 1));
}

cuda_case random_cuda_case(uint64_t *seed, const cuda_architecture *architecture, bool edges)
{
    static const cudaOccCacheConfig caches[] = {
        [LF_PREFER_NONE] = CACHE_PREFER_NONE,
        [LF_PREFER_SHARED] = CACHE_PREFER_SHARED,
        [LF_PREFER_L1] = CACHE_PREFER_L1,
        [LF_PREFER_EQUAL] = CACHE_PREFER_EQUAL,
    };
    const cudaOccDeviceProp *p = &architecture->properties;
    cuda_case c = {architecture, .kernel = LF_KERNEL_INIT};
    lf_kernel *k = &c.kernel;
    if (edges) {
        c.threads = around_steps(seed, 1, 1060, 32);
        k->regs = around_steps(seed, 0, between(seed, 0, 1) ? 72 : 260, 8);
        k->static_smem = between(seed, 0, 1) ? 0 : around_steps(seed, 0, between(seed, 0, 3) ? 4096 : 49152, 128);
        k->static_smem = lf_min(k->static_smem, PLAIN_SMEM);
        c.dynamic_smem = edge_dynamic_smem(seed, p, (int)k->static_smem);
        k->barriers = between(seed, 0, 16);
        k->launch_bounds = between(seed, 0, 1) ? LF_UNKNOWN : around_steps(seed, 1, 1024, 32);
        k->opt_in = between(seed, 0, 1);
        k->uses_tensor_memory = (p->computeMajor == 10 || p->computeMajor == 11) && between(seed, 0, 7) == 0;
        k->cache_preference = (lf_cache_preference)between(seed, 0, 3);
        k->carveout_percent = between(seed, 0, 1) ? LF_UNKNOWN : between(seed, 0, 100);
    } else {
        c.threads = 32 * between(seed, 1, 32);
        k->regs = between(seed, 16, 128);
        k->static_smem = between(seed, 0, 1) ? 0 : between(seed, 0, 16 * KIB);
        c.dynamic_smem = between(seed, 0, 1) ? 0 : between(seed, 0, 16 * KIB);
        k->barriers = 1;
    }
    c.attributes = (cudaOccFuncAttributes){
        .maxThreadsPerBlock = (int)lf_or(k->launch_bounds, 1024),
        .numRegs = (int)k->regs,
        .sharedSizeBytes = (size_t)k->static_smem,
        .shmemLimitConfig = k->opt_in ? FUNC_SHMEM_LIMIT_OPTIN : FUNC_SHMEM_LIMIT_DEFAULT,
        .maxDynamicSharedSizeBytes = (k->opt_in ? p->sharedMemPerBlockOptin : PLAIN_SMEM) - (size_t)k->static_smem,
        .numBlockBarriers = (int)k->barriers,
        .virtualResourceCount = k->uses_tensor_memory ? 128 : 0, /* what ptxas writes for tcgen05.alloc */
    };
    c.state =
        (cudaOccDeviceState){caches[k->cache_preference], (int)lf_or(k->carveout_percent, SHAREDMEM_CARVEOUT_DEFAULT)};
    return c;
}
