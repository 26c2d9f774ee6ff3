/*
 * Nsight Compute's own report, .ncu-rep. After the magic come protobuf messages, each behind its 32-bit length: a file
 * header, then blocks of a header, sources and results. NVIDIA ships the definitions in extras/FileFormat.
 */
#include <endian.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "readers/profiles/traces/cuda_device.h"
#include "readers/profiles/traces/protobuf.h"
#include "readers/profiles/traces/shapes.h"
#include "support/error.h"

static const char MAGIC[] = "NVR";

enum {
    MAX_MESSAGE = 512 << 20,
    MAX_METRIC_NAMES = 1 << 20
};

/* Field numbers. */
enum {
    BLOCK_SOURCES = 1,
    BLOCK_RESULTS = 2,
    BLOCK_STRINGS = 4,
    BLOCK_PAYLOAD_SIZE = 5,
    RESULT_MANGLED_NAME = 5,
    RESULT_DEMANGLED_NAME = 7,
    RESULT_GRID = 10,
    RESULT_BLOCK = 11,
    RESULT_METRIC = 13,
    RESULT_STREAM = 23,
    METRIC_NAME_ID = 1,
    METRIC_VALUE = 2,
    VALUE_TEXT = 1,
    VALUE_LAST_NUMBER = 5
};

typedef enum metric {
    DEVICE_NAME,
    DEVICE_ID,
    SM_COUNT,
    MAJOR,
    MINOR,
    BLOCK_SIZE,
    REGS,
    STATIC_SMEM,
    DYNAMIC_SMEM,
    CARVEOUT,
    BARRIERS,
    CLUSTER_X,
    CLUSTER_Y,
    CLUSTER_Z,
    DURATION,
    THEORETICAL,
    ACHIEVED,
    DRAM_BUSY,
    MEMORY_BUSY,
    COMPUTE_BUSY,
    OTHER_METRIC
} metric;

static const char *const METRIC_NAMES[] = {
    [DEVICE_NAME] = "device__attribute_display_name",
    [DEVICE_ID] = "device__attribute_device_index",
    [SM_COUNT] = "device__attribute_multiprocessor_count",
    [MAJOR] = "device__attribute_compute_capability_major",
    [MINOR] = "device__attribute_compute_capability_minor",
    [BLOCK_SIZE] = "launch__block_size",
    [REGS] = "launch__registers_per_thread",
    [STATIC_SMEM] = "launch__shared_mem_per_block_static",
    [DYNAMIC_SMEM] = "launch__shared_mem_per_block_dynamic",
    [CARVEOUT] = "launch__shared_mem_config_size",
    [BARRIERS] = "launch__barrier_count",
    [CLUSTER_X] = "launch__cluster_dim_x",
    [CLUSTER_Y] = "launch__cluster_dim_y",
    [CLUSTER_Z] = "launch__cluster_dim_z",
    [DURATION] = "gpu__time_duration.sum",
    [THEORETICAL] = "sm__maximum_warps_per_active_cycle_pct",
    [ACHIEVED] = "sm__warps_active.avg.pct_of_peak_sustained_active",
    [DRAM_BUSY] = "gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed",
    [MEMORY_BUSY] = "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed",
    [COMPUTE_BUSY] = "sm__throughput.avg.pct_of_peak_sustained_elapsed",
};

typedef struct ncu_report_reader {
    lf_source *source;
    lf_profile *profile;
    lf_error *error;
    const char *chunk;
    size_t chunk_length;
    int64_t position;
    bool damaged;
    lf_text message;
    lf_text metrics;    /* a `metric` for each string of the report's table, in a byte */
    lf_text first_name; /* in that table */
    lf_text kernel_name, device_name;
} ncu_report_reader;

static lf_likeness recognise(const char *head, size_t length)
{
    return length >= sizeof MAGIC && memcmp(head, MAGIC, sizeof MAGIC) == 0 ? LF_CERTAIN : LF_UNLIKE;
}

static bool more_input(ncu_report_reader *r)
{
    return r->chunk_length > 0 || (r->chunk = lf_source_chunk(r->source, &r->chunk_length));
}

/* Into `message` if `keep`. Running short marks the profile as cut off. */
static void take_bytes(ncu_report_reader *r, int64_t count, bool keep)
{
    lf_text_clear(&r->message);
    while (count > 0 && more_input(r)) {
        const int64_t taken = lf_min(count, (int64_t)r->chunk_length);
        if (keep)
            lf_text_append(&r->message, r->chunk, (size_t)taken);
        r->chunk += taken;
        r->chunk_length -= (size_t)taken;
        r->position += taken;
        count -= taken;
    }
    r->profile->cut_off |= count > 0;
}

