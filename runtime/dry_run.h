/*
 * Running a program on the runtime of dryrun/. The two share a folder with two files: a state that each maps, and a
 * journal to which the runtime appends. So whatever becomes of the program, the launches so far are there.
 */
#ifndef RUNTIME_DRY_RUN_H
#define RUNTIME_DRY_RUN_H

#include <stdatomic.h>

#include "model/device.h"
#include "support/arena.h"

#define LF_DRY_RUN_VARIABLE "LAUNCHFIT_DRY_RUN" /* has the folder */
#define LF_STATE_FILE "state"
/* Each entry is an lf_logged_run in JSON and then a NUL. A launch takes the place of an earlier one with its number. */
#define LF_JOURNAL_FILE "journal"

enum {
    LF_MOST_SHAPES = 4096,   /* beyond which the grids of a kernel and block count as one */
    LF_MOST_TALLIES = 16384, /* with those, and with launches that are refused */
    LF_LONGEST_WORDS = 1024
};

typedef struct lf_tally {
    atomic_llong calls, executed, skipped, predicted_ns;
} lf_tally;

typedef struct lf_dry_state {
    char version[32];
    size_t size;
    lf_device device; /* with no pointers */
    char name[256], arch[64], compute_capability[16];
    int64_t budget_ns;
    bool keep_going;
    int launcher; /* its process */

    atomic_llong executing_ns, counting_ns, advising_ns, launches, tally_count;
    atomic_bool called, stopping;
    atomic_bool over;             /* the launcher has ended the program, or seen it end */
    atomic_int in_host_function;  /* how many processes are */
    bool static_runtime;          /* is why it was ended */
    char ended[LF_LONGEST_WORDS]; /* why the runtime ended the program */
    char diverged[LF_LONGEST_WORDS];
    lf_tally tallies[LF_MOST_TALLIES];
} lf_dry_state;

typedef struct lf_dry_request {
    const char *const *command; /* ended by NULL */
    const lf_device *device;
    double budget_s;
    bool keep_going;
    lf_text *input; /* if it is set, what a pipe on standard input gives is kept here, and given again to each run */
    /* Called a few times a second. If it returns false the program is interrupted. */
    bool (*watch)(void *context, const lf_dry_state *state, double seconds);
    void *context;
} lf_dry_request;

typedef struct lf_dry_outcome {
    /* The caller sets these two. Each entry of the journal is passed on in turn. */
    lf_status (*take_entry)(void *context, const char *entry);
    void *context;
    int64_t exit_status; /* as a shell gives it */
    int signal;          /* that killed it, or 0 */
    bool interrupted;
    const lf_dry_state *state;
} lf_dry_outcome;

/* The file that a command's first word stands for, or NULL. */
const char *lf_find_program(lf_arena *arena, const char *name);
/* Its standard output goes to standard error. The outcome lives in `arena`. */
lf_status lf_dry_run_program(lf_arena *arena, const lf_dry_request *request, lf_dry_outcome *outcome, lf_error *error);

/* process_tree.c. `root` is a child of this process that has not been waited for. */
void lf_kill_process_tree(lf_arena *arena, int root);

/* source_lines.c. For each stack of an lf_logged_launch, its first line that is the program's own; or NULL. */
lf_list lf_find_source_lines(lf_arena *arena, const lf_list *stacks);

#endif
