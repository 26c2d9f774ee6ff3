#include "readers/profiles/tables/quantity.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "support/number.h"
#include "support/text.h"

enum {
    MAX_GROUPS = 8,
    MAX_EXPONENT = 40,
    EVIDENCE_BYTES = 128 << 10
};

/* Runs of digits, each with the mark before it. Spaces and apostrophes, which can only group, are all ' '. */
typedef struct numeral {
    struct {
        char mark;
        const char *digits;
        size_t length;
    } runs[MAX_GROUPS];
    size_t count;
    int exponent;
    bool scientific;
    const char *rest;
} numeral;

static const char *skip_mark(const char *text, char *mark)
{
    static const char *const grouping[] = {" ", "'", "\u2019", "\u2009", "\u202f"};
    *mark = *text;
    if (*text == '.' || *text == ',')
        return text + 1;
    *mark = ' ';
    for (size_t i = 0; *text && i < LF_COUNT(grouping); i++)
        if (lf_after_prefix(text, grouping[i]))
            return text + strlen(grouping[i]);
    return text;
}

static bool split_numeral(const char *text, numeral *n)
{
    *n = (numeral){0};
    for (char mark = '\0'; lf_is_digit(*text); text = skip_mark(text, &mark)) {
        if (n->count == MAX_GROUPS)
            return false;
        n->runs[n->count].mark = mark;
        n->runs[n->count].digits = text;
        text += n->runs[n->count++].length = strspn(text, "0123456789");
        n->rest = text;
    }
    if (n->count == 0)
        return false;
    if (lf_lower(*n->rest) != 'e')
        return true;
    int64_t exponent;
    const char sign = n->rest[1];
    n->rest = lf_scan_digits(n->rest + 1 + (sign == '+' || sign == '-'), &exponent);
    if (!n->rest || exponent > MAX_EXPONENT)
        return false;
    n->scientific = true;
    n->exponent = (int)(sign == '-' ? -exponent : exponent);
    return true;
}

/* Groups are of three; with commas also of four (Chinese), or of two before the last (Indian). */
static bool well_grouped(const numeral *n, size_t count)
{
    if (count == 1)
        return true;
    const char mark = n->runs[1].mark;
    const size_t width = n->runs[count - 1].length;
    if ((width != 3 && (width != 4 || mark != ',')) || n->runs[0].length > width || n->runs[0].digits[0] == '0')
        return false;
    for (size_t i = 1; i < count; i++)
        if (n->runs[i].mark != mark || (n->runs[i].length != width && (n->runs[i].length != 2 || mark != ',')))
            return false;
    return true;
}

static bool may_be_whole(const numeral *n)
{
    return (n->count == 1 || !n->scientific) && well_grouped(n, n->count);
}

static bool may_have_decimals(const numeral *n)
{
    const char mark = n->runs[n->count - 1].mark;
    return n->count > 1 && mark != ' ' && (n->count == 2 || n->runs[1].mark != mark) && well_grouped(n, n->count - 1);
}

lf_numeral lf_scan_quantity(const char *text, char decimal_mark, lf_quantity *quantity)
{
    numeral n;
    if (!split_numeral(text, &n))
        return LF_NUMERAL_NONE;
    const bool whole = may_be_whole(&n);
    bool decimals = may_have_decimals(&n);
    if (!whole && !decimals)
        return LF_NUMERAL_NONE;
    if (whole && decimals && !decimal_mark)
        return LF_NUMERAL_AMBIGUOUS;
    if (whole && decimals)
        decimals = n.runs[1].mark == decimal_mark;

    long double digits = 0;
    for (size_t i = 0; i < n.count; i++) {
        if (n.runs[i].length > MAX_EXPONENT)
            return LF_NUMERAL_NONE;
        for (size_t j = 0; j < n.runs[i].length; j++)
            digits = digits * 10 + (n.runs[i].digits[j] - '0');
    }
    const int exponent = n.exponent - (decimals ? (int)n.runs[n.count - 1].length : 0);
    const long double power = exponent ? powl(10, exponent < 0 ? -exponent : exponent) : 1;
    quantity->value = exponent < 0 ? digits / power : digits * power;
    quantity->step = exponent < 0 ? 1 / power : power;
    quantity->rest = lf_skip_spaces(n.rest);
    return LF_NUMERAL_READ;
}

typedef struct votes {
    size_t point, comma;
    size_t versions; /* "8.6" keeps its point in every locale */
} votes;

