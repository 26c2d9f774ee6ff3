// Clusters, barriers in shared memory and bulk copies, each checked against the host.
#include <cooperative_groups.h>

#include <cstdio>
#include <cuda/barrier>
#include <vector>

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;
using barrier = cuda::barrier<cuda::thread_scope_block>;

static const int N = 8192, BINS = 256, TILE = 512;

// Each block of a cluster keeps a quarter of the bins.
__global__ void __cluster_dims__(4) histogram(const int *in, int *out)
{
    __shared__ int bins[BINS / 4];
    const cg::cluster_group cluster = cg::this_cluster();
    if (threadIdx.x < BINS / 4)
        bins[threadIdx.x] = 0;
    cluster.sync();
    const int bin = in[blockIdx.x * blockDim.x + threadIdx.x] % BINS;
    atomicAdd(cluster.map_shared_rank(bins, bin / (BINS / 4)) + bin % (BINS / 4), 1);
    cluster.sync();
    if (threadIdx.x < BINS / 4)
        atomicAdd(&out[cluster.block_rank() * (BINS / 4) + threadIdx.x], bins[threadIdx.x]);
}

__global__ void __cluster_dims__(2, 3) places(const int *, int *out)
{
    const dim3 cluster = cg::this_grid().cluster_index(), inside = cg::this_cluster().block_index();
    out[blockIdx.y * gridDim.x + blockIdx.x] =
        10000 * cluster.y + 1000 * cluster.x + 100 * inside.y + 10 * inside.x + cg::this_cluster().block_rank();
}

// Two tiles in turn come by a bulk copy, and are mirrored.
__global__ void pipeline(const int *in, int *out)
{
    __shared__ alignas(16) int tile[TILE];
    __shared__ barrier ready;
    if (threadIdx.x == 0)
        init(&ready, blockDim.x);
    __syncthreads();
    for (int start = 2 * TILE * blockIdx.x; start < 2 * TILE * (blockIdx.x + 1); start += TILE) {
        cuda::memcpy_async(cg::this_thread_block(), tile, in + start, cuda::aligned_size_t<16>(sizeof tile), ready);
        ready.arrive_and_wait();
        for (int i = threadIdx.x; i < TILE; i += blockDim.x)
            out[start + i] = tile[TILE - 1 - i];
        ready.arrive_and_wait();
    }
}

// The last thread hands numbers to the first, one at a time.
__global__ void hand_over(const int *in, int *out)
{
    __shared__ int slot;
    __shared__ barrier turn;
    if (threadIdx.x == 0)
        init(&turn, 2);
    __syncthreads();
    for (int i = 0; i < 100 && (threadIdx.x == 0 || threadIdx.x == blockDim.x - 1); i++) {
        if (threadIdx.x > 0)
            slot = in[i];
        turn.arrive_and_wait();
        if (threadIdx.x == 0)
            out[i] = slot;
        turn.arrive_and_wait();
    }
}

static int input(int i) { return i * 7919 % 1009; }

template <typename Expected>
static void check(const char *name, void (*kernel)(const int *, int *), dim3 grid, int block, int count, Expected right)
{
    int *in, *out, wrong = 0;
    cudaMallocManaged(&in, N * sizeof(int));
    cudaMallocManaged(&out, N * sizeof(int));
    for (int i = 0; i < N; i++)
        in[i] = input(i), out[i] = 0;
    kernel<<<grid, block>>>(in, out);
    cudaDeviceSynchronize();
    for (int i = 0; i < count; i++)
        wrong += out[i] != right(i);
    printf("%s: %d wrong\n", name, wrong);
}

int main()
{
    std::vector<int> bins(BINS);
    for (int i = 0; i < N; i++)
        bins[input(i) % BINS]++;
    check("histogram", histogram, N / 128, 128, BINS, [&](int i) { return bins[i]; });
    check("places", places, dim3(4, 6), 1, 24, [](int i) {
        const int x = i % 4, y = i / 4;
        return 10000 * (y / 3) + 1000 * (x / 2) + 100 * (y % 3) + 10 * (x % 2) + 2 * (y % 3) + x % 2;
    });
    check("pipeline", pipeline, N / TILE / 2, 96, N, [](int i) { return input(i / TILE * TILE + TILE - 1 - i % TILE); });
    check("handed over", hand_over, 1, 20, 100, input);
}
