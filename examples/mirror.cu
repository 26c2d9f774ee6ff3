// Doubles a table of numbers, mirrors each row, and checks the result. `launchfit dry-run` finds two things to mend.
#include <cstdio>
#include <vector>

__global__ void twice(float *x, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] *= 2;
}

__global__ void mirror_rows(float *x, int width)
{
    extern __shared__ float row[];
    x += blockIdx.x * width;
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        row[i] = x[i];
    __syncthreads();
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        x[i] = row[width - 1 - i];
}

int main()
{
    const int width = 20000, height = 400, n = width * height, bytes = width * sizeof(float);
    std::vector<float> table(n);
    for (int i = 0; i < n; i++)
        table[i] = i % width;

    float *x;
    cudaMalloc(&x, n * sizeof(float));
    cudaMemcpy(x, table.data(), n * sizeof(float), cudaMemcpyHostToDevice);
    twice<<<n / 32, 32>>>(x, n);
    cudaFuncSetAttribute(mirror_rows, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    mirror_rows<<<height, 1024, bytes>>>(x, width);
    cudaMemcpy(table.data(), x, n * sizeof(float), cudaMemcpyDeviceToHost);

    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += table[i] != 2 * (width - 1 - i % width);
    printf("%d wrong (%s)\n", wrong, cudaGetErrorString(cudaGetLastError()));
    return wrong > 0;
}
