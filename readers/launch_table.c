/* Reading a launch table, as programs, spreadsheets and people write one. */
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "model/duration_workload.h"
#include "model/inputs.h"
#include "readers/launch_table_columns.h"
#include "support/csv.h"
#include "support/error.h"
#include "support/format.h"
#include "support/number.h"

enum {
    MOST_TITLE_LINES = 50,
    MOST_ROWS = 1000000
};

/* What a table's cells show of its point, or of its comma. */
typedef struct mark_use {
    bool decimal;       /* it is in a cell such as 12.5, which can be read in only one way */
    const char *column; /* the rest is of the first cell such as 1.250, which can be read in two */
    const char *cell;
    int64_t line;
} mark_use;

typedef struct table_reader {
    lf_source *source;
    lf_table *table;
    lf_arena *arena;
    char delimiter;
    lf_csv_row row;
    int64_t places[LF_KNOWN_COLUMNS]; /* where each known column stands, or LF_UNKNOWN */
    lf_list rows;
    bool noted_work;
    mark_use point, comma;
} table_reader;

static const lf_flat_row EMPTY_ROW = {LF_TABLE_ROW_INIT, LF_KERNEL_INIT, LF_LAUNCH_INIT,
                                      LF_TRAITS_INIT,    LF_UNKNOWN,     LF_UNKNOWN};

/* The length of the column's name at `text`, or 0. "Block X" and "block-x" are block_x too. */
static size_t match_name(const char *text, const char *name)
{
    size_t i = 0;
    for (; name[i]; i++)
        if (lf_lower(text[i]) != name[i] && !(name[i] == '_' && (text[i] == ' ' || text[i] == '-')))
            return 0;
    return i;
}

static bool is_name(const char *cell, const char *name)
{
    const size_t length = match_name(cell, name);
    return length > 0 && !cell[length];
}

static bool is_header(const char *line, const char *end)
{
    for (const char *cell = line; cell < end; cell += strcspn(cell, ",;\t\r\n") + 1) {
        const char *name = cell + strspn(cell, " \"");
        const size_t length = match_name(name, "block_x");
        if (length > 0 && strchr(",;\t\r\n", name[length + strspn(name + length, " \"")]))
            return *line != '#';
    }
    return false;
}

bool lf_is_launch_table(const char *head)
{
    for (int lines = 0; *head && lines < MOST_TITLE_LINES; lines++) {
        const char *end = head + strcspn(head, "\r\n");
        if (is_header(head, end))
            return true;
        head = end + strspn(end, "\r\n");
    }
    return false;
}

static const char *const *keep_cells(table_reader *in, size_t count)
{
    const char **cells = lf_arena_alloc(in->arena, count, sizeof *cells);
    for (size_t i = 0; cells && i < count; i++) {
        const char *cell = lf_csv_cell(&in->row, (int64_t)i);
        cells[i] = *cell ? lf_arena_string(in->arena, cell) : "";
    }
    return cells;
}

/* Whether a column that is not known may have been meant as this known one. */
static bool resembles(const char *column, const char *known)
{
    static const char *const synonyms[][2] = {
        {"registers", "regs"},
        {"registers_per_thread", "regs"},
        {"num_regs", "regs"},
        {"vgprs", "regs"},
        {"smem", "static_smem"},
        {"shared_memory", "static_smem"},
        {"lds", "static_smem"},
        {"dyn_smem", "dynamic_smem"},
        {"dynamic_shared_memory", "dynamic_smem"},
        {"grid", "grid_blocks"},
        {"grid_size", "grid_blocks"},
        {"blocks", "grid_blocks"},
        {"work", "work_items"},
        {"items", "work_items"},
        {"gpu", "device"},
        {"sms", "sm_count"},
        {"wave", "wave_size"},
        {"bytes", "bytes_moved"},
        {"duration", "duration_us"},
        {"time", "duration_us"},
        {"time_us", "duration_us"},
        {"time_ms", "duration_us"},
    };
    for (size_t i = 0; i < LF_COUNT(synonyms); i++)
        if (is_name(column, synonyms[i][0]))
            return strcmp(known, synonyms[i][1]) == 0;
    return strlen(column) <= strlen(known) + 1 && lf_edit_distance(column, known) <= 1;
}

static const char *meant_column(const table_reader *in, size_t index)
{
    const char *meant = NULL;
    for (size_t known = 0; known < LF_KNOWN_COLUMNS; known++) {
        if (in->places[known] == (int64_t)index)
            return NULL;
        if (!meant && !lf_known(in->places[known]) && resembles(in->row.cells[index], lf_known_column(known)->key))
            meant = lf_known_column(known)->key;
    }
    return meant;
}

