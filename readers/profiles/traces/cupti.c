/* The databases of Nsight Systems and nvprof. Both hold CUPTI's activity records, under slightly different names. */
#include <string.h>

#include "readers/profiles/activities.h"
#include "readers/profiles/traces/cuda_device.h"
#include "readers/profiles/traces/database.h"
#include "readers/profiles/traces/launch_calls.h"
#include "readers/profiles/traces/nvtx.h"
#include "support/error.h"

enum {
    ID_BITS = 24, /* Nsight Systems packs a machine, a process and a thread into one number */
    CORRELATION_BITS = 32,
    COOPERATIVE_LAUNCH_TYPES = 2 /* on one device, and on several */
};

typedef struct dialect {
    const char *strings, *string_id;
    const char *kernel_name;
    const char *devices, *sm_count, *major, *minor;
    int64_t first_cooperative_type;
} dialect;

static const dialect NSYS = {"StringIds", "id",           "demangledName", "TARGET_INFO_GPU",
                             "smCount",   "computeMajor", "computeMinor",  2};
static const dialect NVVP = {"StringTable",
                             "_id_",
                             "name",
                             "CUPTI_ACTIVITY_KIND_DEVICE",
                             "numMultiprocessors",
                             "computeCapabilityMajor",
                             "computeCapabilityMinor",
                             1};

static const char *const KERNEL_TABLES[] = {"CUPTI_ACTIVITY_KIND_KERNEL", "CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL",
                                            "CUPTI_ACTIVITY_KIND_CDP_KERNEL"};
static const char *const CALL_TABLES[] = {"CUPTI_ACTIVITY_KIND_RUNTIME", "CUPTI_ACTIVITY_KIND_DRIVER"};

static const char *const COPY_TABLES[] = {"CUPTI_ACTIVITY_KIND_MEMCPY", "CUPTI_ACTIVITY_KIND_MEMCPY2",
                                          "CUPTI_ACTIVITY_KIND_MEMSET"};
static const char GRAPH_TABLE[] = "CUPTI_ACTIVITY_KIND_GRAPH_TRACE";

typedef struct api_call {
    int64_t duration_ns; /* 0 if there is none */
    int64_t end_ns;
    bool launches_graph;
} api_call;

typedef struct cupti_reader {
    lf_database *database;
    const dialect *dialect;
    lf_map names;   /* a string's id gives its text, for the strings that are needed */
    lf_map gpu_ids; /* a process and its number for a GPU give the machine's number */
    lf_spill calls; /* a process and a correlation give an api_call */
    bool in_runtime_table;
    lf_ranges ranges; /* whose answers have the same keys */
    lf_untimed_calls untimed;
} cupti_reader;

static lf_status want_name(void *context, lf_database_row *record)
{
    cupti_reader *r = context;
    const int64_t id = lf_record_count(record, 0);
    if (r->names.count == LF_MAX_DISTINCT_LAUNCHES)
        return lf_fail_at(r->database->error, r->database->profile->path, LF_UNKNOWN, "more than %d distinct names",
                          LF_MAX_DISTINCT_LAUNCHES);
    lf_map_put(r->database->scratch, &r->names, &id, sizeof id, "");
    return LF_OK;
}

static lf_status keep_name(void *context, lf_database_row *record)
{
    cupti_reader *r = context;
    const int64_t id = lf_record_count(record, 0);
    const char *text = lf_record_text(record, 1);
    const bool telling_call =
        text && r->names.count < LF_MAX_DISTINCT_LAUNCHES && (lf_is_sync_call(text) || strstr(text, "GraphLaunch"));
    if (lf_known(id) && (telling_call || lf_map_get(&r->names, &id, sizeof id)))
        lf_map_put(r->database->scratch, &r->names, &id, sizeof id, lf_arena_string(r->database->scratch, text));
    return LF_OK;
}

/* A name is an id in the table of strings, except where a GPU's is written out. */
static const char *name_in(const cupti_reader *r, lf_database_row *record, int column)
{
    const int64_t id = lf_record_count(record, column);
    const char *name = lf_known(id) ? lf_map_get(&r->names, &id, sizeof id) : lf_record_text(record, column);
    return name && *name ? name : NULL;
}

