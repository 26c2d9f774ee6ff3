/*
 * While the two sides of each comparison in a loop move evenly, it is known for how many trips none will change its
 * outcome. A leap moves the counters to the middle of that stretch, makes a few trips that stand for all of it, and
 * moves them to its end. The trips around a change are really made, so remainders and the ends of arrays are exact.
 */
#include "analysis/traits/loops.h"

#include <math.h>

#include "analysis/interpreter/arithmetic.h"

enum {
    DOUBTFUL_TRIPS = 2,
    TRIPS_TO_SEE_A_TREND = 3,
    TRIPS_WHEN_LATE = 32,
    MOST_SAMPLES = 16,    /* trips in a row, so that a branch on the counter's low bits goes each way */
    SAMPLE_EFFORT = 2048, /* of one warp */
    LEAST_SAVING = 40000, /* in steps of the block */
    STEPS_TO_FOLLOW = 12  /* a comparison */
};

/* How far apart the sides of a comparison are, in one warp. */
typedef struct lf_trend {
    double gaps[LF_WARP_SIZE], changes[LF_WARP_SIZE];
    uint32_t lanes, steady;
    int64_t visit; /* of the header, at which it was last seen */
} trend;

/* One warp in one loop. */
typedef struct progress {
    int64_t visits;    /* of the header, ever */
    int64_t trips;     /* made since it came in, or last leapt */
    int64_t effort;    /* of the warp at the last visit */
    int64_t samples;   /* that are yet to be made */
    int64_t skip;      /* trips to pass over before those, and again after them */
    double weight;     /* of each */
    lf_lanes *history; /* of each counter, its values at the last two visits; in a leap the first is its change */
} progress;

/* An integer register that a loop writes and keeps. */
typedef struct counter {
    int32_t slot;
    bool wide;
} counter;

typedef struct lf_loop_state {
    bool doubtful;
    counter *counters;
    int32_t *comparisons;
    size_t counter_count, comparison_count;
    progress *warps;
} loop_state;

lf_loop_watch lf_watch_loops(lf_arena *arena, const lf_executable *executable, uint64_t unknown, bool leaps)
{
    const lf_flow *flow = executable->flow;
    const size_t blocks = (size_t)flow->graph.block_count;
    return (lf_loop_watch){.flow = flow,
                           .unknown = unknown,
                           .leaps = leaps,
                           .uncounted = lf_arena_alloc(arena, blocks, sizeof(bool)),
                           .states = lf_arena_alloc(arena, blocks, sizeof(loop_state *)),
                           .trends = lf_arena_alloc(arena, (size_t)flow->program.instruction_count, sizeof(trend *)),
                           .marks = lf_arena_alloc(arena, (size_t)executable->lasting_slots + 1, sizeof(int32_t))};
}

/* It counts against the run's memory. */
static void *allocate(const lf_warp *warp, size_t count, size_t size)
{
    return lf_worker_alloc(warp->worker, warp->worker->scratch, count + 1, size);
}

static bool ends_a_loop(const lf_flow *flow, int32_t comparison)
{
    return flow->uses[flow->values[comparison][0]] & LF_USE_LOOP;
}

/* Data have no trend. */
static bool is_followed(const lf_flow *flow, const lf_warp_step *step)
{
    return step->op == LF_OP_SETP &&
           (ends_a_loop(flow, step->index) || !(flow->origins[flow->values[step->index][0]].inputs & LF_INPUT_DATA));
}

static void note_step(lf_loop_watch *watch, loop_state *loop, const lf_warp *warp, const lf_warp_step *step,
                      int32_t header)
{
    const lf_flow *flow = watch->flow;
    const lf_ptx_instruction *instruction = step->instruction;
    if (!instruction || instruction->result_count == 0)
        return;
    if (is_followed(flow, step) && flow->graph.blocks[flow->block_of[step->index]].loop == header) {
        watch->trends[step->index] = allocate(warp, (size_t)warp->block->warp_count, sizeof(trend));
        loop->comparisons[loop->comparison_count] = step->index;
        loop->comparison_count += watch->trends[step->index] != NULL;
    }
    const int32_t slot = step->results[0];
    const bool integer = step->op != LF_OP_SETP && instruction->type.kind != 'p' && !lf_ptx_is_real(instruction->type);
    if (integer && slot >= 0 && slot < warp->worker->executable->lasting_slots && watch->marks[slot] != header + 1 &&
        flow->uses[flow->values[step->index][0]] & (LF_USE_ADDRESS | LF_USE_COMPARED | LF_USE_LOOP)) {
        watch->marks[slot] = header + 1;
        loop->counters[loop->counter_count++] =
            (counter){slot, instruction->type.bits == 64 ||
                                (instruction->type.bits == 32 && instruction->suffixes & LF_PTX_WIDE)};
    }
}

