#include "readers/binaries/ptx_texts.h"
#include "tests/support/builds.h"

static const fake_kernel kernels[] = {{"_Z4tilePf", 40, 9216, 16, 3, 256, false},
                                      {"_Z6helperf", 24, 0, 0, 0, 0, true},
                                      {"_ZN2ns5scaleIfLb1EEEvPT_", 12, 1024, UINT32_MAX, 0, 0, false}};

static const char ptx[] = ".version 8.0\n.target sm_80\n// .entry no\n.visible .entry _Z4tilePf(\n) { ret; }\n";

static blob cubin_for(uint32_t sm)
{
    return fake_cubin(sm, true, kernels, LF_COUNT(kernels));
}

static blob fat_binary(void)
{
    const fake_entry entries[] = {{FAKE_CUBIN, 80, 0, cubin_for(80)},
                                  {FAKE_CUBIN, 86, FAKE_LZ4, cubin_for(86)},
                                  {FAKE_CUBIN, 90, FAKE_ZSTD, cubin_for(90)},
                                  {FAKE_CUBIN, 90, FAKE_ZSTD | FAKE_ARCH_SPECIFIC, cubin_for(90)},
                                  {FAKE_CUBIN, 100, FAKE_ZSTD | FAKE_ARCH_SPECIFIC, cubin_for(100)},
                                  {FAKE_CUBIN, 120, FAKE_ZSTD | FAKE_FAMILY, cubin_for(120)},
                                  {FAKE_PTX, 80, FAKE_ZSTD, text_blob(ptx)}};
    return fake_fatbin(entries, LF_COUNT(entries));
}

static blob amd_bundle(void)
{
    const char *const archs[] = {"gfx90a:xnack+", "gfx90a:xnack-", "gfx11-generic"};
    const blob objects[] = {fake_code_object(archs[0], 8, 0, 64, 0), fake_code_object(archs[1], 88, 16, 64, 10),
                            fake_code_object(archs[2], 8, 0, 32, 0)};
    return fake_bundle(archs, objects, LF_COUNT(archs));
}

static void both_cubin_abis(void)
{
    for (int new_abi = 0; new_abi < 2; new_abi++) {
        const lf_inspection *found = inspect_blob(fake_cubin(80, new_abi, kernels, LF_COUNT(kernels)), NULL);
        REQUIRE(found->kernel_count == 2);
        const lf_built_kernel *tile = found->kernels[0];
        CHECK_TEXT(tile->name, "tile(float*)");
        CHECK_TEXT(tile->target->arch, "sm_80");
        CHECK_INT(tile->regs, 40);
        CHECK_INT(tile->stack, 16);
        CHECK_INT(tile->kernel->static_smem, 9216);
        CHECK_INT(tile->kernel->barriers, 3);
        CHECK_INT(tile->kernel->launch_bounds, 256);
        CHECK_INT(lf_built_kernel_spills(tile), LF_UNKNOWN);
        CHECK(found->kernels[1]->dynamic_stack);
        CHECK_INT(found->kernels[1]->stack, LF_UNKNOWN);
        CHECK_INT(found->kernels[1]->kernel->launch_bounds, LF_UNKNOWN);
    }
}

static void reserve_is_taken_off_from_sm_90(void)
{
    const lf_inspection *found = inspect_blob(cubin_for(90), NULL);
    REQUIRE(found->kernel_count == 2);
    CHECK_INT(found->kernels[0]->kernel->static_smem, 8192);
    CHECK_INT(found->kernels[1]->kernel->static_smem, 0);
}

static const char *loaded(blob file, const char *device)
{
    const lf_inspection *found = inspect_blob(file, device);
    CHECK_INT(found->problem_count, 0);
    for (size_t i = 1; i < found->kernel_count; i++)
        CHECK(found->kernels[i]->target == found->kernels[0]->target);
    return found->kernel_count > 0 ? found->kernels[0]->target->arch : "nothing";
}

static void each_device_gets_what_its_driver_loads(void)
{
    const char *const cases[][2] = {{"sm_75", "nothing"},  {"sm_80", "sm_80"},       {"sm_89", "sm_86"},
                                    {"sm_90", "sm_90a"},   {"sm_103", "compute_80"}, {"sm_121", "sm_120f"},
                                    {"gfx90a", "nothing"}, {"sm_87", "compute_80"},  {"sm_101", "compute_80"}};
    for (size_t i = 0; i < LF_COUNT(cases); i++)
        CHECK_TEXT(loaded(fat_binary(), cases[i][0]), cases[i][1]);
    CHECK_TEXT(loaded(amd_bundle(), "gfx90a"), "gfx90a:xnack-");
    CHECK_TEXT(loaded(amd_bundle(), "gfx1151"), "gfx11-generic");
    CHECK_TEXT(loaded(amd_bundle(), "gfx942"), "nothing");
}

