#include "readers/profiles/traces/database.h"

#include <errno.h>
#include <limits.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "readers/profiles/traces/shapes.h"
#include "support/buffers.h"
#include "support/error.h"

enum {
    HEADER_SIZE = 100,
    MAX_VALUE_LENGTH = 16 << 20,
    MAX_TABLES = 10000,
    STEPS_PER_CHECK = 10000,
    STEPS_PER_BYTE = 32 /* a row takes 6 bytes at least, and 60 steps at most */
};

static const int64_t MAX_COPY_SIZE = INT64_C(64) << 30;

typedef struct file_header {
    int64_t page_size;
    int64_t file_size; /* as it was written */
} file_header;

static int64_t big_endian(const char *bytes, size_t count)
{
    int64_t value = 0;
    for (size_t i = 0; i < count; i++)
        value = value << 8 | (unsigned char)bytes[i];
    return value;
}

/* https://www.sqlite.org/fileformat.html#the_database_header */
static lf_status read_header(lf_source *source, file_header *header, lf_error *error)
{
    size_t length;
    const char *head = lf_source_head(source, &length);
    if (length < HEADER_SIZE)
        return lf_fail_at(error, lf_source_name(source), LF_UNKNOWN, "the database is cut off inside its header");
    const int64_t page_size = big_endian(head + 16, 2);
    header->page_size = page_size <= 1 ? 65536 : page_size;
    const bool page_count_valid = memcmp(head + 24, head + 92, 4) == 0;
    header->file_size = page_count_valid ? header->page_size * big_endian(head + 28, 4) : 0;
    return LF_OK;
}

static int64_t size_of_file(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 ? info.st_size : LF_UNKNOWN;
}

static lf_status fail(const lf_database *database, int result)
{
    if (result == SQLITE_NOMEM)
        return lf_fail_memory(database->error);
    if (result == SQLITE_INTERRUPT)
        return lf_fail_at(database->error, database->profile->path, LF_UNKNOWN,
                          "the database is damaged: a table has more rows than the file has room for");
    return lf_fail_at(database->error, database->profile->path, LF_UNKNOWN, "cannot read the database%s: %s",
                      database->profile->cut_off ? ", which is cut off" : "", sqlite3_errmsg(database->connection));
}

/* Pages that point many times to the same page make a table without end, and SQLite does not notice. */
static int out_of_steps(void *context)
{
    lf_database *database = context;
    return (database->steps_left -= STEPS_PER_CHECK) < 0;
}

static lf_status run_query(lf_database *database, const char *query, lf_status (*visit)(void *, lf_database_row *),
                           void *context)
{
    database->steps_left = lf_saturating_multiply(database->file_size + STEPS_PER_CHECK, STEPS_PER_BYTE);
    sqlite3_stmt *statement;
    int result = sqlite3_prepare_v2(database->connection, query, -1, &statement, NULL);
    if (result != SQLITE_OK)
        return fail(database, result);
    lf_status status = LF_OK;
    while (status == LF_OK && (result = sqlite3_step(statement)) == SQLITE_ROW)
        status = visit(context, statement);
    if (status == LF_OK && result != SQLITE_DONE && !(result == SQLITE_CORRUPT && database->profile->cut_off))
        status = fail(database, result);
    sqlite3_finalize(statement);
    return status;
}

static lf_status add_table(void *context, lf_database_row *record)
{
    lf_database *database = context;
    if (database->tables.count == MAX_TABLES)
        return lf_fail_at(database->error, database->profile->path, LF_UNKNOWN, "has more than %d tables", MAX_TABLES);
    if (lf_record_text(record, 0))
        lf_list_printf(database->scratch, &database->tables, "%s", lf_record_text(record, 0));
    return LF_OK;
}

static lf_status open_file(lf_database *database, lf_buffers buffers, const char *path)
{
    /* `immutable` takes no locks and leaves no files beside this one, but would miss what a write-ahead log holds. */
    const char *log = lf_arena_printf(database->scratch, "%s-wal", path);
    const int64_t log_size = lf_or(size_of_file(log), 0);
    lf_note_file_read(buffers, log);
    database->file_size = lf_saturating_add(lf_or(size_of_file(path), 0), log_size);
    lf_text uri = {0};
    lf_text_add(&uri, "file:");
    for (const char *c = path; *c; c++)
        lf_text_printf(&uri, "%%%02x", (unsigned)(unsigned char)*c);
    lf_text_add(&uri, log_size == 0 ? "?immutable=1" : "");
    const int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    const int result = uri.failed ? SQLITE_NOMEM : sqlite3_open_v2(uri.data, &database->connection, flags, NULL);
    lf_text_free(&uri);
    if (result != SQLITE_OK)
        return fail(database, result);

    sqlite3 *connection = database->connection;
    sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_progress_handler(connection, STEPS_PER_CHECK, out_of_steps, database);
    sqlite3_drop_modules(connection, NULL);
    sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, MAX_VALUE_LENGTH);
    /* Despite its name, this is what makes SQLite read a file that is shorter than its header says. */
    sqlite3_db_config(connection, SQLITE_DBCONFIG_WRITABLE_SCHEMA, (int)database->profile->cut_off, NULL);
    sqlite3_exec(connection, "PRAGMA cell_size_check = ON", NULL, NULL, NULL);
    return run_query(database, "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0", add_table,
                     database);
}

