/*
 * Bayesian optimisation on top of the model. The logarithm of measured over predicted time is taken as a Gaussian
 * process over the logarithms of the launch's extents, so each measurement corrects the model for similar launches.
 */
#include "launchfit/search.h"

#include "advisor/advice/advice.h"
#include "model/duration_math.h"
#include "support/error.h"
#include "support/growable.h"

enum {
    FEATURES = 5
};

/* Standard deviations of that logarithm: in common to all launches, between unlike ones, and of one by itself. */
static const double common_spread = 30, shape_spread = 0.15, own_spread = 0.03;
/* In doublings, how far apart two launches are before one says little about the other. */
static const double reach = 1.5;
/* A failure counts as a slow run in the order of asking, since its neighbours often fail too. */
static const double failure_slowdown = 1.5;

typedef struct trial {
    lf_choice choice; /* first, so that a pointer to it is one to the trial */
    double features[FEATURES];
    double mean, variance; /* of the logarithm of its time, given what has been told */
    double *loadings;      /* its covariance with each measurement so far, with the earlier ones taken out */
    bool told;
} trial;

struct lf_search {
    trial *trials;
    size_t count, updates;
    const trial *best;
    double best_time;
};

static double prior_covariance(const trial *a, const trial *b)
{
    double distance = 0;
    for (int i = 0; i < FEATURES; i++)
        distance += (a->features[i] - b->features[i]) * (a->features[i] - b->features[i]);
    return common_spread * common_spread + shape_spread * shape_spread * exp(-distance / (2 * reach * reach)) +
           (a == b ? own_spread * own_spread : 0);
}

static lf_status add_trial(lf_search *search, const lf_choice *given, size_t capacity, lf_error *error)
{
    trial *added = &search->trials[search->count++];
    added->choice = (lf_choice)LF_CHOICE_INIT;
    LF_TRY(lf_adopt_struct(&added->choice, given, "lf_choice", error));
    const lf_choice *choice = &added->choice;
    if (lf_shape_volume(choice->block) <= 0 || !(choice->score > 0) || !isfinite(choice->score))
        return lf_fail(error, LF_ERROR_ARGUMENT, "candidate %zu needs a block and a positive score", search->count);
    const double threads = log2((double)lf_shape_volume(choice->block));
    const double features[FEATURES] = {log2((double)choice->block.x) * M_SQRT1_2,
                                       log2((double)choice->block.z) * M_SQRT1_2, threads * M_SQRT1_2,
                                       (threads + log2((double)lf_max(1, lf_shape_volume(choice->grid)))) / 2,
                                       lf_is_power_of_two(lf_shape_volume(choice->block)) ? 0 : 1};
    for (int i = 0; i < FEATURES; i++)
        added->features[i] = features[i];
    added->mean = log(choice->score);
    added->variance = prior_covariance(added, added);
    added->loadings = lf_arena_alloc(lf_arena_of(search), capacity, sizeof *added->loadings);
    return added->loadings ? LF_OK : lf_fail_memory(error);
}

lf_status lf_search_among(const lf_choice *const *candidates, size_t count, lf_search **search, lf_error *error)
{
    *search = NULL;
    LF_TRY(lf_check_range("the number of candidates", (int64_t)count, 0, LF_MAX_CANDIDATES, error));
    lf_search *made = lf_arena_new_root(sizeof *made);
    if (!made)
        return lf_fail_memory(error);
    made->trials = lf_arena_alloc(lf_arena_of(made), count + 1, sizeof *made->trials);
    lf_status status = LF_OK;
    for (size_t i = 0; made->trials && status == LF_OK && i < count; i++)
        status = add_trial(made, candidates[i], count, error);
    LF_TRY(lf_arena_finish(made, status, error));
    *search = made;
    return LF_OK;
}

