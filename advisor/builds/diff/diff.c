#include "advisor/builds/diff/diff.h"

#include <inttypes.h>
#include <string.h>

#include "advisor/builds/diff/pairs.h"
#include "advisor/builds/filters.h"
#include "advisor/builds/inspection.h"
#include "advisor/builds/kernel_fit.h"
#include "advisor/builds/name_matching.h"
#include "model/device.h"
#include "model/targets.h"
#include "support/error.h"
#include "support/map.h"

typedef struct build_comparison {
    lf_arena *arena;
    const lf_inspection *before, *after;
    lf_diff_options options;
    const lf_diff_policy *policy;
    bool *used; /* for each rule of the policy */
    lf_list names, devices, changes, notes;
    lf_map reported; /* changes, by device, kernel and message */
    lf_map hiding;   /* the filters that have kept a kernel from being compared */
    int64_t guessed; /* kernels whose block nothing gave */
} build_comparison;

typedef struct assumed_launch {
    lf_dim3 block;
    int64_t dynamic_smem;
    const char *source;
} assumed_launch;

/* For each of the two, the first rule that covers the kernel and gives it. */
static assumed_launch launch_from_policy(build_comparison *c, const lf_built_kernel *kernel, const lf_device *device)
{
    assumed_launch launch = {LF_DIM3_UNKNOWN, LF_UNKNOWN, "policy"};
    for (size_t i = 0; i < c->policy->rules.count; i++) {
        const lf_policy_rule *rule = c->policy->rules.items[i];
        if (rule->reason || !lf_rule_covers(rule, kernel, device))
            continue;
        c->used[i] = true;
        launch.block = lf_known(launch.block.x) ? launch.block : rule->block;
        launch.dynamic_smem = lf_or(launch.dynamic_smem, rule->dynamic_smem);
    }
    launch.dynamic_smem = lf_or(launch.dynamic_smem, c->options.dynamic_smem);
    return launch;
}

/* Every AMD kernel has bounds, and those that equal the device's limit are the compiler's default. */
static int64_t stated_bounds(const lf_built_kernel *kernel, const lf_device *device)
{
    const int64_t bounds = kernel->kernel->launch_bounds;
    return device->vendor == LF_VENDOR_AMD && bounds >= device->max_threads_per_block ? LF_UNKNOWN : bounds;
}

static bool requires_block(const lf_built_kernel *kernel)
{
    return lf_known(lf_volume(kernel->kernel->required_block));
}

/* The old build's launch is the one that is known to work, so its bounds count before the new build's. */
static assumed_launch assume_launch(build_comparison *c, const lf_kernel_pair *pair, const lf_device *device)
{
    const lf_built_kernel *first = pair->first, *last = pair->last;
    assumed_launch launch = launch_from_policy(c, last, device);
    const lf_dim3 general = lf_known(lf_volume(c->options.block)) ? c->options.block : c->policy->block;
    const int64_t bounds = lf_or(stated_bounds(first, device), stated_bounds(last, device));
    if (requires_block(last) || (requires_block(first) && !lf_known(launch.block.x))) {
        launch.block = (requires_block(last) ? last : first)->kernel->required_block;
        launch.source = "required";
    } else if (lf_known(launch.block.x)) {
        return launch;
    } else if (lf_known(general.x) && lf_volume(general) <= lf_or(first->kernel->launch_bounds, INT64_MAX)) {
        launch.block = general;
        launch.source = "option";
    } else {
        launch.block = lf_shape_1d(bounds);
        launch.source = lf_known(bounds) ? "launch_bounds" : "fullest";
    }
    return launch;
}

static const lf_kernel_fit *fit_of(build_comparison *c, const lf_built_kernel *kernel, const lf_device *device,
                                   const assumed_launch *launch)
{
    if (!kernel)
        return NULL;
    const lf_kernel_fit fit = lf_fit_built_kernel(c->arena, kernel, device, launch->block, launch->dynamic_smem);
    return lf_arena_copy(c->arena, &fit, sizeof fit);
}

static void apply_waivers(build_comparison *c, lf_kernel_change *change)
{
    const lf_severity severity = change->check->severity;
    for (size_t i = 0; severity != LF_SEVERITY_INFO && !change->waiver && i < c->policy->rules.count; i++) {
        const lf_policy_rule *rule = c->policy->rules.items[i];
        if (lf_rule_waives(rule, change)) {
            change->waiver = lf_arena_string(c->arena, rule->reason);
            c->used[i] = true;
        }
    }
    change->fails = !change->waiver && severity >= (c->options.strict ? LF_SEVERITY_WARNING : LF_SEVERITY_ERROR);
}

