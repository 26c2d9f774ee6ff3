/* HIP's calls that CUDA lacks, or has with other structs or numbers, in terms of CUDA's. */
#include <link.h>
#include <stdlib.h>

#include "dryrun/memory.h"
#include "dryrun/streams.h"
#include "readers/binaries/linkage.h"

enum {
    NEWEST_ROCM = 7
};

static int read_rocm_major(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size, (void)unused;
    const lf_linkage linkage = lf_read_linkage(lf_rt.arena, *object->dlpi_name ? object->dlpi_name : "/proc/self/exe");
    const char *needed = lf_needed_library(&linkage, "libamdhip64.so.");
    return needed ? (int)strtol(strrchr(needed, '.') + 1, NULL, 10) : 0;
}

int lf_rocm_major(void)
{
    static int major;
    major = major ? major : dl_iterate_phdr(read_rocm_major, NULL);
    return major = major ? major : NEWEST_ROCM;
}

/* ROCm 5 has 0 for the host's memory and 1 for the device's, and refuses memory that it does not know. */
API(api_error, hipPointerGetAttributes, (hip_pointer_attributes * attributes, const void *pointer))
{
    ENTER;
    const lf_buffer_object *buffer = lf_buffer_at(pointer);
    const bool old = lf_rocm_major() == 5;
    cuda_pointer_attributes same;
    REQUIRE(attributes && (buffer || !old), API_INVALID_VALUE);
    cudaPointerGetAttributes(&same, pointer);
    *attributes = (hip_pointer_attributes){old ? same.type == LF_MEMORY_DEVICE : same.type,
                                           same.device,
                                           same.devicePointer,
                                           buffer ? same.hostPointer : NULL,
                                           same.type == LF_MEMORY_MANAGED,
                                           buffer ? buffer->flags : 0};
    return API_SUCCESS;
}

API(api_error, hipMemGetAddressRange, (void **start, size_t *size, void *pointer))
{
    ENTER;
    const lf_buffer_object *buffer = lf_buffer_at(pointer);
    REQUIRE(buffer, API_INVALID_VALUE);
    if (start)
        *start = lf_pointer_to(buffer);
    if (size)
        *size = (size_t)buffer->allocation.size;
    return API_SUCCESS;
}

API(api_error, hipMemPtrGetInfo, (void *pointer, size_t *size))
{
    return hipMemGetAddressRange(NULL, size, pointer);
}

API(api_error, hipExtMallocWithFlags, (void **pointer, size_t size, unsigned flags))
{
    return flags == 0 ? cudaMalloc(pointer, size) : lf_lack_call("hipExtMallocWithFlags, with flags");
}

API(api_error, hipMemAllocPitch, (void **pointer, size_t *pitch, size_t width, size_t height, unsigned element_size))
{
    (void)element_size;
    return cudaMallocPitch(pointer, pitch, width, height);
}

static api_error fill(const char *call, void *to, uint32_t value, size_t value_size, size_t count, void *stream)
{
    REQUIRE(count <= INT64_MAX / value_size, API_INVALID_VALUE);
    const size_t size = count * value_size;
    return lf_fill(call, (api_pitched_pointer){to, size, size, 1}, (api_extent){size, 1, 1}, value, value_size, stream,
                   NULL);
}

API(api_error, hipMemsetD8, (void *to, uint8_t value, size_t count))
{
    return fill("MemsetD8", to, value, sizeof value, count, NULL);
}

API(api_error, hipMemsetD8Async, (void *to, uint8_t value, size_t count, void *stream))
{
    return fill("MemsetD8Async", to, value, sizeof value, count, stream);
}

API(api_error, hipMemsetD16, (void *to, uint16_t value, size_t count))
{
    return fill("MemsetD16", to, value, sizeof value, count, NULL);
}

API(api_error, hipMemsetD16Async, (void *to, uint16_t value, size_t count, void *stream))
{
    return fill("MemsetD16Async", to, value, sizeof value, count, stream);
}

API(api_error, hipMemsetD32, (void *to, uint32_t value, size_t count))
{
    return fill("MemsetD32", to, value, sizeof value, count, NULL);
}

API(api_error, hipMemsetD32Async, (void *to, uint32_t value, size_t count, void *stream))
{
    return fill("MemsetD32Async", to, value, sizeof value, count, stream);
}

API(api_error, hipExtLaunchKernel,
    (const void *handle, api_dim3 grid, api_dim3 block, void **arguments, size_t dynamic_smem, void *stream,
     void *start, void *stop, int flags))
{
    (void)flags;
    api_error error = start ? cudaEventRecord(start, stream) : API_SUCCESS;
    error = error ? error : cudaLaunchKernel(handle, grid, block, arguments, dynamic_smem, stream);
    return error || !stop ? error : cudaEventRecord(stop, stream);
}

static cuda_kernel_node as_cuda(const hip_kernel_node *kernel)
{
    return (cuda_kernel_node){kernel->func,           kernel->gridDim,      kernel->blockDim,
                              kernel->sharedMemBytes, kernel->kernelParams, kernel->extra};
}

API(api_error, hipGraphAddKernelNode,
    (void **node, lf_graph *graph, void *const *after, size_t count, const hip_kernel_node *kernel))
{
    REQUIRE(kernel, API_INVALID_VALUE);
    const cuda_kernel_node same = as_cuda(kernel);
    return cudaGraphAddKernelNode(node, graph, after, count, &same);
}

API(api_error, hipGraphExecKernelNodeSetParams, (lf_graph * instance, void *node, const hip_kernel_node *kernel))
{
    REQUIRE(kernel, API_INVALID_VALUE);
    const cuda_kernel_node same = as_cuda(kernel);
    return cudaGraphExecKernelNodeSetParams(instance, node, &same);
}

API(api_error, hipGraphAddMemsetNode,
    (void **node, lf_graph *graph, void *const *after, size_t count, const hip_memset_node *set))
{
    REQUIRE(set, API_INVALID_VALUE);
    const cuda_memset_node same = {set->dst, set->pitch, set->value, set->elementSize, set->width, set->height};
    return cudaGraphAddMemsetNode(node, graph, after, count, &same);
}

API(api_error, hipGraphExecUpdate, (lf_graph * instance, lf_graph *graph, void **failed, int *result))
{
    if (failed)
        *failed = NULL;
    return cudaGraphExecUpdate(instance, graph, result);
}

/* These return no error, so they cannot fail as the calls that are lacking do. */
API(const char *, hipKernelNameRef, (const void *handle))
{
    const char *name = NULL;
    cudaFuncGetName(&name, handle);
    return name;
}

API(const char *, hipKernelNameRefByPtr, (const void *handle, void *stream))
{
    (void)stream;
    return hipKernelNameRef(handle);
}

API(const char *, hipApiName, (uint32_t id))
{
    (void)id;
    lf_lack_call("hipApiName");
    return "unknown";
}

API(void, __hipGetPCH, (const char **header, unsigned *size))
{
    lf_lack_call("__hipGetPCH");
    *header = NULL;
    *size = 0;
}
