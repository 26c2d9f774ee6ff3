#include "readers/profiles/tables/layout.h"

#include <string.h>

/* A stretch of a line. */
typedef struct text_span {
    const char *start, *end;
} text_span;

static bool is_space(char c)
{
    return c == ' ' || c == '\t';
}

static text_span trimmed(text_span s)
{
    while (s.start < s.end && is_space(*s.start))
        s.start++;
    while (s.end > s.start && is_space(s.end[-1]))
        s.end--;
    return s;
}

static text_span whole_line(const char *line, char delimiter)
{
    text_span s = trimmed((text_span){line, line + strlen(line)});
    if (delimiter == '|') {
        s.start += s.start < s.end && *s.start == '|';
        s.end -= s.start < s.end && s.end[-1] == '|';
    }
    return s;
}

static size_t length_of(text_span s)
{
    return (size_t)(s.end - s.start);
}

/* Takes the first cell from `rest`. Between spaces, "(64 1 1)" is one cell. */
static text_span take_first(text_span *rest, char delimiter)
{
    *rest = trimmed(*rest);
    const char *from = rest->start;
    const char *bracket = delimiter == ' ' && *from == '(' ? memchr(from, ')', length_of(*rest)) : NULL;
    const char *end = bracket ? bracket : from;
    while (end < rest->end && (delimiter == ' ' ? !is_space(*end) : *end != delimiter))
        end++;
    rest->start = end + (end < rest->end);
    return trimmed((text_span){from, end});
}

static text_span take_last(text_span *rest, char delimiter)
{
    *rest = trimmed(*rest);
    const char *start = rest->end, *end = rest->end;
    while (start > rest->start && (delimiter == ' ' ? !is_space(start[-1]) : start[-1] != delimiter))
        start--;
    rest->end = start - (start > rest->start);
    return trimmed((text_span){start, end});
}

static void add_column(const lf_dialect *dialect, text_span text, lf_cells *cells, lf_layout *layout)
{
    lf_column column = {.position = layout->width++};
    column.title = lf_find_title(dialect, text.start, length_of(text), column.unit);
    /* Of two columns that people give one meaning, the second is something else, such as the time after a change. */
    const bool again = column.title && dialect->improvised && layout->fields >> column.title->field & 1;
    if (again) {
        lf_column *first = layout->used;
        while (first->title->field != column.title->field)
            first++;
        if (first->title > column.title) {
            text = whole_line(first->title->text, ' ');
            memmove(first, first + 1, (size_t)(layout->used + layout->used_count - first - 1) * sizeof *first);
            layout->used[layout->used_count - 1] = column;
        }
    }
    if (again || !column.title || layout->used_count == LF_MAX_USED_COLUMNS) {
        lf_text_append(&cells->unknown_titles, text.start, length_of(text));
        lf_text_append(&cells->unknown_titles, "", 1);
    } else {
        layout->used[layout->used_count++] = column;
        layout->fields |= UINT64_C(1) << column.title->field;
    }
}

/* Titles are two spaces apart. Where a paste has left only one, a title is the longest that the dialect knows. */
static text_span take_title(const lf_dialect *dialect, text_span *rest, bool aligned)
{
    text_span title = take_first(rest, ' '), more = *rest;
    char unit[LF_UNIT_SIZE];
    for (int words = 1; words < 6 && length_of(more) > 0 && !(aligned && is_space(*more.start)); words++) {
        const bool next = more.start == rest->start;
        const text_span word = take_first(&more, ' '), longer = {title.start, word.end};
        if (aligned || (next && *word.start == '(') || lf_find_title(dialect, longer.start, length_of(longer), unit)) {
            title = longer;
            *rest = more;
        }
    }
    return title;
}

static void read_spaced_titles(const lf_dialect *dialect, const char *line, lf_cells *cells, lf_layout *layout)
{
    text_span rest = whole_line(line, ' ');
    const bool aligned = memmem(rest.start, length_of(rest), "  ", 2);
    while (length_of(rest) > 0) {
        const text_span title = take_title(dialect, &rest, aligned);
        if (lf_is_digit(*title.start) || layout->width == LF_MAX_TEXT_COLUMNS) {
            layout->fields = 0;
            return;
        }
        add_column(dialect, title, cells, layout);
    }
}

static bool read_titles(const lf_dialect *dialect, const char *line, char delimiter, lf_cells *cells, lf_layout *layout)
{
    layout->delimiter = delimiter;
    layout->width = layout->used_count = layout->fields = 0;
    layout->ruled = false;
    lf_text_clear(&cells->unknown_titles);
    if (!strchr(line, delimiter))
        return false;
    if (delimiter == ' ') {
        read_spaced_titles(dialect, line, cells, layout);
    } else if (delimiter == '|') {
        for (text_span rest = whole_line(line, '|'); length_of(rest) > 0 && layout->width < LF_MAX_TEXT_COLUMNS;)
            add_column(dialect, take_first(&rest, '|'), cells, layout);
    } else if (lf_split_row(layout, NULL, line, false, cells)) {
        for (size_t i = 0; i < cells->count; i++)
            add_column(dialect, whole_line(cells->text[i], delimiter), cells, layout);
    }
    return __builtin_popcountll(layout->fields) >= 2;
}

bool lf_read_header(const lf_dialect *dialect, const char *line, lf_cells *cells, lf_layout *layout)
{
    return read_titles(dialect, line, '|', cells, layout) ||
           read_titles(dialect, line, lf_csv_delimiter(line), cells, layout) ||
           read_titles(dialect, line, ' ', cells, layout);
}

