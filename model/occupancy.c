#include "model/occupancy.h"

#include <inttypes.h>

#include "model/amd_tools.h"
#include "model/headroom.h"
#include "model/inputs.h"
#include "model/violations.h"
#include "model/waves.h"
#include "support/error.h"
#include "support/format.h"

typedef struct judgement {
    lf_arena *arena;
    const lf_device *device;
    const lf_kernel *kernel;
    lf_fit fit;
    lf_launch launch;
    int64_t threads, dynamic_smem;
    lf_residency residency;
    lf_list notes;
    lf_occupancy *result;
} judgement;

#define NOTE(...) lf_list_printf(j->arena, &j->notes, __VA_ARGS__)

lf_dim3 lf_default_block(const lf_fit *fit, const lf_kernel *kernel, const lf_launch *launch)
{
    if (lf_known(lf_volume(kernel->required_block)))
        return kernel->required_block;
    const int64_t bound = lf_block_bound(fit->device, kernel);
    const int64_t fullest = lf_fit_fullest_block(fit, launch, bound);
    return lf_shape_1d(fullest > 0 ? fullest : lf_min(bound, fit->warp_size));
}

static void note_unknown_resources(judgement *j)
{
    const lf_device *device = j->device;
    const lf_kernel *kernel = j->kernel;
    lf_list unknown = {0};
    if (!lf_known(kernel->regs))
        lf_list_printf(j->arena, &unknown, "%ss", j->result->terms->reg);
    if (!lf_known(kernel->sgprs) && lf_known(device->sgprs_per_simd))
        lf_list_push(j->arena, &unknown, "SGPRs");
    if (!lf_known(kernel->static_smem))
        lf_list_printf(j->arena, &unknown, "static %s", j->result->terms->shared_memory);
    if (!lf_known(kernel->barriers) && lf_known(device->named_barriers_per_sm))
        lf_list_push(j->arena, &unknown, "barriers");
    if (unknown.count > 0)
        NOTE("not given, so imposing no limit: %s", lf_list_join(j->arena, &unknown, ", ", " and "));
}

static void note_ignored_settings(judgement *j)
{
    const lf_device *device = j->device;
    const lf_kernel *kernel = j->kernel;
    const bool has_carveouts = device->carveouts.count > 0;
    const struct {
        bool ignored;
        const char *what;
    } settings[] = {
        {kernel->agprs > 0 && !lf_known(device->max_agprs), "AGPRs"},
        {kernel->sgprs > 0 && !lf_known(device->max_sgprs), "SGPRs"},
        {kernel->wave_size == 64 && device->vendor == LF_VENDOR_NVIDIA, "wave size"},
        {kernel->cu_mode && device->vendor == LF_VENDOR_NVIDIA, "CU mode"},
        {(lf_known(kernel->carveout_percent) || lf_known(kernel->carveout_bytes)) && !has_carveouts, "carve-out"},
        {kernel->cache_preference != LF_PREFER_NONE && !has_carveouts && !lf_known(device->smem_preferring_l1),
         "cache preference"},
    };
    lf_list ignored = {0};
    for (size_t i = 0; i < LF_COUNT(settings); i++)
        if (settings[i].ignored)
            lf_list_push(j->arena, &ignored, settings[i].what);
    if (ignored.count > 0)
        NOTE("ignored, since %s has no such thing: %s", device->arch, lf_list_join(j->arena, &ignored, ", ", " and "));
}

static void note_carveout(judgement *j)
{
    const lf_residency *now = &j->residency;
    if (now->smem_per_sm > j->fit.preferred_smem)
        NOTE("one block does not fit the preferred %s of shared memory, so the driver takes %s",
             lf_format_size(j->arena, j->fit.preferred_smem), lf_format_size(j->arena, now->smem_per_sm));
    lf_fit roomiest = j->fit;
    roomiest.preferred_smem = j->device->smem_per_sm * j->fit.cus;
    const int64_t blocks = lf_fit_blocks(&roomiest, j->threads, j->dynamic_smem);
    if (blocks > now->blocks_per_sm)
        NOTE("the preference leaves %s of shared memory per SM; all %s would hold %" PRId64 " blocks",
             lf_format_size(j->arena, now->smem_per_sm), lf_format_size(j->arena, roomiest.preferred_smem), blocks);
}

