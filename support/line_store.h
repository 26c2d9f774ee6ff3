/* Numbered lines that are set aside and given back job by job. What does not fit in memory goes to a temporary file. */
#ifndef SUPPORT_LINE_STORE_H
#define SUPPORT_LINE_STORE_H

#include "support/labels.h"

/* Starts zeroed. A failure is remembered, and ends the lines. */
typedef struct lf_line_store {
    struct sqlite3 *database;
    struct sqlite3_stmt *statement;
    bool labelled, giving;
    const char *problem; /* static text */
} lf_line_store;

typedef struct lf_stored_line {
    const char *text; /* without its labels; it lasts until the next call */
    int64_t number;
    int64_t job; /* 0 for the lines of no job */
} lf_stored_line;

/* In the order of their numbers. `labels` may be NULL. */
void lf_line_store_add(lf_line_store *store, int64_t number, const char *line, const lf_labels *labels);
/* Once all are added. Those of no job come first, then each job's in the order in which the jobs appeared. */
bool lf_line_store_next(lf_line_store *store, lf_stored_line *line);
/* Leaves it empty, with its problem. */
void lf_line_store_clear(lf_line_store *store);

#endif
