#include "readers/profiles/tables/entry.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "support/error.h"

_Static_assert(LF_MEANING_COUNT <= 64, "a set of fields is a 64-bit mask");

lf_dimension lf_meaning_dimension(lf_meaning field)
{
    if (field == LF_F_GRID || field == LF_F_BLOCK || field == LF_F_CLUSTER)
        return LF_EXTENTS;
    if (field < LF_F_DEVICE_ID)
        return LF_WORDS;
    if (field < LF_F_TOTAL_TIME)
        return LF_WHOLE;
    if (field < LF_F_STATIC_SMEM)
        return LF_NANOSECONDS;
    return field < LF_F_STATED_OCCUPANCY ? LF_BYTES : LF_FRACTION;
}

static bool same_letters(const char *text, const char *end, const char *title)
{
    for (;; text++, title++) {
        while (text < end && !lf_is_alnum(*text))
            text++;
        while (*title && !lf_is_alnum(*title))
            title++;
        if (text == end || lf_lower(*text) != lf_lower(*title))
            return text == end && !*title;
    }
}

/* Every line of a file is tried against every title, so most must fail at their first letter. */
static const lf_title *next_alike(const lf_title *title, const char *text, const char *end)
{
    while (text < end && !lf_is_alnum(*text))
        text++;
    const char first = lf_lower(*text);
    for (; text < end && title->text; title++)
        if ((lf_lower(*title->text) == first || *title->text == '#') && same_letters(text, end, title->text))
            return title;
    return NULL;
}

static const lf_title *title_before_unit(const lf_dialect *dialect, const char *text, const char *end,
                                         char unit[LF_UNIT_SIZE])
{
    const char *word = end;
    while (word > text && word[-1] != '_' && word[-1] != ' ' && word[-1] != '/' && word[-1] != '-')
        word--;
    if (word == text || end - word >= LF_UNIT_SIZE)
        return NULL;
    char last[LF_UNIT_SIZE];
    *(char *)mempcpy(last, word, (size_t)(end - word)) = '\0';
    for (const lf_title *title = dialect->titles; (title = next_alike(title, text, word)); title++) {
        if (lf_unit_scale(last, lf_meaning_dimension(title->field), 1) > 0) {
            memcpy(unit, last, sizeof last);
            return title;
        }
    }
    return NULL;
}

const lf_title *lf_find_title(const lf_dialect *dialect, const char *text, size_t length, char unit[LF_UNIT_SIZE])
{
    const char *end = text + length;
    unit[0] = '\0';
    if (length == 0 || lf_is_digit(*text))
        return NULL;
    const char *bracket = end[-1] == ')' || end[-1] == ']' ? memrchr(text, end[-1] == ')' ? '(' : '[', length) : NULL;
    if (bracket) {
        snprintf(unit, LF_UNIT_SIZE, "%.*s", (int)lf_min(end - bracket - 2, LF_UNIT_SIZE - 1), bracket + 1);
        end = bracket;
    }
    /* "Time (%)" is a share of the total, and no time. */
    const bool percentage = memchr(text, '%', length);
    if (percentage)
        snprintf(unit, LF_UNIT_SIZE, "%%");
    for (const lf_title *title = dialect->titles; (title = next_alike(title, text, end)); title++)
        if (!percentage || lf_meaning_dimension(title->field) == LF_FRACTION)
            return title;
    return dialect->improvised && !*unit ? title_before_unit(dialect, text, end, unit) : NULL;
}

const char *lf_find_line(const char *head, const char *clue, lf_line_test *test, void *context)
{
    lf_text line = {0};
    const char *start;
    for (const char *end = head; (start = strcasestr(end, clue));) {
        end = strchrnul(start, '\n');
        while (start > head && start[-1] != '\n')
            start--;
        lf_text_clear(&line);
        lf_text_append(&line, start, (size_t)(end - start));
        if (test(context, lf_text_string(&line)))
            break;
    }
    lf_text_free(&line);
    return start;
}

