#include "advisor/audit/diff/sites.h"

#include <inttypes.h>
#include <string.h>

#include "advisor/builds/diff/kinship.h"
#include "advisor/builds/diff/pairs.h"
#include "advisor/builds/name_matching.h"
#include "support/map.h"
#include "support/number.h"

/* One kernel's rows that share source lines. A log does not tell how many of a row's calls came from each line. */
typedef struct site {
    const char *kernel, *name; /* its key, and its name without hashes */
    lf_list rows, sources;
    size_t position;
    const char *lineage; /* which it shares with its kin under other names; or NULL */
    bool paired;
} site;

typedef struct site_pairing {
    lf_arena *arena;
    lf_list sites[2], pairs;
} site_pairing;

/* Sets that can be joined. */
typedef struct member {
    struct member *leader; /* NULL for the one that stands for the set */
    site *site;
} member;

static member *leader_of(member *each)
{
    for (; each->leader; each = each->leader)
        each->leader = each->leader->leader ? each->leader->leader : each->leader;
    return each;
}

static void unite(member *a, member *b)
{
    if (leader_of(a) != leader_of(b))
        leader_of(b)->leader = leader_of(a);
}

lf_shape_key lf_shape_key_of(const lf_audit_kernel *row)
{
    const lf_launch *launch = row->launch;
    return (lf_shape_key){launch->grid, launch->block,
                          lf_volume(launch->cluster) > 1 ? launch->cluster : lf_shape_1d(1)};
}

const char *lf_kernel_key(lf_arena *arena, const lf_audit_kernel *row)
{
    return lf_want_name(arena, lf_stable_name(arena, row->name)).whole;
}

size_t lf_split_source(const char *source, int64_t *line)
{
    const char *colon = strrchr(source, ':'), *end = colon ? lf_scan_digits(colon + 1, line) : NULL;
    if (end && !*end)
        return (size_t)(colon - source);
    *line = LF_UNKNOWN;
    return strlen(source);
}

/* The folder differs between checkouts. */
static const char *without_folder(const char *source)
{
    return strrchr(source, '/') ? strrchr(source, '/') + 1 : source;
}

static int by_source(const void *a, const void *b)
{
    const int order = strverscmp(without_folder(a), without_folder(b));
    return order != 0 ? order : strcmp(a, b);
}

static void sort_sources(lf_list *sources)
{
    size_t kept = 0;
    lf_list_sort(sources, by_source);
    for (size_t i = 0; i < sources->count; i++)
        if (kept == 0 || strcmp(sources->items[i], sources->items[kept - 1]) != 0)
            sources->items[kept++] = sources->items[i];
    sources->count = kept;
}

static int by_place(const void *first, const void *second)
{
    const site *a = first, *b = second;
    const int order =
        by_source(a->sources.count ? a->sources.items[0] : "", b->sources.count ? b->sources.items[0] : "");
    return order != 0 ? order : (a->position > b->position) - (a->position < b->position);
}

static void append_all(lf_arena *arena, lf_list *list, const lf_list *more)
{
    for (size_t i = 0; i < more->count; i++)
        lf_list_push(arena, list, more->items[i]);
}

static lf_list sources_of(const lf_audit_kernel *row)
{
    return lf_logged_launch_of(row) ? lf_logged_launch_of(row)->sources : (lf_list){0};
}

/* A kernel can have a million shapes, and a name of kilobytes. */
static const char *shared_key(lf_arena *arena, lf_map *keys, const lf_audit_kernel *row)
{
    const uintptr_t address = (uintptr_t)row->name;
    const char *key = lf_map_get(keys, &address, sizeof address);
    if (key)
        return key;
    const char *fresh = lf_kernel_key(arena, row), *marked = lf_arena_printf(arena, "%s, as text", fresh);
    key = lf_map_get(keys, marked, strlen(marked));
    key = key ? key : fresh;
    lf_map_put(arena, keys, marked, strlen(marked), key);
    lf_map_put(arena, keys, &address, sizeof address, key);
    return key;
}

