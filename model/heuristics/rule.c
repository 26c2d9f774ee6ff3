#include "model/heuristics/rule.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "model/fit.h"
#include "model/inputs.h"
#include "support/error.h"
#include "support/growable.h"
#include "support/number.h"
#include "support/text.h"

#define LIBRARY(name) extern const lf_library_rule lf_##name##_rules[];
#include "libraries.inc"
#undef LIBRARY

static const lf_library_rule *const LIBRARIES[] = {
#define LIBRARY(name) lf_##name##_rules,
#include "libraries.inc"
};

const lf_heuristic_input lf_element_bytes = {"element-bytes", "N", "bytes in an element", "4"};
const lf_heuristic_input lf_row_length = {"row-length", "N", "elements in each row, or reduced to each output", NULL};

const lf_heuristic_input lf_given_block = {"block", "N", "threads in a block, where the caller chooses", NULL};
const lf_heuristic_input lf_per_thread = {"per-thread", "N", "elements for each thread, in place of the rule's", NULL};

static const lf_library_rule *rule_at(size_t index)
{
    for (size_t i = 0; i < LF_COUNT(LIBRARIES); i++)
        for (const lf_library_rule *rule = LIBRARIES[i]; rule->decide; rule++)
            if (index-- == 0)
                return rule;
    return NULL;
}

const lf_heuristic *lf_heuristic_at(size_t index)
{
    return (const lf_heuristic *)rule_at(index);
}

const lf_library_rule *lf_rule_of_kernel(const lf_kernel_name *name)
{
    const lf_library_rule *rule;
    for (size_t i = 0; (rule = rule_at(i)); i++)
        if (lf_kernel_name_matches(name, rule->kernels))
            break;
    return rule;
}

bool lf_heuristic_takes(const lf_heuristic *heuristic, const char *name)
{
    for (const lf_heuristic_input *const *input = heuristic->inputs; *input; input++)
        if (strcmp((*input)->name, name) == 0)
            return true;
    return false;
}

lf_status lf_rule_decide(lf_arena *arena, const lf_heuristic *heuristic, const lf_device *device,
                         const lf_heuristic_request *request, bool explain, lf_rule_run *run, lf_error *error)
{
    lf_heuristic_request own = LF_HEURISTIC_REQUEST_INIT;
    LF_TRY(lf_adopt_struct(&own, request, "lf_heuristic_request", error));
    *run = (lf_rule_run){
        .arena = arena,
        .heuristic = heuristic,
        .device = device,
        .length = own.length,
        .settings = own.settings,
        .setting_count = own.setting_count,
        .explain = explain,
        .error = error,
        .launch = LF_LAUNCH_INIT,
        .work = LF_WORKLOAD_UNKNOWN,
        .sketch = {LF_JOB_MAP, .element_bytes = 4, .per_thread = 1},
    };
    run->launch.dynamic_smem = 0;
    LF_TRY(lf_adopt_kernel(own.kernel, &run->kernel, error));
    LF_TRY(lf_check_range("the length", lf_or(own.length, 0), 0, LF_MAX_LENGTH, error));
    for (size_t i = 0; i < own.setting_count; i++)
        if (!lf_heuristic_takes(heuristic, own.settings[i].name))
            return lf_fail(error, LF_ERROR_ARGUMENT, "%s does not use {setting:%s}", heuristic->name,
                           own.settings[i].name);
    return ((const lf_library_rule *)heuristic)->decide(run);
}

lf_status lf_rule_length(const lf_rule_run *run, int64_t *length)
{
    *length = run->length;
    return lf_known(*length)
               ? LF_OK
               : lf_fail(run->error, LF_ERROR_ARGUMENT, "%s needs {setting:length}", run->heuristic->name);
}

lf_status lf_rule_positive_length(const lf_rule_run *run, int64_t *length)
{
    LF_TRY(lf_rule_length(run, length));
    if (*length > 0)
        return LF_OK;
    return lf_fail(run->error, LF_ERROR_ARGUMENT, "%s launches nothing for 0 %s", run->heuristic->name,
                   run->heuristic->unit);
}

