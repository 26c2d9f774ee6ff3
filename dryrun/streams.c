/* Streams, events, and capture into graphs. */
#include "dryrun/streams.h"

#include <stdlib.h>

#include "dryrun/memory.h"

enum {
    LAST_SPECIAL_STREAM = 2, /* after 0 come cudaStreamLegacy and cudaStreamPerThread */
    NON_BLOCKING = 1,
    EVENT_WITHOUT_TIMING = 2,
    STREAM_MARK = 0x5354524d,
    EVENT_MARK = 0x45564e54
};

/* Neither is ever freed, so a stale handle is known by its mark. Spare ones are used again. */
typedef struct gpu_stream {
    uint32_t mark;
    unsigned flags;
    int priority;
    int64_t clock_ns;
    lf_graph *capture;
    bool began_capture;
} gpu_stream;

typedef struct gpu_event {
    uint32_t mark;
    unsigned flags;
    int64_t time_ns;   /* unknown until it is recorded */
    lf_graph *capture; /* in which it was last recorded */
} gpu_event;

static gpu_stream default_stream = {.mark = STREAM_MARK};
static lf_list streams, spare_streams, spare_events;
static int64_t host_ns, latest_ns, latest_blocking_ns; /* up to which the host has waited; and the ends of all work */

static gpu_stream *stream_of(void *handle)
{
    gpu_stream *stream = (uintptr_t)handle <= LAST_SPECIAL_STREAM ? &default_stream : handle;
    return stream->mark == STREAM_MARK ? stream : NULL;
}

static gpu_event *event_of(void *handle)
{
    return handle && ((gpu_event *)handle)->mark == EVENT_MARK ? handle : NULL;
}

/* The default stream waits for the others, and they for it, unless they are non-blocking. */
static int64_t advance(gpu_stream *stream, int64_t nanoseconds)
{
    const bool blocking = !(stream->flags & NON_BLOCKING);
    const int64_t others = stream == &default_stream ? latest_blocking_ns : blocking ? default_stream.clock_ns : 0;
    stream->clock_ns = lf_saturating_add(lf_max(lf_max(stream->clock_ns, others), host_ns), nanoseconds);
    latest_ns = lf_max(latest_ns, stream->clock_ns);
    latest_blocking_ns = lf_max(latest_blocking_ns, blocking ? stream->clock_ns : 0);
    return stream->clock_ns;
}

bool lf_is_capturing(void *stream)
{
    return stream_of(stream) && stream_of(stream)->capture;
}

api_error lf_submit(void *handle, const lf_operation *operation)
{
    gpu_stream *stream = stream_of(handle);
    REQUIRE(stream, API_INVALID_HANDLE);
    if (stream->capture)
        lf_add_to_graph(stream->capture, operation);
    else
        advance(stream, operation->perform(operation));
    return API_SUCCESS;
}

static api_error wait_until(int64_t time_ns, const char *call)
{
    host_ns = lf_max(host_ns, time_ns);
    lf_host_has_waited(call);
    return API_SUCCESS;
}

api_error lf_wait_for(void *handle, const char *call)
{
    gpu_stream *stream = stream_of(handle);
    REQUIRE(stream, API_INVALID_HANDLE);
    if (stream->capture)
        return lf_refuse_call(call, API_CAPTURE_UNSUPPORTED, "end the capture first", "the stream is being captured");
    return wait_until(advance(stream, 0), call);
}

API(api_error, cudaDeviceSynchronize, (void))
{
    ENTER;
    return wait_until(latest_ns, "DeviceSynchronize");
}

API(api_error, cudaStreamSynchronize, (void *stream))
{
    ENTER;
    return lf_wait_for(stream, "StreamSynchronize");
}

API(api_error, cudaStreamQuery, (void *stream))
{
    ENTER;
    return lf_wait_for(stream, "StreamQuery");
}

API(api_error, cudaStreamCreateWithPriority, (void **handle, unsigned flags, int priority))
{
    ENTER;
    REQUIRE(handle, API_INVALID_VALUE);
    gpu_stream *stream = spare_streams.count > 0
                             ? spare_streams.items[--spare_streams.count]
                             : lf_must_have(lf_list_add(lf_rt.arena, &streams, &default_stream, sizeof *stream));
    *stream = (gpu_stream){.mark = STREAM_MARK, .flags = flags, .priority = priority};
    *handle = stream;
    return API_SUCCESS;
}

API(api_error, cudaStreamCreateWithFlags, (void **handle, unsigned flags))
{
    return cudaStreamCreateWithPriority(handle, flags, 0);
}