bool lf_read_rule(const char *line, lf_layout *layout)
{
    if (line[strspn(line, "-=+|: \t")] || !strstr(line, "--"))
        return false;
    /* A paste that has squeezed the spaces has moved the columns. */
    if (layout->delimiter != ' ' || layout->ruled || !strstr(line, "-  -"))
        return true;
    size_t count = 0;
    for (text_span rest = whole_line(line, ' '); length_of(rest) > 0; count++) {
        const text_span dashes = take_first(&rest, ' ');
        if (count < LF_MAX_TEXT_COLUMNS)
            layout->starts[count] = count ? (size_t)(dashes.start - line) : 0;
    }
    layout->ruled = count == layout->width;
    return true;
}

int64_t lf_layout_position(const lf_layout *layout, lf_meaning field)
{
    for (size_t i = 0; i < layout->used_count; i++)
        if (layout->used[i].title->field == field)
            return (int64_t)layout->used[i].position;
    return LF_UNKNOWN;
}

/* Returns 0 if the line's cells do not lie under the rule. */
static size_t split_under_rule(const lf_layout *layout, const char *line, text_span *cells)
{
    const size_t length = strlen(line);
    size_t count = 0;
    for (; count < layout->width && layout->starts[count] < length; count++) {
        const size_t start = layout->starts[count];
        const bool last = count + 1 == layout->width || layout->starts[count + 1] >= length;
        if (start > 0 && !is_space(line[start - 1]))
            return 0;
        cells[count] = trimmed((text_span){line + start, line + (last ? length : layout->starts[count + 1])});
    }
    return count;
}

static bool is_figure(text_span word)
{
    return length_of(word) > 0 && strspn(word.start, "0123456789-") >= length_of(word);
}

/* A device's name has spaces and digits in it. It ends where just `figures` more numbers come before other text. */
static text_span take_device_name(text_span *rest, size_t figures)
{
    text_span name = take_first(rest, ' ');
    for (int words = 1; words < 12 && length_of(*rest) > 0; words++) {
        text_span ahead = *rest, word;
        size_t count = 0;
        while (is_figure(word = take_first(&ahead, ' ')) && count <= figures)
            count++;
        if (count == figures && *word.start != '(')
            break;
        name.end = take_first(rest, ' ').end;
    }
    return name;
}

/* "GPU activities:" is printed on the first row of its group, and on no other. */
static text_span take_group_label(text_span *rest)
{
    *rest = trimmed(*rest);
    const char *start = rest->start, *colon = lf_is_digit(*start) ? NULL : memchr(start, ':', length_of(*rest));
    rest->start = colon ? colon + 1 : start;
    return (text_span){start, colon ? colon : start};
}

/* The kernel's name can hold anything, so it is what is left once the other cells are taken from both ends. */
static size_t split_around_name(const lf_layout *layout, const char *line, text_span *cells)
{
    const char delimiter = layout->delimiter;
    const int64_t name = lf_or(lf_layout_position(layout, LF_F_NAME), (int64_t)layout->width - 1);
    const int64_t device = delimiter == ' ' ? lf_layout_position(layout, LF_F_DEVICE) : LF_UNKNOWN;
    const int64_t label = delimiter == ' ' && lf_layout_position(layout, LF_F_KIND) == 0 ? 0 : LF_UNKNOWN;
    text_span rest = whole_line(line, delimiter);
    for (int64_t i = 0; i < name; i++) {
        if (length_of(rest) == 0)
            return (size_t)i;
        cells[i] = i == label    ? take_group_label(&rest)
                   : i == device ? take_device_name(&rest, (size_t)(name - device - 1))
                                 : take_first(&rest, delimiter);
    }
    for (int64_t i = (int64_t)layout->width - 1; i > name; i--)
        cells[i] = take_last(&rest, delimiter);
    cells[name] = trimmed(rest);
    return length_of(cells[name]) > 0 ? layout->width : (size_t)name;
}

bool lf_split_row(const lf_layout *layout, lf_source *source, const char *line, bool multiline, lf_cells *cells)
{
    lf_csv_row *row = &cells->delimited;
    if (layout->delimiter != ' ' && layout->delimiter != '|') {
        const bool split = lf_csv_split(source, line, layout->delimiter, multiline, row, NULL) == LF_OK;
        cells->text = row->cells;
        cells->count = row->count;
        return split;
    }
    text_span spans[LF_MAX_TEXT_COLUMNS];
    cells->count = layout->ruled ? split_under_rule(layout, line, spans) : 0;
    if (cells->count == 0)
        cells->count = split_around_name(layout, line, spans);
    lf_text_clear(&row->storage);
    for (size_t i = 0; i < cells->count; i++) {
        lf_text_append(&row->storage, spans[i].start, length_of(spans[i]));
        lf_text_append(&row->storage, "", 1);
    }
    if (row->storage.failed)
        cells->count = 0;
    for (size_t i = 0, offset = 0; i < cells->count; offset += length_of(spans[i++]) + 1)
        cells->spaced[i] = row->storage.data + offset;
    cells->text = cells->spaced;
    return !row->storage.failed;
}

void lf_cells_free(lf_cells *cells)
{
    lf_csv_row_free(&cells->delimited);
    lf_text_free(&cells->unknown_titles);
}
