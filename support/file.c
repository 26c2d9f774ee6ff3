#include "support/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/error.h"
#include "support/text.h"

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* These return 0 or an errno value. */
static int write_and_close(int descriptor, const char *data, size_t size, bool durable)
{
    int problem = 0;
    while (size > 0 && !problem) {
        const ssize_t written = write(descriptor, data, size);
        if (written >= 0) {
            data += written;
            size -= (size_t)written;
        } else if (errno != EINTR) {
            problem = errno;
        }
    }
    if (!problem && durable && fsync(descriptor) != 0)
        problem = errno;
    return close(descriptor) != 0 && !problem ? errno : problem;
}

static int replace(const char *path, const struct stat *old, const char *data, size_t size)
{
    char temporary[PATH_MAX + 64];
    int descriptor = -1;
    for (int attempt = 0; descriptor < 0; attempt++) {
        snprintf(temporary, sizeof temporary, "%.*s.launchfit-%ld-%d", (int)(base_name(path) - path), path,
                 (long)getpid(), attempt);
        descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor < 0 && errno != EEXIST)
            return errno;
    }
    if (old)
        fchmod(descriptor, old->st_mode & 0777);
    int problem = write_and_close(descriptor, data, size, true);
    if (!problem && rename(temporary, path) != 0)
        problem = errno;
    if (problem)
        unlink(temporary);
    return problem;
}

/* Renaming over /dev/stdout would detach the file that the shell opened. */
static bool written_in_place(const char *path, const struct stat *info)
{
    return !S_ISREG(info->st_mode) || lf_after_prefix(path, "/dev/std") || lf_after_prefix(path, "/dev/fd/");
}

bool lf_is_replaceable(const char *path)
{
    struct stat info;
    return stat(path, &info) != 0 || !written_in_place(path, &info);
}

static int write_file(const char *path, const char *data, size_t size)
{
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT ? replace(path, NULL, data, size) : errno;
    if (written_in_place(path, &old)) {
        const int descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
        const int problem = descriptor < 0 ? errno : write_and_close(descriptor, data, size, false);
        return problem == EPIPE ? 0 : problem; /* its reader has all that it wants */
    }
    char target[PATH_MAX];
    return access(path, W_OK) == 0 && realpath(path, target) ? replace(target, &old, data, size) : errno;
}

lf_status lf_write_file(const char *path, const void *data, size_t size, lf_error *error)
{
    const int problem = write_file(path, data, size);
    return problem ? lf_fail_io(error, path, "cannot write: %s", strerror(problem)) : LF_OK;
}

lf_status lf_check_writable(const char *path, lf_error *error)
{
    if (lf_is_folder(path))
        return lf_fail_io(error, path, "cannot write: it is a folder");
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(base_name(path) - path), path);
    if (access(lf_is_file(path) ? path : folder, W_OK) != 0)
        return lf_fail_io(error, path, "cannot write: %s", strerror(errno));
    return LF_OK;
}

bool lf_is_folder(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool lf_is_file(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && !S_ISDIR(info.st_mode);
}

bool lf_is_regular_file(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

const char *lf_real_path(lf_arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    return lf_arena_string(arena, realpath(path, resolved));
}

const char *lf_absolute_path(lf_arena *arena, const char *path)
{
    const char *real = lf_real_path(arena, path), *name = base_name(path);
    if (real || strcmp(path, ".") == 0 || strnlen(path, PATH_MAX) == PATH_MAX)
        return real ? real : path;
    const char *folder =
        lf_absolute_path(arena, name == path       ? "."
                                : name == path + 1 ? "/"
                                                   : lf_arena_substring(arena, path, (size_t)(name - path) - 1));
    if (strcmp(name, "..") == 0)
        return lf_arena_substring(arena, folder, (size_t)lf_max(1, base_name(folder) - folder - 1));
    return !*name || strcmp(name, ".") == 0
               ? folder
               : lf_arena_printf(arena, "%s%s%s", folder, lf_ends_with(folder, "/") ? "" : "/", name);
}

const char *lf_path_stem(lf_arena *arena, const char *path)
{
    const char *name = base_name(path);
    const char *dot = strrchr(name, '.');
    return lf_arena_substring(arena, name, dot && dot > name ? (size_t)(dot - name) : strlen(name));
}

const char *lf_path_beside(lf_arena *arena, const char *path, const char *name)
{
    return lf_arena_printf(arena, "%.*s%s", name[0] == '/' ? 0 : (int)(base_name(path) - path), path, name);
}

static int compare_entries(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

lf_status lf_list_folder(lf_arena *arena, const char *folder, lf_list *paths, lf_error *error)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, NULL, compare_entries);
    if (count < 0)
        return lf_fail_io(error, folder, "%s", strerror(errno));
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            lf_list_printf(arena, paths, "%s%s%s", folder, lf_ends_with(folder, "/") ? "" : "/", entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return LF_OK;
}
