#include "readers/profiles/tables/profile_table.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "readers/profiles/activities.h"
#include "readers/profiles/tables/improvised.h"
#include "support/error.h"

typedef struct summary_row {
    lf_profile_row row; /* first, so that one is the other */
    int64_t table;
} summary_row;

typedef struct header_search {
    const lf_dialect *dialect;
    lf_layout *layout;
    lf_cells cells;
} header_search;

static bool is_wanted(const lf_dialect *dialect, uint64_t fields)
{
    for (size_t i = 0; i < LF_COUNT(dialect->needs) && dialect->needs[i]; i++)
        if ((fields & dialect->needs[i]) == dialect->needs[i])
            return true;
    return false;
}

static bool is_wanted_header(void *context, const char *line)
{
    header_search *search = context;
    return lf_read_header(search->dialect, line, &search->cells, search->layout) &&
           is_wanted(search->dialect, search->layout->fields);
}

static const char *find_header(const lf_dialect *dialect, const char *head, lf_layout *layout)
{
    header_search search = {.dialect = dialect, .layout = layout};
    const char *header = NULL;
    for (size_t i = 0; !header && i < LF_COUNT(dialect->clues) && dialect->clues[i]; i++)
        header = lf_find_line(head, dialect->clues[i], is_wanted_header, &search);
    lf_cells_free(&search.cells);
    return header;
}

uint64_t lf_profile_table_recognise(const lf_dialect *dialect, const char *head)
{
    lf_layout layout;
    return find_header(dialect, head, &layout) ? layout.fields : 0;
}

void lf_profile_table_open(lf_profile_table *table, const lf_dialect *dialect, lf_source *source, lf_profile *profile,
                           lf_error *error)
{
    *table = (lf_profile_table){.entry = lf_entry_open(dialect, source, profile, error)};
    const char *header = find_header(dialect, lf_source_head(source, NULL), &table->layout);
    if (header && dialect->improvised)
        lf_settle_decimal_mark(&table->entry, &table->layout, header);
    else if (header)
        table->entry.decimal_mark = lf_find_decimal_mark(header, table->layout.delimiter);
}

static void name_unread_columns(const lf_profile_table *table)
{
    const lf_text *titles = &table->cells.unknown_titles;
    if (table->entry.dialect->improvised)
        lf_note_unknown_titles(table->entry.profile, &table->layout, titles);
    for (size_t at = 0; at < titles->length; at += strlen(titles->data + at) + 1)
        lf_profile_leave_column(table->entry.profile, titles->data + at);
}

/* The header of a table that is not wanted still ends the one before. */
static bool take_header(lf_profile_table *table)
{
    lf_layout layout;
    if (!lf_read_header(table->entry.dialect, table->text, &table->cells, &layout))
        return false;
    const bool wanted = is_wanted(table->entry.dialect, layout.fields);
    if (!wanted && __builtin_popcountll(layout.fields) < 3)
        return false;
    table->layout = layout;
    table->in_table = wanted;
    table->rows = 0;
    table->narrowest = layout.width;
    table->after_gap = table->after_text = false;
    table->cut_names = (lf_map){0};
    table->entry.profile->table++;
    if (wanted)
        name_unread_columns(table);
    return true;
}

static const char *cell_at(const lf_profile_table *table, int64_t position)
{
    return lf_known(position) && (size_t)position < table->cells.count ? table->cells.text[position] : "";
}

/* nvprof's text puts nothing under a column without a unit, so units go to the columns that they suit, in order. */
static bool take_spaced_units(lf_profile_table *table)
{
    lf_layout layout = table->layout;
    bool any = false;
    size_t next = 0;
    char unit[sizeof layout.used[0].unit];
    for (const char *word = lf_skip_spaces(table->text); *word;) {
        const size_t length = strcspn(word, " \t");
        if (lf_is_digit(*word) || length >= sizeof unit)
            return false;
        *(char *)mempcpy(unit, word, length) = '\0';
        for (size_t i = next; i < layout.used_count; i++) {
            if (lf_unit_scale(unit, lf_meaning_dimension(layout.used[i].title->field), 1) > 0) {
                memcpy(layout.used[i].unit, unit, length + 1);
                next = i + 1;
                any = true;
                break;
            }
        }
        word = lf_skip_spaces(word + length);
    }
    if (any)
        table->layout = layout;
    return any;
}

