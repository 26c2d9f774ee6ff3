/* The statements of a kernel or function. */
#include "readers/ptx/parser.h"

enum {
    MANY_VARIABLES = 256
};

typedef struct label {
    int32_t instruction;
    lf_list targets; /* of lf_token, for a .branchtargets list */
} label;

typedef struct jump {
    lf_ptx_instruction *instruction;
    lf_token name;
    const lf_ptx_scope *scope;
} jump;

lf_ptx_instruction *lf_ptx_emit(lf_ptx_parser *p, lf_ptx_instruction instruction, const lf_ptx_operand *operands)
{
    const size_t count = (size_t)instruction.result_count + (size_t)instruction.input_count;
    instruction.results = lf_arena_copy(p->arena, operands, count * sizeof *operands);
    if (!instruction.results)
        return NULL;
    instruction.inputs = instruction.results + instruction.result_count;
    instruction.file = p->file;
    instruction.line = p->line;
    return lf_list_add(p->arena, &p->instructions, &instruction, sizeof instruction);
}

lf_ptx_instruction *lf_ptx_emit_case(lf_ptx_parser *p, lf_ptx_operand value, int64_t constant, int64_t ptx_line)
{
    static const lf_token mnemonic = {LF_TOKEN_WORD, "setp.eq.u32", 11, 0};
    const lf_ptx_operand operands[] = {lf_ptx_new_register(p), value, {.value = constant}};
    lf_ptx_instruction comparison = {.result_count = 1, .input_count = 2, .ptx_line = ptx_line};
    lf_ptx_decode(mnemonic, &comparison);
    comparison.cost = 0;
    lf_ptx_emit(p, comparison, operands);
    const lf_ptx_instruction branch = {.op = LF_OP_BRANCH, .guarded = true, .guard = operands[0], .ptx_line = ptx_line};
    return lf_ptx_emit(p, branch, operands);
}

static void aim(lf_ptx_parser *p, lf_ptx_instruction *branch, lf_token target)
{
    const jump pending = {branch, target, p->scope};
    lf_list_add(p->arena, &p->jumps, &pending, sizeof pending);
}

static const label *find_label(const lf_ptx_scope *from, lf_token name)
{
    const label *found = NULL;
    for (; from && !found; from = from->outer)
        found = lf_map_get(&from->labels, name.text, name.length);
    return found;
}

static lf_status read_switch(lf_ptx_parser *p, lf_ptx_instruction instruction)
{
    lf_ptx_operand index;
    LF_TRY(lf_ptx_read_term(p, instruction.type, &index));
    const label *table = lf_lexer_accept(&p->lexer, ',') ? find_label(p->scope, p->lexer.token) : NULL;
    if (!table || table->targets.count == 0)
        return lf_ptx_unexpected(p, "the name of a .branchtargets list");
    if (p->jumps.count > p->program->kernel->body_size + (1 << 20))
        return lf_ptx_fail(p, instruction.ptx_line, "too many indirect branches share their lists of targets");
    lf_lexer_take(&p->lexer);
    if (instruction.guarded) {
        lf_ptx_instruction past = {.op = LF_OP_BRANCH, .guarded = true, .guard = instruction.guard};
        past.guard.negated = !past.guard.negated;
        past.target = (int32_t)(p->instructions.count + 2 * table->targets.count + 1);
        lf_ptx_emit(p, past, p->buffer);
    }
    for (size_t i = 0; i < table->targets.count; i++) {
        lf_ptx_instruction *branch = lf_ptx_emit_case(p, index, (int64_t)i, instruction.ptx_line);
        if (!branch)
            return lf_fail_memory(p->error);
        branch->guarded = i + 1 < table->targets.count;
        aim(p, branch, *LF_ITEMS(lf_token, table->targets)[i]);
    }
    return LF_OK;
}

/* The address of a call's parameter is a local one. */
static bool names_local(const lf_ptx_parser *p, lf_ptx_operand address)
{
    return address.kind == LF_OPERAND_VARIABLE &&
           LF_ITEMS(lf_ptx_storage, p->variables)[address.index]->declared.space == LF_SPACE_LOCAL;
}

static lf_status read_operands(lf_ptx_parser *p, lf_ptx_instruction instruction)
{
    p->buffered = 0;
    p->unknown_register.length = 0;
    p->selects_part = false;
    if (!lf_lexer_at(&p->lexer, ';')) {
        /* Results come first, except where that is an address or the instruction has none. */
        const bool typed = instruction.type.kind || instruction.op == LF_OP_ISSPACE || instruction.op == LF_OP_ELECT;
        const bool writes = typed && !lf_lexer_at(&p->lexer, '[') && instruction.op != LF_OP_NOP;
        LF_TRY(lf_ptx_read_group(p, instruction.source_type));
        instruction.result_count = writes ? p->buffered : 0;
        while (lf_lexer_accept(&p->lexer, ','))
            LF_TRY(lf_ptx_read_group(p, instruction.op == LF_OP_SLCT ? instruction.type : instruction.source_type));
    }
    instruction.input_count = p->buffered - instruction.result_count;
    if (p->unknown_register.length > 0) {
        instruction.op = LF_OP_OTHER;
        instruction.name = p->unknown_register;
    }
    if (p->selects_part)
        instruction.suffixes |= LF_PTX_UNKNOWN;
    if (instruction.space == LF_SPACE_PARAMETER && instruction.input_count > 0 &&
        (p->return_to != LF_PTX_NONE || names_local(p, p->buffer[instruction.result_count])))
        instruction.space = LF_SPACE_LOCAL;
    lf_ptx_emit(p, instruction, p->buffer);
    return LF_OK;
}

