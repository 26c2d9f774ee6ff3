/* C++ that has not been preprocessed, as tokens. Any text has some reading. */
#ifndef READERS_CXX_LEXER_H
#define READERS_CXX_LEXER_H

#include "support/basics.h"

typedef enum lf_cxx_kind {
    LF_CXX_END,
    LF_CXX_WORD,
    LF_CXX_LITERAL,  /* a number, or a string or character with its quotes */
    LF_CXX_MARK,     /* one character of punctuation, or "::" */
    LF_CXX_DIRECTIVE /* from its # to the end of its last line */
} lf_cxx_kind;

typedef struct lf_cxx_token {
    lf_cxx_kind kind;
    const char *text;
    size_t length;
    int64_t line;
} lf_cxx_token;

/* A copy is a bookmark. */
typedef struct lf_cxx_lexer {
    lf_cxx_token token; /* the next one, not yet taken */
    const char *at, *end;
    int64_t line;
    bool in_directive;
} lf_cxx_lexer;

lf_cxx_lexer lf_cxx_start(const char *text, size_t size);
/* Over what follows the # of a directive. */
lf_cxx_lexer lf_cxx_start_within(lf_cxx_token directive);
lf_cxx_token lf_cxx_take(lf_cxx_lexer *lexer);
/* Takes the next token if it is spelt so. */
bool lf_cxx_accept(lf_cxx_lexer *lexer, const char *spelling);

bool lf_cxx_same(lf_cxx_token a, lf_cxx_token b);
bool lf_cxx_is(lf_cxx_token token, const char *spelling);
/* `spellings` has a space between each two. */
bool lf_cxx_is_any(lf_cxx_token token, const char *spellings);

#endif
