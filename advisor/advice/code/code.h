/* What lies behind an lf_code. */
#ifndef ADVISOR_ADVICE_CODE_CODE_H
#define ADVISOR_ADVICE_CODE_CODE_H

#include "advisor/builds/source/source.h"
#include "launchfit/code_advice.h"
#include "launchfit/inspect.h"

typedef struct lf_open_build {
    lf_code_build build; /* first, so that one is the other */
    lf_kernel kernel;
    lf_list notes;
    lf_recipe recipe;
    const lf_ptx *ptx;
    size_t ptx_kernel;
    lf_code_options options; /* of its analysis */
} lf_open_build;

static inline const lf_open_build *lf_open_build_of(const lf_code *code, size_t index)
{
    return (const lf_open_build *)code->builds[index];
}

/* find.c */
/* By the rules of lf_inspection_find, whatever the PTX's target: its traits serve any device. */
lf_status lf_find_ptx_kernel(lf_arena *arena, const lf_ptx *ptx, const char *path, const lf_device *device,
                             const char *wanted, size_t *index, lf_error *error);
/* The best PTX of a kernel in or beside `path`, or NULL. `name` gets what to call it. */
const char *lf_find_kernel_ptx(lf_arena *arena, const char *path, const lf_built_kernel *built, const lf_device *device,
                               const char **name);

/* parameter_names.c */
/*
 * The names in the definition of a kernel with `count` parameters whose own name is on `line`, NULL for a parameter
 * without one; or NULL if they are unclear.
 */
const char *const *lf_parameter_names(lf_arena *arena, const char *source, int64_t line, const char *kernel,
                                      size_t count);

#endif
