/* Today's ND4J, which takes its launches from a table: LaunchDims.h and NativeOpExecutioner.cu. */
#include "model/device.h"
#include "model/heuristics/libraries/nd4j/table.h"
#include "model/heuristics/rule.h"

static const lf_heuristic_input OPERATION = {"operation", "pairwise|transform|broadcast|scalar", "the table's entry",
                                             "pairwise"};
static const lf_heuristic_input GRID_SIZE = {"grid-size", "N", "the entry's GRID_SIZE_ variable", "256"};

/* In the order of OPERATION. transformStrictSimple is launched with its grid as its block too, so that entry's grid
 * is not for raising: past 1024 the launch fails, and with many registers sooner. */
static const lf_nd4j_entry ENTRIES[] = {
    {"pairwiseSimpleShaped", "GRID_SIZE_PAIRWISE_TRANSFORMS", 256, 256, true},
    {"transformAnySimple transformSameSimple transformFloatSimple transformBoolSimple transformStrictSimple",
     "GRID_SIZE_TRANSFORM_SCAN", 256, 1024, false},
    {"broadcastSimple", "GRID_SIZE_BROADCAST", 256, 1024, true},
    {"scalarSimpleShaped", "GRID_SIZE_SCALAR_SCAN", 512, 8192, true},
};

const lf_nd4j_entry *lf_nd4j_entry_of(const lf_kernel_name *name)
{
    for (const lf_nd4j_entry *entry = ENTRIES; entry < ENTRIES + LF_COUNT(ENTRIES); entry++)
        if (lf_kernel_name_matches(name, entry->kernels))
            return entry;
    return NULL;
}

static lf_status decide(lf_rule_run *run)
{
    int64_t length, grid, slots;
    int operation;
    LF_TRY(lf_rule_positive_length(run, &length));
    LF_TRY(lf_rule_choice(run, &OPERATION, &operation));
    LF_TRY(lf_rule_count(run, &GRID_SIZE, 1, INT32_MAX, &grid));
    const lf_nd4j_entry *entry = &ENTRIES[operation];
    lf_rule_step(run, "block", entry->block, "from the table, whatever the length and the GPU");
    lf_rule_step(run, "grid", grid, "256, unless the environment has %s%s", entry->grid_variable,
                 entry->grid_can_grow ? "" : "; transformStrictSimple takes it for its block too");
    if (entry->grid_can_grow && run->device && lf_known(run->device->sm_count)) {
        LF_TRY(lf_rule_thread_slots(run, entry->block, &slots));
        lf_rule_step(run, "full_grid", slots, "%s=" LF_N " would fill the thread slots", entry->grid_variable, slots);
    }
    lf_rule_loop(run, length, grid, entry->block);
    run->launch.dynamic_smem = entry->smem;
    return LF_OK;
}

const lf_library_rule lf_nd4j_table_rules[] = {
    {
        {"nd4j-table", "ND4J", "pairwise, transform, broadcast and scalar operations today", "commit 09d3cfcb",
         LF_SOURCE_ONLY, LF_INPUTS(&OPERATION, &GRID_SIZE), "elements"},
        .decide = decide,
        .kernels = "pairwiseSimpleShaped transformAnySimple transformSameSimple transformFloatSimple "
                   "transformBoolSimple transformStrictSimple broadcastSimple scalarSimpleShaped",
    },
    {.decide = NULL},
};
