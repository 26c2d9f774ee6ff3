/* The findings, on small traces. An A100 has 108 SMs, each with 64 warps, 32 blocks, 65536 registers and 164 KiB. */
#include "advisor/audit/checks.h"
#include "support/text.h"
#include "tests/support/traces.h"

#define GPU(id, name, major, minor, sms)                                                                               \
    "{'id':" #id ",'name':'" name "','computeMajor':" #major ",'computeMinor':" #minor ",'numSms':" #sms "}"
#define A100 GPU(0, "NVIDIA A100-SXM4-40GB", 8, 0, 108)

/* Zero means: once, for 100 us, after all the others, with 32 registers. */
typedef struct launch {
    const char *name;
    int grid, block, regs, smem, us, gap_us, calls, device, stated_percent;
    bool beside_the_last;
} launch;

static const char *write_trace(const char *gpus, const launch *launches)
{
    lf_text text = {0};
    int now = 0, last = 0, id = 0;
    lf_text_printf(&text, "{'deviceProperties':[%s],'traceEvents':[{}", gpus);
    for (const launch *l = launches; l->name; l++) {
        for (int call = 0; call < (l->calls ? l->calls : 1); call++) {
            const int start = l->beside_the_last ? last : now, us = l->us ? l->us : 100;
            lf_text_printf(&text,
                           ",{'ph':'X','cat':'kernel','name':'%s','ts':%d,'dur':%d,'args':{'device':%d,'stream':%d,"
                           "'correlation':%d,'grid':[%d,1,1],'block':[%d,1,1],'registers per thread':%d,"
                           "'shared memory':%d,'est. achieved occupancy %%':%d}}",
                           l->name, start, us, l->device, l->beside_the_last, ++id, l->grid, l->block,
                           l->regs ? l->regs : 32, l->smem, l->stated_percent);
            last = start;
            now += us + l->gap_us;
        }
    }
    lf_text_add(&text, "]}");
    const char *path = test_file("trace.json", quoted(lf_text_string(&text)));
    lf_text_free(&text);
    return path;
}

static const lf_audit *audit_of(const char *path, const lf_audit_options *options)
{
    const lf_audit *audit;
    REQUIRE_OK(lf_audit_files(test_catalog(), &path, 1, options, &audit, &test_error));
    test_keep(audit);
    return audit;
}

#define TRACE(gpus, ...) write_trace(gpus, (const launch[]){__VA_ARGS__, {0}})
#define AUDIT(...) audit_of(TRACE(A100, __VA_ARGS__), NULL)

/* "warning:tail_wave info:partial_warp" */
static const char *verdict(const lf_audit *audit)
{
    lf_list words = {0};
    for (size_t i = 0; i < audit->finding_count; i++)
        lf_list_printf(test_arena(), &words, "%s:%s", lf_severity_name(audit->findings[i]->severity),
                       audit->findings[i]->id);
    return lf_list_join(test_arena(), &words, " ", " ");
}

static void check_finding(const lf_audit *audit, const char *expected, const char *words)
{
    CHECK_TEXT(verdict(audit), expected);
    CHECK_CONTAINS(audit->finding_count ? audit->findings[0]->message : "", words);
}

static void a_good_launch_has_no_finding(void)
{
    CHECK_TEXT(verdict(AUDIT({.name = "k", 100000, 256})), "");
}

static void grids_that_leave_the_gpu_idle(void)
{
    const lf_audit *audit = AUDIT({.name = "k", 27, 1024, .us = 1002});
    check_finding(audit, "warning:too_few_blocks", "81 of 108 SMs idle");
    /* A quarter of the SMs are at work. */
    CHECK(audit->findings[0]->stake_ns > 250000 && audit->findings[0]->stake_ns < 752000);
    check_finding(AUDIT({.name = "k", 110, 256, .smem = 1024}), "warning:too_few_blocks", "108 SMs hold 864");
    /* A thread for each row, already spread as far as it goes. */
    check_finding(AUDIT({.name = "k", 32, 32}), "info:too_few_blocks", "76 of 108 SMs idle");
    check_finding(AUDIT({.name = "k", 870, 256}), "warning:tail_wave", "1 wave of 864 and 6 blocks");
    CHECK_TEXT(verdict(AUDIT({.name = "k", 20 * 864 + 6, 256})), "");
}

