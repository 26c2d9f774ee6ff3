/* Our own launch log, as `dry-run` saves it. */
#include "readers/profiles/logged_run.h"
#include "support/error.h"

static lf_likeness recognise(const char *head, size_t length)
{
    (void)length;
    return lf_is_launch_log(head) ? LF_CERTAIN : LF_UNLIKE;
}

static lf_status add_launches(lf_profile *profile, const lf_logged_run *run, lf_error *error)
{
    for (size_t i = 0; i < run->launches.count; i++) {
        const lf_logged_launch *logged = run->launches.items[i];
        lf_profile_row row = LF_PROFILE_ROW_INIT;
        row.name = logged->symbol;
        row.calls = logged->calls;
        row.kernel = logged->kernel;
        row.launch = logged->launch;
        row.launch.duration_ns = logged->refused ? LF_UNKNOWN : logged->predicted_ns;
        row.failed = logged->refused;
        row.logged = logged;
        LF_TRY(lf_profile_add(profile, &row, NULL, error));
    }
    return LF_OK;
}

lf_status lf_profile_of_run(lf_arena *arena, const char *path, const lf_logged_run *run, lf_profile *profile,
                            lf_error *error)
{
    *profile = (lf_profile){.arena = arena,
                            .path = path,
                            .format = "launch-log",
                            .vendor = LF_UNKNOWN,
                            .logged_run = run,
                            .mean_launch_call_ns = LF_UNKNOWN,
                            .rank = LF_UNKNOWN,
                            .time = LF_TIME_USE_UNKNOWN};
    LF_TRY(add_launches(profile, run, error));
    return lf_profile_end_run(profile, error);
}

static lf_status read_log(lf_source *source, lf_profile *profile, lf_error *error)
{
    lf_launch_log *log = lf_arena_alloc(profile->arena, 1, sizeof *log);
    profile->launch_log = log;
    profile->may_be_empty = true;
    return log ? lf_read_launch_log(profile->arena, source, log, error) : lf_fail_memory(error);
}

const lf_profile_format lf_launch_log_format = {"launch-log", recognise, read_log, LF_UNKNOWN, true};
