#include "readers/builds/inputs.h"

#include <string.h>
#include <sys/stat.h>

#include "readers/binaries/binary.h"
#include "readers/binaries/ptx_texts.h"
#include "readers/builds/baseline.h"
#include "readers/logs/log.h"
#include "support/error.h"
#include "support/file.h"

typedef struct build_format {
    bool (*matches)(const char *head, size_t length);
    lf_status (*read)(lf_build *build, lf_source *source, const char *path, lf_error *error);
    const char *if_empty;
    bool binary;
    bool ptx;
    bool any_text; /* it takes whatever no other does, which may be source or nothing of use */
} build_format;

static bool is_text(const char *head, size_t length)
{
    return !memchr(head, '\0', length < 64 ? length : 64);
}

/* The first that matches is taken. A log can start with anything, so it comes last. */
static const build_format formats[] = {
    {lf_is_binary, lf_read_binary, "has no CUDA or HIP code in it", .binary = true},
    {lf_is_baseline, lf_read_baseline, .if_empty = "is a baseline without kernels"},
    {lf_is_ptx_file, lf_read_ptx_file, "is PTX without kernels", .ptx = true},
    {is_text, lf_read_log,
     "reports no kernel; build with nvcc -Xptxas -v or hipcc -Rpass-analysis=kernel-resource-usage, and keep standard "
     "error too",
     .any_text = true},
};

bool lf_is_source_file(const char *name, const char *head, size_t length)
{
    static const char *const endings[] = {".cu", ".cuh", ".hip", ".cpp", ".cc", ".cxx", ".h", ".hpp"};
    for (size_t i = 0; i < LF_COUNT(endings); i++)
        if (lf_ends_with(name, endings[i]))
            return true;
    return strlen(head) == length && strstr(head, "__global__") && !strstr(head, "ptxas ") &&
           !strstr(head, "remark:") && !strstr(head, ": error") && !strstr(head, ": warning") &&
           !strstr(head, "Resource usage:");
}

static const build_format *format_of(lf_source *source)
{
    size_t length;
    const char *head = lf_source_head(source, &length);
    for (size_t i = 0; i < LF_COUNT(formats); i++)
        if (formats[i].matches(head, length))
            return &formats[i];
    return NULL;
}

static lf_status read_as(lf_build *build, const build_format *kind, lf_source *source, lf_error *error)
{
    const char *path = lf_arena_string(build->arena, lf_source_name(source));
    lf_arena_start_ration(build->arena);
    return lf_arena_end_ration(build->arena, kind->read(build, source, path, error), path, error);
}

/* For an input that gave no module: its first problem, if it had one, is the better explanation. */
static lf_status fail_empty(const lf_build *build, size_t problems, const char *path, const char *why, lf_error *error)
{
    if (lf_arena_failed(build->arena))
        return lf_fail_memory(error);
    if (build->problems.count > problems)
        return lf_fail(error, LF_ERROR_INPUT, "%s", (const char *)build->problems.items[problems]);
    return lf_fail_at(error, path, LF_UNKNOWN, "%s", why);
}

/* What to say if it turns out to have no kernel. Any text is tried as a log, so it may be something else. */
static const char *explain_emptiness(const build_format *kind, lf_source *source)
{
    size_t length;
    const char *head = lf_source_head(source, &length);
    if (!kind->any_text)
        return kind->if_empty;
    if (length == 0)
        return "is empty, so it reports no kernel";
    if (lf_is_source_file(lf_source_name(source), head, length))
        return "is source, which is not compiled here; give the object file or the compiler's report";
    return strstr(head, "\"baseline\":") ? "has other text before the baseline's opening brace" : kind->if_empty;
}

static lf_status read_folder(lf_build *build, const char *path, const lf_source *archive, lf_error *error);

lf_status lf_read_build_source(lf_build *build, lf_source *source, lf_error *error)
{
    if (lf_source_members(source).count > 0)
        return read_folder(build, lf_source_name(source), source, error);
    const size_t modules = build->modules.count, problems = build->problems.count;
    const build_format *kind = format_of(source);
    LF_TRY(lf_source_status(source, error));
    if (!kind)
        return lf_fail_at(error, lf_source_name(source), LF_UNKNOWN,
                          "is no ELF file, archive, fat binary, offload bundle, build log or baseline");
    size_t length;
    const char *head = lf_source_head(source, &length);
    if (build->compile && kind->any_text && lf_is_source_file(lf_source_name(source), head, length))
        return build->compile(build, source, lf_arena_string(build->arena, lf_source_name(source)), error);
    const char *if_empty = explain_emptiness(kind, source);
    LF_TRY(read_as(build, kind, source, error));
    return build->modules.count > modules ? LF_OK
                                          : fail_empty(build, problems, lf_source_name(source), if_empty, error);
}

