#include "support/json_writer.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static bool is_plain(char c)
{
    return c >= ' ' && c < 0x7f && c != '"' && c != '\\';
}

/* Beyond what JSON requires, this escapes the characters that a terminal would obey. Returns the bytes used. */
static size_t write_character(lf_text *out, const char *at)
{
    static const char MEANINGS[] = "\"\\\b\f\n\r\t", LETTERS[] = "\"\\bfnrt";
    const char *meaning = strchr(MEANINGS, *at);
    uint32_t c;
    const size_t bytes = lf_utf8_decode(at, &c);
    if (bytes == 0)
        lf_text_add(out, "\xef\xbf\xbd");
    else if (meaning)
        lf_text_append(out, (char[]){'\\', LETTERS[meaning - MEANINGS]}, 2);
    else if (lf_is_unsafe_character(c))
        lf_text_printf(out, c < ' ' ? "\\u%04" PRIX32 : "\\u%04" PRIx32, c);
    else
        lf_text_append(out, at, bytes);
    return bytes > 0 ? bytes : 1;
}

static void write_string(lf_text *out, const char *string)
{
    lf_text_append(out, "\"", 1);
    while (*string) {
        size_t plain = 0;
        while (is_plain(string[plain]))
            plain++;
        lf_text_append(out, string, plain);
        string += plain;
        if (*string)
            string += write_character(out, string);
    }
    lf_text_append(out, "\"", 1);
}

static void new_line(lf_json *json)
{
    lf_text_append(json->out, "\n", 1);
    for (int i = 0; i < json->depth; i++)
        lf_text_append(json->out, "  ", 2);
}

/* Writes all that comes before a value, and returns where the value goes. */
static lf_text *start(lf_json *json, const char *key)
{
    if (!json->empty)
        lf_text_append(json->out, ",", 1);
    json->empty = false;
    if (json->depth > 0)
        new_line(json);
    if (key) {
        write_string(json->out, key);
        lf_text_append(json->out, ": ", 2);
    }
    return json->out;
}

static void open_bracket(lf_json *json, const char *key, const char *bracket)
{
    lf_text_add(start(json, key), bracket);
    json->depth++;
    json->empty = true;
}

static void close_bracket(lf_json *json, const char *bracket)
{
    json->depth--;
    if (!json->empty)
        new_line(json);
    json->empty = false;
    lf_text_add(json->out, bracket);
}

lf_json lf_json_begin_foreign(lf_text *out)
{
    lf_json json = {.out = out, .empty = true};
    lf_json_object(&json, NULL);
    return json;
}

lf_json lf_json_begin(lf_text *out)
{
    lf_json json = lf_json_begin_foreign(out);
    lf_json_integer(&json, "schema", 1);
    return json;
}

void lf_json_end(lf_json *json)
{
    lf_json_end_object(json);
    lf_text_add(json->out, "\n");
}

void lf_json_object(lf_json *json, const char *key)
{
    open_bracket(json, key, "{");
}

void lf_json_end_object(lf_json *json)
{
    /* An empty object has a blank line in the files that users have stored, and compare with. */
    if (json->empty)
        lf_text_add(json->out, "\n");
    json->empty = false;
    close_bracket(json, "}");
}

void lf_json_array(lf_json *json, const char *key)
{
    open_bracket(json, key, "[");
}

void lf_json_end_array(lf_json *json)
{
    close_bracket(json, "]");
}

void lf_json_null(lf_json *json, const char *key)
{
    lf_text_add(start(json, key), "null");
}

void lf_json_bool(lf_json *json, const char *key, bool value)
{
    lf_text_add(start(json, key), value ? "true" : "false");
}

void lf_json_string(lf_json *json, const char *key, const char *value)
{
    if (value)
        write_string(start(json, key), value);
    else
        lf_json_null(json, key);
}

void lf_json_integer(lf_json *json, const char *key, int64_t value)
{
    if (lf_known(value))
        lf_text_add_count(start(json, key), value);
    else
        lf_json_null(json, key);
}

void lf_json_signed_real(lf_json *json, const char *key, double value)
{
    if (isfinite(value))
        lf_text_printf(start(json, key), "%.15g", value);
    else
        lf_json_null(json, key);
}

void lf_json_real(lf_json *json, const char *key, double value)
{
    lf_json_signed_real(json, key, value >= 0 ? value : NAN);
}

void lf_json_shape(lf_json *json, const char *key, lf_dim3 shape)
{
    if (!lf_known(lf_volume(shape))) {
        lf_json_null(json, key);
        return;
    }
    lf_json_array(json, key);
    lf_json_integer(json, NULL, shape.x);
    lf_json_integer(json, NULL, shape.y);
    lf_json_integer(json, NULL, shape.z);
    lf_json_end_array(json);
}

void lf_json_strings(lf_json *json, const char *key, const char *const *values, size_t count)
{
    lf_json_array(json, key);
    for (size_t i = 0; i < count; i++)
        lf_json_string(json, NULL, values[i]);
    lf_json_end_array(json);
}
