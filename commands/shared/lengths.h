/* A setting whose value is a length, a list of them, or a range. */
#ifndef COMMANDS_SHARED_LENGTHS_H
#define COMMANDS_SHARED_LENGTHS_H

#include "support/arena.h"

/*
 * Appends pointers to int64_t. Items are separated by commas. FROM..TO doubles, FROM..TO:STEP adds, and FROM..TO:xN
 * multiplies; a range always ends on TO. An error starts with `name`.
 */
lf_status lf_parse_lengths(lf_arena *arena, const char *name, const char *text, lf_list *lengths, lf_error *error);

#endif
