#include "advisor/builds/diff/pairs.h"

#include <string.h>

#include "advisor/builds/diff/kinship.h"
#include "advisor/builds/inspection.h"
#include "support/demangle.h"
#include "support/map.h"
#include "support/number.h"
#include "support/short_name.h"
#include "support/text.h"

enum {
    NAME_WIDTH = 100
};

typedef struct candidate {
    const lf_built_kernel *kernel;
    const char *name;
    int64_t preference;
    const struct candidate *partner;
    bool renamed;   /* it has partners of other names */
    bool inferred;  /* from its machine code for other devices */
    bool duplicate; /* of a kernel of the other build, in name and resources */
} candidate;

const char *lf_stable_name(lf_arena *arena, const char *name)
{
    name = name ? name : "";
    int64_t length = 0;
    const char *rest = lf_after_prefix(name, "__nv_static_");
    rest = rest ? lf_scan_digits(rest, &length) : NULL;
    if (rest && (uint64_t)length + 2 < strlen(rest))
        name = lf_demangle(arena, rest + length + 2);
    if (!strstr(name, "_INTERNAL_"))
        return name;
    lf_text kept = {0};
    for (const char *hash; (hash = strstr(name, "_INTERNAL_")); name = hash + strcspn(hash, ":"))
        lf_text_append(&kept, name, (size_t)(hash - name));
    name = lf_arena_printf(arena, "%s%s", lf_text_string(&kept), name);
    lf_text_free(&kept);
    return name;
}

typedef struct pairing {
    lf_arena *arena, *scratch;
    const lf_device *device;
    lf_map known[2]; /* every name of each build, with the candidate that the device prefers */
    lf_list sides[2], pairs;
} pairing;

static lf_list candidates_of(const pairing *p, const lf_inspection *build, lf_map *known)
{
    lf_list kernels = {0}, all = {0}, preferred = {0};
    for (size_t i = 0; i < build->kernel_count; i++)
        lf_list_push(p->arena, &kernels, build->kernels[i]);
    lf_infer_ptx(p->arena, &kernels, p->device);
    for (size_t i = 0; i < kernels.count; i++) {
        const lf_built_kernel *kernel = kernels.items[i];
        const candidate fresh = {.kernel = kernel,
                                 .name = lf_stable_name(p->scratch, kernel->name),
                                 .preference = lf_build_preference(kernel, p->device),
                                 .inferred = i >= build->kernel_count};
        const candidate *added = lf_list_add(p->scratch, &all, &fresh, sizeof fresh);
        const candidate *best = lf_map_get(known, fresh.name, strlen(fresh.name));
        if (added && (!best || fresh.preference > best->preference))
            lf_map_put(p->scratch, known, fresh.name, strlen(fresh.name), added);
    }
    for (size_t i = 0; i < all.count; i++) {
        const candidate *each = all.items[i];
        const candidate *best = lf_map_get(known, each->name, strlen(each->name));
        if (best && each->preference > 0 && each->preference == best->preference)
            lf_list_push(p->scratch, &preferred, each);
    }
    return preferred;
}

/* One name can have many builds, as a Triton kernel has one for each configuration. Those that agree most go first. */
typedef enum agreement {
    SAME_RESOURCES,
    SAME_LAUNCH,
    SAME_BLOCK,
    SAME_NAME
} agreement;

static void make_key(lf_text *key, const candidate *each, agreement level)
{
    lf_text_clear(key);
    lf_text_add(key, each->name);
    const lf_fingerprint resources = lf_fingerprint_of(each->kernel);
    if (level == SAME_RESOURCES)
        lf_text_append(key, &resources, sizeof resources);
    if (level == SAME_LAUNCH)
        lf_text_append(key, &each->kernel->dynamic_smem, sizeof(int64_t));
    if (level == SAME_LAUNCH || level == SAME_BLOCK)
        lf_text_append(key, &each->kernel->kernel->required_block, sizeof(lf_dim3));
}

typedef struct group {
    lf_list sides[2];
} group;

static void pair_within(const lf_list alike[2], agreement level)
{
    for (size_t side = 0; side < 2; side++) {
        const lf_list *others = &alike[1 - side];
        for (size_t i = 0; i < alike[side].count; i++) {
            candidate *each = alike[side].items[i];
            each->partner = i < others->count ? others->items[i] : NULL;
            each->duplicate |= level == SAME_RESOURCES && others->count > 0;
        }
    }
}

static void pair_at(lf_arena *arena, const lf_list sides[2], agreement level)
{
    lf_map by_key = {0};
    lf_list groups = {0};
    lf_text key = {0};
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < sides[side].count; i++) {
            const candidate *each = sides[side].items[i];
            if (each->partner)
                continue;
            make_key(&key, each, level);
            group *alike = lf_map_get(&by_key, lf_text_string(&key), key.length);
            if (!alike && (alike = lf_list_add(arena, &groups, &(group){0}, sizeof(group))))
                lf_map_put(arena, &by_key, lf_text_string(&key), key.length, alike);
            if (alike)
                lf_list_push(arena, &alike->sides[side], each);
        }
    }
    for (size_t i = 0; i < groups.count; i++)
        pair_within(((const group *)groups.items[i])->sides, level);
    if (key.failed)
        lf_arena_set_failed(arena);
    lf_text_free(&key);
}

