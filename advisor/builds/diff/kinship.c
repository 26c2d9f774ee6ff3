#include "advisor/builds/diff/kinship.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "support/map.h"
#include "support/short_name.h"

enum {
    MOST_ARGUMENTS = 32,  /* an instance with more goes by likeness alone */
    MOST_NEW_COLUMNS = 8, /* template parameters that one change adds or drops */
    MOST_TRIES = 64,      /* at finding which they are */
    SCORED_PAIRS = 100000,
    LEAST_REACH = 8
};

typedef struct relative {
    size_t index;
    const char *name;
    const char *scoped; /* the name up to its template arguments */
    const char *family;
    lf_list arguments;
    uint32_t *words; /* sorted hashes of its words, and of each two in a row */
    size_t word_count;
    double likeness;  /* to its first partner */
    size_t agreement; /* likewise */
    bool paired;
} relative;

typedef struct relatives {
    lf_list sides[2];
} relatives;

typedef struct kin_search {
    lf_arena *arena;
    lf_list found;
    lf_text key;
} kin_search;

/* The '<' that opens the name's own template arguments, which come last; or its end. */
static const char *start_of_arguments(const char *bare)
{
    const char *end = bare + strlen(bare);
    int depth = 0;
    for (const char *at = end; lf_ends_with(bare, ">") && at-- > bare;)
        if ((depth += (*at == '>') - (*at == '<')) == 0)
            return at;
    return end;
}

const char *lf_family_name(lf_arena *arena, const char *name)
{
    const char *bare = lf_bare_name(arena, name), *end = start_of_arguments(bare), *start = end;
    while (start > bare && start[-1] != ':')
        start--;
    return lf_arena_substring(arena, start, (size_t)(end - start));
}

static relative describe(lf_arena *arena, const char *name, size_t index)
{
    const char *bare = lf_bare_name(arena, name), *open = start_of_arguments(bare), *start = open + 1;
    relative result = {.index = index, .name = name, .family = lf_family_name(arena, name)};
    result.scoped = lf_arena_substring(arena, bare, (size_t)(open - bare));
    int depth = 0;
    for (const char *at = open; *at; at++) {
        depth += (strchr("<([{", *at) != NULL) - (strchr(">)]}", *at) != NULL);
        if (depth > 0 && (depth > 1 || *at != ','))
            continue;
        const char *first = lf_skip_spaces(start), *last = at;
        while (last > first && last[-1] == ' ')
            last--;
        if (last > first)
            lf_list_push(arena, &result.arguments, lf_arena_substring(arena, first, (size_t)(last - first)));
        start = at + 1;
    }
    return result;
}

