/* The barriers in shared memory, and the bulk copies that report to them, in a direct run. A copy is done at once. */
#include "analysis/interpreter/races.h"

/* What we keep in the 64 bits, which PTX leaves opaque. An arrival's token is the barrier before it. */
typedef union mbarrier {
    uint64_t bits;
    struct {
        uint32_t expected : 15, pending : 16, phase : 1;
        int32_t bytes; /* that copies have yet to bring */
    };
} mbarrier;

typedef struct one_thread {
    lf_warp *warp;
    const lf_warp_step *step;
    uint32_t lane;
} one_thread;

static bool has(const one_thread *thread, const char *words)
{
    return lf_token_has(thread->step->instruction->name, words);
}

static uint64_t operand(const one_thread *thread, int32_t input)
{
    return lf_lane(lf_input(thread->warp, thread->step->inputs[input]), thread->lane);
}

static uint64_t address_in(const one_thread *thread, int32_t input)
{
    const lf_ptx_operand *written = &thread->step->instruction->inputs[input];
    return operand(thread, input) + (written->kind == LF_OPERAND_REGISTER ? (uint64_t)written->value : 0);
}

static uint64_t move_word(const one_thread *thread, lf_ptx_op op, uint64_t address, bool shared, uint64_t value)
{
    lf_lanes addresses, operands, values;
    lf_broadcast(&addresses, address);
    lf_broadcast(&operands, value);
    lf_broadcast(&values, 0);
    const lf_transfer word = {thread->warp,          thread->step,     op, 8, .addresses = &addresses,
                              .operands = &operands, .values = &values};
    lf_transfer_directly(&word, 1U << thread->lane, (uint32_t)shared << thread->lane);
    return lf_lane(&values, thread->lane);
}

static mbarrier load(const one_thread *thread, int32_t input)
{
    return (mbarrier){move_word(thread, LF_OP_LOAD, address_in(thread, input), true, 0)};
}

/* Returns it as it was. */
static mbarrier change(const one_thread *thread, int32_t input, uint32_t arrivals, int64_t bytes)
{
    const mbarrier before = load(thread, input);
    mbarrier after = before;
    after.expected = (after.expected - (has(thread, "arrive_drop") ? arrivals : 0)) & INT16_MAX;
    after.pending = (after.pending - arrivals) & UINT16_MAX;
    after.bytes = (int32_t)(after.bytes + bytes);
    if (after.pending == 0 && after.bytes == 0) {
        after.pending = after.expected;
        after.phase = !after.phase;
    }
    move_word(thread, LF_OP_STORE, address_in(thread, input), true, after.bits);
    return before;
}

static void copy_in_bulk(const one_thread *thread)
{
    const bool inwards = has(thread, "bulk.shared");
    const uint64_t to = address_in(thread, 0), from = address_in(thread, 1), size = (uint32_t)operand(thread, 2);
    if ((to | from | size) % 16 != 0)
        lf_raise(thread->warp, thread->step, thread->lane, LF_STOP_MISALIGNED);
    for (uint64_t at = 0; at < size && !lf_stopped(thread->warp->worker); at += 8)
        move_word(thread, LF_OP_STORE, to + at, inwards,
                  move_word(thread, LF_OP_LOAD, from + at, !inwards || !has(thread, ".global"), 0));
    if (inwards)
        change(thread, 3, 0, -(int64_t)size);
}

/* Returns its result, if it has one. */
static uint64_t use_barrier(const one_thread *thread)
{
    const uint32_t count = thread->step->instruction->input_count > 1 ? (uint32_t)operand(thread, 1) : 1;
    const int64_t bytes = has(thread, "expect_tx") ? (int64_t)count : has(thread, "complete_tx") ? -(int64_t)count : 0;
    const mbarrier fresh = {.expected = count & INT16_MAX, .pending = count & INT16_MAX};
    if (has(thread, ".init") || has(thread, ".inval"))
        return move_word(thread, LF_OP_STORE, address_in(thread, 0), true, fresh.bits);
    if (has(thread, "_wait"))
        return load(thread, 0).phase != (has(thread, ".parity") ? count & 1 : (mbarrier){operand(thread, 1)}.phase);
    if (has(thread, "pending_count"))
        return (mbarrier){operand(thread, 0)}.pending;
    if (has(thread, "cp.async") && !has(thread, ".noinc"))
        return 0;
    return change(thread, 0, !has(thread, ".arrive") ? 0 : has(thread, "expect_tx") ? 1 : count, bytes).bits;
}

lf_progress_made lf_run_mbarrier_step(lf_warp *warp, const lf_warp_step *step, uint32_t lanes)
{
    const lf_ptx_instruction *instruction = step->instruction;
    one_thread thread = {warp, step, 0};
    const bool bulk = lf_token_starts(instruction->name, "cp.async.bulk.");
    bool waited_in_vain = false;
    if (bulk && (has(&thread, "_group") && !has(&thread, ".bulk_group")))
        return LF_STEP_DONE;
    if (bulk ? has(&thread, ".tensor") || has(&thread, "multicast") || has(&thread, "cp_mask") ||
                   instruction->input_count < 3 + has(&thread, "bulk.shared") || has(&thread, "prefetch")
             : instruction->input_count < 1 || (!lf_token_starts(instruction->name, "mbarrier.") &&
                                                !lf_token_starts(instruction->name, "cp.async.mbarrier.")))
        return LF_STEP_UNKNOWN;
    FOR_EACH_LANE(lane, lanes) {
        thread.lane = lane;
        if (bulk) {
            copy_in_bulk(&thread);
            continue;
        }
        const uint64_t result = use_barrier(&thread);
        if (instruction->result_count > 0)
            lf_set_lane(&warp->registers[step->results[0]], lane, result);
        waited_in_vain |= !result && has(&thread, "_wait");
    }
    return waited_in_vain ? LF_STEP_POLLED : LF_STEP_DONE;
}
