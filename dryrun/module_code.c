/* Reading from a module what the device would load: its kernels' resources, and the PTX of that very target. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "dryrun/kernels.h"
#include "model/targets.h"
#include "readers/binaries/binary.h"
#include "readers/binaries/ptx_texts.h"
#include "runtime/toolkit.h"

/* The readers take a file, and to them the program's memory is one. */
static void read_image(const lf_code_module *module, lf_build *build)
{
    const int memory = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
    if (memory < 0)
        lf_end_program("since its kernels could not be read from /proc/self/mem");
    lf_read_container(build, memory, (uintptr_t)module->image, program_invocation_short_name);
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

static bool take_ptx(void *context, const lf_ptx_text *text)
{
    lf_code_module *module = context;
    lf_error error;
    if (strcmp(number_of(text->arch), number_of(module->target->arch)) != 0)
        return true;
    const char *name = lf_arena_printf(lf_rt.arena, "the PTX of %s", text->path);
    if (lf_ptx_parse(name, text->text, text->length, &module->ptx, &error) != LF_OK)
        module->no_ptx = lf_arena_string(lf_rt.arena, error.message);
    for (size_t i = 0; module->ptx && i < module->ptx->kernels.count; i++) {
        const char *symbol = lf_ptx_kernel_symbol(module->ptx, i);
        lf_map_put(lf_rt.arena, &module->entries, symbol, strlen(symbol), lf_arena_copy(lf_rt.arena, &i, sizeof i));
    }
    return false;
}

static void read_ptx(lf_code_module *module, const lf_inspect_options *options)
{
    bool over = false;
    const lf_ptx_visit visit = {take_ptx, module, &over};
    lf_build build = {.arena = lf_must_have(lf_arena_new()), .options = options, .visit = &visit};
    const char *number = number_of(module->target->arch);
    module->no_ptx = lf_arena_printf(lf_rt.arena,
                                     "the program has no PTX for the %s code that the device would load; add -gencode "
                                     "arch=compute_%s,code=compute_%s, and build without -rdc",
                                     module->target->arch, number, number);
    read_image(module, &build);
    lf_arena_free(build.arena);
}

/* The driver would compile it, and ptxas comes nearest to that. */
static void assemble(lf_code_module *module, const lf_inspect_options *options)
{
    const char *ptxas = lf_toolkit_find(lf_rt.arena, "ptxas");
    lf_toolkit_job job = {.program = ptxas,
                          .name = module->ptx->name,
                          .extension = "ptx",
                          .input = module->ptx->text,
                          .wants_output = true};
    lf_toolkit_result cubin;
    lf_build build = {.arena = lf_rt.arena, .options = options};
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
    static const lf_device *const device = &lf_rt.device;
    static const lf_inspect_options options = {sizeof options, &device, 1, NULL, false, 1};
    lf_build build = {.arena = lf_rt.arena, .options = &options};
    lf_list targets = {0};
    if (module->loaded)
        return;
    module->loaded = true;
    if (module->image)
        read_image(module, &build);
    for (size_t i = 0; i < build.problems.count; i++)
        lf_record_note("%s", (const char *)build.problems.items[i]);
    const lf_module *found = build.modules.count > 0 ? build.modules.items[0] : NULL;
    for (size_t i = 0; found && i < found->target_count; i++)
        lf_list_push(lf_rt.arena, &targets, found->targets[i]->arch);
    module->targets =
        targets.count > 0 ? lf_list_join(lf_rt.arena, &targets, ", ", " and ") : "no target that is known here";
    if (!found || !(module->target = lf_module_target(found, device)))
        return;
    index_kernels(module, &build);
    module->resources_from = module->target->code == LF_CODE_MACHINE
                                 ? lf_arena_printf(lf_rt.arena, "the program's %s code", module->target->arch)
                                 : NULL;
    module->no_ptx = "HIP programs have only machine code";
    if (!lf_rt.hip)
        read_ptx(module, &options);
    if (module->ptx && module->target->code == LF_CODE_PTX)
        assemble(module, &options);
}
