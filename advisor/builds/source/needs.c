#include "advisor/builds/source/needs.h"

#include <string.h>

#include "advisor/builds/name_matching.h"

/* What a word says of the code that it is in, itself or through macros. */
enum {
    MARK_DEVICE = 1,
    MARK_KERNEL = 2,
    MARK_THREAD = 4,
    MARK_CONSTANT = 8, /* a kernel may evaluate it while it is compiled */
    MARK_TYPE = 16
};

static const struct {
    const char *words;
    unsigned marks;
} own_marks[] = {
    {"__global__", MARK_KERNEL | MARK_DEVICE}, {"__device__", MARK_DEVICE},       {"threadIdx blockIdx", MARK_THREAD},
    {"constexpr consteval", MARK_CONSTANT},    {"struct class union", MARK_TYPE},
};

typedef struct word {
    unsigned marks;
    bool needed;
    lf_list definitions; /* directives */
    lf_list users;       /* the macros whose definitions have it */
    lf_list parts;       /* that declare it */
} word;

static word *find_word(const lf_source_needs *needs, lf_cxx_token token)
{
    return token.kind == LF_CXX_WORD ? lf_map_get(&needs->words, token.text, token.length) : NULL;
}

/* NULL for what is no word, and when memory ran out. */
static word *word_of(lf_source_needs *needs, lf_cxx_token token)
{
    word *w = find_word(needs, token);
    if (!w && token.kind == LF_CXX_WORD && (w = lf_arena_alloc(needs->tree->arena, 1, sizeof *w)))
        lf_map_put(needs->tree->arena, &needs->words, token.text, token.length, w);
    return w;
}

static lf_cxx_lexer lexer_of(const char *text)
{
    return lf_cxx_start(text, strlen(text));
}

static void read_macros(lf_source_needs *needs, const lf_cxx_file *file)
{
    lf_arena *arena = needs->tree->arena;
    for (size_t i = 0; i < file->outline.directives.count; i++) {
        const lf_cxx_token *directive = file->outline.directives.items[i];
        lf_cxx_lexer lexer = lf_cxx_start_within(*directive);
        word *macro = lf_cxx_accept(&lexer, "define") ? word_of(needs, lf_cxx_take(&lexer)) : NULL;
        if (macro)
            lf_list_push(arena, &macro->definitions, directive);
        while (macro && lexer.token.kind != LF_CXX_END) {
            word *used = word_of(needs, lf_cxx_take(&lexer));
            if (used)
                lf_list_push(arena, &used->users, macro);
        }
    }
}

static void spread_marks(lf_source_needs *needs, word *from, unsigned marks)
{
    lf_list pending = {0};
    lf_list_push(needs->tree->arena, &pending, from);
    while (pending.count > 0) {
        word *w = pending.items[--pending.count];
        if (!w || (w->marks & marks) == marks)
            continue;
        w->marks |= marks;
        for (size_t i = 0; i < w->users.count; i++)
            lf_list_push(needs->tree->arena, &pending, w->users.items[i]);
    }
}

static const lf_cxx_token *tokens_of(const lf_part *part)
{
    return part->file->outline.tokens;
}

static unsigned marks_in(const lf_source_needs *needs, const lf_part *part, size_t end)
{
    unsigned marks = 0;
    for (size_t i = part->piece->first; i < end; i++) {
        const word *w = find_word(needs, tokens_of(part)[i]);
        marks |= w ? w->marks : 0;
    }
    return marks;
}

