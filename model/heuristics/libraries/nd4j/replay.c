/* Holding every printed figure against ND4J's rules, and naming the one that is wrong. */
#include <inttypes.h>

#include "model/heuristics/libraries/nd4j/replay.h"

/* Keeps the work of repairs linear, even in a log that the rules do not fit at all. */
enum {
    NEIGHBOURS = 256,
    LARGEST_FIRST_BLOCK = 1 << 13
};

typedef struct repair {
    const lf_nd4j_log *log;
    const lf_nd4j_settings *settings;
    const lf_nd4j_entry *entry;
    lf_nd4j_inputs printed;
} repair;

/* With one input changed, that input is the only field left wrong. */
static bool explains(const repair *r, int64_t length, int64_t tad_length, lf_nd4j_inputs *repaired)
{
    lf_nd4j_inputs trial = r->printed;
    trial.length = length;
    trial.tad_length = tad_length;
    if ((length != r->printed.length) == (tad_length != r->printed.tad_length) ||
        lf_nd4j_wrong_fields(r->settings, r->entry, &trial) != 1)
        return false;
    *repaired = trial;
    return true;
}

static bool repair_from_neighbours(const repair *r, lf_nd4j_inputs *repaired)
{
    for (size_t i = 0; i < r->log->entries.count && i < NEIGHBOURS; i++) {
        const lf_nd4j_entry *other = r->log->entries.items[i];
        if (other->rule == r->entry->rule && lf_nd4j_can_replay(other) &&
            explains(r, lf_nd4j_printed(other, LF_ND4J_LENGTH), lf_nd4j_printed(other, LF_ND4J_TAD_LENGTH), repaired))
            return true;
    }
    return false;
}

static bool repair_from_outputs(const repair *r, lf_nd4j_inputs *repaired)
{
    const lf_nd4j_inputs *printed = &r->printed;
    if (r->entry->rule == LF_ND4J_TAD) {
        const int64_t tads = lf_max(1, lf_nd4j_printed(r->entry, LF_ND4J_TADS));
        return explains(r, printed->length, printed->length / tads, repaired) ||
               explains(r, lf_min(lf_saturating_multiply(tads, printed->tad_length), UINT32_MAX), printed->tad_length,
                        repaired);
    }
    const int64_t grid = lf_nd4j_printed(r->entry, LF_ND4J_GRID);
    for (int64_t block = 32; block <= LARGEST_FIRST_BLOCK; block += 32)
        if (explains(r, grid * block, printed->tad_length, repaired) ||
            explains(r, grid / 2 * block, printed->tad_length, repaired))
            return true;
    return false;
}

static void report(lf_file_replay *file, const lf_nd4j_entry *entry, const lf_nd4j_field *field, int64_t expected)
{
    const bool input = field->meaning == LF_ND4J_LENGTH || field->meaning == LF_ND4J_TAD_LENGTH;
    const lf_finding finding = {
        .id = "replay_mismatch",
        .severity = LF_SEVERITY_ERROR,
        .kernel = entry->kernel,
        .library = LF_ND4J_LIBRARY,
        .message = lf_arena_printf(
            file->arena, "%s:%" PRId64 ": %s is %" PRId64 ", but %s %" PRId64, file->path, field->line, field->label,
            field->value, input ? "the launch's other figures fit a length such as" : "ND4J's rule gives", expected),
        .remedy = "the log was altered, mixes GPUs or settings, or comes from a version with other rules",
        .calls = entry->calls,
        .stake_ns = LF_UNKNOWN,
        .weight = 1 / (double)field->line,
    };
    lf_replay_compare(file, field->line, field->label, field->value, expected, entry->calls);
    lf_list_add(file->arena, &file->findings, &finding, sizeof finding);
}

static void replay_entry(const lf_nd4j_log *log, lf_file_replay *file, const lf_nd4j_settings *settings,
                         const lf_nd4j_entry *entry)
{
    const repair r = {log, settings, entry, lf_nd4j_inputs_of(log, settings, entry)};
    lf_nd4j_inputs inputs = r.printed;
    const int64_t wrong = lf_nd4j_wrong_fields(settings, entry, &inputs);
    lf_replay_count(file, entry->calls, (int64_t)entry->field_count, wrong == 0);
    /* A wrong input makes every figure that follows from it look wrong. One cause is the likelier story. */
    if (wrong > 1 && !repair_from_neighbours(&r, &inputs))
        repair_from_outputs(&r, &inputs);
    const lf_nd4j_outcome outcome = lf_nd4j_recompute(settings, entry->rule, &inputs);
    for (const lf_nd4j_field *field = entry->fields; field < entry->fields + entry->field_count; field++)
        if (field->value != outcome.values[field->meaning])
            report(file, entry, field, outcome.values[field->meaning]);
}

lf_device_hint lf_nd4j_replay(const lf_library_log *replayable, lf_file_replay *file, lf_device_walk *devices)
{
    const lf_nd4j_log *log = (const lf_nd4j_log *)replayable;
    lf_nd4j_settings settings;
    const bool inferred = lf_nd4j_infer(log, &settings);
    int64_t unchecked = 0;
    for (size_t i = 0; i < log->entries.count; i++) {
        const lf_nd4j_entry *entry = log->entries.items[i];
        if (inferred && lf_nd4j_can_replay(entry))
            replay_entry(log, file, &settings, entry);
        else
            unchecked += entry->calls;
    }
    if (unchecked > 0)
        lf_list_printf(file->arena, &file->notes,
                       "%" PRId64 " of the launches cannot be replayed, since their lines lack the length or "
                       "the device's constants",
                       unchecked);
    if (!inferred)
        return (lf_device_hint){0};
    lf_nd4j_list_inferences(file->arena, log, &settings, &file->inferences);
    return lf_nd4j_identify(file->arena, log, &settings, devices);
}
