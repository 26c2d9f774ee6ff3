#include "advisor/audit/gpus.h"

#include <inttypes.h>

#include "devices/edit.h"
#include "model/device.h"
#include "support/error.h"

#define N "%" PRId64

typedef struct settler {
    const lf_catalog *catalog;
    const lf_device *given;
    lf_profile *profile;
    lf_error *error;
    lf_list devices;
    const char *basis;
    bool undescribed; /* some launch is on a GPU that the file says nothing of */
} settler;

lf_status lf_keep_device(lf_arena *arena, const lf_device *device, lf_device **copy, lf_error *error)
{
    LF_TRY(lf_device_derive(device, NULL, copy, error));
    return lf_arena_own(arena, *copy) ? LF_OK : lf_fail_memory(error);
}

static bool same_hint(const lf_device_hint *a, const lf_device_hint *b)
{
    return lf_same_text(a->name, b->name) && lf_same_text(a->arch, b->arch) && a->sm_count == b->sm_count;
}

/* Files number their GPUs in more ways than one. Where all are of one kind, the number does not matter. */
static const lf_device_hint *hint_for(const lf_profile *profile, int64_t id)
{
    const lf_profile_device *const *devices = LF_ITEMS(lf_profile_device, profile->devices);
    const lf_device_hint *for_all = NULL;
    bool alike = profile->devices.count > 0;
    for (size_t i = 0; i < profile->devices.count; i++) {
        if (devices[i]->id == id)
            return &devices[i]->hint;
        if (!lf_known(devices[i]->id))
            for_all = &devices[i]->hint;
        alike &= same_hint(&devices[i]->hint, &devices[0]->hint);
    }
    return for_all || !alike ? for_all : &devices[0]->hint;
}

/* `*device` is NULL if the catalogue does not know it. */
static lf_status identify(settler *s, const lf_device_hint *hint, lf_device **device)
{
    lf_error cause;
    const lf_status status = lf_catalog_identify(s->catalog, hint, device, &cause);
    if (status == LF_ERROR_MEMORY || (status == LF_OK && !lf_arena_own(s->profile->arena, *device)))
        return lf_fail_memory(s->error);
    if (status == LF_OK)
        return LF_OK;
    *device = NULL;
    if (!s->given)
        lf_profile_note(s->profile, "the file's GPU cannot be used, so name one with -d: %s", cause.message);
    return LF_OK;
}

/* The caller's device, except that an SM count in the file beats the catalogue's. */
static lf_status take_given(settler *s, const lf_device_hint *hint, const lf_device *stated, lf_device **result)
{
    lf_arena *arena = s->profile->arena;
    LF_TRY(lf_keep_device(arena, s->given, result, s->error));
    lf_device *device = *result;
    s->basis = "as given";
    if (stated && !s->profile->device_inferred && !lf_after_prefix(device->arch, stated->arch)) {
        lf_profile_note(s->profile, "the file says %s, not %s; to see how its launches would fare there, use --on",
                        stated->name, device->name);
        return LF_OK;
    }
    if (!hint || hint->sm_count <= 0 || hint->sm_count == device->sm_count)
        return LF_OK;
    const char *unit = device->vendor == LF_VENDOR_AMD ? "CUs" : "SMs";
    const int64_t own = device->sm_count;
    lf_error cause;
    if (lf_device_set(device, "sm_count", lf_arena_printf(arena, N, hint->sm_count), hint->source, false, &cause) !=
        LF_OK)
        lf_profile_note(s->profile, "the file's count of %s is ignored: %s", unit, cause.message);
    else if (lf_known(own))
        s->basis = lf_arena_printf(arena, "as given, but with the file's " N " %s in place of its " N, hint->sm_count,
                                   unit, own);
    else
        s->basis = lf_arena_printf(arena, "as given, with the file's " N " %s", hint->sm_count, unit);
    return LF_OK;
}

