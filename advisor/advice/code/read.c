/* From a file to each device's resources and the PTX to analyse. */
#include <string.h>

#include "advisor/advice/code/code.h"
#include "advisor/builds/inspection.h"
#include "analysis/interpreter/run.h"
#include "model/inputs.h"
#include "readers/binaries/ptx_texts.h"
#include "readers/builds/inputs.h"
#include "readers/cxx/tree.h"
#include "readers/ptx/module.h"
#include "runtime/toolkit.h"
#include "support/demangle.h"
#include "support/error.h"
#include "support/file.h"
#include "support/growable.h"
#include "support/short_name.h"

typedef struct reader {
    lf_arena *arena;
    lf_code_request request;
    lf_code_options options;
    const lf_device *const *devices;
    size_t device_count;
    const char *name;
    const char *source, *ptx; /* at most one of them; otherwise the file is left to lf_inspect */
    const lf_inspection *inspection;
    lf_recipe cuda, hip; /* the latest for the source */
    lf_error *error;
} reader;

#define note(r, open, ...) lf_list_printf((r)->arena, &(open)->notes, __VA_ARGS__)

static lf_inspect_options inspect_options(const reader *r)
{
    lf_inspect_options options = LF_INSPECT_OPTIONS_INIT;
    options.devices = r->devices;
    options.device_count = r->device_count;
    return options;
}

static bool from_standard_input(const reader *r)
{
    return strcmp(r->request.path, "-") == 0;
}

/* lf_inspect would open standard input again, and miss what has been looked at. */
static lf_status inspect_source(reader *r, lf_source *source)
{
    const lf_inspect_options options = inspect_options(r);
    lf_build build = {.arena = r->arena, .options = &options};
    LF_TRY(lf_read_build_source(&build, source, r->error));
    const lf_inspection inspection = lf_inspection_of(&build, &r->name, 1);
    r->inspection = lf_arena_copy(r->arena, &inspection, sizeof inspection);
    return r->inspection ? LF_OK : lf_fail_memory(r->error);
}

static lf_status classify(reader *r, lf_source *source)
{
    size_t length;
    const char *head = lf_source_head(source, &length);
    r->name = lf_arena_string(r->arena, lf_source_name(source));
    const bool ptx = lf_is_ptx_file(head, length) || lf_ends_with(r->name, ".ptx");
    if (!ptx && !lf_is_source_file(r->name, head, length))
        return from_standard_input(r) ? inspect_source(r, source) : LF_OK;
    lf_text text = {0};
    const lf_status status = lf_source_read_all(source, LF_PTX_MAX_SIZE, &text, r->error);
    *(ptx ? &r->ptx : &r->source) = lf_arena_string(r->arena, lf_text_string(&text));
    lf_text_free(&text);
    return status;
}

static lf_status start_recipes(reader *r)
{
    const lf_code_request *request = &r->request;
    const lf_compile_options options = {.include_folders = request->include_folders,
                                        .include_folder_count = request->include_folder_count,
                                        .defines = request->defines,
                                        .define_count = request->define_count,
                                        .compiler_flags = request->compiler_flags,
                                        .compiler_flag_count = request->compiler_flag_count,
                                        .arch_specific = request->arch_specific,
                                        .compile_commands = request->compile_commands,
                                        .kernels = &request->kernel,
                                        .kernel_count = request->kernel != NULL};
    const lf_unit *unit = NULL;
    LF_TRY(lf_make_unit(r->arena, &options, r->name, r->source, &unit, r->error));
    r->cuda = r->hip = lf_recipe_for(r->arena, unit);
    return LF_OK;
}

static lf_status open_input(reader *r)
{
    r->name = r->request.path;
    if (!lf_is_folder(r->request.path)) {
        lf_source *source = NULL;
        LF_TRY(lf_source_open_in(NULL, r->request.path, &source, r->error));
        const lf_status status = classify(r, source);
        lf_source_close(source);
        LF_TRY(status);
    }
    if (r->source)
        return start_recipes(r);
    if (r->request.include_folder_count + r->request.define_count + r->request.compiler_flag_count > 0 ||
        r->request.compile_commands)
        return lf_fail(r->error, LF_ERROR_ARGUMENT, "%s is compiled already, so -I, -D and compiler flags do not apply",
                       r->name);
    if (r->ptx || r->inspection)
        return LF_OK;
    const lf_inspect_options options = inspect_options(r);
    LF_TRY(lf_inspect(&r->request.path, 1, &options, &r->inspection, r->error));
    return lf_arena_own(r->arena, r->inspection) ? LF_OK : lf_fail_memory(r->error);
}

