// Kernels that carry a limit of their own. TENSOR_MEMORY needs sm_100a, and the others sm_90.
#ifdef TENSOR_MEMORY
extern "C" __global__ void tensor(unsigned *o)
{
    __shared__ unsigned a;
    asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], 512;" ::"r"(
        (unsigned)__cvta_generic_to_shared(&a)));
    __syncthreads();
    o[threadIdx.x] = a;
    asm volatile("tcgen05.dealloc.cta_group::1.sync.aligned.b32 %0, 512;" ::"r"(a));
}
extern "C" __global__ void plain(unsigned *o) { o[threadIdx.x] = 1; }
#else
extern "C" __global__ void __launch_bounds__(128) bounded(unsigned *o) { o[threadIdx.x] = 1; }
extern "C" __global__ void __cluster_dims__(4, 1, 1) four(unsigned *o) { o[threadIdx.x] = 1; }
extern "C" __global__ void __launch_bounds__(256, 1, 2) up_to_two(unsigned *o) { o[threadIdx.x] = 1; }
extern "C" __global__ void __cluster_dims__() any_cluster(unsigned *o) { o[threadIdx.x] = 1; }
extern "C" __global__ void __block_size__((128, 1, 1), (4, 1, 1)) in_clusters(unsigned *o) { o[threadIdx.x] = 1; }
extern "C" __global__ void deep(unsigned *o, int n)
{
    volatile unsigned a[150000];
    for (int i = 0; i < n; i++)
        a[o[i]] = i;
    o[0] = a[o[1]];
}

__shared__ unsigned common[8192];
__device__ __noinline__ unsigned swap(unsigned x)
{
    common[threadIdx.x] = x;
    __syncthreads();
    return common[x];
}
extern "C" __global__ void tiled(unsigned *o)
{
    __shared__ unsigned own[2048];
    own[threadIdx.x] = swap(*o);
    __syncthreads();
    *o = own[*o];
}
#endif
