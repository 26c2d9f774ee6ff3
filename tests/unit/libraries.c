/* Telling a kernel's library by name, and replaying its rule. */
#include "advisor/audit/libraries.h"
#include "model/heuristics/signatures.h"
#include "tests/support/testing.h"

#define THRUST_REDUCE                                                                                                  \
    "void thrust::system::cuda::detail::bulk_::detail::launch_by_value<unsigned int=128, "                             \
    "closure<reduce_detail::reduce_partitions, float>>(unsigned long=7)"

typedef struct recorded {
    lf_profile profile;
    lf_replay_tally tally;
    lf_profile_group group;
    const char *pytorch_version; /* or NULL, to have it settled */
} recorded;

static recorded kernel_named(const char *name)
{
    recorded e = {.profile = {.arena = test_arena(), .path = "trace"}, .group = {.sum = LF_PROFILE_ROW_INIT}};
    e.group.sum.name = name;
    return e;
}

static lf_kernel_origin origin_of(recorded *e, const char *device)
{
    lf_file_replay replay = lf_start_replay(&e->profile, &e->tally);
    replay.version = e->pytorch_version;
    lf_list_push(test_arena(), &e->profile.groups, &e->group);
    return lf_find_origin(&e->profile, &replay, device ? test_device(device) : NULL, &e->group, &(lf_map){0});
}

static void names_tell_the_library(void)
{
    static const struct {
        const char *name, *library;
        lf_design design;
    } cases[] = {
        {THRUST_REDUCE, "Thrust", LF_DESIGN_NONE},
        {"void thrust::cuda_cub::cub::DeviceRadixSortUpsweepKernel<P, int>(int*)", "CUB", LF_DESIGN_NONE},
        {"void thrust::cuda_cub::core::_kernel_agent<CopyIfAgent<mxnet::op::f>>(int)", "Thrust", LF_DESIGN_NONE},
        {"_ZN2at6native9im2col_f2Ev", "PyTorch", LF_DESIGN_NONE},
        {"void vectorized_elementwise_kernel<4, unnamed>::silu(T &)::[lambda(float)], A<char *, 2>>(int, T2)",
         "PyTorch", LF_DESIGN_NONE},
        {"ampere_sgemm_128x64_nn", "cuBLAS", LF_DESIGN_TUNED},
        {"maxwell_scudnn_128x64_relu_small_nn", "cuDNN", LF_DESIGN_TUNED},
        {"Cijk_Ailk_Bljk_SB_MT64x64x16.kd", "Tensile", LF_DESIGN_TUNED},
        {"ncclDevKernel_AllReduce_Sum_f32_RING_LL(ncclDevKernelArgs)", "NCCL", LF_DESIGN_COMMUNICATION},
        {"void sglang::cross_device_reduce_2stage<__half, 8>(int)", "SGLang", LF_DESIGN_COMMUNICATION},
        {"void deep_ep::intranode::dispatch<8, 768>(int4*)", "DeepEP", LF_DESIGN_COMMUNICATION},
        {"nvshmemi_proxy_rma_entrypoint(void*)", "NVSHMEM", LF_DESIGN_COMMUNICATION},
        {"void userbuffers_fp16_sum_inplace_gpu_rw<8>(int)", "Transformer Engine", LF_DESIGN_COMMUNICATION},
        {"void tensorrt_llm::kernels::oneShotAllReduceKernel<half, 2>(int)", "TensorRT", LF_DESIGN_COMMUNICATION},
        {"void flashinfer::BatchPrefillWithPagedKVCacheKernel<1>(int)", "FlashInfer", LF_DESIGN_TUNED},
    };
    for (size_t i = 0; i < LF_COUNT(cases); i++) {
        recorded e = kernel_named(cases[i].name);
        const lf_kernel_origin origin = origin_of(&e, NULL);
        CHECK_TEXT(origin.library, cases[i].library);
        CHECK_TEXT(e.group.sum.library, cases[i].library);
        CHECK_INT(origin.design, cases[i].design);
    }
}

