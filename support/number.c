#include "support/number.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support/text.h"

enum {
    MOST_BRACKETS = 8
};

const char *lf_scan_digits(const char *text, int64_t *value)
{
    if (!lf_is_digit(*text))
        return NULL;
    int64_t sum = 0;
    for (; lf_is_digit(*text); text++)
        if (__builtin_mul_overflow(sum, 10, &sum) || __builtin_add_overflow(sum, *text - '0', &sum))
            return NULL;
    *value = sum;
    return text;
}

const char *lf_scan_real(const char *text, double *value)
{
    if (!lf_is_digit(text[0]) && !(text[0] == '.' && lf_is_digit(text[1])))
        return NULL;
    /* In a shape, 0x8 is 0 by 8 and not hexadecimal. */
    if (text[0] == '0' && lf_lower(text[1]) == 'x') {
        *value = 0;
        return text + 1;
    }
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return NULL;
    char *end;
    *value = strtod_l(text, &end, plain);
    freelocale(plain);
    return isfinite(*value) ? end : NULL;
}

static bool at_end(const char *rest)
{
    return rest && *lf_skip_spaces(rest) == '\0';
}

/* Beyond 2^53 a double no longer holds every integer. */
static bool whole(double real, int64_t *value)
{
    if (real > 0x1p53 || real != floor(real))
        return false;
    *value = (int64_t)real;
    return true;
}

static int digit_value(char c)
{
    return lf_is_digit(c) ? c - '0' : lf_lower(c) >= 'a' && lf_lower(c) <= 'f' ? lf_lower(c) - 'a' + 10 : 16;
}

/* Python and Rust group digits by _, and C++ by '. */
static const char *scan_integer(const char *text, int base, int64_t *value)
{
    if (digit_value(*text) >= base)
        return NULL;
    for (*value = 0; digit_value(*text) < base; text++) {
        if (__builtin_mul_overflow(*value, base, value) || __builtin_add_overflow(*value, digit_value(*text), value))
            return NULL;
        text += (text[1] == '_' || text[1] == '\'') && digit_value(text[2]) < base;
    }
    return text;
}

static const char *scan_literal(const char *text, bool hexadecimal, int64_t *value)
{
    const bool hex = hexadecimal && text[0] == '0' && lf_lower(text[1]) == 'x';
    const char *rest = scan_integer(text + (hex ? 2 : 0), hex ? 16 : 10, value);
    if (hex || (rest && *rest != '.' && lf_lower(*rest) != 'e')) {
        for (int suffix = 0; rest && suffix < 3 && (lf_lower(*rest) == 'u' || lf_lower(*rest) == 'l'); suffix++)
            rest++;
        return rest;
    }
    double real;
    rest = lf_scan_real(text, &real);
    return rest && whole(real, value) ? rest : NULL;
}

/* What follows the operator, or NULL if that is not next. */
static const char *after_operator(const char *text, const char *symbol)
{
    const char *rest = text ? lf_after_prefix(lf_skip_spaces(text), symbol) : NULL;
    return rest ? lf_skip_spaces(rest) : NULL;
}

static bool multiply_by_power(int64_t *value, int64_t base, int64_t exponent)
{
    for (int64_t i = 0; i < exponent; i++)
        if (i > 62 || __builtin_mul_overflow(*value, base, value))
            return false;
    return true;
}

static const char *scan_expression(const char *text, bool hexadecimal, int depth, int64_t *value);

static const char *scan_power(const char *text, bool hexadecimal, int depth, int64_t *value)
{
    if (*text != '(') {
        text = scan_literal(text, hexadecimal, value);
    } else {
        text = depth < MOST_BRACKETS ? scan_expression(lf_skip_spaces(text + 1), true, depth + 1, value) : NULL;
        text = text ? lf_after_prefix(lf_skip_spaces(text), ")") : NULL;
    }
    const char *rest = after_operator(text, "^");
    if (!rest && !(rest = after_operator(text, "**")))
        return text;
    int64_t exponent;
    const int64_t base = *value;
    *value = 1;
    return (rest = lf_scan_digits(rest, &exponent)) && multiply_by_power(value, base, exponent) ? rest : NULL;
}

static const char *scan_product(const char *text, bool hexadecimal, int depth, int64_t *value)
{
    int64_t factor;
    text = scan_power(text, hexadecimal, depth, value);
    for (const char *rest; (rest = after_operator(text, "*"));)
        if (!(text = scan_power(rest, hexadecimal, depth, &factor)) || __builtin_mul_overflow(*value, factor, value))
            return NULL;
    return text;
}

static const char *scan_expression(const char *text, bool hexadecimal, int depth, int64_t *value)
{
    int64_t shift;
    text = scan_product(text, hexadecimal, depth, value);
    for (const char *rest; (rest = after_operator(text, "<<"));)
        if (!(text = scan_product(rest, hexadecimal, depth, &shift)) || !multiply_by_power(value, 2, shift))
            return NULL;
    return text;
}

const char *lf_scan_count(const char *text, bool hexadecimal, int64_t *value)
{
    /* Tables and traces have millions of plain ones. */
    const char *rest = lf_scan_digits(text, value);
    return rest && !*rest ? rest : scan_expression(text, hexadecimal, 0, value);
}

bool lf_parse_real(const char *text, double *value)
{
    return at_end(lf_scan_real(lf_skip_spaces(text), value));
}

bool lf_parse_count(const char *text, int64_t *value)
{
    return at_end(lf_scan_count(lf_skip_spaces(text), true, value));
}

bool lf_parse_size(const char *text, int64_t *value)
{
    if (lf_parse_count(text, value))
        return true;
    int64_t count = 0;
    const char *unit = lf_scan_count(lf_skip_spaces(text), true, &count);
    double real = (double)count;
    if (!unit && !(unit = lf_scan_real(lf_skip_spaces(text), &real)))
        return false;
    unit = lf_skip_spaces(unit);
    static const char prefixes[] = "kmg";
    const char *prefix = *unit ? strchr(prefixes, lf_lower(*unit)) : NULL;
    if (prefix) {
        real = ldexp(real, 10 * (int)(prefix - prefixes + 1));
        unit += lf_lower(unit[1]) == 'i' ? 2 : 1;
    }
    unit += strncasecmp(unit, "bytes", 5) == 0 ? 5 : lf_lower(*unit) == 'b';
    return at_end(unit) && whole(real, value);
}

bool lf_parse_percent(const char *text, double *percent)
{
    const char *rest = lf_scan_real(text, percent);
    return rest && (*rest ? strcmp(lf_skip_spaces(rest), "%") == 0 : *percent > 1);
}

bool lf_parse_switch(const char *text, int64_t *value)
{
    double number = LF_UNKNOWN;
    if (strcasecmp(text, "true") == 0 || strcasecmp(text, "yes") == 0)
        number = 1;
    else if (strcasecmp(text, "false") == 0 || strcasecmp(text, "no") == 0)
        number = 0;
    else if (!lf_parse_real(text, &number) || (number != 0 && number != 1))
        return false;
    *value = (int64_t)number;
    return true;
}
