#include "advisor/builds/diff/policy_index.h"

#include <string.h>

#include "support/short_name.h"

enum {
    LONGEST_CLUE = 256
};

/* What is left of a name however it is spelt or shortened: nothing in round brackets, and no scopes. */
static const char *outline_of(lf_arena *arena, const char *bare)
{
    char *outline = lf_arena_alloc(arena, strlen(bare) + 1, 1);
    if (!outline)
        return "";
    size_t length = 0;
    for (int depth = 0; *bare; bare++) {
        depth += *bare == '(';
        if (depth == 0 && *bare != ':')
            outline[length++] = *bare;
        while (depth == 0 && *bare == ':' && length > 0 && lf_is_word(outline[length - 1]))
            length--;
        depth -= *bare == ')' && depth > 0;
    }
    outline[length] = '\0';
    return outline;
}

static const char *longest_literal(lf_arena *arena, const char *pattern)
{
    const char *best = "";
    size_t longest = 0;
    for (const char *at = pattern; *at && *at != '['; at += strspn(at, "*?")) {
        const size_t length = strcspn(at, "*?[");
        if (length > longest)
            best = at, longest = length;
        at += length;
    }
    return lf_arena_substring(arena, best, longest);
}

static lf_policy_index *child_of(const lf_policy_index *node, char letter)
{
    lf_policy_index *child = node->child;
    while (child && child->letter != letter)
        child = child->sibling;
    return child;
}

static void hang(lf_arena *arena, lf_policy_index *node, const char *clue, const lf_policy_rule *rule)
{
    for (size_t i = 0; node && clue[i] && i < LONGEST_CLUE; i++) {
        lf_policy_index *child = child_of(node, clue[i]);
        const lf_policy_index fresh = {.sibling = node->child, .letter = clue[i]};
        if (!child && (child = lf_arena_copy(arena, &fresh, sizeof fresh)))
            node->child = child;
        node = child;
    }
    if (node)
        lf_list_push(arena, &node->rules, rule);
}

lf_policy_index lf_index_policy(lf_arena *arena, const lf_diff_policy *policy)
{
    lf_policy_index root = {0};
    for (size_t i = 0; i < policy->rules.count; i++) {
        const lf_policy_rule *rule = policy->rules.items[i];
        const char *text = rule->kernel.text;
        /* A name that a list has cut short may lack any part, so it is tried on every kernel. */
        if (strstr(text, "..") || strstr(text, " #")) {
            hang(arena, &root, "", rule);
            continue;
        }
        hang(arena, &root, outline_of(arena, rule->kernel.bare), rule);
        hang(arena, &root, longest_literal(arena, text), rule);
    }
    return root;
}

static void add_rules(lf_arena *arena, const lf_policy_index *node, lf_list *rules)
{
    for (size_t i = 0; i < node->rules.count; i++)
        lf_list_push(arena, rules, node->rules.items[i]);
}

static void add_suspects(lf_arena *arena, const lf_policy_index *root, const lf_built_kernel *kernel, lf_list *rules)
{
    if (!kernel->name || !root->child)
        return;
    const char *const forms[] = {kernel->symbol, kernel->name, kernel->instance, lf_bare_name(arena, kernel->name),
                                 outline_of(arena, lf_want_name(arena, kernel->name).bare)};
    for (size_t f = 0; f < LF_COUNT(forms); f++) {
        for (const char *start = forms[f]; start && *start; start++) {
            const lf_policy_index *node = root;
            for (const char *at = start; *at && (node = child_of(node, *at)); at++)
                add_rules(arena, node, rules);
        }
    }
}

static int by_position(const void *a, const void *b)
{
    const size_t first = ((const lf_policy_rule *)a)->index, second = ((const lf_policy_rule *)b)->index;
    return (first > second) - (first < second);
}

lf_list lf_rules_naming(lf_arena *arena, const lf_policy_index *index, const lf_kernel_pair *pair)
{
    lf_list suspects = {0}, rules = {0};
    if (!index->child && index->rules.count == 0)
        return rules;
    lf_arena *scratch = lf_arena_new();
    if (!scratch) {
        lf_arena_set_failed(arena);
        return rules;
    }
    const bool renamed = !lf_same_text(pair->first->symbol, pair->last->symbol) ||
                         !lf_same_text(pair->first->instance, pair->last->instance);
    add_rules(scratch, index, &suspects);
    add_suspects(scratch, index, pair->last, &suspects);
    if (renamed)
        add_suspects(scratch, index, pair->first, &suspects);
    lf_list_sort(&suspects, by_position);
    for (size_t i = 0; i < suspects.count; i++) {
        const lf_policy_rule *rule = suspects.items[i];
        if (i > 0 && rule == suspects.items[i - 1])
            continue;
        if (lf_name_likeness(&rule->kernel, pair->last) != LF_LIKE_NOTHING ||
            (renamed && lf_name_likeness(&rule->kernel, pair->first) != LF_LIKE_NOTHING))
            lf_list_push(arena, &rules, rule);
    }
    if (lf_arena_failed(scratch))
        lf_arena_set_failed(arena);
    lf_arena_free(scratch);
    return rules;
}
