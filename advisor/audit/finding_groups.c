#include "advisor/audit/finding_groups.h"

#include <string.h>

#include "support/format.h"

const char *lf_finding_launch_key(lf_arena *arena, const char *kernel, const lf_launch *launch)
{
    return lf_arena_printf(arena, "%s %s %s", launch ? lf_format_shape(arena, launch->grid) : "",
                           launch ? lf_format_shape(arena, launch->block) : "", kernel ? kernel : "");
}

static lf_finding_group *find_case(lf_arena *arena, lf_finding_group *parent, const char *key, const lf_finding *f)
{
    lf_finding_group *group = lf_map_get(&parent->index, key, strlen(key));
    const lf_finding_group fresh = {.first = f, .position = parent->cases.count};
    if (!group && (group = lf_list_add(arena, &parent->cases, &fresh, sizeof fresh)))
        lf_map_put(arena, &parent->index, key, strlen(key), group);
    return group;
}

static void join(lf_arena *arena, lf_finding_group *group, const lf_finding *f, const lf_peers *peers)
{
    group->calls = lf_saturating_add(group->calls, lf_or(f->calls, 0));
    group->stake_ns += f->stake_ns > 0 ? f->stake_ns : 0;
    group->weight += f->weight;
    if (f->kernel)
        lf_map_put(arena, &group->kernels, f->kernel, strlen(f->kernel), f);
    if (peers && peers->kind != LF_PEERS_NONE)
        lf_list_push(arena, &group->peers, peers->of_input.items[f->input]);
}

/* A case shows its first finding's advice, so that must hold for all of them. */
static const char *what_it_says(lf_arena *arena, const lf_finding *f)
{
    return lf_arena_printf(arena, "%d %s\n%s\n%s", (int)f->severity, f->message, f->remedy ? f->remedy : "",
                           f->better ? f->better->text : "");
}

/* A launch can have several errors of one id, which only their messages tell apart. `rank` may be NULL. */
static lf_finding_group *case_for(lf_arena *arena, lf_finding_group *group, const lf_finding *f, const lf_peer *rank,
                                  lf_case_scope scope, lf_map *by_launch)
{
    const bool shared = rank && f->severity != LF_SEVERITY_ERROR;
    if (!shared && scope == LF_CASE_PER_MESSAGE)
        return find_case(arena, group, what_it_says(arena, f), f);
    const char *launch =
        lf_arena_printf(arena, "%s %d %s", f->id, (int)f->severity, lf_finding_launch_key(arena, f->kernel, f->launch));
    lf_finding_group *one = shared ? lf_map_get(by_launch, launch, strlen(launch)) : NULL;
    if (one && one->first->input != f->input && lf_times_agree(one->first->stake_ns, f->stake_ns, rank->total_ns))
        return one;
    const char *key =
        scope == LF_CASE_PER_MESSAGE ? what_it_says(arena, f) : lf_arena_printf(arena, "%s\n%s", launch, f->message);
    one = find_case(arena, group, key, f);
    if (shared)
        lf_map_put(arena, by_launch, launch, strlen(launch), one);
    return one;
}

static int by_gravity(const void *first, const void *second)
{
    const lf_finding_group *a = first, *b = second;
    if (a->first->severity != b->first->severity)
        return a->first->severity > b->first->severity ? -1 : 1;
    if (a->stake_ns != b->stake_ns)
        return a->stake_ns > b->stake_ns ? -1 : 1;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

lf_list lf_group_findings(lf_arena *arena, const lf_finding *const *findings, size_t count, const lf_peers *peers,
                          lf_case_scope scope)
{
    const bool ranks = peers && peers->kind == LF_PEERS_RANKS;
    lf_finding_group all = {0};
    lf_map by_launch = {0};
    for (size_t i = 0; i < count; i++) {
        const lf_finding *f = findings[i];
        lf_finding_group *group = find_case(arena, &all, f->id, f);
        lf_finding_group *one =
            group ? case_for(arena, group, f, ranks ? peers->of_input.items[f->input] : NULL, scope, &by_launch) : NULL;
        if (!one)
            break;
        join(arena, group, f, peers);
        join(arena, one, f, peers);
    }
    lf_list_sort(&all.cases, by_gravity);
    for (size_t i = 0; i < all.cases.count; i++)
        lf_list_sort(&((lf_finding_group *)all.cases.items[i])->cases, by_gravity);
    return all.cases;
}
