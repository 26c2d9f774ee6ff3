#include "readers/ptx/module.h"

#include <string.h>

#include "support/error.h"

typedef struct module_reader {
    lf_ptx *module;
    lf_arena *arena;
    lf_lexer lexer;
    lf_token before; /* the declaration that is being read, such as .extern */
    lf_error *error;
} module_reader;

/* Takes all up to the brace that closes the one just taken. */
static lf_status skip_braces(module_reader *r, int64_t line)
{
    for (int64_t depth = 1; depth > 0; lf_lexer_take(&r->lexer)) {
        if (r->lexer.token.kind == LF_TOKEN_END)
            return lf_fail_at(r->error, r->module->name, line, "this { is never closed; is the file cut off?");
        depth += lf_lexer_at(&r->lexer, '{') - lf_lexer_at(&r->lexer, '}');
    }
    return LF_OK;
}

static lf_status read_parameters(module_reader *r, lf_list *parameters)
{
    if (!lf_lexer_accept(&r->lexer, '(') || lf_lexer_accept(&r->lexer, ')'))
        return LF_OK;
    lf_ptx_variable parameter;
    do {
        parameter = lf_ptx_read_variable(&r->lexer);
        parameter.parameter = (int64_t)parameters->count;
        lf_list_add(r->arena, parameters, &parameter, sizeof parameter);
    } while (parameter.name.length > 0 && lf_lexer_accept(&r->lexer, ','));
    if (parameter.name.length == 0 || !lf_lexer_accept(&r->lexer, ')'))
        return lf_fail_at(r->error, r->module->name, r->lexer.token.line,
                          "expected a parameter such as \".param .u64 name\", or the end of the list");
    return LF_OK;
}

static lf_status read_shape(module_reader *r, lf_token directive, lf_dim3 *shape)
{
    int64_t extents[3] = {1, 1, 1};
    size_t count = 0;
    do {
        if (count == 3 || !lf_lexer_integer(&r->lexer, &extents[count]) || extents[count] < 1 ||
            extents[count] > INT32_MAX)
            return lf_fail_at(r->error, r->module->name, directive.line, "%.*s takes one to three positive numbers",
                              (int)directive.length, directive.text);
        count++;
    } while (lf_lexer_accept(&r->lexer, ','));
    *shape = (lf_dim3){extents[0], extents[1], extents[2]};
    return LF_OK;
}

static lf_status read_count(module_reader *r, lf_token directive, int64_t *count)
{
    if (lf_lexer_integer(&r->lexer, count) && *count >= 1 && *count <= INT32_MAX)
        return LF_OK;
    return lf_fail_at(r->error, r->module->name, directive.line, "%.*s takes a positive number", (int)directive.length,
                      directive.text);
}

static lf_status read_body(module_reader *r, lf_lexer *body, size_t *size)
{
    const lf_token brace = lf_lexer_take(&r->lexer);
    *body = r->lexer;
    LF_TRY(skip_braces(r, brace.line));
    *size = (size_t)(r->lexer.token.text - brace.text);
    /* So that no malformed statement reads on into the next kernel. */
    body->end = r->lexer.token.text;
    return LF_OK;
}

