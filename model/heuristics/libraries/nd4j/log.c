#include "model/heuristics/libraries/nd4j/log.h"

#include <inttypes.h>

#include "model/heuristics/libraries/nd4j/replay.h"

lf_nd4j_log *lf_nd4j_new_log(lf_arena *arena)
{
    const lf_nd4j_log log = {{lf_nd4j_replay, lf_nd4j_review}, .element_size = LF_UNKNOWN};
    return lf_arena_copy(arena, &log, sizeof log);
}

int64_t lf_nd4j_printed(const lf_nd4j_entry *entry, lf_nd4j_value meaning)
{
    for (size_t i = entry->field_count; i-- > 0;)
        if (entry->fields[i].meaning == meaning)
            return entry->fields[i].value;
    return LF_UNKNOWN;
}

bool lf_nd4j_log_prints(const lf_nd4j_log *log, lf_nd4j_value meaning)
{
    for (size_t i = 0; i < log->entries.count; i++)
        if (lf_known(lf_nd4j_printed(log->entries.items[i], meaning)))
            return true;
    return false;
}

int64_t lf_nd4j_element_size(lf_nd4j_tag tag)
{
    return tag.type == 'D' ? 8 : tag.type == 'F' ? 4 : tag.type == 'H' ? 2 : LF_UNKNOWN;
}

/* By the tag's number, from NativeOps.cu of libnd4j 0.8.0. */
static const struct operation {
    int64_t first, last;
    const char *kernel;
    lf_nd4j_rule rule;
    int64_t scratch;
} OPERATIONS[] = {
    {1, 2, "indexReduce", LF_ND4J_TAD, 2},
    {3, 3, "broadcastSimple", LF_ND4J_TAD, 0},
    {4, 4, "pairWiseTransformStrided", LF_ND4J_FLAT, 0},
    {5, 5, "pairWiseTransformIndexed", LF_ND4J_TAD, 0},
    {6, 6, "pairWiseTransform", LF_ND4J_FLAT, 0},
    {7, 8, "reduce", LF_ND4J_TAD, 1},
    {9, 9, "reduceScalar", LF_ND4J_BASIC, 0},
    {10, 12, "reduce3", LF_ND4J_BASIC, 0},
    {13, 15, "scalarSimple", LF_ND4J_FLAT, 0},
    {16, 18, "summaryStatsReduce", LF_ND4J_TAD, 8},
    {19, 21, "transform", LF_ND4J_FLAT, 0},
};

void lf_nd4j_apply_tag(lf_arena *arena, lf_nd4j_tag tag, lf_nd4j_entry *entry)
{
    static const char *const untagged[] = {
        [LF_ND4J_FLAT] = "untagged flat launch",
        [LF_ND4J_TAD] = "scalarAlongDimension (untagged)", /* the one TAD operation that prints no tag */
        [LF_ND4J_BASIC] = "untagged basic launch",
    };
    entry->element_size = lf_nd4j_element_size(tag);
    entry->scratch = LF_UNKNOWN;
    entry->kernel = untagged[entry->rule];
    if (!tag.type)
        return;
    const char *kernel = "operation";
    for (const struct operation *op = OPERATIONS; op < OPERATIONS + LF_COUNT(OPERATIONS); op++) {
        if (tag.number < op->first || tag.number > op->last || op->rule != entry->rule)
            continue;
        const bool doubled = tag.type == 'D' && (tag.number == 3 || tag.number == 8);
        kernel = op->kernel;
        entry->scratch = doubled ? 2 : op->scratch;
    }
    entry->kernel =
        lf_arena_printf(arena, "%s (%c%" PRId64 " op %" PRId64 ")", kernel, tag.type, tag.number, tag.operation);
}

int64_t lf_nd4j_launched_grid(lf_nd4j_tag tag, int64_t printed)
{
    return tag.type == 'F' && tag.number == 16 ? lf_min(printed, 512) : printed;
}
