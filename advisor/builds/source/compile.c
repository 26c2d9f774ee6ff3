/* Choosing a compiler, and trying again without what it cannot take. */
#include <string.h>

#include "advisor/builds/source/pruning.h"
#include "advisor/builds/source/source.h"
#include "runtime/toolkit.h"
#include "support/error.h"

enum {
    MAX_ATTEMPTS = 64 /* a compiler stops at each missing header */
};

void lf_want_instance(lf_arena *arena, lf_recipe *recipe, const char *name)
{
    /* Patterns, lambdas and the names that we shorten are not C++. */
    if (lf_ends_with(name, ">") && strchr(name, '<') && !strpbrk(name, "{#?;\r\n") && !strstr(name, "..") &&
        *name != '*')
        lf_list_push(arena, &recipe->instances, name);
}

lf_recipe lf_recipe_for(lf_arena *arena, const lf_unit *unit)
{
    lf_recipe recipe = {.unit = unit};
    for (size_t i = 0; i < unit->kernels.count; i++)
        lf_want_instance(arena, &recipe, unit->kernels.items[i]);
    return recipe;
}

const char *lf_recipe_compiler(const lf_recipe *recipe)
{
    return recipe->route == LF_ROUTE_NVRTC    ? lf_compiler_title(recipe->rtc)
           : recipe->route == LF_ROUTE_NVCC   ? "nvcc"
           : recipe->route == LF_ROUTE_HIPRTC ? "hipRTC"
                                              : "ptxas";
}

void lf_recipe_notes(lf_arena *arena, const lf_recipe *recipe, const char *arch, lf_list *notes)
{
    if (recipe->pruning)
        lf_pruning_notes(recipe->pruning, lf_recipe_compiler(recipe), notes);
    if (arch && lf_cuda_arch_number(recipe->arch) != lf_cuda_arch_number(arch))
        lf_list_printf(arena, notes, "This %s cannot compile for %s, so the resources are those for %s.",
                       lf_recipe_compiler(recipe), arch, recipe->arch);
}

static void append_lines(const lf_list *lines, lf_error *error)
{
    const bool listing = error && strchr(error->message, '\n');
    if (lines->count > 0 && !listing && error && !lf_ends_with(error->message, "?"))
        lf_error_append(error, ".");
    for (size_t i = 0; i < lines->count; i++)
        lf_error_append(error, "%c%s", listing ? '\n' : ' ', (const char *)lines->items[i]);
}

lf_status lf_explain_absence(lf_arena *arena, const lf_recipe *recipe, lf_status status, lf_error *error)
{
    if (status == LF_ERROR_NOT_FOUND && recipe->complaint)
        return lf_fail(error, LF_ERROR_INPUT, "%s", recipe->complaint);
    if (status != LF_ERROR_NOT_FOUND && status != LF_ERROR_ARGUMENT)
        return status;
    lf_list lines = {0};
    const char *templates = lf_kernel_templates(arena, recipe->unit);
    if (templates)
        lf_list_printf(arena, &lines, "It has templates, of which --kernel 'NAME<ARGUMENTS>' makes any instance: %s.",
                       templates);
    if (status == LF_ERROR_NOT_FOUND)
        lf_recipe_notes(arena, recipe, NULL, &lines);
    append_lines(&lines, error);
    return status;
}

static lf_status attempt(lf_arena *arena, const lf_recipe *recipe, lf_product *product, lf_error *error)
{
    return lf_follow_recipe(arena, recipe, LF_UNKNOWN, LF_UNKNOWN, product, error);
}

static lf_status compile_and_prune(lf_arena *arena, lf_recipe *recipe, lf_product *product, lf_error *error)
{
    lf_error cause = {0};
    lf_status status = attempt(arena, recipe, product, error);
    if (status == LF_ERROR_INPUT && !recipe->pruning && !(recipe->pruning = lf_pruning_start(arena, recipe->unit)))
        return lf_fail_memory(error);
    for (int attempts = 1; status == LF_ERROR_INPUT && attempts < MAX_ATTEMPTS; attempts++) {
        const lf_pruned pruned = lf_prune(recipe->pruning, product->log);
        if (pruned == LF_PRUNED_NOTHING)
            break;
        /* If the kernel turns out to need this, the errors to come are only consequences. */
        if (pruned == LF_PRUNED_IN_DOUBT && cause.status == LF_OK && error)
            cause = *error;
        status = attempt(arena, recipe, product, error);
    }
    if (status == LF_OK && recipe->pruning)
        return lf_check_missing_headers(recipe->pruning, recipe->route == LF_ROUTE_NVCC, error);
    if (status == LF_ERROR_INPUT && error) {
        if (cause.status != LF_OK)
            *error = cause;
        const char *headers = lf_headers_left_out(recipe->pruning);
        if (headers)
            lf_error_append(error, "\nThese headers were not found, or do not compile: %s. -I says where to look.",
                            headers);
    }
    return status;
}

