/* What `launchfit advise` prints. */
#ifndef CLI_VIEWS_ADVICE_H
#define CLI_VIEWS_ADVICE_H

#include "cli/views/code.h"

typedef struct advice_report {
    const lf_advice *const *results; /* one for each device */
    const lf_kernel *const *kernels; /* likewise */
    size_t count;
    lf_problem problem;
    const lf_portable_advice *portable; /* NULL for one device */
    cli_code code;                      /* empty without a file */
} advice_report;

void print_advice_text(cli *run, const advice_report *report);
void print_advice_json(cli *run, const advice_report *report);
void print_advice_csv(cli *run, const advice_report *report);

/* The code that makes a launch, a line to each string. */
lf_list launch_code(cli *run, const lf_device *device, const lf_kernel *kernel, const lf_problem *problem,
                    const lf_choice *choice);
/* That for the choice of one result, under the name that the kernel has in its file. None if it is not to be pasted. */
lf_list advised_code(cli *run, const advice_report *report, size_t index);
const char *confidence_name(lf_confidence confidence);

#endif
