#include "advisor/audit/diff/runs.h"

#include <inttypes.h>
#include <string.h>

#include "advisor/audit/dry_run.h"
#include "advisor/audit/gaps.h"
#include "advisor/audit/logged.h"
#include "model/device.h"
#include "support/error.h"

static const char *const AGES[] = {"old", "new"};

typedef struct run_finder {
    lf_arena *arena;
    const lf_diff_options *options;
    lf_error *error;
    lf_list pairs;
    lf_map by_device;
} run_finder;

/* A single device was given to the audits. */
static bool is_asked(const lf_diff_options *options, const lf_device *device)
{
    bool asked = options->device_count <= 1;
    for (size_t i = 0; i < options->device_count; i++)
        asked |= lf_names_device(options->devices[i], device->name, device->arch);
    return asked;
}

/* NULL if memory ran out. */
static lf_device_run *run_on(run_finder *f, const lf_device *device, size_t side)
{
    const char *key = lf_arena_printf(f->arena, "%s %s %" PRId64, device->name, device->arch, device->sm_count);
    lf_run_pair *pair = lf_map_get(&f->by_device, key, strlen(key));
    const lf_run_pair fresh = {device, {{.exit_status = LF_UNKNOWN}, {.exit_status = LF_UNKNOWN}}};
    if (!pair && !(pair = lf_list_add(f->arena, &f->pairs, &fresh, sizeof fresh)))
        return NULL;
    lf_map_put(f->arena, &f->by_device, key, strlen(key), pair);
    pair->runs[side].present = true;
    return &pair->runs[side];
}

static void add_outcome(lf_arena *arena, const lf_logged_run *logged, lf_device_run *run)
{
    const lf_list gaps = lf_run_gaps(arena, logged);
    for (size_t i = 0; i < gaps.count; i++)
        lf_list_push(arena, &run->gaps, gaps.items[i]);
    for (size_t i = 0; i < logged->failed_calls.count; i++)
        lf_list_push(arena, &run->failed_calls, logged->failed_calls.items[i]);
    if (logged->exit_status == 0 || lf_total_run(logged).program_failed)
        run->exit_status = lf_max(run->exit_status, logged->exit_status);
}

static lf_status fail_without_device(const run_finder *f, const lf_audit_input *input)
{
    return lf_fail_at(f->error, input->path, LF_UNKNOWN,
                      "it is not known which GPU this is from; name that one with -d");
}

/* What a profile lacks may have run on any of its devices. */
static lf_status add_inputs(run_finder *f, const lf_audit *audit, size_t side, lf_map *runs)
{
    for (size_t i = 0; i < audit->input_count; i++) {
        const lf_audit_input *input = audit->inputs[i];
        if (input->device_count == 0)
            return input->launch_count > 0 || lf_run_of(input)
                       ? fail_without_device(f, input)
                       : lf_fail_at(f->error, input->path, LF_UNKNOWN, "nothing to compare: it has no launch");
        for (size_t k = 0; k < input->device_count; k++) {
            if (!is_asked(f->options, input->devices[k]))
                continue;
            lf_device_run *run = run_on(f, input->devices[k], side);
            if (!run)
                return lf_fail_memory(f->error);
            lf_map_put(f->arena, runs, &(uintptr_t){(uintptr_t)input->devices[k]}, sizeof(uintptr_t), run);
            if (lf_run_of(input))
                add_outcome(f->arena, lf_run_of(input), run);
            else
                lf_add_input_gaps(f->arena, input, &run->gaps);
        }
    }
    return LF_OK;
}

static lf_status add_audit(run_finder *f, const lf_audit *audit, size_t side)
{
    lf_map runs = {0}; /* by the device's address */
    LF_TRY(add_inputs(f, audit, side, &runs));
    for (size_t i = 0; i < f->pairs.count; i++)
        lf_add_folder_gaps(f->arena, audit, &((lf_run_pair *)f->pairs.items[i])->runs[side].gaps);
    for (size_t i = 0; i < audit->kernel_count; i++) {
        const lf_audit_kernel *row = audit->kernels[i];
        if (!row->device)
            return fail_without_device(f, audit->inputs[row->input]);
        lf_device_run *run = lf_map_get(&runs, &(uintptr_t){(uintptr_t)row->device}, sizeof(uintptr_t));
        if (run)
            lf_list_push(f->arena, &run->rows, row);
    }
    return LF_OK;
}

