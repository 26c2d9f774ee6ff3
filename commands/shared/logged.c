#include "commands/shared/logged.h"

#include <inttypes.h>
#include <string.h>

#include "advisor/advice/code/code.h"
#include "support/format.h"
#include "support/map.h"
#include "support/short_name.h"

enum {
    LISTED = 8, /* shapes or kernels */
    NAME_WIDTH = 60
};

lf_status lf_explain_stray_log(lf_job *job)
{
    const char *path = lf_arena_string(job->arena, job->error->path);
    lf_launch_log log;
    if (!job->command->reads_launch_logs && lf_try_launch_log(job->arena, job->buffers, path, &log, NULL) == LF_OK &&
        log.runs.count > 0)
        return lf_fail_at(job->error, path, LF_UNKNOWN,
                          "is a launch log of `launchfit dry-run`, which audit, advise, tune and diff read");
    return LF_ERROR_INPUT;
}

/* Each once. */
static lf_list symbols_of(lf_arena *arena, const lf_logged_run *run, bool with_refused)
{
    lf_list symbols = {0};
    lf_map seen = {0};
    for (size_t i = 0; i < run->launches.count; i++) {
        const lf_logged_launch *logged = run->launches.items[i];
        if ((!with_refused && logged->shapes.count == 0) || lf_map_get(&seen, logged->symbol, strlen(logged->symbol)))
            continue;
        lf_map_put(arena, &seen, logged->symbol, strlen(logged->symbol), logged);
        lf_list_push(arena, &symbols, logged->symbol);
    }
    return symbols;
}

static bool ran_kernel(lf_job *job, const lf_logged_run *run, const lf_device *device)
{
    const lf_list symbols = symbols_of(job->arena, run, false);
    return symbols.count > 0 && lf_find_symbol(job->arena, &symbols, "", device, lf_setting_of(job, "kernel"),
                                               &(size_t){0}, NULL) != LF_ERROR_NOT_FOUND;
}

lf_status lf_devices_of_log(lf_job *job, const lf_launch_log *log, lf_device_list *devices)
{
    const lf_catalog *catalog;
    lf_list ran = {0}, idle = {0};
    LF_TRY(lf_job_catalog(job, &catalog));
    for (size_t i = 0; i < log->runs.count; i++) {
        const lf_device_hint hint = lf_hint_of_run(log->runs.items[i]);
        lf_device *device;
        const lf_status status = lf_catalog_identify(catalog, &hint, &device, job->error);
        if (status != LF_OK)
            lf_error_locate(job->error, job->operands.items[0], LF_UNKNOWN);
        LF_TRY(status);
        LF_TRY(lf_keep(job, device));
        lf_list_push(job->arena, ran_kernel(job, log->runs.items[i], device) ? &ran : &idle, device);
    }
    for (size_t i = 0; ran.count > 0 && i < idle.count; i++)
        lf_tell(job, "warning", "%s is left out, since the kernel did not run there; `launchfit audit` shows what did",
                lf_device_name(idle.items[i]));
    const lf_list *found = ran.count > 0 ? &ran : &idle;
    *devices = (lf_device_list){LF_ITEMS(lf_device, *found), found->count};
    return found->count > 0 ? LF_OK : lf_fail_memory(job->error);
}

/* Trials have warps of 32 threads, and one vendor's registers say nothing of the other's. */
static int likeness(const lf_logged_run *run, const lf_device *device)
{
    if (lf_same_text(run->arch, lf_device_arch(device)))
        return lf_same_text(run->device, lf_device_name(device)) ? 3 : 2;
    return strncmp(run->arch, lf_device_arch(device), 3) == 0;
}

/* As --from takes them. */
static const char *list_shapes(lf_arena *arena, const lf_list *launches, const lf_logged_launch *except,
                               const char *last)
{
    lf_list shapes = {0};
    for (size_t i = 0; i < launches->count && shapes.count < LISTED; i++) {
        const lf_launch *launch = &LF_ITEMS(lf_logged_launch, *launches)[i]->launch;
        if (launches->items[i] != except)
            lf_list_printf(arena, &shapes, "%s,%s%s", lf_format_shape(arena, launch->grid),
                           lf_format_shape(arena, launch->block),
                           launch->dynamic_smem > 0 ? lf_arena_printf(arena, ",%" PRId64, launch->dynamic_smem) : "");
    }
    return lf_list_join(arena, &shapes, "; ", last);
}

