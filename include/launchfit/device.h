/* Devices, and the catalogue that finds them by name. docs/devices.md lists the keys. */
#ifndef LAUNCHFIT_DEVICE_H
#define LAUNCHFIT_DEVICE_H

#include "launchfit/launch.h"

LF_BEGIN_DECLS

typedef struct lf_catalog lf_catalog;
typedef struct lf_device lf_device;

typedef enum lf_vendor {
    LF_VENDOR_NVIDIA = 0,
    LF_VENDOR_AMD = 1
} lf_vendor;

/* The built-in devices, and before them the YAML files in a colon-separated list of folders, which may be NULL. */
LF_API lf_status lf_catalog_open(const char *search_path, lf_catalog **catalog, lf_error *error);
/* The name of each device in turn, then NULL. */
LF_API const char *lf_catalog_name(const lf_catalog *catalog, size_t index);
/* Why each file or folder of the search path that could not be read was left out, then NULL. */
LF_API const char *lf_catalog_problem(const lf_catalog *catalog, size_t index);

/* A product or architecture. Case, punctuation and vendor prefixes do not matter. */
LF_API lf_status lf_catalog_find(const lf_catalog *catalog, const char *name, lf_device **device, lf_error *error);
/* A device file, which may extend the catalogue's devices. */
LF_API lf_status lf_catalog_load(const lf_catalog *catalog, const char *path, lf_device **device, lf_error *error);

/* What a driver, a profile or a table says of a GPU. Any part may be unknown. */
typedef struct lf_device_hint {
    size_t size;
    const char *name;
    const char *arch;   /* "sm_90", "9.0" or "gfx942:xnack-" */
    int64_t sm_count;   /* CUs on AMD */
    const char *source; /* who says so */
} lf_device_hint;

#define LF_DEVICE_HINT_INIT                                                                                            \
    {                                                                                                                  \
        sizeof(lf_device_hint), NULL, NULL, LF_UNKNOWN, NULL                                                           \
    }

/* The named product if it agrees with `arch`, else the bare architecture. A reported SM count beats the catalogue's. */
LF_API lf_status lf_catalog_identify(const lf_catalog *catalog, const lf_device_hint *hint, lf_device **device,
                                     lf_error *error);

typedef struct lf_device_list {
    const lf_device *const *devices;
    size_t count;
} lf_device_list;

LF_API const char *lf_device_name(const lf_device *device);
LF_API const char *lf_device_arch(const lf_device *device);
LF_API lf_vendor lf_device_vendor(const lf_device *device);
/* What was assumed in choosing this device, such as the variant that a family name means; or NULL. */
LF_API const char *lf_device_note(const lf_device *device);
/* The value of a numeric key, or LF_UNKNOWN. */
LF_API double lf_device_number(const lf_device *device, const char *key);

/* A copy to change with lf_device_set. `name` may be NULL to keep the name. */
LF_API lf_status lf_device_derive(const lf_device *base, const char *name, lf_device **device, lf_error *error);
/*
 * Sets a key from text, as a device file would, or to unknown from NULL. `source` says where the value is from, and may
 * be NULL. After a failure the device is as it was.
 */
LF_API lf_status lf_device_set(lf_device *device, const char *key, const char *value, const char *source, bool measured,
                               lf_error *error);
/* A device file that gives this device with nothing but the built-in catalogue. Free it with lf_free. */
LF_API lf_status lf_device_to_yaml(const lf_device *device, const char **yaml, lf_error *error);

typedef enum lf_property_type {
    LF_PROPERTY_TEXT = 0,
    LF_PROPERTY_NUMBER = 1,
    LF_PROPERTY_BOOLEAN = 2,
    LF_PROPERTY_LIST = 3
} lf_property_type;

typedef struct lf_property {
    const char *key;
    const char *meaning;
    lf_property_type type;
    const char *text;       /* as a device file has it; NULL if unknown */
    double number;          /* of a number or boolean; sizes are in bytes */
    const int64_t *numbers; /* of a list */
    size_t number_count;
    const char *source; /* or NULL */
    bool measured;      /* as opposed to nominal */
} lf_property;

typedef struct lf_properties {
    const lf_property *const *properties; /* every key, in the same order for every device */
    size_t count;
} lf_properties;

LF_API lf_status lf_device_describe(const lf_device *device, const lf_properties **properties, lf_error *error);

/* The vendor's words. Each noun takes an "s" in the plural. */
typedef struct lf_terms {
    const char *thread;        /* thread, work-item */
    const char *warp;          /* warp, wave */
    const char *block;         /* block, work-group */
    const char *sm;            /* SM, CU, WGP */
    const char *reg;           /* register, VGPR */
    const char *shared_memory; /* shared memory, LDS */
} lf_terms;

/* Static: not to be freed. `kernel` may be NULL; it decides between CU and WGP. */
LF_API const lf_terms *lf_device_terms(const lf_device *device, const lf_kernel *kernel);

LF_END_DECLS

#endif
