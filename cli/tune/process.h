/* Running the user's benchmark: no shell, a time-out, and an end to it when we are interrupted. */
#ifndef CLI_TUNE_PROCESS_H
#define CLI_TUNE_PROCESS_H

#include "cli/cli.h"

typedef struct process_result {
    const char *failure;   /* such as "exit status 3"; NULL if it succeeded */
    const char *out, *err; /* the end of each stream */
    double wall_us;
} process_result;

/* From here on SIGINT, SIGTERM and SIGHUP only end the benchmark and set process_interrupted. */
void process_catch_signals(void);
bool process_interrupted(void);

/* Fails only if the program cannot be started. The strings are in `arena`. */
lf_status process_run(lf_arena *arena, char *const *arguments, double timeout_s, process_result *result,
                      lf_error *error);

#endif
