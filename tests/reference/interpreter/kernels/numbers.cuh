/* Arithmetic. The host's 16-bit and 8-bit numbers are those of the toolkit's headers. */
template <class T, class Pair> __device__ void narrow_arithmetic(const T *in, T *out)
{
    const T a = in[3 * I], b = in[3 * I + 1], c = in[3 * I + 2];
    const Pair p(a, b), q(c, a);
    const T fused = ON_GPU(__hfma(a, b, c), T(double(float(a)) * float(b) + float(c)));
    const T singles[] = {a + b,
                         a - b,
                         a * b,
                         -a,
                         __habs(a),
                         __hmin(a, b),
                         __hmax(a, b),
                         a < b ? a : c,
                         T(float(a) * 1.001f),
                         T(int(a * b)),
                         T(I * 37),
                         T(double(float(a)) / 3),
                         fused,
                         __hadd_sat(a, b),
                         __hmul_sat(a, b)};
    const Pair pairs[] = {p + q, p - q, p * q, -p, __hmax2(p, q), __hlt2(p, q), __lowhigh2highlow(p), __habs2(q)};
    out += I * ROOM;
    for (T single : singles)
        *out++ = single;
    for (Pair pair : pairs) {
        *out++ = pair.x;
        *out++ = pair.y;
    }
}

__global__ void halves(const __half *in, __half *out)
{
    narrow_arithmetic<__half, __half2>(in, out);
}
__global__ void bfloats(const __nv_bfloat16 *in, __nv_bfloat16 *out)
{
    narrow_arithmetic<__nv_bfloat16, __nv_bfloat162>(in, out);
}

__global__ void eight_bit_reals(const float *in, float *out)
{
    const float2 pair = {in[I], in[I] / 4096};
    const float2 small = float2(__nv_fp8x2_e4m3(pair)), large = float2(__nv_fp8x2_e5m2(pair));
    out += I * ROOM;
    for (float value :
         {small.x, small.y, large.x, large.y, float(__nv_fp8_e4m3(__half(pair.x))), float(__nv_fp8_e5m2(pair.x * 999))})
        *out++ = value;
}

__global__ void wide_integers(const u64 *in, u64 *out)
{
    const u64 a = in[2 * I] >> I % 7 * 8, b = in[2 * I + 1] >> I % 61 | 2;
    const long long x = a, y = I % 2 ? b : 0 - b;
    const unsigned __int128 product = (unsigned __int128)a * b + a, shifted = product >> I % 128;
    const __int128 difference = (__int128)x * y - (__int128)b;
    const u64 results[] = {a / b,
                           a % b,
                           u64(x / y),
                           u64(x % y),
                           a / 1000003,
                           u64(x / -77),
                           u64(x % 10),
                           u64(product >> 64),
                           u64(shifted),
                           u64(shifted >> 64),
                           u64(product / (b + 5)),
                           u64(difference >> 64),
                           u64(x >> I % 64),
                           a << I % 64 | a >> (-I & 63),
                           u64(x < y ? x : y),
                           u64(float(x) / 4 + 0x1p62f),
                           u64(double(a) / 2)};
    out += I * ROOM;
    for (u64 result : results)
        *out++ = result;
}

__global__ void narrow_integers(const signed char *bytes, const short *shorts, const unsigned *words, int *out)
{
    const signed char c = bytes[I];
    const unsigned char u = bytes[I + 1];
    const short s = shorts[I], t = shorts[I + 1] | 1;
    const unsigned w = words[I], v = words[I + 1] | 1;
    const int results[] = {c * u,
                           c >> 3,
                           u >> 3,
                           (signed char)(c + u),
                           s / t,
                           s % t,
                           s * t,
                           short(s * t) >> 2,
                           s < t,
                           (unsigned short)s / 7,
                           s / 10,
                           int(w / v),
                           int(w) % int(v >> 9 | 1),
                           int(w) / 13,
                           int(w >> 7 & 0x1ff),
                           int(w << 5) >> 20,
                           int(w << (v & 31) | w >> (-v & 31)),
                           int(u64(w) * v >> 32),
                           abs(s),
                           c<0 != u> 99,
                           ON_GPU(__popc, __builtin_popcount)(w),
                           ON_GPU(__clz, __builtin_clz)(v >> I % 32 | 1),
                           ON_GPU(__ffs, __builtin_ffs)(w << I % 32),
                           int(ON_GPU(__byte_perm(w, 0, 0x123), __builtin_bswap32(w))),
                           int(ON_GPU(__vsadu4(w & 0xffff, v & 0xffff),
                                      abs(int(w & 255) - int(v & 255)) + abs(int(w >> 8 & 255) - int(v >> 8 & 255))))};
    out += I * ROOM;
    for (int result : results)
        *out++ = result;
}

template <class T> __device__ void library_functions(const T *in, T *out)
{
    const T x = in[2 * I], y = in[2 * I + 1], size = fabs(x);
    const T results[] = {exp(x),       exp2(x),        expm1(x),     log(size), log2(size),      log10(size),
                         log1p(size),  sin(x),         cos(x),       tan(x),    sin(x * T(1e9)), asin(x / 8),
                         acos(x / 8),  atan(x),        atan2(x, y),  sinh(x),   cosh(x),         tanh(x),
                         asinh(x),     erf(x),         erfc(x),      cbrt(x),   hypot(x, y),     pow(size, y),
                         lgamma(size), tgamma(size),   log(x),       sqrt(x),   fmod(x, y),      remainder(x, y),
                         floor(x),     ceil(x),        round(x),     rint(x),   trunc(x),        ldexp(x, I % 9),
                         fmin(x, y),   copysign(x, y), fma(x, y, x), x / y,     T(lrint(x)),     nextafter(x, y)};
    out += I * ROOM;
    for (T result : results)
        *out++ = result;
}

__global__ void float_functions(const float *in, float *out)
{
    library_functions(in, out);
}
__global__ void double_functions(const double *in, double *out)
{
    library_functions(in, out);
}

__global__ void fast_functions(const float *in, float *out)
{
    const float x = in[I], size = fabsf(x);
    out += I * ROOM;
    for (float result :
         {ON_GPU(__expf, expf)(x), ON_GPU(__logf, logf)(size), ON_GPU(__sinf, sinf)(x), ON_GPU(__cosf, cosf)(x),
          ON_GPU(__powf, powf)(size, 1.5f), ON_GPU(rsqrtf(size), 1 / sqrtf(size)), ON_GPU(__fdividef(3, x), 3 / x),
          ON_GPU(__saturatef(x), fminf(fmaxf(x, 0), 1))})
        *out++ = result;
}
