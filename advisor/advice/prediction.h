/* Predicting a launch table with constants of the caller's choice, which is how they are fitted. */
#ifndef ADVISOR_ADVICE_PREDICTION_H
#define ADVISOR_ADVICE_PREDICTION_H

#include "launchfit/table.h"
#include "model/duration_constants.h"

lf_status lf_predict_row(const lf_device *device, const lf_table_row *row, const lf_constants *constants,
                         lf_duration *duration, lf_error *error);

#endif