/* A loop's steps lie together, from its header's first. NULL if that stopped the run. */
static loop_state *describe_loop(lf_loop_watch *watch, const lf_warp *warp, const lf_warp_step *first, int32_t header)
{
    const lf_flow *flow = watch->flow;
    const lf_executable *executable = warp->worker->executable;
    const lf_loop *facts = &flow->loops[header];
    const bool doubtful =
        facts->exits.sources & LF_FROM_POLL || (facts->exits.inputs & watch->unknown && !facts->grid_stride);
    size_t length = 0;
    while (!doubtful && watch->leaps && first + length < executable->steps + executable->step_count &&
           (!first[length].instruction || lf_in_loop(&flow->graph, header, flow->block_of[first[length].index])))
        length++;
    loop_state *loop = allocate(warp, 0, sizeof *loop);
    const loop_state fresh = {doubtful, allocate(warp, length, sizeof(counter)),
                              allocate(warp, length, sizeof(int32_t)),
                              .warps = allocate(warp, (size_t)warp->block->warp_count, sizeof(progress))};
    if (!loop || !fresh.counters || !fresh.comparisons || !fresh.warps)
        return NULL;
    *loop = fresh;
    for (size_t i = 0; i < length; i++)
        note_step(watch, loop, warp, first + i, header);
    warp->worker->fuel -= 2 * (int64_t)length;
    return loop;
}

static void measure_gaps(const lf_warp *warp, const lf_warp_step *step, double gaps[LF_WARP_SIZE])
{
    const lf_lanes *a = lf_input(warp, step->inputs[0]), *b = lf_input(warp, step->inputs[1]);
    lf_ptx_type type = step->instruction->type;
    if (type.kind == 'f' && type.bits == 64 && !type.paired) {
        for (uint32_t i = 0; i < LF_WARP_SIZE; i++)
            gaps[i] = lf_double_from(lf_lane(a, i)) - lf_double_from(lf_lane(b, i));
    } else if (lf_ptx_is_real(type)) {
        FOR_ALL_LANES(i)
            gaps[i] = type.kind == 'f' ? (double)lf_float_from(a->low[i]) - lf_float_from(b->low[i]) : NAN;
    } else if (type.kind != 'u' && type.bits == 32) { /* the usual case, in a form that is vectorised */
        FOR_ALL_LANES(i)
            gaps[i] = (double)(int32_t)a->low[i] - (double)(int32_t)b->low[i];
    } else {
        type.kind = type.kind == 'u' ? 'u' : 's';
        for (uint32_t i = 0; i < LF_WARP_SIZE; i++)
            gaps[i] = (double)(int64_t)(lf_extend(lf_lane(a, i), type) - lf_extend(lf_lane(b, i), type));
    }
}

void lf_follow_comparison(lf_loop_watch *watch, const lf_warp *warp, const lf_warp_step *step, uint32_t lanes)
{
    if (!watch->trends[step->index])
        return;
    const int32_t header = watch->flow->graph.blocks[watch->flow->block_of[step->index]].loop;
    const progress *p = &watch->states[header]->warps[warp->number];
    trend *t = &watch->trends[step->index][warp->number];
    double gaps[LF_WARP_SIZE];
    uint32_t steady = 0;
    measure_gaps(warp, step, gaps);
    FOR_ALL_LANES(i) {
        const double change = gaps[i] - t->gaps[i];
        steady |= (uint32_t)(change == t->changes[i]) << i;
        t->gaps[i] = gaps[i];
        t->changes[i] = change;
    }
    t->steady = t->visit + 1 == p->visits ? steady & lanes & t->lanes : 0;
    t->lanes = lanes;
    t->visit = p->visits;
    watch->misled |= p->samples > 0 && t->steady != lanes && ends_a_loop(watch->flow, step->index);
    warp->worker->fuel -= STEPS_TO_FOLLOW;
}

