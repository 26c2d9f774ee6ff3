/* rocpd, the database that rocprofv3 writes by default from ROCm 7. A run's tables share a suffix. */
#include <string.h>

#include "readers/profiles/activities.h"
#include "readers/profiles/traces/database.h"
#include "readers/profiles/traces/rocprofiler.h"
#include "support/error.h"

static const char DISPATCH_TABLE[] = "rocpd_kernel_dispatch";

typedef struct rocpd_reader {
    lf_database *database;
    lf_rocprof_process process;
    lf_map sync_names; /* the ids of their strings */
} rocpd_reader;

static const char *copy_text(const rocpd_reader *r, lf_database_row *record, int column)
{
    return lf_arena_string(r->database->scratch, lf_record_text(record, column));
}

/* The count of CUs has no column. Bad JSON leaves it to the catalogue. */
static void read_cus(const rocpd_reader *r, const char *extdata, int64_t *cus)
{
    lf_json_reader json = lf_json_start_text(extdata);
    const int64_t stated = lf_rocprof_read_agent(&json, r->database->scratch).cus;
    bool cut_off = false;
    if (lf_json_finish(&json, LF_OK, &cut_off, NULL) == LF_OK && !cut_off)
        *cus = stated;
}

static lf_status add_agent(void *context, lf_database_row *record)
{
    enum {
        ID,
        NODE,
        ARCH,
        PRODUCT,
        EXTDATA
    };
    rocpd_reader *r = context;
    lf_rocprof_agent agent = {lf_record_count(record, ID), lf_record_count(record, NODE), copy_text(r, record, ARCH),
                              copy_text(r, record, PRODUCT), LF_UNKNOWN};
    const char *extdata = lf_record_text(record, EXTDATA);
    if (extdata)
        read_cus(r, extdata, &agent.cus);
    lf_rocprof_add_agent(&r->process, &agent);
    return LF_OK;
}

static lf_status add_symbol(void *context, lf_database_row *record)
{
    enum {
        ID,
        DISPLAY_NAME,
        SYMBOL,
        LDS,
        SGPRS,
        ARCH_VGPRS,
        ACCUM_VGPRS
    };
    rocpd_reader *r = context;
    const lf_rocprof_symbol symbol = {
        lf_record_count(record, ID),
        copy_text(r, record, lf_record_text(record, DISPLAY_NAME) ? DISPLAY_NAME : SYMBOL),
        lf_record_count(record, LDS),
        lf_record_count(record, SGPRS),
        lf_record_count(record, ARCH_VGPRS),
        lf_record_count(record, ACCUM_VGPRS),
    };
    lf_rocprof_add_symbol(&r->process, &symbol);
    return LF_OK;
}

static lf_status add_dispatch(void *context, lf_database_row *record)
{
    enum {
        AGENT,
        KERNEL,
        QUEUE,
        LDS,
        START,
        END,
        GRID,
        GROUP = GRID + 3
    };
    rocpd_reader *r = context;
    const lf_rocprof_dispatch dispatch = {
        .line = LF_UNKNOWN,
        .agent_id = lf_record_count(record, AGENT),
        .kernel_id = lf_record_count(record, KERNEL),
        .queue = lf_record_count(record, QUEUE),
        .start_ns = lf_record_count(record, START),
        .duration_ns = lf_record_duration(record, START),
        .lds = lf_record_count(record, LDS),
        .work_items = lf_record_shape(record, GRID),
        .group = lf_record_shape(record, GROUP),
    };
    return lf_rocprof_add_dispatch(&r->process, &dispatch, r->database->error);
}

static lf_status add_copy(void *context, lf_database_row *record)
{
    rocpd_reader *r = context;
    const lf_rocprof_copy copy = {lf_record_count(record, 0), lf_record_count(record, 1), lf_record_count(record, 2),
                                  lf_record_duration(record, 2)};
    return lf_rocprof_add_copy(&r->process, &copy, r->database->error);
}

