/* An audit of inputs that may be in memory. */
#ifndef ADVISOR_AUDIT_AUDIT_H
#define ADVISOR_AUDIT_AUDIT_H

#include "launchfit/audit.h"
#include "model/profile_rows.h"
#include "readers/launch_log.h"

/* As lf_audit_files. A buffer takes the place of the file of its name, even that of a profile's companion. */
lf_status lf_audit_inputs(const lf_catalog *catalog, lf_buffers buffers, const char *const *paths, size_t path_count,
                          const lf_audit_options *options, const lf_audit **audit, lf_error *error);
/* Of a dry run. Each run is an input, on the device with its index. The log must outlive the result. */
lf_status lf_audit_log(const lf_catalog *catalog, const lf_launch_log *log, const lf_device *const *devices,
                       const lf_audit **audit, lf_error *error);

/* NULL unless the kernel is from a launch log. Its launch is a member of its row. */
static inline const lf_logged_launch *lf_logged_launch_of(const lf_audit_kernel *kernel)
{
    return ((const lf_profile_row *)((const char *)kernel->launch - offsetof(lf_profile_row, launch)))->logged;
}

#endif
