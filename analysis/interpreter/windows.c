/* Shared memory, local memory and parameters. Each access must lie within its variable. */
#include "analysis/interpreter/races.h"

lf_parameters lf_new_parameters(lf_arena *arena, const lf_executable *executable)
{
    return (lf_parameters){lf_arena_alloc(arena, executable->parameter_bytes, 1),
                           lf_arena_alloc(arena, executable->parameter_bytes, sizeof(bool))};
}

lf_parameters lf_real_parameters(lf_arena *arena, const lf_executable *executable, void *const *values)
{
    const lf_parameters parameters = lf_new_parameters(arena, executable);
    for (size_t i = 0; parameters.bytes && parameters.given && i < executable->flow->program.kernel->parameters.count;
         i++) {
        const lf_window *window = &executable->windows[executable->addresses[i] >> LF_WINDOW_BITS];
        memcpy(parameters.bytes + window->start, values[i], window->bytes);
        memset(parameters.given + window->start, true, window->bytes);
    }
    return parameters;
}

void lf_set_parameter(const lf_executable *executable, lf_parameters parameters, int64_t index, int64_t offset,
                      int32_t bytes, uint64_t value)
{
    const lf_window *window = &executable->windows[executable->addresses[index] >> LF_WINDOW_BITS];
    for (int64_t i = 0; parameters.bytes && parameters.given && i < lf_min(bytes, 8) && offset + i < window->bytes;
         i++) {
        parameters.bytes[window->start + offset + i] = (uint8_t)(value >> 8 * i);
        parameters.given[window->start + offset + i] = true;
    }
}

bool lf_read_given_parameter(const lf_worker *worker, const lf_warp_step *step, uint64_t *value)
{
    const lf_ptx_instruction *load = step->instruction;
    const lf_ptx_operand *name = &load->inputs[0];
    const int32_t bytes = load->type.bits / 8;
    if (step->op != LF_OP_LOAD || load->vector != 1 || name->kind != LF_OPERAND_VARIABLE ||
        load->space != LF_SPACE_PARAMETER)
        return false;
    const uint64_t number = worker->executable->addresses[name->index] >> LF_WINDOW_BITS;
    const lf_window *window = &worker->executable->windows[number < worker->executable->window_count ? number : 0];
    if (window->space != LF_SPACE_PARAMETER || name->value < 0 || name->value > (int64_t)window->bytes - bytes ||
        name->value & (bytes - 1))
        return false;
    const lf_parameters parameters = worker->request->parameters;
    *value = lf_read_bytes(parameters.bytes + window->start + name->value, bytes);
    return lf_read_bytes((const uint8_t *)parameters.given + window->start + name->value, bytes) ==
           lf_low_bits(UINT64_C(0x0101010101010101), 8 * bytes);
}

static uint64_t read_parameter(const lf_transfer *t, uint32_t place)
{
    const lf_run_request *request = t->warp->worker->request;
    uint64_t missing = 0;
    for (int32_t i = 0; i < t->bytes; i++)
        missing |= request->parameters.given[place + (uint32_t)i] ? 0 : UINT64_C(0xff) << 8 * i;
    const uint64_t given = lf_read_bytes(request->parameters.bytes + place, t->bytes);
    if (!missing)
        return given;
    lf_lanes addresses, values;
    lf_broadcast(&addresses, lf_region_start(LF_PARAMETER_REGION) + place);
    request->source->read(request->source, &addresses, 1, t->bytes, t->content, &values);
    return (given & ~missing) | (lf_lane(&values, 0) & missing);
}

LF_INLINE uint64_t read_shared(const lf_transfer *t, uint32_t lane, uint32_t place, uint32_t region)
{
    const lf_block *block = t->warp->block;
    const int32_t grain = t->warp->worker->executable->shared_grain;
    uint64_t value = lf_read_bytes(block->shared + place, t->bytes);
    for (uint32_t at = place; at < place + (uint32_t)t->bytes; at += 1U << grain) {
        const lf_touch *writer = &block->writers[at >> grain];
        if (writer->clock < block->start) {
            const uint64_t mask = lf_low_bits(UINT64_MAX, (int32_t)lf_min(8 << grain, 8 * (int64_t)t->bytes))
                                  << 8 * (at - place);
            value = (value & ~mask) | (lf_undefined_value(t->warp, t->step) & mask);
        }
        if (t->op == LF_OP_LOAD)
            lf_note_read(t, lane, writer, &block->readers[at >> grain], region);
    }
    return value;
}

LF_INLINE void write_shared(const lf_transfer *t, uint32_t lane, uint32_t place, uint32_t region, uint64_t value)
{
    const lf_block *block = t->warp->block;
    const int32_t grain = t->warp->worker->executable->shared_grain;
    const bool differs = lf_read_bytes(block->shared + place, t->bytes) != lf_low_bits(value, 8 * t->bytes);
    for (uint32_t at = place; at < place + (uint32_t)t->bytes; at += 1U << grain) {
        lf_touch *writer = &block->writers[at >> grain];
        lf_note_write(t, lane, writer, &block->readers[at >> grain], region, differs || writer->clock < block->start);
    }
    lf_write_bytes(block->shared + place, t->bytes, value);
    t->warp->worker->changes += differs;
}

