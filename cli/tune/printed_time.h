/* Finding a time in what a benchmark prints. */
#ifndef CLI_TUNE_PRINTED_TIME_H
#define CLI_TUNE_PRINTED_TIME_H

#include <regex.h>

#include "launchfit/base.h"

/* The last time in a text. */
typedef struct printed_time {
    double us;      /* LF_UNKNOWN if there is none, or it is negative */
    const char *at; /* its first digit */
    int count;      /* of all the times in the text */
    bool has_comma; /* or another mark among its digits */
} printed_time;

/* Takes out what only a terminal should see: colours, movements of the cursor and titles. No-break spaces become plain.
 */
void remove_terminal_codes(char *text);

/* A time is a number with a unit after it, or with a label that ends in one. */
printed_time find_printed_time(const char *text);
/* A time is the pattern's first group, or else all that it matches. `unit_us`, if known, overrides a printed unit. */
printed_time match_printed_time(const char *text, const regex_t *pattern, double unit_us);

#endif