static lf_status find_kernel(reader *r, lf_open_build *open, const char *text, const char *name, const char *wanted)
{
    LF_TRY(lf_ptx_parse(name, text, strlen(text), &open->ptx, r->error));
    if (!lf_arena_own(r->arena, open->ptx))
        return lf_fail_memory(r->error);
    if (lf_ptx_kernel_count(open->ptx) == 0)
        return lf_fail(r->error, LF_ERROR_NOT_FOUND, "%s has no kernel", r->name);
    return lf_find_ptx_kernel(r->arena, open->ptx, r->name, open->build.device, wanted, &open->ptx_kernel, r->error);
}

/* From the file that defines the kernel, which may be a header. */
static void name_parameters(reader *r, lf_open_build *open, const lf_ptx_kernel *kernel)
{
    const lf_place place = lf_ptx_kernel_place(open->ptx, kernel);
    const char *text = open->recipe.unit->text;
    if (!lf_is_unit_file(r->arena, open->recipe.unit, place.file) &&
        (!place.file || !lf_is_regular_file(place.file) || lf_cxx_read(r->arena, place.file, &text, NULL) != LF_OK))
        return;
    open->options.parameter_names =
        lf_parameter_names(r->arena, text, place.line, open->build.name, kernel->parameters.count);
    open->options.parameter_count = open->options.parameter_names ? kernel->parameters.count : 0;
}

/* This comes before ptxas, so that what is past our limits is refused at once. */
static lf_status analyse(reader *r, lf_open_build *open, const char *text, const char *name, const char *wanted)
{
    const lf_status found = find_kernel(r, open, text, name, wanted);
    if (found != LF_OK)
        return r->source ? lf_explain_absence(r->arena, &open->recipe, found, r->error) : found;
    const lf_ptx_kernel *kernel = open->ptx->kernels.items[open->ptx_kernel];
    open->recipe.symbol = kernel->symbol;
    open->build.name = lf_demangle(r->arena, kernel->symbol);
    if (r->source && !open->options.parameter_names)
        name_parameters(r, open, kernel);
    LF_TRY(lf_ptx_analyse(open->ptx, open->ptx_kernel, &open->options, &open->build.analysis, r->error));
    return lf_arena_own(r->arena, open->build.analysis) ? LF_OK : lf_fail_memory(r->error);
}

static void take_resources(reader *r, lf_open_build *open, const lf_built_kernel *built, const char *origin)
{
    open->kernel = *built->kernel;
    open->build.resources_from = origin;
    open->build.spill_stores = built->spill_stores;
    open->build.spill_loads = built->spill_loads;
    if (built->unlinked)
        note(r, open, "It is not linked yet, so its registers leave out the functions that it calls.");
}

static lf_status take_product(reader *r, lf_open_build *open, const lf_recipe *recipe, lf_product *product,
                              lf_error *error)
{
    const lf_built_kernel *built;
    LF_TRY(lf_product_kernel(r->arena, recipe, product, open->build.device, open->build.name, &built, error));
    take_resources(r, open, built, lf_arena_printf(r->arena, "%s for %s", lf_recipe_compiler(recipe), recipe->arch));
    lf_recipe_notes(r->arena, recipe, lf_device_arch(open->build.device), &open->notes);
    return LF_OK;
}

static void note_no_resources(reader *r, lf_open_build *open, const char *why)
{
    const char *fault = strstr(why, "error"); /* of a compiler's log, the line that matters */
    while (fault && fault > why && fault[-1] != '\n')
        fault--;
    why = fault ? fault : why;
    note(r, open, "The registers are unknown; give them with --regs. %.*s", (int)strcspn(why, "\n"), why);
}

static bool is_amd(const lf_open_build *open)
{
    return lf_device_vendor(open->build.device) == LF_VENDOR_AMD;
}

static void take_amd_resources(reader *r, lf_open_build *open)
{
    const char *arch = lf_device_arch(open->build.device);
    lf_product product;
    lf_error why;
    /* The launch that instantiated it for CUDA may be among what hipRTC cannot compile. */
    if (r->hip.route == LF_ROUTE_NONE && r->cuda.instances.count == 0) {
        r->hip.instances = (lf_list){0};
        lf_want_instance(r->arena, &r->hip, lf_bare_name(r->arena, open->build.name));
    }
    lf_status status = lf_compile_source(r->arena, &r->hip, arch, &product, &why);
    if (status == LF_OK)
        status = take_product(r, open, &r->hip, &product, &why);
    if (status != LF_OK)
        note_no_resources(r, open, status == LF_ERROR_NOT_FOUND && r->hip.complaint ? r->hip.complaint : why.message);
    if (status == LF_ERROR_VENDOR)
        note(r, open, "This hipRTC may be too old for %s.", arch);
}

