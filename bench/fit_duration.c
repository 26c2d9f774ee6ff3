/*
 * Fits the constants of the duration model to measured sweeps, and scores the fit on kernels that it did not see.
 * usage: fit_duration TABLE
 */
#include <stdio.h>
#include <stdlib.h>

#include "advisor/advice/prediction.h"
#include "bench/sweeps.h"
#include "model/duration_math.h"
#include "support/statistics.h"

enum {
    FOLDS = 8,
    NO_FOLD = FOLDS,
    MOST_GROUPS = 4096
};

static const struct {
    const char *name;
    size_t offset;
    double guess;
} constants[] = {
#define ROW(name, value, guess) {#name, offsetof(lf_constants, name), guess},
    LF_FITTED_CONSTANTS(ROW)
#undef ROW
};

static double *constant(lf_constants *all, size_t index)
{
    return (double *)((char *)all + constants[index].offset);
}

static lf_constants first_guesses(void)
{
    lf_constants guesses;
    for (size_t i = 0; i < LF_COUNT(constants); i++)
        *constant(&guesses, i) = constants[i].guess;
    return guesses;
}

typedef struct outcome {
    double pick, best_of_3; /* logarithms of efficiencies */
    double error;
} outcome;

static double measured(const sweeps *all, const sweep_group *group, size_t row)
{
    return all->table->rows[group->first + row]->duration_us;
}

/* What the fit minimises: the regret of a pick among near ties, then errors of shape, then those of scale. */
static double loss_of(const sweeps *all, const sweep_group *group, const double *predicted)
{
    double least = INFINITY, bias = 0, weights = 0, regret = 0, shape = 0;
    double errors[MOST_GROUP_ROWS];
    for (size_t i = 0; i < group->count; i++) {
        least = lf_lesser(least, predicted[i]);
        errors[i] = log(predicted[i] / measured(all, group, i));
        bias += errors[i] / (double)group->count;
    }
    for (size_t i = 0; i < group->count; i++) {
        const double weight = exp((1 - predicted[i] / least) / 0.01);
        weights += weight;
        regret += weight * log(measured(all, group, i) / group->best_us);
        shape += fabs(errors[i] - bias) / (double)group->count;
    }
    return regret / weights + 0.3 * shape + 0.15 * lf_lesser(fabs(bias), 1.5);
}

static void predict_group(const sweeps *all, const sweep_group *group, const lf_constants *trial, double *predicted)
{
    for (size_t i = 0; i < group->count; i++) {
        const lf_table_row *row = all->table->rows[group->first + i];
        lf_duration duration = LF_DURATION_INIT;
        if (lf_predict_row(all->predictions.rows[group->first + i]->device, row, trial, &duration, NULL) != LF_OK)
            abort();
        predicted[i] = duration.us * (double)lf_or(row->launches, 1);
    }
}

static outcome judge(const sweeps *all, const sweep_group *group, const lf_constants *trial)
{
    double predicted[MOST_GROUP_ROWS] = {0}, errors[MOST_GROUP_ROWS];
    predict_group(all, group, trial, predicted);
    for (size_t i = 0; i < group->count; i++)
        errors[i] = fabs(predicted[i] / measured(all, group, i) - 1);
    outcome result = {.best_of_3 = -INFINITY, .error = lf_median(errors, group->count)};
    for (size_t rank = 0; rank < 3 && rank < group->count; rank++) {
        size_t next = 0;
        for (size_t i = 1; i < group->count; i++)
            next = predicted[i] < predicted[next] ? i : next;
        predicted[next] = INFINITY;
        result.best_of_3 = lf_greater(result.best_of_3, log(group->best_us / measured(all, group, next)));
        result.pick = rank == 0 ? result.best_of_3 : result.pick;
    }
    return result;
}

