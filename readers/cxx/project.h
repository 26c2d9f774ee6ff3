/* Looking through a project for a header that its build would find with an -I flag. */
#ifndef READERS_CXX_PROJECT_H
#define READERS_CXX_PROJECT_H

#include "support/arena.h"

/*
 * The folder in which `header` is found under that name, or NULL. The project is the nearest folder around `file` with
 * version control or a licence. A header that it has in several places is not found, since they may differ.
 */
const char *lf_find_project_header(lf_arena *arena, const char *file, const char *header);

#endif
