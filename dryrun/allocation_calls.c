/* The calls that allocate, free and describe memory. */
#include "dryrun/memory.h"
#include "dryrun/streams.h"
#include "support/format.h"

enum {
    PITCH_ALIGNMENT = 512
};

static api_error refuse_size(const char *call, size_t size)
{
    lf_arena *scratch = lf_must_have(lf_arena_new());
    const api_error error = lf_refuse_call(
        call, API_OUT_OF_MEMORY, "work on less at a time, or use managed memory",
        "it asks for %s, and %s of the device's %s are in use", lf_format_size(scratch, (int64_t)(size & INT64_MAX)),
        lf_format_size(scratch, lf_rt.allocated), lf_format_size(scratch, lf_memory_size()));
    lf_arena_free(scratch);
    return error;
}

static api_error allocate(const char *call, lf_memory_kind kind, void **pointer, size_t size)
{
    ENTER;
    REQUIRE(pointer, API_INVALID_VALUE);
    *pointer = NULL;
    if (size == 0)
        return API_SUCCESS;
    if (kind == LF_MEMORY_DEVICE && size > (size_t)lf_max(lf_memory_size() - lf_rt.allocated, 0))
        return refuse_size(call, size);
    const lf_buffer_object *buffer = lf_new_buffer(kind, size, NULL);
    if (!buffer)
        lf_record_note("an allocation of %zu bytes failed for want of room on this machine, and not on the device",
                       size);
    REQUIRE(buffer, API_OUT_OF_MEMORY);
    *pointer = lf_pointer_to(buffer);
    return API_SUCCESS;
}

API(api_error, cudaMalloc, (void **pointer, size_t size))
{
    return allocate("Malloc", LF_MEMORY_DEVICE, pointer, size);
}

API(api_error, cudaMallocAsync, (void **pointer, size_t size, void *stream))
{
    (void)stream;
    return allocate("MallocAsync", LF_MEMORY_DEVICE, pointer, size);
}

API(api_error, cudaMallocFromPoolAsync, (void **pointer, size_t size, void *pool, void *stream))
{
    (void)pool, (void)stream;
    return allocate("MallocFromPoolAsync", LF_MEMORY_DEVICE, pointer, size);
}

API(api_error, cudaMallocManaged, (void **pointer, size_t size, unsigned flags))
{
    (void)flags;
    return allocate("MallocManaged", LF_MEMORY_MANAGED, pointer, size);
}

API(api_error, cudaHostAlloc, (void **pointer, size_t size, unsigned flags))
{
    ENTER;
    const api_error error = allocate("HostAlloc", LF_MEMORY_PINNED, pointer, size);
    if (!error && *pointer)
        lf_buffer_at(*pointer)->flags = flags;
    return error;
}

API(api_error, cudaMallocHost, (void **pointer, size_t size))
{
    return allocate("MallocHost", LF_MEMORY_PINNED, pointer, size);
}

API(api_error, cudaMallocPitch, (void **pointer, size_t *pitch, size_t width, size_t height))
{
    REQUIRE(pitch && width <= INT32_MAX, API_INVALID_VALUE);
    *pitch = (size_t)lf_round_up((int64_t)width, PITCH_ALIGNMENT);
    return allocate("MallocPitch", LF_MEMORY_DEVICE, pointer,
                    (size_t)lf_saturating_multiply((int64_t)*pitch, (int64_t)(height & INT64_MAX)));
}

API(api_error, cudaMalloc3D, (api_pitched_pointer * pointer, api_extent extent))
{
    REQUIRE(pointer && extent.height <= INT32_MAX && extent.depth <= INT32_MAX, API_INVALID_VALUE);
    *pointer = (api_pitched_pointer){.xsize = extent.width, .ysize = extent.height};
    return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, extent.height * extent.depth);
}

