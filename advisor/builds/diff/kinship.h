/* Which name of the old build became which of the new, where a template, a signature or a namespace has changed. */
#ifndef ADVISOR_BUILDS_DIFF_KINSHIP_H
#define ADVISOR_BUILDS_DIFF_KINSHIP_H

#include "support/arena.h"

typedef struct lf_kinship {
    size_t index[2]; /* of the old name and of the new */
} lf_kinship;

/* "scale" for "void ns::scale<float>(float*)". Only names that share this can be kin. */
const char *lf_family_name(lf_arena *arena, const char *name);

/*
 * A list of lf_kinship between two lists of demangled names. A name can be in several, as when an instance is split in
 * two. In each family, names are left over on one side at most.
 */
lf_list lf_find_kinships(lf_arena *arena, const lf_list names[2]);

#endif