/* A name that the compiler does not take, such as one without its namespace, may still match what the file has. */
static lf_status instantiate(lf_arena *arena, lf_recipe *recipe, lf_product *product, lf_error *error)
{
    const lf_status status = compile_and_prune(arena, recipe, product, error);
    if (status != LF_ERROR_INPUT || recipe->instances.count == 0)
        return status;
    recipe->complaint = error ? lf_arena_string(arena, error->message) : "";
    recipe->instances = (lf_list){0};
    return compile_and_prune(arena, recipe, product, NULL) == LF_OK ? LF_OK : status;
}

/* `wanted` itself, with any suffix, if that is the number. */
static const char *arch_named(lf_arena *arena, int number, const char *wanted)
{
    return number == lf_cuda_arch_number(wanted) ? wanted : lf_arena_printf(arena, "sm_%d", number);
}

static bool choose_nvrtc(lf_arena *arena, lf_recipe *recipe, const char *arch)
{
    const lf_compiler_wish exact = {.vendor = LF_VENDOR_NVIDIA, .arch = arch}, any = {.vendor = LF_VENDOR_NVIDIA};
    if (lf_compiler_open(arena, &exact, &recipe->rtc, NULL) != LF_OK &&
        lf_compiler_open(arena, &any, &recipe->rtc, NULL) != LF_OK)
        return false;
    recipe->route = LF_ROUTE_NVRTC;
    recipe->arch = arch_named(arena, lf_compiler_nearest_arch(recipe->rtc, arch), arch);
    return true;
}

static bool choose_nvcc(lf_arena *arena, lf_recipe *recipe, const char *arch)
{
    recipe->nvcc = lf_toolkit_find(arena, "nvcc");
    recipe->ptxas = lf_toolkit_find(arena, "ptxas");
    const int nearest =
        recipe->nvcc && recipe->ptxas ? lf_toolkit_nearest_arch(arena, recipe->ptxas, lf_cuda_arch_number(arch)) : 0;
    if (nearest == 0)
        return false;
    recipe->route = LF_ROUTE_NVCC;
    recipe->arch = arch_named(arena, nearest, arch);
    return true;
}

static lf_status compile_cuda(lf_arena *arena, lf_recipe *recipe, const char *arch, lf_product *product,
                              lf_error *error)
{
    /* NVRTC is several times as fast, but has no system headers, and no host code to instantiate a template. */
    const bool nvrtc = recipe->route != LF_ROUTE_NVCC && choose_nvrtc(arena, recipe, arch);
    if (nvrtc) {
        const lf_status status = attempt(arena, recipe, product, error);
        if (status == LF_OK || status == LF_ERROR_MEMORY || status == LF_ERROR_IO)
            return status;
    }
    if (choose_nvcc(arena, recipe, arch))
        return instantiate(arena, recipe, product, error);
    if (!nvrtc)
        return lf_fail(error, LF_ERROR_NO_GPU,
                       "%s needs NVRTC or nvcc, and neither was found. Install the CUDA toolkit or run `pip install "
                       "nvidia-cuda-nvrtc`, or give its PTX, which needs no compiler",
                       recipe->unit->name);
    const lf_status status = instantiate(arena, recipe, product, error);
    if (status == LF_ERROR_INPUT)
        lf_error_append(error, "\nIf the file has host code, it needs nvcc, which was not found");
    return status;
}

static lf_status compile_hip(lf_arena *arena, lf_recipe *recipe, const char *arch, lf_product *product, lf_error *error)
{
    if (recipe->route == LF_ROUTE_NONE)
        LF_TRY(lf_compiler_open(arena, &(lf_compiler_wish){.vendor = LF_VENDOR_AMD}, &recipe->rtc, error));
    recipe->route = LF_ROUTE_HIPRTC;
    recipe->arch = arch;
    return instantiate(arena, recipe, product, error);
}

lf_status lf_compile_source(lf_arena *arena, lf_recipe *recipe, const char *arch, lf_product *product, lf_error *error)
{
    recipe->symbol = NULL;
    /* Only pruning gives the compiler copies of headers. */
    if (recipe->unit->has_header_in_memory && !recipe->pruning &&
        !(recipe->pruning = lf_pruning_start(arena, recipe->unit)))
        return lf_fail_memory(error);
    const lf_status status =
        (lf_cuda_arch_number(arch) > 0 ? compile_cuda : compile_hip)(arena, recipe, arch, product, error);
    if (status == LF_ERROR_INPUT && recipe->unit->note)
        lf_error_append(error, "\n%s", recipe->unit->note);
    return status;
}
