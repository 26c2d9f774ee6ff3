/* A MessagePack value as a tree, from the tokens of libmpack. */
#ifndef SUPPORT_MSGPACK_H
#define SUPPORT_MSGPACK_H

#include "support/arena.h"

typedef struct lf_msgpack {
    int64_t number;   /* LF_UNKNOWN unless it is a boolean, or a whole number that is not negative */
    const char *text; /* NULL unless it is a string; it points into the data, and ends in no NUL */
    uint32_t length;  /* of a string or array */
    bool is_array, is_map;
    const struct lf_msgpack *first, *next; /* in a map, keys and values take turns */
} lf_msgpack;

/* NULL if the data is corrupt or memory ran out. */
const lf_msgpack *lf_msgpack_read(lf_arena *arena, const void *data, size_t size);
/* NULL if there is none, or `map` is no map. */
const lf_msgpack *lf_msgpack_member(const lf_msgpack *map, const char *key);

#endif
