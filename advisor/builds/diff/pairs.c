#include "advisor/builds/diff/pairs.h"

#include <string.h>

#include "advisor/builds/inspection.h"
#include "advisor/builds/name_matching.h"
#include "support/demangle.h"
#include "support/map.h"
#include "support/number.h"
#include "support/short_name.h"
#include "support/text.h"

typedef struct candidate {
    const lf_built_kernel *kernel;
    const char *name;
    int64_t preference;
    const struct candidate *partner;
    bool inferred;  /* from its machine code for other devices */
    bool duplicate; /* of a kernel of the other build, in name and resources */
} candidate;

/* nvcc makes the names of static kernels unique with a hash of the file's path, which differs between checkouts. */
static const char *stable_name(lf_arena *arena, const lf_built_kernel *kernel)
{
    const char *name = kernel->name ? kernel->name : "";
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
    const lf_list *names;
} pairing;

/* `known` gets every name of the build, each with the candidate that the device prefers. */
static lf_list candidates_of(const pairing *p, const lf_inspection *build, lf_map *known)
{
    lf_list kernels = {0}, all = {0}, preferred = {0};
    for (size_t i = 0; i < build->kernel_count; i++)
        lf_list_push(p->arena, &kernels, build->kernels[i]);
    lf_infer_ptx(p->arena, &kernels, p->device);
    for (size_t i = 0; i < kernels.count; i++) {
        const lf_built_kernel *kernel = kernels.items[i];
        if (!lf_passes_names(p->names, kernel))
            continue;
        const candidate fresh = {.kernel = kernel,
                                 .name = stable_name(p->scratch, kernel),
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

/*
 * One name can have many builds: a Triton kernel has one for each configuration. Those that agree most are paired
 * first. Last comes a kernel whose parameters changed, if no overload makes that a guess.
 */
typedef enum agreement {
    SAME_RESOURCES,
    SAME_LAUNCH,
    SAME_BLOCK,
    SAME_NAME,
    SAME_BARE_NAME
} agreement;

static void make_key(lf_arena *arena, lf_text *key, const candidate *each, agreement level)
{
    lf_text_clear(key);
    lf_text_add(key, level == SAME_BARE_NAME ? lf_bare_name(arena, each->name) : each->name);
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
    if (level == SAME_BARE_NAME && (alike[0].count != 1 || alike[1].count != 1))
        return;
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
            make_key(arena, &key, each, level);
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

lf_list lf_pair_kernels(lf_arena *arena, const lf_inspection *before, const lf_inspection *after,
                        const lf_device *device, const lf_list *names)
{
    lf_list pairs = {0};
    lf_arena *scratch = lf_arena_new();
    if (!scratch) {
        lf_arena_set_failed(arena);
        return pairs;
    }
    lf_map old_names = {0}, new_names = {0};
    const pairing p = {arena, scratch, device, names};
    const lf_list sides[2] = {candidates_of(&p, before, &old_names), candidates_of(&p, after, &new_names)};
    for (agreement level = SAME_RESOURCES; level <= SAME_BARE_NAME; level++)
        pair_at(scratch, sides, level);

    /* That a template is now instantiated in one file more or less is no change. */
    for (size_t i = 0; i < sides[1].count; i++) {
        const candidate *each = sides[1].items[i];
        const lf_built_kernel *old = each->partner ? each->partner->kernel : NULL;
        const lf_kernel_pair pair = {old, each->kernel, old ? old : each->kernel, each->kernel, false};
        if (old || !(each->duplicate || each->inferred))
            lf_list_add(arena, &pairs, &pair, sizeof pair);
    }
    for (size_t i = 0; i < sides[0].count; i++) {
        const candidate *each = sides[0].items[i], *successor = lf_map_get(&new_names, each->name, strlen(each->name));
        const lf_kernel_pair pair = {each->kernel, NULL, each->kernel, each->kernel,
                                     successor && successor->preference == 0};
        if (!each->partner && !each->duplicate)
            lf_list_add(arena, &pairs, &pair, sizeof pair);
    }
    if (lf_arena_failed(scratch))
        lf_arena_set_failed(arena);
    lf_arena_free(scratch);
    return pairs;
}
