/* The many ways to write one device's name. */
#ifndef DEVICES_NAMES_H
#define DEVICES_NAMES_H

#include "support/arena.h"

typedef struct lf_name_key {
    char text[128];
} lf_name_key;

/*
 * What two spellings of a name have in common: lower-case letters and digits, without vendor prefixes.
 * "9.0", "compute_90" and "sm_90" all give "sm90", and "gfx90a:xnack-" gives "gfx90a".
 */
lf_name_key lf_name_key_of(const char *name);

enum {
    LF_MOST_LONG_FORMS = 4
};

/* What a name without its series may stand for, such as "rtx4090" for "4090" and "sm86" for "86". Returns how many. */
size_t lf_long_forms(const char *name, lf_name_key forms[LF_MOST_LONG_FORMS]);

/* "sm_90a" for "9.0a" or "sm90a", and "sm_86" for "86". Anything else, "90a" too, comes back as it is. */
const char *lf_target_named(lf_arena *arena, const char *name);

/* Whether the key has the form of an architecture, known to us or not. */
bool lf_names_architecture(const lf_name_key *key);

#endif
