/* Leaving out of a unit what a compiler finds fault with, as far as its kernels do not depend on it. */
#ifndef ADVISOR_BUILDS_SOURCE_PRUNING_H
#define ADVISOR_BUILDS_SOURCE_PRUNING_H

#include "advisor/builds/source/source.h"

/* What the compiler's messages call a unit's prelude. */
#define LF_PRELUDE_NAME "command line"

typedef struct lf_pruning lf_pruning;

typedef enum lf_pruned {
    LF_PRUNED_NOTHING,
    LF_PRUNED,
    LF_PRUNED_IN_DOUBT /* a name that a kernel has too. If it is the same thing, the kernel will not compile. */
} lf_pruned;

/* NULL when memory ran out. */
lf_pruning *lf_pruning_start(lf_arena *arena, const lf_unit *unit);
/* Leaves out what the errors in a compiler's log point at, or finds the header that they miss. */
lf_pruned lf_prune(lf_pruning *pruning, const char *log);
const lf_list *lf_pruning_folders(const lf_pruning *pruning);
/* Gives the unit's text, and writes to `folder` the headers that it now includes from there. */
lf_status lf_write_pruned(lf_arena *arena, const lf_pruning *pruning, const char *folder, const char **text,
                          lf_error *error);

/* Fails if a missing header could have changed a kernel. A compiler without system headers misses those in <> anyway.
 */
lf_status lf_check_missing_headers(lf_pruning *pruning, bool has_system_headers, lf_error *error);
/* "a.h and b.h", or NULL. */
const char *lf_headers_left_out(const lf_pruning *pruning);
/* Whether a lambda for the device went with the host code that it uses. */
bool lf_lost_lambdas(const lf_pruning *pruning);
void lf_pruning_notes(const lf_pruning *pruning, const char *compiler, lf_list *notes);

/* The names of the unit's kernels that are templates, as "a and b"; or NULL. */
const char *lf_kernel_templates(lf_arena *arena, const lf_unit *unit);

#endif
