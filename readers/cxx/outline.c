#include "readers/cxx/outline.h"

enum {
    MAX_DEPTH = 64 /* of conditionals, and of pieces. What lies deeper is part of its parent. */
};

/* Words before a bracket that opens no list of parameters. */
static const char attributes[] =
    "__attribute__ __declspec __launch_bounds__ __maxnreg__ __cluster_dims__ __block_size__ "
    "__align__ alignas decltype noexcept throw requires _Pragma";
static const char keywords[] = "void bool char short int long float double signed unsigned auto const volatile static "
                               "struct class union enum typename template public private protected final override";

typedef struct open_conditional {
    int64_t depth; /* of brackets, at its #if */
    bool hidden;   /* this branch */
    bool within_hidden;
} open_conditional;

typedef struct branches {
    open_conditional open[MAX_DEPTH];
    size_t count; /* may pass MAX_DEPTH */
    int64_t depth;
    bool hidden;
} branches;

/* Hides "#if 0", and the later branches where one leaves a bracket open, as they would open it again. */
static void follow_conditional(branches *b, lf_cxx_token directive)
{
    lf_cxx_lexer lexer = lf_cxx_start_within(directive);
    const lf_cxx_token word = lf_cxx_take(&lexer);
    if (lf_cxx_is_any(word, "if ifdef ifndef") && b->count++ < MAX_DEPTH) {
        const bool never = lf_cxx_accept(&lexer, "0") && lexer.token.kind == LF_CXX_END;
        b->open[b->count - 1] = (open_conditional){b->depth, never, b->hidden};
    } else if (lf_cxx_is_any(word, "else elif elifdef elifndef") && b->count > 0 && b->count <= MAX_DEPTH) {
        b->open[b->count - 1].hidden = b->depth != b->open[b->count - 1].depth;
    } else if (lf_cxx_is(word, "endif") && b->count > 0) {
        b->count--;
    }
    const open_conditional *inner = b->count > 0 ? &b->open[(b->count < MAX_DEPTH ? b->count : MAX_DEPTH) - 1] : NULL;
    b->hidden = inner && (inner->hidden || inner->within_hidden);
}

static size_t count_tokens(const char *text, size_t size)
{
    size_t count = 0;
    for (lf_cxx_lexer lexer = lf_cxx_start(text, size); lf_cxx_take(&lexer).kind != LF_CXX_END;)
        count++;
    return count;
}

static bool read_tokens(lf_arena *arena, const char *text, size_t size, lf_outline *outline)
{
    const size_t most = count_tokens(text, size) + 1;
    lf_cxx_token *tokens = lf_arena_alloc(arena, most, sizeof *tokens);
    size_t *after = lf_arena_alloc(arena, most, sizeof *after);
    if (!tokens || !after)
        return false;
    branches b = {0};
    size_t count = 0, open = SIZE_MAX; /* until a bracket is closed, its `after` is the bracket around it */
    lf_cxx_lexer lexer = lf_cxx_start(text, size);
    while (lexer.token.kind != LF_CXX_END) {
        const lf_cxx_token token = lf_cxx_take(&lexer);
        if (token.kind == LF_CXX_DIRECTIVE) {
            lf_list_add(arena, &outline->directives, &token, sizeof token);
            follow_conditional(&b, token);
        }
        if (token.kind == LF_CXX_DIRECTIVE || b.hidden)
            continue;
        tokens[count] = token;
        after[count] = count + 1;
        if (lf_cxx_is_any(token, "( [ {")) {
            after[count] = open, open = count, b.depth++;
        } else if (lf_cxx_is_any(token, ") ] }") && open != SIZE_MAX) {
            const size_t outer = after[open];
            after[open] = count + 1, open = outer, b.depth--;
        }
        count++;
    }
    for (size_t outer; open != SIZE_MAX; open = outer)
        outer = after[open], after[open] = count;
    tokens[count] = lexer.token;
    after[count] = count;
    outline->tokens = tokens, outline->token_count = count, outline->after = after;
    return true;
}

static bool is(const lf_outline *outline, size_t at, const char *spellings)
{
    return at < outline->token_count && lf_cxx_is_any(outline->tokens[at], spellings);
}

