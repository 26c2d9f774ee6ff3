/*
 * Finding races, from the last write and the last read of each piece of memory. An access is ordered before another if
 * one thread makes both, or if both threads met at a barrier or within their warp in between.
 */
#ifndef ANALYSIS_INTERPRETER_RACES_H
#define ANALYSIS_INTERPRETER_RACES_H

#include "analysis/interpreter/warp.h"

/* One element of an access, by some lanes of a warp. */
typedef struct lf_transfer {
    lf_warp *warp;
    const lf_warp_step *step;
    lf_ptx_op op; /* LF_OP_LOAD, LF_OP_STORE or LF_OP_ATOMIC */
    int32_t bytes;
    lf_content content;
    const lf_lanes *addresses;
    const lf_lanes *operands, *seconds; /* what is written; the second operand of an atomic */
    lf_lanes *values;                   /* gets what was there */
} lf_transfer;

/* The scope within which `earlier`, or one that it stands for, is not ordered before a lane's access. */
LF_INLINE lf_scope lf_unordered(const lf_warp *warp, uint32_t lane, lf_touch earlier, bool global)
{
    const uint32_t clock = earlier.clock, thread = earlier.thread, other = thread / LF_WARP_SIZE,
                   peer = thread % LF_WARP_SIZE;
    if (clock < warp->block->start)
        return global && clock ? LF_SCOPE_GRID : LF_SCOPE_THREAD;
    if (earlier.spread == LF_SCOPE_GRID)
        return LF_SCOPE_GRID;
    if (clock < warp->seen[other])
        return LF_SCOPE_THREAD;
    if (other != warp->number || earlier.spread == LF_SCOPE_BLOCK)
        return LF_SCOPE_BLOCK;
    const bool met = clock < warp->synced[lane] && clock < warp->synced[peer];
    return met || (peer == lane && !earlier.spread) ? LF_SCOPE_THREAD : LF_SCOPE_WARP;
}

LF_INLINE lf_touch lf_touch_now(const lf_transfer *t, uint32_t lane, lf_scope spread)
{
    return (lf_touch){.clock = t->warp->worker->clock & 0x3fffffff,
                      .spread = spread & 3,
                      .thread = (t->warp->number * LF_WARP_SIZE + lane) & 0x3ff,
                      .instruction = (uint32_t)t->step->index & 0xfffff};
}

/* What the lanes of one access have in common. Most accesses plainly race with nothing, and this tells so quickly. */
typedef struct lf_moment {
    uint32_t start, settled;
    lf_touch now; /* by the first lane */
} lf_moment;

LF_INLINE lf_moment lf_moment_of(const lf_transfer *t)
{
    return (lf_moment){t->warp->block->start, t->warp->settled, lf_touch_now(t, 0, LF_SCOPE_THREAD)};
}

LF_INLINE lf_touch lf_touch_by(const lf_moment *moment, uint32_t lane, lf_scope spread)
{
    lf_touch touch = moment->now;
    touch.thread = (touch.thread + lane) & 0x3ff;
    touch.spread = spread & 3;
    return touch;
}

/* Whether this block made it, before its last barrier or in this very thread. */
LF_INLINE bool lf_is_behind(const lf_moment *moment, uint32_t lane, lf_touch earlier)
{
    return earlier.clock >= moment->start &&
           (earlier.clock < moment->settled ? earlier.spread != LF_SCOPE_GRID
                                            : !earlier.spread && earlier.thread == moment->now.thread + lane);
}

/*
 * Atomics do not race with each other, nor with the load that gives a loop of atomicCAS its first guess. Nor do
 * volatile accesses within a warp, which older code relies on.
 */
LF_INLINE bool lf_check_race(const lf_transfer *t, lf_touch earlier, lf_scope scope, uint32_t region)
{
    const lf_ptx_instruction *other = lf_instruction(t->warp->worker->executable->flow, (int32_t)earlier.instruction);
    const lf_ptx_instruction *atomic = t->op == LF_OP_ATOMIC ? t->step->instruction : other;
    const bool guesses =
        atomic->op == LF_OP_ATOMIC && atomic->combine == LF_OP_CAS && (t->op == LF_OP_LOAD || other->op == LF_OP_LOAD);
    if ((t->op == LF_OP_ATOMIC && other->op == LF_OP_ATOMIC) || guesses ||
        (scope == LF_SCOPE_WARP && t->step->instruction->suffixes & other->suffixes & LF_PTX_STRONG))
        return false;
    lf_note_race(t->warp->worker->run, (lf_race){region, scope, {(int32_t)earlier.instruction, t->step->index}});
    return true;
}

