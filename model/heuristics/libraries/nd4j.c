/* ND4J's three rules, step by step. */
#include <string.h>

#include "model/device.h"
#include "model/heuristics/libraries/nd4j/arithmetic.h"
#include "model/heuristics/rule.h"
#include "support/text.h"

#define VERSIONS "0.7.0 to 1.0.0-beta"

static const lf_heuristic_input VERSION = {"version", "VERSION", "the library's version", "0.8.0"};
static const lf_heuristic_input GRID_LIMIT = {"grid-limit", "N", "ND4J_CUDA_MAX_GRID_SIZE", "4096"};
static const lf_heuristic_input MAX_BLOCK = {"max-block", "N", "ND4J_CUDA_MAX_BLOCK_SIZE", "256"};
static const lf_heuristic_input MIN_BLOCK = {"min-block", "N", "ND4J_CUDA_MIN_BLOCK_SIZE", "32"};
static const lf_heuristic_input TAD_LENGTH = {"tad-length", "N", "elements in each sub-array", NULL};
static const lf_heuristic_input SCRATCH = {
    "scratch-per-thread", "N",
    "shared elements per thread: 0 to broadcast, 1 to reduce, 2 to find an index, 8 for statistics", "0"};
static const lf_heuristic_input BYTES_PER_THREAD = {
    "bytes-per-thread", "N", "shared bytes per thread: 8 to reduce to a scalar, 16 or 32 with two inputs", "8"};

static bool is_release(const char *version, const char *series)
{
    const char *rest = lf_after_prefix(version, series);
    return rest && (!*rest || *rest == '.');
}

static lf_status read_version(const lf_rule_run *run, bool *before_0_8)
{
    const char *version = lf_rule_text(run, &VERSION);
    *before_0_8 = is_release(version, "0.7");
    if (*before_0_8 || is_release(version, "0.8") || is_release(version, "0.9") ||
        strcmp(version, "1.0.0-alpha") == 0 || strcmp(version, "1.0.0-beta") == 0)
        return LF_OK;
    return lf_fail(run->error, LF_ERROR_ARGUMENT,
                   "{setting:version} is '%s', and these rules are those of ND4J 0.7.x, 0.8.0, 0.9.x, 1.0.0-alpha and "
                   "1.0.0-beta; earlier versions have others, and for today's there is nd4j-table",
                   version);
}

static lf_status read_settings(lf_rule_run *run, lf_nd4j_settings *settings, int64_t *length)
{
    bool before_0_8;
    LF_TRY(lf_rule_length(run, length));
    LF_TRY(read_version(run, &before_0_8));
    LF_TRY(lf_rule_sm_count(run, &settings->sm_count));
    LF_TRY(lf_rule_count(run, &GRID_LIMIT, LF_ND4J_LEAST_GRID_LIMIT, LF_ND4J_MOST_GRID_LIMIT, &settings->grid_limit));
    LF_TRY(lf_rule_count(run, &MAX_BLOCK, LF_ND4J_LEAST_BLOCK, LF_ND4J_MOST_BLOCK, &settings->max_block));
    LF_TRY(lf_rule_count(run, &MIN_BLOCK, LF_ND4J_LEAST_BLOCK, LF_ND4J_MOST_BLOCK, &settings->min_block));
    if (settings->min_block > settings->max_block) {
        settings->min_block = settings->max_block;
        lf_rule_step(run, "min_block", settings->min_block, "ND4J lowers the smallest block to the largest");
    }
    const int64_t capability = lf_nd4j_capability(run->device);
    if (!run->device->compute_capability)
        lf_rule_step(run, "capability", capability, "%s has no compute capability, so it is taken as 9.0",
                     run->device->name);
    settings->blocks_per_sm = lf_nd4j_blocks_per_sm(capability);
    settings->smem_threshold = lf_nd4j_smem_threshold(capability, before_0_8);
    return LF_OK;
}

static void explain_block_limit(lf_rule_run *run, const lf_nd4j_settings *settings, const int64_t *v)
{
    lf_rule_step(run, "effectiveBlockLimit", v[LF_ND4J_BLOCK_LIMIT],
                 LF_N " SMs x " LF_N " blocks, by the compute capability", settings->sm_count, settings->blocks_per_sm);
}