static void threads_change_nothing(void)
{
    blob file = text_blob("");
    for (uint32_t i = 0; i < 24; i++) {
        const fake_kernel kernel = {.symbol = lf_arena_printf(test_arena(), "k%u", i), .regs = 8 + i};
        const size_t filling = (size_t)(i * 7 % 24) << 15; /* large enough to be worth threads, in no order */
        const blob cubin =
            joined(fake_cubin(80, true, &kernel, 1), (blob){lf_arena_alloc(test_arena(), filling + 1, 1), filling});
        file = joined(file, fake_fatbin(&(fake_entry){FAKE_CUBIN, 80, FAKE_ZSTD, cubin}, 1));
    }
    const char *path = test_binary_file("input", file.data, file.size);
    lf_inspect_options options = LF_INSPECT_OPTIONS_INIT;
    for (options.threads = 1; options.threads <= 6; options.threads += 5) {
        const lf_inspection *found = NULL;
        REQUIRE_OK(lf_inspect(&path, 1, &options, &found, &test_error));
        test_keep(found);
        REQUIRE(found->kernel_count == 24);
        for (size_t i = 0; i < 24; i++)
            CHECK_INT(found->kernels[i]->regs, 8 + i);
    }
}

static void containers_nest(void)
{
    const blob members[] = {fake_host(".nv_fatbin", joined(fat_binary(), fat_binary())), text_blob("no object"),
                            fake_host(".hip_fatbin", amd_bundle())};
    const lf_inspection *found = inspect_blob(fake_archive(members, LF_COUNT(members)), NULL);
    CHECK_INT(found->problem_count, 0);
    REQUIRE(found->kernel_count == 2 * 6 * 2 + 3);
    CHECK_CONTAINS(found->kernels[26]->module->path, "input(m2.o)");
}

static void compressed_bundles(void)
{
    for (uint16_t version = 1; version <= 3; version++) {
        const lf_inspection *found = inspect_blob(fake_packed_bundle(amd_bundle(), version, version == 2), "gfx90a");
        REQUIRE(found->kernel_count == 1);
        CHECK_INT(found->kernels[0]->regs, 72);
        CHECK_INT(found->kernels[0]->agprs, 16);
        CHECK_INT(found->kernels[0]->kernel->static_smem, 4096);
        CHECK(!found->kernels[0]->padded);
    }
}

static void padded_descriptors_decide_occupancy(void)
{
    /* What LLVM writes for 20 VGPRs and waves_per_eu(1, 2): 176 VGPRs, so 2 waves on each of 4 SIMDs. */
    const lf_inspection *found = inspect_blob(fake_code_object("gfx90a", 20, 0, 64, 176 / 8 - 1), NULL);
    REQUIRE(found->kernel_count == 1);
    lf_residency residency = LF_RESIDENCY_INIT;
    REQUIRE_OK(lf_resident_blocks(test_device("gfx90a"), found->kernels[0]->kernel, 64, 0, &residency, &test_error));
    CHECK_INT(found->kernels[0]->regs, 20);
    CHECK_INT(residency.warps_per_sm, 8);
    CHECK(inspect_blob(fake_code_object("gfx1100", 8, 0, 32, 0), NULL)->kernels[0]->kernel->cu_mode);
    CHECK(!inspect_blob(fake_code_object("gfx1100", 8, 0, 32, 1U << 29), NULL)->kernels[0]->kernel->cu_mode);
}

static void triton_cache(void)
{
    const blob cubin = fake_cubin(90, true, kernels, 1);
    test_binary_file("k.cubin", cubin.data, cubin.size);
    /* Python writes a character beyond 16 bits as two escapes. */
    test_file("k.json", "{\"target\": {\"arch\": 90}, \"extern_libs\": [\"/\\ud842\\udfb7/libdevice.bc\"], "
                        "\"num_warps\": 8, \"num_ctas\": 1, \"shared\": 65536}");
    test_file("k.ptx", ptx);
    const lf_inspection *found = inspect_path(test_folder(), NULL);
    REQUIRE(found->kernel_count == 1);
    CHECK_INT(found->kernels[0]->dynamic_smem, 65536);
    CHECK_INT(found->kernels[0]->kernel->required_block.x, 256);
    CHECK(found->kernels[0]->kernel->opt_in);
    test_file("k.json", "");
    CHECK_INT(inspect_path(test_folder(), NULL)->problem_count, 0);
    test_file("k.json", "{\"num_warps\": 8, \"sha");
    CHECK_INT(inspect_path(test_folder(), NULL)->problem_count, 1);
}