static void note_near_misses(table_reader *in)
{
    for (size_t i = 0; i < in->row.count; i++) {
        const char *meant = meant_column(in, i);
        if (meant)
            lf_list_printf(in->arena, &in->table->notes, "the column '%s' is ignored; did you mean %s?",
                           in->row.cells[i], meant);
    }
}

static lf_status read_header(table_reader *in, lf_error *error)
{
    const char *path = lf_source_name(in->source);
    const char *line = lf_source_line(in->source);
    for (int skipped = 0; line && !is_header(line, line + strlen(line)); skipped++)
        line = skipped < MOST_TITLE_LINES ? lf_source_line(in->source) : NULL;
    LF_TRY(lf_source_status(in->source, error));
    if (!line)
        return lf_fail_at(error, path, LF_UNKNOWN, "this is no launch table: it has no header with a column block_x");
    in->delimiter = lf_csv_delimiter(line);
    LF_TRY(lf_csv_split(in->source, line, in->delimiter, true, &in->row, error));
    while (in->row.count > 1 && !*in->row.cells[in->row.count - 1])
        in->row.count--;

    for (size_t known = 0; known < LF_KNOWN_COLUMNS; known++) {
        in->places[known] = LF_UNKNOWN;
        for (size_t i = 0; i < in->row.count; i++) {
            if (!is_name(in->row.cells[i], lf_known_column(known)->key))
                continue;
            if (lf_known(in->places[known]))
                return lf_fail_at(error, path, lf_source_line_number(in->source), "the column %s comes twice",
                                  lf_known_column(known)->key);
            in->places[known] = (int64_t)i;
        }
    }
    lf_table *table = in->table;
    *table = (lf_table){.path = lf_arena_string(in->arena, path), .column_count = in->row.count};
    table->columns = keep_cells(in, in->row.count);
    note_near_misses(in);
    return table->columns ? LF_OK : lf_fail_memory(error);
}

/* R, pandas and SQL have their own words for an empty cell. */
static bool is_missing(const char *cell)
{
    static const char *const words[] = {"", "NA", "N/A", "#N/A", "NaN", "null", "-"};
    for (size_t i = 0; !lf_is_digit(*cell) && i < LF_COUNT(words); i++)
        if (strcasecmp(cell, words[i]) == 0)
            return true;
    return false;
}

/* A spreadsheet separates cells by semicolons where its decimal mark is a comma, and may then group digits by points.
 */
static const char *with_decimal_point(table_reader *in, const lf_field *column, const char *cell)
{
    const char *mark = strpbrk(cell, ".,");
    if (in->delimiter != ';' || !mark || column->type != LF_FIELD_REAL)
        return cell;
    const char *grouped = lf_scan_grouped(cell, '.');
    const bool both = grouped && *grouped == ',';
    mark_use *use = both || *mark == ',' ? &in->comma : &in->point;
    const char *rest = lf_scan_grouped(cell, *mark);
    if (!rest || *rest)
        use->decimal = true;
    else if (!use->cell)
        *use = (mark_use){use->decimal, column->key, cell, lf_source_line_number(in->source)};
    char *copy = lf_arena_alloc(in->arena, strlen(cell) + 1, 1);
    for (char *out = copy; out && *cell; cell++)
        if (!both || *cell != '.')
            *out++ = (char)(*cell == ',' ? '.' : *cell);
    return copy ? copy : "";
}

/* Between semicolons, 1,250 is a fraction unless points mark the decimals, and 1.250 only if points alone do. */
static lf_status check_marks(const table_reader *in, lf_error *error)
{
    const mark_use *doubt = in->point.cell && (!in->point.decimal || in->comma.decimal) ? &in->point
                            : in->comma.cell && in->point.decimal                       ? &in->comma
                                                                                        : NULL;
    if (!doubt)
        return LF_OK;
    return lf_fail_at(error, in->table->path, doubt->line,
                      "%s is '%s', which is ambiguous: in this table with semicolons, a %s may mark thousands or "
                      "decimals; write thousands without a mark, and all decimals with a comma",
                      doubt->column, doubt->cell, doubt == &in->point ? "point" : "comma");
}

