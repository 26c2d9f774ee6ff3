/* What a trial found, in words. Each reason is a clause about the launch that was tried. */
#include "analysis/interpreter/arithmetic.h"
#include "analysis/names.h"
#include "analysis/trials/comparison.h"
#include "support/format.h"

static lf_trial_verdict verdict_at(const lf_reference *reference, lf_outcome outcome, int32_t instruction,
                                   const char *words)
{
    lf_arena *arena = reference->arena;
    const lf_place place = lf_ptx_place(arena, &reference->kernel->flow.program, instruction);
    return (lf_trial_verdict){
        outcome, place.file ? lf_arena_printf(arena, "%s (%s)", words, lf_place_text(arena, place)) : words, place,
        .dynamic_smem = 0};
}

lf_trial_verdict lf_undecided(const char *reason)
{
    return (lf_trial_verdict){.outcome = LF_UNDECIDED, .reason = reason};
}

lf_trial_verdict lf_too_large(const char *reason)
{
    return (lf_trial_verdict){.outcome = LF_UNDECIDED, .reason = reason, .too_large = true};
}

static bool depends_on_data(const lf_flow *flow, int32_t index)
{
    const lf_site *site = flow->sites[index];
    const lf_provenance *target = &flow->origins[lf_input_value(flow, index, 0)];
    return (site->address.inputs | target->inputs | site->branch_inputs | site->loop_inputs) & LF_INPUT_DATA;
}

lf_trial_verdict lf_fault_verdict(const lf_reference *reference, const lf_fault *fault)
{
    const int32_t at = fault->instruction;
    const char *words = lf_fault_words(reference->arena, reference->kernel, fault);
    switch (fault->stop) {
    case LF_STOP_UNSUPPORTED:
        return verdict_at(reference, LF_UNDECIDED, at, words);
    case LF_STOP_BUDGET:
        return lf_too_large(
            *reference->budget <= 0
                ? LF_BUDGET_IS_SPENT
                : verdict_at(reference, LF_UNDECIDED, at, "a loop outlasts the budget of a trial").reason);
    case LF_STOP_OVERRUN:
        return verdict_at(reference,
                          fault->variable == LF_PTX_NONE || depends_on_data(&reference->kernel->flow, at) ? LF_UNCLEAN
                                                                                                          : LF_OVERRUNS,
                          at, words);
    default:
        return words ? verdict_at(reference, LF_UNCLEAN, at, words)
                     : lf_too_large("it needs more memory than a trial has");
    }
}

lf_trial_verdict lf_race_verdict(const lf_reference *reference, const lf_race *race)
{
    static const char *const racers[] = {
        [LF_SCOPE_WARP] = "lanes of a warp", [LF_SCOPE_BLOCK] = "warps", [LF_SCOPE_GRID] = "blocks"};
    lf_arena *arena = reference->arena;
    if (race->region == 0)
        return verdict_at(reference, LF_UNCLEAN, race->instructions[1],
                          "a shuffle or vote names lanes that do not come to it");
    const lf_ptx_program *program = &reference->kernel->flow.program;
    const lf_place first = lf_ptx_place(arena, program, race->instructions[0]),
                   second = lf_ptx_place(arena, program, race->instructions[1]);
    const char *earlier = first.line == second.line && lf_same_text(first.file, second.file)
                              ? ""
                              : lf_arena_printf(arena, "%s and ", lf_place_text(arena, first));
    return (lf_trial_verdict){LF_UNCLEAN,
                              lf_arena_printf(arena, "%s race on %s (%s%s)", racers[race->scope],
                                              lf_region_name(reference->arena, reference->kernel, race->region),
                                              earlier, lf_place_text(arena, second)),
                              second, .dynamic_smem = 0};
}

lf_trial_verdict lf_undefined_verdict(const lf_reference *reference, int32_t instruction)
{
    const bool shuffle = lf_instruction(&reference->kernel->flow, instruction)->op == LF_OP_SHUFFLE;
    return verdict_at(reference, LF_UNCLEAN, instruction,
                      shuffle ? "a result depends on a shuffle from a lane that is not there"
                              : "a result depends on shared memory that nothing wrote");
}

lf_trial_verdict lf_unreached_verdict(const lf_reference *reference, int32_t instruction)
{
    return verdict_at(reference, LF_UNDECIDED, instruction,
                      "generated data never lead to code that depends on the block");
}

lf_trial_verdict lf_queue_verdict(const lf_reference *reference, int32_t instruction)
{
    const int32_t variable = reference->kernel->flow.sites[instruction]->address.variable - 1;
    return verdict_at(
        reference, LF_UNCLEAN, instruction,
        lf_arena_printf(reference->arena,
                        "threads take places in %s by a counter, and other data could fill more than it has",
                        lf_variable_name(reference->arena, reference->kernel, variable)));
}

