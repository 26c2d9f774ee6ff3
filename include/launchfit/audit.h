/* What is wrong with the launches in a log or profile. */
#ifndef LAUNCHFIT_AUDIT_H
#define LAUNCHFIT_AUDIT_H

#include "launchfit/finding.h"
#include "launchfit/inspect.h"

LF_BEGIN_DECLS

typedef struct lf_audit_options {
    size_t size;
    const lf_device *device; /* what the launches ran on, unless they are another vendor's; NULL to go by the files */
    const lf_device *target; /* judge the launches as if they ran on this one; or NULL */

    /* For what the files lack, in this order. */
    const lf_inspection *kernels; /* or NULL */
    int64_t regs;                 /* per thread, of any kernel; or LF_UNKNOWN */

    /* Filters. Each list has alternatives and ends in NULL, or is NULL for all. They change no count or severity. */
    const char *const *kernel_patterns; /* part of a name, in any case, with * for any text */
    const char *const *libraries;       /* in any case; "none" is for kernels of no known library */
    const char *const *only_findings, *const *ignored_findings; /* ids */
    lf_severity least_severity;

    /* Called now and then with the bytes read of one file. `total` may be LF_UNKNOWN. */
    void (*progress)(void *context, int64_t done, int64_t total);
    void *progress_context;
} lf_audit_options;

#define LF_AUDIT_OPTIONS_INIT                                                                                          \
    {                                                                                                                  \
        sizeof(lf_audit_options), NULL, NULL, NULL, LF_UNKNOWN, NULL, NULL, NULL, NULL, LF_SEVERITY_INFO, NULL, NULL   \
    }

/* A setting that a log does not print, but that its numbers pin down. */
typedef struct lf_inference {
    const char *name;
    int64_t value;       /* the one used */
    int64_t least, most; /* all from one to the other fit as well */
} lf_inference;

typedef struct lf_audit_input {
    const char *path;
    const char *format; /* docs/formats.md and docs/traces.md list them */

    const lf_device *device;         /* the first of `devices`, or NULL */
    const lf_device *const *devices; /* each kind that ran a launch */
    size_t device_count;
    const char *device_basis; /* how they are known; or NULL */
    int64_t gpu_count;        /* that ran a launch, if the file numbers them */

    int64_t launch_count;
    int64_t total_ns;       /* of all its kernels */
    int64_t launch_call_ns; /* what a typical launch cost the host */
    int64_t skipped_rows;   /* that looked like launches and could not be read */
    bool cut_off;

    const lf_inference *const *inferences;
    size_t inference_count;
    const char *const *notes;
    size_t note_count;
    const char *const *unread; /* those of the notes that tell of launches or figures that the audit lacks */
    size_t unread_count;
    const char *const *unread_columns; /* their titles */
    size_t unread_column_count;
    int64_t unlisted_ns; /* GPU time that the file counts, in rows that it does not list; usually 0 */
    int64_t rank;        /* in a distributed job, if the file says */
} lf_audit_input;

/* All the launches of one kernel in one shape, on one kind of GPU. */
typedef struct lf_audit_kernel {
    const char *name;      /* demangled */
    const char *symbol;    /* as the file has it */
    size_t input;          /* an index into `inputs` */
    const char *library;   /* that chose the shape; or NULL */
    const char *heuristic; /* its rule, for lf_heuristic_find; or NULL */
    const char *by_design; /* "tuned", "persistent", "communication" or "delay": see docs/audit.md; or NULL */

    /* As recorded. Where a file gives shared memory only as one sum, that is the launch's `dynamic_smem`. */
    const lf_kernel *kernel;
    const lf_launch *launch;
    int64_t work_items; /* of its largest launch */
    int64_t calls;
    int64_t total_ns;
    int64_t overlapped_ns;                       /* of `total_ns`, spent beside another kernel */
    double stated_occupancy, achieved_occupancy; /* the profiler's */

    /* As judged. */
    const lf_device *device;       /* the target, if there is one, or else what it ran on; or NULL */
    const lf_occupancy *occupancy; /* NULL without a device or a block, or if it ran and could not have there */
    uint64_t limiters;             /* those of `occupancy`, less any that only follow from another */
    const lf_occupancy *recorded_occupancy; /* with a target, on the device that it ran on; or NULL */
} lf_audit_kernel;

/* A figure in a file that the library's rule does not give. */
typedef struct lf_mismatch {
    const char *path;
    int64_t line; /* of the first such launch */
    const char *field;
    int64_t found, expected;
    int64_t calls;
} lf_mismatch;

/* The libraries' rules, run again on the inputs that the files record. */
typedef struct lf_replay {
    int64_t checked, matched; /* launches */
    int64_t fields_checked;
    const lf_mismatch *const *mismatches;
    size_t mismatch_count;
    int64_t without_inputs; /* of `checked`: the file lacks their inputs, so they match if any input gives them */
} lf_replay;

typedef struct lf_audit {
    int64_t launch_count;
    int64_t total_ns;
    const lf_device *target; /* or NULL */
    const lf_audit_input *const *inputs;
    size_t input_count;
    const char *const *paths; /* every file that was used: the inputs, their companions, and those of the same run */
    size_t path_count;
    const char *const *notes; /* on files that are left out, or may count twice */
    size_t note_count;

    const lf_audit_kernel *const *kernels; /* those with the most time or work first */
    size_t kernel_count, kernels_filtered_out;
    const lf_finding *const *findings; /* the gravest first */
    size_t finding_count, findings_filtered_out;
    const lf_replay *replay;
    const char *const *unread_paths; /* in folders: a profiler's files whose launches cannot be had */
    size_t unread_path_count;
} lf_audit;

/*
 * Formats are recognised by content, gzip is undone, "-" is standard input, and a folder stands for the profiles in it.
 * `options` may be NULL.
 */
LF_API lf_status lf_audit_files(const lf_catalog *catalog, const char *const *paths, size_t path_count,
                                const lf_audit_options *options, const lf_audit **audit, lf_error *error);

LF_END_DECLS

#endif
