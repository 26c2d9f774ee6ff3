/* launchfit validate */
#ifndef COMMANDS_VALIDATE_H
#define COMMANDS_VALIDATE_H

#include "advisor/validation/validation.h"
#include "commands/command.h"

typedef struct lf_validate_report {
    lf_measure_options options;
    const char *replay;
    const char *save; /* only the program writes it; the library gives its text as the format "yaml" */
    bool all;

    const lf_record *record;
    const lf_validation *validation; /* NULL if the record could not be judged, and is reported alone */
} lf_validate_report;

#endif
