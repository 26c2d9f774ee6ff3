/*
 * The residency model, for both vendors. An lf_fit is what a kernel's resources allow on a device before a block is
 * chosen, so a search over blocks pays for them once. Nothing here allocates or fails.
 */
#ifndef MODEL_FIT_H
#define MODEL_FIT_H

#include "model/device.h"
#include "model/limits.h"

typedef struct lf_fit {
    const lf_device *device;
    uint32_t warp_size;
    uint32_t cus;          /* in the unit that holds a block */
    uint32_t warp_slots;   /* per SM, as are the next two */
    uint32_t vector_warps; /* that the register file holds */
    uint32_t scalar_warps;
    uint32_t block_warps; /* the most in one block that passes the per-block register check */
    uint32_t named_barrier_blocks, tensor_memory_blocks;
    int64_t fixed_smem;     /* static and reserved bytes */
    int64_t smem_limit;     /* for one block, reserve included */
    int64_t preferred_smem; /* per SM */
} lf_fit;

/* `kernel` must have been adopted: see inputs.h. */
lf_fit lf_fit_kernel(const lf_device *device, const lf_kernel *kernel);

/* For `threads` of 1 or more and `dynamic_smem` of 0 or more. */
lf_residency lf_fit_residency(const lf_fit *fit, int64_t threads, int64_t dynamic_smem);
/* Both steps at once, for a single query. */
void lf_find_residency(const lf_device *device, const lf_kernel *kernel, int64_t threads, int64_t dynamic_smem,
                       lf_residency *residency);
int64_t lf_fit_blocks(const lf_fit *fit, int64_t threads, int64_t dynamic_smem);
/* Of `blocks` that could be resident, how many the driver keeps so. */
int64_t lf_fit_sustained_blocks(const lf_fit *fit, int64_t threads, int64_t blocks);

/* The block of at most `limit` threads with the most resident threads, the larger on a tie; 0 if none fits. */
int64_t lf_fit_fullest_block(const lf_fit *fit, const lf_launch *launch, int64_t limit);
/* The largest block that the device and the registers allow. */
int64_t lf_fit_max_threads(const lf_fit *fit);
/* SMs, CUs or WGPs, whichever holds this kernel's blocks; or LF_UNKNOWN. */
int64_t lf_fit_sm_count(const lf_fit *fit);

static inline bool lf_uses_tensor_memory(const lf_kernel *kernel)
{
    return kernel->uses_tensor_memory || kernel->tensor_memory > 0;
}

/* The columns that a block takes at the least. */
int64_t lf_tensor_columns(const lf_kernel *kernel);
/* Registers per thread as the hardware counts them, AGPRs included; 0 if unknown. */
int64_t lf_vector_registers(const lf_device *device, const lf_kernel *kernel);
int64_t lf_static_smem_limit(const lf_device *device, const lf_kernel *kernel);
/* The device's limit on threads per block, or the kernel's launch bound if that is lower. */
int64_t lf_block_bound(const lf_device *device, const lf_kernel *kernel);

#endif
