/* The keys of a device file. Loading, showing, comparing and writing devices all go by this one table. */
#ifndef DEVICES_FIELDS_H
#define DEVICES_FIELDS_H

#include "model/device.h"
#include "support/arena.h"

typedef enum lf_device_field_type {
    LF_KEY_TEXT,  /* const char * */
    LF_KEY_COUNT, /* int64_t, as are the next two */
    LF_KEY_SIZE,
    LF_KEY_FLAG,
    LF_KEY_REAL, /* double */
    LF_KEY_SIZES /* lf_size_list */
} lf_device_field_type;

enum {
    LF_KEY_REQUIRED = 1,
    /* These differ between a vendor's generations, so whoever describes a new one must look them up. */
    LF_KEY_VARIES_NVIDIA = 2,
    LF_KEY_VARIES_AMD = 4
};

typedef struct lf_device_field {
    const char *key;
    lf_device_field_type type;
    unsigned flags;
    size_t offset;
    double least, most;
    const char *meaning;
} lf_device_field;

extern const lf_device_field lf_device_fields[];
extern const size_t lf_device_field_count;
/* The keys of a device file that are no fields, ended by NULL. */
extern const char *const lf_heading_keys[];

const lf_device_field *lf_device_field_find(const char *key);
/* The same, with an error that offers the nearest key. */
lf_status lf_device_field_require(const char *key, const lf_device_field **field, lf_error *error);

/* Sets the field from text, or to unknown from NULL. A list is written "0, 8K, 16K". */
lf_status lf_device_field_parse(const lf_device_field *field, lf_device *device, const char *text, lf_error *error);
bool lf_device_field_known(const lf_device_field *field, const lf_device *device);
/* LF_UNKNOWN unless the field is a known number or flag. */
double lf_device_field_number(const lf_device_field *field, const lf_device *device);
/* The value as lf_device_field_parse reads it, or NULL. */
const char *lf_device_field_text(lf_arena *arena, const lf_device_field *field, const lf_device *device);
const lf_size_list *lf_device_field_sizes(const lf_device_field *field, const lf_device *device);

#endif
