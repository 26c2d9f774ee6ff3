/* Counting the blocks that are really resident, on both sides of each edge where the model says that one is lost. */
#include "model/rules.h"
#include "probes/probes.h"
#include "support/error.h"

/* Far longer than any GPU takes to fill all its SMs. */
static const int64_t hold_us = 400;
/* 8 KiB with the reserve, so that the count of blocks shows which carve-out is in effect. */
static const int64_t carveout_block_smem = 7168;

static int64_t model_blocks(const lf_probed_kernel *s, int64_t threads, int64_t dynamic_smem)
{
    const lf_fit fit = lf_fit_kernel(s->bench->device, &s->trial.kernel);
    return lf_fit_blocks(&fit, threads, dynamic_smem);
}

/* The most with which the model keeps so many blocks resident, given the opt-in; or LF_UNKNOWN. */
static int64_t smem_edge(const lf_probed_kernel *s, int64_t threads, int64_t blocks)
{
    lf_kernel kernel = s->trial.kernel;
    kernel.opt_in = true;
    int64_t bytes;
    return lf_available_smem(s->bench->device, &kernel, threads, blocks, &bytes, NULL) == LF_OK ? bytes : LF_UNKNOWN;
}

/* Launches that cannot run are left to the probe of limits. */
static lf_status count(const lf_probed_kernel *s, int64_t threads, int64_t dynamic_smem)
{
    lf_bench *bench = s->bench;
    lf_trial trial = s->trial;
    const int64_t cluster = lf_or(lf_shape_volume(trial.launch.cluster), 1);
    trial.kernel.opt_in = bench->device->vendor == LF_VENDOR_NVIDIA &&
                          trial.kernel.static_smem + dynamic_smem > bench->device->smem_per_block;
    trial.launch.block = lf_shape_1d(threads);
    trial.launch.dynamic_smem = dynamic_smem;
    trial.launch.grid = lf_shape_1d(cluster);
    const lf_fit fit = lf_fit_kernel(bench->device, &trial.kernel);
    if (!lf_launch_runs(&fit, &trial.kernel, &trial.launch) || !lf_bench_dares(bench, &trial))
        return LF_OK;

    /* Over twice what should fit, so that room which the model does not know of gets filled too. */
    const int64_t blocks = lf_bench_sms(bench) * (2 * lf_fit_blocks(&fit, threads, dynamic_smem) + 2);
    trial.launch.grid = lf_shape_1d(lf_round_up(blocks, cluster));
    trial.hold_us = hold_us;
    LF_TRY(lf_bench_count(bench, s->function, &trial));
    if (!trial.refusal)
        LF_TRY(lf_gpu_occupancy(bench->session.gpu, s->function, &trial.launch, &trial.api_count, bench->error));
    lf_bench_keep(bench, &trial);
    return LF_OK;
}

static lf_status vary_block(lf_bench *bench)
{
    lf_probed_kernel s;
    LF_TRY(lf_bench_reside(bench, (lf_variant){0}, "block size", &s));
    const int64_t warp = bench->device->warp_size;
    LF_TRY(count(&s, 1, 0));
    for (int64_t threads = warp; threads <= bench->device->max_threads_per_block; threads += warp) {
        if (threads > warp && model_blocks(&s, threads, 0) == model_blocks(&s, threads + 1, 0))
            continue;
        LF_TRY(count(&s, threads, 0));
        LF_TRY(count(&s, threads + 1, 0));
    }
    return LF_OK;
}

static lf_status vary_smem(lf_bench *bench, lf_variant variant, const char *name, bool thorough)
{
    lf_probed_kernel s;
    LF_TRY(lf_bench_reside(bench, variant, name, &s));
    const int64_t threads = bench->device->warp_size;
    for (int64_t blocks = 1; blocks <= model_blocks(&s, threads, 0); blocks += thorough ? 1 : (blocks + 1) / 2) {
        const int64_t edge = smem_edge(&s, threads, blocks);
        /* A coarse granule makes several counts share an edge. */
        if (!lf_known(edge) || edge == smem_edge(&s, threads, blocks + 1))
            continue;
        LF_TRY(count(&s, threads, edge));
        LF_TRY(count(&s, threads, edge + 1));
    }
    return LF_OK;
}

/* The preference is a whole percentage, which the driver rounds up to a size that exists. */
static lf_status vary_carveout(lf_bench *bench)
{
    const lf_device *device = bench->device;
    lf_probed_kernel s;
    LF_TRY(lf_bench_reside(bench, (lf_variant){0}, "carve-out", &s));
    for (int64_t i = 0; i < device->carveouts.count; i++) {
        const int64_t last = device->carveouts.sizes[i] * 100 / device->smem_per_sm;
        for (int64_t percent = last; percent <= lf_min(last + 1, 100); percent++) {
            s.trial.kernel.carveout_percent = percent;
            LF_TRY(count(&s, device->warp_size, carveout_block_smem));
        }
    }
    return LF_OK;
}

static lf_status vary_build(lf_bench *bench, lf_variant variant)
{
    if (variant.static_smem > 0)
        return vary_smem(bench, variant, "static shared memory", false);
    lf_probed_kernel s;
    LF_TRY(lf_bench_reside(bench, variant, variant.regs > 0 ? "registers" : "named barriers", &s));
    /* Odd counts of warps show whether a block's warps can be spread unevenly over the register files. */
    static const int64_t warps[] = {2, 3, 4, 1, 5, 8, 16};
    for (size_t i = 0; i < (bench->options->quick ? 3 : LF_COUNT(warps)); i++)
        LF_TRY(count(&s, warps[i] * bench->device->warp_size, 0));
    return LF_OK;
}

lf_status lf_probe_residency(lf_bench *bench)
{
    const lf_variants variants = lf_residency_variants(bench->device, bench->options->quick);
    LF_TRY(vary_block(bench));
    LF_TRY(vary_smem(bench, (lf_variant){0}, "shared memory", !bench->options->quick));
    LF_TRY(vary_carveout(bench));
    for (size_t i = 0; i < variants.count && lf_bench_goes_on(bench, i, variants.count); i++)
        LF_TRY(vary_build(bench, variants.items[i]));
    return LF_OK;
}

lf_status lf_probe_clusters(lf_bench *bench)
{
    const lf_device *device = bench->device;
    if (!lf_bench_has_clusters(bench))
        return LF_OK;
    lf_probed_kernel s;
    LF_TRY(lf_bench_reside(bench, (lf_variant){0}, "cluster size", &s));
    const int64_t largest = lf_max(device->max_cluster_size, device->max_nonportable_cluster_size);
    for (int64_t size = 2; size <= largest && lf_bench_goes_on(bench, (size_t)size - 2, (size_t)largest); size *= 2) {
        s.trial.launch.cluster = lf_shape_1d(size);
        s.trial.kernel.nonportable_clusters = size > device->max_cluster_size;
        for (int64_t blocks = 1; blocks <= 2; blocks++)
            LF_TRY(count(&s, 128, lf_or(smem_edge(&s, 128, blocks), 0)));
        /* With no shared memory in the way, a cap on the blocks of clusters in one SM would show. */
        if (size == 2)
            LF_TRY(count(&s, 64, 0));
    }
    return LF_OK;
}
