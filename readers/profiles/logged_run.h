#ifndef READERS_PROFILES_LOGGED_RUN_H
#define READERS_PROFILES_LOGGED_RUN_H

#include "readers/launch_log.h"
#include "readers/profiles/profile.h"

/* formats/launch_log.c. A run's launches, without its device. The run must outlive the profile. */
lf_status lf_profile_of_run(lf_arena *arena, const char *path, const lf_logged_run *run, lf_profile *profile,
                            lf_error *error);

#endif
