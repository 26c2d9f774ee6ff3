#include "readers/ptx/demands.h"

#include <string.h>

#include "readers/builds/stubs.h"

/* A shared variable, or a body of code without the functions that it names. */
typedef struct ptx_item {
    const lf_ptx_variable *variable;
    const lf_ptx_function *unread; /* until its body has been read */
    lf_list named;                 /* of ptx_item */
    int64_t local_bytes, tensor_columns;
    bool allocates_tensor_memory;
    lf_glance glance;
    size_t round; /* of the last kernel that counted it */
} ptx_item;

static bool is_among(lf_token word, const char *const *words)
{
    while (*words && !lf_token_is(word, *words))
        words++;
    return *words != NULL;
}

static bool has_part(lf_token word, const char *const *parts)
{
    for (lf_token part; (part = lf_token_next_part(&word)).length > 0;)
        if (is_among(part, parts))
            return true;
    return false;
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static lf_effect effect_of(lf_token mnemonic)
{
    const lf_token name = lf_token_next_part(&mnemonic);
    if (is_among(name, WORDS("ld", "st")) && has_part(mnemonic, WORDS("param", "local", "const")))
        return LF_EFFECT_NONE;
    if (is_among(name, WORDS("st", "atom", "red")))
        return LF_EFFECT_STORE;
    if (is_among(name, WORDS("bra", "brx", "ret", "exit")))
        return LF_EFFECT_JUMP;
    if (is_among(name, WORDS("trap", "brkpt")))
        return LF_EFFECT_TRAP;
    return is_among(name, WORDS("mov", "cvta", "cvt", "add", "sub", "mul", "mad", "shl", "shr", "and", "or", "setp",
                                "selp", "bar", "barrier", "griddepcontrol"))
               ? LF_EFFECT_NONE
               : LF_EFFECT_UNKNOWN;
}

static ptx_item *new_item(lf_ptx_survey *s, lf_map *names, lf_token name, ptx_item value)
{
    ptx_item *fresh = lf_arena_copy(s->scratch, &value, sizeof value);
    lf_map_put(s->scratch, names, name.text, name.length, fresh);
    return fresh;
}

/* NULL for a name that is neither a shared variable nor a function with a body. */
static ptx_item *find_item(lf_ptx_survey *s, const lf_map *own, lf_token name)
{
    ptx_item *known = lf_map_get(own, name.text, name.length);
    if (known || (known = lf_map_get(&s->known, name.text, name.length)))
        return known;
    const lf_ptx_variable *variable = lf_map_get(&s->ptx->variables, name.text, name.length);
    const lf_ptx_function *function = lf_map_get(&s->ptx->functions, name.text, name.length);
    if (variable && variable->space == LF_SPACE_SHARED)
        return new_item(s, &s->known, name, (ptx_item){.variable = variable});
    return function ? new_item(s, &s->known, name, (ptx_item){.unread = function}) : NULL;
}

static void read_declaration(lf_ptx_survey *s, lf_lexer *lexer, lf_map *own, ptx_item *code)
{
    const lf_list variables = lf_ptx_read_declaration(s->scratch, lexer);
    for (size_t i = 0; i < variables.count; i++) {
        const lf_ptx_variable *variable = variables.items[i];
        if (variable->space == LF_SPACE_LOCAL)
            code->local_bytes = lf_saturating_add(code->local_bytes, variable->bytes);
        else if (variable->space == LF_SPACE_SHARED)
            new_item(s, own, variable->name, (ptx_item){.variable = variable});
    }
}

static void read_instruction(lf_ptx_survey *s, lf_lexer *lexer, const lf_map *own, lf_token mnemonic, bool predicated,
                             ptx_item *code)
{
    lf_token rest = mnemonic;
    const lf_token name = lf_token_next_part(&rest);
    const bool allocates = lf_token_is(name, "tcgen05") && lf_token_is(lf_token_next_part(&rest), "alloc");
    const bool calls = lf_token_is(name, "call");
    lf_effect effect = effect_of(mnemonic);
    int64_t last_number = 0;
    while (lexer->token.kind != LF_TOKEN_END && !lf_lexer_accept(lexer, ';')) {
        if (allocates && lf_lexer_integer(lexer, &last_number))
            continue;
        const lf_token token = lf_lexer_take(lexer);
        last_number = 0;
        const ptx_item *named = token.kind == LF_TOKEN_WORD && *token.text != '%' ? find_item(s, own, token) : NULL;
        if (named)
            lf_list_push(s->scratch, &code->named, named);
        if (calls && is_among(token, WORDS("vprintf", "__assertfail")))
            effect = lf_token_is(token, "vprintf") ? LF_EFFECT_PRINT : LF_EFFECT_TRAP;
    }
    code->allocates_tensor_memory |= allocates;
    code->tensor_columns = lf_max(code->tensor_columns, last_number);
    if (!code->glance.traps && !code->glance.stores)
        lf_glance_at(&code->glance, effect, predicated);
}

static void read_code(lf_ptx_survey *s, lf_lexer lexer, ptx_item *code)
{
    lf_map own = {0};
    for (bool predicated = false; lexer.token.kind != LF_TOKEN_END;) {
        if (lf_ptx_declares(lexer.token)) {
            read_declaration(s, &lexer, &own, code);
            continue;
        }
        const lf_token token = lf_lexer_take(&lexer);
        if (token.kind == LF_TOKEN_MARK && *token.text == '@') {
            lf_lexer_accept(&lexer, '!');
            lf_lexer_take(&lexer);
            predicated = true;
        } else if (lf_token_is(token, ".loc")) { /* it has no semicolon */
            while (lexer.token.kind != LF_TOKEN_END && lexer.token.line == token.line)
                lf_lexer_take(&lexer);
        } else if (token.kind == LF_TOKEN_WORD && *token.text == '.') {
            lf_lexer_skip_statement(&lexer);
        } else if (token.kind == LF_TOKEN_WORD && !lf_lexer_accept(&lexer, ':')) {
            read_instruction(s, &lexer, &own, token, predicated, code);
            predicated = false;
        }
    }
}

/* The items that `root` leads to, and itself. */
static lf_list reach(lf_ptx_survey *s, ptx_item *root)
{
    lf_list *found = &s->reached;
    found->count = 0;
    s->round++;
    lf_list_push(s->scratch, found, root);
    for (size_t i = 0; i < found->count; i++) {
        ptx_item *code = found->items[i];
        if (code->unread)
            read_code(s, code->unread->body, code);
        code->unread = NULL;
        for (size_t k = 0; k < code->named.count; k++) {
            ptx_item *next = code->named.items[k];
            if (next->round != s->round)
                lf_list_push(s->scratch, found, next);
            next->round = s->round;
        }
    }
    return *found;
}

/* Each figure is the least that the compiler can make of it: padding and chains of calls only add. */
static void add_up(const lf_list *items, ptx_item *root, lf_kernel *limits)
{
    int64_t smem = 0, largest_frame = 0, columns = 0;
    for (size_t i = 0; i < items->count; i++) {
        const ptx_item *part = items->items[i];
        smem = lf_saturating_add(smem, part->variable ? part->variable->bytes : 0);
        largest_frame = lf_max(largest_frame, part == root ? 0 : part->local_bytes);
        columns = lf_max(columns, part->tensor_columns);
        limits->uses_tensor_memory |= part->allocates_tensor_memory;
        root->glance.stores |= part->glance.stores;
    }
    limits->static_smem = smem;
    limits->local_memory = lf_saturating_add(root->local_bytes, largest_frame);
    limits->tensor_memory = columns > 0 ? columns : LF_UNKNOWN;
}

lf_body lf_ptx_demands(lf_ptx_survey *survey, const lf_ptx_kernel *kernel, lf_kernel *limits)
{
    ptx_item root = {0};
    read_code(survey, kernel->body, &root);
    lf_glance_at(&root.glance, LF_EFFECT_JUMP, false); /* the closing brace returns */
    const lf_list items = reach(survey, &root);
    add_up(&items, &root, limits);
    limits->launch_bounds = lf_shape_volume(kernel->largest_block);
    limits->required_block = kernel->required_block;
    limits->required_cluster = kernel->required_cluster;
    limits->max_cluster_size = kernel->largest_cluster;
    limits->needs_cluster = kernel->explicit_cluster;
    limits->grid_counts_clusters = kernel->blocks_are_clusters;
    const lf_body body = lf_body_seen(&root.glance);
    limits->stub = body == LF_BODY_TRAPS ? LF_STUB_TRAPS : LF_STUB_NONE;
    return body;
}
