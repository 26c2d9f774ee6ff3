/* The values of fields: from records, and from and to text. */
#include "support/fields.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "support/error.h"
#include "support/number.h"

enum {
    WORTH_A_WRITE = 1 << 16
};

#define AT(type, record, offset) (*(type *)((char *)(record) + (offset)))

lf_value lf_text_value(const char *text)
{
    return (lf_value){text ? LF_FIELD_TEXT : LF_FIELD_NONE, .text = text};
}

lf_value lf_count_value(int64_t count)
{
    return (lf_value){lf_known(count) ? LF_FIELD_COUNT : LF_FIELD_NONE, .integer = count};
}

lf_value lf_bool_value(bool truth)
{
    return (lf_value){LF_FIELD_BOOL, .integer = truth};
}

lf_value lf_real_value(double real)
{
    return (lf_value){real >= 0 ? LF_FIELD_REAL : LF_FIELD_NONE, .real = real};
}

lf_value lf_shape_value(lf_dim3 shape)
{
    return (lf_value){lf_known(lf_shape_volume(shape)) ? LF_FIELD_SHAPE : LF_FIELD_NONE, .shape = shape};
}

lf_value lf_numbers_value(const double *numbers, size_t count)
{
    return (lf_value){numbers && count > 0 ? LF_FIELD_NUMBERS : LF_FIELD_NONE, .numbers = {numbers, count}};
}

lf_value lf_record_value(const void *record)
{
    return (lf_value){record ? LF_FIELD_RECORD : LF_FIELD_NONE, .record = record};
}

lf_value lf_texts_value(lf_list texts)
{
    return (lf_value){LF_FIELD_TEXTS, .list = texts};
}

lf_value lf_records_value(lf_list records)
{
    return (lf_value){LF_FIELD_RECORDS, .list = records};
}

const void *lf_enclosing(const lf_cursor *at, const lf_field *fields)
{
    while (at && at->fields != fields)
        at = at->outer;
    return at ? at->record : NULL;
}

lf_value lf_outermost(const lf_cursor *at)
{
    while (at->outer)
        at = at->outer;
    return lf_record_value(at->record);
}

static lf_list chosen_words(lf_arena *arena, const char *choices, uint64_t bits)
{
    lf_list words = {0};
    for (size_t length; bits && *choices; choices += length + (choices[length] == '|'), bits >>= 1) {
        length = strcspn(choices, "|");
        if (bits & 1 && length > 0)
            lf_list_push(arena, &words, lf_arena_substring(arena, choices, length));
    }
    return words;
}

static lf_value get_choice(const lf_field *field, const lf_cursor *at)
{
    const int index = AT(const int, at->record, field->offset);
    const lf_list words = chosen_words(at->arena, field->choices, index >= 0 && index < 64 ? UINT64_C(1) << index : 0);
    return lf_text_value(words.count > 0 ? words.items[0] : NULL);
}

lf_value lf_field_get(const lf_field *field, const lf_cursor *at)
{
    if (!at->record)
        return lf_text_value(NULL);
    if (field->get)
        return field->get(at);
    const void *member = (const char *)at->record + field->offset;
    switch (field->type) {
    case LF_FIELD_TEXT:
        return lf_text_value(*(const char *const *)member);
    case LF_FIELD_COUNT:
    case LF_FIELD_SIZE:
        return lf_count_value(*(const int64_t *)member);
    case LF_FIELD_SWITCH:
        return lf_known(*(const int64_t *)member) ? lf_bool_value(*(const int64_t *)member > 0) : lf_text_value(NULL);
    case LF_FIELD_INDEX:
        return lf_count_value((int64_t) * (const size_t *)member);
    case LF_FIELD_BOOL:
        return lf_bool_value(*(const bool *)member);
    case LF_FIELD_REAL:
        return lf_real_value(*(const double *)member);
    case LF_FIELD_SIGNED_REAL:
        return (lf_value){isnan(*(const double *)member) ? LF_FIELD_NONE : LF_FIELD_REAL,
                          .real = *(const double *)member};
    case LF_FIELD_SHAPE:
        return lf_shape_value(*(const lf_dim3 *)member);
    case LF_FIELD_CHOICE:
        return get_choice(field, at);
    case LF_FIELD_SET:
        return lf_texts_value(chosen_words(at->arena, field->choices, *(const uint64_t *)member));
    case LF_FIELD_RECORD:
        return lf_record_value(*(const void *const *)member);
    case LF_FIELD_PART:
        return lf_record_value(member);
    default:
        return (lf_value){field->type,
                          .list = {*(void **const *)member, AT(const size_t, at->record, field->count_offset), 0}};
    }
}

