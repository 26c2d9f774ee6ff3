/* The output of `launchfit audit`. */
#ifndef CLI_VIEWS_AUDIT_H
#define CLI_VIEWS_AUDIT_H

#include "cli/views/findings.h"
#include "commands/audit.h"

void print_audit_html(cli *run, const lf_audit_report *report);
void draw_time_by_kernel(cli *run, const lf_audit *audit, const lf_map *names);

/* The parts of the text: what was read, the findings or that there are none, and the table. */
void print_audit_overview(cli *run, const lf_audit_report *report, size_t note_limit);
void print_audit_verdict(cli *run, const lf_audit_report *report, const findings_view *view);
void print_audit_kernels(cli *run, const lf_audit_report *report, const lf_map *names, size_t limit, bool every_column);

#endif
