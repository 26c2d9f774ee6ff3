/* What the addresses of neighbouring threads say: sectors, bank conflicts and strides. */
#include "analysis/traits/counts.h"

enum {
    SECTOR_BYTES = 32,
    BANKS = 32,
    BANK_BYTES = 4
};

/* Leaves the distinct pieces of `size` bytes that the lanes start in, and returns how many. */
static int32_t distinct_pieces(const lf_lanes *addresses, uint32_t lanes, uint32_t size, uint64_t pieces[LF_WARP_SIZE])
{
    int32_t count = 0;
    uint64_t highest = 0;
    FOR_EACH_LANE(lane, lanes) {
        const uint64_t piece = lf_lane(addresses, lane) >> __builtin_ctz(size);
        int32_t at = piece > highest ? 0 : count;
        while (at > 0 && pieces[at - 1] != piece)
            at--;
        if (at == 0)
            pieces[count++] = piece;
        highest = piece > highest ? piece : highest;
    }
    return count;
}

/* A bank serves one word at a time. Wide accesses are served for a half or a quarter of the warp at once. */
static void count_passes(lf_access_counts *counts, const lf_lanes *addresses, uint32_t lanes, uint32_t width)
{
    const uint32_t served = (uint32_t)lf_max(BANKS * BANK_BYTES / width, 1);
    for (uint32_t first = 0; first < LF_WARP_SIZE; first += served) {
        uint64_t pieces[LF_WARP_SIZE];
        int32_t depths[BANKS] = {0}, deepest = 0;
        const int32_t count = distinct_pieces(
            addresses, lanes & (uint32_t)(lf_low_bits(UINT64_MAX, (int32_t)served) << first), width, pieces);
        for (int32_t i = 0; i < count; i++)
            deepest = (int32_t)lf_max(deepest, ++depths[pieces[i] % served]);
        counts->cost += deepest;
        counts->least_cost += count > 0;
    }
}

void lf_count_request(lf_access_counts *counts, const lf_lanes *addresses, uint32_t lanes, int32_t bytes)
{
    uint64_t pieces[LF_WARP_SIZE];
    counts->requests++;
    if (counts->space == LF_SPACE_SHARED) {
        count_passes(counts, addresses, lanes, (uint32_t)lf_max(bytes, BANK_BYTES));
        return;
    }
    counts->cost += distinct_pieces(addresses, lanes, SECTOR_BYTES, pieces);
    counts->least_cost +=
        lf_ceil_div((int64_t)distinct_pieces(addresses, lanes, (uint32_t)bytes, pieces) * bytes, SECTOR_BYTES);
}

/* The distances between neighbours that both made the access. Returns how many. */
static int32_t distances(const uint64_t *addresses, lf_dim3 block, int axis, int64_t *found)
{
    const int64_t step = axis == 0   ? 1
                         : axis == 1 ? block.x
                                     : block.x * block.y,
                  period = step * lf_extent_along(block, axis);
    int32_t count = 0;
    for (int64_t start = 0; start < lf_shape_volume(block); start += period) {
        for (int64_t i = start; i + step < start + period; i++) {
            const uint64_t a = addresses[i], b = addresses[i + step];
            if (a && b)
                found[count++] = (int64_t)((a > b ? a - b : b - a) & INT64_MAX >> 1);
        }
    }
    return count;
}

int64_t lf_usual_stride(const lf_access_counts *counts, lf_dim3 block, int axis, bool from_data)
{
    int64_t found[LF_MAX_THREADS];
    const int32_t count = distances(counts->firsts, block, axis, found);
    if (count == 0)
        return 0;

    /* Boyer and Moore's majority vote. The exceptions are the ends of rows, and threads at a border. */
    int64_t usual = 0;
    int32_t votes = 0;
    for (int32_t i = 0; i < count; i++) {
        usual = votes == 0 ? found[i] : usual;
        votes += found[i] == usual ? 1 : -1;
    }
    double sum = 0;
    votes = 0;
    for (int32_t i = 0; i < count; i++) {
        votes += found[i] == usual;
        sum += (double)found[i];
    }
    if (from_data)
        return 4 * votes >= 3 * count ? usual : LF_UNKNOWN;
    /* Neighbours that share an element in pairs still move on: i / 2 is no broadcast. */
    return 3 * votes > 2 * count ? usual : (int64_t)(sum / count + 0.5);
}
