/* A kernel's attributes, from the program's own binary, and the occupancy calls, from the model. */
#include "dryrun/kernels.h"
#include "model/inputs.h"
#include "model/occupancy.h"
#include "model/rules.h"
#include "model/targets.h"

lf_launch_failure lf_explain_no_code(const lf_registered_kernel *function)
{
    const char *arch = lf_rt.device.arch;
    return (lf_launch_failure){
        .rule = "no_code",
        .error = lf_error_name(lf_rt.hip ? API_INVALID_DEVICE_FUNCTION : API_NO_KERNEL_IMAGE),
        .message = lf_arena_printf(lf_rt.arena, "the program has no code of %s for %s, only for %s", function->name,
                                   arch, function->module->targets),
        .fix = lf_rt.hip ? lf_arena_printf(lf_rt.arena, "build with --offload-arch=%s", arch)
                         : lf_arena_printf(lf_rt.arena, "build with -gencode arch=compute_%s,code=[%s,compute_%s]",
                                           arch + 3, arch, arch + 3),
        .place = {NULL, LF_UNKNOWN}};
}

api_error lf_check_function(const char *call, const lf_registered_kernel *function)
{
    REQUIRE(function, API_INVALID_DEVICE_FUNCTION);
    if (function->built)
        return API_SUCCESS;
    const lf_launch_failure failure = lf_explain_no_code(function);
    return lf_refuse_call(call, lf_error_named(failure.error), failure.fix, "%s", failure.message);
}

#define ENTER_WITH_FUNCTION(call, answer)                                                                              \
    ENTER;                                                                                                             \
    REQUIRE(answer, API_INVALID_VALUE);                                                                                \
    lf_registered_kernel *function = lf_function_of(handle);                                                           \
    const api_error missing = lf_check_function(call, function);                                                       \
    if (missing)                                                                                                       \
    return missing

static int64_t allowed_dynamic_smem(const lf_registered_kernel *function)
{
    return lf_or(function->max_dynamic_smem,
                 lf_max(lf_rt.device.smem_per_block - lf_or(function->kernel.static_smem, 0), 0));
}

API(api_error, cudaFuncGetAttributes, (cuda_function_attributes * attributes, const void *handle))
{
    ENTER_WITH_FUNCTION("FuncGetAttributes", attributes);
    const lf_kernel *kernel = &function->kernel;
    const lf_fit fit = lf_fit_kernel(&lf_rt.device, kernel);
    const lf_target *target = function->module->target;
    const cuda_function_attributes found = {
        .sharedSizeBytes = (size_t)lf_or(kernel->static_smem, 0),
        .localSizeBytes = (size_t)lf_or(function->built->stack, 0),
        .maxThreadsPerBlock = (int)lf_max_block(&fit, kernel, &(lf_launch)LF_LAUNCH_INIT),
        .numRegs = (int)lf_or(kernel->regs, 0),
        .ptxVersion = (int)lf_or(lf_sm_number(target->arch), 0),
        .binaryVersion = (int)lf_or(lf_sm_number(target->code == LF_CODE_PTX ? lf_rt.device.arch : target->arch), 0),
        .maxDynamicSharedSizeBytes = (int)allowed_dynamic_smem(function),
        .preferredShmemCarveout = (int)kernel->carveout_percent,
        .clusterDimMustBeSet = kernel->needs_cluster,
        .requiredClusterWidth = (int)lf_or(kernel->required_cluster.x, 0),
        .requiredClusterHeight = (int)lf_or(kernel->required_cluster.y, 0),
        .requiredClusterDepth = (int)lf_or(kernel->required_cluster.z, 0),
        .nonPortableClusterSizeAllowed = kernel->nonportable_clusters};
    memcpy(attributes, &found, offsetof(cuda_function_attributes, nonPortableClusterSizeAllowed) + sizeof(int));
    return API_SUCCESS;
}

