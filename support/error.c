#include "support/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void lf_error_set(lf_error *error, lf_status status, const char *path, int64_t line, const char *format, ...)
{
    if (!error)
        return;
    /* The arguments may point into *error, so it is written last. */
    lf_error fresh = {.status = status, .line = line, .value = LF_UNKNOWN, .limit = LF_UNKNOWN};
    if (path) {
        snprintf(fresh.path, sizeof fresh.path, "%s", path);
        if (line > 0)
            snprintf(fresh.message, sizeof fresh.message, "%s:%" PRId64 ": ", fresh.path, line);
        else
            snprintf(fresh.message, sizeof fresh.message, "%s: ", fresh.path);
    }
    const size_t used = strlen(fresh.message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message + used, sizeof fresh.message - used, format, arguments);
    va_end(arguments);
    *error = fresh;
}

void lf_error_set_range(lf_error *error, const char *what, int64_t value, int64_t least, int64_t most)
{
    if (!error)
        return;
    const bool low = value < least;
    lf_error_set(error, LF_ERROR_ARGUMENT, NULL, LF_UNKNOWN, "%s is %" PRId64 ", and must be at %s %" PRId64, what,
                 value, low ? "least" : "most", low ? least : most);
    error->value = value;
    error->limit = low ? least : most;
}

void lf_error_append(lf_error *error, const char *format, ...)
{
    if (!error)
        return;
    char addition[sizeof error->message / 3];
    va_list values;
    va_start(values, format);
    vsnprintf(addition, sizeof addition, format, values);
    va_end(values);
    const size_t size = strlen(addition) + 1;
    size_t kept = strnlen(error->message, sizeof error->message - size);
    while (kept > 0 && (error->message[kept - 1] == '\n' || (error->message[kept] & 0xc0) == 0x80))
        kept--;
    memcpy(error->message + kept, addition, size);
}

void lf_error_locate(lf_error *error, const char *path, int64_t line)
{
    if (!error || error->path[0])
        return;
    const int64_t value = error->value;
    const int64_t limit = error->limit;
    const lf_status status = error->status == LF_ERROR_ARGUMENT ? LF_ERROR_INPUT : error->status;
    lf_error_set(error, status, path, line, "%s", error->message);
    error->value = value;
    error->limit = limit;
}
