/* Copying and filling memory. Each is a box of rows and slices. */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "dryrun/kernels.h"
#include "dryrun/streams.h"

/* A usual PCIe 4.0 link, and a usual cost of starting a copy. No device file has these. */
static const double LINK_BYTES_PER_NS = 25, START_NS = 2000;

typedef struct transfer {
    lf_operation operation;
    const char *call;
    api_pitched_pointer to, from; /* the second is NULL for a fill */
    api_extent extent;
    uint32_t value;
    size_t value_size;
} transfer;

static int64_t reach_of(api_pitched_pointer side, api_extent extent)
{
    const int64_t rows = lf_saturating_add(lf_saturating_multiply((int64_t)extent.depth - 1, (int64_t)side.ysize),
                                           (int64_t)extent.height - 1);
    return lf_saturating_add(lf_saturating_multiply(rows, (int64_t)side.pitch), (int64_t)extent.width);
}

/* NULL if it is not all there. The program's ordinary memory is taken to be. */
static uint8_t *bytes_of(api_pitched_pointer side, api_extent extent)
{
    const lf_buffer_object *buffer = lf_buffer_at(side.ptr);
    if (!lf_is_device_pointer(side.ptr) && (!buffer || buffer->kind == LF_MEMORY_REGISTERED))
        return side.ptr;
    const int64_t offset = buffer ? lf_offset_in(&buffer->allocation, (uintptr_t)side.ptr) : 0;
    return buffer && reach_of(side, extent) <= buffer->allocation.size - offset ? buffer->allocation.bytes + offset
                                                                                : NULL;
}

/* Large zeroed memory is handed back, so that it costs nothing until it is used. */
static void fill_row(const lf_buffer_object *buffer, uint8_t *row, size_t width, const transfer *t)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), pages = width / page * page;
    const bool dropped = t->value == 0 && buffer->mapped && (uintptr_t)row % page == 0 && pages >= 1 << 20 &&
                         madvise(row, pages, MADV_DONTNEED) == 0;
    if (t->value_size == 1 || t->value == 0)
        memset(row + (dropped ? pages : 0), (int)t->value, width - (dropped ? pages : 0));
    else
        for (size_t at = 0; at < width; at += t->value_size)
            memcpy(row + at, &t->value, t->value_size);
}

static int64_t predict(const transfer *t, const lf_buffer_object *to, const lf_buffer_object *from)
{
    const double bytes = (double)t->extent.width * (double)t->extent.height * (double)t->extent.depth;
    const double bandwidth = lf_rt.device.performance.memory_bandwidth_gbs;
    const bool within =
        to && to->kind != LF_MEMORY_PINNED && (!t->from.ptr || (from && from->kind != LF_MEMORY_PINNED));
    return (int64_t)(START_NS +
                     (within && bandwidth > 0 ? (t->from.ptr ? 2 : 1) * bytes / bandwidth : bytes / LINK_BYTES_PER_NS));
}

/* A graph may be launched after its memory was freed. */
static int64_t perform(const lf_operation *operation)
{
    const transfer *t = (const transfer *)operation;
    lf_buffer_object *to = lf_buffer_at(t->to.ptr), *from = t->from.ptr ? lf_buffer_at(t->from.ptr) : NULL;
    uint8_t *target = bytes_of(t->to, t->extent);
    const uint8_t *source = t->from.ptr ? bytes_of(t->from, t->extent) : NULL;
    if (!target || (t->from.ptr ? !source : !to)) {
        lf_rt.fault = lf_refuse_call(t->call, API_ILLEGAL_ADDRESS, "keep the memory until the graph's last launch",
                                     "its memory was freed");
        return 0;
    }
    if (from && from->allocation.unknown && !to) {
        char how[128];
        snprintf(how, sizeof how, "at %s%s, which would give its host code", lf_rt.hip ? "hip" : "cuda", t->call);
        lf_host_reads(from, how);
    } else if (from && from->allocation.unknown) {
        to->holds_pointers |= from->holds_pointers;
        lf_spoil(to, from->spoilt_by);
    } else if (to && t->extent.width * t->extent.height * t->extent.depth == (size_t)to->allocation.size) {
        lf_mend(to);
    }
    for (size_t slice = 0; slice < t->extent.depth && !(to && to->guarded) && !(from && from->guarded); slice++) {
        for (size_t row = 0; row < t->extent.height; row++) {
            uint8_t *start = target + (slice * t->to.ysize + row) * t->to.pitch;
            if (source)
                memmove(start, source + (slice * t->from.ysize + row) * t->from.pitch, t->extent.width);
            else
                fill_row(to, start, t->extent.width, t);
        }
    }
    if (to)
        to->allocation.written = true;
    lf_rt.changes += to && !lf_host_sees(to);
    return predict(t, to, from);
}

