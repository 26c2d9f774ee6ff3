/* Compiling kernel source with NVRTC or hipRTC, loaded late. Neither a GPU nor a driver is needed. */
#ifndef RUNTIME_COMPILER_H
#define RUNTIME_COMPILER_H

#include "launchfit/device.h"
#include "support/arena.h"

typedef struct lf_compiler lf_compiler;

/* Starts zeroed but for the vendor. Several compilers may be installed, and the first that will do is taken. */
typedef struct lf_compiler_wish {
    lf_vendor vendor;
    const char *arch;         /* NVIDIA: a target such as sm_90 that it must know; or NULL */
    bool older_ptx_will_do;   /* it need only know some target up to `arch`: see lf_compiler_nearest_arch */
    int newest_major;         /* of CUDA, as a driver loads no code from a later major release; or 0 */
    const char *first_folder; /* where to look first; or NULL */
} lf_compiler_wish;

/* The compiler lasts as long as `arena`. Fails with LF_ERROR_NO_GPU, saying what was found and what to install. */
lf_status lf_compiler_open(lf_arena *arena, const lf_compiler_wish *wish, const lf_compiler **compiler,
                           lf_error *error);

/* "NVRTC 13.0" or "hipRTC 9.0" */
const char *lf_compiler_title(const lf_compiler *compiler);
/* The headers installed with it (cuda_fp16.h and the like), for an -I option; or NULL. */
const char *lf_compiler_include_folder(const lf_compiler *compiler);
/* NVIDIA: of the targets that it knows, as in 90 for sm_90, the newest up to `arch`, else the oldest. */
int lf_compiler_nearest_arch(const lf_compiler *compiler, const char *arch);
/* 90 for sm_90, sm_90a or compute_90; 0 for anything else. */
int lf_cuda_arch_number(const char *arch);

typedef struct lf_compile_job {
    const char *source;
    const char *name;           /* the file's, for messages */
    const char *arch;           /* sm_90 gives PTX and a cubin, compute_90 only PTX, and gfx942 a code object */
    const char *const *options; /* such as -I, -D, --maxrregcount=32 or --ptxas-options=-v */
    size_t option_count;
    const char *const *instances; /* kernels to instantiate and name, such as "scale<float>" */
    size_t instance_count;
    bool wants_log; /* of a success too */
} lf_compile_job;

typedef struct lf_compiled {
    const char *log; /* never NULL, and there after a failure too */
    const char *ptx; /* or NULL */
    const char *binary;
    size_t binary_size;
    const char *const *symbols; /* one for each of the job's instances; "?" if hipRTC does not say */
} lf_compiled;

/* Results live in `arena`. A fault in the source or the options is an LF_ERROR_INPUT that quotes the log. */
lf_status lf_compile(lf_arena *arena, const lf_compiler *compiler, const lf_compile_job *job, lf_compiled *compiled,
                     lf_error *error);

#endif