/* The coming trips in which no comparison changes its outcome, or 0 if the loop's end is not in sight. */
static double even_stretch(const lf_loop_watch *watch, const loop_state *loop, const lf_warp *warp, uint32_t lanes)
{
    double stretch = INFINITY;
    bool ends = false;
    for (size_t i = 0; i < loop->comparison_count; i++) {
        const trend *t = &watch->trends[loop->comparisons[i]][warp->number];
        const bool decides = ends_a_loop(watch->flow, loop->comparisons[i]);
        if (t->visit != loop->warps[warp->number].visits)
            continue;
        if (decides && lanes & t->lanes & ~t->steady)
            return 0;
        FOR_EACH_LANE(lane, lanes & t->steady) {
            if (t->changes[lane] != 0 && t->gaps[lane] * t->changes[lane] <= 0) {
                const double distance = -t->gaps[lane] / t->changes[lane];
                stretch = distance < stretch ? distance : stretch;
                ends |= decides;
            }
        }
        warp->worker->fuel -= STEPS_TO_FOLLOW;
    }
    return ends && stretch < 0x1p53 ? ceil(stretch) - 1 : 0;
}

/* What did not change evenly is left alone. */
static void find_changes(const loop_state *loop, const lf_warp *warp)
{
    const progress *p = &loop->warps[warp->number];
    for (size_t i = 0; i < loop->counter_count; i++) {
        lf_lanes *older = &p->history[2 * i + (size_t)(p->visits + 1) % 2];
        const lf_lanes *old = &p->history[2 * i + (size_t)p->visits % 2],
                       *now = &warp->registers[loop->counters[i].slot];
        const uint64_t mask = loop->counters[i].wide ? UINT64_MAX : UINT32_MAX;
        for (uint32_t lane = 0; lane < LF_WARP_SIZE; lane++) {
            const uint64_t change = (lf_lane(now, lane) - lf_lane(old, lane)) & mask;
            const bool even = change == ((lf_lane(old, lane) - lf_lane(older, lane)) & mask);
            lf_set_lane(&p->history[2 * i], lane, even ? change : 0);
        }
    }
}

static void skip_trips(const lf_loop_watch *watch, const loop_state *loop, lf_warp *warp, uint32_t lanes)
{
    const progress *p = &loop->warps[warp->number];
    for (size_t i = 0; i < loop->counter_count; i++) {
        lf_lanes *value = &warp->registers[loop->counters[i].slot];
        FOR_EACH_LANE(lane, lanes) {
            const uint64_t moved = lf_lane(value, lane) + lf_lane(&p->history[2 * i], lane) * (uint64_t)p->skip;
            value->low[lane] = (uint32_t)moved;
            value->high[lane] = loop->counters[i].wide ? (uint32_t)(moved >> 32) : value->high[lane];
        }
    }
    for (size_t i = 0; i < loop->comparison_count; i++) {
        trend *t = &watch->trends[loop->comparisons[i]][warp->number];
        FOR_ALL_LANES(lane)
            t->gaps[lane] += t->changes[lane] * (double)p->skip;
    }
    warp->worker->fuel -= STEPS_TO_FOLLOW * (int64_t)(loop->counter_count + loop->comparison_count);
}

static void try_leap(const lf_loop_watch *watch, const loop_state *loop, lf_warp *warp, uint32_t lanes)
{
    progress *p = &loop->warps[warp->number];
    const int64_t effort = watch->efforts[warp->number] - p->effort;
    const double stretch = even_stretch(watch, loop, warp, lanes);
    int64_t samples = MOST_SAMPLES;
    while (samples > 1 && samples * effort > SAMPLE_EFFORT)
        samples /= 2;
    const int64_t skip = ((int64_t)stretch - samples) / 2;
    if (2 * (double)skip * (double)effort * warp->block->warp_count < LEAST_SAVING)
        return;
    p->samples = samples;
    p->skip = skip;
    p->weight = (double)(samples + 2 * skip) / (double)samples;
    find_changes(loop, warp);
    skip_trips(watch, loop, warp, lanes);
}

