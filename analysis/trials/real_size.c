/* What a smaller problem, or tame data, could hide: an array, a count or an index that the real ones outgrow. */
#include "analysis/trials/comparison.h"

/* The store of a thread to the place that a counter gave it in a shared array, from `first` on; or LF_PTX_NONE. */
static int32_t next_queue(const lf_flow *flow, int32_t first)
{
    for (int32_t i = first; i < flow->program.instruction_count; i++) {
        const lf_site *site = flow->sites[i];
        if (site && site->space == LF_SPACE_SHARED && site->address.variable &&
            site->address.sources & LF_FROM_ATOMIC && lf_instruction(flow, i)->op == LF_OP_STORE)
            return i;
    }
    return LF_PTX_NONE;
}

static bool is_guarded_by_counter(const lf_flow *flow, int32_t store)
{
    for (int32_t i = store; i >= 0 && flow->block_of[i] >= flow->block_of[store] - 1; i--)
        if (flow->block_of[i] != LF_PTX_NONE && flow->origins[lf_guard_value(flow, i)].sources & LF_FROM_ATOMIC)
            return true;
    return false;
}

lf_trial_verdict lf_check_limits(const lf_reference *reference, const lf_trial_launch *candidate,
                                 const lf_pairing *planned)
{
    const lf_flow *flow = &reference->kernel->flow;
    const int64_t threads = lf_shape_volume(candidate->geometry.block);
    const int64_t known_good = reference->present ? lf_shape_volume(reference->launch.geometry.block) : 0;
    if (planned->wraps)
        return (lf_trial_verdict){.outcome = LF_UNDECIDED,
                                  .reason = "a step of so many threads would take a 32-bit index past its range"};
    for (int32_t i = next_queue(flow, 0); i != LF_PTX_NONE && threads > known_good; i = next_queue(flow, i + 1)) {
        const int64_t bytes = flow->program.variables[flow->sites[i]->address.variable - 1]->declared.bytes;
        if (bytes > 0 && threads * flow->sites[i]->bytes > bytes && !is_guarded_by_counter(flow, i))
            return lf_queue_verdict(reference, i);
    }
    return (lf_trial_verdict){.outcome = LF_PASSED};
}

static bool are_only_bounds(const lf_flow *flow, uint64_t slots)
{
    for (size_t i = 0; i < flow->slots.count; i++)
        if (slots & lf_slot_bit(i) && !lf_is_only_bound(flow->slots.items[i]))
            return false;
    return true;
}

static lf_trial_verdict confirm_inner_loops(const lf_reference *reference, const lf_trial_launch *candidate,
                                            uint64_t slots, lf_needs *seen, const char **also)
{
    const int64_t ours = lf_shape_volume(reference->launch.geometry.block),
                  theirs = lf_shape_volume(candidate->geometry.block);
    lf_stage s = {lf_pair_launches(&reference->launch, candidate), 0, LF_GLANCE, true};
    lf_take_first_blocks(&s.pairing);
    if (reference->block_steps <= LF_LONGEST_BLOCK && reference->block_steps / ours * theirs <= LF_LONGEST_RUN) {
        *also = ", and one block at the real size";
        return lf_run_stage(reference, &s, seen);
    }
    if (are_only_bounds(&reference->kernel->flow, slots))
        return (lf_trial_verdict){.outcome = LF_PASSED};
    return lf_undecided(
        "a block outlasts the budget of a trial, and its loops end at arguments that are more than bounds");
}

/* The grid shrank with the problem, so its real size has yet to be met. It has a thread for each item. */
static lf_trial_verdict confirm_grid(const lf_reference *reference, const lf_trial_launch *candidate)
{
    const lf_dim3 grid = candidate->geometry.grid;
    const lf_side side = {*candidate, {{{grid.x - 1, grid.y - 1, grid.z - 1}, {1, 1, 1}}, {{0, 0, 0}, {1, 1, 1}}}, 2};
    const lf_run_options options = {.steps = LF_FAIR_RUN};
    const lf_execution *run = lf_run_side(reference, &side, options);
    const lf_trial_verdict verdict = lf_judge_run(reference, &side, options, run, LF_GLANCE);
    lf_free(run);
    return verdict;
}

/* Too many trips to run are no worse than the present launch's, if that has more. */
static lf_trial_verdict confirm_trips(const lf_reference *reference, const lf_trial_launch *candidate,
                                      const lf_pairing *compared, lf_needs *seen, const char **also)
{
    lf_stage s = {lf_pair_launches(&reference->launch, candidate), 1, LF_GLANCE, false};
    lf_shrink_grids(reference, &s.pairing);
    const double times = s.pairing.share / compared->share;
    if (seen->steps * times <= LF_FAIR_RUN && seen->memory * times <= LF_RUN_MEMORY) {
        *also = ", and two blocks through all their trips";
        return lf_run_stage(reference, &s, seen);
    }
    const int64_t ours = lf_shape_volume(lf_launch_span(reference->kernel, reference->launch.geometry));
    if (reference->present && ours <= lf_shape_volume(lf_launch_span(reference->kernel, candidate->geometry)))
        return (lf_trial_verdict){.outcome = LF_PASSED};
    return lf_too_large("its threads make more trips than a trial has room for");
}

lf_trial_verdict lf_confirm_at_real_size(const lf_reference *reference, const lf_trial_launch *candidate,
                                         const lf_pairing *compared, lf_needs *seen, const char **also)
{
    const lf_flow *flow = &reference->kernel->flow;
    if (compared->shrunk_slots)
        return confirm_inner_loops(reference, candidate, compared->shrunk_slots, seen, also);
    if (compared->shrunk.count == 0 || !flow->grid_stride)
        return (lf_trial_verdict){.outcome = LF_PASSED};
    if (lf_shape_equal(compared->candidate.launch.geometry.grid, candidate->geometry.grid))
        return compared->whole ? confirm_trips(reference, candidate, compared, seen, also)
                               : (lf_trial_verdict){.outcome = LF_PASSED};
    if (flow->communicates)
        return (lf_trial_verdict){.outcome = LF_PASSED};
    *also = ", and two blocks of the real grid";
    return confirm_grid(reference, candidate);
}

/*
 * Where data or a longer loop may reach further than the trials did, it keeps the reference's room, which grows as what
 * was touched does. A queue grows with the block.
 */
int64_t lf_smem_for(const lf_reference *reference, const lf_trial_launch *candidate, const lf_needs *seen,
                    bool complete)
{
    const lf_geometry ours = reference->launch.geometry;
    const lf_flow *flow = &reference->kernel->flow;
    if (lf_known(candidate->geometry.dynamic_smem) || !reference->kernel->executable.has_dynamic_smem)
        return lf_or(candidate->geometry.dynamic_smem, 0);
    if (flow->program.reads[LF_SPECIAL_DYNAMIC_SMEM])
        return lf_or(ours.dynamic_smem, 0);
    if (complete && !flow->data_reach_dynamic_smem)
        return seen->smem;
    const int64_t threads = lf_ceil_div(lf_shape_volume(candidate->geometry.block), lf_shape_volume(ours.block));
    const bool grows = seen->smem > seen->own_smem || next_queue(flow, 0) != LF_PTX_NONE;
    return seen->smem + lf_max(0, ours.dynamic_smem - seen->own_smem) * (grows ? threads : 1);
}
