/* Holding every printed figure against ND4J's rules, and naming the one that is wrong. */
#include <inttypes.h>

#include "advisor/audit/nd4j/nd4j.h"
#include "support/error.h"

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

static void report(lf_profile *profile, const lf_nd4j_entry *entry, const lf_nd4j_field *field, int64_t expected,
                   lf_replay_tally *tally, lf_list *findings)
{
    const bool input = field->meaning == LF_ND4J_LENGTH || field->meaning == LF_ND4J_TAD_LENGTH;
    const lf_mismatch mismatch = {profile->path, field->line, field->label, field->value, expected, entry->calls};
    const lf_finding finding = {
        .id = "replay_mismatch",
        .severity = LF_SEVERITY_ERROR,
        .kernel = entry->kernel,
        .library = LF_ND4J_LIBRARY,
        .message =
            lf_arena_printf(profile->arena, "%s:%" PRId64 ": %s is %" PRId64 ", but %s %" PRId64, profile->path,
                            field->line, field->label, field->value,
                            input ? "the launch's other figures fit a length such as" : "ND4J's rule gives", expected),
        .remedy = "the log was altered, mixes GPUs or settings, or comes from a version with other rules",
        .calls = entry->calls,
        .stake_ns = LF_UNKNOWN,
        .weight = 1 / (double)field->line,
    };
    lf_list_add(profile->arena, &tally->mismatches, &mismatch, sizeof mismatch);
    lf_list_add(profile->arena, findings, &finding, sizeof finding);
}

static void replay_entry(lf_profile *profile, const lf_nd4j_settings *settings, const lf_nd4j_entry *entry,
                         lf_replay_tally *tally, lf_list *findings)
{
    const repair r = {profile->nd4j, settings, entry, lf_nd4j_inputs_of(profile->nd4j, settings, entry)};
    lf_nd4j_inputs inputs = r.printed;
    const int64_t wrong = lf_nd4j_wrong_fields(settings, entry, &inputs);
    lf_tally_replay(tally, entry->calls, (int64_t)entry->field_count, wrong == 0);
    /* A wrong input makes every figure that follows from it look wrong. One cause is the likelier story. */
    if (wrong > 1 && !repair_from_neighbours(&r, &inputs))
        repair_from_outputs(&r, &inputs);
    const lf_nd4j_outcome outcome = lf_nd4j_recompute(settings, entry->rule, &inputs);
    for (const lf_nd4j_field *field = entry->fields; field < entry->fields + entry->field_count; field++)
        if (field->value != outcome.values[field->meaning])
            report(profile, entry, field, outcome.values[field->meaning], tally, findings);
}

/* Returns the launches that it could check. */
static int64_t replay(lf_profile *profile, const lf_nd4j_settings *settings, lf_replay_tally *tally, lf_list *findings)
{
    int64_t checked = 0;
    for (size_t i = 0; i < profile->nd4j->entries.count; i++) {
        const lf_nd4j_entry *entry = profile->nd4j->entries.items[i];
        if (!lf_nd4j_can_replay(entry))
            continue;
        replay_entry(profile, settings, entry, tally, findings);
        checked += entry->calls;
    }
    return checked;
}

lf_status lf_nd4j_audit(const lf_catalog *catalog, lf_profile *profile, lf_list *inferences, lf_replay_tally *tally,
                        lf_list *findings, lf_error *error)
{
    if (!profile->nd4j)
        return LF_OK;
    int64_t unchecked = profile->launch_count;
    lf_nd4j_settings settings;
    if (lf_nd4j_infer(profile->nd4j, &settings)) {
        lf_nd4j_list_inferences(profile->arena, profile->nd4j, &settings, inferences);
        LF_TRY(lf_nd4j_identify(catalog, &settings, profile, error));
        unchecked -= replay(profile, &settings, tally, findings);
    }
    if (unchecked > 0)
        lf_profile_note(profile,
                        "%" PRId64 " of the launches cannot be replayed, since their lines lack the length or "
                        "the device's constants",
                        unchecked);
    return LF_OK;
}