static const char *devices_of(const run_finder *f, size_t side)
{
    lf_list names = {0};
    for (size_t i = 0; i < f->pairs.count; i++) {
        const lf_run_pair *pair = f->pairs.items[i];
        if (pair->runs[side].present)
            lf_list_printf(f->arena, &names, "%s%s", pair->device->name,
                           lf_known(pair->device->sm_count)
                               ? lf_arena_printf(f->arena, " (%" PRId64 " %ss)", pair->device->sm_count,
                                                 pair->device->vendor == LF_VENDOR_AMD ? "CU" : "SM")
                               : "");
    }
    return names.count > 0 ? lf_list_join(f->arena, &names, ", ", " and ") : "no device that is asked about";
}

/* On `named`, or on any device if that is NULL. */
static lf_status check_shared(const run_finder *f, const lf_device *named)
{
    for (size_t i = 0; i < f->pairs.count; i++) {
        const lf_run_pair *pair = f->pairs.items[i];
        if (pair->runs[0].present && pair->runs[1].present &&
            (!named || lf_names_device(named, pair->device->name, pair->device->arch)))
            return LF_OK;
    }
    return lf_fail(f->error, LF_ERROR_INPUT, "nothing to compare%s%s: the old run is on %s, and the new on %s",
                   named ? " on " : "", named ? named->name : "", devices_of(f, 0), devices_of(f, 1));
}

lf_status lf_pair_runs(lf_arena *arena, const lf_audit *const audits[2], const lf_diff_options *options, lf_list *pairs,
                       lf_error *error)
{
    run_finder f = {.arena = arena, .options = options, .error = error};
    for (size_t side = 0; side < 2; side++)
        LF_TRY(add_audit(&f, audits[side], side));
    LF_TRY(check_shared(&f, NULL));
    for (size_t i = 0; i < options->device_count; i++)
        LF_TRY(check_shared(&f, options->devices[i]));
    *pairs = f.pairs;
    return LF_OK;
}

/* Without a `call` it is about the program. */
static void report(lf_arena *arena, const lf_yardstick *by, const char *call, lf_check_id check, const char *message,
                   lf_list *changes)
{
    const lf_kernel_record *record = lf_named_record(arena, by->paths[1], by->device, call, call ? call : "program");
    if (record)
        lf_add_change(
            arena,
            &(lf_kernel_change){.device = by->device, .kernel = &record->built, .is_gap = check == LF_CHECK_UNJUDGED},
            changes, check, "%s", message);
}

/* A reason has figures that change from run to run, so the calls with one error are only counted. */
static void check_calls(lf_arena *arena, const lf_yardstick *by, const lf_run_pair *pair, lf_list *changes)
{
    lf_map balances = {0};
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < pair->runs[side].failed_calls.count; i++) {
            const lf_failed_call *failed = pair->runs[side].failed_calls.items[i];
            const char *error = failed->error ? lf_arena_printf(arena, " (%s)", failed->error) : "";
            const char *key = lf_arena_printf(arena, "%s%s", failed->call, error);
            int64_t *balance = lf_map_get(&balances, key, strlen(key));
            if (!balance && !(balance = lf_arena_alloc(arena, 1, sizeof *balance)))
                return;
            lf_map_put(arena, &balances, key, strlen(key), balance);
            if ((*balance += side == 0 ? 1 : -1) < 0)
                report(arena, by, failed->call, LF_CHECK_FAILED_CALL,
                       lf_arena_printf(arena, "now fails: %s%s%s", failed->reason, error,
                                       failed->fix ? lf_arena_printf(arena, "; try: %s", failed->fix) : ""),
                       changes);
        }
    }
}

void lf_report_one_sided(lf_arena *arena, const lf_yardstick *by, size_t side, const char *peers, lf_list *changes)
{
    report(arena, by, NULL, LF_CHECK_UNJUDGED, lf_arena_printf(arena, "only the %s run has %s", AGES[side], peers),
           changes);
}

void lf_check_runs(lf_arena *arena, const lf_yardstick *by, const lf_run_pair *pair, lf_list *changes)
{
    const lf_device_run *before = &pair->runs[0], *after = &pair->runs[1];
    if (!before->present || !after->present) {
        report(
            arena, by, NULL, LF_CHECK_UNJUDGED,
            lf_arena_printf(arena, "only the %s run is on this device; -d names those to judge", AGES[after->present]),
            changes);
        return;
    }
    check_calls(arena, by, pair, changes);
    if (before->exit_status == 0 && after->exit_status > 0)
        report(arena, by, NULL, LF_CHECK_EXIT_STATUS,
               lf_arena_printf(arena, "now fails: exit status 0 -> %" PRId64, after->exit_status), changes);
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < pair->runs[side].gaps.count; i++)
            report(
                arena, by, NULL, LF_CHECK_UNJUDGED,
                lf_arena_printf(arena, "in the %s run, %s", AGES[side], (const char *)pair->runs[side].gaps.items[i]),
                changes);
}