static void remember_counters(const loop_state *loop, const lf_warp *warp)
{
    progress *p = &loop->warps[warp->number];
    if (!p->history)
        p->history = allocate(warp, 2 * loop->counter_count, sizeof(lf_lanes));
    for (size_t i = 0; p->history && i < loop->counter_count; i++)
        p->history[2 * i + (size_t)(p->visits + 1) % 2] = warp->registers[loop->counters[i].slot];
    warp->worker->fuel -= 2 * (int64_t)loop->counter_count;
}

static void visit_header(lf_loop_watch *watch, const loop_state *loop, lf_warp *warp, uint32_t lanes, bool again)
{
    progress *p = &loop->warps[warp->number];
    p->trips = again ? p->trips + 1 : 0;
    if (p->samples > 0) {
        watch->misled |= !again;
        p->trips = 0;
        if (--p->samples == 0)
            skip_trips(watch, loop, warp, lanes);
    } else if (loop->comparison_count > 0 && p->trips > 0) {
        if (p->trips >= TRIPS_TO_SEE_A_TREND && p->history)
            try_leap(watch, loop, warp, lanes);
        if (p->samples == 0)
            remember_counters(loop, warp);
    }
    p->visits++;
    p->effort = watch->efforts[warp->number];
}

double lf_enter_block(lf_loop_watch *watch, lf_warp *warp, const lf_warp_step *step, uint32_t lanes, int32_t from)
{
    const lf_ptx_graph *graph = &watch->flow->graph;
    const int32_t position = watch->flow->block_of[step->index];
    if (graph->blocks[position].loop == position && step->index == graph->blocks[position].first) {
        if (!watch->states[position])
            watch->states[position] = describe_loop(watch, warp, step, position);
        if (watch->states[position])
            visit_header(watch, watch->states[position], warp, lanes, lf_in_loop(graph, position, from));
    }
    double weight = 1;
    for (int32_t at = graph->blocks[position].loop; at != LF_PTX_NONE; at = graph->blocks[at].outer_loop) {
        const progress *p = watch->states[at] ? &watch->states[at]->warps[warp->number] : NULL;
        weight *= p && p->samples > 0 ? p->weight : 1;
    }
    return weight;
}

/* The later it is, the fewer trips a loop gets. The code behind it is then still reached. */
static bool has_had_its_time(const progress *p, const lf_worker *worker)
{
    const int64_t spent = worker->request->budget - worker->fuel;
    return p->samples == 0 && spent > LF_PATIENCE &&
           p->trips >= (spent > 2 * (int64_t)LF_PATIENCE ? TRIPS_TO_SEE_A_TREND : TRIPS_WHEN_LATE);
}

void lf_pass_branch(lf_loop_watch *watch, lf_warp *warp, const lf_warp_step *step, uint32_t lanes)
{
    const lf_ptx_graph *graph = &watch->flow->graph;
    const lf_ptx_block *block = &graph->blocks[watch->flow->block_of[step->index]];
    if (block->loop == LF_PTX_NONE || !watch->states[block->loop] || !step->guarded || step->guard < 0)
        return;
    const bool stays_if_taken = lf_in_loop(graph, block->loop, block->taken);
    if (stays_if_taken == lf_in_loop(graph, block->loop, block->next))
        return;
    const loop_state *loop = watch->states[block->loop];
    const progress *p = &loop->warps[warp->number];
    if (p->samples == 0 && !(loop->doubtful ? p->trips + 1 >= DOUBTFUL_TRIPS : has_had_its_time(p, warp->worker)))
        return;
    const bool leaves_if = stays_if_taken == step->instruction->guard.negated;
    const uint32_t staying = lanes & (lf_true_lanes(&warp->registers[step->guard]) ^ (leaves_if ? UINT32_MAX : 0));
    if (p->samples > 0) {
        watch->misled |= staying != lanes;
        return;
    }
    watch->uncounted[block->loop] |= staying && !loop->doubtful;
    FOR_EACH_LANE(lane, staying)
        warp->registers[step->guard].low[lane] = leaves_if;
}
