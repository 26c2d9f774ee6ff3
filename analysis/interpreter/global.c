/*
 * Global and constant memory. A plain load that races with another warp's store gets what was there before the launch.
 * A GPU may give that too, and it makes the outcome the same in whatever order the blocks run.
 */
#include "analysis/interpreter/arithmetic.h"
#include "analysis/interpreter/image.h"
#include "analysis/interpreter/races.h"

/* Counters, locks and extremes that only atomics touch start so that the first atomic takes effect. */
static uint64_t neutral_value(const lf_ptx_instruction *atomic)
{
    const lf_ptx_type type = atomic->type;
    const uint64_t sign = type.kind == 's' ? UINT64_C(1) << (type.bits - 1) : 0;
    if (atomic->combine == LF_OP_MIN || atomic->combine == LF_OP_AND)
        return lf_low_bits(UINT64_MAX, type.bits) ^ sign;
    return atomic->combine == LF_OP_MAX ? sign : 0;
}

/* Checks the bounds of the module's variables, and takes their initialisers. Returns the lanes that can go on. */
static uint32_t read_variables(const lf_transfer *t, uint32_t lanes)
{
    const lf_executable *executable = t->warp->worker->executable;
    FOR_EACH_LANE(lane, lanes) {
        const uint64_t address = lf_lane(t->addresses, lane);
        const uint32_t index = lf_region_of(address) - LF_FIRST_VARIABLE_REGION;
        if (lf_region_of(address) == LF_WORKSPACE_REGION)
            lf_set_lane(t->values, lane, 0);
        if (index >= (uint32_t)executable->flow->program.variable_count)
            continue;
        const int64_t offset = (int64_t)(address - lf_region_start(lf_region_of(address)));
        const int64_t size = executable->flow->program.variables[index]->declared.bytes;
        if (offset < 0 || (size > 0 && offset + t->bytes > size)) {
            lf_raise_overrun(t, lane, (int32_t)index, offset, size);
            lanes &= ~(1U << lane);
        } else if (executable->initial_bytes[index]) {
            lf_set_lane(t->values, lane, lf_read_bytes(executable->initial_bytes[index] + offset, t->bytes));
        }
    }
    return lanes;
}

LF_VECTORISED static uint32_t lanes_in_variables(const lf_lanes *addresses)
{
    lf_lanes inside;
    FOR_ALL_LANES(i)
        inside.low[i] = (addresses->high[i] >> (LF_REGION_BITS - 32)) - LF_FIRST_VARIABLE_REGION <
                        LF_FIRST_LOADED_REGION - LF_FIRST_VARIABLE_REGION;
    return lf_true_lanes(&inside);
}

/* Fills in the values from before the launch. Returns the lanes that can go on. */
static uint32_t read_initial(const lf_transfer *t, const lf_site *site, uint32_t lanes)
{
    const lf_memory_source *source = t->warp->worker->request->source;
    if (t->op == LF_OP_ATOMIC && site->only_atomics && source->generates)
        lf_broadcast(t->values, neutral_value(t->step->instruction));
    else if (t->op != LF_OP_STORE || !site->only_atomics)
        source->read(source, t->addresses, lanes, t->bytes, t->content, t->values);
    const uint32_t in_variables = lanes_in_variables(t->addresses) & lanes;
    return (lanes & ~in_variables) | read_variables(t, in_variables);
}

static bool equip(lf_worker *worker, lf_page *page, bool reads)
{
    lf_arena *arena = lf_arena_of(worker->run);
    const size_t grains = (size_t)LF_PAGE_BYTES >> worker->executable->global_grain;
    if (reads) {
        page->readers = lf_worker_alloc(worker, arena, grains, sizeof(lf_touch));
        return page->readers != NULL;
    }
    page->writers = lf_worker_alloc(worker, arena, grains * sizeof(lf_touch) + LF_PAGE_BYTES, 1);
    page->bytes = page->writers ? (uint8_t *)(page->writers + grains) : NULL;
    return page->bytes != NULL;
}

