#include "advisor/builds/name_matching.h"

#include <fnmatch.h>
#include <string.h>

#include "support/demangle.h"
#include "support/short_name.h"
#include "support/text.h"

/* The end of "(int)" in "(int)4", as NVIDIA's demangler writes a template argument; or NULL. */
static const char *after_cast(const char *at)
{
    const char *close = *at == '(' ? at + 1 + strcspn(at + 1, "()") : NULL;
    return close && *close == ')' && (lf_is_digit(close[1]) || close[1] == '-') ? close + 1 : NULL;
}

static void add_word(lf_text *out, const char *word, size_t length)
{
    if (lf_is_digit(*word))
        lf_text_append(out, word, strspn(word, "0123456789"));
    else if (length == 4 && lf_after_prefix(word, "true"))
        lf_text_add(out, "1");
    else if (length == 5 && lf_after_prefix(word, "false"))
        lf_text_add(out, "0");
    else
        lf_text_append(out, word, length);
}

/* Demanglers differ in spaces, in anonymous namespaces, and in how they write constants: 1, 1u, true or (bool)1. */
static const char *one_spelling(lf_arena *arena, const char *name)
{
    lf_text out = {0};
    for (const char *at = name, *next; *at; at = next) {
        if ((next = lf_after_prefix(at, "(anonymous namespace)::")) || (next = lf_after_prefix(at, "<unnamed>::")) ||
            (next = lf_after_prefix(at, "[clone .kd]")) || (next = lf_after_prefix(at, " ")) || (next = after_cast(at)))
            continue;
        for (next = at + 1; lf_is_word(*at) && lf_is_word(*next);)
            next++;
        add_word(&out, at, (size_t)(next - at));
    }
    const char *spelled = lf_arena_string(arena, lf_text_string(&out));
    lf_text_free(&out);
    return spelled;
}

static const char *without_arguments(lf_arena *arena, const char *bare)
{
    return lf_arena_substring(arena, bare, strcspn(bare, "<"));
}

lf_wanted_name lf_want_name(lf_arena *arena, const char *text)
{
    const char *name = lf_demangle(arena, text);
    lf_wanted_name wanted = {.text = text, .whole = one_spelling(arena, name)};
    wanted.bare = one_spelling(arena, lf_bare_name(arena, name));
    const char *plain = without_arguments(arena, wanted.bare), *scope = strrchr(plain, ':');
    wanted.word = scope ? scope + 1 : plain;
    return wanted;
}

/* `part` is `name`, or that without some of its outer namespaces. */
static bool ends_scope(const char *name, const char *part)
{
    const size_t length = strlen(name), part_length = strlen(part);
    return lf_ends_with(name, part) && (length == part_length || name[length - part_length - 1] == ':');
}

static lf_name_match compare_names(lf_arena *arena, const lf_wanted_name *wanted, const char *name)
{
    const char *bare = one_spelling(arena, lf_bare_name(arena, name));
    if (strcmp(one_spelling(arena, name), wanted->whole) == 0)
        return LF_LIKE_NAME;
    if (ends_scope(bare, wanted->bare))
        return LF_LIKE_BARE;
    return ends_scope(without_arguments(arena, bare), wanted->bare) ? LF_LIKE_TEMPLATE : LF_LIKE_NOTHING;
}

lf_name_match lf_name_likeness(const lf_wanted_name *wanted, const lf_built_kernel *kernel)
{
    if (!kernel->symbol || !kernel->name)
        return strcmp(wanted->text, "*") == 0 ? LF_LIKE_PATTERN : LF_LIKE_NOTHING;
    if (strcmp(kernel->symbol, wanted->text) == 0 || lf_same_text(kernel->instance, wanted->text))
        return LF_LIKE_SYMBOL;
    const bool possible = strstr(kernel->name, wanted->word), pattern = strpbrk(wanted->text, "*?");
    const bool shortened =
        (possible && strchr(wanted->text, '<')) || strchr(wanted->text, '#') || strstr(wanted->text, "..");
    lf_arena *scratch = possible || pattern || shortened ? lf_arena_new() : NULL;
    if (!scratch)
        return LF_LIKE_NOTHING;
    lf_name_match likeness = possible ? compare_names(scratch, wanted, kernel->name) : LF_LIKE_NOTHING;
    if (likeness == LF_LIKE_NOTHING && shortened && lf_is_short_for(scratch, wanted->text, kernel->name))
        likeness = LF_LIKE_SHORT;
    const char *const forms[] = {kernel->symbol, kernel->name, pattern ? lf_bare_name(scratch, kernel->name) : NULL};
    for (size_t i = 0; pattern && likeness == LF_LIKE_NOTHING && i < LF_COUNT(forms); i++)
        likeness = fnmatch(wanted->text, forms[i], FNM_NOESCAPE) == 0 ? LF_LIKE_PATTERN : LF_LIKE_NOTHING;
    lf_arena_free(scratch);
    return likeness;
}

lf_list lf_want_names(lf_arena *arena, const char *const *texts, size_t count)
{
    lf_list wanted = {0};
    for (size_t i = 0; i < count; i++) {
        const lf_wanted_name name = lf_want_name(arena, texts[i]);
        lf_list_add(arena, &wanted, &name, sizeof name);
    }
    return wanted;
}

bool lf_passes_names(const lf_list *wanted, const lf_built_kernel *kernel)
{
    for (size_t i = 0; i < wanted->count; i++) {
        const lf_wanted_name *name = wanted->items[i];
        if ((kernel->name && strstr(kernel->name, name->text)) || lf_name_likeness(name, kernel) != LF_LIKE_NOTHING)
            return true;
    }
    return wanted->count == 0;
}
