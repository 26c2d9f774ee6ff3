#include "devices/catalog.h"
#include "devices/edit.h"
#include "tests/support/testing.h"

static void every_built_in_device_loads_with_a_source_for_each_figure(void)
{
    size_t products = 0;
    const char *name;
    for (size_t i = 0; (name = lf_catalog_name(test_catalog(), i)); i++) {
        const lf_device *device = test_device(name);
        CHECK_TEXT(lf_device_name(device), name);
        products += lf_known(device->sm_count);
        CHECK(device->sm_count <= device->max_sm_count);
        /* Where there are carve-outs, shared memory is a part of L1. */
        CHECK(device->carveouts.count <= 0 || device->performance.l1_cache >= device->smem_per_sm);
        FOR_EACH_FIELD(field, lf_device_keys)
            if (field->type != LF_FIELD_TEXT && lf_device_text(test_arena(), device, field) &&
                !lf_device_origin(device, field)->source)
                CHECK_TEXT(lf_arena_printf(test_arena(), "%s: %s", name, field->key), "a figure with a source");
    }
    CHECK(products >= 70);
}

static void no_name_means_two_devices(void)
{
    const lf_list *keys = &test_catalog()->keys;
    for (size_t i = 0; i < keys->count; i++) {
        for (size_t j = 0; j < i; j++) {
            const lf_catalog_key *a = keys->items[i], *b = keys->items[j];
            if (strcmp(a->text, b->text) == 0)
                CHECK_TEXT(a->entry->file.path, b->entry->file.path);
        }
    }
    CHECK(keys->count > 0);
}

static void names_resolve_as_people_and_drivers_write_them(void)
{
    static const char *const pairs[][2] = {
        {"rtx4090", "sm_89"},
        {"NVIDIA GeForce RTX 4090", "sm_89"},
        {"NVIDIA A100-SXM4-80GB", "sm_80"},
        {"Tesla V100-PCIE-16GB", "sm_70"},
        {"AMD Instinct MI300X", "gfx942"},
        {"Radeon RX 7900 XTX", "gfx1100"},
        {"NVIDIA VR NVL72", "sm_107"},
        {"NVIDIA H20-3e", "sm_90"},
        {"NVIDIA GeForce RTX 5070 Ti Laptop GPU", "sm_120"},
        {"Tesla M60", "sm_52"},
        {"AMD Instinct MI308X", "gfx942"},
        {"SM90", "sm_90"},
        {"9.0", "sm_90"},
        {"12.1", "sm_121"},
        {"compute_75", "sm_75"},
        {"sm_120f", "sm_120"},
        {"sm_90a", "sm_90"},
        {"gfx90a:sramecc+:xnack-", "gfx90a"},
    };
    for (size_t i = 0; i < LF_COUNT(pairs); i++)
        CHECK_TEXT(lf_device_arch(test_device(pairs[i][0])), pairs[i][1]);
}

static void a_family_name_says_which_variant_it_means(void)
{
    CHECK_INT(lf_device_number(test_device("h100"), "sm_count"), 132);
    CHECK_CONTAINS(lf_device_note(test_device("h100")), "H100 SXM");
    CHECK(!lf_device_note(test_device("h100-sxm")));
}

static void unknown_names_get_help(void)
{
    lf_device *device;
    CHECK_INT(lf_catalog_find(test_catalog(), "rtx4900", &device, &test_error), LF_ERROR_NOT_FOUND);
    CHECK_CONTAINS(test_error.message, "RTX 4090");
    CHECK_INT(lf_catalog_find(test_catalog(), "sm_130", &device, &test_error), LF_ERROR_NOT_FOUND);
    CHECK_CONTAINS(test_error.message, "blocks_per_sm");
    CHECK_INT(lf_catalog_find(test_catalog(), "gfx1999", &device, &test_error), LF_ERROR_NOT_FOUND);
    CHECK_CONTAINS(test_error.message, "cus_per_wgp");
    CHECK_INT(lf_catalog_find(test_catalog(), "cuda", &device, NULL), LF_ERROR_NOT_FOUND);
    CHECK_INT(lf_catalog_find(test_catalog(), "", &device, NULL), LF_ERROR_NOT_FOUND);
}

static const lf_device *identify(const char *name, const char *arch, int64_t sm_count)
{
    const lf_device_hint hint = {sizeof hint, name, arch, sm_count, "a test"};
    lf_device *device;
    REQUIRE_OK(lf_catalog_identify(test_catalog(), &hint, &device, &test_error));
    test_keep(device);
    return device;
}

static void what_is_reported_beats_the_catalogue(void)
{
    const lf_device *partition = identify("AMD Instinct MI300X", "gfx942:xnack-", 38);
    CHECK_INT(partition->sm_count, 38);
    CHECK_INT(partition->performance.clock_mhz, 2100);
    CHECK_CONTAINS(partition->note, "304");

    const lf_device *contradicted = identify("Tesla T4", "8.6", LF_UNKNOWN);
    CHECK_TEXT(contradicted->arch, "sm_86");
    CHECK_INT(contradicted->sm_count, LF_UNKNOWN);

    CHECK_TEXT(identify("Prototype", "sm_90", 100)->name, "Prototype");
    CHECK_INT(identify("h100", "sm_90a", LF_UNKNOWN)->sm_count, 132);
}

TEST_SUITE(catalog, TEST(every_built_in_device_loads_with_a_source_for_each_figure), TEST(no_name_means_two_devices),
           TEST(names_resolve_as_people_and_drivers_write_them), TEST(a_family_name_says_which_variant_it_means),
           TEST(unknown_names_get_help), TEST(what_is_reported_beats_the_catalogue))
