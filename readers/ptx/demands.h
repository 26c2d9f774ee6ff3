/* What the PTX of a kernel settles before it is compiled: all its limits, but not its registers. */
#ifndef READERS_PTX_DEMANDS_H
#define READERS_PTX_DEMANDS_H

#include "readers/builds/build.h"
#include "readers/ptx/module.h"

/* It remembers each function, so that a module's text is read once. Start it with its first two members. */
typedef struct lf_ptx_survey {
    lf_arena *scratch;
    const lf_ptx *ptx;
    lf_map known;
    lf_list reached;
    size_t round;
} lf_ptx_survey;

/* Fills in the limits of `limits`, counting the functions that the kernel calls. */
lf_body lf_ptx_demands(lf_ptx_survey *survey, const lf_ptx_kernel *kernel, lf_kernel *limits);

#endif
