#include "devices/fields.h"

#include <inttypes.h>
#include <string.h>

#include "support/error.h"
#include "support/format.h"
#include "support/number.h"
#include "support/text.h"

#define NEEDED LF_KEY_REQUIRED
#define NVIDIA LF_KEY_VARIES_NVIDIA
#define AMD LF_KEY_VARIES_AMD
#define MAX_SMEM (1 << 26)

/* clang-format off */
#define TEXT(key, member, flags, meaning) {key, LF_KEY_TEXT, flags, offsetof(lf_device, member), 0, 0, meaning}
#define FIELD(type, key, flags, least, most, meaning) {#key, LF_KEY_##type, flags, offsetof(lf_device, key), least, most, meaning}
#define FIGURE(type, key, least, most, meaning) {#key, LF_KEY_##type, 0, offsetof(lf_device, performance.key), least, most, meaning}
/* clang-format on */

const lf_device_field lf_device_fields[] = {
    TEXT("vendor", vendor_name, NEEDED, "nvidia or amd"),
    TEXT("arch", arch, NEEDED | NVIDIA | AMD, "the compiler's target"),
    TEXT("family", family, 0, "the generation's name"),
    TEXT("compute_capability", compute_capability, NVIDIA, "as the runtime reports it"),
    FIELD(COUNT, sm_count, 0, 1, 65536, "SMs, or CUs on AMD"),
    FIELD(COUNT, sms_per_gpc, 0, 1, 1024, "SMs in a whole GPC, for the cluster estimate"),
    FIELD(COUNT, cus_per_wgp, AMD, 1, 8, "CUs that pool their resources in WGP mode"),

    FIELD(COUNT, warp_size, NEEDED | AMD, 32, 64, "threads in a warp or wave"),
    FIELD(COUNT, other_warp_size, 0, 32, 64, "a second wave size that kernels may choose"),
    FIELD(COUNT, warps_per_sm, NEEDED | NVIDIA | AMD, 1, 1024, "warp slots"),
    FIELD(COUNT, sustained_warps_per_sm, 0, 1, 1024, "slots that the driver fills, if fewer"),
    FIELD(COUNT, blocks_per_sm, NVIDIA, 1, 1024, "block slots"),
    FIELD(COUNT, partitions_per_sm, NEEDED | AMD, 1, 16, "sub-partitions or SIMDs, each with its own registers"),
    FIELD(COUNT, named_barriers_per_sm, NVIDIA, 16, 4096, "barriers shared out by the count that a kernel names"),
    FIELD(COUNT, group_barriers_per_sm, 0, 1, 4096, "barrier slots, one for each block of several warps"),

    FIELD(COUNT, max_threads_per_block, NEEDED, 32, 8192, "the largest block"),
    FIELD(COUNT, max_block_z, 0, 1, 8192, "the largest block in z"),
    FIELD(COUNT, max_grid_x, NEEDED, 1, 1e15, "the largest grid in x, in blocks"),
    FIELD(COUNT, max_grid_yz, NEEDED, 1, 1e15, "the largest grid in y and in z, in blocks"),
    FIELD(COUNT, portable_grid_yz, 0, 1, 1e15, "the largest in y and in z that every runtime takes, if that is less"),
    FIELD(COUNT, max_threads_per_grid_axis, 0, 8192, 1e15, "the largest grid along any axis, in threads"),
    FIELD(COUNT, max_cluster_size, NVIDIA, 1, 1024, "blocks in a portable cluster; none means no clusters"),
    FIELD(COUNT, max_nonportable_cluster_size, 0, 1, 1024, "blocks in a cluster, with the opt-in"),
    FIELD(FLAG, cooperative_launch, 0, 0, 1, "whether grids can synchronise"),

    FIELD(COUNT, registers_per_sm, NEEDED | NVIDIA | AMD, 1024, 1 << 22, "32-bit vector registers, over all lanes"),
    FIELD(COUNT, registers_per_block, NVIDIA, 1024, 1 << 22, "the most for one block"),
    FIELD(COUNT, register_granule, NEEDED | NVIDIA | AMD, 32, 8192, "a warp's registers are a multiple of this"),
    FIELD(COUNT, register_check_warps, 0, 1, 16, "the per-block check rounds warps to this, if not to partitions"),
    FIELD(COUNT, max_registers_per_thread, NEEDED, 1, 512, "the most that code can name"),
    FIELD(COUNT, allocatable_registers_per_thread, 0, 1, 512, "the most that the occupancy API accepts, if more"),
    FIELD(COUNT, max_agprs, AMD, 1, 256, "accumulation registers per thread; none means no AGPRs"),
    FIELD(COUNT, agpr_alignment, 0, 1, 64, "in a unified file, AGPRs start at a multiple of this"),
    FIELD(COUNT, max_sgprs, 0, 1, 1024, "scalar registers per wave, the compiler's extras included"),
    FIELD(COUNT, sgprs_per_simd, AMD, 16, 65536, "the scalar file; none where each wave has a fixed share"),
    FIELD(COUNT, sgpr_granule, 0, 1, 256, "a wave's SGPRs are a multiple of this"),
    FIELD(COUNT, trap_handler_sgprs, 0, 0, 256, "further SGPRs that each wave takes"),

    FIELD(SIZE, smem_per_sm, NEEDED | NVIDIA | AMD, 1024, MAX_SMEM, "shared memory or LDS, at its largest"),
    FIELD(SIZE, smem_per_block, NEEDED | AMD, 1024, MAX_SMEM, "the most for one block, without the opt-in"),
    FIELD(SIZE, smem_per_block_opt_in, NVIDIA, 1024, MAX_SMEM, "the most for one block, with the opt-in"),
    FIELD(SIZE, smem_reserved, NVIDIA, 0, 65536, "what the driver adds to each block"),
    FIELD(SIZE, smem_granule, NEEDED | NVIDIA | AMD, 4, 65536, "a block's shared memory is a multiple of this"),
    FIELD(SIZE, max_static_smem, 0, 1024, MAX_SMEM, "the compiler's limit, if not smem_per_block"),
    FIELD(SIZE, max_static_smem_arch_specific, 0, 1024, MAX_SMEM, "the compiler's limit for a target such as sm_90a"),
    FIELD(SIZE, smem_preferring_l1, 0, 1024, MAX_SMEM, "shared memory when L1 is preferred, before carve-outs"),
    FIELD(SIZE, smem_preferring_equal, 0, 1024, MAX_SMEM, "the same when neither is preferred"),
    FIELD(SIZES, carveouts, NVIDIA, 0, MAX_SMEM, "the sizes that shared memory can be set to"),

    FIELD(COUNT, hip_waves_per_simd, 0, 1, 64, "the wave slots that HIP's occupancy call assumes"),

#include "devices/performance_fields.inc"
};

