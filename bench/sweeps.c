#include "bench/sweeps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/arena.h"
#include "support/text.h"

static _Noreturn void give_up(const char *why)
{
    fprintf(stderr, "error: %s\n", why);
    exit(2);
}

static size_t index_of(const char *name, const char **names, size_t *count, size_t most)
{
    for (size_t i = 0; i < *count; i++)
        if (names[i] && strcmp(names[i], name) == 0)
            return i;
    if (*count == most)
        give_up("too many sets or kernels");
    names[*count] = name;
    return (*count)++;
}

/* Groups are named SOURCE/KERNEL/PROBLEM/DEVICE. */
static const char *family_of(lf_arena *arena, const char *group)
{
    const char *kernel = strchr(group, '/');
    if (!kernel++)
        return group;
    const size_t length = strcspn(kernel, "/");
    return lf_arena_substring(arena, kernel, length - (length > 0 && lf_is_digit(kernel[length - 1])));
}

static void find_groups(sweeps *all, size_t set_column)
{
    const char *families[MOST_FAMILIES] = {0};
    for (size_t i = 0; i < all->table->row_count; i++) {
        const lf_table_row *row = all->table->rows[i];
        if (!row->group || row->duration_us <= 0 || all->predictions.rows[i]->predicted_us < 0)
            give_up("every row needs a group, a duration and a prediction");
        if (i == 0 || strcmp(row->group, all->table->rows[i - 1]->group) != 0) {
            const size_t set = index_of(row->cells[set_column], all->sets, &all->set_count, MOST_SETS);
            const char *family = family_of(lf_arena_of(all), row->group);
            all->set_sizes[set]++;
            all->groups[all->group_count++] = (sweep_group){
                i, 0, set, index_of(family, families, &all->family_count, MOST_FAMILIES), row->duration_us};
        }
        sweep_group *group = &all->groups[all->group_count - 1];
        if (++group->count > MOST_GROUP_ROWS)
            give_up("a group has too many rows");
        if (row->duration_us < group->best_us)
            group->best_us = row->duration_us;
    }
}

const sweeps *load_sweeps(const char *path)
{
    lf_error error;
    lf_catalog *catalog;
    sweeps *all = lf_arena_new_root(sizeof *all);
    if (!all)
        give_up("out of memory");
    lf_arena *arena = lf_arena_of(all);
    if (lf_catalog_open(NULL, &catalog, &error) != LF_OK ||
        lf_table_read(LF_NO_BUFFERS, path, &all->table, &error) != LF_OK ||
        lf_table_predict(arena, catalog, all->table, NULL, &all->predictions, &error) != LF_OK)
        give_up(error.message);
    all->groups = lf_arena_alloc(arena, all->table->row_count + 1, sizeof *all->groups);
    if (!all->groups || !lf_arena_own(arena, catalog) || !lf_arena_own(arena, all->table))
        give_up("out of memory");
    for (size_t i = 0; i < all->table->column_count; i++) {
        if (strcmp(all->table->columns[i], "set") == 0) {
            find_groups(all, i);
            return all;
        }
    }
    give_up("the table has no column `set`");
}

bool scored_apart(const sweeps *all, size_t set)
{
    return strcmp(all->sets[set], "tiled-convolution") == 0;
}
