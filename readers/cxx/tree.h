/* A source file with the project's headers that it may include, and copies of them with parts blanked out. */
#ifndef READERS_CXX_TREE_H
#define READERS_CXX_TREE_H

#include "readers/cxx/outline.h"
#include "support/buffers.h"
#include "support/map.h"

enum {
    LF_CXX_MAX_SIZE = 64 << 20, /* of a file */
    LF_CXX_MAX_FILES = 4096     /* further headers are left to the compiler, like the system's */
};

typedef struct lf_cxx_include {
    lf_cxx_token directive;
    const char *name;
    bool quoted;
    struct lf_cxx_file *file; /* NULL for a header of the system's, or a missing one */
    bool blanked;
} lf_cxx_include;

typedef struct lf_cxx_file {
    const char *name;      /* as the compiler would call it */
    const char *real_path; /* NULL for text that is no file */
    size_t index;
    const char *text;
    char *edited; /* as long as `text`; NULL until a part is blanked */
    lf_outline outline;
    lf_list includes; /* of lf_cxx_include, whatever conditions they are under */
} lf_cxx_file;

typedef struct lf_cxx_tree {
    lf_arena *arena;
    const lf_list *folders; /* where headers are looked for */
    lf_buffers buffers;
    bool has_buffer; /* among its headers, so that a compiler needs the copies */
    lf_list files;
    lf_map by_path;
} lf_cxx_tree;

/* A file's text, in UTF-8. */
lf_status lf_cxx_read(lf_arena *arena, lf_buffers buffers, const char *path, const char **text, lf_error *error);
/* Whether a path can stand between the quotes of a directive. */
bool lf_cxx_quotable(const char *path);

/* Adds text that the compiler is given directly, and all that it includes. NULL when memory ran out. */
lf_cxx_file *lf_cxx_add(lf_cxx_tree *tree, const char *name, const char *text);
/* Adds the headers of `#include MACRO` too, for each definition of it as a name. */
void lf_cxx_add_computed(lf_cxx_tree *tree);
/* The file that a compiler's message names, or NULL. */
lf_cxx_file *lf_cxx_find(const lf_cxx_tree *tree, const char *name);

/* Puts a semicolon for the tokens from `first` up to `end`. Directives among them stay, and so does every line. */
void lf_cxx_blank(const lf_cxx_tree *tree, lf_cxx_file *file, size_t first, size_t end);

/* Writes to `folder` the headers that have changed or lead to one that has, and gives the text of each of `roots`. */
lf_status lf_cxx_write(lf_arena *arena, const lf_cxx_tree *tree, const char *folder, const lf_list *roots,
                       const char **text, lf_error *error);

#endif
