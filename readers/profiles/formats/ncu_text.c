/* What `ncu` prints: a line for each launch, and under it tables of metrics with advice between them. */
#include <string.h>

#include "readers/profiles/ncu_metrics.h"
#include "support/number.h"

typedef struct ncu_text_reader {
    lf_ncu_launches launches;
    bool name_may_wrap; /* the line before gave the GPU's name */
    bool in_section, ruled, in_table;
} ncu_text_reader;

/* Where the name and sizes end in "name (4, 1, 1)x(256, 1, 1), Context 1, Stream 7, Device 0, CC 8.6", or NULL. */
static const char *find_launch(const char *text)
{
    int64_t number;
    for (const char *at = text, *rest; (at = strstr(at, ", Context ")); at++)
        if ((rest = lf_scan_digits(at + strlen(", Context "), &number)) &&
            (rest = lf_after_prefix(rest, ", Stream ")) && (rest = lf_scan_digits(rest, &number)) &&
            strchr(", \t", *rest))
            return at;
    /* A summary for each kernel has neither context nor stream. */
    const char *device = strstr(text, "), Device ");
    return device && strstr(device, ", Invocations ") ? device + 1 : NULL;
}

static bool is_launch(void *context, const char *line)
{
    (void)context;
    return find_launch(line);
}

static const char *first_launch(const char *head)
{
    const char *line = lf_find_line(head, "Context", is_launch, NULL);
    return line ? line : lf_find_line(head, "Invocations", is_launch, NULL);
}

static lf_likeness recognise(const char *head, size_t length)
{
    (void)length;
    return first_launch(head) ? LF_LIKELY : LF_UNLIKE;
}

static void set(lf_entry *entry, const char *label, const char *value, const char *unit)
{
    char stated[LF_UNIT_SIZE];
    lf_entry_set(entry, lf_find_title(&lf_ncu_dialect, label, strlen(label), stated), value, unit);
}

/* Ends `text` before its last `mark`, and returns what came after that; or NULL. */
static char *cut_last(char *text, char mark)
{
    char *at = strrchr(text, mark);
    if (!at)
        return NULL;
    *at = '\0';
    lf_trim(text);
    return lf_trim(at + 1);
}

/* Names hold commas and brackets, so the line is taken apart from the right. */
static void read_launch(lf_entry *entry, char *line, char *details)
{
    *details++ = '\0';
    for (char *part, *value; (part = strsep(&details, ","));)
        if ((value = cut_last(part = lf_trim(part), ' ')))
            set(entry, part, value, "");
    const char *sizes = strrchr(line, '('), *date = strrchr(line, ',');
    if (sizes && sizes - line > 2 && lf_after_prefix(sizes - 2, ")x(")) {
        set(entry, "Block Size", cut_last(line, '('), "");
        line[strlen(line) - strlen(")x")] = '\0';
        const char *grid = cut_last(line, '(');
        set(entry, "Grid Size", grid ? grid : "", "");
    } else if (date && lf_is_digit(*lf_skip_spaces(date + 1)) && strchr(date, ':') && !strchr(date, ')')) {
        cut_last(line, ',');
    }
    set(entry, "Kernel Name", lf_trim(line), "");
}

/* The last number, which French groups with single spaces. A summary has the least and the most before it. */
static const char *cut_value(char *line, bool summary)
{
    char *value = strrchr(line, ' ');
    while (!summary && value && value > line && lf_is_digit(value[-1]) && lf_is_digit(value[1]))
        value = memrchr(line, ' ', (size_t)(value - line));
    if (!value || !lf_is_digit(value[1]))
        return NULL;
    *value = '\0';
    lf_trim(line);
    for (int i = 0; summary && i < 2; i++)
        cut_last(line, ' ');
    return value + 1;
}

/* Whether the line was one that we use. */
static bool read_metric(ncu_text_reader *r, char *line)
{
    lf_entry *entry = &r->launches.entry;
    char stated[LF_UNIT_SIZE];
    const char *value = cut_value(line, entry->cells[LF_F_CALLS].title), *unit = "";
    if (!value)
        return false;
    const lf_title *title = lf_find_title(&lf_ncu_dialect, line, strlen(line), stated);
    if (!title && (unit = cut_last(line, ' ')))
        title = lf_find_title(&lf_ncu_dialect, line, strlen(line), stated);
    if (!title)
        return false;
    if ((title->field == LF_F_REGS || title->field == LF_F_MEAN_TIME) && entry->cells[title->field].title == title &&
        strcmp(lf_entry_cell(entry, title->field), value) != 0)
        lf_entry_spoil(entry, "%s comes twice, as when processes print at once; label their lines, or give each a file",
                       title->text);
    if (lf_source_line_unfinished(entry->source))
        lf_entry_doubt_ending(entry);
    lf_entry_set(entry, title, value, *stated ? stated : unit);
    return true;
}

static void doubt_unknown_label(const lf_entry *entry, const char *line)
{
    static const char *const clues[] = {"  Registers Per Thread  ", "  launch__registers_per_thread  ", "  Section: "};
    for (size_t i = 0; i < LF_COUNT(clues); i++)
        if (strstr(line, clues[i]))
            lf_profile_leave_unread(entry->profile,
                                    "metrics with other text before them on their lines are not read; remove it");
}

/* Whether the line was ours. */
static bool read_line(ncu_text_reader *r, char *line)
{
    lf_entry *entry = &r->launches.entry;
    const char *details = find_launch(line), *device = lf_after_prefix(line, "device__attribute_display_name");
    const bool wrapped = r->name_may_wrap && *line && !strstr(line, "__") && *line != '-';
    r->name_may_wrap = device || wrapped;
    if (details) {
        lf_ncu_begin_launch(&r->launches);
        read_launch(entry, line, line + (details - line));
    } else if (!r->launches.open) {
        return false;
    } else if (device) {
        set(entry, "Device Name", lf_skip_spaces(device), "");
    } else if (wrapped) {
        lf_text_printf(&entry->cells[LF_F_DEVICE].text, " %.40s", line);
    } else {
        doubt_unknown_label(entry, line);
        return read_metric(r, line) || r->in_table;
    }
    return true;
}

/* A table that starts with a rule ends in one, so a file that ends inside one is cut off. */
static void follow_tables(ncu_text_reader *r, const char *line)
{
    if (lf_after_prefix(line, "Section: ")) {
        r->in_section = true;
        r->ruled = false;
    } else if (lf_after_prefix(line, "------")) {
        r->ruled = true;
        r->in_section &= !r->in_table;
        r->in_table = false;
    } else if (!*line) {
        r->in_table = false;
    } else if (!r->ruled) {
        r->in_section = false;
    } else if (lf_is_digit(line[strlen(line) - 1]) && strstr(line, "   ")) {
        r->in_table = r->in_section;
    }
}

static lf_status read_report(lf_source *source, lf_profile *profile, lf_error *error)
{
    ncu_text_reader r = {.launches.entry = lf_entry_open(&lf_ncu_dialect, source, profile, error)};
    lf_entry *entry = &r.launches.entry;
    entry->decimal_mark = lf_find_decimal_mark(first_launch(lf_source_head(source, NULL)), ' ');
    for (char *line; (line = lf_entry_line(entry));) {
        line = lf_trim(line);
        follow_tables(&r, line);
        if (!read_line(&r, line))
            lf_source_pass_over(source);
    }
    profile->cut_off |= r.in_table;
    return lf_ncu_finish(&r.launches);
}

const lf_profile_format lf_ncu_text_format = {"ncu-text", recognise, read_report, .vendor = LF_VENDOR_NVIDIA};
