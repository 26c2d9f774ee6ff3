/* What `prof.key_averages().table()` prints: operators, API calls, copies and kernels in one list. */
#include <string.h>

#include "readers/profiles/activities.h"
#include "readers/profiles/tables/profile_table.h"
#include "support/format.h"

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

static bool is_range(const char *name)
{
    static const char *const prefixes[] = {"ProfilerStep", "Optimizer.", "nccl:", "## "};
    for (size_t i = 0; i < LF_COUNT(prefixes); i++)
        if (lf_after_prefix(name, prefixes[i]))
            return true;
    return false;
}

typedef struct table_sums {
    lf_map on_host;
    int64_t stated_ns; /* of all that ran on the GPU, by the line under the table */
    int64_t copies_ns, operators_ns;
} table_sums;

static void read_total(const lf_profile_table *table, table_sums *sums)
{
    const char *total = lf_after_prefix(lf_trim(table->text), "Self CUDA time total:");
    lf_quantity time;
    if (!total || lf_scan_quantity(lf_skip_spaces(total), '.', &time) != LF_NUMERAL_READ)
        return;
    const long double ns = time.value * lf_unit_scale(time.rest, LF_NANOSECONDS, 1);
    if (ns < 0x1p62L)
        sums->stated_ns = lf_saturating_add(sums->stated_ns, (int64_t)(ns + 0.5L));
}

static void read_row(lf_profile_table *table, table_sums *sums)
{
    lf_entry *entry = &table->entry;
    lf_arena *arena = entry->profile->arena;
    const char *name = lf_entry_cell(entry, LF_F_NAME);
    const int64_t host_ns = lf_entry_integer(entry, LF_F_CALL_TIME), calls = lf_entry_integer(entry, LF_F_CALLS);
    lf_profile_row row;
    if (host_ns > 0) {
        lf_map_put(arena, &sums->on_host, name, strlen(name), sums);
        sums->operators_ns = lf_add_known(sums->operators_ns, lf_entry_integer(entry, LF_F_TOTAL_TIME));
        if (lf_is_sync_call(name) && lf_known(calls)) {
            row = lf_timed_row(LF_UNKNOWN, LF_UNKNOWN, lf_saturating_multiply(host_ns, calls));
            row.calls = calls;
            lf_profile_add_sync(entry->profile, &row);
        }
        if (strstr(name, "LaunchKernel") && calls > 1) {
            table->launch_calls.total_ns += (long double)host_ns * (long double)calls;
            table->launch_calls.calls += (long double)calls;
        }
    } else if (lf_after_prefix(name, "Memcpy ") || lf_after_prefix(name, "Memset ")) {
        lf_profile_table_add_copy(table);
        sums->copies_ns = lf_add_known(sums->copies_ns, lf_entry_integer(entry, LF_F_TOTAL_TIME));
    } else if (!is_range(name) && lf_entry_integer(entry, LF_F_TOTAL_TIME) > 0 && lf_entry_to_row(entry, &row)) {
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

static void note_what_is_missing(const lf_profile_table *table, const table_sums *sums)
{
    lf_profile *profile = table->entry.profile;
    if (table->summaries.count == 0 && sums->operators_ns > 0) {
        profile->may_be_empty = true;
        lf_profile_leave_unread(
            profile, "the table has operator rows only, and no kernel; export_chrome_trace gives every launch");
        return;
    }
    int64_t listed = sums->copies_ns;
    for (size_t i = 0; i < table->summaries.count; i++)
        listed = lf_add_known(listed, LF_ITEMS(lf_profile_row, table->summaries)[i]->launch.duration_ns);
    /* Each row is rounded. */
    if (sums->stated_ns - listed > sums->stated_ns / 200) {
        profile->unlisted_ns = lf_saturating_add(profile->unlisted_ns, sums->stated_ns - listed);
        lf_profile_leave_unread(profile, "the table lists %s of its %s on the GPU; row_limit=-1 prints the rest",
                                lf_format_duration(profile->arena, (double)listed),
                                lf_format_duration(profile->arena, (double)sums->stated_ns));
    }
    lf_profile_note(profile,
                    "%sa record_function range whose CPU row is missing passes for a kernel; export_chrome_trace gives "
                    "every launch",
                    sums->stated_ns > 0 ? "" : "the table ends at its row_limit, and ");
}

static lf_status read_table(lf_source *source, lf_profile *profile, lf_error *error)
{
    lf_profile_table table;
    table_sums sums = {0};
    lf_profile_table_open(&table, &DIALECT, source, profile, error);
    for (lf_profile_table_item item; (item = lf_profile_table_next(&table));) {
        if (item == LF_PROFILE_TABLE_TEXT)
            read_total(&table, &sums);
        else if (table.layout.ruled)
            read_row(&table, &sums);
        else
            lf_entry_spoil(&table.entry, "%s", UNRULED);
    }
    drop_ranges(&table.summaries, &sums.on_host);
    if (table.summaries.count == 0 && !table.layout.ruled)
        lf_profile_note(profile, "%s", UNRULED);
    else
        note_what_is_missing(&table, &sums);
    return lf_profile_table_close(&table);
}

const lf_profile_format lf_pytorch_table_format = {"pytorch-table", recognise, read_table, .vendor = LF_UNKNOWN};
