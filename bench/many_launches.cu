// A million launches of two kernels, in as many shapes as the argument says.
#include <cstdlib>

__global__ void add(float *x, int n, float a)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] += a;
}

__global__ void scale(float *x, int n, float a)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        x[i] *= a;
}

int main(int, char **arguments)
{
    const int shapes = atoi(arguments[1]), n = 1 << 20;
    float *x = nullptr;
    cudaMalloc(&x, n * sizeof(float));
    for (int step = 0; step < 500000; step++) {
        const int blocks = 4096 + step % (shapes / 2);
        add<<<blocks, 256>>>(x, n, step);
        scale<<<blocks, 128>>>(x, n, 0.5f);
    }
}
