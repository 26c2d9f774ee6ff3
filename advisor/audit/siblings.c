#include "advisor/audit/siblings.h"

#include "support/text.h"

/* The shapes of one kernel share their name, and so its address. */
typedef struct sibling_key {
    int64_t name, threads;
} sibling_key;

/* The largest grid that is resident at once. */
typedef struct single_wave {
    int64_t blocks;
    double mean_ns;
} single_wave;

/* A library gives one kernel problems of any depth, so its times do not compare. */
void lf_note_sibling(lf_arena *arena, lf_map *siblings, const lf_audit_kernel *kernel)
{
    const lf_waves *waves = kernel->occupancy ? kernel->occupancy->waves : NULL;
    if (!waves || waves->waves > 1 || kernel->library || kernel->recorded_occupancy || kernel->total_ns <= 0 ||
        kernel->calls <= 0)
        return;
    const sibling_key key = {(int64_t)(intptr_t)kernel->name, lf_volume(kernel->launch->block)};
    const single_wave wave = {waves->blocks, (double)kernel->total_ns / (double)kernel->calls};
    single_wave *known = lf_map_get(siblings, &key, sizeof key);
    if (!known)
        lf_map_put(arena, siblings, &key, sizeof key, lf_arena_copy(arena, &wave, sizeof wave));
    else if (wave.blocks > known->blocks)
        *known = wave;
}

static bool is_refuted(const lf_map *siblings, const lf_finding *f)
{
    if (!lf_same_text(f->id, "tail_wave") || f->stake_ns <= 0)
        return false;
    const sibling_key key = {(int64_t)(intptr_t)f->kernel, lf_volume(f->launch->block)};
    const single_wave *wave = lf_map_get(siblings, &key, sizeof key);
    return wave && wave->blocks < lf_volume(f->launch->grid) &&
           wave->mean_ns * (double)f->calls > (double)f->launch->duration_ns - f->stake_ns;
}

void lf_drop_refuted_tails(const lf_map *siblings, lf_list *findings)
{
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++)
        if (!is_refuted(siblings, findings->items[i]))
            findings->items[kept++] = findings->items[i];
    findings->count = kept;
}
