#include "advisor/audit/diff/runs.h"

#include <inttypes.h>
#include <string.h>

#include "advisor/audit/dry_run.h"
#include "advisor/audit/gaps.h"
#include "advisor/audit/logged.h"
#include "model/device.h"
#include "support/error.h"

typedef struct run_finder {
    lf_arena *arena;
    const lf_catalog *catalog;
    const lf_diff_options *options;
    lf_error *error;
    lf_list pairs;
    lf_map by_device;
} run_finder;

static bool is_asked(const lf_diff_options *options, const char *name, const char *arch)
{
    bool asked = options->device_count == 0;
    for (size_t i = 0; i < options->device_count; i++)
        asked |= lf_names_device(options->devices[i], name, arch);
    return asked;
}

/* NULL if memory ran out. */
static lf_device_run *run_on(run_finder *f, const lf_device *device, const char *name, size_t side)
{
    const char *key = lf_arena_printf(f->arena, "%s %s %" PRId64, name, device->arch, device->sm_count);
    lf_run_pair *pair = lf_map_get(&f->by_device, key, strlen(key));
    const lf_run_pair fresh = {device, {{.exit_status = LF_UNKNOWN}, {.exit_status = LF_UNKNOWN}}};
    if (!pair && !(pair = lf_list_add(f->arena, &f->pairs, &fresh, sizeof fresh)))
        return NULL;
    lf_map_put(f->arena, &f->by_device, key, strlen(key), pair);
    pair->runs[side].present = true;
    return &pair->runs[side];
}

static lf_status add_logged_run(run_finder *f, const lf_logged_run *logged, const lf_map *rows, const char *path,
                                size_t side)
{
    const lf_audit_kernel *first =
        logged->launches.count ? lf_map_get(rows, logged->launches.items, sizeof(void *)) : NULL;
    const lf_device *device = first ? first->device : NULL;
    if (!device) {
        const lf_device_hint hint = lf_hint_of_run(logged);
        lf_device *found;
        const lf_status status = lf_catalog_identify(f->catalog, &hint, &found, f->error);
        if (status != LF_OK)
            lf_error_locate(f->error, path, LF_UNKNOWN);
        LF_TRY(status);
        device = lf_arena_own(f->arena, found);
    }
    lf_device_run *run = device ? run_on(f, device, logged->device, side) : NULL;
    if (!run)
        return lf_fail_memory(f->error);
    const lf_list gaps = lf_run_gaps(f->arena, logged);
    for (size_t i = 0; i < gaps.count; i++)
        lf_list_push(f->arena, &run->gaps, gaps.items[i]);
    for (size_t i = 0; i < logged->failed_calls.count; i++)
        lf_list_push(f->arena, &run->failed_calls, logged->failed_calls.items[i]);
    if (logged->exit_status == 0 || lf_total_run(logged).program_failed)
        run->exit_status = lf_max(run->exit_status, logged->exit_status);
    for (size_t i = 0; i < logged->launches.count; i++) {
        const lf_audit_kernel *row = lf_map_get(rows, &logged->launches.items[i], sizeof(void *));
        if (!row || !row->device)
            return lf_fail_at(f->error, path, LF_UNKNOWN, "its run on %s cannot be judged", logged->device);
        lf_list_push(f->arena, &run->rows, row);
    }
    return LF_OK;
}

static lf_status add_logs(run_finder *f, const lf_audit *audit, size_t side)
{
    lf_map rows = {0};
    for (size_t i = 0; i < audit->kernel_count; i++)
        lf_map_put(f->arena, &rows, &(const void *){lf_logged_launch_of(audit->kernels[i])}, sizeof(void *),
                   audit->kernels[i]);
    for (size_t i = 0; i < audit->input_count; i++) {
        const lf_list *runs = &lf_log_of(audit->inputs[i])->runs;
        for (size_t k = 0; k < runs->count; k++) {
            const lf_logged_run *run = runs->items[k];
            if (is_asked(f->options, run->device, run->arch))
                LF_TRY(add_logged_run(f, run, &rows, audit->inputs[i]->path, side));
        }
    }
    return LF_OK;
}

