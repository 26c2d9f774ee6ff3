#include "support/json_reader.h"

#include <endian.h>
#include <string.h>

#include "support/error.h"
#include "support/json_scalars.h"

/* The window ends in this many NULs, so that scanning needs no bounds check and can load a word at a time. */
static const char PADDING[sizeof(uint64_t)] = {0};
static const uint64_t EACH_BYTE = 0x0101010101010101U;

typedef struct token {
    const char *text;
    size_t length;
} token;

static void stop(lf_json_reader *json, const char *problem)
{
    if (!json->stopped)
        json->problem = problem;
    json->stopped = true;
    json->at = json->end = PADDING;
}

/* Reads on, keeping all from `at`. */
static bool extend_window(lf_json_reader *json)
{
    const size_t kept = (size_t)(json->end - json->at);
    if (kept > LF_JSON_MAX_TOKEN)
        stop(json, "a string or number is longer than 16 MiB");
    size_t length;
    const char *chunk = json->stopped || !json->source ? NULL : lf_source_chunk(json->source, &length);
    if (!chunk)
        return false;
    lf_text *window = &json->window;
    if (kept > 0)
        memmove(window->data, json->at, kept);
    window->length = kept;
    lf_text_append(window, chunk, length);
    lf_text_append(window, PADDING, sizeof PADDING);
    if (window->failed) {
        stop(json, NULL);
        return false;
    }
    json->at = window->data;
    json->end = window->data + kept + length;
    return true;
}

static inline uint64_t load_word(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return le64toh(word);
}

/* The lowest bit set is in the first byte that is zero. */
static inline uint64_t zero_bytes(uint64_t word)
{
    return (word - EACH_BYTE) & ~word & (EACH_BYTE << 7);
}

static inline const char *past_spaces(const char *at)
{
    uint64_t others;
    while (!(others = load_word(at) ^ (EACH_BYTE * ' ')))
        at += sizeof others;
    return at + __builtin_ctzll(others) / 8;
}

/* The next quote, backslash or NUL. */
static inline const char *past_plain_text(const char *at)
{
    for (;; at += sizeof(uint64_t)) {
        const uint64_t word = load_word(at);
        const uint64_t found =
            zero_bytes(word ^ (EACH_BYTE * '"')) | zero_bytes(word ^ (EACH_BYTE * '\\')) | zero_bytes(word);
        if (found)
            return at + __builtin_ctzll(found) / 8;
    }
}

/* The next character that is no white space, or NUL with nothing left to read. */
static char peek_past_space(lf_json_reader *json)
{
    for (;; json->at++) {
        json->at = past_spaces(json->at);
        while (json->at == json->end && extend_window(json))
            json->at = past_spaces(json->at);
        const char c = *json->at;
        if (c != '\n' && c != '\r' && c != '\t')
            return c;
        json->line += c == '\n';
    }
}

static inline char peek(lf_json_reader *json)
{
    json->at += *json->at == ' ';
    if ((unsigned char)*json->at > ' ')
        return *json->at;
    return peek_past_space(json);
}

/* What is next is not what the grammar needs. If nothing is, the file was cut off. */
static void reject(lf_json_reader *json, const char *problem)
{
    stop(json, json->at == json->end ? NULL : problem);
}

static token take_awkward_string(lf_json_reader *json)
{
    size_t length = 1;
    for (;;) {
        const char *at = past_plain_text(json->at + length);
        length = (size_t)(at - json->at);
        if (*at == '"') {
            json->at = at + 1;
            return (token){at - length + 1, length - 1};
        }
        const size_t step = *at == '\\' ? 2 : 1;
        if (at + step <= json->end) {
            length += step;
        } else if (!extend_window(json)) {
            stop(json, NULL);
            return (token){"", 0};
        }
    }
}

/* What is between the quotes, escapes and all. A token lasts until the window next moves. */
static inline token take_string(lf_json_reader *json)
{
    const char *start = json->at + 1, *end = past_plain_text(start);
    if (*end != '"')
        return take_awkward_string(json);
    json->at = end + 1;
    return (token){start, (size_t)(end - start)};
}

static inline bool is_word_character(char c)
{
    return lf_is_digit(c) || c == '.' || c == '-' || c == '+' || lf_is_alnum(c);
}

/* A number, or a word such as null. Python and Kineto also write NaN and inf. */
static inline token take_word(lf_json_reader *json)
{
    size_t length = 0;
    do {
        while (is_word_character(json->at[length]))
            length++;
    } while (json->at + length == json->end && extend_window(json));
    if (length == 0 || json->stopped) {
        reject(json, "expected a value");
        return (token){"", 0};
    }
    json->at += length;
    return (token){json->at - length, length};
}

