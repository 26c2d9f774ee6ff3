#include "readers/ptx/lexer.h"

#include <string.h>

#include "support/text.h"

static bool in_word(char c)
{
    return lf_is_alnum(c) || c == '_' || c == '$' || c == '%' || c == '.';
}

static bool looking_at(const lf_lexer *lexer, const char pair[2])
{
    return lexer->end - lexer->at >= 2 && lexer->at[0] == pair[0] && lexer->at[1] == pair[1];
}

static void step(lf_lexer *lexer)
{
    lexer->line += *lexer->at == '\n' || (*lexer->at == '\r' && !looking_at(lexer, "\r\n"));
    lexer->at++;
}

static bool within_line(const lf_lexer *lexer)
{
    return lexer->at < lexer->end && *lexer->at != '\n' && *lexer->at != '\r';
}

static void skip_space(lf_lexer *lexer)
{
    while (lexer->at < lexer->end) {
        if (looking_at(lexer, "//") || *lexer->at == '#') {
            while (within_line(lexer))
                lexer->at++;
        } else if (looking_at(lexer, "/*")) {
            for (lexer->at += 2; lexer->at < lexer->end && !looking_at(lexer, "*/");)
                step(lexer);
            lexer->at += lexer->at < lexer->end ? 2 : 0;
        } else if ((unsigned char)*lexer->at <= ' ') {
            step(lexer);
        } else if (looking_at(lexer, "\xc2\xa0")) { /* a no-break space, from a web page */
            lexer->at += 2;
        } else {
            return;
        }
    }
}

static lf_token scan(lf_lexer *lexer)
{
    skip_space(lexer);
    lf_token token = {LF_TOKEN_END, lexer->at, 0, lexer->line};
    if (lexer->at == lexer->end)
        return token;
    if (*lexer->at == '"') {
        token.kind = LF_TOKEN_STRING;
        token.text = ++lexer->at;
        while (within_line(lexer) && *lexer->at != '"')
            lexer->at += looking_at(lexer, "\\\"") || looking_at(lexer, "\\\\") ? 2 : 1;
        token.length = (size_t)(lexer->at - token.text);
        lexer->at += within_line(lexer);
        return token;
    }
    token.kind = in_word(*lexer->at) ? LF_TOKEN_WORD : LF_TOKEN_MARK;
    lexer->at++;
    while (token.kind == LF_TOKEN_WORD && lexer->at < lexer->end && (in_word(*lexer->at) || looking_at(lexer, "::")))
        lexer->at += *lexer->at == ':' ? 2 : 1;
    token.length = (size_t)(lexer->at - token.text);
    return token;
}

lf_lexer lf_lexer_start(const char *text, size_t size)
{
    lf_lexer lexer = {.at = text, .end = text + size, .line = 1};
    lexer.token = scan(&lexer);
    return lexer;
}

lf_token lf_lexer_take(lf_lexer *lexer)
{
    const lf_token token = lexer->token;
    lexer->token = scan(lexer);
    return token;
}

bool lf_lexer_at(const lf_lexer *lexer, char mark)
{
    return lexer->token.kind == LF_TOKEN_MARK && *lexer->token.text == mark;
}

bool lf_lexer_accept(lf_lexer *lexer, char mark)
{
    if (!lf_lexer_at(lexer, mark))
        return false;
    lf_lexer_take(lexer);
    return true;
}

static unsigned radix_of(lf_token token, size_t *prefix)
{
    *prefix = 0;
    if (token.length < 2 || token.text[0] != '0')
        return 10;
    const char letter = lf_lower(token.text[1]);
    if (lf_is_digit(letter) || letter == 'u')
        return 8;
    *prefix = 2;
    return letter == 'b' ? 2 : 16;
}

bool lf_lexer_integer(lf_lexer *lexer, int64_t *value)
{
    const lf_token token = lexer->token;
    if (token.kind != LF_TOKEN_WORD || !lf_is_digit(*token.text) || memchr(token.text, '.', token.length))
        return false;
    size_t i;
    const unsigned radix = radix_of(token, &i);
    uint64_t number = 0;
    for (; i < token.length && lf_lower(token.text[i]) != 'u'; i++) {
        const char c = lf_lower(token.text[i]);
        const unsigned digit = (unsigned)(lf_is_digit(c) ? c - '0' : c - 'a' + 10);
        if (digit >= radix)
            return false;
        number = number * radix + digit;
    }
    *value = (int64_t)number;
    lf_lexer_take(lexer);
    return true;
}

bool lf_lexer_skip_statement(lf_lexer *lexer)
{
    while (lexer->token.kind != LF_TOKEN_END && !lf_lexer_at(lexer, ';'))
        lf_lexer_take(lexer);
    return lf_lexer_accept(lexer, ';');
}

bool lf_token_is(lf_token token, const char *word)
{
    return token.length > 0 && *token.text == *word && strlen(word) == token.length &&
           memcmp(token.text, word, token.length) == 0;
}

bool lf_token_starts(lf_token token, const char *start)
{
    return token.length >= strlen(start) && memcmp(token.text, start, strlen(start)) == 0;
}

bool lf_token_has(lf_token token, const char *part)
{
    return memmem(token.text, token.length, part, strlen(part)) != NULL;
}

lf_token lf_token_next_part(lf_token *word)
{
    while (word->length > 0 && *word->text == '.') {
        word->text++;
        word->length--;
    }
    lf_token part = *word;
    const char *dot = memchr(word->text, '.', word->length);
    part.length = dot ? (size_t)(dot - word->text) : word->length;
    word->text += part.length;
    word->length -= part.length;
    return part;
}