lf_entry lf_entry_open(const lf_dialect *dialect, lf_source *source, lf_profile *profile, lf_error *error)
{
    return (lf_entry){.dialect = dialect, .source = source, .profile = profile, .error = error, .decimal_mark = '.'};
}

char *lf_entry_line(lf_entry *entry)
{
    return entry->status == LF_OK ? lf_source_line(entry->source) : NULL;
}

lf_status lf_entry_finish(lf_entry *entry)
{
    for (size_t i = 0; i < LF_MEANING_COUNT; i++)
        lf_text_free(&entry->cells[i].text);
    return entry->status;
}

void lf_entry_clear(lf_entry *entry)
{
    for (size_t i = 0; i < LF_MEANING_COUNT; i++)
        entry->cells[i].title = NULL;
    entry->spoilt = false;
    entry->line = lf_source_line_number(entry->source);
}

static bool is_placeholder(const char *text)
{
    static const char *const words[] = {"", "-", "n/a", "na", "nan", "-nan", "None", "null"};
    for (size_t i = 0; !lf_is_digit(*text) && i < LF_COUNT(words); i++)
        if (strcasecmp(text, words[i]) == 0)
            return true;
    return lf_after_prefix(text, "(!)");
}

void lf_entry_set(lf_entry *entry, const lf_title *title, const char *text, const char *unit)
{
    text = lf_skip_spaces(text);
    lf_cell *cell = title ? &entry->cells[title->field] : NULL;
    if (!cell || (cell->title && cell->title <= title) || (title->field == LF_F_NAME ? !*text : is_placeholder(text)))
        return;
    cell->title = title;
    lf_text_clear(&cell->text);
    lf_text_add(&cell->text, text);
    *(char *)mempcpy(cell->unit, unit, strnlen(unit, sizeof cell->unit - 1)) = '\0';
    if (cell->text.failed)
        entry->status = lf_fail_memory(entry->error);
    else
        cell->text.length = strlen(lf_trim(cell->text.data));
}

const char *lf_entry_cell(const lf_entry *entry, lf_meaning field)
{
    return entry->cells[field].title ? lf_text_string(&entry->cells[field].text) : "";
}

bool lf_entry_titled(const lf_entry *entry, lf_meaning field, const char *title)
{
    return entry->cells[field].title && strcmp(entry->cells[field].title->text, title) == 0;
}

void lf_entry_spoil(lf_entry *entry, const char *format, ...)
{
    if (entry->spoilt)
        return;
    entry->spoilt = true;
    lf_text cause = {0};
    va_list values;
    va_start(values, format);
    lf_text_vprintf(&cause, format, values);
    va_end(values);
    lf_profile_skip(entry->profile, entry->line, "%s", lf_text_string(&cause));
    lf_text_free(&cause);
    entry->profile->cut_off |=
        lf_source_line_unfinished(entry->source) && entry->line == lf_source_line_number(entry->source);
}

void lf_entry_refuse(lf_entry *entry, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *cause = lf_arena_vprintf(entry->profile->arena, format, values);
    va_end(values);
    entry->spoilt = true;
    entry->status = lf_fail_at(entry->error, entry->profile->path, entry->line, "%s", cause);
}

void lf_entry_doubt_ending(lf_entry *entry)
{
    lf_profile_note(entry->profile, "the last line has no line ending, and is taken to be whole");
}

