/* Loads, stores, atomics and copies, an element at a time. */
#include "analysis/interpreter/arithmetic.h"
#include "analysis/interpreter/races.h"

LF_INLINE void add_offset(lf_lanes *restrict to, const lf_lanes *restrict from, uint64_t offset)
{
    FOR_ALL_LANES(i) {
        to->low[i] = from->low[i] + (uint32_t)offset;
        to->high[i] = from->high[i] + (uint32_t)(offset >> 32) + (to->low[i] < from->low[i]);
    }
}

LF_INLINE uint32_t find_addresses(const lf_warp *warp, const lf_warp_step *step, int32_t input, uint32_t lanes,
                                  lf_lanes *addresses)
{
    const lf_ptx_instruction *instruction = step->instruction;
    const lf_ptx_operand *operand = &instruction->inputs[input];
    const lf_ptx_space space =
        step->op == LF_OP_COPY ? (input ? LF_SPACE_GLOBAL : LF_SPACE_SHARED) : instruction->space;
    add_offset(addresses, lf_input(warp, step->inputs[input]),
               operand->kind == LF_OPERAND_REGISTER ? (uint64_t)operand->value : 0);
    if (space != LF_SPACE_GENERIC)
        return space == LF_SPACE_GLOBAL || space == LF_SPACE_CONSTANT ? 0 : lanes;
    if (operand->kind == LF_OPERAND_VARIABLE)
        return addresses->high[0] == 0 ? lanes : 0;
    uint32_t windowed = 0;
    FOR_ALL_LANES(i)
        windowed |= lf_lane_if(i, addresses->high[i] >> 8 == LF_WINDOW_TAG >> 8);
    return windowed & lanes;
}

uint32_t lf_find_addresses(const lf_warp *warp, const lf_warp_step *step, int32_t input, uint32_t lanes,
                           lf_lanes *addresses)
{
    return find_addresses(warp, step, input, lanes, addresses);
}

/* Those of `lanes` that can make the access. */
LF_INLINE uint32_t aligned_lanes(const lf_transfer *t, int32_t bytes, uint32_t lanes)
{
    uint32_t misaligned = 0;
    FOR_ALL_LANES(i)
        misaligned |= lf_lane_if(i, t->addresses->low[i] & (uint32_t)(bytes - 1));
    misaligned &= lanes;
    if (misaligned)
        lf_raise(t->warp, t->step, lf_first_lane(misaligned), LF_STOP_MISALIGNED);
    return lanes & ~misaligned;
}

uint64_t lf_new_value(const lf_transfer *t, uint32_t lane, uint64_t old)
{
    const uint64_t operand = lf_lane(t->operands, lane);
    return t->op == LF_OP_ATOMIC ? lf_combine(t->step->instruction, old, operand, lf_lane(t->seconds, lane)) : operand;
}

lf_fault *lf_raise_overrun(const lf_transfer *t, uint32_t lane, int32_t variable, int64_t offset, int64_t bytes)
{
    lf_fault *fault = lf_raise(t->warp, t->step, lane, LF_STOP_OVERRUN);
    if (fault) {
        fault->variable = variable;
        fault->offset = offset;
        fault->bytes = bytes;
    }
    return fault;
}

static void transfer(const lf_transfer *t, uint32_t lanes, uint32_t windowed)
{
    if (t->warp->worker->request->direct) {
        lf_transfer_directly(t, lanes, windowed);
        return;
    }
    if (lanes & ~windowed)
        lf_transfer_global(t, lanes & ~windowed);
    if (lanes & windowed)
        lf_transfer_windows(t, lanes & windowed);
}

LF_INLINE void advance(lf_lanes *addresses, int32_t bytes)
{
    FOR_ALL_LANES(i)
        addresses->low[i] += (uint32_t)bytes; /* the whole access is aligned, so nothing carries */
}

/* How many of its bytes a lane's cp.async reads. The rest are filled with zeros. */
static uint32_t copied_bytes(const lf_warp *warp, const lf_warp_step *step, uint32_t lane)
{
    const lf_ptx_instruction *instruction = step->instruction;
    const lf_flow *flow = warp->worker->executable->flow;
    const bool hinted = lf_token_has(instruction->name, "cache_hint");
    if (instruction->input_count - hinted < 4)
        return UINT32_MAX;
    const int32_t definition = flow->definitions[lf_input_value(flow, step->index, 3)];
    const uint32_t operand = lf_input(warp, step->inputs[3])->low[lane];
    const bool ignores = definition != LF_PTX_NONE && (lf_instruction(flow, definition)->op == LF_OP_SETP ||
                                                       lf_instruction(flow, definition)->type.kind == 'p');
    return !ignores ? operand : (operand != 0) != instruction->inputs[3].negated ? 0 : UINT32_MAX;
}