static void emit_return(lf_ptx_parser *p, lf_ptx_instruction instruction)
{
    instruction.op = p->return_to == LF_PTX_NONE ? LF_OP_RETURN : LF_OP_BRANCH;
    instruction.target = p->return_to;
    lf_ptx_emit(p, instruction, p->buffer);
}

static lf_status read_instruction(lf_ptx_parser *p, lf_token mnemonic, lf_ptx_instruction instruction)
{
    lf_ptx_decode(mnemonic, &instruction);
    instruction.ptx_line = mnemonic.line;
    if (instruction.op == LF_OP_BRANCH)
        aim(p, lf_ptx_emit(p, instruction, p->buffer), lf_lexer_take(&p->lexer));
    else if (instruction.op == LF_OP_SWITCH)
        LF_TRY(read_switch(p, instruction));
    else if (instruction.op == LF_OP_CALL)
        LF_TRY(lf_ptx_read_call(p, instruction));
    else if (instruction.op == LF_OP_RETURN && !lf_token_is(mnemonic, "exit"))
        emit_return(p, instruction);
    else
        LF_TRY(read_operands(p, instruction));
    return lf_lexer_accept(&p->lexer, ';') ? LF_OK : lf_ptx_unexpected(p, "a semicolon");
}

static void read_label(lf_ptx_parser *p, lf_token name)
{
    label found = {.instruction = (int32_t)p->instructions.count};
    if (lf_token_is(p->lexer.token, ".branchtargets")) {
        lf_lexer_take(&p->lexer);
        do {
            const lf_token target = lf_lexer_take(&p->lexer);
            lf_list_add(p->arena, &found.targets, &target, sizeof target);
        } while (lf_lexer_accept(&p->lexer, ','));
    }
    lf_map_put(p->arena, &p->scope->labels, name.text, name.length, lf_arena_copy(p->arena, &found, sizeof found));
}

/* Code from a header keeps the line of the call that led to it, which is the one in the user's file. */
static void read_location(lf_ptx_parser *p)
{
    const int64_t ptx_line = lf_lexer_take(&p->lexer).line;
    int64_t file, line;
    if (!lf_lexer_integer(&p->lexer, &file) || !lf_lexer_integer(&p->lexer, &line))
        return;
    p->own_file = lf_or(p->own_file, file);
    bool inlined = false;
    while (p->lexer.token.kind != LF_TOKEN_END && p->lexer.token.line == ptx_line)
        if (lf_token_is(lf_lexer_take(&p->lexer), "inlined_at") && file != p->own_file)
            inlined = lf_lexer_integer(&p->lexer, &file) && lf_lexer_integer(&p->lexer, &line);
    if (line > 0 && (!inlined || file == p->file || file == p->own_file)) {
        p->file = file;
        p->line = line;
    }
}

lf_status lf_ptx_open_scope(lf_ptx_parser *p)
{
    const lf_ptx_scope inner = {.outer = p->scope, .depth = p->scope ? p->scope->depth + 1 : 1};
    if (inner.depth > LF_PTX_MAX_SCOPES)
        return lf_ptx_fail(p, p->lexer.token.line, "braces may nest at most %d deep", LF_PTX_MAX_SCOPES);
    p->scope = lf_arena_copy(p->arena, &inner, sizeof inner);
    return p->scope ? LF_OK : lf_fail_memory(p->error);
}

/*
 * All copies of a function have one set of shared and global variables. Those at one depth of calls never run at once
 * in a thread, so they may share local ones too. That blurs what is known of each, so it waits until there are many.
 */
static lf_ptx_operand declare_variable(lf_ptx_parser *p, const lf_ptx_variable *variable)
{
    const bool own = variable->space == LF_SPACE_LOCAL || variable->space == LF_SPACE_PARAMETER;
    const int64_t key[] = {variable->name.text - p->program->module->text, own ? p->call_depth : 0};
    const lf_ptx_operand *known = lf_map_get(&p->declared, key, sizeof key);
    if (known && (!own || p->variables.count > MANY_VARIABLES))
        return *known;
    const lf_ptx_operand added = lf_ptx_add_variable(p, variable);
    lf_map_put(p->arena, &p->declared, key, sizeof key, lf_arena_copy(p->arena, &added, sizeof added));
    return added;
}

