/* Finding the operator behind a kernel: by its id, or else by when and where the kernel was launched. */
#include "readers/profiles/traces/kineto.h"
#include "support/error.h"

enum {
    MAX_DISTINCT_BYTES = 16 << 20,
    ENTRY_OVERHEAD = 192,
    MAX_THREADS = 4096,
    MAX_NESTING = 256,
    POSITION_BITS = 40
};

/* A thread's operators have the keys from `first` on, in order of their start. */
typedef struct timeline {
    int64_t first, count;
    int64_t latest_start_ns;
    bool disordered;
} timeline;

typedef struct operator_span {
    const lf_profile_operation *operation;
    int64_t start_ns, end_ns;
    int64_t parent; /* the key of the span around it, or LF_UNKNOWN */
} operator_span;

lf_kineto_operators lf_kineto_operators_start(lf_arena *arena)
{
    return (lf_kineto_operators){
        .arena = arena,
        .by_id = {.record_size = sizeof(const lf_profile_operation *)},
        .by_time = {.record_size = sizeof(operator_span)},
    };
}

static const char *copy_if_any(lf_arena *arena, const lf_text *text)
{
    return text->length > 0 ? lf_arena_string(arena, text->data) : NULL;
}

static const lf_profile_operation *intern(lf_kineto_operators *operators, const lf_kineto_event *event)
{
    const lf_text *const parts[] = {&event->name, &event->dims, &event->types, &event->strides};
    lf_text *key = &operators->key;
    lf_text_clear(key);
    for (size_t i = 0; i < LF_COUNT(parts); i++)
        lf_text_append(key, lf_text_string(parts[i]), parts[i]->length + 1);
    const lf_profile_operation *known = lf_map_get(&operators->distinct, key->data, key->length);
    if (known || key->failed)
        return known;
    if (operators->distinct_bytes > MAX_DISTINCT_BYTES) {
        operators->too_many = true;
        return NULL;
    }
    operators->distinct_bytes += 2 * key->length + ENTRY_OVERHEAD;
    lf_arena *arena = operators->arena;
    const lf_profile_operation fresh = {
        .name = lf_arena_string(arena, lf_text_string(&event->name)),
        .input_dims = copy_if_any(arena, &event->dims),
        .input_types = copy_if_any(arena, &event->types),
        .input_strides = copy_if_any(arena, &event->strides),
        .calls = 1,
    };
    known = lf_arena_copy(arena, &fresh, sizeof fresh);
    lf_map_put(arena, &operators->distinct, key->data, key->length, known);
    return known;
}

/* Of the span at `key` and those around it, the key of the innermost that lasts past `time_ns`. */
static int64_t find_running(lf_kineto_operators *operators, int64_t key, int64_t time_ns, operator_span *found)
{
    for (int depth = 0; lf_known(key) && depth < MAX_NESTING; depth++, key = found->parent) {
        lf_spill_get(&operators->by_time, key, found);
        if (found->end_ns > time_ns)
            return key;
    }
    return LF_UNKNOWN;
}

static timeline *timeline_of(lf_kineto_operators *operators, int64_t thread)
{
    timeline *line = lf_map_get(&operators->threads, &thread, sizeof thread);
    if (line || operators->threads.count == MAX_THREADS)
        return line;
    const timeline fresh = {.first = (int64_t)operators->threads.count << POSITION_BITS};
    line = lf_arena_copy(operators->arena, &fresh, sizeof fresh);
    lf_map_put(operators->arena, &operators->threads, &thread, sizeof thread, line);
    return line;
}

static void add_span(lf_kineto_operators *operators, const lf_kineto_place *place,
                     const lf_profile_operation *operation)
{
    timeline *line = timeline_of(operators, place->thread);
    if (!line || (line->disordered |= place->start_ns < line->latest_start_ns))
        return;
    const int64_t key = line->first + line->count;
    operator_span added;
    const int64_t parent = find_running(operators, line->count > 0 ? key - 1 : LF_UNKNOWN, place->start_ns, &added);
    added = (operator_span){operation, place->start_ns, lf_saturating_add(place->start_ns, place->duration_ns), parent};
    lf_spill_put(&operators->by_time, key, &added);
    line->latest_start_ns = place->start_ns;
    line->count++;
}

void lf_kineto_operators_add(lf_kineto_operators *operators, const lf_kineto_event *event)
{
    if (event->dims.length == 0)
        return;
    const lf_profile_operation *operation = intern(operators, event);
    /* Kineto writes 0 for a kernel that no operator launched. */
    if (event->place.external_id > 0)
        lf_spill_put(&operators->by_id, event->place.external_id, &operation);
    if (lf_known(event->place.start_ns) && lf_known(event->place.duration_ns))
        add_span(operators, &event->place, operation);
}

const lf_profile_operation *lf_kineto_operator_by_id(lf_kineto_operators *operators, int64_t external_id)
{
    const lf_profile_operation *operation;
    lf_spill_get(&operators->by_id, external_id, &operation);
    return operation;
}

const lf_profile_operation *lf_kineto_operator_at(lf_kineto_operators *operators, int64_t thread, int64_t time_ns)
{
    const timeline *line = lf_map_get(&operators->threads, &thread, sizeof thread);
    if (!line || line->disordered)
        return NULL;
    operator_span found;
    int64_t last_started = LF_UNKNOWN;
    for (int64_t low = line->first, high = line->first + line->count; low < high;) {
        const int64_t middle = low + (high - low) / 2;
        lf_spill_get(&operators->by_time, middle, &found);
        if (found.start_ns <= time_ns) {
            last_started = middle;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return lf_known(find_running(operators, last_started, time_ns, &found)) ? found.operation : NULL;
}

lf_status lf_kineto_operators_finish(lf_kineto_operators *operators, lf_status status, lf_profile *profile,
                                     lf_error *error)
{
    if (operators->too_many)
        lf_profile_note(profile, "the operators have too many distinct inputs; only the first %zu are replayed",
                        operators->distinct.count);
    if (status == LF_OK && operators->key.failed)
        status = lf_fail_memory(error);
    lf_text_free(&operators->key);
    status = lf_spill_finish(&operators->by_id, status, profile->path, error);
    return lf_spill_finish(&operators->by_time, status, profile->path, error);
}
