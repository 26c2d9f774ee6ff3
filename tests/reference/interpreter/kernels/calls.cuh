/* Calls and other jumps. */
__device__ __noinline__ unsigned fibonacci(unsigned n)
{
    return n < 2 ? n : fibonacci(n - 1) * 3 + fibonacci(n - 2);
}

__device__ __noinline__ unsigned digits_reversed(unsigned n, unsigned *scale)
{
    unsigned inner = 1;
    const unsigned rest = n < 10 ? 0 : digits_reversed(n / 10, &inner);
    *scale = inner * 10;
    return n % 10 * inner + rest;
}

__global__ void branching_recursion(const unsigned *in, unsigned *out)
{
    out[I] = fibonacci(in[I] % 8);
}

__global__ void linear_recursion(const unsigned *in, unsigned *out)
{
    unsigned scale;
    out[I] = digits_reversed(in[I] >> I % 32, &scale);
    out[I] += scale;
}

__device__ unsigned twice(unsigned a, unsigned b)
{
    return 2 * a + b;
}
__device__ unsigned mixed(unsigned a, unsigned b)
{
    return a ^ b >> 3;
}
__device__ unsigned larger(unsigned a, unsigned b)
{
    return a > b ? a : b;
}
__device__ unsigned (*operations[])(unsigned, unsigned) = {twice, mixed, larger};

__global__ void function_pointers(const unsigned *in, unsigned *out)
{
    out[I] = operations[in[I] % 3](in[I], operations[I % 3](in[I + 1], I));
}

struct shape {
    unsigned size;
    __device__ virtual unsigned area() const
    {
        return size * size;
    }
};

struct triangle : shape {
    __device__ unsigned area() const override
    {
        return size * (size + 1) / 2;
    }
};

__device__ __noinline__ unsigned area_of(const shape *any)
{
    return any->area();
}

__global__ void virtual_calls(const unsigned *in, unsigned *out)
{
    shape square;
    triangle half;
    square.size = half.size = in[I] >> 20;
    out[I] = area_of(in[I] & 1 ? &square : &half);
}

struct record {
    signed char tag;
    short counts[5];
    double weight;
};

__device__ __noinline__ record advanced(record r, signed char step, bool doubles)
{
    r.counts[step & 3] += step;
    r.weight *= doubles ? 2 : r.tag;
    r.tag = step;
    return r;
}

__global__ void structs_by_value(const int *in, double *out)
{
    const record first = {(signed char)in[I], {1, -2, 3, -4, 5}, in[I] / 7.0};
    const record last = advanced(advanced(first, in[I] >> 8, I % 2), in[I] >> 16, false);
    out[I] = last.weight + last.counts[I % 5] * last.tag + first.counts[I % 4];
}

__device__ __noinline__ unsigned keep(unsigned value, bool first)
{
    __shared__ unsigned kept[128];
    const unsigned before = first ? 0 : kept[threadIdx.x];
    kept[threadIdx.x] = value;
    return before;
}

__global__ void shared_in_a_function(const unsigned *in, unsigned *out)
{
    keep(in[I], true);
    out[I] = keep(0, false);
}

__global__ void messages(const int *in, int *out)
{
    assert(in[I] >= 0);
    ON_GPU(printf("%d of %s: %f\n", I, "all", in[I] / 2.0), (void)0);
    out[I] = in[I] + 1;
}

__global__ void jumps(const unsigned *in, unsigned *out)
{
    unsigned state = in[I];
    if (state & 1)
        goto middle;
    for (; state % 11 != 0; state = state * 5 + 1) {
        state ^= state >> 7;
    middle:
        switch (state >> 4 & 7) {
        case 0:
            out[I] += 3;
            continue;
        case 1:
            out[I] *= 5;
            [[fallthrough]];
        case 2:
            out[I] ^= state;
            break;
        case 3:
            return;
        case 4:
            state += out[I];
            break;
        case 5:
            for (unsigned k = 0; k < state % 5; k++)
                out[I] += in[k];
            break;
        default:
            out[I]--;
        }
    }
    out[I] += state;
}
