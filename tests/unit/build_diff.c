#include "advisor/builds/diff/diff.h"
#include "launchfit/query.h"
#include "support/text.h"
#include "tests/support/builds.h"

static const lf_inspection *build_of(const fake_kernel *kernels, size_t count)
{
    return inspect_blob(fake_cubin(80, true, kernels, count), NULL);
}

static blob cubin_with(uint32_t regs, uint32_t bounds)
{
    return fake_cubin(80, true, &(fake_kernel){.symbol = "_Z1kPf", .regs = regs, .bounds = bounds}, 1);
}

static const lf_inspection *with_regs(uint32_t regs, uint32_t bounds)
{
    return inspect_blob(cubin_with(regs, bounds), NULL);
}

static const lf_diff_options defaults = {.block = LF_DIM3_UNKNOWN, .dynamic_smem = LF_UNKNOWN};

static const lf_build_diff *diff_with(const lf_inspection *before, const lf_inspection *after,
                                      const lf_diff_options *options)
{
    lf_build_diff diff;
    REQUIRE_OK(
        lf_diff_builds(test_arena(), test_catalog(), before, after, options ? options : &defaults, &diff, &test_error));
    return lf_arena_copy(test_arena(), &diff, sizeof diff);
}

static lf_status read_policy(const char *text, lf_diff_policy *policy)
{
    return lf_read_diff_policy(test_arena(), test_catalog(), LF_NO_BUFFERS, test_file("policy.yaml", text), policy,
                               &test_error);
}

static const lf_build_diff *diff_on(const char *name, const lf_inspection *before, const lf_inspection *after,
                                    int64_t block, const char *policy)
{
    const lf_device *device = test_device(name);
    lf_diff_policy rules;
    if (policy)
        REQUIRE_OK(read_policy(policy, &rules));
    const lf_diff_options options = {&device, 1, lf_shape_1d(block), LF_UNKNOWN, .policy = policy ? &rules : NULL};
    return diff_with(before, after, &options);
}

static const lf_build_diff *diff_of(const lf_inspection *before, const lf_inspection *after, int64_t block,
                                    const char *policy)
{
    return diff_on("a100", before, after, block, policy);
}

/* "blocks! stack": the checks that fired, with a mark on those that fail. */
static const char *outcome(const lf_build_diff *diff)
{
    lf_list words = {0};
    for (size_t i = 0; i < diff->changes.count; i++)
        lf_list_printf(test_arena(), &words, "%s%s", LF_ITEMS(lf_kernel_change, diff->changes)[i]->check->id,
                       LF_ITEMS(lf_kernel_change, diff->changes)[i]->fails ? "!" : "");
    const char *text = lf_list_join(test_arena(), &words, " ", " ");
    CHECK(diff->passed == !strchr(text, '!'));
    return text;
}

static void only_lost_blocks_count(void)
{
    CHECK_TEXT(outcome(diff_of(with_regs(41, 0), with_regs(43, 0), 128, NULL)), "");
    CHECK_TEXT(outcome(diff_of(with_regs(104, 0), with_regs(56, 0), 256, NULL)), "improved");
    const lf_build_diff *diff = diff_of(with_regs(56, 0), with_regs(104, 0), 256, NULL);
    REQUIRE(diff->changes.count == 1);
    CHECK_TEXT(outcome(diff), "blocks!");
    CHECK_TEXT(LF_ITEMS(lf_kernel_change, diff->changes)[0]->message,
               "4 -> 2 blocks per SM at 256 threads (occupancy 50% -> 25%); registers 56 -> "
               "104; up to 64 registers would keep 4");
}

/* Nsight Compute's rule for the register limit, with the A100's 64 warps and 32 blocks. */
static int64_t reference_blocks(int64_t regs, int64_t threads)
{
    const int64_t warps = threads / 32;
    return lf_min(lf_min(32, 64 / warps), 4 * (16384 / lf_round_up(32 * regs, 256)) / warps);
}

static void it_fails_exactly_when_a_block_is_lost(void)
{
    uint64_t seed = 3;
    for (int round = 0; round < 100; round++) {
        const int64_t a = random_between(&seed, 16, 200), b = a + random_between(&seed, -10, 20);
        const int64_t threads = 32 * random_between(&seed, 1, 32);
        const lf_build_diff *diff = diff_of(with_regs((uint32_t)a, 0), with_regs((uint32_t)b, 0), threads, NULL);
        if (reference_blocks(a, threads) + reference_blocks(b, threads) > 0)
            CHECK_INT(!diff->passed, reference_blocks(b, threads) < reference_blocks(a, threads));
    }
}

