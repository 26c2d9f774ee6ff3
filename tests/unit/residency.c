#include "devices/catalog.h"
#include "model/fit.h"
#include "model/occupancy.h"
#include "tests/support/testing.h"

static lf_kernel kernel_with(int64_t regs, int64_t static_smem)
{
    lf_kernel kernel = LF_KERNEL_INIT;
    kernel.regs = regs;
    kernel.static_smem = static_smem;
    return kernel;
}

static lf_residency resident(const char *device, lf_kernel kernel, int64_t threads, int64_t dynamic_smem)
{
    lf_residency residency = LF_RESIDENCY_INIT;
    REQUIRE_OK(lf_resident_blocks(test_device(device), &kernel, threads, dynamic_smem, &residency, &test_error));
    return residency;
}

static void registers_are_checked_per_partition(void)
{
    /* 162 registers are 5376 a warp, of which a partition's 16384 hold 3. */
    CHECK_INT(resident("sm_89", kernel_with(162, 0), 384, 0).blocks_per_sm, 1);
    CHECK_INT(resident("sm_89", kernel_with(162, 0), 385, 0).blocks_per_sm, 0);
    CHECK_INT(resident("sm_80", kernel_with(92, 0), 224, 0).blocks_per_sm, 2);
    /* Half the SM's registers are all that a Jetson TX2 gives one block. */
    CHECK_INT(resident("sm_62", kernel_with(35, 0), 1024, 0).blocks_per_sm, 0);
    CHECK_INT(resident("sm_61", kernel_with(35, 0), 1024, 0).blocks_per_sm, 1);
}

static void fermi_has_its_own_limits(void)
{
    CHECK_INT(resident("sm_20", kernel_with(20, 0), 64, 0).blocks_per_sm, 8);
    CHECK_INT(resident("sm_20", kernel_with(20, 0), 256, 0).warps_per_sm, 48);
    CHECK_INT(resident("sm_20", kernel_with(21, 0), 256, 0).blocks_per_sm, 5);
    CHECK_INT(resident("sm_20", kernel_with(64, 0), 32, 0).blocks_per_sm, 0);
}

static void shared_memory_has_a_reserve_and_a_carveout(void)
{
    lf_kernel kernel = kernel_with(32, 0);
    CHECK_INT(resident("sm_86", kernel, 128, 24576).blocks_per_sm, 4);
    CHECK_INT(resident("sm_86", kernel, 128, 24577).blocks_per_sm, 3);
    kernel.carveout_percent = 25;
    CHECK_INT(resident("sm_86", kernel, 128, 7168).smem_per_sm, 32768);
    CHECK_INT(resident("sm_86", kernel, 128, 7168).blocks_per_sm, 4);
    CHECK_INT(resident("sm_86", kernel, 128, 40000).smem_per_sm, 65536);
}

static void barriers_count_from_hopper(void)
{
    lf_kernel kernel = kernel_with(32, 0);
    kernel.barriers = 16;
    CHECK_INT(resident("sm_90", kernel, 32, 0).blocks_per_sm, 4);
    CHECK_INT(resident("sm_90", kernel, 32, 0).limiters, 1U << LF_LIMIT_BARRIERS);
    CHECK_INT(resident("sm_80", kernel, 32, 0).limits[LF_LIMIT_BARRIERS], LF_UNKNOWN);
}

static void unknown_registers_impose_no_limit(void)
{
    const lf_residency residency = resident("sm_80", (lf_kernel)LF_KERNEL_INIT, 256, 0);
    CHECK_INT(residency.limits[LF_LIMIT_REGISTERS], LF_UNKNOWN);
    CHECK_NEAR(residency.occupancy, 1, 0);
}

