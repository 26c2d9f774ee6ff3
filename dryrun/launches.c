/* A launch is judged as the device would judge it, counted with its like, and then predicted and executed. */
#include <fenv.h>
#include <stdlib.h>

#include "dryrun/kernels.h"
#include "model/inputs.h"
#include "model/rules.h"
#include "model/violations.h"

enum {
    MOST_SITES = 8
};

typedef struct pending_launch {
    lf_operation operation;
    lf_launch_group *group;
    lf_launch launch;
    void **arguments; /* NULL if a graph could not keep them */
} pending_launch;

/* The attributes are part of it, since the program may change them between launches. */
typedef struct group_identity {
    const lf_registered_kernel *function;
    lf_dim3 grid, block, cluster, required_cluster;
    int64_t dynamic_smem, max_dynamic_smem, carveout, flags;
} group_identity;

_Thread_local const void *lf_launch_site;

static group_identity identify(const lf_registered_kernel *function, const lf_launch *launch)
{
    const lf_kernel *kernel = &function->kernel;
    return (group_identity){function,
                            launch->grid,
                            launch->block,
                            launch->cluster,
                            kernel->required_cluster,
                            launch->dynamic_smem,
                            function->max_dynamic_smem,
                            kernel->carveout_percent,
                            launch->cooperative | kernel->nonportable_clusters << 1 |
                                (int)kernel->cache_preference << 2};
}

static bool exceeds_attribute(const lf_registered_kernel *function, const lf_launch *launch)
{
    return lf_known(function->max_dynamic_smem) && launch->dynamic_smem > function->max_dynamic_smem;
}

static bool is_refused(const lf_registered_kernel *function, const lf_launch *launch)
{
    const lf_fit fit = lf_fit_kernel(&lf_rt.device, &function->kernel);
    return !function->built || exceeds_attribute(function, launch) || !lf_launch_runs(&fit, &function->kernel, launch);
}

/* From CUDA 13 the runtime passes on the driver's error for a bad grid or block. */
static api_error error_for(const char *name)
{
    const api_error error = lf_error_named(name);
    return error == API_INVALID_CONFIGURATION && !lf_rt.hip && lf_rt.cuda_major >= 13 ? API_INVALID_VALUE : error;
}

static void explain_refusal(lf_launch_group *group)
{
    const lf_registered_kernel *function = group->function;
    const lf_launch *launch = &group->logged.launch;
    const lf_fit fit = lf_fit_kernel(&lf_rt.device, &function->kernel);
    lf_list violations = {0}, *failures = &group->logged.failures;
    lf_launch_failure failure = lf_explain_no_code(function);
    if (function->built)
        lf_list_violations(lf_rt.arena, &fit, &function->kernel, launch, &violations);
    else
        lf_list_add(lf_rt.arena, failures, &failure, sizeof failure);
    for (size_t i = 0; i < violations.count; i++) {
        const lf_violation *violation = violations.items[i];
        failure = (lf_launch_failure){violation->rule,    lf_error_name(error_for(violation->vendor_error)),
                                      violation->message, violation->fix,
                                      failure.place,      false};
        lf_list_add(lf_rt.arena, failures, &failure, sizeof failure);
    }
    if (failures->count == 0) {
        failure = (lf_launch_failure){
            "shared_memory",
            lf_error_name(API_INVALID_VALUE),
            lf_arena_printf(lf_rt.arena,
                            "it asks for %lld bytes of dynamic shared memory, and its attribute allows %lld",
                            (long long)launch->dynamic_smem, (long long)function->max_dynamic_smem),
            "raise cudaFuncAttributeMaxDynamicSharedMemorySize to what the launch asks for",
            failure.place,
            false};
        lf_list_add(lf_rt.arena, failures, &failure, sizeof failure);
    }
    for (size_t i = 0; i < failures->count; i++)
        ((lf_launch_failure *)failures->items[i])->after_garbage = *lf_rt.shared->diverged != '\0';
    group->refusal =
        lf_error_named(((const lf_launch_failure *)lf_must_have(failures->count ? failures->items[0] : NULL))->error);
}

static lf_launch_group *new_group(lf_registered_kernel *function, const lf_launch *launch, bool refused)
{
    const int64_t number = lf_rt.shared->tally_count++;
    if (number >= LF_MOST_TALLIES)
        lf_end_program(
            lf_arena_printf(lf_rt.arena, "since it has over %d distinct kernels and blocks", LF_MOST_TALLIES));
    lf_launch_group made = {lf_blank_logged_launch, function, &lf_rt.shared->tallies[number],
                            .predicted_ns = LF_UNKNOWN, .idle_since = LF_UNKNOWN};
    made.logged.symbol = function->symbol;
    made.logged.kernel = function->kernel;
    made.logged.launch = *launch;
    made.logged.resources_from = function->module->resources_from;
    made.logged.spill_instructions = function->built ? function->built->spill_instructions : LF_UNKNOWN;
    made.logged.refused = refused;
    made.logged.number = number;
    if (refused)
        explain_refusal(&made);
    return lf_must_have(lf_arena_copy(lf_rt.arena, &made, sizeof made));
}

