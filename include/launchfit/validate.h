/* The GPUs in this machine, and whether they behave as predicted. docs/validate.md is the manual. */
#ifndef LAUNCHFIT_VALIDATE_H
#define LAUNCHFIT_VALIDATE_H

#include "launchfit/duration.h"

LF_BEGIN_DECLS

/*
 * Each GPU as its driver describes it, completed from the catalogue: NVIDIA's in CUDA's order, then AMD's. These load
 * the vendors' libraries, which stay loaded. Like lf_measure_gpu, they fail with LF_ERROR_NO_GPU if there is no GPU.
 */
LF_API lf_status lf_devices_probe(const lf_catalog *catalog, const lf_device_list **list, lf_error *error);
LF_API lf_status lf_device_probe(const lf_catalog *catalog, int64_t gpu, lf_device **device, lf_error *error);
/* Whether a name is "live", which is GPU 0, or "live:N". */
LF_API bool lf_names_live_gpu(const char *name, int64_t *gpu);

/* Raw measurements of one GPU. They hold no verdict, so a later model can judge them again. */
typedef struct lf_record lf_record;

typedef struct lf_measure_options {
    size_t size;
    int64_t gpu;            /* as in lf_devices_probe */
    const lf_device *model; /* the description whose limits are to be tried; NULL for that GPU's own */
    bool quick;
    void (*progress)(void *context, const char *probe, int64_t done, int64_t total); /* or NULL */
    void *progress_context;
} lf_measure_options;

/* clang-format off */
#define LF_MEASURE_OPTIONS_INIT {sizeof(lf_measure_options), 0, NULL, false, NULL, NULL}
/* clang-format on */

/*
 * Runs the probes. One that fails is no error: the record says so, and has the others. They run in forked processes,
 * so that even a kernel's memory fault costs only its probe, and `progress` is still called in yours.
 *
 * A process that has already loaded CUDA or HIP, if only for lf_device_probe, cannot use them in a child, so it runs
 * the probes itself. A fault then ends its use of CUDA, and ROCm aborts it.
 */
LF_API lf_status lf_measure_gpu(const lf_catalog *catalog, const lf_measure_options *options, const lf_record **record,
                                lf_error *error);
/* The record in a file that lf_validation_to_json wrote. "-" is standard input. */
LF_API lf_status lf_record_read(const char *path, const lf_record **record, lf_error *error);

/* In rising order of concern. */
typedef enum lf_verdict {
    LF_VERDICT_NONE = 0, /* nothing to judge */
    LF_VERDICT_AGREES = 1,
    LF_VERDICT_TOLERATED = 2,    /* off in a way that is known and stated */
    LF_VERDICT_INCONCLUSIVE = 3, /* a probe failed, or was disturbed by other work */
    LF_VERDICT_DISAGREES = 4
} lf_verdict;

#define LF_VERDICT_COUNT 5

/* "none", "agrees", "tolerated", "inconclusive" or "disagrees". */
LF_API const char *lf_verdict_name(lf_verdict verdict);

/* Of one launch, over the repeats. */
typedef struct lf_timing {
    double median_us, least_us, most_us;
    double spread; /* (most - least) / median */
} lf_timing;

/* One comparison. Its figures are in `unit`, and any may be unknown. */
typedef struct lf_check {
    const char *subject;
    const char *setup; /* the kernel and launch in words; or NULL */
    const char *unit;
    double model, api, hardware;
    lf_verdict verdict;
    const char *remark;      /* or NULL */
    const lf_kernel *kernel; /* these three may be NULL */
    const lf_launch *launch;
    const lf_timing *timing;
} lf_check;

typedef struct lf_validation_section {
    const char *name;      /* properties, residency, clusters, waves, calibration, workloads or limits */
    const char *tolerance; /* what counts as agreement, in words */
    const char *problem;   /* why the probe stopped early; or NULL */
    lf_verdict verdict;
    int64_t counts[8]; /* of the checks, by lf_verdict */
    const lf_check *const *checks;
    size_t check_count;
} lf_validation_section;

typedef struct lf_bandwidth_point {
    int64_t warps_per_sm;
    double occupancy;
    double gbs; /* read plus written */
    const lf_timing *timing;
} lf_bandwidth_point;

typedef struct lf_timed_shape {
    const lf_launch *launch;
    const lf_timing *timing;
    double predicted_us;  /* by the model as it stands */
    double calibrated_us; /* by the model with this run's calibration */
    double speed;         /* the best shape's time over this one's */
    bool correct;         /* it computed the right result */
} lf_timed_shape;

typedef enum lf_block_chooser {
    LF_CHOOSER_LAUNCHFIT = 0,
    LF_CHOOSER_OCCUPANCY_API = 1,
    LF_CHOOSER_ALWAYS_256 = 2,
    LF_CHOOSER_ND4J = 3
} lf_block_chooser;

#define LF_CHOOSER_COUNT 4

/* "launchfit", "occupancy_api", "always_256" or "nd4j". */
LF_API const char *lf_chooser_name(lf_block_chooser chooser);

/* One kernel at one size, over launch shapes. */
typedef struct lf_workload_sweep {
    const char *name;
    lf_dim3 work;
    const lf_timed_shape *const *shapes;
    size_t shape_count;
    const lf_timed_shape *best;
    const lf_timed_shape *picks[8]; /* by lf_block_chooser; NULL where it has none */
} lf_workload_sweep;

typedef struct lf_validation {
    lf_verdict verdict; /* the worst of the sections' */
    bool passed;
    bool simulated; /* the driver was a stand-in, so nothing here was measured */
    bool quick;
    bool busy; /* the GPU was running other work too */
    const char *gpu, *arch, *driver, *compiler;
    const char *date; /* ISO 8601, UTC */
    double seconds;

    const lf_device *model;
    const lf_device *calibrated; /* the model with the measured figures; NULL if none can be trusted */

    const lf_validation_section *const *sections;
    size_t section_count;
    const lf_bandwidth_point *const *bandwidth;
    size_t bandwidth_count;
    const lf_workload_sweep *const *sweeps;
    size_t sweep_count;
    double speeds[8]; /* by lf_block_chooser: the geometric mean over the sweeps where it has a pick; or unknown */
    const struct lf_table_row *rows; /* every timed shape of the sweeps */
    size_t row_count;

    const char *const *notes;
    size_t note_count;
} lf_validation;

/* Judges a record, with no GPU. A NULL `model` means today's catalogue, with what the recorded driver reported. */
LF_API lf_status lf_validate(const lf_catalog *catalog, const lf_record *record, const lf_device *model,
                             const lf_validation **validation, lf_error *error);

/* The verdicts, unless `validation` is NULL, and under "record" the raw measurements. Free the text with lf_free. */
LF_API lf_status lf_validation_to_json(const lf_validation *validation, const lf_record *record, const char **json,
                                       lf_error *error);

LF_END_DECLS

#endif
