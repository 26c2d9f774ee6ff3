#include "support/line_store.h"

#include <sqlite3.h>

static const char CREATE[] = "PRAGMA journal_mode = OFF; BEGIN; CREATE TABLE lines(number INTEGER PRIMARY KEY, text, "
                             "job, start, sure_job, sure_start, like_a_row)";
static const char INSERT[] = "INSERT INTO lines VALUES(?, ?, ?, ?, ?, ?, ?)";
static const char IN_ORDER[] = "SELECT text, 0, number, 0 FROM lines ORDER BY number";

/*
 * A doubtful label is the line's own text unless it comes again, and once where it cannot be a cell. A label that only
 * one line has is a line number, and no job. One job alone has nothing to be kept apart from.
 */
static const char FIND_JOBS[] =
    "UPDATE lines SET job = sure_job, start = sure_start WHERE job != sure_job AND job IN "
    "(SELECT job FROM lines WHERE job != sure_job GROUP BY job HAVING count(*) < 2 OR min(like_a_row));"
    "CREATE TABLE jobs(job PRIMARY KEY, first) WITHOUT ROWID;"
    "INSERT INTO jobs SELECT job, min(number) FROM lines WHERE length(job) > 0 GROUP BY job HAVING count(*) > 1;"
    "DELETE FROM jobs WHERE (SELECT count(*) FROM jobs) = 1";
static const char BY_JOB[] =
    "SELECT text, start, number, coalesce(first, 0) FROM lines LEFT JOIN jobs USING (job) ORDER BY 4, 3";

static bool succeeded(lf_line_store *store, int result)
{
    if (!store->problem && result != SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE)
        store->problem = sqlite3_errstr(result);
    return !store->problem;
}

static bool prepare(lf_line_store *store, const char *before, const char *statement)
{
    sqlite3_finalize(store->statement);
    store->statement = NULL;
    return succeeded(store, sqlite3_exec(store->database, before, NULL, NULL, NULL)) &&
           succeeded(store, sqlite3_prepare_v2(store->database, statement, -1, &store->statement, NULL));
}

static void bind_span(sqlite3_stmt *insert, int column, const lf_labels *labels, lf_label_span span)
{
    sqlite3_bind_blob(insert, column, labels->job, (int)span.job_length, SQLITE_STATIC);
    sqlite3_bind_int64(insert, column + 1, (int64_t)span.length);
}

void lf_line_store_add(lf_line_store *store, int64_t number, const char *line, const lf_labels *labels)
{
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (!store->database && succeeded(store, sqlite3_open_v2("", &store->database, flags, NULL)))
        prepare(store, CREATE, INSERT);
    if (store->problem)
        return;
    sqlite3_stmt *insert = store->statement;
    sqlite3_bind_int64(insert, 1, number);
    sqlite3_bind_text(insert, 2, line, -1, SQLITE_STATIC);
    if (labels) {
        store->labelled = true;
        bind_span(insert, 3, labels, labels->all);
        bind_span(insert, 5, labels, labels->sure);
        sqlite3_bind_int(insert, 7, labels->like_a_row);
    }
    succeeded(store, sqlite3_step(insert));
    sqlite3_reset(insert);
}

bool lf_line_store_next(lf_line_store *store, lf_stored_line *line)
{
    if (!store->database || store->problem)
        return false;
    if (!store->giving && !prepare(store, store->labelled ? FIND_JOBS : "", store->labelled ? BY_JOB : IN_ORDER))
        return false;
    store->giving = true;
    sqlite3_stmt *select = store->statement;
    const int result = sqlite3_step(select);
    const char *text = result == SQLITE_ROW ? (const char *)sqlite3_column_text(select, 0) : NULL;
    if (!text) {
        succeeded(store, result == SQLITE_ROW ? SQLITE_NOMEM : result);
        lf_line_store_clear(store);
        return false;
    }
    *line = (lf_stored_line){text + sqlite3_column_int64(select, 1), sqlite3_column_int64(select, 2),
                             sqlite3_column_int64(select, 3)};
    return true;
}

void lf_line_store_clear(lf_line_store *store)
{
    sqlite3_finalize(store->statement);
    sqlite3_close(store->database);
    *store = (lf_line_store){.problem = store->problem};
}
