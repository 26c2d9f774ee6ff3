/* What only a profiler's figures show: time spent on launching, and occupancy that is not what it should be. */
#include <math.h>

#include "advisor/audit/checks/launch_check.h"
#include "support/format.h"

enum {
    USUAL_LAUNCH_CALL_NS = 5000,
    /* In a shorter kernel, starting and draining explain a low average. */
    LONG_ENOUGH_TO_FILL_NS = 20000
};

static const double ABOUT_AS_LONG = 4.0 / 3;
static const double FAR_BELOW = 0.5;
/* Profilers print whole percentages at worst. */
static const double ROUNDING = 0.011;

static bool check_graph_node(const lf_launch_check *e)
{
    const double mean_ns = e->audited->mean_ns;
    if (mean_ns <= 0 || mean_ns > 2 * EMPTY_KERNEL_NS)
        return false;
    const lf_finding finding = {
        .id = "launch_bound",
        .message = SAY("runs for %s, little more than an empty kernel; the file has no launch call for it",
                       lf_format_duration(e->arena, mean_ns)),
        .remedy = "fuse it with its neighbours",
    };
    lf_report_finding(e, finding, fmin(1, EMPTY_KERNEL_NS / mean_ns));
    return true;
}

bool lf_check_launch_cost(const lf_launch_check *e)
{
    if (e->evidence->lacks_own_call)
        return check_graph_node(e);
    static const char *const assumed[] = {"the file has no usable launch-call times, so a call is taken to cost 5 us"};
    const bool measured = e->evidence->launch_call_ns > 0;
    const double call = (double)(measured ? e->evidence->launch_call_ns : USUAL_LAUNCH_CALL_NS);
    const double mean_ns = e->audited->mean_ns;
    if (mean_ns <= 0 || mean_ns > call * ABOUT_AS_LONG)
        return false;
    const lf_finding finding = {
        .id = "launch_bound",
        .severity = LF_SEVERITY_WARNING,
        .message = SAY("runs for %s, and a launch call takes %s%s", lf_format_duration(e->arena, mean_ns),
                       measured ? "" : "about ", lf_format_duration(e->arena, call)),
        .assumptions = assumed,
        .assumption_count = measured ? 0 : 1,
        .remedy = "batch or fuse such kernels, or replay them from a graph",
    };
    lf_report_finding(e, finding, fmin(1, call / mean_ns));
    return true;
}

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
    lf_report_finding(e, finding, estimate ? 1 - 1 / lf_gain_of_filling(estimate, 1 - loss) : loss / 2);
}
