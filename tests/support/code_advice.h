/* Advice on hand-written PTX, by lf_query and with no compiler. */
#ifndef TESTS_SUPPORT_CODE_ADVICE_H
#define TESTS_SUPPORT_CODE_ADVICE_H

#include "commands/advise.h"
#include "support/format.h"
#include "tests/support/ptx.h"

typedef struct advice_case {
    const char *ptx;
    lf_dim3 work;     /* none if zero */
    const char *from; /* or NULL */
    const char *arguments[3];
    const char *device; /* or NULL for an A100 */
    lf_setting other;
} advice_case;

static inline lf_status advise_on_ptx(const advice_case *c, const lf_advise_result **result)
{
    const lf_setting all[] = {{"device", c->device ? c->device : "a100"},
                              {"work", c->work.x > 0 ? lf_format_shape(test_arena(), c->work) : NULL},
                              {"from", c->from},
                              {"arg", c->arguments[0]},
                              {"arg", c->arguments[1]},
                              {"arg", c->arguments[2]},
                              c->other};
    lf_setting given[LF_COUNT(all)];
    const lf_buffer buffer = {"k.ptx", c->ptx, strlen(c->ptx)};
    lf_request request = {sizeof request, given, 0, &buffer.name, 1, &buffer, 1, .catalog = test_catalog()};
    const lf_report *report;
    for (size_t i = 0; i < LF_COUNT(all); i++)
        if (all[i].value)
            given[request.setting_count++] = all[i];
    setenv("LAUNCHFIT_CUDA_BIN", test_folder(), 1);
    const lf_status status = lf_query("advise", &request, &report, &test_error);
    unsetenv("LAUNCHFIT_CUDA_BIN");
    LF_TRY(status);
    test_keep(report);
    *result = ((const lf_advise_report *)((const lf_job *)report)->state)->results.items[0];
    return LF_OK;
}

#endif