static bool going(const ncu_report_reader *r)
{
    return !r->profile->cut_off && !r->damaged && !r->message.failed;
}

/* It lasts until more is taken, and is empty unless `keep` and all went well. */
static lf_protobuf take_message(ncu_report_reader *r, bool keep)
{
    uint32_t length = 0;
    take_bytes(r, sizeof length, true);
    if (going(r))
        memcpy(&length, r->message.data, sizeof length);
    r->damaged |= keep && le32toh(length) > MAX_MESSAGE;
    take_bytes(r, going(r) ? le32toh(length) : 0, keep);
    const char *start = lf_text_string(&r->message);
    return (lf_protobuf){start, start + (going(r) ? r->message.length : 0), &r->damaged};
}

static bool says(lf_protobuf string, const char *text)
{
    return lf_protobuf_length(string) == strlen(text) && memcmp(string.at, text, strlen(text)) == 0;
}

static const char *copy_text(lf_text *copy, lf_protobuf string)
{
    lf_text_clear(copy);
    lf_text_append(copy, string.at, lf_protobuf_length(string));
    return *lf_text_string(copy) ? copy->data : NULL;
}

/* A block adds to the table of names, unless it begins the table again. */
static void read_names(ncu_report_reader *r, lf_protobuf table)
{
    for (lf_protobuf_field name; lf_protobuf_next(&table, &name);) {
        if (says(name.content, lf_text_string(&r->first_name)))
            lf_text_clear(&r->metrics);
        if (r->metrics.length == 0)
            copy_text(&r->first_name, name.content);
        unsigned char which = 0;
        while (which < OTHER_METRIC && !says(name.content, METRIC_NAMES[which]))
            which++;
        if (r->metrics.length < MAX_METRIC_NAMES)
            lf_text_append(&r->metrics, &which, 1);
    }
}

/* Older releases store every count as a double, and a metric that was not collected can be NaN. */
static void read_metric(ncu_report_reader *r, lf_protobuf message, double *values)
{
    const int64_t id = lf_protobuf_find(message, METRIC_NAME_ID).count;
    const metric which = lf_known(id) && (size_t)id < r->metrics.length ? (metric)r->metrics.data[id] : OTHER_METRIC;
    if (which == OTHER_METRIC)
        return;
    lf_protobuf value = lf_protobuf_find(message, METRIC_VALUE).content;
    for (lf_protobuf_field form; lf_protobuf_next(&value, &form);) {
        if (form.number == VALUE_TEXT && which == DEVICE_NAME)
            copy_text(&r->device_name, form.content);
        else if (form.number <= VALUE_LAST_NUMBER && form.real >= 0 && form.real < 0x1p62)
            values[which] = form.real;
    }
}

static lf_dim3 read_shape(lf_protobuf result, int64_t number)
{
    const lf_protobuf sides = lf_protobuf_find(result, number).content;
    return lf_recorded_shape(lf_protobuf_find(sides, 1).count, lf_protobuf_find(sides, 2).count,
                             lf_protobuf_find(sides, 3).count);
}

static double fraction(double percent)
{
    return percent >= 0 ? percent / 100 : LF_UNKNOWN;
}

static void take_metrics(lf_profile_row *row, const double *values)
{
    row->device_id = llround(values[DEVICE_ID]);
    row->kernel.regs = llround(values[REGS]);
    row->kernel.static_smem = llround(values[STATIC_SMEM]);
    row->kernel.barriers = llround(values[BARRIERS]);
    row->kernel.carveout_bytes = llround(values[CARVEOUT]);
    row->launch.dynamic_smem = llround(values[DYNAMIC_SMEM]);
    row->launch.cluster =
        lf_recorded_shape(llround(values[CLUSTER_X]), llround(values[CLUSTER_Y]), llround(values[CLUSTER_Z]));
    row->launch.duration_ns = llround(values[DURATION]);
    row->stated_occupancy = fraction(values[THEORETICAL]);
    row->achieved_occupancy = fraction(values[ACHIEVED]);
    lf_count(row->counters, LF_COUNTER_DRAM, fraction(values[DRAM_BUSY]), row->launch.duration_ns);
    lf_count(row->counters, LF_COUNTER_MEMORY, fraction(values[MEMORY_BUSY]), row->launch.duration_ns);
    lf_count(row->counters, LF_COUNTER_COMPUTE, fraction(values[COMPUTE_BUSY]), row->launch.duration_ns);
}

