/* Paths, and writing a file whole or not at all. */
#ifndef SUPPORT_FILE_H
#define SUPPORT_FILE_H

#include "support/arena.h"

/* Replaces the file by renaming, so that on any failure the old one is intact. Devices and pipes are just written. */
lf_status lf_write_file(const char *path, const void *data, size_t size, lf_error *error);
/* Whether lf_write_file gives the path new content, as opposed to adding to a device or pipe. */
bool lf_is_replaceable(const char *path);
/* Finds out before a long job whether lf_write_file has a chance. */
lf_status lf_check_writable(const char *path, lf_error *error);

bool lf_is_folder(const char *path);
/* Something other than a folder exists there. */
bool lf_is_file(const char *path);
/* Not a device or pipe, which a name in a file could make us wait on. */
bool lf_is_regular_file(const char *path);
/* The absolute path with its links resolved, or NULL if nothing is there. */
const char *lf_real_path(lf_arena *arena, const char *path);
/* The same for a path that need not exist: what is missing of it is taken as it is spelt, without "." and "..". */
const char *lf_absolute_path(lf_arena *arena, const char *path);
/* The name without folders or extension. */
const char *lf_path_stem(lf_arena *arena, const char *path);
/* `name` as seen from the folder of `path`. */
const char *lf_path_beside(lf_arena *arena, const char *path, const char *name);
/* Appends the paths of a folder's entries in order of name, without hidden ones. */
lf_status lf_list_folder(lf_arena *arena, const char *folder, lf_list *paths, lf_error *error);

#endif
