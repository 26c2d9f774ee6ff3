/* Checking the launch that others are compared with, and finding data that it bears. */
#include "analysis/trials/comparison.h"

enum {
    FIRST_LOOK = 1500000 /* steps, beyond which a block counts as long */
};

/* Generated integers may serve as indices and counts, so their range narrows until the kernel can bear them. */
static const struct {
    uint32_t limit;
    bool ascending;
} integers[] = {{LF_WIDEST_INDICES, false}, {256, false}, {64, false}, {16, false}, {64, true}, {2, false}, {1, false}};
static const size_t first_limit[LF_DATA_SETS] = {2, 0};

/*
 * A real launch has its program's data first. Those may be too tame to show a difference, so the second set has as much
 * generated in their place as the kernel bears.
 */
enum {
    STEERING = 1 << LF_CONTENT_INDEX | 1 << LF_CONTENT_COUNT | 1 << LF_CONTENT_POINTER
};
static const uint32_t real_contents[] = {STEERING, STEERING | 1 << LF_CONTENT_KEY | 1 << LF_CONTENT_BITS, UINT32_MAX};

static const char no_results[] = "it leaves no result to compare, with these arguments and on generated data";

static bool reads_integers(const lf_flow *flow)
{
    for (int32_t i = 0; i < flow->program.instruction_count; i++) {
        const lf_site *site = flow->sites[i];
        const bool generated = site && (site->space == LF_SPACE_GLOBAL || site->space == LF_SPACE_CONSTANT);
        for (size_t k = 0; generated && lf_instruction(flow, i)->op != LF_OP_STORE && k < LF_COUNT(site->contents); k++)
            if (site->contents[k] >= LF_CONTENT_KEY && site->contents[k] <= LF_CONTENT_COUNT)
                return true;
    }
    return false;
}

static void remember(lf_reference *reference, const lf_execution *run)
{
    for (int32_t i = 0; reference->present && i < run->race_count; i++) {
        lf_execution all = {.race_count = reference->race_count};
        memcpy(all.races, reference->races, sizeof all.races);
        lf_note_race(&all, run->races[i]);
        memcpy(reference->races, all.races, sizeof all.races);
        reference->race_count = all.race_count;
    }
    uint32_t regions[63];
    const size_t slots = (size_t)lf_min((int64_t)reference->kernel->flow.slots.count, LF_COUNT(regions));
    for (size_t k = 0; k < slots; k++)
        regions[k] = lf_region_of(lf_slot_address(reference->kernel, k));
    for (size_t i = 0; i < run->image->capacity; i++) {
        const lf_page *page = run->image->slots[i];
        for (size_t k = 0; page && page->bytes && k < slots; k++)
            reference->written_arrays |= regions[k] == lf_region_of(page->address) ? lf_slot_bit(k) : 0;
    }
    reference->dynamic_smem = lf_max(reference->dynamic_smem, run->dynamic_smem);
}

/* One block at the real size. Returns the fault that no data could avoid, if it has one. */
static lf_trial_verdict time_a_block(lf_reference *reference, int64_t steps)
{
    const lf_dim3 grid = reference->launch.geometry.grid;
    lf_trial_verdict verdict = {.outcome = LF_PASSED};
    reference->block_steps = 1;
    for (int64_t half = 0; half < 2 && reference->block_steps < FIRST_LOOK && verdict.outcome == LF_PASSED; half++) {
        const lf_side side = {
            reference->launch, {{{grid.x / 2 * half, grid.y / 2 * half, grid.z / 2 * half}, {1, 1, 1}}}, 1};
        const lf_execution *run = lf_run_side(reference, &side, (lf_run_options){.steps = steps});
        if (!run)
            return lf_undecided("memory ran out");
        const lf_stop stop = run->fault.stop;
        if (stop == LF_STOP_UNSUPPORTED ||
            (stop == LF_STOP_OVERRUN && lf_fault_verdict(reference, &run->fault).outcome == LF_OVERRUNS))
            verdict = lf_fault_verdict(reference, &run->fault);
        reference->block_steps = lf_max(reference->block_steps,
                                        stop == LF_STOP_BUDGET || stop == LF_STOP_MEMORY ? LF_LONGEST_RUN : run->steps);
        reference->dynamic_smem = lf_max(reference->dynamic_smem, run->dynamic_smem);
        lf_free(run);
    }
    return verdict;
}

/* Other data may mend a fault, a race or a lack of results. `final` says whether they are the last to try. */
static lf_trial_verdict run_on_data(lf_reference *reference, const lf_pairing *pairing, int data, bool final)
{
    const lf_run_options options = {data, final ? LF_LONGEST_RUN : LF_FAIR_RUN, 0,
                                    reference->branches ? &reference->branches->observer : NULL};
    const lf_execution *run = lf_run_side(reference, &pairing->reference, options);
    lf_trial_verdict verdict =
        lf_judge_run(reference, &pairing->reference, options, run, data > 0 ? LF_THOROUGH : LF_GLANCE);
    if (verdict.outcome == LF_PASSED && !lf_has_results(&reference->kernel->flow, run->image))
        verdict = lf_undecided(no_results);
    if (verdict.outcome == LF_PASSED)
        remember(reference, run);
    if (verdict.outcome == LF_OVERRUNS && pairing->shrunk_slots)
        verdict.outcome = LF_UNCLEAN;
    lf_free(run);
    return verdict;
}