static int64_t index_of(settler *s, const lf_device *device)
{
    size_t i = 0;
    for (; i < s->devices.count; i++) {
        const lf_device *known = s->devices.items[i];
        if (lf_same_text(known->name, device->name) && lf_same_text(known->arch, device->arch) &&
            known->sm_count == device->sm_count)
            return (int64_t)i;
    }
    lf_list_push(s->profile->arena, &s->devices, device);
    return i < s->devices.count ? (int64_t)i : LF_UNKNOWN;
}

static lf_status settle(settler *s, const lf_device_hint *hint, int64_t *index)
{
    lf_device *device = NULL;
    if (hint)
        LF_TRY(identify(s, hint, &device));
    if (s->given)
        LF_TRY(take_given(s, hint, device, &device));
    else if (device && !s->basis)
        s->basis = hint->source;
    s->undescribed |= !hint && !device;
    if (device && !lf_known(device->sm_count))
        lf_profile_note(s->profile,
                        "the size of this %s GPU is not known; a product for -d would add waves and their "
                        "findings",
                        device->arch);
    *index = device ? index_of(s, device) : LF_UNKNOWN;
    return LF_OK;
}

static void note_missing_device(const settler *s)
{
    bool shapes = false;
    for (size_t i = 0; i < s->profile->groups.count; i++)
        shapes |= lf_known(lf_volume(LF_ITEMS(lf_profile_group, s->profile->groups)[i]->sum.launch.block));
    lf_profile_note(s->profile, "the file does not say which GPU %s ran on; -d would add occupancy%s",
                    s->devices.count ? "some launches" : "it",
                    shapes ? ", waves and their findings" : " for kernels whose block size is known");
}

/* The files of one audit may come from both vendors' tools, so this is no error. */
static const lf_device *unless_foreign(const lf_device *given, lf_profile *profile)
{
    if (!given || !lf_known(profile->vendor) || given->vendor == profile->vendor)
        return given;
    lf_profile_note(
        profile, "the file is from an %s GPU, so -d %s is ignored; to see how its launches would fare there, use --on",
        profile->vendor == LF_VENDOR_AMD ? "AMD" : "NVIDIA", given->name);
    return NULL;
}

lf_status lf_settle_gpus(const lf_catalog *catalog, const lf_device *given, lf_profile *profile, lf_audit_input *input,
                         lf_error *error)
{
    settler s = {.catalog = catalog, .given = unless_foreign(given, profile), .profile = profile, .error = error};
    lf_map by_id = {0}, by_hint = {0};
    input->gpu_count = LF_UNKNOWN;
    for (size_t i = 0; i < profile->groups.count; i++) {
        int64_t *id = &((lf_profile_group *)profile->groups.items[i])->sum.device_id;
        int64_t *index = lf_map_get(&by_id, id, sizeof *id);
        if (!index) {
            const lf_device_hint *hint = hint_for(profile, *id);
            const uintptr_t key = (uintptr_t)hint;
            if (!(index = lf_map_get(&by_hint, &key, sizeof key))) {
                if (!(index = lf_arena_alloc(profile->arena, 1, sizeof *index)))
                    return lf_fail_memory(error);
                LF_TRY(settle(&s, hint, index));
                lf_map_put(profile->arena, &by_hint, &key, sizeof key, index);
            }
            lf_map_put(profile->arena, &by_id, id, sizeof *id, index);
            if (lf_known(*id))
                input->gpu_count = lf_or(input->gpu_count, 0) + 1;
        }
        *id = *index;
    }
    if (profile->logged_run && profile->groups.count == 0)
        LF_TRY(settle(&s, hint_for(profile, LF_UNKNOWN), &(int64_t){0}));
    if (s.undescribed)
        note_missing_device(&s);
    input->devices = LF_ITEMS(lf_device, s.devices);
    input->device_count = s.devices.count;
    input->device = s.devices.count ? input->devices[0] : NULL;
    input->device_basis = s.basis;
    if (by_id.count > 1)
        lf_profile_regroup(profile);
    return LF_OK;
}
