#include "support/format.h"

#include <inttypes.h>
#include <math.h>

const char *lf_format_shape(lf_arena *arena, lf_dim3 shape)
{
    if (!lf_known(lf_volume(shape)))
        return "?";
    if (shape.z != 1)
        return lf_arena_printf(arena, "%" PRId64 "x%" PRId64 "x%" PRId64, shape.x, shape.y, shape.z);
    if (shape.y != 1)
        return lf_arena_printf(arena, "%" PRId64 "x%" PRId64, shape.x, shape.y);
    return lf_arena_printf(arena, "%" PRId64, shape.x);
}

const char *lf_format_size(lf_arena *arena, int64_t bytes)
{
    if (bytes > 0 && bytes % (1 << 20) == 0)
        return lf_arena_printf(arena, "%" PRId64 " MiB", bytes >> 20);
    if (bytes > 0 && bytes % 1024 == 0)
        return lf_arena_printf(arena, "%" PRId64 " KiB", bytes >> 10);
    return lf_arena_printf(arena, "%" PRId64 " B", bytes);
}

const char *lf_format_percent(lf_arena *arena, double fraction)
{
    const double tenths = round(fraction * 1000);
    return lf_arena_printf(arena, "%.*f%%", fmod(tenths, 10) == 0 ? 0 : 1, tenths / 10);
}

const char *lf_format_duration(lf_arena *arena, double ns)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    if (ns < 0)
        return NULL;
    size_t unit = 0;
    for (; unit + 1 < LF_COUNT(units) && ns >= 999.5; unit++)
        ns /= 1000;
    return lf_arena_printf(arena, "%.*f %s", unit == 0 || ns >= 99.95 ? 0 : ns >= 9.995 ? 1 : 2, ns, units[unit]);
}

const char *lf_format_growth(lf_arena *arena, double before_ns, double after_ns)
{
    const double percent = before_ns > 0 ? 100 * (after_ns / before_ns - 1) : 0;
    return lf_arena_printf(arena, "%s -> %s%s", lf_format_duration(arena, before_ns),
                           lf_format_duration(arena, after_ns),
                           percent >= 100         ? lf_arena_printf(arena, " (%.1f times)", after_ns / before_ns)
                           : fabs(percent) >= 0.5 ? lf_arena_printf(arena, " (%+.0f%%)", percent)
                                                  : "");
}