lf_status lf_rule_rows(lf_rule_run *run, int64_t *length, int64_t *row_length, int64_t *rows)
{
    LF_TRY(lf_rule_positive_length(run, length));
    *row_length = *length;
    LF_TRY(lf_rule_optional_count(run, &lf_row_length, 1, LF_MAX_LENGTH, row_length));
    *rows = lf_ceil_div(*length, *row_length);
    lf_rule_step(run, "rows", *rows, "of " LF_N " element%s%s", *row_length, lf_plural(*row_length),
                 !lf_rule_text(run, &lf_row_length) ? ", since there is no {setting:row-length}"
                 : *length % *row_length            ? ", with the length rounded up to whole rows"
                                                    : "");
    *length = *rows * *row_length;
    return LF_OK;
}

lf_status lf_rule_sm_count(const lf_rule_run *run, int64_t *sm_count)
{
    if (!run->device)
        return lf_fail(run->error, LF_ERROR_ARGUMENT, "%s needs a device", run->heuristic->name);
    const lf_fit fit = lf_fit_kernel(run->device, &run->kernel);
    if (lf_known(*sm_count = lf_fit_sm_count(&fit)))
        return LF_OK;
    return lf_fail(run->error, LF_ERROR_ARGUMENT,
                   "%s needs an SM count, and %s has none: name a product, or add {setting:sm-count}",
                   run->heuristic->name, run->device->name);
}

lf_status lf_rule_thread_slots(const lf_rule_run *run, int64_t block, int64_t *blocks)
{
    int64_t sm_count;
    LF_TRY(lf_rule_sm_count(run, &sm_count));
    const lf_fit fit = lf_fit_kernel(run->device, &run->kernel);
    *blocks = sm_count * lf_max((int64_t)fit.warp_slots * fit.warp_size / block, 1);
    return LF_OK;
}

bool lf_rule_on_amd(const lf_rule_run *run)
{
    return run->device && run->device->vendor == LF_VENDOR_AMD;
}

int64_t lf_rule_warp_size(const lf_rule_run *run)
{
    return run->device ? run->device->warp_size : 32;
}

lf_status lf_rule_vendor(const lf_rule_run *run, lf_vendor vendor)
{
    if (!run->device || run->device->vendor == vendor)
        return LF_OK;
    return lf_fail(run->error, LF_ERROR_ARGUMENT, "%s is a rule for %s GPUs, and %s is not one", run->heuristic->name,
                   vendor == LF_VENDOR_AMD ? "AMD" : "NVIDIA", run->device->name);
}

const char *lf_rule_text(const lf_rule_run *run, const lf_heuristic_input *input)
{
    for (size_t i = 0; i < run->setting_count; i++)
        if (strcmp(run->settings[i].name, input->name) == 0)
            return run->settings[i].value ? run->settings[i].value : "";
    return input->fallback;
}

lf_status lf_rule_count(const lf_rule_run *run, const lf_heuristic_input *input, int64_t least, int64_t most,
                        int64_t *value)
{
    const char *text = lf_rule_text(run, input);
    if (!text)
        return lf_fail(run->error, LF_ERROR_ARGUMENT, "%s needs {setting:%s}: %s", run->heuristic->name, input->name,
                       input->help);
    if (!(strcmp(input->kind, "SIZE") == 0 ? lf_parse_size : lf_parse_count)(text, value))
        return lf_fail(run->error, LF_ERROR_ARGUMENT, "{setting:%s} is '%s', and must be a whole number", input->name,
                       text);
    if (*value >= least && *value <= most)
        return LF_OK;
    return lf_check_range(lf_arena_printf(run->arena, "{setting:%s}", input->name), *value, least, most, run->error);
}

lf_status lf_rule_optional_count(const lf_rule_run *run, const lf_heuristic_input *input, int64_t least, int64_t most,
                                 int64_t *value)
{
    return lf_rule_text(run, input) ? lf_rule_count(run, input, least, most, value) : LF_OK;
}

lf_status lf_rule_element_bytes(lf_rule_run *run)
{
    return lf_rule_count(run, &lf_element_bytes, 1, 1024, &run->sketch.element_bytes);
}