static lf_list find_sites(lf_arena *arena, const lf_list *rows)
{
    member *members = lf_arena_alloc(arena, rows->count + 1, sizeof *members);
    lf_map keys = {0}, by_line = {0};
    lf_list sites = {0};
    for (size_t i = 0; members && i < rows->count; i++) {
        const lf_list sources = sources_of(rows->items[i]);
        for (size_t k = 0; k == 0 || k < sources.count; k++) {
            const char *line = lf_arena_printf(arena, "%p %s", (const void *)shared_key(arena, &keys, rows->items[i]),
                                               sources.count ? (const char *)sources.items[k] : "");
            member *earlier = lf_map_get(&by_line, line, strlen(line));
            if (earlier)
                unite(earlier, &members[i]);
            else
                lf_map_put(arena, &by_line, line, strlen(line), &members[i]);
        }
    }
    for (size_t i = 0; members && i < rows->count; i++) {
        const lf_audit_kernel *row = rows->items[i];
        const lf_list sources = sources_of(row);
        member *leader = leader_of(&members[i]);
        if (!leader->site) {
            const site fresh = {shared_key(arena, &keys, row), lf_stable_name(arena, row->name), .position = i};
            if (!(leader->site = lf_list_add(arena, &sites, &fresh, sizeof fresh)))
                break;
        }
        lf_list_push(arena, &leader->site->rows, row);
        append_all(arena, &leader->site->sources, &sources);
    }
    for (size_t i = 0; i < sites.count; i++)
        sort_sources(&((site *)sites.items[i])->sources);
    lf_list_sort(&sites, by_place);
    return sites;
}

/* These give what the sites of a group have in common, or NULL for one that is in none. */

static const char *same_kernel(lf_arena *arena, const site *each)
{
    (void)arena;
    return each->kernel;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(a, b);
}

static const char *same_launches(lf_arena *arena, const site *each)
{
    lf_list parts = {0};
    for (size_t i = 0; each->sources.count > 0 && i < each->rows.count; i++) {
        const lf_audit_kernel *row = each->rows.items[i];
        const lf_dim3 grid = row->launch->grid, block = row->launch->block;
        lf_list_printf(arena, &parts, "%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64, row->calls, grid.x,
                       lf_volume(grid), block.x, lf_volume(block));
    }
    lf_list_sort(&parts, by_text);
    return lf_arena_printf(arena, "%s\n%s", each->kernel, lf_list_join(arena, &parts, ",", ","));
}

static const char *same_line(lf_arena *arena, const site *each)
{
    (void)arena;
    return each->sources.count > 0 ? without_folder(each->sources.items[0]) : NULL;
}

static const char *same_kernel_and_line(lf_arena *arena, const site *each)
{
    return each->sources.count > 0 ? lf_arena_printf(arena, "%s\n%s", each->kernel, same_line(arena, each)) : NULL;
}

static const char *same_lineage(lf_arena *arena, const site *each)
{
    (void)arena;
    return each->lineage;
}

static void add_pair(site_pairing *p, const lf_list sites[2])
{
    lf_site_pair pair = {0};
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < sites[side].count; i++) {
            site *each = sites[side].items[i];
            each->paired = true;
            append_all(p->arena, &pair.rows[side], &each->rows);
            append_all(p->arena, &pair.sources[side], &each->sources);
        }
        sort_sources(&pair.sources[side]);
    }
    lf_list_add(p->arena, &p->pairs, &pair, sizeof pair);
}

/* Lines move, but seldom past each other. */
static bool match_in_order(const lf_list sites[2])
{
    bool match = sites[0].count == sites[1].count;
    for (size_t i = 0; match && i < sites[0].count; i++) {
        const size_t lines = LF_ITEMS(site, sites[0])[i]->sources.count;
        match = lines > 0 && lines == LF_ITEMS(site, sites[1])[i]->sources.count;
    }
    return match;
}

/* For a group whose sites do not match in order. */
typedef enum fallback {
    LEAVE_THEM,
    PAIR_THE_FIRST,
    PAIR_AS_ONE
} fallback;

static void pair_group(site_pairing *p, const lf_list sites[2], fallback otherwise)
{
    if (otherwise == PAIR_THE_FIRST || match_in_order(sites))
        for (size_t i = 0; i < sites[0].count && i < sites[1].count; i++)
            add_pair(p, (lf_list[]){{sites[0].items + i, 1, 1}, {sites[1].items + i, 1, 1}});
    else if (otherwise == PAIR_AS_ONE && sites[0].count > 0 && sites[1].count > 0)
        add_pair(p, sites);
}

