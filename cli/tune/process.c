#include "cli/tune/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "cli/tune/printed_time.h"
#include "support/clock.h"

/* Of each stream, at least this much of the end is kept. */
enum {
    KEPT_OUTPUT = 1 << 20,
    STREAMS = 2
};

static volatile sig_atomic_t interrupted;

static void on_signal(int number)
{
    if (number != SIGCHLD)
        interrupted = 1;
}

static const int caught[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD};

void process_catch_signals(void)
{
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < LF_COUNT(caught); i++) {
        struct sigaction before;
        sigaction(caught[i], &action, &before);
        /* Under nohup, a hang-up must stay harmless. */
        if (caught[i] == SIGHUP && before.sa_handler == SIG_IGN)
            sigaction(SIGHUP, &before, NULL);
    }
}

bool process_interrupted(void)
{
    return interrupted;
}

typedef struct child {
    pid_t id;
    struct pollfd pipes[STREAMS];
    lf_text output[STREAMS];
    sigset_t usual_mask;
} child;

/* In a process group of its own, so that a time-out also ends whatever it started. Returns an errno. */
static int spawn(child *running, char *const *arguments, const int writers[STREAMS])
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, writers[0], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, writers[1], STDERR_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &running->usual_mask);
    const int failure = posix_spawnp(&running->id, arguments[0], &files, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

static int start(child *running, char *const *arguments)
{
    int writers[STREAMS] = {-1, -1}, failure = 0;
    for (int i = 0; i < STREAMS; i++) {
        int ends[2] = {-1, -1};
        if (pipe2(ends, O_CLOEXEC) != 0 || fcntl(ends[0], F_SETFL, O_NONBLOCK) != 0)
            failure = errno;
        running->pipes[i] = (struct pollfd){.fd = ends[0], .events = POLLIN};
        writers[i] = ends[1];
    }
    failure = failure ? failure : spawn(running, arguments, writers);
    for (int i = 0; i < STREAMS; i++)
        if (writers[i] >= 0)
            close(writers[i]);
    return failure;
}

/* Takes at most what a pipe can hold, so that endless output cannot keep us from the time-out. */
static void collect(child *running, int stream)
{
    struct pollfd *pipe = &running->pipes[stream];
    lf_text *text = &running->output[stream];
    char buffer[1 << 16];
    ssize_t length = -1;
    for (int reads = 0; reads < 16 && pipe->fd >= 0 && (length = read(pipe->fd, buffer, sizeof buffer)) > 0; reads++) {
        for (char *nul = buffer; (nul = memchr(nul, '\0', (size_t)(buffer + length - nul)));)
            *nul = ' ';
        lf_text_append(text, buffer, (size_t)length);
    }
    if (length == 0) {
        close(pipe->fd);
        pipe->fd = -1;
    }
    if (text->length > (size_t)2 * KEPT_OUTPUT) {
        memmove(text->data, text->data + text->length - KEPT_OUTPUT, KEPT_OUTPUT + 1);
        text->length = KEPT_OUTPUT;
    }
}

/* Signals are let in only during ppoll, so none slips between a check and the wait. Returns why it failed, or NULL. */
static const char *await(lf_arena *arena, child *running, double timeout_s)
{
    const int64_t started = lf_now_ns();
    int status = 0;
    while (waitpid(running->id, &status, WNOHANG) == 0) {
        const double left_ns = timeout_s * 1e9 - (double)(lf_now_ns() - started);
        if (interrupted || left_ns <= 0) {
            kill(-running->id, SIGKILL);
            waitpid(running->id, &status, 0);
            return interrupted ? "interrupted" : lf_arena_printf(arena, "timed out after %g s", timeout_s);
        }
        const struct timespec wait = {.tv_nsec = left_ns < 5e8 ? (long)left_ns : 500000000};
        ppoll(running->pipes, STREAMS, &wait, &running->usual_mask);
        for (int i = 0; i < STREAMS; i++)
            collect(running, i);
    }
    if (WIFSIGNALED(status))
        return lf_arena_printf(arena, "ended by signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status) ? lf_arena_printf(arena, "exit status %d", WEXITSTATUS(status)) : NULL;
}

lf_status process_run(lf_arena *arena, char *const *arguments, double timeout_s, process_result *result,
                      lf_error *error)
{
    child running = {0};
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < LF_COUNT(caught); i++)
        sigaddset(&held, caught[i]);
    sigprocmask(SIG_BLOCK, &held, &running.usual_mask);

    const int64_t started = lf_now_ns();
    const int failure = start(&running, arguments);
    result->failure = failure ? NULL : await(arena, &running, timeout_s);
    result->wall_us = (double)(lf_now_ns() - started) / 1e3;
    sigprocmask(SIG_SETMASK, &running.usual_mask, NULL);

    const char **texts[STREAMS] = {&result->out, &result->err};
    for (int i = 0; i < STREAMS; i++) {
        collect(&running, i);
        if (running.output[i].data)
            remove_terminal_codes(running.output[i].data);
        *texts[i] = lf_arena_string(arena, lf_text_string(&running.output[i]));
        lf_text_free(&running.output[i]);
        if (running.pipes[i].fd >= 0)
            close(running.pipes[i].fd);
    }
    return failure ? lf_fail(error, LF_ERROR_ARGUMENT, "cannot run '%s': %s", arguments[0], strerror(failure)) : LF_OK;
}
