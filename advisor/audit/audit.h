/* An audit of inputs that may be in memory. */
#ifndef ADVISOR_AUDIT_AUDIT_H
#define ADVISOR_AUDIT_AUDIT_H

#include "launchfit/audit.h"
#include "support/buffers.h"

/* As lf_audit_files. A buffer takes the place of the file of its name, even that of a profile's companion. */
lf_status lf_audit_inputs(const lf_catalog *catalog, lf_buffers buffers, const char *const *paths, size_t path_count,
                          const lf_audit_options *options, const lf_audit **audit, lf_error *error);

#endif
