/* Counts and shapes that people type, and why one is refused. */
#include <inttypes.h>
#include <string.h>

#include "support/error.h"
#include "support/number.h"
#include "support/text.h"

#define DIGITS "0123456789"
#define REFUSE(format, ...) lf_fail(error, LF_ERROR_ARGUMENT, "%s is '%.200s', " format, name, text, __VA_ARGS__)

typedef struct respelt {
    char text[64];
} respelt;

/* With another character for each `mark`, or none if that is NUL. */
static respelt respell(const char *text, char mark, char other)
{
    respelt out = {""};
    for (size_t length = 0; *text && length + 1 < sizeof out.text; text++)
        if (*text != mark || other)
            out.text[length++] = (char)(*text == mark ? other : *text);
    return out;
}

static bool is_blank(const char *text)
{
    return text && !*lf_skip_spaces(text);
}

const char *lf_scan_grouped(const char *text, char mark)
{
    const size_t first = strspn(text, DIGITS);
    const char *rest = text + first;
    while (*rest == mark && strspn(rest + 1, DIGITS) == 3)
        rest += 4;
    return *text != '0' && first >= 1 && first <= 3 && rest > text + first ? rest : NULL;
}

/* For what is neither a size nor a shape too. */
static lf_status check_marks(const char *name, const char *text, lf_error *error)
{
    for (const char *mark = ".,"; *mark; mark++)
        if (is_blank(lf_scan_grouped(lf_skip_spaces(text), *mark)))
            return REFUSE("which is ambiguous: a %s may mark thousands or decimals; write a whole number, such as %s",
                          *mark == '.' ? "point" : "comma", respell(lf_skip_spaces(text), *mark, '\0').text);
    return LF_OK;
}

static lf_status refuse_count(const char *name, const char *text, const char *expected, lf_error *error)
{
    int64_t size;
    double number;
    const char *unit = lf_scan_real(lf_skip_spaces(text), &number);
    const char prefix = lf_lower(*(unit ? lf_skip_spaces(unit) : ""));
    if (prefix && strchr("kmg", prefix) && is_blank(lf_skip_spaces(unit) + 1) && lf_parse_size(text, &size))
        return REFUSE("which is ambiguous: %c may be a power of 1000 or of 1024; write %.0f or %" PRId64,
                      *lf_skip_spaces(unit),
                      number * (prefix == 'k'   ? 1e3
                                : prefix == 'm' ? 1e6
                                                : 1e9),
                      size);
    return REFUSE("and must be %s", expected);
}

lf_status lf_read_count(const char *name, const char *text, bool size, int64_t *value, lf_error *error)
{
    LF_TRY(check_marks(name, text, error));
    if (size ? lf_parse_size(text, value) : lf_parse_count(text, value))
        return LF_OK;
    return refuse_count(name, text, size ? "a size such as 49152, 48K or 48KiB" : "a whole number such as 64 or 1e6",
                        error);
}

typedef struct typed_shape {
    int64_t extents[3];
    size_t commas, crosses;
    bool padded; /* an extent after a comma starts with a needless 0 */
} typed_shape;

/* What follows them, or NULL. */
static const char *scan_extents(const char *text, bool hexadecimal, typed_shape *shape)
{
    *shape = (typed_shape){.extents = {1, 1, 1}};
    for (size_t axis = 0; axis < LF_COUNT(shape->extents); axis++) {
        if (!(text = lf_scan_count(lf_skip_spaces(text), hexadecimal, &shape->extents[axis])))
            return NULL;
        text = lf_skip_spaces(text);
        const char *times = lf_lower(*text) == 'x' ? text + 1 : lf_after_prefix(text, "\xc3\x97");
        if (!times && *text != ',')
            return text;
        ++*(times ? &shape->crosses : &shape->commas);
        shape->padded |= !times && text[1] == '0' && lf_is_digit(text[2]);
        text = times ? times : text + 1;
        if (!times && *lf_skip_spaces(text) == ')') /* Python's (256,) */
            return lf_skip_spaces(text);
    }
    return NULL;
}

/* (32, 8), [32, 8], {32, 8}, dim3(32, 8) or "dim3 block(32, 8);" */
static bool parse_bracketed(const char *text, typed_shape *shape)
{
    static const char opening[] = "([{", closing[] = ")]}";
    const char *declared = lf_after_prefix(text, "dim3");
    for (text = declared ? declared : text; declared && (lf_is_word(*text) || *text == ' ' || *text == '=');)
        text++;
    const char *bracket = *text ? strchr(opening, *text) : NULL;
    text = bracket ? scan_extents(text + 1, true, shape) : NULL;
    return text && *text == closing[bracket - opening] && is_blank(text + 1 + (text[1] == ';'));
}

static lf_status read_bare(const char *name, const char *text, bool positive, typed_shape *shape, lf_error *error)
{
    const char *start = lf_skip_spaces(text), *star = strchr(start, '*');
    if (is_blank(lf_scan_grouped(start, ',')) && !strstr(start, ",0"))
        return REFUSE("which is ambiguous: commas may group digits or separate extents; write %s or %s",
                      respell(start, ',', '\0').text, respell(start, ',', 'x').text);
    LF_TRY(check_marks(name, text, error));
    typed_shape decimal;
    const bool as_decimal = is_blank(scan_extents(start, false, &decimal));
    const bool as_hex = is_blank(scan_extents(start, true, shape));
    if (!as_hex && !as_decimal)
        return refuse_count(name, text, "a shape such as 256 or 32x8x1", error);
    /* 0x8x1 is as we write an empty grid, and 0x1e3 or 0x20,8 as nobody does. */
    if (!as_hex || (as_decimal && !positive && shape->crosses > 0))
        *shape = decimal;
    else if (as_decimal && !positive && decimal.crosses > 0 && !strpbrk(start, ",eE"))
        return REFUSE("which is ambiguous: it may be hexadecimal or have an extent of 0; write %" PRId64
                      " or 'dim3(0, %" PRId64 ")'",
                      shape->extents[0], decimal.extents[1]);
    if (star && star[1] != '*' && shape->commas + shape->crosses == 0 && !strpbrk(start, "(<"))
        return REFUSE("which is ambiguous: * may multiply or separate extents; write %" PRId64 " or %s",
                      shape->extents[0], respell(start, '*', 'x').text);
    return LF_OK;
}

lf_status lf_read_shape(const char *name, const char *text, bool positive, lf_dim3 *shape, lf_error *error)
{
    typed_shape typed;
    if (!parse_bracketed(lf_skip_spaces(text), &typed))
        LF_TRY(read_bare(name, text, positive, &typed, error));
    if (typed.padded || (typed.commas > 0 && typed.crosses > 0))
        return REFUSE("which is ambiguous: commas may group digits or separate extents; write %s",
                      "a shape such as 1024x8");
    *shape = (lf_dim3){typed.extents[0], typed.extents[1], typed.extents[2]};
    return LF_OK;
}

bool lf_parse_shape(const char *text, lf_dim3 *shape)
{
    return lf_read_shape("", text, false, shape, NULL) == LF_OK;
}
