/* Numbers and units as profilers print them and spreadsheets save them, in any locale. */
#ifndef READERS_PROFILES_TABLES_QUANTITY_H
#define READERS_PROFILES_TABLES_QUANTITY_H

#include "support/basics.h"

typedef enum lf_dimension {
    LF_WORDS,
    LF_WHOLE,
    LF_EXTENTS,
    LF_NANOSECONDS,
    LF_BYTES,
    LF_FRACTION
} lf_dimension;

/* Timestamps pass 2^53, so a double would not hold them. */
typedef struct lf_quantity {
    long double value;
    long double step; /* of the last digit printed */
    const char *rest; /* what follows the number, such as its unit */
} lf_quantity;

typedef enum lf_numeral {
    LF_NUMERAL_READ,
    LF_NUMERAL_NONE,
    LF_NUMERAL_AMBIGUOUS
} lf_numeral;

/*
 * Reads "1,234.5", "1.234,5", "8,4521,1450", "1 234" or "2.6e-04" at the start of `text`. Only a form such as "1,234"
 * needs `decimal_mark`, which is '.', ',' or, if unknown, NUL.
 */
lf_numeral lf_scan_quantity(const char *text, char decimal_mark, lf_quantity *quantity);
/* The decimal mark that one cell shows, as "0,5" or "1,048,576" does; or NUL. */
char lf_decimal_mark_in(const char *cell);
/* The decimal mark that the cells at the start of `text` show. NUL if they leave it open or disagree. */
char lf_find_decimal_mark(const char *text, char delimiter);

/* Nanoseconds, bytes or wholes in one `unit`, or 0 if it measures something else. `kilo` is the tool's 1000 or 1024. */
long double lf_unit_scale(const char *unit, lf_dimension dimension, int kilo);

/* "(256, 1, 1)", "(256 1 1)", "256,1,1", "32,8" or "32x8". A number with grouped digits is none of these. */
bool lf_scan_extents(const char *text, lf_dim3 *extents);
/* Whether such a number is also a shape, as "8,128" is and "1,024" is not. */
bool lf_may_be_extents(const char *text);

#endif
