/* The one device: choosing it, and its limits. properties.c describes it. */
#include <stdio.h>

#include "dryrun/memory.h"

static const int64_t USUAL_MEMORY = INT64_C(16) << 30;
static const char BUS_ID[] = "0000:01:00.0";

static size_t limits[] = {1024, 1 << 20, 8 << 20, 2, 2048, 64, 0}; /* by cudaLimit */
static unsigned device_flags;
static int cache_preference;

int64_t lf_memory_size(void)
{
    if (!lf_known(lf_rt.device.performance.memory))
        lf_record_note("the device's file has no `memory`, so it is taken to have 16 GiB");
    return lf_or(lf_rt.device.performance.memory, USUAL_MEMORY);
}

static api_error give(int *answer, int value)
{
    ENTER;
    REQUIRE(answer, API_INVALID_VALUE);
    *answer = value;
    return API_SUCCESS;
}

/* For the hints, which change nothing here. It takes any arguments. */
API(api_error, lf_accept_hint, (void))
{
    ENTER;
    return API_SUCCESS;
}

API(api_error, cudaGetDeviceCount, (int *count))
{
    return give(count, 1);
}

API(api_error, cudaGetDevice, (int *device))
{
    return give(device, 0);
}

API(api_error, cudaChooseDevice, (int *device, const void *properties))
{
    (void)properties;
    return give(device, 0);
}

API(api_error, cudaSetDevice, (int device))
{
    ENTER;
    return device == 0 ? API_SUCCESS
                       : lf_refuse_call("SetDevice", API_INVALID_DEVICE, "use device 0",
                                        "it asks for device %d, and a dry run has one", device);
}

API(api_error, cudaRuntimeGetVersion, (int *version))
{
    LOCK;
    return give(version, lf_rt.hip ? 10000000 * lf_rocm_major() : 1000 * lf_rt.cuda_major);
}

API(api_error, cudaDeviceReset, (void))
{
    LOCK;
    REQUIRE(lf_rt.shared, standing_error);
    lf_reset_memory();
    lf_rt.fault = API_SUCCESS;
    return API_SUCCESS;
}

API(api_error, cudaSetDeviceFlags, (unsigned flags))
{
    ENTER;
    device_flags = flags;
    return API_SUCCESS;
}

API(api_error, cudaGetDeviceFlags, (unsigned *flags))
{
    return give((int *)flags, (int)device_flags);
}

API(api_error, cudaDeviceSetCacheConfig, (int preference))
{
    return give(&cache_preference, preference);
}

API(api_error, cudaDeviceGetCacheConfig, (int *preference))
{
    return give(preference, cache_preference);
}

API(api_error, cudaDeviceGetSharedMemConfig, (int *bank_size))
{
    return give(bank_size, API_FOUR_BYTE_BANKS);
}

API(api_error, cudaDeviceSetLimit, (int limit, size_t value))
{
    ENTER;
    REQUIRE((size_t)limit < LF_COUNT(limits), API_INVALID_VALUE);
    limits[limit] = value;
    return API_SUCCESS;
}

API(api_error, cudaDeviceGetLimit, (size_t * value, int limit))
{
    ENTER;
    REQUIRE(value && (size_t)limit < LF_COUNT(limits), API_INVALID_VALUE);
    *value = limits[limit];
    return API_SUCCESS;
}

API(api_error, cudaDeviceGetStreamPriorityRange, (int *least, int *greatest))
{
    give(least ? least : &(int){0}, lf_rt.hip ? 1 : 0);
    return give(greatest ? greatest : &(int){0}, lf_rt.hip ? -1 : -5);
}

API(api_error, cudaDeviceCanAccessPeer, (int *can, int device, int peer))
{
    REQUIRE(device == 0 && peer == 0, API_INVALID_DEVICE);
    return give(can, 0);
}

/* No device is its own peer, and there is no other. */
API(api_error, cudaDeviceEnablePeerAccess, (int peer, unsigned flags))
{
    (void)peer, (void)flags;
    return lf_answer(API_INVALID_DEVICE);
}

static api_error give_text(char *answer, int size, int device, const char *text)
{
    ENTER;
    REQUIRE(answer && size > 0, API_INVALID_VALUE);
    REQUIRE(device == 0, API_INVALID_DEVICE);
    snprintf(answer, (size_t)size, "%s", text);
    return API_SUCCESS;
}

API(api_error, cudaDeviceGetPCIBusId, (char *id, int size, int device))
{
    return give_text(id, size, device, BUS_ID);
}

API(api_error, cudaDeviceGetByPCIBusId, (int *device, const char *id))
{
    REQUIRE(id, API_INVALID_VALUE);
    REQUIRE(strstr(id, "01:00") && strstr(BUS_ID, id), API_INVALID_DEVICE);
    return give(device, 0);
}

API(api_error, hipDeviceGetName, (char *name, int size, int device))
{
    ENTER;
    return give_text(name, size, device, lf_rt.device.name);
}

API(api_error, hipDeviceGet, (int *device, int ordinal))
{
    REQUIRE(ordinal == 0, API_INVALID_DEVICE);
    return give(device, 0);
}

API(api_error, hipDeviceTotalMem, (size_t * bytes, int device))
{
    ENTER;
    REQUIRE(bytes, API_INVALID_VALUE);
    REQUIRE(device == 0, API_INVALID_DEVICE);
    *bytes = (size_t)lf_memory_size();
    return API_SUCCESS;
}

/* Programs make one before the call that finds that there are no arrays. */
API(api_channel_format, cudaCreateChannelDesc, (int x, int y, int z, int w, int kind))
{
    return (api_channel_format){x, y, z, w, kind};
}
