#include "readers/profiles/profile.h"

#include <inttypes.h>
#include <string.h>

#include "support/error.h"

enum {
    SKIPS_EXPLAINED = 3,
    MAX_NOTES = 100,
    MAX_DEVICES = 4096,
    MAX_OPERATIONS_PER_GROUP = 1000
};

/* What makes two rows the same launch. `name` is the profile's one copy of it. */
typedef struct group_key {
    int64_t figures[20];
} group_key;

static group_key key_of(const lf_profile_row *row, const char *name)
{
    const lf_kernel *k = &row->kernel;
    const lf_launch *l = &row->launch;
    return (group_key){{
        row->device_id,
        l->grid.x,
        l->grid.y,
        l->grid.z,
        l->block.x,
        l->block.y,
        l->block.z,
        l->cluster.x,
        l->cluster.y,
        l->cluster.z,
        l->dynamic_smem,
        k->regs,
        k->agprs,
        k->sgprs,
        k->static_smem,
        k->wave_size,
        row->failed | l->cooperative << 1,
        k->carveout_bytes,
        (int64_t)(intptr_t)name,
        (int64_t)(intptr_t)row->logged,
    }};
}

/* Names run to kilobytes, and one kernel can have thousands of shapes. */
static const char *intern(lf_profile *profile, const char *name)
{
    const size_t length = strlen(name);
    const char *copy = lf_map_get(&profile->names, name, length);
    if (!copy) {
        copy = lf_arena_substring(profile->arena, name, length);
        lf_map_put(profile->arena, &profile->names, name, length, copy);
    }
    return copy;
}

/* `more` is a row on its own, or another group. */
static void accumulate(lf_profile_group *group, const lf_profile_group *more)
{
    lf_profile_row *sum = &group->sum;
    const lf_profile_row *row = &more->sum;
    sum->calls = lf_add_known(sum->calls, row->calls);
    sum->launch.duration_ns = lf_add_known(sum->launch.duration_ns, row->launch.duration_ns);
    sum->launch_call_ns = lf_add_known(sum->launch_call_ns, row->launch_call_ns);
    if (sum->launch.stream != row->launch.stream)
        sum->launch.stream = LF_UNKNOWN;
    if (row->work.items > sum->work.items)
        sum->work = row->work;
    if (sum->stated_occupancy < 0)
        sum->stated_occupancy = row->stated_occupancy;
    group->total_items += more->total_items;
    group->timed_calls = lf_saturating_add(group->timed_calls, more->timed_calls);
    group->achieved_calls = lf_saturating_add(group->achieved_calls, more->achieved_calls);
    group->overlapped_ns = lf_saturating_add(group->overlapped_ns, more->overlapped_ns);
    if (more->achieved_calls > 0)
        sum->achieved_occupancy += (row->achieved_occupancy - sum->achieved_occupancy) * (double)more->achieved_calls /
                                   (double)group->achieved_calls;
}

static lf_profile_group alone(const lf_profile_row *row)
{
    const int64_t calls = lf_or(row->calls, 0);
    return (lf_profile_group){
        .sum = *row,
        .total_items = (double)lf_or(row->work.items, 0) * (double)calls,
        .timed_calls = lf_known(row->launch.duration_ns) ? calls : 0,
        .achieved_calls = row->achieved_occupancy >= 0 ? lf_max(calls, 1) : 0,
    };
}

lf_status lf_profile_add(lf_profile *profile, const lf_profile_row *row, lf_profile_group **group, lf_error *error)
{
    if (strnlen(row->name, LF_MAX_KERNEL_NAME + 1) > LF_MAX_KERNEL_NAME)
        return lf_fail_at(error, profile->path, row->line, "a kernel's name is longer than %d KiB",
                          LF_MAX_KERNEL_NAME >> 10);
    const char *name = intern(profile, row->name);
    const group_key key = key_of(row, name);
    lf_profile_group *found = lf_map_get(&profile->index, &key, sizeof key);
    if (!found && profile->groups.count == LF_MAX_DISTINCT_LAUNCHES)
        return lf_fail_at(error, profile->path, row->line, "more than %d distinct kernels and shapes",
                          LF_MAX_DISTINCT_LAUNCHES);
    lf_profile_group added = alone(row);
    added.sum.name = name;
    added.sum.kernel.traits = NULL;
    if (found)
        accumulate(found, &added);
    else if ((found = lf_list_add(profile->arena, &profile->groups, &added, sizeof added)))
        lf_map_put(profile->arena, &profile->index, &key, sizeof key, found);
    else
        return lf_fail_memory(error);
    if (row->calls == 1 && !lf_timeline_add(&profile->timeline, row->device_id, &row->launch, &found->overlapped_ns))
        return lf_fail_memory(error);
    profile->launch_count = lf_add_known(profile->launch_count, row->calls);
    if (group)
        *group = found;
    return LF_OK;
}

