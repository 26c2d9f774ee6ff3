#include <pthread.h>

#include "model/sweep.h"
#include "tests/support/testing.h"

static const lf_occupancy *judge(const lf_device *device, lf_kernel kernel, lf_launch launch)
{
    const lf_occupancy *occupancy;
    REQUIRE_OK(lf_occupancy_check(device, &kernel, &launch, &occupancy, &test_error));
    test_keep(occupancy);
    return occupancy;
}

static lf_launch launch_of(int64_t grid, int64_t block)
{
    lf_launch launch = LF_LAUNCH_INIT;
    launch.grid = lf_shape_1d(grid);
    launch.block = lf_shape_1d(block);
    return launch;
}

static const char *broken_rules(const char *device, lf_kernel kernel, lf_launch launch)
{
    const lf_occupancy *o = judge(test_device(device), kernel, launch);
    lf_list rules = {0};
    for (size_t i = 0; i < o->violation_count; i++)
        lf_list_push(test_arena(), &rules, o->violations[i]->rule);
    CHECK_INT(o->launchable, rules.count == 0);
    return lf_list_join(test_arena(), &rules, " ", " ");
}

static const lf_kernel PLAIN = LF_KERNEL_INIT;

static void a_failure_has_numbers_an_error_and_a_fix(void)
{
    lf_kernel kernel = PLAIN;
    kernel.regs = 162;
    const lf_occupancy *o = judge(test_device("rtx4090"), kernel, launch_of(1, 512));
    REQUIRE(o->violation_count == 1);
    CHECK_CONTAINS(o->violations[0]->message, "86016");
    CHECK_TEXT(o->violations[0]->vendor_error, "cudaErrorLaunchOutOfResources");
    CHECK_TEXT(o->violations[0]->fix, "at most 384 threads, or at most 128 registers");
    CHECK_INT(o->residency->blocks_per_sm, 0);
}

static void dimensions(void)
{
    lf_launch launch = launch_of(1, 1025);
    CHECK_TEXT(broken_rules("a100", PLAIN, launch), "block_size");
    launch.block = (lf_dim3){1, 1, 65};
    CHECK_TEXT(broken_rules("a100", PLAIN, launch), "block_dimension");
    CHECK_TEXT(broken_rules("mi300x", PLAIN, launch), "");
    launch.grid = (lf_dim3){INT64_C(1) << 31, 65536, 65536};
    launch.block = lf_shape_1d(0);
    CHECK_TEXT(broken_rules("a100", PLAIN, launch), "empty_block grid_dimension grid_dimension grid_dimension");
    CHECK_TEXT(broken_rules("a100", PLAIN, launch_of(0, 32)), "empty_grid");
    CHECK_TEXT(broken_rules("sm_20", PLAIN, launch_of(65536, 32)), "grid_dimension");
    CHECK_TEXT(broken_rules("mi300x", PLAIN, launch_of((1 << 24) - 1, 256)), "");
    CHECK_TEXT(broken_rules("mi300x", PLAIN, launch_of(1 << 24, 256)), "grid_dimension");
}

static void what_the_compiler_fixed(void)
{
    lf_kernel kernel = PLAIN;
    kernel.launch_bounds = 256;
    kernel.required_block = (lf_dim3){16, 16, 1};
    CHECK_TEXT(broken_rules("a100", kernel, launch_of(1, 257)), "launch_bounds required_block");
    CHECK_TEXT(broken_rules("a100", kernel, launch_of(1, LF_UNKNOWN)), "");
    kernel = PLAIN;
    kernel.regs = 256;
    CHECK_TEXT(broken_rules("a100", kernel, launch_of(1, 32)), "registers_per_thread");
    CHECK_TEXT(broken_rules("mi300x", kernel, launch_of(1, 64)), "");
    kernel.agprs = 257;
    kernel.sgprs = 109;
    kernel.wave_size = 32;
    CHECK_TEXT(broken_rules("mi300x", kernel, launch_of(1, 64)), "wave_size agprs_per_thread sgprs_per_wave");
}

static void shared_memory(void)
{
    lf_kernel kernel = PLAIN;
    lf_launch launch = launch_of(1, 256);
    kernel.static_smem = 1;
    launch.dynamic_smem = 49152;
    CHECK_TEXT(broken_rules("h100", kernel, launch), "shared_memory_opt_in");
    CHECK_TEXT(broken_rules("p100", kernel, launch), "shared_memory");
    kernel.opt_in = true;
    CHECK_TEXT(broken_rules("h100", kernel, launch), "");
    launch.dynamic_smem_per_thread = 1024;
    CHECK_TEXT(broken_rules("h100", kernel, launch), "shared_memory");
    CHECK_INT(judge(test_device("h100"), kernel, launch)->max_block, (232448 - 49153) / 1024);

    kernel = PLAIN;
    kernel.static_smem = 60000;
    CHECK_TEXT(broken_rules("sm_120f", kernel, launch_of(1, 256)), "static_shared_memory");
    CHECK_TEXT(broken_rules("sm_120a", kernel, launch_of(1, 256)), "");
    kernel.arch_specific = true;
    CHECK_TEXT(broken_rules("h100", kernel, launch_of(1, 256)), "");
    CHECK_TEXT(broken_rules("a100", kernel, launch_of(1, 256)), "static_shared_memory");
}

