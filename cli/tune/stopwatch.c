#include "cli/tune/stopwatch.h"

#include <string.h>

#include "cli/messages.h"
#include "cli/tune/printed_time.h"
#include "support/number.h"

enum {
    LONGEST_QUOTE = 160
};

static double unit_or_default(const stopwatch *watch)
{
    return watch->unit_us > 0 ? watch->unit_us : 1;
}

static const char *line_around(lf_arena *arena, const char *text, const char *at)
{
    const char *start = at;
    while (start > text && at - start < LONGEST_QUOTE / 2 && start[-1] != '\n' && start[-1] != '\r')
        start--;
    start = lf_skip_spaces(start);
    return lf_arena_substring(arena, start, (size_t)lf_min((int64_t)strcspn(start, "\r\n"), LONGEST_QUOTE));
}

const char *last_line(lf_arena *arena, const char *text)
{
    const char *end = text + strlen(text);
    while (end > text && strchr(" \t\r\n", end[-1]))
        end--;
    return end == text ? "" : line_around(arena, text, end);
}

/* The last time on standard output, or failing that on standard error. */
static double read_text(cli *run, stopwatch *watch, const process_result *result)
{
    const char *streams[] = {result->out, result->err};
    for (size_t i = 0; i < LF_COUNT(streams); i++) {
        printed_time found = watch->method == TIME_PATTERN
                                 ? match_printed_time(streams[i], &watch->pattern, watch->unit_us)
                                 : find_printed_time(streams[i]);
        if (found.count == 0)
            continue;
        if (found.has_comma) {
            watch->failure = "the time has a comma or another mark, which may mark thousands or decimals (print it "
                             "without, or match a "
                             "comma between fields in --time-pattern)";
            found.us = LF_UNKNOWN;
        }
        if (!watch->description && found.us > 0) {
            const char *line = line_around(run->arena, streams[i], found.at);
            watch->description = cli_string(run, "read from the output, as %g us from '%s'", found.us, line);
            if (found.count > 1)
                cli_warn("the output has %d times, and the last is used: '%s'; --time-pattern picks another",
                         found.count, line);
        }
        watch->method = watch->method == TIME_UNDECIDED ? TIME_PRINTED : watch->method;
        return found.us;
    }
    return LF_UNKNOWN;
}

static double read_time(cli *run, stopwatch *watch, const process_result *result)
{
    if (watch->method != TIME_BARE && watch->method != TIME_WALL) {
        const double us = read_text(run, watch, result);
        if (watch->method != TIME_UNDECIDED)
            return us;
    }
    double value = LF_UNKNOWN;
    const bool bare = watch->method != TIME_WALL && lf_parse_real(last_line(run->arena, result->out), &value);
    if (watch->method == TIME_UNDECIDED) {
        watch->method = bare ? TIME_BARE : TIME_WALL;
        watch->description = !bare                ? "wall time of the command, since its output has no time"
                             : watch->unit_us > 0 ? "the number on the output's last line"
                                                  : "the number on the output's last line, taken as microseconds "
                                                    "(--time-unit says otherwise)";
    }
    if (watch->method == TIME_WALL)
        return result->wall_us;
    return bare ? value * unit_or_default(watch) : LF_UNKNOWN;
}

double stopwatch_read(cli *run, stopwatch *watch, const process_result *result)
{
    watch->failure = "no positive time in the output";
    const double us = read_time(run, watch, result);
    return us > 0 && us < 1e300 ? us : LF_UNKNOWN;
}

/* regcomp would take Perl's \d for the letter. */
static bool has_digit_class(const char *pattern)
{
    for (const char *at = pattern; (at = strchr(at, '\\')) && at[1]; at += 2)
        if (lf_lower(at[1]) == 'd')
            return true;
    return false;
}

lf_status stopwatch_start(cli *run, const lf_tune_report *settings, stopwatch *watch)
{
    static const double units_us[] = {1e-3, 1, 1e3, 1e6};
    const char *pattern = settings->time_pattern;
    *watch = (stopwatch){.unit_us = lf_known(settings->time_unit) ? units_us[settings->time_unit] : LF_UNKNOWN};
    if (settings->wall) {
        watch->method = TIME_WALL;
        watch->description = "wall time of the command";
    }
    if (!pattern)
        return LF_OK;
    if (has_digit_class(pattern))
        return cli_fail(run, "--time-pattern is a POSIX extended regular expression, which has no \\d: write [0-9], as "
                             "in 'time: ([0-9.]+)'");
    const int failure = regcomp(&watch->pattern, pattern, REG_EXTENDED | REG_NEWLINE);
    if (failure) {
        char cause[128];
        regerror(failure, &watch->pattern, cause, sizeof cause);
        return cli_fail(run, "--time-pattern is no extended regular expression: %s", cause);
    }
    watch->method = TIME_PATTERN;
    return LF_OK;
}

void stopwatch_free(stopwatch *watch)
{
    if (watch->method == TIME_PATTERN)
        regfree(&watch->pattern);
}
