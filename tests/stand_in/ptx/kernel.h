#ifndef TESTS_STAND_IN_PTX_KERNEL_H
#define TESTS_STAND_IN_PTX_KERNEL_H

#include "analysis/kernel.h"
#include "tests/stand_in/code.h"

/* The code of a function. It lives in `arena`. NULL if the interpreter cannot take it. */
const lf_prepared *prepare_kernel(lf_arena *arena, const lf_ptx *ptx, size_t index);

#endif
