#include "readers/cxx/project.h"

#include <string.h>
#include <sys/stat.h>

#include "support/file.h"

enum {
    MAX_ENTRIES = 200000
};

/* With a slash at its end; or NULL. */
static const char *project_of(lf_arena *arena, const char *file)
{
    static const char *const marks[] = {".git", ".hg", "LICENSE", "LICENSE.md", "LICENSE.txt", "COPYING"};
    for (size_t length = strlen(file); length > 1; length--) {
        for (size_t i = 0; file[length - 1] == '/' && i < LF_COUNT(marks); i++) {
            const char *mark = lf_arena_printf(arena, "%.*s%s", (int)length, file, marks[i]);
            if (lf_is_file(mark) || lf_is_folder(mark))
                return lf_arena_substring(arena, file, length);
        }
    }
    return NULL;
}

/* Links to folders are not followed. */
static const char *search(lf_arena *arena, const char *project, const char *header)
{
    const char *found = NULL, *found_path = NULL;
    lf_list entries = {0};
    lf_list_push(arena, &entries, project);
    for (size_t i = 0; i < entries.count; i++) {
        const char *folder = entries.items[i];
        struct stat info;
        if (lstat(folder, &info) != 0 || !S_ISDIR(info.st_mode))
            continue;
        const char *path = lf_real_path(arena, lf_arena_printf(arena, "%s/%s", folder, header));
        if (path && lf_is_regular_file(path)) {
            if (found && strcmp(path, found_path) != 0)
                return NULL;
            found = folder, found_path = path;
        }
        lf_list_folder(arena, folder, &entries, NULL);
        if (entries.count > MAX_ENTRIES)
            return NULL;
    }
    return found;
}

const char *lf_find_project_header(lf_arena *arena, const char *file, const char *header)
{
    lf_arena *scratch = lf_arena_new();
    if (!scratch)
        return NULL;
    const char *real = lf_real_path(scratch, file), *project = real ? project_of(scratch, real) : NULL;
    const char *folder = lf_arena_string(arena, project && *header != '/' ? search(scratch, project, header) : NULL);
    lf_arena_free(scratch);
    return folder;
}
