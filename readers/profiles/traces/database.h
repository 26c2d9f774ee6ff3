/*
 * A profiler's SQLite file, read one stored table at a time. The file is somebody else's, so nothing that it defines is
 * ever run: views, triggers, virtual tables and generated columns are out of reach, and joins are done by the caller.
 */
#ifndef READERS_PROFILES_TRACES_DATABASE_H
#define READERS_PROFILES_TRACES_DATABASE_H

#include "readers/profiles/profile.h"

typedef struct lf_database {
    struct sqlite3 *connection;
    lf_profile *profile;
    lf_arena *scratch;
    lf_list tables; /* their names */
    int64_t file_size, steps_left;
    lf_error *error;
} lf_database;

typedef struct sqlite3_stmt lf_database_row;

typedef struct lf_row_scan {
    const char *table;          /* one that the file lacks has no rows */
    const char *const *columns; /* ending in NULL; one that the table lacks holds NULLs */
    const char *order;          /* a column to sort by, or NULL */
    lf_status (*visit)(void *context, lf_database_row *record);
} lf_row_scan;

/* Close it even after a failure. A file that is compressed, piped or cut off is first copied to a temporary one. */
lf_status lf_database_open(lf_source *source, lf_profile *profile, lf_database *database, lf_error *error);
/* Returns `status`, unless that is LF_OK and memory ran out. */
lf_status lf_database_close(lf_database *database, lf_status status);

bool lf_database_has(const lf_database *database, const char *table);
/* In a file that is cut off, it visits the rows that are left, unsorted. */
lf_status lf_database_scan(lf_database *database, const lf_row_scan *scan, void *context);

/* LF_UNKNOWN for anything but a whole number that is not negative. */
int64_t lf_record_count(lf_database_row *record, int column);
/* Three columns from `first`; unknown unless all are positive. */
lf_dim3 lf_record_shape(lf_database_row *record, int first);
/* From the start in column `first` to the end in the next, or LF_UNKNOWN. */
int64_t lf_record_duration(lf_database_row *record, int first);
/* NULL if empty. It lasts until the visit ends. */
const char *lf_record_text(lf_database_row *record, int column);

/* What the tables say, for each kind of file. */
typedef struct lf_database_kind {
    const char *format;
    lf_vendor vendor;
    bool (*recognise)(const lf_database *database);
    lf_status (*read)(lf_database *database);
} lf_database_kind;

extern const lf_database_kind lf_nsys_database, lf_nvvp_database, lf_rocpd_database;

#endif