/* The hardware's column follows from AMD's documented rules, LLVM's is llc 22's output, and HIP's is its source. */
static void amd_hardware_compiler_and_runtime(void)
{
    static const struct {
        const char *target;
        int64_t vgprs, agprs, sgprs, lds, block, wave, groups, waves, llvm, hip;
    } cases[] = {
        {"gfx906", 24, 0, 32, 0, 128, 64, 16, 32, 8, 16},    {"gfx906", 24, 0, 32, 0, 256, 64, 10, 40, 10, 8},
        {"gfx908", 40, 128, 32, 0, 256, 64, 2, 8, 2, 2},     {"gfx90a", 70, 16, 54, 20000, 256, 64, 3, 12, 3, 3},
        {"gfx90a", 72, 0, 32, 0, 1024, 64, 1, 16, 7, 1},     {"gfx90a", 96, 0, 32, 0, 768, 64, 1, 12, 5, 1},
        {"gfx942", 32, 0, 92, 0, 64, 64, 28, 28, 8, 32},     {"gfx942", 32, 0, 32, 13000, 256, 64, 4, 16, 5, 5},
        {"gfx950", 32, 0, 32, 32768, 256, 64, 4, 16, 5, 5},  {"gfx1010", 32, 0, 32, 0, 64, 32, 32, 64, 16, 32},
        {"gfx1030", 32, 0, 32, 32768, 256, 32, 4, 32, 8, 2}, {"gfx1100", 97, 0, 32, 0, 256, 32, 6, 48, 12, 7},
        {"gfx1100", 120, 0, 32, 0, 256, 32, 6, 48, 12, 5},   {"gfx1100", 64, 0, 32, 0, 256, 64, 5, 20, 10, 6},
    };
    for (size_t i = 0; i < LF_COUNT(cases); i++) {
        lf_kernel kernel = kernel_with(cases[i].vgprs, cases[i].lds);
        kernel.agprs = cases[i].agprs;
        kernel.sgprs = cases[i].sgprs;
        kernel.wave_size = cases[i].wave;
        kernel.cu_mode = i + 1 == LF_COUNT(cases);
        lf_launch launch = LF_LAUNCH_INIT;
        launch.block = lf_shape_1d(cases[i].block);
        const lf_occupancy *o;
        REQUIRE_OK(lf_occupancy_check(test_device(cases[i].target), &kernel, &launch, &o, &test_error));
        test_keep(o);
        CHECK_INT(o->residency->blocks_per_sm, cases[i].groups);
        CHECK_INT(o->residency->warps_per_sm, cases[i].waves);
        CHECK_INT(o->compiler_waves_per_simd, cases[i].llvm);
        CHECK_INT(o->runtime_blocks_per_sm, cases[i].hip);
        CHECK_INT(o->sustained_blocks_per_sm, i == 1 ? 8 : cases[i].groups);
        CHECK_INT(o->second_opinion_count, (cases[i].hip != cases[i].groups) +
                                               (cases[i].llvm != lf_ceil_div(cases[i].waves, o->partitions_per_sm)));
    }
}

static void best_blocks_are_the_vendors(void)
{
    static const struct {
        const char *device;
        int64_t regs, bound, grid, block;
    } cases[] = {
        {"a100", 32, 1024, 216, 1024},  {"a100", 40, 1024, 216, 768},   {"a100", 72, 1024, 108, 896},
        {"a100", 32, 100, 3456, 64},    {"rtx3090", 32, 100, 1312, 96}, {"mi210", 12, 1024, 208, 1024},
        {"mi210", 96, 1024, 104, 1024}, {"mi210", 168, 1024, 104, 768},
    };
    for (size_t i = 0; i < LF_COUNT(cases); i++) {
        lf_kernel kernel = kernel_with(cases[i].regs, 0);
        kernel.launch_bounds = cases[i].bound;
        lf_launch launch = LF_LAUNCH_INIT;
        REQUIRE_OK(lf_vendor_block(test_device(cases[i].device), &kernel, &launch, &test_error));
        CHECK_INT(launch.grid.x, cases[i].grid);
        CHECK_INT(launch.block.x, cases[i].block);
    }
    const lf_kernel kernel = kernel_with(96, 0);
    lf_launch launch = LF_LAUNCH_INIT;
    REQUIRE_OK(lf_fullest_block(test_device("mi210"), &kernel, &launch, &test_error));
    CHECK_INT(launch.block.x, 640);
}

static void available_shared_memory_minds_the_reserve(void)
{
    const lf_kernel kernel = kernel_with(32, 0);
    int64_t bytes;
    REQUIRE_OK(lf_available_smem(test_device("sm_86"), &kernel, 128, 4, &bytes, &test_error));
    CHECK_INT(bytes, 102400 / 4 - 1024);
    REQUIRE_OK(lf_cuda_available_smem(test_device("sm_86"), &kernel, 128, 4, &bytes, &test_error));
    CHECK_INT(bytes, 102400 / 4 - 1024);
    REQUIRE_OK(lf_available_smem(test_device("sm_86"), &kernel, 1024, 2, &bytes, &test_error));
    CHECK_INT(bytes, LF_UNKNOWN);
}

