/* PTX as tokens. */
#ifndef READERS_PTX_LEXER_H
#define READERS_PTX_LEXER_H

#include "support/basics.h"

typedef enum lf_token_kind {
    LF_TOKEN_END,
    LF_TOKEN_WORD,   /* a name, directive, number, or mnemonic with all its suffixes */
    LF_TOKEN_STRING, /* without its quotes */
    LF_TOKEN_MARK    /* one character of punctuation */
} lf_token_kind;

typedef struct lf_token {
    lf_token_kind kind;
    const char *text;
    size_t length;
    int64_t line;
} lf_token;

/* A copy is a bookmark. */
typedef struct lf_lexer {
    lf_token token; /* the next one, not yet taken */
    const char *at, *end;
    int64_t line;
} lf_lexer;

lf_lexer lf_lexer_start(const char *text, size_t size);
lf_token lf_lexer_take(lf_lexer *lexer);
bool lf_lexer_at(const lf_lexer *lexer, char mark);
/* Takes the next token if it is this mark. */
bool lf_lexer_accept(lf_lexer *lexer, char mark);
/* Takes the next token if it is a number. A float written in hexadecimal gives its bits. */
bool lf_lexer_integer(lf_lexer *lexer, int64_t *value);
/* Takes all up to and including the next semicolon. False if there is none. */
bool lf_lexer_skip_statement(lf_lexer *lexer);

bool lf_token_is(lf_token token, const char *word);
bool lf_token_starts(lf_token token, const char *start);
bool lf_token_has(lf_token token, const char *part);
/* Takes the first of a word's dotted parts off it: "ld" of "ld.global.f32", then "global". Empty at the end. */
lf_token lf_token_next_part(lf_token *word);

#endif
