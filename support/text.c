#include "support/text.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(lf_text *text, size_t extra)
{
    if (text->failed)
        return false;
    if (extra < text->capacity - text->length)
        return true;
    const size_t capacity = 2 * text->length + extra + 128;
    char *data = extra < SIZE_MAX / 4 ? realloc(text->data, capacity) : NULL;
    if (!data) {
        text->failed = true;
        return false;
    }
    text->data = data;
    text->capacity = capacity;
    return true;
}

void lf_text_append(lf_text *text, const void *data, size_t length)
{
    if (!reserve(text, length))
        return;
    if (length > 0)
        memcpy(text->data + text->length, data, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void lf_text_add(lf_text *text, const char *string)
{
    lf_text_append(text, string, strlen(string));
}

void lf_text_add_count(lf_text *text, int64_t count)
{
    char digits[20];
    size_t first = sizeof digits;
    do
        digits[--first] = (char)('0' + count % 10);
    while ((count /= 10) > 0);
    lf_text_append(text, digits + first, sizeof digits - first);
}

void lf_text_vprintf(lf_text *text, const char *format, va_list values)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    const locale_t before = uselocale(plain);
    char *formatted = NULL;
    const int length = vasprintf(&formatted, format, values);
    uselocale(before);
    if (plain)
        freelocale(plain);
    if (length < 0) {
        text->failed = true;
        return;
    }
    lf_text_append(text, formatted, (size_t)length);
    free(formatted);
}

void lf_text_printf(lf_text *text, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    lf_text_vprintf(text, format, values);
    va_end(values);
}

const char *lf_text_string(const lf_text *text)
{
    return text->data ? text->data : "";
}

void lf_text_clear(lf_text *text)
{
    text->length = 0;
    if (text->data)
        text->data[0] = '\0';
}

void lf_text_free(lf_text *text)
{
    free(text->data);
    *text = (lf_text){0};
}

bool lf_same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

const char *lf_after_prefix(const char *string, const char *prefix)
{
    const size_t length = strlen(prefix);
    return strncmp(string, prefix, length) == 0 ? string + length : NULL;
}

bool lf_ends_with(const char *string, const char *suffix)
{
    const size_t length = strlen(string);
    const size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(string + length - suffix_length, suffix) == 0;
}

static const char SPACES[] = " \t\r\n";

const char *lf_skip_spaces(const char *string)
{
    return string + strspn(string, SPACES);
}

char *lf_trim(char *string)
{
    string += strspn(string, SPACES);
    size_t length = strlen(string);
    while (length > 0 && strchr(SPACES, string[length - 1]))
        string[--length] = '\0';
    return string;
}

size_t lf_utf8_decode(const char *string, uint32_t *code_point)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)string;
    *code_point = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;
    const size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t value = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    *code_point = value;
    const bool surrogate = value >= 0xd800 && value <= 0xdfff;
    return value < least[length] || value > 0x10ffff || surrogate ? 0 : length;
}

size_t lf_edit_distance(const char *a, const char *b)
{
    enum {
        LONGEST = 63
    };
    const size_t rows = strnlen(a, LONGEST);
    const size_t columns = strnlen(b, LONGEST);
    uint8_t cost[LONGEST + 1][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            int64_t best = (int64_t)(i + j);
            if (i > 0 && j > 0)
                best = lf_min(lf_min(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = lf_min(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[rows][columns];
}

void lf_spelling_offer(lf_spelling *spelling, const char *word)
{
    const size_t length = strlen(spelling->typed);
    const size_t distance = lf_edit_distance(spelling->typed, word);
    const bool near = distance <= 1 + length / 4 || (length >= 3 && strstr(word, spelling->typed));
    if (near && (!spelling->best || distance < spelling->distance)) {
        spelling->best = word;
        spelling->distance = distance;
    }
}
