/* The real NVRTC, which needs no GPU. */
#include "runtime/compiler.h"
#include "probes/programs.h"
#include "tests/support/testing.h"

static const char scale[] = "template <class T> __global__ void scale(T *x) { x[threadIdx.x] *= FACTOR; }\n";

static const lf_compiler *nvrtc(void)
{
    const lf_compiler *compiler = NULL;
    const lf_compiler_wish wish = {.vendor = LF_VENDOR_NVIDIA, .arch = "sm_80"};
    return lf_compiler_open(test_arena(), &wish, &compiler, &test_error) == LF_OK ? compiler : NULL;
}

static void compiles_to_ptx_and_cubin(void)
{
    const lf_compiler *compiler = nvrtc();
    if (!compiler)
        SKIP(test_error.message);
    const char *const options[] = {"-DFACTOR=3"}, *const instances[] = {"scale<float>"};
    lf_compile_job job = {scale, "scale.cu", "sm_80", options, LF_COUNT(options), instances, LF_COUNT(instances), true};
    lf_compiled compiled;
    REQUIRE_OK(lf_compile(test_arena(), compiler, &job, &compiled, &test_error));
    CHECK_TEXT(compiled.symbols[0], "_Z5scaleIfEvPT_");
    CHECK_CONTAINS(compiled.ptx, "0f40400000"); /* 3.0f */
    CHECK(compiled.binary_size > 4 && memcmp(compiled.binary, "\177ELF", 4) == 0);

    job.arch = "compute_80";
    REQUIRE_OK(lf_compile(test_arena(), compiler, &job, &compiled, &test_error));
    CHECK_CONTAINS(compiled.ptx, ".target sm_80");
    CHECK(!compiled.binary);
}

static void quotes_the_log_of_a_failure(void)
{
    const lf_compiler *compiler = nvrtc();
    if (!compiler)
        SKIP(test_error.message);
    const lf_compile_job job = {.source = "\n__global__ void k() { oops; }", .name = "bad.cu", .arch = "compute_80"};
    lf_compiled compiled;
    CHECK_INT(lf_compile(test_arena(), compiler, &job, &compiled, &test_error), LF_ERROR_INPUT);
    CHECK_CONTAINS(test_error.message, "bad.cu(2): error");
    CHECK_CONTAINS(compiled.log, "oops");
}

static void passes_over_a_compiler_that_will_not_do(void)
{
    const lf_compiler *compiler = nvrtc();
    if (!compiler)
        SKIP(test_error.message);
    CHECK_INT(lf_compiler_nearest_arch(compiler, "sm_81"), 80);
    lf_compiler_wish wish = {.vendor = LF_VENDOR_NVIDIA, .arch = "sm_81"};
    CHECK_INT(lf_compiler_open(test_arena(), &wish, &compiler, &test_error), LF_ERROR_NO_GPU);
    CHECK_CONTAINS(test_error.message, "leave out sm_81");
    wish.older_ptx_will_do = true;
    CHECK_INT(lf_compiler_open(test_arena(), &wish, &compiler, &test_error), LF_OK);
    wish.newest_major = 10;
    CHECK_INT(lf_compiler_open(test_arena(), &wish, &compiler, &test_error), LF_ERROR_NO_GPU);
    CHECK_CONTAINS(test_error.message, "only up to CUDA 10");
}

static void probes_for_a_newer_gpu_are_ptx_with_their_register_limit(void)
{
    const lf_compiler *compiler = nvrtc();
    if (!compiler)
        SKIP(test_error.message);
    lf_compiled compiled;
    REQUIRE_OK(lf_build_probe(test_arena(), compiler, "sm_990", &(lf_variant){.regs = 33}, &compiled, &test_error));
    CHECK(!compiled.binary);
    if (strcmp(lf_compiler_title(compiler), "NVRTC 12.4") >= 0)
        CHECK_CONTAINS(compiled.ptx, ".maxnreg 33");
}

static void a_setting_is_the_only_place_tried(void)
{
    const lf_compiler *compiler;
    const lf_compiler_wish wish = {.vendor = LF_VENDOR_AMD};
    setenv("LAUNCHFIT_HIPRTC", test_folder(), 1);
    CHECK_INT(lf_compiler_open(test_arena(), &wish, &compiler, &test_error), LF_ERROR_NO_GPU);
    CHECK_CONTAINS(test_error.message, "gives no usable hipRTC");
    setenv("LAUNCHFIT_HIPRTC", "libm.so.6", 1);
    CHECK_INT(lf_compiler_open(test_arena(), &wish, &compiler, &test_error), LF_ERROR_NO_GPU);
    CHECK_CONTAINS(test_error.message, "lacks hiprtcVersion");
    unsetenv("LAUNCHFIT_HIPRTC");
}

TEST_SUITE(compiler, TEST(compiles_to_ptx_and_cubin), TEST(quotes_the_log_of_a_failure),
           TEST(passes_over_a_compiler_that_will_not_do),
           TEST(probes_for_a_newer_gpu_are_ptx_with_their_register_limit), TEST(a_setting_is_the_only_place_tried))
