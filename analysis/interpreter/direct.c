/* The accesses of a direct run, and what else it asks of the program's runtime. */
#include "analysis/interpreter/races.h"

enum {
    NEAR = 1 << 20,           /* GPUs map memory in pages of 2 MiB, so an overrun by less than this seldom faults */
    CYCLES_PER_READING = 4096 /* so that a loop that waits on the clock is soon over */
};

/* A variable or an allocation. */
typedef struct span {
    uint8_t *bytes; /* NULL if there is none */
    uint64_t address;
    int64_t size;
    size_t lane_stride; /* each thread has its own local memory */
    int32_t variable;
    lf_allocation *allocation;
} span;

LF_INLINE span window_at(const lf_warp *warp, uint64_t address)
{
    const lf_executable *executable = warp->worker->executable;
    const uint32_t rank = warp->worker->cluster_size > 0 ? (uint32_t)address >> LF_RANK_SHIFT : 0;
    const uint32_t number = (uint32_t)address >> LF_WINDOW_BITS;
    const bool remote = rank > 0 && rank <= (uint32_t)warp->worker->cluster_size &&
                        executable->window_count <= 1 << (LF_RANK_SHIFT - LF_WINDOW_BITS);
    const uint32_t index = remote ? number - (rank << (LF_RANK_SHIFT - LF_WINDOW_BITS)) : number;
    const lf_window *window = &executable->windows[index < executable->window_count ? index : 0];
    const size_t stride = window->space == LF_SPACE_LOCAL ? executable->local_bytes : 0;
    uint8_t *space = window->space == LF_SPACE_SHARED ? (remote ? warp->worker->cluster[rank - 1] : warp->block)->shared
                     : window->space == LF_SPACE_LOCAL     ? warp->block->local + stride * warp->number * LF_WARP_SIZE
                     : window->space == LF_SPACE_PARAMETER ? warp->worker->request->parameters.bytes
                                                           : NULL;
    return (span){space ? space + window->start : NULL,
                  (number << LF_WINDOW_BITS) + LF_WINDOW_MARGIN,
                  window->dynamic ? warp->block->dynamic_smem : window->bytes,
                  stride,
                  window->variable,
                  NULL};
}

LF_INLINE span allocation_at(const lf_warp *warp, uint64_t address)
{
    const lf_allocations *all = warp->worker->executable->allocations;
    lf_allocation *found = all->find(all, address);
    if (!found)
        return (span){.variable = LF_PTX_NONE};
    return (span){found->bytes, address - (uint64_t)lf_offset_in(found, address), found->size, 0, LF_PTX_NONE, found};
}

static void overrun(const lf_transfer *t, uint32_t lane, const span *in, int64_t offset, bool windowed)
{
    lf_execution *run = t->warp->worker->run;
    lf_fault *fault = lf_raise_overrun(t, lane, in->variable, offset, in->size);
    lf_set_lane(t->values, lane, 0);
    if (!fault)
        return;
    fault->address = windowed ? 0 : lf_lane(t->addresses, lane);
    fault->global = !windowed;
    if (!in->bytes || offset < -NEAR || offset > in->size + NEAR)
        return;
    run->overrun = run->overrun.stop ? run->overrun : *fault;
    fault->stop = LF_STOP_NONE;
}

/* Whether a whole warp's words lie side by side. */
LF_INLINE bool is_row(const uint32_t *offsets)
{
    uint32_t others = 0;
    FOR_ALL_LANES(i)
        others |= offsets[i] - 4 * (uint32_t)i - offsets[0];
    return others == 0;
}

LF_INLINE void move(const lf_transfer *t, uint32_t lanes, const span *in, const lf_lanes *offsets, int32_t bytes)
{
    uint64_t changes = 0;
    FOR_EACH_LANE(lane, lanes) {
        uint8_t *place = in->bytes + lf_lane(offsets, lane) + lane * in->lane_stride;
        const uint64_t old = lf_read_bytes(place, bytes);
        lf_set_lane(t->values, lane, old);
        if (t->op == LF_OP_LOAD)
            continue;
        const uint64_t value =
            lf_low_bits(t->op == LF_OP_STORE ? lf_lane(t->operands, lane) : lf_new_value(t, lane, old), 8 * bytes);
        changes |= value ^ old;
        lf_write_bytes(place, bytes, value);
    }
    t->warp->worker->changes += changes && !in->lane_stride;
}

