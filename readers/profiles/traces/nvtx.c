#include "readers/profiles/traces/nvtx.h"

#include <string.h>

#include "support/error.h"

enum {
    MAX_REGISTERED = 1 << 16
};

typedef struct nvtx_reader {
    lf_ranges *ranges;
    lf_map registered; /* a string's id gives its label */
} nvtx_reader;

/* PyTorch numbers each range: "aten::mm, seq = 3, op_id = 7, sizes = [[2, 2]]". */
static const char *label_of(nvtx_reader *r, const char *text)
{
    static const char *const SUFFIXES[] = {", seq = ", ", op_id = ", ", sizes = "};
    size_t length = strlen(text);
    for (size_t i = 0; i < LF_COUNT(SUFFIXES); i++) {
        const char *suffix = memmem(text, length, SUFFIXES[i], strlen(SUFFIXES[i]));
        length = suffix ? (size_t)(suffix - text) : length;
    }
    return lf_ranges_name(r->ranges, text, length);
}

static lf_status want_string(void *context, lf_database_row *record)
{
    nvtx_reader *r = context;
    const int64_t id = lf_record_count(record, 0);
    if (lf_known(id) && !(r->ranges->too_many_names |= r->registered.count == MAX_REGISTERED))
        lf_map_put(r->ranges->scratch, &r->registered, &id, sizeof id, "");
    return LF_OK;
}

static lf_status keep_string(void *context, lf_database_row *record)
{
    nvtx_reader *r = context;
    const int64_t id = lf_record_count(record, 0);
    const char *text = lf_map_get(&r->registered, &id, sizeof id) ? lf_record_text(record, 1) : NULL;
    if (text)
        lf_map_put(r->ranges->scratch, &r->registered, &id, sizeof id, label_of(r, text));
    return LF_OK;
}

static lf_status add_range(void *context, lf_database_row *record)
{
    enum {
        STRING,
        TEXT,
        THREAD,
        START
    };
    nvtx_reader *r = context;
    const int64_t id = lf_record_count(record, STRING), duration = lf_record_duration(record, START);
    if (duration <= 0)
        return LF_OK;
    const char *text = lf_record_text(record, TEXT);
    const char *label = text ? label_of(r, text) : lf_map_get(&r->registered, &id, sizeof id);
    const lf_caller_part part = label && lf_after_prefix(label, "aten::") ? LF_CALLER_OPERATOR : LF_CALLER_ANNOTATION;
    /* One that was open when the session began starts below zero. */
    const int64_t start = lf_record_count(record, START), end = lf_record_count(record, START + 1);
    lf_ranges_add(r->ranges, part, lf_record_count(record, THREAD), lf_or(start, 0), end - lf_or(start, 0), label);
    return LF_OK;
}

lf_status lf_read_nvtx_ranges(lf_database *database, lf_ranges *ranges)
{
    static const char *const IDS[] = {"textId", NULL}, *const STRINGS[] = {"id", "value", NULL};
    static const char *const RANGES[] = {"textId", "text", "globalTid", "start", "end", NULL};
    nvtx_reader r = {.ranges = ranges};
    LF_TRY(lf_database_scan(database, &(lf_row_scan){"NVTX_EVENTS", IDS, NULL, want_string}, &r));
    if (r.registered.count > 0)
        LF_TRY(lf_database_scan(database, &(lf_row_scan){"StringIds", STRINGS, NULL, keep_string}, &r));
    return lf_database_scan(database, &(lf_row_scan){"NVTX_EVENTS", RANGES, NULL, add_range}, &r);
}