static lf_status read_kernel(module_reader *r, int64_t line)
{
    const lf_token name = lf_lexer_take(&r->lexer);
    if (name.kind != LF_TOKEN_WORD)
        return lf_fail_at(r->error, r->module->name, line, "expected a kernel's name after .entry");
    lf_ptx_kernel kernel = {.symbol = lf_arena_substring(r->arena, name.text, name.length),
                            .required_block = LF_DIM3_UNKNOWN,
                            .largest_block = LF_DIM3_UNKNOWN,
                            .required_cluster = LF_DIM3_UNKNOWN,
                            .largest_cluster = LF_UNKNOWN};
    LF_TRY(read_parameters(r, &kernel.parameters));
    while (!lf_lexer_at(&r->lexer, '{')) {
        if (lf_lexer_accept(&r->lexer, ';'))
            return LF_OK; /* only a prototype */
        const lf_token token = lf_lexer_take(&r->lexer);
        if (token.kind == LF_TOKEN_END)
            return lf_fail_at(r->error, r->module->name, line, "this kernel has no body; is the file cut off?");
        if (lf_token_is(token, ".reqntid"))
            LF_TRY(read_shape(r, token, &kernel.required_block));
        else if (lf_token_is(token, ".maxntid"))
            LF_TRY(read_shape(r, token, &kernel.largest_block));
        else if (lf_token_is(token, ".reqnctapercluster"))
            LF_TRY(read_shape(r, token, &kernel.required_cluster));
        else if (lf_token_is(token, ".maxclusterrank"))
            LF_TRY(read_count(r, token, &kernel.largest_cluster));
        else if (lf_token_is(token, ".pragma"))
            lf_lexer_skip_statement(&r->lexer);
        kernel.explicit_cluster |= lf_token_is(token, ".explicitcluster");
        kernel.blocks_are_clusters |= lf_token_is(token, ".blocksareclusters");
    }
    LF_TRY(read_body(r, &kernel.body, &kernel.body_size));
    lf_list_add(r->arena, &r->module->kernels, &kernel, sizeof kernel);
    return LF_OK;
}

static bool is_private(const module_reader *r)
{
    return !lf_token_is(r->before, ".visible") && !lf_token_is(r->before, ".weak") &&
           !lf_token_is(r->before, ".common") && !lf_token_is(r->before, ".extern");
}

static lf_status read_function(module_reader *r)
{
    lf_ptx_function function = {.address = 16 * ((int64_t)r->module->all_functions.count + 1),
                                .is_private = is_private(r)};
    if (lf_token_is(r->lexer.token, ".attribute"))
        while (r->lexer.token.kind != LF_TOKEN_END && !lf_lexer_accept(&r->lexer, ')'))
            lf_lexer_take(&r->lexer);
    lf_lexer_accept(&r->lexer, ')');
    LF_TRY(read_parameters(r, &function.results));
    const lf_token name = lf_lexer_take(&r->lexer);
    LF_TRY(read_parameters(r, &function.parameters));
    while (r->lexer.token.kind != LF_TOKEN_END && !lf_lexer_at(&r->lexer, '{') && !lf_lexer_at(&r->lexer, ';'))
        lf_lexer_take(&r->lexer);
    if (!lf_lexer_at(&r->lexer, '{'))
        return LF_OK; /* only a prototype */
    LF_TRY(read_body(r, &function.body, &function.body_size));
    lf_map_put(r->arena, &r->module->functions, name.text, name.length,
               lf_list_add(r->arena, &r->module->all_functions, &function, sizeof function));
    return LF_OK;
}

static void read_variables(module_reader *r)
{
    const lf_list variables = lf_ptx_read_declaration(r->arena, &r->lexer);
    for (size_t i = 0; i < variables.count; i++) {
        lf_ptx_variable *variable = variables.items[i];
        const lf_token name = variable->name;
        variable->is_private = is_private(r);
        variable->is_external = lf_token_is(r->before, ".extern");
        if (!variable->is_external || !lf_map_get(&r->module->variables, name.text, name.length))
            lf_map_put(r->arena, &r->module->variables, name.text, name.length, variable);
    }
}

static bool is_octal(char c)
{
    return c >= '0' && c <= '7';
}

/* Compilers write each byte past ASCII as a backslash and three octal digits. */
static const char *read_path(module_reader *r)
{
    const lf_token token = lf_lexer_take(&r->lexer);
    char *path = lf_arena_alloc(r->arena, token.length + 1, 1);
    for (size_t i = 0, length = 0; path && i < token.length; i++) {
        const char *c = token.text + i;
        const bool octal = *c == '\\' && i + 3 < token.length && is_octal(c[1]) && is_octal(c[2]) && is_octal(c[3]);
        const bool doubled = *c == '\\' && i + 1 < token.length && c[1] == '\\';
        path[length++] = (char)(octal ? (c[1] - '0') << 6 | (c[2] - '0') << 3 | (c[3] - '0') : *c);
        i += octal ? 3 : doubled;
    }
    return path;
}

