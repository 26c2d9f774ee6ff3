#include "model/rules.h"

#include "model/inputs.h"
#include "support/basics.h"

static void add(lf_breaches *breaches, lf_rule rule, int64_t value, int64_t limit, char axis)
{
    breaches->items[breaches->count++] = (lf_breach){rule, value, limit, axis};
}

/* Records a breach if `value` is over a known `limit`, and says whether the rule was kept. */
static bool keep(lf_breaches *breaches, lf_rule rule, int64_t value, int64_t limit, char axis)
{
    const bool broken = lf_known(limit) && value > limit;
    if (broken)
        add(breaches, rule, value, limit, axis);
    return !broken;
}

static void check_block(const lf_device *device, const lf_kernel *kernel, lf_dim3 block, lf_breaches *breaches)
{
    const int64_t threads = lf_shape_volume(block);
    if (!lf_known(threads))
        return;
    if (threads == 0)
        add(breaches, LF_RULE_EMPTY_BLOCK, 0, 1, 0);
    keep(breaches, LF_RULE_BLOCK_SIZE, threads, device->max_threads_per_block, 0);
    keep(breaches, LF_RULE_BLOCK_DIMENSION, block.z, device->max_block_z, 'z');
    keep(breaches, LF_RULE_LAUNCH_BOUNDS, threads, kernel->launch_bounds, 0);
    const int64_t required = lf_shape_volume(kernel->required_block);
    if (lf_known(required) && !lf_shape_equal(block, kernel->required_block))
        add(breaches, LF_RULE_REQUIRED_BLOCK, threads, required, 0);
}

static void check_grid(const lf_device *device, const lf_launch *launch, lf_breaches *breaches)
{
    if (lf_shape_volume(launch->grid) == 0)
        add(breaches, LF_RULE_EMPTY_GRID, 0, 1, 0);
    for (const char *axis = "xyz"; *axis; axis++) {
        int64_t limit = *axis == 'x' ? device->max_grid_x : device->max_grid_yz;
        /* AMD dispatches a grid as a 32-bit count of work-items along each axis. */
        if (lf_known(device->max_threads_per_grid_axis))
            limit = lf_min(limit,
                           device->max_threads_per_grid_axis / lf_max(1, lf_extent_along(launch->block, *axis - 'x')));
        keep(breaches, LF_RULE_GRID_DIMENSION, lf_extent_along(launch->grid, *axis - 'x'), limit, *axis);
    }
}

static void check_registers(const lf_fit *fit, const lf_kernel *kernel, int64_t threads, lf_breaches *breaches)
{
    const lf_device *device = fit->device;
    if (device->vendor == LF_VENDOR_AMD && lf_known(kernel->wave_size) && kernel->wave_size != fit->warp_size)
        add(breaches, LF_RULE_WAVE_SIZE, kernel->wave_size, fit->warp_size, 0);
    bool compiles = keep(breaches, LF_RULE_THREAD_REGISTERS, kernel->regs, device->max_registers_per_thread, 0);
    compiles &= keep(breaches, LF_RULE_THREAD_AGPRS, kernel->agprs, device->max_agprs, 0);
    compiles &= keep(breaches, LF_RULE_WAVE_SGPRS, kernel->sgprs, device->max_sgprs, 0);
    if (compiles && lf_fit_max_threads(fit) < device->max_threads_per_block)
        keep(breaches, LF_RULE_BLOCK_REGISTERS, threads, lf_fit_max_threads(fit), 0);
}

static int64_t opt_in_limit(const lf_device *device)
{
    return lf_or(device->smem_per_block_opt_in, device->smem_per_block);
}

static int64_t smem_limit(const lf_fit *fit)
{
    return fit->smem_limit - lf_or(fit->device->smem_reserved, 0);
}

static void check_smem(const lf_fit *fit, const lf_kernel *kernel, int64_t dynamic_smem, lf_breaches *breaches)
{
    const int64_t static_smem = lf_or(kernel->static_smem, 0);
    const int64_t total = lf_saturating_add(static_smem, dynamic_smem);
    keep(breaches, LF_RULE_STATIC_SMEM, static_smem, lf_static_smem_limit(fit->device, kernel), 0);
    if (dynamic_smem > 0 && keep(breaches, LF_RULE_SMEM, total, opt_in_limit(fit->device), 0))
        keep(breaches, LF_RULE_SMEM_OPT_IN, total, smem_limit(fit), 0);
}

/* A block that is not really resident would leave the others waiting for ever. */
static int64_t cooperative_blocks_per_sm(const lf_fit *fit, int64_t threads, int64_t dynamic_smem)
{
    return lf_fit_sustained_blocks(fit, threads, lf_fit_blocks(fit, threads, dynamic_smem));
}

