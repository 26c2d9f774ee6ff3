/* Looking for inputs with which a rule gives a recorded launch. A reading is one guess at them. */
#ifndef MODEL_HEURISTICS_READING_H
#define MODEL_HEURISTICS_READING_H

#include "model/device.h"
#include "model/heuristics/libraries/pytorch/operands.h"
#include "model/heuristics/replay.h"

enum {
    LF_MAX_READING_SETTINGS = 8 /* with the version */
};

/* One launch, and what has come of the readings that were tried on it. */
typedef struct lf_reading {
    lf_kernel_replay kernel;
    bool on_amd;
    lf_dim3 grid, block;       /* as recorded */
    const char *operator_name; /* with `operands`; NULL where there is only the launch to go by */
    lf_operands operands;

    lf_arena *scratch;
    const char *version;
    bool batched; /* the axes that the rule leaves at 1 in the grid count a batch, and are not compared */
    lf_setting settings[LF_MAX_READING_SETTINGS];
    size_t setting_count;
    bool tried, matched, refused;
    lf_launch expected; /* by the reading that matched, or else by the first */
    lf_workload work;
} lf_reading;

void lf_reading_set(lf_reading *t, const lf_heuristic_input *input, const char *value);
/* Ignores a value below 1. */
void lf_reading_set_count(lf_reading *t, const lf_heuristic_input *input, int64_t value);
/* Runs the rule with what has been set, unless a reading has matched, and clears that. */
void lf_reading_try(lf_reading *t, int64_t length);
/* The same for rows of lf_row_length. */
void lf_reading_try_rows(lf_reading *t, int64_t rows, int64_t row_length);

/* Has `try_all` make the calls above. Returns whether they allowed a check. */
bool lf_try_readings(lf_reading *t, void (*try_all)(lf_reading *t));
/* Lists the figures that differ from `expected`. Returns whether the file has room for a note on them. */
bool lf_list_mismatch(const lf_reading *t, int64_t calls);

/* Checks `calls` launches whose inputs are not recorded, by the rule's `try_launch`. */
void lf_replay_launch(const lf_kernel_replay *replay, int64_t calls);

#endif
