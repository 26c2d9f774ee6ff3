/* The names of a kernel's parameters, which PTX does not keep. */
#include <string.h>

#include "advisor/advice/code/code.h"
#include "readers/cxx/lexer.h"
#include "support/short_name.h"
#include "support/text.h"

/* "scale" of "void ns::scale<float>(float*)". */
static const char *own_name(lf_arena *arena, const char *kernel)
{
    const char *bare = lf_bare_name(arena, kernel);
    const char *name = lf_arena_substring(arena, bare, strcspn(bare, "<"));
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

static bool at(const lf_cxx_lexer *lexer, const char *spellings)
{
    return lf_cxx_is_any(lexer->token, spellings);
}

/* Words that are neither a type nor a name. */
static const char qualifiers[] =
    "const volatile __restrict__ __restrict __grid_constant__ struct class union enum typename";
/* Words that can go on with a type that has begun, as in "unsigned int". */
static const char type_words[] = "signed unsigned char short int long double __int128";

/* Takes one parameter. Its name is the last word outside brackets and before a default, if a type precedes that. */
static const char *read_parameter(lf_arena *arena, lf_cxx_lexer *lexer)
{
    lf_cxx_token name = {0};
    bool typed = false, defaulted = false;
    for (int64_t depth = 0; lexer->token.kind != LF_CXX_END && (depth > 0 || !at(lexer, ", )")); lf_cxx_take(lexer)) {
        if (at(lexer, qualifiers) || lexer->token.kind == LF_CXX_DIRECTIVE)
            continue;
        defaulted |= depth == 0 && at(lexer, "=");
        if (depth == 0 && !defaulted && !at(lexer, "["))
            name = typed ? lexer->token : (lf_cxx_token){0};
        typed = !at(lexer, "::"); /* the type goes on in "Traits<T>::index" */
        depth += at(lexer, "( [ { <") - at(lexer, ") ] } >");
    }
    const bool named = name.kind == LF_CXX_WORD && !lf_cxx_is_any(name, type_words);
    return named ? lf_arena_substring(arena, name.text, name.length) : NULL;
}

/* An explicit specialisation has them after its name. */
static void skip_template_arguments(lf_cxx_lexer *lexer)
{
    for (int64_t depth = lf_cxx_accept(lexer, "<"); depth > 0 && lexer->token.kind != LF_CXX_END; lf_cxx_take(lexer))
        depth += at(lexer, "<") - at(lexer, ">");
}

static bool same_names(const lf_list *a, const lf_list *b)
{
    for (size_t i = 0; i < a->count; i++)
        if (!lf_same_text(a->items[i], b->items[i]))
            return false;
    return true;
}

const char *const *lf_parameter_names(lf_arena *arena, const char *source, int64_t line, const char *kernel,
                                      size_t count)
{
    const char *name = own_name(arena, kernel);
    lf_list found = {0};
    for (lf_cxx_lexer lexer = lf_cxx_start(source, strlen(source)); lexer.token.kind != LF_CXX_END;) {
        const lf_cxx_token token = lf_cxx_take(&lexer);
        if (token.line != line || !lf_cxx_is(token, name))
            continue;
        skip_template_arguments(&lexer);
        if (!lf_cxx_accept(&lexer, "("))
            continue;
        lf_list names = {0};
        do
            lf_list_push(arena, &names, read_parameter(arena, &lexer));
        while (lf_cxx_accept(&lexer, ","));
        if (!lf_cxx_accept(&lexer, ")") || !at(&lexer, "{") || names.count != count)
            continue;
        if (found.count > 0 && !same_names(&found, &names))
            return NULL; /* two definitions on one line */
        found = names;
    }
    return LF_ITEMS(char, found);
}
