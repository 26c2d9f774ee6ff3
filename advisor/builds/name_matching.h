/* Telling whether a name that a user or a profiler gives means a kernel of a build. */
#ifndef ADVISOR_BUILDS_NAME_MATCHING_H
#define ADVISOR_BUILDS_NAME_MATCHING_H

#include "launchfit/inspect.h"
#include "support/arena.h"

/* From the loosest to the closest. */
typedef enum lf_name_match {
    LF_LIKE_NOTHING,
    LF_LIKE_PATTERN,  /* with * and ? as in a shell */
    LF_LIKE_SHORT,    /* as our lists shorten it */
    LF_LIKE_TEMPLATE, /* "scale" for ns::scale<float> */
    LF_LIKE_BARE,     /* but for parameters or namespaces */
    LF_LIKE_NAME,
    LF_LIKE_SYMBOL
} lf_name_match;

typedef struct lf_wanted_name {
    const char *text;
    const char *whole, *bare; /* in one spelling, with and without the return type and parameters */
    const char *word;         /* which every match but a pattern's contains */
} lf_wanted_name;

lf_wanted_name lf_want_name(lf_arena *arena, const char *text);
lf_name_match lf_name_likeness(const lf_wanted_name *wanted, const lf_built_kernel *kernel);

/* A list of lf_wanted_name, for lf_passes_names. */
lf_list lf_want_names(lf_arena *arena, const char *const *texts, size_t count);
/* The list is empty, or one of its names is like the kernel's or a part of it. */
bool lf_passes_names(const lf_list *wanted, const lf_built_kernel *kernel);

#endif
