/* The calls by which compiled code registers its modules, kernels and variables, before main. */
#include "advisor/builds/kernel_fit.h"
#include "dryrun/kernels.h"
#include "support/demangle.h"
#include "support/short_name.h"

/* What nvcc and hipcc put before a module's image. */
typedef struct image_wrapper {
    uint32_t magic, version;
    const void *image;
    const void *const *units; /* in the version for linked code */
} image_wrapper;

enum {
    LINKED_VERSION = 2
};

typedef struct registered_variable {
    lf_code_module *module;
    const char *name;
    size_t size;
    bool constant;
    void **managed; /* where the host's code looks for its address */
} registered_variable;

static lf_map functions, variables; /* by the host's address */

static lf_buffer_object *place_variable(lf_code_module *module, const char *name, size_t length, size_t size,
                                        bool constant)
{
    lf_buffer_object *buffer = lf_map_get(&module->variables, name, length);
    bool managed = false;
    if (buffer)
        return buffer;
    for (size_t i = 0; i < module->symbols.count; i++) {
        const registered_variable *symbol = module->symbols.items[i];
        managed |= symbol->managed && strlen(symbol->name) == length && memcmp(symbol->name, name, length) == 0;
    }
    buffer = lf_must_have(lf_new_buffer(managed ? LF_MEMORY_MANAGED : LF_MEMORY_DEVICE, size, NULL));
    buffer->is_variable = true;
    buffer->is_constant = constant;
    lf_map_put(lf_rt.arena, &module->variables, name, length, buffer);
    lf_list_push(lf_rt.arena, &module->placed, buffer);
    return buffer;
}

static lf_allocation *allocation_of_variable(const lf_allocations *all, const lf_ptx_variable *declared)
{
    /* The compiler's strings are written by nobody. */
    const bool constant = declared->space == LF_SPACE_CONSTANT || lf_after_prefix(declared->name.text, "$str");
    return &place_variable((lf_code_module *)all, declared->name.text, declared->name.length, (size_t)declared->bytes,
                           constant)
                ->allocation;
}

/* Its first value is that which a kernel that only names it would find. */
static void initialise(lf_code_module *module, const char *name)
{
    lf_arena *scratch = lf_must_have(lf_arena_new());
    const char *body = lf_arena_printf(scratch, ".reg .b64 %%a; mov.u64 %%a, %s; ret; }", name);
    const lf_ptx_kernel naming = {
        .symbol = name, .body = lf_lexer_start(body, strlen(body)), .body_size = strlen(body)};
    lf_flow flow = {0};
    lf_executable executable = {.flow = &flow, .allocations = &module->allocations};
    if (lf_ptx_read_program(scratch, module->ptx, &naming, &flow.program, NULL) == LF_OK)
        lf_place_variables(scratch, &executable, NULL);
    lf_arena_free(scratch);
}

static lf_buffer_object *buffer_of(const registered_variable *variable)
{
    lf_code_module *module = variable->module;
    lf_load_module(module);
    lf_buffer_object *buffer =
        place_variable(module, variable->name, strlen(variable->name), variable->size, variable->constant);
    const lf_ptx_variable *declared =
        module->ptx ? lf_map_get(&module->ptx->variables, variable->name, strlen(variable->name)) : NULL;
    if (declared && !declared->is_external && !buffer->allocation.initialised)
        initialise(module, variable->name);
    if (!buffer->allocation.initialised && (!module->ptx || module->no_ptx))
        lf_spoil(buffer, NULL);
    buffer->allocation.initialised = true;
    return buffer;
}

lf_buffer_object *lf_variable_of(const void *symbol)
{
    const registered_variable *variable = lf_map_get(&variables, &symbol, sizeof symbol);
    lf_buffer_object *managed = variable ? NULL : lf_buffer_at(symbol);
    return variable ? buffer_of(variable) : managed && managed->is_variable && lf_host_sees(managed) ? managed : NULL;
}

static void load_function(lf_registered_kernel *function)
{
    lf_code_module *module = function->module;
    const size_t length = strlen(function->symbol);
    lf_launch unused;
    lf_load_module(module);
    const size_t *index = lf_map_get(&module->entries, function->symbol, length);
    function->loaded = true;
    function->name = lf_bare_name(lf_rt.arena, lf_demangle(lf_rt.arena, function->symbol));
    function->entry = index ? module->ptx->kernels.items[*index] : NULL;
    function->obstacle = function->entry ? NULL : module->no_ptx ? module->no_ptx : "its PTX does not have this kernel";
    if ((function->built = lf_map_get(&module->built, function->symbol, length)))
        lf_launch_of_build(function->built, &function->kernel, &unused);
    function->kernel.opt_in = false;
    /* Only then does a launch that is skipped know all that it may have written. */
    for (size_t i = 0; i < module->symbols.count; i++)
        buffer_of(module->symbols.items[i]);
}

lf_registered_kernel *lf_function_of(const void *handle)
{
    lf_registered_kernel *function = lf_map_get(&functions, &handle, sizeof handle);
    if (function && !function->loaded)
        load_function(function);
    return function;
}

const lf_prepared *lf_prepare_function(lf_registered_kernel *function, lf_dim3 block)
{
    const lf_prepared **prepared = &function->prepared[block.y <= 1 && block.z <= 1];
    lf_code_module *module = function->module;
    if (*prepared || function->obstacle)
        return *prepared;
    const lf_code_options options = {.work = LF_DIM3_UNKNOWN, .block = block, .allocations = &module->allocations};
    const size_t *index = lf_map_get(&module->entries, function->symbol, strlen(function->symbol));
    lf_error error;
    if (lf_prepare_kernel(lf_rt.arena, module->ptx, *index, &options, prepared, &error) != LF_OK)
        function->obstacle = lf_arena_string(lf_rt.arena, error.message);
    return *prepared;
}

