/* Which files an audit reads: those named and the profiles in folders, with each run counted once. */
#ifndef ADVISOR_AUDIT_FILES_H
#define ADVISOR_AUDIT_FILES_H

#include "launchfit/audit.h"
#include "readers/profiles/profile.h"
#include "support/buffers.h"

typedef struct lf_profile_file {
    const char *path; /* as given, so "-" for standard input */
    lf_profile profile;
} lf_profile_file;

/* Set the first four, and leave the rest zero. */
typedef struct lf_profile_files {
    lf_arena *arena;
    const lf_audit_options *options;
    lf_buffers buffers;
    lf_error *error;
    lf_list files;   /* of lf_profile_file */
    lf_list paths;   /* of all that were used, with companions and the lesser files of a run */
    lf_list notes;   /* on those that are left out */
    lf_list unread;  /* the paths, in folders, of runs whose launches cannot be had */
    lf_map seen;     /* the files on disk that have been read */
    bool recognised; /* some file is a profile, though it may be a damaged one */
} lf_profile_files;

lf_status lf_read_profile_files(lf_profile_files *all, const char *const *paths, size_t count);

#endif