API(api_error, cudaStreamCreate, (void **handle))
{
    return cudaStreamCreateWithPriority(handle, 0, 0);
}

API(api_error, cudaStreamDestroy, (void *handle))
{
    ENTER;
    gpu_stream *stream = stream_of(handle);
    REQUIRE(stream && stream != &default_stream, API_INVALID_HANDLE);
    *stream = (gpu_stream){0};
    lf_list_push(lf_rt.arena, &spare_streams, stream);
    return API_SUCCESS;
}

API(api_error, cudaStreamGetFlags, (void *handle, unsigned *flags))
{
    ENTER;
    REQUIRE(stream_of(handle), API_INVALID_HANDLE);
    *flags = stream_of(handle)->flags;
    return API_SUCCESS;
}

API(api_error, cudaStreamGetPriority, (void *handle, int *priority))
{
    ENTER;
    REQUIRE(stream_of(handle), API_INVALID_HANDLE);
    *priority = stream_of(handle)->priority;
    return API_SUCCESS;
}

API(api_error, cudaStreamGetId, (void *handle, unsigned long long *id))
{
    ENTER;
    REQUIRE(stream_of(handle), API_INVALID_HANDLE);
    *id = (uintptr_t)stream_of(handle);
    return API_SUCCESS;
}

API(api_error, cudaStreamGetDevice, (void *handle, int *device))
{
    ENTER;
    REQUIRE(stream_of(handle), API_INVALID_HANDLE);
    *device = 0;
    return API_SUCCESS;
}

static int64_t call_host(const lf_operation *operation)
{
    const lf_host_call *call = (const lf_host_call *)operation;
    lf_host_has_waited("LaunchHostFunc");
    lf_rt.shared->in_host_function++;
    if (call->callback)
        call->callback(call->stream, API_SUCCESS, call->data);
    else
        call->function(call->data);
    lf_rt.shared->in_host_function--;
    return 0;
}

lf_host_call lf_make_host_call(void (*function)(void *data), void *data)
{
    return (lf_host_call){{sizeof(lf_host_call), call_host, NULL, NULL}, .function = function, .data = data};
}

API(api_error, cudaLaunchHostFunc, (void *stream, void (*function)(void *data), void *data))
{
    ENTER;
    REQUIRE(function, API_INVALID_VALUE);
    const lf_host_call call = lf_make_host_call(function, data);
    return lf_submit(stream, &call.operation);
}

API(api_error, cudaStreamAddCallback,
    (void *stream, void (*callback)(void *, api_error, void *), void *data, unsigned flags))
{
    ENTER;
    REQUIRE(callback && flags == 0, API_INVALID_VALUE);
    lf_host_call call = lf_make_host_call(NULL, data);
    call.callback = callback;
    call.stream = stream;
    return lf_submit(stream, &call.operation);
}

API(api_error, cudaEventCreateWithFlags, (void **handle, unsigned flags))
{
    ENTER;
    REQUIRE(handle, API_INVALID_VALUE);
    gpu_event *event = spare_events.count > 0 ? spare_events.items[--spare_events.count]
                                              : lf_must_have(lf_arena_alloc(lf_rt.arena, 1, sizeof *event));
    *event = (gpu_event){EVENT_MARK, flags, LF_UNKNOWN, NULL};
    *handle = event;
    return API_SUCCESS;
}

API(api_error, cudaEventCreate, (void **handle))
{
    return cudaEventCreateWithFlags(handle, 0);
}

API(api_error, cudaEventDestroy, (void *handle))
{
    ENTER;
    REQUIRE(event_of(handle), API_INVALID_HANDLE);
    event_of(handle)->mark = 0;
    lf_list_push(lf_rt.arena, &spare_events, handle);
    return API_SUCCESS;
}

API(api_error, cudaEventRecord, (void *handle, void *in))
{
    ENTER;
    gpu_event *event = event_of(handle);
    gpu_stream *stream = stream_of(in);
    REQUIRE(event && stream, API_INVALID_HANDLE);
    event->capture = stream->capture;
    event->time_ns = advance(stream, 0);
    return API_SUCCESS;
}

API(api_error, cudaEventRecordWithFlags, (void *handle, void *in, unsigned flags))
{
    (void)flags;
    return cudaEventRecord(handle, in);
}

API(api_error, cudaEventSynchronize, (void *handle))
{
    ENTER;
    REQUIRE(event_of(handle), API_INVALID_HANDLE);
    return wait_until(event_of(handle)->time_ns, "EventSynchronize");
}

