/* Getting a time from one run of a benchmark. */
#ifndef CLI_TUNE_STOPWATCH_H
#define CLI_TUNE_STOPWATCH_H

#include <regex.h>

#include "cli/tune/process.h"
#include "commands/tune.h"

/* The first run that succeeds settles the method, so that all times are of one kind. */
typedef enum stopwatch_method {
    TIME_UNDECIDED,
    TIME_PATTERN,
    TIME_PRINTED,
    TIME_BARE,
    TIME_WALL
} stopwatch_method;

typedef struct stopwatch {
    stopwatch_method method;
    regex_t pattern;
    double unit_us;          /* of a number that has no unit; LF_UNKNOWN if --time-unit is absent */
    const char *description; /* of the method, with what it first read; NULL until then */
    const char *failure;     /* why the last reading gave no time */
} stopwatch;

/* From --wall, --time-pattern and --time-unit. After success, end with stopwatch_free. */
lf_status stopwatch_start(cli *run, const lf_tune_report *settings, stopwatch *watch);
void stopwatch_free(stopwatch *watch);

/* In microseconds; LF_UNKNOWN, with `failure` set, if the output has no positive time that is plain to read. */
double stopwatch_read(cli *run, stopwatch *watch, const process_result *result);

/* The last line that is not blank, cut to a length that suits a message. */
const char *last_line(lf_arena *arena, const char *text);

#endif
