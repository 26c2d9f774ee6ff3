/* The log names no GPU, but its SM count and the constants that ND4J chose narrow it down. */
#include <inttypes.h>

#include "model/device.h"
#include "model/heuristics/libraries/nd4j/replay.h"

/* The last release with these rules came out in May 2018, when Pascal was the commonest and Volta the newest. */
enum {
    COMMONEST_OF_THE_TIME = 61,
    NEWEST_OF_THE_TIME = 70
};

typedef struct device_clues {
    const lf_nd4j_settings *settings;
    bool has_blocks, has_threshold;
} device_clues;

static bool fits_version(const device_clues *c, int64_t capability, bool before_0_8)
{
    return (!c->has_blocks || lf_nd4j_blocks_per_sm(capability) == c->settings->blocks_per_sm) &&
           (!c->has_threshold || lf_nd4j_smem_threshold(capability, before_0_8) == c->settings->smem_threshold);
}

/* Lower is likelier: a product with that many SMs before a bare architecture, and one of the time before a later. */
static int64_t unlikeliness(const device_clues *c, const lf_device *device)
{
    const int64_t capability = lf_nd4j_capability(device);
    const bool product = lf_known(device->sm_count);
    if (device->vendor != LF_VENDOR_NVIDIA || (product && device->sm_count != c->settings->sm_count) ||
        !(fits_version(c, capability, false) || fits_version(c, capability, true)))
        return INT64_MAX;
    const int64_t distance = imaxabs(capability - COMMONEST_OF_THE_TIME);
    return (product ? 0 : 2000) + (capability > NEWEST_OF_THE_TIME ? 1000 : 0) + distance;
}

static const char *describe_basis(lf_arena *arena, const device_clues *c, const lf_device *device,
                                  const lf_list *products)
{
    const int64_t capability = lf_nd4j_capability(device);
    const bool old = fits_version(c, capability, true), recent = fits_version(c, capability, false);
    const char *version = old == recent ? "" : old ? "; ND4J is 0.7.x" : "; ND4J is 0.8.0 or later";
    const char *choice =
        products->count == 0   ? "no product in the catalogue fits, so this is the likeliest architecture"
        : products->count == 1 ? "no other product in the catalogue fits"
                               : lf_arena_printf(arena, "%s all fit, so name yours with {setting:device}",
                                                 lf_list_join(arena, products, ", ", " and "));
    return lf_arena_printf(arena, "inferred from %" PRId64 " SMs and the constants that ND4J chose; %s%s",
                           c->settings->sm_count, choice, version);
}

lf_device_hint lf_nd4j_identify(lf_arena *arena, const lf_nd4j_log *log, const lf_nd4j_settings *settings,
                                lf_device_walk *devices)
{
    const device_clues c = {settings, lf_nd4j_log_prints(log, LF_ND4J_BLOCK_LIMIT),
                            lf_nd4j_log_prints(log, LF_ND4J_THRESHOLD)};
    lf_device *best = NULL;
    lf_list products = {0};
    for (lf_device *device; (device = devices->next(devices));) {
        const int64_t score = unlikeliness(&c, device);
        if (score < INT64_MAX && lf_known(device->sm_count))
            lf_list_printf(arena, &products, "%s", device->name);
        const bool better = score < (best ? unlikeliness(&c, best) : INT64_MAX);
        lf_free(better ? best : device);
        best = better ? device : best;
    }
    if (!best)
        return (lf_device_hint){0};
    const lf_device_hint hint = {sizeof hint, lf_arena_string(arena, best->name), NULL, settings->sm_count,
                                 describe_basis(arena, &c, best, &products)};
    lf_free(best);
    return hint;
}
