/* A missing header shows as an error wherever a kernel uses it, except where it decides a conditional. */
#include <string.h>

#include "advisor/builds/source/needs.h"

enum {
    MAX_DEPTH = 200 /* of includes, as in gcc */
};

/* From an #if to its #endif. */
typedef struct conditional_block {
    const lf_cxx_file *file;
    int64_t first_line, last_line;
    lf_list tests;       /* its directives, but for the last */
    lf_list macros;      /* the names that are defined within it, through includes too */
    lf_list headers;     /* the files that are included within it */
    const char *missing; /* a header that was left out before it, or NULL */
    struct conditional_block *outer;
    bool matters;
} conditional_block;

typedef struct walk {
    lf_source_needs *needs;
    lf_arena *arena;
    bool only_quoted;
    bool *visited; /* for each file */
    lf_list conditionals;
    conditional_block *open;
    lf_map settled; /* macros that the flags or the files decide */
    const char *missing;
} walk;

static bool tests(const conditional_block *c, lf_cxx_token macro)
{
    for (size_t i = 0; i < c->tests.count; i++)
        for (lf_cxx_lexer lexer = lf_cxx_start_within(*LF_ITEMS(lf_cxx_token, c->tests)[i]);
             lexer.token.kind != LF_CXX_END;)
            if (lf_cxx_same(lf_cxx_take(&lexer), macro))
                return true;
    return false;
}

/* A definition under a test of the same macro is only a default, unless it is empty, as an include guard is. */
static void note_definition(walk *w, lf_cxx_token macro, bool empty)
{
    bool is_default = false;
    for (conditional_block *c = w->open; c; c = c->outer) {
        is_default |= !empty && tests(c, macro);
        lf_list_add(w->arena, &c->macros, &macro, sizeof macro);
    }
    if (!is_default)
        lf_map_put(w->arena, &w->settled, macro.text, macro.length, w);
}

static void walk_file(walk *w, const lf_cxx_file *file, int depth);

static void follow_include(walk *w, const lf_cxx_include *include, int depth)
{
    if (include->blanked && !w->missing && (include->quoted || !w->only_quoted))
        w->missing = include->name;
    if (include->file && depth < MAX_DEPTH)
        walk_file(w, include->file, depth + 1);
}

static void walk_file(walk *w, const lf_cxx_file *file, int depth)
{
    conditional_block *const around = w->open;
    for (conditional_block *c = around; c; c = c->outer)
        lf_list_push(w->arena, &c->headers, file);
    if (w->visited[file->index])
        return;
    w->visited[file->index] = true;
    for (size_t i = 0, includes = 0; i < file->outline.directives.count; i++) {
        const lf_cxx_token *directive = file->outline.directives.items[i];
        const lf_cxx_include *include = includes < file->includes.count ? file->includes.items[includes] : NULL;
        lf_cxx_lexer lexer = lf_cxx_start_within(*directive);
        const lf_cxx_token word = lf_cxx_take(&lexer), macro = lf_cxx_take(&lexer);
        if (lf_cxx_is_any(word, "if ifdef ifndef")) {
            const conditional_block c = {file, directive->line, INT64_MAX, .missing = w->missing, .outer = w->open};
            if (!(w->open = lf_list_add(w->arena, &w->conditionals, &c, sizeof c)))
                break;
        }
        if (lf_cxx_is_any(word, "if ifdef ifndef elif elifdef elifndef") && w->open != around) {
            lf_list_push(w->arena, &w->open->tests, directive);
        } else if (lf_cxx_is(word, "endif") && w->open != around) {
            w->open->last_line = directive->line;
            w->open = w->open->outer;
        } else if (lf_cxx_is_any(word, "define undef")) {
            note_definition(w, macro, lexer.token.kind == LF_CXX_END);
        } else if (include && include->directive.text == directive->text) {
            includes++;
            follow_include(w, include, depth);
        }
    }
    w->open = around;
}

static bool has_needed_part(const lf_source_needs *needs, const lf_cxx_file *file, int64_t first_line,
                            int64_t last_line)
{
    const lf_list *parts = &needs->parts[file->index];
    for (size_t i = 0; i < parts->count; i++) {
        const lf_part *part = parts->items[i];
        if (part->needed && file->outline.tokens[part->piece->first].line < last_line &&
            file->outline.tokens[part->piece->end - 1].line > first_line)
            return true;
    }
    return false;
}

static bool matters(const lf_source_needs *needs, const conditional_block *c)
{
    for (size_t i = 0; i < c->macros.count; i++)
        if (lf_is_needed(needs, *LF_ITEMS(lf_cxx_token, c->macros)[i]))
            return true;
    for (size_t i = 0; i < c->headers.count; i++)
        if (has_needed_part(needs, c->headers.items[i], 0, INT64_MAX))
            return true;
    return has_needed_part(needs, c->file, c->first_line, c->last_line);
}

/* Names with a leading underscore are the compiler's, and these others its headers'. */
static bool could_be_projects(lf_cxx_token word)
{
    return word.kind == LF_CXX_WORD && *word.text != '_' &&
           !lf_cxx_is_any(
               word, "defined true false and or not CUDART_VERSION CUDA_VERSION WIN32 WIN64 NDEBUG NULL M_PI min max");
}

static lf_open_macro open_macro_of(const walk *w, const conditional_block *c)
{
    for (size_t i = 0; i < c->tests.count && c->missing; i++) {
        lf_cxx_lexer lexer = lf_cxx_start_within(*LF_ITEMS(lf_cxx_token, c->tests)[i]);
        for (lf_cxx_take(&lexer); lexer.token.kind != LF_CXX_END;) {
            const lf_cxx_token word = lf_cxx_take(&lexer);
            if (lf_cxx_is(word, "__has_include"))
                while (lexer.token.kind != LF_CXX_END && !lf_cxx_accept(&lexer, ")"))
                    lf_cxx_take(&lexer);
            if (could_be_projects(word) && !lf_map_get(&w->settled, word.text, word.length))
                return (lf_open_macro){lf_arena_substring(w->arena, word.text, word.length), c->missing, c->file,
                                       word.line};
        }
    }
    return (lf_open_macro){0};
}

lf_open_macro lf_find_open_macro(lf_source_needs *needs, const lf_list *roots, bool only_quoted)
{
    lf_arena *arena = needs->tree->arena;
    walk w = {needs, arena, only_quoted, .visited = lf_arena_alloc(arena, needs->tree->files.count, sizeof(bool))};
    for (size_t i = 0; w.visited && i < roots->count; i++)
        walk_file(&w, roots->items[i], 0);
    for (bool grown = w.missing != NULL; grown;) {
        grown = false;
        for (size_t i = 0; i < w.conditionals.count; i++) {
            conditional_block *c = w.conditionals.items[i];
            if (c->matters || !matters(needs, c))
                continue;
            const lf_open_macro open = open_macro_of(&w, c);
            if (open.name)
                return open;
            c->matters = grown = true;
            for (size_t t = 0; t < c->tests.count; t++)
                lf_need_words(needs, lf_cxx_start_within(*LF_ITEMS(lf_cxx_token, c->tests)[t]));
        }
    }
    return (lf_open_macro){0};
}
