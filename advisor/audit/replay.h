/* The tally of running libraries' rules again on the inputs that files record. */
#ifndef ADVISOR_AUDIT_REPLAY_H
#define ADVISOR_AUDIT_REPLAY_H

#include "launchfit/audit.h"
#include "support/arena.h"

typedef struct lf_replay_tally {
    int64_t checked, matched, fields_checked;
    lf_list mismatches; /* of lf_mismatch */
} lf_replay_tally;

/* `fields` is for one of the calls. */
static inline void lf_tally_replay(lf_replay_tally *tally, int64_t calls, int64_t fields, bool matched)
{
    tally->checked = lf_saturating_add(tally->checked, calls);
    tally->matched = lf_saturating_add(tally->matched, matched ? calls : 0);
    tally->fields_checked = lf_saturating_add(tally->fields_checked, lf_saturating_multiply(calls, fields));
}

#endif
