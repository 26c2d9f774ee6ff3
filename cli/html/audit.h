/* The parts of an audit's page, some of which a dry run's has too. `names` has the kernels' short ones. */
#ifndef CLI_HTML_AUDIT_H
#define CLI_HTML_AUDIT_H

#include "cli/html/page.h"
#include "commands/audit.h"
#include "support/map.h"

/* These two bring their headings, since they may have nothing to draw. */
void draw_timelines(cli *run, const lf_audit_report *report);
void draw_kernel_bars(cli *run, const lf_audit_report *report, const lf_map *names);

/* A table for each id, which has that id as its anchor. */
void tabulate_findings(cli *run, const lf_audit_report *report, const lf_map *names);

/* Its class in page.css. */
static inline const char *severity_style(lf_severity severity)
{
    return severity == LF_SEVERITY_ERROR ? "bad" : severity == LF_SEVERITY_WARNING ? "warning" : "dim";
}

#endif
