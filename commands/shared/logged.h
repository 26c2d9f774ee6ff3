/* Which launch of a launch log `advise` and `tune` are asked about. */
#ifndef COMMANDS_SHARED_LOGGED_H
#define COMMANDS_SHARED_LOGGED_H

#include "commands/shared/devices.h"
#include "readers/launch_log.h"

lf_status lf_devices_of_log(lf_job *job, const lf_launch_log *log, lf_device_list *devices);
/*
 * Of the run on this device, or else of the first on its architecture or from its vendor: the launch of the kernel that
 * is named, with the shape of `present` if that is given, and otherwise the one that takes longest.
 */
lf_status lf_choose_logged_launch(lf_job *job, const lf_launch_log *log, const lf_device *device,
                                  const lf_launch *present, const lf_logged_launch **chosen, bool *own_device);

/* After an LF_ERROR_INPUT, which it returns: says so if that is about a launch log where none is read. */
lf_status lf_explain_stray_log(lf_job *job);

#endif
