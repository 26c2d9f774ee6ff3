/* What users see when a launch breaks a rule. */
#ifndef MODEL_VENDOR_ERRORS_H
#define MODEL_VENDOR_ERRORS_H

#include "model/rules.h"

/* As `vendor_error` and `error_text` of lf_violation. */
typedef struct lf_vendor_error {
    const char *name, *text;
} lf_vendor_error;

lf_vendor_error lf_error_of_breach(const lf_device *device, const lf_kernel *kernel, const lf_breach *breach);

#endif
