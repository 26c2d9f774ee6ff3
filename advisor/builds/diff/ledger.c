#include "advisor/builds/diff/ledger.h"

#include <string.h>

#include "advisor/builds/diff/budgets.h"

bool lf_open_ledger(lf_arena *arena, const lf_diff_options *options, lf_ledger *ledger)
{
    static const lf_diff_policy no_policy = {.block = LF_DIM3_UNKNOWN, .tolerance = LF_UNKNOWN};
    *ledger = (lf_ledger){.arena = arena, .options = *options};
    ledger->options.policy = options->policy ? options->policy : &no_policy;
    ledger->index = lf_index_policy(arena, ledger->options.policy);
    ledger->used = lf_arena_alloc(arena, ledger->options.policy->rules.count + 1, sizeof *ledger->used);
    return ledger->used != NULL;
}

lf_list lf_rules_for(lf_ledger *ledger, const lf_kernel_pair *pair, const lf_device *device)
{
    lf_list rules = lf_rules_naming(ledger->arena, &ledger->index, pair);
    size_t kept = 0;
    for (size_t i = 0; i < rules.count; i++)
        if (lf_rule_is_for(rules.items[i], device))
            rules.items[kept++] = rules.items[i];
    rules.count = kept;
    return rules;
}

void lf_check_budgets(lf_ledger *ledger, const lf_list *rules, const lf_kernel_change *subject, lf_list *found)
{
    for (size_t i = 0; i < rules->count; i++) {
        const lf_policy_rule *rule = rules->items[i];
        if (rule->kind != LF_ENTRY_BUDGET)
            continue;
        ledger->used[rule->index] = true;
        lf_check_budget(ledger->arena, subject, &rule->budget, found);
    }
}

static void apply_waivers(lf_ledger *ledger, const lf_list *rules, lf_kernel_change *change)
{
    const lf_severity severity = change->check->severity;
    for (size_t i = 0; severity != LF_SEVERITY_INFO && !change->waiver && i < rules->count; i++) {
        const lf_policy_rule *rule = rules->items[i];
        if (lf_rule_waives(rule, change)) {
            change->waiver = lf_arena_string(ledger->arena, rule->reason);
            ledger->used[rule->index] = true;
        }
    }
    change->fails |= severity >= (ledger->options.strict ? LF_SEVERITY_WARNING : LF_SEVERITY_ERROR);
    change->fails &= !change->waiver;
}

/* A template that is instantiated in many files is reported once. */
void lf_keep_changes(lf_ledger *ledger, const lf_list *rules, const lf_list *found, lf_device_diff *tally)
{
    for (size_t i = 0; i < found->count; i++) {
        lf_kernel_change *change = found->items[i];
        const char *name = change->kernel->name;
        const char *key =
            lf_arena_printf(ledger->arena, "%p %s %s", (const void *)tally, name ? name : "", change->message);
        if (lf_map_get(&ledger->reported, key, strlen(key)))
            continue;
        lf_map_put(ledger->arena, &ledger->reported, key, strlen(key), change);
        apply_waivers(ledger, rules, change);
        tally->failures += change->fails;
        const bool by_old_build = change->before && change->check != lf_diff_check_at(LF_CHECK_BUDGET);
        tally->regressed |= change->check->severity == LF_SEVERITY_ERROR && (change->fails || by_old_build);
        lf_list_push(ledger->arena, &ledger->changes, change);
    }
}

typedef enum standing {
    FAILURE,
    GAP,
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
        return change->is_gap ? GAP : WARNING;
    return change->after ? INFORMATION : GONE;
}

lf_build_diff lf_close_ledger(const lf_ledger *ledger)
{
    lf_list ordered = {0};
    int64_t counts[STANDING_COUNT] = {0};
    for (standing wanted = FAILURE; wanted < STANDING_COUNT; wanted++)
        for (size_t i = 0; i < ledger->changes.count; i++)
            if (standing_of(ledger->changes.items[i]) == wanted) {
                lf_list_push(ledger->arena, &ordered, ledger->changes.items[i]);
                counts[wanted]++;
            }
    return (lf_build_diff){.passed = counts[FAILURE] + counts[GAP] == 0,
                           .failures = counts[FAILURE],
                           .unjudged = counts[GAP],
                           .warnings = counts[WARNING],
                           .waived = counts[WAIVED],
                           .devices = ledger->devices,
                           .changes = ordered};
}
