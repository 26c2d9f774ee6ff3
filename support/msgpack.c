#include "support/msgpack.h"

#include <mpack.h>
#include <string.h>

typedef struct reader {
    lf_arena *arena;
    mpack_tokbuf_t tokens;
    const char *data;
    size_t left;
} reader;

static bool take(reader *r, mpack_token_t *token)
{
    return r->left > 0 && mpack_read(&r->tokens, &r->data, &r->left, token) == MPACK_OK;
}

static lf_msgpack *read_value(reader *r, int depth)
{
    mpack_token_t token, content;
    lf_msgpack *value = lf_arena_alloc(r->arena, 1, sizeof *value);
    if (!value || depth > MPACK_MAX_OBJECT_DEPTH || !take(r, &token))
        return NULL;
    *value = (lf_msgpack){.number = LF_UNKNOWN,
                          .text = token.type == MPACK_TOKEN_STR ? r->data : NULL,
                          .length = token.length,
                          .is_array = token.type == MPACK_TOKEN_ARRAY,
                          .is_map = token.type == MPACK_TOKEN_MAP};
    if (token.type == MPACK_TOKEN_BOOLEAN)
        value->number = token.data.value.lo != 0;
    if (token.type == MPACK_TOKEN_UINT && mpack_unpack_uint(token) <= INT64_MAX)
        value->number = (int64_t)mpack_unpack_uint(token);
    const bool has_bytes =
        token.type == MPACK_TOKEN_STR || token.type == MPACK_TOKEN_BIN || token.type == MPACK_TOKEN_EXT;
    if (has_bytes && token.length > 0 && (token.length > r->left || !take(r, &content)))
        return NULL;

    const lf_msgpack **link = &value->first;
    for (uint64_t i = value->is_map ? 2 * (uint64_t)token.length : value->is_array ? token.length : 0; i > 0; i--) {
        lf_msgpack *item = read_value(r, depth + 1);
        if (!item)
            return NULL;
        *link = item;
        link = &item->next;
    }
    return value;
}

const lf_msgpack *lf_msgpack_read(lf_arena *arena, const void *data, size_t size)
{
    reader r = {.arena = arena, .data = data, .left = size};
    mpack_tokbuf_init(&r.tokens);
    return read_value(&r, 0);
}

const lf_msgpack *lf_msgpack_member(const lf_msgpack *map, const char *key)
{
    const size_t length = strlen(key);
    for (const lf_msgpack *name = map->is_map ? map->first : NULL; name; name = name->next->next)
        if (name->text && name->length == length && memcmp(name->text, key, length) == 0)
            return name->next;
    return NULL;
}