/* `initial`, but for the bytes that have been written since. */
LF_INLINE uint64_t overlay(const lf_page *page, uint32_t offset, int32_t bytes, uint64_t initial)
{
    const uint64_t written = lf_low_bits(page->written[offset / 64] >> offset % 64, bytes);
    if (written == 0)
        return initial;
    const uint64_t stored = lf_read_bytes(page->bytes + offset, bytes);
    if (written == lf_low_bits(UINT64_MAX, bytes))
        return stored;
    uint64_t mask = 0;
    for (int32_t i = 0; i < bytes; i++)
        mask |= written >> i & 1 ? UINT64_C(0xff) << 8 * i : 0;
    return (initial & ~mask) | (stored & mask);
}

LF_INLINE void load(const lf_transfer *t, uint32_t lane, lf_page *page, uint32_t offset, bool checked)
{
    const lf_executable *executable = t->warp->worker->executable;
    const int32_t grain = executable->global_grain;
    bool stale = false;
    for (uint32_t at = offset; checked && at < offset + (uint32_t)t->bytes; at += 1U << grain) {
        const lf_touch *writer = page->writers ? &page->writers[at >> grain] : NULL;
        lf_touch *reader = page->readers ? &page->readers[at >> grain] : NULL;
        stale |= lf_note_read(t, lane, writer, reader, lf_region_of(page->address)) > LF_SCOPE_WARP &&
                 !((t->step->instruction->suffixes | lf_instruction(executable->flow, writer->instruction)->suffixes) &
                   LF_PTX_STRONG);
    }
    if (page->bytes && !stale)
        lf_set_lane(t->values, lane, overlay(page, offset, t->bytes, lf_lane(t->values, lane)));
}

LF_INLINE void store(const lf_transfer *t, uint32_t lane, lf_page *page, uint32_t offset, bool checked, bool known)
{
    const int32_t grain = t->warp->worker->executable->global_grain;
    const uint64_t old = overlay(page, offset, t->bytes, lf_lane(t->values, lane));
    const uint64_t value =
        lf_low_bits(t->op == LF_OP_STORE ? lf_lane(t->operands, lane) : lf_new_value(t, lane, old), 8 * t->bytes);
    const bool changes = value != old || (!known && !lf_page_bit(page->written, offset));
    for (uint32_t at = offset; at < offset + (uint32_t)t->bytes; at += 1U << grain) {
        if (checked)
            lf_note_write(t, lane, &page->writers[at >> grain], page->readers ? &page->readers[at >> grain] : NULL,
                          lf_region_of(page->address), changes);
        else
            page->writers[at >> grain] = lf_touch_now(t, lane, LF_SCOPE_THREAD);
    }
    lf_write_bytes(page->bytes + offset, t->bytes, value);
    lf_set_lane(t->values, lane, old);
    t->warp->worker->changes += changes;
}

void lf_transfer_global(const lf_transfer *transfer, uint32_t lanes)
{
    const lf_transfer t = *transfer;
    lf_worker *worker = t.warp->worker;
    const lf_site *site = worker->executable->flow->sites[t.step->index];
    /* What blocks order among themselves, with fences and flags, is not followed. */
    const bool checked = !worker->executable->flow->communicates, reads = t.op == LF_OP_LOAD;
    const bool watched = checked && site->written && site->space != LF_SPACE_CONSTANT;
    const uint64_t bits = lf_low_bits(UINT64_MAX, t.bytes);
    lf_page *page = NULL;
    worker->fuel -= 8 + (int64_t)__builtin_popcount(lanes) * (!reads ? 3 : watched ? 2 : 1);
    FOR_EACH_LANE(lane, read_initial(&t, site, lanes)) {
        const uint64_t address = lf_lane(t.addresses, lane);
        if (!page || address - page->address >= LF_PAGE_BYTES) {
            page = lf_get_page(worker, address);
            if (!page || ((reads ? watched && !page->readers : !page->bytes) && !equip(worker, page, reads)))
                return;
        }
        const uint32_t offset = (uint32_t)(address % LF_PAGE_BYTES);
        if (!reads)
            store(&t, lane, page, offset, checked, t.op == LF_OP_ATOMIC || !site->only_atomics);
        else if (page->bytes || page->readers)
            load(&t, lane, page, offset, checked);
        (reads ? page->read : page->written)[offset / 64] |= bits << offset % 64;
    }
}