static void blocks_that_waste_lanes_or_slots(void)
{
    check_finding(AUDIT({.name = "k", 100000, 65}), "warning:partial_warp", "31 of their 96 lanes");
    check_finding(AUDIT({.name = "k", 100000, 32}), "warning:block_caps_occupancy", "at most 50%");
    /* Halving the shared memory with the block would change nothing. */
    CHECK_TEXT(verdict(AUDIT({.name = "k", 100000, 128, .smem = 36000})), "");
}

static void resources_that_just_miss_a_block(void)
{
    const lf_audit *audit = AUDIT({.name = "k", 100000, 256, .regs = 82});
    check_finding(audit, "warning:register_near_miss", "2 fewer would fit 3");
    CHECK_CONTAINS(audit->findings[0]->remedy ? audit->findings[0]->remedy : "", "__launch_bounds__(256, 3)");
    CHECK_TEXT(verdict(AUDIT({.name = "k", 100000, 256, .regs = 120})), "");
    /* Two blocks have 82 KiB each, of which the driver takes 1. */
    check_finding(AUDIT({.name = "k", 100000, 256, .smem = 81 * 1024 + 64, .stated_percent = 13}),
                  "warning:shared_memory_near_miss", "64 fewer would fit 2");
}

static void short_kernels_matter_only_in_numbers(void)
{
    check_finding(AUDIT({.name = "k", 1, 32, .us = 3, .gap_us = 4, .calls = 200}), "warning:launch_bound", "3.00 us");
    CHECK_TEXT(verdict(AUDIT({.name = "k", 1, 32, .us = 3, .gap_us = 4, .calls = 5})), "info:launch_bound");
}

static void findings_are_ranked_and_tempered_by_time(void)
{
    const lf_audit *audit = AUDIT({.name = "trifle", 1, 256, .us = 20}, {.name = "lesser", 1, 256, .us = 1000},
                                  {.name = "greater", 100000, 16, .us = 10000});
    CHECK_TEXT(verdict(audit),
               "warning:block_caps_occupancy warning:partial_warp warning:too_few_blocks info:too_few_blocks");
    CHECK_TEXT(audit->kernels[0]->name, "greater");
}

static void what_is_by_design_is_not_accused(void)
{
    const lf_audit *audit =
        AUDIT({.name = "ampere_sgemm_128x64_nn", 100000, 256, .regs = 130, .us = 400},
              {.name = "my_tiles", 100000, 256, .regs = 130, .smem = 32768, .us = 300},
              {.name = "worker", 108, 128, .us = 200}, {.name = "ncclKernel_AllReduce_RING_LL_Sum_float", 2, 544});
    CHECK_TEXT(verdict(audit), "");
    const char *const designs[] = {"tuned", "tuned", "persistent", "communication"};
    for (size_t i = 0; i < LF_COUNT(designs); i++)
        CHECK_TEXT(audit->kernels[i]->by_design, designs[i]);
    audit = AUDIT({.name = "at::cuda::(anonymous namespace)::spin_kernel(long)", 1, 1, .us = 5000});
    CHECK_TEXT(verdict(audit), "");
    CHECK_TEXT(audit->kernels[0]->by_design, "delay");
    CHECK_TEXT(verdict(AUDIT({.name = "gemm_naive", 100000, 32})), "warning:block_caps_occupancy");
}

static void a_small_launch_beside_another_wastes_little(void)
{
    const launch large = {.name = "large", 100000, 256};
    CHECK_TEXT(verdict(AUDIT(large, {.name = "small", 1, 256, .us = 90})), "warning:too_few_blocks");
    const lf_audit *audit = AUDIT(large, {.name = "small", 1, 256, .us = 90, .beside_the_last = true});
    check_finding(audit, "info:too_few_blocks", "100% of its time");
    CHECK_NEAR(audit->findings[0]->stake_ns, 0, 0);
}

