/* What shows only in the log as a whole: figures that mislead its reader, and decisions that contradict each other. */
#include <inttypes.h>

#include "model/device.h"
#include "model/heuristics/libraries/nd4j/replay.h"

#define N "%" PRId64

static void remark(lf_file_replay *file, const char *id, int64_t calls, const char *message, const char *remedy)
{
    const lf_finding finding = {
        .id = id,
        .message = message,
        .remedy = remedy,
        .calls = calls,
        .stake_ns = LF_UNKNOWN,
        .library = LF_ND4J_LIBRARY,
    };
    lf_list_add(file->arena, &file->findings, &finding, sizeof finding);
}

/* The launches in which a figure is above a limit, and its largest value. */
static int64_t calls_above(const lf_nd4j_log *log, lf_nd4j_value meaning, int64_t limit, int64_t *largest)
{
    int64_t calls = 0;
    *largest = 0;
    for (size_t i = 0; lf_known(limit) && i < log->entries.count; i++) {
        const lf_nd4j_entry *entry = log->entries.items[i];
        const int64_t value = lf_nd4j_printed(entry, meaning);
        calls += value > limit ? entry->calls : 0;
        *largest = lf_max(*largest, value);
    }
    return calls;
}

static void check_figures(const lf_nd4j_log *log, lf_file_replay *file, const lf_device *device)
{
    lf_arena *arena = file->arena;
    int64_t largest;
    int64_t calls = calls_above(log, LF_ND4J_BLOCKS_PER_MP, device->blocks_per_sm, &largest);
    if (calls > 0)
        remark(file, "misleading_figure", calls,
               lf_arena_printf(arena,
                               "blocksPerMP goes up to " N ", and an SM holds " N ": it is the grid over the SMs, yet "
                               "ND4J trims blocks as if they were all resident",
                               largest, device->blocks_per_sm),
               NULL);
    calls = calls_above(log, LF_ND4J_THRESHOLD, device->smem_per_sm, &largest);
    if (calls > 0)
        remark(file, "misleading_figure", calls,
               lf_arena_printf(arena,
                               "shmemThreshold is " N ", and an SM has " N " bytes: it comes from ND4J's own table, "
                               "and MAB, which follows from it, is never used",
                               largest, device->smem_per_sm),
               NULL);
}

static int by_length(const void *a, const void *b)
{
    const int64_t first = lf_nd4j_printed(a, LF_ND4J_LENGTH), second = lf_nd4j_printed(b, LF_ND4J_LENGTH);
    return (first > second) - (first < second);
}

static void check_monotonic(const lf_nd4j_log *log, lf_file_replay *file)
{
    lf_list flat = {0};
    for (size_t i = 0; i < log->entries.count; i++)
        if (LF_ITEMS(lf_nd4j_entry, log->entries)[i]->rule == LF_ND4J_FLAT)
            lf_list_push(file->arena, &flat, log->entries.items[i]);
    lf_list_sort(&flat, by_length);
    for (size_t i = 1; i < flat.count; i++) {
        const lf_nd4j_entry *less = flat.items[i - 1], *more = flat.items[i];
        if (by_length(less, more) == 0 ||
            lf_nd4j_printed(more, LF_ND4J_BLOCK) >= lf_nd4j_printed(less, LF_ND4J_BLOCK) ||
            lf_nd4j_printed(more, LF_ND4J_GRID) > lf_nd4j_printed(less, LF_ND4J_GRID))
            continue;
        remark(file, "more_work_fewer_threads", LF_UNKNOWN,
               lf_arena_printf(file->arena, N " elements get " N " x " N " threads, but " N " get only " N " x " N,
                               lf_nd4j_printed(less, LF_ND4J_LENGTH), lf_nd4j_printed(less, LF_ND4J_GRID),
                               lf_nd4j_printed(less, LF_ND4J_BLOCK), lf_nd4j_printed(more, LF_ND4J_LENGTH),
                               lf_nd4j_printed(more, LF_ND4J_GRID), lf_nd4j_printed(more, LF_ND4J_BLOCK)),
               "raise ND4J_CUDA_MIN_BLOCK_SIZE, below which the trim does not go");
        return;
    }
}

void lf_nd4j_review(const lf_library_log *replayable, lf_file_replay *file, const lf_device *device)
{
    const lf_nd4j_log *log = (const lf_nd4j_log *)replayable;
    if (device)
        check_figures(log, file, device);
    check_monotonic(log, file);
}
