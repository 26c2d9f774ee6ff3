/* A kernel and a launch of it. Start each struct from its _INIT macro, which sets `size` and marks all as unknown. */
#ifndef LAUNCHFIT_LAUNCH_H
#define LAUNCHFIT_LAUNCH_H

#include "launchfit/base.h"
#include "launchfit/traits.h"

LF_BEGIN_DECLS

/* cudaFuncSetCacheConfig. A carve-out, where the device has them, takes precedence. */
typedef enum lf_cache_preference {
    LF_PREFER_NONE = 0,
    LF_PREFER_SHARED = 1,
    LF_PREFER_L1 = 2,
    LF_PREFER_EQUAL = 3
} lf_cache_preference;

/* What a compiler leaves of a kernel that does not support the target. */
typedef enum lf_stub {
    LF_STUB_NONE = 0,
    LF_STUB_TRAPS = 1,
    LF_STUB_EMPTY = 2 /* it does nothing but perhaps print, and has code for another target */
} lf_stub;

/* What the compiler and the function attributes fix. An unknown resource imposes no limit. */
typedef struct lf_kernel {
    size_t size;
    int64_t regs;             /* per thread; on AMD the VGPRs, without the AGPRs */
    int64_t agprs;            /* AMD CDNA */
    int64_t sgprs;            /* AMD, as the compiler prints them */
    int64_t static_smem;      /* bytes, without the driver's reserve */
    int64_t barriers;         /* named barriers in use */
    int64_t launch_bounds;    /* the largest block that it was compiled for */
    lf_dim3 required_block;   /* reqntid or reqd_work_group_size */
    int64_t wave_size;        /* AMD: 32 or 64; unknown takes the device's default */
    int64_t carveout_percent; /* preferred share of the SM's largest shared memory */
    int64_t carveout_bytes;   /* the same in bytes, as profilers report it; takes precedence */
    lf_cache_preference cache_preference;
    bool opt_in;               /* cudaFuncAttributeMaxDynamicSharedMemorySize is raised as far as needed */
    bool cu_mode;              /* AMD RDNA: built with -mcumode */
    bool arch_specific;        /* built for a target such as sm_90a */
    bool nonportable_clusters; /* cudaFuncAttributeNonPortableClusterSizeAllowed */
    const lf_traits *traits;   /* what the code does, or NULL */

    lf_dim3 required_cluster;  /* __cluster_dims__; a launch without a cluster gets this one */
    int64_t max_cluster_size;  /* blocks: the third figure of __launch_bounds__ */
    bool needs_cluster;        /* every launch must have a cluster, its own or the required one */
    bool grid_counts_clusters; /* __block_size__ with a cluster: a launch's grid is in clusters, and its block may be 1
                                */
    bool uses_tensor_memory;   /* it allocates some, even if `tensor_memory` is unknown */
    lf_stub stub;
    int64_t tensor_memory; /* columns per block */
    int64_t local_memory;  /* bytes per thread: the stack */
} lf_kernel;

#define LF_KERNEL_INIT                                                                                                 \
    {                                                                                                                  \
        sizeof(lf_kernel), LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, LF_DIM3_UNKNOWN,    \
            LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, LF_PREFER_NONE, false, false, false, false, NULL, LF_DIM3_UNKNOWN,     \
            LF_UNKNOWN, false, false, false, LF_STUB_NONE, LF_UNKNOWN, LF_UNKNOWN                                      \
    }

typedef struct lf_launch {
    size_t size;
    lf_dim3 grid; /* in blocks, on AMD too */
    lf_dim3 block;
    lf_dim3 cluster; /* in blocks; unknown means no clusters */
    bool cooperative;
    int64_t dynamic_smem;            /* bytes per block */
    int64_t dynamic_smem_per_thread; /* further bytes for each thread of the block */
    int64_t stream;
    int64_t start_ns;
    int64_t duration_ns;
} lf_launch;

#define LF_LAUNCH_INIT                                                                                                 \
    {                                                                                                                  \
        sizeof(lf_launch), LF_DIM3_UNKNOWN, LF_DIM3_UNKNOWN, LF_DIM3_UNKNOWN, false, LF_UNKNOWN, LF_UNKNOWN,           \
            LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN                                                                         \
    }

LF_END_DECLS

#endif