static lf_status read_names(cupti_reader *r)
{
    const dialect *d = r->dialect;
    const char *const kernel_name[] = {d->kernel_name, NULL}, *const device_name[] = {"name", NULL};
    const char *const strings[] = {d->string_id, "value", NULL};
    for (size_t i = 0; i < LF_COUNT(KERNEL_TABLES); i++)
        LF_TRY(lf_database_scan(r->database, &(lf_row_scan){KERNEL_TABLES[i], kernel_name, NULL, want_name}, r));
    LF_TRY(lf_database_scan(r->database, &(lf_row_scan){d->devices, device_name, NULL, want_name}, r));
    return lf_database_scan(r->database, &(lf_row_scan){d->strings, strings, NULL, keep_name}, r);
}

static lf_status add_device(void *context, lf_database_row *record)
{
    enum {
        ID,
        GPU_NAME,
        SM_COUNT,
        MAJOR,
        MINOR
    };
    cupti_reader *r = context;
    const lf_cuda_device device = {name_in(r, record, GPU_NAME), lf_record_count(record, MAJOR),
                                   lf_record_count(record, MINOR), lf_record_count(record, SM_COUNT),
                                   "the database's table of GPUs"};
    lf_add_cuda_device(r->database->profile, lf_record_count(record, ID), &device);
    return LF_OK;
}

static lf_status add_gpu_id(void *context, lf_database_row *record)
{
    cupti_reader *r = context;
    lf_arena *scratch = r->database->scratch;
    const int64_t key[] = {lf_record_count(record, 0), lf_record_count(record, 1)}, id = lf_record_count(record, 2);
    if (lf_known(id) && r->gpu_ids.count < LF_MAX_DISTINCT_LAUNCHES)
        lf_map_put(scratch, &r->gpu_ids, key, sizeof key, lf_arena_copy(scratch, &id, sizeof id));
    return LF_OK;
}

/* CUDA_VISIBLE_DEVICES lets each process number the GPUs in its own way. */
static lf_status read_devices(cupti_reader *r)
{
    const dialect *d = r->dialect;
    const char *const devices[] = {"id", "name", d->sm_count, d->major, d->minor, NULL};
    const char *const numbering[] = {"pid", "cudaId", "gpuId", NULL};
    LF_TRY(lf_database_scan(r->database, &(lf_row_scan){d->devices, devices, NULL, add_device}, r));
    return lf_database_scan(r->database, &(lf_row_scan){"TARGET_INFO_CUDA_DEVICE", numbering, NULL, add_gpu_id}, r);
}

/* nvprof has no such column, and writes a file for each process. */
static int64_t process_in(lf_database_row *record, int column)
{
    return lf_or(lf_record_count(record, column), 0) >> ID_BITS & ((1 << ID_BITS) - 1);
}

static int64_t call_key(int64_t process, int64_t correlation)
{
    return correlation > 0 && correlation >> CORRELATION_BITS == 0 ? process << CORRELATION_BITS | correlation
                                                                   : LF_UNKNOWN;
}

/* nvprof names a call only by its number in CUPTI's cupti_runtime_cbid.h. */
static bool is_sync_callback(int64_t id)
{
    enum {
        THREAD_SYNC = 126,
        STREAM_SYNC = 131,
        EVENT_SYNC = 137,
        DEVICE_SYNC = 165,
        PER_THREAD_STREAM_SYNC = 239
    };
    return id == THREAD_SYNC || id == STREAM_SYNC || id == EVENT_SYNC || id == DEVICE_SYNC ||
           id == PER_THREAD_STREAM_SYNC;
}

/* A call of the runtime shares its correlation with the driver's call inside it, and is the longer. */
static lf_status add_call(void *context, lf_database_row *record)
{
    enum {
        THREAD,
        CORRELATION,
        CALL_NAME,
        CALLBACK,
        START
    };
    cupti_reader *r = context;
    const int64_t key = call_key(process_in(record, THREAD), lf_record_count(record, CORRELATION));
    const int64_t start = lf_record_count(record, START), duration = lf_record_duration(record, START);
    const char *name = name_in(r, record, CALL_NAME);
    if (name ? lf_is_sync_call(name) : r->in_runtime_table && is_sync_callback(lf_record_count(record, CALLBACK))) {
        const lf_profile_row row = lf_timed_row(LF_UNKNOWN, start, duration);
        lf_profile_add_sync(r->database->profile, &row);
        return LF_OK;
    }
    api_call call;
    lf_spill_get(&r->calls, key, &call);
    if (duration <= call.duration_ns)
        return LF_OK;
    call = (api_call){duration, lf_record_count(record, START + 1), name && strstr(name, "GraphLaunch")};
    lf_spill_put(&r->calls, key, &call);
    lf_ranges_ask(&r->ranges, key, lf_record_count(record, THREAD), start);
    return LF_OK;
}

