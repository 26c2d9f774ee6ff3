/* The CSV files of rocprof, rocprofv2, rocprofv3 and rocprofiler-compute, and the text that rocprofv2 prints. */
#include <string.h>

#include "readers/profiles/companion.h"
#include "readers/profiles/tables/profile_table.h"
#include "support/error.h"

/* clang-format off */
static const lf_title TITLES[] = {
    {"Kernel_Name", LF_F_NAME}, {"Name", LF_F_NAME},
    {"Dispatch_Id", LF_F_ID}, {"Process_Id", LF_F_PROCESS}, {"Counter_Name", LF_F_METRIC},
    {"GPU_ID", LF_F_DEVICE_ID}, {"Agent_Id", LF_F_DEVICE_ID}, {"Queue_Id", LF_F_STREAM},
    {"grd", LF_F_GRID}, {"Grid_Size", LF_F_GRID}, {"wgr", LF_F_BLOCK}, {"Workgroup_Size", LF_F_BLOCK},
    {"Grid_Size_X", LF_F_GRID_X}, {"Grid_Size_Y", LF_F_GRID_Y}, {"Grid_Size_Z", LF_F_GRID_Z},
    {"Workgroup_Size_X", LF_F_BLOCK_X}, {"Workgroup_Size_Y", LF_F_BLOCK_Y}, {"Workgroup_Size_Z", LF_F_BLOCK_Z},
    {"lds", LF_F_COMBINED_SMEM}, {"LDS_Per_Workgroup", LF_F_COMBINED_SMEM}, {"Group_Segment_Size", LF_F_COMBINED_SMEM},
    {"LDS_Block_Size", LF_F_STATIC_SMEM},
    {"Arch_VGPR", LF_F_REGS}, {"VGPR_Count", LF_F_REGS}, {"vgpr", LF_F_REGS},
    {"Accum_VGPR", LF_F_AGPRS}, {"Accum_VGPR_Count", LF_F_AGPRS}, {"Accumulative_VGPR", LF_F_AGPRS},
    {"SGPR", LF_F_SGPRS}, {"SGPR_Count", LF_F_SGPRS}, {"Wave_Size", LF_F_WAVE_SIZE},
    {"BeginNs", LF_F_START}, {"Start_Timestamp", LF_F_START}, {"Begin_Timestamp", LF_F_START},
    {"start_time", LF_F_START}, {"EndNs", LF_F_END}, {"End_Timestamp", LF_F_END}, {"end_time", LF_F_END},
    {"DurationNs", LF_F_TOTAL_TIME}, {"TotalDurationNs", LF_F_TOTAL_TIME},
    {"Counter_Value", LF_F_VALUE}, {"MemUnitBusy", LF_F_MEMORY_BUSY}, {"VALUBusy", LF_F_COMPUTE_BUSY},
    {"FETCH_SIZE", LF_F_KIB_READ}, {"WRITE_SIZE", LF_F_KIB_WRITTEN},
    {"DispatchNs", LF_F_CALL_START}, {"CompleteNs", LF_F_SEEN_TO_END},
    {"Calls", LF_F_CALLS}, {"MinNs", LF_F_MIN_TIME}, {"MaxNs", LF_F_MAX_TIME},
    {0},
};
/* clang-format on */

static const lf_dialect DIALECT = {
    .titles = TITLES,
    .clues = {"wgr", "Workgroup", "TotalDurationNs"},
    .needs = {LF_HAS(NAME) | LF_HAS(GRID) | LF_HAS(BLOCK), LF_HAS(NAME) | LF_HAS(GRID_X) | LF_HAS(BLOCK_X),
              LF_HAS(NAME) | LF_HAS(CALLS) | LF_HAS(TOTAL_TIME)},
    .kilo = 1024,
    .time_unit = "ns",
    .grid_in_threads = true,
};

typedef struct rocprof_reader {
    lf_profile_table table;
    lf_arena *scratch;
    lf_map dispatches;  /* of a file with a row for each counter */
    lf_counters unused; /* of those that are left out */
    lf_text key;
} rocprof_reader;

static bool has_text_dispatch(const char *text)
{
    return (strstr(text, "Dispatch_ID(") || strstr(text, "dispatch[")) &&
           (strstr(text, ", Grid_Size(") || strstr(text, ", grd("));
}

static lf_likeness recognise(const char *head, size_t length)
{
    (void)length;
    return lf_profile_table_recognise(&DIALECT, head) || has_text_dispatch(head) ? LF_CERTAIN : LF_UNLIKE;
}