/* The record of a lane's read, which stands for the one before too. */
LF_INLINE lf_touch lf_read_after(const lf_warp *warp, const lf_moment *moment, uint32_t lane, lf_touch earlier,
                                 bool global)
{
    if (earlier.clock < moment->start)
        return lf_touch_by(moment, lane, global && earlier.clock ? LF_SCOPE_GRID : LF_SCOPE_THREAD);
    if (earlier.clock < moment->settled)
        return lf_touch_by(moment, lane, earlier.spread == LF_SCOPE_GRID ? LF_SCOPE_GRID : LF_SCOPE_THREAD);
    return lf_touch_by(moment, lane, lf_unordered(warp, lane, earlier, global));
}

/* `writer` and `reader` may be NULL. Returns the scope of a race with the last write. */
LF_INLINE lf_scope lf_note_read(const lf_transfer *t, uint32_t lane, const lf_touch *writer, lf_touch *reader,
                                uint32_t region)
{
    const bool global = region < LF_FIRST_WINDOW_REGION;
    if (reader)
        *reader = lf_touch_now(t, lane, lf_unordered(t->warp, lane, *reader, global));
    const lf_scope scope = writer && !writer->silent ? lf_unordered(t->warp, lane, *writer, global) : LF_SCOPE_THREAD;
    return scope && lf_check_race(t, *writer, scope, region) ? scope : LF_SCOPE_THREAD;
}

/* A write that changes nothing races with nothing. `reader` may be NULL. */
LF_INLINE void lf_note_write(const lf_transfer *t, uint32_t lane, lf_touch *writer, const lf_touch *reader,
                             uint32_t region, bool changes)
{
    const bool global = region < LF_FIRST_WINDOW_REGION, atomic = t->op == LF_OP_ATOMIC;
    const lf_touch earlier = *writer;
    const lf_scope scope = lf_unordered(t->warp, lane, earlier, global);
    const lf_scope read = reader && changes ? lf_unordered(t->warp, lane, *reader, global) : LF_SCOPE_THREAD;
    if (read)
        lf_check_race(t, *reader, read, region);
    lf_touch now = lf_touch_now(t, lane, atomic ? scope : LF_SCOPE_THREAD);
    now.contested = scope && (((changes || atomic) && lf_check_race(t, earlier, scope, region)) || earlier.contested);
    now.silent = !changes && (earlier.silent || (!atomic && (!global || scope <= LF_SCOPE_WARP)));
    t->warp->worker->run->repeats |= !changes && !atomic && scope == LF_SCOPE_GRID;
    *writer = now;
}

LF_INLINE uint64_t lf_read_bytes(const uint8_t *from, int32_t bytes)
{
    uint64_t value = 0;
    /* NOLINTNEXTLINE(bugprone-branch-clone): a constant size makes each one instruction */
    bytes == 4   ? memcpy(&value, from, 4)
    : bytes == 8 ? memcpy(&value, from, 8)
    : bytes == 2 ? memcpy(&value, from, 2)
                 : memcpy(&value, from, 1);
    return value;
}

LF_INLINE void lf_write_bytes(uint8_t *to, int32_t bytes, uint64_t value)
{
    /* NOLINTNEXTLINE(bugprone-branch-clone): likewise */
    bytes == 4   ? memcpy(to, &value, 4)
    : bytes == 8 ? memcpy(to, &value, 8)
    : bytes == 2 ? memcpy(to, &value, 2)
                 : memcpy(to, &value, 1);
}

/* windows.c. Shared and local memory, and parameters. */
void lf_transfer_windows(const lf_transfer *transfer, uint32_t lanes);
/* False unless the step loads one given value by the parameter's name, as each warp does many times at its start. */
bool lf_read_given_parameter(const lf_worker *worker, const lf_warp_step *step, uint64_t *value);
/* shared.c. Takes those of the lanes that stay within a shared array and plainly race with nothing. Returns the rest.
 */
uint32_t lf_transfer_plainly(const lf_transfer *t, uint32_t lanes, uint32_t window_number);
/* direct.c. `windowed` are those of the lanes whose addresses are in windows. */
void lf_transfer_directly(const lf_transfer *transfer, uint32_t lanes, uint32_t windowed);
/* global.c */
void lf_transfer_global(const lf_transfer *transfer, uint32_t lanes);

/* access.c */
/* What a store or an atomic leaves in place of `old`. */
uint64_t lf_new_value(const lf_transfer *transfer, uint32_t lane, uint64_t old);
lf_fault *lf_raise_overrun(const lf_transfer *transfer, uint32_t lane, int32_t variable, int64_t offset, int64_t bytes);

#endif