static void absorb(lf_profile *profile, lf_profile_group *group, const lf_profile_group *other)
{
    accumulate(group, other);
    for (size_t i = 0; i < other->operations.count; i++)
        lf_profile_add_operation(profile, group, other->operations.items[i]);
}

void lf_profile_regroup(lf_profile *profile)
{
    size_t kept = 0;
    profile->index = (lf_map){0};
    for (size_t i = 0; i < profile->groups.count; i++) {
        lf_profile_group *group = profile->groups.items[i];
        const group_key key = key_of(&group->sum, group->sum.name);
        lf_profile_group *alike = lf_map_get(&profile->index, &key, sizeof key);
        if (alike) {
            absorb(profile, alike, group);
        } else {
            lf_map_put(profile->arena, &profile->index, &key, sizeof key, group);
            profile->groups.items[kept++] = group;
        }
    }
    profile->groups.count = kept;
}

void lf_profile_add_operation(lf_profile *profile, lf_profile_group *group, const lf_profile_operation *operation)
{
    for (size_t i = 0; i < group->operations.count; i++) {
        lf_profile_operation *known = group->operations.items[i];
        if (lf_same_text(known->input_dims, operation->input_dims) && lf_same_text(known->name, operation->name) &&
            lf_same_text(known->input_types, operation->input_types) &&
            lf_same_text(known->input_strides, operation->input_strides)) {
            known->calls = lf_add_known(known->calls, operation->calls);
            return;
        }
    }
    if (group->operations.count == MAX_OPERATIONS_PER_GROUP) {
        lf_profile_note(profile, "only the first %d distinct inputs of each kernel and shape are replayed",
                        MAX_OPERATIONS_PER_GROUP);
        return;
    }
    lf_arena *arena = profile->arena;
    const lf_profile_operation copy = {
        lf_arena_string(arena, operation->name),
        lf_arena_string(arena, operation->input_dims),
        lf_arena_string(arena, operation->input_types),
        lf_arena_string(arena, operation->input_strides),
        operation->calls,
    };
    lf_list_add(arena, &group->operations, &copy, sizeof copy);
}

void lf_profile_add_device(lf_profile *profile, int64_t id, const lf_device_hint *hint)
{
    for (size_t i = 0; i < profile->devices.count; i++)
        if (((const lf_profile_device *)profile->devices.items[i])->id == id)
            return;
    if (profile->devices.count == MAX_DEVICES) {
        lf_profile_note(profile, "only the first %d devices are read", MAX_DEVICES);
        return;
    }
    lf_profile_device device = {id, *hint};
    device.hint.name = lf_arena_string(profile->arena, hint->name);
    device.hint.arch = lf_arena_string(profile->arena, hint->arch);
    device.hint.source = lf_arena_string(profile->arena, hint->source);
    lf_list_add(profile->arena, &profile->devices, &device, sizeof device);
}

void lf_profile_skip(lf_profile *profile, int64_t line, const char *format, ...)
{
    if (++profile->skipped_rows > SKIPS_EXPLAINED)
        return;
    va_list values;
    va_start(values, format);
    const char *cause = lf_arena_vprintf(profile->arena, format, values);
    va_end(values);
    const char *place = line > 0 ? lf_arena_printf(profile->arena, ":%" PRId64, line) : "";
    const char *note = lf_arena_printf(profile->arena, "%s%s: skipped: %s", profile->path, place, cause);
    lf_profile_note(profile, "%s", note);
    if (!profile->first_skip)
        profile->first_skip = note;
}

void lf_profile_note(lf_profile *profile, const char *format, ...)
{
    lf_text note = {0};
    va_list values;
    va_start(values, format);
    lf_text_vprintf(&note, format, values);
    va_end(values);
    bool wanted = profile->notes.count < MAX_NOTES;
    for (size_t i = 0; wanted && i < profile->notes.count; i++)
        wanted = strcmp(profile->notes.items[i], lf_text_string(&note)) != 0;
    if (wanted)
        lf_list_printf(profile->arena, &profile->notes, "%s", lf_text_string(&note));
    lf_text_free(&note);
}
