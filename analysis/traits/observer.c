/* Watching one block run, and cutting short the loops that would take too long. */
#include "analysis/interpreter/arithmetic.h"
#include "analysis/interpreter/warp.h"
#include "analysis/traits/counts.h"

enum {
    BASE_BUDGET = 5000000,
    BUDGET_PER_INSTRUCTION = 1000, /* so that any kernel gets through its code once */
    MEMORY = 128 << 20,
    SMEM_ROOM = 232 << 10,
    DOUBTFUL_TRIPS = 2,
    TRIPS_BEFORE_A_LEAP = 12,
    AIMLESS_TRIPS = 256 /* with no end in sight */
};

/* How far apart the sides of a loop's comparison are, for one warp. */
typedef struct trend {
    int64_t gaps[LF_WARP_SIZE], steps[LF_WARP_SIZE];
    uint32_t steady; /* lanes */
    int64_t trips;
} trend;

typedef struct counter {
    lf_observer observer;
    const lf_flow *flow;
    lf_counts *counts;
    lf_arena *arena;
    uint64_t unknown;
    trend **trends;               /* by a block that may leave a loop, then by warp */
    int32_t splits[LF_MAX_WARPS]; /* the branch that divided each warp, plus 1 */
} counter;

static void count_access(counter *c, const lf_warp *warp, const lf_step *step, uint32_t lanes)
{
    const lf_site *site = c->flow->sites[step->index];
    lf_lanes addresses;
    const bool windowed = lf_find_addresses(warp, step, step->op == LF_OP_COPY, lanes, &addresses) != 0;
    const bool generic = step->instruction->space == LF_SPACE_GENERIC && site->space == LF_SPACE_GLOBAL;
    const uint32_t first = lf_first_lane(lanes), base = warp->number * LF_WARP_SIZE;
    const lf_ptx_space space =
        generic && windowed ? (lf_ptx_space)(addresses.high[first] - LF_WINDOW_TAG) : site->space;
    if (space != LF_SPACE_GLOBAL && space != LF_SPACE_SHARED)
        return;
    lf_access_counts **kept = &c->counts->accesses[step->index];
    if (!*kept) {
        const size_t threads = space == LF_SPACE_GLOBAL ? (size_t)lf_shape_volume(c->counts->launch.block) : 0;
        const lf_access_counts fresh = {space, lf_arena_alloc(c->arena, threads, sizeof(uint64_t)),
                                        .lowest = UINT64_MAX, .leader = (int32_t)(base + first)};
        *kept = fresh.firsts ? lf_arena_copy(c->arena, &fresh, sizeof fresh) : NULL;
    }
    lf_access_counts *counts = *kept;
    if (!counts || counts->space != space)
        return;
    lf_count_request(counts, &addresses, lanes, site->bytes);
    c->counts->writes |= space == LF_SPACE_GLOBAL && lf_writes(step->op);
    FOR_EACH_LANE(lane, space == LF_SPACE_GLOBAL ? lanes : 0) {
        const uint64_t address = lf_lane(&addresses, lane);
        if ((int32_t)(base + lane) == counts->leader) {
            counts->second = counts->second || !counts->last ? counts->second : address;
            counts->last = address;
        }
        counts->threads += !counts->firsts[base + lane];
        counts->firsts[base + lane] = counts->firsts[base + lane] ? counts->firsts[base + lane] : address;
        counts->lowest = address < counts->lowest ? address : counts->lowest;
        counts->highest = address > counts->highest ? address : counts->highest;
    }
}

/* Whether a block may leave its loop, and if so by which value of its guard. */
static bool is_exit(const lf_flow *flow, int32_t position, bool *leaves_if)
{
    const lf_ptx_block *block = &flow->graph.blocks[position];
    const lf_ptx_instruction *last = lf_instruction(flow, block->end - 1);
    if (block->loop == LF_PTX_NONE || !last->guarded || (last->op != LF_OP_BRANCH && last->op != LF_OP_RETURN))
        return false;
    const bool taken = lf_in_loop(&flow->graph, block->loop, block->taken);
    *leaves_if = taken == last->guard.negated;
    return taken != lf_in_loop(&flow->graph, block->loop, block->next);
}

static trend *trend_of(const counter *c, int32_t position, const lf_warp *warp)
{
    if (!c->trends[position])
        c->trends[position] = lf_arena_alloc(c->arena, (size_t)warp->block->warp_count, sizeof(trend));
    return c->trends[position] ? &c->trends[position][warp->number] : NULL;
}

