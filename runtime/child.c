#include "runtime/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/error.h"
#include "support/text.h"

enum {
    QUOTED_BYTES = 400
};

struct lf_child_outcome {
    bool returned;
    lf_status status;
    lf_error error;
};

static void leave_at_once(void)
{
    _exit(EXIT_FAILURE);
}

/* Adds `lead` and the end of what is in `output` to the message, if there is anything. */
static void quote_tail(int output, const char *lead, lf_error *error)
{
    char tail[QUOTED_BYTES + 1] = "";
    const off_t from = lf_max(0, lseek(output, 0, SEEK_END) - QUOTED_BYTES);
    const ssize_t length = pread(output, tail, QUOTED_BYTES, from);
    for (ssize_t i = 0; i < length; i++)
        if ((unsigned char)tail[i] < ' ')
            tail[i] = ' ';
    const char *words = lf_trim(tail);
    if (!error || !*words)
        return;
    const size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, "%s%s%s", lead, from > 0 ? "..." : "", words);
}

void lf_child_quote_output(lf_error *error)
{
    quote_tail(STDERR_FILENO, "; the vendor's library printed: ", error);
    if (ftruncate(STDERR_FILENO, 0) == 0)
        lseek(STDERR_FILENO, 0, SEEK_SET);
}

static _Noreturn void be_child(const lf_child *child, pid_t parent, lf_child_work *work, void *context)
{
    /* An orphan would keep the GPU. The parent may have died before the request took hold. */
    prctl(PR_SET_PDEATHSIG, (unsigned long)SIGKILL);
    if (getppid() != parent)
        leave_at_once();
    dup2(child->output, STDOUT_FILENO);
    dup2(child->output, STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* LLVM calls exit on a fatal error, which must not run the caller's handlers or write its buffers again. */
    atexit(leave_at_once);
    child->outcome->status = work(context, &child->outcome->error);
    if (child->outcome->status != LF_OK)
        lf_child_quote_output(&child->outcome->error);
    child->outcome->returned = true;
    _exit(EXIT_SUCCESS);
}

static void release(const lf_child *child)
{
    if (child->outcome != MAP_FAILED)
        munmap(child->outcome, sizeof *child->outcome);
    if (child->output >= 0)
        close(child->output);
}

lf_status lf_child_start(lf_child *child, lf_child_work *work, void *context, const char *what, lf_error *error)
{
    *child = (lf_child){.id = -1, .what = what, .output = memfd_create("launchfit", MFD_CLOEXEC)};
    if (child->output < 0) /* Linux before 3.17 */
        child->output = open("/dev/null", O_RDWR | O_CLOEXEC);
    child->outcome = mmap(NULL, sizeof *child->outcome, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const pid_t parent = getpid();
    if (child->output >= 0 && child->outcome != MAP_FAILED)
        child->id = fork();
    if (child->id == 0)
        be_child(child, parent, work, context);
    if (child->id > 0)
        return LF_OK;
    lf_error_set(error, LF_ERROR_VENDOR, NULL, LF_UNKNOWN, "%s could not be started: %s", what, strerror(errno));
    release(child);
    return LF_ERROR_VENDOR;
}

int lf_await_process(pid_t id, int *ending)
{
    while (waitpid(id, ending, 0) < 0)
        if (errno != EINTR)
            return errno;
    return 0;
}

static lf_status describe_crash(const lf_child *child, int ending, lf_error *error)
{
    lf_error_set(error, LF_ERROR_VENDOR, NULL, LF_UNKNOWN, "%s crashed (%s)", child->what,
                 WIFSIGNALED(ending) ? strsignal(WTERMSIG(ending)) : "it ended early");
    quote_tail(child->output, ": ", error);
    return LF_ERROR_VENDOR;
}

static lf_status conclude(const lf_child *child, int ending, lf_error *error)
{
    const struct lf_child_outcome *outcome = child->outcome;
    const lf_status status = outcome->returned ? outcome->status : describe_crash(child, ending, error);
    if (outcome->returned && status != LF_OK && error)
        *error = outcome->error;
    release(child);
    return status;
}

lf_status lf_child_finish(const lf_child *child, lf_error *error)
{
    /* A caller that ignores SIGCHLD gets no ending, but is still kept waiting until there is an outcome. */
    int ending = 0;
    lf_await_process(child->id, &ending);
    return conclude(child, ending, error);
}

static bool ends_within(pid_t id, double seconds, int *ending)
{
    const int step_us = 2000;
    for (int64_t waited_us = 0; waitpid(id, ending, WNOHANG) == 0; waited_us += step_us) {
        if ((double)waited_us >= 1e6 * seconds)
            return false;
        usleep(step_us);
    }
    return true;
}

lf_status lf_child_finish_within(const lf_child *child, double seconds, lf_error *error)
{
    int ending = 0;
    if (ends_within(child->id, seconds, &ending))
        return conclude(child, ending, error);
    kill(child->id, SIGKILL);
    ends_within(child->id, 2, &ending); /* one that is stuck inside a driver may never end */
    if (child->outcome->returned)
        return conclude(child, ending, error);
    lf_error_set(error, LF_ERROR_VENDOR, NULL, LF_UNKNOWN, "%s hung, and was killed", child->what);
    quote_tail(child->output, ": ", error);
    release(child);
    return LF_ERROR_VENDOR;
}

lf_status lf_run_isolated(lf_child_work *work, void *context, const char *what, lf_error *error)
{
    lf_child child;
    LF_TRY(lf_child_start(&child, work, context, what, error));
    return lf_child_finish(&child, error);
}
