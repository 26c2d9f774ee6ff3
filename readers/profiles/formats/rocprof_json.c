/* What `rocprofv3 --output-format json` writes: an object for each process. */
#include <string.h>

#include "readers/profiles/traces/fence.h"
#include "readers/profiles/traces/rocprofiler.h"
#include "readers/profiles/traces/shapes.h"
#include "readers/profiles/traces/spill.h"
#include "support/error.h"

/* Dispatches wait here for the end of their process, since its symbols may come after them. */
typedef struct waiting_dispatches {
    lf_spill records;
    int64_t count;
    int64_t latest_id;
} waiting_dispatches;

typedef struct rocprof_json_reader {
    lf_json_reader json;
    lf_rocprof_process process;
    waiting_dispatches traced, counted, copies; /* the last are of lf_rocprof_copy */
} rocprof_json_reader;

static lf_likeness recognise(const char *head, size_t length)
{
    (void)length;
    const char *json = lf_find_document(head);
    return json && *json == '{' && strstr(json, "\"rocprofiler-sdk-tool\"") ? LF_CERTAIN : LF_UNLIKE;
}

static lf_dim3 read_shape(lf_json_reader *json)
{
    static const lf_json_key KEYS[] = {LF_JSON_KEY("x"), LF_JSON_KEY("y"), LF_JSON_KEY("z"), {0}};
    int64_t sides[] = {LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN};
    if (lf_json_enter_object(json))
        for (int key; (key = lf_json_member(json, KEYS)) != LF_JSON_END;)
            sides[key] = lf_json_read_count(json);
    return lf_recorded_shape(sides[0], sides[1], sides[2]);
}

static void read_agent(rocprof_json_reader *r)
{
    const lf_rocprof_agent agent = lf_rocprof_read_agent(&r->json, r->process.scratch);
    if (!r->json.stopped)
        lf_rocprof_add_agent(&r->process, &agent);
}

static void read_symbol(rocprof_json_reader *r)
{
    enum {
        ID,
        LDS,
        SGPRS,
        ARCH_VGPRS,
        ACCUM_VGPRS,
        FORMATTED_NAME,
        SYMBOL
    };
    static const lf_json_key KEYS[] = {
        [ID] = LF_JSON_KEY("kernel_id"),
        [LDS] = LF_JSON_KEY("group_segment_size"),
        [SGPRS] = LF_JSON_KEY("sgpr_count"),
        [ARCH_VGPRS] = LF_JSON_KEY("arch_vgpr_count"),
        [ACCUM_VGPRS] = LF_JSON_KEY("accum_vgpr_count"),
        [FORMATTED_NAME] = LF_JSON_KEY("formatted_kernel_name"),
        [SYMBOL] = LF_JSON_KEY("kernel_name"),
        {0},
    };
    lf_rocprof_symbol symbol = {LF_UNKNOWN, NULL, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN};
    int64_t *const counts[] = {&symbol.id, &symbol.static_lds, &symbol.sgprs, &symbol.arch_vgprs, &symbol.accum_vgprs};
    if (!lf_json_enter_object(&r->json))
        return;
    for (int key; (key = lf_json_member(&r->json, KEYS)) != LF_JSON_END;) {
        if (key < FORMATTED_NAME) {
            *counts[key] = lf_json_read_count(&r->json);
        } else {
            const char *name = lf_json_read_copy(&r->json, r->process.scratch);
            if (name && (key == FORMATTED_NAME || !symbol.name))
                symbol.name = name;
        }
    }
    if (!r->json.stopped)
        lf_rocprof_add_symbol(&r->process, &symbol);
}

typedef struct record {
    lf_rocprof_dispatch dispatch;
    int64_t id, end_ns;
} record;

