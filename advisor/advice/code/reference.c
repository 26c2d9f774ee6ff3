/* Settling what the right results are: those of the present launch, or those on which all clean candidates agree. */
#include "advisor/advice/code/planner.h"
#include "support/error.h"
#include "support/format.h"

enum {
    WITNESSES = 12, /* blocks that are compared where all so far were clean */
    FEWEST_WITNESSES = 3
};

#define say(series, ...) lf_list_printf((series)->arena, &(series)->reasons, __VA_ARGS__)

bool lf_check_arguments(lf_planner *p)
{
    lf_trial_series *series = p->series;
    const lf_prepared *kernel = series->kernel;
    lf_arena *arena = series->arena;
    lf_list asked = {0}, generated = {0}, filled = {0};
    for (size_t i = 0; i < kernel->flow.slots.count; i++) {
        const lf_slot *slot = kernel->flow.slots.items[i];
        const lf_argument *argument = lf_argument_of(&series->arguments, slot);
        if (slot->pointer || lf_argument_of(&kernel->arguments, slot) || !slot->uses)
            continue;
        if (argument)
            lf_list_printf(arena, &filled, "%s is taken as %.0f", lf_slot_name(arena, kernel, slot), argument->value);
        else if (lf_steers(slot))
            lf_list_printf(arena, &asked, "--arg %s=VALUE", lf_slot_flag(arena, kernel, slot, true));
        else
            lf_list_push(arena, &generated, lf_slot_name(arena, kernel, slot));
    }
    if (asked.count > 0) {
        series->safety = LF_SAFETY_UNCHECKED;
        say(series, "The kernel cannot be run without %s.", lf_list_join(arena, &asked, " ", " "));
        return false;
    }
    if (filled.count > 0)
        say(series, "From the %s, %s.", lf_known(p->problem.work.x) ? "work" : "present launch",
            lf_list_join(arena, &filled, ", ", " and "));
    if (generated.count > 0)
        say(series, "%s generated for %s, which --arg would give.", generated.count > 1 ? "Values were" : "A value was",
            lf_list_join(arena, &generated, ", ", " and "));
    return true;
}

static void take_reference(lf_trial_series *series, lf_geometry launch, lf_trial_verdict verdict)
{
    series->safety = LF_SAFETY_SAME_RESULTS;
    series->reference_launch = launch;
    lf_map_put(series->arena, &series->verdicts, &launch, sizeof launch,
               lf_arena_copy(series->arena, &verdict, sizeof verdict));
    const lf_list caveats = lf_reference_caveats(series->reference);
    for (size_t i = 0; i < caveats.count; i++)
        lf_list_push(series->arena, &series->reasons, caveats.items[i]);
}

lf_status lf_check_present_launch(lf_planner *p)
{
    lf_trial_series *series = p->series;
    const lf_geometry launch = {p->present->grid, p->present->block, p->present->dynamic_smem};
    const lf_trial_verdict verdict =
        lf_check_reference(series->arena, series->kernel, (lf_trial_launch){launch, series->arguments}, true,
                           &series->budget, &series->reference);
    if (verdict.outcome == LF_OVERRUNS && !series->kernel->real.bytes)
        return lf_fail_at(p->error, verdict.place.file, verdict.place.line, "the present launch overruns: %.*s",
                          (int)(strrchr(verdict.reason, '(') - 1 - verdict.reason), verdict.reason);
    if (verdict.outcome == LF_PASSED) {
        take_reference(series, launch, verdict);
        return LF_OK;
    }
    series->safety = LF_SAFETY_UNCHECKED;
    say(series, "%s: %s.",
        verdict.outcome != LF_UNDECIDED
            ? lf_arena_printf(series->arena, "On %s the present launch is not clean", lf_data_words(p))
            : "The present launch could not be checked",
        verdict.reason);
    return LF_OK;
}

/* What the candidates have shown so far. */
typedef struct poll {
    lf_planner *p;
    lf_map seen; /* by lf_geometry */
    lf_list unclean_blocks;
    lf_list postponed; /* of lf_geometry: those that were clean but too large, before there was a reference */
    int64_t agreeing, other_blocks, undecided;
    int64_t thrift; /* the budget below which a few witnesses must do */
    const char *first_fault, *first_obstacle, *disagreement;
} poll;