/* Follows brackets until all are closed, starting inside an object or else before a value. `copy` may be NULL. */
static inline void walk(lf_json_reader *json, bool inside_object, lf_text *copy)
{
    char closers[LF_JSON_MAX_DEPTH];
    closers[0] = '}';
    size_t depth = inside_object;
    /* Two values in a row betray a stray quote, which would otherwise turn the rest of the file inside out. */
    bool after_value = false;
    do {
        const char c = peek(json);
        token taken = {json->at, 1};
        if ((c == ',' || c == ':') && depth > 0) {
            after_value = false;
            json->at++;
        } else if (depth > 0 && c == closers[depth - 1]) {
            depth--;
            after_value = true;
            json->at++;
        } else if (after_value) {
            reject(json, "expected a comma or the closing bracket");
        } else if (c == '"') {
            taken = take_string(json);
            taken = (token){taken.text - !json->stopped, taken.length + 2};
            after_value = true;
        } else if (c != '{' && c != '[') {
            taken = take_word(json);
            after_value = true;
        } else if (depth == LF_JSON_MAX_DEPTH) {
            stop(json, "brackets are nested more than 256 deep");
        } else {
            closers[depth++] = c == '{' ? '}' : ']';
            json->at++;
        }
        if (copy && !json->stopped) {
            lf_text_append(copy, taken.text, taken.length);
            if (copy->length > LF_JSON_MAX_TOKEN)
                stop(json, "a list is longer than 16 MiB");
        }
    } while (depth > 0 && !json->stopped);
    json->first = false;
}

lf_json_reader lf_json_start(lf_source *source)
{
    return (lf_json_reader){.source = source, .at = PADDING, .end = PADDING, .line = 1};
}

lf_json_reader lf_json_start_text(const char *text)
{
    lf_json_reader json = lf_json_start(NULL);
    lf_text_add(&json.window, text);
    lf_text_append(&json.window, PADDING, sizeof PADDING);
    if (!json.window.failed) {
        json.at = json.window.data;
        json.end = json.at + strlen(text);
    }
    return json;
}

lf_status lf_json_finish(lf_json_reader *json, lf_status status, bool *cut_off, lf_error *error)
{
    peek(json);
    if (json->at != json->end)
        stop(json, "more text follows the end of the document");
    const bool out_of_memory = json->window.failed;
    lf_text_free(&json->window);
    if (status != LF_OK)
        return status;
    if (out_of_memory)
        return lf_fail_memory(error);
    if (json->problem)
        return lf_fail_at(error, json->source ? lf_source_name(json->source) : NULL, json->line, "bad JSON: %s",
                          json->problem);
    *cut_off |= json->stopped;
    return LF_OK;
}

char lf_json_peek(lf_json_reader *json)
{
    return peek(json);
}

void lf_json_skip(lf_json_reader *json)
{
    const char c = peek(json);
    if (c == '"')
        take_string(json);
    else if (c == '{' || c == '[')
        walk(json, false, NULL);
    else
        take_word(json);
}

void lf_json_leave_object(lf_json_reader *json)
{
    walk(json, true, NULL);
}

static bool enter(lf_json_reader *json, char opener)
{
    if (peek(json) != opener) {
        lf_json_skip(json);
        return false;
    }
    json->at++;
    json->first = true;
    return true;
}

bool lf_json_enter_object(lf_json_reader *json)
{
    return enter(json, '{');
}

bool lf_json_enter_array(lf_json_reader *json)
{
    return enter(json, '[');
}

/* A comma before the closing bracket is allowed, as it is by the viewers of traces. */
static inline bool next_item(lf_json_reader *json, char closer)
{
    char c = peek(json);
    if (!json->first && c != closer) {
        if (c != ',') {
            reject(json, "expected a comma or the closing bracket");
            return false;
        }
        json->at++;
        c = peek(json);
    }
    json->first = false;
    json->at += c == closer;
    return c != closer && !json->stopped;
}

bool lf_json_element(lf_json_reader *json)
{
    return next_item(json, ']');
}

static inline int find_key(const lf_json_key *keys, token name)
{
    for (const lf_json_key *key = keys; key->text; key++)
        if (key->length == name.length && key->text[0] == name.text[0] && !memcmp(key->text, name.text, name.length))
            return (int)(key - keys);
    return LF_JSON_END;
}

int lf_json_member(lf_json_reader *json, const lf_json_key *keys)
{
    while (next_item(json, '}')) {
        if (*json->at != '"') {
            reject(json, "expected a name in double quotes");
            break;
        }
        const int index = find_key(keys, take_string(json));
        if (peek(json) != ':') {
            reject(json, "expected a colon after the name");
            break;
        }
        json->at++;
        if (index != LF_JSON_END)
            return index;
        lf_json_skip(json);
    }
    return LF_JSON_END;
}

void lf_json_read_string(lf_json_reader *json, lf_text *text)
{
    lf_text_clear(text);
    if (peek(json) != '"') {
        lf_json_skip(json);
        return;
    }
    const token string = take_string(json);
    lf_json_unescape(string.text, string.length, text);
}

const char *lf_json_read_copy(lf_json_reader *json, lf_arena *arena)
{
    lf_text text = {0};
    lf_json_read_string(json, &text);
    if (text.failed)
        lf_arena_set_failed(arena);
    const char *copy = text.length > 0 ? lf_arena_string(arena, text.data) : NULL;
    lf_text_free(&text);
    return copy;
}

int64_t lf_json_read_scaled(lf_json_reader *json, int decimals)
{
    const char c = peek(json);
    if (c != '"' && !lf_is_digit(c)) {
        lf_json_skip(json);
        return LF_UNKNOWN;
    }
    const token number = c == '"' ? take_string(json) : take_word(json);
    return lf_json_scale(number.text, number.length, decimals);
}

void lf_json_read_compact(lf_json_reader *json, lf_text *text)
{
    lf_text_clear(text);
    walk(json, false, text);
}
