#include "readers/profiles/traces/sorter.h"

#include <stdlib.h>

#include "support/error.h"

/* A page of the spill, so that each is loaded once. */
enum {
    BUFFERED = LF_SPILL_PAGE_RECORDS
};

/* A window that was put aside. Its keys in the spill are from `next` to before `end`. */
typedef struct lf_sorted_run {
    int64_t next, end;
    char *buffer;
    const lf_interval *head;
} sorted_run;

static int by_time(const void *first, const void *second)
{
    const lf_interval *a = first, *b = second;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->end != b->end)
        return a->end > b->end ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

static void sort_window(lf_sorter *sorter)
{
    const size_t size = sorter->aside.record_size, count = sorter->window.length / size;
    char *records = sorter->window.data;
    size_t ordered = 1;
    while (ordered < count && by_time(records + (ordered - 1) * size, records + ordered * size) < 0)
        ordered++;
    if (ordered < count)
        qsort(records, count, size, by_time);
}

static void put_aside(lf_sorter *sorter)
{
    const size_t size = sorter->aside.record_size;
    sort_window(sorter);
    int64_t key = (int64_t)sorter->run_count++ * LF_SORTER_WINDOW;
    for (size_t at = 0; at < sorter->window.length; at += size)
        lf_spill_put(&sorter->aside, key++, sorter->window.data + at);
    lf_text_clear(&sorter->window);
}

void lf_sorter_add(lf_sorter *sorter, lf_interval *record)
{
    if (sorter->window.length == LF_SORTER_WINDOW * sorter->aside.record_size)
        put_aside(sorter);
    record->position = sorter->count++;
    lf_text_append(&sorter->window, record, sorter->aside.record_size);
}

static void load_head(lf_sorter *sorter, sorted_run *run)
{
    const size_t size = sorter->aside.record_size, place = (size_t)(run->next % BUFFERED);
    for (size_t i = 0; place == 0 && i < BUFFERED; i++)
        lf_spill_get(&sorter->aside, run->next + (int64_t)i, run->buffer + i * size);
    run->head = (const void *)(run->buffer + place * size);
}

static void sift_down(lf_sorter *sorter, size_t at)
{
    sorted_run *runs = sorter->runs;
    for (size_t child; (child = 2 * at + 1) < sorter->run_count; at = child) {
        child += child + 1 < sorter->run_count && by_time(runs[child + 1].head, runs[child].head) < 0;
        if (by_time(runs[at].head, runs[child].head) <= 0)
            return;
        const sorted_run later = runs[at];
        runs[at] = runs[child];
        runs[child] = later;
    }
}

static void start_merging(lf_sorter *sorter)
{
    put_aside(sorter);
    const size_t count = sorter->run_count, buffer_size = BUFFERED * sorter->aside.record_size;
    if (!(sorter->runs = calloc(count, sizeof(sorted_run) + buffer_size))) {
        sorter->window.failed = true;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const int64_t first = (int64_t)i * LF_SORTER_WINDOW;
        sorter->runs[i] = (sorted_run){first, lf_min(first + LF_SORTER_WINDOW, sorter->count),
                                       (char *)(sorter->runs + count) + i * buffer_size, NULL};
        load_head(sorter, &sorter->runs[i]);
    }
    for (size_t i = count; i-- > 0;)
        sift_down(sorter, i);
}

static bool has_failed(const lf_sorter *sorter)
{
    return sorter->window.failed || sorter->aside.problem;
}

const void *lf_sorter_peek(lf_sorter *sorter)
{
    if (sorter->taken == sorter->count || has_failed(sorter))
        return NULL;
    if (!sorter->reading)
        (sorter->run_count > 0 ? start_merging : sort_window)(sorter);
    sorter->reading = true;
    if (has_failed(sorter))
        return NULL;
    if (sorter->runs)
        return sorter->runs[0].head;
    return sorter->window.data + (size_t)sorter->taken * sorter->aside.record_size;
}

void lf_sorter_take(lf_sorter *sorter)
{
    sorter->taken++;
    sorted_run *top = sorter->runs;
    if (!top)
        return;
    if (++top->next < top->end)
        load_head(sorter, top);
    else
        *top = sorter->runs[--sorter->run_count];
    sift_down(sorter, 0);
}

lf_status lf_sorter_finish(lf_sorter *sorter, lf_status status, const char *path, lf_error *error)
{
    if (status == LF_OK && sorter->window.failed)
        status = lf_fail_memory(error);
    status = lf_spill_finish(&sorter->aside, status, path, error);
    lf_text_free(&sorter->window);
    free(sorter->runs);
    *sorter = (lf_sorter){.aside = {.record_size = sorter->aside.record_size}};
    return status;
}
