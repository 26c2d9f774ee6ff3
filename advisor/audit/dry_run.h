/* From a command to the run of a launch log. */
#ifndef ADVISOR_AUDIT_DRY_RUN_H
#define ADVISOR_AUDIT_DRY_RUN_H

#include "readers/launch_log.h"
#include "runtime/dry_run.h"

/* Refuses what plainly cannot be run this way, on any of the devices. */
lf_status lf_check_dry_run(lf_arena *arena, const char *program, const lf_device *const *devices, size_t count,
                           lf_error *error);
/* The run lives in `arena`. Fails too if the program never came to the runtime. */
lf_status lf_make_dry_run(lf_arena *arena, const lf_dry_request *request, lf_logged_run *run, bool *interrupted,
                          lf_error *error);

typedef struct lf_run_totals {
    int64_t executed, skipped, refused;
    bool faulted;
    bool program_failed; /* and no skip excuses that */
} lf_run_totals;

lf_run_totals lf_total_run(const lf_logged_run *run);

#endif
