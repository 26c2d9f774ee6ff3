#include "advisor/audit/shared_rows.h"

#include <inttypes.h>
#include <string.h>

#include "advisor/audit/audit.h"
#include "model/device.h"
#include "readers/profiles/profile.h"
#include "support/format.h"
#include "support/map.h"

#define N "%" PRId64

static const char *device_words(lf_arena *arena, const lf_device *device)
{
    return device ? lf_arena_printf(arena, "%s " N, lf_device_name(device), device->sm_count) : "";
}

/* Short keys for long names. */
static const void *name_id(lf_arena *arena, lf_map *names, const char *name)
{
    const void *first = lf_map_get(names, name, strlen(name));
    if (!first)
        lf_map_put(arena, names, name, strlen(name), name);
    return first ? first : name;
}

/* An input can have several rows that look alike, and they stay apart. */
static const char *row_key(lf_arena *arena, lf_map *names, lf_map *taken, const lf_audit_kernel *k)
{
    const char *key =
        lf_arena_printf(arena, "%p %s %s %s " N " " N " " N " " N " " N " %d", name_id(arena, names, k->name),
                        device_words(arena, k->device), lf_format_shape(arena, k->launch->grid),
                        lf_format_shape(arena, k->launch->block), lf_volume(k->launch->cluster), k->kernel->regs,
                        k->kernel->static_smem, k->launch->dynamic_smem, k->calls, lf_known(k->total_ns));
    const char *own = lf_arena_printf(arena, "%zu %s", k->input, key);
    size_t *earlier = lf_map_get(taken, own, strlen(own));
    if (!earlier && !(earlier = lf_arena_alloc(arena, 1, sizeof *earlier)))
        return key;
    lf_map_put(arena, taken, own, strlen(own), earlier);
    return lf_arena_printf(arena, "%s %zu", key, (*earlier)++);
}

static int costliest_row_first(const void *first, const void *second)
{
    const lf_shared_row *a = first, *b = second;
    return a->total_ns != b->total_ns ? (a->total_ns > b->total_ns ? -1 : 1) : a->position < b->position ? -1 : 1;
}

lf_list lf_share_rows(lf_arena *arena, const lf_audit *audit, const lf_peers *peers, size_t limit)
{
    lf_list holdings = {0}, rows = {0};
    lf_map names = {0}, taken = {0};
    for (size_t i = 0; i < audit->kernel_count && rows.count < limit; i++) {
        const lf_audit_kernel *k = audit->kernels[i];
        if (peers->kind == LF_PEERS_NONE)
            lf_list_add(arena, &rows, &(lf_shared_row){k, k->calls, k->total_ns, {0}, i}, sizeof(lf_shared_row));
        else
            lf_add_holding(arena, &holdings,
                           (lf_holding){row_key(arena, &names, &taken, k), k, peers->of_input.items[k->input],
                                        .ns = {(double)lf_or(k->total_ns, 0)}});
    }
    const lf_list agreements = lf_find_agreements(arena, &holdings);
    for (size_t i = 0; i < agreements.count; i++) {
        const lf_agreement *agreement = agreements.items[i];
        lf_shared_row row = {agreement->typical->item, LF_UNKNOWN, LF_UNKNOWN, agreement->peers, i};
        for (size_t j = 0; j < agreement->holdings.count; j++) {
            const lf_audit_kernel *k = LF_ITEMS(lf_holding, agreement->holdings)[j]->item;
            row.calls = lf_add_known(row.calls, k->calls);
            row.total_ns = lf_add_known(row.total_ns, k->total_ns);
        }
        lf_list_add(arena, &rows, &row, sizeof row);
    }
    if (agreements.count > 0)
        lf_list_sort(&rows, costliest_row_first);
    return rows;
}

/* One peer's launches of one kernel. */
typedef struct kernel_use {
    const lf_peer *peer;
    const lf_audit_kernel *costliest; /* NULL if it has none */
    int64_t calls, total_ns;
} kernel_use;

typedef struct outlier_search {
    lf_arena *arena;
    const lf_peers *peers;
    lf_list found;
} outlier_search;

static const char *launch_words(lf_arena *arena, const kernel_use *use)
{
    return lf_arena_printf(arena, "%s,%s", lf_format_shape(arena, use->costliest->launch->grid),
                           lf_format_shape(arena, use->costliest->launch->block));
}

