/* Recompiling under register caps. */
#include "advisor/advice/candidates.h"
#include "advisor/advice/code/code.h"
#include "model/headroom.h"
#include "support/error.h"

enum {
    FEWEST_REGISTERS = 16 /* ptxas goes no lower */
};

typedef struct trier {
    lf_arena *arena;
    const lf_open_build *open;
    lf_plan plan;
    lf_dim3 block;
    lf_list trials;
    lf_error *error;
} trier;

/* Fills in how the kernel fares with the trial's registers. */
static void judge(const trier *t, lf_cap_trial *trial)
{
    lf_plan plan = t->plan;
    plan.kernel.regs = trial->regs;
    lf_update_plan(&plan);
    const lf_choice choice = lf_best_grid(&plan, t->block);
    trial->blocks_per_sm = choice.found ? choice.blocks_per_sm : 0;
    trial->occupancy = choice.found ? choice.occupancy : 0;
    trial->predicted_us = choice.predicted_us;
}

static lf_status try_cap(trier *t, int64_t cap, int64_t blocks)
{
    const int64_t threads = lf_volume(t->block);
    lf_product product;
    const lf_built_kernel *built;
    /* ptxas takes no .maxntid beside a .reqntid, which says as much already. */
    const bool required =
        t->open->recipe.route == LF_ROUTE_PTXAS && lf_known(t->open->build.analysis->required_block.x);
    LF_TRY(lf_follow_recipe(t->arena, &t->open->recipe, required ? LF_UNKNOWN : threads, blocks, &product, t->error));
    LF_TRY(lf_product_kernel(t->arena, &t->open->recipe, &product, NULL, NULL, &built, t->error));
    lf_cap_trial trial = {
        .cap = cap,
        .attribute = lf_arena_printf(t->arena, "__launch_bounds__(%lld, %lld)", (long long)threads, (long long)blocks),
        .regs = built->regs,
        .spill_stores = built->spill_stores,
        .spill_loads = built->spill_loads};
    judge(t, &trial);
    lf_list_add(t->arena, &t->trials, &trial, sizeof trial);
    return LF_OK;
}

static lf_status try_caps(trier *t, lf_cap_trials *result)
{
    const lf_code_build *build = &t->open->build;
    lf_cap_trial last = {.cap = LF_UNKNOWN,
                         .regs = t->plan.kernel.regs,
                         .spill_stores = build->spill_stores,
                         .spill_loads = build->spill_loads};
    judge(t, &last);
    lf_list_add(t->arena, &t->trials, &last, sizeof last);
    for (;;) {
        lf_cap_trial next = {
            .regs = lf_most_registers(build->device, &t->plan.kernel, lf_volume(t->block), last.blocks_per_sm + 1)};
        if (next.regs < FEWEST_REGISTERS)
            break;
        judge(t, &next);
        if (next.blocks_per_sm <= last.blocks_per_sm)
            break;
        LF_TRY(try_cap(t, next.regs, next.blocks_per_sm));
        last = next;
    }
    result->trials = LF_ITEMS(lf_cap_trial, t->trials);
    result->trial_count = t->trials.count;
    if (t->trials.count == 1)
        result->note = "No cap gains a block, since registers are not what limits this one.";
    return LF_OK;
}

static lf_status check_recipe(const lf_open_build *open, lf_error *error)
{
    if (!open->ptx)
        return lf_fail(error, LF_ERROR_ARGUMENT, "trying register caps needs the kernel's source or PTX");
    if (open->recipe.route != LF_ROUTE_NONE)
        return LF_OK;
    if (!open->recipe.ptxas)
        return lf_fail(error, LF_ERROR_NO_GPU, "trying register caps on PTX needs ptxas, from the CUDA toolkit");
    return lf_fail(error, LF_ERROR_ARGUMENT, "register caps cannot be tried: this PTX does not compile for %s",
                   lf_device_arch(open->build.device));
}

lf_status lf_code_try_registers(const lf_code *code, size_t index, const lf_kernel *kernel, const lf_problem *problem,
                                const lf_choice *choice, const lf_cap_trials **trials, lf_error *error)
{
    LF_TRY(lf_check_range("the build's index", (int64_t)index, 0, (int64_t)code->build_count - 1, error));
    trier t = {.open = lf_open_build_of(code, index), .error = error};
    const bool amd = lf_device_vendor(t.open->build.device) == LF_VENDOR_AMD;
    if (!amd)
        LF_TRY(check_recipe(t.open, error));
    LF_TRY(lf_make_plan(t.open->build.device, kernel, problem, &t.plan, error));
    lf_cap_trials *result = lf_arena_new_root(sizeof *result);
    if (!result)
        return lf_fail_memory(error);
    t.arena = lf_arena_of(result);
    t.block = result->block = choice->found ? choice->block : t.plan.kernel.required_block;
    lf_status status = LF_OK;
    if (amd)
        result->note = "Caps are tried for NVIDIA targets only.";
    else if (!lf_known(lf_volume(t.block)) || !lf_known(t.plan.kernel.regs))
        result->note = "Caps are tried only where the block and the registers are known.";
    else
        status = try_caps(&t, result);
    LF_TRY(lf_arena_finish(result, status, error));
    *trials = result;
    return LF_OK;
}
