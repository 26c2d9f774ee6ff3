#include "runtime/dry_run.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/toolkit.h"
#include "support/clock.h"
#include "support/error.h"
#include "support/file.h"

#define RUNTIME "liblaunchfit-runtime.so"

enum {
    GRACE_S = 2, /* between an interrupt and a kill */
    LONGEST_NAP_MS = 100,
    MOST_KEPT_INPUT = 1 << 30
};

/* They are empty. Being loaded first, they keep the loader from the vendors' own, even where a program names its
 * folder. */
static const char *const preloaded[] = {
    RUNTIME, "libcudart.so.12", "libcudart.so.13", "libamdhip64.so.5", "libamdhip64.so.6", "libamdhip64.so.7"};

typedef struct supervisor {
    lf_arena *arena;
    const lf_dry_request *request;
    const char *folder;
    lf_dry_state *state;
    int libraries; /* a descriptor of their folder */
    pid_t program;
    int feed; /* to its standard input, or -1 */
    size_t fed;
    lf_error *error;
} supervisor;

const char *lf_find_program(lf_arena *arena, const char *name)
{
    lf_list folders = {0};
    if (strchr(name, '/'))
        return lf_is_file(name) ? name : NULL;
    lf_list_split(arena, &folders, getenv("PATH"), ':');
    for (size_t i = 0; i < folders.count; i++) {
        const char *folder = folders.items[i], *path = lf_arena_printf(arena, "%s/%s", *folder ? folder : ".", name);
        if (lf_is_file(path) && access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

/* Beside the program in its build folder, or where `make install` puts them relative to the program or the library. */
static const char *find_libraries(lf_arena *arena)
{
    static const char *const places[] = {"dryrun", "launchfit", "../launchfit", "../lib/launchfit"};
    const char *named = getenv("LAUNCHFIT_RUNTIME_FOLDER");
    Dl_info info = {0};
    dladdr(places, &info);
    const char *const owners[] = {info.dli_fname && strstr(info.dli_fname, ".so") ? lf_real_path(arena, info.dli_fname)
                                                                                  : NULL,
                                  lf_real_path(arena, "/proc/self/exe")};
    for (size_t i = 0; i < LF_COUNT(owners) * LF_COUNT(places); i++) {
        const char *owner = owners[i / LF_COUNT(places)];
        const char *folder = named ? named : owner ? lf_path_beside(arena, owner, places[i % LF_COUNT(places)]) : NULL;
        if (folder && lf_is_file(lf_arena_printf(arena, "%s/" RUNTIME, folder)))
            return lf_real_path(arena, folder);
    }
    return NULL;
}

static void put_first(lf_arena *arena, lf_list *variables, const char *name, const char *value, const char *separator)
{
    const char *old = separator ? getenv(name) : NULL, *start = lf_arena_printf(arena, "%s=", name);
    size_t kept = 0;
    for (size_t i = 0; i < variables->count; i++)
        if (!lf_after_prefix(variables->items[i], start))
            variables->items[kept++] = variables->items[i];
    variables->count = kept;
    lf_list_printf(arena, variables, "%s%s%s%s", start, value, old && *old ? separator : "", old ? old : "");
}

static lf_list make_environment(const supervisor *s, const char *libraries)
{
    lf_list variables = {0}, paths = {0};
    for (char **variable = environ; *variable; variable++)
        lf_list_push(s->arena, &variables, *variable);
    if (strpbrk(libraries, " :;$")) /* which the loader would take apart */
        libraries = lf_arena_printf(s->arena, "/proc/%d/fd/%d", getpid(), s->libraries);
    for (size_t i = 0; i < LF_COUNT(preloaded); i++)
        lf_list_printf(s->arena, &paths, "%s/%s", libraries, preloaded[i]);
    put_first(s->arena, &variables, "LD_PRELOAD", lf_list_join(s->arena, &paths, ":", ":"), ":");
    put_first(s->arena, &variables, "LD_LIBRARY_PATH", libraries, ":");
    put_first(s->arena, &variables, "ASAN_OPTIONS", "verify_asan_link_order=0", ":");
    put_first(s->arena, &variables, "CUDA_VISIBLE_DEVICES", "",
              NULL); /* nothing is to reach a real GPU with our pointers */
    put_first(s->arena, &variables, LF_DRY_RUN_VARIABLE, s->folder, NULL);
    lf_list_push(s->arena, &variables, NULL);
    return variables;
}

static lf_status share_state(supervisor *s)
{
    const lf_device *device = s->request->device;
    const int descriptor =
        open(lf_arena_printf(s->arena, "%s/" LF_STATE_FILE, s->folder), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    void *mapped = descriptor >= 0 && (errno = posix_fallocate(descriptor, 0, sizeof *s->state)) == 0
                       ? mmap(NULL, sizeof *s->state, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
                       : MAP_FAILED;
    const int cause = errno;
    if (descriptor >= 0)
        close(descriptor);
    if (mapped == MAP_FAILED)
        return lf_fail_io(s->error, s->folder, "cannot be written: %s", strerror(cause));
    lf_dry_state *state = s->state = mapped;
    state->size = sizeof *state;
    state->device = *device;
    state->budget_ns = (int64_t)(1e9 * s->request->budget_s);
    state->keep_going = s->request->keep_going;
    state->launcher = getpid();
    snprintf(state->version, sizeof state->version, "%s", LF_VERSION);
    snprintf(state->name, sizeof state->name, "%s", device->name);
    snprintf(state->arch, sizeof state->arch, "%s", device->arch);
    snprintf(state->compute_capability, sizeof state->compute_capability, "%s",
             device->compute_capability ? device->compute_capability : "");
    return LF_OK;
}

static bool is_piped(void)
{
    struct stat info;
    return fstat(STDIN_FILENO, &info) == 0 && (S_ISFIFO(info.st_mode) || S_ISSOCK(info.st_mode));
}

static lf_status start_program(supervisor *s, const char *libraries)
{
    const char *const *command = s->request->command;
    const lf_list environment = make_environment(s, libraries);
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t usual;
    int ends[2] = {-1, -1};
    if (lf_arena_failed(s->arena))
        return lf_fail_memory(s->error);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (s->request->input && is_piped() && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0)
        posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    posix_spawnattr_init(&attributes);
    sigemptyset(&usual);
    sigaddset(&usual, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &usual);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    const int failure = posix_spawnp(&s->program, command[0], &actions, &attributes, (char *const *)command,
                                     (char *const *)environment.items);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (ends[0] >= 0)
        close(ends[0]);
    s->feed = ends[1];
    return failure ? lf_fail_io(s->error, command[0], "cannot be run: %s", strerror(failure)) : LF_OK;
}

/* Waits for a while, and meanwhile passes input on. It reads more only when the program has taken the rest. */
static void nap(supervisor *s, int milliseconds)
{
    lf_text *input = s->request->input;
    const bool behind = s->feed >= 0 && s->fed < input->length;
    struct pollfd end = {s->feed < 0 ? -1 : behind ? s->feed : STDIN_FILENO, behind ? POLLOUT : POLLIN, 0};
    char buffer[PIPE_BUF * 16];
    if (poll(&end, 1, milliseconds) <= 0)
        return;
    const ssize_t moved = behind
                              ? send(s->feed, input->data + s->fed, input->length - s->fed, MSG_NOSIGNAL | MSG_DONTWAIT)
                              : read(STDIN_FILENO, buffer, sizeof buffer);
    if (moved > 0 && behind) {
        s->fed += (size_t)moved;
    } else if (moved > 0 && input->length < MOST_KEPT_INPUT) {
        lf_text_append(input, buffer, (size_t)moved);
    } else if (moved >= 0 || (errno != EINTR && errno != EAGAIN)) {
        input->failed |= moved > 0;
        close(s->feed);
        s->feed = -1;
    }
}

static void await_program(supervisor *s, lf_dry_outcome *outcome)
{
    const int64_t start = lf_now_ns();
    double interrupted_at = 0;
    int status = 0;
    for (int pause = 1; waitpid(s->program, &status, WNOHANG) == 0; pause = (int)lf_min(pause + 1, LONGEST_NAP_MS)) {
        const double seconds = (double)(lf_now_ns() - start) / 1e9;
        if (!outcome->interrupted && !s->request->watch(s->request->context, s->state, seconds)) {
            outcome->interrupted = true;
            s->state->stopping = true;
            interrupted_at = seconds;
            kill(s->program, SIGINT);
        }
        if (s->state->stopping && (!outcome->interrupted || seconds > interrupted_at + GRACE_S))
            lf_kill_process_tree(s->arena, s->program);
        nap(s, pause);
    }
    s->state->over = true;
    outcome->interrupted |= !s->request->watch(s->request->context, s->state, 0);
    outcome->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    outcome->exit_status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

/* A last entry without its NUL was cut off by a crash. */
static lf_status read_journal(const supervisor *s, const lf_dry_outcome *outcome)
{
    FILE *journal = fopen(lf_arena_printf(s->arena, "%s/" LF_JOURNAL_FILE, s->folder), "re");
    char *entry = NULL;
    size_t room = 0;
    lf_status status = LF_OK;
    for (ssize_t length;
         status == LF_OK && journal && (length = getdelim(&entry, &room, '\0', journal)) > 0 && !entry[length - 1];)
        status = outcome->take_entry(outcome->context, entry);
    free(entry);
    if (journal)
        fclose(journal);
    return status;
}

static lf_status supervise(supervisor *s, const char *libraries, lf_dry_outcome *outcome)
{
    const off_t place = lseek(STDIN_FILENO, 0, SEEK_CUR);
    LF_TRY(share_state(s));
    LF_TRY(start_program(s, libraries));
    await_program(s, outcome);
    if (s->request->input && place >= 0)
        lseek(STDIN_FILENO, place, SEEK_SET);
    if (s->request->input && s->request->input->failed)
        return lf_fail(s->error, LF_ERROR_INPUT,
                       "standard input has over 1 GiB, too much to keep for the next device; give a file");
    outcome->state = lf_arena_copy(s->arena, s->state, sizeof *s->state);
    return lf_arena_failed(s->arena) ? lf_fail_memory(s->error) : read_journal(s, outcome);
}

lf_status lf_dry_run_program(lf_arena *arena, const lf_dry_request *request, lf_dry_outcome *outcome, lf_error *error)
{
    supervisor s = {.arena = arena, .request = request, .feed = -1, .error = error};
    const char *libraries = find_libraries(arena);
    if (!libraries)
        return lf_fail(error, LF_ERROR_NOT_FOUND,
                       "a dry run needs " RUNTIME ", which `make` builds and `make install` puts in lib/launchfit; "
                       "LAUNCHFIT_RUNTIME_FOLDER names another folder");
    LF_TRY(lf_scratch_folder(arena, &s.folder, error));
    s.folder = lf_real_path(arena, s.folder);
    s.libraries = open(libraries, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const lf_status status = s.folder ? supervise(&s, libraries, outcome) : lf_fail_memory(error);
    if (s.state)
        munmap(s.state, sizeof *s.state);
    if (s.feed >= 0)
        close(s.feed);
    if (s.libraries >= 0)
        close(s.libraries);
    if (s.folder)
        lf_remove_scratch_folder(s.folder);
    return status;
}