/* Sets weigh the same, whatever their size. A constant that the data says little about stays near its guess. */
static double total_loss(const sweeps *all, lf_constants trial, size_t left_out)
{
    double loss = 0, weights = 0, predicted[MOST_GROUP_ROWS];
    for (const sweep_group *group = all->groups; group < all->groups + all->group_count; group++) {
        if (group->family % FOLDS == left_out)
            continue;
        const double weight = (scored_apart(all, group->set) ? 0.3 : 1) / (double)all->set_sizes[group->set];
        predict_group(all, group, &trial, predicted);
        loss += weight * loss_of(all, group, predicted);
        weights += weight;
    }
    loss /= weights;
    for (size_t i = 0; i < LF_COUNT(constants); i++)
        loss += 0.0005 * pow(log(*constant(&trial, i) / constants[i].guess), 2);
    return loss;
}

/* Coordinate descent, by ever smaller factors. */
static lf_constants fit(const sweeps *all, size_t left_out)
{
    static const double factors[] = {1.6, 1 / 1.6, 1.25, 1 / 1.25, 1.1, 1 / 1.1};
    lf_constants best = first_guesses();
    double least = total_loss(all, best, left_out);
    for (size_t step = 0; step < LF_COUNT(factors); step++) {
        for (size_t i = 0; i < LF_COUNT(constants);) {
            lf_constants trial = best;
            *constant(&trial, i) *= factors[step];
            const double loss = total_loss(all, trial, left_out);
            if (loss < least - 1e-6) {
                best = trial;
                least = loss;
            } else {
                i++;
            }
        }
    }
    return best;
}

/* `by_fold` has the constants for the kernels of each fold. The last row is the sets' geometric mean, and median. */
static void report(const char *title, const sweeps *all, const lf_constants by_fold[FOLDS])
{
    double pick = 0, best_of_3 = 0, set_errors[MOST_SETS], errors[MOST_GROUPS];
    size_t counted = 0;
    printf("\n%-24s %6s %10s %6s\n", title, "pick", "best of 3", "error");
    for (size_t set = 0; set < all->set_count; set++) {
        outcome mean = {0};
        size_t count = 0;
        for (const sweep_group *group = all->groups; group < all->groups + all->group_count; group++) {
            if (group->set != set)
                continue;
            const outcome one = judge(all, group, &by_fold[group->family % FOLDS]);
            mean.pick += one.pick / (double)all->set_sizes[set];
            mean.best_of_3 += one.best_of_3 / (double)all->set_sizes[set];
            errors[count++] = one.error;
        }
        mean.error = lf_median(errors, count);
        printf("%-24s %6.3f %10.3f %6.3f\n", all->sets[set], exp(mean.pick), exp(mean.best_of_3), mean.error);
        if (!scored_apart(all, set)) {
            pick += mean.pick;
            best_of_3 += mean.best_of_3;
            set_errors[counted++] = mean.error;
        }
    }
    if (counted > 0)
        printf("%-24s %6.3f %10.3f %6.3f\n", "all", exp(pick / (double)counted), exp(best_of_3 / (double)counted),
               lf_median(set_errors, counted));
}

static void report_one(const char *title, const sweeps *all, lf_constants chosen)
{
    lf_constants by_fold[FOLDS];
    for (size_t fold = 0; fold < FOLDS; fold++)
        by_fold[fold] = chosen;
    report(title, all, by_fold);
}

int main(int argc, char **argv)
{
    const sweeps *all = argc == 2 ? load_sweeps(argv[1]) : NULL;
    if (!all || all->group_count > MOST_GROUPS) {
        fprintf(stderr, "usage: fit_duration TABLE, with at most %d groups\n", MOST_GROUPS);
        return 2;
    }
    lf_constants fitted = fit(all, NO_FOLD), shipped = lf_fitted_constants, by_fold[FOLDS];
    printf("%-26s %8s %8s %8s\n", "constant", "guess", "fitted", "shipped");
    for (size_t i = 0; i < LF_COUNT(constants); i++)
        printf("%-26s %8.3g %8.3g %8.3g\n", constants[i].name, constants[i].guess, *constant(&fitted, i),
               *constant(&shipped, i));
    report_one("first guesses", all, first_guesses());
    report_one("as shipped", all, shipped);

    for (size_t fold = 0; fold < FOLDS; fold++)
        by_fold[fold] = fit(all, fold);
    printf("\n%zu kernels in %d folds, each scored with constants fitted on the other folds:", all->family_count,
           FOLDS);
    report("kernels left out", all, by_fold);
    lf_free(all);
    return 0;
}
