/* CUDA on the host: the threads of a block are fibres, and blocks run one after another. */
#pragma once
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <math.h>
#include <vector_functions.h>

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <functional>
#include <vector>

#undef __shared__
#undef __noinline__
#undef __launch_bounds__
#define __shared__ thread_local /* which, unlike static, may follow extern */
#define __noinline__
#define __launch_bounds__(...)
using std::max;
using std::min;

extern dim3 threadIdx, blockIdx, blockDim, gridDim;
void run_threads(dim3 grid, dim3 block, const std::function<void()> &kernel);
unsigned thread_rank();
/* Each of `count` threads brings a value to a place. Those that wait get all the values, by rank. */
std::vector<uint64_t> meet(uint64_t place, unsigned count, uint64_t value, bool waits = true);

inline void barrier_sync(int barrier, int count)
{
    meet(barrier, count, 0);
}
inline void barrier_arrive(int barrier, int count)
{
    meet(barrier, count, 0, false);
}
inline int __syncthreads_count(int holds)
{
    const auto votes = meet(0, blockDim.x * blockDim.y * blockDim.z, holds != 0);
    return std::count(votes.begin(), votes.end(), 1);
}
inline void __syncthreads()
{
    __syncthreads_count(0);
}
inline int __syncthreads_or(int holds)
{
    return __syncthreads_count(holds) > 0;
}
inline int __syncthreads_and(int holds)
{
    return __syncthreads_count(!holds) == 0;
}
inline void __threadfence()
{
}

template <class T> std::vector<T> values_of_warp(unsigned mask, T own)
{
    uint64_t bits = 0;
    memcpy(&bits, &own, sizeof own);
    const auto all = meet(uint64_t{mask} << 32 | thread_rank() / 32, __builtin_popcount(mask), bits);
    std::vector<T> values(32);
    for (unsigned lane = 0; lane < 32; lane++)
        memcpy(&values[lane], &all[thread_rank() / 32 * 32 + lane], sizeof own);
    return values;
}

/* `source` counts from the start of the thread's group of `width` lanes. */
template <class T> T shuffle(unsigned mask, T own, int source, int width)
{
    const auto values = values_of_warp(mask, own);
    return source < 0 || source >= width ? own : values[thread_rank() % 32 / width * width + source];
}
template <class T> T __shfl_sync(unsigned mask, T own, int source, int width = 32)
{
    return shuffle(mask, own, source & (width - 1), width);
}
template <class T> T __shfl_up_sync(unsigned mask, T own, int distance, int width = 32)
{
    return shuffle(mask, own, int(thread_rank() % width) - distance, width);
}
template <class T> T __shfl_down_sync(unsigned mask, T own, int distance, int width = 32)
{
    return shuffle(mask, own, thread_rank() % width + distance, width);
}
template <class T> T __shfl_xor_sync(unsigned mask, T own, int bits, int width = 32)
{
    return shuffle(mask, own, thread_rank() % width ^ bits, width);
}

template <class T, class Total, class Join> Total fold(unsigned mask, T own, Total total, Join join)
{
    const auto values = values_of_warp(mask, own);
    for (unsigned lane = 0; lane < 32; lane++)
        if (mask >> lane & 1)
            total = join(total, values[lane], lane);
    return total;
}
#define FOLD(start, joined) fold(mask, own, start, [=](auto total, auto value, unsigned lane) { return joined; })
inline unsigned __ballot_sync(unsigned mask, int own)
{
    return FOLD(0u, total | unsigned(value != 0) << lane);
}
inline void __syncwarp(unsigned mask = ~0u)
{
    __ballot_sync(mask, 0);
}
inline int __any_sync(unsigned mask, int own)
{
    return __ballot_sync(mask, own) != 0;
}
inline int __all_sync(unsigned mask, int own)
{
    return __ballot_sync(mask, own) == mask;
}
inline int __uni_sync(unsigned mask, int own)
{
    return FOLD(true, total && !value == !own);
}
template <class T> unsigned __match_any_sync(unsigned mask, T own)
{
    return FOLD(0u, total | unsigned(value == own) << lane);
}
template <class T> unsigned __match_all_sync(unsigned mask, T own, int *same)
{
    return (*same = __match_any_sync(mask, own) == mask) ? mask : 0;
}
inline unsigned __reduce_add_sync(unsigned mask, unsigned own)
{
    return FOLD(0u, total + value);
}
inline unsigned __reduce_and_sync(unsigned mask, unsigned own)
{
    return FOLD(own, total & value);
}
inline unsigned __reduce_or_sync(unsigned mask, unsigned own)
{
    return FOLD(own, total | value);
}
inline unsigned __reduce_xor_sync(unsigned mask, unsigned own)
{
    return FOLD(0u, total ^ value);
}
template <class T> T __reduce_min_sync(unsigned mask, T own)
{
    return FOLD(own, min(total, value));
}
template <class T> T __reduce_max_sync(unsigned mask, T own)
{
    return FOLD(own, max(total, value));
}

#define ATOMIC(name, result)                                                                                           \
    template <class T> T name(T *place, std::common_type_t<T> value, std::common_type_t<T> second = T())               \
    {                                                                                                                  \
        const T old = *place;                                                                                          \
        *place = result;                                                                                               \
        return old;                                                                                                    \
    }
ATOMIC(atomicAdd, old + value)
ATOMIC(atomicSub, old - value)
ATOMIC(atomicMin, min(old, value))
ATOMIC(atomicMax, max(old, value))
ATOMIC(atomicAnd, old &value)
ATOMIC(atomicOr, old | value)
ATOMIC(atomicXor, old ^ value)
ATOMIC(atomicExch, value)
ATOMIC(atomicCAS, old == value ? second : old)
ATOMIC(atomicInc, old >= value ? 0 : old + 1)
ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)

template <class T> T __ldg(const T *place)
{
    return *place;
}
inline void __pipeline_memcpy_async(void *to, const void *from, size_t size, size_t zeros = 0)
{
    memcpy(memset(to, 0, size), from, size - zeros);
}
inline void __pipeline_commit()
{
}
inline void __pipeline_wait_prior(int)
{
}