API(api_error, hipFuncGetAttributes, (hip_function_attributes * attributes, const void *handle))
{
    cuda_function_attributes same = {0};
    REQUIRE(attributes, API_INVALID_VALUE);
    const api_error error = cudaFuncGetAttributes(&same, handle);
    if (!error)
        *attributes = (hip_function_attributes){.localSizeBytes = same.localSizeBytes,
                                                .maxDynamicSharedSizeBytes = same.maxDynamicSharedSizeBytes,
                                                .maxThreadsPerBlock = same.maxThreadsPerBlock,
                                                .numRegs = same.numRegs,
                                                .sharedSizeBytes = same.sharedSizeBytes};
    return error;
}

static api_error raise_dynamic_smem(lf_registered_kernel *function, int bytes)
{
    const int64_t most = lf_max_dynamic_smem(&lf_rt.device, &function->kernel),
                  fixed = lf_or(function->kernel.static_smem, 0);
    REQUIRE(bytes >= 0, API_INVALID_VALUE);
    if (bytes > most)
        return lf_refuse_call(
            "FuncSetAttribute", API_INVALID_VALUE,
            lf_arena_printf(lf_rt.arena, "use at most %lld bytes, as with a smaller tile or fewer stages",
                            (long long)most),
            "%s asks for %d bytes of dynamic shared memory%s, and a block on %s may have %lld in all", function->name,
            bytes, fixed > 0 ? lf_arena_printf(lf_rt.arena, " beside %lld static", (long long)fixed) : "",
            lf_rt.device.name, (long long)most + fixed);
    function->max_dynamic_smem = lf_rt.hip ? LF_UNKNOWN : bytes;
    function->kernel.opt_in = true;
    return API_SUCCESS;
}

API(api_error, cudaFuncSetAttribute, (const void *handle, int attribute, int value))
{
    ENTER_WITH_FUNCTION("FuncSetAttribute", true);
    lf_kernel *kernel = &function->kernel;
    const int axis = attribute - API_FUNCTION_CLUSTER_WIDTH;
    function->last_group = NULL;
    if (attribute == API_FUNCTION_MAX_DYNAMIC_SMEM)
        return raise_dynamic_smem(function, value);
    if (attribute == API_FUNCTION_CARVEOUT && value >= -1 && value <= 100) {
        kernel->carveout_percent = value;
    } else if (attribute == API_FUNCTION_NONPORTABLE_CLUSTER) {
        kernel->nonportable_clusters = value != 0;
    } else if (axis >= 0 && axis < 3 && value > 0) {
        kernel->required_cluster = lf_known(kernel->required_cluster.x) ? kernel->required_cluster : lf_shape_1d(1);
        *lf_axis_of(&kernel->required_cluster, axis) = value;
    } else {
        REQUIRE(attribute == API_FUNCTION_CLUSTER_SCHEDULING, API_INVALID_VALUE);
    }
    return API_SUCCESS;
}

API(api_error, cudaFuncSetCacheConfig, (const void *handle, int preference))
{
    ENTER_WITH_FUNCTION("FuncSetCacheConfig", preference >= LF_PREFER_NONE && preference <= LF_PREFER_EQUAL);
    function->kernel.cache_preference = (lf_cache_preference)preference;
    function->last_group = NULL;
    return API_SUCCESS;
}

API(api_error, cudaFuncGetName, (const char **name, const void *handle))
{
    ENTER_WITH_FUNCTION("FuncGetName", name);
    *name = function->symbol;
    return API_SUCCESS;
}

/* An arena's root. */
static const lf_occupancy *judge(const lf_kernel *kernel, const lf_launch *launch)
{
    const lf_occupancy *occupancy = NULL;
    lf_occupancy_check(&lf_rt.device, kernel, launch, &occupancy, NULL);
    return occupancy;
}

