#include "model/fit.h"

#include "model/inputs.h"
#include "support/basics.h"

/* Far above any hardware limit, and low enough that a few such values can be added in 32 bits. */
#define HUGE_AMOUNT (INT64_C(1) << 29)
/* For the functions that searches call in their inner loops. */
#define INLINE_ALL __attribute__((flatten))

static int64_t amount(int64_t value)
{
    return lf_min(lf_or(value, 0), HUGE_AMOUNT);
}

int64_t lf_vector_registers(const lf_device *device, const lf_kernel *kernel)
{
    const int64_t regs = amount(kernel->regs);
    if (kernel->agprs <= 0 || !lf_known(device->max_agprs))
        return regs;
    /* In a unified file the AGPRs follow the VGPRs. With two files, a wave takes the same count from each. */
    if (lf_known(device->agpr_alignment))
        return lf_round_up(regs, device->agpr_alignment) + amount(kernel->agprs);
    return lf_max(regs, amount(kernel->agprs));
}

static void fit_registers(lf_fit *fit, const lf_kernel *kernel)
{
    const lf_device *device = fit->device;
    const uint32_t partitions = (uint32_t)device->partitions_per_sm * fit->cus;
    const int64_t rows = lf_vector_registers(device, kernel) * (fit->warp_size / 32);
    const int64_t most = lf_or(device->allocatable_registers_per_thread, device->max_registers_per_thread);
    if (rows == 0) {
        fit->vector_warps = fit->block_warps = LF_NO_LIMIT;
    } else if (kernel->regs > most || kernel->agprs > lf_or(device->max_agprs, INT64_MAX) ||
               rows > LF_MAX_REGISTER_ROWS) {
        fit->vector_warps = fit->block_warps = 0;
    } else {
        fit->vector_warps = device->register_fits[rows].warps_per_partition * partitions;
        fit->block_warps = device->register_fits[rows].warps_per_block;
    }

    fit->scalar_warps = LF_NO_LIMIT;
    if (kernel->sgprs > lf_or(device->max_sgprs, INT64_MAX)) {
        fit->scalar_warps = 0;
    } else if (kernel->sgprs > 0 && lf_known(device->sgprs_per_simd)) {
        const int64_t allocated =
            lf_round_up(amount(kernel->sgprs), lf_or(device->sgpr_granule, 1)) + lf_or(device->trap_handler_sgprs, 0);
        fit->scalar_warps = (uint32_t)(device->sgprs_per_simd / allocated) * partitions;
    }
}

/* The smallest size that the SM's shared memory can be set to and that holds `bytes`. */
static int64_t carveout_holding(const lf_device *device, int64_t bytes)
{
    for (int64_t i = 0; i < device->carveouts.count; i++)
        if (device->carveouts.sizes[i] >= bytes)
            return device->carveouts.sizes[i];
    return device->smem_per_sm;
}

static int64_t preferred_smem(const lf_device *device, const lf_kernel *kernel)
{
    const int64_t whole = device->smem_per_sm;
    const bool l1 = kernel->cache_preference == LF_PREFER_L1;
    const bool equal = kernel->cache_preference == LF_PREFER_EQUAL;
    if (device->carveouts.count <= 0)
        return l1      ? lf_or(device->smem_preferring_l1, whole)
               : equal ? lf_or(device->smem_preferring_equal, whole)
                       : whole;
    if (lf_known(kernel->carveout_bytes))
        return carveout_holding(device, kernel->carveout_bytes);
    const int64_t percent = lf_or(kernel->carveout_percent, l1 ? 0 : equal ? 50 : 100);
    return percent == 100 ? whole : carveout_holding(device, whole * percent / 100);
}

int64_t lf_static_smem_limit(const lf_device *device, const lf_kernel *kernel)
{
    const int64_t plain = lf_or(device->max_static_smem, device->smem_per_block);
    return kernel->arch_specific ? lf_or(device->max_static_smem_arch_specific, plain) : plain;
}

