/* The GPUs in this machine, and whether they behave as predicted. docs/validate.md is the manual. */
#ifndef LAUNCHFIT_VALIDATE_H
#define LAUNCHFIT_VALIDATE_H

#include "launchfit/device.h"

LF_BEGIN_DECLS

/* Raw measurements of one GPU. They hold no verdict, so a later model can judge them again. */
typedef struct lf_record lf_record;

typedef struct lf_measure_options {
    size_t size;
    int64_t gpu;            /* from 0: NVIDIA's in CUDA's order, then AMD's */
    const lf_device *model; /* the description whose limits are to be tried; NULL for that GPU's own */
    bool quick;
    void (*progress)(void *context, const char *probe, int64_t done, int64_t total); /* or NULL */
    void *progress_context;
    double timeout_s; /* a driver that is silent for so long has hung; unknown is 30, or 20 if quick */
} lf_measure_options;

/* clang-format off */
#define LF_MEASURE_OPTIONS_INIT {sizeof(lf_measure_options), 0, NULL, false, NULL, NULL, LF_UNKNOWN}
/* clang-format on */

/*
 * Runs the probes. One that fails is no error: the record says so, and has the others. They run in forked processes,
 * so that even a kernel's memory fault or a hang costs only its probe, and `progress` is still called in yours. With no
 * GPU it fails with LF_ERROR_NO_GPU.
 *
 * A process that has already loaded CUDA or HIP, if only for the device "live", cannot use them in a child, so it runs
 * the probes itself. A fault then ends its use of CUDA, ROCm aborts it, and nothing ends a hang.
 */
LF_API lf_status lf_measure_gpu(const lf_catalog *catalog, const lf_measure_options *options, const lf_record **record,
                                lf_error *error);
/* The stored form, to free with lf_free. To judge it, give it to lf_query's "validate" as the buffer of "replay". */
LF_API lf_status lf_record_to_json(const lf_record *record, const char **json, lf_error *error);

LF_END_DECLS

#endif
