#include "readers/profiles/traces/ranges.h"

#include <string.h>

enum {
    MAX_NAME_BYTES = 4 << 20,
    ENTRY_OVERHEAD = 160,
    LONGEST_NAME = 1024,
    MAX_STACKS = 4096,
    MAX_NESTING = 128
};

typedef struct host_range {
    lf_interval time;
    int64_t thread;
    const void *label;
} host_range;

typedef struct question {
    lf_interval time;
    int64_t thread, key;
} question;

/* The ranges of one kind that are open on one thread. Past its depth, the outermost are forgotten. */
typedef struct range_stack {
    size_t depth;
    struct {
        int64_t end_ns;
        const void *label;
    } open[MAX_NESTING];
} range_stack;

lf_ranges lf_ranges_start(lf_arena *scratch)
{
    lf_ranges ranges = {
        .scratch = scratch,
        .questions.aside.record_size = sizeof(question),
        .answers.record_size = sizeof(lf_range_labels),
    };
    for (size_t i = 0; i < LF_CALLER_PARTS; i++)
        ranges.of_part[i].aside.record_size = sizeof(host_range);
    return ranges;
}

const char *lf_ranges_name(lf_ranges *ranges, const char *text, size_t length)
{
    if (length > LONGEST_NAME)
        for (length = LONGEST_NAME; length > 0 && (text[length] & 0xc0) == 0x80;) /* not within a character */
            length--;
    const char *name = lf_map_get(&ranges->names, text, length);
    if (name || length == 0)
        return name;
    if (ranges->name_bytes > MAX_NAME_BYTES) {
        ranges->too_many_names = true;
        return NULL;
    }
    ranges->name_bytes += 2 * length + ENTRY_OVERHEAD;
    name = lf_arena_substring(ranges->scratch, text, length);
    lf_map_put(ranges->scratch, &ranges->names, text, length, name);
    return name;
}

void lf_ranges_add(lf_ranges *ranges, lf_caller_part part, int64_t thread, int64_t start_ns, int64_t duration_ns,
                   const void *label)
{
    host_range range = {{.start = start_ns, .end = lf_saturating_add(start_ns, duration_ns)}, thread, label};
    if (lf_known(start_ns) && duration_ns > 0)
        lf_sorter_add(&ranges->of_part[part], &range.time);
}

void lf_ranges_forget(lf_ranges *ranges, lf_caller_part part)
{
    lf_sorter_finish(&ranges->of_part[part], LF_OK, "", NULL);
}

bool lf_ranges_any(const lf_ranges *ranges)
{
    for (size_t i = 0; i < LF_CALLER_PARTS; i++)
        if (ranges->of_part[i].count > 0)
            return true;
    return false;
}

void lf_ranges_ask(lf_ranges *ranges, int64_t key, int64_t thread, int64_t time_ns)
{
    question asked = {{.start = time_ns, .end = time_ns}, thread, key};
    if (lf_known(time_ns) && lf_ranges_any(ranges))
        lf_sorter_add(&ranges->questions, &asked.time);
}

/* Without the ranges that have ended by `time_ns`. NULL only for a file with absurdly many threads. */
static range_stack *stack_at(lf_ranges *ranges, lf_map *stacks, lf_caller_part part, int64_t thread, int64_t time_ns)
{
    const int64_t key[] = {part, thread};
    range_stack *stack = lf_map_get(stacks, key, sizeof key);
    if (!stack && stacks->count < MAX_STACKS && (stack = lf_arena_alloc(ranges->scratch, 1, sizeof *stack)))
        lf_map_put(ranges->scratch, stacks, key, sizeof key, stack);
    while (stack && stack->depth > 0 && stack->open[stack->depth - 1].end_ns <= time_ns)
        stack->depth--;
    return stack;
}

static const void *innermost(lf_ranges *ranges, lf_map *stacks, lf_caller_part part, const question *asked)
{
    lf_sorter *sorter = &ranges->of_part[part];
    const int64_t now = asked->time.start;
    range_stack *stack;
    if (sorter->count == 0)
        return NULL;
    for (const host_range *r; (r = lf_sorter_peek(sorter)) && r->time.start <= now; lf_sorter_take(sorter)) {
        if (r->time.end <= now || !(stack = stack_at(ranges, stacks, part, r->thread, now)))
            continue;
        if (stack->depth == MAX_NESTING)
            memmove(stack->open, stack->open + 1, --stack->depth * sizeof *stack->open);
        stack->open[stack->depth].end_ns = r->time.end;
        stack->open[stack->depth++].label = r->label;
    }
    stack = stack_at(ranges, stacks, part, asked->thread, now);
    return stack && stack->depth > 0 ? stack->open[stack->depth - 1].label : NULL;
}

void lf_ranges_sweep(lf_ranges *ranges)
{
    lf_map stacks = {0};
    for (const question *asked; (asked = lf_sorter_peek(&ranges->questions)); lf_sorter_take(&ranges->questions)) {
        lf_range_labels labels;
        for (lf_caller_part part = 0; part < LF_CALLER_PARTS; part++)
            labels.parts[part] = innermost(ranges, &stacks, part, asked);
        lf_spill_put(&ranges->answers, asked->key, &labels);
    }
}

lf_range_labels lf_ranges_answer(lf_ranges *ranges, int64_t key)
{
    lf_range_labels labels;
    lf_spill_get(&ranges->answers, key, &labels);
    return labels;
}

lf_status lf_ranges_finish(lf_ranges *ranges, lf_status status, lf_profile *profile, lf_error *error)
{
    if (ranges->too_many_names)
        lf_profile_note(profile, "annotations and functions have too many distinct names; the later ones are left out");
    for (size_t i = 0; i < LF_CALLER_PARTS; i++)
        status = lf_sorter_finish(&ranges->of_part[i], status, profile->path, error);
    status = lf_sorter_finish(&ranges->questions, status, profile->path, error);
    return lf_spill_finish(&ranges->answers, status, profile->path, error);
}
