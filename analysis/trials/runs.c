/* One run of a trial, and whether it was clean. */
#include "analysis/trials/comparison.h"

enum {
    SMEM_ROOM = 256 << 10,       /* more than any GPU gives a block */
    CROWDED_SMEM_ROOM = 16 << 10 /* where all blocks are in memory at once */
};

/* Huge numbers of either sign, not a number, and zero. Zero hides from a sum, and the others from an extreme. */
static const uint8_t undefined_bytes[] = {0x7b, 0xff, 0xfb, 0x00};

static lf_run_request request_for(const lf_reference *reference, const lf_side *side, lf_run_options options)
{
    const lf_prepared *kernel = reference->kernel;
    const lf_geometry launch = side->launch.geometry;
    const bool grows = !lf_known(launch.dynamic_smem) && !kernel->flow.program.reads[LF_SPECIAL_DYNAMIC_SMEM];
    return (lf_run_request){.executable = &kernel->executable,
                            .grid = launch.grid,
                            .block = launch.block,
                            .boxes = side->boxes,
                            .box_count = side->box_count,
                            .dynamic_smem =
                                lf_or(launch.dynamic_smem, lf_or(reference->launch.geometry.dynamic_smem, 0)),
                            .smem_room = !grows                      ? 0
                                         : kernel->flow.communicates ? CROWDED_SMEM_ROOM
                                                                     : SMEM_ROOM,
                            .source = &reference->data[options.data].source,
                            .undefined = undefined_bytes[options.undefined],
                            .backwards = options.data > 0,
                            .budget = lf_max(0, lf_min(options.steps, *reference->budget)),
                            .memory = LF_RUN_MEMORY,
                            .observer = options.observer};
}

const lf_execution *lf_run_side(const lf_reference *reference, const lf_side *side, lf_run_options options)
{
    lf_arena *scratch = lf_arena_new();
    lf_run_request request = request_for(reference, side, options);
    if (scratch)
        request.parameters = lf_pack_arguments(scratch, reference->kernel, &side->launch.arguments);
    const lf_execution *run = scratch && !lf_arena_failed(scratch) ? lf_execute(&request) : NULL;
    if (run)
        *reference->budget -= run->steps;
    else
        lf_arena_set_failed(reference->arena);
    lf_arena_free(scratch);
    return run;
}

/* Code that counts on a warp's lanes being in step has no licence for races between warps. */
static bool is_among(const lf_race *race, const lf_race *races, int32_t count)
{
    for (int32_t i = 0; i < count; i++)
        if (races[i].region == race->region && (races[i].scope > LF_SCOPE_WARP || race->scope <= LF_SCOPE_WARP))
            return true;
    return false;
}

/* It runs again with other bytes in place of those that nothing defined. */
static lf_trial_verdict judge_undefined(const lf_reference *reference, const lf_side *side, lf_run_options options,
                                        const lf_execution *run, lf_depth depth)
{
    lf_trial_verdict verdict = {.outcome = LF_PASSED};
    options.observer = NULL;
    const size_t fills = depth == LF_THOROUGH ? LF_COUNT(undefined_bytes) : 3;
    for (options.undefined = 1; options.undefined < fills && verdict.outcome == LF_PASSED; options.undefined++) {
        lf_arena *scratch = lf_arena_new();
        const lf_execution *again = scratch ? lf_run_side(reference, side, options) : NULL;
        const lf_memory_comparison comparison = {
            .flow = &reference->kernel->flow, .expected = run->image, .found = again ? again->image : NULL};
        if (!again)
            verdict = lf_undecided("memory ran out");
        else if (again->fault.stop == LF_STOP_BUDGET && *reference->budget <= 0)
            verdict = lf_fault_verdict(reference, &again->fault);
        else if (again->fault.stop || lf_find_difference(scratch, &comparison).kind)
            verdict = lf_undefined_verdict(reference, run->undefined_read);
        lf_free(again);
        lf_arena_free(scratch);
    }
    return verdict;
}

lf_trial_verdict lf_judge_run(const lf_reference *reference, const lf_side *side, lf_run_options options,
                              const lf_execution *run, lf_depth depth)
{
    if (!run)
        return lf_undecided("memory ran out");
    if (run->fault.stop)
        return lf_fault_verdict(reference, &run->fault);
    const lf_trial_verdict races =
        reference->present ? (lf_trial_verdict){.outcome = LF_PASSED} : lf_judge_races(reference, run, NULL);
    if (races.outcome != LF_PASSED || run->undefined_read == LF_PTX_NONE)
        return races;
    return judge_undefined(reference, side, options, run, depth);
}

lf_trial_verdict lf_judge_races(const lf_reference *reference, const lf_execution *run, const lf_execution *own)
{
    for (const lf_race *race = run->races; race < run->races + run->race_count; race++)
        if (!is_among(race, reference->races, reference->race_count) &&
            !(own && is_among(race, own->races, own->race_count)))
            return lf_race_verdict(reference, race);
    return (lf_trial_verdict){.outcome = LF_PASSED};
}