/* SQLite would fill the rest of a partial page with zeros, and read those as figures, so the copy has none. */
static lf_status write_whole_pages(lf_database *database, lf_source *source, const file_header *header, FILE *copy)
{
    const char *path = database->profile->path;
    int64_t size = 0;
    size_t length;
    for (const char *chunk; !ferror(copy) && (chunk = lf_source_chunk(source, &length));) {
        if ((size += (int64_t)length) > MAX_COPY_SIZE)
            return lf_fail_at(database->error, path, LF_UNKNOWN, "a database over 64 GiB must be a plain file");
        fwrite(chunk, 1, length, copy);
    }
    if (ferror(copy) || fflush(copy) != 0 || ftruncate(fileno(copy), lf_round_down(size, header->page_size)) != 0)
        return lf_fail_io(database->error, path, "cannot write a temporary copy (see TMPDIR): %s", strerror(errno));
    database->profile->cut_off = size < header->file_size;
    return lf_source_status(source, database->error);
}

static lf_status open_copy(lf_database *database, lf_source *source, const file_header *header)
{
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/launchfit-XXXXXX", folder && *folder ? folder : "/tmp");
    const int descriptor = mkstemp(path);
    if (descriptor < 0)
        return lf_fail_io(database->error, database->profile->path, "cannot make a temporary copy (see TMPDIR): %s",
                          strerror(errno));
    FILE *copy = fdopen(descriptor, "wb");
    lf_status status = copy ? write_whole_pages(database, source, header, copy) : lf_fail_memory(database->error);
    if (copy)
        fclose(copy);
    else
        close(descriptor);
    if (status == LF_OK)
        status = open_file(database, lf_source_buffers(source), path);
    unlink(path);
    return status;
}

lf_status lf_database_open(lf_source *source, lf_profile *profile, lf_database *database, lf_error *error)
{
    *database = (lf_database){.profile = profile, .scratch = lf_arena_new(), .error = error};
    if (!database->scratch)
        return lf_fail_memory(error);
    lf_arena_start_ration(database->scratch);
    file_header header;
    LF_TRY(read_header(source, &header, error));
    const char *path = lf_source_plain_path(source);
    if (!path || size_of_file(path) < header.file_size)
        return open_copy(database, source, &header);
    return open_file(database, lf_source_buffers(source), path);
}

lf_status lf_database_close(lf_database *database, lf_status status)
{
    sqlite3_close(database->connection);
    if (!database->scratch)
        return status;
    if (status == LF_OK && lf_arena_failed(database->scratch))
        status = lf_fail_memory(database->error);
    status = lf_arena_end_ration(database->scratch, status, database->profile->path, database->error);
    lf_arena_free(database->scratch);
    return status;
}

bool lf_database_has(const lf_database *database, const char *table)
{
    for (size_t i = 0; i < database->tables.count; i++)
        if (sqlite3_stricmp(database->tables.items[i], table) == 0)
            return true;
    return false;
}

typedef struct column_search {
    const char *const *wanted;
    uint64_t found; /* a bit for each */
} column_search;

static lf_status note_column(void *context, lf_database_row *record)
{
    column_search *search = context;
    for (size_t i = 0; search->wanted[i]; i++)
        if (sqlite3_stricmp(search->wanted[i], lf_record_text(record, 1)) == 0)
            search->found |= UINT64_C(1) << i;
    return LF_OK;
}

/* Frees the query. */
static lf_status run_built_query(lf_database *database, char *query, lf_status (*visit)(void *, lf_database_row *),
                                 void *context)
{
    const lf_status status = query ? run_query(database, query, visit, context) : lf_fail_memory(database->error);
    sqlite3_free(query);
    return status;
}

lf_status lf_database_scan(lf_database *database, const lf_row_scan *scan, void *context)
{
    if (!lf_database_has(database, scan->table))
        return LF_OK;
    /* table_info leaves out generated columns. */
    column_search search = {scan->columns, 0};
    LF_TRY(run_built_query(database, sqlite3_mprintf("PRAGMA table_info(%Q)", scan->table), note_column, &search));

    sqlite3_str *query = sqlite3_str_new(database->connection);
    for (size_t i = 0; scan->columns[i]; i++) {
        sqlite3_str_appendall(query, i == 0 ? "SELECT " : ", ");
        if (!(search.found >> i & 1))
            sqlite3_str_appendall(query, "NULL AS ");
        sqlite3_str_appendf(query, "\"%w\"", scan->columns[i]);
    }
    sqlite3_str_appendf(query, " FROM \"%w\" NOT INDEXED", scan->table);
    if (scan->order && !database->profile->cut_off)
        sqlite3_str_appendf(query, " ORDER BY \"%w\"", scan->order);
    return run_built_query(database, sqlite3_str_finish(query), scan->visit, context);
}

int64_t lf_record_count(lf_database_row *record, int column)
{
    if (sqlite3_column_type(record, column) != SQLITE_INTEGER)
        return LF_UNKNOWN;
    return lf_max(sqlite3_column_int64(record, column), LF_UNKNOWN);
}

lf_dim3 lf_record_shape(lf_database_row *record, int first)
{
    return lf_recorded_shape(lf_record_count(record, first), lf_record_count(record, first + 1),
                             lf_record_count(record, first + 2));
}

int64_t lf_record_duration(lf_database_row *record, int first)
{
    /* Nsight Systems counts from the start of the session, and what was in flight by then starts below zero. */
    const bool timed = sqlite3_column_type(record, first) == SQLITE_INTEGER &&
                       sqlite3_column_type(record, first + 1) == SQLITE_INTEGER;
    const int64_t start = sqlite3_column_int64(record, first), end = sqlite3_column_int64(record, first + 1);
    int64_t duration;
    /* CUPTI writes two zeros for a kernel that it could not time. */
    if (!timed || (start == 0 && end == 0) || __builtin_sub_overflow(end, start, &duration))
        return LF_UNKNOWN;
    return lf_max(duration, LF_UNKNOWN);
}

const char *lf_record_text(lf_database_row *record, int column)
{
    const char *text = (const char *)sqlite3_column_text(record, column);
    return text && *text ? text : NULL;
}
