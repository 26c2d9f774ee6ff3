/* A kernel and its launch, from settings and from a build. */
#ifndef COMMANDS_SHARED_KERNEL_H
#define COMMANDS_SHARED_KERNEL_H

#include "commands/command.h"
#include "launchfit/inspect.h"

/* The first is of an lf_kernel, and the others of an lf_launch. */
extern const lf_field lf_kernel_settings[], lf_smem_settings[], lf_launch_settings[];
#define LF_KERNEL_SETTINGS(Record, member)                                                                             \
    {                                                                                                                  \
        LF_PART(Record, member, lf_kernel_settings), .meaning = "Kernel"                                               \
    }
#define LF_SMEM_SETTINGS(Record, member)                                                                               \
    {                                                                                                                  \
        LF_PART(Record, member, lf_smem_settings), .meaning = "Dynamic shared memory"                                  \
    }

/*
 * Sets what the request says of either, and leaves the rest. AGPRs and dynamic shared memory that nothing gives are 0,
 * and so is the static shared memory of a kernel that is not `built`.
 */
lf_status lf_complete_kernel(const lf_job *job, bool built, lf_kernel *kernel, lf_launch *launch);
/* If there is such an operand, it is a build, log or source file to take the kernel from. Otherwise `file` is NULL. */
lf_status lf_open_kernel_file(lf_job *job, size_t operand, const lf_inspection **file);
/* From the file, which may be NULL, and then from the settings. What the file leaves unchecked is a warning, unless
 * `unchecked` takes it. */
lf_status lf_describe_launch(lf_job *job, const lf_inspection *file, const lf_device *device, lf_kernel *kernel,
                             lf_launch *launch, const char **unchecked);

/* The names of the bits of lf_residency.limiters. */
#define LF_LIMITS "warps|registers|shared_memory|blocks|barriers|tensor_memory"

#endif
