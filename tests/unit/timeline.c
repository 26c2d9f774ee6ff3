#include "readers/profiles/timeline.h"
#include "tests/support/testing.h"

static void add(lf_timeline *timeline, lf_activity activity)
{
    timeline->placed_ns += 1;
    lf_timeline_add(timeline, activity);
}

static lf_activity kernel(int64_t device, int64_t stream, int64_t start, int64_t duration, lf_queue_history *history)
{
    return (lf_activity){{start, start + duration, 0}, device, stream, LF_UNKNOWN, history, LF_ACTIVITY_KERNEL, 0};
}

static lf_time_use finish(lf_timeline *timeline)
{
    lf_time_use use = LF_TIME_USE_UNKNOWN;
    REQUIRE_OK(lf_timeline_finish(timeline, test_arena(), &use, "trace", &test_error));
    return use;
}

static void agrees_with_counting_every_nanosecond(void)
{
    enum {
        LAUNCHES = 16,
        HORIZON = LF_STRIP_BINS,
        SPAN = 2 * HORIZON
    };
    uint64_t seed = 6;
    for (int round = 0; round < 300; round++) {
        lf_activity all[LAUNCHES];
        lf_queue_history history[LAUNCHES] = {{0}};
        int running[2][SPAN] = {{0}}, copying[SPAN] = {0};
        lf_timeline timeline = {0};
        for (int i = 0; i < LAUNCHES; i++) {
            /* The first two pin the span, so that each bin has two nanoseconds. */
            const int64_t start = i < 2 ? (int64_t)i * (SPAN - 1) : random_between(&seed, 0, HORIZON - 1);
            const int64_t duration = i < 2 ? 1 : random_between(&seed, 1, round % 2 ? 20 : HORIZON);
            const bool copy = i % 4 == 3;
            all[i] = kernel(random_between(&seed, 0, 1), i, start, duration, copy ? NULL : &history[i]);
            all[i].kind = copy ? LF_ACTIVITY_COPY : LF_ACTIVITY_KERNEL;
            add(&timeline, all[i]);
            for (int64_t t = start; t < start + duration; t++)
                (copy ? copying : running[all[i].device])[t]++;
        }
        const lf_time_use use = finish(&timeline);
        for (int i = 0; i < LAUNCHES; i++) {
            int64_t expected = 0;
            for (int64_t t = all[i].time.start; all[i].history && t < all[i].time.end; t++)
                expected += running[all[i].device][t] > 1;
            CHECK_INT(history[i].overlapped_ns, expected);
        }
        int64_t busy = 0, idle = 0;
        double kernels[LF_STRIP_BINS] = {0}, copies[LF_STRIP_BINS] = {0};
        for (int t = 0; t < SPAN; t++) {
            const bool any = running[0][t] || running[1][t];
            busy += any;
            idle += !any && !copying[t];
            kernels[t / 2] += any ? 0.5 : 0;
            copies[t / 2] += !any && copying[t] ? 0.5 : 0;
        }
        CHECK_INT(use.span_ns, SPAN);
        CHECK_INT(use.busy_ns, busy);
        CHECK_INT(use.idle_ns, idle);
        for (int i = 0; i < LF_STRIP_BINS; i++) {
            CHECK_NEAR((double)use.strip[i].kernel, kernels[i], 1e-6);
            CHECK_NEAR((double)use.strip[i].copy, copies[i], 1e-6);
        }
    }
}

static void waiting_for_the_kernel_ahead_is_no_overlap(void)
{
    lf_timeline timeline = {0};
    lf_queue_history history = {0};
    add(&timeline, kernel(0, 7, 40, 100, &history));
    add(&timeline, kernel(0, 7, 0, 100, &history));
    finish(&timeline);
    CHECK_INT(history.overlapped_ns, 0);
}

static void any_order_is_exact_in_bounded_memory(void)
{
    const int64_t pairs = 2 * LF_SORTER_WINDOW + 5, stride = 7919;
    lf_timeline timeline = {0};
    lf_queue_history outer = {0}, inner = {0};
    for (int64_t i = 0; i < pairs; i++)
        add(&timeline, kernel(0, 1, 100 * (i * stride % pairs) + 10, 30, &inner));
    for (int64_t i = pairs; i-- > 0;)
        add(&timeline, kernel(0, 2, 100 * i, 90, &outer));
    CHECK(timeline.activities.window.length <= LF_SORTER_WINDOW * sizeof(lf_activity));
    const lf_time_use use = finish(&timeline);
    CHECK_INT(inner.overlapped_ns, 30 * pairs);
    CHECK_INT(outer.overlapped_ns, 30 * pairs);
    CHECK_INT(use.busy_ns, 90 * pairs);
    CHECK_INT(use.idle_ns, 10 * (pairs - 1));
}

static void runs_are_laid_end_to_end(void)
{
    lf_timeline timeline = {0};
    lf_queue_history history = {0};
    add(&timeline, kernel(0, 1, 5000, 1000, &history));
    finish(&timeline);
    add(&timeline, kernel(0, 1, 0, 1000, &history));
    add(&timeline, kernel(0, 1, 2000, 1000, &history));
    const lf_time_use use = finish(&timeline);
    CHECK_INT(use.span_ns, 4000);
    CHECK_INT(use.busy_ns, 3000);
    for (int i = 0; i < LF_STRIP_BINS; i++)
        CHECK_NEAR((double)use.strip[i].kernel, 4 * i / LF_STRIP_BINS != 2, 1e-6);
}

TEST_SUITE(timeline, TEST(agrees_with_counting_every_nanosecond), TEST(waiting_for_the_kernel_ahead_is_no_overlap),
           TEST(any_order_is_exact_in_bounded_memory), TEST(runs_are_laid_end_to_end))
