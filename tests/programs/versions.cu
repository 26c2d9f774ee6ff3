// Three versions of one program, for `diff`. VERSION 2 is slower than 1, with its lines moved, and 3 is broken.
#include <cstdlib>

__global__ void clear(float *x)
{
    x[blockIdx.x * blockDim.x + threadIdx.x] = 0;
}

__global__ void __launch_bounds__(1024) scale(float *x, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] *= 2;
}

template <int STEP> __global__ void shift(float *x, int n)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        x[i] += STEP;
}

__global__ void scatter(float *x)
{
    x[threadIdx.x * gridDim.x + blockIdx.x] = blockIdx.x;
}

int main()
{
    const int n = 1 << 18;
    float *x, *y, last;
    cudaMalloc(&x, n * sizeof *x);
    cudaMalloc(&y, 1024 * sizeof *y);
    cudaMemset(x, 0, n * sizeof *x);
#if VERSION == 1
    clear<<<4, 256>>>(y);
    scale<<<n / 256, 256>>>(x, n);
    for (int m = 1024; m <= 2048; m *= 2)
        scale<<<m / 128, 128>>>(x, m);
    shift<1><<<256, 256>>>(x, n);
#elif VERSION == 2
    clear<<<4, 256>>>(y);
    scale<<<n / 16, 16>>>(x, n);
    for (int m = 1024; m <= 2048; m *= 2)
        scale<<<m / 128, 128>>>(x, m);
    shift<2><<<4, 256>>>(x, n);
#else
    float *huge;
    cudaMalloc(&huge, 1ull << 42);
    cudaFuncSetAttribute(shift<1>, cudaFuncAttributePreferredSharedMemoryCarveout, 50);
    scatter<<<1024, 16>>>(x);
    clear<<<5, 256>>>(y);
    scale<<<n / 2048, 2048>>>(x, n);
    for (int m = 1024; m <= 2048; m *= 2)
        scale<<<m / 128, 128>>>(x, m);
    shift<1><<<4, 256>>>(x, n);
#endif
    cudaMemcpy(&last, x + n - 1, sizeof last, cudaMemcpyDeviceToHost);
    return last > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
