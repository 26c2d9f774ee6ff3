#include "prelude.cuh"

// with --work 2^24 --block 256
// loads: 1x4@1
// stores: 0.00390625x4@0
// syncs: 9
// shared_reads: ~2
__global__ void tree_sum(const float *in, float *partial, int n)
{
    extern __shared__ float sums[];
    int t = threadIdx.x, i = X;
    sums[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half >>= 1) {
        if (t < half)
            sums[t] += sums[t + half];
        __syncthreads();
    }
    if (t == 0)
        partial[blockIdx.x] = sums[0];
}

// with --work 2^24 --block 128
// loads: 1x4@1
// syncs: 8
// warnings: divergence?
__global__ void interleaved_sum(const float *in, float *partial, int n)
{
    __shared__ float sums[512];
    unsigned t = threadIdx.x;
    sums[t] = X < n ? in[X] : 0;
    __syncthreads();
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        if (t % (2 * step) == 0)
            sums[t] += sums[t + step];
        __syncthreads();
    }
    if (t == 0)
        partial[blockIdx.x] = sums[0];
}

// with --work 2^24
// loads: 2x4@1
// stores: none
// flops: 2
// syncs: 10
// grid_stride: 1
// atomics_per_item: 0
// atomics_per_block: 1
// atomic_addresses: 1
// block: 512
__global__ void dot_fixed_tree(const float *a, const float *b, float *result, int n)
{
    __shared__ float sums[512];
    float sum = 0;
    for (int i = X; i < n; i += blockDim.x * gridDim.x)
        sum += a[i] * b[i];
    sums[threadIdx.x] = sum;
    __syncthreads();
    for (int half = 256; half > 0; half /= 2) {
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
        __syncthreads();
    }
    if (threadIdx.x == 0)
        atomicAdd(result, sums[0]);
}

// with --work 2^24
// loads: 1x4@1
// syncs: 0
// atomics_per_item: 0.03125
// atomics_per_block: 0
// atomic_addresses: 1
__global__ void shuffle_sum(const float *in, float *result, int n)
{
    float sum = X < n ? in[X] : 0;
    for (int lanes = 16; lanes > 0; lanes /= 2)
        sum += __shfl_down_sync(~0u, sum, lanes);
    if (threadIdx.x % 32 == 0)
        atomicAdd(result, sum);
}

// with --work 1e6
// loads: 1x4@1
// atomics_per_item: 1
// atomic_addresses: 1
__global__ void atomic_sum(const float *in, float *result, int n)
{
    if (X < n)
        atomicAdd(result, in[X]);
}

// with --work 1e7
// loads: 1x1@1
// stores: none
// atomics_per_item: 1
// atomic_addresses: ?
// unknowns: gather
__global__ void histogram(const unsigned char *in, int *bins, int n)
{
    if (X < n)
        atomicAdd(&bins[in[X]], 1);
}

// with --work 1e7
// loads: 1x4@1
// syncs: 2
// atomics_per_item: 0
// atomics_per_block: 512
// atomic_addresses: 512
__global__ void shared_histogram(const unsigned *in, int *bins, int n)
{
    __shared__ int own[512];
    for (int b = threadIdx.x; b < 512; b += blockDim.x)
        own[b] = 0;
    __syncthreads();
    if (X < n)
        atomicAdd(&own[in[X] % 512], 1);
    __syncthreads();
    for (int b = threadIdx.x; b < 512; b += blockDim.x)
        atomicAdd(&bins[b], own[b]);
}

// with --work 16384 --arg 2=16384
// loads: 1x16@1 16384x16@0
// stores: 1x4@1
// bytes_moved: 20
__global__ void __launch_bounds__(64) all_pairs(const float4 *bodies, float *energy, int n)
{
    int i = X;
    if (i >= n)
        return;
    float4 own = bodies[i];
    float sum = 0;
    for (int j = 0; j < n; j++) {
        float4 other = bodies[j];
        sum += own.x * other.x + own.y * other.y + own.z * other.z + own.w * other.w;
    }
    energy[i] = sum;
}

// with --work 2^24
// loads: 1x4@1
// syncs: 1
// atomics_per_block: 1
// block: 128
__global__ void sum_of_four_warps(const float *in, float *result, int n)
{
    __shared__ float sums[4];
    float sum = X < n ? in[X] : 0;
    for (int lanes = 16; lanes > 0; lanes /= 2)
        sum += __shfl_down_sync(~0u, sum, lanes);
    if (threadIdx.x % 32 == 0)
        sums[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x == 0)
        atomicAdd(result, sums[0] + sums[1] + sums[2] + sums[3]);
}

// with --work 4096x1000 --arg 2=4096
// loads: 16x4@1
// block: 256
// grid: 1000
__global__ void row_sums_of_eight_warps(const float *in, float *out, int columns)
{
    __shared__ float sums[8];
    float sum = 0;
    for (int c = threadIdx.x; c < columns; c += blockDim.x)
        sum += in[blockIdx.x * columns + c];
    for (int lanes = 16; lanes > 0; lanes /= 2)
        sum += __shfl_down_sync(~0u, sum, lanes);
    if (threadIdx.x % 32 == 0)
        sums[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x == 0)
        out[blockIdx.x] = sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
}

// with --work 4096x1000 --arg 2=4096
// loads: 8x4@1
// block: 512
__global__ void row_sums_by_a_fixed_tree(const float *in, float *out, int columns)
{
    __shared__ float sums[512];
    float sum = 0;
    for (int c = threadIdx.x; c < columns; c += blockDim.x)
        sum += in[blockIdx.x * columns + c];
    sums[threadIdx.x] = sum;
    for (int half = 256; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = sums[0];
}

// with --work 32x10000 --arg 2=10000 --arg 3=1024 --block 32x8
// loads: 32x4@1:1024
// bytes_moved: ~128
// grid: 1250
// with --work 1024x10000 --arg 2=10000 --arg 3=1024 --max-block 32
// block: 32
// grid: 10000
__global__ void rows_stacked_in_a_block(const float *in, float *out, int rows, int columns)
{
    int row = blockIdx.x * blockDim.y + threadIdx.y;
    if (row >= rows)
        return;
    float sum = 0;
    for (int c = threadIdx.x; c < columns; c += 32)
        sum += in[row * columns + c];
    for (int lanes = 16; lanes > 0; lanes /= 2)
        sum += __shfl_down_sync(~0u, sum, lanes);
    if (threadIdx.x == 0)
        out[row] = sum;
}

// with --from 250,64x4
// block: 64x4
// grid: 250
__global__ void four_rows_to_a_block(float *out)
{
    out[(blockIdx.x * 4 + threadIdx.y) * 64 + threadIdx.x] = 0;
}

// with --work 4096x32 --arg 2=1024 --arg 3=4096 --block 32x8
// grid: 128
// with --work 4096x8 --arg 2=1024 --arg 3=4096 --block 32x8
// loads: 128x4@1:4096
__global__ void column_sums_in_slices(const float *in, float *out, int rows, int columns)
{
    int x = X;
    if (x >= columns)
        return;
    float sum = 0;
    for (int row = threadIdx.y; row < rows; row += blockDim.y)
        sum += in[row * columns + x];
    atomicAdd(&out[x], sum);
}
