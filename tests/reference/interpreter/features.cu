/* Kernels for what those of tests/kernels lack. Both nvcc and the host's compiler take them. */
#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_pipeline_primitives.h>

#include <cassert>
#include <cstdio>

__device__ void barrier_sync(int barrier, int count)
{
    asm volatile("bar.sync %0, %1;" ::"r"(barrier), "r"(count) : "memory");
}
__device__ void barrier_arrive(int barrier, int count)
{
    asm volatile("bar.arrive %0, %1;" ::"r"(barrier), "r"(count) : "memory");
}
#define ON_GPU(there, here) there
#else
#define ON_GPU(there, here) here
#endif

typedef unsigned long long u64;
#define I (int)(blockIdx.x * blockDim.x + threadIdx.x)
/* Each thread has room for this many results. */
constexpr int ROOM = 48;

#include "kernels/calls.cuh"
#include "kernels/memory.cuh"
#include "kernels/numbers.cuh"
#include "kernels/warps.cuh"
