#include "readers/profiles/tables/improvised.h"

#include <string.h>

enum {
    EVIDENCE_BYTES = 128 << 10,
    TITLES_NAMED = 12
};

typedef struct marks_seen {
    bool point, comma;
} marks_seen;

static const lf_title *title_at(const lf_layout *layout, size_t position)
{
    for (size_t i = 0; i < layout->used_count; i++)
        if (layout->used[i].position == position)
            return layout->used[i].title;
    return NULL;
}

/* A shape such as "32,8" shows nothing. `seen` has the known columns, then the others. */
static bool look_at_row(const lf_layout *layout, const lf_cells *cells, marks_seen seen[2])
{
    bool grouped_count = false;
    for (size_t i = 0; i < cells->count; i++) {
        const lf_title *title = title_at(layout, i);
        const lf_dimension dimension = title ? lf_meaning_dimension(title->field) : LF_FRACTION;
        if (dimension == LF_WORDS || dimension == LF_EXTENTS)
            continue;
        const char mark = lf_decimal_mark_in(cells->text[i]);
        seen[!title].point |= mark == '.';
        seen[!title].comma |= mark == ',';
        grouped_count |= dimension == LF_WHOLE && strchr(cells->text[i], ',');
    }
    return grouped_count;
}

void lf_settle_decimal_mark(lf_entry *entry, const lf_layout *layout, const char *header)
{
    marks_seen seen[2] = {0};
    bool grouped_count = false;
    lf_text line = {0};
    lf_cells cells = {0};
    for (const char *at = strchr(header, '\n'); at && at - header < EVIDENCE_BYTES; at = strchr(at, '\n')) {
        at++;
        lf_text_clear(&line);
        lf_text_append(&line, at, strcspn(at, "\n"));
        if (lf_split_row(layout, NULL, lf_text_string(&line), false, &cells) && cells.count >= layout->width)
            grouped_count |= look_at_row(layout, &cells, seen);
    }
    lf_cells_free(&cells);
    lf_text_free(&line);
    const marks_seen marks = seen[!seen[0].point && !seen[0].comma];
    const bool spreadsheet = layout->delimiter == ';' || layout->delimiter == '\t';
    if (marks.point != marks.comma)
        entry->decimal_mark = marks.point ? '.' : ',';
    else
        entry->decimal_mark = marks.point || spreadsheet ? '\0' : '.';
    entry->mark_assumed = !marks.point && !marks.comma && !grouped_count;
}

/* Whether the title suggests a figure that the table gives in no other column. */
static bool seems_needed(const char *title, uint64_t fields)
{
    const uint64_t time = LF_HAS(TOTAL_TIME) | LF_HAS(MEAN_TIME);
    const struct {
        const char *word;
        uint64_t given_by;
    } clues[] = {
        {"time", time},
        {"dur", time},
        {"latency", time},
        {"elapsed", time},
        {"grid", LF_HAS(GRID)},
        {"block", LF_HAS(BLOCK)},
        {"thread", LF_HAS(BLOCK)},
        {"reg", LF_HAS(REGS)},
        {"gpr", LF_HAS(REGS)},
        {"call", LF_HAS(CALLS)},
        {"smem", 0},
        {"shared", 0},
        {"shmem", 0},
        {"lds", 0},
    };
    if (strchr(title, '%') || strcasestr(title, "percent"))
        return false;
    for (size_t i = 0; i < LF_COUNT(clues); i++)
        if (strcasestr(title, clues[i].word) && !(fields & clues[i].given_by))
            return true;
    return false;
}

void lf_note_unknown_titles(lf_profile *profile, const lf_layout *layout, const lf_text *titles)
{
    lf_list names = {0};
    size_t count = 0;
    bool needed = false;
    for (size_t at = 0; at < titles->length; at += strlen(titles->data + at) + 1) {
        const char *title = titles->data + at;
        if (!*title || lf_map_get(&profile->column_titles, title, strlen(title)))
            continue;
        needed |= seems_needed(title, layout->fields);
        if (++count <= TITLES_NAMED)
            lf_list_printf(profile->arena, &names, "'%.60s'", title);
    }
    if (count > TITLES_NAMED)
        lf_list_printf(profile->arena, &names, "%zu more", count - TITLES_NAMED);
    if (count > 0)
        (needed ? lf_profile_leave_unread
                : lf_profile_note)(profile, "the column%s %s %s not read", lf_plural((int64_t)count),
                                   lf_list_join(profile->arena, &names, ", ", " and "), count == 1 ? "is" : "are");
}