lf_status lf_search_plan(const lf_plan *plan, lf_search **search, lf_error *error)
{
    lf_arena *scratch = lf_arena_new();
    if (!scratch)
        return lf_fail_memory(error);
    const lf_list all = lf_list_candidates(scratch, plan, true);
    const size_t count = all.count < LF_MAX_CANDIDATES ? all.count : LF_MAX_CANDIDATES;
    const lf_status status = lf_arena_failed(scratch) ? lf_fail_memory(error)
                                                      : lf_search_among(LF_ITEMS(lf_choice, all), count, search, error);
    lf_arena_free(scratch);
    return status;
}

lf_status lf_search_start(const lf_device *device, const lf_kernel *kernel, const lf_problem *problem,
                          lf_search **search, lf_error *error)
{
    lf_plan plan;
    *search = NULL;
    LF_TRY(lf_make_plan(device, kernel, problem, &plan, error));
    return lf_search_plan(&plan, search, error);
}

size_t lf_search_size(const lf_search *search)
{
    return search->count;
}

static double expected_gain(const trial *candidate, double best)
{
    const double spread = sqrt(lf_greater(candidate->variance, 1e-12));
    const double z = (best - candidate->mean) / spread;
    return spread * (z * erfc(-z * M_SQRT1_2) / 2 + exp(-z * z / 2) / sqrt(2 * M_PI));
}

const lf_choice *lf_search_ask(const lf_search *search)
{
    const trial *next = NULL;
    double most = 0;
    for (size_t i = 0; i < search->count; i++) {
        const trial *candidate = &search->trials[i];
        if (candidate->told)
            continue;
        const double gain = search->best ? expected_gain(candidate, log(search->best_time)) : 0;
        if (!next || gain > most || (gain == most && candidate->mean < next->mean)) {
            next = candidate;
            most = gain;
        }
    }
    return next ? &next->choice : NULL;
}

/* One step of a Cholesky factorisation conditions every open trial on this one. */
static void condition_on(lf_search *search, const trial *seen, double log_time)
{
    const size_t step = search->updates++;
    const double spread = sqrt(lf_greater(seen->variance, 1e-12)), surprise = (log_time - seen->mean) / spread;
    for (size_t i = 0; i < search->count; i++) {
        trial *other = &search->trials[i];
        if (other->told)
            continue;
        double covariance = prior_covariance(other, seen);
        for (size_t k = 0; k < step; k++)
            covariance -= other->loadings[k] * seen->loadings[k];
        other->loadings[step] = covariance / spread;
        other->mean += other->loadings[step] * surprise;
        other->variance -= other->loadings[step] * other->loadings[step];
    }
}

/* With no time yet there is no scale, so the model's guess stands in for it. */
static void avoid_neighbours(lf_search *search, const trial *failed)
{
    if (search->best) {
        condition_on(search, failed, lf_greater(failed->mean, log(search->best_time * failure_slowdown)));
        return;
    }
    for (size_t i = 0; i < search->count; i++) {
        const double likeness = prior_covariance(&search->trials[i], failed) - common_spread * common_spread;
        search->trials[i].mean += log(failure_slowdown) * likeness / (shape_spread * shape_spread);
    }
}

lf_status lf_search_tell(lf_search *search, const lf_choice *choice, double time, lf_error *error)
{
    trial *told = NULL;
    for (size_t i = 0; i < search->count; i++)
        if (&search->trials[i].choice == choice && !search->trials[i].told)
            told = &search->trials[i];
    if (!told)
        return lf_fail(error, LF_ERROR_ARGUMENT, "that launch is not from this search, or has been told already");
    if (time == 0 || !isfinite(time))
        return lf_fail(error, LF_ERROR_ARGUMENT, "the time is %g, and must be positive, or LF_UNKNOWN", time);
    told->told = true;
    if (time < 0) {
        avoid_neighbours(search, told);
        return LF_OK;
    }
    condition_on(search, told, log(time));
    if (!search->best || time < search->best_time) {
        search->best = told;
        search->best_time = time;
    }
    return LF_OK;
}

const lf_choice *lf_search_best(const lf_search *search, double *time)
{
    if (time)
        *time = search->best ? search->best_time : LF_UNKNOWN;
    return search->best ? &search->best->choice : NULL;
}
