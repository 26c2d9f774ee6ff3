#include "advisor/audit/diff/diff.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "advisor/audit/diff/ranks.h"
#include "advisor/audit/diff/runs.h"
#include "advisor/builds/diff/ledger.h"
#include "advisor/builds/diff/scope.h"
#include "model/device.h"
#include "support/error.h"
#include "support/format.h"

static const double PREDICTED_TOLERANCE = 0.05, MEASURED_TOLERANCE = 0.10;
/* A measured site must also lose this share of the run's time, unless the run is slower as a whole. */
static const double LEAST_SHARE = 0.01;
static const double JITTER_NS = 2000;

enum {
    LISTED_SOURCES = 3
};

typedef struct audit_comparison {
    lf_arena *arena;
    lf_ledger ledger;
    lf_diff_scope scope;
    lf_inspection launched; /* `kernels`, as both builds of the scope */
    lf_yardstick by;
    const lf_audit *const *audits;
    lf_paired_peers paired;
    lf_list sites;             /* as in lf_build_diff */
    lf_list kernels;           /* each name of either audit, as an lf_built_kernel */
    lf_map by_name;            /* the same, by the name's address */
    int64_t without_registers; /* sites, in both */
} audit_comparison;

typedef struct compared_site {
    const lf_site_totals *sides[2];
    double excess_ns;
    size_t position;
} compared_site;

static const lf_built_kernel *named_kernel(audit_comparison *c, const lf_audit_kernel *row)
{
    const uintptr_t address = (uintptr_t)row->name;
    const lf_built_kernel *kernel = lf_map_get(&c->by_name, &address, sizeof address);
    if (!kernel) {
        const lf_built_kernel fresh = {.symbol = row->symbol, .name = row->name};
        kernel = lf_list_add(c->arena, &c->kernels, &fresh, sizeof fresh);
        lf_map_put(c->arena, &c->by_name, &address, sizeof address, kernel);
    }
    return kernel;
}

static bool is_asked(audit_comparison *c, const lf_site_pair *pair)
{
    bool asked = false;
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < pair->rows[side].count; i++) {
            const lf_built_kernel *kernel = named_kernel(c, pair->rows[side].items[i]);
            asked |= kernel && lf_meets_names(&c->scope, &(lf_kernel_pair){.first = kernel, .last = kernel});
        }
    }
    return asked;
}

/* A summary has no shapes to set against those of a trace. */
static bool has_shapes(const lf_site_pair *pair)
{
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < pair->rows[side].count; i++)
            if (!lf_known(LF_ITEMS(lf_audit_kernel, pair->rows[side])[i]->launch->block.x))
                return false;
    return true;
}

static int worst_first(const void *first, const void *second)
{
    const compared_site *a = first, *b = second;
    return a->excess_ns != b->excess_ns ? (a->excess_ns > b->excess_ns ? -1 : 1) : a->position < b->position ? -1 : 1;
}

static lf_list choose_sites(audit_comparison *c, const lf_list rows[2])
{
    const lf_list pairs = lf_pair_sites(c->arena, rows);
    lf_list sites = {0};
    for (size_t i = 0; i < pairs.count; i++) {
        if (!is_asked(c, pairs.items[i]))
            continue;
        compared_site site = {.position = i};
        for (size_t side = 0; side < 2; side++)
            if (!(site.sides[side] = lf_total_site(c->arena, pairs.items[i], side, has_shapes(pairs.items[i]))))
                return sites;
        site.excess_ns = lf_judged_ns(site.sides[1]) - lf_judged_ns(site.sides[0]);
        lf_list_add(c->arena, &sites, &site, sizeof site);
    }
    lf_list_sort(&sites, worst_first);
    return sites;
}