static lf_status add_string(void *context, lf_database_row *record)
{
    rocpd_reader *r = context;
    const int64_t id = lf_record_count(record, 0);
    const char *text = lf_record_text(record, 1);
    if (text && lf_is_sync_call(text))
        lf_map_put(r->database->scratch, &r->sync_names, &id, sizeof id, r);
    return LF_OK;
}

static lf_status add_region(void *context, lf_database_row *record)
{
    rocpd_reader *r = context;
    const int64_t name = lf_record_count(record, 0);
    if (lf_map_get(&r->sync_names, &name, sizeof name)) {
        const lf_profile_row row = lf_timed_row(LF_UNKNOWN, lf_record_count(record, 1), lf_record_duration(record, 1));
        lf_profile_add_sync(r->database->profile, &row);
    }
    return LF_OK;
}

static lf_status add_counter(void *context, lf_database_row *record)
{
    (void)record;
    ((rocpd_reader *)context)->database->profile->timeline.distorted = true;
    return LF_OK;
}

static lf_status read_run(lf_database *database, const char *suffix)
{
    static const char *const AGENTS[] = {"id", "logical_index", "name", "product_name", "extdata", NULL};
    static const char *const SYMBOLS[] = {
        "id",         "display_name",    "kernel_name",      "group_segment_size",
        "sgpr_count", "arch_vgpr_count", "accum_vgpr_count", NULL,
    };
    static const char *const DISPATCHES[] = {
        "agent_id",
        "kernel_id",
        "queue_id",
        "group_segment_size",
        "start",
        "end",
        "grid_size_x",
        "grid_size_y",
        "grid_size_z",
        "workgroup_size_x",
        "workgroup_size_y",
        "workgroup_size_z",
        NULL,
    };
    static const char *const COPIES[] = {"src_agent_id", "dst_agent_id", "start", "end", NULL};
    static const char *const STRINGS[] = {"id", "string", NULL}, *const REGIONS[] = {"name_id", "start", "end", NULL};
    static const char *const COUNTERS[] = {"id", NULL};
    lf_row_scan scans[] = {
        {"rocpd_info_agent", AGENTS, NULL, add_agent},       {"rocpd_info_kernel_symbol", SYMBOLS, NULL, add_symbol},
        {DISPATCH_TABLE, DISPATCHES, "start", add_dispatch}, {"rocpd_memory_copy", COPIES, NULL, add_copy},
        {"rocpd_string", STRINGS, NULL, add_string},         {"rocpd_region", REGIONS, NULL, add_region},
        {"rocpd_pmc_event", COUNTERS, NULL, add_counter},
    };
    rocpd_reader r = {database, {.profile = database->profile, .scratch = database->scratch}, {0}};
    for (size_t i = 0; i < LF_COUNT(scans); i++) {
        scans[i].table = lf_arena_printf(database->scratch, "%s%s", scans[i].table, suffix);
        LF_TRY(lf_database_scan(database, &scans[i], &r));
    }
    return LF_OK;
}

static bool recognise(const lf_database *database)
{
    for (size_t i = 0; i < database->tables.count; i++)
        if (lf_after_prefix(database->tables.items[i], DISPATCH_TABLE))
            return true;
    return false;
}

static lf_status read_runs(lf_database *database)
{
    for (size_t i = 0; i < database->tables.count; i++) {
        const char *suffix = lf_after_prefix(database->tables.items[i], DISPATCH_TABLE);
        if (suffix)
            LF_TRY(read_run(database, suffix));
    }
    if (database->profile->groups.count > 0)
        lf_profile_note(database->profile, "rocpd stores the host's name and the whole environment of the process: "
                                           "take care before sharing this file");
    else if (!database->profile->cut_off)
        lf_profile_note(database->profile, "profile with `rocprofv3 --kernel-trace` to record kernels");
    return LF_OK;
}

const lf_database_kind lf_rocpd_database = {"rocpd", LF_VENDOR_AMD, recognise, read_runs};