static const char *format_of(const lf_profile_table *table, bool early)
{
    if (early)
        return "rocprof-v1-early";
    if (lf_profile_table_has(table, LF_HAS(CALLS)))
        return "rocprof-stats";
    if (lf_profile_table_has(table, LF_HAS(GRID_X) | LF_HAS(METRIC)))
        return "rocprofv3";
    if (!lf_profile_table_has(table, LF_HAS(STREAM)))
        return "rocprofiler-compute";
    return lf_profile_table_has(table, LF_HAS(ID)) ? "rocprofv2" : "rocprof-v1";
}

static void cut_descriptor_suffix(lf_entry *entry)
{
    static const char *const suffixes[] = {" [clone .kd]", " (.kd)", ".kd"};
    const char *name = lf_entry_cell(entry, LF_F_NAME);
    for (size_t i = 0; i < LF_COUNT(suffixes); i++)
        if (lf_ends_with(name, suffixes[i]))
            lf_entry_shorten(entry, LF_F_NAME, strlen(name) - strlen(suffixes[i]));
}

/* Returns the group that it joined, or NULL. */
static lf_profile_group *add_dispatch(lf_entry *entry)
{
    lf_cell *agent = &entry->cells[LF_F_DEVICE_ID];
    const char *label = lf_entry_cell(entry, LF_F_DEVICE_ID), *number = strrchr(label, ' ');
    if (number && !lf_is_digit(*label)) /* "Agent 2" */
        memmove(agent->text.data, number + 1, strlen(number));
    /* A spreadsheet rounds rocprofv3's queue handles, which then tell nothing. */
    if (strpbrk(lf_entry_cell(entry, LF_F_STREAM), "eE"))
        entry->cells[LF_F_STREAM].title = NULL;
    cut_descriptor_suffix(entry);
    const char *name = lf_entry_cell(entry, LF_F_NAME);
    if (*name == '<' && lf_ends_with(name, " packet>")) {
        lf_profile_note(entry->profile, "rows for '%.40s' are waits in a queue and no kernels, and are left out", name);
        return NULL;
    }
    lf_profile_row row;
    const int64_t queued_ns = lf_entry_integer(entry, LF_F_CALL_START);
    const int64_t complete_ns = lf_entry_integer(entry, LF_F_SEEN_TO_END);
    if (!lf_entry_to_row(entry, &row))
        return NULL;
    /* A host that saw the kernel end before it began has another clock than the GPU. */
    const bool one_clock = complete_ns <= 0 || complete_ns >= row.launch.start_ns;
    row.queued_ns = queued_ns > 0 && one_clock ? queued_ns : LF_UNKNOWN;
    row.registers_padded = lf_known(row.kernel.regs);
    if (lf_known(row.kernel.static_smem))
        lf_profile_note(entry->profile, "LDS_Block_Size leaves out dynamic LDS, so occupancy may be lower than shown");
    return lf_entry_add(entry, &row);
}

/* "Grid_Size(1048576), Kernel_Name("add(int, int)"), ..." */
static void read_text_dispatch(lf_entry *entry, char *line)
{
    char unit[LF_UNIT_SIZE];
    lf_entry_clear(entry);
    for (char *bracket; (bracket = strchr(line, '('));) {
        const bool quoted = bracket[1] == '"';
        char *end = strstr(bracket + 1 + quoted, quoted ? "\")" : ")"), *key = bracket;
        if (!end) {
            lf_entry_spoil(entry, "a bracket is never closed");
            return;
        }
        while (key > line && key[-1] != ' ' && key[-1] != ',')
            key--;
        *end = '\0';
        lf_entry_set(entry, lf_find_title(&DIALECT, key, (size_t)(bracket - key), unit), bracket + 1 + quoted, "");
        line = end + 1;
    }
    add_dispatch(entry);
}

/* To collect counters, rocprof runs one kernel at a time. Most are named after the block of hardware that counts. */
static bool names_counters(const char *head)
{
    static const char *const NAMES[] = {
        "Counter_Name", "SQ_",       "SQC_",       "GRBM_",         "TCC_",  "TCP_",       "TA_",
        "TD_",          "SPI_",      "CPC_",       "CPF_",          "GL2C_", "FETCH_SIZE", "WRITE_SIZE",
        "FetchSize",    "WriteSize", "Wavefronts", "VALU",          "SALU",  "MemUnit",    "L2Cache",
        "LDSBank",      "LDSInsts",  "GPUBusy",    "MeanOccupancy",
    };
    for (size_t i = 0; i < LF_COUNT(NAMES); i++)
        for (const char *at = head; (at = strstr(at, NAMES[i])); at++)
            if (at > head && strchr(",;\"\t ", at[-1]))
                return true;
    return false;
}