static void check_cooperative(const lf_fit *fit, const lf_launch *launch, int64_t threads, lf_breaches *breaches)
{
    if (fit->device->cooperative_launch == 0) {
        add(breaches, LF_RULE_COOPERATIVE_SUPPORT, LF_UNKNOWN, LF_UNKNOWN, 0);
    } else if (threads > 0) {
        const int64_t most =
            lf_most_sms(fit) * cooperative_blocks_per_sm(fit, threads, lf_dynamic_smem_for(launch, threads));
        if (most > 0) /* otherwise the SMs are unknown, or another rule says why no block fits */
            keep(breaches, LF_RULE_COOPERATIVE_GRID, lf_shape_volume(launch->grid), most, 0);
    }
}

static void check_cluster(const lf_device *device, const lf_kernel *kernel, const lf_launch *launch,
                          lf_breaches *breaches)
{
    const int64_t size = lf_shape_volume(launch->cluster);
    if (size <= 0 && kernel->needs_cluster)
        add(breaches, LF_RULE_CLUSTER_MISSING, LF_UNKNOWN, LF_UNKNOWN, 0);
    const int64_t required = lf_shape_volume(kernel->required_cluster);
    if (required > 0 && !lf_shape_equal(launch->cluster, kernel->required_cluster))
        add(breaches, LF_RULE_REQUIRED_CLUSTER, size, required, 0);
    if (size <= 1)
        return;
    if (!lf_known(device->max_cluster_size)) {
        add(breaches, LF_RULE_CLUSTER_SUPPORT, size, 1, 0);
        return;
    }
    if (kernel->max_cluster_size > 0)
        keep(breaches, LF_RULE_CLUSTER_BOUNDS, size, kernel->max_cluster_size, 0);
    const int64_t larger = kernel->nonportable_clusters ? device->max_nonportable_cluster_size : LF_UNKNOWN;
    keep(breaches, LF_RULE_CLUSTER_SIZE, size, lf_or(larger, device->max_cluster_size), 0);
    for (const char *axis = "xyz"; *axis; axis++) {
        const int64_t blocks = lf_extent_along(launch->grid, *axis - 'x');
        if (blocks > 0 && blocks % lf_extent_along(launch->cluster, *axis - 'x') != 0)
            add(breaches, LF_RULE_CLUSTER_GRID, blocks, lf_extent_along(launch->cluster, *axis - 'x'), *axis);
    }
}

void lf_find_breaches(const lf_fit *fit, const lf_kernel *kernel, const lf_launch *launch, lf_breaches *breaches)
{
    const lf_launch dispatched = lf_as_dispatched(kernel, launch);
    launch = &dispatched;
    const int64_t threads = lf_shape_volume(launch->block);
    breaches->count = 0;
    /* Triton replaces a kernel that needs too much tensor memory with a trap, which is then only the effect. */
    if (keep(breaches, LF_RULE_TENSOR_MEMORY, lf_tensor_columns(kernel), fit->device->tensor_memory_columns, 0) &&
        kernel->stub != LF_STUB_NONE)
        add(breaches, LF_RULE_NO_CODE, LF_UNKNOWN, LF_UNKNOWN, 0);
    check_block(fit->device, kernel, launch->block, breaches);
    check_grid(fit->device, launch, breaches);
    check_registers(fit, kernel, threads, breaches);
    check_smem(fit, kernel, lf_dynamic_smem_for(launch, threads), breaches);
    keep(breaches, LF_RULE_LOCAL_MEMORY, kernel->local_memory, fit->device->max_local_memory, 0);
    if (launch->cooperative)
        check_cooperative(fit, launch, threads, breaches);
    check_cluster(fit->device, kernel, launch, breaches);
}

bool lf_launch_runs(const lf_fit *fit, const lf_kernel *kernel, const lf_launch *launch)
{
    lf_breaches breaches;
    lf_find_breaches(fit, kernel, launch, &breaches);
    return breaches.count == 0;
}

int64_t lf_max_block(const lf_fit *fit, const lf_kernel *kernel, const lf_launch *launch)
{
    int64_t most = lf_min(lf_fit_max_threads(fit), lf_block_bound(fit->device, kernel));
    most = lf_min(most, lf_or(lf_shape_volume(kernel->required_block), most));
    if (launch->dynamic_smem_per_thread > 0) {
        const int64_t room = lf_max(0, fit->smem_limit - fit->fixed_smem) - lf_or(launch->dynamic_smem, 0);
        most = lf_min(most, lf_max(0, room) / launch->dynamic_smem_per_thread);
    }
    return most;
}

int64_t lf_max_dynamic_smem(const lf_device *device, const lf_kernel *kernel)
{
    return lf_max(0, opt_in_limit(device) - lf_or(kernel->static_smem, 0));
}

int64_t lf_max_cooperative_blocks(const lf_fit *fit, int64_t threads, int64_t dynamic_smem)
{
    if (fit->device->cooperative_launch == 0)
        return 0;
    const int64_t sms = lf_fit_sm_count(fit);
    return lf_known(sms) ? sms * cooperative_blocks_per_sm(fit, threads, dynamic_smem) : LF_UNKNOWN;
}

int64_t lf_most_sms(const lf_fit *fit)
{
    const int64_t largest = fit->device->max_sm_count;
    return lf_or(lf_fit_sm_count(fit), lf_known(largest) ? lf_max(1, largest / fit->cus) : LF_UNKNOWN);
}
