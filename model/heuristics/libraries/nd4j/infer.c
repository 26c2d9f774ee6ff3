/* The settings behind a log: those that the fewest launches contradict, and ND4J's defaults where they do as well. */
#include <inttypes.h>

#include "model/heuristics/libraries/nd4j/replay.h"

enum {
    SAMPLE_SIZE = 128, /* of distinct launches; the replay then checks them all */
    MOST_SMS = 65536,
    WARP = 32,
    /* A wrong launch costs this, and each wrong field one more, which gives the search a slope to follow. */
    LAUNCH_COST = 1000
};

typedef struct sample {
    const lf_nd4j_log *log;
    const lf_nd4j_entry *entries[SAMPLE_SIZE];
    size_t count;
    int64_t calls;
} sample;

enum {
    GRID_LIMIT,
    MAX_BLOCK,
    MIN_BLOCK
};

static const struct limit {
    const char *name;
    size_t offset;
    int64_t least, most, java_default, native_default;
} LIMITS[] = {
    [GRID_LIMIT] = {"grid_limit", offsetof(lf_nd4j_settings, grid_limit), LF_ND4J_LEAST_GRID_LIMIT,
                    LF_ND4J_MOST_GRID_LIMIT, 4096, 128},
    [MAX_BLOCK] = {"max_block", offsetof(lf_nd4j_settings, max_block), LF_ND4J_LEAST_BLOCK, LF_ND4J_MOST_BLOCK, 256,
                   512},
    [MIN_BLOCK] = {"min_block", offsetof(lf_nd4j_settings, min_block), LF_ND4J_LEAST_BLOCK, LF_ND4J_MOST_BLOCK, 32, 32},
};

static int64_t *member(lf_nd4j_settings *settings, const struct limit *limit)
{
    return (int64_t *)((char *)settings + limit->offset);
}

/* Spread over the log, and over both rules. */
static sample take_sample(const lf_nd4j_log *log)
{
    sample s = {.log = log};
    for (lf_nd4j_rule rule = LF_ND4J_FLAT; rule <= LF_ND4J_TAD; rule++) {
        size_t total = 0, seen = 0;
        for (size_t i = 0; i < log->entries.count; i++)
            total += LF_ITEMS(lf_nd4j_entry, log->entries)[i]->rule == rule;
        const size_t stride = 1 + total / (SAMPLE_SIZE / 2);
        for (size_t i = 0; i < log->entries.count; i++) {
            const lf_nd4j_entry *entry = log->entries.items[i];
            if (entry->rule == rule && lf_nd4j_can_replay(entry) && seen++ % stride == 0) {
                s.entries[s.count++] = entry;
                s.calls += entry->calls;
            }
        }
    }
    return s;
}

/* Stops counting once past `enough`. */
static int64_t cost_of(const sample *s, const lf_nd4j_settings *settings, int64_t enough)
{
    int64_t cost = 0;
    for (size_t i = 0; i < s->count && cost <= enough; i++) {
        const lf_nd4j_inputs inputs = lf_nd4j_inputs_of(s->log, settings, s->entries[i]);
        const int64_t wrong = lf_nd4j_wrong_fields(settings, s->entries[i], &inputs);
        if (wrong > 0)
            cost += s->entries[i]->calls * (LAUNCH_COST + wrong);
    }
    return cost;
}

typedef struct settings_search {
    const sample *sample;
    lf_nd4j_settings best;
    int64_t cost;
} settings_search;

static void try_settings(settings_search *s, const lf_nd4j_settings *trial)
{
    const int64_t cost = s->cost > 0 ? cost_of(s->sample, trial, s->cost) : 0;
    if (cost < s->cost) {
        s->best = *trial;
        s->cost = cost;
    }
}

/* One capability for each row of ND4J's tables, the likeliest first. */
static void try_capabilities(settings_search *s, int64_t sm_count, int64_t block_limit)
{
    static const int64_t capabilities[] = {61, 52, 60, 70, 35, 37, 20};
    for (int before_0_8 = 0; before_0_8 <= 1; before_0_8++) {
        for (size_t i = 0; i < LF_COUNT(capabilities); i++) {
            lf_nd4j_settings trial = s->best;
            trial.blocks_per_sm = lf_nd4j_blocks_per_sm(capabilities[i]);
            trial.smem_threshold = lf_nd4j_smem_threshold(capabilities[i], before_0_8);
            trial.sm_count = lf_or(sm_count, block_limit / trial.blocks_per_sm);
            if (trial.sm_count >= 1 && trial.sm_count <= MOST_SMS)
                try_settings(s, &trial);
        }
    }
}

static void search_device(settings_search *s)
{
    int64_t sm_count = 0, block_limit = 0;
    for (size_t i = 0; i < s->sample->count; i++) {
        const int64_t sms = lf_nd4j_printed(s->sample->entries[i], LF_ND4J_SM_COUNT);
        const int64_t limit = lf_nd4j_printed(s->sample->entries[i], LF_ND4J_BLOCK_LIMIT);
        if (sms != sm_count || limit != block_limit)
            try_capabilities(s, sm_count = sms, block_limit = limit);
    }
}

