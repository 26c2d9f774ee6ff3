/* Where something stands in a kernel's code. */
#ifndef READERS_PLACE_H
#define READERS_PLACE_H

#include <string.h>

#include "support/arena.h"
#include "support/text.h"

/* A line of the source where the PTX has line information, and otherwise of the PTX. */
typedef struct lf_place {
    const char *file;
    int64_t line;
} lf_place;

/* "kernels.cu:8" */
static inline const char *lf_place_text(lf_arena *arena, lf_place place)
{
    const char *slash = strrchr(place.file, '/');
    return lf_arena_printf(arena, "%s:%lld", !slash || lf_after_prefix(place.file, "the PTX") ? place.file : slash + 1,
                           (long long)place.line);
}

#endif
