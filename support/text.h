/* A growing buffer, and small questions about strings. */
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include <stdarg.h>

#include "support/basics.h"

/* Starts zeroed. It may hold any bytes, and always ends in a NUL. When memory runs out it stops growing. */
typedef struct lf_text {
    char *data;
    size_t length, capacity;
    bool failed;
} lf_text;

void lf_text_append(lf_text *text, const void *data, size_t length);
void lf_text_add(lf_text *text, const char *string);
/* A count of 0 or more, several times as fast as printf. */
void lf_text_add_count(lf_text *text, int64_t count);
/* Numbers are written as in the C locale, whatever the program has set. */
LF_PRINTF(2) void lf_text_printf(lf_text *text, const char *format, ...);
__attribute__((format(printf, 2, 0))) void lf_text_vprintf(lf_text *text, const char *format, va_list values);
const char *lf_text_string(const lf_text *text);
void lf_text_clear(lf_text *text);
void lf_text_free(lf_text *text);

/* These four go by ASCII, whatever the locale. */
static inline bool lf_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char lf_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool lf_is_alnum(char c)
{
    return lf_is_digit(c) || (lf_lower(c) >= 'a' && lf_lower(c) <= 'z');
}

static inline bool lf_is_word(char c)
{
    return lf_is_alnum(c) || c == '_';
}

/* Either may be NULL, which equals only NULL. */
bool lf_same_text(const char *a, const char *b);
/* What follows `prefix` in `string`, or NULL if it does not start so. */
const char *lf_after_prefix(const char *string, const char *prefix);
bool lf_ends_with(const char *string, const char *suffix);
const char *lf_skip_spaces(const char *string);
/* Cuts white space from the end, and returns the first character that is none. */
char *lf_trim(char *string);

/* The length of the valid UTF-8 character at `string`, or 0 if there is none. */
size_t lf_utf8_decode(const char *string, uint32_t *code_point);

/* Control characters, and those that reorder the text around them. */
static inline bool lf_is_unsafe_character(uint32_t c)
{
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

/* Insertions, deletions, changes and swaps that turn one into the other, over their first 63 characters. */
size_t lf_edit_distance(const char *a, const char *b);

/* Finds the likeliest spelling: set `typed`, offer every valid word, then read `best`, which is NULL if none is near.
 */
typedef struct lf_spelling {
    const char *typed;
    const char *best;
    size_t distance;
} lf_spelling;

void lf_spelling_offer(lf_spelling *spelling, const char *word);

#endif
