#include "advisor/builds/diff/diff.h"

#include <inttypes.h>
#include <string.h>

#include "advisor/builds/diff/launches.h"
#include "advisor/builds/diff/ledger.h"
#include "advisor/builds/diff/scope.h"
#include "advisor/builds/inspection.h"
#include "model/device.h"
#include "model/targets.h"
#include "support/error.h"

typedef struct build_comparison {
    lf_arena *arena;
    lf_ledger ledger;
    lf_diff_scope scope;
    int64_t guessed;       /* kernels whose block nothing gave */
    const char *unchecked; /* a note on limits that an input does not record */
} build_comparison;

typedef struct device_comparison {
    lf_device_diff *tally;
    const char *new_targets;
    bool dropped;                /* the new build has no code for the device */
    const lf_kernel_fit *lowest; /* in occupancy, of the kernels that are gone */
    int64_t only_ptx;            /* kernels, in both builds */
} device_comparison;

/* For each part, the first rule that gives it. */
static lf_stated_launch state_launch(build_comparison *c, const lf_list *rules)
{
    const lf_diff_options *options = &c->ledger.options;
    lf_stated_launch launch = {LF_DIM3_UNKNOWN, lf_known(options->block.x) ? options->block : options->policy->block,
                               LF_UNKNOWN, LF_UNKNOWN};
    for (size_t i = 0; i < rules->count; i++) {
        const lf_policy_rule *rule = rules->items[i];
        if (rule->kind != LF_ENTRY_LAUNCH)
            continue;
        c->ledger.used[rule->index] = true;
        launch.block = lf_known(launch.block.x) ? launch.block : rule->block;
        launch.dynamic_smem = lf_or(launch.dynamic_smem, rule->dynamic_smem);
        launch.opt_in = lf_or(launch.opt_in, rule->opt_in);
    }
    launch.dynamic_smem = lf_or(launch.dynamic_smem, options->dynamic_smem);
    launch.opt_in = lf_or(launch.opt_in, options->opt_in ? 1 : LF_UNKNOWN);
    return launch;
}

static bool has_code_for(const lf_inspection *build, const lf_device *device)
{
    for (size_t i = 0; i < build->module_count; i++) {
        const lf_target *target = lf_module_target(build->modules[i], device);
        if (target && target->code != LF_CODE_IR)
            return true;
    }
    return false;
}

static void report_loss(build_comparison *c, device_comparison *on, const lf_kernel_pair *pair,
                        const lf_kernel_change *subject, lf_list *found)
{
    if (on->dropped || pair->built_for_others) {
        lf_add_change(c->arena, subject, found, LF_CHECK_NO_CODE, "is no longer built for %s; the new build has %s",
                      subject->device->arch, on->new_targets);
        return;
    }
    lf_add_change(c->arena, subject, found, LF_CHECK_REMOVED, "is gone");
    if (subject->before->occupancy > 0 && (!on->lowest || subject->before->occupancy < on->lowest->occupancy))
        on->lowest = subject->before;
}

/* A build that is compared with itself must pass, so this needs a sign of harm, or a strict gate. */
static void report_only_ptx(build_comparison *c, device_comparison *on, lf_kernel_change subject, lf_list *found)
{
    const int64_t was = subject.before->kernel->kernel->static_smem, is = subject.kernel->kernel->static_smem;
    const bool grew = lf_known(was) && is > was;
    /* Where no device is named, its machine code is judged on its own architecture. */
    bool elsewhere = false;
    for (size_t i = 0; !c->scope.devices_named && i < subject.kernel->module->target_count; i++)
        elsewhere |= subject.kernel->module->targets[i]->code == LF_CODE_MACHINE;
    subject.fails = !elsewhere && (grew || c->ledger.options.strict);
    if (subject.fails)
        lf_add_change(c->arena, &subject, found, LF_CHECK_UNJUDGED,
                      "has only PTX in both builds, so its registers and spills cannot be compared%s",
                      grew ? lf_arena_printf(c->arena, "; shared memory %" PRId64 " -> %" PRId64, was, is) : "");
    on->only_ptx += !subject.fails;
}