static bool take_units(lf_profile_table *table)
{
    lf_layout *layout = &table->layout;
    if (layout->delimiter == ' ')
        return take_spaced_units(table);
    bool any = false;
    for (size_t i = 0; i < layout->used_count; i++) {
        const char *cell = cell_at(table, (int64_t)layout->used[i].position);
        if (lf_is_digit(*cell) || (*cell && layout->used[i].title->field == LF_F_NAME))
            return false;
    }
    for (size_t i = 0; i < layout->used_count; i++) {
        const char *cell = cell_at(table, (int64_t)layout->used[i].position);
        if (*cell && *cell != '-' && strlen(cell) < sizeof layout->used[i].unit) {
            memcpy(layout->used[i].unit, cell, strlen(cell) + 1);
            any = true;
        }
    }
    return any;
}

/* The header of a table in another format, whose rows must not be taken for ours. */
static bool is_foreign_header(const lf_profile_table *table)
{
    char unit[LF_UNIT_SIZE];
    bool titled = false;
    if (table->layout.delimiter == ' ' || table->cells.count < 3)
        return false;
    for (size_t i = 0; i < table->cells.count; i++)
        if (!table->cells.text[i][0] || lf_is_digit(table->cells.text[i][0]))
            return false;
    for (size_t i = 0; i < table->cells.count && !titled; i++)
        titled = lf_find_title(table->entry.dialect, table->cells.text[i], strlen(table->cells.text[i]), unit);
    return titled;
}

/* Prose has no figures where the table does. What is left of a damaged row has at least its first two. */
static bool looks_like_row(const lf_profile_table *table)
{
    const lf_layout *layout = &table->layout;
    size_t filled = 0, figures = 0;
    for (size_t i = 0; i < table->cells.count; i++) {
        filled += table->cells.text[i][0] != '\0';
        figures += lf_is_digit(table->cells.text[i][0]);
    }
    /* Once the table seems to have ended, only what is much like a row belongs to it. */
    const bool ended = table->after_gap && table->after_text, many = 2 * figures >= layout->width;
    if (layout->delimiter != ' ' && ended && !many && table->cells.count != layout->width)
        return false;
    if (layout->delimiter != ' ')
        return filled >= layout->width || (filled >= 2 && figures > 0) ||
               (filled == 1 && lf_source_line_unfinished(table->entry.source) &&
                !table->text[strspn(table->text, "0123456789.,\"")]);
    if (lf_layout_position(layout, LF_F_NAME) == 0)
        return many || (!ended && figures > 0 && layout->ruled && filled == layout->width);
    const int64_t first = lf_layout_position(layout, LF_F_KIND) == 0;
    if (!lf_is_digit(*cell_at(table, first)))
        return layout->fields & LF_HAS(DEVICE) && many;
    return many ||
           (!ended && (lf_is_digit(*cell_at(table, first + 1)) || lf_source_line_unfinished(table->entry.source)));
}

static bool brackets_close(const char *name)
{
    int depth = 0;
    for (; *name; name++)
        depth += (*name == '(' || *name == '[') - (*name == ')' || *name == ']');
    return depth <= 0;
}

/* A last line without its ending is ordinary in a paste, so it counts as cut only where something shows it. */
static void check_last_line(lf_profile_table *table)
{
    lf_entry *entry = &table->entry;
    const lf_column *last = &table->layout.used[table->layout.used_count - 1];
    const bool exposed =
        last->position + 1 == table->cells.count && !lf_ends_with(table->text, "\"") && !lf_ends_with(table->text, "|");
    if (table->cells.count < table->narrowest || lf_source_cut_off(entry->source) ||
        (exposed && !strstr(table->text, "\u2026") && !brackets_close(cell_at(table, (int64_t)last->position))))
        lf_entry_spoil(entry, "the file ends in the middle of this row");
    else if (exposed)
        lf_entry_doubt_ending(entry);
}

