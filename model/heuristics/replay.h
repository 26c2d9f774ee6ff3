/* Running libraries' rules again on the inputs that a file records. Each library's own part is beside its rule. */
#ifndef MODEL_HEURISTICS_REPLAY_H
#define MODEL_HEURISTICS_REPLAY_H

#include "launchfit/audit.h"
#include "model/heuristics/rule.h"
#include "model/profile_rows.h"

typedef struct lf_replay_tally {
    int64_t checked, matched, fields_checked;
    int64_t without_inputs; /* of `checked` */
    lf_list mismatches;     /* of lf_mismatch */
} lf_replay_tally;

/* One for each file. The lists and the rest start zeroed. */
typedef struct lf_file_replay {
    lf_arena *arena;
    const char *path;
    const lf_list *groups; /* of lf_profile_group */
    lf_replay_tally *tally;
    bool from_cuda; /* the file tells that much, even if it names no device */

    lf_list notes;
    lf_list findings;
    lf_list inferences;
    const char *version; /* of the framework whose operators the file records, once it is settled */
    int64_t explained;   /* mismatches so far, of which the first have a note */
} lf_file_replay;

/* The launches of one kernel and shape, whose name is one of the rule's. */
typedef struct lf_kernel_replay {
    lf_file_replay *file;
    const lf_library_rule *rule;
    const lf_kernel_name *name;
    const lf_device *device; /* or NULL */
    lf_profile_group *group; /* a replay that matches may set its work */
} lf_kernel_replay;

/* The known devices, loaded one at a time. `next` gives one for lf_free, and NULL at the end. */
typedef struct lf_device_walk {
    lf_device *(*next)(struct lf_device_walk *walk);
} lf_device_walk;

/* A log in which a library prints how it chose each launch. This starts the library's own record of the figures. */
typedef struct lf_library_log {
    /* Checks every figure. Returns the likeliest of `devices`, or a hint without a name. */
    lf_device_hint (*replay)(const struct lf_library_log *log, lf_file_replay *file, lf_device_walk *devices);
    /* Adds the findings about the log as a whole, once the device is settled. That may be NULL. */
    void (*review)(const struct lf_library_log *log, lf_file_replay *file, const lf_device *device);
} lf_library_log;

/* False if the rule refuses: it does not cover the launch, or needs a device. */
bool lf_replay_rule(const lf_kernel_replay *replay, lf_arena *arena, int64_t length, const lf_setting *settings,
                    size_t setting_count, lf_rule_run *run);
/* `fields` is for one of the calls. */
void lf_replay_count(lf_file_replay *file, int64_t calls, int64_t fields, bool matched);
/* Lists a mismatch if the two differ. */
void lf_replay_compare(lf_file_replay *file, int64_t line, const char *field, int64_t found, int64_t expected,
                       int64_t calls);

#endif
