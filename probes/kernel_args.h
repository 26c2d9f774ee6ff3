/* What the host and the probe kernels share. This text is put before kernels.cu, so it includes nothing. */
#ifndef PROBES_KERNEL_ARGS_H
#define PROBES_KERNEL_ARGS_H

#if defined(__CUDACC__) || defined(__HIP__)
#define LF_DEVICE __device__ inline __attribute__((always_inline))
#define LF_UNROLL _Pragma("unroll")
#define LF_KEEP_LOOP _Pragma("unroll 1")
#else
#define LF_DEVICE static inline
#define LF_UNROLL
#define LF_KEEP_LOOP
#endif

/* The one parameter of every kernel. */
typedef struct lf_probe_args {
    const void *in;
    void *out;
    unsigned width, height; /* in items */
    unsigned ticks;         /* how long to wait, on the GPU's real-time counter */
    unsigned steps;
} lf_probe_args;

enum {
    LF_SM_KEYS = 4096, /* SMs are numbered with gaps, so there is room for far more than exist */
    LF_CHECKSUM_SLOTS = 256,
    LF_INPUT_VALUES = 4096,
    LF_CHASE_STRIDE = 33 * 32, /* in words: an odd number of cache lines, so that no line comes twice */
    LF_HEAVY_BOUND = 512,
    LF_HEAVY_ROUNDS = 8
};

/* What the blocks of `reside` report. */
typedef struct lf_census {
    unsigned finished;
    unsigned first_wave; /* the blocks that started before any had finished */
    unsigned peak[LF_SM_KEYS];
    unsigned live[LF_SM_KEYS];
} lf_census;

/* What `watch` reports. */
typedef struct lf_watch {
    unsigned ticks, lost_ticks;
    unsigned cycles; /* of the SM's clock; 0 if it cannot be read */
} lf_watch;

/* Whole numbers, so that sums are exact and results can be compared bit for bit. */
LF_DEVICE float lf_input_at(unsigned index)
{
    return (float)((index * 2654435761U >> 20) % LF_INPUT_VALUES);
}

#ifndef LF_LIVE_VALUES
#define LF_LIVE_VALUES 80
#endif

/* Arithmetic that keeps LF_LIVE_VALUES registers in use. Halving is exact, so fused multiply-adds change nothing. */
LF_DEVICE float lf_churn(float seed, unsigned rounds)
{
    float values[LF_LIVE_VALUES], sum = 0;
    LF_UNROLL
    for (int i = 0; i < LF_LIVE_VALUES; i++)
        values[i] = seed + (float)i;
    LF_KEEP_LOOP
    for (unsigned round = 0; round < rounds; round++) {
        LF_UNROLL
        for (int i = 0; i < LF_LIVE_VALUES; i++)
            values[i] = 0.5F * values[i] + values[(i + 7) % LF_LIVE_VALUES];
    }
    LF_UNROLL
    for (int i = 0; i < LF_LIVE_VALUES; i++)
        sum += values[i];
    return sum;
}

#endif
