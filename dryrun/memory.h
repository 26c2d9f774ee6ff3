/* The device's memory. A device pointer is an address that the host cannot use, in a region of its own. */
#ifndef DRYRUN_MEMORY_H
#define DRYRUN_MEMORY_H

#include "analysis/interpreter/executable.h"
#include "dryrun/runtime.h"

/* The first three have the numbers of cudaMemoryType. */
typedef enum lf_memory_kind {
    LF_MEMORY_PINNED = 1,
    LF_MEMORY_DEVICE = 2,
    LF_MEMORY_MANAGED = 3,
    LF_MEMORY_REGISTERED /* the program's own */
} lf_memory_kind;

typedef struct lf_buffer_object {
    lf_allocation allocation; /* first, so that one is the other */
    lf_memory_kind kind;
    unsigned flags;                /* with which the program asked for it */
    bool is_variable, is_constant; /* of a module */
    size_t mapped;                 /* bytes, or 0 if it is on the heap */
    size_t place;                  /* in lf_live_buffers */
    /* For garbage.c. */
    const char *spoilt_by; /* the kernel that last made it unknown */
    bool guarded, holds_pointers;
    bool was_spoilt; /* ever */
} lf_buffer_object;

static inline bool lf_host_sees(const lf_buffer_object *buffer)
{
    return buffer->allocation.host_sees;
}

static inline void *lf_pointer_to(const lf_buffer_object *buffer)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return lf_host_sees(buffer) ? buffer->allocation.bytes : (void *)buffer->allocation.address;
}

static inline bool lf_is_device_pointer(const void *pointer)
{
    return lf_region_of((uintptr_t)pointer) >= LF_FIRST_LOADED_REGION;
}

/* memory.c */
extern lf_list lf_live_buffers;
/* Zeroed, unless `own` gives the program's memory. NULL if this machine has no room. */
lf_buffer_object *lf_new_buffer(lf_memory_kind kind, size_t size, void *own);
void lf_free_buffer(lf_buffer_object *buffer);
/* That which the address lies in or near, or NULL. */
lf_buffer_object *lf_buffer_near(uint64_t address);
/* That which it lies in, or at the end of; or NULL. */
lf_buffer_object *lf_buffer_at(const void *pointer);
/* Frees all but the modules' variables. */
void lf_reset_memory(void);
/* For the interpreter. A module adds its variables. */
lf_allocation *lf_find_allocation(const lf_allocations *all, uint64_t address);

/* device_calls.c */
bool lf_serve_device_call(const lf_allocations *all, const lf_device_call *call, uint64_t *result);

/* garbage.c: keeping what skipped launches should have written from the host. */
/* All that `roots` lead to, which is a list of lf_buffer_object; with NULL, everything. */
void lf_spoil_reachable(const lf_list *roots, const char *kernel);
void lf_spoil(lf_buffer_object *buffer, const char *kernel);
/* From now on nothing on the device is known, since this library or lacking call should have worked there. */
void lf_spoil_for_good(const char *worker);
/* That, and it may have results for the host's ordinary memory: when it returns, or else at the next wait. */
void lf_lose_work(const char *worker, bool at_once);
/* It is about to be overwritten whole. */
void lf_mend(lf_buffer_object *buffer);
/* The host is about to get its content. That ends the program, unless it is to keep going. */
void lf_host_reads(const lf_buffer_object *buffer, const char *how);
/* The host has waited for the device, and so may read any memory that both see. */
void lf_host_has_waited(const char *call);
extern const char *lf_unseen_worker;

#endif