/* The next token outside brackets. The parameters of a template count as bracketed. */
static size_t next(const lf_outline *outline, size_t at)
{
    if (!is(outline, at, "template") || !is(outline, at + 1, "<"))
        return outline->after[at];
    int64_t depth = 1;
    for (at += 2; depth > 0 && at < outline->token_count && !is(outline, at, "; }"); at = outline->after[at])
        depth += is(outline, at, "<") - is(outline, at, ">");
    return at;
}

typedef struct scope {
    lf_arena *arena;
    lf_outline *outline;
    const lf_piece *parent;
    size_t end;
    int depth;
    bool in_namespace;
} scope;

static scope inside(const scope *outer, const lf_piece *parent, size_t end)
{
    return (scope){outer->arena,     outer->outline,     parent, end < outer->end ? end : outer->end,
                   outer->depth + 1, outer->in_namespace};
}

static lf_piece *add_piece(const scope *s, lf_piece_kind kind, size_t first)
{
    const lf_piece piece = {.kind = kind, .first = first, .parent = s->parent, .in_namespace = s->in_namespace};
    return lf_list_add(s->arena, &s->outline->pieces, &piece, sizeof piece);
}

static size_t read_statement(const scope *s, size_t at);

static size_t read_block(const scope *s, size_t brace)
{
    const size_t end = s->outline->after[brace];
    const scope block = inside(s, s->parent, end - 1);
    for (size_t at = brace + 1; at < block.end;)
        at = read_statement(&block, at);
    return end;
}

/* Returns its end. Blocks, labels and the like are no pieces, since they cannot be at fault themselves. */
static size_t read_statement(const scope *s, size_t at)
{
    const lf_outline *o = s->outline;
    while (at < s->end && (is(o, at, "case") || is(o, at + 1, ":"))) {
        while (at < s->end && !is(o, at, ":"))
            at++;
        at++;
    }
    if (at >= s->end || s->depth > MAX_DEPTH)
        return s->end;
    if (is(o, at, "{"))
        return read_block(s, at);
    lf_piece *piece = add_piece(s, LF_PIECE_STATEMENT, at);
    if (!piece)
        return s->end;
    const scope inner = inside(s, piece, s->end);
    if (is(o, at, "if for while switch do try")) {
        at += is(o, at + 1, "constexpr") ? 2 : 1;
        piece->head_end = is(o, piece->first, "do try") ? at : o->after[at];
        at = read_statement(&inner, piece->head_end);
        if (is(o, piece->first, "if") && is(o, at, "else"))
            at = read_statement(&inner, at + 1);
        while (is(o, piece->first, "try") && is(o, at, "catch"))
            at = read_statement(&inner, o->after[at + 1]);
        if (is(o, piece->first, "do") && is(o, at, "while"))
            at = o->after[o->after[at + 1]];
    } else {
        while (at < s->end && !is(o, at, ";"))
            at = o->after[at];
        piece->head_end = ++at;
    }
    piece->end = at < s->end ? at : s->end;
    piece->head_end = piece->head_end < piece->end ? piece->head_end : piece->end;
    return piece->end;
}

static void read_declarations(const scope *s, size_t at);

/* The brace of a namespace or of extern "C" that starts here, or 0. */
static size_t scope_brace(const lf_outline *o, size_t at)
{
    if (is(o, at, "extern"))
        return o->tokens[at + 1].kind == LF_CXX_LITERAL && is(o, at + 2, "{") ? at + 2 : 0;
    at += is(o, at, "inline");
    if (!is(o, at, "namespace"))
        return 0;
    while (o->tokens[at].kind == LF_CXX_WORD || is(o, at, "::"))
        at++;
    return is(o, at, "{") ? at : 0;
}

/* What has been seen of a declaration, outside brackets. */
typedef struct declaration_clues {
    bool class_key, assigned, overloads;
    size_t initialisers; /* the colon before a constructor's, or 0 */
} declaration_clues;

static void notice(const lf_outline *o, size_t at, lf_piece *piece, declaration_clues *seen)
{
    seen->class_key |= is(o, at, "struct class union");
    seen->overloads |= is(o, at, "operator");
    seen->assigned |= is(o, at, "=") && !seen->overloads;
    if (is(o, at, "(") && at > piece->first && !seen->assigned && !is(o, at - 1, attributes))
        piece->has_parameters = true;
    if (is(o, at, ":") && piece->has_parameters && !seen->class_key && !seen->assigned)
        seen->initialisers = at;
}

