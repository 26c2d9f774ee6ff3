#include "cli/output.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/args.h"
#include "cli/terminal.h"
#include "support/file.h"

/* Other spellings, and the formats that a name promises even where a command lacks them. */
static const struct {
    const char *ending, *format;
} ENDINGS[] = {
    {"json", "json"}, {"csv", "csv"},  {"html", "html"},   {"htm", "html"},
    {"yaml", "yaml"}, {"yml", "yaml"}, {"sarif", "sarif"},
};

static bool would_replace(const char *output, const char *input)
{
    struct stat written, read;
    if (stat(output, &written) != 0 || !S_ISREG(written.st_mode))
        return false;
    const int failed = strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &read) : stat(input, &read);
    return !failed && read.st_dev == written.st_dev && read.st_ino == written.st_ino;
}

lf_status cli_protect_inputs(cli *run, const char *flag, const char *output, const lf_list *paths)
{
    for (size_t i = 0; output && i < paths->count; i++)
        if (would_replace(output, paths->items[i]))
            return cli_fail(run, "%s would replace %s, which is an input", flag, output);
    return LF_OK;
}

static lf_status check_output(cli *run)
{
    LF_TRY(cli_protect_inputs(run, "-o", run->output_path, &run->paths));
    if (run->view->writes_folders && lf_is_folder(run->output_path))
        return LF_OK;
    return lf_check_writable(run->output_path, &run->error);
}

/* Leaves `*chosen` alone for an ending such as .txt, which says nothing. */
static lf_status format_of_ending(cli *run, const lf_list *formats, const char *ending, int *chosen)
{
    const char *promised = NULL;
    for (size_t i = 0; i < LF_COUNT(ENDINGS); i++)
        if (strcasecmp(ending, ENDINGS[i].ending) == 0)
            promised = ENDINGS[i].format;
    for (size_t i = 0; i < formats->count; i++) {
        if (strcasecmp(promised ? promised : ending, formats->items[i]) == 0) {
            *chosen = (int)i;
            return LF_OK;
        }
    }
    return promised ? cli_fail(run, "%s writes no %s; choose %s, with --format or by the name for -o",
                               run->command->name, promised, lf_list_join(run->arena, formats, ", ", " or "))
                    : LF_OK;
}

lf_status cli_choose_output(cli *run)
{
    const char *path = cli_value(run, "output");
    const char *dot = path ? strrchr(path, '.') : NULL;
    lf_list formats = {0};
    lf_list_split(run->arena, &formats, run->command->formats, '|');
    if (lf_arena_failed(run->arena))
        return lf_fail_memory(&run->error);
    int chosen = 0;
    const lf_field choice = {.type = LF_FIELD_CHOICE, .choices = run->command->formats};
    if (cli_has(run, "format"))
        LF_TRY(lf_field_parse(run->arena, &choice, "--format", cli_value(run, "format"), &chosen, &run->error));
    else if (dot)
        LF_TRY(format_of_ending(run, &formats, dot + 1, &chosen));
    run->format = formats.items[chosen];
    run->output_path = path && strcmp(path, "-") != 0 ? path : NULL;
    cli_detect_terminal(run);
    return run->output_path ? check_output(run) : LF_OK;
}

static void do_nothing(int number)
{
    (void)number;
}

/* A handler, since a benchmark that we start would inherit SIG_IGN. */
void cli_survive_full_files(void)
{
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = do_nothing}, NULL);
}

static bool holds_earlier_output(const char *path)
{
    struct stat info;
    return path && lf_is_replaceable(path) && stat(path, &info) == 0 && info.st_size > 0;
}

static void write_standard_output(cli *run, const char *text, size_t length)
{
    if (!run->output_problem && (fwrite(text, 1, length, stdout) != length || fflush(stdout) != 0))
        run->output_problem = errno;
}

/* What is bound for standard output goes there at once. The last write reports a failure. */
static void take_output(void *context, const char *text, size_t length)
{
    cli *run = context;
    if (run->output_path)
        lf_text_append(&run->out, text, length);
    else
        write_standard_output(run, text, length);
}

lf_status cli_print_report(cli *run)
{
    if (cli_format_is(run, "text") || cli_format_is(run, "html") || cli_format_is(run, "markdown") ||
        cli_format_is(run, "md")) {
        run->view->print(run, run->job->state);
        return LF_OK;
    }
    if (!run->output_path)
        signal(SIGPIPE, SIG_IGN);
    return lf_report_write(&run->job->report, run->format, take_output, run, &run->error);
}

lf_status cli_write_output(cli *run)
{
    lf_text *out = &run->out;

    if (out->failed || lf_arena_failed(run->arena))
        return lf_fail_memory(&run->error);
    if (run->job && run->job->poor && holds_earlier_output(run->output_path)) {
        cli_warn("%s is left as it was", run->output_path);
        return LF_OK;
    }
    signal(SIGPIPE, SIG_IGN); /* a reader such as `head` may leave early, and the exit status is still the answer */
    if (run->output_path)
        return lf_write_file(run->output_path, lf_text_string(out), out->length, &run->error);
    write_standard_output(run, lf_text_string(out), out->length);
    if (run->output_problem && run->output_problem != EPIPE)
        return lf_fail_io(&run->error, "standard output", "cannot write: %s", strerror(run->output_problem));
    return LF_OK;
}
