/* The CSV that Nsight Compute's GUI saves from a transposed view: a row to a metric, and a column to a launch. */
#include <string.h>
#include <strings.h>

#include "readers/profiles/ncu_metrics.h"
#include "support/csv.h"

typedef struct metric_row {
    const lf_title *title;
    char unit[LF_UNIT_SIZE];
    lf_csv_row cells;
} metric_row;

static bool is_row_of_names(void *delimiter, const char *line)
{
    line = lf_skip_spaces(line);
    const char *rest = lf_after_prefix(line + (*line == '"'), "Function Name");
    if (!rest)
        return false;
    const char after = rest[*rest == '"'];
    *(char *)delimiter = after;
    return after && strchr(",;\t", after);
}

/* NUL if no row gives the kernels' names. */
static char delimiter_of(const char *head)
{
    char delimiter;
    if (!lf_find_line(head, "Function Name", is_row_of_names, &delimiter))
        delimiter = '\0';
    return delimiter;
}

static lf_likeness recognise(const char *head, size_t length)
{
    (void)length;
    return delimiter_of(head) && strstr(head, "Block Size") ? LF_LIKELY : LF_UNLIKE;
}

static void add_launch(lf_entry *entry, const metric_row *kept, int64_t column)
{
    lf_profile_row row;
    lf_entry_clear(entry);
    entry->line = LF_UNKNOWN;
    for (const metric_row *metric = kept; metric < kept + LF_MEANING_COUNT; metric++)
        lf_entry_set(entry, metric->title, lf_csv_cell(&metric->cells, column), metric->unit);
    const bool blank = !entry->cells[LF_F_NAME].title && !entry->cells[LF_F_ID].title;
    if (!blank && lf_entry_to_row(entry, &row))
        lf_entry_add(entry, &row);
}

/* Adds the launches of one export, and makes room for the next. */
static void end_export(lf_entry *entry, metric_row *kept)
{
    for (size_t column = 1; column < kept[LF_F_NAME].cells.count; column++)
        add_launch(entry, kept, (int64_t)column);
    for (size_t i = 0; i < LF_MEANING_COUNT; i++) {
        lf_csv_row_free(&kept[i].cells);
        kept[i].title = NULL;
    }
}

static void keep_row(lf_entry *entry, metric_row *row, metric_row *kept)
{
    const char *name = row->cells.cells[0];
    row->title = lf_find_title(&lf_ncu_dialect, name, strlen(name), row->unit);
    metric_row *slot = row->title ? &kept[row->title->field] : NULL;
    const bool unfinished = lf_source_line_unfinished(entry->source);
    if (slot && slot->title == row->title && (row->title->field == LF_F_ID || row->title->field == LF_F_NAME)) {
        end_export(entry, kept);
        if (entry->status == LF_OK)
            entry->status = lf_profile_end_run(entry->profile, entry->error);
        lf_entry_clear(entry);
    }
    if (!slot && row->cells.count != kept[LF_F_NAME].cells.count)
        lf_source_pass_over(entry->source);
    if (row->cells.count < kept[LF_F_NAME].cells.count && (slot || unfinished)) {
        lf_entry_spoil(entry, "the row has fewer cells than there are launches");
    } else if (slot && (!slot->title || row->title < slot->title)) {
        const metric_row replaced = *slot;
        *slot = *row;
        *row = replaced;
        if (unfinished)
            lf_entry_doubt_ending(entry);
    }
}

static lf_status read_columns(lf_source *source, lf_profile *profile, lf_error *error)
{
    const char *head = lf_source_head(source, NULL);
    const char delimiter = delimiter_of(head);
    lf_entry entry = lf_entry_open(&lf_ncu_dialect, source, profile, error);
    entry.decimal_mark = lf_find_decimal_mark(head, delimiter);
    metric_row kept[LF_MEANING_COUNT] = {0}, row = {0};
    for (const char *line; (line = lf_entry_line(&entry));) {
        lf_entry_clear(&entry);
        if (lf_csv_split(source, line, delimiter, true, &row.cells, NULL) == LF_OK)
            keep_row(&entry, &row, kept);
        else
            lf_entry_spoil(&entry, "a quote is never closed, or the row has more than %d cells", LF_CSV_MAX_COLUMNS);
    }
    end_export(&entry, kept);
    lf_csv_row_free(&row.cells);
    return lf_entry_finish(&entry);
}

const lf_profile_format lf_ncu_transposed_format = {"ncu-gui-csv", recognise, read_columns, .vendor = LF_VENDOR_NVIDIA};
