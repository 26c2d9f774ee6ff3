/* Our own launch log, as `dry-run` saves it. */
#include "readers/profiles/logged_run.h"
#include "support/error.h"

static lf_likeness recognise(const char *head, size_t length)
{
    (void)length;
    return lf_is_launch_log(head) ? LF_CERTAIN : LF_UNLIKE;
}

lf_status lf_profile_add_run(lf_profile *profile, const lf_logged_run *run, int64_t id, lf_error *error)
{
    profile->format = "launch-log";
    for (size_t i = 0; i < run->launches.count; i++) {
        const lf_logged_launch *logged = run->launches.items[i];
        lf_profile_row row = LF_PROFILE_ROW_INIT;
        row.name = logged->symbol;
        row.device_id = id;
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

static lf_status read_log(lf_source *source, lf_profile *profile, lf_error *error)
{
    lf_launch_log *log = lf_arena_alloc(profile->arena, 1, sizeof *log);
    if (!log)
        return lf_fail_memory(error);
    LF_TRY(lf_read_launch_log(profile->arena, source, log, error));
    profile->launch_log = log;
    profile->may_be_empty = true;
    lf_profile_note(profile, "its times are predicted, and none was measured");
    for (size_t i = 0; i < log->runs.count; i++) {
        const lf_logged_run *run = log->runs.items[i];
        const lf_device_hint hint = lf_hint_of_run(run);
        lf_profile_add_device(profile, (int64_t)i, &hint);
        LF_TRY(lf_profile_add_run(profile, run, (int64_t)i, error));
        lf_profile_end_run(profile);
    }
    return LF_OK;
}

const lf_profile_format lf_launch_log_format = {"launch-log", recognise, read_log, LF_UNKNOWN, true};
