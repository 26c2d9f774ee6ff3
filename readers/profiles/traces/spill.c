/* A direct-mapped cache of pages, over one of SQLite's private temporary databases, which vanish even on a crash. */
#include "readers/profiles/traces/spill.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

#include "support/error.h"

enum {
    CACHED_PAGES = 251 /* prime, so that the runs of keys of several processes do not meet in step */
};

typedef struct lf_spill_store {
    sqlite3 *database; /* NULL until a page is evicted */
    sqlite3_stmt *save, *load;
    struct {
        int64_t page;
        bool changed;
    } slots[CACHED_PAGES];
    char pages[];
} store;

static bool succeeded(lf_spill *spill, int result)
{
    if (result != SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE && !spill->problem)
        spill->problem = sqlite3_errstr(result);
    return !spill->problem;
}

static bool open_database(lf_spill *spill)
{
    static const char SETUP[] = "PRAGMA page_size = 16384; PRAGMA cache_size = -256; PRAGMA journal_mode = OFF;"
                                "BEGIN; CREATE TABLE pages (id INTEGER PRIMARY KEY, data BLOB)";
    store *s = spill->store;
    return succeeded(spill, sqlite3_open_v2("", &s->database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL)) &&
           succeeded(spill, sqlite3_exec(s->database, SETUP, NULL, NULL, NULL)) &&
           succeeded(spill, sqlite3_prepare_v2(s->database, "REPLACE INTO pages VALUES (?, ?)", -1, &s->save, NULL)) &&
           succeeded(spill, sqlite3_prepare_v2(s->database, "SELECT data FROM pages WHERE id = ?", -1, &s->load, NULL));
}

static void save_page(lf_spill *spill, int64_t page, const char *data, size_t size)
{
    store *s = spill->store;
    if (!s->database && !open_database(spill))
        return;
    sqlite3_bind_int64(s->save, 1, page);
    sqlite3_bind_blob64(s->save, 2, data, size, SQLITE_STATIC);
    succeeded(spill, sqlite3_step(s->save));
    sqlite3_reset(s->save);
}

static void load_page(lf_spill *spill, int64_t page, char *data, size_t size)
{
    sqlite3_stmt *load = spill->store->load;
    memset(data, 0, size);
    if (!load)
        return;
    sqlite3_bind_int64(load, 1, page);
    const int result = sqlite3_step(load);
    if (succeeded(spill, result) && result == SQLITE_ROW) {
        const void *saved = sqlite3_column_blob(load, 0);
        if (saved)
            memcpy(data, saved, size);
        else
            succeeded(spill, SQLITE_NOMEM);
    }
    sqlite3_reset(load);
}

static char *find_record(lf_spill *spill, int64_t key, bool changing)
{
    const size_t page_size = LF_SPILL_PAGE_RECORDS * spill->record_size;
    if (!spill->store && changing && !(spill->store = calloc(1, sizeof(store) + CACHED_PAGES * page_size)))
        succeeded(spill, SQLITE_NOMEM);
    store *s = spill->store;
    if (!s || spill->problem || !lf_known(key))
        return NULL;
    const int64_t page = key / LF_SPILL_PAGE_RECORDS;
    const size_t slot = (size_t)(page % CACHED_PAGES);
    char *data = s->pages + slot * page_size;
    if (s->slots[slot].page != page) {
        if (s->slots[slot].changed)
            save_page(spill, s->slots[slot].page, data, page_size);
        load_page(spill, page, data, page_size);
        s->slots[slot].page = page;
        s->slots[slot].changed = false;
    }
    s->slots[slot].changed |= changing;
    return data + (size_t)(key % LF_SPILL_PAGE_RECORDS) * spill->record_size;
}

void lf_spill_put(lf_spill *spill, int64_t key, const void *record)
{
    char *place = find_record(spill, key, true);
    if (place)
        memcpy(place, record, spill->record_size);
}

void lf_spill_get(lf_spill *spill, int64_t key, void *record)
{
    const char *place = find_record(spill, key, false);
    if (place)
        memcpy(record, place, spill->record_size);
    else
        memset(record, 0, spill->record_size);
}

lf_status lf_spill_finish(lf_spill *spill, lf_status status, const char *path, lf_error *error)
{
    store *s = spill->store;
    if (s) {
        sqlite3_finalize(s->save);
        sqlite3_finalize(s->load);
        sqlite3_close(s->database);
        free(s);
        spill->store = NULL;
    }
    if (status == LF_OK && spill->problem)
        return lf_fail_io(error, path, "cannot keep its launches in a temporary file (see TMPDIR): %s", spill->problem);
    return status;
}