static api_error check_side(const transfer *t, api_pitched_pointer side, const char *role)
{
    const lf_buffer_object *buffer = lf_buffer_at(side.ptr);
    REQUIRE(t->extent.width <= side.pitch || t->extent.height * t->extent.depth == 1, API_INVALID_PITCH);
    if (bytes_of(side, t->extent) && (buffer || t->from.ptr))
        return API_SUCCESS;
    if (!buffer)
        return lf_refuse_call(t->call, API_INVALID_VALUE, "see that it is allocated, and not yet freed",
                              "its %s is no memory of the device's", role);
    return lf_refuse_call(t->call, API_INVALID_VALUE, "see that the size is that of the allocation, in bytes",
                          "its %s has %lld bytes, and it reaches to byte %lld", role,
                          (long long)buffer->allocation.size,
                          (long long)lf_saturating_add(lf_offset_in(&buffer->allocation, (uintptr_t)side.ptr),
                                                       reach_of(side, t->extent)));
}

static api_error start(transfer *t, bool fills, void *stream, lf_graph *graph)
{
    const api_extent extent = t->extent;
    t->operation = (lf_operation){sizeof *t, perform, NULL, NULL};
    REQUIRE((extent.width | extent.height | extent.depth | t->to.pitch | t->from.pitch) <= INT64_MAX,
            API_INVALID_VALUE);
    if (extent.width == 0 || extent.height == 0 || extent.depth == 0)
        return graph ? lf_answer(API_INVALID_VALUE) : API_SUCCESS;
    api_error error = check_side(t, t->to, "destination");
    if (!error && !fills)
        error = check_side(t, t->from, "source");
    if (!error && graph)
        lf_add_to_graph(graph, &t->operation);
    return error || graph ? error : lf_submit(stream, &t->operation);
}

static api_pitched_pointer moved(api_pitched_pointer side, api_position by)
{
    side.ptr = (char *)side.ptr + (by.z * side.ysize + by.y) * side.pitch + by.x;
    return side;
}

api_error lf_copy_3d(const char *call, const api_copy_3d *copy, void *stream, lf_graph *graph, bool waits)
{
    ENTER;
    REQUIRE(copy, API_INVALID_VALUE);
    if (copy->srcArray || copy->dstArray) {
        const api_error error = lf_lack_call("a copy of a CUDA array");
        if (!copy->dstArray)
            lf_lose_work(lf_rt.hip ? "hipMemcpy3D" : "cudaMemcpy3D", waits);
        return error;
    }
    transfer t = {.call = call,
                  .to = moved(copy->dstPtr, copy->dstPos),
                  .from = moved(copy->srcPtr, copy->srcPos),
                  .extent = copy->extent};
    const bool on_device = lf_is_device_pointer(t.to.ptr) && lf_is_device_pointer(t.from.ptr);
    const api_error error = start(&t, false, stream, graph);
    return error || !waits || on_device ? error : lf_wait_for(stream, call);
}

api_error lf_fill(const char *call, api_pitched_pointer to, api_extent extent, uint32_t value, size_t value_size,
                  void *stream, lf_graph *graph)
{
    ENTER;
    transfer t = {.call = call,
                  .to = to,
                  .extent = extent,
                  .value = (uint32_t)lf_low_bits(value, 8 * (int32_t)value_size),
                  .value_size = value_size};
    return start(&t, true, stream, graph);
}

/* The pointers tell the direction, as they do for cudaMemcpyDefault. */
static api_error copy_rows(const char *call, void *to, size_t to_pitch, const void *from, size_t from_pitch,
                           size_t width, size_t height, void *stream)
{
    const api_copy_3d copy = {.srcPtr = {(void *)from, from_pitch, width, height},
                              .dstPtr = {to, to_pitch, width, height},
                              .extent = {width, height, 1}};
    return lf_copy_3d(call, &copy, stream, NULL, !strstr(call, "Async"));
}

API(api_error, cudaMemcpy, (void *to, const void *from, size_t size, int kind))
{
    (void)kind;
    return copy_rows("Memcpy", to, size, from, size, size, 1, NULL);
}

API(api_error, cudaMemcpyAsync, (void *to, const void *from, size_t size, int kind, void *stream))
{
    (void)kind;
    return copy_rows("MemcpyAsync", to, size, from, size, size, 1, stream);
}

API(api_error, cudaMemcpyPeer, (void *to, int to_device, const void *from, int from_device, size_t size))
{
    REQUIRE(to_device == 0 && from_device == 0, API_INVALID_DEVICE);
    return copy_rows("MemcpyPeer", to, size, from, size, size, 1, NULL);
}

API(api_error, cudaMemcpyPeerAsync,
    (void *to, int to_device, const void *from, int from_device, size_t size, void *stream))
{
    REQUIRE(to_device == 0 && from_device == 0, API_INVALID_DEVICE);
    return copy_rows("MemcpyPeerAsync", to, size, from, size, size, 1, stream);
}

API(api_error, hipMemcpyWithStream, (void *to, const void *from, size_t size, int kind, void *stream))
{
    (void)kind;
    return copy_rows("MemcpyWithStream", to, size, from, size, size, 1, stream);
}

