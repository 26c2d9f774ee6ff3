#include "probes/live.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "devices/edit.h"
#include "runtime/compiler.h"
#include "support/error.h"
#include "support/number.h"

static double quotient(int64_t value, int64_t divisor)
{
    return value > 0 && divisor > 0 ? round((double)value / (double)divisor) : LF_UNKNOWN;
}

/* Drivers give 0 for what a GPU lacks. */
static double positive(int64_t value)
{
    return quotient(value, 1);
}

/* An integrated GPU's memory clock is not the half data rate that the formula takes it for. */
static double peak_bandwidth(const int64_t *attributes)
{
    if (attributes[LF_GPU_INTEGRATED] != 0 || attributes[LF_GPU_MEMORY_KHZ] <= 0 || attributes[LF_GPU_MEMORY_BITS] <= 0)
        return LF_UNKNOWN;
    return round(2.0 * (double)attributes[LF_GPU_MEMORY_KHZ] * (double)attributes[LF_GPU_MEMORY_BITS] / 8 / 1e5) / 10;
}

/* HIP's answers about registers, caches, the memory bus and grids change meaning between releases: only records get
 * them. */
static bool is_dependable(lf_vendor vendor, size_t attribute)
{
    return vendor == LF_VENDOR_NVIDIA || attribute == LF_GPU_PROCESSORS || attribute == LF_GPU_WARP_SIZE ||
           attribute == LF_GPU_BLOCK_THREADS || attribute == LF_GPU_BLOCK_SMEM || attribute == LF_GPU_CLOCK_KHZ;
}

void lf_list_reported(const lf_gpu_facts *facts, const lf_device *listed, lf_arena *arena, lf_list *reported)
{
    int64_t a[LF_GPU_ATTRIBUTE_COUNT];
    for (size_t i = 0; i < LF_COUNT(a); i++)
        a[i] = is_dependable(listed->vendor, i) ? facts->attributes[i] : LF_UNKNOWN;
    const int64_t cus_per_processor = facts->processors_are_cus ? 1 : lf_or(listed->cus_per_wgp, 1);
    const bool opts_in = a[LF_GPU_OPT_IN_SMEM] > a[LF_GPU_BLOCK_SMEM];
    const struct {
        const char *key;
        double value;
        bool varies;
    } figures[] = {
        {"sm_count", positive(a[LF_GPU_PROCESSORS] * cus_per_processor), true},
        {"warp_size", positive(a[LF_GPU_WARP_SIZE]), false},
        {"warps_per_sm", quotient(a[LF_GPU_SM_THREADS], a[LF_GPU_WARP_SIZE]), false},
        {"blocks_per_sm", positive(a[LF_GPU_SM_BLOCKS]), false},
        {"max_threads_per_block", positive(a[LF_GPU_BLOCK_THREADS]), false},
        {"max_block_z", positive(a[LF_GPU_BLOCK_Z]), false},
        {"max_grid_x", positive(a[LF_GPU_GRID_X]), false},
        {"max_grid_yz", positive(a[LF_GPU_GRID_Y]), false},
        {"cooperative_launch", (double)lf_min(a[LF_GPU_COOPERATIVE], 1), true},
        {"registers_per_sm", positive(a[LF_GPU_SM_REGISTERS]), false},
        {"registers_per_block", positive(a[LF_GPU_BLOCK_REGISTERS]), false},
        {"smem_per_sm", positive(a[LF_GPU_SM_SMEM]), false},
        {"smem_per_block", positive(a[LF_GPU_BLOCK_SMEM]), false},
        {"smem_per_block_opt_in", opts_in ? positive(a[LF_GPU_OPT_IN_SMEM]) : LF_UNKNOWN, false},
        {"smem_reserved", positive(a[LF_GPU_RESERVED_SMEM]), false},
        {"clock_mhz", quotient(a[LF_GPU_CLOCK_KHZ], 1000), true},
        {"memory_bandwidth_gbs", peak_bandwidth(a), true},
        {"l2_cache", positive(a[LF_GPU_L2]), true},
    };
    for (size_t i = 0; i < LF_COUNT(figures); i++) {
        const lf_reported figure = {figures[i].key, figures[i].value, lf_device_number(listed, figures[i].key),
                                    figures[i].varies};
        if (figure.value >= 0)
            lf_list_add(arena, reported, &figure, sizeof figure);
    }
}

/* No driver lists its carve-outs. Those that still fit are kept, and the largest is all of shared memory. */
static void fit_carveouts(lf_device *device, const char *source)
{
    lf_size_list *list = &device->carveouts;
    if (list->count <= 0 || list->sizes[list->count - 1] == device->smem_per_sm)
        return;
    while (list->count > 0 && list->sizes[list->count - 1] >= device->smem_per_sm)
        list->count--;
    list->count = lf_min(list->count + 1, LF_MAX_CARVEOUTS);
    list->sizes[list->count - 1] = device->smem_per_sm;
    *lf_device_origin(device, lf_find_device_key("carveouts")) = (lf_value_origin){source, false, true};

    if (device->max_static_smem_arch_specific > device->smem_per_block_opt_in) {
        device->max_static_smem_arch_specific = device->smem_per_block_opt_in;
        *lf_device_origin(device, lf_find_device_key("max_static_smem_arch_specific")) =
            (lf_value_origin){source, false, true};
    }
}

/* Values bind each other, so none is checked against the rest until take_reported has set them all. */
static lf_status set_unchecked(lf_device *device, const lf_field *field, const char *text, const char *source,
                               lf_error *error)
{
    LF_TRY(lf_field_parse(lf_arena_of(device), field, field->key, text, device, error));
    *lf_device_origin(device, field) = (lf_value_origin){source, false, true};
    return LF_OK;
}

