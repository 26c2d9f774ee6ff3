/* What threads do together. */
constexpr unsigned ALL = ~0u;

__global__ void shuffles(const u64 *in, u64 *out)
{
    const u64 wide = in[I];
    const unsigned word = wide;
    out += I * ROOM;
    for (int width = 2; width <= 32; width *= 2) {
        *out++ = __shfl_sync(ALL, word, word >> 9 & 63, width);
        *out++ = __shfl_up_sync(ALL, word, width / 3 + 1, width);
        *out++ = __shfl_down_sync(ALL, wide, width / 3 + 1, width);
        *out++ = __shfl_xor_sync(ALL, double(word), width - 1, width);
    }
}

__global__ void votes(const unsigned *in, unsigned *out)
{
    const unsigned value = in[I];
    out += I * ROOM;
    for (bool holds : {value % 2 == 0, value % 50 == 0, value % 50 != 0, I < 40}) {
        *out++ = __ballot_sync(ALL, holds);
        *out++ = __any_sync(ALL, holds);
        *out++ = __all_sync(ALL, holds);
        *out++ = __uni_sync(ALL, !holds);
        *out++ = __syncthreads_count(holds);
        *out++ = __syncthreads_and(holds);
        *out++ = __syncthreads_or(holds);
    }
}

__global__ void matches_and_reductions(const unsigned *in, unsigned *out)
{
    const unsigned value = in[I], group = __match_any_sync(ALL, value % 5);
    int same;
    out += I * ROOM;
    *out++ = group;
    *out++ = __match_any_sync(ALL, u64(value % 3) << 40);
    *out++ = __match_all_sync(ALL, I / 48, &same);
    *out++ = same;
    for (unsigned mask : {ALL, group}) {
        *out++ = __reduce_add_sync(mask, value);
        *out++ = __reduce_min_sync(mask, value);
        *out++ = __reduce_max_sync(mask, int(value));
        *out++ = __reduce_and_sync(mask, value | 0xff00);
        *out++ = __reduce_or_sync(mask, value & 0x10101);
        *out++ = __reduce_xor_sync(mask, value);
    }
}

/* Lanes leave the loop one by one, and those that stay go on exchanging. */
__global__ void shrinking_masks(const unsigned *in, unsigned *out)
{
    __shared__ unsigned passed[128];
    unsigned value = in[I], mask = ALL;
    const int trips = value % 9;
    for (int trip = 0;; trip++) {
        mask = __ballot_sync(mask, trip < trips);
        if (trip >= trips)
            break;
        value = value * 3 + __shfl_sync(mask, value, ON_GPU(__ffs, __builtin_ffs)(mask) - 1);
    }
    passed[threadIdx.x] = value;
    if (value & 1)
        __syncwarp();
    else
        __syncwarp();
    out[I] = passed[threadIdx.x ^ 5];
}

/* One warp fills a buffer for two others, and the fourth takes no part. */
__global__ void named_barriers(const unsigned *in, unsigned *out)
{
    __shared__ unsigned buffer[32];
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32, full = 1, empty = 2;
    for (int round = 0; round < 5 && warp < 3; round++) {
        if (warp == 0) {
            buffer[lane] = in[I + round];
            barrier_arrive(full, 96);
            barrier_sync(empty, 96);
        } else {
            barrier_sync(full, 96);
            out[I] = out[I] * 7 + buffer[(lane + warp) % 32];
            barrier_arrive(empty, 96);
        }
    }
}

__global__ void bitonic_sort(unsigned *data)
{
    __shared__ unsigned keys[128];
    const unsigned t = threadIdx.x;
    keys[t] = data[I];
    for (unsigned size = 2; size <= blockDim.x; size *= 2) {
        for (unsigned stride = size / 2; stride > 0; stride /= 2) {
            __syncthreads();
            if ((t ^ stride) > t && (keys[t] > keys[t ^ stride]) == !(t & size)) {
                const unsigned own = keys[t];
                keys[t] = keys[t ^ stride];
                keys[t ^ stride] = own;
            }
        }
    }
    __syncthreads();
    data[I] = keys[t];
}