static void pair_by(site_pairing *p, const char *(*key_of)(lf_arena *arena, const site *each), fallback otherwise)
{
    lf_map by_key = {0};
    lf_list groups = {0};
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < p->sites[side].count; i++) {
            const site *each = p->sites[side].items[i];
            const char *key = each->paired ? NULL : key_of(p->arena, each);
            lf_list *group = key ? lf_map_get(&by_key, key, strlen(key)) : NULL;
            if (key && !group && (group = lf_list_add(p->arena, &groups, (lf_list[2]){0}, 2 * sizeof *group)))
                lf_map_put(p->arena, &by_key, key, strlen(key), group);
            if (group)
                lf_list_push(p->arena, &group[side], each);
        }
    }
    for (size_t i = 0; i < groups.count; i++)
        pair_group(p, groups.items[i], otherwise);
}

/* Of a name that a report cut short; 0 for a whole one. */
static size_t kept_length(const char *name)
{
    static const char *const marks[] = {"\u2026", "..."};
    for (size_t i = 0; i < LF_COUNT(marks); i++)
        if (lf_ends_with(name, marks[i]))
            return strlen(name) - strlen(marks[i]);
    return 0;
}

/* A name goes with the longest cut name of the other side that it starts like. */
static void complete_cut_names(site_pairing *p)
{
    for (size_t side = 0; side < 2; side++) {
        lf_list cut = {0};
        for (size_t i = 0; i < p->sites[side].count; i++) {
            site *each = p->sites[side].items[i];
            if (!each->paired && !each->lineage && kept_length(each->kernel) > 0) {
                each->lineage = each->kernel;
                lf_list_push(p->arena, &cut, each);
            }
        }
        for (size_t i = 0; cut.count > 0 && i < p->sites[!side].count; i++) {
            site *each = p->sites[!side].items[i];
            for (size_t k = 0, longest = 0; !each->paired && k < cut.count; k++) {
                const char *start = LF_ITEMS(site, cut)[k]->kernel;
                const size_t length = kept_length(start);
                if (length > longest && strncmp(start, each->kernel, length) == 0) {
                    longest = length;
                    each->lineage = start;
                }
            }
        }
    }
}

/* An instance that was split in two is compared with both together. */
static void trace_lineages(site_pairing *p)
{
    lf_list left[2] = {0}, names[2] = {0};
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < p->sites[side].count; i++) {
            site *each = p->sites[side].items[i];
            if (each->paired)
                continue;
            lf_list_add(p->arena, &left[side], &(member){NULL, each}, sizeof(member));
            lf_list_push(p->arena, &names[side], each->name);
        }
    }
    const bool possible = left[0].count > 0 && left[1].count > 0 && !lf_arena_failed(p->arena);
    const lf_list kinships = !possible ? (lf_list){0} : lf_find_kinships(p->arena, names);
    for (size_t i = 0; i < kinships.count && left[0].items && left[1].items; i++) {
        const lf_kinship *kinship = kinships.items[i];
        unite(left[0].items[kinship->index[0]], left[1].items[kinship->index[1]]);
    }
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; left[side].items && i < left[side].count; i++) {
            member *each = left[side].items[i];
            each->site->lineage = leader_of(each)->site->kernel;
        }
    }
}

lf_list lf_pair_sites(lf_arena *arena, const lf_list rows[2])
{
    site_pairing p = {arena, {find_sites(arena, &rows[0]), find_sites(arena, &rows[1])}, {0}};
    pair_by(&p, same_launches, PAIR_THE_FIRST);
    pair_by(&p, same_kernel, LEAVE_THEM);
    pair_by(&p, same_kernel_and_line, LEAVE_THEM);
    pair_by(&p, same_kernel, PAIR_AS_ONE);
    complete_cut_names(&p);
    pair_by(&p, same_lineage, PAIR_AS_ONE);
    trace_lineages(&p);
    pair_by(&p, same_lineage, PAIR_AS_ONE);
    pair_by(&p, same_line, PAIR_AS_ONE);
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < p.sites[side].count; i++) {
            lf_list alone[2] = {0};
            alone[side] = (lf_list){p.sites[side].items + i, 1, 1};
            if (!LF_ITEMS(site, p.sites[side])[i]->paired)
                add_pair(&p, alone);
        }
    }
    return p.pairs;
}
