/* Shuffles, votes and the other instructions in which the lanes of a warp take part together. */
#include "analysis/interpreter/arithmetic.h"
#include "analysis/interpreter/warp.h"

static const lf_lanes *member_masks(const lf_warp *warp, const lf_warp_step *step)
{
    const int32_t input = step->op == LF_OP_SHUFFLE                                ? 3
                          : step->op == LF_OP_WARP_SYNC || step->op == LF_OP_ELECT ? 0
                                                                                   : 1;
    return input < step->instruction->input_count ? lf_input(warp, step->inputs[input]) : NULL;
}

uint32_t lf_members(const lf_warp *warp, const lf_warp_step *step, uint32_t lanes)
{
    const lf_lanes *masks = member_masks(warp, step);
    uint32_t members = 0;
    FOR_EACH_LANE(lane, masks ? lanes : 0)
        members |= masks->low[lane];
    return members & warp->alive;
}

void lf_sync_lanes(lf_warp *warp, uint32_t lanes)
{
    const uint32_t now = ++warp->worker->clock;
    FOR_EACH_LANE(lane, lanes)
        warp->synced[lane] = now;
}

/* The lane that a shuffle reads, or -1 if that is out of range. */
static int32_t partner(lf_ptx_mode mode, int32_t lane, uint32_t operand, uint32_t limits)
{
    const int32_t distance = (int32_t)(operand & 31), segment = (int32_t)(limits >> 8 & 31);
    const int32_t first = lane & segment, edge = first | ((int32_t)(limits & 31) & ~segment);
    const int32_t source = mode == LF_MODE_UP          ? lane - distance
                           : mode == LF_MODE_DOWN      ? lane + distance
                           : mode == LF_MODE_BUTTERFLY ? lane ^ distance
                                                       : first | (distance & ~segment);
    return (mode == LF_MODE_UP ? source >= edge : source <= edge) ? source : -1;
}

static void shuffle(const lf_warp *warp, const lf_warp_step *step, uint32_t lanes, lf_lanes results[2])
{
    const lf_lanes *values = lf_input(warp, step->inputs[0]), *operands = lf_input(warp, step->inputs[1]);
    const lf_lanes *limits = lf_input(warp, step->inputs[2]);
    FOR_EACH_LANE(lane, lanes) {
        const int32_t source = partner(step->instruction->mode, (int32_t)lane, operands->low[lane], limits->low[lane]);
        const uint32_t from = source < 0 ? lane : (uint32_t)source;
        results[0].low[lane] = lanes >> from & 1 ? values->low[from] : (uint32_t)lf_undefined_value(warp, step);
        results[1].low[lane] = source >= 0;
    }
}

static uint32_t vote(lf_ptx_mode mode, uint32_t members, uint32_t ayes)
{
    return mode == LF_MODE_BALLOT ? ayes
           : mode == LF_MODE_ANY  ? ayes != 0
                                  : ayes == members || (mode == LF_MODE_UNIFORM && ayes == 0);
}

static uint32_t match(const lf_warp_step *step, const lf_lanes *values, uint32_t members, uint32_t lane)
{
    uint32_t same = 0;
    FOR_EACH_LANE(other, members)
        same |= (uint32_t)!lf_low_bits(lf_lane(values, lane) ^ lf_lane(values, other), step->instruction->type.bits)
                << other;
    return step->instruction->mode == LF_MODE_ALL && same != members ? 0 : same;
}

static uint32_t reduce(const lf_warp_step *step, const lf_lanes *values, uint32_t members)
{
    uint64_t total =
        values->low[lf_first_lane(members)] & (step->instruction->suffixes & LF_PTX_ABSOLUTE ? INT32_MAX : UINT32_MAX);
    FOR_EACH_LANE(lane, members & (members - 1))
        total = lf_combine(step->instruction, total, values->low[lane], 0);
    return (uint32_t)total;
}

static void gather(const lf_warp *warp, const lf_warp_step *step, uint32_t lanes, lf_lanes results[2])
{
    const lf_lanes *masks = member_masks(warp, step), *values = lf_input(warp, step->inputs[0]);
    const uint32_t ayes = step->op == LF_OP_VOTE ? lf_predicate_input(warp, step, 0) : 0;
    uint32_t reduced = 0, total = 0;
    FOR_EACH_LANE(lane, lanes) {
        /* PTX wants a lane in its own mask. Programs that leave it out of a vote count on its not being asked. */
        const uint32_t members = ((masks ? masks->low[lane] : lanes) & lanes) | (uint32_t)(step->op != LF_OP_VOTE)
                                                                                    << lane;
        if (step->op == LF_OP_REDUX && members != reduced)
            total = reduce(step, values, reduced = members);
        results[0].low[lane] = step->op == LF_OP_VOTE    ? vote(step->instruction->mode, members, ayes & members)
                               : step->op == LF_OP_MATCH ? match(step, values, members, lane)
                               : step->op == LF_OP_REDUX ? total
                               : step->op == LF_OP_ELECT ? lf_first_lane(members)
                                                         : lanes;
        results[1].low[lane] = step->op == LF_OP_ELECT ? results[0].low[lane] == lane : results[0].low[lane] != 0;
    }
}

void lf_run_collective(lf_warp *warp, const lf_warp_step *step, uint32_t lanes)
{
    lf_lanes results[2] = {0};
    warp->worker->fuel -= (int64_t)LF_WARP_SIZE * (step->op == LF_OP_MATCH ? 12 : step->op == LF_OP_REDUX ? 8 : 1);
    if (step->op == LF_OP_SHUFFLE)
        shuffle(warp, step, lanes, results);
    else if (step->op != LF_OP_WARP_SYNC)
        gather(warp, step, lanes, results);
    for (int32_t i = 0; i < lf_min(step->instruction->result_count, 2); i++)
        lf_blend(&warp->registers[step->results[i]], &results[i], lanes);
    /* Only bar.warp.sync promises to order memory, but lanes that have met for any of these are in step. */
    if (member_masks(warp, step))
        lf_sync_lanes(warp, lanes);
}
