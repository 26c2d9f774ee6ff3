#include "advisor/builds/diff/scope.h"

#include <inttypes.h>
#include <string.h>

#include "advisor/builds/diff/kinship.h"
#include "advisor/builds/filters.h"
#include "advisor/builds/inspection.h"
#include "model/device.h"
#include "model/targets.h"
#include "support/error.h"

static const char *age_of(const lf_diff_scope *s, const lf_inspection *build)
{
    return build == s->before ? "old" : "new";
}

/* A kernel that is missing from a build would pass as added or removed, however much worse it had become. */
static lf_status check_whole(const lf_diff_scope *s, const lf_inspection *build, lf_error *error)
{
    const lf_kernel_filter *filter = lf_filter_by_figures(build);
    if (build->problem_count > 0)
        return lf_fail(error, LF_ERROR_INPUT, "the %s build is damaged or did not finish, and cannot be judged",
                       age_of(s, build));
    if (filter)
        return lf_fail(
            error, LF_ERROR_INPUT,
            "the %s build is filtered by %s, which would hide regressions; save it again without that filter",
            age_of(s, build), lf_filter_words(s->arena, filter));
    return LF_OK;
}

static lf_status check_holds(const lf_diff_scope *s, const lf_inspection *build, const lf_device *device,
                             lf_error *error)
{
    const lf_kernel_filter *filter = lf_filter_against_device(build, device);
    if (!filter)
        return LF_OK;
    return lf_fail(error, LF_ERROR_INPUT,
                   "the %s build holds only the code for %s; save it again for %s too, or name fewer devices with -d",
                   age_of(s, build), lf_filter_words(s->arena, filter), device->name);
}

static bool is_asked_target(const lf_diff_scope *s, const lf_target *target)
{
    return !s->options->arch || !target->arch || lf_is_variant_of(target->arch, s->options->arch);
}

static lf_status add_architecture(lf_diff_scope *s, const lf_catalog *catalog, const char *arch, lf_map *seen,
                                  lf_error *error)
{
    const size_t length = lf_base_arch_length(arch);
    if (lf_map_get(seen, arch, length))
        return LF_OK;
    lf_map_put(s->arena, seen, arch, length, arch);
    const lf_device *device = lf_device_of_target(s->arena, catalog, arch);
    if (!device)
        return lf_fail(error, LF_ERROR_INPUT,
                       "%s cannot be judged, since no device of the catalogue has that name; name the devices to judge "
                       "with -d",
                       arch);
    lf_list_push(s->arena, &s->devices, device);
    return LF_OK;
}

static lf_status add_architectures(lf_diff_scope *s, const lf_catalog *catalog, const lf_inspection *build,
                                   lf_map *seen, lf_error *error)
{
    for (size_t i = 0; i < build->kernel_count; i++) {
        const lf_target *target = build->kernels[i]->target;
        if (target->arch && target->code == LF_CODE_MACHINE && is_asked_target(s, target))
            LF_TRY(add_architecture(s, catalog, target->arch, seen, error));
    }
    return LF_OK;
}

/* The first kernel with machine code that none of the devices loads, or NULL. */
static const lf_built_kernel *first_left_out(const lf_diff_scope *s, const lf_inspection *build, bool only_unlabelled)
{
    for (size_t i = 0; i < build->kernel_count; i++) {
        const lf_built_kernel *kernel = build->kernels[i];
        bool met = kernel->target->code != LF_CODE_MACHINE || (only_unlabelled && kernel->target->arch);
        for (size_t d = 0; !met && d < s->devices.count; d++)
            met = lf_target_rank(kernel->target, kernel->module->vendor, s->devices.items[d]) > 0;
        if (!met && lf_passes_names(&s->names, kernel))
            return kernel;
    }
    return NULL;
}

static void note_other_targets(const lf_diff_scope *s, const lf_list *saved_for)
{
    if (first_left_out(s, s->after, false))
        lf_list_printf(s->arena, s->notes, "only %s, for which the old build was saved, %s judged; the new is for %s",
                       lf_list_join(s->arena, saved_for, ", ", " and "), saved_for->count == 1 ? "was" : "were",
                       lf_inspection_targets(s->arena, s->after));
}

