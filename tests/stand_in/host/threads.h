#ifndef TESTS_STAND_IN_HOST_THREADS_H
#define TESTS_STAND_IN_HOST_THREADS_H

#include "tests/stand_in/code.h"

/* The code of a kernel of probes/kernels.cu other than `reside`, or NULL. */
const void *host_kernel_named(const char *name);

#endif
