/* The figures are those of cub/device/dispatch/tuning/ in CCCL 3.0.1. */
#include "model/heuristics/libraries/cub/tunings.h"

const lf_heuristic_input lf_cub_built_for = {"built-for", "N",
                                             "the target of the code, as 75 for sm_75, if not the device's own", NULL};
const lf_heuristic_input lf_cub_element_type = {"element-type", "float|integer|other",
                                                "a built-in kind of number, or a type of the caller's", "float"};
const lf_heuristic_input lf_cub_operator = {"operator", "sum|min-max|other",
                                            "CCCL's own plus, its minimum or maximum, or any other functor", "sum"};
const lf_heuristic_input lf_cub_count_bytes = {"count-bytes", "4|8",
                                               "bytes in the type of the length, if not as Thrust would choose", NULL};
const lf_heuristic_input lf_cub_value_bytes = {"value-bytes", "N", "bytes in the value that goes with each key", "0"};

/* What a tuning may ask of a call. */
enum {
    FLOAT = 1 << 0,
    INTEGER = 1 << 1,
    NUMBER = 1 << 2, /* either, in at most 8 bytes */
    SUM = 1 << 3,
    BASIC = 1 << 4, /* a sum, minimum or maximum */
    COUNT_4 = 1 << 5,
    COUNT_8 = 1 << 6,
    VALUES = 1 << 7,
    VALUES_4 = 1 << 8,
    WIDE_VALUES = 1 << 9 /* of 8 bytes or more */
};

/* The first that fits a call counts, and the last of each table fits all that the algorithm takes. */
typedef struct tuning {
    int64_t first_target;
    int64_t bytes; /* or 0 for any */
    unsigned needs;
    lf_cub_tile tile;
} tuning;

static const tuning REDUCE[] = {
    {100, 4, SUM | FLOAT | COUNT_4, {512, 16}},
    {100, 8, SUM | FLOAT | COUNT_4, {640, 16}},
    {100, 8, SUM, {512, 15}},
    {60, 0, 0, {256, 16}},
    {0, 0, 0, {256, 20}},
};

/* Sums of narrower integers have tunings for 10.0 too, but plus<> promotes them to int, and then they do not apply. */
static const tuning SCAN[] = {
    {100, 2, SUM | FLOAT | COUNT_4, {512, 13}},
    {100, 4, SUM | NUMBER | COUNT_4, {384, 22}},
    {100, 4, SUM | NUMBER | COUNT_8, {416, 19}},
    {100, 8, SUM | NUMBER | COUNT_4, {416, 23}},
    {100, 8, SUM | INTEGER | COUNT_8, {320, 22}},
    {90, 1, BASIC | NUMBER, {192, 22}},
    {90, 2, BASIC | NUMBER, {512, 12}},
    {90, 4, BASIC | NUMBER, {128, 24}},
    {90, 8, BASIC | NUMBER, {224, 24}},
    {90, 16, BASIC | INTEGER, {576, 21}},
    {86, 0, 0, {128, 15}},
    {80, 1, BASIC | NUMBER, {320, 14}},
    {80, 2, BASIC | NUMBER, {352, 16}},
    {80, 4, BASIC | FLOAT, {288, 8}},
    {80, 4, BASIC | INTEGER, {320, 12}},
    {80, 8, BASIC | FLOAT, {384, 12}},
    {80, 8, BASIC | INTEGER, {288, 22}},
    {80, 16, BASIC | INTEGER, {640, 24}},
    {60, 0, 0, {128, 15}},
    {0, 0, 0, {128, 12}},
};

static const tuning SELECT[] = {
    {100, 1, NUMBER, {384, 22}}, {100, 4, NUMBER, {384, 15}}, {90, 1, NUMBER, {256, 22}},  {90, 2, NUMBER, {256, 22}},
    {90, 4, NUMBER, {384, 17}},  {90, 8, NUMBER, {384, 11}},  {90, 16, INTEGER, {512, 5}}, {86, 0, 0, {128, 10}},
    {80, 1, NUMBER, {992, 20}},  {80, 2, NUMBER, {576, 14}},  {80, 4, NUMBER, {256, 18}},  {80, 8, NUMBER, {192, 10}},
    {80, 16, INTEGER, {384, 4}}, {0, 0, 0, {128, 10}},
};

static const tuning SORT[] = {
    {90, 4, WIDE_VALUES | COUNT_8, {384, 29}},
    {90, 4, WIDE_VALUES, {384, 30}},
    {90, 4, VALUES | COUNT_8, {384, 17}},
    {90, 4, VALUES, {384, 23}},
    {90, 4, FLOAT | COUNT_8, {384, 18}},
    {90, 4, FLOAT, {384, 19}},
    {90, 4, COUNT_8, {384, 19}},
    {90, 4, 0, {384, 20}},
    {90, 8, WIDE_VALUES, {384, 24}},
    {90, 8, 0, {384, 30}},
    {80, 4, VALUES | COUNT_8, {384, 17}},
    {80, 0, 0, {384, 21}},
    {70, 4, VALUES_4, {256, 46}},
    {70, 0, 0, {256, 23}},
};

static lf_cub_tile within_smem(int64_t threads, int64_t items, int64_t bytes)
{
    return (lf_cub_tile){lf_min(threads, lf_round_up(LF_CUB_MAX_TILE_BYTES / (bytes * items), 32)), items};
}

