/* Blocks too brief for the rate at which they start, and rows too narrow for memory. */
#include <math.h>

#include "advisor/audit/checks/launch_check.h"
#include "model/device.h"

enum {
    /* Floats in a sector of memory, and a quarter of those in a line. */
    NARROW_ROW = 8
};

/* Of the launch's time, less what any launch takes. */
static const double MOSTLY_DISPATCH = 0.85;

static bool block_is_free(const lf_launch_check *e)
{
    return e->occupancy && e->blocks > 0 && e->evidence->design == LF_DESIGN_NONE;
}

void lf_check_dispatch(const lf_launch_check *e)
{
    const double mean_ns = e->audited->mean_ns;
    if (!block_is_free(e) || mean_ns <= 0 || e->evidence->moved)
        return;
    const double rate = e->audited->device->performance.dispatch_blocks_per_ns;
    if (rate <= 0 || (double)e->blocks / rate < fmax(MOSTLY_DISPATCH * (mean_ns - EMPTY_KERNEL_NS), EMPTY_KERNEL_NS))
        return;
    const lf_terms *terms = e->occupancy->terms;
    const lf_finding finding = {
        .id = "dispatch_bound",
        .message = SAY("starts " N " %ss in %s, and the GPU can start only about %.0f in a microsecond", e->blocks,
                       terms->block, lf_format_duration(e->arena, mean_ns), 1000 * rate),
        .remedy = SAY("fewer %ss: larger ones, or several elements for each %s", terms->block, terms->thread),
    };
    lf_report_idleness(e, finding, lf_prospect_of_reshaping(e, 0));
}

/* A library's narrow block follows its data's layout. So does one as wide as the whole grid. */
void lf_check_width(const lf_launch_check *e)
{
    const lf_launch *launch = e->audited->launch;
    const int64_t width = launch->block.x;
    if (!block_is_free(e) || e->evidence->library || width > NARROW_ROW || width == e->threads || launch->grid.x <= 1)
        return;
    const lf_estimate *estimate = lf_estimate_of(e);
    const lf_reshaping wide = estimate && estimate->inferred ? lf_widen(estimate) : (lf_reshaping){0};
    if (wide.block.x <= width)
        return;
    const lf_terms *terms = e->occupancy->terms;
    const int64_t lanes = lf_min(e->threads, e->occupancy->warp_size);
    const lf_finding finding = {
        .id = "narrow_block",
        .message = SAY("%ss of %s are " N " %s%s wide, so each %s spans " N " rows", terms->block,
                       lf_format_shape(e->arena, launch->block), width, terms->thread, lf_plural(width), terms->warp,
                       lf_ceil_div(lanes, width)),
        .remedy = SAY("where x runs along memory, and only there, %ss of %s%s", terms->block,
                      lf_format_shape(e->arena, wide.block), lf_block_condition(e->arena, e->audited)),
    };
    lf_report_idleness(e, finding, (lf_prospect){.gain = wide.gain});
}
