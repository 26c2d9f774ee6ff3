/* The host's events in a PyTorch trace, which tell who launched a kernel. */
#include <string.h>

#include "readers/profiles/traces/kineto.h"
#include "support/error.h"

enum {
    MAX_DISTINCT_BYTES = 16 << 20,
    ENTRY_OVERHEAD = 192
};

lf_kineto_operators lf_kineto_operators_start(lf_arena *arena)
{
    return (lf_kineto_operators){
        .arena = arena,
        .by_id = {.record_size = sizeof(const lf_profile_operation *)},
        .ranges = lf_ranges_start(arena),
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

/* "model.py(42): route", as opposed to a built-in, a module's name, or a function that only passes a call on. */
static bool is_users_function(const char *name)
{
    static const char *const PLUMBING[] = {"torch/",        "triton/",   "contextlib.py(", "functools.py(",
                                           "threading.py(", "runpy.py(", "<frozen "};
    if (!strstr(name, "): "))
        return false;
    const char *packaged = strstr(name, "-packages/");
    const char *path = packaged ? strchr(packaged, '/') + 1 : name;
    for (size_t i = 0; i < LF_COUNT(PLUMBING); i++)
        if (lf_after_prefix(path, PLUMBING[i]))
            return false;
    return true;
}

void lf_kineto_operators_add(lf_kineto_operators *operators, const lf_kineto_event *event)
{
    const lf_kineto_place *place = &event->place;
    const char *name = lf_text_string(&event->name);
    const bool function = event->kind == LF_KINETO_FUNCTION;
    lf_caller_part part = LF_CALLER_OPERATOR;
    const void *label;
    if (function ? !is_users_function(name) : lf_after_prefix(name, "ProfilerStep#") != NULL)
        return;
    if (event->kind == LF_KINETO_OPERATOR) {
        label = intern(operators, event);
        /* Kineto writes 0 for a kernel that no operator launched. */
        if (place->external_id > 0)
            lf_spill_put(&operators->by_id, place->external_id, &label);
    } else {
        part = function ? LF_CALLER_SOURCE : LF_CALLER_ANNOTATION;
        label = lf_ranges_name(&operators->ranges, name, event->name.length);
    }
    lf_ranges_add(&operators->ranges, part, place->thread, place->start_ns, place->duration_ns, label);
}

const lf_profile_operation *lf_kineto_operator_by_id(lf_kineto_operators *operators, int64_t external_id)
{
    const lf_profile_operation *operation;
    lf_spill_get(&operators->by_id, external_id, &operation);
    return operation;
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
    return lf_ranges_finish(&operators->ranges, status, profile, error);
}