/* Sums the runs up, and sets what a site must lose to count. */
static void weigh_runs(audit_comparison *c, const lf_list *sites, int64_t total_ns[2])
{
    lf_yardstick *by = &c->by;
    double before = 0, after = 0, added_ns = 0, added_calls = 0, costliest_added_ns = 0;
    bool doubtful = false;
    by->gone_ns = by->least_ns = 0;
    for (size_t i = 0; i < sites->count; i++) {
        const lf_site_totals *const *sides = LF_ITEMS(compared_site, *sites)[i]->sides;
        if (sides[0]->doubt || sides[1]->doubt) {
            doubtful = true;
            continue;
        }
        before += lf_judged_ns(sides[0]);
        after += lf_judged_ns(sides[1]);
        by->gone_ns += sides[1]->costliest ? 0 : lf_judged_ns(sides[0]);
        if (!sides[0]->costliest) {
            added_ns += lf_judged_ns(sides[1]);
            added_calls += (double)sides[1]->calls;
            costliest_added_ns = fmax(costliest_added_ns, lf_judged_ns(sides[1]));
        }
    }
    if (!doubtful) {
        total_ns[0] = llround(fmin(before, 0x1p62));
        total_ns[1] = llround(fmin(after, 0x1p62));
    }
    const bool slower = lf_is_slower(by, before, after, 1);
    const bool by_new_sites = lf_is_slower(by, before, before + added_ns - by->gone_ns, added_calls);
    by->costly_new_ns = slower && by_new_sites ? fmin(costliest_added_ns, by->tolerance * before) : INFINITY;
    by->least_ns = by->predicted || slower ? 0 : LEAST_SHARE * before;
}

static void keep(audit_comparison *c, lf_kernel_change *change, lf_device_diff *tally)
{
    const lf_kernel_pair pair = {.first = change->before ? change->before->kernel : change->kernel,
                                 .last = change->kernel};
    const lf_list rules = lf_rules_for(&c->ledger, &pair, tally->device);
    if (change->where)
        change->message = lf_arena_printf(c->arena, "%s: %s", change->where, change->message);
    lf_keep_changes(&c->ledger, &rules, &(lf_list){(void *[]){change}, 1, 1}, tally);
}

static const char *place_of(lf_arena *arena, const lf_list *sources)
{
    lf_list listed = {0};
    for (size_t i = 0; i < sources->count && i < LISTED_SOURCES; i++)
        lf_list_push(arena, &listed, sources->items[i]);
    if (sources->count > LISTED_SOURCES)
        lf_list_printf(arena, &listed, "%zu more", sources->count - LISTED_SOURCES);
    return listed.count > 0 ? lf_list_join(arena, &listed, ", ", " and ") : NULL;
}

/* A refused launch has no occupancy to keep. */
static void check_budgets(audit_comparison *c, const lf_site_totals *const sides[2], lf_list *found)
{
    for (size_t i = 0; c->ledger.options.policy->rules.count > 0 && i < sides[1]->rows.count; i++) {
        const lf_audit_kernel *row = sides[1]->rows.items[i];
        const lf_kernel_change subject = lf_site_subject(c->arena, &c->by, sides, sides[0]->costliest, row);
        if (lf_arena_failed(c->arena) || lf_is_refused(row))
            continue;
        const lf_kernel_pair pair = {.first = subject.before ? subject.before->kernel : subject.kernel,
                                     .last = subject.kernel};
        const lf_list rules = lf_rules_for(&c->ledger, &pair, c->by.device);
        lf_check_budgets(&c->ledger, &rules, &subject, found);
    }
}

/* Appends its changes to `found`. Returns the site as a whole, or NULL if memory ran out. */
static const lf_kernel_change *compare_site(audit_comparison *c, const lf_site_totals *const sides[2], lf_list *found)
{
    lf_kernel_change whole = lf_site_subject(c->arena, &c->by, sides, sides[0]->costliest, sides[1]->costliest);
    whole.where = place_of(c->arena, &sides[sides[1]->costliest != NULL]->sources);
    const size_t first = found->count;
    lf_check_site(c->arena, &c->by, sides, found);
    check_budgets(c, sides, found);
    for (size_t i = first; i < found->count; i++)
        ((lf_kernel_change *)found->items[i])->where = whole.where;
    return lf_arena_failed(c->arena) ? NULL : lf_arena_copy(c->arena, &whole, sizeof whole);
}