static bool opens_body(const lf_outline *o, size_t brace, const lf_piece *piece, const declaration_clues *seen)
{
    if (!piece->has_parameters || seen->assigned)
        return false;
    return seen->initialisers || seen->class_key ? is(o, brace - 1, ") } const") : true;
}

/* Returns its end. */
static size_t read_declaration(const scope *s, size_t at)
{
    const lf_outline *o = s->outline;
    lf_piece *piece = add_piece(s, LF_PIECE_DECLARATION, at);
    if (!piece)
        return s->end;
    const scope inner = inside(s, piece, s->end);
    declaration_clues seen = {0};
    for (; at < s->end && !is(o, at, ";"); at = next(o, at)) {
        if (at > piece->first && scope_brace(o, at)) /* after a macro that brings its own semicolon */
            return piece->head_end = piece->end = at;
        notice(o, at, piece, &seen);
        if (is(o, at, "{") && opens_body(o, at, piece, &seen)) {
            piece->kind = LF_PIECE_FUNCTION;
            piece->head_end = seen.initialisers ? seen.initialisers : at;
            return piece->end = read_block(&inner, at);
        }
        if (is(o, at, "{") && seen.class_key && !seen.assigned) {
            const scope members = inside(s, piece, o->after[at] - 1);
            piece->has_parameters = false;
            read_declarations(&members, at + 1);
        }
    }
    return piece->head_end = piece->end = at < s->end ? at + 1 : s->end;
}

static void read_declarations(const scope *s, size_t at)
{
    const lf_outline *o = s->outline;
    while (at < s->end && s->depth <= MAX_DEPTH) {
        const size_t brace = scope_brace(o, at);
        if (brace) {
            scope inner = inside(s, s->parent, o->after[brace] - 1);
            inner.in_namespace |= !is(o, at, "extern");
            read_declarations(&inner, brace + 1);
            at = o->after[brace];
        } else if (is(o, at, "; : } public protected private")) {
            at++;
        } else {
            at = read_declaration(s, at);
        }
    }
}

lf_outline lf_outline_of(lf_arena *arena, const char *text, size_t size)
{
    lf_outline outline = {0};
    if (read_tokens(arena, text, size, &outline))
        read_declarations(&(scope){.arena = arena, .outline = &outline, .end = outline.token_count}, 0);
    return lf_arena_failed(arena) ? (lf_outline){0} : outline;
}

static bool could_be_name(const lf_outline *o, size_t at)
{
    return o->tokens[at].kind == LF_CXX_WORD && !is(o, at, keywords) && !is(o, at, attributes);
}

/* In a statement, a type or an earlier name must come first. */
static bool follows_type(const lf_outline *o, size_t at, const lf_piece *piece, size_t found)
{
    if (at == piece->first || is(o, piece->first, "return delete throw goto if for while switch"))
        return false;
    return o->tokens[at - 1].kind == LF_CXX_WORD || (is(o, at - 1, "* & >") && at - 1 > piece->first) ||
           (found > 0 && is(o, at - 1, ","));
}

lf_list lf_declared_names(lf_arena *arena, const lf_outline *outline, const lf_piece *piece)
{
    const lf_outline *o = outline;
    const bool statement = piece->kind == LF_PIECE_STATEMENT;
    lf_list names = {0};
    bool in_value = false, enumeration = false;
    for (size_t at = piece->first; at < piece->head_end; at = next(o, at)) {
        in_value = is(o, at, "=") || (in_value && !is(o, at, ","));
        enumeration |= is(o, at, "enum");
        const bool pointer = !statement && is(o, at, "(") && is(o, at + 1, "* &");
        if (in_value)
            continue;
        if (pointer || (enumeration && is(o, at, "{"))) {
            for (size_t inner = at; inner < o->after[at]; inner++)
                if (could_be_name(o, inner))
                    lf_list_push(arena, &names, &o->tokens[inner]);
        } else if (could_be_name(o, at) && is(o, at + 1, statement ? "( [ { = ; ," : "( [ { = ; , : < final") &&
                   (!statement || follows_type(o, at, piece, names.count))) {
            lf_list_push(arena, &names, &o->tokens[at]);
        }
    }
    return names;
}
