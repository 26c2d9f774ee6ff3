/* Types, state spaces and variables, which are written alike inside and outside kernels. */
#include <string.h>

#include "readers/ptx/module.h"

bool lf_ptx_parse_space(lf_token part, lf_ptx_space *space)
{
    static const char *const names[] = {[LF_SPACE_GLOBAL] = "global",
                                        [LF_SPACE_SHARED] = "shared",
                                        [LF_SPACE_LOCAL] = "local",
                                        [LF_SPACE_CONSTANT] = "const",
                                        [LF_SPACE_PARAMETER] = "param"};
    const char *qualifier = memchr(part.text, ':', part.length); /* shared::cta */
    if (qualifier)
        part.length = (size_t)(qualifier - part.text);
    for (size_t i = LF_SPACE_GLOBAL; i < LF_COUNT(names); i++) {
        if (lf_token_is(part, names[i])) {
            *space = (lf_ptx_space)i;
            return true;
        }
    }
    return false;
}

bool lf_ptx_parse_type(lf_token part, lf_ptx_type *type)
{
    static const struct {
        const char *name;
        lf_ptx_type type;
    } types[] = {{"s32", {'s', false, 32}},   {"u32", {'u', false, 32}},  {"b32", {'b', false, 32}},
                 {"f32", {'f', false, 32}},   {"s64", {'s', false, 64}},  {"u64", {'u', false, 64}},
                 {"b64", {'b', false, 64}},   {"f64", {'f', false, 64}},  {"s16", {'s', false, 16}},
                 {"u16", {'u', false, 16}},   {"b16", {'b', false, 16}},  {"s8", {'s', false, 8}},
                 {"u8", {'u', false, 8}},     {"b8", {'b', false, 8}},    {"b128", {'b', false, 128}},
                 {"f16", {'h', false, 16}},   {"bf16", {'g', false, 16}}, {"f16x2", {'h', true, 32}},
                 {"bf16x2", {'g', true, 32}}, {"f32x2", {'f', true, 64}}, {"s16x2", {'s', true, 32}},
                 {"u16x2", {'u', true, 32}},  {"pred", {'p', false, 1}},  {"tf32", {'t', false, 32}},
                 {"e4m3x2", {'4', true, 16}}, {"e5m2x2", {'5', true, 16}}};
    for (size_t i = 0; i < LF_COUNT(types); i++) {
        if (lf_token_is(part, types[i].name)) {
            *type = types[i].type;
            return true;
        }
    }
    return false;
}

bool lf_ptx_declares(lf_token token)
{
    lf_ptx_space space;
    return token.kind == LF_TOKEN_WORD && *token.text == '.' && lf_ptx_parse_space(lf_token_next_part(&token), &space);
}

/* All that comes before the name. */
static lf_ptx_variable read_attributes(lf_lexer *lexer)
{
    lf_ptx_variable variable = {.parameter = LF_UNKNOWN};
    int64_t elements = 1, alignment;
    while (lexer->token.kind == LF_TOKEN_WORD && *lexer->token.text == '.') {
        lf_token word = lf_lexer_take(lexer);
        for (lf_token part; (part = lf_token_next_part(&word)).length > 0;) {
            if (variable.space == LF_SPACE_GENERIC && lf_ptx_parse_space(part, &variable.space))
                continue;
            lf_ptx_parse_type(part, &variable.type);
            if (lf_token_is(part, "v2") || lf_token_is(part, "v4"))
                elements = part.text[1] - '0';
        }
        lf_lexer_integer(lexer, &alignment);
        if (lf_lexer_accept(lexer, '(')) /* .attribute(.managed) */
            while (lexer->token.kind != LF_TOKEN_END && !lf_lexer_accept(lexer, ')'))
                lf_lexer_take(lexer);
    }
    variable.bytes = elements * variable.type.bits / 8;
    return variable;
}

static lf_ptx_variable read_name(lf_lexer *lexer, lf_ptx_variable variable)
{
    if (lexer->token.kind != LF_TOKEN_WORD)
        return variable;
    variable.name = lf_lexer_take(lexer);
    while (lf_lexer_accept(lexer, '[')) {
        int64_t count = 0;
        lf_lexer_integer(lexer, &count);
        variable.bytes = lf_saturating_multiply(variable.bytes, lf_max(count, 0));
        variable.array = true;
        lf_lexer_accept(lexer, ']');
    }
    return variable;
}

lf_ptx_variable lf_ptx_read_variable(lf_lexer *lexer)
{
    return read_name(lexer, read_attributes(lexer));
}

/* Takes an initialiser. Returns its commas, from which an array that states no length gets one. */
static int64_t skip_initializer(lf_lexer *lexer)
{
    int64_t commas = 0;
    for (int64_t depth = 0; lexer->token.kind != LF_TOKEN_END && !lf_lexer_at(lexer, ';'); lf_lexer_take(lexer)) {
        if (depth <= 0 && lf_lexer_at(lexer, ','))
            break;
        commas += lf_lexer_at(lexer, ',');
        depth += lf_lexer_at(lexer, '{') - lf_lexer_at(lexer, '}');
    }
    return commas;
}

lf_list lf_ptx_read_declaration(lf_arena *arena, lf_lexer *lexer)
{
    const lf_ptx_variable attributes = read_attributes(lexer);
    lf_list variables = {0};
    do {
        lf_ptx_variable variable = read_name(lexer, attributes);
        if (lf_lexer_accept(lexer, '=')) {
            variable.initializer = lf_arena_copy(arena, lexer, sizeof *lexer);
            const int64_t elements = skip_initializer(lexer) + 1;
            variable.bytes = variable.bytes ? variable.bytes : elements * attributes.bytes;
        }
        if (variable.name.length > 0)
            lf_list_add(arena, &variables, &variable, sizeof variable);
    } while (lf_lexer_accept(lexer, ','));
    lf_lexer_skip_statement(lexer);
    return variables;
}
