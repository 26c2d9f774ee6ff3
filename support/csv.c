#include "support/csv.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support/error.h"
#include "support/number.h"
#include "support/visible.h"

char lf_csv_delimiter(const char *header)
{
    size_t commas = 0, semicolons = 0, tabs = 0;
    for (bool quoted = false; *header; header++) {
        quoted ^= *header == '"';
        commas += !quoted && *header == ',';
        semicolons += !quoted && *header == ';';
        tabs += !quoted && *header == '\t';
    }
    if (tabs > commas && tabs > semicolons)
        return '\t';
    return semicolons > commas ? ';' : ',';
}

static bool is_padding(char c, char delimiter)
{
    return (c == ' ' || c == '\t') && c != delimiter;
}

/* Copies a quoted cell from just after its opening quote. Returns what follows the closing one, or NULL. */
static const char *take_quoted(lf_source *more, const char *in, lf_text *out)
{
    while (in && out->length <= LF_SOURCE_MAX_LINE) {
        const char *quote = strchrnul(in, '"');
        lf_text_append(out, in, (size_t)(quote - in));
        if (!*quote) {
            lf_text_add(out, "\n");
            in = more ? lf_source_line(more) : NULL;
        } else if (quote[1] == '"') {
            lf_text_add(out, "\"");
            in = quote + 2;
        } else {
            return quote + 1;
        }
    }
    return NULL;
}

/* The storage holds the cells one after another, each with its NUL. */
static lf_status index_cells(lf_csv_row *row, size_t count, lf_error *error)
{
    if (count > row->capacity) {
        char **cells = realloc(row->cells, count * sizeof *cells);
        if (!cells)
            return lf_fail_memory(error);
        row->cells = cells;
        row->capacity = count;
    }
    if (row->storage.failed)
        return lf_fail_memory(error);
    for (char *cell = row->storage.data; row->count < count; cell += strlen(cell) + 1)
        row->cells[row->count++] = cell;
    return LF_OK;
}

lf_status lf_csv_split(lf_source *source, const char *line, char delimiter, bool multiline, lf_csv_row *row,
                       lf_error *error)
{
    const int64_t first_line = source ? lf_source_line_number(source) : LF_UNKNOWN;
    const char *path = source ? lf_source_name(source) : NULL;
    lf_text_clear(&row->storage);
    row->count = 0;
    for (size_t count = 1; count <= LF_CSV_MAX_COLUMNS; count++) {
        while (is_padding(*line, delimiter))
            line++;
        if (*line == '"' && !(line = take_quoted(multiline ? source : NULL, line + 1, &row->storage)))
            return lf_fail_at(error, path, first_line, "the quote in column %zu is never closed", count);
        const char *end = strchrnul(line, delimiter);
        size_t length = (size_t)(end - line);
        while (length > 0 && is_padding(line[length - 1], delimiter))
            length--;
        lf_text_append(&row->storage, line, length);
        lf_text_append(&row->storage, "", 1);
        if (!*end)
            return index_cells(row, count, error);
        line = end + 1;
    }
    return lf_fail_at(error, path, first_line, "the row has more than %d columns", LF_CSV_MAX_COLUMNS);
}

void lf_csv_row_free(lf_csv_row *row)
{
    free(row->cells);
    lf_text_free(&row->storage);
    *row = (lf_csv_row){0};
}

bool lf_csv_row_blank(const lf_csv_row *row)
{
    for (size_t i = 0; i < row->count; i++)
        if (row->cells[i][0])
            return false;
    return true;
}

int64_t lf_csv_column(const lf_csv_row *header, const char *name)
{
    for (size_t i = 0; i < header->count; i++)
        if (strcasecmp(header->cells[i], name) == 0)
            return (int64_t)i;
    return LF_UNKNOWN;
}

const char *lf_csv_cell(const lf_csv_row *row, int64_t column)
{
    return lf_known(column) && (size_t)column < row->count ? row->cells[column] : "";
}

static bool looks_like_formula(const char *cell)
{
    double number;
    if (*cell == '-' || *cell == '+')
        return !lf_parse_real(cell + 1, &number);
    return *cell && strchr("=@", *cell);
}

void lf_csv_write_cell(lf_text *out, const char *cell)
{
    const bool quoted = strpbrk(cell, ",;\"") || *cell == ' ' || lf_ends_with(cell, " ");
    if (quoted)
        lf_text_add(out, "\"");
    if (looks_like_formula(cell))
        lf_text_add(out, "'");
    for (const char *quote; (quote = strchr(cell, '"')); cell = quote + 1) {
        lf_append_visibly(out, cell, (size_t)(quote - cell));
        lf_text_add(out, "\"\"");
    }
    lf_append_visibly(out, cell, strlen(cell));
    if (quoted)
        lf_text_add(out, "\"");
}