static void a_users_kernel_stays_the_users(void)
{
    static const char *const names[] = {
        "my_sgemm_kernel(float*)",
        "void scale<thrust::complex<float>>(thrust::complex<float>*)",
        "void reduce_kernel<256>(float const*, float*)",
        "stencil_3_gpu(float*)",
        "_scale(float*)",
        "_Z6_scalePf",
        "conv_2d_gpu",
        "copy(at::PackedTensorAccessor<float, 2>)",
        "",
    };
    for (size_t i = 0; i < LF_COUNT(names); i++) {
        recorded e = kernel_named(names[i]);
        CHECK(!origin_of(&e, NULL).library);
    }
}

static void a_rule_supplies_a_missing_block(void)
{
    recorded e = kernel_named(THRUST_REDUCE);
    const lf_kernel_origin origin = origin_of(&e, NULL);
    CHECK_INT(lf_volume(e.group.sum.launch.block), 128);
    CHECK(origin.block_from_rule && origin.smem_fills_room);

    e = kernel_named("void mxnet::op::mxnet_op::mxnet_generic_kernel<f, float*>(int, float*)");
    e.group.sum.launch.block = lf_shape_1d(512);
    CHECK(!origin_of(&e, NULL).block_from_rule);
    CHECK_INT(e.group.sum.launch.block.x, 512);
}

static void thrusts_shared_memory_is_replayed_from_the_registers(void)
{
    static const int64_t cases[][3] = {{74, 8160, 1000}, {58, 6112, 1000}, {58, 8160, 0}};
    for (size_t i = 0; i < LF_COUNT(cases); i++) {
        recorded e = kernel_named(THRUST_REDUCE);
        e.group.sum.calls = 1000;
        e.group.sum.kernel.regs = cases[i][0];
        e.group.sum.kernel.static_smem = 32;
        e.group.sum.launch.dynamic_smem = cases[i][1];
        origin_of(&e, i == 0 ? "k20" : NULL);
        CHECK_INT(e.tally.checked, 1000);
        CHECK_INT(e.tally.matched, cases[i][2]);
        CHECK_INT(e.tally.mismatches.count, cases[i][2] == 0);
    }
}

static recorded launch_of(const char *name, lf_dim3 grid, lf_dim3 block, lf_profile_operation operation)
{
    recorded e = kernel_named(name);
    e.group.sum.calls = operation.calls;
    e.group.sum.launch.grid = grid;
    e.group.sum.launch.block = block;
    lf_profile_add_operation(&e.profile, &e.group, &operation);
    return e;
}

#define VECTORIZED "void at::native::vectorized_elementwise_kernel<4, Add<float>, at::detail::Array<char*, 3> >(int)"
#define REDUCE_4 "void at::native::reduce_kernel<128, 4, at::native::ReduceOp<float, func_wrapper_t<float> > >(R)"

static recorded added(const char *dims, int64_t grid)
{
    return launch_of(VECTORIZED, lf_shape_1d(grid), lf_shape_1d(128),
                     (lf_profile_operation){"aten::add", dims, "[\"float\",\"float\"]", NULL, 3});
}

static void elementwise_inputs_broadcast(void)
{
    recorded e = added("[[3145,1],[1024],[],[0]]", 6290);
    origin_of(&e, NULL);
    CHECK_INT(e.tally.matched, 3);
    CHECK_INT(e.group.sum.work.items, 3220480);
    REQUIRE(e.profile.notes.count == 1);
    CHECK_CONTAINS(e.profile.notes.items[0], "PyTorch 1.11 to 2.6");
}

static void a_grid_that_no_version_gives_is_a_mismatch(void)
{
    recorded e = added("[[3220480],[]]", 6291);
    e.pytorch_version = "2.1.0";
    origin_of(&e, "a100");
    CHECK_INT(e.tally.checked, 3);
    CHECK_INT(e.tally.matched, 0);
    CHECK_INT(e.group.sum.work.items, LF_UNKNOWN);
    REQUIRE(e.tally.mismatches.count == 1);
    const lf_mismatch *mismatch = e.tally.mismatches.items[0];
    CHECK_TEXT(mismatch->field, "grid.x");
    CHECK_INT(mismatch->expected, 6290);
}