static lf_launch_group *find_group(lf_registered_kernel *function, lf_launch launch)
{
    static lf_map groups;
    const lf_launch_group *last = function->last_group;
    group_identity identity = identify(function, &launch);
    if (last) {
        const group_identity before = identify(function, &last->logged.launch);
        if (memcmp(&identity, &before, sizeof identity) == 0)
            return function->last_group;
    }
    lf_launch_group *group = lf_map_get(&groups, &identity, sizeof identity);
    const bool refused = !group && is_refused(function, &launch);
    if (!group && !refused && lf_rt.shared->tally_count >= LF_MOST_SHAPES) {
        identity.grid = launch.grid = (lf_dim3)LF_DIM3_UNKNOWN;
        if (!(group = lf_map_get(&groups, &identity, sizeof identity)))
            lf_record_note("past %d distinct launches, those that differ only in their grid share a row that has none",
                           LF_MOST_SHAPES);
    }
    if (!group)
        lf_map_put(lf_rt.arena, &groups, &identity, sizeof identity, group = new_group(function, &launch, refused));
    return function->last_group = group;
}

/* True if it is a new one. */
static bool note_site(lf_launch_group *group, const void *site)
{
    for (size_t i = 0; i < group->sites.count; i++)
        if (group->sites.items[i] == site)
            return false;
    if (group->sites.count == MOST_SITES)
        return false;
    lf_list_push(lf_rt.arena, &group->sites, site);
    lf_list_push(lf_rt.arena, &group->logged.stacks, lf_take_stack(lf_rt.arena, site));
    return true;
}

/* The program may flush subnormal numbers, trap, or round otherwise. */
static int64_t perform(const lf_operation *operation)
{
    const pending_launch *pending = (const pending_launch *)operation;
    lf_launch_group *group = pending->group;
    const lf_launch launch = lf_as_dispatched(&group->logged.kernel, &pending->launch);
    fenv_t programs;
    fegetenv(&programs);
    fesetenv(FE_DFL_ENV);
    group->tally->calls++;
    lf_rt.shared->launches++;
    lf_predict_launch(group, &launch, pending->arguments);
    group->tally->predicted_ns += lf_or(group->predicted_ns, 0);
    lf_execute_launch(group, &launch, pending->arguments);
    fesetenv(&programs);
    return lf_or(group->predicted_ns, 0);
}

/* Only PTX says how many arguments there are, and only PTX has a use for them. */
static void keep_arguments(lf_arena *arena, lf_operation *copy)
{
    pending_launch *pending = (pending_launch *)copy;
    const lf_ptx_kernel *entry = pending->group->function->entry;
    void **kept = entry ? lf_arena_alloc(arena, entry->parameters.count + 1, sizeof *kept) : NULL;
    for (size_t i = 0; kept && i < entry->parameters.count; i++)
        kept[i] =
            lf_arena_copy(arena, pending->arguments[i], (size_t)LF_ITEMS(lf_ptx_variable, entry->parameters)[i]->bytes);
    pending->arguments = kept;
}

api_error lf_start_launch(const void *handle, lf_launch launch, void **arguments, void *stream, lf_graph *graph)
{
    static int blocking = LF_UNKNOWN;
    const void *site = lf_launch_site;
    lf_launch_site = NULL;
    ENTER;
    lf_registered_kernel *function = lf_function_of(handle);
    REQUIRE(function, API_INVALID_DEVICE_FUNCTION);
    REQUIRE(arguments || !function->entry || function->entry->parameters.count == 0, API_INVALID_VALUE);
    const pending_launch pending = {
        {sizeof pending, perform, keep_arguments, NULL}, find_group(function, launch), launch, arguments};
    lf_launch_group *group = pending.group;
    if (note_site(group, site))
        lf_record_launch_entry(&group->logged);
    if (group->refusal) {
        group->tally->calls++;
        lf_rt.shared->launches++;
        return lf_answer(group->refusal);
    }
    if (graph) {
        lf_add_to_graph(graph, &pending.operation);
        return API_SUCCESS;
    }
    blocking = lf_known(blocking)
                   ? blocking
                   : lf_same_text(getenv(lf_rt.hip ? "HIP_LAUNCH_BLOCKING" : "CUDA_LAUNCH_BLOCKING"), "1");
    const api_error error = lf_submit(stream, &pending.operation);
    if (error || !blocking || lf_is_capturing(stream))
        return error;
    return lf_rt.fault ? lf_answer(lf_rt.fault) : lf_wait_for(stream, "LaunchKernel");
}