typedef struct folder_walk {
    lf_build *build;
    const lf_source *files; /* see lf_source_open_buffers */
    bool logs;              /* instead of binaries */
    lf_map seen;
} folder_walk;

static void walk_members(folder_walk *walk, const lf_source *archive);

static lf_status read_entry(folder_walk *walk, const lf_source *archive, const char *path, lf_error *error)
{
    lf_build *build = walk->build;
    const size_t files = lf_count_files_read(build->buffers), found = build->modules.count + build->problems.count;
    lf_source *source = NULL;
    LF_TRY(lf_source_open_in(archive, path, &source, error));
    const build_format *kind = format_of(source);
    const bool code = kind && (kind->binary || kind->ptx);
    lf_status status = lf_source_status(source, error) == LF_ERROR_IO ? LF_ERROR_IO : LF_OK;
    if (lf_source_members(source).count > 0)
        walk_members(walk, source);
    else if (kind && (walk->logs ? kind->any_text : kind->binary || (walk->build->visit && kind->ptx)))
        status = read_as(build, kind, source, error);
    if (status == LF_OK && !code && build->modules.count + build->problems.count == found)
        lf_forget_files_read(build->buffers, files);
    lf_source_close(source);
    return status;
}

static void walk_members(folder_walk *walk, const lf_source *archive)
{
    const lf_list members = lf_source_members(archive);
    lf_error error;
    for (size_t i = 0; i < members.count && !lf_ptx_visit_over(walk->build->visit); i++)
        if (read_entry(walk, archive, members.items[i], &error) != LF_OK)
            lf_list_printf(walk->build->arena, &walk->build->problems, "%s", error.message);
}

/* Links are followed, and each file is read once: libfoo.so, libfoo.so.1 and libfoo.so.1.0 are one library. */
static void walk_path(folder_walk *walk, const char *path, int depth)
{
    lf_build *build = walk->build;
    struct stat info;
    if (stat(path, &info) != 0 || lf_ptx_visit_over(build->visit))
        return;
    const uint64_t identity[] = {info.st_dev, info.st_ino};
    if (lf_map_get(&walk->seen, identity, sizeof identity))
        return;
    lf_map_put(build->arena, &walk->seen, identity, sizeof identity, path);

    lf_error error;
    lf_list entries = {0};
    lf_status status = LF_OK;
    if (S_ISREG(info.st_mode))
        status = read_entry(walk, walk->files, path, &error);
    else if (S_ISDIR(info.st_mode) && depth == LF_MAX_FOLDER_DEPTH)
        lf_build_problem(build, path, "is over %d folders deep", LF_MAX_FOLDER_DEPTH);
    else if (S_ISDIR(info.st_mode))
        status = lf_list_folder(build->arena, path, &entries, &error);
    if (status != LF_OK)
        lf_list_printf(build->arena, &build->problems, "%s", error.message);
    for (size_t i = 0; i < entries.count; i++)
        walk_path(walk, entries.items[i], depth + 1);
}

/* A build folder can have a log beside its binaries, which would list each kernel twice. */
static lf_status read_folder(lf_build *build, const char *path, const lf_source *archive, lf_error *error)
{
    const size_t modules = build->modules.count, problems = build->problems.count;
    lf_source *files;
    LF_TRY(lf_source_open_buffers(build->buffers, &files, error));
    for (int logs = 0; logs <= 1 && build->modules.count == modules && build->problems.count == problems; logs++) {
        folder_walk walk = {.build = build, .files = files, .logs = logs};
        if (archive)
            walk_members(&walk, archive);
        else
            walk_path(&walk, path, 0);
    }
    lf_source_close(files);
    return build->modules.count > modules
               ? LF_OK
               : fail_empty(build, problems, path, "has no file with CUDA or HIP code, and no build log", error);
}

lf_status lf_read_build_path(lf_build *build, const char *path, lf_error *error)
{
    if (lf_input_is_folder(build->buffers, path))
        return read_folder(build, path, NULL, error);
    lf_source *files = NULL, *source = NULL;
    LF_TRY(lf_source_open_buffers(build->buffers, &files, error));
    lf_status status = lf_source_open_in(files, path, &source, error);
    status = status == LF_OK ? lf_read_build_source(build, source, error) : status;
    lf_source_close(source);
    lf_source_close(files);
    return status;
}
