/* The state of lf_ptx_read_program. */
#ifndef READERS_PTX_PARSER_H
#define READERS_PTX_PARSER_H

#include "readers/ptx/program.h"
#include "support/error.h"

/* A pair of braces. Inline assembly repeats its labels and registers, each time in braces of its own. */
typedef struct lf_ptx_scope {
    struct lf_ptx_scope *outer;
    int32_t depth;
    lf_map labels;
    lf_map names; /* of lf_ptx_operand */
} lf_ptx_scope;

typedef struct lf_ptx_parser {
    lf_arena *arena;
    lf_ptx_program *program;
    lf_lexer lexer;
    lf_error *error;
    lf_ptx_scope *scope;
    lf_map module_names; /* the module's variables and functions that were met so far */
    lf_map declared;     /* the variables in bodies, by their place in the text and a depth of calls */
    lf_list instructions, variables, jumps;
    lf_list calls, pointer_calls; /* that wait for their functions */
    lf_list addressed;            /* the functions whose address is taken */
    int32_t return_to;            /* from the function that is being read; LF_PTX_NONE in the kernel */
    int32_t call_depth;
    int64_t own_file; /* the kernel's */
    int64_t file, line;
    lf_token unknown_register; /* among the operands just read, or empty */
    bool selects_part;         /* one of them is a piece of a register, such as %r1.b0 or %v.x */
    lf_ptx_operand buffer[LF_PTX_MAX_OPERANDS];
    int32_t buffered;
} lf_ptx_parser;

#define lf_ptx_fail(p, line, ...) lf_fail_at((p)->error, (p)->program->module->name, line, __VA_ARGS__)

static inline int lf_quoted_length(lf_token token)
{
    return (int)lf_min((int64_t)token.length, 60);
}

static inline lf_status lf_ptx_unexpected(lf_ptx_parser *p, const char *wanted)
{
    const lf_token token = p->lexer.token;
    return lf_ptx_fail(p, token.line, "expected %s, not \"%.*s\"", wanted, lf_quoted_length(token), token.text);
}

/* program.c */
/* Returns the copy, or NULL. The operands are the results and then the inputs. */
lf_ptx_instruction *lf_ptx_emit(lf_ptx_parser *p, lf_ptx_instruction instruction, const lf_ptx_operand *operands);
/* Emits a comparison and a branch that is taken if `value` equals `constant`. The caller gives it a target. */
lf_ptx_instruction *lf_ptx_emit_case(lf_ptx_parser *p, lf_ptx_operand value, int64_t constant, int64_t ptx_line);
lf_status lf_ptx_open_scope(lf_ptx_parser *p);
/* All up to the brace that closes the scope, which is open. */
lf_status lf_ptx_read_body(lf_ptx_parser *p);

/* operands.c */
lf_ptx_operand lf_ptx_new_register(lf_ptx_parser *p);
/* Gives a name its meaning in the present scope. */
void lf_ptx_bind(lf_ptx_parser *p, lf_token name, lf_ptx_operand meaning);
lf_ptx_operand lf_ptx_add_variable(lf_ptx_parser *p, const lf_ptx_variable *variable);
lf_status lf_ptx_read_term(lf_ptx_parser *p, lf_ptx_type type, lf_ptx_operand *operand);
/* Adds to the buffer one operand, or several in brackets of any kind, or a pair such as %r1|%p1. */
lf_status lf_ptx_read_group(lf_ptx_parser *p, lf_ptx_type type);
/* Reads the initialisers of the variables from `*first` on, and of those that they name, and moves `*first` past. */
void lf_ptx_read_initializers(lf_ptx_parser *p, size_t *first);

/* calls.c */
lf_status lf_ptx_read_call(lf_ptx_parser *p, lf_ptx_instruction instruction);
/* Appends a copy of its function for each call, in these copies too. */
lf_status lf_ptx_expand_calls(lf_ptx_parser *p);

#endif