static void cooperative_grids_and_clusters(void)
{
    lf_launch launch = launch_of(264, 1024);
    launch.cooperative = true;
    CHECK_TEXT(broken_rules("h100", PLAIN, launch), "");
    CHECK_TEXT(broken_rules("a100", PLAIN, launch), "cooperative_grid");
    CHECK_TEXT(broken_rules("k20", PLAIN, launch), "cooperative_support");

    lf_kernel kernel = PLAIN;
    launch = launch_of(264, 1024);
    launch.cluster = lf_shape_1d(16);
    CHECK_TEXT(broken_rules("a100", kernel, launch), "cluster_support");
    CHECK_TEXT(broken_rules("h100", kernel, launch), "cluster_size cluster_grid");
    kernel.nonportable_clusters = true;
    CHECK_TEXT(broken_rules("h100", kernel, launch), "cluster_grid");

    /* Measured on one H100: accel-sim/gpu-app-collection, pull request 87. */
    kernel.regs = 64;
    launch.cluster = lf_shape_1d(8);
    const lf_cluster_capacity *capacity = judge(test_device("h100"), kernel, launch)->clusters;
    REQUIRE(capacity);
    CHECK_INT(capacity->clusters * 8, 120);
}

static void waves_and_their_tail(void)
{
    const lf_waves *waves = judge(test_device("gtx1070"), PLAIN, launch_of(978, 64))->waves;
    REQUIRE(waves);
    CHECK_INT(waves->full_waves, 2);
    CHECK_INT(waves->tail_blocks, 18);
    CHECK_INT(waves->idle_sms, 0);
    CHECK_INT(judge(test_device("rtx4090"), PLAIN, launch_of(108, 32))->waves->idle_sms, 20);
    CHECK_INT(judge(test_device("rx7900xtx"), PLAIN, launch_of(1, 256))->waves->capacity, 48 * 8);
    CHECK(!judge(test_device("sm_90"), PLAIN, launch_of(1000, 256))->waves);
}

static const char *const DEVICES[] = {"sm_20", "k80",   "gtx1070", "t4",     "a100",      "h100",    "rtx5090",
                                      "mi50",  "mi100", "mi300x",  "mi355x", "rx7900xtx", "gfx1010", "gfx1030"};

typedef struct trial {
    const lf_device *device;
    lf_kernel kernel;
    lf_launch launch;
} trial;

static trial random_trial(uint64_t *seed, const lf_device *device)
{
    trial t = {device, PLAIN, launch_of(random_between(seed, 1, 5000), random_between(seed, 1, 1024))};
    t.kernel.regs = random_between(seed, 1, random_between(seed, 0, 1) ? 64 : 255);
    t.kernel.agprs = random_between(seed, 0, 1) * random_between(seed, 0, 128);
    t.kernel.sgprs = random_between(seed, 1, 108);
    t.kernel.static_smem = random_between(seed, 0, 1) * random_between(seed, 0, 8000);
    t.kernel.cache_preference = (lf_cache_preference)random_between(seed, 0, 3);
    t.kernel.opt_in = random_between(seed, 0, 1);
    t.kernel.cu_mode = random_between(seed, 0, 1);
    t.launch.dynamic_smem = random_between(seed, 0, 1) * random_between(seed, 0, 70000);
    return t;
}

/* The blocks that would be resident with one resource set otherwise, or 0 if the launch would fail. */
static int64_t blocks_with(trial t, const char *resource, int64_t value)
{
    if (strcmp(resource, "registers") == 0) {
        t.kernel.regs = value;
    } else if (strcmp(resource, "scalar_registers") == 0) {
        t.kernel.sgprs = value;
    } else {
        t.kernel.static_smem = lf_min(t.kernel.static_smem, value);
        t.launch.dynamic_smem = value - t.kernel.static_smem;
    }
    const lf_occupancy *o = judge(t.device, t.kernel, t.launch);
    return o->launchable ? o->residency->blocks_per_sm : 0;
}

