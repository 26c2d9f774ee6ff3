/* Files that people take for a profile, and that no format reads. */
#ifndef READERS_PROFILES_WRONG_FILES_H
#define READERS_PROFILES_WRONG_FILES_H

#include <stddef.h>

/* What the file that starts with `head` is, and what to do; or NULL. `head` is followed by a NUL. */
const char *lf_explain_wrong_file(const char *head, size_t length);

#endif