/* Both lists get lf_kernel_change. */
static void compare_sites(audit_comparison *c, const lf_list *sites, lf_list *wholes, lf_list *found)
{
    for (size_t i = 0; i < sites->count && !lf_arena_failed(c->arena); i++) {
        const lf_kernel_change *whole = compare_site(c, LF_ITEMS(compared_site, *sites)[i]->sides, found);
        if (whole)
            lf_list_push(c->arena, wholes, whole);
    }
}

static lf_list tally_sites(audit_comparison *c, const lf_list rows[2], lf_device_diff *tally)
{
    const lf_list sites = choose_sites(c, rows);
    weigh_runs(c, &sites, tally->total_ns);
    for (size_t i = 0; i < sites.count; i++) {
        const lf_site_totals *const *sides = LF_ITEMS(compared_site, sites)[i]->sides;
        const lf_audit_kernel *before = sides[0]->costliest, *after = sides[1]->costliest;
        const bool ran = before && after && sides[0]->shapes.count > 0 && sides[1]->shapes.count > 0;
        tally->compared += ran;
        tally->added += !before;
        tally->removed += !after;
        c->without_registers += ran && !lf_known(before->kernel->regs) && !lf_known(after->kernel->regs);
    }
    return sites;
}

/* `held` gets the sites as wholes, and their changes. */
static void compare_peer(audit_comparison *c, const lf_peer *peer, const lf_list rows[2], lf_list held[2])
{
    const lf_yardstick of_run = c->by;
    const lf_list sites = choose_sites(c, rows);
    lf_list found[2] = {0};
    for (size_t side = 0; side < 2; side++)
        c->by.paths[side] = c->audits[side]->inputs[LF_ITEMS(lf_audit_kernel, rows[side])[0]->input]->path;
    weigh_runs(c, &sites, (int64_t[2]){0});
    compare_sites(c, &sites, &found[0], &found[1]);
    for (size_t kind = 0; kind < 2; kind++)
        for (size_t i = 0; i < found[kind].count; i++)
            lf_hold_change(c->arena, &held[kind], peer, found[kind].items[i]);
    c->by = of_run;
}

/* Each rank is held against itself, since a sum would hide one slow rank among many. */
static void compare_peers(audit_comparison *c, const lf_list rows[2], lf_device_diff *tally, lf_list *found)
{
    const lf_peers *peers = &c->paired.peers;
    const lf_peer_rows *split = lf_split_rows(c->arena, &c->paired, rows);
    lf_list common[2] = {0}, alone[2] = {0}, held[2] = {0};
    for (size_t i = 0; split && i < peers->all.count; i++) {
        const lf_list *own = split[i].rows;
        const bool in_both = own[0].count > 0 && own[1].count > 0;
        if (in_both)
            compare_peer(c, peers->all.items[i], own, held);
        else if (own[0].count + own[1].count > 0)
            lf_list_push(c->arena, &alone[own[1].count > 0], peers->all.items[i]);
        for (size_t side = 0; in_both && side < 2; side++)
            for (size_t k = 0; k < own[side].count; k++)
                lf_list_push(c->arena, &common[side], own[side].items[k]);
    }
    tally_sites(c, common, tally);
    const lf_list wholes = lf_share_changes(c->arena, peers, &held[0]);
    for (size_t i = 0; i < wholes.count; i++)
        lf_list_push(c->arena, &c->sites, wholes.items[i]);
    *found = lf_share_changes(c->arena, peers, &held[1]);
    for (size_t side = 0; side < 2; side++)
        if (alone[side].count > 0)
            lf_report_one_sided(c->arena, &c->by, side, lf_name_peers(c->arena, peers, &alone[side]), found);
}

