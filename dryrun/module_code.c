/* Reading from a module what the device would load: its kernels' resources, and the PTX of that very target. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "dryrun/kernels.h"
#include "model/targets.h"
#include "readers/binaries/binary.h"
#include "readers/binaries/ptx_texts.h"
#include "runtime/toolkit.h"

static const lf_device *const device = &lf_rt.device;
static const lf_inspect_options options = {sizeof options, &device, 1, NULL, false, 1};

/* The readers take a file, and to them the program's memory is one. */
static void read_image(const void *image, lf_build *build)
{
    const int memory = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
    if (memory < 0)
        lf_end_program("since its kernels could not be read from /proc/self/mem");
    lf_read_container(build, memory, (uintptr_t)image, program_invocation_short_name);
    close(memory);
}

static void index_kernels(lf_code_module *module, const lf_build *build)
{
    for (size_t i = 0; i < build->kernels.count; i++) {
        const lf_built_kernel *built = build->kernels.items[i];
        if (built->symbol)
            lf_map_put(lf_rt.arena, &module->built, built->symbol, strlen(built->symbol), built);
    }
}

/* "90a" of "sm_90a" or "compute_90a". */
static const char *number_of(const char *arch)
{
    return arch && strchr(arch, '_') ? strchr(arch, '_') + 1 : "";
}

typedef struct ptx_gathering {
    lf_code_module *module;
    const lf_target *target;
    const lf_ptx *found;
} ptx_gathering;

static bool take_ptx(void *context, const lf_ptx_text *text)
{
    ptx_gathering *search = context;
    lf_error error;
    if (strcmp(number_of(text->arch), number_of(search->target->arch)) != 0)
        return true;
    const char *name = lf_arena_printf(lf_rt.arena, "the PTX of %s", text->path);
    if (lf_ptx_parse(name, text->text, text->length, &search->found, &error) != LF_OK)
        search->module->no_ptx = lf_arena_string(lf_rt.arena, error.message);
    return false;
}

/* NULL, with the module's no_ptx set, if the image has none of that target. */
static const lf_ptx *read_ptx(lf_code_module *module, const void *image, const lf_target *target)
{
    bool over = false;
    ptx_gathering search = {module, target, NULL};
    const lf_ptx_visit visit = {take_ptx, &search, &over};
    lf_build build = {.arena = lf_must_have(lf_arena_new()), .options = &options, .visit = &visit};
    const char *number = number_of(target->arch);
    read_image(image, &build);
    lf_arena_free(build.arena);
    if (!search.found && !module->no_ptx)
        module->no_ptx =
            lf_arena_printf(lf_rt.arena,
                            "the program has no PTX for the %s code that the device would load; add "
                            "-gencode arch=compute_%s,code=compute_%s%s",
                            target->arch, number, number, module->units ? ", and build without -dlto" : "");
    return search.found;
}

/* What the device would load of an image, or NULL. The module gets the kernels of that, and `targets` all names. */
static const lf_target *choose_target(lf_code_module *module, const void *image, lf_list *targets)
{
    lf_build build = {.arena = lf_rt.arena, .options = &options};
    read_image(image, &build);
    for (size_t i = 0; i < build.problems.count; i++)
        lf_record_note("%s", (const char *)build.problems.items[i]);
    const lf_module *found = build.modules.count > 0 ? build.modules.items[0] : NULL;
    for (size_t i = 0; found && targets && i < found->target_count; i++)
        lf_list_push(lf_rt.arena, targets, found->targets[i]->arch);
    const lf_target *target = found ? lf_module_target(found, device) : NULL;
    if (target)
        index_kernels(module, &build);
    return target;
}

/* A linked image has only machine code. If none fits, the driver compiles the objects and links them anew. */
static void read_units(lf_code_module *module)
{
    const lf_target *linked = module->target;
    lf_list units = {0};
    lf_error error;
    for (const void *const *unit = module->units; *unit; unit++) {
        const lf_target *target = linked ? linked : choose_target(module, *unit, NULL);
        if (!target) {
            module->built = (lf_map){0};
            module->target = NULL;
            break;
        }
        if (!module->target || (!linked && target->code == LF_CODE_PTX))
            module->target = target;
        const lf_ptx *ptx = read_ptx(module, *unit, target);
        if (ptx)
            lf_list_push(lf_rt.arena, &units, ptx);
    }
    if (module->target && units.count > 0 && lf_ptx_link(&units, &module->ptx, &error) != LF_OK)
        module->no_ptx = lf_arena_string(lf_rt.arena, error.message);
    for (size_t i = 0; i < units.count; i++)
        lf_free(units.items[i]);
}

/* The driver would compile it, and ptxas comes nearest to that. */
static void assemble(lf_code_module *module)
{
    const char *ptxas = lf_toolkit_find(lf_rt.arena, "ptxas");
    lf_toolkit_job job = {.program = ptxas,
                          .name = module->ptx->name,
                          .extension = "ptx",
                          .input = module->ptx->text,
                          .wants_output = true};
    lf_toolkit_result cubin;
    lf_build build = {.arena = lf_rt.arena, .options = &options};
    const char *arch = lf_is_arch_specific(module->target->arch) ? module->ptx->target : lf_rt.device.arch;
    lf_list_printf(lf_rt.arena, &job.options, "-arch=%s", arch);
    if (!ptxas || lf_toolkit_run(lf_rt.arena, &job, &cubin, NULL) != LF_OK) {
        lf_record_note(
            "the device would compile the program's PTX, and %s, so registers are unknown and refuse no launch; "
            "build with -arch=%s",
            ptxas ? "this ptxas cannot" : "there is no ptxas here", arch);
        return;
    }
    lf_read_cubin(&build, &(lf_image){.path = module->ptx->name},
                  (lf_bytes){(const unsigned char *)cubin.output, cubin.size});
    index_kernels(module, &build);
    module->resources_from =
        lf_arena_printf(lf_rt.arena, "ptxas for %s, on the program's %s", arch, module->target->arch);
}

void lf_load_module(lf_code_module *module)
{
    lf_list targets = {0};
    if (module->loaded)
        return;
    module->loaded = true;
    module->target = module->image ? choose_target(module, module->image, &targets) : NULL;
    module->targets =
        targets.count > 0 ? lf_list_join(lf_rt.arena, &targets, ", ", " and ") : "no target that is known here";
    if (lf_rt.hip)
        module->no_ptx = "HIP programs have only machine code";
    else if (module->units)
        read_units(module);
    else if (module->target)
        module->ptx = read_ptx(module, module->image, module->target);
    if (module->target && module->target->code == LF_CODE_MACHINE)
        module->resources_from = lf_arena_printf(lf_rt.arena, "the program's %s code", module->target->arch);
    for (size_t i = 0; module->ptx && i < module->ptx->kernels.count; i++) {
        const char *symbol = lf_ptx_kernel_symbol(module->ptx, i);
        lf_map_put(lf_rt.arena, &module->entries, symbol, strlen(symbol), lf_arena_copy(lf_rt.arena, &i, sizeof i));
    }
    if (module->ptx && module->target && module->target->code == LF_CODE_PTX)
        assemble(module);
}