static void damage_spares_the_rest(void)
{
    const blob one = fat_binary(), host = fake_host(".nv_fatbin", joined(one, one));
    const lf_inspection *found = inspect_blob((blob){host.data, 64 + one.size + 100}, NULL);
    CHECK_INT(found->kernel_count, 12);
    REQUIRE(found->problem_count == 2);
    CHECK_CONTAINS(found->problems[1], "is cut off");

    memset(host.data + 64 + 16 + 8, 0xff, 8); /* the size of the first entry */
    found = inspect_blob(host, NULL);
    CHECK_INT(found->kernel_count, 12);
    REQUIRE(found->problem_count == 1);
    CHECK_CONTAINS(found->problems[0], "entry at byte 80 does not fit");

    CHECK_CONTAINS(refusal_of((blob){cubin_for(80).data, 200}), "cut off");
    CHECK_CONTAINS(refusal_of(fake_host(".text", text_blob("x"))), "has no CUDA or HIP code");
}

static void no_damage_crashes_and_no_cut_is_silent(void)
{
    const blob members[] = {fake_host(".nv_fatbin", fat_binary()), fake_host(".hip_fatbin", amd_bundle())};
    const blob files[] = {cubin_for(90), fat_binary(), amd_bundle(), fake_packed_bundle(amd_bundle(), 3, false),
                          fake_archive(members, 2)};
    uint64_t seed = 11;
    for (size_t round = 0; round < 1000; round++) {
        blob file = joined(files[round % LF_COUNT(files)], text_blob(""));
        const bool cut = round % 4 == 0;
        if (cut)
            file.size = (size_t)random_between(&seed, 4, (int64_t)file.size / 2 - 2) * 2 - 1;
        for (int64_t n = cut ? 0 : random_between(&seed, 1, 12); n > 0; n--)
            file.data[random_between(&seed, 0, (int64_t)file.size - 1)] = (unsigned char)random_between(&seed, 0, 255);
        const char *path = test_binary_file("input", file.data, file.size);
        const lf_inspection *found = NULL;
        const lf_status status = lf_inspect(&path, 1, NULL, &found, &test_error);
        CHECK(status == LF_ERROR_INPUT || (status == LF_OK && (!cut || found->problem_count > 0)));
        lf_free(found);
    }
}

static const char *found_name(const lf_inspection *inspection, const char *device, const char *name)
{
    const lf_built_kernel *kernel = NULL;
    const lf_status status = lf_inspection_find(inspection, test_device(device), name, &kernel, &test_error);
    return status == LF_OK ? kernel->symbol : test_error.message;
}

static void kernels_are_found_by_any_spelling(void)
{
    const lf_inspection *found = inspect_blob(joined(fat_binary(), fat_binary()), NULL);
    const char *const names[] = {kernels[2].symbol,
                                 "void ns::scale<float, true>(float*)",
                                 "ns::scale<float, true>",
                                 "void ns::scale<float, (bool)1>(T1 *)",
                                 "scale",
                                 "ns::sc*"};
    for (size_t i = 0; i < LF_COUNT(names); i++)
        CHECK_TEXT(found_name(found, "h100", names[i]), kernels[2].symbol);
    CHECK_CONTAINS(found_name(found, "h100", "scale<float, false>"), "has no kernel");
    CHECK_CONTAINS(found_name(found, "h100", "cale"), "has no kernel");
    CHECK_CONTAINS(found_name(found, "h100", "tlie"), "did you mean 'tile'");
    CHECK_CONTAINS(found_name(found, "h100", NULL), "name one with --kernel:\n  tile\n  ns::scale<float, true>");
    CHECK_CONTAINS(found_name(found, "t4", "tile"), "it is built for compute_80, sm_80, sm_86");
}

static bool count_ptx(void *context, const lf_ptx_text *text)
{
    CHECK_TEXT(text->text, ptx);
    CHECK_TEXT(text->arch, "compute_80");
    return ++*(int *)context < 2;
}

static void ptx_is_walked_until_the_visitor_stops(void)
{
    const blob file = fake_host(".nv_fatbin", joined(fat_binary(), joined(fat_binary(), fat_binary())));
    int count = 0;
    REQUIRE_OK(
        lf_walk_ptx(LF_NO_BUFFERS, test_binary_file("a.o", file.data, file.size), count_ptx, &count, &test_error));
    CHECK_INT(count, 2);
    count = 0;
    REQUIRE_OK(lf_walk_ptx(LF_NO_BUFFERS, test_file("a.ptx", ptx), count_ptx, &count, &test_error));
    CHECK_INT(count, 1);
}

TEST_SUITE(binaries, TEST(both_cubin_abis), TEST(reserve_is_taken_off_from_sm_90),
           TEST(each_device_gets_what_its_driver_loads), TEST(threads_change_nothing), TEST(containers_nest),
           TEST(compressed_bundles), TEST(padded_descriptors_decide_occupancy), TEST(triton_cache),
           TEST(damage_spares_the_rest), TEST(no_damage_crashes_and_no_cut_is_silent),
           TEST(kernels_are_found_by_any_spelling), TEST(ptx_is_walked_until_the_visitor_stops))