static int32_t exit_comparison(const lf_flow *flow, int32_t position)
{
    const int32_t index = flow->definitions[lf_guard_value(flow, flow->graph.blocks[position].end - 1)];
    const lf_ptx_instruction *comparison = index == LF_PTX_NONE ? NULL : lf_instruction(flow, index);
    const bool plain = comparison && comparison->op == LF_OP_SETP && !lf_ptx_is_real(comparison->type) &&
                       comparison->input_count == 2 && flow->block_of[index] == position;
    return plain ? index : LF_PTX_NONE;
}

static void follow(trend *t, const lf_warp *warp, const lf_step *step, uint32_t lanes)
{
    lf_ptx_type type = step->instruction->type;
    type.kind = type.kind == 'u' ? 'u' : 's';
    t->steady = 0;
    FOR_EACH_LANE(lane, lanes) {
        const uint64_t gap = lf_extend(lf_lane(lf_input(warp, step->inputs[0]), lane), type) -
                             lf_extend(lf_lane(lf_input(warp, step->inputs[1]), lane), type);
        const int64_t change = (int64_t)(gap - (uint64_t)t->gaps[lane]);
        const bool closing = change != INT64_MIN && gap != (uint64_t)INT64_MIN &&
                             (change < 0 ? (int64_t)gap >= 0 : change > 0 && (int64_t)gap <= 0);
        t->steady |= (uint32_t)(change == t->steps[lane] && closing) << lane;
        t->gaps[lane] = (int64_t)gap;
        t->steps[lane] = change;
    }
}

static double trips_left(unsigned comparison, int64_t gap, int64_t step)
{
    const int64_t distance = lf_max(gap, -gap), speed = lf_max(step, -step), whole = distance / speed;
    const bool now = comparison & (gap < 0   ? LF_LESS
                                   : gap > 0 ? LF_GREATER
                                             : LF_EQUAL),
               at_zero = comparison & LF_EQUAL;
    return (double)whole + (distance % speed != 0 || now == at_zero);
}

static void pass_exit(counter *c, lf_warp *warp, const lf_step *step, uint32_t lanes, bool leaves_if)
{
    const int32_t position = c->flow->block_of[step->index], header = c->flow->graph.blocks[position].loop;
    const lf_loop *facts = &c->flow->loops[header];
    lf_loop_counts *loop = &c->counts->loops[header];
    trend *t = trend_of(c, position, warp);
    if (!t || step->guard < 0)
        return;
    const uint32_t staying = lanes & (lf_true_lanes(&warp->registers[step->guard]) ^ (leaves_if ? UINT32_MAX : 0));
    const bool doubtful =
        facts->exits.sources & LF_FROM_POLL || (facts->exits.inputs & c->unknown && !facts->grid_stride);
    t->trips = staying ? t->trips + 1 : 0;
    const bool leaps = c->counts->leapt && !doubtful && t->trips >= TRIPS_BEFORE_A_LEAP && !(staying & ~t->steady);
    const bool aimless = c->counts->leapt && t->trips >= AIMLESS_TRIPS;
    const bool ends = leaps || aimless || (doubtful && t->trips >= DOUBTFUL_TRIPS);
    if (exit_comparison(c->flow, position) != LF_PTX_NONE && (!loop->visits || loop->exit_block == position)) {
        loop->exit_block = position;
        loop->visits += __builtin_popcount(lanes);
        loop->stays += ends ? 0 : __builtin_popcount(staying);
    }
    FOR_EACH_LANE(lane, ends ? staying : 0) {
        warp->registers[step->guard].low[lane] = leaves_if;
        if (leaps)
            loop->skipped += trips_left(lf_instruction(c->flow, exit_comparison(c->flow, position))->comparison,
                                        t->gaps[lane], t->steps[lane]);
    }
    loop->uncounted |= aimless && !leaps;
    t->trips = ends ? 0 : t->trips;
}

static void count_idle_lanes(counter *c, const lf_warp *warp, const lf_step *step, uint32_t lanes, uint32_t active)
{
    const int64_t launched =
        lf_min(lf_shape_volume(c->counts->launch.block) - (int64_t)warp->number * LF_WARP_SIZE, LF_WARP_SIZE);
    const int64_t idle = launched - __builtin_popcount(lanes),
                  cost = lf_max(step->instruction->cost, lf_ptx_is_access(step->op));
    int32_t *split = &c->splits[warp->number];
    c->counts->issued += (double)(launched * cost);
    if (idle > 0 && *split)
        c->counts->idle[*split - 1] += (double)(idle * cost);
    if (idle == 0 && active && active != lanes && (step->op == LF_OP_BRANCH || step->op == LF_OP_RETURN))
        *split = step->index + 1;
}