static void explain_trim(lf_rule_run *run, int64_t grid, int64_t block, bool exempt, const int64_t *v)
{
    const int64_t blocks = v[LF_ND4J_BLOCKS_PER_MP];
    lf_rule_step(run, "blocksPerMP", blocks, LF_N " blocks / " LF_N " SMs: all that an SM will run, not those resident",
                 grid, v[LF_ND4J_SM_COUNT]);
    if (v[LF_ND4J_BLOCK] < block)
        lf_rule_step(run, "blockSize", v[LF_ND4J_BLOCK],
                     "trimmed from " LF_N ", to fit " LF_N " blocks into %d threads", block, blocks,
                     LF_ND4J_ASSUMED_THREADS_PER_SM);
    else
        lf_rule_step(run, "blockSize", block, "%s",
                     exempt ? "blocks below 128 threads are not trimmed" : "there is nothing to trim");
}

static lf_status finish(lf_rule_run *run, const int64_t *v)
{
    const int64_t scratch = v[LF_ND4J_SMEM] - LF_ND4J_BASE_SMEM;
    lf_rule_step(run, "shmem", v[LF_ND4J_SMEM], "%d bytes of bookkeeping and " LF_N " of scratch", LF_ND4J_BASE_SMEM,
                 scratch);
    run->launch.grid = lf_shape_1d(v[LF_ND4J_GRID]);
    run->launch.block = lf_shape_1d(v[LF_ND4J_BLOCK]);
    run->launch.dynamic_smem = v[LF_ND4J_SMEM];
    run->work = (lf_workload){v[LF_ND4J_LENGTH], v[LF_ND4J_TAD_LENGTH] ? v[LF_ND4J_TAD_LENGTH] : LF_UNKNOWN, true};
    return LF_OK;
}

static lf_status decide_flat(lf_rule_run *run)
{
    lf_nd4j_settings settings;
    int64_t length;
    LF_TRY(read_settings(run, &settings, &length));
    const lf_nd4j_outcome outcome = lf_nd4j_flat(&settings, length);
    const int64_t *v = outcome.values;
    const int64_t block = v[LF_ND4J_FIRST_BLOCK], grid = v[LF_ND4J_FIRST_GRID];
    explain_block_limit(run, &settings, v);
    lf_rule_step(run, "first_block", block, LF_N " / " LF_N ", at least " LF_N ", rounded down to whole warps", length,
                 v[LF_ND4J_BLOCK_LIMIT], settings.min_block);
    lf_rule_step(run, "first_grid", grid, LF_N " / " LF_N ", kept from 1 to " LF_N, length, block, settings.grid_limit);
    explain_trim(run, grid, block, block < 128, v);
    const bool doubled = v[LF_ND4J_GRID] > grid;
    lf_rule_step(run, "gridSize", v[LF_ND4J_GRID],
                 "%s, since " LF_N " / " LF_N " = " LF_N " is %s the grid limit of " LF_N, doubled ? "doubled" : "kept",
                 length, v[LF_ND4J_BLOCK], length / v[LF_ND4J_BLOCK], doubled ? "above" : "not above",
                 settings.grid_limit);
    return finish(run, v);
}

