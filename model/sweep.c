#include "model/sweep.h"

#include "model/inputs.h"
#include "model/occupancy.h"
#include "model/rules.h"
#include "support/error.h"

typedef struct sweeper {
    const lf_device *device;
    lf_kernel kernel;
    lf_launch launch;
    lf_axis axis;
} sweeper;

static lf_sweep_step evaluate(const sweeper *s, int64_t value)
{
    lf_kernel kernel = s->kernel;
    lf_launch launch = LF_LAUNCH_INIT;
    launch.block = s->axis == LF_AXIS_BLOCK ? lf_shape_1d(value) : s->launch.block;
    const int64_t threads = lf_volume(launch.block);
    launch.dynamic_smem = lf_dynamic_smem_for(&s->launch, threads);
    if (s->axis == LF_AXIS_REGISTERS) {
        kernel.regs = value;
    } else if (s->axis == LF_AXIS_SHARED_MEMORY) {
        kernel.static_smem = lf_min(lf_or(kernel.static_smem, 0), value);
        launch.dynamic_smem = value - kernel.static_smem;
    } else if (lf_volume(kernel.required_block) == value) {
        launch.block = kernel.required_block;
    }
    const lf_fit fit = lf_fit_kernel(s->device, &kernel);
    const lf_residency r = lf_fit_residency(&fit, threads, launch.dynamic_smem);
    if (r.blocks_per_sm > 0 && !lf_launch_runs(&fit, &kernel, &launch))
        return (lf_sweep_step){.from = value, .to = value};
    return (lf_sweep_step){value, value, r.blocks_per_sm, r.warps_per_sm, r.occupancy, r.limiters, false};
}

/* The result can change only after a multiple of `stride`. */
typedef struct sweep_range {
    int64_t first, last, stride, current;
} sweep_range;

static sweep_range range_of(const sweeper *s, const lf_fit *fit)
{
    const int64_t threads = lf_volume(s->launch.block);
    if (s->axis == LF_AXIS_BLOCK)
        return (sweep_range){1, s->device->max_threads_per_block, 1, threads};
    if (s->axis == LF_AXIS_REGISTERS)
        return (sweep_range){1, s->device->max_registers_per_thread, 1, s->kernel.regs};
    const int64_t used = lf_saturating_add(lf_or(s->kernel.static_smem, 0), lf_dynamic_smem_for(&s->launch, threads));
    return (sweep_range){0, fit->smem_limit - lf_or(s->device->smem_reserved, 0), s->device->smem_granule, used};
}

static void list_steps(lf_arena *arena, const sweeper *s, sweep_range values, lf_list *steps)
{
    lf_sweep_step *run = NULL;
    for (int64_t from = values.first; from <= values.last;) {
        const int64_t to = lf_min(lf_round_up(from, values.stride), values.last);
        lf_sweep_step step = evaluate(s, to);
        step.from = from;
        const bool same = run && run->blocks_per_sm == step.blocks_per_sm && run->warps_per_sm == step.warps_per_sm;
        if (!same && !(run = lf_list_add(arena, steps, &step, sizeof step)))
            return;
        run->to = to;
        run->limiters = step.limiters;
        run->current |= values.current >= from && values.current <= to;
        from = to + 1;
    }
}

lf_status lf_occupancy_sweep(lf_arena *arena, const lf_device *device, const lf_kernel *kernel, const lf_launch *launch,
                             lf_axis axis, const lf_sweep **sweep, lf_error *error)
{
    sweeper s = {.device = device, .axis = axis};
    LF_TRY(lf_adopt_kernel(kernel, &s.kernel, error));
    LF_TRY(lf_adopt_launch(launch, &s.launch, error));
    const lf_fit fit = lf_fit_kernel(device, &s.kernel);
    if (!lf_known(lf_volume(s.launch.block)))
        s.launch.block = lf_default_block(&fit, &s.kernel, &s.launch);
    if (axis != LF_AXIS_BLOCK)
        LF_TRY(lf_check_range("the number of threads in a block", lf_volume(s.launch.block), 1, INT64_MAX, error));

    lf_list steps = {0};
    list_steps(arena, &s, range_of(&s, &fit), &steps);
    *sweep = lf_arena_copy(arena, &(lf_sweep){LF_ITEMS(lf_sweep_step, steps), steps.count}, sizeof **sweep);
    return lf_arena_failed(arena) ? lf_fail_memory(error) : LF_OK;
}
