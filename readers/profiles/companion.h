/* The file that an AMD profiler writes beside its dispatches to say which GPUs the machine has. */
#ifndef READERS_PROFILES_COMPANION_H
#define READERS_PROFILES_COMPANION_H

#include "readers/profiles/profile.h"

/* The paths that are not the companion of another, which a wildcard such as "*.csv" takes in too. */
lf_list lf_without_companions(lf_arena *arena, const lf_source *archive, const char *const *paths, size_t count);

/* Adds the GPUs of the first companion that exists. One that cannot be read gets a note. */
void lf_read_companion(const lf_source *archive, lf_profile *profile);

#endif