const size_t lf_device_field_count = LF_COUNT(lf_device_fields);

const char *const lf_heading_keys[] = {"format", "name", "extends", "aliases", "default_for", "sources", NULL};

const lf_device_field *lf_device_field_find(const char *key)
{
    for (size_t i = 0; i < lf_device_field_count; i++)
        if (strcmp(lf_device_fields[i].key, key) == 0)
            return &lf_device_fields[i];
    return NULL;
}

lf_status lf_device_field_require(const char *key, const lf_device_field **field, lf_error *error)
{
    if ((*field = lf_device_field_find(key)))
        return LF_OK;
    lf_spelling spelling = {.typed = key};
    for (size_t i = 0; i < lf_device_field_count; i++)
        lf_spelling_offer(&spelling, lf_device_fields[i].key);
    for (const char *const *heading = lf_heading_keys; *heading; heading++)
        lf_spelling_offer(&spelling, *heading);
    if (spelling.best && spelling.distance > 0)
        return lf_fail(error, LF_ERROR_ARGUMENT, "unknown key '%s'; did you mean '%s'?", key, spelling.best);
    return lf_fail(error, LF_ERROR_ARGUMENT, "unknown key '%s'; `launchfit devices show --all h100` lists them", key);
}

static const void *value_of(const lf_device_field *field, const lf_device *device)
{
    return (const char *)device + field->offset;
}

static lf_status check_bounds(const lf_device_field *field, double value, lf_error *error)
{
    if (value >= field->least && value <= field->most)
        return LF_OK;
    lf_error_set(error, LF_ERROR_ARGUMENT, NULL, LF_UNKNOWN, "%s is %.15g, and must be from %.15g to %.15g", field->key,
                 value, field->least, field->most);
    if (error && value < 0x1p63) {
        error->value = (int64_t)value;
        error->limit = (int64_t)(value < field->least ? field->least : field->most);
    }
    return LF_ERROR_ARGUMENT;
}

