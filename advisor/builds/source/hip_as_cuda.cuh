// Ends hip_runtime.cuh for a CUDA compiler, with what HIP's kernel language adds to CUDA's.

#define __HIP_PLATFORM_NVIDIA__ 1
#define __HIP_PLATFORM_NVCC__ 1
#define __HIP_DEVICE_COMPILE__ 1

// HIP kept the forms without a mask.
#define __shfl(...) __shfl_sync(0xffffffffu, __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(0xffffffffu, __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(0xffffffffu, __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(0xffffffffu, __VA_ARGS__)
#define __ballot(predicate) __ballot_sync(__activemask(), predicate)
#define __any(predicate) __any_sync(__activemask(), predicate)
#define __all(predicate) __all_sync(__activemask(), predicate)
#define unsafeAtomicAdd atomicAdd

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

#ifndef __CUDACC_RTC__
#include <cassert>
#include <cstdint>
#include <cstdio>

typedef cudaStream_t hipStream_t;
typedef cudaTextureObject_t hipTextureObject_t;
#define hipStreamDefault cudaStream_t(0)
#endif