static int64_t smem_limit(const lf_device *device, const lf_kernel *kernel)
{
    const int64_t plain = device->smem_per_block;
    if (kernel->opt_in)
        return lf_or(device->smem_per_block_opt_in, plain);
    /* The opt-in is about dynamic memory: static memory that the compiler accepted needs none. */
    if (kernel->static_smem > plain && kernel->static_smem <= lf_static_smem_limit(device, kernel))
        return kernel->static_smem;
    return plain;
}

int64_t lf_tensor_columns(const lf_kernel *kernel)
{
    const int64_t smallest_allocation = 32;
    return kernel->tensor_memory > 0 ? kernel->tensor_memory : kernel->uses_tensor_memory ? smallest_allocation : 0;
}

/* However few columns it takes, the compiler claims all of the SM's "virtual resources" for a block that allocates. */
static uint32_t tensor_memory_limit(const lf_device *device, const lf_kernel *kernel)
{
    if (!lf_uses_tensor_memory(kernel))
        return LF_NO_LIMIT;
    return lf_tensor_columns(kernel) <= lf_or(device->tensor_memory_columns, INT64_MAX);
}

lf_fit lf_fit_kernel(const lf_device *device, const lf_kernel *kernel)
{
    const bool other_size = lf_known(kernel->wave_size) && kernel->wave_size == device->other_warp_size;
    const int64_t reserved = lf_or(device->smem_reserved, 0);
    lf_fit fit = {
        .device = device,
        .warp_size = (uint32_t)(other_size ? kernel->wave_size : device->warp_size),
        .cus = (uint32_t)lf_cus_per_sm(device, kernel),
        .named_barrier_blocks = LF_NO_LIMIT,
        .tensor_memory_blocks = tensor_memory_limit(device, kernel),
        .fixed_smem = amount(kernel->static_smem) + reserved,
        .smem_limit = smem_limit(device, kernel) + reserved,
    };
    fit.warp_slots = (uint32_t)device->warps_per_sm * fit.cus;
    fit.preferred_smem = preferred_smem(device, kernel) * fit.cus;
    if (kernel->barriers > 0 && lf_known(device->named_barriers_per_sm))
        fit.named_barrier_blocks = (uint32_t)device->named_barriers_per_sm / (uint32_t)kernel->barriers;
    fit_registers(&fit, kernel);
    return fit;
}

static uint32_t warps_in(const lf_fit *fit, int64_t threads)
{
    return ((uint32_t)amount(threads) + fit->warp_size - 1) >> __builtin_ctz(fit->warp_size);
}

static uint32_t slot_limit(const lf_fit *fit)
{
    return lf_known(fit->device->blocks_per_sm) ? (uint32_t)fit->device->blocks_per_sm * fit->cus : LF_NO_LIMIT;
}

/* A work-group of one wave has nothing to wait for, and takes no barrier slot. */
static uint32_t barrier_limit(const lf_fit *fit, uint32_t warps)
{
    if (warps > 1 && lf_known(fit->device->group_barriers_per_sm))
        return lf_least(fit->named_barrier_blocks, (uint32_t)fit->device->group_barriers_per_sm * fit->cus);
    return fit->named_barrier_blocks;
}

static uint32_t register_limit(const lf_fit *fit, uint32_t warps)
{
    const uint32_t resident = lf_least(fit->vector_warps, fit->scalar_warps);
    return warps > fit->block_warps ? 0 : resident == LF_NO_LIMIT ? LF_NO_LIMIT : resident / warps;
}

typedef struct smem_use {
    uint32_t allocated, pool, blocks;
} smem_use;

static smem_use use_smem(const lf_fit *fit, int64_t dynamic_smem)
{
    const uint32_t granule = (uint32_t)fit->device->smem_granule;
    const uint32_t wanted = (uint32_t)(fit->fixed_smem + amount(dynamic_smem));
    smem_use use = {(wanted + granule - 1) / granule * granule, (uint32_t)fit->preferred_smem, 0};
    if (wanted > fit->smem_limit)
        return use;
    /* A carve-out is a preference: the driver takes a larger one rather than fail the launch. */
    if (use.allocated > use.pool)
        use.pool = (uint32_t)carveout_holding(fit->device, use.allocated) * fit->cus;
    use.blocks = use.allocated ? use.pool / use.allocated : LF_NO_LIMIT;
    return use;
}