static void try_limit(settings_search *s, const struct limit *limit, int64_t value)
{
    lf_nd4j_settings trial = s->best;
    *member(&trial, limit) = value;
    if (value >= limit->least && value <= limit->most && trial.min_block <= trial.max_block)
        try_settings(s, &trial);
}

/*
 * The grid limit shows in a launch as its grid, as half of a doubled one, or by leaving it undoubled, so no other value
 * can do better. Round figures come first, so that one of those wins a tie.
 */
static void search_grid_limit(settings_search *s)
{
    const struct limit *limit = &LIMITS[GRID_LIMIT];
    for (int64_t value = limit->least; value <= limit->most; value *= 2)
        try_limit(s, limit, value);
    for (size_t i = 0; i < s->sample->count; i++) {
        const lf_nd4j_entry *entry = s->sample->entries[i];
        const int64_t grid = lf_nd4j_printed(entry, LF_ND4J_GRID), block = lf_nd4j_printed(entry, LF_ND4J_BLOCK);
        try_limit(s, limit, grid);
        try_limit(s, limit, grid / 2);
        try_limit(s, limit, lf_nd4j_printed(entry, LF_ND4J_LENGTH) / lf_max(block, 1));
    }
}

/* The rules round both limits down to whole warps. */
static void search_block_limit(settings_search *s, const struct limit *limit)
{
    for (int64_t value = limit->least; value <= limit->most; value += WARP)
        try_limit(s, limit, value);
}

/* In a long log, a setting that explains just one launch is likelier a wrong figure in that launch. */
static void prefer_default(settings_search *s, const struct limit *limit)
{
    lf_nd4j_settings trial = s->best;
    *member(&trial, limit) = limit->java_default;
    const int64_t cost = cost_of(s->sample, &trial, INT64_MAX);
    const int64_t tolerated = s->sample->calls >= 8 ? 3 * LAUNCH_COST / 2 : LAUNCH_COST / 2;
    if (trial.min_block <= trial.max_block && cost - s->cost < tolerated) {
        s->best = trial;
        s->cost = cost;
    }
}

static settings_search search_from(const sample *launches, bool native)
{
    settings_search s = {launches, {.sm_count = 1, .blocks_per_sm = 32, .smem_threshold = 1}, INT64_MAX};
    for (size_t i = 0; i < LF_COUNT(LIMITS); i++)
        *member(&s.best, &LIMITS[i]) = native ? LIMITS[i].native_default : LIMITS[i].java_default;
    int64_t before;
    do {
        before = s.cost;
        search_device(&s);
        if (s.cost == INT64_MAX)
            return s;
        search_grid_limit(&s);
        search_block_limit(&s, &LIMITS[MAX_BLOCK]);
        search_block_limit(&s, &LIMITS[MIN_BLOCK]);
    } while (s.cost > 0 && s.cost < before);
    for (size_t i = 0; i < LF_COUNT(LIMITS); i++)
        prefer_default(&s, &LIMITS[i]);
    return s;
}

bool lf_nd4j_infer(const lf_nd4j_log *log, lf_nd4j_settings *settings)
{
    const sample launches = take_sample(log);
    settings_search found = search_from(&launches, false);
    if (found.cost > 0) {
        const settings_search other = search_from(&launches, true);
        found = other.cost < found.cost ? other : found;
    }
    *settings = found.best;
    return found.cost < INT64_MAX;
}

/* How far a limit can move towards `beyond` with the log fitting no worse. The values that fit a launch are one run. */
static int64_t reach(const sample *launches, lf_nd4j_settings settings, const struct limit *limit, int64_t beyond)
{
    const int64_t cost = cost_of(launches, &settings, INT64_MAX);
    int64_t *value = member(&settings, limit), fitting = *value;
    while (imaxabs(beyond - fitting) > 1) {
        *value = (fitting + beyond) / 2;
        *(cost_of(launches, &settings, cost) <= cost ? &fitting : &beyond) = *value;
    }
    return fitting;
}

static void add_exact(lf_arena *arena, lf_list *inferences, const char *name, int64_t value)
{
    lf_list_add(arena, inferences, &(lf_inference){name, value, value, value}, sizeof(lf_inference));
}

void lf_nd4j_list_inferences(lf_arena *arena, const lf_nd4j_log *log, const lf_nd4j_settings *settings,
                             lf_list *inferences)
{
    const sample launches = take_sample(log);
    lf_nd4j_settings used = *settings;
    add_exact(arena, inferences, "sm_count", used.sm_count);
    if (lf_nd4j_log_prints(log, LF_ND4J_BLOCK_LIMIT))
        add_exact(arena, inferences, "blocks_per_sm", used.blocks_per_sm);
    for (const struct limit *limit = LIMITS; limit < LIMITS + LF_COUNT(LIMITS); limit++) {
        const lf_inference inference = {limit->name, *member(&used, limit),
                                        reach(&launches, used, limit, limit->least - 1),
                                        reach(&launches, used, limit, limit->most + 1)};
        lf_list_add(arena, inferences, &inference, sizeof inference);
    }
}
