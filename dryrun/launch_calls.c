/* The many ways to launch a kernel. */
#include "dryrun/kernels.h"

enum {
    DEEPEST_NESTING = 16 /* of launches within the arguments of others */
};

typedef struct call_configuration {
    api_dim3 grid, block;
    size_t dynamic_smem;
    void *stream;
    const void *site;
} call_configuration;

static _Thread_local call_configuration configurations[DEEPEST_NESTING];
static _Thread_local size_t configured;

lf_launch lf_launch_from(api_dim3 grid, api_dim3 block, size_t dynamic_smem)
{
    lf_launch launch = LF_LAUNCH_INIT;
    launch.grid = (lf_dim3){grid.x, grid.y, grid.z};
    launch.block = (lf_dim3){block.x, block.y, block.z};
    launch.dynamic_smem = dynamic_smem > UINT32_MAX ? UINT32_MAX : (int64_t)dynamic_smem;
    return launch;
}

lf_launch lf_launch_of_config(const cuda_launch_config *config)
{
    lf_launch launch = lf_launch_from(config->gridDim, config->blockDim, config->dynamicSmemBytes);
    for (unsigned i = 0; i < config->numAttrs; i++) {
        const cuda_launch_attribute *attribute = &config->attrs[i];
        const api_dim3 cluster = attribute->val.clusterDim;
        if (attribute->id == API_LAUNCH_COOPERATIVE)
            launch.cooperative = attribute->val.cooperative != 0;
        else if (attribute->id == API_LAUNCH_CLUSTER && cluster.x > 0)
            launch.cluster = (lf_dim3){cluster.x, cluster.y, cluster.z};
    }
    return launch;
}

/* <<<>>> calls this, and then the kernel's stub, which pops it. */
API(unsigned, __cudaPushCallConfiguration, (api_dim3 grid, api_dim3 block, size_t dynamic_smem, void *stream))
{
    REQUIRE(configured < DEEPEST_NESTING, API_INVALID_CONFIGURATION);
    configurations[configured++] = (call_configuration){grid, block, dynamic_smem, stream, __builtin_return_address(0)};
    return API_SUCCESS;
}

API(api_error, __cudaPopCallConfiguration, (api_dim3 * grid, api_dim3 *block, size_t *dynamic_smem, void *stream))
{
    REQUIRE(configured > 0, API_INVALID_CONFIGURATION);
    const call_configuration *last = &configurations[--configured];
    *grid = last->grid;
    *block = last->block;
    *dynamic_smem = last->dynamic_smem;
    *(void **)stream = last->stream;
    lf_launch_site = last->site;
    return API_SUCCESS;
}

API(api_error, cudaLaunchKernel,
    (const void *handle, api_dim3 grid, api_dim3 block, void **arguments, size_t dynamic_smem, void *stream))
{
    return lf_start_launch(handle, lf_launch_from(grid, block, dynamic_smem), arguments, stream, NULL);
}

API(api_error, cudaLaunchCooperativeKernel,
    (const void *handle, api_dim3 grid, api_dim3 block, void **arguments, size_t dynamic_smem, void *stream))
{
    lf_launch launch = lf_launch_from(grid, block, dynamic_smem);
    launch.cooperative = true;
    return lf_start_launch(handle, launch, arguments, stream, NULL);
}

API(api_error, hipLaunchCooperativeKernel,
    (const void *handle, api_dim3 grid, api_dim3 block, void **arguments, unsigned dynamic_smem, void *stream))
{
    return cudaLaunchCooperativeKernel(handle, grid, block, arguments, dynamic_smem, stream);
}

API(api_error, cudaLaunchKernelExC, (const cuda_launch_config *config, const void *handle, void **arguments))
{
    REQUIRE(config, API_INVALID_VALUE);
    return lf_start_launch(handle, lf_launch_of_config(config), arguments, config->stream, NULL);
}