static void blocks_come_from_bounds_options_or_policy(void)
{
    CHECK_TEXT(outcome(diff_of(with_regs(56, 256), with_regs(64, 256), LF_UNKNOWN, NULL)), "");
    CHECK_TEXT(outcome(diff_of(with_regs(56, 256), with_regs(64, 256), 128, NULL)), "blocks!");
    CHECK_TEXT(outcome(diff_of(with_regs(56, 256), with_regs(64, 256), 512, NULL)), "");
    CHECK_TEXT(
        outcome(diff_of(with_regs(56, 256), with_regs(64, 256), 128, "format: 1\nkernels: [{kernel: k, block: 256}]")),
        "");
    CHECK_TEXT(outcome(diff_of(with_regs(56, 0), with_regs(104, 0), LF_UNKNOWN, NULL)), "blocks!");
    CHECK_TEXT(outcome(diff_of(with_regs(56, 0), with_regs(104, 0), 256,
                               "format: 1\nkernels: [{kernel: '*', dynamic_smem: 64K}]")),
               "");
}

static void launches_that_stop_working(void)
{
    CHECK_TEXT(outcome(diff_of(with_regs(64, 0), with_regs(65, 0), 1024, NULL)), "launch!");
    CHECK_TEXT(outcome(diff_of(with_regs(32, 512), with_regs(32, 256), LF_UNKNOWN, NULL)), "launch!");
    CHECK_TEXT(outcome(diff_of(with_regs(99, 0), with_regs(99, 0), 1024, NULL)), "unjudged");
    const blob hopper = fake_cubin(90, true, &(fake_kernel){.symbol = "_Z1kPf", .regs = 32}, 1);
    CHECK_TEXT(outcome(diff_of(with_regs(32, 0), inspect_blob(hopper, NULL), 256, NULL)), "no_code!");
}

static fake_entry cubin_entry(uint32_t sm, const char *symbol)
{
    return (fake_entry){FAKE_CUBIN, sm, 0, fake_cubin(sm, true, &(fake_kernel){.symbol = symbol, .regs = 32}, 1)};
}

static fake_entry ptx_entry(void)
{
    return (fake_entry){FAKE_PTX, 80, 0, text_blob(".version 8.0\n.target sm_80\n.visible .entry k() {}\n")};
}

static const lf_inspection *fat(fake_entry first, fake_entry second)
{
    return inspect_blob(fake_fatbin((const fake_entry[]){first, second}, 2), NULL);
}

static void losing_machine_code_fails(void)
{
    const lf_inspection *before = fat(cubin_entry(80, "k"), cubin_entry(90, "k"));
    CHECK_TEXT(outcome(diff_with(before, inspect_blob(ptx_entry().payload, NULL), NULL)), "ptx_only! ptx_only!");
    const lf_inspection *partly = fat(ptx_entry(), cubin_entry(90, "k"));
    CHECK_TEXT(outcome(diff_with(before, partly, NULL)), "ptx_only!");
    CHECK_TEXT(outcome(diff_of(partly, inspect_blob(cubin_entry(90, "k").payload, NULL), 256, NULL)), "no_code!");
}

static blob log_with(int stack, int spills)
{
    return text_blob(lf_arena_printf(test_arena(),
                                     "ptxas info : Compiling entry function '_Z1kPf' for 'sm_80'\n"
                                     "ptxas info : Function properties for _Z1kPf\n"
                                     " %d bytes stack frame, %d bytes spill stores, 0 bytes spill loads\n"
                                     "ptxas info : Used 32 registers\n",
                                     stack, spills));
}

static const lf_inspection *logged(int stack, int spills)
{
    return inspect_blob(log_with(stack, spills), NULL);
}

static void spills(void)
{
    CHECK_TEXT(outcome(diff_of(logged(0, 0), logged(16, 16), 256, NULL)), "spills!");
    CHECK_TEXT(outcome(diff_of(logged(16, 16), logged(16, 16), 256, NULL)), "");
    CHECK_TEXT(outcome(diff_of(logged(16, 16), logged(32, 32), 256, NULL)), "more_spills");
    CHECK_TEXT(outcome(diff_of(logged(0, 0), logged(64, 0), 256, NULL)), "stack");
    const lf_inspection *stack_only = build_of(&(fake_kernel){.symbol = "_Z1kPf", .regs = 32, .stack = 8}, 1);
    CHECK_TEXT(outcome(diff_of(logged(0, 0), stack_only, 256, NULL)), "spills!");
}

