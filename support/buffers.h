/* Inputs that a caller holds in memory, under the names by which it refers to them. */
#ifndef SUPPORT_BUFFERS_H
#define SUPPORT_BUFFERS_H

#include "support/file.h"
#include "support/source.h"

typedef struct lf_buffers {
    const lf_buffer *items;
    size_t count;
} lf_buffers;

#define LF_NO_BUFFERS ((lf_buffers){NULL, 0})

/* Or NULL. */
static inline const lf_buffer *lf_find_buffer(lf_buffers buffers, const char *name)
{
    for (size_t i = 0; i < buffers.count; i++)
        if (lf_same_text(buffers.items[i].name, name))
            return &buffers.items[i];
    return NULL;
}

/* The buffer of that name, or else the file. */
static inline lf_status lf_open_input(lf_buffers buffers, const char *name, lf_source **source, lf_error *error)
{
    const lf_buffer *buffer = lf_find_buffer(buffers, name);
    return buffer ? lf_source_open_memory(name, buffer->data, buffer->length, source, error)
                  : lf_source_open(name, source, error);
}

static inline bool lf_input_is_folder(lf_buffers buffers, const char *name)
{
    return !lf_find_buffer(buffers, name) && !lf_same_text(name, "-") && lf_is_folder(name);
}

#endif
