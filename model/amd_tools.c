#include "model/amd_tools.h"

#include <inttypes.h>

static int64_t simds(const lf_fit *fit)
{
    return fit->device->partitions_per_sm * fit->cus;
}

static int64_t waves_in(const lf_fit *fit, int64_t threads)
{
    return lf_ceil_div(threads, fit->warp_size);
}

static bool sgprs_count(const lf_fit *fit, const lf_kernel *kernel)
{
    return kernel->sgprs > 0 && lf_known(fit->device->sgprs_per_simd);
}

/* LLVM's table is older than the 16-register granule and knows no trap handler. */
static int64_t llvm_sgpr_waves(const lf_fit *fit, const lf_kernel *kernel)
{
    if (!sgprs_count(fit, kernel))
        return INT32_MAX;
    return kernel->sgprs <= 80 ? 10 : kernel->sgprs <= 88 ? 9 : kernel->sgprs <= 100 ? 8 : 7;
}

static int64_t unrounded_lds_blocks(int64_t pool, int64_t bytes)
{
    return bytes > 0 ? pool / bytes : INT32_MAX;
}

int64_t lf_llvm_waves(const lf_fit *fit, const lf_kernel *kernel, int64_t threads)
{
    const int64_t waves = waves_in(fit, threads);
    int64_t groups = lf_min(fit->warp_slots / waves, unrounded_lds_blocks(fit->preferred_smem, fit->fixed_smem));
    if (waves > 1 && lf_known(fit->device->group_barriers_per_sm))
        groups = lf_min(groups, fit->device->group_barriers_per_sm * fit->cus);
    const int64_t by_registers = lf_min(fit->vector_warps / simds(fit), llvm_sgpr_waves(fit, kernel));
    return lf_max(1, lf_min(by_registers, lf_ceil_div(groups * waves, simds(fit))));
}

static int64_t hip_slot_waves(const lf_fit *fit)
{
    return lf_or(fit->device->hip_waves_per_simd, fit->warp_slots / simds(fit));
}

static int64_t vgpr_granule(const lf_fit *fit)
{
    return lf_max(1, fit->device->register_granule / fit->warp_size);
}

static int64_t hip_vgpr_waves(const lf_fit *fit, const lf_kernel *kernel)
{
    const lf_device *device = fit->device;
    const int64_t used = lf_vector_registers(device, kernel);
    if (used == 0)
        return INT32_MAX;
    /* The mask is HIP's, and wrong for granules of 12 and 24. */
    const int64_t rounded = (used + vgpr_granule(fit) - 1) & ~(vgpr_granule(fit) - 1);
    return device->registers_per_sm / device->partitions_per_sm / fit->warp_size / lf_max(1, rounded);
}

static int64_t hip_sgpr_waves(const lf_fit *fit, const lf_kernel *kernel)
{
    const lf_device *device = fit->device;
    if (!sgprs_count(fit, kernel))
        return INT32_MAX;
    return device->sgprs_per_simd / lf_round_up(lf_min(kernel->sgprs, INT32_MAX), lf_or(device->sgpr_granule, 1));
}

static int64_t hip_waves_per_sm(const lf_fit *fit, const lf_kernel *kernel)
{
    return lf_min(hip_slot_waves(fit), lf_min(hip_vgpr_waves(fit, kernel), hip_sgpr_waves(fit, kernel))) * simds(fit);
}

static int64_t hip_lds_blocks(const lf_fit *fit, int64_t dynamic_smem)
{
    return unrounded_lds_blocks(fit->device->smem_per_sm, lf_saturating_add(fit->fixed_smem, dynamic_smem));
}

int64_t lf_hip_blocks(const lf_fit *fit, const lf_kernel *kernel, int64_t threads, int64_t dynamic_smem)
{
    return lf_min(hip_waves_per_sm(fit, kernel) / waves_in(fit, threads), hip_lds_blocks(fit, dynamic_smem));
}

int64_t lf_hip_block(const lf_fit *fit, const lf_kernel *kernel, int64_t limit)
{
    return lf_min(hip_waves_per_sm(fit, kernel), waves_in(fit, limit)) * fit->warp_size;
}

typedef struct tool_comparison {
    lf_arena *arena;
    const lf_fit *fit;
    const lf_kernel *kernel;
    int64_t threads, dynamic_smem;
    lf_residency hardware;
} tool_comparison;

/* The hardware's limit for a resource, given as waves per SM, is one that binds. */
static bool binds(const tool_comparison *c, int64_t waves_per_sm)
{
    return waves_per_sm / waves_in(c->fit, c->threads) == c->hardware.blocks_per_sm;
}

