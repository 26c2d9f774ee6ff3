// Has cuBLAS scale a number, and prints it, without looking whether that worked.
#include <cublas_v2.h>

#include <cstdio>

__global__ void set(float *x) { *x = 1; }

int main()
{
    const float factor = 2;
    float *x, result = 0;
    cublasHandle_t handle = nullptr;
    cudaMalloc(&x, sizeof *x);
    set<<<1, 1>>>(x);
    cublasCreate(&handle);
    cublasSscal(handle, 1, &factor, x, 1);
    cudaMemcpy(&result, x, sizeof result, cudaMemcpyDeviceToHost);
    printf("result %g\n", result);
}