static void read_declaration(lf_ptx_parser *p)
{
    const lf_list declared = lf_ptx_read_declaration(p->arena, &p->lexer);
    for (size_t i = 0; i < declared.count; i++) {
        const lf_ptx_variable *variable = declared.items[i];
        lf_ptx_bind(p, variable->name,
                    variable->space == LF_SPACE_GENERIC ? lf_ptx_new_register(p) : declare_variable(p, variable));
    }
}

/* Inline assembly may write ".reg.b32" as one word. */
static bool declares_registers(lf_token token)
{
    return *token.text == '.' && lf_token_is(lf_token_next_part(&token), "reg");
}

static lf_status read_statement(lf_ptx_parser *p)
{
    lf_ptx_instruction instruction = {.guarded = lf_lexer_accept(&p->lexer, '@')};
    if (instruction.guarded)
        LF_TRY(lf_ptx_read_term(p, instruction.type, &instruction.guard));
    if (p->lexer.token.kind != LF_TOKEN_WORD)
        return lf_ptx_unexpected(p, "an instruction");
    if (lf_token_is(p->lexer.token, ".loc")) {
        read_location(p);
    } else if (lf_ptx_declares(p->lexer.token) || declares_registers(p->lexer.token)) {
        read_declaration(p);
    } else if (*p->lexer.token.text == '.') {
        lf_lexer_skip_statement(&p->lexer);
    } else {
        const lf_token word = lf_lexer_take(&p->lexer);
        if (!lf_lexer_accept(&p->lexer, ':'))
            return read_instruction(p, word, instruction);
        read_label(p, word);
    }
    return LF_OK;
}

lf_status lf_ptx_read_body(lf_ptx_parser *p)
{
    while (p->scope) {
        if (lf_lexer_accept(&p->lexer, '{'))
            LF_TRY(lf_ptx_open_scope(p));
        else if (lf_lexer_accept(&p->lexer, '}'))
            p->scope = p->scope->outer;
        else if (!lf_lexer_accept(&p->lexer, ';'))
            LF_TRY(read_statement(p));
    }
    emit_return(p, (lf_ptx_instruction){.ptx_line = p->lexer.token.line});
    return lf_arena_failed(p->arena) ? lf_fail_memory(p->error) : LF_OK;
}

static lf_status resolve_jumps(lf_ptx_parser *p)
{
    for (size_t i = 0; i < p->jumps.count; i++) {
        const jump *pending = p->jumps.items[i];
        const label *target = find_label(pending->scope, pending->name);
        if (!target)
            return lf_ptx_fail(p, pending->name.line, "there is no label \"%.*s\" to branch to",
                               lf_quoted_length(pending->name), pending->name.text);
        pending->instruction->target = target->instruction;
    }
    return LF_OK;
}

lf_status lf_ptx_read_program(lf_arena *arena, const lf_ptx *module, const lf_ptx_kernel *kernel,
                              lf_ptx_program *program, lf_error *error)
{
    *program = (lf_ptx_program){.module = module, .kernel = kernel, .register_count = LF_SPECIAL_COUNT};
    lf_ptx_parser p = {.arena = arena,
                       .program = program,
                       .lexer = kernel->body,
                       .error = error,
                       .return_to = LF_PTX_NONE,
                       .own_file = LF_UNKNOWN,
                       .file = LF_UNKNOWN,
                       .line = LF_UNKNOWN};
    LF_TRY(lf_ptx_open_scope(&p));
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        const lf_ptx_variable *parameter = kernel->parameters.items[i];
        if (parameter->space != LF_SPACE_PARAMETER)
            return lf_ptx_fail(&p, parameter->name.line, "a kernel's parameter must be declared with .param");
        lf_ptx_bind(&p, parameter->name, lf_ptx_add_variable(&p, parameter));
    }
    LF_TRY(lf_ptx_read_body(&p));
    LF_TRY(lf_ptx_expand_calls(&p));
    LF_TRY(resolve_jumps(&p));
    program->instructions = LF_ITEMS(lf_ptx_instruction, p.instructions);
    program->instruction_count = (int32_t)p.instructions.count;
    program->variables = LF_ITEMS(lf_ptx_storage, p.variables);
    program->variable_count = (int32_t)p.variables.count;
    return LF_OK;
}

lf_place lf_ptx_place(lf_arena *arena, const lf_ptx_program *program, int32_t instruction)
{
    if (instruction == LF_PTX_NONE)
        return (lf_place){NULL, LF_UNKNOWN};
    const lf_ptx_instruction *at = program->instructions[instruction];
    const char *file = lf_map_get(&program->module->files, &at->file, sizeof at->file);
    return file ? (lf_place){lf_arena_string(arena, file), at->line}
                : (lf_place){lf_arena_string(arena, program->module->name), at->ptx_line};
}
