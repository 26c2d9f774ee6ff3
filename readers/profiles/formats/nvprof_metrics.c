/* nvprof's --metrics and --events, as text or CSV. They give each kernel's calls and perhaps its achieved occupancy. */
#include <string.h>

#include "readers/profiles/tables/profile_table.h"
#include "support/error.h"

enum {
    KERNEL,
    DEVICE,
    INVOCATIONS,
    METRIC,
    EVENT,
    AVERAGE,
    OCCUPANCY
};

static const lf_title TITLES[] = {
    [KERNEL] = {"Kernel", LF_F_NAME},
    [DEVICE] = {"Device", LF_F_DEVICE},
    [INVOCATIONS] = {"Invocations", LF_F_CALLS},
    [METRIC] = {"Metric Name", LF_F_METRIC},
    [EVENT] = {"Event Name", LF_F_METRIC},
    [AVERAGE] = {"Avg", LF_F_VALUE},
    [OCCUPANCY] = {"achieved_occupancy", LF_F_ACHIEVED_OCCUPANCY},
    {0},
};

static const lf_dialect DIALECT = {
    .titles = TITLES,
    .clues = {"Invocations"},
    .needs = {LF_HAS(NAME) | LF_HAS(CALLS) | LF_HAS(METRIC)},
    .kilo = 1024,
};

typedef struct metrics_reader {
    lf_profile_table table;
    lf_text device, kernel; /* the latest headings of the text form */
    lf_text key;
    lf_map kernels; /* of this process, since each has a row for every metric and event */
} metrics_reader;

static lf_likeness recognise(const char *head, size_t length)
{
    (void)length;
    const bool text = strstr(head, "Invocations") && strstr(head, "Kernel: ") && strstr(head, "Device \"");
    return text || lf_profile_table_recognise(&DIALECT, head) ? LF_LIKELY : LF_UNLIKE;
}

static void add_metric(metrics_reader *r)
{
    lf_entry *entry = &r->table.entry;
    lf_profile_row row;
    if (strcmp(lf_entry_cell(entry, LF_F_METRIC), TITLES[OCCUPANCY].text) == 0)
        lf_entry_set(entry, &TITLES[OCCUPANCY], lf_entry_cell(entry, LF_F_VALUE), "");
    if (!lf_entry_to_row(entry, &row))
        return;
    lf_text_clear(&r->key);
    lf_text_append(&r->key, &row.device_id, sizeof row.device_id);
    lf_text_add(&r->key, row.name);
    lf_profile_row *known = lf_map_get(&r->kernels, lf_text_string(&r->key), r->key.length);
    if (!known)
        lf_map_put(entry->profile->arena, &r->kernels, lf_text_string(&r->key), r->key.length,
                   lf_profile_table_add_summary(&r->table, &row));
    else if (row.achieved_occupancy >= 0)
        known->achieved_occupancy = row.achieved_occupancy;
}

/* "2  achieved_occupancy  Achieved Occupancy  0.83  0.84  0.83" */
static void read_text_metric(metrics_reader *r, char *line)
{
    lf_entry *entry = &r->table.entry;
    char *rest;
    const char *calls = strtok_r(line, " \t", &rest), *metric = strtok_r(NULL, " \t", &rest), *last = "";
    int figures = 0;
    for (const char *word; (word = strtok_r(NULL, " \t", &rest)); last = word)
        figures += lf_is_digit(*word) || strchr("(<", *word);
    lf_entry_clear(entry);
    if (!metric || figures < 3) {
        lf_entry_spoil(entry, "the row lacks a metric's name or one of its three values");
        return;
    }
    lf_entry_set(entry, &TITLES[KERNEL], lf_text_string(&r->kernel), "");
    lf_entry_set(entry, &TITLES[DEVICE], lf_text_string(&r->device), "");
    lf_entry_set(entry, &TITLES[INVOCATIONS], calls, "");
    lf_entry_set(entry, &TITLES[METRIC], metric, "");
    lf_entry_set(entry, &TITLES[AVERAGE], last, "");
    add_metric(r);
}

static void read_text(metrics_reader *r)
{
    char *line = lf_trim(r->table.text);
    const char *rest;
    if ((rest = lf_after_prefix(line, "Device \""))) {
        lf_text_clear(&r->device);
        lf_text_append(&r->device, rest, strcspn(rest, "\""));
    } else if ((rest = lf_after_prefix(line, "Kernel: "))) {
        lf_text_clear(&r->kernel);
        lf_text_add(&r->kernel, lf_skip_spaces(rest));
        r->table.entry.profile->cut_off |= lf_source_line_unfinished(r->table.entry.source);
    } else if (lf_after_prefix(line, "==")) {
        lf_text_clear(&r->kernel);
        if (strstr(line, "Profiling result:"))
            r->kernels = (lf_map){0};
    } else if (r->kernel.length > 0 && lf_is_digit(*line)) {
        read_text_metric(r, line);
    }
}

static lf_status read_metrics(lf_source *source, lf_profile *profile, lf_error *error)
{
    metrics_reader r = {0};
    lf_profile_table_open(&r.table, &DIALECT, source, profile, error);
    for (lf_profile_table_item item; (item = lf_profile_table_next(&r.table));)
        (item == LF_PROFILE_TABLE_ROW ? add_metric : read_text)(&r);
    if (r.device.failed || r.kernel.failed || r.key.failed)
        r.table.entry.status = lf_fail_memory(error);
    lf_text_free(&r.device);
    lf_text_free(&r.kernel);
    lf_text_free(&r.key);
    return lf_profile_table_close(&r.table);
}

const lf_profile_format lf_nvprof_metrics_format = {"nvprof-metrics", recognise, read_metrics,
                                                    .vendor = LF_VENDOR_NVIDIA};
