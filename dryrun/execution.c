/* Executing a launch on the interpreter, or skipping it. */
#include "analysis/names.h"
#include "dryrun/kernels.h"
#include "model/inputs.h"
#include "support/clock.h"

enum {
    STEPS_BETWEEN_LOOKS = 20000000, /* at the clock */
    MOST_FAULTS = 8                 /* that are listed for a kernel and shape */
};
static const char BUDGET_SPENT[] = "the budget was spent";
static const int64_t MEMORY_FOR_BLOCKS = INT64_C(4) << 30;

static bool has_time(const void *deadline)
{
    return lf_now_ns() < *(const int64_t *)deadline && !lf_rt.shared->stopping;
}

static void add_pointers(lf_arena *arena, const uint8_t *bytes, int64_t size, lf_list *buffers)
{
    for (int64_t at = 0; at + 8 <= size; at += 4) {
        uint64_t word;
        memcpy(&word, bytes + at, sizeof word);
        const lf_buffer_object *buffer = lf_buffer_near(word);
        if (buffer)
            lf_list_push(arena, buffers, buffer);
    }
}

/* It may write wherever its arguments or its module's variables lead. Without PTX, its arguments cannot be told. */
static void spoil_results(const lf_registered_kernel *function, void *const *arguments)
{
    static lf_list roots;
    const lf_ptx_kernel *entry = function->entry;
    roots.count = 0;
    for (size_t i = 0; entry && i < entry->parameters.count; i++)
        add_pointers(lf_rt.arena, arguments[i], LF_ITEMS(lf_ptx_variable, entry->parameters)[i]->bytes, &roots);
    for (size_t i = 0; i < function->module->placed.count; i++)
        lf_list_push(lf_rt.arena, &roots, function->module->placed.items[i]);
    lf_spoil_reachable(entry ? &roots : NULL, function->name);
}

static void skip(lf_launch_group *group, void *const *arguments, const char *reason)
{
    group->tally->skipped++;
    if (!group->logged.skip_reason) {
        group->logged.skip_reason = lf_arena_string(lf_rt.arena, reason);
        lf_record_launch_entry(&group->logged);
    }
    spoil_results(group->function, arguments);
}

static api_error error_of(const lf_prepared *kernel, const lf_fault *fault)
{
    if (fault->stop == LF_STOP_TRAP && lf_instruction(&kernel->flow, fault->instruction)->call_operands)
        return API_ASSERT;
    return fault->stop == LF_STOP_OVERRUN      ? API_ILLEGAL_ADDRESS
           : fault->stop == LF_STOP_MISALIGNED ? API_MISALIGNED_ADDRESS
                                               : API_LAUNCH_FAILURE;
}

static const char *fix_for(const lf_fault *fault)
{
    switch (fault->stop) {
    case LF_STOP_OVERRUN:
        return !fault->global ? "check the index, and the size of the array or of the launch's dynamic shared memory"
               : fault->bytes > 0 ? "check the index against the array's length, or allocate more"
                                  : "pass memory that is allocated on the device";
    case LF_STOP_MISALIGNED:
        return "align the address to the size of the access";
    case LF_STOP_DEADLOCK:
        return "let every thread that the barrier counts come to it";
    default:
        return NULL;
    }
}

/* One for each line. */
static void add_fault(lf_launch_group *group, const lf_prepared *kernel, const lf_fault *fault, api_error error,
                      lf_arena *scratch)
{
    lf_list *failures = &group->logged.failures;
    const lf_place place = lf_ptx_place(scratch, &kernel->flow.program, fault->instruction);
    for (size_t i = 0; i < failures->count; i++)
        if (!error && (i + 1 == MOST_FAULTS || LF_ITEMS(lf_launch_failure, *failures)[i]->place.line == place.line))
            return;
    const lf_launch_failure failure = {.error = error ? lf_error_name(error) : NULL,
                                       .message = lf_arena_printf(lf_rt.arena, "in block (%lld, %lld, %lld), %s",
                                                                  (long long)fault->block.x, (long long)fault->block.y,
                                                                  (long long)fault->block.z,
                                                                  lf_fault_words(scratch, kernel, fault)),
                                       .fix = fix_for(fault),
                                       .place = {lf_arena_string(lf_rt.arena, place.file), place.line},
                                       .after_garbage = *lf_rt.shared->diverged != '\0'};
    lf_list_add(lf_rt.arena, failures, &failure, sizeof failure);
    lf_record_launch_entry(&group->logged);
}

