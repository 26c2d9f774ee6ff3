/* The expected launches were worked out from libnd4j's source, apart from this code. */
#include "devices/keys.h"
#include "model/heuristics/libraries/nd4j/arithmetic.h"
#include "tests/support/testing.h"

static const lf_nd4j_settings GTX_1070 = {15, 32, 163840, 4096, 256, 32};

static void check_launch(lf_nd4j_outcome outcome, int64_t grid, int64_t block, int64_t smem)
{
    CHECK_INT(outcome.values[LF_ND4J_GRID], grid);
    CHECK_INT(outcome.values[LF_ND4J_BLOCK], block);
    CHECK_INT(outcome.values[LF_ND4J_SMEM], smem);
}

static void the_flat_rule(void)
{
    static const int64_t cases[][3] = {
        {18, 1, 32},       {32768, 512, 64},   {61439, 639, 96},  {61440, 480, 64},
        {131103, 512, 32}, {131104, 1024, 32}, {360630, 978, 64}, {25644800, 960, 64},
    };
    for (size_t i = 0; i < LF_COUNT(cases); i++)
        check_launch(lf_nd4j_flat(&GTX_1070, cases[i][0]), cases[i][1], cases[i][2], 344);
    check_launch(lf_nd4j_flat(&(lf_nd4j_settings){13, 16, 382293, 4096, 256, 32}, 360630), 208, 128, 344);
    check_launch(lf_nd4j_flat(&(lf_nd4j_settings){24, 32, 327680, 4096, 256, 32}, 360630), 1608, 32, 344);
}

static void the_tad_and_basic_rules(void)
{
    static const int64_t cases[][7] = {
        {1280, 256, 0, 476, 1280, 32, 344}, {1280, 256, 2, 87, 1280, 32, 600}, {300, 256, 1, 119, 300, 96, 728},
        {100, 768, 8, 19, 100, 256, 8536},  {10, 18, 1, 393, 10, 18, 416},     {10000, 1000, 1, 347, 4096, 32, 472},
    };
    for (size_t i = 0; i < LF_COUNT(cases); i++) {
        const int64_t *c = cases[i];
        const lf_nd4j_outcome outcome = lf_nd4j_tad(&GTX_1070, c[0] * c[1], c[1], 4, c[2]);
        CHECK_INT(outcome.values[LF_ND4J_MAX_ACTIVE_BLOCKS], c[3]);
        check_launch(outcome, c[4], c[5], c[6]);
    }
    check_launch(lf_nd4j_basic(&GTX_1070, 1000, 8), 15, 64, 856);
    check_launch(lf_nd4j_basic(&GTX_1070, 48000, 8), 480, 100, 1144);
    check_launch(lf_nd4j_basic(&GTX_1070, 10000000, 8), 4096, 256, 2392);
}

static void thresholds_by_version(void)
{
    static const int64_t cases[][3] = {
        {35, 163840, 49152}, {37, 382293, 114688}, {50, 218453, 65536},  {52, 327680, 98304},
        {60, 218453, 65536}, {61, 163840, 327680}, {120, 163840, 49152},
    };
    for (size_t i = 0; i < LF_COUNT(cases); i++) {
        CHECK_INT(lf_nd4j_smem_threshold(cases[i][0], false), cases[i][1]);
        CHECK_INT(lf_nd4j_smem_threshold(cases[i][0], true), cases[i][2]);
    }
}

static void a_small_grid_limit_gives_a_block_that_cannot_run(void)
{
    const lf_heuristic *flat;
    REQUIRE_OK(lf_heuristic_find("nd4j-flat", &flat, &test_error));
    const lf_heuristic_request request = {sizeof request, 100000000, NULL, &(lf_setting){"grid-limit", "128"}, 1};
    const lf_decision *decision;
    REQUIRE_OK(lf_heuristic_run(flat, test_device("v100"), &request, &decision, &test_error));
    test_keep(decision);
    CHECK_INT(decision->launch->block.x, 2048);
    REQUIRE(decision->finding_count > 0);
    CHECK_TEXT(decision->findings[0]->id, "failed_launch");
}

static const lf_audit *audit(const char *path)
{
    const lf_audit *result;
    REQUIRE_OK(lf_audit_files(test_catalog(), &path, 1, NULL, &result, &test_error));
    test_keep(result);
    return result;
}

static void the_example_log_replays(void)
{
    const lf_audit *result = audit("examples/nd4j.log");
    CHECK_INT(result->launch_count, 14);
    CHECK_INT(result->replay->matched, 14);
    CHECK_INT(result->replay->fields_checked, 10 * 6 + 4 * 21);
    CHECK_INT(lf_device_number(result->inputs[0]->device, "sm_count"), 20);
}

#define FLAT(grid, block, blocks_per_mp, length)                                                                       \
    "Preliminary scalar launch params: gridSize: [" #grid "], blockSize: [" #block                                     \
    "], base shmem: [344], blocksPerMP: [" #blocks_per_mp "], problemLength: [" #length                                \
    "], effectiveBlockLimit: [208]\n"

static void a_wrong_figure_is_named(void)
{
    const lf_audit *result = audit(test_file("log", FLAT(208, 128, 16, 360630) "noise\n" FLAT(31, 64, 2, 1000)));
    CHECK_INT(result->replay->matched, 1);
    REQUIRE(result->replay->mismatch_count == 1);
    const lf_mismatch *mismatch = result->replay->mismatches[0];
    CHECK_TEXT(mismatch->field, "blockSize");
    CHECK_INT(mismatch->line, 3);
    CHECK_INT(mismatch->expected, 32);
    CHECK_CONTAINS(lf_device_arch(result->inputs[0]->device), "sm_3");
}

static void broken_and_unreplayable_lines_are_counted(void)
{
    const lf_audit *result = audit(test_file(
        "log", FLAT(208, 128, 16, 360630)
                   FLAT(oops, 32, 2,
                        1000) "F9 opNum:[1]\n"
                              "Preliminary basic launch params: gridSize: [15], blockSize: [64], base shmem: [856]\n"
                              "Preliminary scalar launch params: gridSize: [31], blockSize: [3"));
    CHECK_INT(result->launch_count, 2);
    CHECK_INT(result->replay->checked, 1);
    CHECK_INT(result->inputs[0]->skipped_rows, 2);
    CHECK(result->inputs[0]->cut_off);
    CHECK_CONTAINS(result->inputs[0]->notes[0], "log:2: skipped: gridSize");
}

TEST_SUITE(nd4j, TEST(the_flat_rule), TEST(the_tad_and_basic_rules), TEST(thresholds_by_version),
           TEST(a_small_grid_limit_gives_a_block_that_cannot_run), TEST(the_example_log_replays),
           TEST(a_wrong_figure_is_named), TEST(broken_and_unreplayable_lines_are_counted))
