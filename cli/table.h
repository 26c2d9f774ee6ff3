/* A table, printed as aligned text or HTML. Cells are added in reading order. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "cli/terminal.h"

typedef struct cli_table {
    cli *run;
    lf_list headings;
    lf_list cells;
} cli_table;

/*
 * Headings are separated by '|'. One that starts with '>' is aligned right, and one that starts with '~' has long
 * cells, which may wrap. Columns that still do not fit the terminal follow as a second table.
 */
cli_table cli_table_begin(cli *run, const char *headings);
void cli_table_add_column(cli_table *table, const char *title);

/* What is unknown is "-". */
void cli_cell(cli_table *table, const char *text);
void cli_cell_styled(cli_table *table, cli_style style, const char *text);
/* A shortened name, with the full one for a page to show and search. Both must last for the run. */
void cli_cell_name(cli_table *table, const char *brief, const char *full);
LF_PRINTF(2) void cli_cell_printf(cli_table *table, const char *format, ...);
void cli_cell_integer(cli_table *table, int64_t value);
void cli_cell_real(cli_table *table, double value, int decimals);
/* As "37.5%". */
void cli_cell_fraction(cli_table *table, double fraction);
void cli_cell_shape(cli_table *table, lf_dim3 shape);

/* As HTML if that is the run's format, and otherwise as text. */
void cli_table_print(const cli_table *table);

#endif