/* A record of counters holds a dispatch_data, and that or a record of the trace holds a dispatch_info. */
static void read_record_members(lf_json_reader *json, record *found, int levels)
{
    enum {
        ID,
        KERNEL,
        LDS,
        START,
        END,
        AGENT,
        QUEUE,
        GRID,
        GROUP,
        INFO,
        DATA
    };
    static const lf_json_key KEYS[] = {
        [ID] = LF_JSON_KEY("dispatch_id"),         [KERNEL] = LF_JSON_KEY("kernel_id"),
        [LDS] = LF_JSON_KEY("group_segment_size"), [START] = LF_JSON_KEY("start_timestamp"),
        [END] = LF_JSON_KEY("end_timestamp"),      [AGENT] = LF_JSON_KEY("agent_id"),
        [QUEUE] = LF_JSON_KEY("queue_id"),         [GRID] = LF_JSON_KEY("grid_size"),
        [GROUP] = LF_JSON_KEY("workgroup_size"),   [INFO] = LF_JSON_KEY("dispatch_info"),
        [DATA] = LF_JSON_KEY("dispatch_data"),     {0},
    };
    lf_rocprof_dispatch *d = &found->dispatch;
    int64_t *const counts[] = {&found->id,     &d->kernel_id, &d->lds,  &d->start_ns,
                               &found->end_ns, &d->agent_id,  &d->queue};
    if (!lf_json_enter_object(json))
        return;
    for (int key; (key = lf_json_member(json, KEYS)) != LF_JSON_END;) {
        if (key < GRID)
            *counts[key] = key < AGENT ? lf_json_read_count(json) : lf_rocprof_read_handle(json);
        else if (key < INFO)
            *(key == GRID ? &d->work_items : &d->group) = read_shape(json);
        else if (levels > 0)
            read_record_members(json, found, levels - 1);
        else
            lf_json_skip(json);
    }
}

static void read_record(rocprof_json_reader *r, waiting_dispatches *waiting)
{
    record found = {
        {r->json.line, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, LF_DIM3_UNKNOWN,
         LF_DIM3_UNKNOWN},
        LF_UNKNOWN,
        LF_UNKNOWN,
    };
    read_record_members(&r->json, &found, 2);
    /* A dispatch that is replayed for more counters has a record for each pass. */
    if (r->json.stopped || (waiting == &r->counted && found.id > 0 && found.id == waiting->latest_id))
        return;
    if (found.dispatch.start_ns > 0 && found.end_ns >= found.dispatch.start_ns)
        found.dispatch.duration_ns = found.end_ns - found.dispatch.start_ns;
    waiting->latest_id = found.id;
    lf_spill_put(&waiting->records, waiting->count++, &found.dispatch);
}

static void read_traced(rocprof_json_reader *r)
{
    read_record(r, &r->traced);
}

static void read_counted(rocprof_json_reader *r)
{
    read_record(r, &r->counted);
}

static void read_copy(rocprof_json_reader *r)
{
    static const lf_json_key KEYS[] = {LF_JSON_KEY("src_agent_id"),
                                       LF_JSON_KEY("dst_agent_id"),
                                       LF_JSON_KEY("start_timestamp"),
                                       LF_JSON_KEY("end_timestamp"),
                                       {0}};
    lf_rocprof_copy copy = {LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN};
    int64_t end_ns = LF_UNKNOWN;
    int64_t *const figures[] = {&copy.from_agent, &copy.to_agent, &copy.start_ns, &end_ns};
    if (lf_json_enter_object(&r->json))
        for (int key; (key = lf_json_member(&r->json, KEYS)) != LF_JSON_END;)
            *figures[key] = key < 2 ? lf_rocprof_read_handle(&r->json) : lf_json_read_count(&r->json);
    if (r->json.stopped || copy.start_ns <= 0 || end_ns < copy.start_ns)
        return;
    copy.duration_ns = end_ns - copy.start_ns;
    lf_spill_put(&r->copies.records, r->copies.count++, &copy);
}

static void read_each(rocprof_json_reader *r, void (*read_element)(rocprof_json_reader *))
{
    if (lf_json_enter_array(&r->json))
        while (lf_json_element(&r->json))
            read_element(r);
}

static void read_records(rocprof_json_reader *r)
{
    static const lf_json_key KEYS[] = {
        LF_JSON_KEY("kernel_dispatch"), LF_JSON_KEY("counter_collection"), LF_JSON_KEY("memory_copy"), {0}};
    static void (*const READERS[])(rocprof_json_reader *) = {read_traced, read_counted, read_copy};
    if (lf_json_enter_object(&r->json))
        for (int key; (key = lf_json_member(&r->json, KEYS)) != LF_JSON_END;)
            read_each(r, READERS[key]);
}

