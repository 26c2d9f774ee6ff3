/* Records from JSON, by the tables of fields that wrote them. */
#ifndef SUPPORT_FIELDS_READER_H
#define SUPPORT_FIELDS_READER_H

#include "support/error.h"
#include "support/fields.h"
#include "support/json_reader.h"

typedef struct lf_field_reader {
    lf_json_reader json;
    lf_arena *arena; /* for the records' text */
    lf_text scalar;  /* the latest; its owner frees it */
    lf_error *error;
} lf_field_reader;

/*
 * Reads the members of the object that was just entered, and leaves it. Text, counts, bools, reals, shapes and parts
 * need nothing more than their field, whose `most` bounds a count, a text's length or each extent. So do a choice, and
 * an lf_list of texts, or of records if the field has a blank one; `set`, if it is there, takes each text. Others need
 * `read`.
 *
 * A null leaves its field as it is. Unknown keys are passed over, so that a later release may add some.
 */
lf_status lf_read_fields(lf_field_reader *reader, const lf_field *fields, void *record);

/* For `read`: the next value as it is written. It lasts until the next call. */
const char *lf_read_scalar(lf_field_reader *reader);
#define lf_refuse_json(reader, ...)                                                                                    \
    lf_fail_at((reader)->error, lf_source_name((reader)->json.source), (reader)->json.line, __VA_ARGS__)
/* Unless it holds, fails with "KEY" must be WHAT. */
lf_status lf_expect_json(const lf_field_reader *reader, const char *key, bool holds, const char *what);

#endif
