/* What a kernel's own code says: its traits, and where it wastes time. docs/code-analysis.md is the manual. */
#ifndef LAUNCHFIT_CODE_H
#define LAUNCHFIT_CODE_H

#include "launchfit/launch.h"

LF_BEGIN_DECLS

/* One module of PTX. */
typedef struct lf_ptx lf_ptx;

/* Finds the module's kernels; their bodies are read when they are analysed. `name` appears in messages. */
LF_API lf_status lf_ptx_parse(const char *name, const char *text, size_t size, const lf_ptx **ptx, lf_error *error);
LF_API size_t lf_ptx_kernel_count(const lf_ptx *ptx);
/* NULL past the last kernel. */
LF_API const char *lf_ptx_kernel_symbol(const lf_ptx *ptx, size_t kernel);

/* The value of a kernel parameter, or of one member of a struct that is passed by value. */
typedef struct lf_argument {
    int64_t index;  /* from 0; unused if there is a name */
    int64_t offset; /* of the member, in bytes; otherwise 0 */
    double value;   /* may be negative */
    char name[64];  /* one of lf_code_options.parameter_names, or empty; for a longer name, give the index */
} lf_argument;

/* Reads INDEX=VALUE or INDEX+OFFSET=VALUE. A name may stand for INDEX. */
LF_API lf_status lf_argument_parse(const char *text, lf_argument *argument, lf_error *error);

typedef struct lf_code_options {
    size_t size;
    lf_dim3 work;  /* in threads, or in items for a grid-stride loop; without it there are no totals */
    lf_dim3 block; /* at which to count; unknown takes 256 threads */
    const lf_argument *arguments;
    size_t argument_count;
    /* One for each parameter, or NULL, since PTX keeps none. lf_code_read finds them in source. */
    const char *const *parameter_names;
    size_t parameter_count;
    /* For lf_code_plan_launch. */
    const lf_launch *present; /* the grid, block and dynamic shared memory that the caller has, or NULL */
    int64_t alternatives;     /* how many launches to find beside the fastest; unknown for the few that cost little */
} lf_code_options;

#define LF_CODE_OPTIONS_INIT                                                                                           \
    {                                                                                                                  \
        sizeof(lf_code_options), LF_DIM3_UNKNOWN, LF_DIM3_UNKNOWN, NULL, 0, NULL, 0, NULL, LF_UNKNOWN                  \
    }

/* A line of the source where the PTX has line information, and otherwise of the PTX. */
typedef struct lf_place {
    const char *file;
    int64_t line;
} lf_place;

/* The global accesses of one line that follow one pattern. */
typedef struct lf_code_access {
    const char *kind; /* "load", "store" or "atomic" */
    lf_access pattern;
    int64_t parameter; /* the index of the parameter that points to the array, or LF_UNKNOWN */
    lf_place place;
} lf_code_access;

typedef struct lf_code_remark {
    const char *id; /* stable; docs/code-analysis.md lists them */
    const char *message;
    const char *argument; /* what would settle it, such as "--arg 2=VALUE"; NULL if nothing would */
    lf_place place;       /* unknown for a remark on the whole kernel */
} lf_code_remark;

/* The instructions that access global memory, by what came of following their addresses. */
typedef struct lf_access_census {
    int64_t resolved;  /* every stride is known */
    int64_t symbolic;  /* every stride is known once the arguments are */
    int64_t gathers;   /* a stride depends on data */
    int64_t unreached; /* no thread of the sampled blocks gets there */
} lf_access_census;

typedef struct lf_code_analysis {
    const char *symbol;
    const char *name;
    const char *const *parameter_names; /* NULL for each that is unknown */
    size_t parameter_count;

    /* Totals need the work. The count of an access in a loop of unknown length is LF_UNKNOWN. */
    const lf_traits *traits;
    lf_dim3 sample_block; /* the block at which counts that depend on the block were taken */
    const lf_code_access *const *accesses;
    size_t access_count;
    const lf_access_census *census;
    const lf_code_remark *const *unknowns;
    size_t unknown_count;
    const lf_code_remark *const *warnings;
    size_t warning_count;

    /* What it declares. */
    int64_t static_smem;      /* the assembler may drop or pad some */
    lf_dim3 required_block;   /* .reqntid */
    int64_t launch_bounds;    /* .maxntid */
    lf_dim3 required_cluster; /* .reqnctapercluster */

    /*
     * How it indexes. The arrays say on which axes it reads threadIdx, blockIdx and gridDim. Reading all three only for
     * a rank, as cooperative groups do, counts as reading x.
     */
    bool reads_thread[3], reads_block[3], reads_grid[3];
    int64_t block_dimensions; /* the last axis on which it reads threadIdx, from 1; 0 if none */
    bool cooperative;         /* it synchronises the grid */
} lf_code_analysis;

/* Needs no compiler and no GPU, and takes time in proportion to the kernel's length. `options` may be NULL. */
LF_API lf_status lf_ptx_analyse(const lf_ptx *ptx, size_t kernel, const lf_code_options *options,
                                const lf_code_analysis **analysis, lf_error *error);

LF_END_DECLS

#endif
