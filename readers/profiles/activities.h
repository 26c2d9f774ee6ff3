/* What a profile holds beside its kernels: copies, the host's waits, and the code that launched each kernel. */
#ifndef READERS_PROFILES_ACTIVITIES_H
#define READERS_PROFILES_ACTIVITIES_H

#include "readers/profiles/profile.h"

/* By any profiler's name for it. */
lf_copy_kind lf_copy_kind_named(const char *name);
/* Whether this call of CUDA or HIP waits for the GPU. */
bool lf_is_sync_call(const char *name);

/* The profiler records copies, so a file without any had none. */
void lf_profile_expect_copies(lf_profile *profile);
/* Of the row, these take the calls and the times, and the first the device. */
lf_status lf_profile_add_copy(lf_profile *profile, lf_copy_kind kind, const lf_profile_row *row, lf_error *error);
void lf_profile_add_sync(lf_profile *profile, const lf_profile_row *row);
/* A graph whose kernels the file does not list. */
void lf_profile_add_graph(lf_profile *profile, const lf_profile_row *row);
/* A row for them, of one call. */
lf_profile_row lf_timed_row(int64_t device_id, int64_t start_ns, int64_t duration_ns);

/* Credits the group's caller with `ns` of its time. The text is copied. */
void lf_profile_add_caller(lf_profile *profile, lf_profile_group *group, const lf_caller *caller, int64_t ns);

/* For profile.c. */
void lf_profile_place_kernel(lf_profile *profile, const lf_profile_row *row, lf_profile_group *group);
void lf_profile_merge_callers(lf_profile *profile, lf_profile_group *group, const lf_profile_group *other);

#endif
