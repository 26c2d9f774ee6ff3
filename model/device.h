/* A device as the model sees it. devices/keys.c gives the meaning of each field. */
#ifndef MODEL_DEVICE_H
#define MODEL_DEVICE_H

#include "launchfit/device.h"
#include "model/performance.h"
#include "model/quick.h"

enum {
    LF_MAX_CARVEOUTS = 16,
    /* The widest register demand, in rows of 32 registers: a 64-lane wave with 256 VGPRs and 256 AGPRs. */
    LF_MAX_REGISTER_ROWS = 1024
};

typedef struct lf_size_list {
    int64_t count; /* LF_UNKNOWN if there is no list */
    int64_t sizes[LF_MAX_CARVEOUTS];
} lf_size_list;

/* What the register file allows for warps of one demand. */
typedef struct lf_register_fit {
    uint16_t warps_per_partition;
    uint16_t warps_per_block;
} lf_register_fit;

/* Optional fields are LF_UNKNOWN where the hardware has no such thing. "Per SM" is per CU on AMD, even with WGPs. */
struct lf_device {
    const char *name, *note;
    const char *vendor_name, *arch, *family, *compute_capability;

    int64_t sm_count, max_sm_count, sms_per_gpc, cus_per_wgp;

    int64_t warp_size, other_warp_size;
    int64_t warps_per_sm, sustained_warps_per_sm, blocks_per_sm, partitions_per_sm;
    int64_t named_barriers_per_sm, group_barriers_per_sm;

    int64_t max_threads_per_block, max_block_z;
    int64_t max_grid_x, max_grid_yz, portable_grid_yz, max_threads_per_grid_axis;
    int64_t max_cluster_size, max_nonportable_cluster_size;
    int64_t cooperative_launch;

    int64_t registers_per_sm, registers_per_block, register_granule, register_check_warps;
    int64_t max_registers_per_thread, allocatable_registers_per_thread;
    int64_t max_agprs, agpr_alignment;
    int64_t max_sgprs, sgprs_per_simd, sgpr_granule, trap_handler_sgprs;

    int64_t smem_per_sm, smem_per_block, smem_per_block_opt_in, smem_reserved, smem_granule;
    int64_t max_static_smem, max_static_smem_arch_specific;
    int64_t smem_preferring_l1, smem_preferring_equal;
    lf_size_list carveouts;

    int64_t tensor_memory_columns, max_local_memory;

    int64_t hip_waves_per_simd;

    lf_performance performance;

    /* The rest follows from the above, by lf_device_prepare. */
    lf_vendor vendor;
    lf_register_fit register_fits[LF_MAX_REGISTER_ROWS + 1];
    lf_quick_tables quick;

    struct lf_device_provenance *provenance; /* belongs to devices/ */
};

void lf_device_prepare(lf_device *device);
/* `kernel` may be NULL; it decides between CU and WGP. */
const lf_terms *lf_device_terms(const lf_device *device, const lf_kernel *kernel);

/* CUs to the unit that holds this kernel's blocks: 2 for a WGP, and otherwise 1. */
static inline int64_t lf_cus_per_sm(const lf_device *device, const lf_kernel *kernel)
{
    return device->cus_per_wgp > 1 && !kernel->cu_mode ? device->cus_per_wgp : 1;
}

#endif
