/*
 * Calls each algorithm of CCCL that has a rule, once for each tuning, on as many elements as the argument says.
 * test_cccl.py tells the calls apart by the types in their kernels' names, so no two may have the same.
 */
#include <cstdint>
#include <cstdlib>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/for_each.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

struct own_sum {
    template <class T> __host__ __device__ T operator()(T a, T b) const
    {
        return a + b;
    }
};
struct is_positive {
    template <class T> __host__ __device__ bool operator()(T a) const
    {
        return a > 0;
    }
};

static int64_t length;
static void *first_buffer, *second_buffer;
template <class T> static T *in()
{
    return static_cast<T *>(first_buffer);
}
template <class T> static T *end()
{
    return in<T>() + length;
}
template <class T> static T *out()
{
    return static_cast<T *>(second_buffer);
}

template <class... T> static void reduce()
{
    (thrust::reduce(thrust::device, in<T>(), end<T>()), ...);
}
template <class... T> static void scan()
{
    (thrust::inclusive_scan(thrust::device, in<T>(), end<T>(), out<T>()), ...);
}
template <class... T> static void sort()
{
    (thrust::sort(thrust::device, in<T>(), end<T>()), ...);
}
template <class... T> static void copy_if()
{
    (thrust::copy_if(thrust::device, in<T>(), end<T>(), out<T>(), is_positive()), ...);
}

/* Thrust counts in 32 bits where that will do, and CUB in the type that it is given. */
template <class Call> static void with_storage(Call call)
{
    void *storage = nullptr;
    size_t bytes = 0;
    if (call(storage, bytes) || cudaMalloc(&storage, bytes) || call(storage, bytes) || cudaFree(storage))
        std::exit(1);
}
template <class T> static void reduce_64()
{
    with_storage([](void *p, size_t &bytes) { return cub::DeviceReduce::Sum(p, bytes, in<T>(), out<T>(), length); });
}
template <class T> static void scan_64()
{
    with_storage(
        [](void *p, size_t &bytes) { return cub::DeviceScan::InclusiveSum(p, bytes, in<T>(), out<T>(), length); });
}

int main(int argc, char **argv)
{
    length = argc == 2 ? std::atoll(argv[1]) : 0;
    if (length < 1 || cudaMalloc(&first_buffer, 16 * length) || cudaMalloc(&second_buffer, 16 * length))
        return 1;
    const auto gpu = thrust::device;

    thrust::fill(gpu, in<float>(), end<float>(), 1.0f);
    thrust::for_each(gpu, in<double>(), end<double>(), is_positive());

    thrust::transform(gpu, in<float>(), end<float>(), out<float>(), thrust::negate<float>());
    thrust::transform(gpu, in<double>(), end<double>(), in<double>(), out<double>(), thrust::plus<double>());
    thrust::transform(gpu, in<int8_t>(), end<int8_t>(), out<int8_t>(), thrust::negate<int8_t>());
    thrust::transform(gpu, in<float>(), end<float>(), in<float>(), out<float>(), own_sum());
    thrust::transform(gpu, in<int8_t>(), end<int8_t>(), out<int8_t>(), is_positive());

    reduce<int8_t, int32_t, int64_t, float, double>();
    thrust::reduce(gpu, in<double>(), end<double>(), 0.0, thrust::maximum<double>());
    reduce_64<float>();
    reduce_64<double>();

    scan<int8_t, int16_t, int32_t, int64_t, __int128, float, double>();
    thrust::inclusive_scan(gpu, in<float>(), end<float>(), out<float>(), thrust::maximum<float>());
    thrust::inclusive_scan(gpu, in<double>(), end<double>(), out<double>(), own_sum());
    scan_64<float>();
    scan_64<int64_t>();
    scan_64<double>();

    copy_if<int8_t, int16_t, float, double, __int128>();

    sort<float, int64_t>();
    thrust::sort_by_key(gpu, in<int32_t>(), end<int32_t>(), out<int32_t>());
    return 0;
}
