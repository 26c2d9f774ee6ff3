#include "advisor/audit/better.h"
#include "tests/support/testing.h"

static const lf_better_launch *improve_launch(const lf_launch *launch, lf_workload work, int64_t duration_ns)
{
    static const lf_kernel kernel = LF_KERNEL_INIT;
    lf_audited_launch audited = {.name = "k",
                                 .device = test_device("GH200"),
                                 .kernel = &kernel,
                                 .launch = launch,
                                 .work = work,
                                 .calls = 1,
                                 .total_ns = duration_ns,
                                 .mean_ns = (double)lf_or(duration_ns, 0)};
    REQUIRE_OK(lf_occupancy_check(audited.device, &kernel, launch, &audited.occupancy, &test_error));
    test_keep(audited.occupancy);
    lf_estimate estimate;
    REQUIRE(lf_start_estimate(&audited, &estimate));
    return lf_reshape(test_arena(), &estimate).better;
}

static const lf_better_launch *improve(int64_t grid, int64_t block, lf_workload work, int64_t duration_ns)
{
    lf_launch launch = LF_LAUNCH_INIT;
    launch.grid = lf_shape_1d(grid);
    launch.block = lf_shape_1d(block);
    return improve_launch(&launch, work, duration_ns);
}

static lf_workload items(int64_t count)
{
    lf_workload work = LF_WORKLOAD_UNKNOWN;
    work.items = count;
    return work;
}

/* gpu-benches measures a factor of 3.9 between 32 and 256 threads at 16 bytes an item. The kernel assumed has 12. */
static void the_gain_over_tiny_blocks_is_that_measured(void)
{
    const lf_better_launch *better = improve(1 << 20, 32, items(1 << 25), LF_UNKNOWN);
    REQUIRE(better);
    CHECK_NEAR(better->predicted_speedup, 3.9 * 16 / 12, 0.5);
    CHECK_INT(better->launch->grid.x * better->launch->block.x, 1 << 25);
}

static void a_kernel_without_a_loop_keeps_its_elements_per_thread(void)
{
    const lf_better_launch *better = improve(1 << 20, 32, items(1 << 27), LF_UNKNOWN);
    REQUIRE(better);
    CHECK_INT(better->launch->grid.x * better->launch->block.x, 1 << 25);
}

static void a_good_launch_is_left_alone_and_a_failed_one_has_no_gain(void)
{
    CHECK(!improve(1 << 17, 256, items(1 << 25), LF_UNKNOWN));
    const lf_better_launch *better = improve(1 << 14, 2048, items(1 << 25), LF_UNKNOWN);
    REQUIRE(better);
    CHECK(better->predicted_speedup < 0 && better->launch->block.x <= 1024);
}

/* With 8 items to a thread, a thread for each is up to 8 times as fast, unless the launch itself is the cost. */
static void a_long_measured_time_makes_idle_sms_matter(void)
{
    lf_workload work = items(8192);
    work.grid_stride = true;
    const lf_better_launch *brief = improve(4, 256, work, 2000), *lasting = improve(4, 256, work, 5000000);
    REQUIRE(brief && lasting);
    CHECK(brief->predicted_speedup < 2.5);
    CHECK_NEAR(lasting->predicted_speedup, 8, 2);
}

static void unknown_work_is_taken_from_the_launch_and_the_text_says_so(void)
{
    const lf_better_launch *better = improve(1 << 20, 32, items(LF_UNKNOWN), LF_UNKNOWN);
    REQUIRE(better);
    CHECK_INT(better->launch->grid.x * better->launch->block.x, 1 << 25);
    CHECK_CONTAINS(better->text, "if the kernel works with any block size");
}

static void a_flat_block_stays_flat_and_its_tile_grows_with_it(void)
{
    lf_launch launch = LF_LAUNCH_INIT;
    launch.grid = (lf_dim3){4, 60000, 1};
    launch.block = lf_shape_1d(32);
    launch.dynamic_smem = 256;
    const lf_better_launch *better = improve_launch(&launch, items(LF_UNKNOWN), 150000);
    REQUIRE(better);
    CHECK(lf_shape_equal(better->launch->block, lf_shape_1d(128)));
    CHECK(lf_shape_equal(better->launch->grid, (lf_dim3){1, 60000, 1}));
    CHECK_INT(better->launch->dynamic_smem, 1024);
}

TEST_SUITE(better, TEST(a_flat_block_stays_flat_and_its_tile_grows_with_it),
           TEST(the_gain_over_tiny_blocks_is_that_measured),
           TEST(a_kernel_without_a_loop_keeps_its_elements_per_thread),
           TEST(a_good_launch_is_left_alone_and_a_failed_one_has_no_gain),
           TEST(unknown_work_is_taken_from_the_launch_and_the_text_says_so),
           TEST(a_long_measured_time_makes_idle_sms_matter))
