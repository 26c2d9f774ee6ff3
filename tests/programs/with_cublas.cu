// Prints a number, and then its square from cuBLAS, without looking whether that worked. An argument skips the first.
#include <cublas_v2.h>

#include <cstdio>

__global__ void set(float *x) { *x = 3; }

int main(int count, char **)
{
    float *x, result = 0;
    cublasHandle_t handle = nullptr;
    cudaMalloc(&x, sizeof *x);
    if (count == 1) {
        set<<<1, 1>>>(x);
        cudaMemcpy(&result, x, sizeof result, cudaMemcpyDeviceToHost);
        printf("number %g\n", result);
    }
    cublasCreate(&handle);
    cublasSdot(handle, 1, x, 1, x, 1, &result);
    printf("square %g\n", result);
}
