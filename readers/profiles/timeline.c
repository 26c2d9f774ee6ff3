#include "readers/profiles/timeline.h"

#include <stdlib.h>

typedef struct kernel_span {
    int64_t device, stream;
    int64_t start, end;
    int64_t *overlapped_ns;
} kernel_span;

static kernel_span *spans_of(const lf_timeline *timeline, size_t *count)
{
    *count = timeline->spans.length / sizeof(kernel_span);
    return (kernel_span *)(void *)timeline->spans.data;
}

static int by_start(const void *first, const void *second)
{
    const kernel_span *a = first, *b = second;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

/* The scan stops at the first later span that outlasts this one, which keeps a whole sweep linear. */
static int64_t overlapped_time(const kernel_span *own, const kernel_span *end, int64_t earlier_end)
{
    int64_t covered = lf_min(lf_max(earlier_end, own->start), own->end);
    int64_t overlapped = covered - own->start;
    for (const kernel_span *s = own + 1;
         s < end && covered < own->end && s->device == own->device && s->start < own->end; s++) {
        const int64_t until = lf_min(s->end, own->end);
        overlapped += lf_max(0, until - lf_max(s->start, covered));
        covered = lf_max(covered, until);
    }
    return overlapped;
}

static void sweep(lf_timeline *timeline)
{
    size_t count, ordered = 1;
    kernel_span *spans = spans_of(timeline, &count);
    while (ordered < count && by_start(&spans[ordered - 1], &spans[ordered]) <= 0)
        ordered++;
    if (ordered < count)
        qsort(spans, count, sizeof *spans, by_start);
    int64_t earlier_end = 0;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && spans[i].device != spans[i - 1].device)
            earlier_end = 0;
        *spans[i].overlapped_ns =
            lf_saturating_add(*spans[i].overlapped_ns, overlapped_time(&spans[i], spans + count, earlier_end));
        earlier_end = lf_max(earlier_end, spans[i].end);
    }
    lf_text_clear(&timeline->spans);
}

bool lf_timeline_add(lf_timeline *timeline, int64_t device_id, const lf_launch *launch, int64_t *overlapped_ns)
{
    if (!lf_known(launch->start_ns) || launch->duration_ns <= 0)
        return true;
    kernel_span fresh = {device_id, launch->stream, launch->start_ns,
                         lf_saturating_add(launch->start_ns, launch->duration_ns), NULL};
    fresh.overlapped_ns = overlapped_ns;
    size_t count;
    const kernel_span *spans = spans_of(timeline, &count);
    /* A kernel that starts before the one ahead in its stream has ended is only waiting for it. */
    const kernel_span *ahead = count > 0 ? &spans[count - 1] : NULL;
    if (ahead && ahead->device == device_id && ahead->stream == fresh.stream && lf_known(fresh.stream) &&
        ahead->end > fresh.start && ahead->end <= fresh.end)
        fresh.start = ahead->end;
    lf_text_append(&timeline->spans, &fresh, sizeof fresh);
    if (count + 1 == LF_TIMELINE_WINDOW)
        sweep(timeline);
    return !timeline->spans.failed;
}

void lf_timeline_finish(lf_timeline *timeline)
{
    sweep(timeline);
    lf_text_free(&timeline->spans);
}
