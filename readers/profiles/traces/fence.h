/* A JSON document that is the whole file, or that was printed or pasted among other text. */
#ifndef READERS_PROFILES_TRACES_FENCE_H
#define READERS_PROFILES_TRACES_FENCE_H

#include "readers/profiles/profile.h"
#include "support/json_reader.h"

/* The bracket that opens the document, or NULL. */
const char *lf_find_document(const char *head);

/* lf_json_start, at that bracket. */
lf_json_reader lf_start_document(lf_source *source);
/* lf_json_finish, except that the text after such a document is left in the source. */
lf_status lf_finish_document(lf_json_reader *json, lf_status status, lf_profile *profile, lf_error *error);

#endif
