#include "readers/profiles/timeline.h"

#include <math.h>

#include "support/error.h"
#include "support/map.h"

enum {
    FINE_STEP_NS = 1000,
    MAX_GPUS = 4096
};

/* With more of the kernels' time missing from it, a timeline would show idleness that never was. */
static const double MOST_UNPLACED = 0.01;

typedef struct gpu_state {
    int64_t front_ns; /* the latest end of any kernel or copy; 0 before the first */

    /* The kernel that ends last. Any other that is still running lies within it, so only its overlap can grow. */
    lf_activity longest;
    int64_t counted_until_ns;
} gpu_state;

typedef struct strip_sums {
    double ns[LF_STRIP_BINS];
    double bin_ns;
} strip_sums;

/* A union of intervals that come in order of their start. */
typedef struct coverage {
    int64_t front_ns, total_ns;
    strip_sums strip;
} coverage;

typedef struct sweep {
    const lf_timeline *timeline;
    lf_time_use *use;
    lf_arena *scratch;
    lf_map gpus;
    coverage busy, active;
    lf_interval sync; /* the latest that has ended */
} sweep;

void lf_timeline_add(lf_timeline *timeline, lf_activity activity)
{
    if (activity.kind == LF_ACTIVITY_SYNC) {
        /* It matters when it ends, so it is sorted by that. */
        activity.queued_ns = activity.time.start;
        activity.time.start = activity.time.end;
    } else {
        timeline->first_ns = timeline->last_ns ? lf_min(timeline->first_ns, activity.time.start) : activity.time.start;
        timeline->last_ns = lf_max(timeline->last_ns, activity.time.end);
        timeline->has_calls |= lf_known(activity.queued_ns) || activity.kind == LF_ACTIVITY_GRAPH;
        timeline->coarse |= activity.start_step_ns > FINE_STEP_NS;
    }
    timeline->activities.aside.record_size = sizeof activity;
    lf_sorter_add(&timeline->activities, &activity.time);
}

static void paint(strip_sums *strip, double from, double to, double share)
{
    for (size_t i = (size_t)fmin(from / strip->bin_ns, LF_STRIP_BINS); i < LF_STRIP_BINS && from < to; i++) {
        const double until = fmin(to, (double)(i + 1) * strip->bin_ns);
        strip->ns[i] += share * fmax(0, until - from);
        from = until;
    }
}

static void cover(const lf_timeline *timeline, coverage *c, int64_t start, int64_t end)
{
    start = lf_max(start, c->front_ns);
    if (end <= start)
        return;
    c->front_ns = end;
    c->total_ns += end - start;
    const double from = (double)timeline->span_ns + (double)(start - timeline->first_ns);
    paint(&c->strip, from, from + (double)(end - start), 1);
}

static void add_time(int64_t *sum, int64_t ns)
{
    *sum = lf_saturating_add(*sum, ns);
}

static void add_gap(lf_gap_sum *sum, int64_t ns)
{
    sum->count++;
    add_time(&sum->ns, ns);
}

static void count_overlap(gpu_state *gpu, const lf_activity *kernel)
{
    const lf_activity *other = &gpu->longest;
    const int64_t start = kernel->time.start, until = lf_min(kernel->time.end, other->time.end);
    const bool outlasts = kernel->time.end >= other->time.end;
    /* A kernel that starts before the one ahead in its stream has ended is only waiting for it. */
    const bool waiting = outlasts && lf_known(kernel->stream) && kernel->stream == other->stream;
    if (until > start && !waiting) {
        add_time(&kernel->history->overlapped_ns, until - start);
        add_time(&other->history->overlapped_ns, lf_max(0, until - lf_max(start, gpu->counted_until_ns)));
    }
    gpu->counted_until_ns = lf_max(gpu->counted_until_ns, until);
    if (outlasts)
        gpu->longest = *kernel;
}

static void explain_gap(sweep *s, const gpu_state *gpu, const lf_activity *a)
{
    const bool has_calls = s->timeline->has_calls;
    const bool launched = a->kind == LF_ACTIVITY_KERNEL && a->history && (lf_known(a->queued_ns) || !has_calls);
    const int64_t gap = a->time.start - gpu->front_ns;
    if (launched)
        a->history->launched++;
    if (gpu->front_ns == 0 || gap <= 0 || gap >= LF_PAUSE_NS)
        return;
    if (lf_known(a->queued_ns) ? a->queued_ns <= gpu->front_ns : gap <= LF_BACK_TO_BACK_NS)
        return;
    if (s->sync.start < gpu->front_ns && s->sync.end >= gpu->front_ns) {
        add_gap(&s->use->drained, gap);
    } else if (launched) {
        add_gap(&s->use->starved, gap);
        add_gap(&a->history->starved, gap);
        add_time(&a->history->starved_run_ns, a->time.end - a->time.start);
    }
}