static void pytorch_is_corrected_above_48_kib(void)
{
    const lf_audit *audit = AUDIT({.name = "k", 100000, 256, .smem = 65536});
    check_finding(audit, "info:wrong_profiler_figure", "it is 25%");
    CHECK(audit->kernels[0]->occupancy->launchable);
    /* Its 0 is fair for a grid of one block. */
    CHECK_TEXT(verdict(AUDIT({.name = "k", 1, 256, .us = 3})), "");
}

static void what_ran_did_not_fail(void)
{
    const char *path = TRACE(A100, {.name = "k", 100000, 256, .smem = 100000, .stated_percent = 13});
    lf_audit_options options = LF_AUDIT_OPTIONS_INIT;
    options.device = test_device("t4");
    const lf_audit *audit = audit_of(path, &options);
    check_finding(audit, "warning:wrong_device", "it ran");
    CHECK(!audit->kernels[0]->occupancy);

    options.target = options.device;
    options.device = NULL;
    audit = audit_of(path, &options);
    check_finding(audit, "error:failed_launch", "on T4");
    CHECK_NEAR(audit->kernels[0]->recorded_occupancy->residency->occupancy, 0.125, 0);
}

static void a_planned_launch_can_fail(void)
{
    const char *path = test_file("plan.csv", "device,block_x,grid_blocks,regs\nrtx4090,512,1000,162\n");
    check_finding(audit_of(path, NULL), "error:failed_launch", "cannot launch");
}

static void another_gpu_has_its_own_waves(void)
{
    const char *path = TRACE(A100, {.name = "k", 650, 256});
    lf_audit_options options = LF_AUDIT_OPTIONS_INIT;
    CHECK_TEXT(verdict(audit_of(path, &options)), "");
    options.target = test_device("v100");
    check_finding(audit_of(path, &options), "warning:tail_wave", "1 wave of 640 and 10 ");
}

static void each_gpu_of_a_file_is_its_own(void)
{
    const char *gpus = A100 "," GPU(1, "NVIDIA A100-SXM4-40GB", 8, 0, 108) "," GPU(2, "Tesla T4", 7, 5, 40);
    const lf_audit *audit = audit_of(TRACE(gpus, {.name = "k", 100000, 32}, {.name = "k", 100000, 32, .device = 1},
                                           {.name = "k", 100000, 32, .device = 2}),
                                     NULL);
    REQUIRE(audit->kernel_count == 2);
    CHECK_INT(audit->inputs[0]->gpu_count, 3);
    CHECK_INT(audit->kernels[0]->calls, 2);
    CHECK_INT(audit->kernels[0]->occupancy->residency->blocks_per_sm, 32);
    CHECK_INT(audit->kernels[1]->occupancy->residency->blocks_per_sm, 16);
}

static void without_a_device_the_rest_is_still_found(void)
{
    const char *const gpus[] = {"", GPU(0, "Future", 42, 0, 999)};
    for (size_t i = 0; i < LF_COUNT(gpus); i++) {
        const lf_audit *audit = audit_of(TRACE(gpus[i], {.name = "a", 1, 256}, {.name = "b", 9999, 16}), NULL);
        CHECK_TEXT(verdict(audit), "warning:too_few_blocks warning:partial_warp");
        REQUIRE(!audit->inputs[0]->device && audit->inputs[0]->note_count == 1);
        CHECK_CONTAINS(audit->inputs[0]->notes[0], "-d");
    }
}

static void filters_change_no_count_or_severity(void)
{
    const char *path =
        TRACE(A100, {.name = "_Z5scaleIfEvPT_", 1, 256, .us = 20}, {.name = "k", 10000000, 32, .us = 12000});
    lf_audit_options options = LF_AUDIT_OPTIONS_INIT;
    options.kernel_patterns = (const char *const[]){"SCALE*float", NULL};
    const lf_audit *audit = audit_of(path, &options);
    CHECK_TEXT(verdict(audit), "info:too_few_blocks");
    CHECK_INT(audit->launch_count, 2);
    REQUIRE(audit->kernel_count == 1);
    CHECK_TEXT(audit->kernels[0]->name, "void scale<float>(float*)");

    options.kernel_patterns = NULL;
    options.ignored_findings = (const char *const[]){"too_few_blocks", NULL};
    CHECK_TEXT(verdict(audit_of(path, &options)), "warning:block_caps_occupancy");
    options.only_findings = (const char *const[]){"tail_wav", NULL};
    CHECK_INT(lf_audit_files(test_catalog(), &path, 1, &options, &audit, &test_error), LF_ERROR_ARGUMENT);
    CHECK_CONTAINS(test_error.message, "did you mean tail_wave?");
}

