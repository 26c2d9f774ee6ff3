#include "advisor/advice/prediction.h"

#include <inttypes.h>
#include <string.h>

#include "devices/edit.h"
#include "model/duration.h"
#include "model/duration_math.h"
#include "support/error.h"
#include "support/map.h"
#include "support/statistics.h"

enum {
    MOST_DEVICES = 4096,
    MOST_NAMED_LINES = 8
};

typedef struct table_predictor {
    lf_arena *arena;
    const lf_catalog *catalog;
    const lf_device *fallback;
    lf_map devices;      /* by the row's words for one */
    lf_map group_index;  /* by name */
    lf_list groups;      /* of lf_list, each of the rows that can launch */
    lf_list rows, notes; /* of the result */
} table_predictor;

lf_status lf_predict_row(const lf_device *device, const lf_table_row *row, const lf_constants *constants,
                         lf_duration *duration, lf_error *error)
{
    return lf_predict_with(device, row->kernel, row->launch, row->work, row->grid_blocks, constants, duration, error);
}

static void note_assumptions(table_predictor *state, const lf_device *device)
{
    const lf_kernel plain = LF_KERNEL_INIT;
    const lf_fit fit = lf_fit_kernel(device, &plain);
    const lf_machine machine = lf_machine_of(&fit);
    if (device->note)
        lf_list_push(state->arena, &state->notes, device->note);
    if (!machine.sized)
        lf_list_printf(state->arena, &state->notes, "%s has no SM count, so its rows get a rank but no time",
                       device->name);
    else if (machine.nominal)
        lf_list_printf(state->arena, &state->notes,
                       "the clock or bandwidth of %s is unknown, so its times use typical ones", device->name);
}

static bool names_device(const lf_table_row *row)
{
    return row->device || row->arch;
}

static lf_status make_device(const table_predictor *state, const lf_table_row *row, lf_device **device, lf_error *error)
{
    const lf_device_hint hint = {sizeof hint, row->device, row->arch, row->sm_count, "the launch table"};
    if (names_device(row))
        return lf_catalog_identify(state->catalog, &hint, device, error);
    LF_TRY(lf_device_derive(state->fallback, NULL, device, error));
    return lf_arena_finish(*device, lf_device_take_sm_count(*device, &hint, error), error);
}

static lf_status find_device(table_predictor *state, const lf_table_row *row, const lf_device **device, lf_error *error)
{
    if (!names_device(row) && !state->fallback)
        return lf_fail(error, LF_ERROR_INPUT, "the row has no device: add that column, or give -d");
    const char *key = lf_arena_printf(state->arena, "%s\n%s\n%" PRId64, row->device ? row->device : "",
                                      row->arch ? row->arch : "", row->sm_count);
    if ((*device = lf_map_get(&state->devices, key, strlen(key))))
        return LF_OK;
    if (state->devices.count == MOST_DEVICES)
        return lf_fail(error, LF_ERROR_INPUT, "the table has more than %d distinct devices", MOST_DEVICES);
    lf_device *found;
    LF_TRY(make_device(state, row, &found, error));
    if (!(*device = lf_arena_own(state->arena, found)))
        return lf_fail_memory(error);
    lf_map_put(state->arena, &state->devices, key, strlen(key), *device);
    note_assumptions(state, *device);
    return LF_OK;
}

/* Rows without a group are alternatives to the others on their device. Its key has a NUL, unlike any group's. */
static void join_group(table_predictor *state, const lf_row_prediction *member)
{
    const char *name = member->row->group ? member->row->group : member->device->name;
    const size_t length = strlen(name) + !member->row->group;
    lf_list *group = lf_map_get(&state->group_index, name, length);
    if (!group && (group = lf_list_add(state->arena, &state->groups, &(lf_list){0}, sizeof *group)))
        lf_map_put(state->arena, &state->group_index, name, length, group);
    if (group)
        lf_list_push(state->arena, group, member);
}

static lf_status add_row(table_predictor *state, const lf_table_row *row, lf_error *error)
{
    lf_row_prediction *added = lf_arena_alloc(state->arena, 1, sizeof *added);
    if (!added)
        return lf_fail_memory(error);
    *added =
        (lf_row_prediction){.row = row, .duration = LF_DURATION_INIT, .predicted_us = LF_UNKNOWN, .rank = LF_UNKNOWN};
    LF_TRY(find_device(state, row, &added->device, error));
    LF_TRY(lf_predict_row(added->device, row, &lf_fitted_constants, &added->duration, error));
    lf_list_push(state->arena, &state->rows, added);
    if (!added->duration.launchable)
        return LF_OK;
    const double launches = (double)lf_or(row->launches, 1);
    added->score = added->duration.score * launches;
    if (added->duration.us >= 0)
        added->predicted_us = added->duration.us * launches;
    join_group(state, added);
    return LF_OK;
}

/* Ties go by shape before place, so that the order of the rows does not change the advice. */
static int by_score(const void *left, const void *right)
{
    const lf_row_prediction *a = left, *b = right;
    if (a->score != b->score)
        return a->score < b->score ? -1 : 1;
    const lf_dim3 p = a->row->launch->block, q = b->row->launch->block;
    if (p.x != q.x || p.y != q.y)
        return (p.x != q.x ? p.x < q.x : p.y < q.y) ? -1 : 1;
    return (a->row->line > b->row->line) - (a->row->line < b->row->line);
}