static void judge_residency(judgement *j)
{
    lf_occupancy *result = j->result;
    const lf_fit *fit = &j->fit;
    const int64_t blocks = j->residency.blocks_per_sm;
    if (fit->scalar_warps != LF_NO_LIMIT)
        result->scalar_register_limit = fit->scalar_warps / lf_ceil_div(j->threads, fit->warp_size);
    result->max_cooperative_blocks = lf_max_cooperative_blocks(fit, j->threads, j->dynamic_smem);
    result->sustained_blocks_per_sm = lf_fit_sustained_blocks(fit, j->threads, blocks);
    if (result->sustained_blocks_per_sm < blocks)
        NOTE("the driver fills only about %" PRId64 " of the %" PRId64 " wave slots, so expect %" PRId64
             " %ss per %s and no gain from more",
             j->device->sustained_warps_per_sm * fit->cus, result->max_warps_per_sm, result->sustained_blocks_per_sm,
             result->terms->block, result->terms->sm);
    note_carveout(j);
    if (fit->tensor_memory_blocks == 1 && !lf_known(j->kernel->tensor_memory))
        NOTE("it allocates tensor memory, but how many columns is not known, so that limit is not checked");
    if (blocks == 0)
        return;
    lf_list headroom = {0};
    lf_list_headroom(j->arena, j->device, j->kernel, j->threads, j->dynamic_smem, &headroom);
    result->headroom = LF_ITEMS(lf_headroom, headroom);
    result->headroom_count = headroom.count;
}

static void judge_grid(judgement *j)
{
    lf_occupancy *result = j->result;
    const int64_t blocks = lf_volume(j->launch.grid);
    const int64_t cluster = lf_known(j->device->max_cluster_size) ? lf_volume(j->launch.cluster) : LF_UNKNOWN;
    const char *doubt = lf_doubt_grid(j->arena, j->device, j->launch.grid);
    if (doubt)
        NOTE("%s", doubt);
    if (j->kernel->grid_counts_clusters && blocks > 0 && cluster > 1)
        NOTE("this kernel's grid counts clusters, so it has %s blocks", lf_format_shape(j->arena, j->launch.grid));
    if (!lf_known(result->sm_count)) {
        if ((blocks > 0 || cluster > 1 || j->launch.cooperative) && (result->launchable || !j->launch.cooperative))
            NOTE("%s has no %s count, so %s: name a product", j->device->name, result->terms->sm,
                 j->launch.cooperative ? "the cooperative limit is not checked" : "there are no waves to count");
        return;
    }
    int64_t capacity = result->sm_count * j->residency.blocks_per_sm;
    if (cluster > 1 && capacity > 0) {
        const lf_cluster_capacity estimate = lf_estimate_clusters(j->device, j->residency.blocks_per_sm, cluster);
        result->clusters = lf_arena_copy(j->arena, &estimate, sizeof estimate);
        capacity = estimate.clusters * cluster;
        if (lf_or(estimate.fewest, estimate.clusters) == 0)
            NOTE("a cluster must be resident within one GPC, and %" PRId64 " blocks at %" PRId64
                 " to an SM may be refused",
                 cluster, j->residency.blocks_per_sm);
        else if (j->launch.cooperative && blocks > capacity && blocks <= result->max_cooperative_blocks)
            NOTE("in clusters only about %" PRId64 " blocks are resident, so this cooperative grid may be refused",
                 capacity);
    }
    if (blocks > 0 && capacity > 0) {
        const lf_waves waves = lf_count_waves(blocks, capacity, result->sm_count);
        result->waves = lf_arena_copy(j->arena, &waves, sizeof waves);
    }
}

static void ask_vendor_tools(judgement *j)
{
    lf_occupancy *result = j->result;
    if (j->device->vendor == LF_VENDOR_NVIDIA) {
        result->runtime_blocks_per_sm = j->residency.blocks_per_sm;
        return;
    }
    /* Neither has a figure for a kernel that does not compile, or a work-group that is no size at all. */
    if (j->threads > j->device->max_threads_per_block || lf_fit_max_threads(&j->fit) == 0 ||
        j->fit.fixed_smem > j->fit.smem_limit)
        return;
    lf_list opinions = {0};
    lf_list_second_opinions(j->arena, &j->fit, j->kernel, j->threads, j->dynamic_smem, &opinions);
    result->second_opinions = LF_ITEMS(lf_second_opinion, opinions);
    result->second_opinion_count = opinions.count;
    result->compiler_waves_per_simd = lf_llvm_waves(&j->fit, j->kernel, j->threads);
    result->runtime_blocks_per_sm = lf_hip_blocks(&j->fit, j->kernel, j->threads, j->dynamic_smem);
}

