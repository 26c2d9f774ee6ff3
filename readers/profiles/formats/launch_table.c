/* Our own launch table, as `tune` and `validate` write it and `predict` reads it. */
#include "readers/launch_table.h"

#include <inttypes.h>
#include <math.h>
#include <strings.h>

#include "readers/launch_table_columns.h"
#include "readers/profiles/profile.h"
#include "support/error.h"

typedef struct launch_table_profile {
    lf_profile *profile;
    const lf_table *table;
    lf_map device_ids;
} launch_table_profile;

/* nvprof's CSV has a "Block X" too. */
static lf_likeness recognise(const char *head, size_t length)
{
    (void)length;
    return lf_is_launch_table(head) ? LF_LIKELY : LF_UNLIKE;
}

static const char *name_of(const launch_table_profile *r, const lf_table_row *row)
{
    for (size_t i = 0; i < r->table->column_count; i++)
        if ((strcasecmp(r->table->columns[i], "kernel") == 0 || strcasecmp(r->table->columns[i], "name") == 0) &&
            *row->cells[i])
            return row->cells[i];
    return row->group && *row->group ? row->group : lf_arena_printf(r->profile->arena, "line %" PRId64, row->line);
}

static int64_t device_of(launch_table_profile *r, const lf_table_row *row)
{
    if (!row->device && !row->arch && !lf_known(row->sm_count))
        return LF_UNKNOWN;
    lf_arena *arena = r->profile->arena;
    lf_text key = {0};
    lf_text_printf(&key, "%s\n%s\n%" PRId64, row->device ? row->device : "", row->arch ? row->arch : "", row->sm_count);
    const int64_t *known = lf_map_get(&r->device_ids, lf_text_string(&key), key.length);
    const int64_t id = known ? *known : (int64_t)r->profile->devices.count;
    if (!known) {
        const lf_device_hint hint = {sizeof hint, row->device, row->arch, row->sm_count, "from the table"};
        lf_profile_add_device(r->profile, id, &hint);
        lf_map_put(arena, &r->device_ids, lf_text_string(&key), key.length, lf_arena_copy(arena, &id, sizeof id));
    }
    lf_text_free(&key);
    return id;
}

static lf_status add_row(launch_table_profile *r, const lf_table_row *given, lf_error *error)
{
    lf_profile_row row = LF_PROFILE_ROW_INIT;
    row.name = name_of(r, given);
    row.line = given->line;
    row.device_id = device_of(r, given);
    row.calls = lf_or(given->launches, 1);
    row.kernel = *given->kernel;
    row.launch = *given->launch;
    if (!lf_known(lf_shape_volume(row.launch.grid)))
        row.launch.grid = lf_shape_1d(given->grid_blocks);
    if (given->duration_us >= 0 && given->duration_us < 1e15)
        row.launch.duration_ns = llround(given->duration_us * 1000);
    row.work.items = lf_shape_volume(given->work);
    row.work.grid_stride = given->kernel->traits && given->kernel->traits->grid_stride > 0;
    return lf_profile_add(r->profile, &row, NULL, error);
}

static bool is_read(const char *title)
{
    bool read = strcasecmp(title, "kernel") == 0 || strcasecmp(title, "name") == 0;
    for (size_t i = 0; i < LF_KNOWN_COLUMNS && !read; i++) {
        const char *key = lf_known_column(i)->key, *at = title;
        while (*key && (lf_lower(*at) == *key || (*key == '_' && (*at == ' ' || *at == '-'))))
            key++, at++;
        read = !*key && !*at;
    }
    return read;
}

static void name_unread(lf_profile *profile, const lf_table *table)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (!is_read(table->columns[i]))
            lf_profile_leave_column(profile, table->columns[i]);
    for (size_t i = 0; i < table->notes.count; i++)
        lf_profile_leave_unread(profile, "%s", (const char *)table->notes.items[i]);
}

static lf_status read_table(lf_source *source, lf_profile *profile, lf_error *error)
{
    launch_table_profile r = {.profile = profile};
    profile->lists_plans = true;
    LF_TRY(lf_read_launch_table(source, &r.table, error));
    name_unread(profile, r.table);
    lf_status status = LF_OK;
    for (size_t i = 0; status == LF_OK && i < r.table->row_count; i++)
        status = add_row(&r, r.table->rows[i], error);
    lf_free(r.table);
    return status;
}

const lf_profile_format lf_launch_table_format = {"launch-table", recognise, read_table, .vendor = LF_UNKNOWN};
