/* The configurations that TorchInductor times for a flat pointwise kernel: triton_heuristics.py and pointwise.py. */
#include "model/heuristics/reading.h"

static const lf_heuristic_input CANDIDATE = {
    "candidate", "N", "the configuration that won: 1 or 2; 3 for a kernel that asks for it; 4 to 6 on ROCm", "1"};
static const lf_heuristic_input SIZE_HINT = {"size-hint", "N", "the length when it was compiled, if that was another",
                                             NULL};

/* Either a part of the usual tile or a fixed one; and either so many elements for a warp (0: a warp's) or fixed warps.
 */
static const struct {
    int64_t divisor, tile, per_warp, warps;
} CANDIDATES[] = {
    {.divisor = 1, .per_warp = 256}, {.divisor = 2, .per_warp = 64},  {.divisor = 4},
    {.tile = 8192, .per_warp = 256}, {.tile = 4096, .per_warp = 256}, {.tile = 2048, .warps = 8},
};

enum {
    CANDIDATES_ON_CUDA = 3,
    LOG_OF_LARGEST_HINT = 17 /* above it, the tile grows no more */
};

static int64_t tile_of(int64_t hint, int64_t index)
{
    const int64_t usual = lf_max(256, lf_min(hint / 128, 1024));
    return lf_min(CANDIDATES[index].tile ? CANDIDATES[index].tile : usual / CANDIDATES[index].divisor, hint);
}

static int64_t candidate_count(bool on_amd)
{
    return on_amd ? (int64_t)LF_COUNT(CANDIDATES) : CANDIDATES_ON_CUDA;
}

static lf_status decide(lf_rule_run *run)
{
    int64_t length, number;
    LF_TRY(lf_rule_positive_length(run, &length));
    int64_t hint = length;
    LF_TRY(lf_rule_optional_count(run, &SIZE_HINT, 1, LF_MAX_LENGTH, &hint));
    LF_TRY(lf_rule_count(run, &CANDIDATE, 1, candidate_count(lf_rule_on_amd(run)), &number));
    hint = lf_power_of_two_above(hint);
    const int64_t index = number - 1, warp = lf_rule_warp_size(run), tile = tile_of(hint, index);
    const int64_t per_warp = CANDIDATES[index].per_warp ? CANDIDATES[index].per_warp : warp;
    const int64_t fewest = tile >= 128 && !lf_rule_on_amd(run) ? 4 : 1;
    const int64_t warps =
        CANDIDATES[index].warps ? CANDIDATES[index].warps : lf_max(lf_min(tile / per_warp, 256 / warp), fewest);
    const int64_t grid = lf_ceil_div(length, tile);
    lf_rule_step(run, "size_hint", hint, "the length, up to a power of two");
    lf_rule_step(run, "XBLOCK", tile,
                 "of candidate " LF_N ", within the hint; the first has 256 to 1024, by hint / 128", number);
    lf_rule_step(run, "num_warps", warps, "%s",
                 CANDIDATES[index].warps
                     ? "fixed"
                     : lf_arena_printf(run->arena, "one for each " LF_N " elements, from " LF_N " up to 256 threads",
                                       per_warp, fewest));
    lf_rule_step(run, "grid", grid, LF_N " / " LF_N ", rounded up", length, tile);
    lf_rule_loop(run, length, grid, warps * warp);
    run->work.grid_stride = false;
    run->sketch.per_thread = lf_ceil_div(tile, warps * warp);
    return LF_OK;
}

/* A trace has neither the hint nor which operand sets the length, so there is only the launch to go by. */
static void try_launch(lf_reading *t)
{
    if (t->grid.y > 1 || t->grid.z > 1)
        return;
    for (int64_t hint = INT64_C(1) << LOG_OF_LARGEST_HINT; hint > 0 && !t->matched; hint /= 2) {
        for (int64_t i = 0; i < candidate_count(t->on_amd); i++) {
            lf_reading_set_count(t, &SIZE_HINT, hint);
            lf_reading_set_count(t, &CANDIDATE, i + 1);
            lf_reading_try(t, t->grid.x * tile_of(hint, i));
        }
    }
}

const lf_library_rule lf_inductor_rules[] = {
    {
        {"inductor-pointwise", "TorchInductor", "flat pointwise kernels of torch.compile", "PyTorch 2.16's defaults",
         "source and real traces", LF_INPUTS(&CANDIDATE, &SIZE_HINT), "elements"},
        .decide = decide,
        .try_launch = try_launch,
        .kernels = "triton_poi_*",
    },
    {.decide = NULL},
};
