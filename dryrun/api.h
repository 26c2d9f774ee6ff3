/*
 * The types and numbers of the vendors' runtime API, as far as the calls here need them. CUDA's and HIP's agree unless
 * a name says whose it is. tests/reference/test_runtime_api.py holds them, and the calls, against the vendors' headers.
 */
#ifndef DRYRUN_API_H
#define DRYRUN_API_H

#include <stddef.h>
#include <stdint.h>

/* Defines a call of the API. */
#define API(type, name, parameters)                                                                                    \
    __attribute__((visibility("default"))) type name parameters;                                                       \
    type name parameters

typedef enum api_error {
    API_SUCCESS = 0,
    API_INVALID_VALUE = 1,
    API_OUT_OF_MEMORY = 2,
    API_INVALID_CONFIGURATION = 9,
    API_INVALID_PITCH = 12,
    API_INVALID_SYMBOL = 13,
    API_INVALID_DEVICE_FUNCTION = 98,
    API_NO_DEVICE = 100,
    API_INVALID_DEVICE = 101,
    API_NO_KERNEL_IMAGE = 209,
    API_INVALID_HANDLE = 400,
    API_ILLEGAL_STATE = 401,
    API_ILLEGAL_ADDRESS = 700,
    API_ASSERT = 710,
    API_ALREADY_REGISTERED = 712,
    API_NOT_REGISTERED = 713,
    API_MISALIGNED_ADDRESS = 716,
    API_LAUNCH_FAILURE = 719,
    API_NOT_SUPPORTED = 801,
    API_CAPTURE_UNSUPPORTED = 900
} api_error;

typedef struct api_dim3 {
    unsigned x, y, z;
} api_dim3;

typedef struct api_extent {
    size_t width, height, depth;
} api_extent;

typedef struct api_position {
    size_t x, y, z;
} api_position;

typedef struct api_pitched_pointer {
    void *ptr;
    size_t pitch, xsize, ysize;
} api_pitched_pointer;

typedef struct api_copy_3d {
    void *srcArray;
    api_position srcPos;
    api_pitched_pointer srcPtr;
    void *dstArray;
    api_position dstPos;
    api_pitched_pointer dstPtr;
    api_extent extent;
    int kind;
} api_copy_3d;

typedef struct cuda_pointer_attributes {
    int type, device;
    void *devicePointer, *hostPointer;
} cuda_pointer_attributes;

typedef struct hip_pointer_attributes {
    int type, device;
    void *devicePointer, *hostPointer;
    int isManaged;
    unsigned allocationFlags;
} hip_pointer_attributes;

typedef struct api_channel_format {
    int x, y, z, w, f;
} api_channel_format;

typedef struct api_pool_properties {
    int allocType, handleTypes;
    struct {
        int type, id;
    } location;
} api_pool_properties;

typedef struct cuda_function_attributes {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA, maxDynamicSharedSizeBytes;
    int preferredShmemCarveout, clusterDimMustBeSet, requiredClusterWidth, requiredClusterHeight, requiredClusterDepth;
    int clusterSchedulingPolicyPreference, nonPortableClusterSizeAllowed;
} cuda_function_attributes;

typedef struct hip_function_attributes {
    int binaryVersion, cacheModeCA;
    size_t constSizeBytes, localSizeBytes;
    int maxDynamicSharedSizeBytes, maxThreadsPerBlock, numRegs, preferredShmemCarveout, ptxVersion;
    size_t sharedSizeBytes;
} hip_function_attributes;

enum {
    API_FUNCTION_MAX_DYNAMIC_SMEM = 8,
    API_FUNCTION_CARVEOUT = 9,
    API_FUNCTION_CLUSTER_MUST_BE_SET = 10,
    API_FUNCTION_CLUSTER_WIDTH = 11, /* then its height and depth */
    API_FUNCTION_NONPORTABLE_CLUSTER = 14,
    API_FUNCTION_CLUSTER_SCHEDULING = 15,
    API_LAUNCH_COOPERATIVE = 2,
    API_LAUNCH_CLUSTER = 4,
    API_FOUR_BYTE_BANKS = 1,
    API_LOCATION_DEVICE = 1,
    API_POOL_RELEASE_THRESHOLD = 4 /* the attributes before it are switches, and those after it tell the usage */
};

typedef struct cuda_launch_attribute {
    int id;
    union {
        _Alignas(8) char pad[64];
        int cooperative;
        api_dim3 clusterDim;
    } val;
} cuda_launch_attribute;

typedef struct cuda_launch_config {
    api_dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    void *stream;
    cuda_launch_attribute *attrs;
    unsigned numAttrs;
} cuda_launch_config;

typedef struct cuda_kernel_node {
    void *func;
    api_dim3 gridDim, blockDim;
    unsigned sharedMemBytes;
    void **kernelParams, **extra;
} cuda_kernel_node;

typedef struct cuda_memset_node {
    void *dst;
    size_t pitch;
    unsigned value, elementSize;
    size_t width, height;
} cuda_memset_node;

typedef struct hip_kernel_node {
    api_dim3 blockDim;
    void **extra;
    void *func;
    api_dim3 gridDim;
    void **kernelParams;
    unsigned sharedMemBytes;
} hip_kernel_node;

typedef struct hip_memset_node {
    void *dst;
    unsigned elementSize;
    size_t height, pitch;
    unsigned value;
    size_t width;
} hip_memset_node;

typedef struct api_host_node {
    void (*fn)(void *data);
    void *userData;
} api_host_node;

/* The calls that other files build on. */
struct lf_graph;
api_error cudaMalloc(void **pointer, size_t size);
api_error cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height);
api_error cudaPointerGetAttributes(cuda_pointer_attributes *attributes, const void *pointer);
api_error cudaEventRecord(void *handle, void *in);
api_error cudaFuncGetName(const char **name, const void *handle);
api_error cudaLaunchKernel(const void *handle, api_dim3 grid, api_dim3 block, void **arguments, size_t dynamic_smem,
                           void *stream);
api_error cudaGraphExecUpdate(struct lf_graph *instance, struct lf_graph *graph, int *result);
api_error cudaGraphAddKernelNode(void **node, struct lf_graph *graph, void *const *after, size_t count,
                                 const cuda_kernel_node *kernel);
api_error cudaGraphExecKernelNodeSetParams(struct lf_graph *instance, void *node, const cuda_kernel_node *kernel);
api_error cudaGraphAddMemsetNode(void **node, struct lf_graph *graph, void *const *after, size_t count,
                                 const cuda_memset_node *fill);

#endif