API(api_error, cudaEventQuery, (void *handle))
{
    ENTER;
    REQUIRE(event_of(handle), API_INVALID_HANDLE);
    return wait_until(event_of(handle)->time_ns, "EventQuery");
}

API(api_error, cudaEventElapsedTime, (float *milliseconds, void *start, void *end))
{
    ENTER;
    const gpu_event *first = event_of(start), *last = event_of(end);
    REQUIRE(milliseconds, API_INVALID_VALUE);
    REQUIRE(first && last && lf_known(first->time_ns) && lf_known(last->time_ns) &&
                !((first->flags | last->flags) & EVENT_WITHOUT_TIMING),
            API_INVALID_HANDLE);
    *milliseconds = (float)((double)(last->time_ns - first->time_ns) / 1e6);
    lf_record_note("the times that the program read from events are predicted ones");
    return API_SUCCESS;
}

static bool is_being_captured(const lf_graph *graph)
{
    for (size_t i = 0; graph && i < streams.count; i++)
        if (LF_ITEMS(gpu_stream, streams)[i]->capture == graph)
            return true;
    return graph && default_stream.capture == graph;
}

/* Waiting for an event of a capture joins that. */
API(api_error, cudaStreamWaitEvent, (void *in, void *handle, unsigned flags))
{
    ENTER;
    const gpu_event *event = event_of(handle);
    gpu_stream *stream = stream_of(in);
    (void)flags;
    REQUIRE(event && stream, API_INVALID_HANDLE);
    stream->clock_ns = lf_max(stream->clock_ns, event->time_ns);
    if (!stream->capture && is_being_captured(event->capture))
        stream->capture = event->capture;
    return API_SUCCESS;
}

API(api_error, cudaStreamBeginCapture, (void *handle, int mode))
{
    ENTER;
    gpu_stream *stream = stream_of(handle);
    (void)mode;
    REQUIRE(stream, API_INVALID_HANDLE);
    REQUIRE(!stream->capture, API_ILLEGAL_STATE);
    stream->capture = lf_new_graph();
    stream->began_capture = true;
    return API_SUCCESS;
}

API(api_error, cudaStreamEndCapture, (void *handle, lf_graph **graph))
{
    ENTER;
    gpu_stream *origin = stream_of(handle);
    REQUIRE(origin && graph, API_INVALID_VALUE);
    REQUIRE(origin->began_capture, API_ILLEGAL_STATE);
    *graph = origin->capture;
    origin->began_capture = false;
    for (size_t i = 0; i <= streams.count; i++) {
        gpu_stream *stream = i < streams.count ? streams.items[i] : &default_stream;
        stream->capture = stream->capture == *graph ? NULL : stream->capture;
    }
    return API_SUCCESS;
}

API(api_error, cudaStreamIsCapturing, (void *handle, int *status))
{
    ENTER;
    REQUIRE(stream_of(handle) && status, API_INVALID_VALUE);
    *status = lf_is_capturing(handle);
    return API_SUCCESS;
}

/* A graph's order is that of the calls, so the next node needs to be told of no others. */
API(api_error, cudaStreamGetCaptureInfo,
    (void *handle, int *status, unsigned long long *id, lf_graph **graph, void *const **after, const void **edges,
     size_t *count))
{
    ENTER;
    const api_error error = cudaStreamIsCapturing(handle, status);
    if (error || !*status)
        return error;
    *(id ? id : &(unsigned long long){0}) = (uintptr_t)stream_of(handle)->capture;
    *(graph ? graph : &(lf_graph *){0}) = stream_of(handle)->capture;
    *(after ? after : &(void *const *){0}) = NULL;
    *(edges ? edges : &(const void *){0}) = NULL;
    *(count ? count : &(size_t){0}) = 0;
    return API_SUCCESS;
}

API(api_error, cudaStreamGetCaptureInfo_v2,
    (void *handle, int *status, unsigned long long *id, lf_graph **graph, void *const **after, size_t *count))
{
    return cudaStreamGetCaptureInfo(handle, status, id, graph, after, NULL, count);
}

API(api_error, hipStreamGetCaptureInfo, (void *handle, int *status, unsigned long long *id))
{
    return cudaStreamGetCaptureInfo(handle, status, id, NULL, NULL, NULL, NULL);
}

API(int, hipGetStreamDeviceId, (void *handle))
{
    LOCK;
    return stream_of(handle) ? 0 : -1;
}
