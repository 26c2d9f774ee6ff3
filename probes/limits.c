/* Launches at each limit of the model, which must run, and just past it, which must be refused. */
#include "model/rules.h"
#include "probes/probes.h"
#include "support/error.h"

static lf_status try_launch(const lf_probed_kernel *s)
{
    lf_trial trial = s->trial;
    if (!lf_bench_dares(s->bench, &trial))
        return LF_OK;
    trial.hold_us = 0;
    LF_TRY(lf_bench_count(s->bench, s->function, &trial));
    lf_bench_keep(s->bench, &trial);
    return LF_OK;
}

/* `value` is a member of the probed kernel's launch. */
static lf_status try_both(const lf_probed_kernel *s, int64_t *value, int64_t allowed, int64_t forbidden)
{
    *value = allowed;
    LF_TRY(try_launch(s));
    *value = forbidden;
    return try_launch(s);
}

static lf_status try_shapes(lf_bench *bench)
{
    const lf_device *device = bench->device;
    lf_probed_kernel s;
    lf_launch *launch = &s.trial.launch;
    LF_TRY(lf_bench_reside(bench, (lf_variant){0}, "block size", &s));
    LF_TRY(try_both(&s, &launch->block.x, device->max_threads_per_block, device->max_threads_per_block + 1));
    LF_TRY(lf_bench_reside(bench, (lf_variant){0}, "empty grid", &s));
    LF_TRY(try_both(&s, &launch->grid.x, 1, 0));
    if (lf_known(device->max_block_z)) {
        LF_TRY(lf_bench_reside(bench, (lf_variant){0}, "block depth", &s));
        launch->block.x = 1;
        LF_TRY(try_both(&s, &launch->block.z, device->max_block_z, device->max_block_z + 1));
    }
    if (device->max_grid_yz <= 1 << 20) { /* more blocks would take too long */
        LF_TRY(lf_bench_reside(bench, (lf_variant){0}, "grid height", &s));
        LF_TRY(try_both(&s, &launch->grid.y, device->max_grid_yz, device->max_grid_yz + 1));
    }
    LF_TRY(lf_bench_reside(bench, (lf_variant){.launch_bounds = LF_SMALL_BOUND}, "launch bounds", &s));
    return try_both(&s, &launch->block.x, LF_SMALL_BOUND, LF_SMALL_BOUND + 1);
}

/* AMD's compiler never gives a kernel more registers than its launch bound leaves room for. */
static lf_status try_registers(lf_bench *bench)
{
    if (bench->device->vendor != LF_VENDOR_NVIDIA)
        return LF_OK;
    lf_probed_kernel s;
    LF_TRY(lf_bench_reside(bench, lf_register_variant(bench->device, LF_MANY_REGS), "registers per block", &s));
    const lf_fit fit = lf_fit_kernel(bench->device, &s.trial.kernel);
    return try_both(&s, &s.trial.launch.block.x, lf_fit_max_threads(&fit), lf_fit_max_threads(&fit) + 1);
}

static lf_status try_smem(lf_bench *bench)
{
    const lf_device *device = bench->device;
    lf_probed_kernel s;
    LF_TRY(lf_bench_reside(bench, (lf_variant){0}, "shared memory", &s));
    LF_TRY(try_both(&s, &s.trial.launch.dynamic_smem, device->smem_per_block, device->smem_per_block + 1));
    if (!lf_known(device->smem_per_block_opt_in))
        return LF_OK;
    s.trial.name = "shared memory with the opt-in";
    s.trial.kernel.opt_in = true;
    return try_both(&s, &s.trial.launch.dynamic_smem, device->smem_per_block_opt_in, device->smem_per_block_opt_in + 1);
}

/* HIP takes this limit from its occupancy call, so trying it there would test that call and not the GPU. */
static lf_status try_cooperative(lf_bench *bench)
{
    if (bench->entry->facts.attributes[LF_GPU_COOPERATIVE] <= 0 || bench->device->cooperative_launch <= 0)
        return LF_OK;
    lf_probed_kernel s;
    LF_TRY(lf_bench_reside(bench, (lf_variant){0}, "cooperative grid", &s));
    s.trial.launch.cooperative = true;
    s.trial.launch.block.x = 256;
    const lf_fit fit = lf_fit_kernel(bench->device, &s.trial.kernel);
    const int64_t most = lf_max_cooperative_blocks(&fit, s.trial.launch.block.x, 0);
    return try_both(&s, &s.trial.launch.grid.x, most, most + 1);
}

static lf_status try_clusters(lf_bench *bench)
{
    if (!lf_bench_has_clusters(bench))
        return LF_OK;
    const int64_t size = bench->device->max_cluster_size;
    lf_probed_kernel s;
    LF_TRY(lf_bench_reside(bench, (lf_variant){0}, "cluster size", &s));
    s.trial.launch.grid.x = size * (size + 1);
    s.trial.launch.cluster = lf_shape_1d(size);
    LF_TRY(try_both(&s, &s.trial.launch.cluster.x, size, size + 1));
    s.trial.name = "grid of whole clusters";
    s.trial.launch.cluster = lf_shape_1d(2);
    return try_both(&s, &s.trial.launch.grid.x, 4, 5);
}

lf_status lf_probe_limits(lf_bench *bench)
{
    static lf_status (*const steps[])(lf_bench *) = {try_shapes, try_registers, try_cooperative, try_clusters,
                                                     try_smem};
    for (size_t i = 0; i < LF_COUNT(steps) && lf_bench_goes_on(bench, i, LF_COUNT(steps)); i++)
        LF_TRY(steps[i](bench));
    return LF_OK;
}