static lf_status choose_shape(lf_job *job, const lf_logged_run *run, const char *symbol, const lf_launch *present,
                              const lf_logged_launch **chosen)
{
    lf_list tried = {0};
    *chosen = NULL;
    for (size_t i = 0; i < run->launches.count; i++) {
        const lf_logged_launch *logged = run->launches.items[i];
        const lf_launch *launch = &logged->launch;
        if (strcmp(logged->symbol, symbol) != 0 || logged->shapes.count == 0)
            continue;
        lf_list_push(job->arena, &tried, logged);
        const bool fits =
            !present || (lf_shape_equal(present->grid, launch->grid) && lf_shape_equal(present->block, launch->block) &&
                         lf_or(present->dynamic_smem, launch->dynamic_smem) == launch->dynamic_smem);
        *chosen = fits && (!*chosen || logged->predicted_ns > (*chosen)->predicted_ns) ? logged : *chosen;
    }
    if (tried.count == 0)
        return lf_refuse(job, "on %s no launch of this kernel ran; `launchfit audit` says why", run->device);
    if (!*chosen)
        return lf_refuse(job, "--from is no launch of this kernel on %s, where the log has %s", run->device,
                         list_shapes(job->arena, &tried, NULL, " and "));
    if (!present && tried.count > 1)
        lf_tell(job, "note", "on %s this is the kernel's costliest shape; --from picks another, such as %s",
                run->device, list_shapes(job->arena, &tried, *chosen, " or "));
    if (run->diverged)
        lf_tell(job, "warning", "on %s the launch and its data may not be the real ones %s", run->device,
                run->diverged);
    return LF_OK;
}

static lf_status refuse_kernel(lf_job *job, const lf_logged_run *run, const lf_list *symbols)
{
    lf_list names = {0};
    for (size_t i = 0; i < symbols->count && i < LISTED; i++)
        lf_list_push(job->arena, &names, lf_short_name(job->arena, symbols->items[i], NAME_WIDTH));
    if (symbols->count > LISTED)
        lf_list_push(job->arena, &names, "more, which `launchfit audit` lists");
    return lf_fail_at(job->error, job->operands.items[0], LF_UNKNOWN, "no kernel '%.300s' was launched on %s, only %s",
                      lf_setting_of(job, "kernel"), run->device, lf_list_join(job->arena, &names, ", ", " and "));
}

lf_status lf_choose_logged_launch(lf_job *job, const lf_launch_log *log, const lf_device *device,
                                  const lf_launch *present, const lf_logged_launch **chosen, bool *own_device)
{
    const char *path = job->operands.items[0], *wanted = lf_setting_of(job, "kernel");
    const lf_logged_run *run = NULL;
    int best = 0;
    for (size_t i = 0; i < log->runs.count; i++) {
        const int like = likeness(log->runs.items[i], device);
        /* For another device, a run in which the kernel was refused is of no use. */
        const int merit = like == 0 ? 0 : like + (like == 3 || ran_kernel(job, log->runs.items[i], device) ? 3 : 0);
        if (merit > best)
            best = merit, run = log->runs.items[i];
    }
    if (!run)
        return lf_refuse(job, "%s has runs only on another vendor's GPUs, which say nothing of %s", path,
                         lf_device_name(device));
    if (run->launches.count == 0)
        return lf_refuse(job, "%s has no launch on %s; `launchfit audit` says how that run went", path, run->device);
    *own_device = likeness(run, device) == 3;
    if (!*own_device)
        lf_tell(job, "warning", "%s has no run on %s, so the launch and the resources are those on %s", path,
                lf_device_name(device), run->device);
    const lf_list symbols = symbols_of(job->arena, run, true);
    size_t index;
    const lf_status status = lf_find_symbol(job->arena, &symbols, path, device, wanted, &index, job->error);
    LF_TRY(status == LF_ERROR_NOT_FOUND && wanted ? refuse_kernel(job, run, &symbols) : status);
    return symbols.items ? choose_shape(job, run, symbols.items[index], present, chosen) : lf_fail_memory(job->error);
}
