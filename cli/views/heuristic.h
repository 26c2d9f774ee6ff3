/* The output of `launchfit heuristic`. */
#ifndef CLI_VIEWS_HEURISTIC_H
#define CLI_VIEWS_HEURISTIC_H

#include "cli/cli.h"
#include "commands/heuristic.h"

void print_heuristic_html(cli *run, const lf_heuristic_report *report);

/* The parts of the text: how each launch comes about, each sweep at every length, and each rule at its worst. */
void print_heuristic_steps(cli *run, const lf_heuristic_report *report);
void print_heuristic_sweeps(cli *run, const lf_list *sweeps);
void print_heuristic_ranking(cli *run, const lf_heuristic_report *report);

#endif
