/* Memory pools. All allocations come from the one device, so a pool is only its settings. */
#include "dryrun/runtime.h"

typedef struct memory_pool {
    int switches[API_POOL_RELEASE_THRESHOLD]; /* by attribute, from 1 */
    uint64_t release_threshold;
} memory_pool;

static const memory_pool new_pool = {{0, 1, 1, 1}, 0};

API(api_error, cudaMemPoolCreate, (memory_pool * *pool, const api_pool_properties *properties))
{
    ENTER;
    REQUIRE(pool && properties, API_INVALID_VALUE);
    if (properties->location.type != API_LOCATION_DEVICE || properties->handleTypes)
        return lf_lack_call("a memory pool that is shared, or is not on the device");
    REQUIRE(properties->location.id == 0, API_INVALID_VALUE);
    *pool = lf_must_have(lf_arena_copy(lf_rt.arena, &new_pool, sizeof new_pool));
    return API_SUCCESS;
}

static memory_pool *default_pool, *current_pool;

API(api_error, cudaDeviceGetDefaultMemPool, (memory_pool * *pool, int device))
{
    ENTER;
    REQUIRE(pool && device == 0, API_INVALID_VALUE);
    if (!default_pool)
        default_pool = lf_must_have(lf_arena_copy(lf_rt.arena, &new_pool, sizeof new_pool));
    *pool = default_pool;
    return API_SUCCESS;
}

API(api_error, cudaDeviceGetMemPool, (memory_pool * *pool, int device))
{
    ENTER;
    const api_error error = cudaDeviceGetDefaultMemPool(pool, device);
    if (!error && current_pool)
        *pool = current_pool;
    return error;
}

API(api_error, cudaDeviceSetMemPool, (int device, memory_pool *pool))
{
    ENTER;
    REQUIRE(pool && device == 0, API_INVALID_VALUE);
    current_pool = pool;
    return API_SUCCESS;
}

API(api_error, cudaMemPoolDestroy, (memory_pool * pool))
{
    ENTER;
    REQUIRE(pool && pool != default_pool, API_INVALID_VALUE);
    current_pool = current_pool == pool ? NULL : current_pool;
    return API_SUCCESS;
}

API(api_error, cudaMemPoolSetAttribute, (memory_pool * pool, int attribute, void *value))
{
    ENTER;
    REQUIRE(pool && value && attribute > 0, API_INVALID_VALUE);
    if (attribute < API_POOL_RELEASE_THRESHOLD)
        pool->switches[attribute] = *(int *)value;
    else if (attribute == API_POOL_RELEASE_THRESHOLD)
        pool->release_threshold = *(uint64_t *)value;
    return API_SUCCESS;
}

API(api_error, cudaMemPoolGetAttribute, (memory_pool * pool, int attribute, void *value))
{
    ENTER;
    REQUIRE(pool && value && attribute > 0, API_INVALID_VALUE);
    if (attribute > API_POOL_RELEASE_THRESHOLD)
        return lf_lack_call("the usage of a memory pool");
    if (attribute < API_POOL_RELEASE_THRESHOLD)
        *(int *)value = pool->switches[attribute];
    else
        *(uint64_t *)value = pool->release_threshold;
    return API_SUCCESS;
}
