#include "readers/cxx/diagnostics.h"

#include <string.h>

#include "support/number.h"

/* Takes "FILE(12)", "FILE:12" or "FILE:12:3" where one of `endings` follows. Returns what comes after that, or NULL. */
static const char *scan_place(lf_arena *arena, const char *text, const char *endings, lf_place *place)
{
    for (const char *at = text; (at = strpbrk(at, "(:")); at++) {
        int64_t column;
        const char *rest = lf_is_digit(at[1]) ? lf_scan_digits(at + 1, &place->line) : NULL;
        if (rest && *at == '(')
            rest = lf_after_prefix(rest, ")");
        else if (rest && *rest == ':' && lf_is_digit(rest[1]))
            rest = lf_scan_digits(rest + 1, &column);
        if (rest && *rest && strchr(endings, *rest)) {
            place->file = lf_arena_substring(arena, text, (size_t)(at - text));
            return lf_skip_spaces(rest + 1);
        }
    }
    return NULL;
}

static bool is_error(const char *words)
{
    return lf_after_prefix(words, "error") || lf_after_prefix(words, "fatal error") ||
           lf_after_prefix(words, "catastrophic error");
}

/* NVIDIA's compilers report only its first use in a function. */
static const char *undefined_name(lf_arena *arena, const char *words)
{
    const char *name = lf_ends_with(words, "\" is undefined") ? strstr(words, "identifier \"") : NULL;
    name = name ? strchr(name, '"') + 1 : NULL;
    return name ? lf_arena_substring(arena, name, strcspn(name, "\"")) : NULL;
}

/* gcc's message may be translated, but it has no other fatal error for an #include. */
static bool misses_header(const char *words)
{
    return lf_after_prefix(words, "fatal error") || strstr(words, "open source file");
}

/* NVIDIA's "instantiation of ... at line 12 of FILE", which leaves out the file if it is that of the line before. */
static void add_instantiation(lf_arena *arena, const char *line, lf_diagnostic *error)
{
    const char *at = strstr(line, " at line ");
    lf_place place = *LF_ITEMS(lf_place, error->places)[0];
    const char *rest = at ? lf_scan_digits(at + strlen(" at line "), &place.line) : NULL;
    if (!rest)
        return;
    if (lf_after_prefix(rest, " of "))
        place.file = rest + strlen(" of ");
    lf_list_add(arena, &error->places, &place, sizeof place);
}

lf_list lf_read_errors(lf_arena *arena, const char *log)
{
    lf_list lines = {0}, errors = {0};
    lf_list includers = {0}; /* clang names them from the outermost, and only when they change */
    lf_diagnostic *latest = NULL;
    bool listing = false;
    lf_list_split(arena, &lines, log, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *includer = lf_after_prefix(line, "In file included from ");
        lf_place place = {0};
        const char *words = *line == ' ' ? NULL : scan_place(arena, includer ? includer : line, ":,", &place);
        if (words && includer) {
            includers.count = listing ? includers.count : 0;
            lf_list_add(arena, &includers, &place, sizeof place);
        } else if (words && is_error(words)) {
            lf_diagnostic error = {line, undefined_name(arena, words), misses_header(words), {0}};
            lf_list_add(arena, &error.places, &place, sizeof place);
            for (size_t k = listing ? includers.count : 0; k-- > 0;)
                lf_list_push(arena, &error.places, includers.items[k]);
            latest = error.places.count > 0 ? lf_list_add(arena, &errors, &error, sizeof error) : NULL;
        } else if (words && latest && lf_after_prefix(words, "note: in instantiation")) {
            lf_list_add(arena, &latest->places, &place, sizeof place);
        } else if (words && lf_after_prefix(words, "warning")) {
            latest = NULL;
        } else if (latest) {
            add_instantiation(arena, line, latest);
        }
        listing = words && includer;
    }
    return errors;
}
