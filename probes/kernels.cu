/*
 * The probe kernels, for NVRTC and hipRTC alike. They follow kernel_args.h, and are plain C but for the vendors'
 * keywords, so tests that have no toolkit run them on the host.
 *
 * With LF_RESIDE defined this is the one kernel `reside`, shaped by LF_REGS, LF_STATIC_SMEM, LF_BARRIERS and LF_BOUND.
 * Without, it is all the others.
 *
 * No kernel waits for another block or for the host, and every wait on a timer also counts its polls.
 */
#ifndef KERNEL
#define KERNEL extern "C" __global__ void
#endif

#if defined(__CUDACC__) && !defined(__HIP__)

/* Nanoseconds, though older GPUs advance it only once a microsecond. Unlike clock(), it ignores throttling. */
LF_DEVICE unsigned ticks_now(void)
{
    unsigned ticks;
    asm volatile("mov.u32 %0, %%globaltimer_lo;" : "=r"(ticks) : : "memory");
    return ticks;
}

LF_DEVICE unsigned cycles_now(void)
{
    unsigned cycles;
    asm volatile("mov.u32 %0, %%clock;" : "=r"(cycles) : : "memory");
    return cycles;
}

/* A poll takes more than two nanoseconds. */
LF_DEVICE unsigned polls_for(unsigned ticks)
{
    return ticks / 2;
}

LF_DEVICE unsigned sm_key(void)
{
    unsigned id;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(id));
    return id % LF_SM_KEYS;
}

#elif defined(__HIP__)

/* The counter runs at 25 or 100 MHz and serves the whole GPU, so each wave sleeps 2048 clocks between readings. */
LF_DEVICE unsigned ticks_now(void)
{
    __builtin_amdgcn_s_sleep(32);
#if LF_GFX >= 0x1100
    unsigned ticks;
    asm volatile("s_sendmsg_rtn_b32 %0, sendmsg(MSG_RTN_GET_REALTIME)\n"
#if LF_GFX >= 0x1200
                 "s_wait_kmcnt 0"
#else
                 "s_waitcnt lgkmcnt(0)"
#endif
                 : "=s"(ticks)
                 :
                 : "memory");
    return ticks;
#else
    return (unsigned)__builtin_amdgcn_s_memrealtime();
#endif
}

/* RDNA's counter of cycles can have as few as 20 bits, and wrap unseen. */
LF_DEVICE unsigned cycles_now(void)
{
#if LF_GFX >= 0x1000
    return 0;
#else
    return (unsigned)__builtin_amdgcn_s_memtime();
#endif
}

LF_DEVICE unsigned polls_for(unsigned ticks)
{
    return ticks / 4;
}

#define HARDWARE_BITS(reg, first, count) __builtin_amdgcn_s_getreg(((count)-1) << 11 | (first) << 6 | (reg))

/* Where the wave runs. HIP's __smid leaves out fields on some targets, which would make two CUs look like one. */
LF_DEVICE unsigned sm_key(void)
{
#if LF_GFX >= 0x1000  /* HW_ID1: the WGP, shader array and shader engine */
    return HARDWARE_BITS(23, 10, 4) | HARDWARE_BITS(23, 16, 1) << 4 | HARDWARE_BITS(23, 18, 3) << 5;
#elif LF_GFX >= 0x940 /* as below, and XCC_ID for the die */
    return HARDWARE_BITS(4, 8, 8) | HARDWARE_BITS(20, 0, 4) << 8;
#else                 /* HW_ID: the CU, shader array and shader engine */
    return HARDWARE_BITS(4, 8, 8);
#endif
}

#endif

LF_DEVICE void hold(unsigned ticks)
{
    const unsigned start = ticks_now();
    LF_KEEP_LOOP
    for (unsigned polls = polls_for(ticks); polls > 0 && ticks_now() - start < ticks; polls--) {
    }
}

#ifdef LF_RESIDE

#define TEXT(x) #x
#define TEXT_OF(x) TEXT(x)

/* Never run. It is here for the resources that it makes the kernel ask for. */
LF_DEVICE void claim_resources(lf_probe_args args)
{
#if defined(LF_REGS) && defined(__HIP__)
    asm volatile("" : : : "v" TEXT_OF(LF_LAST_REG));
#elif defined(LF_REGS) /* more values than --maxrregcount has room for */
    ((float *)args.out)[threadIdx.x] = lf_churn((float)threadIdx.x, args.steps);
#endif
#ifdef LF_STATIC_SMEM
    __shared__ volatile char claimed[LF_STATIC_SMEM];
    claimed[threadIdx.x] = 1;
    ((char *)args.out)[threadIdx.x] = claimed[args.steps];
#endif
#ifdef LF_BARRIERS
    asm volatile("bar.sync %0;" : : "n"(LF_BARRIERS - 1));
#endif
    ((unsigned *)args.out)[0] = 0;
}

#ifdef LF_BOUND
#define BOUND __launch_bounds__(LF_BOUND)
#elif defined(LF_REGS) && defined(LF_AS_PTX) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1204
#define BOUND __maxnreg__(LF_REGS) /* --maxrregcount does not reach the driver's compiler */
#else
#define BOUND
#endif

/*
 * Each block stays for `ticks`, and signs in and out of the census at `out`, if there is one. A block is counted only
 * while it holds its resources, so only preemption can make a peak too high.
 */
