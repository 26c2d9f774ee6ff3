/* One run of the program: it turns its arguments into a request, and the report into text. It decides nothing. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "commands/shared/devices.h"
#include "launchfit.h"

typedef struct cli cli;

/* How a command's report is shown to people. Its view defines `const cli_view cli_NAME_view`. */
typedef struct cli_view {
    /* Appends the formats that the library does not write, such as text and HTML. `report` is the command's struct. */
    void (*print)(cli *run, const void *report);
    /* Optional: refuses, before a long query, what `finish` could not do. */
    lf_status (*prepare)(cli *run);
    /* Optional: what only the program can do between the query and the output, such as writing other files. */
    lf_status (*finish)(cli *run, void *report);
    bool writes_folders;  /* -o may name a folder, which `finish` then fills */
    bool logs_progress;   /* where there is no terminal for a bar, each step gets a line */
    bool takes_a_command; /* what follows "--" is `after_dashes`, and no operand */
} cli_view;

struct cli {
    const lf_command *command;
    const cli_view *view;
    lf_arena *arena;  /* lasts for the whole run */
    lf_list settings; /* of lf_setting */
    lf_list operands, after_dashes;
    lf_list paths; /* all that the arguments could mean as files to read */
    const char *format;
    const char *output_path; /* or NULL */
    size_t width;            /* of the terminal, or 0 for no limit */
    bool colour;
    bool in_html_line; /* for terminal.c */

    const char *step; /* of the query, as last logged */
    lf_job *job;      /* behind the report */
    lf_text out;
    int output_problem; /* the errno of the first write to standard output that failed */
    bool written;       /* `finish` has seen to the output */
    lf_error error;
};

#define cli_fail(run, ...) lf_fail(&(run)->error, LF_ERROR_ARGUMENT, __VA_ARGS__)
/* A string that lasts for the run. */
#define cli_string(run, ...) lf_arena_printf((run)->arena, __VA_ARGS__)

static inline bool cli_format_is(const cli *run, const char *format)
{
    return lf_same_text(run->format, format);
}

#define cli_device_title(run, device) lf_device_title((run)->arena, device)

#endif
