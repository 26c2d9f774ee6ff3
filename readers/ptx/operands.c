/* Names, constants and initialisers. */
#include <string.h>

#include "readers/ptx/parser.h"
#include "support/number.h"
#include "support/text.h"

enum {
    MOST_ELEMENTS = 1 << 22 /* of one initialiser */
};

lf_ptx_operand lf_ptx_new_register(lf_ptx_parser *p)
{
    return (lf_ptx_operand){.kind = LF_OPERAND_REGISTER, .index = p->program->register_count++};
}

static lf_ptx_operand remember(lf_ptx_parser *p, lf_map *names, lf_token name, lf_ptx_operand meaning)
{
    lf_map_put(p->arena, names, name.text, name.length, lf_arena_copy(p->arena, &meaning, sizeof meaning));
    return meaning;
}

void lf_ptx_bind(lf_ptx_parser *p, lf_token name, lf_ptx_operand meaning)
{
    remember(p, &p->scope->names, name, meaning);
}

lf_ptx_operand lf_ptx_add_variable(lf_ptx_parser *p, const lf_ptx_variable *variable)
{
    lf_ptx_storage storage = {.declared = *variable};
    if (variable->space == LF_SPACE_PARAMETER && !lf_known(variable->parameter))
        storage.declared.space = LF_SPACE_LOCAL;
    if (!lf_list_add(p->arena, &p->variables, &storage, sizeof storage) || lf_arena_failed(p->arena))
        return (lf_ptx_operand){0};
    return (lf_ptx_operand){.kind = LF_OPERAND_VARIABLE, .index = (int32_t)p->variables.count - 1};
}

static int32_t special_register(lf_token name)
{
    static const char *const specials[LF_SPECIAL_CARRY] = {
        "%tid.x",       "%tid.y",   "%tid.z",       "%ctaid.x",          "%ctaid.y",     "%ctaid.z",
        "%ntid.x",      "%ntid.y",  "%ntid.z",      "%nctaid.x",         "%nctaid.y",    "%nctaid.z",
        "%laneid",      "%warpid",  "%lanemask_eq", "%lanemask_lt",      "%lanemask_le", "%lanemask_gt",
        "%lanemask_ge", "%envreg1", "%envreg2",     "%dynamic_smem_size"};
    for (int32_t i = 0; i < (int32_t)LF_COUNT(specials); i++)
        if (lf_token_is(name, specials[i]))
            return i;
    return LF_PTX_NONE;
}

/* One whose value only the GPU knows. */
static bool is_unknown_register(lf_token name)
{
    static const char *const starts[] = {"%clock",     "%globaltimer",   "%smid",         "%nsmid",
                                         "%nwarpid",   "%gridid",        "%pm",           "%envreg",
                                         "%cluster",   "%ncluster",      "%is_explicit",  "%total_smem",
                                         "%aggr_smem", "%reserved_smem", "%current_graph"};
    for (size_t i = 0; i < LF_COUNT(starts); i++)
        if (lf_token_starts(name, starts[i]))
            return true;
    return false;
}