static lf_trial_verdict find_data(lf_reference *reference, int data, const char **description)
{
    const lf_pairing pairing = lf_plan_pairing(reference, &reference->launch, data > 0 ? LF_THOROUGH : LF_GLANCE);
    const size_t end = reads_integers(&reference->kernel->flow) ? LF_COUNT(integers) : first_limit[data] + 1;
    lf_trial_verdict first = {.outcome = LF_PASSED};
    *description = lf_describe_pairing(reference->arena, &pairing);
    for (size_t i = first_limit[data];
         i < end && first.outcome != LF_OVERRUNS && (i == first_limit[data] || *reference->budget > 0); i++) {
        reference->data[data] = lf_generated_memory(reference->kernel, (uint32_t)data, integers[i].limit, data > 0);
        reference->data[data].ascending = integers[i].ascending;
        const lf_trial_verdict verdict =
            run_on_data(reference, &pairing, data, i + 1 == end || !reference->kernel->flow.loops_on_data);
        if (verdict.outcome == LF_PASSED)
            return verdict;
        first = first.outcome == LF_PASSED ? verdict : first;
        if (verdict.too_large && !reference->kernel->flow.loops_on_data)
            break;
    }
    return first;
}

static lf_trial_verdict find_real_data(lf_reference *reference, const char **description)
{
    lf_pairing pairing = lf_plan_pairing(reference, &reference->launch, LF_THOROUGH);
    *description = lf_describe_pairing(reference->arena, &pairing);
    lf_trial_verdict verdict = run_on_data(reference, &pairing, 0, true);
    const bool clean = verdict.outcome == LF_PASSED || verdict.reason == no_results;
    for (size_t i = 0; clean && i < LF_COUNT(real_contents) && (i == 0 || verdict.outcome != LF_PASSED); i++) {
        reference->data[1] = lf_generated_memory(reference->kernel, 1, LF_WIDEST_INDICES, true);
        reference->data[1].real_contents = real_contents[i];
        verdict = run_on_data(reference, &pairing, 1, i + 1 == LF_COUNT(real_contents));
    }
    return verdict;
}

/* A kernel may act on only one kind of data, such as negative numbers. Then both sets are of that kind. */
static lf_trial_verdict find_both_data(lf_reference *reference, const char **description)
{
    const lf_trial_verdict first = find_data(reference, 0, description);
    if (first.outcome != LF_PASSED && first.reason != no_results &&
        !(first.too_large && reference->kernel->flow.loops_on_data))
        return first;
    const lf_trial_verdict second = find_data(reference, 1, description);
    if (first.outcome == LF_PASSED ? second.reason != no_results : second.outcome != LF_PASSED)
        return second;
    const int good = first.outcome != LF_PASSED;
    reference->data[!good] = reference->data[good];
    return good ? second : first;
}

static lf_reference start_reference(lf_arena *arena, const lf_prepared *kernel, lf_trial_launch launch, int64_t *budget)
{
    lf_reference reference = {.arena = arena, .kernel = kernel, .launch = launch};
    reference.budget = budget;
    reference.data[0] = lf_generated_memory(kernel, 0, integers[first_limit[0]].limit, false);
    return reference;
}

const char *lf_find_unsupported(lf_arena *arena, const lf_prepared *kernel, lf_trial_launch launch, int64_t *budget)
{
    lf_reference reference = start_reference(arena, kernel, launch, budget);
    const lf_trial_verdict verdict = time_a_block(&reference, FIRST_LOOK);
    return verdict.outcome == LF_UNDECIDED ? verdict.reason : NULL;
}

lf_trial_verdict lf_check_reference(lf_arena *arena, const lf_prepared *kernel, lf_trial_launch launch, bool present,
                                    int64_t *budget, lf_reference **result)
{
    lf_reference *reference = lf_arena_alloc(arena, 1, sizeof *reference);
    if (!reference)
        return lf_undecided("memory ran out");
    *reference = start_reference(arena, kernel, launch, budget);
    reference->present = present;
    /* Without a present launch, this may be one of hundreds that are not clean. */
    lf_trial_verdict verdict = time_a_block(reference, present ? FIRST_LOOK : LF_SHORT_BLOCK);
    const char *description = NULL;
    if (verdict.outcome == LF_PASSED) {
        reference->branches = lf_watch_branches(arena, kernel);
        lf_find_landmarks(reference);
        verdict = (kernel->real.bytes ? find_real_data : find_both_data)(reference, &description);
    }
    const int32_t unreached =
        verdict.outcome == LF_PASSED ? lf_find_unreached(arena, kernel, reference->branches) : LF_PTX_NONE;
    if (unreached != LF_PTX_NONE)
        return lf_unreached_verdict(reference, unreached);
    /* Only now is it worth the time that a long block takes. */
    if (verdict.outcome == LF_PASSED && reference->block_steps == LF_LONGEST_RUN && !kernel->flow.grid_stride)
        verdict = time_a_block(reference, LF_LONGEST_BLOCK);
    if (verdict.outcome != LF_PASSED)
        return verdict;
    *result = reference;
    return (lf_trial_verdict){.outcome = LF_PASSED,
                              .reason = description,
                              .dynamic_smem = lf_or(launch.geometry.dynamic_smem, reference->dynamic_smem)};
}
