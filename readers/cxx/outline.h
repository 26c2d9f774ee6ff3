/*
 * Where the declarations of a C++ file, and the statements of its functions, begin and end. It goes by brackets and a
 * few keywords, with no macro expanded and no type known, so it also serves for code that does not compile.
 */
#ifndef READERS_CXX_OUTLINE_H
#define READERS_CXX_OUTLINE_H

#include "readers/cxx/lexer.h"
#include "support/arena.h"

typedef enum lf_piece_kind {
    LF_PIECE_FUNCTION,    /* with its body */
    LF_PIECE_DECLARATION, /* any other: a type, a variable, a prototype */
    LF_PIECE_STATEMENT
} lf_piece_kind;

/* A run of tokens, by their indices. */
typedef struct lf_piece {
    lf_piece_kind kind;
    size_t first, end;
    size_t head_end; /* where a function's body begins, or a statement's first inner one; otherwise `end` */
    const struct lf_piece *parent;
    bool in_namespace;
    bool has_parameters;
} lf_piece;

typedef struct lf_outline {
    const lf_cxx_token *tokens; /* without directives, and followed by one of LF_CXX_END */
    size_t token_count;
    const size_t *after; /* for each token the next, or for an opening bracket that after its match */
    lf_list directives;  /* of lf_cxx_token */
    lf_list pieces;      /* each before those within it, which are members of a class or statements */
} lf_outline;

/* It points into `text`, and is empty if memory ran out. */
lf_outline lf_outline_of(lf_arena *arena, const char *text, size_t size);

/* The tokens of the names that a piece declares. Where that is unclear, a declaration gets too many. */
lf_list lf_declared_names(lf_arena *arena, const lf_outline *outline, const lf_piece *piece);

#endif
