/* One launch's figures, from its inputs alone. */
#include "model/heuristics/libraries/nd4j/replay.h"

bool lf_nd4j_can_replay(const lf_nd4j_entry *entry)
{
    return lf_known(lf_nd4j_printed(entry, LF_ND4J_LENGTH));
}

lf_nd4j_outcome lf_nd4j_recompute(const lf_nd4j_settings *settings, lf_nd4j_rule rule, const lf_nd4j_inputs *inputs)
{
    if (rule == LF_ND4J_FLAT)
        return lf_nd4j_flat(settings, inputs->length);
    const int64_t tad_length = lf_max(inputs->tad_length, 1);
    lf_nd4j_outcome outcome = lf_nd4j_tad(settings, inputs->length, tad_length, inputs->element_size, inputs->scratch);
    /* Sub-arrays tile their array exactly. Only the length that stands in when there are none need not. */
    if (tad_length != LF_ND4J_DEFAULT_TAD_LENGTH)
        outcome.values[LF_ND4J_LENGTH] = outcome.values[LF_ND4J_TADS] * tad_length;
    return outcome;
}

int64_t lf_nd4j_wrong_fields(const lf_nd4j_settings *settings, const lf_nd4j_entry *entry, const lf_nd4j_inputs *inputs)
{
    const lf_nd4j_outcome outcome = lf_nd4j_recompute(settings, entry->rule, inputs);
    int64_t wrong = 0;
    for (size_t i = 0; i < entry->field_count; i++)
        wrong += entry->fields[i].value != outcome.values[entry->fields[i].meaning];
    return wrong;
}

lf_nd4j_inputs lf_nd4j_inputs_of(const lf_nd4j_log *log, const lf_nd4j_settings *settings, const lf_nd4j_entry *entry)
{
    /* One process has one data type, so the tags of other launches speak for an untagged one. */
    const int64_t printed_size = lf_or(lf_nd4j_printed(entry, LF_ND4J_ELEMENT_SIZE), 4);
    lf_nd4j_inputs best = {
        .length = lf_nd4j_printed(entry, LF_ND4J_LENGTH),
        .tad_length = lf_nd4j_printed(entry, LF_ND4J_TAD_LENGTH),
        .element_size = lf_or(entry->element_size, lf_or(log->element_size, printed_size)),
        .scratch = lf_or(entry->scratch, 0),
    };
    if (entry->rule != LF_ND4J_TAD)
        return best;
    /* Scratch is never printed, and the tag may be missing. It shows in five fields, so one wrong figure cannot
       pass for it. */
    static const int64_t scratches[] = {0, 1, 2, 8};
    int64_t fewest = lf_nd4j_wrong_fields(settings, entry, &best);
    for (size_t i = 0; fewest > 0 && i < LF_COUNT(scratches); i++) {
        lf_nd4j_inputs trial = best;
        trial.scratch = scratches[i];
        const int64_t wrong = lf_nd4j_wrong_fields(settings, entry, &trial);
        if (wrong < fewest) {
            best = trial;
            fewest = wrong;
        }
    }
    return best;
}
