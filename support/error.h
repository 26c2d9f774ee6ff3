/* Filling an lf_error. Each macro has the status as its value, so a failure is one `return`. */
#ifndef SUPPORT_ERROR_H
#define SUPPORT_ERROR_H

#include "support/basics.h"

LF_PRINTF(5)
void lf_error_set(lf_error *error, lf_status status, const char *path, int64_t line, const char *format, ...);
void lf_error_set_range(lf_error *error, const char *what, int64_t value, int64_t least, int64_t most);
/* Adds to the message, whose end gives way if there is no room for both. */
LF_PRINTF(2) void lf_error_append(lf_error *error, const char *format, ...);
/* Gives a place to an error that was raised by code that knew none. */
void lf_error_locate(lf_error *error, const char *path, int64_t line);

/* Macros, so that static analysis sees which status comes back. */
#define lf_fail(error, status, ...) (lf_error_set(error, status, NULL, LF_UNKNOWN, __VA_ARGS__), (lf_status)(status))
#define lf_fail_at(error, path, line, ...)                                                                             \
    (lf_error_set(error, LF_ERROR_INPUT, path, line, __VA_ARGS__), (lf_status)LF_ERROR_INPUT)
#define lf_fail_io(error, path, ...)                                                                                   \
    (lf_error_set(error, LF_ERROR_IO, path, LF_UNKNOWN, __VA_ARGS__), (lf_status)LF_ERROR_IO)
#define lf_fail_memory(error) lf_fail(error, LF_ERROR_MEMORY, "out of memory")

static inline lf_status lf_check_range(const char *what, int64_t value, int64_t least, int64_t most, lf_error *error)
{
    if (value >= least && value <= most)
        return LF_OK;
    lf_error_set_range(error, what, value, least, most);
    return LF_ERROR_ARGUMENT;
}

/* Returns from the calling function if `call` fails. Only for functions with nothing to release. */
#define LF_TRY(call)                                                                                                   \
    do {                                                                                                               \
        const lf_status tried = (call);                                                                                \
        if (tried != LF_OK)                                                                                            \
            return tried;                                                                                              \
    } while (0)

#endif
