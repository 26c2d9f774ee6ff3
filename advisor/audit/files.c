#include "advisor/audit/files.h"

#include <string.h>

#include "advisor/advice/marks.h"
#include "advisor/audit/same_run.h"
#include "readers/profiles/companion.h"
#include "support/error.h"
#include "support/file.h"

enum {
    NAMES_LISTED = 5
};

static void spell_notes(lf_arena *arena, lf_list *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        notes->items[i] = (void *)lf_spell_marks(arena, notes->items[i]);
}

/* With the other kinds of profile that its file holds. */
static void list_profiles(lf_profile_files *all, lf_profile_file *file)
{
    for (const char *path = file->path; file;) {
        spell_notes(all->arena, &file->profile.notes);
        spell_notes(all->arena, &file->profile.unread);
        lf_list_push(all->arena, &all->files, file);
        const lf_profile *next = file->profile.next;
        file = next ? lf_arena_copy(all->arena, &(lf_profile_file){path, *next}, sizeof *file) : NULL;
    }
}

static lf_status read_profile(lf_profile_files *all, lf_source *source, const char *path, bool *no_profile)
{
    lf_profile_file *file = lf_arena_alloc(all->arena, 1, sizeof *file);
    if (!file)
        return lf_fail_memory(all->error);
    file->path = lf_arena_string(all->arena, path);
    lf_source_watch(source, all->options->progress, all->options->progress_context);
    lf_arena_start_ration(all->arena);
    const lf_status status = lf_profile_read(all->arena, source, &file->profile, all->error);
    *no_profile = file->profile.holds_no_launches;
    all->recognised |= file->profile.recognised;
    if (file->profile.hides_launches)
        lf_list_push(all->arena, &all->unread, file->path);
    LF_TRY(lf_spell_error(lf_arena_end_ration(all->arena, status, path, all->error), all->error));
    list_profiles(all, file);
    lf_list_push(all->arena, &all->paths, file->path);
    if (file->profile.companion)
        lf_list_push(all->arena, &all->paths, file->profile.companion);
    return LF_OK;
}

static lf_status read_entries(lf_profile_files *all, const lf_source *archive, const char *folder, lf_list entries,
                              bool *no_profiles);

/* As when patterns overlap, or a file is named beside its folder or through a link. */
static bool was_read(lf_profile_files *all, const lf_source *source)
{
    uint64_t identity[2];
    if (!lf_source_identity(source, identity))
        return false;
    const char *earlier = lf_map_get(&all->seen, identity, sizeof identity), *path = lf_source_name(source);
    if (earlier)
        lf_list_printf(all->arena, &all->notes, "%s is given again%s%s, and counts once", earlier,
                       strcmp(earlier, path) ? " as " : "", strcmp(earlier, path) ? path : "");
    return earlier;
}

static bool is_workbook(lf_list members)
{
    for (size_t i = 0; i < members.count; i++)
        if (lf_ends_with(members.items[i], "/xl/workbook.xml") ||
            lf_ends_with(members.items[i], "/META-INF/manifest.xml"))
            return true;
    return false;
}

static lf_status read_source(lf_profile_files *all, lf_source *source, const char *path, bool *no_profile)
{
    const lf_list members = lf_source_members(source);
    if ((*no_profile = is_workbook(members)))
        return lf_fail_at(all->error, path, LF_UNKNOWN, "is a spreadsheet (xlsx or ods); save its table as CSV");
    if (members.count > 0)
        lf_list_push(all->arena, &all->paths, lf_arena_string(all->arena, path));
    LF_TRY(members.count > 0 ? read_entries(all, source, lf_source_name(source), members, no_profile)
                             : read_profile(all, source, path, no_profile));
    uint64_t identity[2];
    if (lf_source_identity(source, identity))
        lf_map_put(all->arena, &all->seen, identity, sizeof identity, lf_arena_string(all->arena, path));
    return LF_OK;
}

/* `*no_profile` is set if it fails for holding no launches, as opposed to being damaged. */
static lf_status read_file(lf_profile_files *all, const lf_source *archive, const char *path, bool *no_profile)
{
    const size_t files = lf_count_files_read(all->buffers);
    lf_source *source;
    LF_TRY(lf_source_open_in(archive, path, &source, all->error));
    const lf_status status = was_read(all, source) ? LF_OK : read_source(all, source, path, no_profile);
    if (status != LF_OK && *no_profile)
        lf_forget_files_read(all->buffers, files);
    lf_source_close(source);
    return status;
}

