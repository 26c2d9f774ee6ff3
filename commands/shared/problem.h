/* The kernel and the problem that `advise` and `tune` are asked about, as a plan for each device. */
#ifndef COMMANDS_SHARED_PROBLEM_H
#define COMMANDS_SHARED_PROBLEM_H

#include "advisor/advice/code/code.h"
#include "commands/shared/builds.h"
#include "commands/shared/devices.h"
#include "commands/shared/kernel.h"
#include "model/trait_notation.h"

typedef struct lf_planning {
    lf_problem problem;
    const char *from;
    lf_list arguments;
    lf_kernel kernel;
    lf_launch launch;
    const char *preset;
    int64_t element_bytes;
    lf_stated_traits stated;

    lf_launch_log log;     /* if the file is one; otherwise it has no runs */
    lf_code_trials trials; /* without a file it has only `plans`, `count` and `work` */
} lf_planning;

extern const lf_field lf_problem_settings[], lf_code_settings[], lf_trait_settings[];
/* clang-format off */
#define LF_PLANNING_SETTINGS(Record) \
    {LF_PART(Record, planning.problem, lf_problem_settings), .meaning = "Problem and constraints"}, \
    {LF_PART(Record, planning, lf_code_settings), .meaning = "The kernel's code"}, \
    LF_SOURCE_SETTINGS, \
    LF_KERNEL_SETTINGS(Record, planning.kernel), \
    LF_SMEM_SETTINGS(Record, planning.launch), \
    {LF_PART(Record, planning, lf_trait_settings), .meaning = "What the kernel does"}
/* clang-format on */

/* Before the devices are chosen, since a launch log has its own. */
lf_status lf_open_planning(lf_job *job, lf_planning *planning);
/* The operand, if there is one, is the kernel's file. `alternatives` is as in lf_code_request. */
lf_status lf_make_plans(lf_job *job, lf_device_list devices, int64_t alternatives, lf_planning *planning);

/* What to call the kernel on the device with this index. */
const char *lf_planned_name(const lf_job *job, const lf_planning *planning, size_t index);

#endif
