#include "cli/views/diff_sites.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cli/views/short_names.h"
#include "support/format.h"

static const double NOISE = 0.02; /* of a site's time */

enum {
    ROWS = 15
};

/* What one side of a site shows in a column, or NULL. */
typedef const char *side_text(cli *run, const lf_kernel_fit *side);

static const char *time_text(cli *run, const lf_kernel_fit *side)
{
    return side->site->calls > 0 ? lf_format_duration(run->arena, (double)side->site->total_ns) : NULL;
}

static const char *calls_text(cli *run, const lf_kernel_fit *side)
{
    return cli_string(run, "%" PRId64, side->site->calls);
}

static const char *launch_text(cli *run, const lf_kernel_fit *side)
{
    if (!lf_known(lf_volume(side->block)))
        return NULL;
    return cli_string(run, "%s,%s%s", lf_format_shape(run->arena, ((const lf_row_fit *)side)->grid),
                      lf_format_shape(run->arena, side->block), side->site->shapes.count > 1 ? "+" : "");
}

static const char *regs_text(cli *run, const lf_kernel_fit *side)
{
    return lf_known(side->kernel->regs) ? cli_string(run, "%" PRId64, side->kernel->regs) : NULL;
}

static const char *occupancy_text(cli *run, const lf_kernel_fit *side)
{
    if (side->occupancy < 0 || !lf_known(lf_volume(side->block)))
        return NULL;
    return cli_string(run, "%s%s",
                      lf_known(side->kernel->regs) ? "" : "<=", lf_format_percent(run->arena, side->occupancy));
}

static const struct {
    const char *heading;
    side_text *text;
} COLUMNS[] = {
    {">time", time_text}, {">calls", calls_text},         {">launch", launch_text},
    {">regs", regs_text}, {">occupancy", occupancy_text},
};

typedef struct site_row {
    const lf_kernel_change *site;
    double excess_ns;
    size_t position;
    const char *cells[LF_COUNT(COLUMNS)];
    bool differs[LF_COUNT(COLUMNS)];
} site_row;

/* Says whether anything differs, beyond a trifle of time. */
static bool fill_row(cli *run, site_row *row)
{
    const lf_kernel_fit *before = row->site->before, *after = row->site->after;
    bool any = !before || !after;
    for (size_t i = 0; i < LF_COUNT(COLUMNS); i++) {
        const char *old = before ? COLUMNS[i].text(run, before) : NULL;
        const char *fresh = after ? COLUMNS[i].text(run, after) : NULL;
        row->differs[i] = old && fresh && strcmp(old, fresh) != 0;
        any |= row->differs[i] && (COLUMNS[i].text != time_text || fabs(row->site->time_ratio - 1) >= NOISE);
        row->cells[i] = row->differs[i] ? cli_string(run, "%s -> %s", old, fresh) : fresh ? fresh : old;
    }
    row->excess_ns = (after ? lf_judged_ns(after->site) : 0) - (before ? lf_judged_ns(before->site) : 0);
    if ((before && before->site->doubt) || (after && after->site->doubt))
        row->excess_ns = 0;
    return any;
}

static const char *change_text(cli *run, const site_row *row)
{
    const lf_kernel_change *site = row->site;
    if (!site->before || !site->after)
        return site->after ? "new" : "gone";
    if (site->time_ratio <= 0)
        return NULL;
    return site->time_ratio >= 2 ? cli_string(run, "%.1fx", site->time_ratio)
                                 : cli_string(run, "%+.0f%%", 100 * (site->time_ratio - 1));
}

static int largest_change_first(const void *first, const void *second)
{
    const site_row *a = first, *b = second;
    const double larger = fabs(a->excess_ns) - fabs(b->excess_ns);
    return larger != 0 ? (larger > 0 ? -1 : 1) : a->position < b->position ? -1 : 1;
}

static cli_table make_table(cli *run, const lf_build_diff *diff, const lf_map *names, const lf_list *rows)
{
    bool placed = false, filled[LF_COUNT(COLUMNS)] = {0};
    for (size_t i = 0; i < rows->count; i++) {
        const site_row *row = rows->items[i];
        placed |= row->site->where != NULL;
        for (size_t c = 0; c < LF_COUNT(COLUMNS); c++)
            filled[c] |= row->cells[c] != NULL;
    }
    const char *headings =
        cli_string(run, "~kernel|%s%s>change", placed ? "where|" : "", diff->devices.count > 1 ? "device|" : "");
    for (size_t c = 0; c < LF_COUNT(COLUMNS); c++)
        headings = filled[c] ? cli_string(run, "%s|%s", headings, COLUMNS[c].heading) : headings;
    cli_table table = cli_table_begin(run, rows->count > 0 ? headings : "");
    for (size_t i = 0; i < rows->count; i++) {
        const site_row *row = rows->items[i];
        cli_cell(&table, short_name_of(names, row->site->kernel->name));
        if (placed)
            cli_cell(&table, row->site->where);
        if (diff->devices.count > 1)
            cli_cell(&table, lf_device_name(row->site->device));
        cli_cell(&table, change_text(run, row));
        for (size_t c = 0; c < LF_COUNT(COLUMNS); c++)
            if (filled[c])
                cli_cell_styled(&table, row->differs[c] ? CLI_PLAIN : CLI_DIM, row->cells[c]);
    }
    return table;
}

site_table tabulate_sites(cli *run, const lf_build_diff *diff, const lf_map *names)
{
    lf_list rows = {0};
    for (size_t i = 0; i < diff->sites.count; i++) {
        site_row row = {.site = diff->sites.items[i], .position = i};
        if (fill_row(run, &row))
            lf_list_add(run->arena, &rows, &row, sizeof row);
    }
    lf_list_sort(&rows, largest_change_first);
    lf_list remarks = {0};
    if (rows.count > ROWS) {
        lf_list_printf(run->arena, &remarks, "%zu more changed by less, and --format json lists them",
                       rows.count - ROWS);
        rows.count = ROWS;
    }
    bool several = false;
    for (size_t i = 0; i < rows.count; i++) {
        const lf_kernel_change *site = LF_ITEMS(site_row, rows)[i]->site;
        several |= (site->before && site->before->site->shapes.count > 1) ||
                   (site->after && site->after->site->shapes.count > 1);
    }
    if (several)
        lf_list_push(run->arena, &remarks, "+ marks the costliest of several launches");
    return (site_table){make_table(run, diff, names, &rows),
                        remarks.count > 0 ? lf_list_join(run->arena, &remarks, "; ", "; ") : NULL};
}
