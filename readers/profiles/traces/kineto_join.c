/* Kernels, joined with their launch calls and operators, become rows. */
#include <inttypes.h>
#include <string.h>

#include "launchfit/duration.h"
#include "readers/profiles/activities.h"
#include "readers/profiles/traces/kineto.h"
#include "readers/profiles/traces/launch_calls.h"
#include "support/error.h"

/* Stored once for all the events that share it. A launch call's has no name. */
typedef struct shape {
    lf_kineto_sizes sizes;
    char name[];
} shape;

typedef struct kernel {
    const shape *shape;
    lf_kineto_place place;
} kernel;

typedef enum call_kind {
    NO_CALL,
    LAUNCH,
    LAUNCH_IN_WORK_ITEMS,
    GRAPH_LAUNCH
} call_kind;

typedef struct runtime_call {
    call_kind kind;
    const shape *shape; /* only HIP's have one */
    int64_t thread, start_ns, duration_ns;
} runtime_call;

typedef struct gaps {
    int64_t in_graphs, without_call; /* of HIP kernels */
    lf_untimed_calls untimed;
} gaps;

lf_kineto_trace lf_kineto_start(lf_profile *profile, lf_arena *scratch)
{
    return (lf_kineto_trace){
        .profile = profile,
        .scratch = scratch,
        .kernels = {.record_size = sizeof(kernel)},
        .calls = {.record_size = sizeof(runtime_call)},
        .operators = lf_kineto_operators_start(scratch),
    };
}

static lf_status intern(lf_kineto_trace *trace, const lf_kineto_event *event, const shape **found, lf_error *error)
{
    lf_text *key = &trace->key;
    lf_text_clear(key);
    lf_text_append(key, &event->sizes, sizeof event->sizes);
    if (event->kind == LF_KINETO_KERNEL)
        lf_text_append(key, event->name.data, event->name.length);
    if (key->failed)
        return lf_fail_memory(error);
    if ((*found = lf_map_get(&trace->shapes, key->data, key->length)))
        return LF_OK;
    if (trace->shapes.count == LF_MAX_DISTINCT_LAUNCHES)
        return lf_fail_at(error, trace->profile->path, event->place.line, "more than %d distinct kernels and shapes",
                          LF_MAX_DISTINCT_LAUNCHES);
    if (!(*found = lf_arena_copy(trace->scratch, key->data, key->length + 1)))
        return lf_fail_memory(error);
    lf_map_put(trace->scratch, &trace->shapes, key->data, key->length, *found);
    return LF_OK;
}

static lf_status add_kernel(lf_kineto_trace *trace, const lf_kineto_event *event, lf_error *error)
{
    if (event->name.length == 0) {
        lf_profile_skip(trace->profile, event->place.line, "the kernel has no name");
        return LF_OK;
    }
    kernel added = {.place = event->place};
    LF_TRY(intern(trace, event, &added.shape, error));
    lf_spill_put(&trace->kernels, trace->kernel_count++, &added);
    trace->has_operator_ids |= added.place.external_id > 0 && added.place.external_id != added.place.correlation;
    return LF_OK;
}

static call_kind kind_of_call(const char *name)
{
    if (!strstr(name, "Launch"))
        return NO_CALL;
    if (strstr(name, "Graph"))
        return GRAPH_LAUNCH;
    return strstr(name, "ExtModuleLaunch") || strstr(name, "HccModuleLaunch") ? LAUNCH_IN_WORK_ITEMS : LAUNCH;
}

static lf_status add_call(lf_kineto_trace *trace, const lf_kineto_event *event, lf_error *error)
{
    const char *name = lf_text_string(&event->name);
    const lf_kineto_place *place = &event->place;
    runtime_call added = {kind_of_call(name), NULL, place->thread, place->start_ns, place->duration_ns};
    trace->hip |= strncmp(name, "hip", 3) == 0;
    if (added.kind == NO_CALL && lf_is_sync_call(name)) {
        const lf_profile_row row = lf_timed_row(LF_UNKNOWN, place->start_ns, place->duration_ns);
        lf_profile_add_sync(trace->profile, &row);
    }
    if (added.kind == NO_CALL)
        return LF_OK;
    if (lf_known(event->sizes.block.x) || lf_known(event->sizes.smem))
        LF_TRY(intern(trace, event, &added.shape, error));
    lf_spill_put(&trace->calls, place->correlation, &added);
    return LF_OK;
}

lf_status lf_kineto_add(lf_kineto_trace *trace, const lf_kineto_event *event, lf_error *error)
{
    if (event->kind == LF_KINETO_KERNEL)
        return add_kernel(trace, event, error);
    if (event->kind == LF_KINETO_CALL)
        return add_call(trace, event, error);
    if (event->kind == LF_KINETO_COPY) {
        const lf_profile_row row = lf_timed_row(event->sizes.device, event->place.start_ns, event->place.duration_ns);
        return lf_profile_add_copy(trace->profile, lf_copy_kind_named(lf_text_string(&event->name)), &row, error);
    }
    if (event->kind != LF_KINETO_OTHER)
        lf_kineto_operators_add(&trace->operators, event);
    return LF_OK;
}

static void take_cuda_sizes(lf_profile_row *row, const lf_kineto_sizes *sizes)
{
    row->launch.grid = sizes->grid;
    row->launch.block = sizes->block;
    row->kernel.regs = sizes->regs;
    row->launch.dynamic_smem = sizes->smem;
    row->smem_combined = lf_known(sizes->smem);
    if (lf_known(sizes->occupancy_percent))
        row->stated_occupancy = (double)sizes->occupancy_percent / 100;
}