/* Registers are mostly declared in bulk, as in %r<100>, so any other name is a register of the whole function. */
static lf_ptx_operand named_operand(lf_ptx_parser *p, lf_token name)
{
    lf_ptx_scope *outermost = NULL;
    const lf_ptx_operand *known = NULL;
    for (lf_ptx_scope *scope = p->scope; scope && !known; outermost = scope, scope = scope->outer)
        known = lf_map_get(&scope->names, name.text, name.length);
    if (known || (known = lf_map_get(&p->module_names, name.text, name.length)))
        return *known;

    const int32_t special = special_register(name);
    if (special != LF_PTX_NONE) {
        p->program->reads[special] = true;
        return remember(p, &p->module_names, name, (lf_ptx_operand){.kind = LF_OPERAND_REGISTER, .index = special});
    }
    if (lf_token_is(name, "WARP_SZ")) {
        p->program->reads_warp_size = true;
        return (lf_ptx_operand){.value = 32};
    }
    /* Cooperative groups keep the state of tiles wider than a warp in the KiB that each block has reserved. */
    const lf_ptx_variable reserved = {name, LF_SPACE_SHARED, {'b', false, 8}, 1024, LF_UNKNOWN, true, NULL, true,
                                      false};
    const lf_ptx_variable *variable = lf_token_is(name, "%reserved_smem_offset_1")
                                          ? &reserved
                                          : lf_map_get(&p->program->module->variables, name.text, name.length);
    if (variable)
        return remember(p, &p->module_names, name, lf_ptx_add_variable(p, variable));
    const lf_ptx_function *function = lf_map_get(&p->program->module->functions, name.text, name.length);
    if (function) {
        lf_list_push(p->arena, &p->addressed, function);
        return remember(p, &p->module_names, name, (lf_ptx_operand){.value = function->address});
    }
    if (!outermost || is_unknown_register(name)) {
        p->unknown_register = name;
        return (lf_ptx_operand){0};
    }
    if (memchr(name.text, '.', name.length)) {
        p->selects_part = true;
        return lf_ptx_new_register(p);
    }
    return remember(p, &outermost->names, name, lf_ptx_new_register(p));
}

static int64_t bits_of_real(double real, lf_ptx_type type)
{
    const float single = (float)real;
    uint32_t low;
    int64_t bits;
    memcpy(&low, &single, sizeof low);
    memcpy(&bits, &real, sizeof bits);
    return type.bits == 64 ? bits : low;
}

/* 0f and 0d give the bits of a float and of a double, and either may stand for the other. */
static int64_t hexadecimal_real(char width, int64_t bits, bool negative, lf_ptx_type type)
{
    const uint32_t low = (uint32_t)bits;
    float single;
    double real;
    memcpy(&single, &low, sizeof single);
    memcpy(&real, &bits, sizeof real);
    if (!negative && (type.kind != 'f' || type.paired || (width == 'd') == (type.bits == 64)))
        return bits;
    return bits_of_real((negative ? -1 : 1) * (width == 'd' ? real : single), type);
}

/* Compilers write floats in hexadecimal; people who write inline assembly may not. */
static int64_t decimal_real(lf_ptx_parser *p, bool negative, lf_ptx_type type)
{
    lf_token token = lf_lexer_take(&p->lexer);
    if (lf_lower(token.text[token.length - 1]) == 'e' &&
        (lf_lexer_accept(&p->lexer, '-') || lf_lexer_accept(&p->lexer, '+'))) {
        const lf_token exponent = lf_lexer_take(&p->lexer);
        token.length = (size_t)(exponent.text + exponent.length - token.text);
    }
    double real = 0;
    lf_scan_real(lf_arena_substring(p->arena, token.text, token.length), &real);
    return bits_of_real(negative ? -real : real, type);
}

lf_status lf_ptx_read_term(lf_ptx_parser *p, lf_ptx_type type, lf_ptx_operand *operand)
{
    const bool negated = lf_lexer_accept(&p->lexer, '!');
    const bool negative = lf_lexer_accept(&p->lexer, '-');
    const lf_token token = p->lexer.token;
    const char radix = (char)(token.length > 2 && *token.text == '0' ? lf_lower(token.text[1]) : 0);
    int64_t number;
    if (token.kind != LF_TOKEN_WORD)
        return lf_ptx_unexpected(p, "an operand");
    if (!lf_is_digit(*token.text))
        *operand = named_operand(p, lf_lexer_take(&p->lexer));
    else if (!lf_lexer_integer(&p->lexer, &number))
        *operand = (lf_ptx_operand){.value = decimal_real(p, negative, type)};
    else if (radix == 'f' || radix == 'd')
        *operand = (lf_ptx_operand){.value = hexadecimal_real(radix, number, negative, type)};
    else
        *operand = (lf_ptx_operand){.value = negative ? (int64_t)(0 - (uint64_t)number) : number};
    operand->negated = negated;
    return LF_OK;
}