/* The copy happens at once, so a missing wait for it is not found. */
static void copy(lf_warp *warp, const lf_warp_step *step, const lf_site *site, uint32_t lanes)
{
    lf_lanes from, to, values = {0}, overwritten;
    const lf_transfer load = {warp, step, LF_OP_LOAD, 4, site->contents[0], &from, NULL, NULL, &values};
    const lf_transfer store = {warp, step, LF_OP_STORE, 4, site->contents[0], &to, &values, NULL, &overwritten};
    uint32_t sizes[LF_WARP_SIZE] = {0}, reading = 0;
    find_addresses(warp, step, 0, lanes, &to);
    find_addresses(warp, step, 1, lanes, &from);
    FOR_EACH_LANE(lane, lanes) {
        sizes[lane] = copied_bytes(warp, step, lane);
        reading |= (uint32_t)(sizes[lane] > 0) << lane;
    }
    lanes = aligned_lanes(&store, site->bytes, lanes);
    reading = aligned_lanes(&load, site->bytes, reading & lanes);
    for (uint32_t done = 0; done < (uint32_t)site->bytes; done += 4) {
        FOR_EACH_LANE(lane, reading)
            reading &= ~((uint32_t)(sizes[lane] <= done) << lane);
        transfer(&load, reading, 0);
        FOR_EACH_LANE(lane, lanes)
            values.low[lane] = reading >> lane & 1
                                   ? (uint32_t)lf_low_bits(values.low[lane], 8 * (int32_t)lf_min(sizes[lane] - done, 4))
                                   : 0;
        transfer(&store, lanes, lanes);
        advance(&from, 4);
        advance(&to, 4);
    }
}

/* The register may be wider than the type. */
LF_INLINE void deliver(lf_warp *warp, const lf_warp_step *step, int32_t element, lf_lanes *values, uint32_t lanes)
{
    const lf_ptx_type type = step->instruction->type;
    if (type.kind == 's' && type.bits <= 32) {
        const int32_t spare = 32 - type.bits;
        FOR_ALL_LANES(i) {
            values->low[i] = (uint32_t)((int32_t)(values->low[i] << spare) >> spare);
            values->high[i] = (uint32_t)((int32_t)values->low[i] >> 31);
        }
    }
    lf_blend(&warp->registers[step->results[element]], values, lanes);
}

LF_VECTORISED static void run_access(lf_warp *warp, const lf_warp_step *step, uint32_t lanes)
{
    const lf_ptx_instruction *instruction = step->instruction;
    const lf_site *site = warp->worker->executable->flow->sites[step->index];
    if (step->op == LF_OP_COPY) {
        copy(warp, step, site, lanes);
        return;
    }
    lf_lanes addresses, values;
    uint64_t parameter;
    if (site->space == LF_SPACE_PARAMETER && lf_read_given_parameter(warp->worker, step, &parameter)) {
        lf_broadcast(&values, parameter);
        deliver(warp, step, 0, &values, lanes);
        warp->worker->fuel -= 2;
        return;
    }
    lf_broadcast(&values, 0);
    lf_transfer t = {warp, step, step->op, instruction->type.bits / 8, .addresses = &addresses, .values = &values};
    const uint32_t windowed = find_addresses(warp, step, 0, lanes, &addresses);
    const uint32_t able = aligned_lanes(&t, site->bytes, lanes);
    for (int32_t element = 0; element < instruction->vector; element++) {
        t.content = site->contents[element];
        t.operands = lf_input(warp, step->inputs[1 + element]);
        t.seconds = lf_input(warp, step->inputs[2]);
        warp->worker->fuel -= 8;
        transfer(&t, able, windowed);
        if (element < instruction->result_count)
            deliver(warp, step, element, &values, lanes);
        advance(&addresses, t.bytes);
    }
}

void lf_run_access(lf_warp *warp, const lf_warp_step *step, uint32_t lanes)
{
    run_access(warp, step, lanes);
}