static void kernels_are_followed_through_renames(void)
{
    const fake_kernel before[] = {{.symbol = "_Z1aPf", .regs = 32},
                                  {.symbol = "_ZN16_GLOBAL__N__1aaa1bEv", .regs = 32},
                                  {.symbol = "__nv_static_4_1111__Z1cv", .regs = 32},
                                  {.symbol = "gone", .regs = 32}};
    const fake_kernel after[] = {{.symbol = "_Z1aPfi", .regs = 64},
                                 {.symbol = "_ZN16_GLOBAL__N__2bbb1bEv", .regs = 64},
                                 {.symbol = "__nv_static_4_2222__Z1cv", .regs = 64},
                                 {.symbol = "fresh", .regs = 64}};
    CHECK_TEXT(outcome(diff_of(build_of(before, 4), build_of(after, 4), 256, NULL)),
               "blocks! blocks! blocks! replaced removed");
}

static void variants_of_one_name_pair_with_their_like(void)
{
    const fake_kernel before[] = {{.symbol = "k", .regs = 32}, {.symbol = "k", .regs = 128}};
    const fake_kernel after[] = {before[1], before[0]};
    CHECK_TEXT(outcome(diff_of(build_of(before, 2), build_of(after, 2), 256, NULL)), "");
}

static void further_copies_of_a_kernel_are_no_change(void)
{
    const fake_kernel copies[] = {
        {.symbol = "k", .regs = 32}, {.symbol = "k", .regs = 32}, {.symbol = "k", .regs = 64}};
    CHECK_TEXT(outcome(diff_of(build_of(copies, 1), build_of(copies, 2), 256, NULL)), "");
    CHECK_TEXT(outcome(diff_of(build_of(copies, 2), build_of(copies, 1), 256, NULL)), "");
    CHECK_TEXT(outcome(diff_of(build_of(copies, 2), build_of(copies + 1, 2), 256, NULL)), "blocks!");
}

static const char *refusal_to_compare(const lf_inspection *before, const lf_inspection *after)
{
    lf_build_diff diff;
    CHECK_INT(lf_diff_builds(test_arena(), test_catalog(), before, after, &defaults, &diff, &test_error),
              LF_ERROR_INPUT);
    return test_error.message;
}

static void builds_that_say_too_little_do_not_pass(void)
{
    const blob whole = fake_fatbin((const fake_entry[]){cubin_entry(80, "k")}, 1);
    const lf_inspection *damaged = inspect_blob(joined(whole, (blob){whole.data, whole.size / 2}), NULL);
    CHECK_CONTAINS(refusal_to_compare(inspect_blob(whole, NULL), damaged), "the new build is damaged");
    const lf_inspection *cut = inspect_blob(text_blob("ptxas info : Compiling entry function '_Z1kPf' for 'sm_80'\n"
                                                      "ptxas info : Used 32 registers, 4096 by"),
                                            NULL);
    CHECK_CONTAINS(refusal_to_compare(with_regs(32, 0), cut), "nothing to compare");
    const lf_inspection *ptx = inspect_blob(ptx_entry().payload, NULL);
    CHECK_CONTAINS(refusal_to_compare(ptx, ptx), "only machine code");
}

static const char *with_waiver(const char *limits)
{
    const char *policy =
        lf_arena_printf(test_arena(), "format: 1\nwaivers:\n- {kernel: k, reason: faster, %s}", limits);
    return outcome(diff_of(with_regs(56, 0), with_regs(104, 0), 256, policy));
}

static void waivers_cover_only_what_they_name(void)
{
    CHECK_TEXT(with_waiver("checks: blocks, devices: [sm_80], min_blocks: 2"), "blocks");
    CHECK_TEXT(with_waiver("checks: [spills]"), "blocks!");
    CHECK_TEXT(with_waiver("devices: h100"), "blocks!");
    CHECK_TEXT(with_waiver("min_blocks: 3"), "blocks!");
    const lf_build_diff *stale =
        diff_of(with_regs(32, 0), with_regs(32, 0), 256, "format: 1\nwaivers:\n- {kernel: k, reason: once}");
    REQUIRE(stale->notes.count == 1);
    CHECK_CONTAINS(stale->notes.items[0], "policy.yaml:3: the waiver for 'k' was not used");
}

static void bad_policies_name_the_line(void)
{
    const char *const cases[][2] = {
        {"block: 256", "starts with `format: 1`"},
        {"format: 2", "this release reads 1"},
        {"format: 1\nwaivers:\n- kernel: k", ":3: this entry needs a 'reason'"},
        {"format: 1\nwaivers:\n- kernel: k\n  reason: r\n  device: a100", ":5: unknown key 'device'"},
        {"format: 1\nwaivers:\n- {kernel: k, reason: r, checks: [regs]}", ":3: unknown check 'regs'"},
        {"format: 1\nwaivers:\n- {kernel: k, reason: r, checks: []}", ":3: checks is empty"},
        {"format: 1\nkernels:\n- {kernel: k, block: 0}", ":3: block is '0'"},
        {"format: 1\nkernels:\n  k: 256", ":2: kernels must be a list"},
        {"format: 1\nkernels:\n- {kernel: k, block: 64, devices: [z9000]}", ":3: "}};
    for (size_t i = 0; i < LF_COUNT(cases); i++) {
        lf_diff_policy policy;
        CHECK(read_policy(cases[i][0], &policy) != LF_OK);
        CHECK_CONTAINS(test_error.message, cases[i][1]);
    }
}

