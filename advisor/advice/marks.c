#include "advisor/advice/marks.h"

#include <stdio.h>
#include <string.h>

#include "model/violations.h"

/* The first that fits counts. */
static const struct {
    const char *start, *before, *after;
} SPELLINGS[] = {
    {"{setting:device", "-d", ""},
    {"{setting:", "--", ""},
    {"{command:", "`launchfit ", "`"},
    {"{help:", "`launchfit ", " --help`"},
};

/* Appends the spelling of the mark at `at`, and returns what follows it; NULL if that is no mark. */
static const char *spell_mark(lf_text *spelt, const char *at)
{
    for (size_t i = 0; i < LF_COUNT(SPELLINGS); i++) {
        const char *name = lf_after_prefix(at, SPELLINGS[i].start);
        const size_t length = name ? strcspn(name, "{}") : 0;
        const bool has_name = !lf_ends_with(SPELLINGS[i].start, ":");
        if (!name || name[length] != '}' || has_name != (length == 0))
            continue;
        lf_text_printf(spelt, "%s%.*s%s", SPELLINGS[i].before, (int)length, name, SPELLINGS[i].after);
        return name + length + 1;
    }
    return NULL;
}

static lf_text spell(const char *text)
{
    lf_text spelt = {0};
    while (*text) {
        const char *rest = spell_mark(&spelt, text);
        if (!rest) {
            rest = text + 1 + strcspn(text + 1, "{");
            lf_text_append(&spelt, text, (size_t)(rest - text));
        }
        text = rest;
    }
    return spelt;
}

const char *lf_spell_marks(lf_arena *arena, const char *text)
{
    if (!text || !strchr(text, '{'))
        return text;
    lf_text spelt = spell(text);
    if (spelt.failed)
        lf_arena_set_failed(arena);
    text = lf_arena_string(arena, lf_text_string(&spelt));
    lf_text_free(&spelt);
    return text;
}

lf_status lf_spell_error(lf_status status, lf_error *error)
{
    if (status == LF_OK || !error)
        return status;
    lf_text spelt = spell(error->message);
    if (!spelt.failed)
        snprintf(error->message, sizeof error->message, "%s", lf_text_string(&spelt));
    lf_text_free(&spelt);
    return status;
}

const char *lf_spell_fix(lf_arena *arena, const lf_violation *violation)
{
    return lf_spell_marks(arena, lf_marked_fix(violation));
}