static int by_value(const void *a, const void *b)
{
    const uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void hash_words(lf_arena *arena, relative *each)
{
    if (each->words || !(each->words = lf_arena_alloc(arena, strlen(each->name) + 1, sizeof *each->words)))
        return;
    uint32_t previous = 0;
    for (const char *at = each->name, *end; *at; at = end + (*end != '\0')) {
        for (end = at; lf_is_word(*end);)
            end++;
        if (end == at)
            continue;
        const uint32_t word = (uint32_t)crc32(0, (const Bytef *)at, (uInt)(end - at));
        each->words[each->word_count++] = word;
        each->words[each->word_count++] = 31 * previous + word;
        previous = word;
    }
    qsort(each->words, each->word_count, sizeof *each->words, by_value);
}

/* Dice's coefficient. */
static double likeness_of(const relative *a, const relative *b)
{
    size_t common = 0;
    for (size_t i = 0, k = 0; i < a->word_count && k < b->word_count;) {
        const int order = by_value(&a->words[i], &b->words[k]);
        common += order == 0;
        i += order <= 0;
        k += order >= 0;
    }
    return common > 0 ? 2.0 * (double)common / (double)(a->word_count + b->word_count) : 0;
}

/* The template arguments that are the same and in the same place; 0 if all are, and so tell nothing. */
static size_t agreement_of(const relative *a, const relative *b)
{
    size_t same = 0;
    for (size_t i = 0; i < a->arguments.count && i < b->arguments.count; i++)
        same += strcmp(a->arguments.items[i], b->arguments.items[i]) == 0;
    return same == a->arguments.count && same == b->arguments.count ? 0 : same;
}

typedef struct proposal {
    relative *pair[2];
    size_t agreement;
    double likeness;
    int64_t distance; /* between their places in the order of the names */
    size_t position;
} proposal;

static int by_merit(const void *a, const void *b)
{
    const proposal *first = a, *second = b;
    if (first->agreement != second->agreement)
        return first->agreement > second->agreement ? -1 : 1;
    if (first->likeness != second->likeness)
        return first->likeness > second->likeness ? -1 : 1;
    if (first->distance != second->distance)
        return first->distance < second->distance ? -1 : 1;
    return (first->position > second->position) - (first->position < second->position);
}

static int by_name(const void *a, const void *b)
{
    const relative *first = a, *second = b;
    const int order = strverscmp(first->name, second->name);
    return order != 0 ? order : (first->index > second->index) - (first->index < second->index);
}

/* Every pair, the best first. In a large family, only pairs that are near each other in the order of the names. */
static lf_list propose(lf_arena *arena, relatives *group)
{
    for (size_t side = 0; side < 2; side++) {
        lf_list_sort(&group->sides[side], by_name);
        for (size_t i = 0; i < group->sides[side].count; i++)
            hash_words(arena, group->sides[side].items[i]);
    }
    const size_t larger = group->sides[1].count >= group->sides[0].count;
    const int64_t many = (int64_t)group->sides[larger].count, few = (int64_t)group->sides[!larger].count;
    const int64_t reach = lf_max(LEAST_REACH, SCORED_PAIRS / lf_max(many, 1));
    lf_list proposals = {0};
    for (int64_t i = 0; i < many; i++) {
        const int64_t middle = i * few / many;
        for (int64_t k = lf_max(0, middle - reach); k < lf_min(few, middle + reach + 1); k++) {
            proposal each = {.distance = llabs(k - middle), .position = proposals.count};
            each.pair[larger] = group->sides[larger].items[i];
            each.pair[!larger] = group->sides[!larger].items[k];
            each.agreement = agreement_of(each.pair[0], each.pair[1]);
            each.likeness = likeness_of(each.pair[0], each.pair[1]);
            lf_list_add(arena, &proposals, &each, sizeof each);
        }
    }
    lf_list_sort(&proposals, by_merit);
    return proposals;
}

static void accept(kin_search *s, const proposal *chosen)
{
    const lf_kinship kinship = {{chosen->pair[0]->index, chosen->pair[1]->index}};
    lf_list_add(s->arena, &s->found, &kinship, sizeof kinship);
    for (size_t side = 0; side < 2; side++) {
        relative *each = chosen->pair[side];
        if (!each->paired)
            each->likeness = chosen->likeness, each->agreement = chosen->agreement;
        each->paired = true;
    }
}

/* Those of the group that are still unpaired; false if a side has none. */
static bool keep_unpaired(relatives *group)
{
    for (size_t side = 0; side < 2; side++) {
        lf_list *list = &group->sides[side];
        size_t kept = 0;
        for (size_t i = 0; i < list->count; i++)
            if (!LF_ITEMS(relative, *list)[i]->paired)
                list->items[kept++] = list->items[i];
        list->count = kept;
    }
    return group->sides[0].count > 0 && group->sides[1].count > 0;
}

/*
 * One to one, the likest first. Nothing tells which of two equal heirs the old callers now reach, so a name that is
 * left over also gets a partner that it is as like as that one's own is. With `all_heirs` it gets one in any case.
 */
static void pair_by_likeness(kin_search *s, relatives *group, bool all_heirs)
{
    while (keep_unpaired(group) && !lf_arena_failed(s->arena)) {
        const lf_list proposals = propose(s->arena, group);
        for (size_t i = 0; i < proposals.count; i++) {
            const proposal *each = proposals.items[i];
            if (!each->pair[0]->paired && !each->pair[1]->paired)
                accept(s, each);
        }
        for (size_t i = 0; i < proposals.count; i++) {
            const proposal *each = proposals.items[i];
            const relative *taken = each->pair[each->pair[1]->paired];
            const bool as_like =
                taken->agreement > 0 ? each->agreement >= taken->agreement : each->likeness >= taken->likeness;
            if (each->pair[0]->paired != each->pair[1]->paired && (all_heirs || as_like))
                accept(s, each);
        }
    }
}

typedef struct grouping {
    lf_map by_key;
    lf_list groups;
} grouping;

static void join(lf_arena *arena, grouping *all, const char *key, size_t side, const relative *each)
{
    relatives *group = lf_map_get(&all->by_key, key, strlen(key));
    if (!group && (group = lf_list_add(arena, &all->groups, &(relatives){0}, sizeof *group)))
        lf_map_put(arena, &all->by_key, key, strlen(key), group);
    if (group)
        lf_list_push(arena, &group->sides[side], each);
}

/* Groups instances by their template arguments, without the `columns` of side `longer`, where bit 0 is the last. */
static lf_list group_without(kin_search *s, lf_arena *arena, const relatives *instances, size_t longer,
                             uint64_t columns)
{
    grouping all = {0};
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < instances->sides[side].count; i++) {
            const relative *each = instances->sides[side].items[i];
            lf_text_clear(&s->key);
            for (size_t a = 0, count = each->arguments.count; a < count; a++) {
                if (side == longer && columns >> (count - 1 - a) & 1)
                    continue;
                lf_text_add(&s->key, each->arguments.items[a]);
                lf_text_add(&s->key, "\n");
            }
            join(arena, &all, lf_text_string(&s->key), side, each);
        }
    }
    return all.groups;
}

