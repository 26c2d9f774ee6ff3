/* Advice on hand-written PTX, by the public API and with no compiler. */
#ifndef TESTS_SUPPORT_CODE_ADVICE_H
#define TESTS_SUPPORT_CODE_ADVICE_H

#include "support/error.h"
#include "tests/support/ptx.h"

typedef struct advice_case {
    const char *ptx;
    lf_dim3 work;     /* none if zero */
    const char *from; /* or NULL */
    const char *arguments[3];
    const char *device; /* or NULL for an A100 */
} advice_case;

typedef struct outcome {
    const lf_code *code;
    const lf_code_plan *plan;
    const lf_advice *advice;
} outcome;

static inline lf_status advise_on_ptx(const advice_case *c, outcome *out)
{
    const lf_device *device = test_device(c->device ? c->device : "a100");
    lf_argument arguments[LF_COUNT(c->arguments)];
    lf_code_options options = LF_CODE_OPTIONS_INIT;
    lf_code_request request = LF_CODE_REQUEST_INIT;
    lf_problem problem = LF_PROBLEM_INIT;
    lf_launch present = LF_LAUNCH_INIT;
    for (size_t i = 0; i < LF_COUNT(arguments) && c->arguments[i]; i++)
        LF_TRY(lf_argument_parse(c->arguments[i], &arguments[options.argument_count++], &test_error));
    if (c->from)
        LF_TRY(lf_launch_parse(c->from, &present, &test_error));
    options.arguments = arguments;
    options.present = c->from ? &present : NULL;
    options.work = problem.work = c->work.x > 0 ? c->work : problem.work;
    request.path = test_file("k.ptx", c->ptx);
    request.options = &options;

    setenv("LAUNCHFIT_CUDA_BIN", test_folder(), 1);
    const lf_status status = lf_code_read(&request, &device, 1, &out->code, &test_error);
    unsetenv("LAUNCHFIT_CUDA_BIN");
    LF_TRY(status);
    test_keep(out->code);
    LF_TRY(lf_code_plan_launch(out->code, NULL, &problem, &out->plan, &test_error));
    test_keep(out->plan);
    LF_TRY(lf_advise(device, out->plan->kernels[0], out->plan->problem, &out->advice, &test_error));
    test_keep(out->advice);
    return LF_OK;
}

#endif