static lf_status read_text(lf_source *source, lf_profile *profile, lf_error *error)
{
    lf_entry entry = lf_entry_open(&DIALECT, source, profile, error);
    profile->format = "rocprofv2-text";
    for (char *line; (line = lf_entry_line(&entry));)
        if (strstr(line, "Dispatch_ID(") || strstr(line, "dispatch["))
            read_text_dispatch(&entry, line);
        else
            lf_source_pass_over(source);
    return lf_entry_finish(&entry);
}

/* A dispatch has a row for each counter, and counts once. */
static void read_counter(rocprof_reader *r)
{
    lf_entry *entry = &r->table.entry;
    lf_text_clear(&r->key);
    lf_text_printf(&r->key, "%.24s %.24s", lf_entry_cell(entry, LF_F_PROCESS), lf_entry_cell(entry, LF_F_ID));
    lf_counters *counters = lf_map_get(&r->dispatches, lf_text_string(&r->key), r->key.length);
    if (!counters) {
        lf_profile_group *group = add_dispatch(entry);
        counters = group && lf_profile_counters(entry->profile, group) ? group->sum.counters : &r->unused;
        lf_map_put(r->scratch, &r->dispatches, lf_text_string(&r->key), r->key.length, counters);
    }
    if (r->key.failed || lf_arena_failed(r->scratch))
        entry->status = lf_fail_memory(entry->error);
    char unit[LF_UNIT_SIZE];
    const char *name = lf_entry_cell(entry, LF_F_METRIC);
    const lf_title *title = lf_find_title(&DIALECT, name, strlen(name), unit);
    if (title)
        lf_entry_count(entry, title->field, lf_entry_cell(entry, LF_F_VALUE), LF_UNKNOWN, counters);
}

/* Statistics of API calls and of copies have the same header as those of kernels. */
static bool is_host_activity(const char *name)
{
    const bool hip_call = lf_after_prefix(name, "hip") && name[3] >= 'A' && name[3] <= 'Z';
    return !strpbrk(name, "(.") &&
           (hip_call || lf_after_prefix(name, "__hip") || lf_after_prefix(name, "hsa_") ||
            lf_after_prefix(name, "MEMORY_COPY") || strstr(name, "ToDevice") || strstr(name, "ToHost"));
}

static void read_host_activity(lf_profile_table *table)
{
    const char *name = lf_entry_cell(&table->entry, LF_F_NAME);
    lf_profile_note(table->entry.profile, "rows for API calls and copies are left out of the kernels");
    if (lf_after_prefix(name, "MEMORY_COPY") || lf_after_prefix(name, "Copy"))
        lf_profile_table_add_copy(table);
    else
        lf_profile_table_add_api_call(table);
}

static lf_status read_tables(lf_source *source, lf_profile *profile, lf_error *error)
{
    rocprof_reader r = {.scratch = lf_arena_new()};
    if (!r.scratch)
        return lf_fail_memory(error);
    lf_profile_table *table = &r.table;
    lf_profile_table_open(table, &DIALECT, source, profile, error);
    while (lf_profile_table_next_row(table)) {
        if (profile->groups.count == 0) {
            profile->early_amd_registers = lf_entry_titled(&table->entry, LF_F_REGS, "vgpr");
            profile->format = format_of(table, profile->early_amd_registers);
        }
        if (lf_profile_table_has(table, LF_HAS(CALLS)) && is_host_activity(lf_entry_cell(&table->entry, LF_F_NAME)))
            read_host_activity(table);
        else if (lf_profile_table_has(table, LF_HAS(METRIC)) && lf_profile_table_has(table, LF_HAS(ID)))
            read_counter(&r);
        else
            add_dispatch(&table->entry);
    }
    lf_text_free(&r.key);
    lf_arena_free(r.scratch);
    return lf_profile_table_close(table);
}

static lf_status read_dispatches(lf_source *source, lf_profile *profile, lf_error *error)
{
    profile->timeline.distorted |= names_counters(lf_source_head(source, NULL));
    LF_TRY((has_text_dispatch(lf_source_head(source, NULL)) ? read_text : read_tables)(source, profile, error));
    lf_read_companion(lf_source_archive(source), profile);
    return LF_OK;
}

const lf_profile_format lf_rocprof_format = {"rocprof", recognise, read_dispatches, .vendor = LF_VENDOR_AMD};
