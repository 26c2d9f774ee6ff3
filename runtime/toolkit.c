#include "runtime/toolkit.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/child.h"
#include "runtime/compiler.h"
#include "support/error.h"
#include "support/file.h"

enum {
    MAX_OUTPUT = 1 << 30,
    OPEN_FOLDERS = 8
};

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

const char *lf_toolkit_find(lf_arena *arena, const char *program)
{
    const char *folders = setting("LAUNCHFIT_CUDA_BIN");
    if (!folders) {
        const char *home = setting("CUDA_HOME") ? setting("CUDA_HOME") : setting("CUDA_PATH");
        folders = lf_arena_printf(arena, "%s%s:%s:/usr/local/cuda/bin:/opt/cuda/bin", home ? home : "",
                                  home ? "/bin" : "", setting("PATH") ? setting("PATH") : "");
    }
    while (*folders) {
        const int length = (int)strcspn(folders, ":");
        const char *path = lf_arena_printf(arena, "%.*s/%s", length, folders, program);
        if (length > 0 && lf_is_file(path) && access(path, X_OK) == 0)
            return path;
        folders += length + (folders[length] == ':');
    }
    return NULL;
}

lf_status lf_scratch_folder(lf_arena *arena, const char **folder, lf_error *error)
{
    const char *parent = setting("TMPDIR") ? setting("TMPDIR") : "/tmp";
    char *pattern = (char *)lf_arena_printf(arena, "%s/launchfit-XXXXXX", parent);
    if (lf_arena_failed(arena))
        return lf_fail_memory(error);
    *folder = mkdtemp(pattern);
    return *folder ? LF_OK : lf_fail_io(error, parent, "cannot make a folder here: %s", strerror(errno));
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)info, (void)kind, (void)place;
    remove(path);
    return 0;
}

void lf_remove_scratch_folder(const char *folder)
{
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

/* Both streams go to a file, so there is no pipe to drain. Returns an errno. */
static int spawn_and_wait(char *const *arguments, const char *log_path, int *ending)
{
    posix_spawn_file_actions_t files;
    pid_t child;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log_path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    const int failure = posix_spawn(&child, arguments[0], &files, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&files);
    return failure ? failure : lf_await_process(child, ending);
}

/* The log with the user's name for the input in place of ours. */
static const char *renamed(lf_arena *arena, const char *log, const char *ours, const char *theirs)
{
    lf_list parts = {0};
    for (const char *at; (at = strstr(log, ours)); log = at + strlen(ours))
        lf_list_push(arena, &parts, lf_arena_substring(arena, log, (size_t)(at - log)));
    lf_list_push(arena, &parts, log);
    return lf_list_join(arena, &parts, theirs, theirs);
}

/* What a tool wrote is taken byte for byte. */
static lf_status read_back(lf_arena *arena, const char *path, const char **data, size_t *size, lf_error *error)
{
    struct stat info;
    FILE *file = fopen(path, "rbe");
    char *bytes = file && fstat(fileno(file), &info) == 0 && info.st_size <= MAX_OUTPUT
                      ? lf_arena_alloc(arena, (size_t)info.st_size + 1, 1)
                      : NULL;
    *size = bytes ? fread(bytes, 1, (size_t)info.st_size, file) : 0;
    *data = bytes;
    if (file)
        fclose(file);
    return bytes ? LF_OK : lf_fail_io(error, path, "is missing, or has over 1 GiB");
}

static lf_status run_in(lf_arena *arena, const char *folder, const lf_toolkit_job *job, lf_toolkit_result *result,
                        lf_error *error)
{
    const char *input_path = lf_arena_printf(arena, "%s/input.%s", folder, job->input ? job->extension : "");
    const char *output_path = lf_arena_printf(arena, "%s/output", folder);
    const char *log_path = lf_arena_printf(arena, "%s/log", folder);
    lf_list arguments = {0};
    lf_list_push(arena, &arguments, job->program);
    for (size_t i = 0; i < job->options.count; i++)
        lf_list_push(arena, &arguments, job->options.items[i]);
    const char *const last[] = {job->input ? input_path : NULL, "-o", output_path, NULL};
    for (size_t i = 0; i < LF_COUNT(last); i++)
        lf_list_push(arena, &arguments, last[i]);
    if (lf_arena_failed(arena))
        return lf_fail_memory(error);
    if (job->input)
        LF_TRY(lf_write_file(input_path, job->input, strlen(job->input), error));

    int ending = 0;
    const int failure = spawn_and_wait((char *const *)arguments.items, log_path, &ending);
    if (failure)
        return lf_fail(error, LF_ERROR_VENDOR, "cannot run %s: %s", job->program, strerror(failure));
    const char *log;
    LF_TRY(read_back(arena, log_path, &log, &(size_t){0}, error));
    result->log = renamed(arena, renamed(arena, log, output_path, "on its PTX"), input_path, job->name);
    if (!WIFEXITED(ending) || WEXITSTATUS(ending) != 0)
        return lf_fail(error, LF_ERROR_INPUT, "%s cannot compile %s:\n%s", lf_path_stem(arena, job->program), job->name,
                       *log ? result->log : "it gave no reason");
    return job->wants_output ? read_back(arena, output_path, &result->output, &result->size, error) : LF_OK;
}

lf_status lf_toolkit_run(lf_arena *arena, const lf_toolkit_job *job, lf_toolkit_result *result, lf_error *error)
{
    *result = (lf_toolkit_result){.log = ""};
    const char *folder;
    LF_TRY(lf_scratch_folder(arena, &folder, error));
    const lf_status status = run_in(arena, folder, job, result, error);
    lf_remove_scratch_folder(folder);
    return status;
}

int lf_toolkit_nearest_arch(lf_arena *arena, const char *ptxas, int wanted)
{
    lf_toolkit_job job = {.program = ptxas, .name = "nothing", .extension = "ptx", .input = ""};
    lf_toolkit_result help;
    lf_list_push(arena, &job.options, "--help");
    if (lf_toolkit_run(arena, &job, &help, NULL) != LF_OK)
        return 0;
    int newest = 0, oldest = 0;
    for (const char *at = help.log; (at = strstr(at, "'sm_")); at++) {
        const int known = lf_cuda_arch_number(at + 1);
        newest = known <= wanted && known > newest ? known : newest;
        oldest = oldest == 0 || (known > 0 && known < oldest) ? known : oldest;
    }
    return newest ? newest : oldest;
}
