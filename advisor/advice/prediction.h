/* Predicting and ranking the rows of a launch table, and comparing that with what was measured. */
#ifndef ADVISOR_ADVICE_PREDICTION_H
#define ADVISOR_ADVICE_PREDICTION_H

#include "model/duration_constants.h"
#include "readers/launch_table.h"

typedef struct lf_row_prediction {
    const lf_table_row *row;
    const lf_device *device;
    lf_duration duration; /* of one launch */
    double predicted_us;  /* of all the row's launches */
    double score;         /* likewise; it orders the rows even where there is no time */
    int64_t rank;         /* 1 is the advice within the group; unknown if the row cannot launch */
} lf_row_prediction;

/* How the predictions compare with the rows' measured durations. What cannot be worked out is unknown. */
typedef struct lf_accuracy {
    int64_t rows;        /* that have both times */
    double median_error; /* of |predicted / measured - 1| */
    double median_ratio; /* of predicted / measured */
    int64_t groups;      /* with two or more measured rows that can launch */
    double pick;         /* the best time over that of the row ranked first: the geometric mean over those groups */
    double best_of_3;    /* the same for the fastest of the rows ranked 1 to 3 */
} lf_accuracy;

typedef struct lf_predictions {
    const lf_row_prediction *const *rows; /* in the table's order */
    size_t row_count;
    const lf_accuracy *accuracy; /* NULL if no row has a measured duration */
    lf_list notes;               /* the table's own, what was assumed about devices, and doubtful rows */
} lf_predictions;

/* `fallback` is the device of rows that name none, and may be NULL. The predictions point into the table. */
lf_status lf_table_predict(lf_arena *arena, const lf_catalog *catalog, const lf_table *table, const lf_device *fallback,
                           lf_predictions *predictions, lf_error *error);

/* With constants of the caller's choice, which is how they are fitted. */
lf_status lf_predict_row(const lf_device *device, const lf_table_row *row, const lf_constants *constants,
                         lf_duration *duration, lf_error *error);

#endif
