#include "readers/profiles/activities.h"

#include <string.h>

#include "support/error.h"

enum {
    CANDIDATES = 4
};

typedef struct tallied_name {
    const char *name;
    int64_t ns;
} tallied_name;

/* A group may have any number of callers, so only the weightiest are kept, by the Space-Saving algorithm. */
typedef struct caller_tally {
    lf_caller caller; /* first, so that one is the other */
    tallied_name parts[LF_CALLER_PARTS][CANDIDATES];
} caller_tally;

lf_copy_kind lf_copy_kind_named(const char *name)
{
    static const char *const SPELLINGS[LF_COPY_KINDS][7] = {
        [LF_COPY_TO_DEVICE] = {"HtoD", "HtoA", "Host-to-", "HostToDevice", "HOST_TO_DEVICE"},
        [LF_COPY_TO_HOST] = {"DtoH", "AtoH", "-to-Host", "DeviceToHost", "DEVICE_TO_HOST"},
        [LF_COPY_ON_DEVICES] = {"DtoD", "PtoP", "Device-to-Device", "Peer-to-Peer", "DeviceToDevice",
                                "DEVICE_TO_DEVICE"},
    };
    for (lf_copy_kind kind = 0; kind < LF_COPY_KINDS; kind++)
        for (const char *const *spelling = SPELLINGS[kind]; *spelling; spelling++)
            if (strstr(name, *spelling))
                return kind;
    return LF_COPY_OTHER;
}

bool lf_is_sync_call(const char *name)
{
    return (lf_after_prefix(name, "cu") || lf_after_prefix(name, "hip")) && strstr(name, "Synchronize");
}

lf_profile_row lf_timed_row(int64_t device_id, int64_t start_ns, int64_t duration_ns)
{
    lf_profile_row row = LF_PROFILE_ROW_INIT;
    row.device_id = device_id;
    row.launch.start_ns = start_ns;
    row.launch.duration_ns = duration_ns;
    return row;
}

static void place(lf_profile *profile, lf_activity_kind kind, const lf_profile_row *row, lf_queue_history *history)
{
    lf_timeline *timeline = &profile->timeline;
    const int64_t start = lf_or(row->launch.start_ns, row->rough_start_ns), duration = row->launch.duration_ns;
    if (duration <= 0)
        return;
    const bool placed = row->calls == 1 && lf_known(start);
    if (history)
        *(placed ? &timeline->placed_ns : &timeline->unplaced_ns) += (double)duration;
    if (!placed)
        return;
    const lf_activity activity = {
        .time = {.start = start, .end = lf_saturating_add(start, duration)},
        .device = row->device_id,
        .stream = row->launch.stream,
        .queued_ns = row->queued_ns,
        .history = history,
        .kind = kind,
        .start_step_ns = (int32_t)lf_min(row->start_step_ns, INT32_MAX),
    };
    lf_timeline_add(timeline, activity);
}

void lf_profile_place_kernel(lf_profile *profile, const lf_profile_row *row, lf_profile_group *group)
{
    place(profile, row->from_graph ? LF_ACTIVITY_GRAPH : LF_ACTIVITY_KERNEL, row, &group->queue);
}

void lf_profile_add_graph(lf_profile *profile, const lf_profile_row *row)
{
    place(profile, LF_ACTIVITY_GRAPH, row, NULL);
}

void lf_profile_expect_copies(lf_profile *profile)
{
    profile->time.copies = lf_or(profile->time.copies, 0);
    profile->time.copy_ns = lf_or(profile->time.copy_ns, 0);
}

lf_status lf_profile_add_copy(lf_profile *profile, lf_copy_kind kind, const lf_profile_row *row, lf_error *error)
{
    lf_time_use *use = &profile->time;
    LF_TRY(lf_profile_follow_clock(profile, row, error));
    use->copies = lf_add_known(use->copies, row->calls);
    use->copy_ns = lf_add_known(use->copy_ns, row->launch.duration_ns);
    use->ns_by_copy_kind[kind] = lf_add_known(use->ns_by_copy_kind[kind], row->launch.duration_ns);
    place(profile, LF_ACTIVITY_COPY, row, NULL);
    return LF_OK;
}

void lf_profile_add_sync(lf_profile *profile, const lf_profile_row *row)
{
    profile->time.syncs = lf_add_known(profile->time.syncs, row->calls);
    profile->time.sync_ns = lf_add_known(profile->time.sync_ns, row->launch.duration_ns);
    place(profile, LF_ACTIVITY_SYNC, row, NULL);
}

static void credit(lf_profile *profile, lf_profile_group *group, lf_caller_part part, const char *name, int64_t ns)
{
    if (!group->caller && !(group->caller = lf_arena_alloc(profile->arena, 1, sizeof(caller_tally))))
        return;
    tallied_name *const candidates = ((caller_tally *)group->caller)->parts[part];
    size_t i = 0;
    while (i < CANDIDATES - 1 && candidates[i].name && strcmp(candidates[i].name, name) != 0)
        i++;
    if (!lf_same_text(candidates[i].name, name))
        candidates[i].name = lf_profile_intern(profile, name);
    candidates[i].ns = lf_saturating_add(candidates[i].ns, lf_max(ns, 1));
    for (; i > 0 && candidates[i].ns > candidates[i - 1].ns; i--) {
        const tallied_name lesser = candidates[i - 1];
        candidates[i - 1] = candidates[i];
        candidates[i] = lesser;
    }
    group->caller->parts[part] = candidates[0].name;
    group->caller->among_others[part] = candidates[1].name != NULL;
}

void lf_profile_add_caller(lf_profile *profile, lf_profile_group *group, const lf_caller *caller, int64_t ns)
{
    for (lf_caller_part part = 0; part < LF_CALLER_PARTS; part++)
        if (caller->parts[part] && *caller->parts[part])
            credit(profile, group, part, caller->parts[part], ns);
}

void lf_profile_merge_callers(lf_profile *profile, lf_profile_group *group, const lf_profile_group *other)
{
    for (lf_caller_part part = 0; other->caller && part < LF_CALLER_PARTS; part++) {
        const tallied_name *candidates = ((const caller_tally *)other->caller)->parts[part];
        for (size_t i = 0; i < CANDIDATES && candidates[i].name; i++)
            credit(profile, group, part, candidates[i].name, candidates[i].ns);
    }
}
