// What HIP programs do, a scene for each argument. tests/reference/test_dry_run_hip.py runs it.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#define MUST(call)                                                                                                     \
    if (hipError_t error = call) {                                                                                     \
        std::printf("line %d: %s\n", __LINE__, hipGetErrorName(error));                                                \
        std::exit(1);                                                                                                  \
    }

__device__ int table[4];

__global__ void __launch_bounds__(256) fill(int *out, int value)
{
    __shared__ int tile[256];
    tile[threadIdx.x] = value + table[threadIdx.x % 4];
    __syncthreads();
    out[blockIdx.x * blockDim.x + threadIdx.x] = tile[255 - threadIdx.x];
}

static int *data;

static int word(int index)
{
    int value;
    MUST(hipMemcpyDtoH(&value, data + index, sizeof value));
    return value;
}

static void describe()
{
    hipDeviceProp_t device;
    hipFuncAttributes kernel;
    int blocks, grid, block, version;
    MUST(hipGetDeviceProperties(&device, 0));
    MUST(hipFuncGetAttributes(&kernel, (const void *)fill));
    MUST(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, fill, 256, 16384));
    MUST(hipOccupancyMaxPotentialBlockSize(&grid, &block, fill, 0, 0));
    MUST(hipRuntimeGetVersion(&version));
    std::printf("%s %s %d\n", device.name, device.gcnArchName, device.multiProcessorCount);
    std::printf("%zu %d %d %d\n", kernel.sharedSizeBytes, kernel.maxThreadsPerBlock, blocks, block);
    std::printf("%d\n", version / 10000000 == HIP_VERSION_MAJOR);
}

static void copy()
{
    int *pinned, back[4];
    unsigned flags;
    hipPointerAttribute_t attributes;
    MUST(hipHostMalloc(&pinned, 16, hipHostMallocPortable));
    MUST(hipHostGetFlags(&flags, pinned));
    MUST(hipMemsetD32(data, 0x01020304, 3));
    MUST(hipMemsetD16(data + 1, 0x0506, 1));
    MUST(hipMemsetD8(data + 2, 7, 3));
    MUST(hipMemcpyPeer(data + 4, 0, data, 0, 16));
    MUST(hipMemcpyDtoHAsync(pinned, data + 4, 16, nullptr));
    MUST(hipDeviceSynchronize());
    MUST(hipMemcpyToSymbol(HIP_SYMBOL(table), pinned, 16));
    MUST(hipMemcpyFromSymbol(back, HIP_SYMBOL(table), 16));
    std::printf("%x %x %x %x\n", back[0], back[1], back[2], back[3]);
    MUST(hipPointerGetAttributes(&attributes, data));
    // Later releases renamed its first member.
    std::printf("%d %d\n", flags == hipHostMallocPortable, *(hipMemoryType *)&attributes == hipMemoryTypeDevice);
    MUST(hipHostFree(pinned));
}

static void pool()
{
    hipMemPoolProps properties = {};
    hipMemPool_t made;
    uint64_t threshold = 1ull << 40, found = 0;
    properties.allocType = hipMemAllocationTypePinned;
    properties.location.type = hipMemLocationTypeDevice;
    MUST(hipMemPoolCreate(&made, &properties));
    MUST(hipMemPoolSetAttribute(made, hipMemPoolAttrReleaseThreshold, &threshold));
    MUST(hipMemPoolGetAttribute(made, hipMemPoolAttrReleaseThreshold, &found));
    MUST(hipMallocFromPoolAsync((void **)&data, 64, made, nullptr));
    MUST(hipMemsetD32Async(data, 9, 16, nullptr));
    std::printf("%d %d\n", found == threshold, word(15));
    MUST(hipMemPoolDestroy(made));
}

static void graph()
{
    hipStream_t stream;
    hipStreamCaptureStatus status;
    hipGraph_t growing, whole;
    hipGraphExec_t instance;
    hipGraphNode_t node;
    int value = 3;
    void *arguments[] = {&data, &value};
    hipKernelNodeParams kernel = {};
    kernel.func = (void *)fill;
    kernel.gridDim = dim3(5);
    kernel.blockDim = dim3(128);
    kernel.kernelParams = arguments;
    hipMemsetParams set = {};
    set.dst = data;
    set.elementSize = 4;
    set.value = 11;
    set.width = 2;
    set.height = 1;
    MUST(hipStreamCreate(&stream));
    MUST(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    MUST(hipStreamGetCaptureInfo_v2(stream, &status, nullptr, &growing, nullptr, nullptr));
    MUST(hipGraphAddMemsetNode(&node, growing, nullptr, 0, &set));
    MUST(hipStreamEndCapture(stream, &whole));
    MUST(hipGraphInstantiate(&instance, whole, nullptr, nullptr, 0));
    MUST(hipGraphLaunch(instance, stream));
    MUST(hipStreamSynchronize(stream));
    std::printf("%d %d %d\n", status == hipStreamCaptureStatusActive, word(1), word(2));
    MUST(hipGraphAddKernelNode(&node, whole, nullptr, 0, &kernel));
    MUST(hipGraphInstantiate(&instance, whole, nullptr, nullptr, 0));
    MUST(hipGraphLaunch(instance, stream));
    MUST(hipGraphLaunch(instance, stream));
}

int main(int count, char **words)
{
    const std::string scene = count > 1 ? words[1] : "";
    MUST(hipMalloc(&data, 1 << 20));
    if (scene == "describe") {
        describe();
    } else if (scene == "copy") {
        copy();
    } else if (scene == "pool") {
        pool();
    } else if (scene == "graph") {
        graph();
    } else if (scene == "launch") {
        fill<<<40, std::atoi(words[2]), std::atoi(words[3])>>>(data, 7); // the launch
        std::printf("%s\n", hipGetErrorName(hipGetLastError()));
        std::printf("read %d\n", word(0));
    } else if (scene == "allocate") {
        std::printf("%s\n", hipGetErrorName(hipMalloc(&data, std::strtoull(words[2], nullptr, 10) << 30)));
    } else if (scene == "lack") {
        hipIpcMemHandle_t handle;
        std::printf("%s %d\n", hipGetErrorName(hipIpcGetMemHandle(&handle, data)), hipCreateChannelDesc<short2>().y);
    }
}
