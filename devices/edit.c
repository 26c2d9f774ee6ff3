#include "devices/edit.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "support/error.h"
#include "support/number.h"
#include "support/text.h"

lf_device *lf_device_new(void)
{
    lf_device *device = lf_arena_new_root(sizeof *device);
    if (!device)
        return NULL;
    device->provenance = lf_arena_alloc(lf_arena_of(device), 1,
                                        sizeof(lf_device_provenance) + lf_device_key_count * sizeof(lf_value_origin));
    if (!device->provenance) {
        lf_free(device);
        return NULL;
    }
    lf_fields_clear(lf_device_keys, device);
    return device;
}

lf_value_origin *lf_device_origin(const lf_device *device, const lf_field *field)
{
    return &device->provenance->origins[field - lf_device_keys];
}

void lf_device_add_note(lf_device *device, const char *note)
{
    lf_arena *arena = lf_arena_of(device);
    device->note = device->note ? lf_arena_printf(arena, "%s; %s", device->note, note) : lf_arena_string(arena, note);
}

void lf_device_follow_peak(lf_device *device, double old_peak)
{
    lf_performance *figures = &device->performance;
    const double ratio = figures->memory_bandwidth_gbs / old_peak;
    if (figures->sustained_bandwidth_gbs <= 0 || old_peak <= 0 || ratio <= 0 || fabs(ratio - 1) < 0.01)
        return;
    figures->sustained_bandwidth_gbs = fmax(0.1, round(10 * figures->sustained_bandwidth_gbs * ratio) / 10);
    lf_value_origin *origin = lf_device_origin(device, lf_find_device_key("sustained_bandwidth_gbs"));
    origin->source = "an inherited figure, scaled with the peak bandwidth";
    origin->measured = false;
}

/* "8.6" goes with "sm_86". Other names for an architecture say nothing about it. */
static bool capability_fits_arch(const lf_device *device)
{
    const char *digits = lf_after_prefix(device->arch, "sm_");
    int64_t number;
    double capability;
    if (!digits || !device->compute_capability || !lf_scan_digits(digits, &number))
        return true;
    return lf_parse_real(device->compute_capability, &capability) && round(10 * capability) == (double)number;
}

static lf_status check_complete(const lf_device *device, lf_error *error)
{
    lf_text missing = {0};
    FOR_EACH_FIELD(field, lf_device_keys)
        if (field->flags & LF_REQUIRED && lf_device_value(NULL, device, field).type == LF_FIELD_NONE)
            lf_text_printf(&missing, "%s%s", missing.length ? ", " : "", field->key);
    lf_status status = missing.failed ? lf_fail_memory(error) : LF_OK;
    if (missing.length > 0)
        status = lf_fail(error, LF_ERROR_ARGUMENT,
                         "the device needs `extends` with an architecture such as sm_90, or else these keys: %s",
                         missing.data);
    lf_text_free(&missing);
    return status;
}

static bool carveouts_rise_to_whole(const lf_device *device)
{
    const lf_size_list *list = &device->carveouts;
    for (int64_t i = 1; i < list->count; i++)
        if (list->sizes[i] <= list->sizes[i - 1])
            return false;
    return list->count <= 0 || list->sizes[list->count - 1] == device->smem_per_sm;
}

static bool block_fits(const lf_device *device, int64_t smem)
{
    return lf_round_up(lf_or(smem, 0) + lf_or(device->smem_reserved, 0), device->smem_granule) <= device->smem_per_sm;
}