static lf_status decide_tad(lf_rule_run *run)
{
    lf_nd4j_settings settings;
    int64_t length, scratch;
    LF_TRY(read_settings(run, &settings, &length));
    LF_TRY(lf_check_range("the length", length, 1, LF_MAX_LENGTH, run->error));
    LF_TRY(lf_rule_element_bytes(run));
    const int64_t element_size = run->sketch.element_bytes;
    LF_TRY(lf_rule_count(run, &SCRATCH, 0, 1024, &scratch));
    int64_t tad_length = lf_min(length, LF_ND4J_DEFAULT_TAD_LENGTH);
    if (lf_rule_text(run, &TAD_LENGTH))
        LF_TRY(lf_rule_count(run, &TAD_LENGTH, 1, length, &tad_length));
    else
        lf_rule_step(run, "tadLength", tad_length, "with no {setting:tad-length}, the length up to %d",
                     LF_ND4J_DEFAULT_TAD_LENGTH);

    const lf_nd4j_outcome outcome = lf_nd4j_tad(&settings, length, tad_length, element_size, scratch);
    const int64_t *v = outcome.values;
    lf_rule_step(run, "numTads", v[LF_ND4J_TADS], LF_N " / " LF_N " elements in each", length, tad_length);
    lf_rule_step(run, "numThreads", v[LF_ND4J_FIRST_BLOCK],
                 "the TAD's length, at most " LF_N ", in whole warps from 32", settings.max_block);
    lf_rule_step(run, "shmemThreshold", v[LF_ND4J_THRESHOLD], "from ND4J's own table, and no hardware figure");
    lf_rule_step(run, "desiredShared", v[LF_ND4J_DESIRED_SMEM], "the threshold / " LF_N " TADs per SM",
                 lf_max(v[LF_ND4J_TADS] / settings.sm_count, 1));
    lf_rule_step(run, "second_block", v[LF_ND4J_SECOND_BLOCK], "%s",
                 scratch > 0 ? "as many warps as leave the shared memory below that" : "no scratch, so no cut");
    lf_rule_step(run, "reductionPerBlock", v[LF_ND4J_SECOND_SCRATCH],
                 LF_N " threads x " LF_N " elements x " LF_N " bytes", v[LF_ND4J_SECOND_BLOCK], scratch, element_size);
    lf_rule_step(run, "MAB", v[LF_ND4J_MAX_ACTIVE_BLOCKS], "the threshold / " LF_N " bytes; printed and never used",
                 v[LF_ND4J_SECOND_SMEM]);
    lf_rule_step(run, "gridSize", v[LF_ND4J_GRID], "a block for each TAD, up to " LF_N, settings.grid_limit);
    explain_trim(run, v[LF_ND4J_GRID], v[LF_ND4J_SECOND_BLOCK], false, v);
    return finish(run, v);
}

static lf_status decide_basic(lf_rule_run *run)
{
    lf_nd4j_settings settings;
    int64_t length, per_thread;
    LF_TRY(read_settings(run, &settings, &length));
    LF_TRY(lf_rule_count(run, &BYTES_PER_THREAD, 0, 1 << 20, &per_thread));
    run->sketch.job = LF_JOB_REDUCE;
    const lf_nd4j_outcome outcome = lf_nd4j_basic(&settings, length, per_thread);
    const int64_t *v = outcome.values;
    explain_block_limit(run, &settings, v);
    lf_rule_step(run, "blockSize", v[LF_ND4J_BLOCK],
                 LF_N " / " LF_N ", at most " LF_N " and at least " LF_N ", not rounded to warps", length,
                 v[LF_ND4J_BLOCK_LIMIT], settings.max_block, lf_max(64, settings.min_block));
    lf_rule_step(run, "gridSize", v[LF_ND4J_GRID], LF_N " / " LF_N ", kept from 1 to " LF_N, length, v[LF_ND4J_BLOCK],
                 settings.grid_limit);
    return finish(run, v);
}

#define SETTINGS &VERSION, &GRID_LIMIT, &MAX_BLOCK, &MIN_BLOCK

const lf_library_rule lf_nd4j_rules[] = {
    {
        {"nd4j-flat", "ND4J", "transforms, and scalar and pairwise operations", VERSIONS, "source and a real log",
         LF_INPUTS(SETTINGS), "elements"},
        .decide = decide_flat,
        .kernels = "pairWiseTransform* scalarSimpleStrided_* scalarSimpleShaped_* transformStrided_* transformShaped_*",
    },
    {
        {"nd4j-tad", "ND4J", "broadcasts and reductions along dimensions", VERSIONS,
         "source, and a real log for no scratch", LF_INPUTS(SETTINGS, &TAD_LENGTH, &lf_element_bytes, &SCRATCH),
         "elements"},
        .decide = decide_tad,
        .kernels = "indexReduceFloat indexReduceDouble broadcastSimple_* scalarAlongDimension_* reduceSimpleGeneric*",
    },
    {
        {"nd4j-basic", "ND4J", "reductions to a scalar, and of two inputs", VERSIONS, LF_SOURCE_ONLY,
         LF_INPUTS(SETTINGS, &BYTES_PER_THREAD), "elements"},
        .decide = decide_basic,
    },
    {.decide = NULL},
};
