/* Joining the dry run that the environment names, the lock, and the end of a program that must not go on. */
#include "dryrun/runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "readers/binaries/linkage.h"

enum {
    NAP_MS = 10,
    ENDED_STATUS = 125
};

lf_runtime lf_rt = {.cuda_major = 13};

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pthread_once_t joined = PTHREAD_ONCE_INIT;
static _Thread_local int depth;
/* The program's own may write numbers with a comma. */
static locale_t plain_locale, programs_locale;

static void before_fork(void)
{
    pthread_mutex_lock(&lock);
}

static void after_fork(void)
{
    pthread_mutex_unlock(&lock);
}

static void in_child(void)
{
    const pthread_mutexattr_t *attributes = NULL;
    pthread_mutexattr_t recursive;
    if (pthread_mutexattr_init(&recursive) == 0 && pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE) == 0)
        attributes = &recursive;
    pthread_mutex_init(&lock, attributes);
    for (int i = 0; i < depth; i++)
        pthread_mutex_lock(&lock);
}

static lf_dry_state *map_state(const char *folder)
{
    const int descriptor = open(lf_arena_printf(lf_rt.arena, "%s/" LF_STATE_FILE, folder), O_RDWR | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    lf_dry_state *state = mmap(NULL, sizeof *state, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    close(descriptor);
    if (state == MAP_FAILED)
        return NULL;
    if (strcmp(state->version, LF_VERSION) == 0 && state->size == sizeof *state)
        return state;
    fputs("launchfit: the runtime library is from another build than the command\n", stderr);
    _exit(ENDED_STATUS);
}

static void join(void)
{
    lf_rt.arena = lf_must_have(lf_arena_new());
    lf_rt.folder = lf_arena_string(lf_rt.arena, getenv(LF_DRY_RUN_VARIABLE));
    plain_locale = newlocale(LC_ALL_MASK, "C", NULL);
    pthread_atfork(before_fork, after_fork, in_child);
    lf_dry_state *state = lf_rt.shared = lf_rt.folder ? map_state(lf_rt.folder) : NULL;
    if (!state)
        return;
    lf_device *device = &lf_rt.device;
    *device = state->device;
    lf_rt.hip = device->vendor == LF_VENDOR_AMD;
    device->name = state->name;
    device->arch = state->arch;
    device->compute_capability = state->compute_capability;
    device->vendor_name = lf_rt.hip ? "amd" : "nvidia";
    device->note = device->family = NULL;
    device->provenance = NULL;
}

/* This runs in every process of the run, so a program that a script starts is checked too, before its main. */
__attribute__((constructor)) static void check_linkage(void)
{
    pthread_once(&joined, join);
    const lf_linkage linkage = lf_rt.shared ? lf_read_linkage(lf_rt.arena, "/proc/self/exe") : (lf_linkage){0};
    if (!lf_has_static_runtime(&linkage))
        return;
    lf_rt.shared->static_runtime = true;
    lf_end_program(program_invocation_name);
}

/* The launcher ends all processes at once. A script or a child that went on would take what is left for the results. */
static _Noreturn void await_end(void)
{
    while (!lf_rt.shared->over && kill(lf_rt.shared->launcher, 0) == 0)
        poll(NULL, 0, NAP_MS);
    _exit(ENDED_STATUS);
}

api_error lf_lock(void)
{
    pthread_once(&joined, join);
    pthread_mutex_lock(&lock);
    if (depth++ == 0)
        programs_locale = uselocale(plain_locale);
    if (!lf_rt.shared)
        return API_NO_DEVICE;
    if (*lf_rt.shared->ended)
        await_end();
    lf_rt.shared->called = true;
    return lf_rt.fault;
}

void lf_unlock(const api_error *unused)
{
    (void)unused;
    if (--depth == 0)
        uselocale(programs_locale);
    pthread_mutex_unlock(&lock);
}

void *lf_must_have(void *memory)
{
    if (!memory)
        lf_end_program("since this machine's memory ran out");
    return memory;
}

void lf_end_program(const char *reason)
{
    if (ftrylockfile(stdout) == 0)
        fflush(stdout);
    if (lf_rt.shared) {
        if (!*lf_rt.shared->ended)
            snprintf(lf_rt.shared->ended, sizeof lf_rt.shared->ended, "%s", reason);
        lf_rt.shared->stopping = true;
        await_end();
    }
    _exit(ENDED_STATUS);
}
