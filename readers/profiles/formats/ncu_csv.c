/* Nsight Compute's CSV: the details page, a row to a metric; the raw page and the GUI's export, a row to a launch. */
#include <string.h>

#include "readers/profiles/ncu_metrics.h"
#include "readers/profiles/tables/profile_table.h"
#include "support/error.h"

static lf_likeness recognise(const char *head, size_t length)
{
    (void)length;
    return lf_profile_table_recognise(&lf_ncu_dialect, head) ? LF_CERTAIN : LF_UNLIKE;
}

/* A summary for each kernel has no ID, so there every cell that is not the metric's own is compared. */
static bool is_same_launch(const lf_entry *row, const lf_entry *launch, uint64_t columns)
{
    if (columns & LF_HAS(ID))
        columns &= LF_HAS(ID) | LF_HAS(PROCESS);
    for (lf_meaning field = 0; field < LF_MEANING_COUNT; field++)
        if (columns >> field & 1 && row->cells[field].title &&
            strcmp(lf_entry_cell(row, field), lf_entry_cell(launch, field)) != 0)
            return false;
    return true;
}

static void read_metric(const lf_profile_table *table, lf_ncu_launches *launches)
{
    const lf_entry *row = &table->entry;
    lf_entry *launch = &launches->entry;
    const uint64_t columns = table->layout.fields & ~(LF_HAS(METRIC) | LF_HAS(UNIT) | LF_HAS(VALUE));
    if (table->rows == 1 || !is_same_launch(row, launch, columns)) {
        lf_ncu_begin_launch(launches);
        if (table->rows == 1)
            launches->fewest_metrics = 0; /* another run may collect less */
        for (lf_meaning field = 0; field < LF_MEANING_COUNT; field++)
            if (columns >> field & 1)
                lf_entry_set(launch, row->cells[field].title, lf_entry_cell(row, field), "");
    }
    char unit[LF_UNIT_SIZE];
    const char *metric = lf_entry_cell(row, LF_F_METRIC);
    const lf_title *title = lf_find_title(&lf_ncu_dialect, metric, strlen(metric), unit);
    launches->metrics += title != NULL;
    lf_entry_set(launch, title, lf_entry_cell(row, LF_F_VALUE), lf_entry_cell(row, LF_F_UNIT));
}

static lf_status read_pages(lf_source *source, lf_profile *profile, lf_error *error)
{
    lf_profile_table table;
    lf_profile_table_open(&table, &lf_ncu_dialect, source, profile, error);
    lf_ncu_launches launches = {.entry = table.entry};
    while (launches.entry.status == LF_OK && lf_profile_table_next_row(&table)) {
        if (lf_profile_table_has(&table, LF_HAS(METRIC))) {
            profile->format = "ncu-details-csv";
            read_metric(&table, &launches);
        } else {
            profile->format = lf_entry_titled(&table.entry, LF_F_NAME, "Kernel Name") ? "ncu-raw-csv" : "ncu-gui-csv";
            lf_profile_table_add(&table);
        }
    }
    const lf_status status = lf_ncu_finish(&launches);
    LF_TRY(lf_profile_table_close(&table));
    return status;
}

const lf_profile_format lf_ncu_csv_format = {"ncu-csv", recognise, read_pages, .vendor = LF_VENDOR_NVIDIA};
