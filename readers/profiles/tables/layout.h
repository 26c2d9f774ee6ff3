/* How the lines of a table divide into cells: at a delimiter, at Markdown's bars, under a dashed rule, or at spaces. */
#ifndef READERS_PROFILES_TABLES_LAYOUT_H
#define READERS_PROFILES_TABLES_LAYOUT_H

#include "readers/profiles/tables/entry.h"
#include "support/csv.h"

enum {
    LF_MAX_TEXT_COLUMNS = 64, /* of a table without delimiters */
    LF_MAX_USED_COLUMNS = 96
};

typedef struct lf_column {
    size_t position;
    const lf_title *title;
    char unit[LF_UNIT_SIZE];
} lf_column;

typedef struct lf_layout {
    char delimiter; /* ',', ';', '\t', '|' or ' ' */
    size_t width;   /* in columns */
    lf_column used[LF_MAX_USED_COLUMNS];
    size_t used_count;
    uint64_t fields;
    size_t starts[LF_MAX_TEXT_COLUMNS]; /* of each column, if `ruled` */
    bool ruled;
} lf_layout;

/* The cells of a line. Starts zeroed, and can be used for line after line. */
typedef struct lf_cells {
    char *const *text;
    size_t count;
    lf_csv_row delimited;
    char *spaced[LF_MAX_TEXT_COLUMNS];
    lf_text unknown_titles; /* of a header, each with its NUL */
} lf_cells;

/* Reads a line as a header. False unless it has two of the dialect's titles. `cells` gets the others. */
bool lf_read_header(const lf_dialect *dialect, const char *line, lf_cells *cells, lf_layout *layout);
/* Whether the line is only dashes and the like. The columns are taken from it if it has a run under each. */
bool lf_read_rule(const char *line, lf_layout *layout);
/* False if a quote is left open. A damaged row has fewer cells than the header. */
bool lf_split_row(const lf_layout *layout, lf_source *source, const char *line, bool multiline, lf_cells *cells);
void lf_cells_free(lf_cells *cells);

/* The position of the first column for a field, or LF_UNKNOWN. */
int64_t lf_layout_position(const lf_layout *layout, lf_meaning field);

#endif
