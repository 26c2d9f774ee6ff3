/* Blocks that all last equally long, over growing grids: the time should step up just after each full wave. */
#include "probes/probes.h"
#include "support/error.h"

/* Long beside the launch and the dispatch of a wave, which take microseconds. */
static const double hold_us = 500;

typedef struct wave_series {
    const char *name;
    int64_t warps, dynamic_smem, regs;
} wave_series;

static lf_status time_grid(const lf_probed_kernel *s, int64_t grid)
{
    lf_trial trial = s->trial;
    trial.launch.grid = lf_shape_1d(grid);
    trial.hold_us = (int64_t)hold_us;
    LF_TRY(lf_bench_time(s->bench, s->function, &(lf_probe_args){.ticks = lf_bench_ticks(s->bench, hold_us)}, &trial));
    lf_bench_keep(s->bench, &trial);
    return LF_OK;
}

static lf_status time_series(lf_bench *bench, const wave_series *shape)
{
    lf_probed_kernel s;
    LF_TRY(lf_bench_reside(bench, lf_register_variant(bench->device, shape->regs), shape->name, &s));
    s.trial.launch.block.x *= shape->warps;
    s.trial.launch.dynamic_smem = shape->dynamic_smem;
    LF_TRY(lf_gpu_configure(bench->session.gpu, s.function, &s.trial.kernel, &s.trial.launch, bench->error));

    const lf_fit fit = lf_fit_kernel(bench->device, &s.trial.kernel);
    const int64_t capacity = lf_fit_capacity(&fit, &s.trial.launch);
    /* One block gives the time of a first wave. The grids between the edges show where a step is, if it has moved. */
    LF_TRY(time_grid(&s, 1));
    for (int64_t full = 0; capacity > 0 && full < (bench->options->quick ? 2 : 4); full++) {
        const int64_t grids[] = {capacity / 2, capacity * 3 / 4, capacity * 7 / 8, capacity, capacity + 1};
        for (size_t i = 0; i < LF_COUNT(grids); i++)
            LF_TRY(time_grid(&s, lf_max(1, full * capacity + grids[i])));
    }
    return LF_OK;
}

lf_status lf_probe_waves(lf_bench *bench)
{
    static const wave_series all[] = {
        {"limited by warps", 8, 0, 0},
        {"limited by shared memory", 2, 20000, 0},
        {"limited by block slots", 1, 0, 0},
        {"limited by registers", 4, 0, LF_WAVE_REGS},
    };
    const size_t count = bench->options->quick ? 2 : LF_COUNT(all);
    for (size_t i = 0; i < count && lf_bench_goes_on(bench, i, count); i++)
        LF_TRY(time_series(bench, &all[i]));
    return LF_OK;
}