static lf_status check_consistent(const lf_device *d, lf_suspects *suspects, lf_error *error)
{
    const int64_t largest_smem = lf_or(d->smem_per_block_opt_in, d->smem_per_block);
    const int64_t narrowest_warp = lf_min(d->warp_size, lf_or(d->other_warp_size, d->warp_size));
    const struct {
        bool holds;
        const char *key, *demand, *other;
    } rules[] = {
        {strcmp(d->vendor_name, "nvidia") == 0 || strcmp(d->vendor_name, "amd") == 0, "vendor", "be nvidia or amd", 0},
        {capability_fits_arch(d), "compute_capability", "agree with", "arch"},
        {d->performance.l2_cache <= 0 || d->performance.l2_cache >= 4096, "l2_cache", "have a unit, as in 50MiB", NULL},
        {d->performance.l3_cache <= 0 || d->performance.l3_cache >= 4096, "l3_cache", "have a unit, as in 96MiB", NULL},
        {d->warp_size % 32 == 0, "warp_size", "be 32 or 64", NULL},
        {lf_or(d->other_warp_size, 32) % 32 == 0, "other_warp_size", "be 32 or 64", NULL},
        {d->warps_per_sm % d->partitions_per_sm == 0, "warps_per_sm", "be a multiple of", "partitions_per_sm"},
        {d->max_threads_per_block <= d->warps_per_sm * narrowest_warp, "max_threads_per_block", "fit in",
         "warps_per_sm"},
        {d->sustained_warps_per_sm <= d->warps_per_sm, "sustained_warps_per_sm", "not exceed", "warps_per_sm"},
        {d->registers_per_block <= d->registers_per_sm, "registers_per_block", "not exceed", "registers_per_sm"},
        {lf_or(d->allocatable_registers_per_thread, INT64_MAX) >= d->max_registers_per_thread,
         "allocatable_registers_per_thread", "be at least", "max_registers_per_thread"},
        {block_fits(d, d->smem_per_block), "smem_per_block", "fit, with smem_reserved, in", "smem_per_sm"},
        {block_fits(d, largest_smem), "smem_per_block_opt_in", "fit, with smem_reserved, in", "smem_per_sm"},
        {largest_smem >= d->smem_per_block, "smem_per_block_opt_in", "be at least", "smem_per_block"},
        {block_fits(d, d->max_static_smem), "max_static_smem", "fit in", "smem_per_sm"},
        {block_fits(d, d->max_static_smem_arch_specific), "max_static_smem_arch_specific", "fit in", "smem_per_sm"},
        {block_fits(d, d->smem_preferring_l1), "smem_preferring_l1", "fit in", "smem_per_sm"},
        {block_fits(d, d->smem_preferring_equal), "smem_preferring_equal", "fit in", "smem_per_sm"},
        {carveouts_rise_to_whole(d), "carveouts", "rise, and end at", "smem_per_sm"},
    };
    for (size_t i = 0; i < LF_COUNT(rules); i++) {
        if (rules[i].holds)
            continue;
        lf_arena *arena = lf_arena_of(d);
        const char *key = rules[i].key, *other = rules[i].other;
        *suspects = (lf_suspects){{key, other}};
        return lf_fail(
            error, LF_ERROR_ARGUMENT, "%s is %s, and must %s%s", key, lf_device_text(arena, d, lf_find_device_key(key)),
            rules[i].demand,
            other ? lf_arena_printf(arena, " %s (%s)", other, lf_device_text(arena, d, lf_find_device_key(other)))
                  : "");
    }
    return LF_OK;
}

lf_status lf_device_finish(lf_device *device, lf_suspects *suspects, lf_error *error)
{
    *suspects = (lf_suspects){{NULL, NULL}};
    if (lf_arena_failed(lf_arena_of(device)))
        return lf_fail_memory(error);
    LF_TRY(check_complete(device, error));
    LF_TRY(check_consistent(device, suspects, error));
    lf_device_prepare(device);
    return LF_OK;
}

lf_status lf_device_derive(const lf_device *base, const char *name, lf_device **device, lf_error *error)
{
    lf_device *copy = lf_device_new();
    if (!copy)
        return lf_fail_memory(error);
    lf_arena *arena = lf_arena_of(copy);
    lf_device_provenance *provenance = copy->provenance;
    *copy = *base;
    copy->provenance = provenance;
    copy->name = lf_arena_string(arena, name ? name : base->name);
    copy->note = lf_arena_string(arena, base->note);
    provenance->base = lf_arena_string(arena, base->provenance->base);
    for (size_t i = 0; i < lf_device_key_count; i++) {
        provenance->origins[i] = base->provenance->origins[i];
        provenance->origins[i].source = lf_arena_string(arena, provenance->origins[i].source);
        const lf_field *field = &lf_device_keys[i];
        if (field->type == LF_FIELD_TEXT)
            lf_field_parse(arena, field, field->key, lf_device_text(arena, base, field), copy, NULL);
    }
    LF_TRY(lf_arena_finish(copy, LF_OK, error));
    *device = copy;
    return LF_OK;
}

lf_status lf_device_set(lf_device *device, const char *key, const char *value, const char *source, bool measured,
                        lf_error *error)
{
    const lf_field *field;
    LF_TRY(lf_require_device_key(key, &field, error));
    const lf_device before = *device;
    const lf_value_origin origin = {lf_arena_string(lf_arena_of(device), source), measured, true};
    lf_suspects suspects;
    lf_status status = lf_field_parse(lf_arena_of(device), field, field->key, value, device, error);
    if (status == LF_OK)
        status = lf_device_finish(device, &suspects, error);
    if (status != LF_OK) {
        *device = before;
        return status;
    }
    *lf_device_origin(device, field) = origin;
    lf_device_follow_peak(device, before.performance.memory_bandwidth_gbs);
    return LF_OK;
}

lf_status lf_device_take_sm_count(lf_device *device, const lf_device_hint *hint, lf_error *error)
{
    lf_arena *arena = lf_arena_of(device);
    if (!lf_known(hint->sm_count) || hint->sm_count == device->sm_count)
        return LF_OK;
    if (lf_known(device->sm_count))
        lf_device_add_note(
            device, lf_arena_printf(arena, "%" PRId64 " %s are reported, where the catalogue has %" PRId64,
                                    hint->sm_count, device->vendor == LF_VENDOR_AMD ? "CUs" : "SMs", device->sm_count));
    return lf_device_set(device, "sm_count", lf_arena_printf(arena, "%" PRId64, hint->sm_count), hint->source, false,
                         error);
}