static lf_status add_offsets(lf_ptx_parser *p, lf_ptx_type type, lf_ptx_operand *operand)
{
    while (lf_lexer_accept(&p->lexer, '+') || lf_lexer_at(&p->lexer, '-')) {
        lf_ptx_operand offset;
        LF_TRY(lf_ptx_read_term(p, type, &offset));
        operand->value = (int64_t)((uint64_t)operand->value + (uint64_t)offset.value);
    }
    return LF_OK;
}

static lf_status read_operand(lf_ptx_parser *p, lf_ptx_type type)
{
    if (p->buffered == LF_PTX_MAX_OPERANDS)
        return lf_ptx_fail(p, p->lexer.token.line, "an instruction may have at most %d operands", LF_PTX_MAX_OPERANDS);
    lf_ptx_operand *operand = &p->buffer[p->buffered++];
    LF_TRY(lf_ptx_read_term(p, type, operand));
    return add_offsets(p, type, operand);
}

static bool accept_any(lf_ptx_parser *p, const char *marks)
{
    return p->lexer.token.kind == LF_TOKEN_MARK && strchr(marks, *p->lexer.token.text) &&
           lf_lexer_accept(&p->lexer, *p->lexer.token.text);
}

lf_status lf_ptx_read_group(lf_ptx_parser *p, lf_ptx_type type)
{
    int64_t depth = 0;
    do {
        while (accept_any(p, "[{("))
            depth++;
        if (depth == 0 || !lf_lexer_at(&p->lexer, ')'))
            LF_TRY(read_operand(p, type));
        while (depth > 0 && accept_any(p, "]})"))
            depth--;
    } while (accept_any(p, depth > 0 ? ",|" : "|"));
    return depth > 0 ? lf_ptx_unexpected(p, "a closing bracket") : LF_OK;
}

/* A number, or an address such as generic(table)+4. */
static bool read_element(lf_ptx_parser *p, lf_ptx_type type, lf_ptx_operand *element)
{
    const bool generic = lf_token_is(p->lexer.token, "generic");
    if (generic) {
        lf_lexer_take(&p->lexer);
        lf_lexer_accept(&p->lexer, '(');
    }
    return lf_ptx_read_term(p, type, element) == LF_OK && (!generic || lf_lexer_accept(&p->lexer, ')')) &&
           add_offsets(p, type, element) == LF_OK && !lf_lexer_at(&p->lexer, '(') &&
           element->kind != LF_OPERAND_REGISTER;
}

static void read_initializer(lf_ptx_parser *p, lf_ptx_storage *variable)
{
    const lf_ptx_type type = variable->declared.type;
    const int64_t room = type.bits >= 8 && type.bits <= 64 ? variable->declared.bytes / (type.bits / 8) : 0;
    lf_text elements = {0};
    int64_t count = 0, depth = 0;
    bool understood = room <= MOST_ELEMENTS;
    p->lexer = *variable->declared.initializer;
    do {
        lf_ptx_operand element = {0};
        while (lf_lexer_accept(&p->lexer, '{'))
            depth++;
        understood &= count++ < room && read_element(p, type, &element);
        lf_text_append(&elements, &element, sizeof element);
        while (lf_lexer_accept(&p->lexer, '}'))
            depth--;
    } while (understood && depth > 0 && lf_lexer_accept(&p->lexer, ','));
    if (understood && !elements.failed) {
        variable->elements = lf_arena_copy(p->arena, elements.data, elements.length);
        variable->element_count = variable->elements ? count : 0;
    }
    lf_text_free(&elements);
}

void lf_ptx_read_initializers(lf_ptx_parser *p, size_t *first)
{
    for (; *first < p->variables.count; ++*first) {
        lf_ptx_storage *variable = p->variables.items[*first];
        if (variable->declared.initializer)
            read_initializer(p, variable);
    }
}