/* Adds the logarithms of a ranked group's efficiencies. */
static void score_group(const lf_list *group, lf_accuracy *sums)
{
    double first = 0, of_three = INFINITY, best = INFINITY;
    size_t measured = 0;
    for (size_t i = 0; i < group->count; i++) {
        const double us = LF_ITEMS(lf_row_prediction, *group)[i]->row->duration_us;
        if (us <= 0)
            continue;
        best = lf_lesser(best, us);
        first = measured == 0 ? us : first;
        of_three = measured++ < 3 ? best : of_three;
    }
    if (measured < 2)
        return;
    sums->groups++;
    sums->pick += log(best / first);
    sums->best_of_3 += log(best / of_three);
}

static const lf_accuracy *measure_accuracy(table_predictor *state, const lf_table *table)
{
    double *ratios = lf_arena_alloc(state->arena, table->row_count + 1, sizeof *ratios);
    lf_accuracy accuracy = {.median_error = LF_UNKNOWN, .median_ratio = LF_UNKNOWN};
    size_t count = 0;
    for (size_t i = 0; ratios && i < state->rows.count; i++) {
        const double predicted = LF_ITEMS(lf_row_prediction, state->rows)[i]->predicted_us;
        if (predicted >= 0 && table->rows[i]->duration_us > 0)
            ratios[count++] = predicted / table->rows[i]->duration_us;
    }
    if (count > 0) {
        accuracy.rows = (int64_t)count;
        accuracy.median_ratio = lf_median(ratios, count);
        for (size_t i = 0; i < count; i++)
            ratios[i] = fabs(ratios[i] - 1);
        accuracy.median_error = lf_median(ratios, count);
    }
    for (size_t i = 0; i < state->groups.count; i++)
        score_group(state->groups.items[i], &accuracy);
    const double groups = (double)accuracy.groups;
    accuracy.pick = groups > 0 ? exp(accuracy.pick / groups) : LF_UNKNOWN;
    accuracy.best_of_3 = groups > 0 ? exp(accuracy.best_of_3 / groups) : LF_UNKNOWN;
    return count > 0 || groups > 0 ? lf_arena_copy(state->arena, &accuracy, sizeof accuracy) : NULL;
}

/* Only a row that says it has no loop: where that is unknown, its threads may well share the items. */
static bool leaves_work_undone(const lf_table_row *row)
{
    const int64_t threads = lf_saturating_multiply(lf_or(row->grid_blocks, 0), lf_shape_volume(row->launch->block));
    return row->kernel->traits->grid_stride == 0 && threads > 0 && threads < lf_shape_volume(row->work);
}

static void note_short_grids(table_predictor *state, const lf_table *table)
{
    lf_list lines = {0};
    int64_t count = 0;
    for (size_t i = 0; i < table->row_count; i++)
        if (leaves_work_undone(table->rows[i]) && count++ < MOST_NAMED_LINES)
            lf_list_printf(state->arena, &lines, "%" PRId64, table->rows[i]->line);
    if (count == 0)
        return;
    if (count > MOST_NAMED_LINES)
        lf_list_printf(state->arena, &lines, "%" PRId64 " more", count - MOST_NAMED_LINES);
    lf_list_printf(
        state->arena, &state->notes,
        "line%s %s: grid_stride is 0 and there are fewer threads than items, so work is left undone unless each thread "
        "takes several; the time and rank assume that it does",
        lf_plural(count), lf_list_join(state->arena, &lines, ", ", " and "));
}

static lf_status predict_rows(table_predictor *state, const lf_table *table, lf_error *error)
{
    for (size_t i = 0; i < table->row_count; i++) {
        lf_error cause;
        const lf_status status = add_row(state, table->rows[i], &cause);
        if (status == LF_ERROR_MEMORY)
            return lf_fail_memory(error);
        if (status != LF_OK)
            return lf_fail_at(error, table->path, table->rows[i]->line, "%s", cause.message);
    }
    for (size_t i = 0; i < state->groups.count; i++) {
        lf_list *group = state->groups.items[i];
        lf_list_sort(group, by_score);
        for (size_t place = 0; place < group->count; place++)
            ((lf_row_prediction *)group->items[place])->rank = (int64_t)place + 1;
    }
    note_short_grids(state, table);
    return LF_OK;
}

lf_status lf_table_predict(lf_arena *arena, const lf_catalog *catalog, const lf_table *table, const lf_device *fallback,
                           lf_predictions *predictions, lf_error *error)
{
    table_predictor state = {.arena = arena, .catalog = catalog, .fallback = fallback};
    for (size_t i = 0; i < table->notes.count; i++)
        lf_list_push(arena, &state.notes, table->notes.items[i]);
    LF_TRY(predict_rows(&state, table, error));
    *predictions = (lf_predictions){LF_ITEMS(lf_row_prediction, state.rows), state.rows.count,
                                    measure_accuracy(&state, table), state.notes};
    return lf_arena_failed(arena) ? lf_fail_memory(error) : LF_OK;
}