static lf_status parse_cell(table_reader *in, const lf_field *column, const char *cell, lf_flat_row *flat,
                            lf_error *error)
{
    const bool whole = column->type == LF_FIELD_COUNT || column->type == LF_FIELD_SIZE;
    if (column->type == LF_FIELD_TEXT ? !*cell : is_missing(cell))
        return LF_OK;
    LF_TRY(lf_field_parse(in->arena, column, column->key, with_decimal_point(in, column, cell), flat, error));
    if (whole && lf_field_get(column, &(lf_cursor){.record = flat}).integer < (int64_t)column->least)
        return lf_fail(error, LF_ERROR_INPUT, "%s is '%.60s', and must be a whole number of %.0f or more", column->key,
                       cell, column->least);
    return LF_OK;
}

/* The count of items fills in the first extent that is missing. */
static lf_dim3 complete_work(lf_dim3 work, int64_t items)
{
    int64_t *extents[] = {&work.x, &work.y, &work.z};
    const int64_t given = lf_shape_volume((lf_dim3){lf_or(work.x, 1), lf_or(work.y, 1), lf_or(work.z, 1)});
    if (!lf_known(items) && !lf_known(work.x))
        return (lf_dim3)LF_DIM3_UNKNOWN;
    int64_t rest = lf_max(1, lf_or(items, 0) / given);
    for (size_t axis = 0; axis < LF_COUNT(extents); axis++) {
        if (!lf_known(*extents[axis])) {
            *extents[axis] = rest;
            rest = 1;
        }
    }
    return work;
}

static lf_status complete_grid(lf_flat_row *flat, lf_error *error)
{
    lf_dim3 *grid = &flat->launch.grid;
    const lf_dim3 covering = lf_covering_grid(flat->row.work, flat->launch.block);
    if (lf_known(grid->x) || lf_known(grid->y) || lf_known(grid->z)) {
        if (!lf_known(grid->x))
            return lf_fail(error, LF_ERROR_INPUT, "grid_y and grid_z need grid_x");
        *grid = (lf_dim3){grid->x, lf_or(grid->y, 1), lf_or(grid->z, 1)};
        if (lf_known(flat->row.grid_blocks) && flat->row.grid_blocks != lf_shape_volume(*grid))
            return lf_fail(error, LF_ERROR_INPUT,
                           "grid_blocks is %" PRId64 ", but grid_x, grid_y and grid_z make %" PRId64,
                           flat->row.grid_blocks, lf_shape_volume(*grid));
    } else if (!lf_known(flat->row.grid_blocks) || flat->row.grid_blocks == lf_shape_volume(covering)) {
        *grid = covering;
    } else if (flat->row.work.y == 1 && flat->row.work.z == 1) {
        *grid = lf_shape_1d(flat->row.grid_blocks);
    }
    flat->row.grid_blocks = lf_or(flat->row.grid_blocks, lf_shape_volume(*grid));
    return LF_OK;
}

static lf_status complete_row(lf_flat_row *flat, lf_error *error)
{
    lf_launch *launch = &flat->launch;
    if (!lf_known(launch->block.x))
        return lf_fail(error, LF_ERROR_INPUT, "block_x is empty");
    launch->block = (lf_dim3){launch->block.x, lf_or(launch->block.y, 1), lf_or(launch->block.z, 1)};
    flat->row.work = complete_work(flat->row.work, flat->work_items);
    LF_TRY(complete_grid(flat, error));
    /* A table lists what might be launched, by a program that would make the call that it needs. */
    flat->kernel.opt_in = flat->opt_in != 0;
    lf_scale_totals(&flat->traits, 1 / (double)lf_or(flat->row.launches, 1));

    lf_kernel kernel;
    lf_traits checked;
    LF_TRY(lf_adopt_kernel(&flat->kernel, &kernel, error));
    return lf_adopt_traits(&flat->traits, &checked, error);
}

static void note_disagreeing_work(table_reader *in, const lf_flat_row *flat, int64_t line)
{
    if (in->noted_work || !lf_known(flat->work_items) || flat->work_items == lf_shape_volume(flat->row.work))
        return;
    in->noted_work = true;
    lf_list_printf(in->arena, &in->table->notes,
                   "line %" PRId64 " is the first whose work_items, %" PRId64
                   ", does not go with its extents; the problem is taken to be %s",
                   line, flat->work_items, lf_format_shape(in->arena, flat->row.work));
}