/* Takes those of the lanes that lie within the span of the first, or else that one. Returns them. */
LF_INLINE uint32_t transfer_span(const lf_transfer *t, uint32_t lanes, bool windowed)
{
    const uint32_t first = lf_first_lane(lanes);
    const uint64_t address = lf_lane(t->addresses, first);
    const span in = windowed ? window_at(t->warp, address) : allocation_at(t->warp, address);
    const uint64_t last = (uint64_t)(in.size - t->bytes);
    const uint32_t low = (uint32_t)in.address, high = (uint32_t)(in.address >> 32), wide = windowed ? 0 : UINT32_MAX;
    lf_lanes offsets;
    uint32_t inside = 0;
    FOR_ALL_LANES(i) {
        offsets.low[i] = t->addresses->low[i] - low;
        offsets.high[i] = (t->addresses->high[i] - high - (t->addresses->low[i] < low)) & wide;
        inside |= lf_lane_if(i, (offsets.high[i] < (uint32_t)(last >> 32)) |
                                    ((offsets.high[i] == (uint32_t)(last >> 32)) & (offsets.low[i] <= (uint32_t)last)));
    }
    inside &= in.bytes && in.size >= t->bytes ? lanes : 0;
    if (!(inside >> first & 1)) {
        overrun(t, first, &in, windowed ? (int32_t)offsets.low[first] : (int64_t)lf_lane(&offsets, first), windowed);
        return 1U << first;
    }
    if (in.allocation && in.allocation->unknown) {
        lf_raise(t->warp, t->step, first, LF_STOP_UNKNOWN_DATA);
        return lanes;
    }
    if (in.allocation && t->op != LF_OP_LOAD && !in.allocation->written)
        in.allocation->written = true;
    t->warp->worker->fuel -= 4;
    if (t->bytes != 4) {
        move(t, inside, &in, &offsets, t->bytes);
    } else if (t->op == LF_OP_LOAD && inside == UINT32_MAX && in.size <= INT32_MAX) {
        const uint32_t stride = (uint32_t)in.lane_stride;
        if (!stride && is_row(offsets.low))
            memcpy(t->values->low, in.bytes + offsets.low[0], sizeof t->values->low);
        else
            FOR_ALL_LANES(i)
                t->values->low[i] = (uint32_t)lf_read_bytes(in.bytes + offsets.low[i] + (size_t)i * stride, 4);
        memset(t->values->high, 0, sizeof t->values->high);
    } else {
        move(t, inside, &in, &offsets, 4);
    }
    return inside;
}

LF_VECTORISED static void transfer_directly(const lf_transfer *transfer, uint32_t lanes, uint32_t windowed)
{
    const lf_transfer t = *transfer;
    while (lanes && !lf_stopped(t.warp->worker))
        lanes &= ~(lanes & windowed ? transfer_span(&t, lanes & windowed, true) : transfer_span(&t, lanes, false));
}

void lf_transfer_directly(const lf_transfer *transfer, uint32_t lanes, uint32_t windowed)
{
    transfer_directly(transfer, lanes, windowed);
}

static uint8_t *locate(const lf_warp *warp, uint32_t lane, uint64_t address, bool windowed, int64_t size)
{
    const span in = windowed ? window_at(warp, address) : allocation_at(warp, address);
    const int64_t offset = windowed ? (int32_t)(address - in.address) : (int64_t)(address - in.address);
    return in.bytes && offset >= 0 && offset <= in.size - size ? in.bytes + offset + lane * in.lane_stride : NULL;
}

const uint8_t *lf_bytes_of_caller(const lf_device_call *call, uint64_t address, int64_t size)
{
    return locate(call->warp, call->lane, address, lf_region_of(address) == LF_WINDOW_TAG >> 8, size);
}

/* The variable that is an operand of a call, or NULL. */
static uint8_t *call_operand(const lf_warp *warp, const lf_ptx_operand *operand, uint32_t lane, int32_t *bytes)
{
    const lf_executable *executable = warp->worker->executable;
    if (operand->kind != LF_OPERAND_VARIABLE)
        return NULL;
    *bytes = executable->flow->program.variables[operand->index]->declared.bytes < 8 ? 4 : 8;
    return locate(warp, lane, executable->addresses[operand->index], true, *bytes);
}

static bool call_runtime(const lf_warp *warp, const lf_ptx_instruction *instruction, uint32_t lane)
{
    const lf_allocations *all = warp->worker->executable->allocations;
    lf_device_call call = {.name = instruction->name, .warp = warp, .lane = lane};
    const int32_t results = instruction->call_result_count;
    int32_t bytes = 0;
    uint64_t result = 0;
    for (int32_t i = results; i < instruction->call_operand_count && (size_t)(i - results) < LF_COUNT(call.arguments);
         i++) {
        const uint8_t *argument = call_operand(warp, &instruction->call_operands[i], lane, &bytes);
        call.arguments[i - results] = argument ? lf_read_bytes(argument, bytes) : 0;
    }
    if (!all->call(all, &call, &result))
        return false;
    uint8_t *place = results > 0 ? call_operand(warp, instruction->call_operands, lane, &bytes) : NULL;
    if (place)
        lf_write_bytes(place, bytes, result);
    warp->worker->fuel -= 200;
    return true;
}

/* Every block is on the first SM, and time passes only as it is read. */
static bool read_special(lf_warp *warp, const lf_warp_step *step, uint32_t lanes)
{
    const lf_token name = step->instruction->name;
    const bool clock = lf_token_is(name, "%clock") || lf_token_is(name, "%clock64") ||
                       lf_token_is(name, "%globaltimer") || lf_token_is(name, "%globaltimer_lo");
    if ((!clock && !lf_token_is(name, "%smid")) || step->instruction->result_count != 1 ||
        step->instruction->input_count != 1)
        return false;
    lf_lanes value;
    const lf_run_request *request = warp->worker->request;
    if (request->read_special)
        lf_broadcast(&value, request->read_special(request->context, name, warp->block->position));
    else
        lf_broadcast(&value, clock ? warp->worker->cycles += CYCLES_PER_READING : 0);
    lf_blend(&warp->registers[step->results[0]], &value, lanes);
    return true;
}

lf_progress_made lf_run_direct_step(lf_warp *warp, const lf_warp_step *step, uint32_t lanes)
{
    if (step->instruction->call_operands) {
        FOR_EACH_LANE(lane, lanes)
            if (!call_runtime(warp, step->instruction, lane))
                return LF_STEP_UNKNOWN;
        return LF_STEP_DONE;
    }
    const lf_progress_made made =
        read_special(warp, step, lanes) ? LF_STEP_DONE : lf_run_mbarrier_step(warp, step, lanes);
    return made != LF_STEP_UNKNOWN ? made : lf_run_cluster_step(warp, step, lanes);
}
