/* Kernel names made short enough for a table. */
#ifndef SUPPORT_SHORT_NAME_H
#define SUPPORT_SHORT_NAME_H

#include "support/arena.h"

/* A demangled name without its return type, parameters and "<unnamed>::" scopes: "ns::scale<float, 4>". */
const char *lf_bare_name(lf_arena *arena, const char *name);

/*
 * A symbol or demangled name in at most `width` bytes (16 at least). The return type and parameters always go; then,
 * only as needed, namespaces, template arguments from the deepest outwards, and at last the middle of what is left.
 */
const char *lf_short_name(lf_arena *arena, const char *name, size_t width);

/*
 * lf_short_name for the rows of one table: different names that would look alike end in " #1", " #2" and so on.
 * Returns `count` names, or NULL when memory ran out.
 */
const char *const *lf_short_names(lf_arena *arena, const char *const *names, size_t count, size_t width);

/*
 * The same for names that a user may give back. One that could be taken for another ends in a tag such as " #3fa9",
 * which comes from its own whole name, and so is the same in every list.
 */
const char *const *lf_selectable_names(lf_arena *arena, const char *const *names, size_t count, size_t width);
/* Whether `given` is what lf_selectable_names makes of `name` at some width. */
bool lf_is_short_for(lf_arena *arena, const char *given, const char *name);

#endif