static lf_status choose_devices(lf_diff_scope *s, const lf_catalog *catalog, lf_error *error)
{
    lf_map seen = {0};
    lf_list saved_for = {0};
    for (size_t i = 0; i < s->options->device_count; i++)
        lf_list_push(s->arena, &s->devices, s->options->devices[i]);
    s->devices_named = s->options->device_count > 0 || lf_filtered_devices(s->arena, s->before, &saved_for);
    if (!s->devices_named) {
        LF_TRY(add_architectures(s, catalog, s->before, &seen, error));
        LF_TRY(add_architectures(s, catalog, s->after, &seen, error));
        if (!s->options->arch && first_left_out(s, s->before, true))
            return lf_fail(error, LF_ERROR_INPUT,
                           "the old build does not say what some kernels are built for; name a device with -d");
        return LF_OK;
    }
    if (s->options->device_count > 0)
        return LF_OK;
    if (saved_for.count == 0)
        return lf_fail(
            error, LF_ERROR_INPUT,
            "the old build's filters by device have no device in common; save it again from the build itself");
    for (size_t i = 0; i < saved_for.count; i++)
        LF_TRY(add_architecture(s, catalog, saved_for.items[i], &seen, error));
    note_other_targets(s, &saved_for);
    return LF_OK;
}

lf_status lf_want_kernels(lf_diff_scope *scope, lf_error *error)
{
    const lf_list *names = &scope->options->names;
    scope->names = lf_want_names(scope->arena, LF_ITEMS(char, *names), names->count);
    scope->names_met = lf_arena_alloc(scope->arena, names->count + 1, sizeof *scope->names_met);
    return scope->names_met ? LF_OK : lf_fail_memory(error);
}

lf_status lf_open_scope(lf_diff_scope *scope, const lf_catalog *catalog, lf_error *error)
{
    LF_TRY(lf_want_kernels(scope, error));
    LF_TRY(check_whole(scope, scope->before, error));
    LF_TRY(check_whole(scope, scope->after, error));
    LF_TRY(choose_devices(scope, catalog, error));
    for (size_t i = 0; i < scope->devices.count; i++) {
        LF_TRY(check_holds(scope, scope->before, scope->devices.items[i], error));
        LF_TRY(check_holds(scope, scope->after, scope->devices.items[i], error));
    }
    return LF_OK;
}

bool lf_meets_names(lf_diff_scope *s, const lf_kernel_pair *pair)
{
    bool met = s->names.count == 0;
    for (size_t i = 0; i < s->names.count; i++) {
        const lf_list one = {.items = s->names.items + i, .count = 1};
        if (lf_passes_names(&one, pair->last) || (pair->first != pair->last && lf_passes_names(&one, pair->first)))
            met = s->names_met[i] = true;
    }
    return met;
}

static lf_status check_not_hidden(const lf_diff_scope *s, const lf_inspection *build, const lf_built_kernel *kernel,
                                  const lf_device *device, lf_error *error)
{
    const lf_kernel_filter *filter = lf_filter_against_kernel(s->arena, build, kernel);
    if (!filter)
        return LF_OK;
    return lf_fail(error, LF_ERROR_INPUT,
                   "the %s build is filtered by %s, which hides %.200s on %s; save it again without that filter, or "
                   "narrow the comparison likewise with --%s",
                   age_of(s, build), lf_filter_words(s->arena, filter), kernel->name ? kernel->name : "a kernel",
                   device->name, filter->by);
}

lf_status lf_pair_in_scope(lf_diff_scope *scope, const lf_kernel_pair *pair, const lf_device *device, bool *asked,
                           lf_error *error)
{
    *asked = (pair->before || is_asked_target(scope, pair->after->target)) && lf_meets_names(scope, pair);
    if (!*asked)
        return LF_OK;
    if (!pair->before)
        return check_not_hidden(scope, scope->before, pair->after, device, error);
    /* A partner does not settle it: the device may load another target in place of the one that was left out. */
    const bool at_stake = !pair->after || pair->before->target->arch;
    return at_stake ? check_not_hidden(scope, scope->after, pair->before, device, error) : LF_OK;
}

static lf_status fail_empty(const lf_diff_scope *s, const char *where, const char *why, lf_error *error)
{
    return lf_fail(error, LF_ERROR_INPUT, "nothing to compare%s: %s. The old build is for %s, and the new for %s",
                   where, why, lf_inspection_targets(s->arena, s->before), lf_inspection_targets(s->arena, s->after));
}

