/* The reports of `nsys stats` and `nsys profile --stats=true`: kernel summaries and the GPU trace, as text or CSV. */
#include <string.h>

#include "readers/profiles/activities.h"
#include "readers/profiles/tables/profile_table.h"

/* clang-format off */
static const lf_title TITLES[] = {
    {"Name", LF_F_NAME}, {"Kernel Name", LF_F_NAME}, {"Device", LF_F_DEVICE}, {"Strm", LF_F_STREAM},
    {"Instances", LF_F_CALLS}, {"Num Calls", LF_F_CALLS}, {"Total Time", LF_F_TOTAL_TIME},
    {"Duration", LF_F_TOTAL_TIME}, {"Start", LF_F_START},
    {"Avg", LF_F_MEAN_TIME}, {"Average", LF_F_MEAN_TIME}, {"Med", LF_F_MEDIAN_TIME},
    {"Min", LF_F_MIN_TIME}, {"Minimum", LF_F_MIN_TIME}, {"Max", LF_F_MAX_TIME}, {"Maximum", LF_F_MAX_TIME},
    {"GridXYZ", LF_F_GRID}, {"GrdX", LF_F_GRID_X}, {"GrdY", LF_F_GRID_Y}, {"GrdZ", LF_F_GRID_Z},
    {"BlockXYZ", LF_F_BLOCK}, {"BlkX", LF_F_BLOCK_X}, {"BlkY", LF_F_BLOCK_Y}, {"BlkZ", LF_F_BLOCK_Z},
    {"Reg/Trd", LF_F_REGS}, {"StcSMem", LF_F_STATIC_SMEM}, {"DymSMem", LF_F_DYNAMIC_SMEM},
    /* cuda_gpu_sum and cuda_api_gpu_sum */
    {"Operation", LF_F_NAME}, {"Category", LF_F_KIND},
    /* cuda_kern_exec_sum and cuda_kern_exec_trace */
    {"Count", LF_F_CALLS}, {"KAvg", LF_F_MEAN_TIME}, {"KMin", LF_F_MIN_TIME}, {"KMax", LF_F_MAX_TIME},
    {"Kernel Start", LF_F_START}, {"Kernel Dur", LF_F_TOTAL_TIME}, {"DevId", LF_F_DEVICE_ID},
    {"AMed", LF_F_CALL_TIME}, {"AAvg", LF_F_CALL_TIME}, {"API Dur", LF_F_CALL_TIME},
    {"API Start", LF_F_CALL_START}, {"API Name", LF_F_METRIC}, {"API Function", LF_F_METRIC},
    {0},
};
/* clang-format on */

static const lf_dialect DIALECT = {
    .titles = TITLES,
    .clues = {"Instances", "GrdX", "Num Calls", "KAvg", "API Dur"},
    .needs = {LF_HAS(NAME) | LF_HAS(CALLS) | LF_HAS(TOTAL_TIME) | LF_HAS(MIN_TIME), LF_HAS(NAME) | LF_HAS(GRID_X),
              LF_HAS(NAME) | LF_HAS(CALL_TIME)},
    .kilo = 1000,
    .time_unit = "ns",
};

static lf_likeness recognise(const char *head, size_t length)
{
    (void)length;
    return lf_profile_table_recognise(&DIALECT, head) ? LF_CERTAIN : LF_UNLIKE;
}

/* The columns of the first summary and the first trace that listed a kernel. */
typedef struct reports {
    uint64_t summary, trace;
} reports;

/* Copies, page faults and other APIs are summed under "Operation" or "Count" too, but without these columns. */
static bool lists_kernels(const lf_profile_table *table)
{
    const lf_entry *entry = &table->entry;
    const bool general = lf_entry_titled(entry, LF_F_NAME, "Operation") || lf_entry_titled(entry, LF_F_CALLS, "Count");
    return !general || lf_profile_table_has(table, LF_HAS(KIND) | LF_HAS(CALL_TIME));
}

