#include "cli/table.h"

#include <inttypes.h>
#include <string.h>

#include "cli/table_cells.h"
#include "support/format.h"

enum {
    HTML_ROWS_SHOWN = 100
};

static void add_heading(cli_table *table, const heading *value)
{
    lf_list_add(table->run->arena, &table->headings, value, sizeof *value);
}

cli_table cli_table_begin(cli *run, const char *headings)
{
    cli_table table = {.run = run};
    while (*headings) {
        const bool right = *headings == '>', wraps = *headings == '~';
        headings += right || wraps;
        const size_t length = strcspn(headings, "|");
        add_heading(&table, &(heading){lf_arena_substring(run->arena, headings, length), right, wraps});
        headings += length + (headings[length] == '|');
    }
    return table;
}

void cli_table_add_column(cli_table *table, const char *title)
{
    add_heading(table, &(heading){lf_arena_string(table->run->arena, title), false, true});
}

/* `text` must last for the run. */
static cell *add_cell(cli_table *table, cli_style style, const char *text)
{
    const cell value = {text ? text : "-", NULL, style};
    return lf_list_add(table->run->arena, &table->cells, &value, sizeof value);
}

void cli_cell_name(cli_table *table, const char *brief, const char *full)
{
    cell *added = add_cell(table, CLI_PLAIN, brief);
    if (added && full && strcmp(added->text, full) != 0)
        added->tooltip = full;
}

void cli_cell_styled(cli_table *table, cli_style style, const char *text)
{
    add_cell(table, style, lf_arena_string(table->run->arena, text));
}

void cli_cell(cli_table *table, const char *text)
{
    cli_cell_styled(table, CLI_PLAIN, text);
}

void cli_cell_printf(cli_table *table, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    add_cell(table, CLI_PLAIN, lf_arena_vprintf(table->run->arena, format, values));
    va_end(values);
}

void cli_cell_integer(cli_table *table, int64_t value)
{
    add_cell(table, CLI_PLAIN, lf_known(value) ? cli_string(table->run, "%" PRId64, value) : NULL);
}

void cli_cell_real(cli_table *table, double value, int decimals)
{
    if (!(value >= 0))
        cli_cell(table, NULL);

    else
        cli_cell_printf(table, "%.*f", decimals, value);
}

void cli_cell_fraction(cli_table *table, double fraction)
{
    add_cell(table, CLI_PLAIN, fraction >= 0 ? lf_format_percent(table->run->arena, fraction) : NULL);
}

void cli_cell_shape(cli_table *table, lf_dim3 shape)
{
    add_cell(table, CLI_PLAIN, lf_known(lf_volume(shape)) ? lf_format_shape(table->run->arena, shape) : NULL);
}

static void print_html_row(const cli_table *table, size_t row)
{
    cli *run = table->run;
    const char *tag = row == 0 ? "th" : "td";
    /* Hidden rows cost the browser no layout; the page's script shows them on demand. */
    lf_text_add(&run->out, row > HTML_ROWS_SHOWN ? "<tr hidden>" : "<tr>");
    for (size_t column = 0; column < table->headings.count; column++) {
        const heading *h = heading_at(table, column);
        const cell value = cell_at(table, row, column);
        lf_text_printf(&run->out, "<%s%s", tag, h->right ? " class=\"right\"" : h->wraps ? " class=\"long\"" : "");
        if (value.tooltip) {
            lf_text_add(&run->out, " title=\"");
            cli_put_inline(run, CLI_PLAIN, value.tooltip);
            lf_text_add(&run->out, "\"");
        }
        lf_text_add(&run->out, ">");
        cli_put_inline(run, row == 0 ? CLI_PLAIN : value.style, value.text);
        lf_text_printf(&run->out, "</%s>\n", tag);
    }
    lf_text_add(&run->out, "</tr>");
}

static void print_html(const cli_table *table)
{
    lf_text *out = &table->run->out;
    lf_text_add(out, "<div class=\"table\"><table><thead>");
    print_html_row(table, 0);
    lf_text_add(out, "</thead><tbody>");
    for (size_t row = 1; row < row_count(table); row++)
        print_html_row(table, row);
    lf_text_add(out, "</tbody></table></div>\n");
}

void cli_table_print(const cli_table *table)
{
    if (table->headings.count == 0)
        return;
    if (cli_format_is(table->run, "html"))
        print_html(table);
    else
        cli_table_print_text(table);
}
