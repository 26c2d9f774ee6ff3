#include "advisor/builds/diff/launches.h"

#include <string.h>

#include "model/device.h"
#include "model/rules.h"
#include "model/violations.h"

typedef struct assumed_block {
    lf_dim3 block;
    const char *source;
    bool guessed; /* nothing says that the program launches it */
} assumed_block;

/* Every AMD kernel has bounds, and those that equal the device's limit are the compiler's default. */
static int64_t stated_bounds(const lf_built_kernel *kernel, const lf_device *device)
{
    const int64_t bounds = kernel->kernel->launch_bounds;
    return device->vendor == LF_VENDOR_AMD && bounds >= device->max_threads_per_block ? LF_UNKNOWN : bounds;
}

/* The old build's launch is the one that is known to work, so its limits count before the new build's. */
static assumed_block assume_block(const lf_kernel_pair *pair, const lf_device *device, const lf_stated_launch *stated)
{
    const lf_dim3 was = pair->first->kernel->required_block, is = pair->last->kernel->required_block;
    const lf_dim3 general = stated->general_block, told = lf_known(stated->block.x) ? stated->block : general;
    const int64_t old_bounds = stated_bounds(pair->first, device), new_bounds = stated_bounds(pair->last, device);
    /* Triton, whose builds have their dynamic shared memory, launches whatever block it has built. */
    const bool follows_build = lf_known(pair->last->dynamic_smem);
    /* Limits that a log does not show may have been there all along. */
    const bool was_log = lf_record_of(pair->first)->limits_from == LF_LIMITS_FROM_LOG;
    if (lf_known(is.x) && (follows_build || was_log || lf_shape_equal(is, was) || lf_shape_equal(is, told)))
        return (assumed_block){is, "required", false};
    if (lf_known(stated->block.x))
        return (assumed_block){stated->block, "policy", false};
    if (lf_known(was.x))
        return (assumed_block){was, "required", false};
    if (lf_known(general.x) && lf_volume(general) <= lf_or(pair->first->kernel->launch_bounds, INT64_MAX))
        return (assumed_block){general, "option", false};
    if (lf_known(is.x) && lf_volume(is) == lf_or(old_bounds, lf_volume(is)))
        return (assumed_block){is, "required", !lf_known(old_bounds)};
    const int64_t bounds = lf_or(old_bounds, new_bounds);
    return (assumed_block){lf_shape_1d(bounds), lf_known(bounds) ? "launch_bounds" : "fullest",
                           !lf_known(was_log ? bounds : old_bounds)};
}

static const lf_kernel_fit *fit_of(lf_arena *arena, const lf_built_kernel *kernel, const lf_device *device,
                                   lf_dim3 block, int64_t dynamic_smem)
{
    if (!kernel)
        return NULL;
    const lf_kernel_fit fit = lf_fit_built_kernel(arena, kernel, device, block, dynamic_smem);
    return lf_arena_copy(arena, &fit, sizeof fit);
}

/* Of lf_violation: the rules that it breaks in a program that gives it this block, and sets no other attribute. */
static lf_list break_plainly(lf_arena *arena, const lf_kernel_fit *built, lf_dim3 block, bool opt_in)
{
    lf_kernel kernel = *built->kernel->kernel;
    lf_launch launch = LF_LAUNCH_INIT;
    kernel.opt_in |= opt_in;
    launch.block = lf_known(block.x) ? block : built->block;
    launch.cluster = built->kernel->required_cluster;
    launch.dynamic_smem = lf_or(built->dynamic_smem, 0);
    const lf_fit fit = lf_fit_kernel(built->device, &kernel);
    lf_list violations = {0};
    if (!lf_launch_runs(&fit, &kernel, &launch))
        lf_list_violations(arena, &fit, &kernel, &launch, &violations);
    return violations;
}

static bool breaks(const lf_list *violations, const char *rule)
{
    for (size_t i = 0; i < violations->count; i++)
        if (strcmp(LF_ITEMS(lf_violation, *violations)[i]->rule, rule) == 0)
            return true;
    return false;
}

/*
 * A fit grants a kernel whatever it asks of its caller. But the caller is only known to give what the old build needed
 * too, so any further demand stops the launch.
 */
static const lf_violation *find_new_demand(lf_arena *arena, const lf_kernel_change *subject, lf_dim3 block,
                                           int64_t opt_in)
{
    if (!subject->after)
        return NULL;
    const lf_list now = break_plainly(arena, subject->after, block, opt_in == 1);
    const lf_list earlier =
        subject->before && now.count > 0 ? break_plainly(arena, subject->before, block, opt_in == 1) : now;
    for (size_t i = 0; i < now.count; i++) {
        const lf_violation *violation = now.items[i];
        if (!breaks(&earlier, violation->rule) || (opt_in == 0 && lf_needs_opt_in(violation)))
            return violation;
    }
    return NULL;
}

static lf_kernel_change fit_as_stated(lf_arena *arena, const lf_kernel_pair *pair, const lf_device *device,
                                      const lf_stated_launch *stated)
{
    const assumed_block assumed = assume_block(pair, device, stated);
    lf_kernel_change subject = {.device = device,
                                .kernel = pair->last,
                                .before = fit_of(arena, pair->before, device, assumed.block, stated->dynamic_smem),
                                .after = fit_of(arena, pair->after, device, assumed.block, stated->dynamic_smem),
                                .block_source = assumed.source,
                                .block_is_guessed = assumed.guessed,
                                .renaming = pair->renaming};
    subject.new_demand = find_new_demand(arena, &subject, assumed.block, stated->opt_in);
    return subject;
}

static lf_kernel_change fit_where_it_launches(lf_arena *arena, const lf_kernel_pair *pair, const lf_device *device,
                                              const lf_stated_launch *stated)
{
    const lf_kernel_change subject = fit_as_stated(arena, pair, device, stated);
    if (!subject.after || !lf_launches_in_neither(&subject) || strcmp(subject.block_source, "option") != 0)
        return subject;
    /* The general block cannot be this kernel's, and must not keep it from being compared. */
    lf_stated_launch rest = *stated;
    rest.general_block = (lf_dim3)LF_DIM3_UNKNOWN;
    lf_kernel_change second = fit_as_stated(arena, pair, device, &rest);
    second.misfit = subject.after->violation;
    return lf_launches_in_neither(&second) ? subject : second;
}

/* A limit that only one input records is taken to be unchanged, unless it stops a kernel that clearly has changed. */
lf_kernel_change lf_fit_pair(lf_arena *arena, const lf_kernel_pair *pair, const lf_device *device,
                             const lf_stated_launch *stated)
{
    const lf_built_kernel *a = pair->before, *b = pair->after;
    if (!a || !b || !lf_unchecked_limits(a) == !lf_unchecked_limits(b))
        return fit_where_it_launches(arena, pair, device, stated);
    lf_kernel_pair filled = *pair;
    filled.first = filled.before = lf_with_limits_of(arena, a, b);
    filled.last = filled.after = lf_with_limits_of(arena, b, a);
    const lf_kernel_change subject = fit_where_it_launches(arena, &filled, device, stated);
    const bool changed = a->regs != b->regs || a->dynamic_smem != b->dynamic_smem;
    return changed && lf_launches_in_neither(&subject) ? fit_where_it_launches(arena, pair, device, stated) : subject;
}
