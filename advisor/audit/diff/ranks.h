/* Which part of the old job is which of the new, and the changes on which those parts agree. */
#ifndef ADVISOR_AUDIT_DIFF_RANKS_H
#define ADVISOR_AUDIT_DIFF_RANKS_H

#include "advisor/audit/diff/totals.h"
#include "advisor/audit/peers.h"
#include "advisor/builds/diff/checks.h"

typedef struct lf_paired_peers {
    lf_peers peers;      /* LF_PEERS_NONE if each run is compared as a whole */
    lf_list of_input[2]; /* of lf_peer, for the old audit's inputs and the new one's */
} lf_paired_peers;

/* By rank, or else by the names of files where both audits have the same ones. */
lf_paired_peers lf_pair_peers(lf_arena *arena, const lf_audit *const audits[2]);

typedef struct lf_peer_rows {
    lf_list rows[2];
} lf_peer_rows;

/* An array with an entry for each peer, from both runs' rows on one device. NULL if memory ran out. */
lf_peer_rows *lf_split_rows(lf_arena *arena, const lf_paired_peers *paired, const lf_list rows[2]);

/* Adds a change that was found on one peer to a list of lf_holding. A site as a whole has no check. */
void lf_hold_change(lf_arena *arena, lf_list *holdings, const lf_peer *peer, const lf_kernel_change *change);
/* Of lf_kernel_change, the costliest first: each agreement's worst change or median site, with `where` and `peers`. */
lf_list lf_share_changes(lf_arena *arena, const lf_peers *peers, const lf_list *holdings);

#endif