static bool has_surplus(const lf_profile_table *table)
{
    for (size_t i = table->layout.width; i < table->cells.count; i++)
        if (table->cells.text[i][0])
            return true;
    return false;
}

static bool take_row(lf_profile_table *table)
{
    lf_entry *entry = &table->entry;
    const lf_layout *layout = &table->layout;
    const size_t count = table->cells.count;
    if (lf_source_line_unfinished(entry->source))
        check_last_line(table);
    if (count <= layout->used[layout->used_count - 1].position || has_surplus(table))
        lf_entry_spoil(entry, "the row has %zu cell%s and the header %zu", count, lf_plural((int64_t)count),
                       layout->width);
    if (entry->spoilt)
        return false;
    for (const lf_column *column = layout->used; column < layout->used + layout->used_count; column++)
        lf_entry_set(entry, column->title, table->cells.text[column->position], column->unit);
    table->narrowest = count < table->narrowest ? count : table->narrowest;
    lf_profile *profile = entry->profile;
    if (table->rows++ == 0 &&
        (profile->layout || (profile->layout = lf_arena_alloc(profile->arena, 1, sizeof *layout))))
        *profile->layout = *layout;
    table->after_gap = table->after_text = false;
    return true;
}

static bool split_row(lf_profile_table *table)
{
    const lf_entry *entry = &table->entry;
    /* A stray quote in the output after a table must not swallow the lines that follow. */
    const bool multiline = entry->dialect->multiline &&
                           !(table->after_gap && table->after_text && !strchr(table->text, table->layout.delimiter));
    const bool split = lf_split_row(&table->layout, entry->source, table->text, multiline, &table->cells);
    /* A row that went on over further lines has replaced the first. */
    if (split && lf_source_line_number(entry->source) != entry->line)
        table->text = table->cells.text[0];
    return split;
}

static lf_profile_table_item give_text(lf_profile_table *table)
{
    table->after_text = true;
    lf_source_pass_over(table->entry.source);
    return LF_PROFILE_TABLE_TEXT;
}

lf_profile_table_item lf_profile_table_next(lf_profile_table *table)
{
    lf_entry *entry = &table->entry;
    while ((table->text = lf_entry_line(entry))) {
        const char *start = lf_skip_spaces(table->text);
        /* The tools' own messages start with ==pid== or ==PROF==. */
        const bool message = lf_after_prefix(start + (*start == '"'), "==");
        table->after_gap |= !*start || message;
        if (*start && take_header(table)) {
            if (!table->in_table)
                lf_source_pass_over(table->entry.source);
            continue;
        }
        if (!*start || lf_read_rule(table->text, &table->layout)) {
            if (!table->in_table || table->rows > 0)
                lf_source_pass_over(table->entry.source);
            continue;
        }
        if (!table->in_table || message)
            return give_text(table);
        lf_entry_clear(entry);
        const bool split = split_row(table);
        if (!split && table->after_gap && table->after_text)
            return give_text(table);
        if (!split)
            lf_entry_spoil(entry, "a quote is never closed, or the row has more than %d cells", LF_CSV_MAX_COLUMNS);
        else if (table->rows == 0 && take_units(table))
            continue;
        else if (is_foreign_header(table))
            table->in_table = false;
        else if (!looks_like_row(table))
            return give_text(table);
        else if (take_row(table))
            return LF_PROFILE_TABLE_ROW;
        lf_source_pass_over(table->entry.source);
    }
    return LF_PROFILE_TABLE_END;
}

bool lf_profile_table_next_row(lf_profile_table *table)
{
    lf_profile_table_item item;
    while ((item = lf_profile_table_next(table)) == LF_PROFILE_TABLE_TEXT)
        continue;
    return item == LF_PROFILE_TABLE_ROW;
}

