/* What only a profiler's figures show: occupancy that is not what it should be. */
#include <math.h>

#include "advisor/audit/checks/launch_check.h"
#include "support/format.h"

enum {
    /* In a shorter kernel, starting and draining explain a low average. */
    LONG_ENOUGH_TO_FILL_NS = 20000
};

static const double FAR_BELOW = 0.5;
/* Profilers print whole percentages at worst. */
static const double ROUNDING = 0.011;

static void check_estimate(const lf_launch_check *e)
{
    const int64_t smem =
        lf_saturating_add(lf_or(e->audited->kernel->static_smem, 0), lf_or(e->audited->launch->dynamic_smem, 0));
    if (e->evidence->stated_occupancy > 0 || smem <= LF_SMEM_WITHOUT_OPT_IN)
        return;
    const lf_occupancy *o = e->occupancy;
    const char *truth = "-d would give the right figure";
    if (o) {
        truth = SAY("it is %s", PERCENT(o->residency->occupancy));
        if (o->waves && o->waves->full_waves == 0)
            truth = SAY("%s (%s with this grid)", truth, PERCENT(o->residency->occupancy * o->waves->waves));
    }
    const lf_finding finding = {
        .id = "wrong_profiler_figure",
        .message = SAY("PyTorch reports 0%% occupancy, as for every kernel above 48 KiB of shared memory: %s", truth),
    };
    lf_report_finding(e, finding, 0);
}

void lf_check_stated_occupancy(const lf_launch_check *e)
{
    const double stated = e->evidence->stated_occupancy;
    const lf_occupancy *o = e->occupancy;
    if (stated < 0)
        return;
    if (e->evidence->stated_is_estimate) {
        check_estimate(e);
    } else if (o && lf_known(e->audited->kernel->regs) && fabs(stated - o->residency->occupancy) > ROUNDING) {
        const lf_finding finding = {
            .id = "wrong_profiler_figure",
            .message = SAY("the profiler gives %s theoretical occupancy, but these resources give %s on %s",
                           PERCENT(stated), PERCENT(o->residency->occupancy), lf_device_name(e->audited->device)),
            .remedy = "check that this is the device; if it is, the file omits a limit, such as barriers",
        };
        lf_report_finding(e, finding, 0);
    }
}

/* The average that the launch could reach with blocks of equal length. */
static double reachable_occupancy(const lf_launch_check *e)
{
    const lf_occupancy *o = e->occupancy;
    if (!o || !o->waves || !lf_known(e->audited->kernel->regs))
        return LF_UNKNOWN;
    /* Achieved occupancy leaves out the SMs that have nothing to do. */
    const double blocks = o->waves->full_waves > 0 ? (double)o->residency->blocks_per_sm * o->waves->efficiency
                                                   : fmax(1, (double)e->blocks / (double)o->sm_count);
    return o->residency->occupancy * blocks / (double)o->residency->blocks_per_sm;
}

void lf_check_achieved_occupancy(const lf_launch_check *e)
{
    const double achieved = e->evidence->achieved_occupancy, mean_ns = e->audited->mean_ns;
    if (achieved <= 0 || e->evidence->design == LF_DESIGN_TUNED || (mean_ns > 0 && mean_ns < LONG_ENOUGH_TO_FILL_NS))
        return;
    const double reachable = reachable_occupancy(e);
    const double theoretical = e->occupancy && lf_known(e->audited->kernel->regs) ? e->occupancy->residency->occupancy
                                                                                  : e->evidence->stated_occupancy;
    const double expected = reachable > 0 ? reachable : theoretical;
    if (achieved > FAR_BELOW * expected)
        return;
    const lf_finding finding = {
        .id = "low_achieved_occupancy",
        .severity = lf_warning_if(reachable > 0),
        .message = SAY("achieves %s occupancy of a theoretical %s%s", PERCENT(achieved), PERCENT(theoretical),
                       reachable > 0 ? ", and the size of the grid does not explain it" : ""),
        .remedy = reachable > 0 ? "even out the work among warps and blocks, or give very short blocks more to do"
                                : "look for too small a grid, or for uneven work among warps and blocks",
    };
    const double loss = 1 - achieved / expected;
    const lf_estimate *estimate = lf_estimate_of(e);
    const double gain = estimate ? lf_gain_of_filling(estimate, 1 - loss) : 1 / (1 - loss / 2);
    lf_report_idleness(e, finding, (lf_prospect){.gain = gain, .unproven = true});
}
