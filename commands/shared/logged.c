#include "commands/shared/logged.h"

#include <string.h>

#include "advisor/advice/code/code.h"
#include "support/format.h"

enum {
    LISTED_SHAPES = 8
};

lf_status lf_devices_of_log(lf_job *job, const lf_launch_log *log, lf_device_list *devices)
{
    const lf_catalog *catalog;
    lf_list found = {0};
    LF_TRY(lf_job_catalog(job, &catalog));
    for (size_t i = 0; i < log->runs.count; i++) {
        const lf_logged_run *run = log->runs.items[i];
        lf_device *device;
        const lf_device_hint hint = lf_hint_of_run(run);
        LF_TRY(lf_catalog_identify(catalog, &hint, &device, job->error));
        LF_TRY(lf_keep(job, device));
        lf_list_push(job->arena, &found, device);
    }
    *devices = (lf_device_list){LF_ITEMS(lf_device, found), found.count};
    return found.count > 0 ? LF_OK : lf_fail_memory(job->error);
}

/* Trials have warps of 32 threads, and one vendor's registers say nothing of the other's. */
static int likeness(const lf_logged_run *run, const lf_device *device)
{
    if (lf_same_text(run->arch, lf_device_arch(device)))
        return lf_same_text(run->device, lf_device_name(device)) ? 3 : 2;
    return strncmp(run->arch, lf_device_arch(device), 3) == 0;
}

static lf_status choose_shape(lf_job *job, const lf_logged_run *run, const char *symbol, const lf_launch *present,
                              const lf_logged_launch **chosen)
{
    lf_list shapes = {0};
    *chosen = NULL;
    for (size_t i = 0; i < run->launches.count; i++) {
        const lf_logged_launch *logged = run->launches.items[i];
        const lf_launch *launch = &logged->launch;
        if (strcmp(logged->symbol, symbol) != 0 || logged->shapes.count == 0)
            continue;
        if (shapes.count < LISTED_SHAPES)
            lf_list_printf(job->arena, &shapes, "%s,%s", lf_format_shape(job->arena, launch->grid),
                           lf_format_shape(job->arena, launch->block));
        const bool fits =
            !present || (lf_shape_equal(present->grid, launch->grid) && lf_shape_equal(present->block, launch->block) &&
                         lf_or(present->dynamic_smem, launch->dynamic_smem) == launch->dynamic_smem);
        *chosen = fits && (!*chosen || logged->predicted_ns > (*chosen)->predicted_ns) ? logged : *chosen;
    }
    if (shapes.count == 0)
        return lf_refuse(job, "on %s every launch of this kernel was refused; `launchfit audit` says why", run->device);
    if (!*chosen)
        return lf_refuse(job, "--from is no launch of this kernel in the log, which has %s",
                         lf_list_join(job->arena, &shapes, ", ", " and "));
    if (!present && shapes.count > 1)
        lf_tell(job, "note", "on %s this is the kernel's costliest shape; --from picks another, such as %s",
                run->device, lf_list_join(job->arena, &shapes, " or ", " or "));
    return LF_OK;
}

lf_status lf_choose_logged_launch(lf_job *job, const lf_launch_log *log, const lf_device *device,
                                  const lf_launch *present, const lf_logged_launch **chosen, bool *own_device)
{
    const char *path = job->operands.items[0];
    const lf_logged_run *run = log->runs.items[0];
    lf_list symbols = {0};
    size_t index;
    for (size_t i = 1; i < log->runs.count; i++)
        run = likeness(log->runs.items[i], device) > likeness(run, device) ? log->runs.items[i] : run;
    if (likeness(run, device) == 0 || run->launches.count == 0)
        return lf_refuse(job, "%s has no launch that says anything of %s", path, lf_device_name(device));
    *own_device = likeness(run, device) == 3;
    if (!*own_device)
        lf_tell(job, "warning", "%s has no run on %s, so the launch and the resources are those on %s", path,
                lf_device_name(device), run->device);
    for (size_t i = 0; i < run->launches.count; i++)
        lf_list_push(job->arena, &symbols, LF_ITEMS(lf_logged_launch, run->launches)[i]->symbol);
    LF_TRY(lf_find_symbol(job->arena, &symbols, path, device, lf_setting_of(job, "kernel"), &index, job->error));
    return choose_shape(job, run, symbols.items[index], present, chosen);
}