/* What a file lacks may have run on any of its devices. */
static lf_status add_profiles(run_finder *f, const lf_audit *audit, size_t side)
{
    lf_map known = {0};
    for (size_t i = 0; i < audit->kernel_count; i++) {
        const lf_audit_kernel *row = audit->kernels[i];
        const lf_device *device = row->device;
        if (!device)
            return lf_fail_at(f->error, audit->inputs[row->input]->path, LF_UNKNOWN,
                              "it is not known which GPU this profile is from; name that one with -d");
        if (!is_asked(f->options, device->name, device->arch) && f->options->device_count > 1)
            continue;
        const uintptr_t address = (uintptr_t)device;
        lf_device_run *run = lf_map_get(&known, &address, sizeof address);
        if (!run && !(run = run_on(f, device, device->name, side)))
            return lf_fail_memory(f->error);
        lf_map_put(f->arena, &known, &address, sizeof address, run);
        lf_list_push(f->arena, &run->rows, row);
    }
    for (size_t i = 0; i < f->pairs.count; i++)
        for (size_t k = 0; k < audit->input_count; k++)
            lf_add_input_gaps(f->arena, audit->inputs[k], &((lf_run_pair *)f->pairs.items[i])->runs[side].gaps);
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

lf_status lf_pair_runs(lf_arena *arena, const lf_catalog *catalog, const lf_audit *const audits[2],
                       const lf_diff_options *options, lf_list *pairs, lf_error *error)
{
    run_finder f = {.arena = arena, .catalog = catalog, .options = options, .error = error};
    for (size_t side = 0; side < 2; side++)
        LF_TRY((lf_log_of(audits[0]->inputs[0]) ? add_logs : add_profiles)(&f, audits[side], side));
    LF_TRY(check_shared(&f, NULL));
    for (size_t i = 0; options->device_count > 1 && i < options->device_count; i++)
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
static size_t count_like(const lf_list *failed_calls, const lf_failed_call *like, size_t end)
{
    size_t count = 0;
    for (size_t i = 0; i < end; i++) {
        const lf_failed_call *each = failed_calls->items[i];
        count += lf_same_text(each->call, like->call) && lf_same_text(each->error, like->error);
    }
    return count;
}

void lf_check_runs(lf_arena *arena, const lf_yardstick *by, const lf_run_pair *pair, lf_list *changes)
{
    static const char *const ages[] = {"old", "new"};
    const lf_device_run *before = &pair->runs[0], *after = &pair->runs[1];
    if (!before->present || !after->present) {
        report(
            arena, by, NULL, LF_CHECK_UNJUDGED,
            lf_arena_printf(arena, "only the %s run is on this device; -d names those to judge", ages[after->present]),
            changes);
        return;
    }
    for (size_t i = 0; i < after->failed_calls.count; i++) {
        const lf_failed_call *failed = after->failed_calls.items[i];
        if (count_like(&after->failed_calls, failed, i) >=
            count_like(&before->failed_calls, failed, before->failed_calls.count))
            report(arena, by, failed->call, LF_CHECK_FAILED_CALL,
                   lf_arena_printf(arena, "now fails: %s%s%s", failed->reason,
                                   failed->error ? lf_arena_printf(arena, " (%s)", failed->error) : "",
                                   failed->fix ? lf_arena_printf(arena, "; try: %s", failed->fix) : ""),
                   changes);
    }
    if (before->exit_status == 0 && after->exit_status > 0)
        report(arena, by, NULL, LF_CHECK_EXIT_STATUS,
               lf_arena_printf(arena, "now fails: exit status 0 -> %" PRId64, after->exit_status), changes);
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < pair->runs[side].gaps.count; i++)
            report(
                arena, by, NULL, LF_CHECK_UNJUDGED,
                lf_arena_printf(arena, "in the %s run, %s", ages[side], (const char *)pair->runs[side].gaps.items[i]),
                changes);
}
