/* The errors in the log of nvcc, NVRTC, gcc or clang. */
#ifndef READERS_CXX_DIAGNOSTICS_H
#define READERS_CXX_DIAGNOSTICS_H

#include "readers/place.h"
#include "support/arena.h"

typedef struct lf_diagnostic {
    const char *text;      /* its first line */
    const char *undefined; /* the name that it says is not declared, or NULL */
    bool missing_header;
    lf_list places; /* of lf_place: its own, then those that included or instantiated that, from the nearest */
} lf_diagnostic;

/* A list of lf_diagnostic. Errors without a place are left out. */
lf_list lf_read_errors(lf_arena *arena, const char *log);

#endif
