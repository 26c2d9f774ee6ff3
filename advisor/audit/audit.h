/* An audit of inputs that may be in memory. */
#ifndef ADVISOR_AUDIT_AUDIT_H
#define ADVISOR_AUDIT_AUDIT_H

#include "launchfit/audit.h"
#include "model/profile_rows.h"
#include "model/time_use.h"
#include "readers/launch_log.h"

/* As lf_audit_files. A buffer takes the place of the file of its name, even that of a profile's companion. */
lf_status lf_audit_inputs(const lf_catalog *catalog, lf_buffers buffers, const char *const *paths, size_t path_count,
                          const lf_audit_options *options, const lf_audit **audit, lf_error *error);
/* Of a dry run. Each run is an input, on the device with its index. The log must outlive the result. */
lf_status lf_audit_log(const lf_catalog *catalog, const lf_launch_log *log, const lf_device *const *devices,
                       const lf_audit **audit, lf_error *error);

/* Each input of an audit is the first member of one. */
typedef struct lf_audited_file {
    lf_audit_input input;
    const lf_logged_run *run; /* NULL unless it is from a launch log */
    lf_time_use time;
} lf_audited_file;

static inline const lf_time_use *lf_time_use_of(const lf_audit_input *input)
{
    return &((const lf_audited_file *)input)->time;
}

static inline const lf_logged_run *lf_run_of(const lf_audit_input *input)
{
    return ((const lf_audited_file *)input)->run;
}

/* A kernel's launch is a member of its group. */
static inline const lf_profile_group *lf_group_of(const lf_audit_kernel *kernel)
{
    return (const lf_profile_group *)((const char *)kernel->launch - offsetof(lf_profile_group, sum.launch));
}

/* NULL unless the kernel is from a launch log. */
static inline const lf_logged_launch *lf_logged_launch_of(const lf_audit_kernel *kernel)
{
    return lf_group_of(kernel)->sum.logged;
}

#endif
