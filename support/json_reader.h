/*
 * JSON of any size, pulled from a source a value at a time. The caller says what it wants, and the rest is stepped over
 * with a check of its brackets and quotes only. No C library in Debian 12 that is still maintained can do this:
 * Jansson, json-c and cJSON build a whole value in memory, and jsmn needs the whole text. Profilers also write NaN and
 * raw control characters, which a validating parser refuses.
 *
 * Each value must be consumed by exactly one call. One of another type than was asked for is skipped. After a syntax
 * error or the end of the input every loop ends, so a reader asks once, with lf_json_finish.
 */
#ifndef SUPPORT_JSON_READER_H
#define SUPPORT_JSON_READER_H

#include "support/arena.h"
#include "support/source.h"

enum {
    LF_JSON_MAX_TOKEN = 16 << 20,
    LF_JSON_MAX_DEPTH = 256, /* within one skipped value */
    LF_JSON_END = -1
};

typedef struct lf_json_reader {
    lf_source *source; /* NULL if the window holds all */
    lf_text window;
    const char *at, *end;
    int64_t line;
    bool first;          /* nothing has been read of the innermost object or array */
    bool stopped;        /* by a problem, or else because the input ended early */
    const char *problem; /* static text */
} lf_json_reader;

/* A member's name. A table of them ends with {0}. */
typedef struct lf_json_key {
    const char *text;
    size_t length;
} lf_json_key;

/* clang-format off */
#define LF_JSON_KEY(literal) {literal, sizeof(literal) - 1}
/* clang-format on */

lf_json_reader lf_json_start(lf_source *source);
/* For a string that is already in memory. */
lf_json_reader lf_json_start_text(const char *text);
/* Frees the reader, and returns `status` unless that is LF_OK and the JSON is bad. An early end only sets `cut_off`. */
lf_status lf_json_finish(lf_json_reader *json, lf_status status, bool *cut_off, lf_error *error);

/* The first character of the next value, or NUL. */
char lf_json_peek(lf_json_reader *json);
bool lf_json_enter_object(lf_json_reader *json);
bool lf_json_enter_array(lf_json_reader *json);
/* Goes to the value of the next member named in `keys`, and returns its index; or leaves the object: LF_JSON_END. */
int lf_json_member(lf_json_reader *json, const lf_json_key *keys);
/* Goes to the next element, or leaves the array and returns false. */
bool lf_json_element(lf_json_reader *json);
/* Skips the remaining members of the current object. */
void lf_json_leave_object(lf_json_reader *json);

void lf_json_skip(lf_json_reader *json);
/* Replaces `text`, which is left empty if the value is no string. */
void lf_json_read_string(lf_json_reader *json, lf_text *text);
/* A copy of the string, or NULL if it is empty or none. */
const char *lf_json_read_copy(lf_json_reader *json, lf_arena *arena);
/* A number, in quotes or not, times 10^decimals and rounded; LF_UNKNOWN if it is none, negative or too large. */
int64_t lf_json_read_scaled(lf_json_reader *json, int decimals);
/* Replaces `text` with the value as it is written, less the white space. */
void lf_json_read_compact(lf_json_reader *json, lf_text *text);

static inline int64_t lf_json_read_count(lf_json_reader *json)
{
    return lf_json_read_scaled(json, 0);
}

#endif
