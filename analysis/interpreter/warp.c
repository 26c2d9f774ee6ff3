/* The paths of a warp: those earliest in the code go first, and paths that come to one step merge. */
#include "analysis/interpreter/warp.h"

lf_fault *lf_raise(const lf_warp *warp, const lf_warp_step *step, uint32_t lane, lf_stop stop)
{
    lf_execution *run = warp->worker->run;
    if (run->fault.stop || (warp->worker->request->lenient && stop != LF_STOP_BUDGET))
        return NULL;
    run->fault = (lf_fault){.stop = stop,
                            .instruction = step->index,
                            .block = warp->block->position,
                            .thread = (int32_t)(warp->number * LF_WARP_SIZE + lane),
                            .variable = LF_PTX_NONE};
    return &run->fault;
}

void lf_note_race(lf_execution *run, lf_race race)
{
    int32_t i = 0;
    while (i < run->race_count && run->races[i].region != race.region)
        i++;
    if (i < LF_MAX_RACES && (i == run->race_count || race.scope > run->races[i].scope))
        run->races[i] = race;
    run->race_count += i == run->race_count && i < LF_MAX_RACES;
}

uint64_t lf_undefined_value(const lf_warp *warp, const lf_warp_step *step)
{
    lf_execution *run = warp->worker->run;
    run->undefined_read = run->undefined_read == LF_PTX_NONE ? step->index : run->undefined_read;
    return warp->worker->request->undefined * UINT64_C(0x0101010101010101);
}

/* Lanes that wait for others look again when those come. */
static void park(lf_warp *warp, lf_path path)
{
    for (lf_path *other = warp->paths; path.lanes && other < warp->paths + warp->path_count; other++) {
        if (other->step == path.step && (other->wait == LF_AT_BARRIER) == (path.wait == LF_AT_BARRIER)) {
            other->lanes |= path.lanes;
            other->wait = path.wait == LF_AT_BARRIER ? LF_AT_BARRIER : LF_READY;
            return;
        }
    }
    if (path.lanes)
        warp->paths[warp->path_count++] = path;
}

static lf_path take(lf_warp *warp, lf_path *parked)
{
    const lf_path path = *parked;
    *parked = warp->paths[--warp->path_count];
    return path;
}

static lf_path *first_path(lf_warp *warp, lf_wait wait, int32_t from)
{
    lf_path *first = NULL;
    for (lf_path *path = warp->paths; path < warp->paths + warp->path_count; path++)
        if (path->wait == wait && path->step >= from && (!first || path->step < first->step))
            first = path;
    return first;
}

static void retire(lf_warp *warp, uint32_t lanes)
{
    warp->alive &= ~lanes;
    for (lf_path *path = warp->paths; path < warp->paths + warp->path_count; path++)
        path->wait = path->wait == LF_AT_WARP_SYNC ? LF_READY : path->wait;
}

static void skip_unknown(lf_warp *warp, const lf_warp_step *step, uint32_t lanes)
{
    lf_lanes one;
    lf_broadcast(&one, 1);
    lf_raise(warp, step, lf_first_lane(lanes), LF_STOP_UNSUPPORTED);
    warp->worker->fuel -= step->instruction->result_count;
    for (int32_t i = 0; i < step->instruction->result_count; i++)
        lf_blend(&warp->registers[step->results[i]], &one, lanes);
}

/* Any step but a branch. Returns the lanes that do not go on to the next. If they wait there, it sets `polled`. */
static uint32_t execute(lf_warp *warp, const lf_warp_step *step, int32_t position, uint32_t lanes, int32_t *polled)
{
    const bool direct = (step->op == LF_OP_OTHER || step->instruction->call_operands) && warp->worker->request->direct;
    const lf_progress_made made = direct ? lf_run_direct_step(warp, step, lanes) : LF_STEP_UNKNOWN;
    if (made == LF_STEP_POLLED || made == LF_STEP_BLOCKED) {
        *polled = position + (made == LF_STEP_POLLED);
        park(warp, (lf_path){*polled, lanes, LF_READY});
        return lanes;
    }
    if (made == LF_STEP_DONE && step->op != LF_OP_TRAP)
        return 0;
    if (lf_ptx_is_access(step->op)) {
        lf_run_access(warp, step, lanes);
    } else if (lf_ptx_is_arithmetic(step->op)) {
        lf_run_scalars(warp, step, lanes);
    } else if (step->op == LF_OP_BARRIER ||
               (lf_ptx_is_collective(step->op) && lf_members(warp, step, lanes) & ~lanes)) {
        park(warp, (lf_path){position, lanes, step->op == LF_OP_BARRIER ? LF_AT_BARRIER : LF_AT_WARP_SYNC});
        return lanes;
    } else if (lf_ptx_is_collective(step->op)) {
        lf_run_collective(warp, step, lanes);
    } else if (step->op == LF_OP_RETURN || step->op == LF_OP_TRAP) {
        if (step->op == LF_OP_TRAP)
            lf_raise(warp, step, lf_first_lane(lanes), LF_STOP_TRAP);
        retire(warp, lanes);
        return lanes;
    } else if (step->op == LF_OP_OTHER) {
        skip_unknown(warp, step, lanes);
    }
    return 0;
}

