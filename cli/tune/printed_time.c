#include "cli/tune/printed_time.h"

#include <string.h>
#include <strings.h>

#include "support/number.h"
#include "support/text.h"

static const struct {
    const char *names; /* each between bars */
    double us;
} units[] = {
    {"|ns|nsec|nsecs|nanosecond|nanoseconds|", 1e-3},
    {"|us|\xc2\xb5s|\xce\xbcs|usec|usecs|microsecond|microseconds|", 1},
    {"|ms|msec|msecs|millisecond|milliseconds|", 1e3},
    {"|s|sec|secs|second|seconds|", 1e6},
};

/* By ECMA-48. Colours and erasures may lie within a number, but other codes keep numbers apart. */
static const char *skip_code(const char *code, bool *separates)
{
    const char kind = *++code;
    *separates = false;
    if (kind == ']') {
        code += strcspn(code, "\a\x1b\n");
        return code + (*code == '\a');
    }
    code += kind == '[';
    while (*code >= ' ' && *code < (kind == '[' ? '@' : '0'))
        code++;
    *separates = kind == '[' && *code != 'm' && *code != 'K';
    return code + (*code >= ' ');
}

void remove_terminal_codes(char *text)
{
    for (const char *in = text; *in;) {
        const char *rest = lf_after_prefix(in, "\xc2\xa0");
        bool space = rest || (rest = lf_after_prefix(in, "\xe2\x80\xaf"));
        if (*in == '\x1b')
            rest = skip_code(in, &space);
        else if (*in == '\x0f') /* `tput sgr0` ends with it under screen and tmux */
            rest = in + 1;
        if (!rest || space)
            *text++ = (char)(space ? ' ' : *in);
        in = rest ? rest : in + 1;
    }
    *text = '\0';
}

static bool is_letter(char c)
{
    return (lf_is_alnum(c) && !lf_is_digit(c)) || (unsigned char)c >= 0x80;
}

static double microseconds_in(const char *word, size_t length)
{
    for (size_t i = 0; length > 0 && i < LF_COUNT(units); i++)
        for (const char *bar = units[i].names; bar[1]; bar = strchr(bar + 1, '|'))
            if (strncasecmp(bar + 1, word, length) == 0 && bar[length + 1] == '|')
                return units[i].us;
    return LF_UNKNOWN;
}

/* "1.5 ms" or "1.5 [ms]". */
static double unit_after(const char *text)
{
    text += strspn(text, " \t[(");
    size_t length = 0;
    while (is_letter(text[length]))
        length++;
    return lf_is_digit(text[length]) || text[length] == '_' ? LF_UNKNOWN : microseconds_in(text, length);
}

/* "time_ms=1.5", "Time (ms): 1.5" or "\"us\": 1.5", but not "GB/s: 3" or "items_per_second=3". */
static double unit_before(const char *start, const char *number)
{
    const char *end = number;
    bool labelled = false;
    for (; end > start && strchr(" \t:=\")]", end[-1]); end--)
        labelled |= end[-1] != ' ' && end[-1] != '\t';
    const char *word = end;
    while (word > start && is_letter(word[-1]))
        word--;
    const bool rate = (word > start && word[-1] == '/') || (word - start >= 4 && strncasecmp(word - 4, "per", 3) == 0);
    return labelled && !rate ? microseconds_in(word, (size_t)(end - word)) : LF_UNKNOWN;
}

/* 1,234.5, 1,5, 1'234 and 1.234.567 depend on a locale that we do not know. */
static bool comma_before(const char *text, const char *start)
{
    return start - text >= 2 && strchr(",.'", start[-1]) && lf_is_digit(start[-2]);
}

static bool comma_after(const char *end)
{
    return *end == ',' && lf_is_digit(end[1]);
}

/* The shell's `time` and Go write 1m2.5s. */
static const char *scan_time(const char *text, double *value)
{
    int64_t minutes;
    const char *rest = lf_scan_digits(text, &minutes);
    if (!rest || *rest != 'm' || !(rest = lf_scan_real(rest + 1, value)) || *rest != 's')
        return lf_scan_real(text, value);
    *value += 60 * (double)minutes;
    return rest;
}

printed_time find_printed_time(const char *text)
{
    printed_time found = {.us = LF_UNKNOWN};
    for (const char *at = text; *at;) {
        double value;
        const char *end = at > text && (lf_is_alnum(at[-1]) || at[-1] == '_') ? NULL : scan_time(at, &value);
        if (!end) {
            at++;
            continue;
        }
        const double unit = unit_after(end) > 0 ? unit_after(end) : unit_before(text, at);
        const bool negative = at > text && at[-1] == '-';
        if (unit > 0)
            found = (printed_time){negative ? LF_UNKNOWN : value * unit, at, found.count + 1,
                                   comma_before(text, at) || comma_after(end)};
        at = end;
    }
    return found;
}

printed_time match_printed_time(const char *text, const regex_t *pattern, double unit_us)
{
    printed_time found = {.us = LF_UNKNOWN};
    regmatch_t match[2];
    for (const char *at = text;
         *at && regexec(pattern, at, 2, match, at > text && at[-1] != '\n' ? REG_NOTBOL : 0) == 0;
         at += match[0].rm_eo + (match[0].rm_eo == 0)) {
        double value;
        const char *number = lf_skip_spaces(at + (match[1].rm_so >= 0 ? match[1].rm_so : match[0].rm_so));
        const char *end = lf_scan_real(number, &value);
        if (!end)
            continue;
        double unit = unit_us > 0 ? unit_us : unit_after(end);
        unit = unit > 0 ? unit : unit_before(text, number);
        /* A comma that the pattern matches outside its group separates fields. */
        const bool field_starts = number > at + match[0].rm_so;
        const bool field_ends = end == at + match[1].rm_eo && match[1].rm_eo < match[0].rm_eo;
        found = (printed_time){value * (unit > 0 ? unit : 1), number, found.count + 1,
                               (!field_starts && comma_before(text, number)) || (!field_ends && comma_after(end))};
    }
    return found;
}