/* LLVM may give the folder and the name apart. The last string is the name. */
static void read_file_name(module_reader *r)
{
    int64_t number;
    if (!lf_lexer_integer(&r->lexer, &number))
        return;
    while (r->lexer.token.kind == LF_TOKEN_STRING)
        lf_map_put(r->arena, &r->module->files, &number, sizeof number, read_path(r));
}

static lf_status read_module(module_reader *r)
{
    bool is_ptx = false;
    while (r->lexer.token.kind != LF_TOKEN_END) {
        if (lf_ptx_declares(r->lexer.token)) {
            read_variables(r);
            r->before.length = 0;
            continue;
        }
        const lf_token token = lf_lexer_take(&r->lexer);
        is_ptx |= lf_token_is(token, ".version") || lf_token_is(token, ".entry");
        if (lf_token_is(token, ".entry"))
            LF_TRY(read_kernel(r, token.line));
        else if (lf_token_is(token, ".func"))
            LF_TRY(read_function(r));
        else if (lf_token_is(token, ".target"))
            r->module->target = lf_arena_substring(r->arena, r->lexer.token.text, r->lexer.token.length);
        else if (lf_token_is(token, ".file"))
            read_file_name(r);
        else if (token.kind == LF_TOKEN_MARK && *token.text == '{')
            LF_TRY(skip_braces(r, token.line));
        r->before = token;
    }
    return is_ptx ? LF_OK : lf_fail_at(r->error, r->module->name, LF_UNKNOWN, "not PTX: it has no .version or .entry");
}

lf_status lf_ptx_parse(const char *name, const char *text, size_t size, const lf_ptx **ptx, lf_error *error)
{
    if (!name || !text || !ptx)
        return lf_fail(error, LF_ERROR_ARGUMENT, "lf_ptx_parse needs a name, the text and a place for the result");
    if (size > LF_PTX_MAX_SIZE)
        return lf_fail_at(error, name, LF_UNKNOWN, "a PTX module may have at most %d MiB", LF_PTX_MAX_SIZE >> 20);
    lf_ptx *module = lf_arena_new_root(sizeof *module);
    if (!module)
        return lf_fail_memory(error);
    module_reader r = {.module = module, .arena = lf_arena_of(module), .before.text = "", .error = error};
    module->name = lf_arena_string(r.arena, name);
    char *copy = lf_arena_alloc(r.arena, size + 1, 1);
    lf_status status = LF_OK;
    if (copy) {
        module->text = memcpy(copy, text, size);
        r.lexer = lf_lexer_start(copy, size);
        status = read_module(&r);
    }
    LF_TRY(lf_arena_finish(module, status, error));
    *ptx = module;
    return LF_OK;
}

size_t lf_ptx_kernel_count(const lf_ptx *ptx)
{
    return ptx->kernels.count;
}

const char *lf_ptx_kernel_symbol(const lf_ptx *ptx, size_t kernel)
{
    return kernel < ptx->kernels.count ? LF_ITEMS(lf_ptx_kernel, ptx->kernels)[kernel]->symbol : NULL;
}

lf_place lf_ptx_kernel_place(const lf_ptx *ptx, const lf_ptx_kernel *kernel)
{
    lf_lexer lexer = kernel->body;
    while (lexer.token.kind != LF_TOKEN_END && !lf_token_is(lf_lexer_take(&lexer), ".loc"))
        continue;
    int64_t file, line;
    if (!lf_lexer_integer(&lexer, &file) || !lf_lexer_integer(&lexer, &line))
        return (lf_place){NULL, LF_UNKNOWN};
    return (lf_place){lf_map_get(&ptx->files, &file, sizeof file), line};
}
