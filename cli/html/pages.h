/* The page of each command that has charts. */
#ifndef CLI_HTML_PAGES_H
#define CLI_HTML_PAGES_H

#include "cli/views/advice.h"
#include "cli/views/heuristic.h"
#include "cli/views/occupancy.h"

void print_advice_html(cli *run, const advice_report *report);
/* `cases` is how many of each finding to show. */
void print_audit_html(cli *run, const lf_audit *audit, size_t cases);
/*
 * `surveys` has one rule on each device, or with no `heuristic`, all the rules. `results` is empty, or has a
 * heuristic_result for each device, all at one length, which the charts mark.
 */
void print_heuristic_html(cli *run, const lf_heuristic *heuristic, const lf_list *results, lf_list *surveys);

#endif