static int64_t gpu_in(const cupti_reader *r, lf_database_row *record, int process_column, int device_column)
{
    const int64_t numbered[] = {process_in(record, process_column), lf_record_count(record, device_column)};
    const int64_t *gpu_id = lf_map_get(&r->gpu_ids, numbered, sizeof numbered);
    return gpu_id ? *gpu_id : numbered[1];
}

static const char *const ACTIVITY_COLUMNS[] = {"globalPid", "deviceId", "start", "end", "copyKind", NULL};

static lf_profile_row activity_in(const cupti_reader *r, lf_database_row *record)
{
    return lf_timed_row(gpu_in(r, record, 0, 1), lf_record_count(record, 2), lf_record_duration(record, 2));
}

static lf_status add_copy(void *context, lf_database_row *record)
{
    /* By CUpti_ActivityMemcpyKind, to which Nsight Systems adds three for unified memory. */
    static const lf_copy_kind KINDS[] = {
        [1] = LF_COPY_TO_DEVICE,  [2] = LF_COPY_TO_HOST,    [3] = LF_COPY_TO_DEVICE,
        [4] = LF_COPY_TO_HOST,    [8] = LF_COPY_ON_DEVICES, [10] = LF_COPY_ON_DEVICES,
        [11] = LF_COPY_TO_DEVICE, [12] = LF_COPY_TO_HOST,   [13] = LF_COPY_ON_DEVICES,
    };
    cupti_reader *r = context;
    const lf_profile_row row = activity_in(r, record);
    const size_t kind = (size_t)lf_record_count(record, 4);
    return lf_profile_add_copy(r->database->profile, kind < LF_COUNT(KINDS) ? KINDS[kind] : LF_COPY_OTHER, &row,
                               r->database->error);
}

static lf_status add_graph(void *context, lf_database_row *record)
{
    cupti_reader *r = context;
    const lf_profile_row row = activity_in(r, record);
    lf_profile_add_graph(r->database->profile, &row);
    return LF_OK;
}

enum {
    NAME,
    START,
    END,
    PROCESS,
    DEVICE,
    STREAM,
    CORRELATION,
    GRAPH_NODE,
    LAUNCH_TYPE,
    REGS,
    STATIC_SMEM,
    DYNAMIC_SMEM,
    CARVEOUT,
    GRID,
    BLOCK = GRID + 3,
    CLUSTER = BLOCK + 3
};

/* The kernels of a graph share one call, which is no measure of what each costs to launch. */
static void take_call(cupti_reader *r, lf_database_row *record, int64_t key, lf_profile_row *row)
{
    api_call call;
    lf_spill_get(&r->calls, key, &call);
    row->from_graph = call.launches_graph || lf_record_count(record, GRAPH_NODE) > 0;
    if (call.duration_ns > 0 && !row->from_graph) {
        row->launch_call_ns = call.duration_ns;
        row->queued_ns = call.end_ns;
    }
}

static lf_status add_kernel(void *context, lf_database_row *record)
{
    cupti_reader *r = context;
    lf_profile_row row = LF_PROFILE_ROW_INIT;
    if (!(row.name = name_in(r, record, NAME))) {
        lf_profile_skip(r->database->profile, LF_UNKNOWN, "a kernel's name is not in %s", r->dialect->strings);
        return LF_OK;
    }
    row.device_id = gpu_in(r, record, PROCESS, DEVICE);
    row.kernel.regs = lf_record_count(record, REGS);
    row.kernel.static_smem = lf_record_count(record, STATIC_SMEM);
    /* GPUs without a carve-out have 0 here. */
    if (lf_record_count(record, CARVEOUT) > 0)
        row.kernel.carveout_bytes = lf_record_count(record, CARVEOUT);
    row.launch.grid = lf_record_shape(record, GRID);
    row.launch.block = lf_record_shape(record, BLOCK);
    row.launch.cluster = lf_record_shape(record, CLUSTER);
    const int64_t type = lf_record_count(record, LAUNCH_TYPE) - r->dialect->first_cooperative_type;
    row.launch.cooperative = type >= 0 && type < COOPERATIVE_LAUNCH_TYPES;
    row.launch.dynamic_smem = lf_record_count(record, DYNAMIC_SMEM);
    row.launch.stream = lf_record_count(record, STREAM);
    row.launch.start_ns = lf_record_count(record, START);
    row.launch.duration_ns = lf_record_duration(record, START);
    const int64_t key = call_key(process_in(record, PROCESS), lf_record_count(record, CORRELATION));
    take_call(r, record, key, &row);
    lf_profile_group *group;
    LF_TRY(lf_profile_add(r->database->profile, &row, &group, r->database->error));
    lf_untimed_calls_count(&r->untimed, &row, group);
    const lf_range_labels around = lf_ranges_answer(&r->ranges, key);
    const lf_caller caller = {.parts = {around.parts[LF_CALLER_OPERATOR], around.parts[LF_CALLER_ANNOTATION]}};
    lf_profile_add_caller(r->database->profile, group, &caller, row.launch.duration_ns);
    return LF_OK;
}

