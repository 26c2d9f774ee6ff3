#ifndef READERS_PROFILES_LOGGED_RUN_H
#define READERS_PROFILES_LOGGED_RUN_H

#include "readers/launch_log.h"
#include "readers/profiles/profile.h"

/* formats/launch_log.c. Adds a run's launches, on the device with this id. The run must outlive the profile. */
lf_status lf_profile_add_run(lf_profile *profile, const lf_logged_run *run, int64_t id, lf_error *error);

#endif
