#include "advisor/audit/peers.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "advisor/audit/audit.h"
#include "support/map.h"

static const double SPREAD = 0.25;      /* of the shorter time */
static const double LEAST_SHARE = 0.01; /* of a peer's kernel time */

enum {
    LISTED_RANGES = 6,
    LISTED_NAMES = 2
};

static lf_peer_kind kind_of(const lf_audit *audit)
{
    bool ranked = true, several_ranks = false, one_log = true;
    for (size_t i = 0; i < audit->input_count; i++) {
        const lf_audit_input *input = audit->inputs[i];
        ranked &= lf_known(input->rank);
        several_ranks |= input->rank != audit->inputs[0]->rank;
        one_log &= lf_run_of(input) && input->device && strcmp(input->path, audit->inputs[0]->path) == 0;
    }
    return one_log ? LF_PEERS_DEVICES : ranked && several_ranks ? LF_PEERS_RANKS : LF_PEERS_FILES;
}

/* The length of the folder that all the inputs lie in. */
static size_t shared_folder(const lf_audit *audit)
{
    const char *first = audit->input_count > 0 ? audit->inputs[0]->path : "";
    size_t length = strlen(first);
    for (size_t i = 1; i < audit->input_count; i++)
        while (strncmp(first, audit->inputs[i]->path, length) != 0)
            length--;
    while (length > 0 && first[length - 1] != '/')
        length--;
    return length;
}

static int by_rank(const void *first, const void *second)
{
    const lf_peer *a = first, *b = second;
    return a->rank != b->rank ? (a->rank < b->rank ? -1 : 1) : (a->input > b->input) - (a->input < b->input);
}

lf_peers lf_find_peers(lf_arena *arena, const lf_audit *audit)
{
    lf_peers peers = {.kind = kind_of(audit)};
    const bool ranks = peers.kind == LF_PEERS_RANKS;
    const size_t folder = shared_folder(audit);
    lf_map by_name = {0};
    for (size_t i = 0; i < audit->input_count; i++) {
        const lf_audit_input *input = audit->inputs[i];
        const char *name = ranks                          ? lf_arena_printf(arena, "%" PRId64, input->rank)
                           : peers.kind == LF_PEERS_FILES ? input->path + folder
                                                          : lf_device_name(input->device);
        lf_peer *peer = lf_map_get(&by_name, name, strlen(name));
        const lf_peer fresh = {.name = name, .rank = ranks ? input->rank : LF_UNKNOWN, .input = i};
        if (!peer && !(peer = lf_list_add(arena, &peers.all, &fresh, sizeof fresh)))
            break;
        lf_map_put(arena, &by_name, name, strlen(name), peer);
        lf_list_push(arena, &peers.of_input, peer);
        peer->total_ns += (double)lf_or(input->total_ns, 0) + (double)input->unlisted_ns;
    }
    lf_list_sort(&peers.all, by_rank);
    for (size_t i = 0; i < peers.all.count; i++)
        ((lf_peer *)peers.all.items[i])->position = i;
    if (peers.all.count < 2 || lf_arena_failed(arena))
        peers.kind = LF_PEERS_NONE;
    return peers;
}

lf_list lf_distinct_peers(lf_arena *arena, const lf_list *some)
{
    lf_list sorted = {0}, distinct = {0};
    for (size_t i = 0; i < some->count; i++)
        lf_list_push(arena, &sorted, some->items[i]);
    lf_list_sort(&sorted, by_rank);
    for (size_t i = 0; i < sorted.count; i++)
        if (i == 0 || sorted.items[i] != sorted.items[i - 1])
            lf_list_push(arena, &distinct, sorted.items[i]);
    return distinct;
}

/* The names, with three or more ranks in a row as one range. */
static lf_list ranges_of(lf_arena *arena, const lf_list *distinct)
{
    const lf_peer *const *each = LF_ITEMS(lf_peer, *distinct);
    lf_list ranges = {0};
    for (size_t first = 0, last; first < distinct->count; first = last + 1) {
        for (last = first; last + 1 < distinct->count && each[last + 1]->rank - 1 == each[last]->rank;)
            last++;
        last = last - first >= 2 ? last : first;
        lf_list_printf(arena, &ranges, "%s%s%s", each[first]->name, last > first ? "-" : "",
                       last > first ? each[last]->name : "");
    }
    return ranges;
}

static lf_list others_of(lf_arena *arena, const lf_peers *peers, const lf_list *distinct)
{
    lf_list others = {0};
    for (size_t i = 0, next = 0; i < peers->all.count; i++) {
        if (next < distinct->count && distinct->items[next] == peers->all.items[i])
            next++;
        else
            lf_list_push(arena, &others, peers->all.items[i]);
    }
    return others;
}

const char *lf_peers_noun(const lf_peers *peers)
{
    return peers->kind == LF_PEERS_RANKS ? "ranks" : peers->kind == LF_PEERS_FILES ? "files" : "devices";
}

