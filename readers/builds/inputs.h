/* From a path or buffer to its reader: folders, binaries, baselines and logs. */
#ifndef READERS_BUILDS_INPUTS_H
#define READERS_BUILDS_INPUTS_H

#include "readers/builds/build.h"
#include "support/source.h"

enum {
    LF_MAX_FOLDER_DEPTH = 32
};

/* CUDA or HIP source, by its name or its `head`, which a NUL follows. */
bool lf_is_source_file(const char *name, const char *head, size_t length);

/* Fails if the path cannot be opened, or has no GPU code that can be read. Lesser damage is among the problems. */
lf_status lf_read_build_path(lf_build *build, const char *path, lf_error *error);
lf_status lf_read_build_source(lf_build *build, lf_source *source, lf_error *error);

#endif
