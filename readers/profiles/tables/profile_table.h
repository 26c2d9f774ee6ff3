/*
 * The tables of a file, row by row, among whatever else was printed or pasted:
 *
 *     lf_profile_table table;
 *     lf_profile_table_open(&table, &DIALECT, source, profile, error);
 *     while (lf_profile_table_next_row(&table))
 *         lf_profile_table_add(&table);
 *     return lf_profile_table_close(&table);
 *
 * A row that is damaged is counted as skipped. Text that looks like no row is left to other formats.
 */
#ifndef READERS_PROFILES_TABLES_PROFILE_TABLE_H
#define READERS_PROFILES_TABLES_PROFILE_TABLE_H

#include "readers/profiles/tables/layout.h"

typedef struct lf_launch_sum {
    double calls, ns;
} lf_launch_sum;

typedef struct lf_profile_table {
    lf_entry entry; /* the latest row */
    char *text;     /* the latest line */
    lf_layout layout;
    bool in_table;
    bool after_gap, after_text; /* since the latest row */
    int64_t rows;               /* of this table */
    size_t narrowest;           /* of this table's rows, in cells */
    lf_cells cells;
    lf_list summaries;             /* of lf_profile_row */
    lf_launch_sum added, repeated; /* of the rows that count, and of those left out for listing them again */
    lf_map cut_names;              /* how often each has come */
    struct {
        long double total_ns, calls;
    } launch_calls;
    struct {
        uint64_t columns; /* of the first summary that had any, since several may list the same */
        lf_launch_sum of_kind[LF_COPY_KINDS];
        bool traced; /* so that the summary only repeats them */
    } copies;
} lf_profile_table;

typedef enum lf_profile_table_item {
    LF_PROFILE_TABLE_END,
    LF_PROFILE_TABLE_ROW,
    LF_PROFILE_TABLE_TEXT
} lf_profile_table_item;

/* The fields of the first table that the dialect wants, or 0 if there is none. */
uint64_t lf_profile_table_recognise(const lf_dialect *dialect, const char *head);

void lf_profile_table_open(lf_profile_table *table, const lf_dialect *dialect, lf_source *source, lf_profile *profile,
                           lf_error *error);
lf_profile_table_item lf_profile_table_next(lf_profile_table *table);
/* For formats that have no use for the text between rows. */
bool lf_profile_table_next_row(lf_profile_table *table);
lf_status lf_profile_table_close(lf_profile_table *table);

/* Whether the present table has a column for any of these fields. */
static inline bool lf_profile_table_has(const lf_profile_table *table, uint64_t fields)
{
    return table->layout.fields & fields;
}

/* Adds the row as it stands. */
void lf_profile_table_add(lf_profile_table *table);
/* The same for a row that the format has changed. */
void lf_profile_table_add_row(lf_profile_table *table, const lf_profile_row *row);
/* Leaves out a row of a report that should list the same launches as another. */
void lf_profile_table_leave_repeat(lf_profile_table *table, const lf_profile_row *row);
/* Keeps a row of a summary until the end. It is added unless a fuller table lists the launches. May give NULL. */
lf_profile_row *lf_profile_table_add_summary(lf_profile_table *table, const lf_profile_row *row);
/* For a summary with one row for each kernel: the name, with a number if it was cut to the same text as another. */
const char *lf_profile_table_distinct_name(lf_profile_table *table, const char *name);
/* Takes a row of a summary of API calls, for what launching and waiting cost the host. */
void lf_profile_table_add_api_call(lf_profile_table *table);
/* Takes the row, of a trace or a summary, for a copy or a memset. */
void lf_profile_table_add_copy(lf_profile_table *table);
/* For the output of a job that has no header: names it as unread if it has rows like those of the profile's table. */
void lf_note_headless_rows(lf_profile *profile, lf_source *job);

#endif