static const char *launch_words(const poll *v, lf_geometry launch)
{
    lf_arena *arena = v->p->series->arena;
    const char *block = lf_format_shape(arena, launch.block);
    if (!v->p->series->kernel->flow.grid_stride)
        return lf_arena_printf(arena, "a block of %s", block);
    return lf_arena_printf(arena, "a block of %s in a grid of %s", block, lf_format_shape(arena, launch.grid));
}

static bool is_unclean(const poll *v, lf_dim3 block)
{
    for (size_t i = 0; i < v->unclean_blocks.count; i++)
        if (lf_shape_equal(*LF_ITEMS(lf_dim3, v->unclean_blocks)[i], block))
            return true;
    return false;
}

static bool is_over(const poll *v)
{
    const lf_trial_series *series = v->p->series;
    const bool enough = v->other_blocks >= (series->budget < v->thrift ? FEWEST_WITNESSES : 2 * WITNESSES);
    return v->disagreement || series->budget <= 0 || enough || (!series->reference && v->undecided >= FEWEST_WITNESSES);
}

static void disagree(poll *v, lf_geometry launch, const char *reason)
{
    const lf_trial_series *series = v->p->series;
    v->disagreement = lf_arena_printf(series->arena, "With %s in place of %s, %s.", launch_words(v, launch),
                                      launch_words(v, series->reference_launch), reason);
}

static void ask(poll *v, lf_dim3 grid, lf_dim3 block)
{
    lf_trial_series *series = v->p->series;
    const lf_trial_launch launch = {{grid, block, lf_fixed_smem(v->p, block)}, series->arguments};
    if (is_over(v) || is_unclean(v, block) || lf_map_get(&v->seen, &launch.geometry, sizeof launch.geometry))
        return;
    lf_map_put(series->arena, &v->seen, &launch.geometry, sizeof launch.geometry, v);
    const bool first = !series->reference;
    lf_trial_verdict verdict =
        first ? lf_check_reference(series->arena, series->kernel, launch, false, &series->budget, &series->reference)
              : lf_try_launch(series->reference, launch, LF_GLANCE);
    /* One that agrees with the reference reaches no further than that does. One that does may still show a dependence.
     */
    const bool clean = verdict.outcome <= LF_DIFFERS_IN_PARTIALS;
    if (clean && (first || verdict.outcome != LF_PASSED) && !verdict.within_work &&
        lf_reaches_past_work(series, launch.geometry)) {
        verdict = (lf_trial_verdict){.outcome = LF_UNCLEAN, .reason = "threads beyond the work touch global memory"};
        series->reference = first ? NULL : series->reference;
        if (first)
            lf_list_add(series->arena, &v->postponed, &launch.geometry, sizeof launch.geometry);
    }
    if (verdict.outcome == LF_PASSED && first)
        take_reference(series, launch.geometry, verdict);
    if (verdict.outcome == LF_PASSED) {
        v->agreeing++;
        v->other_blocks += !lf_shape_equal(block, series->reference_launch.block);
    } else if (verdict.outcome == LF_UNDECIDED) {
        v->first_obstacle = v->undecided++ ? v->first_obstacle : verdict.reason;
    } else if (verdict.outcome == LF_UNCLEAN || verdict.outcome == LF_OVERRUNS) {
        lf_list_add(series->arena, &v->unclean_blocks, &block, sizeof block);
        v->first_fault = v->first_fault ? v->first_fault
                                        : lf_arena_printf(series->arena, "with %s, %s",
                                                          launch_words(v, launch.geometry), verdict.reason);
    } else {
        disagree(v, launch.geometry, verdict.reason);
    }
}

/* Small grids cost least, and two that differ show whether the results depend on it. */
static void ask_block(poll *v, lf_dim3 block, size_t turn)
{
    ask(v, lf_cut_grid(v->p, block, turn % 2 ? 11 : 6), block);
}

static void ask_postponed(poll *v)
{
    lf_trial_series *series = v->p->series;
    for (size_t i = 0; series->reference && i < v->postponed.count && i < WITNESSES && !v->disagreement; i++) {
        const lf_geometry *launch = v->postponed.items[i];
        const lf_trial_verdict verdict =
            lf_try_launch(series->reference, (lf_trial_launch){*launch, series->arguments}, LF_GLANCE);
        if (verdict.within_work)
            disagree(v, *launch, verdict.reason);
    }
}

