/* Joining the PTX of objects that were compiled with -rdc, as text. Their lines stay whole. */
#include "readers/ptx/module.h"
#include "support/error.h"
#include "support/text.h"

enum {
    FILES_PER_UNIT = 1 << 20
};

static const bool *privacy_of(const lf_ptx *unit, lf_token name)
{
    const lf_ptx_variable *variable = lf_map_get(&unit->variables, name.text, name.length);
    const lf_ptx_function *function = lf_map_get(&unit->functions, name.text, name.length);
    return variable ? &variable->is_private : function ? &function->is_private : NULL;
}

/* The compiler makes unique those that the host registers, but not its own, such as $str. */
static bool clashes(const lf_list *units, size_t own, lf_token name)
{
    const bool *is_private = privacy_of(units->items[own], name);
    for (size_t i = 0; is_private && *is_private && i < units->count; i++)
        if (i != own && privacy_of(units->items[i], name))
            return true;
    return false;
}

static void append_unit(lf_text *out, const lf_list *units, size_t index)
{
    const char *copied = LF_ITEMS(lf_ptx, *units)[index]->text;
    lf_lexer lexer = lf_lexer_start(copied, strlen(copied));
    while (lexer.token.kind != LF_TOKEN_END) {
        const lf_token token = lf_lexer_take(&lexer), next = lexer.token;
        int64_t file;
        if ((lf_token_is(token, ".file") || lf_token_is(token, ".loc") || lf_token_is(token, "inlined_at")) &&
            lf_lexer_integer(&lexer, &file)) {
            lf_text_append(out, copied, (size_t)(next.text - copied));
            lf_text_printf(out, "%zu", (size_t)file + index * FILES_PER_UNIT);
            copied = next.text + next.length;
        } else if (token.kind == LF_TOKEN_WORD && clashes(units, index, token)) {
            lf_text_append(out, copied, (size_t)(token.text + token.length - copied));
            lf_text_printf(out, "$unit%zu", index);
            copied = token.text + token.length;
        }
    }
    lf_text_add(out, copied);
    lf_text_add(out, "\n");
}

lf_status lf_ptx_link(const lf_list *units, const lf_ptx **ptx, lf_error *error)
{
    lf_text text = {0};
    for (size_t i = 0; i < units->count; i++)
        append_unit(&text, units, i);
    const lf_status status =
        text.failed ? lf_fail_memory(error)
                    : lf_ptx_parse(LF_ITEMS(lf_ptx, *units)[0]->name, lf_text_string(&text), text.length, ptx, error);
    lf_text_free(&text);
    return status;
}
