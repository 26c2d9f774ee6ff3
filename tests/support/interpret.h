/* Runs a kernel in the interpreter, on buffers at their own addresses. C++ includes this too. */
#ifndef TESTS_SUPPORT_INTERPRET_H
#define TESTS_SUPPORT_INTERPRET_H

#include <stdbool.h>

#include "launchfit/base.h"

typedef struct test_buffer {
    void *data;
    size_t size;
    const char *variable; /* of the module, if it stands for one */
} test_buffer;

typedef struct test_launch {
    const char *ptx;
    const char *kernel; /* its name in the source; NULL for the first */
    lf_dim3 grid, block;
    int64_t dynamic_smem;
    const void *const *arguments; /* as for cudaLaunchKernel */
    const test_buffer *buffers;   /* they get what the kernel writes */
    size_t buffer_count;
    int64_t budget, memory; /* 0 for plenty */
    int32_t workers;
    bool backwards;
    bool scalar; /* no instruction takes its vector form */
} test_launch;

typedef struct test_outcome {
    const struct lf_execution *run; /* NULL if there was none */
    const struct lf_ptx_program *program;
    int32_t vector_steps;
    char trouble[600]; /* an error, a fault, an access outside the buffers or a race; or empty */
} test_outcome;

/* The result is an arena's root. */
const test_outcome *test_interpret(const test_launch *launch);

#endif
