/* What every part of the API shares: unknown values, errors and ownership. */
#ifndef LAUNCHFIT_BASE_H
#define LAUNCHFIT_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define LF_BEGIN_DECLS extern "C" {
#define LF_END_DECLS }
#else
#define LF_BEGIN_DECLS
#define LF_END_DECLS
#endif

#ifdef __GNUC__
#define LF_API __attribute__((visibility("default")))
#else
#define LF_API
#endif

LF_BEGIN_DECLS

#define LF_VERSION "0.1.0"

/* The version of the library in use, which may be newer than LF_VERSION. */
LF_API const char *lf_version(void);

/* Every quantity is non-negative, so this marks one that nobody knows, integer or real. Unknown text is NULL. */
#define LF_UNKNOWN (-1)

typedef struct lf_dim3 {
    int64_t x, y, z;
} lf_dim3;

/* clang-format off */
#define LF_DIM3_UNKNOWN {LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN}
/* clang-format on */

/* x * y * z, saturating at INT64_MAX; LF_UNKNOWN if any of them is. */
LF_API int64_t lf_volume(lf_dim3 shape);

typedef enum lf_status {
    LF_OK = 0,
    LF_ERROR_ARGUMENT = 1,  /* the call makes no sense; a launch that cannot run is an answer, not an error */
    LF_ERROR_INPUT = 2,     /* a file's content is wrong */
    LF_ERROR_NOT_FOUND = 3, /* nothing has that name */
    LF_ERROR_IO = 4,        /* a file could not be read or written */
    LF_ERROR_MEMORY = 5,
    LF_ERROR_NO_GPU = 6, /* no GPU, or no vendor library */
    LF_ERROR_VENDOR = 7  /* a driver or compiler call failed */
} lf_status;

/* Filled when a call fails. It needs no initialising or freeing, and every call accepts NULL in its place. */
typedef struct lf_error {
    lf_status status;
    int64_t line;       /* from 1, or LF_UNKNOWN */
    int64_t value;      /* the number that was out of range, or LF_UNKNOWN */
    int64_t limit;      /* the bound that it crossed, or LF_UNKNOWN */
    char path[1024];    /* the file at fault, or empty */
    char message[2048]; /* complete, starting with "path:line: " where those are known */
    int64_t reserved[8];
} lf_error;

typedef struct lf_setting {
    const char *name, *value;
} lf_setting;

/* The content of a file, which need not exist. */
typedef struct lf_buffer {
    const char *name;
    const void *data;
    size_t length;
} lf_buffer;

/* Frees an object or result that the library returned, with everything it points to. NULL is allowed. */
LF_API void lf_free(const void *object);

LF_END_DECLS

#endif