static bool is_key(const char *key, const char *text)
{
    for (; *key && (*key == *text || (strchr("-_", *key) && *text && strchr("-_", *text))); key++)
        text++;
    return !*key && !*text;
}

const lf_field *lf_field_find(const lf_field *fields, const char *key, void **record)
{
    FOR_EACH_FIELD(field, fields) {
        if (field->key && is_key(field->key, key))
            return field;
        void *part = record && *record ? (char *)*record + field->offset : NULL;
        const lf_field *found =
            !field->key && field->type == LF_FIELD_PART ? lf_field_find(field->fields, key, &part) : NULL;
        if (found && record)
            *record = part;
        if (found)
            return found;
    }
    return NULL;
}

static void add_fields(lf_arena *arena, const lf_field *fields, lf_list *list)
{
    FOR_EACH_FIELD(field, fields) {
        if (field->key)
            lf_list_push(arena, list, field);
        else
            add_fields(arena, field->fields, list);
    }
}

lf_list lf_list_fields(lf_arena *arena, const lf_field *fields)
{
    lf_list list = {0};
    add_fields(arena, fields, &list);
    return list;
}

static void clear_field(const lf_field *field, void *record)
{
    void *member = (char *)record + field->offset;
    switch (field->type) {
    case LF_FIELD_TEXT:
        *(const char **)member = NULL;
        break;
    case LF_FIELD_COUNT:
    case LF_FIELD_SIZE:
    case LF_FIELD_SWITCH:
        *(int64_t *)member = LF_UNKNOWN;
        break;
    case LF_FIELD_BOOL:
        *(bool *)member = false;
        break;
    case LF_FIELD_REAL:
    case LF_FIELD_SIGNED_REAL:
        *(double *)member = field->type == LF_FIELD_REAL ? LF_UNKNOWN : NAN;
        break;
    case LF_FIELD_SHAPE:
        *(lf_dim3 *)member = (lf_dim3)LF_DIM3_UNKNOWN;
        break;
    case LF_FIELD_CHOICE:
        *(int *)member = LF_UNKNOWN;
        break;
    case LF_FIELD_PART:
        lf_fields_clear(field->fields, member);
        break;
    case LF_FIELD_TEXTS:
    case LF_FIELD_RECORDS:
        AT(size_t, record, field->count_offset) = 0;
        break;
    default:
        break;
    }
}

void lf_fields_clear(const lf_field *fields, void *record)
{
    FOR_EACH_FIELD(field, fields)
        lf_field_parse(NULL, field, NULL, NULL, record, NULL);
}

static const char *expected_text(lf_arena *arena, const lf_field *field, const char *text)
{
    const lf_list words = chosen_words(arena, field->choices ? field->choices : "", UINT64_MAX);
    switch (field->type) {
    case LF_FIELD_REAL:
        return strchr(text, ',') ? "a number without commas, which may mark thousands or decimals"
                                 : "a number of 0 or more";
    case LF_FIELD_CHOICE:
        return lf_list_join(arena, &words, ", ", " or ");
    default:
        return "true or false";
    }
}

static bool parse_choice(const char *choices, const char *text, int *choice)
{
    size_t length;
    for (int index = 0; *choices; choices += length + (choices[length] == '|'), index++) {
        length = strcspn(choices, "|");
        if (length == strlen(text) && length > 0 && memcmp(choices, text, length) == 0) {
            *choice = index;
            return true;
        }
    }
    return false;
}

static bool parse_whole_real(const lf_field *field, const char *text, double *real)
{
    int64_t count;
    const bool parsed = (field->flags & LF_SUFFIXED ? lf_parse_size : lf_parse_count)(text, &count);
    *real = parsed ? (double)count : *real;
    return parsed;
}

