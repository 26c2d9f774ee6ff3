/* Records and their judging. tests/cli/test_validate.py has the whole runs. */
#include "advisor/validation/judge.h"
#include "probes/live.h"
#include "probes/workloads.h"
#include "support/file.h"
#include "support/text.h"
#include "tests/support/testing.h"

/* Why a file does not belong among the records from hardware; or NULL. */
static const char *objection_to(const char *path)
{
    const lf_record *record;
    const lf_validation *validation;
    REQUIRE_OK(lf_record_read(LF_NO_BUFFERS, path, &record, &test_error));
    test_keep(record);
    REQUIRE_OK(lf_validate(test_arena(), test_catalog(), record, NULL, &validation, &test_error));
    const char *fault = validation->simulated ? "is simulated" : !validation->passed ? "does not pass" : NULL;
    return fault ? lf_arena_printf(test_arena(), "%s %s", path, fault) : NULL;
}

static void records_from_hardware_pass(void)
{
    lf_list paths = {0};
    REQUIRE_OK(lf_list_folder(test_arena(), "tests/recorded", &paths, &test_error));
    for (size_t i = 0; i < paths.count; i++) {
        const char *objection = lf_ends_with(paths.items[i], "/README.md") ? NULL : objection_to(paths.items[i]);
        CHECK_TEXT(objection ? objection : "", "");
    }
}

static const char *simulated_run(void)
{
    const char *build = getenv("LAUNCHFIT_BUILD");
    const char *library = lf_arena_printf(test_arena(), "%s/stand-in.so", build ? build : "build");
    setenv("LAUNCHFIT_LIBCUDA", library, 1);
    setenv("LAUNCHFIT_NVRTC", library, 1);
    setenv("STAND_IN_GPUS", "h100", 1);
    lf_measure_options options = LF_MEASURE_OPTIONS_INIT;
    options.quick = true;
    const lf_record *record = NULL;
    /* With the driver started here, a child could not measure. tests/cli has the runs that do use children. */
    lf_device *live = NULL;
    lf_status status = lf_device_probe(test_catalog(), 0, &live, &test_error);
    if (status == LF_OK)
        status = lf_measure_gpu(test_catalog(), &options, &record, &test_error);
    lf_free(live);
    unsetenv("LAUNCHFIT_LIBCUDA");
    unsetenv("LAUNCHFIT_NVRTC");
    REQUIRE_OK(status);
    test_keep(record);

    const lf_validation *validation;
    const char *json;
    REQUIRE_OK(lf_validate(test_arena(), test_catalog(), record, NULL, &validation, &test_error));
    CHECK(validation->passed);
    REQUIRE_OK(lf_record_to_json(record, &json, &test_error));
    test_keep(json);
    return lf_arena_string(test_arena(), json);
}

/* Any number in a record may be anything, and the answer must still be a verdict or an error. */
static void survive_changed_numbers(const char *json)
{
    static const char *const numbers[] = {"0", "1", "33", "4294967296", "281474976710656", "null", "1e-6", "1e12"};
    uint64_t seed = 5;
    int judged = 0;
    for (int round = 0; round < 60; round++) {
        lf_text text = {0};
        for (const char *c = json; *c; c++) {
            if (*c == ' ' && lf_is_digit(c[1]) && random_between(&seed, 0, 1500) == 0) {
                lf_text_printf(&text, " %s", numbers[random_between(&seed, 0, LF_COUNT(numbers) - 1)]);
                c += strspn(c + 1, "0123456789.");
            } else {
                lf_text_append(&text, c, 1);
            }
        }
        const lf_buffer buffer = {"changed", text.data, text.length};
        const lf_record *record = NULL;
        const lf_validation *validation = NULL;
        if (lf_record_read((lf_buffers){.items = &buffer, .count = 1}, buffer.name, &record, NULL) == LF_OK)
            judged += lf_validate(lf_arena_of(record), test_catalog(), record, NULL, &validation, NULL) == LF_OK;
        lf_free(record);
        lf_text_free(&text);
    }
    CHECK(judged >= 10);
}

/* What a caller of lf_measure_gpu does with its record. */
static void replay_from_a_buffer(const char *json)
{
    const lf_setting replay = {"replay", "run"};
    const lf_buffer record = {"run", json, strlen(json)};
    lf_request request = LF_REQUEST_INIT;
    request.settings = &replay;
    request.buffers = &record;
    request.setting_count = request.buffer_count = 1;
    request.catalog = test_catalog();
    const lf_report *report;
    const char *text;
    REQUIRE_OK(lf_query("validate", &request, &report, &test_error));
    test_keep(report);
    CHECK(!report->answer_is_no);
    REQUIRE_OK(lf_report_text(report, "json", &text, &test_error));
    test_keep(text);
    CHECK(lf_ends_with(text, strstr(json, "\"record\": ")));
    REQUIRE_OK(lf_report_text(report, "yaml", &text, &test_error));
    test_keep(text);
    CHECK_CONTAINS(text, "launch_us: ");
}

static void a_simulated_run_passes_but_is_no_record_of_hardware(void)
{
    const char *json = simulated_run();
    CHECK_CONTAINS(objection_to(test_file("run.json", json)), "is simulated");
    replay_from_a_buffer(json);
    survive_changed_numbers(json);
}

/* A pick that left items out would be timed, and blamed on the GPU as a wrong result. */
static void check_pick(const lf_probe_workload *workload, lf_dim3 work, const lf_launch *pick)
{
    const int64_t threads = lf_volume(pick->block);
    CHECK(pick->block.z == 1 && pick->grid.z == 1 && pick->grid.x >= 1);
    CHECK_INT(pick->dynamic_smem, workload->sums ? 4 * threads : 0);
    if (workload->mapping == LF_THREAD_PER_ITEM)
        CHECK(pick->grid.x * pick->block.x >= work.x && pick->grid.y * pick->block.y >= work.y);
    if (workload->mapping != LF_THREAD_PER_ITEM || work.y == 1)
        CHECK(pick->block.y == 1 && pick->grid.y == 1);
}

static void every_pick_suits_its_kernel_at_every_size(void)
{
    static const char *const names[] = {"v100", "t4", "h100", "b200", "rtx4090", "mi100", "mi300x", "rx7900xtx"};
    const lf_probe_workload *workload;
    for (size_t d = 0; d < LF_COUNT(names); d++) {
        for (size_t w = 0; (workload = lf_probe_workload_at(w)); w++) {
            for (const lf_probe_size *size = workload->sizes; size->width > 0; size++) {
                lf_trial sample = lf_trial_new(workload->name);
                sample.work = (lf_dim3){size->width, size->height, 1};
                sample.kernel.regs = 24;
                sample.api_block = 768;
                sample.api_grid = 264;
                lf_launch picks[LF_CHOOSER_COUNT];
                REQUIRE_OK(lf_pick_launches(test_arena(), test_device(names[d]), &sample, picks, &test_error));
                CHECK(workload->mapping == LF_BLOCK_PER_ROW || lf_volume(picks[LF_CHOOSER_LAUNCHFIT].block) > 0);
                for (size_t c = 0; c < LF_CHOOSER_COUNT; c++)
                    if (lf_volume(picks[c].block) > 0)
                        check_pick(workload, sample.work, &picks[c]);
            }
        }
    }
}

TEST_SUITE(validation, TEST(records_from_hardware_pass), TEST(a_simulated_run_passes_but_is_no_record_of_hardware),
           TEST(every_pick_suits_its_kernel_at_every_size))
