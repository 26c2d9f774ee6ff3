/* Replaying an ND4J log: what it ran on and with, and whether ND4J's rules give every figure in it. */
#ifndef MODEL_HEURISTICS_LIBRARIES_ND4J_REPLAY_H
#define MODEL_HEURISTICS_LIBRARIES_ND4J_REPLAY_H

#include "model/heuristics/libraries/nd4j/log.h"

/* A launch's own inputs, as opposed to the settings that all share. */
typedef struct lf_nd4j_inputs {
    int64_t length, tad_length, element_size, scratch;
} lf_nd4j_inputs;

/* recompute.c */

/* False for a launch whose lines do not hold its inputs. */
bool lf_nd4j_can_replay(const lf_nd4j_entry *entry);
lf_nd4j_inputs lf_nd4j_inputs_of(const lf_nd4j_log *log, const lf_nd4j_settings *settings, const lf_nd4j_entry *entry);
lf_nd4j_outcome lf_nd4j_recompute(const lf_nd4j_settings *settings, lf_nd4j_rule rule, const lf_nd4j_inputs *inputs);
int64_t lf_nd4j_wrong_fields(const lf_nd4j_settings *settings, const lf_nd4j_entry *entry,
                             const lf_nd4j_inputs *inputs);

/* infer.c: the settings that explain most of the log. False if no launch can be replayed. */
bool lf_nd4j_infer(const lf_nd4j_log *log, lf_nd4j_settings *settings);
/* Appends an lf_inference for each. */
void lf_nd4j_list_inferences(lf_arena *arena, const lf_nd4j_log *log, const lf_nd4j_settings *settings,
                             lf_list *inferences);

/* device.c: the one of `devices` that the settings point to, or a hint without a name. */
lf_device_hint lf_nd4j_identify(lf_arena *arena, const lf_nd4j_log *log, const lf_nd4j_settings *settings,
                                lf_device_walk *devices);

/* replay.c and remarks.c: the two functions of lf_library_log. */
lf_device_hint lf_nd4j_replay(const lf_library_log *replayable, lf_file_replay *file, lf_device_walk *devices);
void lf_nd4j_review(const lf_library_log *replayable, lf_file_replay *file, const lf_device *device);

#endif
