/* Work in a forked process, so that a vendor's library which aborts, exits or prints does none of it to the caller. */
#ifndef RUNTIME_CHILD_H
#define RUNTIME_CHILD_H

#include <sys/types.h>

#include "launchfit/base.h"

/* It starts with a copy of the caller's memory, and only its status and error come back. */
typedef lf_status lf_child_work(void *context, lf_error *error);

typedef struct lf_child {
    pid_t id;
    const char *what;
    int output; /* a file with all that it prints */
    struct lf_child_outcome *outcome;
} lf_child;

/* `what` is the subject of messages. A child dies with the thread that started it, which must finish it. */
lf_status lf_child_start(lf_child *child, lf_child_work *work, void *context, const char *what, lf_error *error);
/* Waits for the work's status. A crash is an LF_ERROR_VENDOR. Any failure quotes the last that the child printed. */
lf_status lf_child_finish(const lf_child *child, lf_error *error);
/* The same, but a child that has not ended within `seconds` is killed, and has hung unless its work had returned. */
lf_status lf_child_finish_within(const lf_child *child, double seconds, lf_error *error);
/* Both steps. */
lf_status lf_run_isolated(lf_child_work *work, void *context, const char *what, lf_error *error);

/* Only for a child, whose work goes on after a failure: quotes the last that it printed, and forgets all of that. */
void lf_child_quote_output(lf_error *error);

/* waitpid, through signals. Returns an errno. */
int lf_await_process(pid_t id, int *ending);

#endif
