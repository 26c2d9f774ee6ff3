/* From what a driver says of a GPU to a device. */
#ifndef PROBES_LIVE_H
#define PROBES_LIVE_H

#include "runtime/driver.h"

/*
 * Appends each GPU as its driver describes it, completed from the catalogue: NVIDIA's in CUDA's order, then AMD's.
 * These load the vendors' libraries, which stay loaded, and fail with LF_ERROR_NO_GPU if there is no GPU.
 */
lf_status lf_devices_probe(lf_arena *arena, const lf_catalog *catalog, lf_list *devices, lf_error *error);
lf_status lf_device_probe(const lf_catalog *catalog, int64_t gpu, lf_device **device, lf_error *error);
/* Whether a name is "live", which is GPU 0, or "live:N". */
bool lf_names_live_gpu(const char *name, int64_t *gpu);

/* A device key whose value the driver gives. */
typedef struct lf_reported {
    const char *key;
    double value;
    double listed; /* what the catalogue or a device file has; or LF_UNKNOWN */
    bool varies;   /* from board to board, or with partitioning: it is no limit of the architecture */
} lf_reported;

/* Appends an lf_reported for each figure that the driver gives, beside that of `listed`. */
void lf_list_reported(const lf_gpu_facts *facts, const lf_device *listed, lf_arena *arena, lf_list *reported);

/* The catalogue's device with the driver's figures over it. `reported` starts empty, and grows in `arena`. */
lf_status lf_device_from_facts(const lf_catalog *catalog, const lf_gpu_facts *facts, lf_device **device,
                               lf_arena *arena, lf_list *reported, lf_error *error);

/* Whether a description can be checked against this GPU at all. */
lf_status lf_check_model(const lf_device *model, const lf_gpu_facts *facts, lf_error *error);

#endif
