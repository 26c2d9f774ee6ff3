#include "readers/cxx/lexer.h"

#include <string.h>

#include "support/text.h"

enum {
    MAX_RAW_DELIMITER = 16
};

static bool in_word(char c)
{
    return lf_is_word(c) || c == '$' || (unsigned char)c >= 0x80;
}

static bool looking_at(const lf_cxx_lexer *lexer, const char *text)
{
    const size_t length = strlen(text);
    return (size_t)(lexer->end - lexer->at) >= length && memcmp(lexer->at, text, length) == 0;
}

static bool within_line(const lf_cxx_lexer *lexer)
{
    return lexer->at < lexer->end && *lexer->at != '\n' && *lexer->at != '\r';
}

/* Over one character, or one line ending. */
static void step(lf_cxx_lexer *lexer)
{
    if (lexer->at == lexer->end)
        return;
    lexer->line += !within_line(lexer);
    lexer->at += looking_at(lexer, "\r\n") ? 2 : 1;
}

static bool skip_splice(lf_cxx_lexer *lexer)
{
    if (!looking_at(lexer, "\\\n") && !looking_at(lexer, "\\\r"))
        return false;
    lexer->at++;
    step(lexer);
    return true;
}

static bool skip_comment(lf_cxx_lexer *lexer)
{
    if (looking_at(lexer, "//")) {
        while (within_line(lexer))
            if (!skip_splice(lexer))
                lexer->at++;
        return true;
    }
    if (!looking_at(lexer, "/*"))
        return false;
    for (lexer->at += 2; lexer->at < lexer->end && !looking_at(lexer, "*/");)
        step(lexer);
    lexer->at += lexer->at < lexer->end ? 2 : 0;
    return true;
}

/* One that is not closed ends with its line, as an apostrophe does in the prose of an #error. */
static void skip_quoted(lf_cxx_lexer *lexer)
{
    const char quote = *lexer->at++;
    while (within_line(lexer) && *lexer->at != quote) {
        lexer->at += *lexer->at == '\\';
        step(lexer);
    }
    lexer->at += within_line(lexer);
}

/* From the quote of R"end(...)end". */
static void skip_raw_string(lf_cxx_lexer *lexer)
{
    char ending[MAX_RAW_DELIMITER + 3] = ")";
    size_t length = 1;
    for (lexer->at++; within_line(lexer) && *lexer->at != '(' && length <= MAX_RAW_DELIMITER; lexer->at++)
        ending[length++] = *lexer->at;
    ending[length] = '"';
    while (lexer->at < lexer->end && !looking_at(lexer, ending))
        step(lexer);
    lexer->at += lexer->at < lexer->end ? strlen(ending) : 0;
}

static void skip_directive(lf_cxx_lexer *lexer)
{
    while (within_line(lexer)) {
        if (*lexer->at == '"' || *lexer->at == '\'')
            skip_quoted(lexer);
        else if (!skip_splice(lexer) && !skip_comment(lexer))
            lexer->at++;
    }
}

static void skip_space(lf_cxx_lexer *lexer)
{
    while (lexer->at < lexer->end) {
        if ((unsigned char)*lexer->at <= ' ')
            step(lexer);
        else if (!skip_splice(lexer) && !skip_comment(lexer))
            return;
    }
}

static lf_cxx_kind scan_word(lf_cxx_lexer *lexer)
{
    const char *start = lexer->at;
    const bool number = lf_is_digit(*start);
    while (lexer->at < lexer->end && (in_word(*lexer->at) || (number && (*lexer->at == '.' || *lexer->at == '\''))))
        lexer->at++;
    const lf_cxx_token word = {LF_CXX_WORD, start, (size_t)(lexer->at - start), lexer->line};
    if (!looking_at(lexer, "\"") || !lf_cxx_is_any(word, "R LR uR UR u8R"))
        return number ? LF_CXX_LITERAL : LF_CXX_WORD;
    skip_raw_string(lexer);
    return LF_CXX_LITERAL;
}

static lf_cxx_token scan(lf_cxx_lexer *lexer)
{
    skip_space(lexer);
    lf_cxx_token token = {LF_CXX_END, lexer->at, 0, lexer->line};
    if (lexer->at == lexer->end)
        return token;
    if (in_word(*lexer->at)) {
        token.kind = scan_word(lexer);
    } else if (*lexer->at == '"' || *lexer->at == '\'') {
        token.kind = LF_CXX_LITERAL;
        skip_quoted(lexer);
    } else if (*lexer->at == '#' && !lexer->in_directive) {
        token.kind = LF_CXX_DIRECTIVE;
        skip_directive(lexer);
    } else {
        token.kind = LF_CXX_MARK;
        lexer->at += looking_at(lexer, "::") ? 2 : 1;
    }
    token.length = (size_t)(lexer->at - token.text);
    return token;
}

lf_cxx_lexer lf_cxx_start(const char *text, size_t size)
{
    lf_cxx_lexer lexer = {.at = text, .end = text + size, .line = 1};
    lexer.token = scan(&lexer);
    return lexer;
}

lf_cxx_lexer lf_cxx_start_within(lf_cxx_token directive)
{
    lf_cxx_lexer lexer = {.at = directive.text + 1,
                          .end = directive.text + directive.length,
                          .line = directive.line,
                          .in_directive = true};
    lexer.token = scan(&lexer);
    return lexer;
}

lf_cxx_token lf_cxx_take(lf_cxx_lexer *lexer)
{
    const lf_cxx_token token = lexer->token;
    lexer->token = scan(lexer);
    return token;
}

bool lf_cxx_accept(lf_cxx_lexer *lexer, const char *spelling)
{
    if (!lf_cxx_is(lexer->token, spelling))
        return false;
    lf_cxx_take(lexer);
    return true;
}

bool lf_cxx_same(lf_cxx_token a, lf_cxx_token b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

bool lf_cxx_is(lf_cxx_token token, const char *spelling)
{
    return strlen(spelling) == token.length && memcmp(token.text, spelling, token.length) == 0;
}

bool lf_cxx_is_any(lf_cxx_token token, const char *spellings)
{
    while (*spellings) {
        const size_t length = strcspn(spellings, " ");
        if (length == token.length && memcmp(token.text, spellings, length) == 0)
            return true;
        spellings += length + (spellings[length] == ' ');
    }
    return false;
}
