/* What the kernels of libraries.cu must give, in plain loops. */
#include <numeric>

#include "compare.h"

constexpr int BLOCKS = 3, THREADS = 128, N = BLOCKS * THREADS, TILE = 4 * THREADS, ITEMS = BLOCKS * TILE;

template <int SIZE> static void tiles(const int *in, int *out)
{
    for (int i = 0; i < N; i++) {
        const int *tile = in + i / SIZE * SIZE;
        out[3 * i] = std::accumulate(tile, tile + SIZE, 0);
        out[3 * i + 1] = std::accumulate(tile, in + i + 1, 0);
        out[3 * i + 2] = tile[SIZE - 1];
    }
}

static void partitions(const int *in, int *out)
{
    for (int i = 0; i < N; i++)
        for (int other = i / 32 * 32; other < i / 32 * 32 + 32; other++)
            out[i] += in[other] % 3 == in[i] % 3 ? in[other] * 32 + (other < i) : 0;
}

static void coalesced_counts(const int *in, int *count)
{
    *count = std::count_if(in, in + N, [](int value) { return value % 3 == 0; });
}

static void group_copy(const int *in, int *out)
{
    for (int first = 0; first < ITEMS; first += TILE)
        std::reverse_copy(in + first, in + first + TILE, out + first);
}

static void grid_rounds(int *data, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        const std::vector<int> before(data, data + N);
        for (int i = 0; i < N; i++)
            data[i] += before[(i + 200) % N];
    }
}

template <class T> static void reduce(const T *in, T *out, int valid)
{
    for (int block = 0; block < BLOCKS; block++)
        out[block] = std::accumulate(in + block * THREADS, in + block * THREADS + valid, T(0));
}

template <class T> static void scan(const T *in, T *out, int valid)
{
    for (int first = 0; first < ITEMS; first += TILE)
        std::exclusive_scan(in + first, in + first + valid, out + first, T(0));
}

static void radix_sort(float *keys, int *values)
{
    std::vector<std::tuple<int, float, int, int>> items;
    for (int i = 0; i < ITEMS; i++)
        items.emplace_back(i / TILE, keys[i], i, values[i]);
    std::sort(items.begin(), items.end());
    for (int i = 0; i < ITEMS; i++)
        std::tie(std::ignore, keys[i], std::ignore, values[i]) = items[i];
}

static void merge_sort(int *keys)
{
    for (int first = 0; first < ITEMS; first += TILE)
        std::sort(keys + first, keys + first + TILE);
}

static void sorted_histogram(const unsigned char *in, unsigned *counts)
{
    for (int i = 0; i < ITEMS; i++)
        counts[in[i]]++;
}

void compare_libraries()
{
    const launch shape = {BLOCKS, THREADS};
    const auto tiles_of_8 = tiles<8>, tiles_of_32 = tiles<32>, tiles_of_64 = tiles<64>;
    const auto reduce_by_warps = reduce<float>;
    const auto reduce_by_raking = reduce<double>;
    const auto scan_by_raking = scan<int>;
    const auto scan_by_warps = scan<long long>;
    AS_EXPECTED(tiles_of_8, shape, below<int>(N, 1000), zeros<int>(3 * N));
    AS_EXPECTED(tiles_of_32, shape, below<int>(N, 1000), zeros<int>(3 * N));
    AS_EXPECTED(tiles_of_64, {BLOCKS, THREADS, 0, true}, below<int>(N, 1000), zeros<int>(3 * N));
    AS_EXPECTED(partitions, shape, below<int>(N, 1000), zeros<int>(N));
    AS_EXPECTED(coalesced_counts, shape, below<int>(N, 1000), zeros<int>(1));
    AS_EXPECTED(group_copy, shape, bits<int>(ITEMS), zeros<int>(ITEMS));
    AS_EXPECTED(grid_rounds, shape, below<int>(N, 1000), 5);
    for (int missing : {0, 29}) {
        AS_EXPECTED(reduce_by_warps, shape, below<float>(N, 1000), zeros<float>(BLOCKS), THREADS - missing);
        AS_EXPECTED(reduce_by_raking, shape, below<double>(N, 1000), zeros<double>(BLOCKS), THREADS - missing);
        AS_EXPECTED(scan_by_raking, shape, below<int>(ITEMS, 1000), zeros<int>(ITEMS), TILE - missing);
        AS_EXPECTED(scan_by_warps, shape, below<long long>(ITEMS, 1 << 30), zeros<long long>(ITEMS), TILE - missing);
    }
    AS_EXPECTED(radix_sort, shape, reals(ITEMS), bits<int>(ITEMS));
    AS_EXPECTED(merge_sort, shape, bits<int>(ITEMS));
    AS_EXPECTED(sorted_histogram, shape, bits<unsigned char>(ITEMS), zeros<unsigned>(256));
}
