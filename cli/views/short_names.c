#include "cli/views/short_names.h"

#include <string.h>

#include "support/short_name.h"

enum {
    NARROWEST_NAME = 32,
    WIDEST_NAME = 56,
    NARROWEST_LAUNCHER = 12
};

/* Frameworks run every operator through a few templates, and only a word deep in the arguments says which. */
static const char *const LAUNCHERS[] = {
    "elementwise_kernel<",
    "reduce_kernel<",
    "multi_tensor_apply_kernel<",
    "MapPlanKernel<",
    "mxnet_generic_kernel<",
    "elementwise_kernel_manual_unroll<",
    "elementwise_grid_stride_kernel<",
    "launch_by_value<",
};

/* The words that come before it. */
static const char FILLERS[] =
    " void bool char short int long float double signed unsigned const true false complex Half BFloat16 __half"
    " anonymous namespace lambda operator instance array Array TensorIterator TensorIteratorBase gpu_kernel_impl"
    " gpu_kernel_impl_nocast BinaryFunctor AUnaryFunctor BUnaryFunctor ReduceOp func_wrapper_t TensorListMetadata"
    " TensorListScalarListMetadata saveto Plan Tensor gpu BinaryMapExp UnaryMapExp op_with_req"
    " cuda_task parallel_group concurrent_group agent closure ";

static bool is_filler(const char *word, size_t length)
{
    for (const char *at = FILLERS + 1; *at; at += strcspn(at, " ") + 1)
        if (strncmp(at, word, length) == 0 && at[length] == ' ')
            return true;
    return false;
}

/* The first word that is no scope, number or filler; or NULL. */
static const char *telling_word(cli *run, const char *at)
{
    while (*at) {
        size_t length = 0;
        while (lf_is_word(at[length]))
            length++;
        if (length > 0 && !lf_is_digit(*at) && at[length] != ':' && !is_filler(at, length))
            return lf_arena_substring(run->arena, at, length);
        at += length > 0 ? length : 1;
    }
    return NULL;
}

/* "vectorized_elementwise_kernel<FillFunctor>" for a launcher whose name is too long, and otherwise the name. */
static const char *gist(cli *run, const char *name, size_t width, size_t serial)
{
    if (strlen(name) <= width)
        return name;
    const char *bare = lf_bare_name(run->arena, name);
    const char *open = strchr(bare, '<');
    for (size_t i = 0; open && strlen(bare) > width && i < LF_COUNT(LAUNCHERS); i++) {
        const char *match = strstr(bare, LAUNCHERS[i]);
        const char *word = match && match < open ? telling_word(run, open) : NULL;
        if (!word)
            continue;
        while (match > bare && lf_is_word(match[-1]))
            match--;
        const int64_t whole = open - match;
        const int64_t room = lf_max(NARROWEST_LAUNCHER, (int64_t)width - (int64_t)(strlen(word) + strlen("<> #10")));
        /* The serial stands where parameters would: it keeps instances apart for numbering, and is not shown. */
        return cli_string(run, "%.*s%s<%s>(%zu)", (int)(whole > room ? room - 2 : whole), match,
                          whole > room ? ".." : "", word, serial);
    }
    return name;
}

lf_map shorten_names(cli *run, const lf_list *all)
{
    const size_t width =
        run->width ? (size_t)lf_min(lf_max((int64_t)run->width * 2 / 5, NARROWEST_NAME), WIDEST_NAME) : WIDEST_NAME;
    lf_map names = {0};
    lf_list full = {0}, gists = {0};
    for (size_t i = 0; i < all->count; i++) {
        const char *name = all->items[i];
        if (lf_map_get(&names, name, strlen(name)))
            continue;
        lf_map_put(run->arena, &names, name, strlen(name), name);
        lf_list_push(run->arena, &full, name);
        lf_list_push(run->arena, &gists, gist(run, name, width, i));
    }
    const char *const *brief = lf_short_names(run->arena, LF_ITEMS(char, gists), gists.count, width);
    for (size_t i = 0; brief && i < gists.count; i++)
        lf_map_put(run->arena, &names, full.items[i], strlen(full.items[i]), brief[i]);
    return names;
}

lf_map shorten_kernel_names(cli *run, const lf_audit *audit)
{
    lf_list all = {0};
    for (size_t i = 0; i < audit->kernel_count; i++)
        lf_list_push(run->arena, &all, audit->kernels[i]->name);
    return shorten_names(run, &all);
}

const char *short_name_of(const lf_map *names, const char *name)
{
    const char *brief = lf_map_get(names, name, strlen(name));
    return brief ? brief : name;
}
