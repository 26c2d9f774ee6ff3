#include "support/short_name.h"

#include <string.h>
#include <zlib.h>

#include "support/demangle.h"
#include "support/map.h"

enum {
    MIN_WIDTH = 16,
    ALL = INT32_MAX
};

static const char anonymous[] = "(anonymous namespace)::";

/* NVIDIA writes an anonymous namespace as "<unnamed>::", and Nsight Compute can lose the first bracket. */
static const char *without_unnamed(lf_arena *arena, const char *name)
{
    static const char mark[] = "unnamed>::";
    char *copy = strstr(name, mark) ? lf_arena_copy(arena, name, strlen(name) + 1) : NULL;
    if (!copy)
        return name;
    size_t length = 0;
    while (*name) {
        /* A bracket that follows a word opens its template arguments. */
        const bool after_word = length > 0 && lf_is_word(copy[length - 1]);
        const char *after = after_word ? NULL : lf_after_prefix(name + (*name == '<'), mark);
        if (after)
            name = after;
        else
            copy[length++] = *name++;
    }
    copy[length] = '\0';
    return copy;
}

const char *lf_bare_name(lf_arena *arena, const char *name)
{
    name = without_unnamed(arena, name);
    const char *start = lf_after_prefix(name, "void ") ? name + 5 : name;
    const char *word = start, *end = NULL;
    int angles = 0, brackets = 0;
    for (const char *at = start; *at; at++) {
        if (lf_is_word(*at))
            continue;
        const bool outside = angles == 0 && brackets == 0;
        if (outside && *at == ' ')
            word = at + 1;
        /* The last such bracket, because a kernel can be local to a function that has parameters too. */
        if (outside && *at == '(' && at > word && !lf_after_prefix(at, anonymous))
            start = word, end = at;
        if (*at == '(' || *at == '[' || *at == '{')
            brackets++;
        else if ((*at == ')' || *at == ']' || *at == '}') && brackets > 0)
            brackets--;
        else if (brackets == 0)
            angles += (*at == '<') - (*at == '>' && angles > 0);
    }
    return lf_arena_substring(arena, start, end ? (size_t)(end - start) : strlen(start));
}

/* What follows the bracket that matches the one at `at`, or the end of a name that was cut off. */
static const char *skip_group(const char *at, char open, char close)
{
    for (int depth = 0; *at; at++) {
        depth += (*at == open) - (*at == close);
        if (depth == 0)
            return at + 1;
    }
    return at;
}

/*
 * Copies `name` without casts and inner parameter lists, scopes at `scopes_from` and deeper, or what lies deeper than
 * `deepest`, and returns the length. `out` needs twice the room of `name` and 4 bytes, since "<>" becomes "<..>".
 */
static size_t abbreviate(char *out, const char *name, int scopes_from, int deepest)
{
    char *end = out;
    int depth = 0;
    for (const char *at = name; *at;) {
        if (lf_is_word(*at)) {
            char *word = end;
            while (lf_is_word(*at))
                *end++ = *at++;
            if (depth >= scopes_from && at[0] == ':' && at[1] == ':')
                end = word, at += 2;
        } else if (*at == '(' && lf_after_prefix(at, anonymous)) {
            at += sizeof anonymous - 1;
        } else if (*at == '(' && depth > 0) {
            at = skip_group(at, '(', ')');
        } else if (*at == '<' && depth >= deepest) {
            end = stpcpy(end, "<..>");
            at = skip_group(at, '<', '>');
        } else {
            depth += (*at == '<') - (*at == '>' && depth > 0);
            if (*at != ' ' || at[1] != '>')
                *end++ = *at;
            at++;
        }
    }
    *end = '\0';
    return (size_t)(end - out);
}

static bool continues_character(char c)
{
    return ((unsigned char)c & 0xc0) == 0x80;
}

/* Generated kernels differ in their last words as often as in their first, so both ends stay. */
static const char *cut_middle(lf_arena *arena, const char *name, size_t width)
{
    const size_t length = strlen(name);
    if (length <= width)
        return lf_arena_string(arena, name);
    size_t tail = length - (width - 2) / 3;
    size_t head = width - 2 - (length - tail);
    while (head > 0 && continues_character(name[head]))
        head--;
    while (continues_character(name[tail]))
        tail++;
    return lf_arena_printf(arena, "%.*s..%s", (int)head, name, name + tail);
}

