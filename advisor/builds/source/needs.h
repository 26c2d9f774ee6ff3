/*
 * What the wanted kernels may depend on, by name alone: each word in them, what declares or defines that word, and so
 * on. That is too much and never too little, so whatever lies outside it can be left out without changing them.
 */
#ifndef ADVISOR_BUILDS_SOURCE_NEEDS_H
#define ADVISOR_BUILDS_SOURCE_NEEDS_H

#include "readers/cxx/tree.h"

typedef enum lf_role {
    LF_ROLE_HOST,   /* a function that only the host can call, or a statement in one */
    LF_ROLE_DEVICE, /* code that a GPU may run, or a statement with a lambda for it */
    LF_ROLE_DATA    /* any other declaration */
} lf_role;

typedef struct lf_part {
    const lf_piece *piece;
    lf_cxx_file *file;
    struct lf_part *parent;
    lf_list names; /* of lf_cxx_token */
    lf_role role;
    bool kernel, needed;
    bool firm; /* Were it left out, its name could mean something else, or a kernel could go with it. */
    bool body_gone, gone;
} lf_part;

typedef struct lf_source_needs {
    const lf_cxx_tree *tree;
    lf_list *parts; /* for each file, one for each of its pieces */
    lf_map words;
    lf_list queue;
} lf_source_needs;

/* `kernels` are names as --kernel takes them. If there is none, or one is not in the tree, all kernels are wanted. */
void lf_find_needs(lf_source_needs *needs, const lf_cxx_tree *tree, const lf_list *kernels);

/* Adds the words of these tokens to what is needed. */
void lf_need_words(lf_source_needs *needs, lf_cxx_lexer lexer);
bool lf_is_needed(const lf_source_needs *needs, lf_cxx_token word);

/* conditions.c */
typedef struct lf_open_macro {
    const char *name; /* NULL if there is none */
    const char *header;
    const lf_cxx_file *file;
    int64_t line;
} lf_open_macro;

/* A macro that a missing header could have defined, and that a conditional around needed code tests. */
lf_open_macro lf_find_open_macro(lf_source_needs *needs, const lf_list *roots, bool only_quoted);

#endif