static bool is_collective(const kernel_use *use)
{
    return use->costliest && lf_same_text(use->costliest->by_design, "communication");
}

static const char *differences(lf_arena *arena, const kernel_use *odd, const kernel_use *usual)
{
    lf_list parts = {0};
    if (odd->calls != usual->calls)
        lf_list_printf(arena, &parts, N " launch%s in place of " N, odd->calls, odd->calls == 1 ? "" : "es",
                       usual->calls);
    if (strcmp(launch_words(arena, odd), launch_words(arena, usual)) != 0)
        lf_list_printf(arena, &parts, "launched as %s in place of %s", launch_words(arena, odd),
                       launch_words(arena, usual));
    if (is_collective(odd))
        lf_list_push(arena, &parts,
                     odd->total_ns < usual->total_ns ? "a collective also waits, so this may be the last to arrive"
                                                     : "a collective also waits, so this may be early");
    return parts.count > 0 ? lf_arena_printf(arena, "; %s", lf_list_join(arena, &parts, "; ", "; ")) : "";
}

static void add_outlier(outlier_search *s, const char *kernel, const lf_agreement *few, const lf_agreement *most)
{
    lf_arena *arena = s->arena;
    const kernel_use *odd = few->typical->item, *usual = most->typical->item;
    const char *others = lf_name_peers(arena, s->peers, &most->peers);
    const char *own_time = lf_format_duration(arena, (double)odd->total_ns);
    const char *usual_time = lf_format_duration(arena, (double)usual->total_ns);
    const lf_outlier outlier = {
        .peers = few->peers,
        .where = lf_name_peers(arena, s->peers, &few->peers),
        .kernel = kernel,
        .message = !odd->costliest     ? lf_arena_printf(arena, "does not run, and takes %s on %s", usual_time, others)
                   : !usual->costliest ? lf_arena_printf(arena, "takes %s, and does not run on %s", own_time, others)
                                       : lf_arena_printf(arena, "takes %s, against %s on %s%s", own_time, usual_time,
                                                         others, differences(arena, odd, usual)),
        .total_ns = odd->total_ns,
        .usual_ns = usual->total_ns,
        .waits = is_collective(odd->costliest ? odd : usual),
        .position = s->found.count,
    };
    lf_list_add(arena, &s->found, &outlier, sizeof outlier);
}

/* Of two ranks, the quicker is taken as usual. Files need not be of one job, so most of three must run the kernel. */
static void check_kernel(outlier_search *s, const lf_list *found)
{
    const size_t count = s->peers->all.count;
    const bool ranks = s->peers->kind == LF_PEERS_RANKS;
    bool matters = false;
    for (size_t i = 0; i < found->count; i++) {
        const kernel_use *use = found->items[i];
        matters |= !lf_times_agree((double)use->total_ns, 0, use->peer->total_ns);
    }
    kernel_use *uses =
        matters && (ranks || 2 * found->count > count) ? lf_arena_alloc(s->arena, count, sizeof *uses) : NULL;
    if (!uses)
        return;
    for (size_t i = 0; i < found->count; i++)
        uses[LF_ITEMS(kernel_use, *found)[i]->peer->position] = *LF_ITEMS(kernel_use, *found)[i];
    lf_list holdings = {0};
    for (size_t i = 0; i < count; i++)
        lf_add_holding(s->arena, &holdings,
                       (lf_holding){"", &uses[i], s->peers->all.items[i], .ns = {(double)uses[i].total_ns}});
    const lf_list agreements = lf_find_agreements(s->arena, &holdings);
    const lf_agreement *most = NULL;
    for (size_t i = 0; i < agreements.count; i++) {
        const lf_agreement *each = agreements.items[i];
        if (2 * each->peers.count > count ||
            (ranks && count == 2 && (!most || each->typical->ns[0] < most->typical->ns[0])))
            most = each;
    }
    for (size_t i = 0; most && i < agreements.count; i++)
        if (agreements.items[i] != most)
            add_outlier(s, LF_ITEMS(kernel_use, *found)[0]->costliest->name, agreements.items[i], most);
}

static int oddest_first(const void *first, const void *second)
{
    const lf_outlier *a = first, *b = second;
    const int64_t more_a = a->total_ns - a->usual_ns, more_b = b->total_ns - b->usual_ns;
    if ((more_a > 0) != (more_b > 0))
        return more_a > 0 ? -1 : 1;
    return more_a != more_b ? (imaxabs(more_a) > imaxabs(more_b) ? -1 : 1) : a->position < b->position ? -1 : 1;
}

