/* A graph is its operations in the order in which they were added. Each depends only on earlier ones. */
#include "dryrun/kernels.h"
#include "dryrun/streams.h"

typedef struct graph_launch {
    lf_operation operation;
    const lf_graph *graph;
} graph_launch;

lf_graph *lf_new_graph(void)
{
    return lf_must_have(lf_arena_new_root(sizeof(lf_graph)));
}

lf_operation *lf_add_to_graph(lf_graph *graph, const lf_operation *operation)
{
    lf_operation *copy = lf_must_have(lf_list_add(lf_arena_of(graph), &graph->operations, operation, operation->size));
    copy->node = copy->node ? copy->node : copy;
    if (copy->keep)
        copy->keep(lf_arena_of(graph), copy);
    return lf_must_have(lf_arena_failed(lf_arena_of(graph)) ? NULL : copy);
}

static void add_all(lf_graph *to, const lf_graph *from)
{
    for (size_t i = 0; i < from->operations.count; i++)
        lf_add_to_graph(to, from->operations.items[i]);
}

API(api_error, cudaGraphCreate, (lf_graph * *graph, unsigned flags))
{
    ENTER;
    REQUIRE(graph && flags == 0, API_INVALID_VALUE);
    *graph = lf_new_graph();
    return API_SUCCESS;
}

API(api_error, cudaGraphClone, (lf_graph * *clone, lf_graph *graph))
{
    ENTER;
    REQUIRE(clone && graph, API_INVALID_VALUE);
    add_all(*clone = lf_new_graph(), graph);
    return API_SUCCESS;
}

API(api_error, cudaGraphInstantiate, (lf_graph * *instance, lf_graph *graph, unsigned long long flags))
{
    (void)flags;
    return cudaGraphClone(instance, graph);
}

API(api_error, hipGraphInstantiate,
    (lf_graph * *instance, lf_graph *graph, void **failed, const char *log, size_t size))
{
    (void)failed, (void)log, (void)size;
    return cudaGraphClone(instance, graph);
}

API(api_error, cudaGraphDestroy, (lf_graph * graph))
{
    ENTER;
    REQUIRE(graph, API_INVALID_VALUE);
    lf_free(graph);
    return API_SUCCESS;
}

API(api_error, cudaGraphExecUpdate, (lf_graph * instance, lf_graph *graph, int *result))
{
    ENTER;
    REQUIRE(instance && graph, API_INVALID_VALUE);
    instance->operations.count = 0;
    add_all(instance, graph);
    if (result)
        *result = 0;
    return API_SUCCESS;
}

API(api_error, cudaGraphGetNodes, (lf_graph * graph, void **nodes, size_t *count))
{
    ENTER;
    REQUIRE(graph && count, API_INVALID_VALUE);
    for (size_t i = 0; nodes && i < *count; i++)
        nodes[i] = i < graph->operations.count ? graph->operations.items[i] : NULL;
    *count = nodes && *count < graph->operations.count ? *count : graph->operations.count;
    return API_SUCCESS;
}

static int64_t replay(const lf_operation *operation)
{
    const lf_list *operations = &((const graph_launch *)operation)->graph->operations;
    int64_t nanoseconds = 0;
    for (size_t i = 0; i < operations->count && !lf_rt.fault; i++)
        nanoseconds =
            lf_saturating_add(nanoseconds, LF_ITEMS(lf_operation, *operations)[i]->perform(operations->items[i]));
    return nanoseconds;
}

static void keep_graph(lf_arena *arena, lf_operation *copy)
{
    lf_graph *own = lf_new_graph();
    add_all(own, ((graph_launch *)copy)->graph);
    ((graph_launch *)copy)->graph = lf_arena_own(arena, own);
}

API(api_error, cudaGraphLaunch, (lf_graph * instance, void *stream))
{
    ENTER;
    REQUIRE(instance, API_INVALID_VALUE);
    const graph_launch launch = {{sizeof launch, replay, keep_graph, NULL}, instance};
    return lf_submit(stream, &launch.operation);
}

static api_error name_last(const lf_graph *graph, void **node, api_error added)
{
    if (added == API_SUCCESS)
        *node = graph->operations.items[graph->operations.count - 1];
    return added;
}

#define START_NODE(what)                                                                                               \
    ENTER;                                                                                                             \
    (void)after, (void)count;                                                                                          \
    REQUIRE(node &&graph && (what), API_INVALID_VALUE)

API(api_error, cudaGraphAddKernelNode,
    (void **node, lf_graph *graph, void *const *after, size_t count, const cuda_kernel_node *kernel))
{
    START_NODE(kernel);
    lf_launch launch = lf_launch_from(kernel->gridDim, kernel->blockDim, kernel->sharedMemBytes);
    return name_last(graph, node, lf_start_launch(kernel->func, launch, kernel->kernelParams, NULL, graph));
}

API(api_error, cudaGraphExecKernelNodeSetParams, (lf_graph * instance, void *node, const cuda_kernel_node *kernel))
{
    ENTER;
    size_t place = 0;
    void *added = NULL;
    while (instance && place < instance->operations.count &&
           LF_ITEMS(lf_operation, instance->operations)[place]->node != node)
        place++;
    REQUIRE(instance && place < instance->operations.count, API_INVALID_VALUE);
    const api_error error = cudaGraphAddKernelNode(&added, instance, NULL, 0, kernel);
    if (added) {
        ((lf_operation *)added)->node = node;
        instance->operations.items[place] = instance->operations.items[--instance->operations.count];
    }
    return error;
}

API(api_error, cudaGraphAddMemcpyNode,
    (void **node, lf_graph *graph, void *const *after, size_t count, const api_copy_3d *copy))
{
    START_NODE(copy);
    return name_last(graph, node, lf_copy_3d("GraphAddMemcpyNode", copy, NULL, graph, false));
}

API(api_error, cudaGraphAddMemsetNode,
    (void **node, lf_graph *graph, void *const *after, size_t count, const cuda_memset_node *fill))
{
    START_NODE(fill && (fill->elementSize == 1 || fill->elementSize == 2 || fill->elementSize == 4));
    const size_t width = fill->width * fill->elementSize;
    const api_pitched_pointer to = {fill->dst, fill->height > 1 ? fill->pitch : width, width, fill->height};
    return name_last(graph, node,
                     lf_fill("GraphAddMemsetNode", to, (api_extent){width, fill->height, 1}, fill->value,
                             fill->elementSize, NULL, graph));
}

API(api_error, cudaGraphAddHostNode,
    (void **node, lf_graph *graph, void *const *after, size_t count, const api_host_node *host))
{
    START_NODE(host && host->fn);
    const lf_host_call call = lf_make_host_call(host->fn, host->userData);
    *node = lf_add_to_graph(graph, &call.operation);
    return API_SUCCESS;
}

API(api_error, cudaGraphAddChildGraphNode,
    (void **node, lf_graph *graph, void *const *after, size_t count, lf_graph *child))
{
    START_NODE(child);
    const graph_launch launch = {{sizeof launch, replay, keep_graph, NULL}, child};
    *node = lf_add_to_graph(graph, &launch.operation);
    return API_SUCCESS;
}

API(api_error, cudaGraphAddEmptyNode, (void **node, lf_graph *graph, void *const *after, size_t count))
{
    return cudaGraphAddChildGraphNode(node, graph, after, count, &(lf_graph){{0}});
}