/* What does not depend on the block. */
static lf_occupancy judge_kernel(const lf_fit *fit, const lf_kernel *kernel, const lf_launch *launch)
{
    const lf_device *device = fit->device;
    const int64_t required = lf_volume(kernel->required_block);
    const int64_t fullest = lf_or(required, lf_fit_fullest_block(fit, launch, lf_block_bound(device, kernel)));
    return (lf_occupancy){
        .terms = lf_device_terms(device, kernel),
        .warp_size = fit->warp_size,
        .max_warps_per_sm = fit->warp_slots,
        .partitions_per_sm = device->partitions_per_sm * fit->cus,
        .sm_count = lf_fit_sm_count(fit),
        .scalar_register_limit = LF_UNKNOWN,
        .max_block = lf_max_block(fit, kernel, launch),
        .max_dynamic_smem = lf_max_dynamic_smem(device, kernel),
        .fullest_block = fullest,
        .fullest_occupancy =
            fullest > 0 ? lf_fit_residency(fit, fullest, lf_dynamic_smem_for(launch, fullest)).occupancy : 0,
        .compiler_waves_per_simd = LF_UNKNOWN,
        .runtime_blocks_per_sm = LF_UNKNOWN,
    };
}

void lf_judge_launch(lf_arena *arena, const lf_device *device, const lf_kernel *kernel, const lf_launch *launch,
                     lf_occupancy *result)
{
    judgement state = {.arena = arena,
                       .device = device,
                       .kernel = kernel,
                       .fit = lf_fit_kernel(device, kernel),
                       .launch = *launch,
                       .residency = LF_RESIDENCY_INIT,
                       .result = result};
    judgement *j = &state;
    *result = judge_kernel(&j->fit, kernel, launch);
    if (!lf_known(lf_volume(launch->block))) {
        j->launch.block = lf_default_block(&j->fit, kernel, launch);
        NOTE("no %s size was given, so this is for %s, %s", result->terms->block,
             lf_format_shape(arena, j->launch.block),
             lf_known(lf_volume(kernel->required_block)) ? "which the kernel requires" : "the fullest");
    }
    lf_list violations = {0};
    lf_list_violations(arena, &j->fit, kernel, &j->launch, &violations);
    result->violations = LF_ITEMS(lf_violation, violations);
    result->violation_count = violations.count;
    result->launchable = violations.count == 0;

    j->launch = lf_as_dispatched(kernel, &j->launch);
    j->threads = lf_volume(j->launch.block);
    j->dynamic_smem = lf_dynamic_smem_for(launch, j->threads);

    note_unknown_resources(j);
    note_ignored_settings(j);
    if (j->threads > 0) {
        j->residency = lf_fit_residency(&j->fit, j->threads, j->dynamic_smem);
        judge_residency(j);
        judge_grid(j);
        ask_vendor_tools(j);
    }
    j->launch.dynamic_smem = j->dynamic_smem;
    j->launch.dynamic_smem_per_thread = 0;
    result->launch = lf_arena_copy(arena, &j->launch, sizeof j->launch);
    result->residency = lf_arena_copy(arena, &j->residency, sizeof j->residency);
    result->notes = LF_ITEMS(char, j->notes);
    result->note_count = j->notes.count;
}

lf_status lf_occupancy_check(const lf_device *device, const lf_kernel *kernel, const lf_launch *launch,
                             const lf_occupancy **occupancy, lf_error *error)
{
    lf_kernel own_kernel;
    lf_launch own_launch;
    LF_TRY(lf_adopt_kernel(kernel, &own_kernel, error));
    LF_TRY(lf_adopt_launch(launch, &own_launch, error));
    LF_TRY(lf_check_range("the size of a cluster", lf_or(lf_volume(own_launch.cluster), 1), 1, INT64_MAX, error));
    lf_occupancy *result = lf_arena_new_root(sizeof *result);
    if (!result)
        return lf_fail_memory(error);
    lf_judge_launch(lf_arena_of(result), device, &own_kernel, &own_launch, result);
    LF_TRY(lf_arena_finish(result, LF_OK, error));
    *occupancy = result;
    return LF_OK;
}
