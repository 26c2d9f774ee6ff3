/* Files that people take for a profile, and that no format reads. */
#ifndef READERS_PROFILES_WRONG_FILES_H
#define READERS_PROFILES_WRONG_FILES_H

#include "support/arena.h"

/* What the file that starts with `head` is, and what to do; or NULL. `head` is followed by a NUL. */
const char *lf_explain_wrong_file(const char *head, size_t length);
/* What Nsight Compute or nvprof says where it has lost launches, or NULL. */
const char *lf_find_profiler_failure(lf_arena *arena, const char *head, size_t length);

#endif
