/* Kernels on cooperative groups and CUB, for blocks of 128 threads. libraries.cpp says what each must give. */
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

namespace cg = cooperative_groups;
constexpr int THREADS = 128, EACH = 4, TILE = THREADS * EACH;
#define I (blockIdx.x * THREADS + threadIdx.x)

template <int SIZE> __device__ void use_tile(const int *in, int *out)
{
    const auto tile = cg::tiled_partition<SIZE>(cg::this_thread_block());
    out[3 * I] = cg::reduce(tile, in[I], cg::plus<int>());
    out[3 * I + 1] = cg::inclusive_scan(tile, in[I]);
    out[3 * I + 2] = tile.shfl(in[I], SIZE - 1);
}

__global__ void tiles_of_8(const int *in, int *out)
{
    use_tile<8>(in, out);
}
__global__ void tiles_of_32(const int *in, int *out)
{
    use_tile<32>(in, out);
}
__global__ void tiles_of_64(const int *in, int *out)
{
    use_tile<64>(in, out);
}

__global__ void partitions(const int *in, int *out)
{
    const auto group = cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), in[I] % 3);
    out[I] = cg::reduce(group, in[I], cg::plus<int>()) * 32 + group.thread_rank();
}

__global__ void coalesced_counts(const int *in, int *count)
{
    if (in[I] % 3 != 0)
        return;
    const auto group = cg::coalesced_threads();
    if (group.thread_rank() == 0)
        atomicAdd(count, group.size());
}

__global__ void group_copy(const int *in, int *out)
{
    __shared__ int staged[TILE];
    const auto block = cg::this_thread_block();
    cg::memcpy_async(block, staged, in + blockIdx.x * TILE, sizeof staged);
    cg::wait(block);
    for (int i = threadIdx.x; i < TILE; i += THREADS)
        out[blockIdx.x * TILE + i] = staged[TILE - 1 - i];
}

__global__ void grid_rounds(int *data, int rounds)
{
    const auto grid = cg::this_grid();
    for (int round = 0; round < rounds; round++) {
        const int other = data[(grid.thread_rank() + 200) % grid.size()];
        grid.sync();
        data[grid.thread_rank()] += other;
        grid.sync();
    }
}

template <cub::BlockReduceAlgorithm HOW, class T> __device__ void reduce(const T *in, T *out, int valid)
{
    using Reduce = cub::BlockReduce<T, THREADS, HOW>;
    __shared__ typename Reduce::TempStorage room;
    const T sum = Reduce(room).Sum(in[I], valid);
    if (threadIdx.x == 0)
        out[blockIdx.x] = sum;
}

__global__ void reduce_by_warps(const float *in, float *out, int valid)
{
    reduce<cub::BLOCK_REDUCE_WARP_REDUCTIONS>(in, out, valid);
}
__global__ void reduce_by_raking(const double *in, double *out, int valid)
{
    reduce<cub::BLOCK_REDUCE_RAKING>(in, out, valid);
}

template <cub::BlockScanAlgorithm HOW, cub::BlockLoadAlgorithm IN, cub::BlockStoreAlgorithm OUT, class T>
__device__ void scan(const T *in, T *out, int valid)
{
    using Load = cub::BlockLoad<T, THREADS, EACH, IN>;
    using Scan = cub::BlockScan<T, THREADS, HOW>;
    using Store = cub::BlockStore<T, THREADS, EACH, OUT>;
    __shared__ union {
        typename Load::TempStorage load;
        typename Scan::TempStorage scan;
        typename Store::TempStorage store;
    } room;
    T items[EACH];
    Load(room.load).Load(in + blockIdx.x * TILE, items, valid, 0);
    __syncthreads();
    Scan(room.scan).ExclusiveSum(items, items);
    __syncthreads();
    Store(room.store).Store(out + blockIdx.x * TILE, items, valid);
}

__global__ void scan_by_raking(const int *in, int *out, int valid)
{
    scan<cub::BLOCK_SCAN_RAKING, cub::BLOCK_LOAD_TRANSPOSE, cub::BLOCK_STORE_TRANSPOSE>(in, out, valid);
}

__global__ void scan_by_warps(const long long *in, long long *out, int valid)
{
    scan<cub::BLOCK_SCAN_WARP_SCANS, cub::BLOCK_LOAD_WARP_TRANSPOSE, cub::BLOCK_STORE_WARP_TRANSPOSE>(in, out, valid);
}

__global__ void radix_sort(float *keys, int *values)
{
    using Sort = cub::BlockRadixSort<float, THREADS, EACH, int>;
    __shared__ Sort::TempStorage room;
    float own_keys[EACH];
    int own_values[EACH];
    cub::LoadDirectBlockedVectorized(threadIdx.x, keys + blockIdx.x * TILE, own_keys);
    cub::LoadDirectBlocked(threadIdx.x, values + blockIdx.x * TILE, own_values);
    Sort(room).Sort(own_keys, own_values);
    cub::StoreDirectBlockedVectorized(threadIdx.x, keys + blockIdx.x * TILE, own_keys);
    cub::StoreDirectBlocked(threadIdx.x, values + blockIdx.x * TILE, own_values);
}

__global__ void merge_sort(int *keys)
{
    using Sort = cub::BlockMergeSort<int, THREADS, EACH>;
    __shared__ Sort::TempStorage room;
    int own[EACH];
    cub::LoadDirectBlocked(threadIdx.x, keys + blockIdx.x * TILE, own);
    Sort(room).Sort(own, [](int a, int b) { return a < b; });
    cub::StoreDirectBlocked(threadIdx.x, keys + blockIdx.x * TILE, own);
}

__global__ void sorted_histogram(const unsigned char *in, unsigned *counts)
{
    using Histogram = cub::BlockHistogram<unsigned char, THREADS, EACH, 256>;
    __shared__ Histogram::TempStorage room;
    __shared__ unsigned bins[256];
    unsigned char own[EACH];
    cub::LoadDirectBlocked(threadIdx.x, in + blockIdx.x * TILE, own);
    Histogram(room).Histogram(own, bins);
    __syncthreads();
    for (int bin = threadIdx.x; bin < 256; bin += THREADS)
        atomicAdd(&counts[bin], bins[bin]);
}