static void **register_module(const image_wrapper *wrapper)
{
    LOCK;
    const lf_code_module module = {{lf_find_allocation, allocation_of_variable, lf_serve_device_call},
                                   .image = wrapper->image,
                                   .units = wrapper->version == LINKED_VERSION ? wrapper->units : NULL};
    return lf_must_have(lf_arena_copy(lf_rt.arena, &module, sizeof module));
}

API(void **, __hipRegisterFatBinary, (const void *wrapper))
{
    return register_module(wrapper);
}

/* The version of this one symbol tells which toolkit built the program. */
__asm__(".symver lf_register_cuda_12, __cudaRegisterFatBinary@libcudart.so.12");
API(void **, lf_register_cuda_12, (void *wrapper))
{
    lf_rt.cuda_major = 12;
    return register_module(wrapper);
}

__asm__(".symver lf_register_cuda_13, __cudaRegisterFatBinary@@libcudart.so.13");
API(void **, lf_register_cuda_13, (void *wrapper))
{
    return register_module(wrapper);
}

API(void, __cudaRegisterFatBinaryEnd, (void **module))
{
    (void)module;
}

/* Its library may be about to go. */
API(void, __cudaUnregisterFatBinary, (void **module))
{
    ((lf_code_module *)module)->image = NULL;
    ((lf_code_module *)module)->units = NULL;
}

API(void, __cudaRegisterFunction,
    (void **module, const char *stub, const char *device_function, const char *symbol, int thread_limit, void *thread,
     void *block, void *block_size, void *grid_size, const int *warp_size))
{
    LOCK;
    (void)device_function, (void)thread_limit, (void)thread, (void)block, (void)block_size, (void)grid_size,
        (void)warp_size;
    const lf_registered_kernel made = {(lf_code_module *)module, lf_arena_string(lf_rt.arena, symbol),
                                       .kernel = LF_KERNEL_INIT, .max_dynamic_smem = LF_UNKNOWN};
    const void *function = lf_must_have(lf_arena_copy(lf_rt.arena, &made, sizeof made));
    lf_map_put(lf_rt.arena, &functions, &stub, sizeof stub, function);
    lf_map_put(lf_rt.arena, &functions, &function, sizeof function, function);
}

API(api_error, __cudaGetKernel, (void **kernel, const void *stub))
{
    LOCK;
    *kernel = lf_map_get(&functions, &stub, sizeof stub);
    return *kernel ? API_SUCCESS : lf_answer(API_INVALID_DEVICE_FUNCTION);
}

static const registered_variable *register_variable(const void *address, registered_variable variable)
{
    variable.name = lf_arena_string(lf_rt.arena, variable.name);
    const registered_variable *kept =
        lf_must_have(lf_list_add(lf_rt.arena, &variable.module->symbols, &variable, sizeof variable));
    lf_map_put(lf_rt.arena, &variables, &address, sizeof address, kept);
    return kept;
}

API(void, __cudaRegisterVar,
    (void **module, const char *address, const char *on_device, const char *name, int external, size_t size,
     int constant, int global))
{
    LOCK;
    (void)on_device, (void)external, (void)global;
    register_variable(address, (registered_variable){(lf_code_module *)module, name, size, constant != 0, NULL});
}

API(void, __cudaRegisterManagedVar,
    (void **module, void **address, const char *on_device, const char *name, int external, size_t size, int constant,
     int global))
{
    LOCK;
    (void)on_device, (void)external, (void)constant, (void)global;
    register_variable(address, (registered_variable){(lf_code_module *)module, name, size, false, address});
}

API(void, __hipRegisterManagedVar,
    (void *module, void **address, void *first_value, const char *name, size_t size, unsigned alignment))
{
    LOCK;
    (void)alignment;
    if (standing_error)
        return;
    register_variable(address, (registered_variable){module, name, size, false, address});
    lf_buffer_object *buffer = place_variable(module, name, strlen(name), size, false);
    memcpy(buffer->allocation.bytes, first_value, size);
    buffer->allocation.initialised = true;
    *address = lf_pointer_to(buffer);
}

/* Host code calls it before it first uses a managed variable. */
API(char, __cudaInitModule, (void **handle))
{
    LOCK;
    const lf_list *symbols = &((lf_code_module *)handle)->symbols;
    for (size_t i = 0; lf_rt.shared && i < symbols->count; i++) {
        const registered_variable *variable = symbols->items[i];
        if (variable->managed)
            *variable->managed = lf_pointer_to(buffer_of(variable));
    }
    return (char)(lf_rt.shared != NULL);
}

API(api_error, cudaGetSymbolAddress, (void **pointer, const void *symbol))
{
    ENTER;
    REQUIRE(pointer && lf_variable_of(symbol), API_INVALID_SYMBOL);
    *pointer = lf_pointer_to(lf_variable_of(symbol));
    return API_SUCCESS;
}

API(api_error, cudaGetSymbolSize, (size_t * size, const void *symbol))
{
    ENTER;
    REQUIRE(size && lf_variable_of(symbol), API_INVALID_SYMBOL);
    *size = (size_t)lf_variable_of(symbol)->allocation.size;
    return API_SUCCESS;
}
