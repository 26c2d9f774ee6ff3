#include "commands/devices.h"
#include "devices/catalog.h"
#include "devices/edit.h"
#include "tests/support/testing.h"

static lf_status load_buffers(const lf_buffer *files, size_t count, lf_device **device)
{
    const lf_buffers buffers = {.items = files, .count = count};
    lf_source *source;
    REQUIRE_OK(lf_open_input(buffers, files[0].name, &source, &test_error));
    const lf_status status = lf_catalog_read(test_catalog(), buffers, source, device, &test_error);
    lf_source_close(source);
    return status;
}

static lf_device *load(const char *text)
{
    lf_device *device;
    REQUIRE_OK(load_buffers(&(lf_buffer){"mine.yaml", text, strlen(text)}, 1, &device));
    test_keep(device);
    return device;
}

static void check_refused(const char *text, int64_t line, const char *cause)
{
    lf_device *device;
    CHECK_INT(load_buffers(&(lf_buffer){"bad.yaml", text, strlen(text)}, 1, &device), LF_ERROR_INPUT);
    CHECK_CONTAINS(test_error.message, cause);
    CHECK_CONTAINS(test_error.path, "bad.yaml");
    CHECK_INT(test_error.line, line);
}

/* `text` is the buffer called dump.txt. */
static lf_status ask(const lf_catalog *catalog, const char *action, const char *operand, const char *text,
                     lf_list *devices)
{
    lf_request request = LF_REQUEST_INIT;
    request.operands = (const char *[]){action, operand};
    request.operand_count = 2;
    request.buffers = &(lf_buffer){"dump.txt", text, strlen(text)};
    request.buffer_count = 1;
    request.catalog = catalog;
    const lf_report *report;
    LF_TRY(lf_query("devices", &request, &report, &test_error));
    test_keep(report);
    *devices = ((const lf_devices_report *)((const lf_job *)report)->state)->devices;
    return LF_OK;
}

static void a_buffer_extends_another(void)
{
    static const char child[] = "extends: base.yaml\nclock_mhz: 900\n", base[] = "extends: sm_90\nsm_count: 7\n";
    const lf_buffer files[] = {{"lab/card.yaml", child, strlen(child)}, {"lab/base.yaml", base, strlen(base)}};
    lf_device *device;
    REQUIRE_OK(load_buffers(files, LF_COUNT(files), &device));
    test_keep(device);
    CHECK(device->sm_count == 7 && device->performance.clock_mhz == 900);
}

static void a_file_extends_a_product(void)
{
    const lf_device *device = load("\xef\xbb\xbf---\r\nextends: a100\r\nsm_count: 42\r\nl2_cache: null\r\n---\r\n");
    CHECK_TEXT(lf_device_name(device), "mine");
    CHECK_INT(lf_device_number(device, "sm_count"), 42);
    CHECK_INT(lf_device_number(device, "l2_cache"), LF_UNKNOWN);
    CHECK_INT(lf_device_number(device, "smem_per_sm"), 164 * 1024);
}

static void a_sustained_bandwidth_follows_its_peak(void)
{
    const char *const key = "sustained_bandwidth_gbs";
    const lf_device *parent = test_device("gh200");
    const double share = lf_device_number(parent, key) / lf_device_number(parent, "memory_bandwidth_gbs");
    lf_device *device = load("extends: gh200\nmemory_bandwidth_gbs: 500\n");
    CHECK_NEAR(lf_device_number(device, key), 500 * share, 0.1);
    REQUIRE_OK(lf_device_set(device, "memory_bandwidth_gbs", "1000", NULL, false, &test_error));
    CHECK_NEAR(lf_device_number(device, key), 1000 * share, 0.2);
    CHECK_INT(lf_device_number(load("extends: gh200\nmemory_bandwidth_gbs: 500\nsustained_bandwidth_gbs: 7"), key), 7);
}

