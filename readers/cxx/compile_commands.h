/* A JSON compilation database, as CMake, Meson and Bear write it. Its commands are only ever read. */
#ifndef READERS_CXX_COMPILE_COMMANDS_H
#define READERS_CXX_COMPILE_COMMANDS_H

#include "support/buffers.h"

typedef struct lf_compile_command {
    const char *database;  /* NULL if there is no entry */
    int64_t line;          /* of the entry */
    const char *directory; /* that its relative paths start from */
    const char *file;      /* with its links resolved */
    bool borrowed;         /* it is that of a file in the same folder */
    lf_list words;         /* from the compiler's name on, with options files put in their places */
    lf_buffers buffers;    /* that its paths may name */
} lf_compile_command;

/* The first entry for a source file, or for one that has none, that of the CUDA or HIP file beside it most like it. */
lf_status lf_read_compile_command(lf_arena *arena, lf_source *database, const char *file, lf_compile_command *command,
                                  lf_error *error);
/* From `database`, a buffer, a file or its folder. If that is NULL: the nearest, beside or above, with an entry. */
lf_status lf_find_compile_command(lf_arena *arena, lf_buffers buffers, const char *database, const char *file,
                                  lf_compile_command *command, lf_error *error);
/* A path of the command, as seen from here. */
const char *lf_command_path(lf_arena *arena, const lf_compile_command *command, const char *path);

#endif