API(api_error, hipMemcpyHtoD, (void *to, const void *from, size_t size))
{
    return copy_rows("MemcpyHtoD", to, size, from, size, size, 1, NULL);
}

API(api_error, hipMemcpyHtoDAsync, (void *to, const void *from, size_t size, void *stream))
{
    return copy_rows("MemcpyHtoDAsync", to, size, from, size, size, 1, stream);
}

API(api_error, hipMemcpyDtoH, (void *to, const void *from, size_t size))
{
    return copy_rows("MemcpyDtoH", to, size, from, size, size, 1, NULL);
}

API(api_error, hipMemcpyDtoHAsync, (void *to, const void *from, size_t size, void *stream))
{
    return copy_rows("MemcpyDtoHAsync", to, size, from, size, size, 1, stream);
}

API(api_error, hipMemcpyDtoD, (void *to, const void *from, size_t size))
{
    return copy_rows("MemcpyDtoD", to, size, from, size, size, 1, NULL);
}

API(api_error, hipMemcpyDtoDAsync, (void *to, const void *from, size_t size, void *stream))
{
    return copy_rows("MemcpyDtoDAsync", to, size, from, size, size, 1, stream);
}

API(api_error, cudaMemcpy2D,
    (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height, int kind))
{
    (void)kind;
    return copy_rows("Memcpy2D", to, to_pitch, from, from_pitch, width, height, NULL);
}

API(api_error, cudaMemcpy2DAsync,
    (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height, int kind,
     void *stream))
{
    (void)kind;
    return copy_rows("Memcpy2DAsync", to, to_pitch, from, from_pitch, width, height, stream);
}

API(api_error, cudaMemcpy3D, (const api_copy_3d *copy))
{
    return lf_copy_3d("Memcpy3D", copy, NULL, NULL, true);
}

API(api_error, cudaMemcpy3DAsync, (const api_copy_3d *copy, void *stream))
{
    return lf_copy_3d("Memcpy3DAsync", copy, stream, NULL, false);
}

static api_error copy_symbol(const char *call, const void *symbol, size_t offset, void *to, const void *from,
                             size_t size, void *stream)
{
    ENTER;
    const lf_buffer_object *variable = lf_variable_of(symbol);
    if (!variable)
        return lf_refuse_call(call, API_INVALID_SYMBOL, "pass the variable itself, and not its name or its address",
                              "the symbol is no __device__ or __constant__ variable");
    void *place = (char *)lf_pointer_to(variable) + offset;
    return copy_rows(call, from ? place : to, size, from ? from : place, size, size, 1, stream);
}

API(api_error, cudaMemcpyToSymbol, (const void *symbol, const void *from, size_t size, size_t offset, int kind))
{
    (void)kind;
    return copy_symbol("MemcpyToSymbol", symbol, offset, NULL, from, size, NULL);
}

API(api_error, cudaMemcpyToSymbolAsync,
    (const void *symbol, const void *from, size_t size, size_t offset, int kind, void *stream))
{
    (void)kind;
    return copy_symbol("MemcpyToSymbolAsync", symbol, offset, NULL, from, size, stream);
}

API(api_error, cudaMemcpyFromSymbol, (void *to, const void *symbol, size_t size, size_t offset, int kind))
{
    (void)kind;
    return copy_symbol("MemcpyFromSymbol", symbol, offset, to, NULL, size, NULL);
}

API(api_error, cudaMemcpyFromSymbolAsync,
    (void *to, const void *symbol, size_t size, size_t offset, int kind, void *stream))
{
    (void)kind;
    return copy_symbol("MemcpyFromSymbolAsync", symbol, offset, to, NULL, size, stream);
}

API(api_error, cudaMemset3DAsync, (api_pitched_pointer to, int value, api_extent extent, void *stream))
{
    return lf_fill("Memset3D", to, extent, (uint32_t)value, 1, stream, NULL);
}

API(api_error, cudaMemset3D, (api_pitched_pointer to, int value, api_extent extent))
{
    return cudaMemset3DAsync(to, value, extent, NULL);
}

API(api_error, cudaMemset2DAsync, (void *to, size_t pitch, int value, size_t width, size_t height, void *stream))
{
    return lf_fill("Memset2D", (api_pitched_pointer){to, pitch, width, height}, (api_extent){width, height, 1},
                   (uint32_t)value, 1, stream, NULL);
}

API(api_error, cudaMemset2D, (void *to, size_t pitch, int value, size_t width, size_t height))
{
    return cudaMemset2DAsync(to, pitch, value, width, height, NULL);
}

API(api_error, cudaMemsetAsync, (void *to, int value, size_t size, void *stream))
{
    return lf_fill("Memset", (api_pitched_pointer){to, size, size, 1}, (api_extent){size, 1, 1}, (uint32_t)value, 1,
                   stream, NULL);
}

API(api_error, cudaMemset, (void *to, int value, size_t size))
{
    return cudaMemsetAsync(to, value, size, NULL);
}