static lf_status read_source(reader *r, lf_open_build *open)
{
    const lf_unit *unit = r->cuda.unit;
    const char *arch =
        is_amd(open) ? LF_USUAL_ARCH : lf_unit_target(r->arena, unit, lf_device_target(open->build.device));
    lf_product product;
    LF_TRY(lf_compile_source(r->arena, &r->cuda, arch, &product, r->error));
    open->recipe = r->cuda;
    const char *instance = product.symbols.count > 0 ? product.symbols.items[0] : NULL;
    LF_TRY(analyse(r, open, product.ptx, lf_arena_printf(r->arena, "the PTX of %s", r->name),
                   instance ? instance : r->request.kernel));
    if (unit->note)
        note(r, open, "%s", unit->note);
    if (!is_amd(open))
        return take_product(r, open, &open->recipe, &product, r->error);
    note(r, open, "The traits are those of the same source compiled as CUDA.");
    lf_recipe_notes(r->arena, &open->recipe, NULL, &open->notes);
    take_amd_resources(r, open);
    return LF_OK;
}

/* Leaves a recipe for ptxas, unless there is none that can take this PTX to the device. Returns why not, or NULL. */
static const char *prepare_ptxas(reader *r, lf_open_build *open, const char *text)
{
    lf_recipe *recipe = &open->recipe;
    const char *target = open->ptx->target ? open->ptx->target : "";
    const char *arch = lf_device_arch(open->build.device);
    recipe->ptxas = lf_toolkit_find(r->arena, "ptxas");
    if (!recipe->ptxas)
        return "ptxas, which would count them, was not found.";
    const int nearest = lf_toolkit_nearest_arch(r->arena, recipe->ptxas, lf_cuda_arch_number(arch));
    if (nearest < lf_cuda_arch_number(target))
        return lf_arena_printf(r->arena, "PTX for %s does not compile for %s.", target, arch);
    if (!(recipe->unit = lf_arena_copy(r->arena, &(lf_unit){.name = r->name, .text = text}, sizeof(lf_unit))))
        return "There is not enough memory.";
    recipe->route = LF_ROUTE_PTXAS;
    recipe->arch = nearest == lf_cuda_arch_number(target) ? target : lf_arena_printf(r->arena, "sm_%d", nearest);
    return NULL;
}

/* PTX has no resources until it is assembled, and its traits are worth having even if that fails. */
static lf_status assemble(reader *r, lf_open_build *open, const char *text)
{
    const char *objection = prepare_ptxas(r, open, text);
    lf_product product;
    lf_error why;
    if (!objection && lf_follow_recipe(r->arena, &open->recipe, LF_UNKNOWN, LF_UNKNOWN, &product, &why) == LF_OK)
        return take_product(r, open, &open->recipe, &product, r->error);
    note_no_resources(r, open, objection ? objection : why.message);
    return LF_OK;
}

static lf_status read_ptx(reader *r, lf_open_build *open)
{
    LF_TRY(analyse(r, open, r->ptx, r->name, r->request.kernel));
    if (!is_amd(open))
        return assemble(r, open, r->ptx);
    note(r, open, "The traits are those of the kernel as compiled for CUDA.");
    note_no_resources(r, open, "PTX says nothing of AMD's.");
    return LF_OK;
}

static lf_status read_built(reader *r, lf_open_build *open)
{
    const lf_built_kernel *built;
    LF_TRY(lf_inspection_find(r->inspection, open->build.device, r->request.kernel, &built, r->error));
    const bool machine_code = built->target->code == LF_CODE_MACHINE;
    if (machine_code)
        take_resources(r, open, built,
                       lf_arena_printf(r->arena, "%s%s%s", built->module->path, built->target->arch ? " for " : "",
                                       built->target->arch ? built->target->arch : ""));
    open->build.name = built->name;
    open->build.dynamic_smem = built->dynamic_smem;
    open->build.required_cluster = built->required_cluster;
    for (size_t i = 0; i < r->inspection->problem_count; i++)
        note(r, open, "%s", r->inspection->problems[i]);
    for (size_t i = 0; i < r->inspection->note_count; i++)
        note(r, open, "%s", r->inspection->notes[i]);

    const char *name = NULL;
    const char *text =
        from_standard_input(r) ? NULL : lf_find_kernel_ptx(r->arena, r->request.path, built, open->build.device, &name);
    if (!text) {
        note(r, open, "%s has no PTX for this kernel, so its traits are unknown. Give its source instead.", r->name);
        return LF_OK;
    }
    LF_TRY(analyse(r, open, text, name, built->symbol));
    if (!machine_code)
        return assemble(r, open, text);
    if (is_amd(open))
        note(r, open, "The traits are those of the kernel as compiled for CUDA.");
    else
        prepare_ptxas(r, open, text);
    return LF_OK;
}

