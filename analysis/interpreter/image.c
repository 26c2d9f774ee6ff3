#include "analysis/interpreter/image.h"

static lf_page **slot_of(const lf_memory_image *image, uint64_t address)
{
    const uint64_t start = address - address % LF_PAGE_BYTES,
                   hash = (start ^ start >> 29) * UINT64_C(0x9e3779b97f4a7c15);
    size_t at = (size_t)(hash >> 32) & (image->capacity - 1);
    while (image->slots[at] && image->slots[at]->address != start)
        at = (at + 1) & (image->capacity - 1);
    return &image->slots[at];
}

lf_page *lf_find_page(const lf_memory_image *image, uint64_t address)
{
    return image->capacity ? *slot_of(image, address) : NULL;
}

static bool add_page(lf_worker *worker, lf_page *page)
{
    lf_memory_image *image = worker->run->image;
    if (2 * image->count >= image->capacity) {
        lf_memory_image larger = *image;
        larger.capacity = image->capacity ? 4 * image->capacity : 64;
        larger.slots = lf_worker_alloc(worker, lf_arena_of(worker->run), larger.capacity, sizeof(lf_page *));
        if (!larger.slots)
            return false;
        for (size_t i = 0; i < image->capacity; i++)
            if (image->slots[i])
                *slot_of(&larger, image->slots[i]->address) = image->slots[i];
        *image = larger;
    }
    *slot_of(image, page->address) = page;
    image->count++;
    return true;
}

lf_page *lf_get_page(lf_worker *worker, uint64_t address)
{
    lf_page *page = lf_find_page(worker->run->image, address);
    worker->fuel -= 6;
    if (page || !(page = lf_worker_alloc(worker, lf_arena_of(worker->run), 1, sizeof *page)))
        return page;
    page->address = address - address % LF_PAGE_BYTES;
    return add_page(worker, page) ? page : NULL;
}

static int by_address(const void *left, const void *right)
{
    const lf_page *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

lf_list lf_sorted_pages(lf_arena *arena, const lf_memory_image *image)
{
    lf_list pages = {0};
    for (size_t i = 0; i < image->capacity; i++)
        if (image->slots[i])
            lf_list_push(arena, &pages, image->slots[i]);
    lf_list_sort(&pages, by_address);
    return pages;
}

static void note_race(lf_execution *run, const lf_page *page, lf_touch a, lf_touch b)
{
    lf_note_race(
        run, (lf_race){lf_region_of(page->address), LF_SCOPE_GRID, {(int32_t)a.instruction, (int32_t)b.instruction}});
}

static void check_reads(lf_execution *run, const lf_page *writing, const lf_page *reading)
{
    for (int i = 0; writing->writers && reading->readers && i < LF_PAGE_BYTES >> run->image->grain; i++)
        if (writing->writers[i].clock && !writing->writers[i].silent && reading->readers[i].clock)
            note_race(run, writing, writing->writers[i], reading->readers[i]);
}

static void merge_writes(lf_execution *run, lf_page *page, const lf_page *other)
{
    const size_t size = (size_t)1 << run->image->grain;
    for (size_t i = 0; i < LF_PAGE_BYTES / size; i++) {
        const lf_touch ours = page->writers[i];
        if (!other->writers[i].clock)
            continue;
        const bool differs = ours.clock && memcmp(page->bytes + i * size, other->bytes + i * size, size) != 0;
        if (differs)
            note_race(run, page, ours, other->writers[i]);
        run->repeats |= ours.clock && !differs;
        page->writers[i] = other->writers[i];
        page->writers[i].contested = other->writers[i].contested || ours.contested || differs;
        page->writers[i].silent = other->writers[i].silent && (!ours.clock || ours.silent);
        memcpy(page->bytes + i * size, other->bytes + i * size, size);
    }
}

static void merge_page(lf_execution *run, lf_page *page, const lf_page *other)
{
    check_reads(run, page, other);
    check_reads(run, other, page);
    if (page->bytes && other->bytes) {
        merge_writes(run, page, other);
    } else if (other->bytes) {
        page->bytes = other->bytes;
        page->writers = other->writers;
    }
    for (int i = 0; page->readers && other->readers && i < LF_PAGE_BYTES >> run->image->grain; i++)
        page->readers[i] = other->readers[i].clock ? other->readers[i] : page->readers[i];
    page->readers = page->readers ? page->readers : other->readers;
    for (int i = 0; i < LF_PAGE_WORDS; i++) {
        page->read[i] |= other->read[i];
        page->written[i] |= other->written[i];
    }
}

void lf_merge_images(lf_worker *worker, const lf_memory_image *other)
{
    for (size_t i = 0; i < other->capacity && !lf_stopped(worker); i++) {
        lf_page *page = other->slots[i] ? lf_find_page(worker->run->image, other->slots[i]->address) : NULL;
        if (page)
            merge_page(worker->run, page, other->slots[i]);
        else if (other->slots[i])
            add_page(worker, other->slots[i]);
    }
}
