/* Little-endian fields of untrusted data. Nothing here reads outside the bytes that it is given. */
#ifndef READERS_BINARIES_BYTES_H
#define READERS_BINARIES_BYTES_H

#include <string.h>

#include "support/basics.h"

typedef struct lf_bytes {
    const unsigned char *data;
    size_t size;
} lf_bytes;

static inline bool lf_within(uint64_t offset, uint64_t size, uint64_t whole)
{
    return offset <= whole && size <= whole - offset;
}

/* `data` is NULL if the part is not all there. */
static inline lf_bytes lf_slice(lf_bytes whole, uint64_t offset, uint64_t size)
{
    return whole.data && lf_within(offset, size, whole.size) ? (lf_bytes){whole.data + offset, (size_t)size}
                                                             : (lf_bytes){NULL, 0};
}

/* 0 if the field is not all there. */
static inline uint64_t lf_unsigned_at(lf_bytes bytes, uint64_t offset, size_t width)
{
    uint64_t value = 0;
    if (bytes.data && lf_within(offset, width, bytes.size))
        for (size_t i = width; i-- > 0;)
            value = value << 8 | bytes.data[offset + i];
    return value;
}

static inline uint16_t lf_u16(lf_bytes bytes, uint64_t offset)
{
    return (uint16_t)lf_unsigned_at(bytes, offset, 2);
}

static inline uint32_t lf_u32(lf_bytes bytes, uint64_t offset)
{
    return (uint32_t)lf_unsigned_at(bytes, offset, 4);
}

static inline uint64_t lf_u64(lf_bytes bytes, uint64_t offset)
{
    return lf_unsigned_at(bytes, offset, 8);
}

static inline bool lf_has_magic(lf_bytes bytes, const char *magic)
{
    return bytes.data && bytes.size >= strlen(magic) && memcmp(bytes.data, magic, strlen(magic)) == 0;
}

#endif
