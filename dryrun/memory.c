/* Allocations, and finding the one behind an address. */
#include "dryrun/memory.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    REGIONS = 1 << 20, /* they are used in turn, so that a stale pointer seldom finds a new allocation */
    SMALLEST_MAPPED = 128 << 10
};

lf_list lf_live_buffers;
static lf_buffer_object *by_region[REGIONS];
static lf_list host_visible; /* by rising address */

static struct {
    uint64_t size, barrier;
} workspace_bytes;
static lf_allocation workspace = {(uint8_t *)&workspace_bytes, sizeof workspace_bytes, .address = 0};

/* How many of those start at or below it. */
static size_t rank_of(uint64_t address)
{
    size_t low = 0, high = host_visible.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const bool below = (uintptr_t)LF_ITEMS(lf_allocation, host_visible)[middle]->bytes <= address;
        low = below ? middle + 1 : low;
        high = below ? high : middle;
    }
    return low;
}

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

lf_buffer_object *lf_buffer_near(uint64_t address)
{
    const uint32_t region = lf_region_of(address) - LF_FIRST_LOADED_REGION;
    if (region < REGIONS)
        return by_region[region];
    const size_t rank = rank_of(address);
    lf_buffer_object *before = rank > 0 ? host_visible.items[rank - 1] : NULL;
    lf_buffer_object *after = rank < host_visible.count ? host_visible.items[rank] : NULL;
    /* A mapping has a spare page on each side. */
    if (before && address - (uintptr_t)before->allocation.bytes <
                      (before->mapped ? before->mapped - page_size() : (size_t)before->allocation.size + 1))
        return before;
    return after && after->mapped && (uintptr_t)after->allocation.bytes - address <= page_size() ? after : NULL;
}

lf_buffer_object *lf_buffer_at(const void *pointer)
{
    lf_buffer_object *buffer = lf_buffer_near((uintptr_t)pointer);
    const int64_t offset = buffer ? lf_offset_in(&buffer->allocation, (uintptr_t)pointer) : -1;
    return offset >= 0 && offset < lf_max(buffer->allocation.size, 1) + !lf_host_sees(buffer) ? buffer : NULL;
}

lf_allocation *lf_find_allocation(const lf_allocations *all, uint64_t address)
{
    (void)all;
    if (lf_region_of(address) != LF_WORKSPACE_REGION)
        return (lf_allocation *)lf_buffer_near(address);
    workspace.address = lf_region_start(LF_WORKSPACE_REGION);
    return &workspace;
}

/* Pages that nothing touches cost nothing, so a program may allocate all that the device has. */
static bool get_bytes(lf_buffer_object *buffer, size_t size)
{
    if (size < SMALLEST_MAPPED && !lf_host_sees(buffer))
        return (buffer->allocation.bytes = calloc(size + 1, 1)) != NULL;
    buffer->mapped = (size + 3 * page_size() - 1) / page_size() * page_size();
    uint8_t *start =
        mmap(NULL, buffer->mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    buffer->allocation.bytes = start == MAP_FAILED ? NULL : start + page_size();
    return start != MAP_FAILED;
}

lf_buffer_object *lf_new_buffer(lf_memory_kind kind, size_t size, void *own)
{
    static uint32_t next;
    if (lf_live_buffers.count == REGIONS || size >= UINT64_C(1) << (LF_REGION_BITS - 1))
        return NULL;
    while (by_region[next])
        next = (next + 1) % REGIONS;
    lf_buffer_object *buffer = lf_must_have(malloc(sizeof *buffer));
    *buffer = (lf_buffer_object){
        {own, (int64_t)size, lf_region_start(LF_FIRST_LOADED_REGION + next), .host_sees = kind != LF_MEMORY_DEVICE},
        kind,
        .place = lf_live_buffers.count};
    if (!own && !get_bytes(buffer, size)) {
        free(buffer);
        return NULL;
    }
    by_region[next] = buffer;
    next = (next + 1) % REGIONS;
    lf_list_push(lf_rt.arena, &lf_live_buffers, buffer);
    if (lf_host_sees(buffer)) {
        const size_t rank = rank_of((uintptr_t)buffer->allocation.bytes);
        lf_list_push(lf_rt.arena, &host_visible, buffer);
        lf_must_have(lf_arena_failed(lf_rt.arena) ? NULL : buffer);
        memmove(host_visible.items + rank + 1, host_visible.items + rank,
                (host_visible.count - 1 - rank) * sizeof(void *));
        host_visible.items[rank] = buffer;
    }
    lf_rt.allocated += kind == LF_MEMORY_DEVICE ? (int64_t)size : 0;
    if (lf_unseen_worker && kind != LF_MEMORY_PINNED && kind != LF_MEMORY_REGISTERED)
        lf_spoil(buffer, lf_unseen_worker);
    return buffer;
}

void lf_free_buffer(lf_buffer_object *buffer)
{
    lf_buffer_object *last = lf_live_buffers.items[--lf_live_buffers.count];
    lf_live_buffers.items[last->place = buffer->place] = last;
    by_region[lf_region_of(buffer->allocation.address) - LF_FIRST_LOADED_REGION] = NULL;
    if (lf_host_sees(buffer)) {
        const size_t rank = rank_of((uintptr_t)buffer->allocation.bytes);
        memmove(host_visible.items + rank - 1, host_visible.items + rank,
                (host_visible.count-- - rank) * sizeof(void *));
    }
    lf_rt.changes++;
    lf_rt.allocated -= buffer->kind == LF_MEMORY_DEVICE ? buffer->allocation.size : 0;
    if (buffer->mapped)
        munmap(buffer->allocation.bytes - page_size(), buffer->mapped);
    else if (buffer->kind != LF_MEMORY_REGISTERED)
        free(buffer->allocation.bytes);
    free(buffer);
}

void lf_reset_memory(void)
{
    for (size_t i = lf_live_buffers.count; i-- > 0;) {
        lf_buffer_object *buffer = lf_live_buffers.items[i];
        if (!buffer->is_variable)
            lf_free_buffer(buffer);
    }
}
