#include "advisor/audit/diff/ranks.h"

#include <string.h>

#include "support/format.h"

static lf_paired_peers pair_ranks(lf_arena *arena, const lf_audit *const audits[2])
{
    lf_list inputs = {0};
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < audits[side]->input_count; i++)
            lf_list_push(arena, &inputs, audits[side]->inputs[i]);
    const lf_peers peers =
        lf_find_peers(arena, &(lf_audit){.inputs = LF_ITEMS(lf_audit_input, inputs), .input_count = inputs.count});
    const size_t old = audits[0]->input_count, fresh = audits[1]->input_count;
    /* A rank's first input is an old one if it has any. */
    for (size_t i = old; peers.kind == LF_PEERS_RANKS && i < inputs.count; i++)
        if (LF_ITEMS(lf_peer, peers.of_input)[i]->input < old)
            return (lf_paired_peers){peers,
                                     {{peers.of_input.items, old, old}, {peers.of_input.items + old, fresh, fresh}}};
    return (lf_paired_peers){0};
}

static lf_paired_peers pair_files(lf_arena *arena, const lf_audit *const audits[2])
{
    const lf_peers before = lf_find_peers(arena, audits[0]), after = lf_find_peers(arena, audits[1]);
    lf_paired_peers paired = {before, {before.of_input}};
    lf_map by_name = {0};
    if (before.kind != LF_PEERS_FILES || after.kind != LF_PEERS_FILES || before.all.count != after.all.count)
        return (lf_paired_peers){0};
    for (size_t i = 0; i < before.all.count; i++) {
        const lf_peer *peer = before.all.items[i];
        lf_map_put(arena, &by_name, peer->name, strlen(peer->name), peer);
    }
    for (size_t i = 0; i < after.of_input.count; i++) {
        const char *name = LF_ITEMS(lf_peer, after.of_input)[i]->name;
        const lf_peer *peer = lf_map_get(&by_name, name, strlen(name));
        if (!peer)
            return (lf_paired_peers){0};
        lf_list_push(arena, &paired.of_input[1], peer);
    }
    return paired;
}

lf_paired_peers lf_pair_peers(lf_arena *arena, const lf_audit *const audits[2])
{
    if (lf_run_of(audits[0]->inputs[0]))
        return (lf_paired_peers){0};
    const lf_paired_peers by_rank = pair_ranks(arena, audits);
    return by_rank.peers.kind != LF_PEERS_NONE ? by_rank : pair_files(arena, audits);
}

lf_peer_rows *lf_split_rows(lf_arena *arena, const lf_paired_peers *paired, const lf_list rows[2])
{
    lf_peer_rows *split = lf_arena_alloc(arena, paired->peers.all.count, sizeof *split);
    if (lf_arena_failed(arena))
        return NULL;
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < rows[side].count; i++) {
            const lf_audit_kernel *row = rows[side].items[i];
            const lf_peer *peer = paired->of_input[side].items[row->input];
            lf_list_push(arena, &split[peer->position].rows[side], row);
        }
    }
    return split;
}

static double judged_ns(const lf_kernel_fit *fit)
{
    return fit ? lf_judged_ns(fit->site) : 0;
}

static double excess_of(const lf_kernel_change *change)
{
    return judged_ns(change->after) - judged_ns(change->before);
}

/* These tell of a time, which no two ranks have to the digit. */
static bool is_about_time(const lf_kernel_change *change)
{
    static const lf_check_id checks[] = {LF_CHECK_TIME,    LF_CHECK_CALLS, LF_CHECK_IMPROVED,
                                         LF_CHECK_CHANGED, LF_CHECK_ADDED, LF_CHECK_REMOVED};
    bool is = !change->check;
    for (size_t i = 0; i < LF_COUNT(checks); i++)
        is |= change->check == lf_diff_check_at(checks[i]);
    return is;
}

static const char *side_key(lf_arena *arena, const lf_kernel_fit *fit)
{
    return fit ? lf_arena_printf(arena, "%s %s %g", lf_format_shape(arena, ((const lf_row_fit *)fit)->grid),
                                 lf_format_shape(arena, fit->block), (double)fit->kernel->regs)
               : "none";
}

void lf_hold_change(lf_arena *arena, lf_list *holdings, const lf_peer *peer, const lf_kernel_change *change)
{
    const bool timed = is_about_time(change);
    const char *key = lf_arena_printf(
        arena, "%s %s\n%s", change->check ? change->check->id : "", change->kernel->name,
        timed ? lf_arena_printf(arena, "%s %s", side_key(arena, change->before), side_key(arena, change->after))
              : change->message);
    const double before = timed ? judged_ns(change->before) : 0;
    const double after = timed ? judged_ns(change->after) : 0;
    lf_add_holding(arena, holdings, (lf_holding){key, change, peer, .ns = {before, after}});
}

typedef struct shared_change {
    lf_kernel_change change;
    double excess_ns;
    size_t position;
} shared_change;

static int costliest_change_first(const void *first, const void *second)
{
    const shared_change *a = first, *b = second;
    return a->excess_ns != b->excess_ns ? (a->excess_ns > b->excess_ns ? -1 : 1) : a->position < b->position ? -1 : 1;
}

/* The worst stands for the others, so that no waiver's limit hides it. */
static const lf_holding *worst_of(const lf_agreement *agreement)
{
    const lf_holding *worst = agreement->holdings.items[0];
    for (size_t i = 1; i < agreement->holdings.count; i++) {
        const lf_holding *each = agreement->holdings.items[i];
        const lf_kernel_change *a = each->item, *b = worst->item;
        if (a->time_ratio != b->time_ratio ? a->time_ratio > b->time_ratio : excess_of(a) > excess_of(b))
            worst = each;
    }
    return worst;
}

lf_list lf_share_changes(lf_arena *arena, const lf_peers *peers, const lf_list *holdings)
{
    const lf_list agreements = lf_find_agreements(arena, holdings);
    lf_list changes = {0};
    for (size_t i = 0; i < agreements.count; i++) {
        const lf_agreement *agreement = agreements.items[i];
        const lf_kernel_change *shown = agreement->typical->item;
        shown = shown->check ? worst_of(agreement)->item : shown;
        shared_change shared = {*shown, excess_of(shown), i};
        shared.change.where = lf_name_peers(arena, peers, &agreement->peers);
        shared.change.peers = lf_distinct_peers(arena, &agreement->peers);
        lf_list_add(arena, &changes, &shared, sizeof shared);
    }
    lf_list_sort(&changes, costliest_change_first);
    return changes;
}
