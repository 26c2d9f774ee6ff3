/* Compilers in processes of their own: nvcc and ptxas, run without a shell in a folder that is then removed. */
#ifndef RUNTIME_TOOLKIT_H
#define RUNTIME_TOOLKIT_H

#include "support/arena.h"

/* The program's path or NULL. If LAUNCHFIT_CUDA_BIN is set, only that folder is tried. */
const char *lf_toolkit_find(lf_arena *arena, const char *program);
/* Of the targets that `ptxas` knows, as in 90 for sm_90, the newest up to `wanted`, else the oldest. 0 on failure. */
int lf_toolkit_nearest_arch(lf_arena *arena, const char *ptxas, int wanted);

typedef struct lf_toolkit_job {
    const char *program;
    const char *name;      /* of the user's file, for messages */
    const char *extension; /* that the program expects of its input */
    const char *input;
    lf_list options;
    bool wants_output;
} lf_toolkit_job;

typedef struct lf_toolkit_result {
    const char *log;    /* never NULL, and there after a failure too */
    const char *output; /* followed by a NUL */
    size_t size;
} lf_toolkit_result;

/* Runs PROGRAM OPTIONS INPUT -o OUTPUT, or without an input PROGRAM OPTIONS. A failure of the program is an
 * LF_ERROR_INPUT that quotes its log. */
lf_status lf_toolkit_run(lf_arena *arena, const lf_toolkit_job *job, lf_toolkit_result *result, lf_error *error);

/* A new folder under TMPDIR, and its removal with all that is in it. */
lf_status lf_scratch_folder(lf_arena *arena, const char **folder, lf_error *error);
void lf_remove_scratch_folder(const char *folder);

#endif