static void a_new_architecture_needs_no_code(void)
{
    const lf_device *device = load("extends: cuda\narch: sm_150\nwarps_per_sm: 96\nblocks_per_sm: 40\n"
                                   "registers_per_sm: 131072\nregister_granule: 256\nsmem_per_sm: 300K\n"
                                   "smem_granule: 128\n");
    lf_kernel kernel = LF_KERNEL_INIT;
    kernel.regs = 64;
    lf_residency residency = LF_RESIDENCY_INIT;
    REQUIRE_OK(lf_resident_blocks(device, &kernel, 256, 0, &residency, &test_error));
    CHECK_INT(residency.blocks_per_sm, 131072 / (64 * 256));
    CHECK_INT(residency.limits[LF_LIMIT_WARPS], 12);
}

static void mistakes_get_their_line_and_cause(void)
{
    check_refused("extends: sm_90\nsm_cuont: 4\n", 2, "did you mean 'sm_count'");
    check_refused("name: x\nextend: sm_90\n", 2, "did you mean 'extends'");
    check_refused("extends: sm_90\n\nsm_count: 0\n", 3, "from 1 to");
    CHECK_INT(test_error.value, 0);
    CHECK_INT(test_error.limit, 1);
    check_refused("extends: sm_90\nsm_count: -3\n", 2, "whole number");
    check_refused("extends: sm_90\nsm_count: [1]\n", 2, "single value");
    check_refused("extends: sm_90\nsm_count: 1\nsm_count: 2\n", 3, "twice");
    check_refused("extends: sm_90\nwarp_size: 48\n", 2, "32 or 64");
    check_refused("extends: sm_90\nname: x\nsmem_per_sm: 64K\n", 3, "smem_per_block_opt_in is 227 KiB");
    check_refused("name: x\nextends: h1000\n", 2, "H100");
    check_refused("extends: h100\narch: sm_86\n", 2, "agree with arch");
    check_refused("extends: h100\nl2_cache: 50\n", 2, "50MiB");
    check_refused("extends: h100\ncarveouts: [0, lots]\n", 2, "'lots', and must be a size");
    check_refused("extends: h100\ncarveouts: [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16]\n", 2, "at most 16");
    check_refused("extends: cuda\n", 1, "warps_per_sm");
    check_refused("extends: sm_90\nformat: 2\n", 2, "later release");
    check_refused("extends: sm_90\nsources:\n  - keys: [sm_count]\n    from: x\n", 3, "does not set");
    check_refused("extends: sm_90\n\tsm_count: 1\n", 2, "not valid YAML");
    check_refused("extends: sm_90\nname: \xff\n", 2, "not valid YAML");
    check_refused("extends: sm_90\n---\nextends: sm_80\n", 3, "second YAML document");
    check_refused("", 1, "empty");
}

static void limits_stop_runaway_files(void)
{
    check_refused("extends: bad.yaml\n", 1, "circle");
    check_refused("name: [[[[[[[[[[[[[[[[[[[[x]]]]]]]]]]]]]]]]]]]]\n", 1, "nested more than 16");
    check_refused("name: &a [*a]\n", 1, "anchor");
}

static void the_search_path_comes_first_and_survives_a_bad_file(void)
{
    test_file("h100.yaml", "extends: h100\nsm_count: 100\naliases: [lab]\n");
    test_file("broken.yaml", "name: [\n");
    test_file("notes.txt", "not a device");
    lf_catalog *catalog;
    REQUIRE_OK(lf_catalog_open(lf_arena_printf(test_arena(), ":%s:", test_folder()), &catalog, &test_error));
    test_keep(catalog);
    CHECK_CONTAINS(lf_catalog_problem(catalog, 0), "broken.yaml:2");
    CHECK(!lf_catalog_problem(catalog, 1));

    lf_list list = {0};
    REQUIRE_OK(ask(catalog, "show", "H100, Lab,h100-sxm", "", &list));
    REQUIRE(list.count == 3);
    CHECK_INT(lf_device_number(list.items[0], "sm_count"), 100);
    CHECK_INT(lf_device_number(list.items[1], "sm_count"), 100);
    CHECK_INT(lf_device_number(list.items[2], "sm_count"), 132);
    CHECK_INT(ask(catalog, "show", "broken", "", &list), LF_ERROR_INPUT);
    CHECK_INT(test_error.line, 2);
}

