// Two objects for -rdc, of which -DSECOND gives one. Each has its own kernel, variable and strings under the same names.
#include <cstdio>

extern __device__ int table[4];
__device__ int twice(int x);
void second(int *x);

template <class T> __device__ __noinline__ T square(T x) { return x * x; }

#ifdef SECOND
#line 100 "second.cu"
__device__ int table[4] = {1, 2, 3, 4};
static __device__ int own = 100;

__device__ int twice(int x) { return 2 * x; }

static __global__ void step(int *x)
{
    printf("second %d\n", square(*x) - own);
    x[1] = 0;
}

void second(int *x)
{
    const int value = 9;
    cudaMemcpyToSymbol(own, &value, sizeof value);
    step<<<1, 1>>>(x);
}
#else
static __device__ int own = 1;

static __global__ void step(int *x) { printf("first %d\n", *x = twice(table[2]) + square(own)); }

int main()
{
    int *x;
    cudaMalloc(&x, sizeof *x);
    step<<<1, 1>>>(x);
    second(x);
    cudaDeviceSynchronize();
}
#endif