static void compare_pair(build_comparison *c, device_comparison *on, const lf_kernel_pair *pair)
{
    lf_device_diff *tally = on->tally;
    const lf_list rules = lf_rules_for(&c->ledger, pair, tally->device);
    const lf_stated_launch stated = state_launch(c, &rules);
    const lf_kernel_change subject = lf_fit_pair(c->arena, pair, tally->device, &stated);
    if (lf_arena_failed(c->arena))
        return;
    lf_list found = {0};
    if (pair->after) {
        lf_run_checks(c->arena, &subject, on->lowest, &found);
        lf_check_budgets(&c->ledger, &rules, &subject, &found);
    } else {
        report_loss(c, on, pair, &subject, &found);
    }
    const bool both = pair->before && pair->after;
    if (both && pair->before->target->code == LF_CODE_PTX && pair->after->target->code == LF_CODE_PTX)
        report_only_ptx(c, on, subject, &found);
    lf_keep_changes(&c->ledger, &rules, &found, tally);

    const bool judged =
        both && lf_is_comparable(pair->before) && lf_is_comparable(pair->after) && !lf_launches_in_neither(&subject);
    tally->compared += judged;
    tally->added += !pair->before;
    tally->removed += !pair->after;
    if (judged && !c->unchecked)
        c->unchecked = lf_unchecked_limits(lf_unchecked_limits(pair->before) ? pair->before : pair->after);
    c->guessed += judged && strcmp(subject.block_source, "fullest") == 0;
}

static lf_status compare_on(build_comparison *c, const lf_device *device, lf_error *error)
{
    const lf_inspection *before = c->scope.before, *after = c->scope.after;
    device_comparison on = {.tally =
                                lf_list_add(c->arena, &c->ledger.devices,
                                            &(lf_device_diff){.device = device, .total_ns = {LF_UNKNOWN, LF_UNKNOWN}},
                                            sizeof(lf_device_diff)),
                            .new_targets = lf_inspection_targets(c->arena, after),
                            .dropped = !has_code_for(after, device)};
    if (!on.tally)
        return lf_fail_memory(error);
    const lf_list pairs = lf_pair_kernels(c->arena, before, after, device);
    /* Those that are gone come first, since a new kernel may be one of them by another name. */
    for (int gone = 1; gone >= 0; gone--) {
        for (size_t i = 0; i < pairs.count; i++) {
            const lf_kernel_pair *pair = pairs.items[i];
            bool asked = false;
            if ((pair->after == NULL) == gone)
                LF_TRY(lf_pair_in_scope(&c->scope, pair, device, &asked, error));
            if (asked)
                compare_pair(c, &on, pair);
        }
    }
    if (on.only_ptx > 0)
        lf_list_printf(c->arena, &c->ledger.notes,
                       "%" PRId64 " kernel%s only PTX for %s in both builds, so registers and spills are not compared",
                       on.only_ptx, on.only_ptx == 1 ? " has" : "s have", device->name);
    return LF_OK;
}

static void add_notes(build_comparison *c)
{
    if (c->guessed > 0)
        lf_list_push(c->arena, &c->ledger.notes,
                     "kernels without a known block size were compared at their best occupancy; --block or a policy "
                     "gives the real one");
    if (c->unchecked)
        lf_list_push(c->arena, &c->ledger.notes, c->unchecked);
    const lf_inspection *const builds[] = {c->scope.before, c->scope.after};
    for (size_t b = 0; b < LF_COUNT(builds); b++)
        for (size_t i = 0; i < builds[b]->note_count; i++)
            lf_list_push(c->arena, &c->ledger.notes, builds[b]->notes[i]);
}

static lf_status compare(build_comparison *c, const lf_catalog *catalog, lf_build_diff *result, lf_error *error)
{
    LF_TRY(lf_open_scope(&c->scope, catalog, error));
    for (size_t i = 0; i < c->scope.devices.count; i++)
        LF_TRY(compare_on(c, c->scope.devices.items[i], error));
    *result = lf_close_ledger(&c->ledger);
    LF_TRY(lf_check_all_judged(&c->scope, result, error));
    LF_TRY(lf_check_policy_used(&c->scope, &c->ledger.index, c->ledger.used, error));
    add_notes(c);
    result->notes = c->ledger.notes;
    return LF_OK;
}

lf_status lf_diff_builds(lf_arena *arena, const lf_catalog *catalog, const lf_inspection *before,
                         const lf_inspection *after, const lf_diff_options *options, lf_build_diff *diff,
                         lf_error *error)
{
    LF_TRY(lf_check_assumed_launch(options->block, options->dynamic_smem, error));
    build_comparison c = {.arena = arena};
    c.scope = (lf_diff_scope){
        .arena = arena, .before = before, .after = after, .options = &c.ledger.options, .notes = &c.ledger.notes};
    const lf_status status =
        lf_open_ledger(arena, options, &c.ledger) ? compare(&c, catalog, diff, error) : LF_ERROR_MEMORY;
    return lf_arena_failed(arena) ? lf_fail_memory(error) : status;
}
