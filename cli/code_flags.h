/* `advise FILE`: the kernel's own code, and the flags over it. */
#ifndef CLI_CODE_FLAGS_H
#define CLI_CODE_FLAGS_H

#include "cli/cli.h"
#include "launchfit/code_advice.h"

extern const cli_flag_group cli_code_flags;

typedef struct cli_code {
    const lf_code *code;
    const lf_code_plan *plan;
    const lf_kernel *const *stated;     /* by device: from the code and the flags, with nothing assumed for the model */
    const lf_cap_trials *const *trials; /* by device; NULL without --try-regs */
} cli_code;

/* Reads the operand. Without one it leaves `code` alone, and refuses the flags that need one. `alternatives` is as in
 * lf_code_options. */
lf_status cli_read_code(cli *run, const lf_device_list *devices, int64_t alternatives, cli_code *code);
/* That behind the advice for one device, or NULL. */
const lf_code_analysis *cli_analysis(const cli_code *code, size_t index);
/* Fills in `trials`, if the flag asks for them. */
lf_status cli_try_registers(cli *run, const lf_advice *const *results, cli_code *code);

#endif
