#include "support/growable.h"

#include <string.h>

#include "launchfit.h"
#include "support/error.h"

#define HAS_ROOM(type, array, count) _Static_assert((count) <= LF_COUNT((type){0}.array), #count " outgrew " #type)
HAS_ROOM(lf_residency, limits, LF_LIMIT_COUNT);
HAS_ROOM(lf_duration, cost_us, LF_BOTTLENECK_COUNT);

static size_t size_of(const void *growable)
{
    return *(const size_t *)growable;
}

static lf_status copy_members(void *to, const void *from, size_t theirs, size_t ours, const char *type, lf_error *error)
{
    if (theirs <= sizeof(size_t) || theirs > ours)
        return lf_fail(error, LF_ERROR_ARGUMENT,
                       "%s.size is %zu where this library knows %zu: start from its _INIT macro, and use a library "
                       "no older than the header",
                       type, theirs, ours);
    memcpy((char *)to + sizeof(size_t), (const char *)from + sizeof(size_t), theirs - sizeof(size_t));
    return LF_OK;
}

lf_status lf_adopt_struct(void *defaults, const void *given, const char *type, lf_error *error)
{
    return given ? copy_members(defaults, given, size_of(given), size_of(defaults), type, error) : LF_OK;
}

lf_status lf_return_struct(void *given, const void *result, const char *type, lf_error *error)
{
    return copy_members(given, result, size_of(given), size_of(result), type, error);
}
