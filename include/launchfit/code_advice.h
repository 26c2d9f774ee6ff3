/* From a file of source, PTX or machine code to a launch. docs/code-analysis.md is the manual. */
#ifndef LAUNCHFIT_CODE_ADVICE_H
#define LAUNCHFIT_CODE_ADVICE_H

#include "launchfit/advice.h"
#include "launchfit/code.h"

LF_BEGIN_DECLS

typedef struct lf_code_request {
    size_t size;
    const char *path;   /* CUDA source, PTX, a binary, a folder such as a Triton cache, or a build log */
    const char *kernel; /* as for lf_inspection_find; for source it may instantiate a template */
    const char *const *include_folders;
    size_t include_folder_count;
    const char *const *defines; /* NAME or NAME=VALUE */
    size_t define_count;
    const char *const *compiler_flags; /* passed as they are */
    size_t compiler_flag_count;
    bool arch_specific; /* compile for a target such as sm_90a */
    const lf_code_options *options;
    const char *compile_commands; /* a compilation database or its folder; "none"; or NULL to look for one */
} lf_code_request;

#define LF_CODE_REQUEST_INIT                                                                                           \
    {                                                                                                                  \
        sizeof(lf_code_request), NULL, NULL, NULL, 0, NULL, 0, NULL, 0, false, NULL, NULL                              \
    }

/* The kernel as one device would run it. */
typedef struct lf_code_build {
    const lf_device *device;
    const char *name;
    const lf_kernel *kernel;           /* with the analysis's traits */
    const lf_code_analysis *analysis;  /* NULL if the file has no PTX for it */
    const char *resources_from;        /* such as "nvcc for sm_90"; NULL if they are unknown */
    int64_t spill_stores, spill_loads; /* bytes of code, as ptxas counts them */
    int64_t dynamic_smem;              /* what Triton launches it with */
    lf_dim3 required_cluster;
    const char *const *notes;
    size_t note_count;
} lf_code_build;

typedef struct lf_code {
    const lf_code_build *const *builds; /* one for each device */
    size_t build_count;
} lf_code;

/*
 * Runs NVRTC, nvcc, ptxas or hipRTC where they are installed. Only source needs one, and fails with LF_ERROR_NO_GPU
 * without. The devices must outlive the result.
 */
LF_API lf_status lf_code_read(const lf_code_request *request, const lf_device *const *devices, size_t device_count,
                              const lf_code **code, lf_error *error);

/* Reads GRID,BLOCK[,SMEM], or the text between <<< and >>> if it is all numbers, into those members of a launch. */
LF_API lf_status lf_launch_parse(const char *text, lf_launch *launch, lf_error *error);

/* What to pass to lf_advise, lf_advise_portable or lf_search_start, so that they keep the kernel's results. */
typedef struct lf_code_plan {
    const lf_kernel *const *kernels; /* one for each device */
    const lf_problem *problem;
    const lf_code_analysis *analysis; /* the first build's, for the launch's own items and block; or NULL */
    const char *const *notes;         /* how the work was read, and what the model assumes */
    size_t note_count;
} lf_code_plan;

/*
 * Runs the kernel on the CPU, for up to a few seconds, to find launches that keep its results. It fails if the present
 * launch overruns. `kernels` has an entry for each device: the build's, with whatever the caller knows better. If it is
 * NULL the builds' own are taken. A required block and dynamic shared memory that the caller gives are kept.
 */
LF_API lf_status lf_code_plan_launch(const lf_code *code, const lf_kernel *const *kernels, const lf_problem *problem,
                                     const lf_code_plan **plan, lf_error *error);

/* The kernel as compiled under one cap. */
typedef struct lf_cap_trial {
    int64_t cap;           /* registers; LF_UNKNOWN for the kernel as it is */
    const char *attribute; /* "__launch_bounds__(256, 5)", which asks for that cap; NULL likewise */
    int64_t regs;
    int64_t spill_stores, spill_loads; /* bytes of code, as ptxas counts them */
    int64_t blocks_per_sm;
    double occupancy;
    double predicted_us; /* without the cost of spills */
} lf_cap_trial;

typedef struct lf_cap_trials {
    lf_dim3 block;
    const lf_cap_trial *const *trials; /* the kernel as it is, then each cap that gains a block */
    size_t trial_count;
    const char *note; /* why there is no cap to try, or NULL */
} lf_cap_trials;

/*
 * Recompiles build number `index` at each register cap that gains a block, for the block of `choice`, or the kernel's
 * required one if no launch was found. Fails with LF_ERROR_NO_GPU if the compiler for that is missing.
 */
LF_API lf_status lf_code_try_registers(const lf_code *code, size_t index, const lf_kernel *kernel,
                                       const lf_problem *problem, const lf_choice *choice, const lf_cap_trials **trials,
                                       lf_error *error);

LF_END_DECLS

#endif
