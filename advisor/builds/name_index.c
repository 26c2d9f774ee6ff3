#include "advisor/builds/name_index.h"

#include <string.h>

#include "advisor/builds/inspection.h"
#include "model/targets.h"

enum {
    MAX_SCOPES = 16
};

typedef struct namesakes {
    lf_list kernels;
    bool decided;
    const lf_built_kernel *meant;
} namesakes;

static void file_under(lf_name_index *index, lf_name_match likeness, const char *text, const lf_built_kernel *kernel)
{
    lf_map *map = &index->kernels[likeness];
    namesakes *alike = lf_map_get(map, text, strlen(text));
    if (!alike && (alike = lf_arena_alloc(index->arena, 1, sizeof *alike)))
        lf_map_put(index->arena, map, text, strlen(text), alike);
    if (alike)
        lf_list_push(index->arena, &alike->kernels, kernel);
}

/* With all its namespaces, and without each outer one in turn. */
static void file_scopes(lf_name_index *index, lf_name_match likeness, const char *name, const lf_built_kernel *kernel)
{
    file_under(index, likeness, name, kernel);
    int depth = 0, scopes = 0;
    for (const char *at = name; *at && scopes < MAX_SCOPES; at++) {
        depth += (*at == '<') - (*at == '>');
        if (depth == 0 && *at == ':' && at[1] != ':') {
            file_under(index, likeness, at + 1, kernel);
            scopes++;
        }
    }
}

static void add_kernel(lf_name_index *index, lf_arena *scratch, const lf_built_kernel *kernel)
{
    const lf_wanted_name name = lf_want_name(scratch, kernel->name);
    file_under(index, LF_LIKE_SYMBOL, kernel->symbol, kernel);
    if (kernel->instance)
        file_under(index, LF_LIKE_SYMBOL, kernel->instance, kernel);
    file_under(index, LF_LIKE_NAME, name.whole, kernel);
    file_scopes(index, LF_LIKE_BARE, name.bare, kernel);
    file_scopes(index, LF_LIKE_TEMPLATE, lf_arena_substring(scratch, name.bare, strcspn(name.bare, "<")), kernel);
}

static void fill(lf_name_index *index, lf_arena *scratch)
{
    index->filled = true;
    for (size_t i = 0; i < index->inspection->kernel_count; i++) {
        const lf_built_kernel *kernel = index->inspection->kernels[i];
        if (kernel->symbol && kernel->name && lf_device_loads(index->device, kernel))
            add_kernel(index, scratch, kernel);
    }
}

/* A pattern, or a name from one of our own lists, which only a search can place. A profiler cuts a name at its end. */
static bool is_abridged(const char *name)
{
    return !strchr(name, '(') && !lf_ends_with(name, "...") &&
           (strstr(name, "..") || strstr(name, " #") || (!strchr(name, '<') && strpbrk(name, "*?")));
}

static const lf_built_kernel *look_up(lf_name_index *index, lf_arena *scratch, const char *name)
{
    const lf_wanted_name wanted = lf_want_name(scratch, name);
    for (int likeness = LF_LIKE_SYMBOL; likeness >= LF_LIKE_TEMPLATE; likeness--) {
        const char *text = likeness == LF_LIKE_SYMBOL ? name : likeness == LF_LIKE_NAME ? wanted.whole : wanted.bare;
        namesakes *alike = lf_map_get(&index->kernels[likeness], text, strlen(text));
        if (!alike || alike->kernels.count == 0)
            continue;
        if (!alike->decided)
            alike->meant = lf_one_kernel_among(&alike->kernels, index->device);
        alike->decided = true;
        return alike->meant;
    }
    const lf_built_kernel *found = NULL;
    if (is_abridged(name))
        lf_inspection_find(index->inspection, index->device, name, &found, NULL);
    return found;
}

const lf_built_kernel *lf_name_index_find(lf_name_index *index, const char *name)
{
    const namesakes *answer = lf_map_get(&index->answers, name, strlen(name));
    if (answer)
        return answer->meant;
    lf_arena *scratch = lf_arena_new();
    if (scratch && !index->filled)
        fill(index, scratch);
    const namesakes found = {.meant = scratch ? look_up(index, scratch, name) : NULL};
    if (!scratch || lf_arena_failed(scratch))
        lf_arena_set_failed(index->arena);
    lf_arena_free(scratch);
    lf_map_put(index->arena, &index->answers, name, strlen(name), lf_arena_copy(index->arena, &found, sizeof found));
    return found.meant;
}
