/* Short names for an audit's kernels, chosen once so that the findings and the table call a kernel the same. */
#ifndef CLI_VIEWS_SHORT_NAMES_H
#define CLI_VIEWS_SHORT_NAMES_H

#include "cli/cli.h"
#include "support/map.h"

/* `all` may repeat a name. */
lf_map shorten_names(cli *run, const lf_list *all);
lf_map shorten_kernel_names(cli *run, const lf_audit *audit);
/* The name itself, if the map lacks it. */
const char *short_name_of(const lf_map *names, const char *name);

#endif
