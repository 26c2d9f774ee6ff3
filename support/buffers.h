/*
 * How a command reaches its inputs: a caller's buffer takes the place of the file of its name, and each file that is
 * opened is noted, so that no output replaces it.
 */
#ifndef SUPPORT_BUFFERS_H
#define SUPPORT_BUFFERS_H

#include "support/file.h"
#include "support/source.h"

typedef struct lf_files_read {
    lf_arena *arena;
    lf_list paths; /* "-" is standard input */
} lf_files_read;

typedef struct lf_buffers {
    const lf_buffer *items;
    size_t count;
    lf_files_read *read; /* or NULL */
} lf_buffers;

#define LF_NO_BUFFERS ((lf_buffers){NULL, 0, NULL})

/* Or NULL. */
static inline const lf_buffer *lf_find_buffer(lf_buffers buffers, const char *name)
{
    for (size_t i = 0; i < buffers.count; i++)
        if (lf_same_text(buffers.items[i].name, name))
            return &buffers.items[i];
    return NULL;
}

/* The buffer of that name, or else the file. */
lf_status lf_open_input(lf_buffers buffers, const char *name, lf_source **source, lf_error *error);
/* As lf_read_whole. */
lf_status lf_read_input(lf_arena *arena, lf_buffers buffers, const char *name, size_t limit, const char **data,
                        size_t *size, lf_error *error);
/*
 * An `archive` for lf_source_open_in, whose members are the buffers and the real files. It cannot be read itself, and
 * the buffers must outlive it.
 */
lf_status lf_source_open_buffers(lf_buffers buffers, lf_source **archive, lf_error *error);
/* Those that it was opened from. */
lf_buffers lf_source_buffers(const lf_source *source);

static inline bool lf_input_is_folder(lf_buffers buffers, const char *name)
{
    return !lf_find_buffer(buffers, name) && !lf_same_text(name, "-") && lf_is_folder(name);
}

/* For a file that another library opens. */
static inline void lf_note_file_read(lf_buffers buffers, const char *path)
{
    if (buffers.read)
        lf_list_push(buffers.read->arena, &buffers.read->paths, lf_arena_string(buffers.read->arena, path));
}

/* A file in a folder that turns out to be no input, such as the last report, is forgotten by going back to a count. */
static inline size_t lf_count_files_read(lf_buffers buffers)
{
    return buffers.read ? buffers.read->paths.count : 0;
}

static inline void lf_forget_files_read(lf_buffers buffers, size_t count)
{
    if (buffers.read)
        buffers.read->paths.count = count;
}

#endif