lf_status lf_rule_choice(const lf_rule_run *run, const lf_heuristic_input *input, int *choice)
{
    const char *text = lf_rule_text(run, input);
    const char *word = input->kind;
    for (*choice = 0; *word; ++*choice) {
        const size_t length = strcspn(word, "|");
        if (length == strlen(text) && strncasecmp(word, text, length) == 0)
            return LF_OK;
        word += length + (word[length] == '|');
    }
    return lf_fail(run->error, LF_ERROR_ARGUMENT, "{setting:%s} is '%s', and must be one of %s", input->name, text,
                   input->kind);
}

lf_status lf_rule_release(const lf_rule_run *run, const lf_heuristic_input *input, int64_t first, int64_t last,
                          int64_t *release)
{
    const char *text = lf_rule_text(run, input);
    int64_t major, minor;
    const char *rest = lf_scan_digits(text, &major);
    if (!rest || *rest != '.' || !lf_scan_digits(rest + 1, &minor) || major > 999 || minor > 999)
        return lf_fail(run->error, LF_ERROR_ARGUMENT, "{setting:%s} is '%s', and must be a version such as %s",
                       input->name, text, input->fallback);
    *release = LF_RELEASE(major, minor);
    if (*release >= first && *release <= last)
        return LF_OK;
    return lf_fail(run->error, LF_ERROR_ARGUMENT, "{setting:%s} is '%s', and %s is known for %s", input->name, text,
                   run->heuristic->name, run->heuristic->versions);
}

void lf_rule_step(lf_rule_run *run, const char *name, int64_t value, const char *format, ...)
{
    if (!run->explain)
        return;
    va_list values;
    va_start(values, format);
    const lf_step step = {name, value, lf_arena_vprintf(run->arena, format, values)};
    va_end(values);
    lf_list_add(run->arena, &run->steps, &step, sizeof step);
}

void lf_rule_loop(lf_rule_run *run, int64_t items, int64_t grid, int64_t block)
{
    run->launch.grid = lf_shape_1d(grid);
    run->launch.block = lf_shape_1d(block);
    run->work = (lf_workload){items, LF_UNKNOWN, true};
}

void lf_rule_cover(lf_rule_run *run, int64_t items, int64_t block, int64_t per_thread)
{
    const int64_t grid = lf_ceil_div(items, block * per_thread);
    if (per_thread == 1)
        lf_rule_step(run, "grid", grid, LF_N " / " LF_N ", rounded up", items, block);
    else
        lf_rule_step(run, "grid", grid, LF_N " / (" LF_N " x " LF_N "), rounded up", items, block, per_thread);
    lf_rule_loop(run, items, grid, block);
    run->work.grid_stride = false;
    run->sketch.per_thread = per_thread;
}

void lf_rule_by_rows(lf_rule_run *run, int64_t rows, int64_t row_length, lf_dim3 block)
{
    lf_rule_step(run, "grid", rows, "a block for each row");
    lf_rule_loop(run, rows * row_length, rows, block.x);
    run->launch.block = block;
    run->work.row_length = row_length;
}

void lf_rule_cap_grid(lf_rule_run *run, int64_t cap, const char *why)
{
    lf_rule_step(run, "grid_cap", cap, "%s; %s", why,
                 run->launch.grid.x > cap ? "the grid is cut to it" : "not reached");
    run->launch.grid.x = lf_min(run->launch.grid.x, cap);
    run->work.grid_stride = true;
}

int64_t lf_capability(const lf_device *device)
{
    double capability;
    if (device->compute_capability && lf_parse_real(device->compute_capability, &capability) && capability < 1000)
        return llround(10 * capability);
    return LF_UNKNOWN;
}

int64_t lf_power_of_two_below(int64_t value)
{
    return INT64_C(1) << (63 - __builtin_clzll((uint64_t)lf_max(value, 1)));
}

int64_t lf_power_of_two_above(int64_t value)
{
    return value <= 1 ? 1 : 2 * lf_power_of_two_below(value - 1);
}
