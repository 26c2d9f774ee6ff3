#include "advisor/builds/diff/diff.h"

#include <inttypes.h>
#include <string.h>

#include "advisor/builds/diff/budgets.h"
#include "advisor/builds/diff/launches.h"
#include "advisor/builds/diff/scope.h"
#include "advisor/builds/inspection.h"
#include "model/device.h"
#include "model/targets.h"
#include "support/error.h"
#include "support/map.h"

typedef struct build_comparison {
    lf_arena *arena;
    const lf_diff_options *options;
    lf_diff_scope scope;
    lf_policy_index index;
    bool *used; /* for each rule of the policy */
    lf_list devices, changes, notes;
    lf_map reported;       /* changes, by device, kernel and message */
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

static lf_list rules_for(build_comparison *c, const lf_kernel_pair *pair, const lf_device *device)
{
    lf_list rules = lf_rules_naming(c->arena, &c->index, pair);
    size_t kept = 0;
    for (size_t i = 0; i < rules.count; i++)
        if (lf_rule_is_for(rules.items[i], device))
            rules.items[kept++] = rules.items[i];
    rules.count = kept;
    return rules;
}

/* For each part, the first rule that gives it. */
static lf_stated_launch state_launch(build_comparison *c, const lf_list *rules)
{
    const lf_diff_options *options = c->options;
    lf_stated_launch launch = {LF_DIM3_UNKNOWN, lf_known(options->block.x) ? options->block : options->policy->block,
                               LF_UNKNOWN, LF_UNKNOWN};
    for (size_t i = 0; i < rules->count; i++) {
        const lf_policy_rule *rule = rules->items[i];
        if (rule->kind != LF_ENTRY_LAUNCH)
            continue;
        c->used[rule->index] = true;
        launch.block = lf_known(launch.block.x) ? launch.block : rule->block;
        launch.dynamic_smem = lf_or(launch.dynamic_smem, rule->dynamic_smem);
        launch.opt_in = lf_or(launch.opt_in, rule->opt_in);
    }
    launch.dynamic_smem = lf_or(launch.dynamic_smem, options->dynamic_smem);
    launch.opt_in = lf_or(launch.opt_in, options->opt_in ? 1 : LF_UNKNOWN);
    return launch;
}

static void check_budgets(build_comparison *c, const lf_list *rules, const lf_kernel_change *subject, lf_list *found)
{
    for (size_t i = 0; i < rules->count; i++) {
        const lf_policy_rule *rule = rules->items[i];
        if (rule->kind != LF_ENTRY_BUDGET)
            continue;
        c->used[rule->index] = true;
        lf_check_budget(c->arena, subject, &rule->budget, found);
    }
}

static void apply_waivers(build_comparison *c, const lf_list *rules, lf_kernel_change *change)
{
    const lf_severity severity = change->check->severity;
    for (size_t i = 0; severity != LF_SEVERITY_INFO && !change->waiver && i < rules->count; i++) {
        const lf_policy_rule *rule = rules->items[i];
        if (lf_rule_waives(rule, change)) {
            change->waiver = lf_arena_string(c->arena, rule->reason);
            c->used[rule->index] = true;
        }
    }
    change->fails |= severity >= (c->options->strict ? LF_SEVERITY_WARNING : LF_SEVERITY_ERROR);
    change->fails &= !change->waiver;
}

/* A template that is instantiated in many files is reported once. */
static void keep_changes(build_comparison *c, const lf_list *rules, const lf_list *found, lf_device_diff *tally)
{
    for (size_t i = 0; i < found->count; i++) {
        lf_kernel_change *change = found->items[i];
        const char *name = change->kernel->name;
        const char *key = lf_arena_printf(c->arena, "%p %s %s", (const void *)tally, name ? name : "", change->message);
        if (lf_map_get(&c->reported, key, strlen(key)))
            continue;
        lf_map_put(c->arena, &c->reported, key, strlen(key), change);
        apply_waivers(c, rules, change);
        tally->failures += change->fails;
        const bool by_old_build = change->before && change->check != lf_diff_check_at(LF_CHECK_BUDGET);
        tally->regressed |= change->check->severity == LF_SEVERITY_ERROR && (change->fails || by_old_build);
        lf_list_push(c->arena, &c->changes, change);
    }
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
    subject.fails = !elsewhere && (grew || c->options->strict);
    if (subject.fails)
        lf_add_change(c->arena, &subject, found, LF_CHECK_UNJUDGED,
                      "has only PTX in both builds, so its registers and spills cannot be compared%s",
                      grew ? lf_arena_printf(c->arena, "; shared memory %" PRId64 " -> %" PRId64, was, is) : "");
    on->only_ptx += !subject.fails;
}

static void compare_pair(build_comparison *c, device_comparison *on, const lf_kernel_pair *pair)
{
    lf_device_diff *tally = on->tally;
    const lf_list rules = rules_for(c, pair, tally->device);
    const lf_stated_launch stated = state_launch(c, &rules);
    const lf_kernel_change subject = lf_fit_pair(c->arena, pair, tally->device, &stated);
    if (lf_arena_failed(c->arena))
        return;
    lf_list found = {0};
    if (pair->after) {
        lf_run_checks(c->arena, &subject, on->lowest, &found);
        check_budgets(c, &rules, &subject, &found);
    } else {
        report_loss(c, on, pair, &subject, &found);
    }
    const bool both = pair->before && pair->after;
    if (both && pair->before->target->code == LF_CODE_PTX && pair->after->target->code == LF_CODE_PTX)
        report_only_ptx(c, on, subject, &found);
    keep_changes(c, &rules, &found, tally);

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
    device_comparison on = {
        .tally = lf_list_add(c->arena, &c->devices, &(lf_device_diff){.device = device}, sizeof(lf_device_diff)),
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
        lf_list_printf(c->arena, &c->notes,
                       "%" PRId64 " kernel%s only PTX for %s in both builds, so registers and spills are not compared",
                       on.only_ptx, on.only_ptx == 1 ? " has" : "s have", device->name);
    return LF_OK;
}

static void add_notes(build_comparison *c)
{
    if (c->guessed > 0)
        lf_list_push(c->arena, &c->notes,
                     "kernels without a known block size were compared at their best occupancy; --block or a policy "
                     "gives the real one");
    if (c->unchecked)
        lf_list_push(c->arena, &c->notes, c->unchecked);
    const lf_inspection *const builds[] = {c->scope.before, c->scope.after};
    for (size_t b = 0; b < LF_COUNT(builds); b++)
        for (size_t i = 0; i < builds[b]->note_count; i++)
            lf_list_push(c->arena, &c->notes, builds[b]->notes[i]);
}

typedef enum standing {
    FAILURE,
    WARNING,
    WAIVED,
    INFORMATION,
    GONE,
    STANDING_COUNT
} standing;

static standing standing_of(const lf_kernel_change *change)
{
    if (change->fails || change->waiver)
        return change->fails ? FAILURE : WAIVED;
    if (change->check->severity != LF_SEVERITY_INFO)
        return WARNING;
    return change->after ? INFORMATION : GONE;
}

static lf_build_diff conclude(const build_comparison *c)
{
    lf_list ordered = {0};
    int64_t counts[STANDING_COUNT] = {0};
    for (standing wanted = FAILURE; wanted < STANDING_COUNT; wanted++)
        for (size_t i = 0; i < c->changes.count; i++)
            if (standing_of(c->changes.items[i]) == wanted) {
                lf_list_push(c->arena, &ordered, c->changes.items[i]);
                counts[wanted]++;
            }
    return (lf_build_diff){.passed = counts[FAILURE] == 0,
                           .failures = counts[FAILURE],
                           .warnings = counts[WARNING],
                           .waived = counts[WAIVED],
                           .devices = c->devices,
                           .changes = ordered};
}

static lf_status compare(build_comparison *c, const lf_catalog *catalog, lf_build_diff *result, lf_error *error)
{
    LF_TRY(lf_open_scope(&c->scope, catalog, error));
    for (size_t i = 0; i < c->scope.devices.count; i++)
        LF_TRY(compare_on(c, c->scope.devices.items[i], error));
    *result = conclude(c);
    LF_TRY(lf_check_all_judged(&c->scope, result, error));
    LF_TRY(lf_check_policy_used(&c->scope, &c->index, c->used, error));
    add_notes(c);
    result->notes = c->notes;
    return LF_OK;
}

lf_status lf_diff_builds(lf_arena *arena, const lf_catalog *catalog, const lf_inspection *before,
                         const lf_inspection *after, const lf_diff_options *options, lf_build_diff *diff,
                         lf_error *error)
{
    static const lf_diff_policy no_policy = {.block = LF_DIM3_UNKNOWN};
    LF_TRY(lf_check_assumed_launch(options->block, options->dynamic_smem, error));
    lf_diff_options settled = *options;
    settled.policy = options->policy ? options->policy : &no_policy;
    build_comparison c = {.arena = arena, .options = &settled, .index = lf_index_policy(arena, settled.policy)};
    c.scope = (lf_diff_scope){.arena = arena, .before = before, .after = after, .options = &settled, .notes = &c.notes};
    c.used = lf_arena_alloc(arena, settled.policy->rules.count + 1, sizeof *c.used);
    const lf_status status = c.used ? compare(&c, catalog, diff, error) : LF_ERROR_MEMORY;
    return lf_arena_failed(arena) ? lf_fail_memory(error) : status;
}