static void ask_blocks(poll *v, const lf_list *blocks, size_t most)
{
    const size_t count = blocks->count < most ? blocks->count : most;
    for (size_t i = 0; i < count; i++)
        ask_block(v, *LF_ITEMS(lf_dim3, *blocks)[count > 1 ? i * (blocks->count - 1) / (count - 1) : 0], i);
    if (blocks->count == 1)
        ask_block(v, *LF_ITEMS(lf_dim3, *blocks)[0], 1);
}

/* Before one block is called the only one, those next to it are tried too. */
static void ask_neighbours(poll *v)
{
    const lf_trial_series *series = v->p->series;
    ask_block(v, series->reference_launch.block, 0);
    ask_block(v, series->reference_launch.block, 1);
    for (int turn = 0; turn < 6 && !lf_known(v->p->fixed_block.x); turn++) {
        lf_dim3 block = series->reference_launch.block;
        *lf_axis_of(&block, turn / 2) += turn % 2 ? 1 : -1;
        if (series->kernel->flow.reads_thread[turn / 2] && lf_shape_volume(block) > 0 &&
            lf_is_block_allowed(v->p, block))
            ask_block(v, block, 0);
    }
}

static void conclude(const poll *v)
{
    lf_trial_series *series = v->p->series;
    const bool required = lf_known(series->build->kernel.required_block.x), fixed = lf_known(v->p->fixed_block.x);
    const bool thorough = v->undecided == 0 && series->budget > 0;
    series->safety = LF_SAFETY_DEPENDS_ON_LAUNCH;
    if (v->disagreement) {
        say(series, "The results depend on the launch. %s", v->disagreement);
    } else if (!series->reference && thorough) {
        say(series,
            v->first_fault ? "No candidate runs clean: %s."
                           : "No block both covers the work and meets the constraints.%s",
            v->first_fault ? v->first_fault : "");
    } else if (!series->reference || (!thorough && v->other_blocks < FEWEST_WITNESSES && !fixed)) {
        series->safety = LF_SAFETY_UNCHECKED;
        say(series, "The kernel could not be checked%s: %s.", series->reference ? " with enough blocks to compare" : "",
            v->first_obstacle ? v->first_obstacle : LF_BUDGET_IS_SPENT);
    } else if (v->other_blocks > 0 || (fixed && !required)) {
        series->safety = LF_SAFETY_SAME_RESULTS;
        if (fixed)
            say(series, "The block was given, so it was compared with no other.");
        else
            say(series, "The results were the same with each of %lld clean candidates.", (long long)v->agreeing);
    } else {
        series->safety = LF_SAFETY_ONLY_LAUNCH;
        if (required || !v->first_fault)
            say(series, required ? "The kernel was compiled to require this block."
                                 : "No other block suits the axes that the kernel reads.");
        else
            say(series, "None of %zu other blocks runs clean: %s.", v->unclean_blocks.count, v->first_fault);
    }
    if (series->safety == LF_SAFETY_DEPENDS_ON_LAUNCH || series->safety == LF_SAFETY_UNCHECKED)
        series->reference = NULL;
}

lf_status lf_check_agreement(lf_planner *p)
{
    lf_trial_series *series = p->series;
    poll v = {.p = p, .thrift = series->budget / 2};
    const lf_list usual = lf_list_blocks(p, false);
    for (size_t i = 0; i < p->candidates.count && !series->reference; i++)
        ask_block(&v, LF_ITEMS(lf_candidate, p->candidates)[i]->launch.block, 0);
    ask_blocks(&v, &usual, WITNESSES);
    if (v.unclean_blocks.count > 0 || v.other_blocks < FEWEST_WITNESSES)
        ask_blocks(&v, &usual, SIZE_MAX);
    if (v.other_blocks < FEWEST_WITNESSES) {
        const lf_list all = lf_list_blocks(p, true);
        ask_blocks(&v, &all, SIZE_MAX);
    }
    if (series->reference && v.other_blocks == 0)
        ask_neighbours(&v);
    ask_postponed(&v);
    conclude(&v);
    return LF_OK;
}
