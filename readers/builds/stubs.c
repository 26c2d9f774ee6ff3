#include "readers/builds/stubs.h"

#include <string.h>

#include "support/basics.h"

bool lf_glance_at(lf_glance *glance, lf_effect effect, bool predicated)
{
    glance->traps |= effect == LF_EFFECT_TRAP && !predicated && !glance->diverted;
    glance->prints |= effect == LF_EFFECT_TRAP || effect == LF_EFFECT_PRINT;
    glance->stores |= effect == LF_EFFECT_STORE;
    glance->unclear |= effect == LF_EFFECT_UNKNOWN;
    glance->diverted |= effect == LF_EFFECT_JUMP || effect == LF_EFFECT_UNKNOWN;
    return !glance->traps && !glance->stores;
}

lf_body lf_body_seen(const lf_glance *glance)
{
    if (glance->traps || glance->stores)
        return glance->traps ? LF_BODY_TRAPS : LF_BODY_WORKS;
    /* Code without even an exit is not code that we can read. */
    if (glance->unclear || !glance->diverted)
        return LF_BODY_UNKNOWN;
    return glance->prints ? LF_BODY_PRINTS : LF_BODY_EMPTY;
}

bool lf_may_be_stub(const lf_kernel_record *record)
{
    /* CUB puts its EmptyKernel into nearly every module, whose other targets would then all have to be unpacked. */
    return (record->body == LF_BODY_EMPTY || record->body == LF_BODY_PRINTS) && record->built.symbol &&
           !strstr(record->built.symbol, "11EmptyKernelI");
}

static const char *key_of(lf_text *key, const lf_kernel_record *record)
{
    lf_text_clear(key);
    lf_text_append(key, &(uintptr_t){(uintptr_t)record->built.module}, sizeof(uintptr_t));
    lf_text_add(key, record->built.symbol);
    return lf_text_string(key);
}

/* `busiest` has a key for each kernel that may be a stub, and keeps the build of it that does the most. */
static void offer(lf_arena *arena, lf_map *busiest, lf_text *key, const lf_kernel_record *record)
{
    if (record->body < LF_BODY_PRINTS || !record->built.symbol)
        return;
    const char *text = key_of(key, record);
    const lf_kernel_record *best = lf_map_get(busiest, text, key->length);
    if (best && record->body > best->body)
        lf_map_put(arena, busiest, text, key->length, record);
}

void lf_mark_stubs(lf_build *build, size_t first, const lf_list *others)
{
    lf_map busiest = {0};
    lf_list suspects = {0};
    lf_text key = {0};
    for (size_t i = first; i < build->kernels.count; i++)
        if (lf_may_be_stub(build->kernels.items[i])) {
            const char *text = key_of(&key, build->kernels.items[i]);
            lf_map_put(build->arena, &busiest, text, key.length, build->kernels.items[i]);
            lf_list_push(build->arena, &suspects, build->kernels.items[i]);
        }
    for (size_t i = first; suspects.count > 0 && i < build->kernels.count; i++)
        offer(build->arena, &busiest, &key, build->kernels.items[i]);
    for (size_t i = 0; i < others->count; i++)
        offer(build->arena, &busiest, &key, others->items[i]);
    for (size_t i = 0; i < suspects.count; i++) {
        lf_kernel_record *record = suspects.items[i];
        const char *text = key_of(&key, record);
        const lf_kernel_record *best = lf_map_get(&busiest, text, key.length);
        if (best && best->body > record->body)
            record->kernel.stub = LF_STUB_EMPTY;
    }
    if (key.failed)
        lf_arena_set_failed(build->arena);
    lf_text_free(&key);
}