KERNEL BOUND reside(lf_probe_args args)
{
    lf_census *census = (lf_census *)args.out;
    if ((threadIdx.x | threadIdx.y | threadIdx.z) == 0) {
        const unsigned sm = sm_key();
        if (census) {
            atomicMax(&census->peak[sm], atomicAdd(&census->live[sm], 1U) + 1);
            if (*(volatile unsigned *)&census->finished == 0)
                atomicAdd(&census->first_wave, 1U);
        }
        hold(args.ticks);
        if (census) {
            atomicAdd(&census->finished, 1U);
            atomicSub(&census->live[sm], 1U);
            __threadfence();
        }
    }
    /* A warp that left early would hand its slot and registers to the next block. */
    __syncthreads();
    if (args.steps > 0)
        claim_resources(args);
}

#else

LF_DEVICE unsigned thread_x(void)
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

LF_DEVICE unsigned thread_y(void)
{
    return blockIdx.y * blockDim.y + threadIdx.y;
}

#define FOR_EACH_I(count) for (unsigned i = thread_x(); i < (count); i += gridDim.x * blockDim.x)

/* Tools */

KERNEL idle(lf_probe_args args)
{
    (void)args;
}

KERNEL delay(lf_probe_args args)
{
    hold(args.ticks);
}

/* Watches the timer for `ticks`. A jump of more than `steps` ticks is time that the GPU gave to another process. */
KERNEL watch(lf_probe_args args)
{
    const unsigned start = ticks_now(), first_cycle = cycles_now();
    unsigned last = start, lost = 0;
    for (unsigned polls = polls_for(args.ticks); polls > 0 && last - start < args.ticks; polls--) {
        const unsigned now = ticks_now();
        lost += now - last > args.steps ? now - last : 0;
        last = now;
    }
    const lf_watch seen = {last - start, lost, cycles_now() - first_cycle};
    *(lf_watch *)args.out = seen;
}

KERNEL make_input(lf_probe_args args)
{
    FOR_EACH_I(args.width)
        ((float *)args.out)[i] = lf_input_at(i);
}

/* The slots add up to a sum that depends on every word and on its place. */
KERNEL checksum(lf_probe_args args)
{
    unsigned long long sum = 0;
    FOR_EACH_I(args.width)
        sum += ((const unsigned *)args.in)[i] * (2ULL * i + 1);
    atomicAdd((unsigned long long *)args.out + thread_x() % LF_CHECKSUM_SLOTS, sum);
}

/* Calibration */

KERNEL stream_copy(lf_probe_args args)
{
    FOR_EACH_I(args.width)
        ((float4 *)args.out)[i] = ((const float4 *)args.in)[i];
}

/* Each load's address depends on the last one's value. Every launch goes on from where the one before stopped. */
KERNEL chase(lf_probe_args args)
{
    unsigned place = *(unsigned *)args.out;
    LF_KEEP_LOOP
    for (unsigned step = 0; step < args.steps; step++)
        place = (place + LF_CHASE_STRIDE + ((const unsigned *)args.in)[place]) & (args.width - 1);
    *(unsigned *)args.out = place;
}

/*
 * Workloads. Each gives the same result with any block, and those that loop with any grid. Records know them by name,
 * so one that comes to do other work needs a new name.
 */

KERNEL elementwise(lf_probe_args args)
{
    const unsigned i = thread_x();
    if (i < args.width)
        ((float *)args.out)[i] = 2 * ((const float *)args.in)[i] + 1;
}

KERNEL grid_stride(lf_probe_args args)
{
    FOR_EACH_I(args.width)
        ((float *)args.out)[i] = 2 * ((const float *)args.in)[i] + 1;
}

extern __shared__ unsigned partial_sums[]; /* one for each thread */

/* The sum is thread 0's. */
LF_DEVICE unsigned block_sum(unsigned value)
{
    partial_sums[threadIdx.x] = value;
    for (unsigned count = blockDim.x; count > 1; count = (count + 1) / 2) {
        __syncthreads();
        if (threadIdx.x < count / 2)
            partial_sums[threadIdx.x] = value += partial_sums[threadIdx.x + (count + 1) / 2];
    }
    return value;
}

KERNEL reduction(lf_probe_args args)
{
    unsigned sum = 0;
    FOR_EACH_I(args.width)
        sum += ((const unsigned *)args.in)[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        atomicAdd((unsigned *)args.out, sum);
}

KERNEL row_reduction(lf_probe_args args)
{
    for (unsigned row = blockIdx.x; row < args.height; row += gridDim.x) {
        unsigned sum = 0;
        for (unsigned x = threadIdx.x; x < args.width; x += blockDim.x)
            sum += ((const unsigned *)args.in)[row * args.width + x];
        sum = block_sum(sum);
        if (threadIdx.x == 0)
            ((unsigned *)args.out)[row] = sum;
        __syncthreads();
    }
}

KERNEL transpose(lf_probe_args args)
{
    const unsigned x = thread_x(), y = thread_y();
    if (x < args.width && y < args.height)
        ((float *)args.out)[x * args.height + y] = ((const float *)args.in)[y * args.width + x];
}

/* Five points. Beyond an edge, the centre stands in. */
KERNEL stencil(lf_probe_args args)
{
    const unsigned x = thread_x(), y = thread_y(), i = y * args.width + x;
    const float *in = (const float *)args.in;
    if (x < args.width && y < args.height)
        ((float *)args.out)[i] = 4 * in[i] + in[x > 0 ? i - 1 : i] + in[x + 1 < args.width ? i + 1 : i] +
                                 in[y > 0 ? i - args.width : i] + in[y + 1 < args.height ? i + args.width : i];
}

KERNEL __launch_bounds__(LF_HEAVY_BOUND) register_heavy(lf_probe_args args)
{
    const unsigned i = thread_x();
    if (i < args.width)
        ((float *)args.out)[i] = lf_churn(((const float *)args.in)[i], args.steps);
}

#endif
