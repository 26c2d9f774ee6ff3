#include <string.h>

#include "cli/args.h"
#include "cli/build_input.h"
#include "cli/code_flags.h"
#include "cli/kernel_flags.h"
#include "cli/problem_flags.h"
#include "cli/terminal.h"
#include "cli/tune/command_line.h"
#include "cli/tune/stopwatch.h"
#include "cli/views/tuning.h"
#include "launchfit/search.h"
#include "support/file.h"
#include "support/format.h"
#include "support/map.h"
#include "support/statistics.h"

enum {
    MOST_REPEATS = 1000
};

typedef struct tuner {
    command_line command;
    stopwatch watch;
    lf_search *search;
    int64_t budget, repeats;
    double timeout_s, max_seconds;
    tuning_report report;
} tuner;

static lf_status read_limits(cli *run, tuner *tuning)
{
    LF_TRY(cli_count(run, "budget", &tuning->budget));
    LF_TRY(cli_count(run, "repeats", &tuning->repeats));
    LF_TRY(cli_real(run, "timeout", &tuning->timeout_s));
    LF_TRY(cli_real(run, "max-seconds", &tuning->max_seconds));
    LF_TRY(lf_check_range("--budget", tuning->budget, 1, INT64_MAX, &run->error));
    LF_TRY(lf_check_range("--repeats", tuning->repeats, 1, MOST_REPEATS, &run->error));
    if (tuning->timeout_s == 0 || tuning->max_seconds == 0)
        return cli_fail(run, "--timeout and --max-seconds must be more than 0");
    return LF_OK;
}

/* The benchmark runs here, so without -d the GPU is this machine's. */
static lf_status read_device(cli *run, const lf_device **device)
{
    const lf_device_list *devices;
    if (cli_has(run, "device") || cli_resolve(run, "live", &devices) != LF_OK)
        LF_TRY(cli_devices(run, &devices));
    if (cli_has(run, "device") && devices->count != 1)
        return cli_fail(run, "tune takes one device, the one that the benchmark runs on");
    *device = devices->devices[0];
    return LF_OK;
}

/* Otherwise a time would be put down to a block that never ran. */
static lf_status check_blocks_are_told(cli *run, const command_line *command, const lf_advice *advice)
{
    lf_map seen = {0};
    for (size_t i = 0; i < advice->candidate_count; i++) {
        lf_choice gridless = *advice->candidates[i];
        gridless.grid = (lf_dim3)LF_DIM3_UNKNOWN;
        const lf_list words = command_line_fill(run->arena, command, &gridless);
        const char *line = lf_list_join(run->arena, &words, "\n", "\n");
        const lf_choice *twin = lf_map_get(&seen, line, strlen(line));
        if (twin)
            return cli_fail(run,
                            "the command cannot tell a block of %s from one of %s: give it a placeholder for each "
                            "extent that varies, such as {block_x} {block_y}, "
                            "or narrow the choice with --block, --square or a 1-D --work",
                            lf_format_shape(run->arena, twin->block), lf_format_shape(run->arena, gridless.block));
        lf_map_put(run->arena, &seen, line, strlen(line), advice->candidates[i]);
    }
    return LF_OK;
}

/* A command that is not told the grid chooses its own, so each block is tried once. */
static lf_status search_blocks(cli *run, tuner *tuning, const lf_advice *advice)
{
    if (advice->traits->grid_stride > 0)
        cli_warn("the command has no {grid}, so it chooses its own grid, and those shown are only the model's");
    const int64_t count = lf_min((int64_t)advice->candidate_count, LF_MAX_CANDIDATES);
    return lf_search_among(advice->candidates, (size_t)count, &tuning->search, &run->error);
}

static lf_status read_kernel(cli *run, tuner *tuning, bool *has_code)
{
    tuning_report *report = &tuning->report;
    cli_code code = {0};
    LF_TRY(read_device(run, &report->device));
    LF_TRY(cli_read_code(run, &(lf_device_list){&report->device, 1}, 2 * lf_min(tuning->budget, LF_MAX_CANDIDATES),
                         &code));
    if (!code.plan)
        return cli_read_problem(run, report->device, &report->kernel, &report->problem);
    report->kernel = *code.plan->kernels[0];
    report->problem = *code.plan->problem;
    *has_code = code.code->builds[0]->analysis != NULL;
    return LF_OK;
}

