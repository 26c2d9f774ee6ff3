/* Finding the kernels that a compiler has left without their code, because the source does not support the target. */
#ifndef READERS_BUILDS_STUBS_H
#define READERS_BUILDS_STUBS_H

#include "readers/builds/build.h"

/* An instruction of any instruction set, as far as it matters here. */
typedef enum lf_effect {
    LF_EFFECT_NONE, /* arithmetic, and the thread's own memory */
    LF_EFFECT_JUMP, /* or an exit */
    LF_EFFECT_TRAP, /* or a failed assertion */
    LF_EFFECT_PRINT,
    LF_EFFECT_STORE,
    LF_EFFECT_UNKNOWN
} lf_effect;

/* A look at a kernel's instructions in the order of their addresses. It starts zeroed. */
typedef struct lf_glance {
    bool diverted; /* some thread may not come this far */
    bool traps, prints, stores, unclear;
} lf_glance;

/* Returns false once no further instruction can change the verdict. */
bool lf_glance_at(lf_glance *glance, lf_effect effect, bool predicated);
lf_body lf_body_seen(const lf_glance *glance);

/* Whether it is a stub if it does more on another target. */
bool lf_may_be_stub(const lf_kernel_record *record);
/* Marks those of the build's kernels from `first` on that do more on another target: there, or among `others`. */
void lf_mark_stubs(lf_build *build, size_t first, const lf_list *others);

#endif
