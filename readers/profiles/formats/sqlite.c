/* SQLite files, which only their tables tell apart. */
#include <string.h>

#include "readers/profiles/traces/database.h"
#include "support/error.h"

static const lf_database_kind *const KINDS[] = {&lf_nsys_database, &lf_nvvp_database, &lf_rocpd_database};

static lf_likeness recognise(const char *head, size_t length)
{
    static const char MAGIC[] = "SQLite format 3";
    return length >= sizeof MAGIC && memcmp(head, MAGIC, sizeof MAGIC) == 0 ? LF_CERTAIN : LF_UNLIKE;
}

static lf_status read_tables(lf_database *database)
{
    lf_profile *profile = database->profile;
    for (size_t i = 0; i < LF_COUNT(KINDS); i++) {
        if (KINDS[i]->recognise(database)) {
            profile->format = KINDS[i]->format;
            profile->vendor = KINDS[i]->vendor;
            return KINDS[i]->read(database);
        }
    }
    if (profile->cut_off)
        return lf_fail_at(database->error, profile->path, LF_UNKNOWN, "the database is cut off before its tables");
    lf_profile_note(profile, "it has none of the tables of Nsight Systems, nvprof or rocpd; if it is "
                             "rocprof's results.db, audit the results.csv beside it");
    return LF_OK;
}

static lf_status read_database(lf_source *source, lf_profile *profile, lf_error *error)
{
    lf_database database;
    const lf_status status = lf_database_open(source, profile, &database, error);
    return lf_database_close(&database, status == LF_OK ? read_tables(&database) : status);
}

const lf_profile_format lf_sqlite_format = {"sqlite", recognise, read_database, .vendor = LF_UNKNOWN,
                                            .takes_bytes = true};
