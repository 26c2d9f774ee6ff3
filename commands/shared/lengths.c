#include "commands/shared/lengths.h"

#include <stdlib.h>
#include <string.h>

#include "support/error.h"
#include "support/number.h"

enum {
    MOST_LENGTHS = 10000
};

typedef struct range {
    int64_t from, to, step, factor;
} range;

/* FROM:TO:STEP is taken too. */
static bool parse_range(char *text, range *r)
{
    char *dots = strstr(text, "..");
    if (dots) {
        dots[0] = ':';
        dots[1] = ' ';
    }
    const char *from = strsep(&text, ":");
    const char *to = strsep(&text, ":");
    *r = (range){.factor = text ? 1 : 2};
    if (!lf_parse_count(from, &r->from) || !lf_parse_count(to ? to : from, &r->to) || r->to < r->from)
        return false;
    if (text && *text == 'x')
        return lf_parse_count(text + 1, &r->factor) && r->factor >= 2;
    return !text || (lf_parse_count(text, &r->step) && r->step >= 1);
}

/* 64,128 and 100,250 are lists of round lengths. 1,234 and 65,536 are not, and 32,768 is a round length itself. */
static bool may_be_one_number(const char *text)
{
    const char *after_groups = lf_scan_grouped(text, ',');
    if (!after_groups || *after_groups)
        return false;
    long long joined = 0;
    for (char *next = (char *)text; *next; next += *next == ',') {
        const long long part = strtoll(next, &next, 10);
        if (part == 0 || (part % 8 != 0 && part % 10 != 0))
            return true;
        joined = (joined * 1000 + part) % 1024;
    }
    return joined == 0;
}

lf_status lf_parse_lengths(lf_arena *arena, const char *name, const char *text, lf_list *lengths, lf_error *error)
{
    if (may_be_one_number(text))
        return lf_fail(
            error, LF_ERROR_ARGUMENT,
            "%s is '%s', which is ambiguous: commas may group digits or separate lengths; write one as 65536 "
            "or 1e6, or put a space after each comma of a list",
            name, text);
    char *rest = lf_arena_copy(arena, text, strlen(text) + 1);
    for (char *item; (item = strsep(&rest, ","));) {
        range r;
        /* A leading zero gives away digits grouped with commas, which would be read as several lengths. */
        if ((item[0] == '0' && lf_is_digit(item[1])) || !parse_range(item, &r))
            return lf_fail(error, LF_ERROR_ARGUMENT,
                           "%s is '%s', and must be a count such as 1e6, a list, or a range such as 1e3..1e7 "
                           "or 1000..5000:500",
                           name, text);
        for (int64_t length = r.from;;) {
            if (lengths->count == MOST_LENGTHS)
                return lf_fail(error, LF_ERROR_ARGUMENT, "%s gives more than %d lengths", name, MOST_LENGTHS);
            if (!lf_list_add(arena, lengths, &length, sizeof length))
                return lf_fail_memory(error);
            if (length == r.to)
                break;
            length = lf_min(lf_max(lf_saturating_add(lf_saturating_multiply(length, r.factor), r.step), 1), r.to);
        }
    }
    return LF_OK;
}