static void buffers_stand_for_a_profile_and_its_companion(void)
{
    static const char trace[] =
        "Kind,Agent_Id,Kernel_Name,Start_Timestamp,End_Timestamp,Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,"
        "Grid_Size_X,Grid_Size_Y,Grid_Size_Z\nKERNEL_DISPATCH,1,scale,1000,9000,256,1,1,512,1,1\n";
    static const char agents[] = "Logical_Node_Id,Agent_Type,Cu_Count,Name\n1,GPU,96,gfx1100\n";
    const lf_buffer buffers[] = {{"9_agent_info.csv", agents, strlen(agents)},
                                 {"9_kernel_trace.csv", trace, strlen(trace)}};
    const lf_request request = {
        .size = sizeof request,
        .operands = (const char *const[]){buffers[0].name, buffers[1].name, TRACE(A100, {"k", 1, .block = 32})},
        .operand_count = 3,
        .buffers = buffers,
        .buffer_count = LF_COUNT(buffers),
        .catalog = test_catalog()};
    const lf_report *report;
    const char *json;
    REQUIRE_OK(lf_query("audit", &request, &report, &test_error));
    test_keep(report);
    REQUIRE_OK(lf_report_text(report, "json", &json, &test_error));
    test_keep(json);
    CHECK_CONTAINS(json, "from 9_agent_info.csv");
    CHECK_CONTAINS(json, "\"launch_count\": 2");
}

static bool is_listed(const char *id)
{
    size_t i = 0;
    while (lf_finding_id(i) && strcmp(lf_finding_id(i), id) != 0)
        i++;
    return lf_finding_id(i) != NULL;
}

static void no_finding_claims_more_than_the_time_there_is(void)
{
    enum {
        COUNT = 400
    };
    uint64_t seed = 6;
    launch launches[COUNT + 1] = {{0}};
    for (int i = 0; i < COUNT; i++)
        launches[i] = (launch){
            .name = lf_arena_printf(test_arena(), "k%d", i),
            .grid = (int)random_between(&seed, 1, INT64_C(2) << i % 20),
            .block = (int)random_between(&seed, 1, 1024),
            .regs = (int)random_between(&seed, 1, 16 << i % 5),
            .smem = (int)random_between(&seed, 0, 1 << i % 19),
            .us = 1000,
        };
    const lf_audit *audit = audit_of(write_trace(A100, launches), NULL);
    CHECK(audit->finding_count > COUNT / 2);
    for (size_t i = 0; i < audit->finding_count; i++) {
        const lf_finding *f = audit->findings[i], *before = audit->findings[i - (i > 0)];
        CHECK(is_listed(f->id) && f->severity != LF_SEVERITY_ERROR);
        CHECK(f->stake_ns >= 0 && f->stake_ns <= 1e6);
        CHECK(f->severity < before->severity || f->stake_ns <= before->stake_ns);
    }
}

TEST_SUITE(audit, TEST(a_good_launch_has_no_finding), TEST(grids_that_leave_the_gpu_idle),
           TEST(blocks_that_waste_lanes_or_slots), TEST(resources_that_just_miss_a_block),
           TEST(short_kernels_matter_only_in_numbers), TEST(findings_are_ranked_and_tempered_by_time),
           TEST(what_is_by_design_is_not_accused), TEST(a_small_launch_beside_another_wastes_little),
           TEST(pytorch_is_corrected_above_48_kib), TEST(what_ran_did_not_fail), TEST(a_planned_launch_can_fail),
           TEST(another_gpu_has_its_own_waves), TEST(each_gpu_of_a_file_is_its_own),
           TEST(without_a_device_the_rest_is_still_found), TEST(filters_change_no_count_or_severity),
           TEST(buffers_stand_for_a_profile_and_its_companion), TEST(no_finding_claims_more_than_the_time_there_is))
