/* Whether the GPU waits for a kernel to be launched. A timeline shows it, and a summary can only suggest it. */
#include <math.h>

#include "advisor/audit/checks/launch_check.h"

#define TIME(ns) lf_format_duration(e->arena, ns)

enum {
    USUAL_LAUNCH_CALL_NS = 5000,
    /* Even a slow host can launch faster than this, so a gap beside a longer kernel has another cause. */
    LONGEST_BOUND_KERNEL_NS = 50000
};

static const double ABOUT_AS_LONG = 4.0 / 3;
static const char BATCH[] = "batch or fuse such kernels, or replay them from a graph";

/* The time that is lost lies between the launches, so it is no share of theirs. */
static void report(const lf_launch_check *e, lf_finding finding, int64_t calls, double stake_ns)
{
    const size_t before = e->findings->count;
    finding.id = "launch_bound";
    finding.severity = LF_SEVERITY_WARNING;
    lf_report_finding(e, finding, 0);
    if (e->findings->count == before)
        return;
    lf_finding *added = e->findings->items[before];
    added->calls = calls;
    added->stake_ns = added->weight = stake_ns;
}

static bool check_gaps(const lf_launch_check *e, const lf_queue_history *queue)
{
    static const char *const assumed[] = {
        "the file has no launch calls, so a gap of 3 us to 1 ms before a kernel is taken for an empty queue"};
    const lf_gap_sum starved = queue->starved;
    if (starved.count == 0 || starved.count < queue->launched - starved.count ||
        starved.ns < queue->starved_run_ns / 2 || queue->starved_run_ns / starved.count > LONGEST_BOUND_KERNEL_NS)
        return false;
    const bool seen = e->evidence->has_call_times;
    const lf_finding finding = {
        .message = SAY("runs for %s, after the GPU has %s %s%s",
                       TIME((double)queue->starved_run_ns / (double)starved.count), seen ? "waited" : "idled for",
                       TIME((double)starved.ns / (double)starved.count), seen ? " for the host to launch it" : ""),
        .assumptions = assumed,
        .assumption_count = !seen,
        .remedy = seen ? BATCH : "batch or fuse such kernels, or replay them from a graph if they are not yet",
    };
    report(e, finding, starved.count, (double)starved.ns);
    return true;
}

/* A call that was not even measured is not charged: only what any kernel costs the GPU is. */
static bool check_length(const lf_launch_check *e)
{
    static const char *const assumed[] = {
        "the file does not show the gaps between kernels; there are none where the host runs ahead",
        "the file has no usable launch-call times, so a call is taken to cost 5 us",
    };
    const bool measured = e->evidence->launch_call_ns > 0;
    const double call = (double)(measured ? e->evidence->launch_call_ns : USUAL_LAUNCH_CALL_NS);
    const double mean_ns = e->audited->mean_ns;
    if (e->evidence->lacks_own_call || mean_ns <= 0 || mean_ns > (measured ? call * ABOUT_AS_LONG : call))
        return false;
    const lf_finding finding = {
        .message = SAY("runs for %s, and a launch call takes %s%s, so the GPU may be waiting for the host",
                       TIME(mean_ns), measured ? "" : "about ", TIME(call)),
        .assumptions = assumed,
        .assumption_count = measured ? 1 : 2,
        .remedy = BATCH,
    };
    const double share = fmin(1, (measured ? call : EMPTY_KERNEL_NS) / mean_ns);
    report(e, finding, e->audited->calls, share * (double)e->audited->total_ns);
    return true;
}

bool lf_check_launch_cost(const lf_launch_check *e)
{
    return e->evidence->queue ? check_gaps(e, e->evidence->queue) : check_length(e);
}