static const char *value_words(lf_arena *arena, uint64_t bits, lf_ptx_type type)
{
    if (lf_ptx_is_real(type))
        return lf_arena_printf(arena, "%.*g",
                               type.bits == 64   ? 16
                               : type.bits == 32 ? 8
                                                 : 5,
                               lf_decode_real(bits, type));
    return lf_arena_printf(arena, "%lld", (long long)(type.bits < 32 ? bits : lf_extend(bits, type)));
}

static const char *difference_words(const lf_reference *reference, const lf_difference *d)
{
    lf_arena *arena = reference->arena;
    const int32_t bits = d->type.bits ? d->type.bits
                         : d->instruction == LF_PTX_NONE
                             ? 0
                             : lf_instruction(&reference->kernel->flow, d->instruction)->type.bits;
    const char *name = lf_element_name(reference->arena, reference->kernel, d->address, bits / 8);
    switch (d->kind) {
    case LF_OTHER_SET:
        return lf_arena_printf(arena, "%s gets other values, in whatever order",
                               lf_region_name(reference->arena, reference->kernel, lf_region_of(d->address)));
    case LF_NOT_WRITTEN:
        return lf_arena_printf(arena, "the threads that wrote %s no longer do", name);
    case LF_ALSO_WRITTEN:
        return lf_arena_printf(arena, "it also writes %s", name);
    case LF_NOT_READ:
        return lf_arena_printf(arena, "it never reads %s", name);
    case LF_ALSO_READ:
        return lf_arena_printf(arena, "it reads %s, which may lie outside the array", name);
    default:
        return lf_arena_printf(arena, "%s comes out as %s in place of %s", name, value_words(arena, d->found, d->type),
                               value_words(arena, d->expected, d->type));
    }
}

lf_trial_verdict lf_difference_verdict(const lf_reference *reference, const lf_pairing *pairing,
                                       const lf_difference *difference)
{
    lf_arena *arena = reference->arena;
    const char *words = difference_words(reference, difference);
    if (pairing->shrunk.count > 0)
        words = lf_arena_printf(arena, "with %s, %s", lf_list_join(arena, &pairing->shrunk, ", ", " and "), words);
    lf_trial_verdict verdict = verdict_at(reference, LF_DIFFERS, difference->instruction, words);
    verdict.within_work = (difference->kind == LF_OTHER_VALUE || difference->kind == LF_NOT_WRITTEN) &&
                          lf_is_threads_own(&reference->kernel->flow, difference->instruction);
    return verdict;
}

lf_trial_verdict lf_partials_verdict(const lf_reference *reference, const lf_list *regions)
{
    lf_list names = {0};
    for (size_t i = 0; i < regions->count; i++)
        lf_list_push(reference->arena, &names,
                     lf_region_name(reference->arena, reference->kernel, *LF_ITEMS(uint32_t, *regions)[i]));
    return verdict_at(reference, LF_DIFFERS_IN_PARTIALS, LF_PTX_NONE,
                      lf_arena_printf(reference->arena,
                                      "each block leaves a partial result in %s, and the total is the same",
                                      lf_list_join(reference->arena, &names, ", ", " and ")));
}

const char *lf_describe_pairing(lf_arena *arena, const lf_pairing *pairing)
{
    const lf_side *side = &pairing->candidate;
    const int64_t blocks = lf_shape_volume(side->launch.geometry.grid);
    const char *extent =
        lf_side_blocks(side) == blocks
            ? lf_arena_printf(arena, blocks == 1 ? "the one block" : "all %lld blocks", (long long)blocks)
            : lf_arena_printf(arena, "%lld of %lld blocks, with the borders and the last one",
                              (long long)lf_side_blocks(side), (long long)blocks);
    if (pairing->shrunk.count == 0)
        return extent;
    return lf_arena_printf(arena, "%s, at %s", extent, lf_list_join(arena, &pairing->shrunk, ", ", " and "));
}

lf_list lf_reference_caveats(const lf_reference *reference)
{
    lf_arena *arena = reference->arena;
    const lf_flow *flow = &reference->kernel->flow;
    lf_list caveats = {0};
    for (int32_t i = 0; i < reference->race_count; i++)
        lf_list_printf(arena, &caveats, "In the present launch %s. That is not held against any other.",
                       lf_race_verdict(reference, &reference->races[i]).reason);
    uint64_t named = reference->written_arrays;
    for (int32_t i = 0; i < flow->program.instruction_count; i++) {
        const lf_site *site = lf_global_site(flow, i);
        if (!site || !lf_writes(lf_instruction(flow, i)->op) || !site->address.bases || site->address.bases & named ||
            !((site->branch_inputs | site->loop_inputs) & LF_INPUT_DATA))
            continue;
        named |= site->address.bases;
        const char *name =
            lf_slot_name(arena, reference->kernel, flow->slots.items[__builtin_ctzll(site->address.bases)]);
        lf_list_printf(arena, &caveats,
                       reference->kernel->real.bytes ? "The data never led to %s."
                                                     : "The generated data never led to %s.",
                       verdict_at(reference, LF_PASSED, i, lf_arena_printf(arena, "a write of %s", name)).reason);
    }
    return caveats;
}