/* The size of dynamic shared memory, after an access that ends at `end`. */
static int64_t reach_dynamic(const lf_transfer *t, int64_t end)
{
    lf_worker *worker = t->warp->worker;
    lf_block *block = t->warp->block;
    const lf_flow *flow = worker->executable->flow;
    if (end > block->dynamic_smem && end <= worker->shared_room - worker->executable->shared_bytes &&
        !(flow->origins[lf_input_value(flow, t->step->index, 0)].inputs & LF_INPUT_DATA))
        block->dynamic_smem = (uint32_t)end;
    if (end <= block->dynamic_smem)
        worker->run->dynamic_smem = lf_max(worker->run->dynamic_smem, end);
    return block->dynamic_smem;
}

LF_INLINE uint64_t transfer_lane(const lf_transfer *t, uint32_t lane)
{
    const lf_executable *executable = t->warp->worker->executable;
    const uint32_t address = t->addresses->low[lane], number = address >> LF_WINDOW_BITS;
    const lf_window *window = &executable->windows[number < executable->window_count ? number : 0];
    const int64_t offset = (int64_t)lf_low_bits(address, LF_WINDOW_BITS) - LF_WINDOW_MARGIN;
    const int64_t size = window->dynamic ? reach_dynamic(t, offset + t->bytes) : window->bytes;
    if (offset < 0 || offset + t->bytes > size || (window->space == LF_SPACE_PARAMETER && t->op != LF_OP_LOAD)) {
        lf_raise_overrun(t, lane, window->variable, offset, size);
        return 0;
    }
    const uint32_t place = window->start + (uint32_t)offset, region = LF_FIRST_WINDOW_REGION + number;
    if (window->space == LF_SPACE_SHARED) {
        if (t->warp->worker->pending_count > 0)
            lf_record_reads(t->warp->worker);
        const uint64_t old = t->op == LF_OP_STORE ? 0 : read_shared(t, lane, place, region);
        if (t->op != LF_OP_LOAD)
            write_shared(t, lane, place, region, lf_new_value(t, lane, old));
        return old;
    }
    if (window->space == LF_SPACE_PARAMETER)
        return read_parameter(t, place);
    uint8_t *local =
        t->warp->block->local + (size_t)(t->warp->number * LF_WARP_SIZE + lane) * executable->local_bytes + place;
    const uint64_t old = lf_read_bytes(local, t->bytes);
    if (t->op != LF_OP_LOAD)
        lf_write_bytes(local, t->bytes, lf_new_value(t, lane, old));
    return old;
}

LF_INLINE uint32_t lanes_elsewhere(const lf_lanes *addresses, uint32_t address)
{
    uint32_t lanes = 0;
    FOR_ALL_LANES(i)
        lanes |= lf_lane_if(i, addresses->low[i] != address);
    return lanes;
}

LF_VECTORISED static void transfer_windows(const lf_transfer *transfer, uint32_t lanes)
{
    const lf_transfer t = *transfer;
    lf_worker *worker = t.warp->worker;
    const uint32_t first = lf_first_lane(lanes), number = t.addresses->low[first] >> LF_WINDOW_BITS;
    const lf_ptx_space space =
        number < worker->executable->window_count ? worker->executable->windows[number].space : LF_SPACE_LOCAL;
    if (space == LF_SPACE_SHARED && !(lanes = lf_transfer_plainly(&t, lanes, number)))
        return;
    /* Where all lanes read one place, the first and the last stand for them. */
    if (t.op == LF_OP_LOAD && space != LF_SPACE_LOCAL &&
        !(lanes_elsewhere(t.addresses, t.addresses->low[first]) & lanes)) {
        lf_lanes same;
        lf_broadcast(&same, transfer_lane(&t, lf_first_lane(lanes)));
        lf_blend(t.values, &same, lanes);
        lanes = space == LF_SPACE_SHARED ? 0x80000000U >> __builtin_clz(lanes) : 0;
    }
    const int32_t grains =
        space == LF_SPACE_SHARED ? (int32_t)lf_max(t.bytes >> worker->executable->shared_grain, 1) : 0;
    worker->fuel -= (int64_t)__builtin_popcount(lanes) * (2 + grains * (t.op == LF_OP_ATOMIC ? 6 : 3));
    FOR_EACH_LANE(lane, lanes)
        lf_set_lane(t.values, lane, transfer_lane(&t, lane));
}

void lf_transfer_windows(const lf_transfer *transfer, uint32_t lanes)
{
    transfer_windows(transfer, lanes);
}