static lf_status take_reported(lf_device *device, const lf_gpu_facts *facts, const lf_list *reported, lf_error *error)
{
    lf_arena *arena = lf_arena_of(device);
    const char *source = lf_arena_printf(arena, "%s, as %s reports it", facts->driver,
                                         facts->simulated ? "a simulated driver" : "the driver");
    for (size_t i = 0; i < reported->count; i++) {
        const lf_reported *figure = reported->items[i];
        const lf_field *field = lf_find_device_key(figure->key);
        LF_TRY(set_unchecked(device, field, lf_arena_printf(arena, "%.15g", figure->value), source, error));
    }
    fit_carveouts(device, source);
    lf_suspects suspects;
    return lf_device_finish(device, &suspects, error);
}

/* CUDA's drivers report nearly all that the model needs, so a GPU newer than the catalogue can borrow the rest. */
static lf_status borrow_architecture(const lf_catalog *catalog, const lf_gpu_facts *facts, lf_arena *scratch,
                                     lf_device **device, lf_error *error)
{
    const int number = lf_cuda_arch_number(facts->arch);
    lf_device *older = NULL;
    for (int n = number - 1; n >= 20 && !older; n--)
        if (lf_catalog_find(catalog, lf_arena_printf(scratch, "sm_%d", n), &older, NULL) != LF_OK)
            older = NULL;
    if (!older)
        return lf_fail(error, LF_ERROR_NOT_FOUND,
                       "the catalogue lacks %s, the architecture of the %s; describe it in a file on "
                       "LAUNCHFIT_DEVICE_PATH",
                       facts->arch, facts->name);
    if (!lf_arena_own(scratch, older))
        return lf_fail_memory(error);
    LF_TRY(lf_device_derive(older, facts->name, device, error));
    lf_device_add_note(
        *device, lf_arena_printf(scratch, "the catalogue lacks %s, so what the driver does not report is that of %s",
                                 facts->arch, older->arch));
    const char *capability = lf_arena_printf(scratch, "%d.%d", number / 10, number % 10);
    const char *source = lf_arena_string(lf_arena_of(*device), facts->driver);
    lf_status status = set_unchecked(*device, lf_find_device_key("arch"), facts->arch, source, error);
    if (status == LF_OK)
        status = set_unchecked(*device, lf_find_device_key("compute_capability"), capability, source, error);
    return lf_arena_finish(*device, status, error);
}

lf_status lf_device_from_facts(const lf_catalog *catalog, const lf_gpu_facts *facts, lf_device **device,
                               lf_arena *arena, lf_list *reported, lf_error *error)
{
    lf_device_hint hint = LF_DEVICE_HINT_INIT;
    hint.name = facts->name;
    hint.arch = facts->arch;
    lf_device *found;
    lf_status status = lf_catalog_identify(catalog, &hint, &found, error);
    if (status == LF_ERROR_NOT_FOUND)
        status = borrow_architecture(catalog, facts, arena, &found, error);
    LF_TRY(status);
    lf_list_reported(facts, found, arena, reported);
    status = lf_arena_failed(arena) ? lf_fail_memory(error) : take_reported(found, facts, reported, error);
    LF_TRY(lf_arena_finish(found, status, error));
    *device = found;
    return LF_OK;
}

lf_status lf_check_model(const lf_device *model, const lf_gpu_facts *facts, lf_error *error)
{
    if ((model->vendor == LF_VENDOR_NVIDIA) != (lf_cuda_arch_number(facts->arch) > 0))
        return lf_fail(error, LF_ERROR_ARGUMENT, "%s is another vendor's, and cannot describe the %s", model->name,
                       facts->name);
    if (!lf_known(model->sm_count))
        return lf_fail(error, LF_ERROR_ARGUMENT, "%s has no sm_count; name a product, or a file that gives one",
                       model->name);
    return LF_OK;
}

bool lf_names_live_gpu(const char *name, int64_t *gpu)
{
    *gpu = 0;
    if (strncasecmp(name, "live:", strlen("live:")) != 0)
        return strcasecmp(name, "live") == 0;
    const char *end = lf_scan_digits(name + strlen("live:"), gpu);
    return end && !*end;
}

lf_status lf_device_probe(const lf_catalog *catalog, int64_t gpu, lf_device **device, lf_error *error)
{
    lf_arena *scratch = lf_arena_new();
    if (!scratch)
        return lf_fail_memory(error);
    const lf_gpu_entry *entry;
    lf_status status = lf_gpu_find(scratch, gpu, &entry, error);
    if (status == LF_OK)
        status = lf_device_from_facts(catalog, &entry->facts, device, scratch, &(lf_list){0}, error);
    lf_arena_free(scratch);
    return status;
}

lf_status lf_devices_probe(lf_arena *arena, const lf_catalog *catalog, lf_list *devices, lf_error *error)
{
    lf_list entries = {0};
    LF_TRY(lf_gpu_list(arena, &entries, error));
    for (size_t i = 0; i < entries.count; i++) {
        lf_device *device;
        LF_TRY(lf_device_from_facts(catalog, &LF_ITEMS(lf_gpu_entry, entries)[i]->facts, &device, arena, &(lf_list){0},
                                    error));
        lf_list_push(arena, devices, lf_arena_own(arena, device));
    }
    return lf_arena_failed(arena) ? lf_fail_memory(error) : LF_OK;
}
