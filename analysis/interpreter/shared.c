/*
 * The quick way through shared memory. Most loads lie between two barriers with no store to their array, so they are
 * only listed, and go into the block's record of readers if such a store does come.
 */
#include "analysis/interpreter/races.h"

enum {
    FEWEST_PENDING = 64,
    MOST_PENDING = 16384
};

void lf_forget_reads(lf_worker *worker)
{
    worker->pending_count = 0;
    worker->pending_windows = 0;
}

LF_VECTORISED static void record_reads(lf_worker *worker)
{
    const int32_t grain = worker->executable->shared_grain;
    for (const lf_pending_read *read = worker->pending_reads;
         read && read < worker->pending_reads + worker->pending_count; read++) {
        const lf_moment moment = {read->warp->block->start, read->warp->settled, read->touch};
        lf_touch *const readers = read->warp->block->readers;
        const uint32_t grains = (uint32_t)lf_max(read->bytes >> grain, 1);
        uint32_t previous = UINT32_MAX, repeats = 0;
        worker->fuel -= (int64_t)__builtin_popcount(read->lanes) * grains;
        FOR_EACH_LANE(lane, read->lanes) {
            /* Two lanes that read one place stand for any number. */
            repeats = read->places[lane] == previous ? repeats + 1 : 0;
            previous = read->places[lane];
            for (lf_touch *reader = &readers[previous >> grain], *end = reader + grains; repeats < 2 && reader < end;
                 reader++)
                *reader = lf_read_after(read->warp, &moment, lane, *reader, false);
        }
    }
    lf_forget_reads(worker);
}

void lf_record_reads(lf_worker *worker)
{
    record_reads(worker);
}

/* Or NULL, after stopping the run. */
static lf_pending_read *next_pending(lf_worker *worker)
{
    if (worker->pending_count == worker->pending_room) {
        lf_record_reads(worker);
        if (worker->pending_room < MOST_PENDING) {
            worker->pending_room = (size_t)lf_max(FEWEST_PENDING, 4 * (int64_t)worker->pending_room);
            worker->pending_reads =
                lf_worker_alloc(worker, worker->scratch, worker->pending_room, sizeof(lf_pending_read));
        }
    }
    worker->pending_room = worker->pending_reads ? worker->pending_room : 0;
    return worker->pending_reads ? &worker->pending_reads[worker->pending_count] : NULL;
}

/* `places` are safe to read in all lanes. */
LF_INLINE uint32_t load(const lf_transfer *t, uint32_t lanes, const uint32_t *restrict places, int32_t bytes,
                        uint32_t number)
{
    lf_worker *worker = t->warp->worker;
    const lf_moment moment = lf_moment_of(t);
    const int32_t grain = worker->executable->shared_grain;
    const uint8_t *const shared = t->warp->block->shared;
    const lf_touch *const writers = t->warp->block->writers;
    lf_lanes values = {0};
    uint32_t clocks[LF_WARP_SIZE], recent = 0, rest = 0;
    for (int32_t part = 0; part < bytes; part += 1 << grain) {
        FOR_ALL_LANES(i)
            clocks[i] = writers[(places[i] + (uint32_t)part) >> grain].clock;
        recent = 0;
        FOR_ALL_LANES(i)
            recent |= lf_lane_if(i, clocks[i] - moment.start >= moment.settled - moment.start);
        FOR_EACH_LANE(lane, recent & lanes)
            rest |= (uint32_t)!lf_is_behind(&moment, lane, writers[(places[lane] + (uint32_t)part) >> grain]) << lane;
        worker->fuel -= 8 + __builtin_popcount(recent & lanes) / 2;
    }
    FOR_ALL_LANES(i) {
        if (bytes == 4)
            values.low[i] = (uint32_t)lf_read_bytes(shared + places[i], 4);
        else
            lf_set_lane(&values, (uint32_t)i, lf_read_bytes(shared + places[i], bytes));
    }
    lf_blend(t->values, &values, lanes & ~rest);
    lf_pending_read *read = worker->request->lenient ? NULL : next_pending(worker);
    if (read) {
        memcpy(read->places, places, sizeof read->places);
        read->lanes = lanes & ~rest;
        read->bytes = bytes;
        read->touch = moment.now;
        read->warp = t->warp;
        worker->pending_count++;
        worker->pending_windows |= UINT64_C(1) << number % 64;
    }
    return rest;
}

LF_INLINE uint32_t store(const lf_transfer *t, uint32_t lanes, const uint32_t *restrict places, int32_t bytes)
{
    const lf_moment moment = lf_moment_of(t);
    const int32_t grain = t->warp->worker->executable->shared_grain;
    uint8_t *const shared = t->warp->block->shared;
    lf_touch *const writers = t->warp->block->writers;
    const lf_touch *const readers = t->warp->block->readers;
    const lf_lanes *const operands = t->operands;
    uint32_t rest = 0, changes = 0;
    FOR_EACH_LANE(lane, lanes) {
        const lf_touch writer = writers[places[lane] >> grain], reader = readers[places[lane] >> grain];
        const bool written = writer.clock >= moment.start;
        if ((written && !lf_is_behind(&moment, lane, writer)) ||
            (reader.clock >= moment.start && !lf_is_behind(&moment, lane, reader))) {
            rest |= 1U << lane;
            continue;
        }
        const bool silent =
            written && lf_read_bytes(shared + places[lane], bytes) == lf_low_bits(lf_lane(operands, lane), 8 * bytes);
        lf_touch now = lf_touch_by(&moment, lane, LF_SCOPE_THREAD);
        now.silent = silent;
        changes += !silent;
        writers[places[lane] >> grain] = now;
        lf_write_bytes(shared + places[lane], bytes, lf_lane(operands, lane));
    }
    t->warp->worker->changes += changes;
    t->warp->worker->fuel -= (int64_t)__builtin_popcount(lanes) * 3 / 2;
    return rest;
}

/* Of dynamic shared memory it keeps to what has been touched before. */
LF_VECTORISED static uint32_t transfer_inside(const lf_transfer *t, uint32_t lanes, uint32_t window_number)
{
    lf_worker *worker = t->warp->worker;
    const lf_window *window = &worker->executable->windows[window_number];
    const int64_t size =
        window->dynamic ? lf_min(t->warp->block->dynamic_smem, worker->run->dynamic_smem) : window->bytes;
    const uint32_t first = (window_number << LF_WINDOW_BITS) + LF_WINDOW_MARGIN, last = (uint32_t)(size - t->bytes),
                   start = window->start;
    if (size < t->bytes || t->op == LF_OP_ATOMIC ||
        (t->op == LF_OP_STORE && t->bytes > 1 << worker->executable->shared_grain))
        return lanes;
    uint32_t places[LF_WARP_SIZE], inside = 0;
    FOR_ALL_LANES(i) {
        const uint32_t offset = t->addresses->low[i] - first;
        inside |= lf_lane_if(i, offset <= last);
        places[i] = start + lf_pick(offset <= last, offset, 0);
    }
    inside &= lanes;
    if (t->op == LF_OP_LOAD)
        return (lanes & ~inside) | (t->bytes == 4 ? load(t, inside, places, 4, window_number)
                                                  : load(t, inside, places, t->bytes, window_number));
    if (worker->pending_windows >> window_number % 64 & 1)
        lf_record_reads(worker);
    return (lanes & ~inside) | (t->bytes == 4 ? store(t, inside, places, 4) : store(t, inside, places, t->bytes));
}

uint32_t lf_transfer_plainly(const lf_transfer *t, uint32_t lanes, uint32_t window_number)
{
    return transfer_inside(t, lanes, window_number);
}
