/* Targets for what describes a device. */
#include <string.h>

#include "commands/devices.h"
#include "devices/catalog.h"
#include "launchfit/advice.h"
#include "launchfit/trait_notation.h"
#include "tests/fuzz/targets.h"

static void launch_on(const fuzz_input *input, const lf_device *device)
{
    const int64_t variety = (int64_t)input->size;
    lf_error error = {0};
    lf_kernel kernel = LF_KERNEL_INIT;
    lf_launch launch = LF_LAUNCH_INIT;
    lf_problem problem = LF_PROBLEM_INIT;
    lf_traits *traits = NULL;
    kernel.regs = 1 + variety % 255;
    kernel.static_smem = variety % 7 * 4096;
    launch.block = (lf_dim3){1 + variety % 1024, 1, 1};
    launch.grid = problem.work = (lf_dim3){100000, 1 + variety % 2 * 999, 1};
    const lf_occupancy *occupancy = NULL;
    if (fuzz_succeeded(lf_occupancy_check(device, &kernel, &launch, &occupancy, &error), &error))
        lf_free(occupancy);
    EXPECT(lf_traits_preset(lf_preset_name(0), problem.work, 4, &traits, NULL) == LF_OK);
    kernel.traits = lf_arena_own(input->arena, traits);
    lf_choice choice = LF_CHOICE_INIT;
    fuzz_succeeded(lf_choose_launch(device, &kernel, &problem, &choice, &error), &error);
}

static lf_status load(const fuzz_input *input, const char *text, size_t size, lf_device **device, lf_error *error)
{
    lf_source *source = NULL;
    LF_TRY(lf_source_open_memory(lf_arena_printf(input->arena, "%s/device.yaml", input->folder), text, size, &source,
                                 error));
    const lf_status status = lf_catalog_read(input->catalog, LF_NO_BUFFERS, source, device, error);
    lf_source_close(source);
    return status;
}

/* The command gets the input as the buffer "input". NULL if it refuses that. */
static const lf_report *ask(const fuzz_input *input, const char *command, lf_request request)
{
    lf_error error = {0};
    const lf_report *report = NULL;
    request.size = sizeof request;
    request.buffers = &(lf_buffer){"input", input->data, input->size};
    request.buffer_count = 1;
    request.catalog = input->catalog;
    return fuzz_succeeded(lf_query(command, &request, &report, &error), &error) ? lf_arena_own(input->arena, report)
                                                                                : NULL;
}

/* A device that we accept can be saved and read back, and the model can work with it. */
static void use_device(const fuzz_input *input, const lf_device *device)
{
    const char *yaml = lf_device_to_yaml(input->arena, device);
    lf_device *again = NULL;
    EXPECT(load(input, yaml, strlen(yaml), &again, NULL) == LF_OK);
    lf_free(again);
    launch_on(input, device);
}

bool fuzz_device(const fuzz_input *input)
{
    /* `extends` takes paths, which must not lead out of our folder. */
    char *text = lf_arena_copy(input->arena, input->data, input->size + 1);
    for (char *slash = text; (slash = memchr(slash, '/', input->size - (size_t)(slash - text)));)
        *slash = '_';
    lf_error error = {0};
    lf_device *device = NULL;
    if (!fuzz_succeeded(load(input, text, input->size, &device, &error), &error))
        return false;
    use_device(input, lf_arena_own(input->arena, device));
    return true;
}

bool fuzz_dump(const fuzz_input *input)
{
    const lf_report *report =
        ask(input, "devices", (lf_request){.operands = (const char *[]){"import", "input"}, .operand_count = 2});
    if (!report)
        return false;
    const lf_list *devices = &((const lf_devices_report *)((const lf_job *)report)->state)->devices;
    EXPECT(devices->count > 0);
    use_device(input, devices->items[devices->count - 1]);
    return true;
}

/* What `validate` saved is judged again. No driver is loaded. */
bool fuzz_record(const fuzz_input *input)
{
    const lf_report *report =
        ask(input, "validate", (lf_request){.settings = &(lf_setting){"replay", "input"}, .setting_count = 1});
    const char *text = NULL;
    if (report && input->size % 4 < 2)
        EXPECT(lf_report_text(report, input->size % 4 ? "csv" : "json", &text, NULL) == LF_OK);
    lf_free(text);
    return report != NULL;
}