/* Times say nothing across kinds of GPU, nor where a file stops short. */
static bool can_be_compared(lf_arena *arena, const lf_audit *audit, const lf_peers *peers)
{
    bool can = peers->kind == LF_PEERS_RANKS || peers->kind == LF_PEERS_FILES;
    for (size_t i = 0; can && i < audit->input_count; i++)
        can = lf_known(audit->inputs[i]->total_ns) && !audit->inputs[i]->cut_off &&
              strcmp(device_words(arena, audit->inputs[i]->device), device_words(arena, audit->inputs[0]->device)) == 0;
    return can;
}

lf_list lf_find_outliers(lf_arena *arena, const lf_audit *audit, const lf_peers *peers)
{
    outlier_search s = {arena, peers, {0}};
    lf_list kernels = {0}; /* of lists of kernel_use */
    lf_map by_name = {0}, by_peer = {0};
    const size_t count = can_be_compared(arena, audit, peers) ? audit->kernel_count : 0;
    for (size_t i = 0; i < count; i++) {
        const lf_audit_kernel *k = audit->kernels[i];
        lf_list *uses = lf_map_get(&by_name, k->name, strlen(k->name));
        if (!uses && (uses = lf_list_add(arena, &kernels, &(lf_list){0}, sizeof *uses)))
            lf_map_put(arena, &by_name, k->name, strlen(k->name), uses);
        const void *key[] = {uses, peers->of_input.items[k->input]};
        kernel_use *use = lf_map_get(&by_peer, key, sizeof key);
        if (!use && !(uses && (use = lf_list_add(arena, uses, &(kernel_use){key[1], k, 0, 0}, sizeof *use))))
            break;
        lf_map_put(arena, &by_peer, key, sizeof key, use);
        use->calls = lf_saturating_add(use->calls, lf_or(k->calls, 0));
        use->total_ns = lf_saturating_add(use->total_ns, lf_or(k->total_ns, 0));
    }
    for (size_t i = 0; i < kernels.count && !lf_arena_failed(arena); i++)
        check_kernel(&s, kernels.items[i]);
    lf_list_sort(&s.found, oddest_first);
    return s.found;
}

static const char *input_key(lf_arena *arena, const lf_audit_input *input)
{
    const lf_list notes = {(void **)input->notes, input->note_count, input->note_count};
    return lf_arena_printf(arena, "%s %s " N " %s", input->format, device_words(arena, input->device), input->gpu_count,
                           lf_list_join(arena, &notes, "\n", "\n"));
}

lf_list lf_share_inputs(lf_arena *arena, const lf_audit *audit, const lf_peers *peers, const lf_list *outliers)
{
    const bool shares = peers->kind == LF_PEERS_RANKS || (peers->kind == LF_PEERS_FILES && peers->all.count > 2);
    lf_list *odd = lf_arena_alloc(arena, peers->all.count + 1, sizeof *odd); /* each peer's outliers, by number */
    lf_list holdings = {0};
    for (size_t i = 0; odd && i < outliers->count; i++) {
        const lf_outlier *outlier = outliers->items[i];
        for (size_t k = 0; !outlier->waits && k < outlier->peers.count; k++)
            lf_list_printf(arena, &odd[LF_ITEMS(lf_peer, outlier->peers)[k]->position], "%zu", i);
    }
    for (size_t i = 0; odd && i < peers->of_input.count; i++) {
        const lf_audit_input *input = audit->inputs[i];
        const lf_peer *peer = peers->of_input.items[i];
        const bool alone = !shares || !lf_known(input->total_ns) || input->cut_off || input->skipped_rows > 0 ||
                           input->inference_count > 0;
        /* Files are not known to be of one job, so they need more in common. */
        const int64_t launches = peers->kind == LF_PEERS_FILES ? input->launch_count : 0;
        const char *key =
            alone ? lf_arena_printf(arena, "%zu", i)
                  : lf_arena_printf(arena, N " %s: %s", launches, lf_list_join(arena, &odd[peer->position], " ", " "),
                                    input_key(arena, input));
        lf_add_holding(
            arena, &holdings,
            (lf_holding){key, input, peer, .ns = {(double)input->total_ns, (double)lf_time_use_of(input)->span_ns}});
    }
    return lf_find_agreements(arena, &holdings);
}
