/* What `prof.key_averages().table()` prints: operators, API calls, copies and kernels in one list. */
#include <string.h>

#include "readers/profiles/tables/profile_table.h"

/* clang-format off */
static const lf_title TITLES[] = {
    {"Name", LF_F_NAME}, {"# of Calls", LF_F_CALLS}, {"Self CUDA", LF_F_TOTAL_TIME}, {"CPU time avg", LF_F_CALL_TIME},
    {0},
};
/* clang-format on */

static const lf_dialect DIALECT = {
    .titles = TITLES,
    .clues = {"Self CUDA"},
    .needs = {LF_HAS(NAME) | LF_HAS(CALLS) | LF_HAS(TOTAL_TIME) | LF_HAS(CALL_TIME)},
    .kilo = 1024,
};

/* Titles and values hold spaces, so only the rule tells where the columns are. */
static const char UNRULED[] = "keep the table's spaces, and the dashes under its titles, as PyTorch printed them";

static lf_likeness recognise(const char *head, size_t length)
{
    (void)length;
    return lf_profile_table_recognise(&DIALECT, head) ? LF_LIKELY : LF_UNLIKE;
}

static bool is_copy_or_range(const char *name)
{
    static const char *const prefixes[] = {"Memcpy ", "Memset ", "ProfilerStep", "Optimizer.", "nccl:", "## "};
    for (size_t i = 0; i < LF_COUNT(prefixes); i++)
        if (lf_after_prefix(name, prefixes[i]))
            return true;
    return false;
}

static void read_row(lf_profile_table *table, lf_map *on_host)
{
    lf_entry *entry = &table->entry;
    lf_arena *arena = entry->profile->arena;
    const char *name = lf_entry_cell(entry, LF_F_NAME);
    const int64_t host_ns = lf_entry_integer(entry, LF_F_CALL_TIME), calls = lf_entry_integer(entry, LF_F_CALLS);
    lf_profile_row row;
    if (host_ns > 0) {
        lf_map_put(arena, on_host, name, strlen(name), on_host);
        if (strstr(name, "LaunchKernel") && calls > 1) {
            table->launch_calls.total_ns += (long double)host_ns * (long double)calls;
            table->launch_calls.calls += (long double)calls;
        }
    } else if (!is_copy_or_range(name) && lf_entry_integer(entry, LF_F_TOTAL_TIME) > 0 &&
               lf_entry_to_row(entry, &row)) {
        row.name = lf_profile_table_distinct_name(table, row.name);
        lf_profile_table_add_summary(table, &row);
    }
}

/* A range of `record_function` has a row for the host and another, which looks like a kernel's, for the GPU. */
static void drop_ranges(lf_list *rows, const lf_map *on_host)
{
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const lf_profile_row *row = rows->items[i];
        if (!lf_map_get(on_host, row->name, strlen(row->name)))
            rows->items[kept++] = rows->items[i];
    }
    rows->count = kept;
}

static lf_status read_table(lf_source *source, lf_profile *profile, lf_error *error)
{
    lf_profile_table table;
    lf_map on_host = {0};
    lf_profile_table_open(&table, &DIALECT, source, profile, error);
    while (lf_profile_table_next_row(&table)) {
        if (table.layout.ruled)
            read_row(&table, &on_host);
        else
            lf_entry_spoil(&table.entry, "%s", UNRULED);
    }
    drop_ranges(&table.summaries, &on_host);
    if (table.summaries.count == 0 && !table.layout.ruled)
        lf_profile_note(profile, "%s", UNRULED);
    else
        lf_profile_note(profile, "the table ends at its row_limit, and a record_function range whose CPU row is "
                                 "missing passes for a kernel; export_chrome_trace gives every launch");
    return lf_profile_table_close(&table);
}

const lf_profile_format lf_pytorch_table_format = {"pytorch-table", recognise, read_table, LF_UNKNOWN};