/* Each of these fits some version, but no version fits all three. */
static void one_version_serves_the_whole_file(void)
{
    recorded e = added("[[1048576]]", 2048), newer = added("[[1048576]]", 1024);
    lf_profile_add_operation(&e.profile, &e.group,
                             &(lf_profile_operation){"aten::mul", "[[1024,1024]]", NULL, NULL, 1});
    lf_list_push(test_arena(), &e.profile.groups, &e.group);
    lf_list_push(test_arena(), &e.profile.groups, &newer.group);
    lf_file_replay replay = lf_start_replay(&e.profile, &e.tally);
    lf_find_origin(&e.profile, &replay, NULL, &newer.group, &(lf_map){0});
    lf_find_origin(&e.profile, &replay, NULL, &e.group, &(lf_map){0});
    CHECK_INT(e.tally.checked, 7);
    CHECK_INT(e.tally.matched, 4);
}

static void inputs_that_say_too_little_leave_the_launch_alone_to_check(void)
{
    static const char *const dims[] = {
        "[[2,3],[4,5]]",
        "[[[2,3],[2,3]],[]]",
        "[[2,",
        "[[-1]]",
        "[[1.5]]",
        "[]",
        "7",
        "[[1,1,1,1,1,1,1,1,1]]",
        "[[4294967296,4294967296]]",
        "[[16777216,1],[281474976710656]]",
    };
    for (size_t i = 0; i < LF_COUNT(dims); i++) {
        recorded e = added(dims[i], 1);
        origin_of(&e, "a100");
        check_int(e.tally.without_inputs, 3, dims[i], __FILE__, __LINE__);
        CHECK_INT(e.tally.checked, 3);
        CHECK_INT(e.group.sum.work.items, LF_UNKNOWN);
    }
}

static void lists_of_tensors_are_read(void)
{
    static const struct {
        const char *dims;
        int64_t matched, without_inputs;
    } cases[] = {
        {"[[[256,257],[1],[]],[]]", 1, 0},
        {"[[[256,256],[1],[0]],[]]", 0, 0},
        {"[[256,257],[]]", 1, 1},
        {"[[],[]]", 1, 1},
        {"[[[2,", 1, 1},
        {"[[[100000,100000]]]", 1, 1},
    };
    for (size_t i = 0; i < LF_COUNT(cases); i++) {
        recorded e =
            launch_of("void at::native::multi_tensor_apply_kernel<M<1>>(M<1>)", lf_shape_1d(4), lf_shape_1d(512),
                      (lf_profile_operation){"aten::_foreach_add_", cases[i].dims, .calls = 1});
        origin_of(&e, "a100");
        check_int(e.tally.matched, cases[i].matched, cases[i].dims, __FILE__, __LINE__);
        check_int(e.tally.without_inputs, cases[i].without_inputs, cases[i].dims, __FILE__, __LINE__);
    }
}

static void a_reduction_is_tried_over_each_set_of_axes(void)
{
    static const struct {
        const char *dims, *strides, *device;
        int64_t checked, matched;
    } cases[] = {
        {"[[1024,2880],[]]", NULL, "a100", 1, 1},
        {"[[2880,1,1024],[]]", "[[1,1,2880],[]]", "a100", 1, 1},
        {"[[2880,1024],[]]", NULL, "a100", 1, 0},
        {"[[1024,2880],[]]", NULL, NULL, 0, 0},
    };
    for (size_t i = 0; i < LF_COUNT(cases); i++) {
        recorded e = launch_of(REDUCE_4, (lf_dim3){23, 16, 1}, (lf_dim3){32, 4, 1},
                               (lf_profile_operation){"aten::sum", cases[i].dims, NULL, cases[i].strides, 1});
        origin_of(&e, cases[i].device);
        CHECK_INT(e.tally.checked, cases[i].checked);
        CHECK_INT(e.tally.matched, cases[i].matched);
    }
}

