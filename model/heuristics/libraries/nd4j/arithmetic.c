#include "model/heuristics/libraries/nd4j/arithmetic.h"

#include "model/heuristics/rule.h"

int64_t lf_nd4j_capability(const lf_device *device)
{
    return lf_or(lf_capability(device), 90);
}

int64_t lf_nd4j_blocks_per_sm(int64_t capability)
{
    return capability >= 50 ? 32 : capability / 10 == 3 ? 16 : 8;
}

int64_t lf_nd4j_smem_threshold(int64_t capability, bool before_0_8)
{
    const int64_t nominal = capability == 37                       ? 114688
                            : capability == 52                     ? 98304
                            : capability >= 50 && capability <= 60 ? 65536
                                                                   : 49152;
    if (before_0_8)
        return capability == 61 ? 327680 : nominal;
    return nominal * 10 / 3;
}

/* One at least, since no setting allows a smaller block. */
static int64_t whole_warps(int64_t threads)
{
    return lf_max(lf_round_down(threads, 32), 32);
}

/* Lowers the block until `blocks` of them would fit an SM. But `blocks` is the whole grid over the SMs. */
static int64_t trim(const lf_nd4j_settings *settings, int64_t block, int64_t blocks)
{
    if (blocks == 0)
        return block;
    return lf_min(block,
                  lf_max(whole_warps(settings->min_block), whole_warps(LF_ND4J_ASSUMED_THREADS_PER_SM / blocks)));
}

static int64_t grid_for(const lf_nd4j_settings *settings, int64_t length, int64_t block)
{
    return lf_min(lf_max(length / block, 1), settings->grid_limit);
}

static lf_nd4j_outcome begin(const lf_nd4j_settings *settings, int64_t length)
{
    return (lf_nd4j_outcome){{
        [LF_ND4J_LENGTH] = length,
        [LF_ND4J_SM_COUNT] = settings->sm_count,
        [LF_ND4J_BLOCK_LIMIT] = settings->sm_count * settings->blocks_per_sm,
        [LF_ND4J_THRESHOLD] = settings->smem_threshold,
        [LF_ND4J_SMEM_FLOOR] = LF_ND4J_BASE_SMEM,
        [LF_ND4J_SMEM] = LF_ND4J_BASE_SMEM,
    }};
}

lf_nd4j_outcome lf_nd4j_flat(const lf_nd4j_settings *settings, int64_t length)
{
    lf_nd4j_outcome outcome = begin(settings, length);
    int64_t *v = outcome.values;
    const int64_t block = v[LF_ND4J_FIRST_BLOCK] =
        whole_warps(lf_max(length / v[LF_ND4J_BLOCK_LIMIT], settings->min_block));
    const int64_t grid = v[LF_ND4J_FIRST_GRID] = grid_for(settings, length, block);
    v[LF_ND4J_BLOCKS_PER_MP] = grid / settings->sm_count;
    v[LF_ND4J_BLOCK] = block >= 128 ? trim(settings, block, v[LF_ND4J_BLOCKS_PER_MP]) : block;
    v[LF_ND4J_GRID] = length / v[LF_ND4J_BLOCK] > settings->grid_limit ? 2 * grid : grid;
    return outcome;
}

lf_nd4j_outcome lf_nd4j_tad(const lf_nd4j_settings *settings, int64_t length, int64_t tad_length, int64_t element_size,
                            int64_t scratch)
{
    lf_nd4j_outcome outcome = begin(settings, length);
    int64_t *v = outcome.values;
    const int64_t per_thread = element_size * scratch;
    const int64_t tads = v[LF_ND4J_TADS] = length / tad_length;
    v[LF_ND4J_TAD_LENGTH] = tad_length;
    v[LF_ND4J_ELEMENT_SIZE] = element_size;

    int64_t block = v[LF_ND4J_FIRST_BLOCK] =
        tad_length < 32 ? tad_length : whole_warps(lf_min(tad_length, settings->max_block));
    v[LF_ND4J_DESIRED_SMEM] = settings->smem_threshold / lf_max(tads / settings->sm_count, 1);
    if (per_thread > 0) {
        const int64_t affordable = (v[LF_ND4J_DESIRED_SMEM] - LF_ND4J_BASE_SMEM - 1) / per_thread;
        block = lf_min(block, lf_max(whole_warps(settings->min_block), whole_warps(affordable)));
    }
    v[LF_ND4J_SECOND_BLOCK] = block;
    v[LF_ND4J_SECOND_SCRATCH] = block * per_thread;
    v[LF_ND4J_SECOND_SMEM] = LF_ND4J_BASE_SMEM + block * per_thread;
    v[LF_ND4J_MAX_ACTIVE_BLOCKS] = settings->smem_threshold / v[LF_ND4J_SECOND_SMEM];

    v[LF_ND4J_GRID] = lf_min(tads, settings->grid_limit);
    v[LF_ND4J_BLOCKS_PER_MP] = v[LF_ND4J_GRID] / settings->sm_count;
    v[LF_ND4J_BLOCK] = trim(settings, block, v[LF_ND4J_BLOCKS_PER_MP]);
    v[LF_ND4J_SCRATCH] = v[LF_ND4J_BLOCK] * per_thread;
    v[LF_ND4J_SMEM] += v[LF_ND4J_SCRATCH];
    return outcome;
}

lf_nd4j_outcome lf_nd4j_basic(const lf_nd4j_settings *settings, int64_t length, int64_t smem_per_thread)
{
    lf_nd4j_outcome outcome = begin(settings, length);
    int64_t *v = outcome.values;
    v[LF_ND4J_BLOCK] =
        lf_max(lf_min(length / v[LF_ND4J_BLOCK_LIMIT], settings->max_block), lf_max(64, settings->min_block));
    v[LF_ND4J_GRID] = grid_for(settings, length, v[LF_ND4J_BLOCK]);
    v[LF_ND4J_SMEM] += smem_per_thread * v[LF_ND4J_BLOCK];
    return outcome;
}
