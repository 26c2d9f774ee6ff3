/* How the kernels of a build fit devices: what `launchfit inspect` prints. */
#ifndef LAUNCHFIT_SURVEY_H
#define LAUNCHFIT_SURVEY_H

#include "launchfit/inspect.h"

LF_BEGIN_DECLS

/* One kernel on one device. The figures are unknown for PTX, or without a device or a register count. */
typedef struct lf_kernel_fit {
    const lf_built_kernel *kernel;
    const lf_device *device; /* NULL for an architecture that the catalogue lacks */
    int64_t max_block;
    lf_dim3 block;        /* the one that the kernel requires, else the one asked for, else the fullest */
    int64_t dynamic_smem; /* its own, else that asked for; unknown is judged as 0 */
    int64_t blocks_per_sm;
    double occupancy;
    uint64_t limiters;             /* as in lf_residency */
    lf_limit limiter;              /* the one to work on; LF_LIMIT_WARPS where no resource is in the way */
    const lf_violation *violation; /* why it cannot launch, or NULL */
} lf_kernel_fit;

typedef enum lf_kernel_order {
    LF_ORDER_FILE = 0,
    LF_ORDER_NAME = 1,
    LF_ORDER_REGISTERS = 2, /* these three put the most first */
    LF_ORDER_SHARED_MEMORY = 3,
    LF_ORDER_STACK = 4,
    LF_ORDER_OCCUPANCY = 5 /* the lowest first */
} lf_kernel_order;

typedef struct lf_usage_options {
    size_t size;
    const lf_device *const *devices; /* with none, each kernel is judged on the architecture that it is built for */
    size_t device_count;
    lf_dim3 block;        /* for kernels that require none; unknown takes the fullest */
    int64_t dynamic_smem; /* for kernels whose own is not known */

    const char *const *names; /* any of these: a name as for lf_inspection_find, or a part of one */
    size_t name_count;
    int64_t min_regs;
    double below_occupancy; /* 0 to 1 */
    int64_t limiter;        /* an lf_limit */
    bool spilling;          /* only those that spill, or may */
    lf_kernel_order order;
} lf_usage_options;

#define LF_USAGE_OPTIONS_INIT                                                                                          \
    {                                                                                                                  \
        sizeof(lf_usage_options), NULL, 0, LF_DIM3_UNKNOWN, LF_UNKNOWN, NULL, 0, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN,   \
            false, LF_ORDER_FILE                                                                                       \
    }

/* The kernels of one device, or of one architecture. */
typedef struct lf_device_usage {
    const lf_device *device;
    const char *arch; /* NULL, like `device`, for the kernels of a log that names no target */
    const lf_kernel_fit *const *fits;
    size_t fit_count;

    int64_t ptx_modules;      /* that the device's driver would have to compile */
    int64_t unusable_modules; /* with nothing that runs on it; both are unknown unless the device was named */
    int64_t ptx_kernels, spilling, unlaunchable;
    int64_t by_limiter[8];   /* by lf_limit */
    int64_t by_occupancy[4]; /* up to 25%, 50%, 75% and 100% */
} lf_device_usage;

typedef struct lf_kernel_usage {
    const lf_built_kernel *kernel;
    const lf_kernel_fit *const *fits; /* one for each part that has it */
    size_t fit_count;
} lf_kernel_usage;

typedef struct lf_resource_usage {
    const lf_inspection *inspection;
    const lf_device_usage *const *parts;
    size_t part_count;
    const lf_kernel_usage *const *kernels;
    size_t kernel_count;
    const lf_kernel_filter *const *filters; /* the inspection's, and its own */
    size_t filter_count;
    const char *const *notes; /* likewise */
    size_t note_count;
} lf_resource_usage;

/* The inspection and the devices must outlive the survey. `catalog` is used only when no device is named. */
LF_API lf_status lf_find_resource_usage(const lf_catalog *catalog, const lf_inspection *inspection,
                                        const lf_usage_options *options, const lf_resource_usage **survey,
                                        lf_error *error);

/*
 * The survey as JSON, which lf_inspect reads back as a baseline. It is passed to `write` in pieces, since that of a big
 * library takes 60 MB or more, as much as the survey itself. A piece lasts only for that call.
 */
LF_API lf_status lf_write_baseline(const lf_resource_usage *survey,
                                   void (*write)(void *context, const char *text, size_t length), void *context,
                                   lf_error *error);

LF_END_DECLS

#endif