static api_error release(const char *call, void *pointer, bool pinned)
{
    lf_buffer_object *buffer = lf_buffer_at(pointer);
    if (!pointer)
        return API_SUCCESS;
    /* HIP frees either kind with either call. */
    if (!buffer || lf_pointer_to(buffer) != pointer || buffer->is_variable || buffer->kind == LF_MEMORY_REGISTERED ||
        (!lf_rt.hip && pinned != (buffer->kind == LF_MEMORY_PINNED)))
        return lf_refuse_call(call, API_INVALID_VALUE, "free each allocation once, with the call that goes with it",
                              "the pointer is not the start of %s memory that is allocated",
                              pinned ? "pinned" : "device");
    lf_free_buffer(buffer);
    return API_SUCCESS;
}

API(api_error, cudaFree, (void *pointer))
{
    ENTER;
    const api_error error = release("Free", pointer, false);
    lf_host_has_waited("Free");
    return error;
}

/* A graph uses its memory again at each launch, so what is freed during a capture stays. */
API(api_error, cudaFreeAsync, (void *pointer, void *stream))
{
    ENTER;
    return lf_is_capturing(stream) ? API_SUCCESS : release("FreeAsync", pointer, false);
}

API(api_error, cudaFreeHost, (void *pointer))
{
    ENTER;
    return release("FreeHost", pointer, true);
}

API(api_error, cudaHostRegister, (void *pointer, size_t size, unsigned flags))
{
    ENTER;
    REQUIRE(pointer && size > 0 && !lf_is_device_pointer(pointer), API_INVALID_VALUE);
    REQUIRE(!lf_buffer_at(pointer) && !lf_buffer_at((char *)pointer + size - 1), API_ALREADY_REGISTERED);
    REQUIRE(lf_new_buffer(LF_MEMORY_REGISTERED, size, pointer), API_OUT_OF_MEMORY);
    lf_buffer_at(pointer)->flags = flags;
    return API_SUCCESS;
}

API(api_error, cudaHostUnregister, (void *pointer))
{
    ENTER;
    lf_buffer_object *buffer = lf_buffer_at(pointer);
    REQUIRE(buffer && buffer->kind == LF_MEMORY_REGISTERED && lf_pointer_to(buffer) == pointer, API_NOT_REGISTERED);
    lf_free_buffer(buffer);
    return API_SUCCESS;
}

API(api_error, cudaHostGetDevicePointer, (void **on_device, void *pointer, unsigned flags))
{
    ENTER;
    const lf_buffer_object *buffer = lf_buffer_at(pointer);
    REQUIRE(on_device && buffer && lf_host_sees(buffer) && flags == 0, API_INVALID_VALUE);
    *on_device = pointer;
    return API_SUCCESS;
}

API(api_error, cudaHostGetFlags, (unsigned *flags, void *pointer))
{
    ENTER;
    const lf_buffer_object *buffer = lf_buffer_at(pointer);
    REQUIRE(flags && buffer && lf_host_sees(buffer) && buffer->kind != LF_MEMORY_MANAGED, API_INVALID_VALUE);
    *flags = buffer->flags;
    return API_SUCCESS;
}

API(api_error, cudaPointerGetAttributes, (cuda_pointer_attributes * attributes, const void *pointer))
{
    ENTER;
    const lf_buffer_object *buffer = lf_buffer_at(pointer);
    REQUIRE(attributes, API_INVALID_VALUE);
    const int type = !buffer ? 0 : buffer->kind == LF_MEMORY_REGISTERED ? LF_MEMORY_PINNED : (int)buffer->kind;
    *attributes = (cuda_pointer_attributes){type, buffer ? 0 : -2, buffer ? (void *)pointer : NULL,
                                            buffer && !lf_host_sees(buffer) ? NULL : (void *)pointer};
    return API_SUCCESS;
}

API(api_error, cudaMemGetInfo, (size_t * available, size_t *total))
{
    ENTER;
    if (available)
        *available = (size_t)lf_max(lf_memory_size() - lf_rt.allocated, 0);
    if (total)
        *total = (size_t)lf_memory_size();
    return API_SUCCESS;
}
