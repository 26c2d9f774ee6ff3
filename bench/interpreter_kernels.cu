// The kernels of interpreter_speed.py. With these macros the same text is OpenCL, for Oclgrind.
#ifdef __OPENCL_VERSION__
#define KERNEL kernel void
#define GLOBAL global
#define SHARED local
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#define THREAD(axis, name) ((int)get_local_id(axis))
#define INDEX(axis, name) ((int)get_global_id(axis))
#else
#define KERNEL extern "C" __global__ void
#define GLOBAL
#define SHARED __shared__
#define SYNC() __syncthreads()
#define THREAD(axis, name) ((int)threadIdx.name)
#define INDEX(axis, name) ((int)(blockIdx.name * blockDim.name + threadIdx.name))
#endif

KERNEL saxpy(int n, GLOBAL const float *x, GLOBAL float *y)
{
    const int i = INDEX(0, x);
    if (i < n)
        y[i] = 2.5f * x[i] + y[i];
}

KERNEL tiled_product(int n, GLOBAL const float *a, GLOBAL const float *b, GLOBAL float *c)
{
    SHARED float left[16][16], right[16][16];
    const int x = THREAD(0, x), y = THREAD(1, y), column = INDEX(0, x), row = INDEX(1, y);
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        left[y][x] = a[row * n + start + x];
        right[y][x] = b[(start + y) * n + column];
        SYNC();
        for (int k = 0; k < 16; k++)
            sum += left[y][k] * right[k][x];
        SYNC();
    }
    c[row * n + column] = sum;
}
