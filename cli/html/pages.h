/* The page of each command that has charts. */
#ifndef CLI_HTML_PAGES_H
#define CLI_HTML_PAGES_H

#include "cli/views/advice.h"
#include "cli/views/occupancy.h"

void print_advice_html(cli *run, const advice_report *report);

#endif