static bool scan_cell(lf_entry *entry, const lf_cell *cell, bool whole, lf_quantity *quantity)
{
    const char *text = lf_text_string(&cell->text);
    const bool doubtful =
        entry->mark_assumed && lf_meaning_dimension(cell->title->field) == LF_NANOSECONDS && strchr(text, ',');
    lf_numeral scan =
        doubtful ? lf_scan_quantity(text, '\0', quantity) : lf_scan_quantity(text, entry->decimal_mark, quantity);
    /* No tool gives a count three decimals, so "1.000" is grouped, unless the file's other numbers say otherwise. */
    if (whole && scan == LF_NUMERAL_AMBIGUOUS)
        scan = lf_scan_quantity(text, strchr(text, ',') ? '.' : ',', quantity);
    else if (whole && scan == LF_NUMERAL_READ && quantity->step < 1 && quantity->value == floorl(quantity->value))
        scan = lf_scan_quantity(text, '\0', quantity);
    if (scan == LF_NUMERAL_AMBIGUOUS) {
        lf_entry_refuse(
            entry,
            "%s is '%.40s', and the file does not settle whether that mark groups digits or "
            "starts the decimals; save it with a decimal point, no digit grouping, and commas between cells",
            cell->title->text, text);
    } else if (scan == LF_NUMERAL_NONE) {
        lf_entry_spoil(entry, "%s is '%.40s', and must be a number of 0 or more", cell->title->text, text);
    }
    return scan == LF_NUMERAL_READ;
}

static long double scale_of(const lf_dialect *dialect, lf_dimension dimension, const char *unit)
{
    if (!*unit && dimension == LF_NANOSECONDS)
        unit = dialect->time_unit ? dialect->time_unit : "";
    else if (!*unit)
        return 1;
    return lf_unit_scale(unit, dimension, dialect->kilo);
}

bool lf_entry_quantity(lf_entry *entry, lf_meaning field, lf_quantity *quantity)
{
    const lf_cell *cell = &entry->cells[field];
    const lf_dimension dimension = lf_meaning_dimension(field);
    const bool whole = dimension == LF_WHOLE || dimension == LF_EXTENTS;
    if (!cell->title || entry->spoilt || !scan_cell(entry, cell, whole, quantity))
        return false;
    /* Nsight Compute's GUI follows a value with its number of instances: "575 {65}". */
    const char *unit = *quantity->rest && *quantity->rest != '{' ? quantity->rest : whole ? "" : cell->unit;
    const long double scale = scale_of(entry->dialect, dimension, unit);
    const char *title = cell->title->text, *text = lf_text_string(&cell->text);
    quantity->value *= scale;
    quantity->step *= scale;
    if (whole && (*unit || quantity->value != floorl(quantity->value)))
        lf_entry_spoil(entry, "%s is '%.40s', and must be a whole number", title, text);
    else if (scale == 0 && !*unit)
        lf_entry_spoil(entry, "%s has no unit; give one in its title, as in '%s (us)'", title, title);
    else if (scale == 0)
        lf_entry_spoil(entry, "%s is in '%.20s', which is no unit for it", title, unit);
    else if (quantity->value >= (dimension == LF_BYTES ? 0x1p40L : 0x1p63L - 0x1p20L))
        lf_entry_spoil(entry, "%s is '%.40s', which is too large", title, text);
    return !entry->spoilt;
}

int64_t lf_entry_integer(lf_entry *entry, lf_meaning field)
{
    lf_quantity quantity;
    return lf_entry_quantity(entry, field, &quantity) ? llroundl(quantity.value) : LF_UNKNOWN;
}

lf_profile_group *lf_entry_add(lf_entry *entry, const lf_profile_row *row)
{
    lf_profile_group *group = NULL;
    /* As a spreadsheet adds below a profiler's summary. */
    if (!lf_known(row->launch.block.x) && (lf_same_text(row->name, "Total") || lf_same_text(row->name, "TOTAL")))
        lf_profile_note(entry->profile, "the row '%s' is no kernel, and is left out", row->name);
    else if (entry->status == LF_OK)
        entry->status = lf_profile_add(entry->profile, row, &group, entry->error);
    return group;
}

void lf_entry_shorten(lf_entry *entry, lf_meaning field, size_t length)
{
    lf_text *text = &entry->cells[field].text;
    if (length < text->length)
        text->data[text->length = length] = '\0';
}