/* A launch that gives wrong results may well be the fastest. */
static lf_status heed_trials(cli *run, const lf_advice *advice, bool has_code)
{
    const bool unchecked = advice->safety == LF_SAFETY_UNCHECKED;
    if (unchecked && has_code && !advice->present)
        return cli_fail(
            run, "%s To measure launches that nothing has checked, describe the kernel by flags in place of its file.",
            advice->reasons[0]);
    for (size_t i = 0; unchecked && i < advice->safety_reason_count; i++)
        cli_warn("%s", advice->reasons[i]);
    for (size_t i = 0; !advice->choice->found && i < advice->reason_count; i++)
        cli_warn("%s%s", i < advice->safety_reason_count ? "" : "no launch can run: ", advice->reasons[i]);
    return LF_OK;
}

static lf_status start_search(cli *run, tuner *tuning)
{
    tuning_report *report = &tuning->report;
    const lf_advice *advice;
    bool has_code = false;
    LF_TRY(read_kernel(run, tuning, &has_code));
    LF_TRY(lf_advise(report->device, &report->kernel, &report->problem, &advice, &run->error));
    LF_TRY(cli_keep(run, advice));
    LF_TRY(heed_trials(run, advice, has_code));
    if (tuning->command.has_grid && advice->choice->found && !lf_known(lf_volume(advice->choice->grid)))
        return cli_fail(run, "the command has a placeholder for the grid, which needs --work and a product for -d");
    LF_TRY(check_blocks_are_told(run, &tuning->command, advice));
    LF_TRY(tuning->command.has_grid
               ? lf_search_start(report->device, &report->kernel, &report->problem, &tuning->search, &run->error)
               : search_blocks(run, tuning, advice));
    report->candidate_count = lf_search_size(tuning->search);
    return cli_keep(run, tuning->search);
}

/* One run. Gives a time, or else the trial's failure. */
static lf_status run_once(cli *run, tuner *tuning, char *const *arguments, tuning_trial *trial, double *us)
{
    lf_arena *scratch = lf_arena_new();
    if (!scratch)
        return lf_fail_memory(&run->error);
    process_result result;
    const lf_status status = process_run(scratch, arguments, tuning->timeout_s, &result, &run->error);
    *us = status == LF_OK && !result.failure ? stopwatch_read(run, &tuning->watch, &result) : LF_UNKNOWN;
    /* Where the program's own name has a placeholder, only some builds may exist. */
    const bool missing_build = status != LF_OK && strcmp(arguments[0], tuning->command.words[0]) != 0;
    if (missing_build) {
        trial->failure = lf_arena_string(run->arena, run->error.message);
    } else if (status == LF_OK && *us < 0) {
        const char *said = last_line(scratch, *last_line(scratch, result.err) ? result.err : result.out);
        trial->failure =
            cli_string(run, "%s%s%s", result.failure ? result.failure : tuning->watch.failure, *said ? ": " : "", said);
    }
    lf_arena_free(scratch);
    return missing_build ? LF_OK : status;
}

/* An interrupt keeps the runs that finished; any other failure fails the candidate. */
static lf_status measure(cli *run, tuner *tuning, tuning_trial *trial)
{
    const lf_list words = command_line_fill(run->arena, &tuning->command, trial->choice);
    if (lf_arena_failed(run->arena))
        return lf_fail_memory(&run->error);
    double times[MOST_REPEATS];
    while (trial->runs < tuning->repeats && !trial->failure && !process_interrupted()) {
        LF_TRY(run_once(run, tuning, (char *const *)words.items, trial, &times[trial->runs]));
        trial->runs += !trial->failure;
    }
    if (process_interrupted())
        trial->failure = NULL;
    if (trial->runs > 0 && !trial->failure) {
        trial->duration_us = lf_median(times, (size_t)trial->runs);
        trial->fastest_us = times[0];
        trial->slowest_us = times[trial->runs - 1];
    }
    return LF_OK;
}

static int fastest_first(const void *left, const void *right)
{
    const tuning_trial *a = left, *b = right;
    if (a->duration_us == b->duration_us)
        return a->order < b->order ? -1 : 1;
    return b->failure || (!a->failure && a->duration_us < b->duration_us) ? -1 : 1;
}