API(api_error, cudaOccupancyMaxActiveBlocksPerMultiprocessor,
    (int *blocks, const void *handle, int threads, size_t dynamic_smem))
{
    ENTER_WITH_FUNCTION("OccupancyMaxActiveBlocksPerMultiprocessor", blocks && threads > 0);
    const lf_fit fit = lf_fit_kernel(&lf_rt.device, &function->kernel);
    const lf_launch launch = lf_launch_from((api_dim3){1, 1, 1}, (api_dim3){(unsigned)threads, 1, 1}, dynamic_smem);
    const lf_occupancy *by_hip = lf_rt.hip ? judge(&function->kernel, &launch) : NULL;
    *blocks = by_hip ? (int)lf_or(by_hip->runtime_blocks_per_sm, 0)
              : launch.dynamic_smem > allowed_dynamic_smem(function)
                  ? 0
                  : (int)lf_fit_blocks(&fit, threads, launch.dynamic_smem);
    lf_free(by_hip);
    return API_SUCCESS;
}

API(api_error, cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
    (int *blocks, const void *handle, int threads, size_t dynamic_smem, unsigned flags))
{
    (void)flags;
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, handle, threads, dynamic_smem);
}

API(api_error, cudaOccupancyAvailableDynamicSMemPerBlock, (size_t * bytes, const void *handle, int blocks, int threads))
{
    ENTER_WITH_FUNCTION("OccupancyAvailableDynamicSMemPerBlock", bytes);
    int64_t available;
    REQUIRE(lf_cuda_available_smem(&lf_rt.device, &function->kernel, threads, blocks, &available, NULL) == LF_OK &&
                lf_known(available),
            API_INVALID_VALUE);
    *bytes = (size_t)lf_min(available, allowed_dynamic_smem(function));
    return API_SUCCESS;
}

/* CUDA's is a template over the calls above. */
API(api_error, hipOccupancyMaxPotentialBlockSize,
    (int *grid, int *block, const void *handle, size_t dynamic_smem, int limit))
{
    ENTER_WITH_FUNCTION("OccupancyMaxPotentialBlockSize", grid && block);
    lf_kernel kernel = function->kernel;
    lf_launch launch = LF_LAUNCH_INIT;
    launch.dynamic_smem = (int64_t)(dynamic_smem & INT64_MAX);
    kernel.launch_bounds = limit > 0 ? lf_min(limit, lf_or(kernel.launch_bounds, limit)) : kernel.launch_bounds;
    REQUIRE(lf_vendor_block(&lf_rt.device, &kernel, &launch, NULL) == LF_OK, API_INVALID_VALUE);
    *grid = (int)lf_or(launch.grid.x, 0);
    *block = (int)launch.block.x;
    return API_SUCCESS;
}

/* The fewest that any such card holds, so that a cooperative launch of so many is not refused. */
static int64_t resident_clusters(const lf_registered_kernel *function, lf_launch launch)
{
    launch.grid = (lf_dim3)LF_DIM3_UNKNOWN;
    const lf_occupancy *occupancy = judge(&function->kernel, &launch);
    const int64_t clusters =
        occupancy && occupancy->launchable && occupancy->clusters ? occupancy->clusters->fewest : 0;
    lf_free(occupancy);
    return clusters;
}

API(api_error, cudaOccupancyMaxActiveClusters, (int *clusters, const void *handle, const cuda_launch_config *config))
{
    ENTER_WITH_FUNCTION("OccupancyMaxActiveClusters", clusters && config);
    *clusters = (int)resident_clusters(function, lf_launch_of_config(config));
    return API_SUCCESS;
}

API(api_error, cudaOccupancyMaxPotentialClusterSize, (int *size, const void *handle, const cuda_launch_config *config))
{
    ENTER_WITH_FUNCTION("OccupancyMaxPotentialClusterSize", size && config);
    lf_launch launch = lf_launch_of_config(config);
    launch.cluster =
        lf_shape_1d(lf_or(lf_rt.device.max_nonportable_cluster_size, lf_or(lf_rt.device.max_cluster_size, 1)));
    while (launch.cluster.x > 1 && resident_clusters(function, launch) == 0)
        launch.cluster.x--;
    *size = (int)lf_or(lf_shape_volume(function->kernel.required_cluster), launch.cluster.x);
    return API_SUCCESS;
}