static void a_scan_takes_its_policy_from_its_name(void)
{
    recorded e = launch_of("void at_cuda_detail::cub::DeviceScanKernel<cub::AgentScanPolicy<128, 15, int>, int*>(int*)",
                           lf_shape_1d(518), lf_shape_1d(128),
                           (lf_profile_operation){"aten::cumsum", "[[993280],[]]", "[\"int\"]", NULL, 1});
    CHECK_TEXT(origin_of(&e, "a100").heuristic, "cub-scan");
    CHECK_INT(e.tally.matched, 1);
}

static void a_scan_of_cccl_3_takes_its_types_from_its_name(void)
{
    static const struct {
        const char *types;
        int64_t grid, block, checked, matched;
    } cases[] = {
        {"long, long, long, unsigned int, cuda::std::__4::plus<void> ", 18602, 224, 1, 1},
        {"float, float, float, unsigned long long, cuda::__4::maximum<float> ", 16277, 128, 1, 1},
        {"double, double, double, unsigned int, std::plus<double> ", 55804, 128, 1, 1},
        {"float, float, float, unsigned int, cuda::std::__4::plus<void> ", 26042, 128, 1, 0},
        {"int, long, long, unsigned int, cuda::std::__4::plus<void> ", 18602, 224, 0, 0},
        {"c10::Half, c10::Half, c10::Half, unsigned int, std::plus<c10::Half> ", 13021, 128, 0, 0},
        {"float, cuda::std::__4::plus<void> ", 16277, 128, 0, 0},
    };
    for (size_t i = 0; i < LF_COUNT(cases); i++) {
        const char *name = lf_arena_printf(test_arena(),
                                           "void cub::CUB_300001_SM_900::detail::scan::DeviceScanKernel<cub::"
                                           "CUB_300001_SM_900::detail::scan::policy_hub<%s>::Policy1000, int>(int)",
                                           cases[i].types);
        recorded e = launch_of(name, lf_shape_1d(cases[i].grid), lf_shape_1d(cases[i].block),
                               (lf_profile_operation){"aten::cumsum", "[[50000000],[]]", "[\"float\"]", NULL, 1});
        CHECK_TEXT(origin_of(&e, "h100").heuristic, "cub-scan");
        CHECK_INT(e.tally.checked, cases[i].checked);
        CHECK_INT(e.tally.matched, cases[i].matched);
    }
}

static void template_numbers_are_read_in_every_spelling(void)
{
    CHECK_INT(lf_template_number("<128, 2, f<3, 4>>", 1), 2);
    CHECK_INT(lf_template_number("<(int)512, (int)1>", 0), 512);
    CHECK_INT(lf_template_number("<unsigned int=128, x>", 0), 128);
    CHECK_INT(lf_template_number("<f(a, b)::{lambda(c)#1}, std::array<char*, 2ul>, 8ul>", 2), 8);
    CHECK_INT(lf_template_number("<f<int=3>, 4>", 0), LF_UNKNOWN);
    CHECK_INT(lf_template_number("<128, 2>(int, 3)", 2), LF_UNKNOWN);
    CHECK_INT(lf_template_number("<128, 2", 1), LF_UNKNOWN);
    CHECK_INT(lf_template_number("", 0), LF_UNKNOWN);
}

TEST_SUITE(libraries, TEST(names_tell_the_library), TEST(a_users_kernel_stays_the_users),
           TEST(a_rule_supplies_a_missing_block), TEST(thrusts_shared_memory_is_replayed_from_the_registers),
           TEST(elementwise_inputs_broadcast), TEST(a_grid_that_no_version_gives_is_a_mismatch),
           TEST(one_version_serves_the_whole_file), TEST(inputs_that_say_too_little_leave_the_launch_alone_to_check),
           TEST(lists_of_tensors_are_read), TEST(a_reduction_is_tried_over_each_set_of_axes),
           TEST(a_scan_takes_its_policy_from_its_name), TEST(a_scan_of_cccl_3_takes_its_types_from_its_name),
           TEST(template_numbers_are_read_in_every_spelling))
