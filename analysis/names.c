#include "analysis/names.h"

#include "support/demangle.h"

const char *lf_variable_name(lf_arena *arena, const lf_prepared *kernel, int32_t variable)
{
    const lf_ptx_variable *declared = &kernel->flow.program.variables[variable]->declared;
    const char *name = lf_demangle(arena, lf_arena_substring(arena, declared->name.text, declared->name.length));
    if (declared->space == LF_SPACE_LOCAL)
        return "a local array";
    if (declared->space == LF_SPACE_PARAMETER)
        return "a parameter";
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

/* The first slot that points into it, or LF_UNKNOWN. */
static int64_t slot_of_region(const lf_prepared *kernel, uint32_t region)
{
    for (size_t i = 0; i < kernel->flow.slots.count; i++)
        if (LF_ITEMS(lf_slot, kernel->flow.slots)[i]->pointer && lf_region_of(lf_slot_address(kernel, i)) == region)
            return (int64_t)i;
    return LF_UNKNOWN;
}

const char *lf_region_name(lf_arena *arena, const lf_prepared *kernel, uint32_t region)
{
    const int64_t slot =
        region >= LF_FIRST_VARIABLE_REGION || !kernel->real.bytes ? slot_of_region(kernel, region) : LF_UNKNOWN;
    if (lf_known(slot))
        return lf_slot_name(arena, kernel, kernel->flow.slots.items[slot]);
    for (int32_t i = 0; region > 0 && i < kernel->flow.program.variable_count; i++)
        if (lf_region_of(kernel->executable.addresses[i]) == region)
            return lf_variable_name(arena, kernel, i);
    if (region - LF_FIRST_WINDOW_REGION < kernel->executable.window_count)
        return lf_variable_name(arena, kernel, kernel->executable.windows[region - LF_FIRST_WINDOW_REGION].variable);
    return "an array whose address it loads";
}

const char *lf_element_name(lf_arena *arena, const lf_prepared *kernel, uint64_t address, int32_t bytes)
{
    const lf_allocations *all = kernel->executable.allocations;
    const lf_allocation *found = all ? all->find(all, address) : NULL;
    address = found ? found->address + (uint64_t)lf_offset_in(found, address) : address;
    const uint32_t region = lf_region_of(address);
    const int64_t slot = slot_of_region(kernel, region);
    const int64_t offset =
        (int64_t)(address - (lf_known(slot) ? lf_slot_address(kernel, (size_t)slot) : lf_region_start(region)));
    const char *name = lf_region_name(arena, kernel, region);
    if (bytes == 0 || strpbrk(name, " +"))
        return lf_arena_printf(arena, "%s %lld of %s", bytes ? "element" : "byte",
                               (long long)(offset / lf_max(bytes, 1)), name);
    return lf_arena_printf(arena, "%s[%lld]", name, (long long)(offset / bytes));
}

static const char *overrun_words(lf_arena *arena, const lf_prepared *kernel, const lf_fault *fault)
{
    const lf_allocations *all = kernel->executable.allocations;
    const char *verb = lf_instruction(&kernel->flow, fault->instruction)->op == LF_OP_LOAD ? "reads" : "writes";
    const lf_allocation *found = fault->global ? all->find(all, fault->address) : NULL;
    if (found)
        return lf_arena_printf(arena, "thread %d %s byte %lld of the %lld that were allocated for %s", fault->thread,
                               verb, (long long)fault->offset, (long long)fault->bytes,
                               lf_region_name(arena, kernel, lf_region_of(found->address)));
    if (fault->global)
        return lf_arena_printf(arena, "thread %d %s %s", fault->thread, verb,
                               lf_region_of(fault->address) >= LF_FIRST_LOADED_REGION
                                   ? "memory that was freed or never allocated"
                               : fault->address >> 32 == 0 ? "through a null or stray pointer"
                                                           : "through a pointer to the host's memory");
    if (fault->variable == LF_PTX_NONE)
        return lf_arena_printf(arena, "thread %d %s far outside shared or local memory", fault->thread, verb);
    const lf_ptx_variable *declared = &kernel->flow.program.variables[fault->variable]->declared;
    const bool dynamic = declared->space == LF_SPACE_SHARED && declared->bytes == 0;
    return lf_arena_printf(arena, "thread %d %s byte %lld of %s, which has %lld bytes%s", fault->thread, verb,
                           (long long)fault->offset, lf_variable_name(arena, kernel, fault->variable),
                           (long long)fault->bytes, dynamic ? " of dynamic shared memory" : "");
}

static const char *unsupported_words(lf_arena *arena, const lf_ptx_instruction *instruction)
{
    const char *name =
        lf_arena_substring(arena, instruction->name.text, (size_t)lf_min((int64_t)instruction->name.length, 200));
    if (instruction->op == LF_OP_CALL)
        return lf_arena_printf(arena, "it calls %s, which cannot be executed here", lf_demangle(arena, name));
    return lf_arena_printf(arena, "it uses %s, which cannot be executed here", name);
}

const char *lf_fault_words(lf_arena *arena, const lf_prepared *kernel, const lf_fault *fault)
{
    switch (fault->stop) {
    case LF_STOP_UNSUPPORTED:
        return unsupported_words(arena, lf_instruction(&kernel->flow, fault->instruction));
    case LF_STOP_OVERRUN:
        return overrun_words(arena, kernel, fault);
    case LF_STOP_MISALIGNED:
        return lf_arena_printf(arena, "thread %d makes a misaligned access", fault->thread);
    case LF_STOP_DEADLOCK:
        return "a barrier cannot complete";
    case LF_STOP_TRAP:
        return lf_arena_printf(arena, "thread %d traps or fails an assertion", fault->thread);
    default:
        return NULL;
    }
}
