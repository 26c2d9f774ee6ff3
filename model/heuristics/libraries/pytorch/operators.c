#include "model/heuristics/libraries/pytorch/operators.h"

#include <string.h>

#include "support/format.h"
#include "support/text.h"

enum {
    OPERATIONS_FOR_VERSION = 1000
};

/* The releases of PyTorch between which a rule changes. */
static const struct {
    const char *first, *last;
} SERIES[] = {{"1.9", "1.10"}, {"1.11", "1.13"}, {"2.0", "2.5"},   {"2.6", "2.6"},   {"2.7", "2.7"},
              {"2.8", "2.8"},  {"2.9", "2.9"},   {"2.10", "2.10"}, {"2.11", "2.13"}, {"2.14", "2.16"}};
enum {
    FIRST_WITH_STD_ARRAY = 3
};

/* Whether the operator's inputs allowed a check. */
static bool try_operation(lf_reading *t, const lf_profile_operation *operation)
{
    const lf_library_rule *rule = t->kernel.rule;
    t->operator_name = operation->name;
    /* Another's operator may use the library's kernels on any data. */
    return operation->name && lf_after_prefix(operation->name, rule->operators ? rule->operators : "aten::") &&
           (rule->takes_list ? lf_read_tensor_list : lf_read_operands)(operation, &t->operands) &&
           lf_try_readings(t, rule->try_operands);
}

typedef struct scores {
    int64_t matches[LF_COUNT(SERIES)];
    size_t oldest; /* that the kernels' names allow */
} scores;

static scores score_series(lf_file_replay *file, const lf_device *device, lf_arena *scratch)
{
    scores s = {{0}, 0};
    size_t seen = 0;
    for (size_t i = 0; i < file->groups->count && seen < OPERATIONS_FOR_VERSION; i++) {
        lf_profile_group *group = file->groups->items[i];
        if (group->operations.count == 0)
            continue;
        const lf_kernel_name name = lf_split_kernel_name(scratch, group->sum.name);
        const lf_library_rule *rule = lf_rule_of_kernel(&name);
        if (!rule || !rule->try_operands || !lf_heuristic_takes(&rule->about, "version"))
            continue;
        lf_reading t = {.kernel = {file, rule, &name, device, group}};
        if (strstr(name.arguments, "std::array<char"))
            s.oldest = FIRST_WITH_STD_ARRAY;
        for (size_t j = 0; j < group->operations.count && seen++ < OPERATIONS_FOR_VERSION; j++) {
            for (size_t k = 0; k < LF_COUNT(SERIES); k++) {
                t.version = SERIES[k].last;
                s.matches[k] += try_operation(&t, group->operations.items[j]) && t.matched;
            }
        }
    }
    return s;
}

/* Traces do not name their version. One must serve for the whole file, or a match would mean little. */
static const char *settle_version(lf_file_replay *file, const lf_device *device)
{
    lf_arena *scratch = lf_arena_new();
    if (!scratch)
        return NULL;
    const scores s = score_series(file, device, scratch);
    lf_arena_free(scratch);
    size_t first = s.oldest, last = first;
    for (size_t k = first + 1; k < LF_COUNT(SERIES); k++) {
        if (s.matches[k] > s.matches[first])
            first = last = k;
        else if (s.matches[k] == s.matches[first] && last == k - 1)
            last = k;
    }
    const char *from = SERIES[first].first, *to = SERIES[last].last;
    if (s.matches[first] > 0 && strcmp(from, to) == 0)
        lf_list_printf(file->arena, &file->notes, "the launches best fit the rules of PyTorch %s", to);
    else if (s.matches[first] > 0)
        lf_list_printf(file->arena, &file->notes, "the launches best fit the rules of PyTorch %s to %s", from, to);
    return to;
}

static void report_mismatch(const lf_reading *t, const lf_profile_operation *operation)
{
    lf_file_replay *file = t->kernel.file;
    lf_arena *arena = file->arena;
    const lf_launch *expected = &t->expected;
    if (!lf_list_mismatch(t, operation->calls))
        return;
    lf_list_printf(arena, &file->notes,
                   "%s on %s launched %s blocks of %s, where %s gives %s of %s: the kernel may have worked on "
                   "other data than those inputs",
                   operation->name, operation->input_dims, lf_format_shape(arena, t->grid),
                   lf_format_shape(arena, t->block), t->kernel.rule->about.name, lf_format_shape(arena, expected->grid),
                   lf_format_shape(arena, expected->block));
}

void lf_replay_operators(const lf_kernel_replay *replay)
{
    lf_file_replay *file = replay->file;
    lf_profile_group *group = replay->group;
    if (group->operations.count > 0 && !file->version)
        file->version = settle_version(file, replay->device);
    lf_reading t = {.kernel = *replay, .version = file->version};
    for (size_t i = 0; i < group->operations.count; i++) {
        const lf_profile_operation *operation = group->operations.items[i];
        if (!try_operation(&t, operation))
            continue;
        lf_replay_count(file, operation->calls, 2, t.matched);
        if (!t.matched)
            report_mismatch(&t, operation);
        else if (t.work.items > group->sum.work.items)
            group->sum.work = t.work;
    }
}