static void a_changed_device_survives_being_written_and_read(void)
{
    const char *const name = "a: \"b\" #c\n- \xc3\xa9\\";
    lf_device *device;
    REQUIRE_OK(lf_device_derive(test_device("rtx4090"), name, &device, &test_error));
    test_keep(device);
    REQUIRE_OK(lf_device_set(device, "launch_us", "2.25", "run: 1", true, &test_error));
    REQUIRE_OK(lf_device_set(device, "carveouts", "0, 50K, 100K", NULL, false, &test_error));
    REQUIRE_OK(lf_device_set(device, "l2_cache", NULL, NULL, false, &test_error));
    CHECK_INT(lf_device_set(device, "smem_per_sm", "1K", NULL, false, &test_error), LF_ERROR_ARGUMENT);

    const lf_device *again = load(lf_device_to_yaml(test_arena(), device));
    const lf_list before = lf_device_describe(test_arena(), device), after = lf_device_describe(test_arena(), again);
    CHECK_TEXT(lf_device_name(again), name);
    CHECK_INT(lf_device_number(again, "smem_per_sm"), 102400);
    for (size_t i = 0; i < before.count; i++) {
        const lf_property *a = before.items[i], *b = after.items[i];
        CHECK_TEXT(b->text ? b->text : "unknown", a->text ? a->text : "unknown");
        CHECK_TEXT(b->source ? b->source : "none", a->source ? a->source : "none");
        CHECK_INT(b->measured, a->measured);
    }
}

static lf_list import(const char *text)
{
    lf_list list = {0};
    REQUIRE_OK(ask(test_catalog(), "import", "dump.txt", text, &list));
    return list;
}

static void dumps_give_each_distinct_gpu(void)
{
    const char *const card = "  CUDA Capability Major/Minor version number: 8.9\n"
                             "  (058) Multiprocessors, (128) CUDA Cores/MP: 7424 CUDA Cores\n"
                             "  Memory Clock rate: 6,000 Mhz\n  Memory Bus Width: 192-bit\n";
    lf_list list = import(lf_arena_printf(
        test_arena(), "Device 0: \"NVIDIA L4\"\n%sDevice 1: \"NVIDIA L4\"\n%sDevice 2: \"New\"\n%s", card, card, card));
    REQUIRE(list.count == 2);
    CHECK_INT(lf_device_number(list.items[1], "sm_count"), 58);
    CHECK_NEAR(lf_device_number(list.items[1], "memory_bandwidth_gbs"), 288, 0);
    CHECK_INT(lf_device_number(list.items[1], "clock_mhz"), LF_UNKNOWN);

    list = import("HSA Agents\nAgent 1\n Name: A CPU\n Compute Unit: 16\nAgent 2\n Name: gfx90a\n"
                  " Marketing Name: AMD Instinct MI250X/MI250\n Compute Unit: 110\n L2:\n"
                  "  Name: amdgcn-amd-amdhsa--gfx90a\n");
    REQUIRE(list.count == 1);
    CHECK_TEXT(lf_device_name(list.items[0]), "MI250X");

    list = import("Name;Agent_Type;Cu_Count\nx;CPU;8\n\ngfx1102;GPU;32\n");
    REQUIRE(list.count == 1);
    CHECK_TEXT(lf_device_arch(list.items[0]), "gfx1102");
}

static void a_dump_of_an_unknown_architecture_is_no_guess(void)
{
    lf_list list = {0};
    const char *text = "Name,Agent_Type,Cu_Count\ngfx1400,GPU,32\n";
    CHECK_INT(ask(test_catalog(), "import", "dump.txt", text, &list), LF_ERROR_NOT_FOUND);
    CHECK_CONTAINS(test_error.message, "dump.txt:2: unknown architecture 'gfx1400'");
    CHECK_CONTAINS(test_error.message, "registers_per_sm");
}

TEST_SUITE(device_files, TEST(a_buffer_extends_another), TEST(a_file_extends_a_product),
           TEST(a_sustained_bandwidth_follows_its_peak), TEST(a_new_architecture_needs_no_code),
           TEST(mistakes_get_their_line_and_cause), TEST(limits_stop_runaway_files),
           TEST(the_search_path_comes_first_and_survives_a_bad_file),
           TEST(a_changed_device_survives_being_written_and_read), TEST(dumps_give_each_distinct_gpu),
           TEST(a_dump_of_an_unknown_architecture_is_no_guess))