/* Counters may be collected with a trace or without, and then describe the same dispatches. */
static lf_status add_dispatches(rocprof_json_reader *r, lf_error *error)
{
    waiting_dispatches *waiting = r->traced.count > 0 ? &r->traced : &r->counted;
    for (int64_t i = 0; i < waiting->count; i++) {
        lf_rocprof_dispatch dispatch;
        lf_spill_get(&waiting->records, i, &dispatch);
        if (!waiting->records.problem)
            LF_TRY(lf_rocprof_add_dispatch(&r->process, &dispatch, error));
    }
    r->process.profile->timeline.distorted |= r->counted.count > 0;
    for (int64_t i = 0; i < r->copies.count; i++) {
        lf_rocprof_copy copy;
        lf_spill_get(&r->copies.records, i, &copy);
        LF_TRY(lf_rocprof_add_copy(&r->process, &copy, error));
    }
    return LF_OK;
}

static lf_status read_process(rocprof_json_reader *r, lf_profile *profile, lf_error *error)
{
    enum {
        AGENTS,
        SYMBOLS,
        BUFFERS,
        CALLBACKS
    };
    static const lf_json_key KEYS[] = {
        [AGENTS] = LF_JSON_KEY("agents"),
        [SYMBOLS] = LF_JSON_KEY("kernel_symbols"),
        [BUFFERS] = LF_JSON_KEY("buffer_records"),
        [CALLBACKS] = LF_JSON_KEY("callback_records"),
        {0},
    };
    if (!lf_json_enter_object(&r->json))
        return LF_OK;
    r->process = (lf_rocprof_process){.profile = profile, .scratch = lf_arena_new()};
    if (!r->process.scratch)
        return lf_fail_memory(error);
    lf_arena_start_ration(r->process.scratch);
    r->traced.count = r->counted.count = r->copies.count = r->counted.latest_id = 0;
    for (int key; (key = lf_json_member(&r->json, KEYS)) != LF_JSON_END;) {
        if (key == BUFFERS || key == CALLBACKS)
            read_records(r);
        else
            read_each(r, key == AGENTS ? read_agent : read_symbol);
    }
    lf_status status = lf_arena_failed(r->process.scratch) ? lf_fail_memory(error) : add_dispatches(r, error);
    status = lf_arena_end_ration(r->process.scratch, status, profile->path, error);
    lf_arena_free(r->process.scratch);
    return status;
}

static lf_status read_processes(rocprof_json_reader *r, lf_profile *profile, lf_error *error)
{
    static const lf_json_key KEYS[] = {LF_JSON_KEY("rocprofiler-sdk-tool"), {0}};
    lf_json_enter_object(&r->json);
    while (lf_json_member(&r->json, KEYS) != LF_JSON_END) {
        if (lf_json_peek(&r->json) == '{')
            LF_TRY(read_process(r, profile, error));
        else if (lf_json_enter_array(&r->json))
            while (lf_json_element(&r->json))
                LF_TRY(read_process(r, profile, error));
    }
    return LF_OK;
}

static lf_status read_results(lf_source *source, lf_profile *profile, lf_error *error)
{
    const waiting_dispatches empty = {.records = {.record_size = sizeof(lf_rocprof_dispatch)}};
    rocprof_json_reader r = {.json = lf_start_document(source),
                             .traced = empty,
                             .counted = empty,
                             .copies.records.record_size = sizeof(lf_rocprof_copy)};
    lf_status status = read_processes(&r, profile, error);
    status = lf_finish_document(&r.json, status, profile, error);
    status = lf_spill_finish(&r.traced.records, status, profile->path, error);
    status = lf_spill_finish(&r.copies.records, status, profile->path, error);
    return lf_spill_finish(&r.counted.records, status, profile->path, error);
}

const lf_profile_format lf_rocprof_json_format = {"rocprofv3-json", recognise, read_results, .vendor = LF_VENDOR_AMD,
                                                  .takes_bytes = true};
