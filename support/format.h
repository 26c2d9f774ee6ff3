/* Quantities as people read them. */
#ifndef SUPPORT_FORMAT_H
#define SUPPORT_FORMAT_H

#include "support/arena.h"

/* "32x8", without trailing dimensions of 1; "?" if unknown. */
const char *lf_format_shape(lf_arena *arena, lf_dim3 shape);
/* "48 KiB" when that is exact, else "49000 B". */
const char *lf_format_size(lf_arena *arena, int64_t bytes);
/* "50%" or "37.5%", from a fraction. */
const char *lf_format_percent(lf_arena *arena, double fraction);
/* "768 ns", "9.86 us" or "2.45 s". NULL if unknown. */
const char *lf_format_duration(lf_arena *arena, double ns);
/* "6.00 us -> 6.60 us (+10%)" or "6.00 us -> 46.8 us (7.8 times)" */
const char *lf_format_growth(lf_arena *arena, double before_ns, double after_ns);

#endif
