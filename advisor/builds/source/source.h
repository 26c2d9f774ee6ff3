/* CUDA and HIP source as it stands, through whichever compiler is installed. docs/source.md is the manual. */
#ifndef ADVISOR_BUILDS_SOURCE_SOURCE_H
#define ADVISOR_BUILDS_SOURCE_SOURCE_H

#include "readers/builds/build.h"
#include "runtime/compiler.h"

/* What is compiled for where no NVIDIA device is named. */
#define LF_USUAL_ARCH "sm_80"

typedef struct lf_compile_options {
    const char *const *include_folders;
    size_t include_folder_count;
    const char *const *defines; /* NAME or NAME=VALUE */
    size_t define_count;
    const char *const *compiler_flags; /* passed as they are */
    size_t compiler_flag_count;
    bool arch_specific;           /* compile for a target such as sm_90a */
    const char *compile_commands; /* a compilation database or its folder; "none"; or NULL to look for one */
    const char *const *kernels;   /* the names that matter, if not all do; "scale<float>" instantiates a template */
    size_t kernel_count;
    lf_buffers buffers; /* which may hold headers and `compile_commands` */
} lf_compile_options;

/* A file with the flags that it is compiled with. */
typedef struct lf_unit {
    const char *name, *text;
    const char *label;   /* the name as #line can spell it */
    const char *prelude; /* macros and forced includes, as directives, so that no shell sees them */
    lf_list folders;
    lf_list cuda_options, hip_options, ptxas_options;
    lf_list kernels;          /* the names that matter; all do if it is empty */
    bool arch_specific;       /* for every target that has such a form */
    lf_list specific_targets; /* those such as sm_90a that its project builds for */
    lf_buffers buffers;
    bool has_header_in_memory;
    const char *note; /* on where flags came from, or NULL */
} lf_unit;

typedef enum lf_route {
    LF_ROUTE_NONE,
    LF_ROUTE_NVRTC,
    LF_ROUTE_NVCC,
    LF_ROUTE_HIPRTC,
    LF_ROUTE_PTXAS
} lf_route;

/* All that it takes to compile a unit again. One that served a target is the best start for the next. */
typedef struct lf_recipe {
    lf_route route;
    const lf_unit *unit;        /* its text is PTX for LF_ROUTE_PTXAS */
    struct lf_pruning *pruning; /* what is left out of it; NULL if it compiles whole */
    const char *arch;
    lf_list instances;     /* templates with their arguments */
    const char *complaint; /* why those among the unit's kernels could not be instantiated, or NULL */
    const char *symbol;    /* the only kernel to assemble, or NULL */
    const lf_compiler *rtc;
    const char *nvcc, *ptxas;
} lf_recipe;

typedef struct lf_product {
    const char *ptx;
    const char *binary; /* a cubin or code object; nvcc leaves it to lf_assemble */
    size_t binary_size;
    const char *log;
    lf_list symbols; /* of the recipe's instances, where an entry may be NULL */
} lf_product;

/* unit.c */
lf_status lf_make_unit(lf_arena *arena, const lf_compile_options *options, const char *name, const char *text,
                       const lf_unit **unit, lf_error *error);
/* Whether nvcc can be given it. */
bool lf_is_plain_folder(const char *folder);
/* Whether a path in the line information of a unit's PTX is the user's file, and no header. It may be NULL. */
bool lf_is_unit_file(lf_arena *arena, const lf_unit *unit, const char *path);
/* What to compile for, given a device's lf_device_target or an architecture: sm_90 may become sm_90a. */
const char *lf_unit_target(lf_arena *arena, const lf_unit *unit, const char *arch);
/* The device's architecture, with the suffix of a device such as sm_90a. */
const char *lf_device_target(const lf_device *device);

/* compile.c */
/* A recipe without a route or a target. */
lf_recipe lf_recipe_for(lf_arena *arena, const lf_unit *unit);
/* Does nothing for a name that is no template with its arguments. */
void lf_want_instance(lf_arena *arena, lf_recipe *recipe, const char *name);
/* With hipRTC for an AMD target. Otherwise with NVRTC, or failing that nvcc, for the nearest target that it knows. */
lf_status lf_compile_source(lf_arena *arena, lf_recipe *recipe, const char *arch, lf_product *product, lf_error *error);
/* "NVRTC 13.0", "nvcc", "hipRTC" or "ptxas" */
const char *lf_recipe_compiler(const lf_recipe *recipe);
/* Adds what was left out, and that the target is not `arch` if it is not. */
void lf_recipe_notes(lf_arena *arena, const lf_recipe *recipe, const char *arch, lf_list *notes);
/* For when a kernel is not in the product: adds to the error what may have become of it. */
lf_status lf_explain_absence(lf_arena *arena, const lf_recipe *recipe, lf_status status, lf_error *error);

/* run.c */
/* One run by the recipe's route, under __launch_bounds__(threads, blocks) if those are known. It always leaves a log.
 */
lf_status lf_follow_recipe(lf_arena *arena, const lf_recipe *recipe, int64_t threads, int64_t blocks,
                           lf_product *product, lf_error *error);
/* Runs ptxas if the product has no machine code yet. */
lf_status lf_assemble(lf_arena *arena, const lf_recipe *recipe, lf_product *product, lf_error *error);

/* kernels.c */
/* The resources of the recipe's `symbol`, or for an AMD target those of the kernel that CUDA calls `name`. */
lf_status lf_product_kernel(lf_arena *arena, const lf_recipe *recipe, lf_product *product, const lf_device *device,
                            const char *name, const lf_built_kernel **kernel, lf_error *error);
/* Adds the kernels of a source file to a build, for each target that its options ask for. */
lf_status lf_inspect_source(lf_build *build, lf_source *source, const char *path, lf_error *error);

#endif
