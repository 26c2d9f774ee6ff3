/* Memory spaces and atomics. */
__constant__ short primes[8] = {2, 3, 5, 7, -11, 13};
__device__ double powers[2][3] = {{1, 2.5}, {-4, 8, 16}};
__device__ const char *const names[] = {"zero", "one", "three" + 2};
__device__ int written[256];

struct table {
    char tag;
    short entries[9];
    double scale;
};

__device__ __noinline__ int swap_through(int *place, int value)
{
    const int old = *place;
    *place = value;
    return old;
}

__global__ void spaces(table given, const int *in, int *out)
{
    __shared__ int tile[128];
    int own[16];
    const int t = threadIdx.x, key = __ldg(&in[I]) & 0xffff;
    for (int i = 0; i < 16; i++)
        own[i] = key * i;
    tile[t] = key;
    written[I] = key + 1;
    out += I * ROOM;
    int *places[] = {&own[key % 16], &tile[t], &written[I], &out[9]};
    out[0] = swap_through(places[key / 16 % 4], -key);
    __syncthreads();
    out[1] = own[key % 16] + own[key / 7 % 16];
    out[2] = tile[(t + 33) % blockDim.x];
    out[3] = written[I];
    out[4] = primes[key % 8];
    out[5] = 2 * powers[key % 2][key % 3];
    out[6] = names[key % 3][key / 3 % 3];
    out[7] = given.tag + given.entries[key % 9] * given.scale;
}

__global__ void mixed_widths(const uint4 *in, uchar4 *out)
{
    extern __shared__ uint4 staged[];
    staged[threadIdx.x] = in[I];
    __syncthreads();
    const unsigned char *bytes = (const unsigned char *)staged;
    const int t = threadIdx.x, n = blockDim.x;
    out[I] = make_uchar4(bytes[t], bytes[16 * n - 1 - t], ((const short *)staged)[3 * t] >> 5,
                         ((const u64 *)staged)[t] >> 37);
}

struct totals {
    int sum, difference, least, greatest, product;
    unsigned highest, both, either, parity, up, down, exchanged;
    u64 wide_sum, wide_parity;
    long long wide_least;
    double real_sum;
    float single_sum;
    unsigned tickets;
};

/* The order of the threads changes none of these. */
__device__ void accumulate(totals *to, int value)
{
    atomicAdd(&to->sum, value >> 12);
    atomicSub(&to->difference, value >> 12);
    atomicMin(&to->least, value);
    atomicMax(&to->greatest, value);
    atomicMax(&to->highest, unsigned(value));
    atomicAnd(&to->both, ~(1u << (value & 15)));
    atomicOr(&to->either, 1u << (value & 30));
    atomicXor(&to->parity, unsigned(value));
    atomicInc(&to->up, 17u);
    atomicDec(&to->down, 17u);
    atomicAdd(&to->wide_sum, u64(value) << 20);
    atomicXor(&to->wide_parity, u64(value) * value);
    atomicMin(&to->wide_least, value * 12345678ll);
    atomicAdd(&to->real_sum, double(value));
    atomicAdd(&to->single_sum, float(value >> 24));
    atomicXor(&to->exchanged, atomicExch(&to->tickets, 77u));
    for (int seen = 1, expected = 0; seen != expected;) {
        expected = seen;
        seen = atomicCAS(&to->product, expected, int(unsigned(expected) * (value | 1)));
    }
}

__global__ void global_atomics(const int *in, totals *out)
{
    accumulate(&out[in[I] >> 8 & 3], in[I]);
}

__global__ void shared_atomics(const int *in, totals *out)
{
    __shared__ totals own;
    if (threadIdx.x == 0)
        own = out[blockIdx.x];
    __syncthreads();
    accumulate(&own, in[I]);
    __syncthreads();
    if (threadIdx.x == 0)
        out[blockIdx.x] = own;
}

__global__ void narrow_atomics(const int *in, __half *halves, __half2 *pairs, __nv_bfloat16 *bfloats,
                               unsigned short *shorts)
{
    const int bin = in[I] >> 8 & 7;
    atomicAdd(&halves[bin], __half(in[I] & 3));
    atomicAdd(&pairs[bin], __half2(__half(1), __half(in[I] & 7)));
    /* Before sm_90 this starts with a plain load, which would race with other threads. */
    atomicAdd(&bfloats[I], __nv_bfloat16(in[I] & 255));
    atomicCAS(&shorts[I], (unsigned short)(in[I] & 1), (unsigned short)in[I]);
}

/* The block that ends last adds up what all have left. */
__global__ void last_block_sums(const int *in, int *partial, unsigned *finished, int *total)
{
    __shared__ bool last;
    atomicAdd(&partial[blockIdx.x], in[I]);
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        last = atomicInc(finished, gridDim.x) == gridDim.x - 1;
    __syncthreads();
    if (last && threadIdx.x < gridDim.x)
        atomicAdd(total, ((volatile int *)partial)[threadIdx.x]);
}

__global__ void spin_lock(const int *in, int *lock, volatile int *total)
{
    while (atomicCAS(lock, 0, 1) != 0)
        continue;
    __threadfence();
    *total = *total + in[I];
    __threadfence();
    atomicExch(lock, 0);
}

__global__ void asynchronous_copies(const int4 *in, int *out)
{
    __shared__ int4 wide[128];
    __shared__ int2 middle[128];
    __shared__ int narrow[128];
    const int t = threadIdx.x, other = blockDim.x - 1 - t;
    __pipeline_memcpy_async(&wide[t], &in[I], 16, t % 5 * 4);
    __pipeline_memcpy_async(&middle[t], &in[I].z, 8, 3);
    __pipeline_memcpy_async(&narrow[t], &in[I].y, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    out += I * ROOM;
    for (int value :
         {wide[other].x, wide[other].y, wide[other].z, wide[other].w, middle[other].x, middle[other].y, narrow[other]})
        *out++ = value;
}