static void count_row(lf_launch_sum *sum, const lf_profile_row *row)
{
    sum->calls += (double)lf_or(row->calls, 0);
    sum->ns += (double)lf_or(row->launch.duration_ns, 0);
}

void lf_profile_table_add_row(lf_profile_table *table, const lf_profile_row *row)
{
    count_row(&table->added, row);
    lf_entry_add(&table->entry, row);
}

void lf_profile_table_leave_repeat(lf_profile_table *table, const lf_profile_row *row)
{
    count_row(&table->repeated, row);
}

static void leave_summaries(lf_profile_table *table)
{
    for (size_t i = 0; i < table->summaries.count; i++)
        lf_profile_table_leave_repeat(table, table->summaries.items[i]);
    table->summaries.count = 0;
}

void lf_profile_table_add(lf_profile_table *table)
{
    lf_profile_row row;
    if (lf_entry_to_row(&table->entry, &row))
        lf_profile_table_add_row(table, &row);
}

lf_profile_row *lf_profile_table_add_summary(lf_profile_table *table, const lf_profile_row *row)
{
    lf_entry *entry = &table->entry;
    /* A summary by shape replaces one by name alone. */
    const lf_profile_row *first = table->summaries.count ? table->summaries.items[0] : row;
    if (lf_known(first->launch.block.x) && !lf_known(row->launch.block.x)) {
        lf_profile_table_leave_repeat(table, row);
        return NULL;
    }
    if (!lf_known(first->launch.block.x) && lf_known(row->launch.block.x))
        leave_summaries(table);
    summary_row copy = {*row, entry->profile->table};
    lf_arena_extend_ration(entry->profile->arena, sizeof copy);
    copy.row.name = lf_arena_string(entry->profile->arena, row->name);
    if (table->summaries.count == LF_MAX_DISTINCT_LAUNCHES)
        entry->status = lf_fail_at(entry->error, entry->profile->path, entry->line, "more than %d rows of summaries",
                                   LF_MAX_DISTINCT_LAUNCHES);
    return lf_list_add(entry->profile->arena, &table->summaries, &copy, sizeof copy);
}

const char *lf_profile_table_distinct_name(lf_profile_table *table, const char *name)
{
    lf_arena *arena = table->entry.profile->arena;
    if (!lf_ends_with(name, "\u2026") && !lf_ends_with(name, "..."))
        return name;
    int64_t *count = lf_map_get(&table->cut_names, name, strlen(name));
    if (count)
        return lf_arena_printf(arena, "%s #%" PRId64, name, ++*count);
    lf_map_put(arena, &table->cut_names, name, strlen(name), lf_arena_copy(arena, &(int64_t){1}, sizeof *count));
    return name;
}

void lf_profile_table_add_copy(lf_profile_table *table)
{
    lf_entry *entry = &table->entry;
    lf_profile_row row;
    if (!lf_entry_to_row(entry, &row))
        return;
    const lf_copy_kind kind = lf_copy_kind_named(row.name);
    if (!lf_profile_table_has(table, LF_HAS(CALLS))) {
        table->copies.traced = true;
        if (entry->status == LF_OK)
            entry->status = lf_profile_add_copy(entry->profile, kind, &row, entry->error);
    } else if (!table->copies.columns || table->copies.columns == table->layout.fields) {
        table->copies.columns = table->layout.fields;
        count_row(&table->copies.of_kind[kind], &row);
    }
}

static void add_summed_copies(lf_profile_table *table)
{
    lf_entry *entry = &table->entry;
    for (lf_copy_kind kind = 0; kind < LF_COPY_KINDS && !table->copies.traced; kind++) {
        const lf_launch_sum *sum = &table->copies.of_kind[kind];
        lf_profile_row row = lf_timed_row(LF_UNKNOWN, LF_UNKNOWN, (int64_t)fmin(sum->ns, 0x1p62));
        row.calls = (int64_t)fmin(sum->calls, 0x1p62);
        if (row.calls > 0 && entry->status == LF_OK)
            entry->status = lf_profile_add_copy(entry->profile, kind, &row, entry->error);
    }
}

