#include "prelude.cuh"

// with --work 1e6
// loads: 2x4@1
// stores: 1x4@1
// flops: 2
// flops_fp64: 0
// bytes_moved: 12
// grid_stride: 0
// syncs: 0
// with --work 100 --arg 0=100
// loads: 2x4@1
// with --arg 0=1000
// loads: 2x4@1
// flops: ?
__global__ void saxpy(int n, float a, const float *x, float *y)
{
    int i = X;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

// with --work 2^24
// loads: 2x8@1
// stores: 1x8@1
// flops: 2
// flops_fp64: 2
// bytes_moved: 24
__global__ void triad(double *__restrict__ a, const double *__restrict__ b, const double *__restrict__ c, double s,
                      unsigned long long n)
{
    unsigned long long i = (unsigned long long)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    a[i] = b[i] + s * c[i];
}

// with --work 1e6
// loads: 1x16@1
// stores: 1x16@1
// flops: 4
// bytes_moved: 32
__global__ void scale_float4(const float4 *in, float4 *out, float s, int n)
{
    int i = X;
    if (i < n) {
        float4 v = in[i];
        out[i] = float4{v.x * s, v.y * s, v.z * s, v.w * s};
    }
}

// with --work 1e7
// loads: 2x4@1
// stores: 1x4@1
// flops: 1
// grid_stride: 1
// bytes_moved: 12
// with --work 1e7 --arg 3=1e7
// loads: 2x4@1
// grid_stride: 1
// with --arg 3=5e7
// loads: 2x4@1
// grid_stride: 1
__global__ void add_grid_stride(const float *a, const float *b, float *c, int n)
{
    for (int i = X; i < n; i += blockDim.x * gridDim.x)
        c[i] = a[i] + b[i];
}

// with --work 1e7
// loads: 1x2@1
// stores: 1x1@1
// grid_stride: 1
// bytes_moved: 3
__global__ void narrow_unrolled(const short *in, char *out, long long n)
{
#pragma unroll 4
    for (long long i = X; i < n; i += (long long)blockDim.x * gridDim.x)
        out[i] = (char)(in[i] >> 4);
}

// with --work 3000x1000 --arg 2=3000
// loads: 1x4@1:3000
// stores: 1x4@1:3000
// grid_stride: 1
__global__ void negate_grid_stride_2d(const float *in, float *out, int width, int height)
{
    for (int y = Y; y < height; y += blockDim.y * gridDim.y)
        for (int x = X; x < width; x += blockDim.x * gridDim.x)
            out[y * width + x] = -in[y * width + x];
}

// with --work 1e6 --arg 2=16
// loads: 1x4@16
// stores: 1x4@1
// warnings: uncoalesced
// with --work 1e6
// loads: 1x4@?
// stores: 1x4@1
// unknowns: 2
__global__ void decimate(const float *in, float *out, int step, int n)
{
    int i = X;
    if (i < n)
        out[i] = in[i * step];
}

struct particle {
    float x, y, z;
};

// with --work 1e6
// loads: 3x4@3
// stores: 1x4@1
// flops: 5
// bytes_moved: 16
__global__ void squared_norms(const particle *p, float *out, int n)
{
    int i = X;
    if (i < n)
        out[i] = p[i].x * p[i].x + p[i].y * p[i].y + p[i].z * p[i].z;
}

// with --work 1e6
// loads: 1x4@1
// stores: 1x4@1
__global__ void reverse(const int *in, int *out, int n)
{
    int i = X;
    if (i < n)
        out[n - 1 - i] = in[i];
}

// with --work 1e6
// loads: none
// stores: 1x4@1
__global__ void fill_unchecked(float *out, float value)
{
    out[X] = value;
}

// with --work 2^18 --block 128
// loads: 4x4@1
// stores: 4x4@1
// bytes_moved: 32
// with --from 2048,128
// block: 128
__global__ void four_per_thread(const float *in, float *out, int n)
{
    for (int k = 0; k < 4; k++) {
        int i = blockIdx.x * 512 + k * 128 + threadIdx.x;
        if (i < n)
            out[i] = 2 * in[i];
    }
}

// with --work 1e6
// loads: 1x4@1 1x4@?
// stores: 1x4@1
// unknowns: gather
__global__ void gather(const float *in, const int *index, float *out, int n)
{
    int i = X;
    if (i < n)
        out[i] = in[index[i]];
}

// with --work 1e6
// loads: 2x4@1
// stores: 1x4@?
// unknowns: gather
__global__ void scatter(const float *in, const int *index, float *out, int n)
{
    int i = X;
    if (i < n)
        out[index[i]] = in[i];
}

// with --work 512x4096 --arg 3=512
// loads: 1x4@0:1 1x4@1:?
// stores: 1x4@1:512
// unknowns: gather
__global__ void embedding(const float *table, const int *token, float *out, int width, int count)
{
    int x = X, y = Y;
    if (x < width && y < count)
        out[y * width + x] = table[token[y] * width + x];
}

// with --work 1e6
// loads: 1x4@1
// stores: ~0.5x4@1
// unknowns: data-dependent-branch
__global__ void clear_negatives(float *data, int n)
{
    int i = X;
    if (i < n && data[i] < 0)
        data[i] = 0;
}

// with --work 1e6 --arg 2=0
// loads: 1x4@1
// with --work 1e6 --arg 2=0.5
// loads: 2x4@1
// with --work 1e6
// loads: 2x4@1
// unknowns: 2
__global__ void blend(const float *in, float *out, float beta, int n)
{
    int i = X;
    if (i >= n)
        return;
    float v = in[i];
    if (beta != 0)
        v += beta * out[i];
    out[i] = v;
}

struct image {
    float *pixels;
    int width, height, pitch;
};

// with --work 1920x1080 --arg 0+16=2048
// loads: 1x4@1:2048
// stores: 1x4@1:2048
// with --work 1920x1080
// loads: 1x4@1:?
// unknowns: 0+16
__global__ void brighten(image picture)
{
    int x = X, y = Y;
    if (x < picture.width && y < picture.height)
        picture.pixels[y * picture.pitch + x] += 1;
}

// with --work 1024x1024 --arg 1=1024
// loads: 1x4@0
// stores: 1x4@1:1024
// flops: ?
// unknowns: data-dependent-loop
__global__ void escape_time(int *out, int width, const float step)
{
    int x = X, y = Y;
    if (x >= width || y >= width)
        return;
    float re = 0, im = 0, seed = (float)out[0];
    int n = 0;
    for (; n < 1000 && re * re + im * im < 4; n++) {
        float next = re * re - im * im + x * step + seed;
        im = 2 * re * im + y * step;
        re = next;
    }
    out[y * width + x] = n;
}

// with --work 2^20
// loads: 1x16@1
// stores: 1x16@1
// grid_stride: 1
__global__ void double_with_tail(const float *in, float *out, int n)
{
    for (int i = X; i < n / 4; i += blockDim.x * gridDim.x) {
        float4 v = ((const float4 *)in)[i];
        ((float4 *)out)[i] = float4{2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w};
    }
    int rest = n / 4 * 4 + X;
    if (rest < n)
        out[rest] = 2 * in[rest];
}

// with --work 1024x1024 --arg 1=1048576 --block 256
// bytes_moved: 4
// grid: 4096
__global__ void fill_by_a_flattened_block(float *out, int n)
{
    int i = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = 1;
}

// with --work 128x12x64 --arg 1=128
// grid: 12x64
// with --from 12x64,128 --arg 1=128
// grid: 12x64
__global__ void scale_each_head(float *heads, int length)
{
    float *head = heads + (blockIdx.y * gridDim.x + blockIdx.x) * length;
    for (int i = threadIdx.x; i < length; i += blockDim.x)
        head[i] *= 2;
}

// with --work 4096x1024 --arg 1=4096
// stores: 1x4@1:4096
__global__ void clear_with_rows_along_x(float *out, int width, int height)
{
    int x = blockIdx.y * blockDim.x + threadIdx.x, y = blockIdx.x * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        out[y * width + x] = 0;
}