static lf_limits find_limits(const lf_fit *fit, int64_t threads, uint32_t by_smem)
{
    const uint32_t warps = warps_in(fit, threads);
    return (lf_limits){
        .warps = threads > fit->device->max_threads_per_block ? 0 : fit->warp_slots / warps,
        .registers = register_limit(fit, warps),
        .smem = by_smem,
        .slots = slot_limit(fit),
        .barriers = barrier_limit(fit, warps),
        .tensor_memory = fit->tensor_memory_blocks,
    };
}

static void fill_residency(const lf_fit *fit, int64_t threads, int64_t dynamic_smem, lf_residency *residency)
{
    const smem_use smem = use_smem(fit, dynamic_smem);
    residency->size = sizeof *residency;
    residency->allocated_smem = smem.allocated;
    residency->smem_per_sm = smem.pool;
    lf_apply_limits(find_limits(fit, threads, smem.blocks), warps_in(fit, threads), fit->warp_slots, residency);
}

INLINE_ALL lf_residency lf_fit_residency(const lf_fit *fit, int64_t threads, int64_t dynamic_smem)
{
    lf_residency residency;
    fill_residency(fit, threads, dynamic_smem, &residency);
    return residency;
}

INLINE_ALL void lf_find_residency(const lf_device *device, const lf_kernel *kernel, int64_t threads,
                                  int64_t dynamic_smem, lf_residency *residency)
{
    const lf_fit fit = lf_fit_kernel(device, kernel);
    fill_residency(&fit, threads, dynamic_smem, residency);
}

INLINE_ALL int64_t lf_fit_blocks(const lf_fit *fit, int64_t threads, int64_t dynamic_smem)
{
    return lf_tightest(find_limits(fit, threads, use_smem(fit, dynamic_smem).blocks));
}

int64_t lf_fit_sustained_blocks(const lf_fit *fit, int64_t threads, int64_t blocks)
{
    const int64_t warps = fit->device->sustained_warps_per_sm;
    return lf_known(warps) ? lf_min(blocks, warps * fit->cus / warps_in(fit, threads)) : blocks;
}

int64_t lf_fit_max_threads(const lf_fit *fit)
{
    const uint32_t warps =
        lf_least(lf_least(fit->vector_warps, fit->scalar_warps), lf_least(fit->block_warps, fit->warp_slots));
    return lf_min(fit->device->max_threads_per_block, (int64_t)warps * fit->warp_size);
}

INLINE_ALL int64_t lf_fit_fullest_block(const lf_fit *fit, const lf_launch *launch, int64_t limit)
{
    const uint32_t resident_warps = lf_least(fit->warp_slots, lf_least(fit->vector_warps, fit->scalar_warps));
    const bool smem_grows = launch->dynamic_smem_per_thread > 0;
    uint32_t by_smem = use_smem(fit, launch->dynamic_smem).blocks;
    const uint32_t slots = lf_least(slot_limit(fit), fit->tensor_memory_blocks);
    int64_t best = 0, most_resident = 0;
    limit = lf_min(limit, lf_fit_max_threads(fit));
    for (uint32_t warps = warps_in(fit, limit); warps > 0; warps--) {
        const int64_t threads = lf_min(limit, (int64_t)warps * fit->warp_size);
        if (smem_grows)
            by_smem = use_smem(fit, lf_dynamic_smem_for(launch, threads)).blocks;
        const uint32_t others = lf_least(by_smem, lf_least(slots, barrier_limit(fit, warps)));
        const int64_t resident = threads * lf_least(resident_warps / warps, others);
        if (resident > most_resident) {
            best = threads;
            most_resident = resident;
            if (resident == (int64_t)resident_warps * fit->warp_size)
                break;
        }
    }
    return best;
}

int64_t lf_fit_sm_count(const lf_fit *fit)
{
    return lf_known(fit->device->sm_count) ? lf_max(1, fit->device->sm_count / fit->cus) : LF_UNKNOWN;
}

int64_t lf_block_bound(const lf_device *device, const lf_kernel *kernel)
{
    return lf_min(device->max_threads_per_block, lf_or(kernel->launch_bounds, INT64_MAX));
}
