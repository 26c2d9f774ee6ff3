/* Nsight Compute's CSV: the details page, a row to a metric; the raw page and the GUI's export, a row to a launch. */
#include <string.h>

#include "readers/profiles/ncu_metrics.h"
#include "readers/profiles/sheets/sheet.h"
#include "support/error.h"

static lf_likeness recognise(const char *head, size_t length)
{
    (void)length;
    return lf_sheet_recognise(&lf_ncu_dialect, head) ? LF_CERTAIN : LF_UNLIKE;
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

static void read_metric(const lf_sheet *sheet, lf_ncu_launches *launches)
{
    const lf_entry *row = &sheet->entry;
    lf_entry *launch = &launches->entry;
    const uint64_t columns = sheet->layout.fields & ~(LF_HAS(METRIC) | LF_HAS(UNIT) | LF_HAS(VALUE));
    if (sheet->rows == 1 || !is_same_launch(row, launch, columns)) {
        lf_ncu_begin_launch(launches);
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
    lf_sheet sheet;
    lf_sheet_open(&sheet, &lf_ncu_dialect, source, profile, error);
    lf_ncu_launches launches = {.entry = sheet.entry};
    while (launches.entry.status == LF_OK && lf_sheet_next_row(&sheet)) {
        if (lf_sheet_has(&sheet, LF_HAS(METRIC))) {
            profile->format = "ncu-details-csv";
            read_metric(&sheet, &launches);
        } else {
            profile->format = lf_entry_titled(&sheet.entry, LF_F_NAME, "Kernel Name") ? "ncu-raw-csv" : "ncu-gui-csv";
            lf_sheet_add(&sheet);
        }
    }
    const lf_status status = lf_ncu_finish(&launches);
    LF_TRY(lf_sheet_close(&sheet));
    return status;
}

const lf_profile_format lf_ncu_csv_format = {"ncu-csv", recognise, read_pages, LF_VENDOR_NVIDIA};
