/* Splitting and quoting the rows of delimited text. */
#ifndef SUPPORT_CSV_H
#define SUPPORT_CSV_H

#include "support/source.h"

enum {
    LF_CSV_MAX_COLUMNS = 16384
};

/* Starts zeroed, and can be used for row after row. */
typedef struct lf_csv_row {
    char **cells; /* unquoted; spaces around a cell are dropped unless they are inside its quotes */
    size_t count, capacity;
    lf_text storage;
} lf_csv_row;

/* Whichever of comma, semicolon and tab is commonest outside quotes in a header line. */
char lf_csv_delimiter(const char *header);

/*
 * Splits the row that starts with `line`, the latest line of `source` if that is not NULL. If `multiline`, a quoted
 * cell may go on over further lines. A quote that never closes is an LF_ERROR_INPUT, and reading can go on after it.
 */
lf_status lf_csv_split(lf_source *source, const char *line, char delimiter, bool multiline, lf_csv_row *row,
                       lf_error *error);
void lf_csv_row_free(lf_csv_row *row);

bool lf_csv_row_blank(const lf_csv_row *row);
/* The index of a column, ignoring case, or LF_UNKNOWN. */
int64_t lf_csv_column(const lf_csv_row *header, const char *name);
/* "" for a column that is unknown or beyond the row's end. */
const char *lf_csv_cell(const lf_csv_row *row, int64_t column);

/*
 * Appends one cell, quoted if need be, with control characters made visible. Text that a spreadsheet would run as a
 * formula gets an apostrophe before it.
 */
void lf_csv_write_cell(lf_text *out, const char *cell);

#endif