static bool is_kernel(const lf_entry *entry)
{
    const char *category = lf_entry_cell(entry, LF_F_KIND);
    return *lf_entry_cell(entry, LF_F_NAME) != '[' && (!*category || strcmp(category, "CUDA_KERNEL") == 0);
}

/* "[CUDA memcpy HtoD]", "[CUDA memset]", "[CUDA Unified Memory memcpy DtoH]" */
static bool is_copy(const lf_entry *entry)
{
    const char *name = lf_entry_cell(entry, LF_F_NAME);
    return *name == '[' && (strstr(name, "memcpy") || strstr(name, "memset"));
}

/* Several reports list the same launches, and they must count once. */
static bool repeats_a_report(lf_profile_table *table, const lf_profile_row *row, uint64_t *first)
{
    const uint64_t columns = table->layout.fields & (LF_HAS(NAME) | LF_HAS(KIND) | LF_HAS(CALL_TIME));
    if (!*first)
        *first = columns;
    if (*first == columns)
        return false;
    lf_profile_note(table->entry.profile, "of several reports that list the kernels, only the first is read");
    lf_profile_table_leave_repeat(table, row);
    return true;
}

static bool take_row(lf_entry *entry, lf_profile_row *row)
{
    const int64_t call_ns = lf_entry_integer(entry, LF_F_CALL_TIME);
    const int64_t call_start_ns = lf_entry_integer(entry, LF_F_CALL_START);
    if (!lf_entry_to_row(entry, row))
        return false;
    /* One call launches a whole graph. */
    row->from_graph = strstr(lf_entry_cell(entry, LF_F_METRIC), "Graph");
    if (lf_known(call_ns) && !row->from_graph) {
        row->launch_call_ns = lf_saturating_multiply(call_ns, row->calls);
        row->queued_ns = lf_known(call_start_ns) ? lf_saturating_add(call_start_ns, call_ns) : LF_UNKNOWN;
    }
    return true;
}

static void read_traced(lf_profile_table *table, reports *seen)
{
    lf_profile_row row;
    lf_profile *profile = table->entry.profile;
    profile->format = "nsys-trace";
    if (lf_profile_table_has(table, LF_HAS(REGS)))
        lf_profile_expect_copies(profile);
    if (!is_kernel(&table->entry) || !take_row(&table->entry, &row) || repeats_a_report(table, &row, &seen->trace))
        return;
    if (row.smem_tolerance >= 128)
        lf_profile_note(profile, "this report rounds shared memory to 1000 bytes; the SQLite export has it exactly");
    lf_profile_table_add_row(table, &row);
}

static void read_summed(lf_profile_table *table, reports *seen)
{
    lf_profile_row row;
    /* A summary by shape replaces the others. */
    const bool by_shape = lf_profile_table_has(table, LF_HAS(BLOCK));
    if (!is_kernel(&table->entry) || !take_row(&table->entry, &row) ||
        (!by_shape && repeats_a_report(table, &row, &seen->summary)))
        return;
    row.name = lf_profile_table_distinct_name(table, row.name);
    lf_profile_table_add_summary(table, &row);
}

static lf_status read_reports(lf_source *source, lf_profile *profile, lf_error *error)
{
    lf_profile_table table;
    reports seen = {0};
    lf_profile_table_open(&table, &DIALECT, source, profile, error);
    while (lf_profile_table_next_row(&table)) {
        if (lf_entry_titled(&table.entry, LF_F_CALLS, "Num Calls"))
            lf_profile_table_add_api_call(&table);
        else if (is_copy(&table.entry))
            lf_profile_table_add_copy(&table);
        else if (lf_profile_table_has(&table, LF_HAS(START)))
            read_traced(&table, &seen);
        else if (lists_kernels(&table))
            read_summed(&table, &seen);
    }
    if (profile->groups.count + table.summaries.count == 0)
        lf_profile_note(profile, "ask `nsys stats` for the report cuda_gpu_trace or cuda_gpu_kern_sum");
    return lf_profile_table_close(&table);
}

const lf_profile_format lf_nsys_stats_format = {"nsys-summary", recognise, read_reports, .vendor = LF_VENDOR_NVIDIA};
