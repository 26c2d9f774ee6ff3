/* Which flags of a project's build bear on its kernels. All others are dropped, so none can run or write anything. */
#ifndef ADVISOR_BUILDS_SOURCE_FLAGS_H
#define ADVISOR_BUILDS_SOURCE_FLAGS_H

#include "readers/cxx/compile_commands.h"

typedef struct lf_project_flags {
    lf_list folders;
    lf_list directives; /* #define and #undef */
    lf_list includes;   /* paths, or names for the compiler to find */
    lf_list cuda_options, hip_options;
    lf_list specific_targets;
} lf_project_flags;

/* Leaves out an option that is among `overriding`, the user's own flags. */
lf_status lf_read_project_flags(lf_arena *arena, const lf_compile_command *command, const lf_list *overriding,
                                lf_project_flags *flags, lf_error *error);
/* The directive for NAME or NAME=VALUE, or NULL if it is neither. */
const char *lf_define_directive(lf_arena *arena, const char *define);
/* Adds the user's own flags, of which any that is not for the preprocessor is passed on as it is. */
void lf_add_user_flags(lf_arena *arena, const lf_list *given, lf_project_flags *flags);
/* What nvcc would pass on to ptxas. */
lf_list lf_ptxas_options(lf_arena *arena, const lf_list *cuda_options);

#endif
