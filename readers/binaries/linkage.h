/* How a program or a shared library comes by its GPU runtime. */
#ifndef READERS_BINARIES_LINKAGE_H
#define READERS_BINARIES_LINKAGE_H

#include "support/arena.h"

/* All of it is empty for a file that is no ELF file, such as a script. */
typedef struct lf_linkage {
    lf_list needed;     /* the names of shared libraries */
    bool has_cuda_code; /* a fat binary */
} lf_linkage;

lf_linkage lf_read_linkage(lf_arena *arena, const char *path);
/* The first that it needs whose name starts so, or NULL. */
const char *lf_needed_library(const lf_linkage *linkage, const char *start);

static inline bool lf_has_static_runtime(const lf_linkage *linkage)
{
    return linkage->has_cuda_code && !lf_needed_library(linkage, "libcudart.so");
}

#endif