lf_cub_tile lf_cub_scale_by_registers(lf_cub_tile tile, int64_t bytes)
{
    return within_smem(tile.threads, lf_max(4 * tile.items / lf_max(bytes, 4), 1), bytes);
}

static lf_cub_tile scale_by_memory(lf_cub_tile tile, int64_t bytes)
{
    return within_smem(tile.threads, lf_min(lf_max(4 * tile.items / bytes, 1), 2 * tile.items), bytes);
}

static const struct {
    const tuning *tunings;
    int64_t first_target;
    lf_cub_tile (*scale)(lf_cub_tile tile, int64_t bytes);
    bool scales_all;       /* and not only the tunings for any size */
    int64_t longest_for_4; /* the length up to which Thrust counts in four bytes */
} ALGORITHMS[] = {
    [LF_CUB_REDUCE] = {REDUCE, 0, scale_by_memory, true, INT32_MAX},
    [LF_CUB_SCAN] = {SCAN, 50, scale_by_memory, true, UINT32_MAX},
    [LF_CUB_SELECT] = {SELECT, 50, lf_cub_scale_by_registers, false, 0},
    [LF_CUB_SORT] = {SORT, 70, lf_cub_scale_by_registers, true, 0},
};

lf_status lf_cub_target(lf_rule_run *run, int64_t *target)
{
    LF_TRY(lf_rule_vendor(run, LF_VENDOR_NVIDIA));
    if (!run->device)
        return lf_fail(run->error, LF_ERROR_ARGUMENT, "%s needs a device", run->heuristic->name);
    *target = lf_max(lf_capability(run->device), 0);
    LF_TRY(lf_rule_optional_count(run, &lf_cub_built_for, 10, *target, target));
    lf_rule_step(run, "target", *target, "CUB is tuned by the target of its code%s",
                 lf_rule_text(run, &lf_cub_built_for) ? "" : "; {setting:built-for} names one below the device's");
    return LF_OK;
}

static lf_status read_call(const lf_rule_run *run, int64_t longest_for_4, int64_t value_bytes, unsigned *call)
{
    static const unsigned TYPES[] = {FLOAT, INTEGER, 0}, OPERATORS[] = {SUM | BASIC, BASIC, 0};
    int type, operation, wide = run->length > longest_for_4;
    LF_TRY(lf_rule_choice(run, &lf_cub_element_type, &type));
    LF_TRY(lf_rule_choice(run, &lf_cub_operator, &operation));
    if (lf_rule_text(run, &lf_cub_count_bytes))
        LF_TRY(lf_rule_choice(run, &lf_cub_count_bytes, &wide));
    *call = TYPES[type] | OPERATORS[operation] | (wide ? COUNT_8 : COUNT_4) |
            (TYPES[type] && run->sketch.element_bytes <= 8 ? NUMBER : 0) | (value_bytes > 0 ? VALUES : 0) |
            (value_bytes == 4 ? VALUES_4 : 0) | (value_bytes >= 8 ? WIDE_VALUES : 0);
    return LF_OK;
}

lf_status lf_cub_tune(lf_rule_run *run, lf_cub_algorithm algorithm, lf_cub_tile *tile)
{
    int64_t target, value_bytes;
    unsigned call;
    LF_TRY(lf_cub_target(run, &target));
    LF_TRY(lf_rule_element_bytes(run));
    LF_TRY(lf_rule_count(run, &lf_cub_value_bytes, 0, LF_CUB_MAX_VALUE_BYTES, &value_bytes));
    LF_TRY(read_call(run, ALGORITHMS[algorithm].longest_for_4, value_bytes, &call));
    if (target < ALGORITHMS[algorithm].first_target)
        return lf_fail(run->error, LF_ERROR_ARGUMENT, "%s is known from compute capability " LF_N ".0 on%s",
                       run->heuristic->name, ALGORITHMS[algorithm].first_target / 10,
                       algorithm == LF_CUB_SCAN
                           ? "; below, give {setting:block} and {setting:per-thread}, which are the first two "
                             "arguments of AgentScanPolicy in the kernel's name"
                           : "");
    const int64_t bytes = run->sketch.element_bytes, widest = lf_max(bytes, value_bytes);
    const tuning *t = ALGORITHMS[algorithm].tunings;
    while (t->first_target > target || (t->bytes && t->bytes != bytes) || (t->needs & ~call))
        t++;
    const bool scaled = ALGORITHMS[algorithm].scales_all || !t->bytes;
    *tile = scaled ? ALGORITHMS[algorithm].scale(t->tile, widest) : t->tile;
    if (tile->items == t->tile.items)
        lf_rule_step(run, "items_per_thread", tile->items, "as tuned for this target and call");
    else
        lf_rule_step(run, "items_per_thread", tile->items, LF_N " of four bytes, scaled to elements of " LF_N,
                     t->tile.items, widest);
    if (tile->threads == t->tile.threads)
        lf_rule_step(run, "block", tile->threads, "as tuned for this target and call");
    else
        lf_rule_step(run, "block", tile->threads, "cut from " LF_N ", to keep a tile near 48 KiB", t->tile.threads);
    return LF_OK;
}
