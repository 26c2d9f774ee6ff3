/* Making and changing devices, and remembering where each value came from. */
#ifndef DEVICES_EDIT_H
#define DEVICES_EDIT_H

#include "devices/keys.h"

typedef struct lf_value_origin {
    const char *source;
    bool measured;
    bool own; /* set outside the built-in catalogue, so a device file must carry it */
} lf_value_origin;

typedef struct lf_device_provenance {
    const char *base;          /* the nearest built-in ancestor, or NULL */
    lf_value_origin origins[]; /* in the order of lf_device_keys */
} lf_device_provenance;

/* A device with nothing known, or NULL. */
lf_device *lf_device_new(void);
lf_value_origin *lf_device_origin(const lf_device *device, const lf_field *field);
void lf_device_add_note(lf_device *device, const char *note);

/* A copy to change with lf_device_set, and to free with lf_free. `name` may be NULL to keep the name. */
lf_status lf_device_derive(const lf_device *base, const char *name, lf_device **device, lf_error *error);
/*
 * Sets a key from text, as a device file would, or to unknown from NULL. `source` says where the value is from, and may
 * be NULL. After a failure the device is as it was.
 */
lf_status lf_device_set(lf_device *device, const char *key, const char *value, const char *source, bool measured,
                        lf_error *error);
/* Takes the hint's SM count, if it has one, with a note where the device had another. */
lf_status lf_device_take_sm_count(lf_device *device, const lf_device_hint *hint, lf_error *error);

/* Call it after setting the peak bandwidth alone: the sustained figure was that of the old peak. */
void lf_device_follow_peak(lf_device *device, double old_peak);

/* The keys that an inconsistency lies between; either may be NULL. */
typedef struct lf_suspects {
    const char *keys[2];
} lf_suspects;

/* Checks that the values are complete and possible together, and prepares the device for the model. */
lf_status lf_device_finish(lf_device *device, lf_suspects *suspects, lf_error *error);

#endif