/* The code's own declarations fill in what the compiler did not report. */
static void take_analysis(lf_open_build *open)
{
    const lf_code_analysis *analysis = open->build.analysis;
    lf_kernel *kernel = &open->kernel;
    kernel->traits = analysis->traits;
    kernel->static_smem = lf_or(kernel->static_smem, analysis->static_smem);
    kernel->launch_bounds = lf_or(kernel->launch_bounds, analysis->launch_bounds);
    if (!lf_known(kernel->required_block.x))
        kernel->required_block = analysis->required_block;
    if (!lf_known(open->build.required_cluster.x))
        open->build.required_cluster = analysis->required_cluster;
}

static lf_status read_build(reader *r, lf_open_build *open)
{
    LF_TRY(r->source ? read_source(r, open) : r->ptx ? read_ptx(r, open) : read_built(r, open));
    if (open->build.analysis)
        take_analysis(open);
    open->build.kernel = &open->kernel;
    open->build.notes = LF_ITEMS(char, open->notes);
    open->build.note_count = open->notes.count;
    return LF_OK;
}

/* An earlier build for the same architecture, or NULL. */
static const lf_open_build *twin_of(const lf_list *builds, const lf_device *device)
{
    for (size_t i = 0; i < builds->count; i++) {
        const lf_open_build *open = builds->items[i];
        if (strcmp(lf_device_target(open->build.device), lf_device_target(device)) == 0)
            return open;
    }
    return NULL;
}

static lf_status read_builds(reader *r, lf_code *code)
{
    const lf_open_build fresh = {.build = {.spill_stores = LF_UNKNOWN,
                                           .spill_loads = LF_UNKNOWN,
                                           .dynamic_smem = LF_UNKNOWN,
                                           .required_cluster = LF_DIM3_UNKNOWN},
                                 .kernel = LF_KERNEL_INIT,
                                 .options = r->options};
    lf_list builds = {0};
    LF_TRY(open_input(r));
    for (size_t i = 0; i < r->device_count; i++) {
        const lf_open_build *twin = twin_of(&builds, r->devices[i]);
        lf_open_build *open = lf_list_add(r->arena, &builds, twin ? twin : &fresh, sizeof fresh);
        if (!open)
            return lf_fail_memory(r->error);
        open->build.device = r->devices[i];
        if (!twin)
            LF_TRY(read_build(r, open));
    }
    *code = (lf_code){LF_ITEMS(lf_code_build, builds), builds.count};
    return LF_OK;
}

static lf_status keep_present(lf_arena *arena, lf_code_options *options, lf_error *error)
{
    lf_launch present;
    LF_TRY(lf_adopt_launch(options->present, &present, error));
    LF_TRY(lf_check_range("the threads of the present block", lf_volume(present.block), 1, LF_MAX_THREADS, error));
    for (int axis = 0; axis < 3; axis++)
        LF_TRY(
            lf_check_range("an extent of the present grid", lf_extent_along(present.grid, axis), 1, INT32_MAX, error));
    LF_TRY(lf_check_range("the present dynamic shared memory", lf_or(present.dynamic_smem, 0), 0, LF_MAX_DYNAMIC_SMEM,
                          error));
    options->present = lf_arena_copy(arena, &present, sizeof present);
    return options->present ? LF_OK : lf_fail_memory(error);
}

/* A plan may analyse the kernel again, when the caller's arrays are gone. */
static void keep_options(lf_arena *arena, lf_code_options *options)
{
    if (options->arguments)
        options->arguments = lf_arena_copy(arena, options->arguments, options->argument_count * sizeof(lf_argument));
    lf_list names = {0};
    for (size_t i = 0; options->parameter_names && i < options->parameter_count; i++)
        lf_list_push(arena, &names, lf_arena_string(arena, options->parameter_names[i]));
    options->parameter_names = LF_ITEMS(char, names);
    options->parameter_count = names.count;
}

lf_status lf_code_read(const lf_code_request *request, const lf_device *const *devices, size_t device_count,
                       const lf_code **code, lf_error *error)
{
    reader r = {.request = LF_CODE_REQUEST_INIT,
                .options = LF_CODE_OPTIONS_INIT,
                .devices = devices,
                .device_count = device_count,
                .error = error};
    LF_TRY(lf_adopt_struct(&r.request, request, "lf_code_request", error));
    LF_TRY(lf_adopt_struct(&r.options, r.request.options, "lf_code_options", error));
    if (!r.request.path || device_count == 0)
        return lf_fail(error, LF_ERROR_ARGUMENT, "lf_code_read needs a path and a device");
    lf_code *result = lf_arena_new_root(sizeof *result);
    if (!result)
        return lf_fail_memory(error);
    r.arena = lf_arena_of(result);
    keep_options(r.arena, &r.options);
    const lf_status status = r.options.present ? keep_present(r.arena, &r.options, error) : LF_OK;
    LF_TRY(lf_arena_finish(result, status == LF_OK ? read_builds(&r, result) : status, error));
    *code = result;
    return LF_OK;
}