static void vote(const char *start, size_t length, votes *v)
{
    char cell[48] = "";
    numeral n;
    if (length >= sizeof cell)
        return;
    memcpy(cell, start, length);
    if (!split_numeral(cell + strspn(cell, " \""), &n) || n.count == 1 || strpbrk(n.rest, "0123456789.,)>") ||
        may_be_whole(&n) == may_have_decimals(&n))
        return;
    const char last = n.runs[n.count - 1].mark;
    if (last == ' ' || (last == '.' && n.count == 4 && may_be_whole(&n))) /* a host's address */
        return;
    if (may_be_whole(&n) == (last == '.'))
        v->comma++;
    else if (n.count == 2 && n.runs[1].length == 1)
        v->versions++;
    else
        v->point++;
}

char lf_decimal_mark_in(const char *cell)
{
    votes v = {0};
    vote(cell, strlen(cell), &v);
    return (char)(v.comma ? ',' : v.point + v.versions ? '.' : '\0');
}

char lf_find_decimal_mark(const char *text, char delimiter)
{
    votes v = {0};
    bool quoted = false;
    const char *cell = text;
    for (const char *at = text; at < text + EVIDENCE_BYTES; at++) {
        const bool line_ends = *at == '\n' || *at == '\r' || !*at;
        quoted = !line_ends && quoted != (*at == '"');
        if (line_ends || (*at == delimiter && !quoted)) {
            vote(cell, (size_t)(at - cell), &v);
            cell = at + 1;
        }
        if (!*at)
            break;
    }
    /* The tools print a point unless the file shows otherwise, but semicolons and tabs come from spreadsheets. */
    const bool spreadsheet = delimiter == ';' || delimiter == '\t';
    if (spreadsheet && v.comma > 0 && v.point > 0)
        return '\0';
    if (v.comma > v.point)
        return ',';
    return v.point + v.versions > 0 || !spreadsheet ? '.' : '\0';
}

/* Whether `unit` is one of the words, alone or before "/block". */
static bool is_one_of(const char *unit, const char *words)
{
    const size_t length = lf_ends_with(unit, "/block") ? strlen(unit) - strlen("/block") : strlen(unit);
    for (size_t size; *words; words = lf_skip_spaces(words + size)) {
        size = strcspn(words, " ");
        if (size == length && strncasecmp(unit, words, size) == 0)
            return true;
    }
    return false;
}

long double lf_unit_scale(const char *unit, lf_dimension dimension, int kilo)
{
    const struct {
        lf_dimension dimension;
        const char *spellings;
        long double scale;
    } units[] = {
        {LF_NANOSECONDS, "ns nsec nsecond nanoseconds", 1},
        {LF_NANOSECONDS, "us \u00b5s \u03bcs usec usecond microseconds", 1e3L},
        {LF_NANOSECONDS, "ms msec msecond milliseconds", 1e6L},
        {LF_NANOSECONDS, "s sec second seconds", 1e9L},
        {LF_BYTES, "B byte bytes", 1},
        {LF_BYTES, "KB Kbyte", kilo},
        {LF_BYTES, "MB Mbyte", kilo * kilo},
        {LF_BYTES, "KiB", 1024},
        {LF_BYTES, "MiB", 1024 * 1024},
        {LF_FRACTION, "%", 0.01L},
    };
    for (size_t i = 0; i < LF_COUNT(units); i++)
        if (units[i].dimension == dimension && is_one_of(unit, units[i].spellings))
            return units[i].scale;
    return 0;
}

/* No side starts with a zero, so "256,00" and "1,024" are numbers. */
static bool has_sides(const numeral *n)
{
    for (size_t i = 1; i < n->count; i++)
        if (n->runs[i].mark != ',' || n->runs[i].digits[0] == '0')
            return false;
    return !n->scientific && (n->count == 2 || n->count == 3);
}

bool lf_may_be_extents(const char *text)
{
    numeral n;
    return split_numeral(text, &n) && !*n.rest && has_sides(&n);
}

bool lf_scan_extents(const char *text, lf_dim3 *extents)
{
    numeral n;
    if (split_numeral(text, &n) && !*n.rest &&
        (n.count == 3 ? n.runs[1].mark != ' ' && may_be_whole(&n) : !has_sides(&n) || may_be_whole(&n)))
        return false;
    int64_t figures[3] = {1, 1, 1};
    text += strspn(text, "([ ");
    for (size_t i = 0; i < LF_COUNT(figures) && (i == 0 || lf_is_digit(*text)); i++) {
        if ((text[0] == '0' && lf_is_digit(text[1])) || !(text = lf_scan_digits(text, &figures[i])))
            return false;
        text += strspn(text, ", x");
        if (lf_after_prefix(text, "\u00d7"))
            text = lf_skip_spaces(text + strlen("\u00d7"));
    }
    *extents = (lf_dim3){figures[0], figures[1], figures[2]};
    return !text[strspn(text, ")]")];
}