static lf_buffer buffer_of(const char *name, blob file)
{
    return (lf_buffer){.name = name, .data = file.data, .length = file.size};
}

static const char *query(const char *command, lf_request request, const char *format)
{
    const lf_report *report = NULL;
    const char *text = NULL;
    request.size = sizeof request;
    request.catalog = test_catalog();
    REQUIRE_OK(lf_query(command, &request, &report, &test_error));
    test_keep(report);
    REQUIRE_OK(lf_report_text(report, format, &text, &test_error));
    test_keep(text);
    return text;
}

static const char *baseline_of(blob file)
{
    const lf_buffer buffer = buffer_of("build", file);
    return query("inspect",
                 (lf_request){.operands = &buffer.name, .operand_count = 1, .buffers = &buffer, .buffer_count = 1},
                 "json");
}

static void a_baseline_loses_nothing(void)
{
    const blob builds[] = {cubin_with(56, 256), log_with(16, 8), fake_code_object("gfx90a", 20, 4, 64, 21 | 12 << 6),
                           fake_code_object("gfx1100", 90, 0, 64, 22)};
    for (size_t i = 0; i < LF_COUNT(builds); i++) {
        const char *json = baseline_of(builds[i]);
        CHECK_TEXT(baseline_of(text_blob(json)), json);
    }
    CHECK_TEXT(
        outcome(diff_of(inspect_blob(text_blob(baseline_of(builds[0])), NULL), with_regs(104, 256), LF_UNKNOWN, NULL)),
        "blocks!");
}

/* An RTX 3090 loads the sm_86 cubin alone, so it never had the kernel that only the sm_80 one has. */
static void a_baseline_remembers_what_was_built_together(void)
{
    const blob build = fake_fatbin((const fake_entry[]){cubin_entry(80, "for_a100"), cubin_entry(86, "k")}, 2);
    const lf_inspection *saved = inspect_blob(text_blob(baseline_of(build)), NULL);
    CHECK_TEXT(outcome(diff_on("rtx3090", saved, inspect_blob(build, NULL), 256, NULL)), "");
}

static void builds_and_policies_can_be_buffers(void)
{
    const lf_buffer buffers[] = {buffer_of("old.json", text_blob(baseline_of(cubin_with(56, 256)))),
                                 buffer_of("new.cubin", cubin_with(104, 256)),
                                 buffer_of("p.yaml", text_blob("format: 1\nwaivers: [{kernel: k, reason: faster}]"))};
    const lf_request request = {.settings = &(lf_setting){"policy", "p.yaml"},
                                .setting_count = 1,
                                .operands = (const char *[]){"old.json", "new.cubin"},
                                .operand_count = 2,
                                .buffers = buffers,
                                .buffer_count = LF_COUNT(buffers)};
    CHECK_CONTAINS(query("diff", request, "csv"), "\nblocks,error,0,faster,");
    CHECK_CONTAINS(query("diff", request, "sarif"), "\"uri\": \"new.cubin\"");
}

static void a_buffer_has_tritons_launch_beside_it(void)
{
    const lf_buffer buffers[] = {buffer_of("k.cubin", cubin_with(32, 0)),
                                 buffer_of("k.json", text_blob("{\"num_warps\": 4, \"shared\": 8192}"))};
    const lf_request request = {
        .operands = &buffers[0].name, .operand_count = 1, .buffers = buffers, .buffer_count = 2};
    CHECK_CONTAINS(query("inspect", request, "json"), "\"dynamic_smem\": 8192");
}

TEST_SUITE(build_diff, TEST(only_lost_blocks_count), TEST(it_fails_exactly_when_a_block_is_lost),
           TEST(blocks_come_from_bounds_options_or_policy), TEST(launches_that_stop_working), TEST(spills),
           TEST(kernels_are_followed_through_renames), TEST(variants_of_one_name_pair_with_their_like),
           TEST(waivers_cover_only_what_they_name), TEST(bad_policies_name_the_line), TEST(a_baseline_loses_nothing),
           TEST(a_baseline_remembers_what_was_built_together), TEST(losing_machine_code_fails),
           TEST(further_copies_of_a_kernel_are_no_change), TEST(builds_that_say_too_little_do_not_pass),
           TEST(builds_and_policies_can_be_buffers), TEST(a_buffer_has_tritons_launch_beside_it))
