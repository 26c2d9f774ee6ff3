#include "model/vendor_errors.h"

#include "support/basics.h"

#define INVALID_ARGUMENT "\"invalid argument\""
#define INVALID_CONFIGURATION "\"invalid configuration argument\""
#define LAUNCH_FAILURE "\"unspecified launch failure\""
#define NOT_SUPPORTED "\"operation not supported\""
#define TOO_MANY_BLOCKS "\"too many blocks in cooperative launch\""

static const lf_vendor_error NOT_COMPILED = {"the compiler does not produce such a kernel", NULL};

static lf_vendor_error cuda_error(const lf_kernel *kernel, const lf_breach *breach)
{
    switch (breach->rule) {
    case LF_RULE_NO_CODE:
        return (lf_vendor_error){"cudaErrorLaunchFailure",
                                 LAUNCH_FAILURE " from a later call, or \"device-side assert triggered\""};
    case LF_RULE_EMPTY_BLOCK:
    case LF_RULE_BLOCK_SIZE:
    case LF_RULE_BLOCK_DIMENSION:
    case LF_RULE_EMPTY_GRID:
    case LF_RULE_GRID_DIMENSION:
        return (lf_vendor_error){"cudaErrorInvalidConfiguration", INVALID_CONFIGURATION
                                 "; through the driver API, and probably from CUDA 13, " INVALID_ARGUMENT
                                 " (cudaErrorInvalidValue)"};
    case LF_RULE_BLOCK_REGISTERS:
        return (lf_vendor_error){"cudaErrorLaunchOutOfResources", "\"too many resources requested for launch\""};
    case LF_RULE_STATIC_SMEM:
        return (lf_vendor_error){"ptxas: uses too much shared data", NULL};
    case LF_RULE_TENSOR_MEMORY:
        return breach->limit > 0 && kernel->tensor_memory > 0
                   ? (lf_vendor_error){"Triton: OutOfResources", "\"out of resource: tensor memory\""}
                   : NOT_COMPILED;
    case LF_RULE_COOPERATIVE_SUPPORT:
        return (lf_vendor_error){"cudaErrorNotSupported", NOT_SUPPORTED};
    case LF_RULE_COOPERATIVE_GRID:
        return (lf_vendor_error){"cudaErrorCooperativeLaunchTooLarge", TOO_MANY_BLOCKS};
    case LF_RULE_CLUSTER_SUPPORT:
    case LF_RULE_CLUSTER_MISSING:
    case LF_RULE_REQUIRED_CLUSTER:
    case LF_RULE_CLUSTER_BOUNDS:
    case LF_RULE_CLUSTER_SIZE:
    case LF_RULE_CLUSTER_GRID:
        return (lf_vendor_error){"cudaErrorInvalidClusterSize",
                                 "\"a kernel launch error has occurred due to cluster misconfiguration\""};
    default:
        return (lf_vendor_error){"cudaErrorInvalidValue", INVALID_ARGUMENT};
    }
}

/* From ROCm/clr: ihipLaunchKernel_validate in hip_module.cpp, and the dispatch in rocvirtual.cpp. */
static lf_vendor_error hip_error(const lf_kernel *kernel, const lf_breach *breach)
{
    static const lf_vendor_error bad_value = {"hipErrorInvalidValue", INVALID_ARGUMENT};
    switch (breach->rule) {
    case LF_RULE_NO_CODE:
        return (lf_vendor_error){"HSA_STATUS_ERROR_EXCEPTION", "the queue reports it, and HIP aborts the program"};
    case LF_RULE_BLOCK_SIZE:
        return (lf_vendor_error){bad_value.name, INVALID_ARGUMENT "; in releases after 2024, " INVALID_CONFIGURATION
                                                                  " (hipErrorInvalidConfiguration)"};
    case LF_RULE_EMPTY_BLOCK:
    case LF_RULE_BLOCK_DIMENSION:
    case LF_RULE_EMPTY_GRID:
    case LF_RULE_GRID_DIMENSION:
        return (lf_vendor_error){"hipErrorInvalidConfiguration", INVALID_CONFIGURATION};
    case LF_RULE_LAUNCH_BOUNDS:
    case LF_RULE_BLOCK_REGISTERS:
        return (lf_vendor_error){"hipErrorLaunchFailure", LAUNCH_FAILURE};
    case LF_RULE_STATIC_SMEM:
        return (lf_vendor_error){"clang: local memory exceeds limit", NULL};
    case LF_RULE_LOCAL_MEMORY:
        return (lf_vendor_error){"clang: stack frame size exceeds limit", NULL};
    case LF_RULE_SMEM:
        /* The call checks the dynamic part alone, and the sum goes to the queue. */
        return breach->value - lf_or(kernel->static_smem, 0) > breach->limit
                   ? bad_value
                   : (lf_vendor_error){
                         "HSA_STATUS_ERROR_INVALID_ALLOCATION",
                         "the launch call succeeds, then the queue reports it and HIP aborts the program"};
    case LF_RULE_TENSOR_MEMORY:
        return NOT_COMPILED;
    case LF_RULE_COOPERATIVE_SUPPORT:
        return (lf_vendor_error){"hipErrorNotSupported", NOT_SUPPORTED};
    case LF_RULE_COOPERATIVE_GRID:
        return (lf_vendor_error){"hipErrorCooperativeLaunchTooLarge", TOO_MANY_BLOCKS};
    default:
        return bad_value;
    }
}

lf_vendor_error lf_error_of_breach(const lf_device *device, const lf_kernel *kernel, const lf_breach *breach)
{
    const lf_rule rule = breach->rule;
    if (rule == LF_RULE_WAVE_SIZE || rule == LF_RULE_THREAD_REGISTERS || rule == LF_RULE_THREAD_AGPRS ||
        rule == LF_RULE_WAVE_SGPRS)
        return NOT_COMPILED;
    if (rule == LF_RULE_NO_CODE && kernel->stub == LF_STUB_EMPTY)
        return (lf_vendor_error){"none", "the launch succeeds, and the results are never written"};
    return device->vendor == LF_VENDOR_AMD ? hip_error(kernel, breach) : cuda_error(kernel, breach);
}