static void structs_from_older_and_newer_headers(void)
{
    lf_kernel kernel = kernel_with(128, 40000);
    kernel.size = offsetof(lf_kernel, static_smem);
    lf_residency residency = LF_RESIDENCY_INIT;
    residency.size = offsetof(lf_residency, warps_per_sm);
    residency.warps_per_sm = 777;
    REQUIRE_OK(lf_resident_blocks(test_device("sm_75"), &kernel, 128, 0, &residency, &test_error));
    CHECK_INT(residency.blocks_per_sm, 4);
    CHECK_INT(residency.warps_per_sm, 777);

    kernel.size = sizeof kernel + 8;
    CHECK_INT(lf_resident_blocks(test_device("sm_75"), &kernel, 128, 0, &residency, &test_error), LF_ERROR_ARGUMENT);
    kernel.size = 0;
    CHECK_INT(lf_resident_blocks(test_device("sm_75"), &kernel, 128, 0, &residency, &test_error), LF_ERROR_ARGUMENT);
    CHECK_CONTAINS(test_error.message, "_INIT");
}

static void errors_carry_their_numbers(void)
{
    lf_kernel kernel = LF_KERNEL_INIT;
    kernel.barriers = 17;
    lf_residency residency = LF_RESIDENCY_INIT;
    CHECK_INT(lf_resident_blocks(test_device("sm_90"), &kernel, 32, 0, &residency, &test_error), LF_ERROR_ARGUMENT);
    CHECK_INT(test_error.value, 17);
    CHECK_INT(test_error.limit, 16);
    CHECK_INT(lf_resident_blocks(test_device("sm_90"), NULL, 0, 0, &residency, NULL), LF_ERROR_ARGUMENT);
}

static void the_quick_tables_hold_the_models_answers(void)
{
    uint64_t seed = 5;
    const char *name;
    for (size_t d = 0; (name = lf_catalog_name(test_catalog(), d)); d++) {
        const lf_device *device = test_device(name);
        CHECK(device->quick.most_threads > 0);
        for (int i = 0; i < 200; i++) {
            lf_kernel kernel = kernel_with(random_between(&seed, 1, 256), random_between(&seed, -1, 300));
            kernel.barriers = random_between(&seed, -1, 16);
            kernel.opt_in = i % 2;
            kernel.carveout_percent = i % 3 ? LF_UNKNOWN : random_between(&seed, 0, 100);
            kernel.cache_preference = i % 5 ? LF_PREFER_NONE : (lf_cache_preference)random_between(&seed, 0, 3);
            const int64_t threads = random_between(&seed, 1, 1025);
            const int64_t smem = random_between(&seed, 0, INT64_C(1) << random_between(&seed, 0, 18));
            const lf_fit fit = lf_fit_kernel(device, &kernel);
            const lf_residency worked_out = lf_fit_residency(&fit, threads, smem);
            lf_residency quick = LF_RESIDENCY_INIT;
            REQUIRE_OK(lf_resident_blocks(device, &kernel, threads, smem, &quick, &test_error));
            CHECK(memcmp(quick.limits, worked_out.limits, LF_LIMIT_COUNT * sizeof *quick.limits) == 0 &&
                  quick.occupancy == worked_out.occupancy && quick.allocated_smem == worked_out.allocated_smem &&
                  quick.smem_per_sm == worked_out.smem_per_sm);
        }
    }
}

TEST_SUITE(residency, TEST(the_quick_tables_hold_the_models_answers), TEST(registers_are_checked_per_partition),
           TEST(fermi_has_its_own_limits), TEST(shared_memory_has_a_reserve_and_a_carveout),
           TEST(barriers_count_from_hopper), TEST(unknown_registers_impose_no_limit),
           TEST(amd_hardware_compiler_and_runtime), TEST(best_blocks_are_the_vendors),
           TEST(available_shared_memory_minds_the_reserve), TEST(structs_from_older_and_newer_headers),
           TEST(errors_carry_their_numbers))