static lf_status parse_row(table_reader *in, int64_t line, lf_error *error)
{
    const char *const *cells = keep_cells(in, in->table->column_count);
    lf_flat_row *flat = lf_arena_copy(in->arena, &EMPTY_ROW, sizeof EMPTY_ROW);
    if (!cells || !flat)
        return lf_fail_memory(error);
    for (size_t i = 0; i < LF_KNOWN_COLUMNS; i++) {
        if (!lf_known(in->places[i]))
            continue;
        const char *cell = cells[in->places[i]];
        const lf_field *column = lf_known_column(i);
        if (i < LF_FLAT_COLUMNS)
            LF_TRY(parse_cell(in, column, cell, flat, error));
        else if (!is_missing(cell))
            LF_TRY(lf_field_parse(in->arena, column, column->key, with_decimal_point(in, column, cell), &flat->traits,
                                  error));
    }
    LF_TRY(complete_row(flat, error));
    note_disagreeing_work(in, flat, line);
    flat->kernel.traits = &flat->traits;
    flat->row.kernel = &flat->kernel;
    flat->row.launch = &flat->launch;
    flat->row.line = line;
    flat->row.cells = cells;
    lf_list_push(in->arena, &in->rows, &flat->row);
    return LF_OK;
}

/* Tables that were joined end to end repeat their header. */
static bool repeats_header(const table_reader *in)
{
    const lf_table *table = in->table;
    for (size_t i = 0; i < table->column_count; i++)
        if (strcmp(lf_csv_cell(&in->row, (int64_t)i), table->columns[i]) != 0)
            return false;
    return true;
}

static lf_status read_row(table_reader *in, const char *text, lf_error *error)
{
    const lf_table *table = in->table;
    const int64_t line = lf_source_line_number(in->source);
    LF_TRY(lf_csv_split(in->source, text, in->delimiter, true, &in->row, error));
    const char *first = in->row.cells[0];
    const bool comment = (*first == '#' || lf_after_prefix(first, "```")) && in->row.count < table->column_count;
    if (comment || lf_csv_row_blank(&in->row) || repeats_header(in))
        return LF_OK;
    while (in->row.count > table->column_count && !*in->row.cells[in->row.count - 1])
        in->row.count--;
    /* People leave off empty cells at the end of a row, but a short last line without its ending was cut. */
    if (in->row.count > table->column_count ||
        (in->row.count < table->column_count && lf_source_line_unfinished(in->source)))
        return lf_fail_at(error, table->path, line, "the row has %zu cell%s where the header has %zu", in->row.count,
                          lf_plural((int64_t)in->row.count), table->column_count);
    if (in->rows.count == MOST_ROWS)
        return lf_fail_at(error, table->path, line, "the table has more than %d rows", MOST_ROWS);

    lf_error cause;
    const lf_status status = parse_row(in, line, &cause);
    if (status == LF_ERROR_MEMORY || lf_arena_failed(in->arena))
        return lf_fail_memory(error);
    return status == LF_OK ? LF_OK : lf_fail_at(error, table->path, line, "%s", cause.message);
}

static lf_status read_rows(table_reader *in, lf_error *error)
{
    LF_TRY(read_header(in, error));
    for (const char *text; (text = lf_source_line(in->source));)
        LF_TRY(read_row(in, text, error));
    LF_TRY(lf_source_status(in->source, error));
    if (lf_source_cut_off(in->source))
        return lf_fail_at(error, in->table->path, lf_source_line_number(in->source), "the file is cut off");
    LF_TRY(check_marks(in, error));
    in->table->rows = LF_ITEMS(lf_table_row, in->rows);
    in->table->row_count = in->rows.count;
    return LF_OK;
}

lf_status lf_read_launch_table(lf_source *source, const lf_table **table, lf_error *error)
{
    *table = NULL;
    table_reader in = {.source = source, .table = lf_arena_new_root(sizeof *in.table)};
    if (!in.table)
        return lf_fail_memory(error);
    in.arena = lf_arena_of(in.table);
    lf_arena_start_ration(in.arena);
    const lf_status status = lf_arena_end_ration(in.arena, read_rows(&in, error), lf_source_name(source), error);
    lf_csv_row_free(&in.row);
    LF_TRY(lf_arena_finish(in.table, status, error));
    *table = in.table;
    return LF_OK;
}

lf_status lf_table_read(lf_buffers buffers, const char *path, const lf_table **table, lf_error *error)
{
    lf_source *source;
    *table = NULL;
    LF_TRY(lf_open_input(buffers, path, &source, error));
    const lf_status status = lf_read_launch_table(source, table, error);
    lf_source_close(source);
    return status;
}
