/* Records as JSON. */
#include "support/fields.h"

typedef struct json_output {
    lf_json *json;
    lf_output *output;
} json_output;

static void write_members(const json_output *to, const lf_field *fields, const lf_cursor *at);

static void write_object(const json_output *to, const char *key, const lf_field *fields, const lf_cursor *at)
{
    lf_json_object(to->json, key);
    write_members(to, fields, at);
    lf_json_end_object(to->json);
}

/* Each record has scratch memory of its own, so a list of any length takes no more than one. */
static void write_records(const json_output *to, const lf_field *field, const lf_list *records, const lf_cursor *outer)
{
    const bool by_name = field->flags & LF_BY_NAME;
    (by_name ? lf_json_object : lf_json_array)(to->json, field->key);
    for (size_t i = 0; i < records->count && !to->output->pending.failed; i++) {
        const lf_cursor at = {records->items[i], field->fields, outer, i, lf_arena_new()};
        if (at.arena)
            write_object(to, by_name ? lf_field_get(field->fields, &at).text : NULL, field->fields + by_name, &at);
        to->output->pending.failed |= !at.arena || lf_arena_failed(at.arena);
        lf_arena_free(at.arena);
        lf_flush(to->output, false);
    }
    (by_name ? lf_json_end_object : lf_json_end_array)(to->json);
}

static void write_numbers(lf_json *json, const char *key, const double *numbers, size_t count)
{
    lf_json_array(json, key);
    for (size_t i = 0; i < count; i++)
        lf_json_signed_real(json, NULL, numbers[i]);
    lf_json_end_array(json);
}

static void write_member(const json_output *to, const lf_field *field, const lf_cursor *at)
{
    const lf_value value = lf_field_get(field, at);
    const lf_cursor inner = {value.type == LF_FIELD_RECORD ? value.record : NULL, field->fields, at, at->index,
                             at->arena};
    const char *key = field->key;
    if (field->flags & LF_OPTIONAL && (value.type == LF_FIELD_NONE || (field->type == LF_FIELD_BOOL && !value.integer)))
        return;
    if (!key)
        write_members(to, field->fields, &inner);
    else if (value.type == LF_FIELD_RECORD)
        write_object(to, key, field->fields, &inner);
    else if (value.type == LF_FIELD_RECORDS)
        write_records(to, field, &value.list, at);
    else if (value.type == LF_FIELD_TEXTS)
        lf_json_strings(to->json, key, LF_ITEMS(char, value.list), value.list.count);
    else if (value.type == LF_FIELD_NUMBERS)
        write_numbers(to->json, key, value.numbers.items, value.numbers.count);
    else if (value.type == LF_FIELD_TEXT)
        lf_json_string(to->json, key, value.text);
    else if (value.type == LF_FIELD_COUNT)
        lf_json_integer(to->json, key, value.integer);
    else if (value.type == LF_FIELD_BOOL)
        lf_json_bool(to->json, key, value.integer != 0);
    else if (value.type == LF_FIELD_REAL)
        lf_json_signed_real(to->json, key, value.real);
    else if (value.type == LF_FIELD_SHAPE)
        lf_json_shape(to->json, key, value.shape);
    else
        lf_json_null(to->json, key);
}

static void write_members(const json_output *to, const lf_field *fields, const lf_cursor *at)
{
    FOR_EACH_FIELD(field, fields)
        if (!(field->flags & LF_HIDDEN))
            write_member(to, field, at);
}

void lf_write_fields(lf_json *json, lf_output *output, const lf_field *fields, const void *record)
{
    const lf_cursor at = {record, fields, NULL, 0, lf_arena_new()};
    if (at.arena)
        write_members(&(json_output){json, output}, fields, &at);
    output->pending.failed |= !at.arena || lf_arena_failed(at.arena);
    lf_arena_free(at.arena);
}
