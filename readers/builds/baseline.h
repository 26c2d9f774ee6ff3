/* The JSON that `inspect` prints, which is also the saved baseline of `diff`. */
#ifndef READERS_BUILDS_BASELINE_H
#define READERS_BUILDS_BASELINE_H

#include "readers/builds/build.h"
#include "support/fields.h"
#include "support/source.h"

enum {
    LF_BASELINE_VERSION = 1
};

bool lf_is_baseline(const char *head, size_t length);
lf_status lf_read_baseline(lf_build *build, lf_source *source, const char *path, lf_error *error);

/* Of a kernel of an inspection: all that lf_read_baseline takes back. */
extern const lf_field lf_baseline_kernel_fields[];

#endif