static lf_status compare_on(audit_comparison *c, const lf_run_pair *runs, lf_error *error)
{
    const lf_device_diff fresh = {.device = runs->device, .total_ns = {LF_UNKNOWN, LF_UNKNOWN}};
    lf_device_diff *tally = lf_list_add(c->arena, &c->ledger.devices, &fresh, sizeof fresh);
    if (!tally)
        return lf_fail_memory(error);
    lf_list_push(c->arena, &c->scope.devices, runs->device);
    c->by.device = runs->device;
    for (size_t side = 0; side < 2; side++)
        c->by.whole[side] = runs->runs[side].gaps.count == 0;
    lf_list found = {0};
    const lf_list rows[] = {runs->runs[0].rows, runs->runs[1].rows};
    const bool in_both = runs->runs[0].present && runs->runs[1].present;
    if (in_both && c->paired.peers.kind != LF_PEERS_NONE) {
        compare_peers(c, rows, tally, &found);
    } else if (in_both) {
        const lf_list sites = tally_sites(c, rows, tally);
        compare_sites(c, &sites, &c->sites, &found);
    }
    lf_check_runs(c->arena, &c->by, runs, &found);
    for (size_t i = 0; i < found.count && !lf_arena_failed(c->arena); i++)
        keep(c, found.items[i], tally);
    return LF_OK;
}

/* No waiver makes a pass of a device on which nothing was compared. */
static lf_status check_compared(const audit_comparison *c, const lf_list *runs, const lf_build_diff *diff,
                                lf_error *error)
{
    for (size_t i = 0; diff->passed && i < diff->devices.count; i++) {
        const lf_device_diff *tally = diff->devices.items[i];
        const lf_run_pair *pair = runs->items[i];
        if (tally->compared == 0 && !tally->regressed && pair->runs[0].present && pair->runs[1].present)
            return lf_fail(error, LF_ERROR_INPUT, "nothing to compare on %s: no %slaunch site ran both in %s and in %s",
                           tally->device->name, c->scope.names.count > 0 ? "chosen " : "", c->by.paths[0],
                           c->by.paths[1]);
    }
    return LF_OK;
}

/* The ranks of a job mostly have the same notes. */
static void add_input_notes(audit_comparison *c, const lf_audit *audit)
{
    typedef struct shared_note {
        const char *text, *path;
        int64_t others;
    } shared_note;
    lf_list notes = {0};
    lf_map by_text = {0};
    for (size_t i = 0; i < audit->input_count; i++) {
        for (size_t k = 0; k < audit->inputs[i]->note_count; k++) {
            const shared_note fresh = {audit->inputs[i]->notes[k], audit->inputs[i]->path, 0};
            shared_note *note = lf_map_get(&by_text, fresh.text, strlen(fresh.text));
            if (note)
                note->others++;
            else
                lf_map_put(c->arena, &by_text, fresh.text, strlen(fresh.text),
                           lf_list_add(c->arena, &notes, &fresh, sizeof fresh));
        }
    }
    for (size_t i = 0; i < notes.count; i++) {
        const shared_note *note = notes.items[i];
        lf_list_printf(c->arena, &c->ledger.notes, "%s%s: %s", note->path,
                       note->others > 0 ? lf_arena_printf(c->arena, " and %" PRId64 " more", note->others) : "",
                       note->text);
    }
}

static void add_notes(audit_comparison *c, const lf_audit *const audits[2])
{
    lf_list *notes = &c->ledger.notes;
    const char *formats[] = {audits[0]->inputs[0]->format, audits[1]->inputs[0]->format};
    lf_list_printf(c->arena, notes, "times are %s, and may grow by %s; --tolerance changes that",
                   c->by.predicted ? "predicted" : "measured", lf_format_percent(c->arena, c->by.tolerance));
    if (c->paired.peers.kind != LF_PEERS_NONE)
        lf_list_printf(c->arena, notes, "%s are compared one by one; of those that agree, a check shows the worst",
                       lf_peers_noun(&c->paired.peers));
    else if (!c->by.predicted && audits[0]->input_count != audits[1]->input_count)
        lf_list_printf(c->arena, notes, "each run is the sum of its profiles, of which the old has %zu and the new %zu",
                       audits[0]->input_count, audits[1]->input_count);
    if (strcmp(formats[0], formats[1]) != 0)
        lf_list_printf(c->arena, notes, "the formats are %s and %s, and tools time and name kernels differently",
                       formats[0], formats[1]);
    if (c->without_registers > 0)
        lf_list_printf(c->arena, notes, "neither run has the registers of %" PRId64 " launch site%s",
                       c->without_registers, lf_plural(c->without_registers));
    for (size_t side = 0; !c->by.predicted && side < 2; side++) {
        add_input_notes(c, audits[side]);
        for (size_t i = 0; i < audits[side]->note_count; i++)
            lf_list_push(c->arena, notes, audits[side]->notes[i]);
    }
}

