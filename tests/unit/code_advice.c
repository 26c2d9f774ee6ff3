/* Advice from PTX on a machine with no compiler. tests/reference has the rest. */
#include "tests/support/code_advice.h"

static lf_status try_advice(const char *ptx, lf_dim3 work, const lf_advise_result **out)
{
    const char *bound =
        lf_arena_printf(test_arena(), "2=%lld", (long long)(strstr(ptx, "%ctaid.y") ? work.x : lf_volume(work)));
    return advise_on_ptx(&(advice_case){.ptx = ptx, .work = work, .arguments = {bound, "3=4096"}}, out);
}

static const lf_advise_result *advised(const char *directives, const char *body, lf_dim3 work)
{
    const lf_advise_result *out;
    REQUIRE_OK(try_advice(test_ptx(directives, body), work, &out));
    REQUIRE(out->checked.advice.choice->found);
    return out;
}

#define COPY PTX_CHECK PTX_LOAD("%i") PTX_STORE("%i")

static void declared_sizes_are_honoured(void)
{
    CHECK_INT(advised(".reqntid 96", COPY, lf_shape_1d(1 << 24))->checked.advice.choice->block.x, 96);
    CHECK(advised(".maxntid 64", COPY, lf_shape_1d(1 << 24))->checked.advice.choice->block.x <= 64);
    CHECK(advised("", COPY, lf_shape_1d(1 << 24))->checked.advice.choice->block.x > 96);
}

static void without_a_bounds_check_the_block_divides_the_work(void)
{
    uint64_t seed = 4;
    for (int round = 0; round < 6; round++) {
        const int64_t work = random_between(&seed, 1, 1000000);
        const lf_choice choice = *advised("", PTX_STORE("%i"), lf_shape_1d(work))->checked.advice.choice;
        CHECK_INT(choice.block.x * choice.grid.x, work);
    }
}

static void the_block_has_only_the_axes_that_are_read(void)
{
    const lf_choice flat = *advised("", COPY, (lf_dim3){1024, 1024, 1})->checked.advice.choice;
    CHECK(flat.block.y == 1 && flat.grid.y == 1 && flat.block.x * flat.grid.x >= 1 << 20);

    const char *batched = PTX_CHECK "mov.u32 %j, %ctaid.y; mad.lo.s32 %k, %i, %m, %j;" PTX_STORE("%k");
    const lf_choice choice = *advised("", batched, (lf_dim3){4096, 4096, 1})->checked.advice.choice;
    CHECK(choice.block.y == 1 && choice.grid.y == 4096);

    const lf_advise_result *out;
    REQUIRE_OK(try_advice(test_ptx("", batched), (lf_dim3){64, 64, 64}, &out));
    CHECK_INT(out->checked.safety, LF_SAFETY_DEPENDS_ON_LAUNCH);
}

static void a_grid_is_cut_short_only_where_the_loop_covers_for_it(void)
{
    const char *body = PTX_ROW "mov.u32 %r2, %ntid.x; mov.u32 %r3, %nctaid.x; again:" PTX_CHECK
                               "mad.lo.s32 %k, %j, %m, %i;" PTX_STORE("%k") "mad.lo.s32 %i, %r2, %r3, %i; bra again;";
    const lf_advise_result *out = advised("", body, (lf_dim3){4096, 16384, 1});
    CHECK_INT(out->build->analysis->traits->grid_stride, 1);
    CHECK(out->checked.advice.choice->block.y * out->checked.advice.choice->grid.y >= 16384);
}

static void a_block_for_each_row(void)
{
    const char *ptx =
        ".version 7.0\n.target sm_75\n"
        ".entry k(.param .u64 in, .param .u64 out, .param .u32 n, .param .u32 m) {"
        "ld.param.u64 %out, [out]; ld.param.u32 %m, [m]; mov.u32 %j, %tid.x; mov.u32 %r1, %ctaid.x;"
        "mov.u32 %r2, %ntid.x; again: setp.ge.s32 %p, %j, %m; @%p ret; mad.lo.s32 %k, %r1, %m, %j;" PTX_STORE(
            "%k") "add.s32 %j, %j, %r2; bra again; }";
    const lf_advise_result *out;
    REQUIRE_OK(try_advice(ptx, (lf_dim3){4096, 777, 1}, &out));
    CHECK_INT(lf_volume(out->checked.advice.choice->grid), 777);
    CHECK_NEAR(out->checked.advice.traits->stores[0].count * (double)out->checked.advice.choice->block.x, 4096, 0);
}

