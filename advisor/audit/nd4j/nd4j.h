/* Auditing an ND4J log: what it ran on and with, and whether ND4J's rules give every figure in it. */
#ifndef ADVISOR_AUDIT_ND4J_ND4J_H
#define ADVISOR_AUDIT_ND4J_ND4J_H

#include "advisor/audit/replay.h"
#include "readers/profiles/nd4j_log.h"
#include "readers/profiles/profile.h"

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

/* device.c: adds to the profile the GPU that the settings point to. */
lf_status lf_nd4j_identify(const lf_catalog *catalog, const lf_nd4j_settings *settings, lf_profile *profile,
                           lf_error *error);

/* remarks.c: findings about the log as a whole. `device` may be NULL. Does nothing for other profiles. */
void lf_nd4j_remark(const lf_profile *profile, const lf_device *device, lf_list *findings);

/* replay.c: infers the settings and the device, and replays every launch. Does nothing for other profiles. */
lf_status lf_nd4j_audit(const lf_catalog *catalog, lf_profile *profile, lf_list *inferences, lf_replay_tally *tally,
                        lf_list *findings, lf_error *error);

#endif