const char *lf_short_name(lf_arena *arena, const char *name, size_t width)
{
    /* The outermost arguments are what tells instances apart, so they are cut rather than dropped. */
    static const struct {
        int scopes_from, deepest;
    } steps[] = {{ALL, ALL}, {1, ALL}, {0, ALL}, {0, 4}, {0, 3}, {0, 2}, {0, 1}};

    width = width < MIN_WIDTH ? MIN_WIDTH : width;
    lf_arena *scratch = name ? lf_arena_new() : NULL;
    if (!scratch)
        return name;
    const char *bare = lf_bare_name(scratch, lf_demangle(scratch, name));
    char *text = lf_arena_alloc(scratch, 2, strlen(bare) + 2);
    for (size_t i = 0; text && i < LF_COUNT(steps); i++)
        if (abbreviate(text, bare, steps[i].scopes_from, steps[i].deepest) <= width)
            break;
    const char *shortened = cut_middle(arena, text ? text : "", width);
    if (lf_arena_failed(scratch))
        lf_arena_set_failed(arena);
    lf_arena_free(scratch);
    return shortened;
}

typedef struct short_form {
    const char *text;
    size_t *alike; /* how many names have this text */
    size_t number;
    bool numbered;
} short_form;

static short_form *form_of(lf_arena *arena, lf_map *by_name, lf_map *by_text, const char *name, size_t width)
{
    short_form *form = lf_map_get(by_name, name, strlen(name));
    if (form || !(form = lf_arena_alloc(arena, 1, sizeof *form)))
        return form;
    form->text = lf_short_name(arena, name, width);
    form->alike = lf_map_get(by_text, form->text, strlen(form->text));
    if (!form->alike && !(form->alike = lf_arena_alloc(arena, 1, sizeof *form->alike)))
        return NULL;
    form->number = ++*form->alike;
    lf_map_put(arena, by_text, form->text, strlen(form->text), form->alike);
    lf_map_put(arena, by_name, name, strlen(name), form);
    return form;
}

const char *const *lf_short_names(lf_arena *arena, const char *const *names, size_t count, size_t width)
{
    width = width < MIN_WIDTH ? MIN_WIDTH : width;
    const char **shortened = lf_arena_alloc(arena, count + 1, sizeof *shortened);
    lf_map by_name = {0}, by_text = {0};
    for (size_t i = 0; i < count; i++)
        if (names[i])
            form_of(arena, &by_name, &by_text, names[i], width);
    for (size_t i = 0; shortened && i < count; i++) {
        short_form *form = names[i] ? lf_map_get(&by_name, names[i], strlen(names[i])) : NULL;
        if (form && *form->alike > 1 && !form->numbered) {
            const char *mark = lf_arena_printf(arena, " #%zu", form->number);
            form->text = lf_arena_printf(arena, "%s%s", cut_middle(arena, form->text, width - strlen(mark)), mark);
            form->numbered = true;
        }
        shortened[i] = form ? form->text : NULL;
    }
    return lf_arena_failed(arena) ? NULL : shortened;
}

enum {
    TAG_LENGTH = sizeof " #3fa9" - 1
};

static const char *tag_of(lf_arena *arena, const char *name)
{
    return lf_arena_printf(arena, " #%04lx", crc32(0, (const Bytef *)name, (uInt)strlen(name)) & 0xffff);
}

/* Maps each form to the one name that has it, or to "" if several do. */
static void claim(lf_arena *arena, lf_map *owners, const char *form, const char *name)
{
    const char *owner = lf_map_get(owners, form, strlen(form));
    lf_map_put(arena, owners, form, strlen(form), owner && strcmp(owner, name) != 0 ? "" : name);
}

const char *const *lf_selectable_names(lf_arena *arena, const char *const *names, size_t count, size_t width)
{
    width = width < MIN_WIDTH + TAG_LENGTH ? MIN_WIDTH + TAG_LENGTH : width;
    const char **shortened = lf_arena_alloc(arena, count + 1, sizeof *shortened);
    lf_map owners = {0};
    for (size_t i = 0; shortened && i < count; i++) {
        if (!names[i])
            continue;
        shortened[i] = lf_short_name(arena, names[i], width);
        claim(arena, &owners, shortened[i], names[i]);
        /* A name also goes without its outer namespaces. */
        for (const char *at = lf_bare_name(arena, names[i]); *(at += strcspn(at, ":<")) == ':';)
            claim(arena, &owners, at += strspn(at, ":"), names[i]);
    }
    for (size_t i = 0; shortened && i < count; i++)
        if (names[i] && !lf_same_text(lf_map_get(&owners, shortened[i], strlen(shortened[i])), names[i]))
            shortened[i] = lf_arena_printf(arena, "%s%s", lf_short_name(arena, names[i], width - TAG_LENGTH),
                                           tag_of(arena, names[i]));
    return lf_arena_failed(arena) ? NULL : shortened;
}

bool lf_is_short_for(lf_arena *arena, const char *given, const char *name)
{
    const size_t length = strlen(given) - (lf_ends_with(given, tag_of(arena, name)) ? TAG_LENGTH : 0);
    const char *shortened = lf_short_name(arena, name, length);
    return strlen(shortened) == length && memcmp(shortened, given, length) == 0;
}
