/* The interpreter's header, for tests that include the public API too. Each has an lf_step. */
#ifndef TESTS_SUPPORT_RUN_H
#define TESTS_SUPPORT_RUN_H

#define lf_step lf_interpreter_step
#include "analysis/interpreter/run.h"
#undef lf_step

#endif
