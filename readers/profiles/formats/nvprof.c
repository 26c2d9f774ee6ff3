/* nvprof's summary and GPU trace, as text or CSV. */
#include <string.h>

#include "readers/profiles/activities.h"
#include "readers/profiles/tables/profile_table.h"
#include "support/number.h"

enum {
    DEVICE_COLUMN_WIDTH = 15
};

/* clang-format off */
static const lf_title TITLES[] = {
    {"Name", LF_F_NAME}, {"Kernel", LF_F_NAME}, {"Type", LF_F_KIND}, {"Device", LF_F_DEVICE}, {"Stream", LF_F_STREAM},
    {"Calls", LF_F_CALLS}, {"Time", LF_F_TOTAL_TIME}, {"Duration", LF_F_TOTAL_TIME}, {"Start", LF_F_START},
    {"Avg", LF_F_MEAN_TIME}, {"Min", LF_F_MIN_TIME}, {"Max", LF_F_MAX_TIME},
    {"Grid Size", LF_F_GRID}, {"Grid X", LF_F_GRID_X}, {"Grid Y", LF_F_GRID_Y}, {"Grid Z", LF_F_GRID_Z},
    {"Block Size", LF_F_BLOCK}, {"Block X", LF_F_BLOCK_X}, {"Block Y", LF_F_BLOCK_Y}, {"Block Z", LF_F_BLOCK_Z},
    {"Regs", LF_F_REGS}, {"Registers Per Thread", LF_F_REGS},
    {"SSMem", LF_F_STATIC_SMEM}, {"Static SMem", LF_F_STATIC_SMEM},
    {"DSMem", LF_F_DYNAMIC_SMEM}, {"Dynamic SMem", LF_F_DYNAMIC_SMEM},
    {"achieved_occupancy", LF_F_ACHIEVED_OCCUPANCY},
    {0},
};
/* clang-format on */

static const lf_dialect DIALECT = {
    .titles = TITLES,
    .clues = {"Calls", "SMem", "achieved_occupancy"},
    .needs = {LF_HAS(NAME) | LF_HAS(CALLS) | LF_HAS(TOTAL_TIME) | LF_HAS(MEAN_TIME) | LF_HAS(MAX_TIME),
              LF_HAS(NAME) | LF_HAS(START) | LF_HAS(REGS), LF_HAS(NAME) | LF_HAS(STREAM) | LF_HAS(ACHIEVED_OCCUPANCY)},
    .kilo = 1024,
};

typedef enum section {
    GPU_ACTIVITIES,
    API_CALLS,
    OTHER /* NVTX ranges, which list their kernels again, and OpenACC or OpenMP constructs */
} section;

typedef struct nvprof_reader {
    lf_profile_table table;
    section titled;   /* by the latest "==pid== ...:" line */
    section labelled; /* by the Type column, which text fills only where it changes */
} nvprof_reader;

static lf_likeness recognise(const char *head, size_t length)
{
    (void)length;
    return lf_profile_table_recognise(&DIALECT, head) ? LF_CERTAIN : LF_UNLIKE;
}

static void read_title(nvprof_reader *r)
{
    const char *text = r->table.text;
    if (!strstr(text, "== "))
        return;
    if (strstr(text, "Profiling result:"))
        r->titled = GPU_ACTIVITIES;
    else if (strstr(text, "API calls:"))
        r->titled = API_CALLS;
    else if (strstr(text, " result:") || strstr(text, "(excl):"))
        r->titled = OTHER;
    else
        return;
    r->table.in_table = false;
}

static section section_of_row(nvprof_reader *r)
{
    const char *label = lf_entry_cell(&r->table.entry, LF_F_KIND);
    if (*label)
        r->labelled = strstr(label, "GPU activities") ? GPU_ACTIVITIES : strstr(label, "API calls") ? API_CALLS : OTHER;
    return r->titled == GPU_ACTIVITIES && lf_profile_table_has(&r->table, LF_HAS(KIND)) ? r->labelled : r->titled;
}

/* "matMul(float*, int) [110]" */
static void cut_correlation_id(lf_entry *entry)
{
    int64_t id;
    const char *name = lf_entry_cell(entry, LF_F_NAME), *bracket = strrchr(name, '[');
    const char *end = bracket && bracket > name && bracket[-1] == ' ' ? lf_scan_digits(bracket + 1, &id) : NULL;
    if (end && strcmp(end, "]") == 0)
        lf_entry_shorten(entry, LF_F_NAME, (size_t)(bracket - 1 - name));
}

static void read_traced(lf_profile_table *table)
{
    lf_entry *entry = &table->entry;
    /* With --print-api-trace, host calls come between the launches. */
    if (lf_profile_table_has(table, LF_HAS(REGS)) && !*lf_entry_cell(entry, LF_F_REGS) &&
        lf_after_prefix(lf_entry_cell(entry, LF_F_NAME), "cu"))
        return;
    const char *device = lf_entry_cell(entry, LF_F_DEVICE);
    if (table->layout.delimiter == ' ' && strlen(device) == DEVICE_COLUMN_WIDTH && !strchr(device, '('))
        lf_profile_note(entry->profile, "nvprof cut the GPU's name to '%s'; {setting:device} can say which it was",
                        device);
    entry->profile->format = "nvprof-trace";
    cut_correlation_id(entry);
    lf_profile_table_add(table);
}

static void read_row(nvprof_reader *r)
{
    lf_profile_table *table = &r->table;
    lf_profile_row row;
    const char *name = lf_entry_cell(&table->entry, LF_F_NAME);
    const section part = section_of_row(r);
    if (part == API_CALLS)
        lf_profile_table_add_api_call(table);
    if (part != GPU_ACTIVITIES)
        return;
    if (lf_profile_table_has(table, LF_HAS(TOTAL_TIME)))
        lf_profile_expect_copies(table->entry.profile);
    const bool copy = strstr(name, "[CUDA mem") || strstr(name, "[Unified Memory Memcpy");
    if (copy)
        lf_profile_table_add_copy(table);
    if (copy || strstr(name, "[Unified Memory") || *name == '[')
        return;
    if (!lf_profile_table_has(table, LF_HAS(CALLS)))
        read_traced(table);
    else if (lf_entry_to_row(&table->entry, &row))
        lf_profile_table_add_summary(table, &row);
}

static lf_status read_report(lf_source *source, lf_profile *profile, lf_error *error)
{
    nvprof_reader r = {0};
    lf_profile_table_open(&r.table, &DIALECT, source, profile, error);
    for (lf_profile_table_item item; (item = lf_profile_table_next(&r.table));)
        (item == LF_PROFILE_TABLE_ROW ? read_row : read_title)(&r);
    return lf_profile_table_close(&r.table);
}

const lf_profile_format lf_nvprof_format = {"nvprof-summary", recognise, read_report, .vendor = LF_VENDOR_NVIDIA};