/* A kernel's event repeats the grid as it was passed, so only the call can say whether it counts groups. */
static void take_hip_sizes(lf_profile_row *row, const lf_kineto_sizes *sizes, const runtime_call *launch, gaps *missing)
{
    if (launch->shape) {
        row->launch.dynamic_smem = launch->shape->sizes.smem;
        if (!lf_known(sizes->block.x))
            sizes = &launch->shape->sizes;
    }
    row->launch.block = sizes->block;
    if (launch->kind == LAUNCH)
        row->launch.grid = sizes->grid;
    else if (launch->kind == LAUNCH_IN_WORK_ITEMS)
        row->launch.grid = lf_covering_grid(sizes->grid, sizes->block);
    missing->in_graphs += launch->kind == GRAPH_LAUNCH;
    missing->without_call += launch->kind == NO_CALL;
}

static void add_caller(lf_kineto_trace *trace, const kernel *k, int64_t index, lf_profile_group *group)
{
    const lf_range_labels around = lf_ranges_answer(&trace->operators.ranges, index);
    const lf_profile_operation *operation = around.parts[LF_CALLER_OPERATOR];
    if (trace->has_operator_ids)
        operation = lf_kineto_operator_by_id(&trace->operators, k->place.external_id);
    const lf_caller caller = {.parts = {operation ? operation->name : NULL, around.parts[LF_CALLER_ANNOTATION],
                                        around.parts[LF_CALLER_SOURCE]}};
    lf_profile_add_caller(trace->profile, group, &caller, k->place.duration_ns);
    if (operation && operation->input_dims)
        lf_profile_add_operation(trace->profile, group, operation);
}

static void find_callers(lf_kineto_trace *trace)
{
    lf_ranges *ranges = &trace->operators.ranges;
    if (trace->has_operator_ids)
        lf_ranges_forget(ranges, LF_CALLER_OPERATOR);
    for (int64_t i = 0; i < trace->kernel_count && lf_ranges_any(ranges); i++) {
        kernel k;
        runtime_call launch;
        lf_spill_get(&trace->kernels, i, &k);
        lf_spill_get(&trace->calls, k.place.correlation, &launch);
        if (launch.kind != NO_CALL)
            lf_ranges_ask(ranges, i, launch.thread, launch.start_ns);
    }
    lf_ranges_sweep(ranges);
}

static lf_status add_row(lf_kineto_trace *trace, const kernel *k, int64_t index, gaps *missing, lf_error *error)
{
    runtime_call launch;
    lf_spill_get(&trace->calls, k->place.correlation, &launch);
    const bool own_call = launch.kind == LAUNCH || launch.kind == LAUNCH_IN_WORK_ITEMS;
    lf_profile_row row = LF_PROFILE_ROW_INIT;
    row.name = k->shape->name;
    row.line = k->place.line;
    row.device_id = k->shape->sizes.device;
    row.launch.stream = k->place.stream;
    row.launch.start_ns = k->place.start_ns;
    row.launch.duration_ns = k->place.duration_ns;
    row.launch_call_ns = own_call ? launch.duration_ns : LF_UNKNOWN;
    row.from_graph = launch.kind == GRAPH_LAUNCH;
    if (own_call && lf_known(launch.start_ns))
        row.queued_ns = lf_add_known(launch.start_ns, launch.duration_ns);
    if (trace->hip)
        take_hip_sizes(&row, &k->shape->sizes, &launch, missing);
    else
        take_cuda_sizes(&row, &k->shape->sizes);
    /* Of the back ends, only CUDA's gives register counts. */
    if (trace->hip || lf_known(row.kernel.regs))
        trace->profile->vendor = trace->hip ? LF_VENDOR_AMD : LF_VENDOR_NVIDIA;
    lf_profile_group *group;
    LF_TRY(lf_profile_add(trace->profile, &row, &group, error));
    lf_untimed_calls_count(&missing->untimed, &row, group);
    add_caller(trace, k, index, group);
    return LF_OK;
}

static lf_status add_rows(lf_kineto_trace *trace, lf_error *error)
{
    gaps missing = {.untimed = {.scratch = trace->scratch}};
    lf_profile_expect_copies(trace->profile);
    find_callers(trace);
    for (int64_t i = 0; i < trace->kernel_count; i++) {
        kernel k;
        lf_spill_get(&trace->kernels, i, &k);
        if (k.shape)
            LF_TRY(add_row(trace, &k, i, &missing, error));
    }
    lf_untimed_calls_fill(&missing.untimed, trace->profile);
    if (missing.in_graphs > 0)
        lf_profile_note(trace->profile, "the grid is unknown for %" PRId64 " kernel%s replayed by hipGraphLaunch",
                        missing.in_graphs, lf_plural(missing.in_graphs));
    if (missing.without_call > 0)
        lf_profile_note(trace->profile,
                        "the grid is unknown for %" PRId64 " kernel%s whose launch call is not in the trace",
                        missing.without_call, lf_plural(missing.without_call));
    return LF_OK;
}

lf_status lf_kineto_finish(lf_kineto_trace *trace, lf_status status, lf_error *error)
{
    if (status == LF_OK)
        status = add_rows(trace, error);
    lf_text_free(&trace->key);
    status = lf_spill_finish(&trace->kernels, status, trace->profile->path, error);
    status = lf_spill_finish(&trace->calls, status, trace->profile->path, error);
    return lf_kineto_operators_finish(&trace->operators, status, trace->profile, error);
}