/* A template that is instantiated in many files is reported once. */
static void keep_changes(build_comparison *c, const lf_list *found, lf_device_diff *tally)
{
    for (size_t i = 0; i < found->count; i++) {
        lf_kernel_change *change = found->items[i];
        const char *name = change->kernel->name;
        const char *key = lf_arena_printf(c->arena, "%p %s %s", (const void *)tally, name ? name : "", change->message);
        if (lf_map_get(&c->reported, key, strlen(key)))
            continue;
        lf_map_put(c->arena, &c->reported, key, strlen(key), change);
        apply_waivers(c, change);
        tally->failures += change->fails;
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

static void compare_pair(build_comparison *c, const lf_kernel_pair *pair, const char *lost_to, lf_device_diff *tally)
{
    const lf_device *device = tally->device;
    const assumed_launch launch = assume_launch(c, pair, device);
    const lf_kernel_change subject = {.device = device,
                                      .kernel = pair->last,
                                      .before = fit_of(c, pair->before, device, &launch),
                                      .after = fit_of(c, pair->after, device, &launch),
                                      .block_source = launch.source};
    if (lf_arena_failed(c->arena))
        return;
    lf_list found = {0};
    if (pair->after)
        lf_run_checks(c->arena, &subject, &found);
    else if (lost_to)
        lf_add_change(c->arena, &subject, &found, LF_CHECK_NO_CODE, "is no longer built for %s; the new build has %s",
                      device->arch, lost_to);
    else
        lf_add_change(c->arena, &subject, &found, LF_CHECK_REMOVED, "is gone");
    keep_changes(c, &found, tally);

    const bool judged = pair->before && pair->after && lf_is_comparable(pair->before) && lf_is_comparable(pair->after);
    tally->compared += judged;
    tally->added += !pair->before;
    tally->removed += !pair->after;
    c->guessed += judged && strcmp(launch.source, "fullest") == 0;
}

static const char *age_of(const build_comparison *c, const lf_inspection *build)
{
    return build == c->before ? "old" : "new";
}

/* A kernel that the old build's filters would have left out is not new. */
static bool is_filtered_out(build_comparison *c, const lf_kernel_pair *pair)
{
    const lf_kernel_filter *filter = pair->before ? NULL : lf_filter_against_kernel(c->arena, c->before, pair->after);
    const uintptr_t key = (uintptr_t)filter;
    if (filter && !lf_map_get(&c->hiding, &key, sizeof key)) {
        lf_map_put(c->arena, &c->hiding, &key, sizeof key, filter);
        lf_list_printf(c->arena, &c->notes, "the old build is filtered by %s, so other kernels were not compared",
                       lf_filter_words(c->arena, filter));
    }
    return filter != NULL;
}

/*
 * The old build and the options say what is guarded, and the new build's filters may not narrow that. A partner does
 * not settle it: the device may load another target in place of the one that was left out.
 */
static lf_status check_not_hidden(const build_comparison *c, const lf_kernel_pair *pair, const lf_device *device,
                                  lf_error *error)
{
    const bool at_stake = pair->before && (!pair->after || pair->before->target->arch);
    const lf_kernel_filter *filter = at_stake ? lf_filter_against_kernel(c->arena, c->after, pair->before) : NULL;
    if (!filter)
        return LF_OK;
    return lf_fail(error, LF_ERROR_INPUT,
                   "the new build is filtered by %s, which hides %.200s on %s; save it again without that filter, or "
                   "narrow the comparison likewise",
                   lf_filter_words(c->arena, filter), pair->before->name ? pair->before->name : "a kernel",
                   device->name);
}

static lf_status check_holds(const build_comparison *c, const lf_inspection *build, const lf_device *device,
                             lf_error *error)
{
    const lf_kernel_filter *filter = lf_filter_against_device(build, device);
    if (!filter)
        return LF_OK;
    return lf_fail(error, LF_ERROR_INPUT,
                   "the %s build holds only the code for %s; save it again for %s too, or name fewer devices with -d",
                   age_of(c, build), lf_filter_words(c->arena, filter), device->name);
}

static lf_status compare_on(build_comparison *c, const lf_device *device, lf_error *error)
{
    LF_TRY(check_holds(c, c->before, device, error));
    LF_TRY(check_holds(c, c->after, device, error));
    lf_device_diff *tally = lf_list_add(c->arena, &c->devices, &(lf_device_diff){.device = device}, sizeof *tally);
    if (!tally)
        return lf_fail_memory(error);
    const lf_list pairs = lf_pair_kernels(c->arena, c->before, c->after, device, &c->names);
    const char *targets = lf_inspection_targets(c->arena, c->after);
    const bool dropped = !has_code_for(c->after, device);
    for (size_t i = 0; i < pairs.count; i++) {
        const lf_kernel_pair *pair = pairs.items[i];
        LF_TRY(check_not_hidden(c, pair, device, error));
        if (!is_filtered_out(c, pair))
            compare_pair(c, pair, dropped || pair->built_for_others ? targets : NULL, tally);
    }
    if (tally->compared == 0)
        lf_list_printf(c->arena, &c->notes,
                       "nothing was compared on %s, where no kernel has known resources in both builds", device->name);
    return LF_OK;
}

static lf_status compare_on_target(build_comparison *c, const lf_catalog *catalog, const char *arch, lf_map *seen,
                                   lf_error *error)
{
    const size_t length = lf_base_arch_length(arch);
    if (lf_map_get(seen, arch, length))
        return LF_OK;
    lf_map_put(c->arena, seen, arch, length, arch);
    const lf_device *device = lf_device_of_target(c->arena, catalog, arch);
    if (device)
        return compare_on(c, device, error);
    lf_list_printf(c->arena, &c->notes, "%s was left out: no device of the catalogue has that name", arch);
    return LF_OK;
}

static lf_status compare_on_own_architectures(build_comparison *c, const lf_catalog *catalog, lf_error *error)
{
    lf_map seen = {0};
    lf_list saved_for = {0};
    const bool filtered = lf_filtered_devices(c->arena, c->before, &saved_for);
    if (filtered && saved_for.count == 0)
        return lf_fail(
            error, LF_ERROR_INPUT,
            "the old build's filters by device have no device in common; save it again from the build itself");
    for (size_t i = 0; i < saved_for.count; i++)
        LF_TRY(compare_on_target(c, catalog, saved_for.items[i], &seen, error));
    for (size_t i = 0; !filtered && i < c->before->kernel_count; i++) {
        const lf_target *target = c->before->kernels[i]->target;
        if (target->arch && target->code == LF_CODE_MACHINE)
            LF_TRY(compare_on_target(c, catalog, target->arch, &seen, error));
    }
    return LF_OK;
}

/* A kernel that is missing from a build would pass as added or removed, however much worse it had become. */
static lf_status check_whole(const build_comparison *c, const lf_inspection *build, lf_error *error)
{
    const lf_kernel_filter *filter = lf_filter_by_figures(build);
    if (build->problem_count > 0)
        return lf_fail(error, LF_ERROR_INPUT, "the %s build is damaged, and cannot be judged", age_of(c, build));
    if (filter)
        return lf_fail(
            error, LF_ERROR_INPUT,
            "the %s build is filtered by %s, which would hide regressions; save it again without that filter",
            age_of(c, build), lf_filter_words(c->arena, filter));
    return LF_OK;
}

static bool has_kernel_named(const lf_inspection *build, const lf_list *names)
{
    for (size_t i = 0; i < build->kernel_count; i++)
        if (lf_passes_names(names, build->kernels[i]))
            return true;
    return false;
}

static void add_notes(build_comparison *c)
{
    if (c->guessed > 0)
        lf_list_push(c->arena, &c->notes,
                     "kernels without a known block size were compared at their best occupancy; --block or a policy "
                     "gives the real one");
    for (size_t i = 0; i < c->policy->rules.count; i++) {
        const lf_policy_rule *rule = c->policy->rules.items[i];
        if (!c->used[i])
            lf_list_printf(c->arena, &c->notes, "%s:%" PRId64 ": the %s for '%s' was not used", c->policy->path,
                           rule->line, rule->reason ? "waiver" : "launch", rule->kernel.text);
    }
    /* Beside a name that matches, a mistyped one would leave its kernel unguarded without a word. */
    const char *const *names = LF_ITEMS(char, c->options.names);
    for (size_t i = 0; i < c->options.names.count; i++) {
        const lf_list name = lf_want_names(c->arena, names + i, 1);
        if (!has_kernel_named(c->before, &name) && !has_kernel_named(c->after, &name))
            lf_list_printf(c->arena, &c->notes, "no kernel of either build matches '%s'", names[i]);
    }
    const lf_inspection *const builds[] = {c->before, c->after};
    for (size_t b = 0; b < LF_COUNT(builds); b++)
        for (size_t i = 0; i < builds[b]->note_count; i++)
            lf_list_push(c->arena, &c->notes, builds[b]->notes[i]);
}

typedef enum standing {
    FAILURE,
    WARNING,
    WAIVED,
    INFORMATION,
    STANDING_COUNT
} standing;

static standing standing_of(const lf_kernel_change *change)
{
    if (change->fails || change->waiver)
        return change->fails ? FAILURE : WAIVED;
    return change->check->severity == LF_SEVERITY_INFO ? INFORMATION : WARNING;
}

static const char *why_nothing_compares(const build_comparison *c)
{
    if (c->devices.count > 0)
        return "on these devices, no chosen kernel has known resources in both builds";
    for (size_t i = 0; i < c->before->kernel_count; i++)
        if (c->before->kernels[i]->target->code == LF_CODE_MACHINE)
            return "name a device with -d";
    return "only machine code has known resources";
}

static lf_status conclude(build_comparison *c, lf_build_diff *result, lf_error *error)
{
    lf_list ordered = {0};
    int64_t counts[STANDING_COUNT] = {0}, compared = 0;
    for (standing wanted = FAILURE; wanted < STANDING_COUNT; wanted++)
        for (size_t i = 0; i < c->changes.count; i++)
            if (standing_of(c->changes.items[i]) == wanted) {
                lf_list_push(c->arena, &ordered, c->changes.items[i]);
                counts[wanted]++;
            }
    for (size_t i = 0; i < c->devices.count; i++)
        compared += LF_ITEMS(lf_device_diff, c->devices)[i]->compared;
    *result = (lf_build_diff){.passed = counts[FAILURE] == 0,
                              .failures = counts[FAILURE],
                              .warnings = counts[WARNING],
                              .waived = counts[WAIVED],
                              .devices = c->devices,
                              .changes = ordered,
                              .notes = c->notes};
    /* A gate that passes because it looked at nothing is worse than none. */
    if (compared > 0 || counts[FAILURE] + counts[WAIVED] > 0 || lf_arena_failed(c->arena))
        return LF_OK;
    return lf_fail(error, LF_ERROR_INPUT, "nothing to compare: %s. The old build is for %s, and the new for %s",
                   why_nothing_compares(c), lf_inspection_targets(c->arena, c->before),
                   lf_inspection_targets(c->arena, c->after));
}

static lf_status compare(build_comparison *c, const lf_catalog *catalog, lf_build_diff *result, lf_error *error)
{
    LF_TRY(check_whole(c, c->before, error));
    LF_TRY(check_whole(c, c->after, error));
    for (size_t i = 0; i < c->options.device_count; i++)
        LF_TRY(compare_on(c, c->options.devices[i], error));
    if (c->options.device_count == 0)
        LF_TRY(compare_on_own_architectures(c, catalog, error));
    add_notes(c);
    return conclude(c, result, error);
}

lf_status lf_diff_builds(lf_arena *arena, const lf_catalog *catalog, const lf_inspection *before,
                         const lf_inspection *after, const lf_diff_options *options, lf_build_diff *diff,
                         lf_error *error)
{
    static const lf_diff_policy no_policy = {.block = LF_DIM3_UNKNOWN};
    LF_TRY(lf_check_assumed_launch(options->block, options->dynamic_smem, error));
    build_comparison c = {.arena = arena, .before = before, .after = after, .options = *options};
    c.policy = options->policy ? options->policy : &no_policy;
    c.names = lf_want_names(arena, LF_ITEMS(char, options->names), options->names.count);
    c.used = lf_arena_alloc(arena, c.policy->rules.count + 1, sizeof *c.used);
    const lf_status status = c.used ? compare(&c, catalog, diff, error) : LF_ERROR_MEMORY;
    return lf_arena_failed(arena) ? lf_fail_memory(error) : status;
}
