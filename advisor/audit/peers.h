/* The parts of one job, such as its ranks, and which of them agree. docs/audit.md has the rules. */
#ifndef ADVISOR_AUDIT_PEERS_H
#define ADVISOR_AUDIT_PEERS_H

#include "launchfit/audit.h"
#include "support/arena.h"

typedef enum lf_peer_kind {
    LF_PEERS_NONE, /* there is only one */
    LF_PEERS_RANKS,
    LF_PEERS_FILES,  /* not all of which have a rank */
    LF_PEERS_DEVICES /* the runs of a launch log */
} lf_peer_kind;

typedef struct lf_peer {
    const char *name; /* "5", "b.csv" or "T4" */
    int64_t rank;     /* unknown unless the peers are ranks */
    size_t input;     /* the first of its own */
    size_t position;  /* in `all` */
    double total_ns;  /* of its kernels */
} lf_peer;

typedef struct lf_peers {
    lf_peer_kind kind;
    lf_list all;      /* of lf_peer: ranks in their order, and others as given */
    lf_list of_input; /* the same, for each input */
} lf_peers;

lf_peers lf_find_peers(lf_arena *arena, const lf_audit *audit);

/* `some` is of lf_peer, in any order and with repeats. The result has each once, in order. */
lf_list lf_distinct_peers(lf_arena *arena, const lf_list *some);
/* For a column: "0-4, 6, 7", "all but 5", "b.csv" or "all". NULL for LF_PEERS_NONE. */
const char *lf_list_peers(lf_arena *arena, const lf_peers *peers, const lf_list *some);
/* For a sentence: "ranks 0-4, 6, 7", "rank 5" or "all 8 files". */
const char *lf_name_peers(lf_arena *arena, const lf_peers *peers, const lf_list *some);
/* The heading of that column. */
const char *lf_peers_noun(const lf_peers *peers);

/* What one peer has of something. Only those with the same key can agree. */
typedef struct lf_holding {
    const char *key;
    const void *item;
    const lf_peer *peer;
    double ns[2]; /* both must agree; an unused one is 0 */
    size_t position;
} lf_holding;

typedef struct lf_agreement {
    const lf_holding *typical; /* the median */
    lf_list holdings, peers;   /* in the order given */
} lf_agreement;

/* `run_ns` is the kernel time of a peer, beside which a small difference is none. */
bool lf_times_agree(double a_ns, double b_ns, double run_ns);
void lf_add_holding(lf_arena *arena, lf_list *holdings, lf_holding holding);
/* Of lf_agreement, in the order of their first holdings. Every holding is in exactly one. */
lf_list lf_find_agreements(lf_arena *arena, const lf_list *holdings);

#endif
