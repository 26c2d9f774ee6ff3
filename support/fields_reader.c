#include "support/fields_reader.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "support/format.h"
#include "support/number.h"

enum {
    MOST_JSON_KEYS = 64
};

/* The fields of one object, with those of its parts that have no key. */
typedef struct object_keys {
    lf_json_key keys[MOST_JSON_KEYS + 1];
    const lf_field *fields[MOST_JSON_KEYS];
    void *records[MOST_JSON_KEYS];
    size_t count;
} object_keys;

const char *lf_read_scalar(lf_field_reader *reader)
{
    lf_json_read_compact(&reader->json, &reader->scalar);
    return lf_text_string(&reader->scalar);
}

lf_status lf_expect_json(const lf_field_reader *reader, const char *key, bool holds, const char *what)
{
    return holds ? LF_OK : lf_refuse_json(reader, "\"%s\" must be %s", key, what);
}

static bool is_within(const lf_field *field, double value)
{
    return field->most == 0 || value <= field->most;
}

static bool read_count(lf_field_reader *reader, const lf_field *field, int64_t *count)
{
    return lf_parse_count(lf_read_scalar(reader), count) && is_within(field, (double)*count);
}

static bool read_text(lf_field_reader *reader, const lf_field *field, const char **text)
{
    if (lf_json_peek(&reader->json) != '"')
        return false;
    lf_json_read_string(&reader->json, &reader->scalar);
    *text = lf_arena_string(reader->arena, lf_text_string(&reader->scalar));
    return is_within(field, (double)reader->scalar.length);
}

static bool read_bool(lf_field_reader *reader, bool *truth)
{
    const char *text = lf_read_scalar(reader);
    *truth = strcmp(text, "true") == 0;
    return *truth || strcmp(text, "false") == 0;
}

static bool read_shape(lf_field_reader *reader, const lf_field *field, lf_dim3 *shape)
{
    int64_t *const extents[] = {&shape->x, &shape->y, &shape->z};
    if (!lf_json_enter_array(&reader->json))
        return false;
    for (size_t i = 0; i < LF_COUNT(extents); i++)
        if (!lf_json_element(&reader->json) || !read_count(reader, field, extents[i]))
            return false;
    return !lf_json_element(&reader->json);
}

static lf_status refuse_value(const lf_field_reader *reader, const lf_field *field, const char *what)
{
    if (field->most == 0)
        return lf_expect_json(reader, field->key, false, what);
    if (field->type == LF_FIELD_TEXT)
        return lf_refuse_json(reader, "\"%s\" must be text of at most %s", field->key,
                              lf_format_size(reader->arena, (int64_t)field->most));
    const int power = ilogb(field->most);
    const char *most = power > 16 && field->most == ldexp(1, power)
                           ? lf_arena_printf(reader->arena, "2^%d", power)
                           : lf_arena_printf(reader->arena, "%.0f", field->most);
    return lf_refuse_json(reader, "\"%s\" must be %s%s from 0 to %s", field->key, what,
                          field->type == LF_FIELD_SHAPE ? ", each" : "", most);
}

static lf_status read_list(lf_field_reader *reader, const lf_field *field, void *owner)
{
    lf_list *list = (lf_list *)((char *)owner + field->offset);
    LF_TRY(lf_expect_json(reader, field->key, lf_json_enter_array(&reader->json), "an array"));
    while (lf_json_element(&reader->json)) {
        const char *text = NULL;
        if (field->type == LF_FIELD_TEXTS) {
            LF_TRY(lf_expect_json(reader, field->key, read_text(reader, field, &text), "an array of texts"));
            lf_error why;
            if (!field->set)
                lf_list_push(reader->arena, list, text);
            else if (field->set(reader->arena, owner, text, &why) != LF_OK)
                return lf_refuse_json(reader, "in \"%s\", %s", field->key, why.message);
            continue;
        }
        void *record = lf_list_add(reader->arena, list, field->blank, field->blank_size);
        if (!record)
            return lf_fail_memory(reader->error);
        LF_TRY(lf_expect_json(reader, field->key, lf_json_enter_object(&reader->json), "an array of objects"));
        LF_TRY(lf_read_fields(reader, field->fields, record));
    }
    return LF_OK;
}

static lf_status read_choice(lf_field_reader *reader, const lf_field *field, void *record)
{
    const char *text;
    const bool known = read_text(reader, field, &text) &&
                       lf_field_parse(reader->arena, field, field->key, text, record, NULL) == LF_OK;
    return lf_expect_json(reader, field->key, known, lf_arena_printf(reader->arena, "one of %s", field->choices));
}

static lf_status read_value(lf_field_reader *reader, const lf_field *field, void *record)
{
    void *member = (char *)record + field->offset;
    if (field->read)
        return field->read(reader, record);
    if (field->blank || field->type == LF_FIELD_TEXTS)
        return read_list(reader, field, record);
    switch (field->type) {
    case LF_FIELD_CHOICE:
        return read_choice(reader, field, record);
    case LF_FIELD_TEXT:
        return read_text(reader, field, member) ? LF_OK : refuse_value(reader, field, "text");
    case LF_FIELD_COUNT:
        return read_count(reader, field, member) ? LF_OK : refuse_value(reader, field, "a whole number");
    case LF_FIELD_SHAPE:
        return read_shape(reader, field, member) ? LF_OK : refuse_value(reader, field, "[x, y, z]");
    case LF_FIELD_BOOL:
        return lf_expect_json(reader, field->key, read_bool(reader, member), "true or false");
    case LF_FIELD_REAL:
        return lf_expect_json(reader, field->key, lf_parse_real(lf_read_scalar(reader), member),
                              "a number, not negative");
    case LF_FIELD_PART:
        LF_TRY(lf_expect_json(reader, field->key, lf_json_enter_object(&reader->json), "an object"));
        return lf_read_fields(reader, field->fields, member);
    default:
        lf_json_skip(&reader->json);
        return LF_OK;
    }
}

static void add_keys(object_keys *object, const lf_field *fields, void *record)
{
    FOR_EACH_FIELD(field, fields) {
        if (field->key) {
            assert(object->count < MOST_JSON_KEYS);
            object->keys[object->count] = (lf_json_key){field->key, strlen(field->key)};
            object->fields[object->count] = field;
            object->records[object->count++] = record;
        } else if (field->type == LF_FIELD_PART) {
            add_keys(object, field->fields, (char *)record + field->offset);
        }
    }
}

lf_status lf_read_fields(lf_field_reader *reader, const lf_field *fields, void *record)
{
    const int64_t first_line = reader->json.line;
    object_keys object = {0};
    bool given[MOST_JSON_KEYS] = {0};
    add_keys(&object, fields, record);
    for (int i; (i = lf_json_member(&reader->json, object.keys)) != LF_JSON_END;) {
        const lf_field *field = object.fields[i];
        if (given[i])
            return lf_refuse_json(reader, "\"%s\" is given twice", field->key);
        given[i] = lf_json_peek(&reader->json) != 'n';
        LF_TRY(given[i]
                   ? read_value(reader, field, object.records[i])
                   : lf_expect_json(reader, field->key, strcmp(lf_read_scalar(reader), "null") == 0, "a JSON value"));
    }
    for (size_t i = 0; i < object.count; i++)
        if (object.fields[i]->flags & LF_REQUIRED && !given[i])
            return lf_fail_at(reader->error, lf_source_name(reader->json.source), first_line, "\"%s\" is missing",
                              object.keys[i].text);
    return LF_OK;
}
