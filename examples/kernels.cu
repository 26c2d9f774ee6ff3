// Kernels for `launchfit advise`: see docs/code-analysis.md.

__global__ void transpose(const float *in, float *out, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < n && y < n)
        out[x * n + y] = in[y * n + x];
}

// Keeps 56 values in registers, so it is one for --try-regs.
__global__ void mix(float *state, int n, int rounds)
{
    constexpr int WIDTH = 56;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float v[WIDTH];
#pragma unroll
    for (int k = 0; k < WIDTH; k++)
        v[k] = state[k * n + i];
    for (int r = 0; r < rounds; r++) {
#pragma unroll
        for (int k = 0; k < WIDTH; k++)
            v[k] = v[k] * v[(k + 7) % WIDTH] + v[(k + 13) % WIDTH];
    }
#pragma unroll
    for (int k = 0; k < WIDTH; k++)
        state[k * n + i] = v[k];
}

// One warp sums a row, so only a block of 32 is right: see docs/trials.md.
__global__ void row_sum(const float *matrix, float *sums, int columns)
{
    const float *row = matrix + (size_t)blockIdx.x * columns;
    float sum = 0;
    for (int column = threadIdx.x; column < columns; column += blockDim.x)
        sum += row[column];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(~0u, sum, distance);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}
