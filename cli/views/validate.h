/* The report of `launchfit validate`. */
#ifndef CLI_VIEWS_VALIDATE_H
#define CLI_VIEWS_VALIDATE_H

#include "cli/cli.h"
#include "commands/validate.h"

/* Without `all`, the checks that agree are summed up by subject. */
void print_validation_text(cli *run, const lf_validation *validation, bool all);
void print_validation_html(cli *run, const lf_validation *validation, bool all);

#endif
