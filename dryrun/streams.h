/*
 * Work in streams. It is done at once, in the order of the calls, which is one that the device could take. A stream's
 * clock moves by the predicted times.
 */
#ifndef DRYRUN_STREAMS_H
#define DRYRUN_STREAMS_H

#include "dryrun/runtime.h"

/* The first member of something to do. */
typedef struct lf_operation {
    size_t size; /* of all of it */
    /* Returns the nanoseconds that the device would take. */
    int64_t (*perform)(const struct lf_operation *operation);
    /* Optional: makes a copy for a graph independent of the caller's memory. */
    void (*keep)(lf_arena *arena, struct lf_operation *copy);
    const void *node; /* its handle, which the copies in clones and instances keep */
} lf_operation;

/* An arena's root. */
typedef struct lf_graph {
    lf_list operations;
} lf_graph;

/* streams.c */
/* Performs it, or adds it to the graph that the stream is captured into. Both return through lf_answer. */
api_error lf_submit(void *handle, const lf_operation *operation);
api_error lf_wait_for(void *handle, const char *call);
bool lf_is_capturing(void *stream);
typedef struct lf_host_call {
    lf_operation operation;
    void (*function)(void *data);
    void (*callback)(void *stream, api_error status, void *data); /* in its place */
    void *stream, *data;
} lf_host_call;
lf_host_call lf_make_host_call(void (*function)(void *data), void *data);

/* graphs.c */
lf_graph *lf_new_graph(void);
/* Returns the copy, which serves as a node's handle. */
lf_operation *lf_add_to_graph(lf_graph *graph, const lf_operation *operation);

/* copies.c: these add to `graph` if it is given, and otherwise submit. */
api_error lf_copy_3d(const char *call, const api_copy_3d *copy, void *stream, lf_graph *graph, bool waits);
api_error lf_fill(const char *call, api_pitched_pointer to, api_extent extent, uint32_t value, size_t value_size,
                  void *stream, lf_graph *graph);

#endif
