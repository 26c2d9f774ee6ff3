/* Today's ND4J, which takes its launches from a table: LaunchDims.h and NativeOpExecutioner.cu. */
#include "model/heuristics/rule.h"

static const lf_heuristic_input OPERATION = {"operation", "pairwise|transform|broadcast|scalar", "the table's entry",
                                             "pairwise"};
static const lf_heuristic_input GRID_SIZE = {"grid-size", "N", "the entry's GRID_SIZE_ variable", "256"};

/* In the order of OPERATION. transformStrictSimple is launched with its grid as its block too, so that entry's grid
 * is not for raising: past 1024 the launch fails, and with many registers sooner. */
static const struct entry {
    const char *kernels, *grid_variable;
    int64_t block, smem;
    bool grid_can_grow;
} ENTRIES[] = {
    {"pairwiseSimpleShaped", "GRID_SIZE_PAIRWISE_TRANSFORMS", 256, 256, true},
    {"transform*Simple", "GRID_SIZE_TRANSFORM_SCAN", 256, 1024, false},
    {"broadcastSimple", "GRID_SIZE_BROADCAST", 256, 1024, true},
    {"scalarSimpleShaped", "GRID_SIZE_SCALAR_SCAN", 512, 8192, true},
};

/* The releases before the table have the same kernels, mostly with other blocks. */
static const char *grid_variable(const lf_kernel_name *name, const lf_launch *launch)
{
    for (const struct entry *entry = ENTRIES; entry < ENTRIES + LF_COUNT(ENTRIES); entry++)
        if (entry->grid_can_grow && launch->block.x == entry->block && lf_kernel_name_matches(name, entry->kernels))
            return entry->grid_variable;
    return NULL;
}

static lf_status decide(lf_rule_run *run)
{
    int64_t length, grid;
    int operation;
    LF_TRY(lf_rule_positive_length(run, &length));
    LF_TRY(lf_rule_choice(run, &OPERATION, &operation));
    LF_TRY(lf_rule_count(run, &GRID_SIZE, 1, INT32_MAX, &grid));
    const struct entry *entry = &ENTRIES[operation];
    lf_rule_step(run, "block", entry->block, "from the table, whatever the length and the GPU");
    lf_rule_step(run, "grid", grid, "256, unless the environment has %s%s", entry->grid_variable,
                 entry->grid_can_grow ? "" : "; transformStrictSimple takes it for its block too");
    run->grid_variable = entry->grid_can_grow ? entry->grid_variable : NULL;
    lf_rule_loop(run, length, grid, entry->block);
    run->launch.dynamic_smem = entry->smem;
    return LF_OK;
}

const lf_library_rule lf_nd4j_table_rules[] = {
    {
        {"nd4j-table", "ND4J", "pairwise, transform, broadcast and scalar operations today", "commit 09d3cfcb",
         LF_SOURCE_ONLY, LF_INPUTS(&OPERATION, &GRID_SIZE), "elements"},
        .decide = decide,
        .grid_variable = grid_variable,
        .kernels = "pairwiseSimpleShaped transformAnySimple transformSameSimple transformFloatSimple "
                   "transformBoolSimple transformStrictSimple broadcastSimple scalarSimpleShaped",
    },
    {.decide = NULL},
};
