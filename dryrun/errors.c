/* The vendors' errors, and each thread's last one. */
#include <string.h>

#include "dryrun/runtime.h"

typedef struct known_error {
    int number;
    const char *cuda_name, *hip_name, *cuda_text, *hip_text;
} known_error;

#define BOTH(name) "cudaError" name, "hipError" name

static const known_error errors[] = {
    {0, "cudaSuccess", "hipSuccess", "no error", "no error"},
    {1, BOTH("InvalidValue"), "invalid argument", "invalid argument"},
    {2, "cudaErrorMemoryAllocation", "hipErrorOutOfMemory", "out of memory", "out of memory"},
    {3, "cudaErrorInitializationError", "hipErrorNotInitialized", "initialization error", "initialization error"},
    {9, BOTH("InvalidConfiguration"), "invalid configuration argument", "invalid configuration argument"},
    {12, BOTH("InvalidPitchValue"), "invalid pitch argument", "invalid pitch argument"},
    {13, BOTH("InvalidSymbol"), "invalid device symbol", "invalid device symbol"},
    {21, BOTH("InvalidMemcpyDirection"), "invalid copy direction for memcpy", "invalid copy direction for memcpy"},
    {98, BOTH("InvalidDeviceFunction"), "invalid device function", "invalid device function"},
    {100, BOTH("NoDevice"), "no CUDA-capable device is detected", "no ROCm-capable device is detected"},
    {101, BOTH("InvalidDevice"), "invalid device ordinal", "invalid device ordinal"},
    {209, "cudaErrorNoKernelImageForDevice", "hipErrorNoBinaryForGpu",
     "no kernel image is available for execution on the device",
     "no kernel image is available for execution on the device"},
    {400, "cudaErrorInvalidResourceHandle", "hipErrorInvalidHandle", "invalid resource handle",
     "invalid resource handle"},
    {401, BOTH("IllegalState"), "the operation cannot be performed in the present state",
     "the operation cannot be performed in the present state"},
    {600, BOTH("NotReady"), "device not ready", "device not ready"},
    {700, BOTH("IllegalAddress"), "an illegal memory access was encountered",
     "an illegal memory access was encountered"},
    {701, BOTH("LaunchOutOfResources"), "too many resources requested for launch",
     "too many resources requested for launch"},
    {710, BOTH("Assert"), "device-side assert triggered", "device-side assert triggered"},
    {712, BOTH("HostMemoryAlreadyRegistered"), "part or all of the requested memory range is already mapped",
     "part or all of the requested memory range is already mapped"},
    {713, BOTH("HostMemoryNotRegistered"), "pointer does not correspond to a registered memory region",
     "pointer does not correspond to a registered memory region"},
    {716, "cudaErrorMisalignedAddress", NULL, "misaligned address", NULL},
    {719, BOTH("LaunchFailure"), "unspecified launch failure", "unspecified launch failure"},
    {720, BOTH("CooperativeLaunchTooLarge"), "too many blocks in cooperative launch",
     "too many blocks in cooperative launch"},
    {801, BOTH("NotSupported"), "operation not supported", "operation not supported"},
    {900, BOTH("StreamCaptureUnsupported"), "operation not permitted when stream is capturing",
     "operation not permitted when stream is capturing"},
    {912, "cudaErrorInvalidClusterSize", NULL, "a kernel launch error has occurred due to cluster misconfiguration",
     NULL},
    {999, BOTH("Unknown"), "unknown error", "unknown error"},
};

static const known_error unknown = {999, "unrecognized error code", "hipErrorUnknown", "unrecognized error code",
                                    "unknown error"};
static _Thread_local api_error last_error;

static const known_error *find(api_error error, bool hip)
{
    for (size_t i = 0; i < LF_COUNT(errors); i++)
        if (errors[i].number == (int)error && (!hip || errors[i].hip_name))
            return &errors[i];
    return &unknown;
}

api_error lf_answer(api_error error)
{
    last_error = error ? error : last_error;
    return error;
}

const char *lf_error_name(api_error error)
{
    return lf_rt.hip ? find(error, true)->hip_name : find(error, false)->cuda_name;
}

api_error lf_error_named(const char *name)
{
    for (size_t i = 0; name && i < LF_COUNT(errors); i++)
        if (lf_same_text(name, errors[i].cuda_name) || lf_same_text(name, errors[i].hip_name))
            return (api_error)errors[i].number;
    return API_LAUNCH_FAILURE;
}

API(api_error, cudaPeekAtLastError, (void))
{
    return lf_rt.fault ? lf_rt.fault : last_error;
}

API(api_error, cudaGetLastError, (void))
{
    const api_error error = cudaPeekAtLastError();
    last_error = API_SUCCESS;
    return error;
}

API(const char *, cudaGetErrorName, (api_error error))
{
    return find(error, false)->cuda_name;
}

API(const char *, cudaGetErrorString, (api_error error))
{
    return find(error, false)->cuda_text;
}

API(const char *, hipGetErrorName, (api_error error))
{
    return find(error, true)->hip_name;
}

API(const char *, hipGetErrorString, (api_error error))
{
    return find(error, true)->hip_text;
}

API(api_error, hipDrvGetErrorName, (api_error error, const char **name))
{
    REQUIRE(name, API_INVALID_VALUE);
    *name = hipGetErrorName(error);
    return find(error, true) == &unknown ? API_INVALID_VALUE : API_SUCCESS;
}

API(api_error, hipDrvGetErrorString, (api_error error, const char **text))
{
    REQUIRE(text, API_INVALID_VALUE);
    *text = hipGetErrorString(error);
    return find(error, true) == &unknown ? API_INVALID_VALUE : API_SUCCESS;
}
