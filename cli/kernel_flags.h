/* The flags that describe a kernel and a launch. */
#ifndef CLI_KERNEL_FLAGS_H
#define CLI_KERNEL_FLAGS_H

#include "cli/cli.h"
#include "launchfit/inspect.h"

extern const cli_flag_group cli_kernel_flags; /* registers, static shared memory and attributes */
extern const cli_flag_group cli_smem_flags;   /* dynamic shared memory */
extern const cli_flag_group cli_shape_flags;  /* block, grid and cluster */

/* Reads that operand, if there is one, as the source, binary or build log that holds the kernel. */
lf_status cli_open_kernel_file(cli *run, size_t operand);

/*
 * The kernel and launch as they are on one device: from that file, and over it whichever of those flags the command
 * has. Omitted shared memory and AGPRs are 0, and all else is unknown.
 */
lf_status cli_read_launch(cli *run, const lf_device *device, lf_kernel *kernel, lf_launch *launch);

#endif
