#include "advisor/audit/finding_groups.h"

#include <string.h>

static lf_finding_group *join(lf_arena *arena, lf_finding_group *parent, const char *key, const lf_finding *finding)
{
    lf_finding_group *group = lf_map_get(&parent->index, key, strlen(key));
    if (!group) {
        const lf_finding_group fresh = {.first = finding, .position = parent->cases.count};
        if (!(group = lf_list_add(arena, &parent->cases, &fresh, sizeof fresh)))
            return NULL;
        lf_map_put(arena, &parent->index, key, strlen(key), group);
    }
    group->calls = lf_saturating_add(group->calls, lf_or(finding->calls, 0));
    group->stake_ns += finding->stake_ns > 0 ? finding->stake_ns : 0;
    group->weight += finding->weight;
    return group;
}

static int by_gravity(const void *first, const void *second)
{
    const lf_finding_group *a = first, *b = second;
    if (a->first->severity != b->first->severity)
        return a->first->severity > b->first->severity ? -1 : 1;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

lf_list lf_group_findings(lf_arena *arena, const lf_finding *const *findings, size_t count)
{
    lf_finding_group all = {0};
    for (size_t i = 0; i < count; i++) {
        const lf_finding *f = findings[i];
        lf_finding_group *group = join(arena, &all, f->id, f);
        lf_finding_group *one = group ? join(arena, group, f->message, f) : NULL;
        if (one && f->kernel)
            lf_map_put(arena, &one->index, f->kernel, strlen(f->kernel), f);
    }
    lf_list_sort(&all.cases, by_gravity);
    for (size_t i = 0; i < all.cases.count; i++)
        lf_list_sort(&((lf_finding_group *)all.cases.items[i])->cases, by_gravity);
    return all.cases;
}