static lf_status read_result(ncu_report_reader *r, lf_protobuf result)
{
    double values[OTHER_METRIC];
    for (size_t i = 0; i < LF_COUNT(values); i++)
        values[i] = LF_UNKNOWN;
    lf_text_clear(&r->device_name);
    lf_protobuf rest = result;
    for (lf_protobuf_field field; lf_protobuf_next(&rest, &field);)
        if (field.number == RESULT_METRIC)
            read_metric(r, field.content, values);

    lf_profile_row row = LF_PROFILE_ROW_INIT;
    row.counters = &(lf_counters){0};
    take_metrics(&row, values);
    if (!(row.name = copy_text(&r->kernel_name, lf_protobuf_find(result, RESULT_DEMANGLED_NAME).content)))
        row.name = copy_text(&r->kernel_name, lf_protobuf_find(result, RESULT_MANGLED_NAME).content);
    row.launch.grid = read_shape(result, RESULT_GRID);
    row.launch.block = read_shape(result, RESULT_BLOCK);
    row.launch.stream = lf_protobuf_find(result, RESULT_STREAM).count;
    if (!going(r))
        return LF_OK;
    /* The block's size is there twice, which shows whether the metrics have been given the right names. */
    if (!row.name || (values[BLOCK_SIZE] >= 0 && llround(values[BLOCK_SIZE]) != lf_volume(row.launch.block))) {
        lf_profile_skip(r->profile, LF_UNKNOWN, "the result that ends at byte %" PRId64 " %s", r->position,
                        row.name ? "contradicts itself" : "has no kernel name");
        return LF_OK;
    }
    lf_add_cuda_device(r->profile, row.device_id,
                       &(lf_cuda_device){lf_text_string(&r->device_name), llround(values[MAJOR]),
                                         llround(values[MINOR]), llround(values[SM_COUNT]),
                                         "the report's device attributes"});
    return lf_profile_add(r->profile, &row, NULL, r->error);
}

static lf_status read_block(ncu_report_reader *r)
{
    const lf_protobuf header = take_message(r, true);
    const int64_t sources = lf_protobuf_find(header, BLOCK_SOURCES).count;
    const int64_t results = lf_protobuf_find(header, BLOCK_RESULTS).count;
    const int64_t end = lf_saturating_add(r->position, lf_or(lf_protobuf_find(header, BLOCK_PAYLOAD_SIZE).count, 0));
    read_names(r, lf_protobuf_find(header, BLOCK_STRINGS).content);
    for (int64_t i = 0; i < sources && going(r) && r->position <= end; i++)
        take_message(r, false);
    for (int64_t i = 0; i < results && going(r) && r->position <= end; i++)
        LF_TRY(read_result(r, take_message(r, true)));
    r->damaged |= r->position > end;
    /* What is left are the results of ranges, which are no launches. */
    if (going(r))
        take_bytes(r, end - r->position, false);
    return LF_OK;
}

static lf_status read_blocks(ncu_report_reader *r)
{
    take_bytes(r, sizeof MAGIC, false);
    take_message(r, false);
    while (going(r) && more_input(r))
        LF_TRY(read_block(r));
    if (r->damaged)
        return lf_fail_at(r->error, r->profile->path, LF_UNKNOWN,
                          "the report is damaged before byte %" PRId64 ", or of a kind that we do not know; try the "
                          "output of `ncu --import FILE --page raw --csv`",
                          r->position);
    return LF_OK;
}

static lf_status read_report(lf_source *source, lf_profile *profile, lf_error *error)
{
    ncu_report_reader r = {.source = source, .profile = profile, .error = error};
    lf_status status = read_blocks(&r);
    lf_text *const texts[] = {&r.message, &r.metrics, &r.first_name, &r.kernel_name, &r.device_name};
    for (size_t i = 0; i < LF_COUNT(texts); i++) {
        if (texts[i]->failed)
            status = lf_fail_memory(error);
        lf_text_free(texts[i]);
    }
    return status;
}

const lf_profile_format lf_ncu_report_format = {"ncu-rep", recognise, read_report, .vendor = LF_VENDOR_NVIDIA,
                                                .takes_bytes = true};