static const char *name_some(lf_arena *arena, lf_list names)
{
    if (names.count > NAMES_LISTED + 1) {
        const size_t more = names.count - NAMES_LISTED;
        names.count = NAMES_LISTED;
        lf_list_printf(arena, &names, "%zu more", more);
    }
    return lf_list_join(arena, &names, ", ", " and ");
}

static lf_status read_entries(lf_profile_files *all, const lf_source *archive, const char *folder, lf_list entries,
                              bool *no_profiles)
{
    const bool packed = lf_source_members(archive).count > 0;
    lf_list others = {0};
    const lf_list paths = lf_without_companions(all->arena, archive, LF_ITEMS(char, entries), entries.count);
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        /* Opening a pipe would wait for its writer. */
        bool no_profile = !packed && !lf_is_regular_file(path);
        const lf_status status = no_profile ? LF_OK : read_file(all, archive, path, &no_profile);
        if (no_profile)
            lf_list_printf(all->arena, &others, "%s%s", strrchr(path, '/') + 1, lf_is_folder(path) ? "/" : "");
        else
            LF_TRY(status);
    }
    if (paths.count == 0)
        return lf_fail_at(all->error, folder, LF_UNKNOWN, "the folder is empty");
    *no_profiles = others.count == paths.count;
    if (*no_profiles)
        return lf_fail_at(
            all->error, folder, LF_UNKNOWN,
            "no file in this %s has launches that can be read; it holds %s, so name one of those to learn more",
            packed ? "archive" : "folder", name_some(all->arena, others));
    if (others.count > 0)
        lf_list_printf(all->arena, &all->notes, "in %s, these are no profiles with launches that can be read: %s",
                       folder, name_some(all->arena, others));
    return LF_OK;
}

static lf_status read_folder(lf_profile_files *all, const lf_source *buffers, const char *folder)
{
    lf_list entries = {0};
    LF_TRY(lf_list_folder(all->arena, folder, &entries, all->error));
    return read_entries(all, buffers, folder, entries, &(bool){false});
}

static lf_status read_named(lf_profile_files *all, const lf_source *buffers, const char *const *paths, size_t count)
{
    const lf_list named = lf_without_companions(all->arena, buffers, paths, count);
    for (size_t i = 0; i < named.count; i++) {
        const char *path = named.items[i];
        bool no_profile = false;
        LF_TRY(lf_input_is_folder(all->buffers, path) ? read_folder(all, buffers, path)
                                                      : read_file(all, buffers, path, &no_profile));
    }
    return LF_OK;
}

/* A report of Nsight Systems usually lies beside its exports, such as run.sqlite or run_cuda_gpu_trace.csv. */
static bool was_exported(const lf_profile_files *all, const char *report)
{
    if (!lf_ends_with(report, ".nsys-rep") && !lf_ends_with(report, ".qdrep"))
        return false;
    const size_t stem = (size_t)(strrchr(report, '.') - report);
    for (size_t i = 0; i < all->paths.count; i++) {
        const char *path = all->paths.items[i];
        if (strncmp(path, report, stem) == 0 &&
            (path[stem] == '.' || lf_after_prefix(path + stem, "_cuda_") || lf_after_prefix(path + stem, "_gpu")))
            return true;
    }
    return false;
}

lf_status lf_read_profile_files(lf_profile_files *all, const char *const *paths, size_t count)
{
    lf_source *buffers = NULL;
    LF_TRY(lf_source_open_buffers(all->buffers, &buffers, all->error));
    const lf_status status = read_named(all, buffers, paths, count);
    lf_source_close(buffers);
    LF_TRY(status);
    size_t kept = 0;
    for (size_t i = 0; i < all->unread.count; i++)
        if (!was_exported(all, all->unread.items[i]))
            all->unread.items[kept++] = all->unread.items[i];
    all->unread.count = kept;
    all->files = lf_count_runs_once(all->arena, &all->files, &all->notes);
    return LF_OK;
}
