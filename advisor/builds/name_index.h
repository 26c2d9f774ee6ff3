/* lf_inspection_find for many names, in time that does not grow with the build. */
#ifndef ADVISOR_BUILDS_NAME_INDEX_H
#define ADVISOR_BUILDS_NAME_INDEX_H

#include "advisor/builds/name_matching.h"
#include "support/map.h"

/* Set the first three, and leave the rest zero. */
typedef struct lf_name_index {
    lf_arena *arena;
    const lf_inspection *inspection;
    const lf_device *device;
    bool filled;
    lf_map kernels[LF_LIKE_SYMBOL + 1]; /* by each text that is so much like them */
    lf_map answers;
} lf_name_index;

/* NULL if no kernel has the name, or several that differ do. */
const lf_built_kernel *lf_name_index_find(lf_name_index *index, const char *name);

#endif