/* NULL only for a file with absurdly many. */
static gpu_state *gpu_of(sweep *s, int64_t device)
{
    gpu_state *gpu = lf_map_get(&s->gpus, &device, sizeof device);
    if (!gpu && s->gpus.count < MAX_GPUS && (gpu = lf_arena_alloc(s->scratch, 1, sizeof *gpu)))
        lf_map_put(s->scratch, &s->gpus, &device, sizeof device, gpu);
    return gpu;
}

static void visit(sweep *s, const lf_activity *a)
{
    const int64_t duration = a->time.end - a->time.start;
    int64_t start = a->time.start;
    gpu_state *gpu = gpu_of(s, a->device);
    if (gpu) {
        /* A start that is coarser than the duration would show overlaps that never were. */
        if (a->history && a->start_step_ns <= duration)
            count_overlap(gpu, a);
        explain_gap(s, gpu, a);
        if (gpu->front_ns > start && gpu->front_ns - start < a->start_step_ns)
            start = gpu->front_ns;
    }
    const int64_t end = lf_min(lf_saturating_add(start, duration), s->timeline->last_ns);
    const int64_t idle = start - s->active.front_ns;
    if (idle >= LF_PAUSE_NS) {
        add_gap(&s->use->pauses, idle);
        s->use->longest_pause_ns = lf_max(s->use->longest_pause_ns, idle);
    }
    cover(s->timeline, &s->active, start, end);
    if (a->kind != LF_ACTIVITY_COPY)
        cover(s->timeline, &s->busy, start, end);
    if (gpu)
        gpu->front_ns = lf_max(gpu->front_ns, end);
}

/* The earlier runs are squeezed into their part of the strip. */
static void start_strips(sweep *s, int64_t whole_ns)
{
    const lf_timeline *t = s->timeline;
    const double old_bin_ns = (double)t->span_ns / LF_STRIP_BINS;
    s->busy.strip.bin_ns = s->active.strip.bin_ns = (double)whole_ns / LF_STRIP_BINS;
    for (size_t i = 0; t->span_ns > 0 && i < LF_STRIP_BINS; i++) {
        const double from = (double)i * old_bin_ns;
        paint(&s->busy.strip, from, from + old_bin_ns, (double)t->strip[i].kernel);
        paint(&s->active.strip, from, from + old_bin_ns, (double)(t->strip[i].kernel + t->strip[i].copy));
    }
}

static void sweep_run(lf_timeline *t, lf_time_use *use, lf_arena *scratch)
{
    sweep s = {t, use, scratch, .busy.front_ns = t->first_ns, .active.front_ns = t->first_ns};
    const int64_t whole_ns = lf_saturating_add(t->span_ns, t->last_ns - t->first_ns);
    start_strips(&s, whole_ns);
    for (const lf_activity *a; (a = lf_sorter_peek(&t->activities)); lf_sorter_take(&t->activities)) {
        if (a->kind == LF_ACTIVITY_SYNC)
            s.sync = (lf_interval){.start = a->queued_ns, .end = a->time.end};
        else
            visit(&s, a);
    }
    for (size_t i = 0; i < LF_STRIP_BINS; i++) {
        const double busy = fmin(1, s.busy.strip.ns[i] / s.busy.strip.bin_ns);
        const double active = fmin(1, s.active.strip.ns[i] / s.active.strip.bin_ns);
        t->strip[i] = (lf_strip_bin){(float)busy, (float)fmax(0, active - busy)};
    }
    t->span_ns = whole_ns;
    add_time(&t->busy_ns, s.busy.total_ns);
    add_time(&t->active_ns, lf_max(s.active.total_ns, s.busy.total_ns));
}

static void publish(const lf_timeline *t, lf_time_use *use)
{
    const bool sound =
        t->span_ns > 0 && t->placed_ns > 0 && !t->distorted && t->unplaced_ns <= MOST_UNPLACED * t->placed_ns;
    use->span_ns = sound ? t->span_ns : LF_UNKNOWN;
    use->busy_ns = sound ? t->busy_ns : LF_UNKNOWN;
    use->idle_ns = sound ? t->span_ns - t->active_ns : LF_UNKNOWN;
    use->strip = sound ? t->strip : NULL;
    use->has_gaps = sound && !t->coarse;
    use->has_calls = use->has_gaps && t->has_calls;
}

lf_status lf_timeline_finish(lf_timeline *timeline, lf_arena *arena, lf_time_use *use, const char *path,
                             lf_error *error)
{
    bool sufficed = true;
    if (timeline->last_ns > timeline->first_ns) {
        lf_arena *scratch = lf_arena_new();
        if (!timeline->strip)
            timeline->strip = lf_arena_alloc(arena, LF_STRIP_BINS, sizeof *timeline->strip);
        if (scratch && timeline->strip)
            sweep_run(timeline, use, scratch);
        sufficed = scratch && timeline->strip && !lf_arena_failed(scratch);
        lf_arena_free(scratch);
    }
    timeline->first_ns = timeline->last_ns = 0;
    publish(timeline, use);
    return lf_sorter_finish(&timeline->activities, sufficed ? LF_OK : lf_fail_memory(error), path, error);
}