static bool limit_binds(const tool_comparison *c, lf_limit limit)
{
    return c->hardware.limiters >> limit & 1;
}

static void blame_lds_granule(const tool_comparison *c, lf_list *reasons)
{
    lf_list_printf(c->arena, reasons, "it does not round LDS up to %" PRId64 " B", c->fit->device->smem_granule);
}

/* The compiler is never below the hardware, so each limit that binds is one that it took too lightly. */
static const char *why_llvm_differs(const tool_comparison *c)
{
    const lf_fit *fit = c->fit;
    lf_list reasons = {0};
    if (limit_binds(c, LF_LIMIT_SHARED_MEMORY) && c->dynamic_smem > 0)
        lf_list_push(c->arena, &reasons, "it cannot know the dynamic LDS");
    else if (limit_binds(c, LF_LIMIT_SHARED_MEMORY))
        blame_lds_granule(c, &reasons);
    const int64_t llvm_scalar_warps = llvm_sgpr_waves(fit, c->kernel) * simds(fit);
    if (binds(c, fit->scalar_warps) && llvm_scalar_warps > fit->scalar_warps)
        lf_list_push(c->arena, &reasons, "its SGPR table leaves out the granule and the trap handler's share");
    if (binds(c, fit->vector_warps) || binds(c, llvm_scalar_warps))
        lf_list_push(c->arena, &reasons, "it counts waves that make up no whole work-group");
    return lf_list_join(c->arena, &reasons, "; ", "; ");
}

static void blame_vgpr_mask(const tool_comparison *c, lf_list *reasons)
{
    lf_list_printf(c->arena, reasons, "it rounds VGPRs with a bit mask, which is wrong for a granule of %" PRId64,
                   vgpr_granule(c->fit));
}

static const char *why_hip_differs(const tool_comparison *c, int64_t hip)
{
    const lf_fit *fit = c->fit;
    const int64_t waves = waves_in(fit, c->threads);
    lf_list reasons = {0};
    if (hip > c->hardware.blocks_per_sm) {
        if (binds(c, fit->vector_warps))
            blame_vgpr_mask(c, &reasons);
        if (binds(c, fit->scalar_warps))
            lf_list_push(c->arena, &reasons, "it leaves out the trap handler's SGPRs");
        if (limit_binds(c, LF_LIMIT_SHARED_MEMORY))
            blame_lds_granule(c, &reasons);
        if (limit_binds(c, LF_LIMIT_BARRIERS))
            lf_list_push(c->arena, &reasons, "it ignores barrier slots");
    } else {
        if (hip_lds_blocks(fit, c->dynamic_smem) == hip)
            lf_list_push(c->arena, &reasons, "it counts the LDS of one CU, where a WGP pools two");
        if (hip_vgpr_waves(fit, c->kernel) * simds(fit) / waves == hip)
            blame_vgpr_mask(c, &reasons);
        if (hip_slot_waves(fit) * simds(fit) / waves == hip)
            lf_list_printf(c->arena, &reasons, "it counts %" PRId64 " of a SIMD's %" PRId64 " wave slots",
                           hip_slot_waves(fit), fit->warp_slots / simds(fit));
    }
    return lf_list_join(c->arena, &reasons, "; ", "; ");
}

void lf_list_second_opinions(lf_arena *arena, const lf_fit *fit, const lf_kernel *kernel, int64_t threads,
                             int64_t dynamic_smem, lf_list *opinions)
{
    const tool_comparison c = {arena, fit, kernel, threads, dynamic_smem, lf_fit_residency(fit, threads, dynamic_smem)};

    const int64_t llvm = lf_llvm_waves(fit, kernel, threads);
    const int64_t fullest_simd = lf_ceil_div(c.hardware.warps_per_sm, simds(fit));
    if (llvm != fullest_simd) {
        const lf_second_opinion opinion = {
            "compiler", "LLVM's Occupancy remark", "waves per SIMD", llvm, fullest_simd, why_llvm_differs(&c),
        };
        lf_list_add(arena, opinions, &opinion, sizeof opinion);
    }

    const int64_t hip = lf_hip_blocks(fit, kernel, threads, dynamic_smem);
    if (hip != c.hardware.blocks_per_sm) {
        const char *unit = lf_arena_printf(arena, "work-groups per %s", lf_device_terms(fit->device, kernel)->sm);
        const lf_second_opinion opinion = {
            "runtime", "HIP 6.2's occupancy call", unit, hip, c.hardware.blocks_per_sm, why_hip_differs(&c, hip),
        };
        lf_list_add(arena, opinions, &opinion, sizeof opinion);
    }
}