static lf_status check_alike(const lf_audit *const audits[2], lf_error *error)
{
    const lf_audit_input *first = audits[0]->inputs[0];
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < audits[side]->input_count; i++) {
            const lf_audit_input *other = audits[side]->inputs[i];
            if (!lf_run_of(first) != !lf_run_of(other))
                return lf_fail(
                    error, LF_ERROR_INPUT,
                    "%s is a launch log, whose predicted times cannot be held against the measured ones of %s",
                    (lf_run_of(first) ? first : other)->path, (lf_run_of(first) ? other : first)->path);
        }
    }
    return LF_OK;
}

static lf_status compare(audit_comparison *c, const lf_audit *const audits[2], lf_build_diff *diff, lf_error *error)
{
    const lf_diff_options *options = &c->ledger.options;
    const bool predicted = lf_run_of(audits[0]->inputs[0]) != NULL;
    const double stated = options->tolerance >= 0 ? options->tolerance : options->policy->tolerance;
    c->by = (lf_yardstick){.paths = {audits[0]->inputs[0]->path, audits[1]->inputs[0]->path},
                           .predicted = predicted,
                           .tolerance = stated >= 0 ? stated
                                        : predicted ? PREDICTED_TOLERANCE
                                                    : MEASURED_TOLERANCE,
                           .jitter_ns = predicted ? 0 : JITTER_NS};
    lf_list runs;
    LF_TRY(check_alike(audits, error));
    LF_TRY(lf_want_kernels(&c->scope, error));
    LF_TRY(lf_pair_runs(c->arena, audits, options, &runs, error));
    c->paired = lf_pair_peers(c->arena, audits);
    for (size_t i = 0; i < runs.count; i++)
        LF_TRY(compare_on(c, runs.items[i], error));
    *diff = lf_close_ledger(&c->ledger);
    diff->sites = c->sites;
    diff->times = predicted ? "predicted" : "measured";

    c->launched = (lf_inspection){.kernels = LF_ITEMS(lf_built_kernel, c->kernels), .kernel_count = c->kernels.count};
    c->scope.before = c->scope.after = &c->launched;
    /* The launches that a policy states are for builds. */
    for (size_t i = 0; i < options->policy->rules.count; i++)
        c->ledger.used[i] |= LF_ITEMS(lf_policy_rule, options->policy->rules)[i]->kind == LF_ENTRY_LAUNCH;
    LF_TRY(lf_check_names_met(&c->scope, error));
    LF_TRY(check_compared(c, &runs, diff, error));
    LF_TRY(lf_check_policy_used(&c->scope, &c->ledger.index, c->ledger.used, error));
    add_notes(c, audits);
    diff->notes = c->ledger.notes;
    return LF_OK;
}

lf_status lf_diff_audits(lf_arena *arena, const lf_audit *const audits[2], const lf_diff_options *options,
                         lf_build_diff *diff, lf_error *error)
{
    audit_comparison c = {.arena = arena, .audits = audits};
    c.scope = (lf_diff_scope){.arena = arena, .options = &c.ledger.options, .notes = &c.ledger.notes};
    const lf_status status =
        lf_open_ledger(arena, options, &c.ledger) ? compare(&c, audits, diff, error) : LF_ERROR_MEMORY;
    return lf_arena_failed(arena) ? lf_fail_memory(error) : status;
}
