/* Where the output of `launchfit validate` goes. */
#include "cli/views/validate.h"

#include <string.h>

#include "cli/args.h"
#include "cli/output.h"
#include "cli/terminal.h"
#include "support/file.h"

static lf_status check_save(cli *run)
{
    const char *save = cli_value(run, "save");
    if (save && lf_same_text(save, run->output_path))
        return cli_fail(run, "--save and -o name the same file");
    const char *replay = cli_value(run, "replay");
    LF_TRY(cli_protect_inputs(run, "--save", save, &(lf_list){(void **)&replay, replay != NULL, 1}));
    return save ? lf_check_writable(save, &run->error) : LF_OK;
}

static lf_status write_now(cli *run)
{
    LF_TRY(cli_print_report(run));
    return cli_write_output(run);
}

static lf_status write_files(cli *run, void *state)
{
    const lf_validate_report *report = state;
    if (!report->validation) {
        LF_TRY(write_now(run));
        return cli_fail(run, "%s has the measurements, without verdicts",
                        run->output_path ? run->output_path : "the output");
    }
    /* A file for scripts does not take the report away from the person at the terminal. */
    if (run->output_path && !cli_format_is(run, "text")) {
        LF_TRY(write_now(run));
        lf_text_clear(&run->out);
        run->output_path = NULL;
        run->format = "text";
        cli_detect_terminal(run);
    }
    if (!report->save || !report->validation->calibrated)
        return LF_OK;
    if (cli_protect_inputs(run, "--save", report->save, &run->job->read.paths) != LF_OK) {
        const lf_error refusal = run->error;
        LF_TRY(write_now(run)); /* the measurements took minutes */
        return cli_fail(run, "%s", refusal.message);
    }
    const char *yaml;
    LF_TRY(lf_report_text(&run->job->report, "yaml", &yaml, &run->error));
    LF_TRY(lf_arena_own(run->arena, yaml) ? LF_OK : lf_fail_memory(&run->error));
    return lf_write_file(report->save, yaml, strlen(yaml), &run->error);
}

static void print_report(cli *run, const void *state)
{
    const lf_validate_report *report = state;
    (cli_format_is(run, "html") ? print_validation_html : print_validation_text)(run, report->validation, report->all);
}

const cli_view cli_validate_view = {
    .print = print_report, .prepare = check_save, .finish = write_files, .logs_progress = true};
