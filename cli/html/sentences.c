#include "cli/html/sentences.h"

#include <string.h>

static const char *end_of_figure(const char *at)
{
    static const char *const units[] = {"%", " ns", " us", " ms", " s", " KiB", " MiB"};
    while (lf_is_digit(*at) || ((*at == '.' || *at == 'x') && lf_is_digit(at[1])))
        at++;
    for (size_t i = 0; i < LF_COUNT(units); i++) {
        const char *end = lf_after_prefix(at, units[i]);
        if (end && !lf_is_word(*end))
            return end;
    }
    return at;
}

split_sentence split_figures(lf_arena *arena, const char *text)
{
    split_sentence split = {0};
    const char *words = text;
    for (const char *at = text; *at;) {
        if (!lf_is_digit(*at) || (at > text && at[-1] != ' ' && at[-1] != '(')) {
            at++;
            continue;
        }
        const char *end = end_of_figure(at);
        lf_list_push(arena, &split.words, lf_arena_substring(arena, words, (size_t)(at - words)));
        lf_list_push(arena, &split.figures, lf_arena_substring(arena, at, (size_t)(end - at)));
        words = at = end;
    }
    lf_list_push(arena, &split.words, words);
    return lf_arena_failed(arena) ? (split_sentence){0} : split;
}

bool have_same_words(const split_sentence *a, const split_sentence *b)
{
    bool same = a->words.count == b->words.count && a->words.count > 0;
    for (size_t i = 0; same && i < a->words.count; i++)
        same = strcmp(a->words.items[i], b->words.items[i]) == 0;
    return same;
}
