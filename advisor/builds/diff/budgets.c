#include "advisor/builds/diff/budgets.h"

#include <inttypes.h>

#include "model/device.h"
#include "support/format.h"

typedef struct budget_check {
    lf_arena *arena;
    const lf_kernel_change *subject;
    lf_list *changes;
} budget_check;

#define REPORT(b, ...) lf_add_change((b)->arena, (b)->subject, (b)->changes, LF_CHECK_BUDGET, __VA_ARGS__)

static void report_unknown(const budget_check *b, const char *key)
{
    REPORT(b, "the new build does not show whether it keeps the budget's %s", key);
}

static void check_most(const budget_check *b, const char *key, int64_t most, int64_t used, const char *unit)
{
    if (lf_known(most) && !lf_known(used))
        report_unknown(b, key);
    else if (lf_known(most) && used > most)
        REPORT(b, "has %" PRId64 " %s, and the budget is %" PRId64, used, unit, most);
}

static void check_residency(const budget_check *b, const lf_budget *budget, const lf_terms *terms)
{
    const lf_kernel_fit *fit = b->subject->after;
    const bool known = lf_is_comparable(fit->kernel) && lf_known(fit->blocks_per_sm);
    if (lf_known(budget->min_blocks) && !known)
        report_unknown(b, "min_blocks");
    else if (known && fit->blocks_per_sm < budget->min_blocks)
        REPORT(b, "has %" PRId64 " %s%s per %s at %s %ss, and the budget is at least %" PRId64, fit->blocks_per_sm,
               terms->block, lf_plural(fit->blocks_per_sm), terms->sm, lf_format_shape(b->arena, fit->block),
               terms->thread, budget->min_blocks);
    /* Occupancy is shown to a tenth of a percent, and people copy what they are shown: 66.7% means two thirds. */
    const double rounding = 0.0005;
    if (budget->min_occupancy >= 0 && !known)
        report_unknown(b, "min_occupancy");
    else if (known && fit->occupancy + rounding + 1e-9 < budget->min_occupancy)
        REPORT(b, "has occupancy %s at %s %ss, and the budget is at least %s",
               lf_format_percent(b->arena, fit->occupancy), lf_format_shape(b->arena, fit->block), terms->thread,
               lf_format_percent(b->arena, budget->min_occupancy));
}

void lf_check_budget(lf_arena *arena, const lf_kernel_change *subject, const lf_budget *budget, lf_list *changes)
{
    const budget_check b = {arena, subject, changes};
    const lf_built_kernel *built = subject->after->kernel;
    const lf_terms *terms = lf_device_terms(subject->device, built->kernel);
    const bool final = built->target->code == LF_CODE_MACHINE;
    const int64_t spills = final ? lf_built_kernel_spills(built) : LF_UNKNOWN, smem = built->kernel->static_smem;

    check_residency(&b, budget, terms);
    if (budget->spills == 0 && !lf_known(spills))
        report_unknown(&b, "ban on spills");
    else if (budget->spills == 0 && spills == 1)
        REPORT(&b, "has %s, and the budget is no spills", lf_spill_words(arena, built));
    check_most(&b, "max_regs", budget->max_regs,
               lf_known(built->regs) ? built->regs + lf_or(built->agprs, 0) : LF_UNKNOWN,
               built->agprs > 0 ? "VGPRs and AGPRs" : lf_arena_printf(arena, "%ss", terms->reg));
    check_most(&b, "max_smem", budget->max_smem,
               lf_known(smem) ? smem + lf_or(subject->after->dynamic_smem, 0) : LF_UNKNOWN,
               lf_arena_printf(arena, "bytes of %s", terms->shared_memory));
    if (lf_known(budget->max_stack) && built->dynamic_stack)
        REPORT(&b, "has an unbounded stack, and the budget is %" PRId64 " bytes", budget->max_stack);
    else
        check_most(&b, "max_stack", budget->max_stack, final ? built->stack : LF_UNKNOWN, "bytes of stack");
}
