/* Writing JSON, two spaces to a level. Inside an array, and for the outermost object, the key is NULL. */
#ifndef SUPPORT_JSON_WRITER_H
#define SUPPORT_JSON_WRITER_H

#include "support/text.h"

typedef struct lf_json {
    lf_text *out; /* its `failed` flag reports any failure */
    int depth;
    bool empty; /* the innermost object or array has nothing in it yet */
} lf_json;

/* Opens the outermost object, with "schema": 1 in it. */
lf_json lf_json_begin(lf_text *out);
/* Opens it empty, for a format that is not ours. */
lf_json lf_json_begin_foreign(lf_text *out);
void lf_json_end(lf_json *json);

void lf_json_object(lf_json *json, const char *key);
void lf_json_end_object(lf_json *json);
void lf_json_array(lf_json *json, const char *key);
void lf_json_end_array(lf_json *json);

void lf_json_null(lf_json *json, const char *key);
void lf_json_bool(lf_json *json, const char *key, bool value);
/* These write null for an unknown value. Bytes that are not UTF-8 become U+FFFD. */
void lf_json_string(lf_json *json, const char *key, const char *value);
void lf_json_integer(lf_json *json, const char *key, int64_t value);
void lf_json_real(lf_json *json, const char *key, double value);
void lf_json_shape(lf_json *json, const char *key, lf_dim3 shape);
/* For the few figures that can be negative. NaN is null. */
void lf_json_signed_real(lf_json *json, const char *key, double value);
void lf_json_strings(lf_json *json, const char *key, const char *const *values, size_t count);

#endif
