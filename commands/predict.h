/* launchfit predict */
#ifndef COMMANDS_PREDICT_H
#define COMMANDS_PREDICT_H

#include "advisor/advice/prediction.h"
#include "commands/command.h"

typedef struct lf_predict_report {
    const lf_table *table;
    lf_predictions predictions;
    lf_list summary; /* the notes, and then the accuracy in words */
} lf_predict_report;

#endif