/* Those whose names the other build lacks. Of identical copies, one stands for all. */
static lf_list strangers_of(pairing *p, size_t side)
{
    lf_list strangers = {0};
    lf_map seen = {0};
    lf_text key = {0};
    for (size_t i = 0; i < p->sides[side].count; i++) {
        candidate *each = p->sides[side].items[i];
        if (lf_map_get(&p->known[!side], each->name, strlen(each->name)))
            continue;
        make_key(&key, each, SAME_RESOURCES);
        each->duplicate = lf_map_get(&seen, lf_text_string(&key), key.length) != NULL;
        lf_map_put(p->scratch, &seen, lf_text_string(&key), key.length, each);
        if (!each->duplicate)
            lf_list_push(p->scratch, &strangers, each);
    }
    if (key.failed)
        lf_arena_set_failed(p->scratch);
    lf_text_free(&key);
    return strangers;
}

const char *lf_renaming(lf_arena *arena, const char *was, const char *is)
{
    if (strcmp(lf_bare_name(arena, was), lf_bare_name(arena, is)) == 0)
        return "its parameters have changed";
    return lf_arena_printf(arena, "it was %s", lf_short_name(arena, was, NAME_WIDTH));
}

static void pair_renamed(pairing *p)
{
    const lf_list strangers[2] = {strangers_of(p, 0), strangers_of(p, 1)};
    if (strangers[0].count == 0 || strangers[1].count == 0)
        return;
    lf_list names[2] = {0};
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < strangers[side].count; i++)
            lf_list_push(p->scratch, &names[side], LF_ITEMS(candidate, strangers[side])[i]->name);
    const lf_list kinships = lf_find_kinships(p->scratch, names);
    for (size_t i = 0; i < kinships.count; i++) {
        const lf_kinship *kinship = kinships.items[i];
        candidate *old = strangers[0].items[kinship->index[0]], *heir = strangers[1].items[kinship->index[1]];
        old->renamed = heir->renamed = true;
        const lf_kernel_pair pair = {old->kernel, heir->kernel, old->kernel, heir->kernel,
                                     .renaming =
                                         lf_arena_string(p->arena, lf_renaming(p->scratch, old->name, heir->name))};
        lf_list_add(p->arena, &p->pairs, &pair, sizeof pair);
    }
}

/* By family, the candidate that the device prefers among the new build's kernels whose names are new. */
static lf_map new_families(const pairing *p, const lf_inspection *after)
{
    lf_map families = {0};
    for (size_t i = 0; i < after->kernel_count; i++) {
        const char *name = lf_stable_name(p->scratch, after->kernels[i]->name);
        const candidate *each = lf_map_get(&p->known[1], name, strlen(name));
        if (!each || lf_map_get(&p->known[0], name, strlen(name)))
            continue;
        const char *family = lf_family_name(p->scratch, name);
        const candidate *best = lf_map_get(&families, family, strlen(family));
        if (!best || each->preference > best->preference)
            lf_map_put(p->scratch, &families, family, strlen(family), each);
    }
    return families;
}

/* That a template is now instantiated in one file more or less is no change. */
static void add_the_rest(pairing *p, const lf_inspection *after)
{
    for (size_t i = 0; i < p->sides[1].count; i++) {
        const candidate *each = p->sides[1].items[i];
        const lf_built_kernel *old = each->partner ? each->partner->kernel : NULL;
        const lf_kernel_pair pair = {old, each->kernel, old ? old : each->kernel, each->kernel, false, NULL};
        if (old || !(each->duplicate || each->inferred || each->renamed))
            lf_list_add(p->arena, &p->pairs, &pair, sizeof pair);
    }
    const lf_map families = new_families(p, after);
    for (size_t i = 0; i < p->sides[0].count; i++) {
        const candidate *each = p->sides[0].items[i];
        if (each->partner || each->duplicate || each->renamed)
            continue;
        const char *family = lf_family_name(p->scratch, each->name);
        const candidate *heir = lf_map_get(&p->known[1], each->name, strlen(each->name));
        heir = heir ? heir : lf_map_get(&families, family, strlen(family));
        const lf_kernel_pair pair = {each->kernel, NULL, each->kernel, each->kernel, heir && heir->preference == 0,
                                     NULL};
        lf_list_add(p->arena, &p->pairs, &pair, sizeof pair);
    }
}

lf_list lf_pair_kernels(lf_arena *arena, const lf_inspection *before, const lf_inspection *after,
                        const lf_device *device)
{
    pairing p = {.arena = arena, .scratch = lf_arena_new(), .device = device};
    if (!p.scratch) {
        lf_arena_set_failed(arena);
        return p.pairs;
    }
    p.sides[0] = candidates_of(&p, before, &p.known[0]);
    p.sides[1] = candidates_of(&p, after, &p.known[1]);
    for (agreement level = SAME_RESOURCES; level <= SAME_NAME; level++)
        pair_at(p.scratch, p.sides, level);
    pair_renamed(&p);
    add_the_rest(&p, after);
    if (lf_arena_failed(p.scratch))
        lf_arena_set_failed(arena);
    lf_arena_free(p.scratch);
    return p.pairs;
}
