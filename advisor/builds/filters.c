#include "advisor/builds/filters.h"

#include <inttypes.h>
#include <string.h>

#include "advisor/builds/name_matching.h"
#include "model/targets.h"

/* Baselines store these words. */
static const char BY_DEVICE[] = "device", BY_ARCH[] = "arch", BY_NAME[] = "kernel";

static bool goes_by(const lf_kernel_filter *filter, const char *by)
{
    return strcmp(filter->by, by) == 0;
}

static bool has_value(const lf_kernel_filter *filter, const char *value)
{
    for (size_t i = 0; i < filter->value_count; i++)
        if (strcmp(filter->values[i], value) == 0)
            return true;
    return false;
}

static bool implies(const lf_kernel_filter *narrow, const lf_kernel_filter *wide)
{
    bool implied = goes_by(narrow, wide->by);
    for (size_t i = 0; implied && i < narrow->value_count; i++)
        implied = has_value(wide, narrow->values[i]);
    return implied;
}

const lf_kernel_filter *lf_filter_beyond(const lf_list *filters, const lf_list *others)
{
    for (size_t i = 0; i < filters->count; i++) {
        bool implied = false;
        for (size_t o = 0; !implied && o < others->count; o++)
            implied = implies(others->items[o], filters->items[i]);
        if (!implied)
            return filters->items[i];
    }
    return NULL;
}

static void add_filter(lf_arena *arena, lf_list *filters, const char *by, const char *const *values, size_t count)
{
    lf_list copies = {0};
    lf_kernel_filter filter = {.by = by};
    for (size_t i = 0; i < count; i++) {
        if (!has_value(&filter, values[i]))
            lf_list_push(arena, &copies, lf_arena_string(arena, values[i]));
        filter = (lf_kernel_filter){by, LF_ITEMS(char, copies), copies.count};
    }
    for (size_t i = 0; i < filters->count; i++)
        if (implies(filters->items[i], &filter) && implies(&filter, filters->items[i]))
            return;
    lf_list_add(arena, filters, &filter, sizeof filter);
}

static void add_single(lf_arena *arena, lf_list *filters, const char *by, const char *value)
{
    add_filter(arena, filters, by, &value, 1);
}

static void add_devices(lf_arena *arena, lf_list *filters, const lf_device *const *devices, size_t count)
{
    lf_list archs = {0};
    for (size_t i = 0; i < count; i++)
        lf_list_push(arena, &archs, lf_device_arch(devices[i]));
    if (count > 0)
        add_filter(arena, filters, BY_DEVICE, LF_ITEMS(char, archs), archs.count);
}

void lf_add_reading_filters(lf_arena *arena, lf_list *filters, const lf_inspect_options *options)
{
    if (options->every_target)
        return;
    add_devices(arena, filters, options->devices, options->device_count);
    if (options->arch)
        add_single(arena, filters, BY_ARCH, options->arch);
}

void lf_add_usage_filters(lf_arena *arena, lf_list *filters, const lf_usage_options *options)
{
    add_devices(arena, filters, options->devices, options->device_count);
    if (options->names.count > 0)
        add_filter(arena, filters, BY_NAME, LF_ITEMS(char, options->names), options->names.count);
    if (lf_known(options->min_regs))
        add_single(arena, filters, "min_regs", lf_arena_printf(arena, "%" PRId64, options->min_regs));
    if (options->below_occupancy >= 0)
        add_single(arena, filters, "below", lf_arena_printf(arena, "%g", options->below_occupancy));
    if (lf_known(options->limiter))
        add_single(arena, filters, "limiter", lf_limit_name((lf_limit)options->limiter));
    if (options->spilling)
        add_filter(arena, filters, "spills", NULL, 0);
}

static const lf_kernel_filter *against_device_arch(const lf_inspection *build, const char *arch)
{
    for (size_t i = 0; i < build->filter_count; i++)
        if (goes_by(build->filters[i], BY_DEVICE) && !has_value(build->filters[i], arch))
            return build->filters[i];
    return NULL;
}

bool lf_filtered_devices(lf_arena *arena, const lf_inspection *build, lf_list *archs)
{
    for (size_t i = 0; i < build->filter_count; i++) {
        const lf_kernel_filter *filter = build->filters[i];
        if (!goes_by(filter, BY_DEVICE))
            continue;
        for (size_t v = 0; v < filter->value_count; v++)
            if (!against_device_arch(build, filter->values[v]))
                lf_list_push(arena, archs, filter->values[v]);
        return true;
    }
    return false;
}

const lf_kernel_filter *lf_filter_against_device(const lf_inspection *build, const lf_device *device)
{
    return against_device_arch(build, lf_device_arch(device));
}

const lf_kernel_filter *lf_filter_by_name(const lf_inspection *build)
{
    for (size_t i = 0; i < build->filter_count; i++)
        if (goes_by(build->filters[i], BY_NAME))
            return build->filters[i];
    return NULL;
}

static bool keeps(lf_arena *arena, const lf_kernel_filter *filter, const lf_built_kernel *kernel)
{
    if (goes_by(filter, BY_NAME)) {
        const lf_list names = lf_want_names(arena, filter->values, filter->value_count);
        return lf_passes_names(&names, kernel);
    }
    bool kept = !goes_by(filter, BY_ARCH);
    for (size_t i = 0; !kept && i < filter->value_count; i++)
        kept = lf_is_variant_of(kernel->target->arch, filter->values[i]);
    return kept;
}

const lf_kernel_filter *lf_filter_against_kernel(lf_arena *arena, const lf_inspection *build,
                                                 const lf_built_kernel *kernel)
{
    for (size_t i = 0; i < build->filter_count; i++)
        if (!keeps(arena, build->filters[i], kernel))
            return build->filters[i];
    return NULL;
}

/* Any other word counts, so that a filter of a later release is not ignored. */
const lf_kernel_filter *lf_filter_by_figures(const lf_inspection *build)
{
    for (size_t i = 0; i < build->filter_count; i++) {
        const lf_kernel_filter *filter = build->filters[i];
        if (!goes_by(filter, BY_DEVICE) && !goes_by(filter, BY_ARCH) && !goes_by(filter, BY_NAME))
            return filter;
    }
    return NULL;
}

const char *lf_filter_words(lf_arena *arena, const lf_kernel_filter *filter)
{
    const lf_list values = {.items = (void **)filter->values, .count = filter->value_count};
    return lf_arena_printf(arena, "%s%s%s", filter->by, values.count > 0 ? " " : "",
                           lf_list_join(arena, &values, ", ", " or "));
}