static lf_status read_tables(cupti_reader *r)
{
    const char *const calls[] = {"globalTid", "correlationId", "nameId", "cbid", "start", "end", NULL};
    const char *const kernels[] = {
        [NAME] = r->dialect->kernel_name,
        [START] = "start",
        [END] = "end",
        [PROCESS] = "globalPid",
        [DEVICE] = "deviceId",
        [STREAM] = "streamId",
        [CORRELATION] = "correlationId",
        [GRAPH_NODE] = "graphNodeId",
        [LAUNCH_TYPE] = "launchType",
        [REGS] = "registersPerThread",
        [STATIC_SMEM] = "staticSharedMemory",
        [DYNAMIC_SMEM] = "dynamicSharedMemory",
        [CARVEOUT] = "sharedMemoryExecuted",
        [GRID] = "gridX",
        "gridY",
        "gridZ",
        [BLOCK] = "blockX",
        "blockY",
        "blockZ",
        [CLUSTER] = "clusterX",
        "clusterY",
        "clusterZ",
        NULL,
    };
    LF_TRY(read_names(r));
    LF_TRY(read_devices(r));
    LF_TRY(lf_read_nvtx_ranges(r->database, &r->ranges));
    for (size_t i = 0; i < LF_COUNT(CALL_TABLES); i++) {
        r->in_runtime_table = i == 0;
        LF_TRY(lf_database_scan(r->database, &(lf_row_scan){CALL_TABLES[i], calls, NULL, add_call}, r));
    }
    lf_ranges_sweep(&r->ranges);
    lf_profile_expect_copies(r->database->profile);
    for (size_t i = 0; i < LF_COUNT(COPY_TABLES); i++)
        LF_TRY(lf_database_scan(r->database, &(lf_row_scan){COPY_TABLES[i], ACTIVITY_COLUMNS, NULL, add_copy}, r));
    LF_TRY(lf_database_scan(r->database, &(lf_row_scan){GRAPH_TABLE, ACTIVITY_COLUMNS, NULL, add_graph}, r));
    for (size_t i = 0; i < LF_COUNT(KERNEL_TABLES); i++)
        LF_TRY(lf_database_scan(r->database, &(lf_row_scan){KERNEL_TABLES[i], kernels, "start", add_kernel}, r));
    lf_untimed_calls_fill(&r->untimed, r->database->profile);
    return LF_OK;
}

static lf_status read_dialect(lf_database *database, const dialect *d)
{
    cupti_reader r = {.database = database,
                      .dialect = d,
                      .calls = {.record_size = sizeof(api_call)},
                      .ranges = lf_ranges_start(database->scratch),
                      .untimed = {.scratch = database->scratch}};
    const lf_status status = lf_spill_finish(&r.calls, read_tables(&r), database->profile->path, database->error);
    return lf_ranges_finish(&r.ranges, status, database->profile, database->error);
}

static bool is_nsys(const lf_database *database)
{
    return lf_database_has(database, NSYS.strings);
}

static lf_status read_nsys(lf_database *database)
{
    if (lf_database_has(database, GRAPH_TABLE))
        lf_profile_note(database->profile, "CUDA graphs were traced whole, so their kernels are missing; "
                                           "`nsys profile --cuda-graph-trace=node` records them");
    else if (!lf_database_has(database, KERNEL_TABLES[0]) && !database->profile->cut_off)
        lf_profile_note(database->profile, "profile with `nsys profile --trace=cuda` to record kernels");
    return read_dialect(database, &NSYS);
}

static bool is_nvvp(const lf_database *database)
{
    return lf_database_has(database, NVVP.strings);
}

static lf_status read_nvvp(lf_database *database)
{
    return read_dialect(database, &NVVP);
}

const lf_database_kind lf_nsys_database = {"nsys-sqlite", LF_VENDOR_NVIDIA, is_nsys, read_nsys};
const lf_database_kind lf_nvvp_database = {"nvprof-sqlite", LF_VENDOR_NVIDIA, is_nvvp, read_nvvp};