static size_t count_explained(kin_search *s, const relatives *instances, size_t longer, uint64_t columns)
{
    lf_arena *scratch = lf_arena_new();
    const lf_list groups = scratch ? group_without(s, scratch, instances, longer, columns) : (lf_list){0};
    size_t explained = 0;
    for (size_t i = 0; i < groups.count; i++) {
        const relatives *group = groups.items[i];
        explained += group->sides[longer].count > 0 ? group->sides[!longer].count : 0;
    }
    if (!scratch || lf_arena_failed(scratch))
        lf_arena_set_failed(s->arena);
    lf_arena_free(scratch);
    return explained;
}

/* The next larger number with as many bits set. */
static uint64_t next_combination(uint64_t bits)
{
    const uint64_t lowest = bits & -bits, carried = bits + lowest;
    return carried | ((bits ^ carried) >> 2) / lowest;
}

/*
 * A template's instances all gain or lose the same parameters, so those are the ones whose removal matches most
 * instances. One instance alone could not tell: <false, true, false> extends both <false, true> and <true, false>.
 */
static uint64_t find_columns(kin_search *s, const relatives *instances, size_t longer, size_t arity, size_t extra)
{
    const uint64_t last = (UINT64_C(1) << extra) - 1;
    uint64_t best = last, scattered = last;
    size_t most = 0;
    for (size_t try = 0; extra > 0 && try < MOST_TRIES && most < instances->sides[!longer].count; try++) {
        const bool adjacent = try + extra <= arity;
        const uint64_t columns = adjacent ? last <<
        try:
            (scattered = next_combination(scattered));
        if (columns >> arity)
            break;
        const size_t explained = count_explained(s, instances, longer, columns);
        if (explained > most)
            most = explained, best = columns;
    }
    return best;
}

static void pair_by_columns(kin_search *s, const relatives by_arity[], size_t longer, size_t arity, size_t extra)
{
    relatives instances = {0};
    for (size_t side = 0; side < 2; side++) {
        const lf_list *all = &by_arity[side == longer ? arity : arity - extra].sides[side];
        for (size_t i = 0; i < all->count; i++)
            lf_list_push(s->arena, &instances.sides[side], all->items[i]);
    }
    if (!keep_unpaired(&instances))
        return;
    const uint64_t columns = find_columns(s, &instances, longer, arity, extra);
    const lf_list groups = group_without(s, s->arena, &instances, longer, columns);
    for (size_t i = 0; i < groups.count; i++)
        pair_by_likeness(s, groups.items[i], extra > 0);
}

static void pair_family(kin_search *s, relatives *family)
{
    if (!keep_unpaired(family))
        return;
    relatives by_arity[MOST_ARGUMENTS + 1] = {0};
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < family->sides[side].count; i++) {
            const relative *each = family->sides[side].items[i];
            if (each->arguments.count <= MOST_ARGUMENTS)
                lf_list_push(s->arena, &by_arity[each->arguments.count].sides[side], each);
        }
    }
    for (size_t extra = 0; extra <= MOST_NEW_COLUMNS; extra++)
        for (size_t arity = extra; arity <= MOST_ARGUMENTS; arity++)
            for (size_t longer = 0; longer < (extra > 0 ? 2 : 1); longer++)
                if (by_arity[arity].sides[longer].count > 0 && by_arity[arity - extra].sides[!longer].count > 0)
                    pair_by_columns(s, by_arity, longer, arity, extra);
    pair_by_likeness(s, family, false);
}

lf_list lf_find_kinships(lf_arena *arena, const lf_list names[2])
{
    kin_search s = {.arena = arena};
    grouping in_one_scope = {0}, in_any = {0};
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < names[side].count; i++) {
            const relative described = describe(arena, names[side].items[i], i);
            const relative *each = lf_arena_copy(arena, &described, sizeof described);
            if (!each || !*each->family)
                continue;
            join(arena, &in_one_scope, each->scoped, side, each);
            join(arena, &in_any, each->family, side, each);
        }
    }
    for (size_t i = 0; i < in_one_scope.groups.count; i++)
        pair_family(&s, in_one_scope.groups.items[i]);
    for (size_t i = 0; i < in_any.groups.count; i++)
        pair_family(&s, in_any.groups.items[i]);
    if (s.key.failed)
        lf_arena_set_failed(arena);
    lf_text_free(&s.key);
    return s.found;
}
