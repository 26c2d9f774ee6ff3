/*
 * Telling a library's kernels by name. Patterns are separated by spaces. Each is a glob for the kernel's qualified
 * name without template arguments, so that a kernel is not taken for Thrust's because it is given a thrust::complex.
 * Each "<TEXT" after the glob asks too that the template arguments contain TEXT.
 */
#ifndef MODEL_HEURISTICS_SIGNATURES_H
#define MODEL_HEURISTICS_SIGNATURES_H

#include "support/arena.h"

typedef struct lf_kernel_name {
    const char *qualified; /* "at::native::reduce_kernel" */
    const char *arguments; /* from the first '<' on; empty if there are none */
} lf_kernel_name;

/* `name` may be mangled or cut off. */
lf_kernel_name lf_split_kernel_name(lf_arena *arena, const char *name);
bool lf_kernel_name_matches(const lf_kernel_name *name, const char *patterns);
/* One of the template arguments that start at this '<', or NULL. */
const char *lf_template_argument(lf_arena *arena, const char *arguments, int index);
/* One that is a number, written 128, 128u, (int)128 or int=128; or LF_UNKNOWN. */
int64_t lf_template_number(const char *arguments, int index);

#endif
