/* Addresses and first contents for a kernel's variables. */
#include "analysis/interpreter/executable.h"
#include "support/error.h"

enum {
    MOST_WINDOWS = 1 << (32 - LF_WINDOW_BITS),
    LARGEST_SPACE = 512 << 10, /* a thread's local memory may be no larger on any GPU */
    ALIGNMENT = 16
};

uint64_t lf_constant_value(const lf_executable *executable, const lf_ptx_operand *operand)
{
    return (operand->kind == LF_OPERAND_VARIABLE ? executable->addresses[operand->index] : 0) +
           (uint64_t)operand->value;
}

static const uint8_t *initial_bytes(lf_arena *arena, const lf_executable *executable, const lf_ptx_storage *variable)
{
    const size_t width = (size_t)variable->declared.type.bits / 8;
    uint8_t *bytes = variable->elements ? lf_arena_alloc(arena, (size_t)variable->declared.bytes, 1) : NULL;
    for (int64_t i = 0; bytes && i < variable->element_count; i++) {
        const uint64_t value = lf_constant_value(executable, &variable->elements[i]);
        memcpy(bytes + (size_t)i * width, &value, width);
    }
    return bytes;
}

static lf_allocation *allocation_of(const lf_executable *executable, int32_t variable)
{
    return executable->allocations->variable(executable->allocations,
                                             &executable->flow->program.variables[variable]->declared);
}

/* A real program's variable gets its initialiser once, from the first kernel to name it. */
static void initialise(const lf_executable *executable, int32_t variable)
{
    const lf_ptx_variable *declared = &executable->flow->program.variables[variable]->declared;
    lf_allocation *real = allocation_of(executable, variable);
    if (real->initialised)
        return;
    real->initialised = real->written = true;
    real->unknown |= declared->initializer && !executable->initial_bytes[variable];
    if (executable->initial_bytes[variable])
        memcpy(real->bytes, executable->initial_bytes[variable], (size_t)lf_min(real->size, declared->bytes));
}

static uint32_t *size_of_space(lf_executable *executable, lf_ptx_space space)
{
    return space == LF_SPACE_SHARED      ? &executable->shared_bytes
           : space == LF_SPACE_LOCAL     ? &executable->local_bytes
           : space == LF_SPACE_PARAMETER ? &executable->parameter_bytes
                                         : NULL;
}

lf_status lf_place_variables(lf_arena *arena, lf_executable *executable, lf_error *error)
{
    const lf_ptx_program *program = &executable->flow->program;
    const size_t count = (size_t)program->variable_count;
    lf_window *windows = lf_arena_alloc(arena, count + 1, sizeof *windows);
    uint64_t *addresses = lf_arena_alloc(arena, count, sizeof *addresses);
    const uint8_t **contents = lf_arena_alloc(arena, count, sizeof *contents);
    if (!windows || !addresses || !contents)
        return lf_fail_memory(error);
    executable->windows = windows;
    executable->addresses = addresses;
    executable->initial_bytes = contents;
    executable->window_count = 1;
    windows[0].variable = LF_PTX_NONE;
    uint32_t dynamic = 0;
    for (int32_t i = 0; i < program->variable_count; i++) {
        const lf_ptx_variable *variable = &program->variables[i]->declared;
        uint32_t *used = size_of_space(executable, variable->space);
        if (executable->window_count == MOST_WINDOWS || LF_FIRST_VARIABLE_REGION + i >= LF_PARAMETER_REGION ||
            (used && variable->bytes > LARGEST_SPACE - (int64_t)*used))
            return lf_fail_at(error, program->module->name, variable->name.line,
                              "a kernel may have %d variables, and %d KiB each of shared and local memory",
                              MOST_WINDOWS - 1, LARGEST_SPACE >> 10);
        addresses[i] = lf_region_start((uint32_t)(LF_FIRST_VARIABLE_REGION + i));
        const lf_allocation *real = !used && executable->allocations ? allocation_of(executable, i) : NULL;
        if (!used && executable->allocations && !real)
            return lf_fail_memory(error);
        addresses[i] = real ? real->address : addresses[i];
        if (!used)
            continue;
        const bool external = variable->space == LF_SPACE_SHARED && variable->bytes == 0;
        const uint32_t number = external && dynamic ? dynamic : executable->window_count++;
        dynamic = external ? number : dynamic;
        windows[number] = (lf_window){variable->space, i, *used, (uint32_t)variable->bytes, external};
        addresses[i] = number << LF_WINDOW_BITS | LF_WINDOW_MARGIN;
        *used += (uint32_t)lf_round_up(variable->bytes, ALIGNMENT);
    }
    executable->has_dynamic_smem = dynamic > 0;
    windows[dynamic].start = executable->shared_bytes;
    for (size_t i = 0; i < count; i++)
        contents[i] = initial_bytes(arena, executable, program->variables[i]);
    for (int32_t i = 0; executable->allocations && i < program->variable_count; i++)
        if (!size_of_space(executable, program->variables[i]->declared.space))
            initialise(executable, i);
    return LF_OK;
}
