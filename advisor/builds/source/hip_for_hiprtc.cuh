// Ends hip_runtime.cuh for hipRTC, which has the kernel language built in.

// hipRTC's own dim3 cannot be made on the host, where launches are.
struct hip_dim3 {
    unsigned x, y, z;
    __attribute__((host, device)) constexpr hip_dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    template <class T, class = decltype(T::z)> __device__ hip_dim3(const T &of) : x(of.x), y(of.y), z(of.z) {}
};
#define dim3 hip_dim3

typedef struct ihipStream_t *hipStream_t;
extern "C" int hipConfigureCall(dim3, dim3, size_t = 0, hipStream_t = 0);
extern "C" int __hipPushCallConfiguration(dim3, dim3, size_t = 0, hipStream_t = 0);

#define hipStreamDefault 0

// What the real header brings in from the C library, whose own headers hipRTC may not be able to compile.
#if __has_include(<assert.h>)
#include <assert.h>
#endif

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;

#define FLT_MAX __FLT_MAX__
#define FLT_MIN __FLT_MIN__
#define FLT_EPSILON __FLT_EPSILON__
#define DBL_MAX __DBL_MAX__
#define DBL_MIN __DBL_MIN__
#define DBL_EPSILON __DBL_EPSILON__
#define INT_MAX __INT_MAX__
#define INT_MIN (-__INT_MAX__ - 1)
#define UINT_MAX (__INT_MAX__ * 2u + 1u)
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define M_PI 3.14159265358979323846
#ifndef NULL
#define NULL __null
#endif

#if !__has_include(<stddef.h>) // without which <cmath> does not compile
namespace std {
using ::int16_t, ::int32_t, ::int64_t, ::int8_t, ::uint16_t, ::uint32_t, ::uint64_t, ::uint8_t;
using ::abs, ::ceil, ::cos, ::exp, ::fabs, ::floor, ::log, ::max, ::min, ::pow, ::sin, ::sqrt, ::tanh;
}
#endif
