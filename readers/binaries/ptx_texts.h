/* The PTX in a binary, a .ptx file or a folder such as a Triton cache. */
#ifndef READERS_BINARIES_PTX_TEXTS_H
#define READERS_BINARIES_PTX_TEXTS_H

#include "readers/builds/build.h"
#include "support/source.h"

/* It lasts only for the call that it is passed to. */
typedef struct lf_ptx_text {
    const char *path;
    const char *arch; /* "compute_90a" */
    const char *text; /* followed by a NUL */
    size_t length;
} lf_ptx_text;

/* Returns false to end the walk. */
typedef bool lf_ptx_visitor(void *context, const lf_ptx_text *ptx);

/*
 * Decompresses the texts one at a time, in the order of the files, on the calling thread. A binary without PTX is no
 * error. A damaged part fails the walk, after the rest has been visited, unless the visitor has ended it.
 */
lf_status lf_walk_ptx(lf_buffers buffers, const char *path, lf_ptx_visitor *visitor, void *context, lf_error *error);

/* The rest is for the readers. */
typedef struct lf_ptx_visit {
    lf_ptx_visitor *visitor;
    void *context;
    bool *over;
} lf_ptx_visit;

static inline bool lf_ptx_visit_over(const lf_ptx_visit *visit)
{
    return visit && *visit->over;
}

bool lf_is_ptx_file(const char *head, size_t length);
lf_status lf_read_ptx_file(lf_build *build, lf_source *source, const char *path, lf_error *error);

#endif
