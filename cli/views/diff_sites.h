/* The launch sites of two runs side by side. */
#ifndef CLI_VIEWS_DIFF_SITES_H
#define CLI_VIEWS_DIFF_SITES_H

#include "cli/table.h"
#include "commands/diff.h"
#include "support/map.h"

typedef struct site_table {
    cli_table table;  /* without headings if no site changed */
    const char *rest; /* what it leaves out, or NULL */
} site_table;

/* Those whose time changed most, in either direction. */
site_table tabulate_sites(cli *run, const lf_build_diff *diff, const lf_map *names);

#endif