static void a_kernel_without_a_block_index_gets_one_block(void)
{
    const char *ptx = ".version 7.0\n.target sm_75\n"
                      ".entry k(.param .u64 in, .param .u64 out, .param .u32 n, .param .u32 m) {"
                      "ld.param.u64 %out, [out]; mov.u32 %t, %tid.x;" PTX_STORE("%t") "}";
    const lf_advise_result *out;
    REQUIRE_OK(try_advice(ptx, lf_shape_1d(1000), &out));
    CHECK(out->checked.advice.choice->block.x == 1000 && lf_volume(out->checked.advice.choice->grid) == 1);
    REQUIRE_OK(try_advice(ptx, lf_shape_1d(2000), &out));
    CHECK(!out->checked.advice.choice->found);
}

static const char *names_in(const char *source, int64_t line, size_t count)
{
    const char *const *names = lf_parameter_names(test_arena(), source, line, "void ns::k<a::b>(float*, int)", count);
    lf_list list = {0};
    for (size_t i = 0; names && i < count; i++)
        lf_list_push(test_arena(), &list, names[i] ? names[i] : "?");
    return lf_list_join(test_arena(), &list, " ", " ");
}

static void parameters_are_named_only_by_a_clear_definition(void)
{
    CHECK_TEXT(names_in("__global__ void __launch_bounds__(64, 2) k(const Pair<int, 2> *__restrict__ a, // b, c\n"
                        "float m[][N], int, float *, int n = f(1, x)) {}",
                        1, 5),
               "a m ? ? n");
    CHECK_TEXT(names_in("__global__ void k(int x, int y); __global__ void k(int a, int b) {}", 1, 2), "a b");
    CHECK_TEXT(names_in("__global__ void k(int a, int b) {} __global__ void k(float b, float a) {}", 1, 2), "");
    CHECK_TEXT(names_in("__global__ void k(SIZES, int b) {}", 1, 3), "");
    CHECK_TEXT(names_in("__global__ void k(int a, ", 1, 2), "");
    CHECK_TEXT(names_in("__global__ void k<int(int a, int b) {}", 1, 2), "");
}

static void only_the_definition_on_the_kernels_line_counts(void)
{
    const char *source = "template <class T> __global__ void k(T a, T b) {}\n"
                         "template <> KERNEL void\n"
                         "k<P<int>>(P<int> b,\n"
                         "P<int> a) {}\n"
                         "DEFINE_K(float)";
    CHECK_TEXT(names_in(source, 1, 2), "a b");
    CHECK_TEXT(names_in(source, 3, 2), "b a");
    CHECK_TEXT(names_in(source, 5, 2), "");
}

static void a_type_is_no_name(void)
{
    CHECK_TEXT(
        names_in("void k(const size_t, unsigned int, float *__restrict__, struct S, typename T<U>::index) {}", 1, 5),
        "? ? ? ? ?");
    CHECK_TEXT(
        names_in("void k(const size_t a, unsigned b, float *const c, struct S d, typename T<U>::index e) {}", 1, 5),
        "a b c d e");
}

static void what_needs_a_compiler_says_so(void)
{
    const lf_advise_result *out = advised("", COPY, lf_shape_1d(1000));
    CHECK_INT(out->build->kernel.regs, LF_UNKNOWN);
    REQUIRE(out->build->notes.count == 1);
    CHECK_CONTAINS(out->build->notes.items[0], "--regs");
    const advice_case c = {.ptx = test_ptx("", COPY), .work = {1000, 1, 1}, .other = {"try-regs", "true"}};
    CHECK_INT(advise_on_ptx(&c, &out), LF_ERROR_NO_GPU);
}

TEST_SUITE(code_advice, TEST(declared_sizes_are_honoured), TEST(without_a_bounds_check_the_block_divides_the_work),
           TEST(the_block_has_only_the_axes_that_are_read), TEST(a_grid_is_cut_short_only_where_the_loop_covers_for_it),
           TEST(a_block_for_each_row), TEST(a_kernel_without_a_block_index_gets_one_block),
           TEST(parameters_are_named_only_by_a_clear_definition), TEST(only_the_definition_on_the_kernels_line_counts),
           TEST(a_type_is_no_name), TEST(what_needs_a_compiler_says_so))