/* A word in capitals before the first bracket, which nothing here defines, may be a header's name for __device__. */
static bool has_unknown_macro(const lf_source_needs *needs, const lf_part *part)
{
    const lf_cxx_token *tokens = tokens_of(part);
    for (size_t i = part->piece->first; i + 2 < part->piece->head_end && !lf_cxx_is(tokens[i + 1], "("); i++) {
        const word *w = find_word(needs, tokens[i]);
        const bool capitals =
            tokens[i].length > 1 && strspn(tokens[i].text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") == tokens[i].length;
        if (capitals && tokens[i].kind == LF_CXX_WORD && tokens[i + 1].kind == LF_CXX_WORD &&
            !lf_cxx_is(tokens[i + 2], "(") && (!w || w->definitions.count == 0))
            return true;
    }
    return false;
}

static bool head_has(const lf_part *part, const char *spellings)
{
    for (size_t i = part->piece->first; i < part->piece->head_end; i = part->file->outline.after[i])
        if (lf_cxx_is_any(tokens_of(part)[i], spellings))
            return true;
    return false;
}

static lf_role role_of(const lf_source_needs *needs, const lf_part *part, unsigned head, unsigned whole)
{
    const lf_piece *piece = part->piece;
    if (piece->kind == LF_PIECE_STATEMENT)
        return head & MARK_DEVICE || part->parent->role == LF_ROLE_DEVICE ? LF_ROLE_DEVICE : LF_ROLE_HOST;
    if (piece->kind == LF_PIECE_DECLARATION &&
        (!piece->has_parameters || !part->parent || head_has(part, "typedef static")))
        return piece->has_parameters && head & MARK_DEVICE ? LF_ROLE_DEVICE : LF_ROLE_DATA;
    /* A function with a bracket missing takes in the kernels after it. */
    const bool device = head & (MARK_DEVICE | MARK_CONSTANT) || whole & MARK_KERNEL ||
                        (whole & (MARK_THREAD | MARK_DEVICE)) == MARK_THREAD || has_unknown_macro(needs, part);
    return device ? LF_ROLE_DEVICE : LF_ROLE_HOST;
}

static void describe_part(lf_source_needs *needs, lf_part *part)
{
    const lf_piece *piece = part->piece;
    const unsigned head = marks_in(needs, part, piece->head_end);
    const unsigned whole = piece->kind == LF_PIECE_FUNCTION ? marks_in(needs, part, piece->end) : head;
    part->role = role_of(needs, part, head, whole);
    part->kernel = whole & MARK_KERNEL && !part->parent;
    part->names = lf_declared_names(needs->tree->arena, &part->file->outline, piece);
    const bool device_class = head & MARK_DEVICE && head & MARK_TYPE;
    part->firm = device_class || part->role == LF_ROLE_DEVICE || part->parent || piece->in_namespace ||
                 head_has(part, "template using");
    for (size_t i = 0; i < part->names.count && !part->parent && part->role != LF_ROLE_HOST; i++) {
        word *w = word_of(needs, *LF_ITEMS(lf_cxx_token, part->names)[i]);
        if (w)
            lf_list_push(needs->tree->arena, &w->parts, part);
    }
}

static void read_parts(lf_source_needs *needs, lf_cxx_file *file)
{
    lf_part *latest = NULL;
    for (size_t i = 0; i < file->outline.pieces.count; i++) {
        lf_part part = {.piece = file->outline.pieces.items[i], .file = file, .parent = latest};
        while (part.parent && part.parent->piece != part.piece->parent)
            part.parent = part.parent->parent;
        if (!(latest = lf_list_add(needs->tree->arena, &needs->parts[file->index], &part, sizeof part)))
            return;
        describe_part(needs, latest);
    }
}

static void need_word(lf_source_needs *needs, lf_cxx_token token)
{
    word *w = word_of(needs, token);
    if (!w || w->needed)
        return;
    w->needed = true;
    lf_list_push(needs->tree->arena, &needs->queue, w);
}

static void need_part(lf_source_needs *needs, lf_part *part)
{
    for (size_t i = part->piece->first; !part->needed && i < part->piece->end; i++)
        need_word(needs, tokens_of(part)[i]);
    part->needed = true;
}

static void need_tokens(lf_source_needs *needs, lf_cxx_lexer lexer)
{
    while (lexer.token.kind != LF_CXX_END)
        need_word(needs, lf_cxx_take(&lexer));
}

void lf_need_words(lf_source_needs *needs, lf_cxx_lexer lexer)
{
    need_tokens(needs, lexer);
    while (needs->queue.count > 0) {
        const word *w = needs->queue.items[--needs->queue.count];
        for (size_t i = 0; i < w->definitions.count; i++)
            need_tokens(needs, lf_cxx_start_within(*LF_ITEMS(lf_cxx_token, w->definitions)[i]));
        for (size_t i = 0; i < w->parts.count; i++)
            need_part(needs, w->parts.items[i]);
    }
}

bool lf_is_needed(const lf_source_needs *needs, lf_cxx_token token)
{
    const word *w = find_word(needs, token);
    return w && w->needed;
}

/* Whether a class's name has arguments, and its template is not in the tree. */
static bool specialises_outsider(const lf_source_needs *needs, const lf_cxx_token *name)
{
    const word *w = find_word(needs, *name);
    for (size_t i = 0; w && i < w->parts.count; i++) {
        const lf_list *names = &LF_ITEMS(lf_part, w->parts)[i]->names;
        const lf_cxx_token *other = names->items[0];
        if (lf_cxx_same(*other, *name) && !lf_cxx_is(other[1], "<"))
            return false;
    }
    return lf_cxx_is(name[1], "<");
}

/* Whether a kernel can use it without naming it: an operator, a trait of a library's, what a macro declares. */
static bool works_unnamed(const lf_source_needs *needs, const lf_part *part)
{
    const lf_cxx_token *first = &tokens_of(part)[part->piece->first];
    const word *macro = find_word(needs, *first);
    if (part->parent)
        return false;
    if (macro && macro->definitions.count > 0 && macro->marks && lf_cxx_is(first[1], "("))
        return true;
    if (part->role == LF_ROLE_DEVICE)
        return head_has(part, "operator");
    const bool class_template =
        lf_cxx_is(*first, "template") && !part->piece->has_parameters && head_has(part, "struct class");
    return class_template && part->names.count > 0 && specialises_outsider(needs, part->names.items[0]);
}

/* Whether it is a kernel of the tree that no lambda can be a part of. */
static bool names_plain_kernel(const lf_source_needs *needs, const char *name, bool *found)
{
    const word *w = lf_map_get(&needs->words, name, strlen(name));
    bool plain = true;
    *found = false;
    for (size_t i = 0; w && i < w->parts.count; i++) {
        const lf_part *part = w->parts.items[i];
        *found |= part->kernel;
        plain &= !head_has(part, "template");
    }
    return *found && plain;
}

static void need_kernels(lf_source_needs *needs, const lf_list *kernels)
{
    bool all_kernels = kernels->count == 0, lambdas = all_kernels;
    for (size_t i = 0; i < kernels->count; i++) {
        const lf_wanted_name name = lf_want_name(needs->tree->arena, kernels->items[i]);
        bool found;
        lambdas |= !names_plain_kernel(needs, name.word, &found);
        all_kernels |= !found;
        need_tokens(needs, lexer_of(name.word));
        need_tokens(needs, lexer_of(name.text));
    }
    for (size_t f = 0; f < needs->tree->files.count; f++) {
        for (size_t i = 0; i < needs->parts[f].count; i++) {
            lf_part *part = needs->parts[f].items[i];
            const bool lambda = part->piece->kind == LF_PIECE_STATEMENT && part->role == LF_ROLE_DEVICE &&
                                part->parent->role == LF_ROLE_HOST;
            /* A launch may give a template any type that has code for the device. */
            const bool functor = !part->parent && part->role == LF_ROLE_DATA && head_has(part, "struct class") &&
                                 marks_in(needs, part, part->piece->end) & MARK_DEVICE;
            if ((part->kernel && all_kernels) || ((lambda || functor) && lambdas) || works_unnamed(needs, part))
                need_part(needs, part);
        }
    }
    lf_need_words(needs, lexer_of(""));
}

void lf_find_needs(lf_source_needs *needs, const lf_cxx_tree *tree, const lf_list *kernels)
{
    *needs = (lf_source_needs){.tree = tree, .parts = lf_arena_alloc(tree->arena, tree->files.count, sizeof(lf_list))};
    if (!needs->parts)
        return;
    for (size_t i = 0; i < tree->files.count; i++)
        read_macros(needs, tree->files.items[i]);
    for (size_t i = 0; i < LF_COUNT(own_marks); i++)
        for (lf_cxx_lexer lexer = lexer_of(own_marks[i].words); lexer.token.kind != LF_CXX_END;)
            spread_marks(needs, word_of(needs, lf_cxx_take(&lexer)), own_marks[i].marks);
    for (size_t i = 0; i < tree->files.count; i++)
        read_parts(needs, tree->files.items[i]);
    need_kernels(needs, kernels);
}
