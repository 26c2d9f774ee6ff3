/* What the checks share while they look at one launch. */
#ifndef ADVISOR_AUDIT_CHECKS_LAUNCH_CHECK_H
#define ADVISOR_AUDIT_CHECKS_LAUNCH_CHECK_H

#include <inttypes.h>

#include "advisor/audit/launch.h"
#include "support/arena.h"
#include "support/format.h"

/* Smaller losses than these are within what a launch's shape can be blamed for. */
#define WORTH_SAYING 0.2
#define WORTH_A_WARNING 0.25
/* About what a profiler measures for a kernel that does nothing. */
#define EMPTY_KERNEL_NS 2000.0

typedef struct lf_launch_check {
    lf_arena *arena;
    const lf_audited_launch *audited;
    const lf_evidence *evidence;   /* never NULL */
    const lf_occupancy *occupancy; /* or NULL */
    int64_t threads, blocks;
    bool launch_bound; /* so that a faster kernel would only wait for the host */
    lf_list *findings;
} lf_launch_check;

/* For functions whose lf_launch_check is `e`. */
#define SAY(...) lf_arena_printf(e->arena, __VA_ARGS__)
#define PERCENT(fraction) lf_format_percent(e->arena, fraction)
#define N "%" PRId64

/* Completes the finding and adds it. `loss` is the share of the launch's time that the fault may cost. */
void lf_report_finding(const lf_launch_check *e, lf_finding finding, double loss);
/* The same for idle hardware, which costs nothing while the launch starts up or while another kernel uses it. */
void lf_report_idleness(const lf_launch_check *e, lf_finding finding, double loss);

/* NULL if there is none, or the shape is not free to change. */
const lf_better_launch *lf_better_shape(const lf_launch_check *e);

static inline lf_severity lf_warning_if(bool grave)
{
    return grave ? LF_SEVERITY_WARNING : LF_SEVERITY_INFO;
}

/* "131072 elements get ", or nothing if the work is not known. */
const char *lf_work_gets(const lf_launch_check *e);

/* grid.c: too few blocks, and the tail. */
void lf_check_grid(const lf_launch_check *e);
/* block.c: partial warps, the block's size, and resources that just miss another block. */
void lf_check_block(const lf_launch_check *e);
/* launch_cost.c: whether the GPU waits for the launch. */
bool lf_check_launch_cost(const lf_launch_check *e);
/* measured.c: what only a profiler's figures show. */
void lf_check_stated_occupancy(const lf_launch_check *e);
void lf_check_achieved_occupancy(const lf_launch_check *e);

#endif
