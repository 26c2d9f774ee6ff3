/*
 * Calls become branches into a copy of the function, so that nothing after the parser needs a stack. Copies are made
 * breadth first, and a call that is left when the limits are reached stays an LF_OP_CALL, which cannot be executed.
 */
#include "readers/ptx/parser.h"

enum {
    DEEPEST_CALL = 48,
    MOST_COPIED_BYTES = 2 << 20, /* of text, beyond each function's first copy */
    MOST_VARIABLES = 3000        /* the interpreter has addresses for some 4000 */
};

typedef struct call_site {
    lf_ptx_instruction *instruction;
    const lf_ptx_function *function; /* or NULL for a call through `pointer` */
    lf_ptx_operand pointer;
    const lf_ptx_operand *operands; /* the results, then the arguments */
    int32_t result_count, argument_count;
    int32_t return_to, depth;
} call_site;

/* Those of the runtime: an assertion fails, and what printf writes is no result. */
static lf_ptx_op builtin(lf_token name)
{
    return lf_token_is(name, "__assertfail") ? LF_OP_TRAP : lf_token_is(name, "vprintf") ? LF_OP_NOP : LF_OP_CALL;
}

lf_status lf_ptx_read_call(lf_ptx_parser *p, lf_ptx_instruction instruction)
{
    call_site pending = {.return_to = (int32_t)p->instructions.count + 1, .depth = p->call_depth + 1};
    p->buffered = 0;
    if (lf_lexer_at(&p->lexer, '(')) {
        LF_TRY(lf_ptx_read_group(p, instruction.type));
        lf_lexer_accept(&p->lexer, ',');
    }
    pending.result_count = p->buffered;
    instruction.name = p->lexer.token;
    instruction.op = builtin(instruction.name);
    pending.function = lf_map_get(&p->program->module->functions, instruction.name.text, instruction.name.length);
    const bool by_pointer = instruction.name.length > 0 && *instruction.name.text == '%';
    if (by_pointer)
        LF_TRY(lf_ptx_read_term(p, instruction.type, &pending.pointer));
    else
        lf_lexer_take(&p->lexer);
    while (lf_lexer_accept(&p->lexer, ',')) {
        if (lf_lexer_at(&p->lexer, '('))
            LF_TRY(lf_ptx_read_group(p, instruction.type));
        else
            lf_lexer_take(&p->lexer); /* the prototype of a call through a pointer */
    }
    pending.argument_count = p->buffered - pending.result_count;
    pending.operands = lf_arena_copy(p->arena, p->buffer, (size_t)p->buffered * sizeof *p->buffer);
    instruction.call_operands = pending.function || by_pointer ? NULL : pending.operands;
    instruction.call_result_count = pending.result_count;
    instruction.call_operand_count = p->buffered;
    pending.instruction = lf_ptx_emit(p, instruction, p->buffer);
    if (!pending.instruction || !pending.operands)
        return lf_fail_memory(p->error);
    if (pending.function || by_pointer)
        lf_list_add(p->arena, by_pointer ? &p->pointer_calls : &p->calls, &pending, sizeof pending);
    return LF_OK;
}

/* Arguments in registers would have to be copied, and no compiler has passed them so since sm_20. */
static bool matches(const call_site *c, const lf_ptx_function *function)
{
    for (int32_t i = 0; i < c->result_count + c->argument_count; i++)
        if (c->operands[i].kind != LF_OPERAND_VARIABLE)
            return false;
    return function->results.count == (size_t)c->result_count &&
           function->parameters.count == (size_t)c->argument_count;
}

static void enter(lf_ptx_parser *p, const call_site *c)
{
    c->instruction->op = LF_OP_BRANCH;
    c->instruction->target = (int32_t)p->instructions.count;
    p->file = c->instruction->file;
    p->line = c->instruction->line;
}

static lf_status copy_function(lf_ptx_parser *p, const call_site *c)
{
    const lf_ptx_function *function = c->function;
    enter(p, c);
    p->lexer = function->body;
    p->return_to = c->return_to;
    p->call_depth = c->depth;
    LF_TRY(lf_ptx_open_scope(p));
    for (int32_t i = 0; i < c->result_count + c->argument_count; i++) {
        const lf_ptx_variable *formal =
            i < c->result_count ? function->results.items[i] : function->parameters.items[i - c->result_count];
        lf_ptx_bind(p, formal->name, c->operands[i]);
    }
    return lf_ptx_read_body(p);
}

/* Those whose address the kernel takes. If none of them fits, the pointer comes from another kernel or the host. */
static const lf_list *possible_targets(const lf_ptx_parser *p, const call_site *c)
{
    for (size_t i = 0; i < p->addressed.count; i++)
        if (matches(c, p->addressed.items[i]))
            return &p->addressed;
    return &p->program->module->all_functions;
}

/* Compares the pointer with each function that it could point to. */
static lf_status list_targets(lf_ptx_parser *p, const call_site *c)
{
    const lf_ptx_instruction stray = {
        .op = LF_OP_CALL, .name = c->instruction->name, .ptx_line = c->instruction->ptx_line};
    enter(p, c);
    const lf_list *targets = possible_targets(p, c);
    for (size_t i = 0; i < targets->count; i++) {
        call_site direct = *c;
        direct.function = targets->items[i];
        if (!matches(c, direct.function))
            continue;
        direct.instruction = lf_ptx_emit_case(p, c->pointer, direct.function->address, stray.ptx_line);
        if (!direct.instruction)
            return lf_fail_memory(p->error);
        direct.instruction->op = LF_OP_CALL;
        direct.instruction->name = stray.name;
        lf_list_add(p->arena, &p->calls, &direct, sizeof direct);
    }
    lf_ptx_emit(p, stray, p->buffer);
    lf_ptx_emit(p, (lf_ptx_instruction){.op = LF_OP_BRANCH, .target = c->return_to}, p->buffer);
    return LF_OK;
}

lf_status lf_ptx_expand_calls(lf_ptx_parser *p)
{
    lf_map copied = {0};
    size_t variables = 0, direct = 0, indirect = 0, bytes = 0;
    for (;;) {
        lf_ptx_read_initializers(p, &variables);
        if (direct < p->calls.count) {
            const call_site *c = p->calls.items[direct++];
            const bool again = lf_map_get(&copied, &c->function->address, sizeof c->function->address) != NULL;
            const bool full = bytes > MOST_COPIED_BYTES || p->variables.count > MOST_VARIABLES;
            if (!matches(c, c->function) || c->depth > DEEPEST_CALL || (again && full))
                continue;
            bytes += again ? c->function->body_size : 0;
            lf_map_put(p->arena, &copied, &c->function->address, sizeof c->function->address, c);
            LF_TRY(copy_function(p, c));
        } else if (indirect < p->pointer_calls.count && bytes <= MOST_COPIED_BYTES) {
            bytes += 64 * possible_targets(p, p->pointer_calls.items[indirect])->count;
            LF_TRY(list_targets(p, p->pointer_calls.items[indirect++]));
        } else {
            return lf_arena_failed(p->arena) ? lf_fail_memory(p->error) : LF_OK;
        }
    }
}