static void check_edges(trial t)
{
    const lf_occupancy *o = judge(t.device, t.kernel, t.launch);
    const int64_t blocks = o->residency->blocks_per_sm;
    for (size_t i = 0; i < o->second_opinion_count; i++)
        CHECK(*o->second_opinions[i]->reason);
    if (!o->launchable)
        return;
    CHECK(blocks > 0);
    for (size_t i = 0; i < o->headroom_count; i++) {
        const lf_headroom *h = o->headroom[i];
        CHECK(blocks_with(t, h->resource, h->keeps_up_to) >= blocks);
        CHECK(blocks_with(t, h->resource, h->keeps_up_to + 1) < blocks);
        if (h->gains_alone) {
            CHECK(blocks_with(t, h->resource, h->gains_at) > blocks);
            CHECK(blocks_with(t, h->resource, h->gains_at + 1) <= blocks);
        }
    }
    t.launch.block = lf_shape_1d(o->max_block);
    CHECK(judge(t.device, t.kernel, t.launch)->launchable);
    t.launch.block.x++;
    CHECK(!judge(t.device, t.kernel, t.launch)->launchable);
}

static void headroom_savings_and_the_largest_block_are_exact(void)
{
    uint64_t seed = 7;
    for (size_t d = 0; d < LF_COUNT(DEVICES); d++) {
        const lf_device *device = test_device(DEVICES[d]);
        for (int i = 0; i < 60; i++)
            check_edges(random_trial(&seed, device));
    }
}

static void sweeps_cover_their_range_and_pass_through_the_launch(void)
{
    uint64_t seed = 8;
    for (size_t i = 0; i < 4 * LF_COUNT(DEVICES); i++) {
        const trial t = random_trial(&seed, test_device(DEVICES[i % LF_COUNT(DEVICES)]));
        const lf_occupancy *o = judge(t.device, t.kernel, t.launch);
        for (lf_axis axis = LF_AXIS_BLOCK; o->launchable && axis <= LF_AXIS_SHARED_MEMORY; axis++) {
            const lf_sweep *sweep;
            REQUIRE_OK(lf_occupancy_sweep(test_arena(), t.device, &t.kernel, &t.launch, axis, &sweep, &test_error));
            int64_t current = 0;
            for (size_t j = 0; j < sweep->step_count; j++) {
                const lf_sweep_step *step = sweep->steps[j];
                CHECK(j == 0 || step->from == sweep->steps[j - 1]->to + 1);
                current += step->current ? step->warps_per_sm : 0;
            }
            CHECK_INT(current, o->residency->warps_per_sm);
        }
    }
}

static void absurd_values_are_refusals_and_no_overflow(void)
{
    lf_kernel kernel = PLAIN;
    lf_launch launch = LF_LAUNCH_INIT;
    const lf_dim3 huge = {INT64_MAX, INT64_MAX, INT64_MAX};
    int64_t *const values[] = {&kernel.regs,         &kernel.static_smem,
                               &launch.dynamic_smem, &launch.dynamic_smem_per_thread,
                               &kernel.agprs,        &kernel.sgprs};
    for (unsigned mask = 1; mask < 1U << 9; mask++) {
        for (size_t i = 0; i < LF_COUNT(values); i++)
            *values[i] = mask >> i & 1 ? INT64_MAX : 32;
        launch.block = mask & 64 ? huge : lf_shape_1d(64);
        launch.grid = mask & 128 ? huge : lf_shape_1d(64);
        launch.cluster = mask & 256 ? huge : lf_shape_1d(1);
        CHECK(!judge(test_device("mi300x"), kernel, launch)->launchable);
        CHECK_INT(judge(test_device("h100"), kernel, launch)->launchable, (mask & ~48U) == 0);
    }
}

static void *find_and_judge(void *catalog)
{
    bool right = true;
    for (int i = 0; i < 50; i++) {
        lf_device *device = NULL;
        const lf_occupancy *o = NULL;
        const lf_launch launch = launch_of(1, 256);
        right &= lf_catalog_find(catalog, "h100", &device, NULL) == LF_OK &&
                 lf_occupancy_check(device, NULL, &launch, &o, NULL) == LF_OK && o->max_cooperative_blocks == 1056;
        lf_free(o);
        lf_free(device);
    }
    return right ? catalog : NULL;
}

static void threads_share_a_catalogue(void)
{
    pthread_t threads[4];
    for (size_t i = 0; i < LF_COUNT(threads); i++)
        REQUIRE(pthread_create(&threads[i], NULL, find_and_judge, (void *)test_catalog()) == 0);
    for (size_t i = 0; i < LF_COUNT(threads); i++) {
        void *result = NULL;
        CHECK(pthread_join(threads[i], &result) == 0 && result);
    }
}

TEST_SUITE(occupancy, TEST(a_failure_has_numbers_an_error_and_a_fix), TEST(dimensions), TEST(what_the_compiler_fixed),
           TEST(shared_memory), TEST(cooperative_grids_and_clusters), TEST(waves_and_their_tail),
           TEST(headroom_savings_and_the_largest_block_are_exact),
           TEST(sweeps_cover_their_range_and_pass_through_the_launch), TEST(absurd_values_are_refusals_and_no_overflow),
           TEST(threads_share_a_catalogue))
