/*
 * A YAML document as a small tree with line numbers, read through libyaml within fixed limits. Merge keys ("<<") are
 * applied. Top-level keys that start with "x-" or "." only hold anchors, as in Compose and GitLab, and are left out.
 */
#ifndef SUPPORT_YAML_TREE_H
#define SUPPORT_YAML_TREE_H

#include "support/arena.h"
#include "support/source.h"

enum {
    LF_YAML_MAX_SIZE = 1 << 20,
    LF_YAML_MAX_DEPTH = 16,
    LF_YAML_MAX_VALUES = 250000 /* with all that each alias stands for */
};

typedef enum lf_yaml_kind {
    LF_YAML_NULL,
    LF_YAML_SCALAR,
    LF_YAML_LIST,
    LF_YAML_MAP
} lf_yaml_kind;

typedef struct lf_yaml {
    lf_yaml_kind kind;
    int64_t line;     /* of the key, for a member of a map */
    const char *key;  /* for a member of a map, where no key comes twice */
    const char *text; /* of a scalar; otherwise "" */
    lf_list children; /* of lf_yaml */
    int64_t values;   /* itself and all below it */
} lf_yaml;

lf_status lf_yaml_parse(lf_arena *arena, const char *path, const char *text, size_t size, const lf_yaml **root,
                        lf_error *error);
lf_status lf_yaml_read(lf_arena *arena, lf_source *source, const lf_yaml **root, lf_error *error);

/* The member of a map with this key, or NULL. */
const lf_yaml *lf_yaml_member(const lf_yaml *map, const char *key);
/* Appends the texts of a list of scalars, or of a lone scalar. `node` may be NULL. */
lf_status lf_yaml_strings(lf_arena *arena, const char *path, const lf_yaml *node, lf_list *strings, lf_error *error);

/* Appends `string` as a scalar, quoted if it has to be. */
void lf_yaml_write_scalar(lf_text *out, const char *string);

#endif