static bool parse_member(lf_arena *arena, const lf_field *field, const char *text, void *member)
{
    int64_t truth = 0;
    switch (field->type) {
    case LF_FIELD_TEXT:
        *(const char **)member = lf_arena_string(arena, text);
        return true;
    case LF_FIELD_TEXTS: /* a setting's is an lf_list */
        lf_list_push(arena, member, lf_arena_string(arena, text));
        return true;
    case LF_FIELD_SWITCH:
        return lf_parse_switch(text, member);
    case LF_FIELD_REAL:
        return lf_parse_real(text, member) || parse_whole_real(field, text, member);
    case LF_FIELD_CHOICE:
        return parse_choice(field->choices, text, member);
    case LF_FIELD_BOOL:
        if (!lf_parse_switch(text, &truth))
            return false;
        *(bool *)member = truth > 0;
        return true;
    default:
        return false;
    }
}

static lf_status check_limits(const lf_field *field, const char *name, const void *member, lf_error *error)
{
    const double value = field->type == LF_FIELD_REAL ? *(const double *)member : (double)*(const int64_t *)member;
    if (value >= field->least && value <= field->most)
        return LF_OK;
    lf_error_set(error, LF_ERROR_ARGUMENT, NULL, LF_UNKNOWN, "%s is %.15g, and must be from %.15g to %.15g", name,
                 value, field->least, field->most);
    if (error && value < 0x1p63) {
        error->value = (int64_t)value;
        error->limit = (int64_t)(value < field->least ? field->least : field->most);
    }
    return LF_ERROR_ARGUMENT;
}

lf_status lf_field_parse(lf_arena *arena, const lf_field *field, const char *name, const char *text, void *record,
                         lf_error *error)
{
    void *member = (char *)record + field->offset;
    if (field->flags & LF_UNSTORED)
        return LF_OK;
    if (field->set)
        return field->set(arena, record, text, error);
    if (!text)
        clear_field(field, record);
    else if (field->type == LF_FIELD_COUNT || field->type == LF_FIELD_SIZE)
        LF_TRY(lf_read_count(name, text, field->type == LF_FIELD_SIZE, member, error));
    else if (field->type == LF_FIELD_SHAPE)
        LF_TRY(lf_read_shape(name, text, field->least > 0, member, error));
    else if (!parse_member(arena, field, text, member))
        return lf_fail(error, LF_ERROR_ARGUMENT, "%s is '%.200s', and must be %s", name, text,
                       expected_text(arena, field, text));
    return text && field->most > 0 ? check_limits(field, name, member, error) : LF_OK;
}

void lf_append_value(lf_text *out, lf_value value, unsigned flags)
{
    if (value.type == LF_FIELD_TEXT)
        lf_text_add(out, value.text);
    else if (value.type == LF_FIELD_BOOL)
        lf_text_add(out, value.integer ? "true" : "false");
    else if (value.type == LF_FIELD_COUNT)
        lf_text_add_count(out, value.integer);
    else if (value.type == LF_FIELD_REAL)
        lf_text_printf(out, value.real < 1e6 ? "%.6g" : "%.0f", value.real);
    for (int axis = 0; value.type == LF_FIELD_SHAPE && axis < (value.shape.z != 1   ? 3
                                                               : value.shape.y != 1 ? 2
                                                                                    : 1);
         axis++)
        lf_text_printf(out, axis > 0 ? "x%" PRId64 : "%" PRId64, lf_extent_along(value.shape, axis));
    for (size_t i = 0; value.type == LF_FIELD_TEXTS && i < value.list.count; i++) {
        lf_text_add(out, i == 0 ? "" : flags & LF_SENTENCES ? "; " : " ");
        lf_text_add(out, value.list.items[i] ? value.list.items[i] : "");
    }
}

void lf_flush(lf_output *output, bool all)
{
    lf_text *pending = &output->pending;
    if (!output->write || pending->failed || pending->length < (all ? 1 : WORTH_A_WRITE))
        return;
    output->write(output->context, pending->data, pending->length);
    lf_text_clear(pending);
}