/* The next step at which other lanes are. */
static int32_t next_meeting(const lf_warp *warp, int32_t from)
{
    int32_t step = warp->worker->executable->step_count;
    for (const lf_path *path = warp->paths; path < warp->paths + warp->path_count; path++)
        if (path->wait != LF_AT_BARRIER && path->step > from && path->step < step)
            step = path->step;
    return step;
}

/*
 * On a GPU the warps leave a barrier together, and many programs count on it: they read a result from shared memory and
 * soon use its place again, with no barrier between. So in a direct run all get to their first store before any makes
 * it.
 */
static bool gives_way_at(lf_warp *warp, const lf_warp_step *step)
{
    if (!warp->gives_way || step->op != LF_OP_STORE || !step->instruction ||
        (step->instruction->space != LF_SPACE_SHARED && step->instruction->space != LF_SPACE_GENERIC))
        return false;
    warp->gives_way = false;
    warp->worker->changes++;
    return true;
}

/* Until it meets or passes another path. Returns the step up to which the warp's turn is over, or LF_PTX_NONE. */
LF_VECTORISED static int32_t run_path(lf_warp *warp, lf_path path)
{
    lf_worker *worker = warp->worker;
    lf_observer *observer = worker->request->observer;
    const lf_warp_step *const steps = worker->executable->steps;
    const int32_t end = next_meeting(warp, path.step);
    int32_t polled = LF_PTX_NONE;
    for (bool going = true; going && path.step < end && !lf_stopped(worker);) {
        const lf_warp_step *step = &steps[path.step];
        if (worker->fuel < 0 && !lf_refuel(worker)) {
            lf_raise(warp, step, lf_first_lane(path.lanes), LF_STOP_BUDGET);
            break;
        }
        if (observer && step->instruction)
            observer->see(observer, warp, step, path.lanes);
        if (step->vector_op) {
            const int32_t next = lf_run_vectors(warp, path.step, observer ? path.step + 1 : end, path.lanes);
            worker->fuel -= 2 * (int64_t)(next - path.step);
            path.step = next;
            continue;
        }
        if (gives_way_at(warp, step)) {
            polled = worker->executable->step_count;
            break;
        }
        const uint32_t lanes = lf_guarded_lanes(warp, step, path.lanes);
        worker->fuel -= 2;
        if (step->op == LF_OP_BRANCH && lanes == path.lanes) {
            polled = step->polls ? path.step : LF_PTX_NONE;
            going = !step->polls && warp->path_count == 0;
            path.step = step->target;
            continue;
        }
        uint32_t gone = lanes;
        if (step->op == LF_OP_BRANCH)
            park(warp, (lf_path){step->target, lanes, LF_READY});
        else if (lanes && step->instruction)
            gone = execute(warp, step, path.step, lanes, &polled);
        path = (lf_path){path.step + 1, path.lanes & ~gone, LF_READY};
        going = gone == 0;
    }
    worker->fuel -= warp->path_count;
    park(warp, path);
    return polled;
}

/*
 * Nothing else can run, so the lanes that a waiting path names are elsewhere. Lanes may meet at different copies of
 * bar.warp.sync. Otherwise a GPU may hang or go on without them, which is noted like a race.
 */
static void give_up_waiting(lf_warp *warp, lf_path *waiting)
{
    const lf_warp_step *const steps = warp->worker->executable->steps;
    const lf_warp_step *step = &steps[waiting->step];
    lf_path path = take(warp, waiting);
    uint32_t present = path.lanes;
    for (lf_path *other = warp->paths; step->op == LF_OP_WARP_SYNC && other < warp->paths + warp->path_count; other++) {
        if (other->wait == LF_AT_WARP_SYNC && steps[other->step].op == LF_OP_WARP_SYNC) {
            present |= other->lanes;
            *other = (lf_path){other->step + 1, other->lanes, LF_READY};
        }
    }
    if (lf_members(warp, step, path.lanes) & ~present)
        lf_note_race(warp->worker->run, (lf_race){0, LF_SCOPE_WARP, {step->index, step->index}});
    lf_run_collective(warp, step, present);
    park(warp, (lf_path){path.step + 1, path.lanes, LF_READY});
}

void lf_run_warp(lf_warp *warp)
{
    /* Lanes that poll may be waiting for those that have left their loop, which therefore get a turn. */
    for (int32_t from = 0; !lf_stopped(warp->worker);) {
        lf_path *path = first_path(warp, LF_READY, from);
        if (path) {
            from = (int32_t)lf_max(from, run_path(warp, take(warp, path)) + 1);
            continue;
        }
        path = from == 0 ? first_path(warp, LF_AT_WARP_SYNC, 0) : NULL;
        if (!path)
            return;
        give_up_waiting(warp, path);
    }
}
