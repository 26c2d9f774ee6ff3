/* An audit with its peers taken together where they agree, and the odd ones picked out. */
#ifndef ADVISOR_AUDIT_SHARED_ROWS_H
#define ADVISOR_AUDIT_SHARED_ROWS_H

#include "advisor/audit/peers.h"

typedef struct lf_shared_row {
    const lf_audit_kernel *typical;
    int64_t calls, total_ns; /* over all its peers */
    lf_list peers;
    size_t position;
} lf_shared_row;

/* Of lf_shared_row, the costliest first. Without peers, each of the first `limit` kernels is a row. */
lf_list lf_share_rows(lf_arena *arena, const lf_audit *audit, const lf_peers *peers, size_t limit);

/* A kernel, in all its shapes, whose time on a few peers is not what most of them have. */
typedef struct lf_outlier {
    lf_list peers; /* of lf_peer, which agree with each other */
    const char *where, *kernel;
    const char *message;
    int64_t total_ns, usual_ns; /* on one of them, and on one of the others */
    bool waits;                 /* it is a collective, so the cause lies elsewhere */
    size_t position;
} lf_outlier;

/* Of lf_outlier: those that take longer first, by how much. */
lf_list lf_find_outliers(lf_arena *arena, const lf_audit *audit, const lf_peers *peers);

/* Of lf_agreement, whose items are lf_audit_input. They have the same outliers, and lack nothing. */
lf_list lf_share_inputs(lf_arena *arena, const lf_audit *audit, const lf_peers *peers, const lf_list *outliers);

#endif