/* The output file is kept current, so that results survive even a SIGKILL. A pipe would get every draft. */
static lf_status record(cli *run, tuner *tuning, const tuning_trial *trial)
{
    tuning_report *report = &tuning->report;
    lf_list_add(run->arena, &report->trials, trial, sizeof *trial);
    lf_list_sort(&report->trials, fastest_first);
    report->timing = tuning->watch.description;
    if (!cli_has(run, "quiet"))
        cli_report(
            "tune",
            cli_string(run, "%zu/%d block %s%s%s: %s", trial->order,
                       (int)lf_min(tuning->budget, (int64_t)report->candidate_count),
                       lf_format_shape(run->arena, trial->choice->block), tuning->command.has_grid ? " grid " : "",
                       tuning->command.has_grid ? lf_format_shape(run->arena, trial->choice->grid) : "",
                       trial->failure ? trial->failure : lf_format_duration(run->arena, 1e3 * trial->duration_us)));
    if (!run->output_path || !lf_is_replaceable(run->output_path) || !lf_search_best(tuning->search, NULL))
        return LF_OK;
    LF_TRY(print_tuning(run, report));
    /* If this fails, so will the last write, which reports it. */
    if (!run->out.failed)
        lf_write_file(run->output_path, lf_text_string(&run->out), run->out.length, NULL);
    lf_text_clear(&run->out);
    return LF_OK;
}

static lf_status explore(cli *run, tuner *tuning)
{
    const double started = process_clock_us();
    process_catch_signals();
    for (size_t order = 1; (int64_t)order <= tuning->budget && !process_interrupted(); order++) {
        tuning_trial trial = {lf_search_ask(tuning->search), order, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, 0, NULL};
        if (!trial.choice || (order > 1 && process_clock_us() - started > tuning->max_seconds * 1e6))
            break;
        LF_TRY(measure(run, tuning, &trial));
        if (trial.runs == 0 && !trial.failure)
            break;
        LF_TRY(lf_search_tell(tuning->search, trial.choice, trial.duration_us, &run->error));
        LF_TRY(record(run, tuning, &trial));
    }
    tuning->report.interrupted = process_interrupted();
    if (tuning->report.interrupted)
        cli_warn("interrupted; these are the results so far");
    run->answer_is_no = run->output_is_poor = !lf_search_best(tuning->search, NULL);
    return print_tuning(run, &tuning->report);
}

static lf_status run_tune(cli *run)
{
    tuner tuning = {.budget = 12, .repeats = 3, .timeout_s = 60, .max_seconds = 1e12};
    LF_TRY(command_line_read(run, &tuning.command));
    run->operands.count = run->operands_before_dashes;
    LF_TRY(cli_expect_operands(run, 0, 1, "a file"));
    LF_TRY(read_limits(run, &tuning));
    LF_TRY(start_search(run, &tuning));
    LF_TRY(stopwatch_start(run, &tuning.watch));
    const lf_status status = explore(run, &tuning);
    stopwatch_free(&tuning.watch);
    return status;
}

static const cli_flag_group measuring_flags = {
    "Measuring",
    (const cli_flag[]){
        {.name = "budget", "N", "candidates to measure (default 12)"},
        {.name = "repeats", "N", "runs of each, of which the median counts (default 3)"},
        {.name = "timeout", "SECONDS", "ends one run (default 60)"},
        {.name = "max-seconds", "SECONDS", "start no further candidate after this long"},
        {.name = "time-pattern", "REGEX", "finds the time in the output; its first group is the number"},
        {.name = "time-unit", STOPWATCH_UNITS, "of a time that is printed without one (default us)"},
        {.name = "wall", NULL, "take the command's wall time, whatever it prints"},
        {.name = "quiet", NULL, "no progress on standard error"},
        {0},
    },
};

const cli_command tune_command = {
    .name = "tune",
    .summary = "Which of the best candidates is fastest when measured?",
    .usage = "[FILE] -d DEVICE --work SHAPE [FLAGS] -- COMMAND...",
    .about = "Runs COMMAND without a shell, with {block_x}, {block_y}, {block_z}, {block} (threads), {grid_x}, "
             "{grid_y}, {grid_z}, {grid} (blocks) and {dynamic_smem} filled in. It starts with the advice, and lets "
             "each result correct the model before it chooses the next candidate.\n"
             "The time is the last one that the command prints, such as `1.25 ms` or `time_us=80`; or else a number "
             "alone on its last line; or else its wall time. A candidate that fails is recorded and passed over. After "
             "an interrupt the results so far are printed. CSV output is a launch table.\n"
             "FILE is read as for advise, and only launches that keep the kernel's results are measured. Without -d "
             "the GPU is this machine's.",
    .groups =
        (const cli_flag_group *const[]){&measuring_flags, &cli_device_flags, &cli_problem_flags, &cli_code_flags,
                                        &cli_source_flags, &cli_kernel_flags, &cli_smem_flags, &cli_trait_flags, NULL},
    .formats = "text|json|csv",
    .examples = "tune -d a100 --work 4096x4096 --preset stencil -- ./bench {block_x} {block_y}\n"
                "tune -d mi300x --work 1e9 --grid-stride --budget 20 -o tuned.csv -- ./sum -b {block_x} -g {grid}",
    .run = run_tune,
};
