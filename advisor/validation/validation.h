/* Whether a GPU behaved as predicted: the verdicts on a record. docs/validate.md is the manual. */
#ifndef ADVISOR_VALIDATION_VALIDATION_H
#define ADVISOR_VALIDATION_VALIDATION_H

#include "probes/record.h"
#include "readers/launch_table.h"

/* In rising order of concern. */
typedef enum lf_verdict {
    LF_VERDICT_NONE, /* nothing to judge */
    LF_VERDICT_AGREES,
    LF_VERDICT_TOLERATED,    /* off in a way that is known and stated */
    LF_VERDICT_INCONCLUSIVE, /* a probe failed, or was disturbed by other work */
    LF_VERDICT_DISAGREES,
    LF_VERDICT_COUNT
} lf_verdict;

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
    int64_t counts[LF_VERDICT_COUNT]; /* of the checks, by lf_verdict */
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
    LF_CHOOSER_LAUNCHFIT,
    LF_CHOOSER_OCCUPANCY_API,
    LF_CHOOSER_ALWAYS_256,
    LF_CHOOSER_ND4J,
    LF_CHOOSER_COUNT
} lf_block_chooser;

/* One kernel at one size, over launch shapes. */
typedef struct lf_workload_sweep {
    const char *name;
    lf_dim3 work;
    const lf_timed_shape *const *shapes;
    size_t shape_count;
    const lf_timed_shape *best;
    const lf_timed_shape *picks[LF_CHOOSER_COUNT]; /* by lf_block_chooser; NULL where it has none */
} lf_workload_sweep;

typedef struct lf_validation {
    lf_verdict verdict; /* the worst of the sections' */
    bool passed;
    bool simulated; /* the driver was a stand-in, so nothing here was measured */
    bool busy;      /* the GPU was running other work too */

    const lf_record *record;
    const lf_device *model;
    const lf_device *calibrated; /* the model with the measured figures; NULL if none can be trusted */

    const lf_validation_section *const *sections;
    size_t section_count;
    const lf_bandwidth_point *const *bandwidth;
    size_t bandwidth_count;
    const lf_workload_sweep *const *sweeps;
    size_t sweep_count;
    double speeds[LF_CHOOSER_COUNT]; /* each the geometric mean over the sweeps where it has a pick; or unknown */
    const lf_table_row *rows;        /* every timed shape of the sweeps */
    size_t row_count;

    const char *const *notes;
    size_t note_count;
} lf_validation;

/*
 * Needs no GPU. A NULL `model` means today's catalogue, with what the recorded driver reported. The validation points
 * into the record and the model.
 */
lf_status lf_validate(lf_arena *arena, const lf_catalog *catalog, const lf_record *record, const lf_device *model,
                      const lf_validation **validation, lf_error *error);

#endif