static const char *describe(lf_arena *arena, const lf_peers *peers, const lf_list *some, bool in_sentence)
{
    if (peers->kind == LF_PEERS_NONE)
        return NULL;
    const bool ranks = peers->kind == LF_PEERS_RANKS;
    const size_t most = ranks ? LISTED_RANGES : LISTED_NAMES;
    const lf_list distinct = lf_distinct_peers(arena, some), ranges = ranges_of(arena, &distinct);
    const char *noun = in_sentence ? lf_arena_printf(arena, " %s", lf_peers_noun(peers)) : "";
    if (distinct.count == peers->all.count)
        return distinct.count == 2 ? lf_arena_printf(arena, "both%s", noun)
                                   : lf_arena_printf(arena, "all %zu%s", distinct.count, noun);
    if (ranges.count <= most)
        return lf_arena_printf(arena, "%s%s",
                               !ranks || !in_sentence ? ""
                               : distinct.count > 1   ? "ranks "
                                                      : "rank ",
                               lf_list_join(arena, &ranges, ", ", ", "));
    const lf_list others = others_of(arena, peers, &distinct), gaps = ranges_of(arena, &others);
    if (gaps.count <= most)
        return lf_arena_printf(arena, "all%s but %s", noun, lf_list_join(arena, &gaps, ", ", ", "));
    return lf_arena_printf(arena, "%zu of %zu%s", distinct.count, peers->all.count, noun);
}

const char *lf_list_peers(lf_arena *arena, const lf_peers *peers, const lf_list *some)
{
    return describe(arena, peers, some, false);
}

const char *lf_name_peers(lf_arena *arena, const lf_peers *peers, const lf_list *some)
{
    return describe(arena, peers, some, true);
}

bool lf_times_agree(double a_ns, double b_ns, double run_ns)
{
    return fabs(a_ns - b_ns) <= fmax(SPREAD * fmin(a_ns, b_ns), LEAST_SHARE * run_ns);
}

void lf_add_holding(lf_arena *arena, lf_list *holdings, lf_holding holding)
{
    holding.position = holdings->count;
    lf_list_add(arena, holdings, &holding, sizeof holding);
}

static int by_position(const void *first, const void *second)
{
    const lf_holding *a = first, *b = second;
    return (a->position > b->position) - (a->position < b->position);
}

static int by_key_and_time(const void *first, const void *second)
{
    const lf_holding *a = first, *b = second;
    const int order = strcmp(a->key, b->key);
    const double longer = (a->ns[0] + a->ns[1]) - (b->ns[0] + b->ns[1]);
    return order != 0 ? order : longer != 0 ? (longer < 0 ? -1 : 1) : by_position(a, b);
}

static int by_first_holding(const void *first, const void *second)
{
    const lf_agreement *a = first, *b = second;
    return by_position(a->holdings.items[0], b->holdings.items[0]);
}

/* Takes the median out of `left`, with all that agree with it. */
static void take_agreement(lf_arena *arena, lf_list *left, lf_list *agreements)
{
    const lf_holding *median = left->items[(left->count - 1) / 2];
    lf_agreement agreement = {.typical = median};
    size_t kept = 0;
    for (size_t i = 0; i < left->count; i++) {
        const lf_holding *each = left->items[i];
        const double run_ns = fmin(each->peer->total_ns, median->peer->total_ns);
        if (lf_times_agree(each->ns[0], median->ns[0], run_ns) && lf_times_agree(each->ns[1], median->ns[1], run_ns))
            lf_list_push(arena, &agreement.holdings, each);
        else
            left->items[kept++] = left->items[i];
    }
    left->count = kept;
    lf_list_sort(&agreement.holdings, by_position);
    for (size_t i = 0; i < agreement.holdings.count; i++)
        lf_list_push(arena, &agreement.peers, LF_ITEMS(lf_holding, agreement.holdings)[i]->peer);
    if (agreement.holdings.count > 0)
        lf_list_add(arena, agreements, &agreement, sizeof agreement);
}

lf_list lf_find_agreements(lf_arena *arena, const lf_list *holdings)
{
    lf_list sorted = {0}, agreements = {0};
    for (size_t i = 0; i < holdings->count; i++)
        lf_list_push(arena, &sorted, holdings->items[i]);
    lf_list_sort(&sorted, by_key_and_time);
    const lf_holding *const *each = LF_ITEMS(lf_holding, sorted);
    for (size_t first = 0, end; first < sorted.count; first = end) {
        for (end = first + 1; end < sorted.count && strcmp(each[end]->key, each[first]->key) == 0;)
            end++;
        for (lf_list left = {sorted.items + first, end - first, end - first}; left.count > 0;)
            take_agreement(arena, &left, &agreements);
    }
    lf_list_sort(&agreements, by_first_holding);
    return agreements;
}