static lf_status misspelt(const lf_device_field *field, const char *text, lf_error *error)
{
    static const char *const expected[] = {
        [LF_KEY_COUNT] = "a whole number",
        [LF_KEY_SIZE] = "a size such as 49152 or 48KiB",
        [LF_KEY_FLAG] = "true or false",
        [LF_KEY_REAL] = "a number",
        [LF_KEY_SIZES] = "a list of at most 16 sizes",
    };
    return lf_fail(error, LF_ERROR_ARGUMENT, "%s is '%s', and must be %s, not negative", field->key, text,
                   expected[field->type]);
}

static lf_status parse_sizes(const lf_device_field *field, const char *text, lf_size_list *list, lf_error *error)
{
    list->count = text ? 0 : LF_UNKNOWN;
    for (const char *item = text; item && *item;) {
        char word[32] = "";
        const size_t length = strcspn(item, ",");
        if (length < sizeof word)
            memcpy(word, item, length);
        if (list->count == LF_MAX_CARVEOUTS || !lf_parse_size(word, &list->sizes[list->count]))
            return misspelt(field, text, error);
        LF_TRY(check_bounds(field, (double)list->sizes[list->count++], error));
        item += length + (item[length] == ',');
    }
    return LF_OK;
}

lf_status lf_device_field_parse(const lf_device_field *field, lf_device *device, const char *text, lf_error *error)
{
    void *value = (char *)device + field->offset;
    if (field->type == LF_KEY_TEXT) {
        *(const char **)value = lf_arena_string(lf_arena_of(device), text);
        return LF_OK;
    }
    if (field->type == LF_KEY_SIZES)
        return parse_sizes(field, text, value, error);
    if (field->type == LF_KEY_REAL)
        *(double *)value = LF_UNKNOWN;
    else
        *(int64_t *)value = LF_UNKNOWN;
    if (!text)
        return LF_OK;
    const bool parsed = field->type == LF_KEY_REAL   ? lf_parse_real(text, value)
                        : field->type == LF_KEY_SIZE ? lf_parse_size(text, value)
                        : field->type == LF_KEY_FLAG ? lf_parse_switch(text, value)
                                                     : lf_parse_count(text, value);
    return parsed ? check_bounds(field, lf_device_field_number(field, device), error) : misspelt(field, text, error);
}

double lf_device_field_number(const lf_device_field *field, const lf_device *device)
{
    if (field->type == LF_KEY_TEXT || field->type == LF_KEY_SIZES)
        return LF_UNKNOWN;
    const void *value = value_of(field, device);
    return field->type == LF_KEY_REAL ? *(const double *)value : (double)*(const int64_t *)value;
}

const lf_size_list *lf_device_field_sizes(const lf_device_field *field, const lf_device *device)
{
    return value_of(field, device);
}

bool lf_device_field_known(const lf_device_field *field, const lf_device *device)
{
    if (field->type == LF_KEY_TEXT)
        return *(const char *const *)value_of(field, device) != NULL;
    if (field->type == LF_KEY_SIZES)
        return lf_device_field_sizes(field, device)->count > 0;
    return lf_device_field_number(field, device) >= 0;
}

const char *lf_device_field_text(lf_arena *arena, const lf_device_field *field, const lf_device *device)
{
    if (!lf_device_field_known(field, device))
        return NULL;
    const double number = lf_device_field_number(field, device);
    switch (field->type) {
    case LF_KEY_TEXT:
        return lf_arena_string(arena, *(const char *const *)value_of(field, device));
    case LF_KEY_SIZE:
        return lf_format_size(arena, (int64_t)number);
    case LF_KEY_FLAG:
        return number > 0 ? "true" : "false";
    case LF_KEY_SIZES: {
        const lf_size_list *list = lf_device_field_sizes(field, device);
        lf_list words = {0};
        for (int64_t i = 0; i < list->count; i++)
            lf_list_push(arena, &words, lf_format_size(arena, list->sizes[i]));
        return lf_list_join(arena, &words, ", ", ", ");
    }
    default:
        return lf_arena_printf(arena, "%.15g", number);
    }
}