/* "; did you mean 'gemm'?", or nothing. */
static const char *suggestion(const lf_diff_scope *s, const char *typed)
{
    lf_spelling spelling = {.typed = typed};
    for (size_t i = 0; i < s->after->kernel_count; i++)
        if (s->after->kernels[i]->name)
            lf_spelling_offer(&spelling, lf_family_name(s->arena, s->after->kernels[i]->name));
    const bool useful = spelling.best && strcmp(spelling.best, typed) != 0;
    return useful ? lf_arena_printf(s->arena, "; did you mean '%s'?", spelling.best) : "";
}

lf_status lf_check_names_met(const lf_diff_scope *scope, lf_error *error)
{
    for (size_t i = 0; i < scope->names.count; i++) {
        const char *name = LF_ITEMS(lf_wanted_name, scope->names)[i]->text;
        if (!scope->names_met[i])
            return lf_fail(
                error, LF_ERROR_INPUT,
                "nothing to compare for --kernel '%.300s', which matches no kernel that these devices load%s", name,
                suggestion(scope, name));
    }
    return LF_OK;
}

lf_status lf_check_all_judged(const lf_diff_scope *scope, const lf_build_diff *diff, lf_error *error)
{
    static const char why[] = "no chosen kernel has known resources in both builds, and launches in either";
    if (diff->devices.count == 0)
        return fail_empty(scope, "",
                          scope->options->arch ? "no machine code is for that target"
                                               : "only machine code has known resources",
                          error);
    LF_TRY(lf_check_names_met(scope, error));
    lf_list empty = {0};
    for (size_t i = 0; i < diff->devices.count; i++) {
        const lf_device_diff *tally = diff->devices.items[i];
        if (tally->compared == 0 && !tally->regressed)
            lf_list_push(scope->arena, &empty, tally->device->name);
    }
    if (empty.count == 0)
        return LF_OK;
    const char *where = lf_arena_printf(scope->arena, " on %s", lf_list_join(scope->arena, &empty, ", ", " and "));
    if (scope->devices_named || empty.count == diff->devices.count)
        return fail_empty(scope, where, why, error);
    lf_list_printf(scope->arena, scope->notes, "nothing was compared%s, where %s", where, why);
    return LF_OK;
}

static void mark_named(const lf_diff_scope *s, const lf_policy_index *index, const lf_inspection *build, bool *named)
{
    for (size_t i = 0; i < build->kernel_count; i++) {
        const lf_kernel_pair alone = {.first = build->kernels[i], .last = build->kernels[i]};
        const lf_list rules = lf_rules_naming(s->arena, index, &alone);
        for (size_t r = 0; r < rules.count; r++)
            named[LF_ITEMS(lf_policy_rule, rules)[r]->index] = true;
    }
}

/* One policy can serve several jobs, so an entry for other devices, or for kernels that were not saved, is no slip. */
static bool must_match(const lf_diff_scope *s, const lf_policy_rule *rule)
{
    bool for_these = false;
    for (size_t i = 0; i < s->devices.count; i++)
        for_these |= lf_rule_is_for(rule, s->devices.items[i]);
    return rule->kind != LF_ENTRY_WAIVER && for_these && !(s->names.count > 0 && lf_filter_by_name(s->after));
}

lf_status lf_check_policy_used(const lf_diff_scope *scope, const lf_policy_index *index, const bool *used,
                               lf_error *error)
{
    const lf_diff_policy *policy = scope->options->policy;
    bool *named = NULL;
    for (size_t i = 0; i < policy->rules.count; i++) {
        const lf_policy_rule *rule = policy->rules.items[i];
        if (used[i])
            continue;
        const char *kind = lf_entry_name(rule->kind), *name = rule->kernel.text;
        lf_list_printf(scope->arena, scope->notes, "%s:%" PRId64 ": the %s for '%s' was not used", policy->path,
                       rule->line, kind, name);
        if (!must_match(scope, rule))
            continue;
        if (!named) {
            if (!(named = lf_arena_alloc(scope->arena, policy->rules.count, sizeof *named)))
                return lf_fail_memory(error);
            mark_named(scope, index, scope->before, named);
            mark_named(scope, index, scope->after, named);
        }
        if (!named[i])
            return lf_fail_at(error, policy->path, rule->line,
                              "the %s for '%.300s' matches no kernel of either build%s", kind, name,
                              suggestion(scope, name));
    }
    return LF_OK;
}