static const char *why_it_stopped(lf_arena *scratch, const lf_prepared *kernel, const lf_fault *fault)
{
    if (fault->stop == LF_STOP_UNSUPPORTED)
        return lf_fault_words(scratch, kernel, fault);
    if (fault->stop == LF_STOP_UNKNOWN_DATA)
        return lf_unseen_worker
                   ? lf_arena_printf(scratch, "it works on memory that %s may have written", lf_unseen_worker)
                   : "it works on what a skipped launch may have written";
    return fault->stop == LF_STOP_BUDGET ? BUDGET_SPENT
                                         : "its blocks need more than 4 GiB of this machine's memory at once";
}

static void conclude(lf_launch_group *group, const lf_prepared *prepared, void *const *arguments,
                     const lf_execution *run, lf_arena *scratch)
{
    const lf_stop stop = run->fault.stop;
    const lf_prepared kernel =
        stop || run->overrun.stop ? lf_with_real_arguments(scratch, prepared, arguments) : *prepared;
    if (run->overrun.stop)
        add_fault(group, &kernel, &run->overrun, API_SUCCESS, scratch);
    if (stop && stop < LF_STOP_OVERRUN) {
        skip(group, arguments, why_it_stopped(scratch, &kernel, &run->fault));
        return;
    }
    group->tally->executed++;
    if (stop)
        add_fault(group, &kernel, &run->fault, lf_rt.fault = error_of(&kernel, &run->fault), scratch);
}

static const lf_execution *execute(const lf_executable *executable, const lf_launch *launch, lf_parameters parameters,
                                   int64_t nanoseconds)
{
    const int64_t start = lf_now_ns(), deadline = lf_saturating_add(start, nanoseconds);
    lf_box all = {{0, 0, 0}, launch->grid};
    const lf_run_request request = {.executable = executable,
                                    .grid = launch->grid,
                                    .block = launch->block,
                                    .boxes = &all,
                                    .box_count = 1,
                                    .dynamic_smem = launch->dynamic_smem,
                                    .parameters = parameters,
                                    .budget = STEPS_BETWEEN_LOOKS,
                                    .memory = MEMORY_FOR_BLOCKS,
                                    .direct = true,
                                    .cooperative = launch->cooperative,
                                    .cluster = launch->cluster,
                                    .has_time = has_time,
                                    .context = &deadline};
    if (lf_runs_in_clusters(&request))
        all.count = lf_covering_grid(launch->grid, launch->cluster);
    const lf_execution *run = lf_must_have((void *)lf_execute(&request));
    lf_rt.shared->executing_ns += lf_now_ns() - start;
    return run;
}

/* Benchmarks repeat a launch. Once it has changed nothing, it will change nothing until something else has. */
static bool is_idle_again(const lf_launch_group *group, lf_parameters parameters, size_t size)
{
    return group->idle_since == lf_rt.changes && group->idle_parameters.length == size &&
           (size == 0 || memcmp(group->idle_parameters.data, parameters.bytes, size) == 0);
}

static void note_effect(lf_launch_group *group, const lf_execution *run, lf_parameters parameters, size_t size)
{
    lf_rt.changes += run->matters;
    if (run->matters || run->fault.stop || !lf_known(group->logged.launch.grid.x))
        return;
    group->idle_since = lf_rt.changes;
    group->idle_parameters.length = 0;
    lf_text_append(&group->idle_parameters, parameters.bytes, size);
}

void lf_execute_launch(lf_launch_group *group, const lf_launch *launch, void *const *arguments)
{
    const int64_t left = lf_rt.shared->budget_ns - lf_rt.shared->executing_ns;
    const bool may_run = left > 0 || group->idle_since == lf_rt.changes;
    const lf_prepared *kernel = may_run ? lf_prepare_function(group->function, launch->block) : NULL;
    if (!kernel) {
        skip(group, arguments, group->function->obstacle ? group->function->obstacle : BUDGET_SPENT);
        return;
    }
    lf_arena *scratch = lf_must_have(lf_arena_new());
    const lf_parameters parameters = lf_real_parameters(scratch, &kernel->executable, arguments);
    const size_t size = kernel->executable.parameter_bytes;
    lf_must_have(lf_arena_failed(scratch) ? NULL : scratch);
    if (is_idle_again(group, parameters, size)) {
        group->tally->executed++;
    } else if (left <= 0) {
        skip(group, arguments, BUDGET_SPENT);
    } else {
        const lf_execution *run = execute(&kernel->executable, launch, parameters, left);
        note_effect(group, run, parameters, size);
        conclude(group, kernel, arguments, run, scratch);
        lf_free(run);
    }
    lf_arena_free(scratch);
}