static void see(lf_observer *observer, lf_warp *warp, const lf_step *step, uint32_t lanes)
{
    counter *c = (counter *)observer;
    const int32_t position = c->flow->block_of[step->index];
    const bool jumps = step->op == LF_OP_BRANCH || step->op == LF_OP_RETURN;
    bool leaves_if;
    if ((jumps || (step->op == LF_OP_SETP && c->counts->leapt)) && is_exit(c->flow, position, &leaves_if)) {
        if (jumps)
            pass_exit(c, warp, step, lanes, leaves_if);
        else if (exit_comparison(c->flow, position) == step->index && trend_of(c, position, warp))
            follow(trend_of(c, position, warp), warp, step, lanes);
    }
    const uint32_t active = lf_guarded_lanes(warp, step, lanes);
    c->counts->executions[step->index] += __builtin_popcount(jumps ? lanes : active);
    count_idle_lanes(c, warp, step, lanes, active);
    if (active && lf_ptx_is_access(step->op))
        count_access(c, warp, step, active);
}

double lf_leap_factor(const lf_loop_counts *loop, int32_t block)
{
    const double made = block <= loop->exit_block ? loop->visits : loop->stays;
    return loop->skipped > 0 && made > 0 ? (made + loop->skipped) / made : 1;
}

static void mark_unfinished(const lf_flow *flow, const lf_counts *counts, int32_t instruction)
{
    const lf_ptx_block *blocks = flow->graph.blocks;
    for (int32_t loop = instruction == LF_PTX_NONE ? LF_PTX_NONE : blocks[flow->block_of[instruction]].loop;
         loop != LF_PTX_NONE; loop = blocks[loop].outer_loop)
        counts->loops[loop].uncounted = true;
}

const lf_counts *lf_count_block(const lf_prepared *kernel, const lf_list *arguments, uint64_t unknown,
                                lf_geometry launch, lf_dim3 position, bool leaps)
{
    const lf_flow *flow = &kernel->flow;
    const size_t instructions = (size_t)flow->program.instruction_count, blocks = (size_t)flow->graph.block_count;
    lf_counts *counts = lf_arena_new_root(sizeof *counts);
    if (!counts)
        return NULL;
    lf_arena *arena = lf_arena_of(counts);
    *counts = (lf_counts){.launch = launch,
                          .position = position,
                          .executions = lf_arena_alloc(arena, instructions, sizeof(double)),
                          .idle = lf_arena_alloc(arena, instructions, sizeof(double)),
                          .accesses = lf_arena_alloc(arena, instructions, sizeof(lf_access_counts *)),
                          .loops = lf_arena_alloc(arena, blocks, sizeof(lf_loop_counts)),
                          .leapt = leaps};
    counter c = {{see}, flow, counts, arena, unknown, lf_arena_alloc(arena, blocks, sizeof(trend *)), {0}};
    const lf_generated memory = lf_generated_memory(0, LF_WIDEST_INDICES, true);
    const lf_run_request request = {.executable = &kernel->executable,
                                    .grid = launch.grid,
                                    .block = launch.block,
                                    .boxes = &(lf_box){position, {1, 1, 1}},
                                    .box_count = 1,
                                    .smem_room = SMEM_ROOM,
                                    .parameters = lf_pack_arguments(arena, kernel, arguments),
                                    .source = &memory.source,
                                    .lenient = true,
                                    .budget = BASE_BUDGET + BUDGET_PER_INSTRUCTION * (int64_t)instructions,
                                    .memory = MEMORY,
                                    .observer = &c.observer};
    const lf_run *run = lf_arena_failed(arena) ? NULL : lf_execute(&request);
    const lf_fault fault = run ? run->fault : (lf_fault){0};
    counts->steps = run ? run->steps : 0;
    const lf_status status = run ? LF_OK : LF_ERROR_MEMORY;
    lf_free(run);
    if (fault.stop && !leaps) {
        lf_free(counts);
        return lf_count_block(kernel, arguments, unknown, launch, position, true);
    }
    if (fault.stop)
        mark_unfinished(flow, counts, fault.instruction);
    return lf_arena_finish(counts, status, NULL) == LF_OK ? counts : NULL;
}
