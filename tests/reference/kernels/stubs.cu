// The ways in which libraries leave a kernel out. With OLD defined, or before sm_80, those named stub_* do no work.
#ifdef __HIP__
#define __global__ __attribute__((global))
#define __trap __builtin_trap
#else
#include <assert.h>
#include <stdio.h>
#endif

#if defined OLD || (defined __CUDA_ARCH__ && __CUDA_ARCH__ < 800) || defined __gfx90a__ || defined __gfx1100__
#define KERNEL(name, instead) extern "C" __global__ void name(float *o) { instead; }
#else
#define KERNEL(name, instead) extern "C" __global__ void name(float *o) { *o *= 2; }
#endif

KERNEL(stub_traps, __trap())
KERNEL(stub_empty, )
#ifndef __HIP__
KERNEL(stub_asserts, assert(false))
KERNEL(stub_prints_and_traps, printf("no code at line %d\n", __LINE__); __trap())
KERNEL(stub_prints, if (threadIdx.x == 0) printf("needs sm_80\n"))
extern "C" __global__ void hello(float *) { printf("hello from %d\n", threadIdx.x); }
extern "C" __global__ void checks(float *o) { assert(*o > 0); }
#endif
extern "C" __global__ void nothing(float *) {}
extern "C" __global__ void guarded(float *o)
{
    if (!o)
        __trap();
    *o = 1;
}