void lf_profile_table_add_api_call(lf_profile_table *table)
{
    lf_entry *entry = &table->entry;
    const char *name = lf_entry_cell(entry, LF_F_NAME);
    lf_profile_row row;
    if (lf_is_sync_call(name) && lf_entry_to_row(entry, &row))
        lf_profile_add_sync(entry->profile, &row);
    if ((!lf_after_prefix(name, "cudaLaunch") && !lf_after_prefix(name, "cuLaunch")) || strstr(name, "HostFunc"))
        return;
    const int64_t calls = lf_entry_integer(entry, LF_F_CALLS), total = lf_entry_integer(entry, LF_F_TOTAL_TIME);
    const int64_t median = lf_entry_integer(entry, LF_F_MEDIAN_TIME), most = lf_entry_integer(entry, LF_F_MAX_TIME);
    if (calls < 2 || !lf_known(total))
        return;
    /* The first launch can take a thousand times as long as the others, since it loads the module. */
    long double typical = (long double)total / (long double)calls;
    if (lf_known(median))
        typical = (long double)median;
    else if (most > total / 4 && most < total)
        typical = (long double)(total - most) / (long double)(calls - 1);
    table->launch_calls.total_ns += typical * (long double)calls;
    table->launch_calls.calls += (long double)calls;
}

/* Each report that only repeats another has as many launches, and as much time but for rounding. */
static bool are_repeats(lf_launch_sum repeated, lf_launch_sum added)
{
    const double times = added.calls > 0 ? round(repeated.calls / added.calls) : 0;
    return repeated.calls == times * added.calls &&
           (added.ns == 0 || repeated.ns == 0 || fabs(repeated.ns - times * added.ns) <= 0.05 * repeated.ns);
}

lf_status lf_profile_table_close(lf_profile_table *table)
{
    lf_profile *profile = table->entry.profile;
    const int64_t tables = profile->table;
    if (table->summaries.count > 0 && table->added.calls > 0) {
        lf_profile_note(profile, "the file's summary is left out, since a fuller table lists the launches");
        leave_summaries(table);
    }
    for (size_t i = 0; i < table->summaries.count; i++) {
        const summary_row *summary = table->summaries.items[i];
        profile->table = summary->table;
        lf_profile_table_add_row(table, &summary->row);
    }
    profile->table = tables;
    add_summed_copies(table);
    if (!are_repeats(table->repeated, table->added))
        lf_profile_leave_unread(profile,
                                "reports with %.0f launches are not read, and they are not just the %.0f that are; "
                                "audit each as a file of its own",
                                table->repeated.calls, table->added.calls);
    if (table->launch_calls.calls > 0)
        profile->mean_launch_call_ns = llroundl(table->launch_calls.total_ns / table->launch_calls.calls);
    lf_cells_free(&table->cells);
    return lf_entry_finish(&table->entry);
}

static bool fits_layout(const lf_layout *layout, const lf_cells *cells)
{
    size_t numeric = 0, figures = 0;
    for (const lf_column *column = layout->used; column < layout->used + layout->used_count; column++) {
        if (column->position >= cells->count)
            return false;
        const char *cell = cells->text[column->position];
        if (lf_meaning_dimension(column->title->field) != LF_WORDS && *cell) {
            numeric++;
            figures += lf_is_digit(cell[*cell == '(']);
        }
    }
    return cells->count == layout->width && figures > 0 && figures == numeric;
}

void lf_note_headless_rows(lf_profile *profile, lf_source *job)
{
    lf_cells cells = {0};
    for (const char *line; profile->layout && (line = lf_source_line(job));) {
        if (lf_split_row(profile->layout, NULL, line, false, &cells) && fits_layout(profile->layout, &cells)) {
            lf_profile_leave_unread(profile,
                                    "the rows from line %" PRId64 " are not read: their job or rank prints no header",
                                    lf_source_line_number(job));
            break;
        }
    }
    lf_cells_free(&cells);
}
