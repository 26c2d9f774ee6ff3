/* A device's values going out: one by one, or as a device file. */
#ifndef DEVICES_DESCRIBE_H
#define DEVICES_DESCRIBE_H

#include "devices/keys.h"

typedef struct lf_property {
    const lf_field *field;
    lf_value value;
    const char *text;   /* as a device file has it; NULL if unknown */
    const char *source; /* or NULL */
    bool measured;      /* as opposed to nominal */
} lf_property;

/* Of lf_property, in the order of lf_device_keys. They point into the device. */
lf_list lf_device_describe(lf_arena *arena, const lf_device *device);
/* A device file that gives this device with nothing but the built-in catalogue. */
void lf_write_device_file(lf_text *out, const lf_device *device);
/* The same as a string. */
const char *lf_device_to_yaml(lf_arena *arena, const lf_device *device);

#endif
